//! Coping that changes how much a goal or a belief matters: what is hurt and cannot be put right gives way.

use townsfolk_core::GameTime;

use crate::bounded::admit;
use crate::decaying::Decaying;
use crate::defs::{AffectDefs, GivingWay};
use crate::ids::RoleId;
use crate::records::Concession;
use crate::state::AffectState;

/// How many goals and beliefs can have given way at once. One more restores the one that has lost least.
const CONCESSIONS: usize = 8;

impl AffectState {
    /// The share of its importance that the goal or belief `concern` of `role` still has, from 0 to 1. It is
    /// the same towards every target.
    pub fn conviction(&self, defs: &AffectDefs, now: GameTime, role: RoleId, concern: u8) -> f32 {
        let found = self.concessions.iter().find(|it| (it.role, it.concern) == (role, concern));
        1.0 - found.map_or(0.0, |concession| concession.lost(defs, now))
    }

    /// They are coming to terms with a feeling of this `intensity`, which `concern` of `role` gave rise to.
    pub(crate) fn concede(
        &mut self,
        defs: &AffectDefs,
        now: GameTime,
        (role, concern): (RoleId, u8),
        intensity: f32,
    ) {
        let Some(GivingWay { share, .. }) = giving_way(defs, role, concern) else { return };
        let left = self.conviction(defs, now, role, concern) * (1.0 - share * intensity.min(1.0));
        self.concessions.retain(|it| (it.role, it.concern) != (role, concern));
        let concession =
            Concession { role, concern, lost: Decaying { value: 1.0 - left, since: now } };
        admit(&mut self.concessions, concession, CONCESSIONS, |it| it.lost(defs, now));
    }

    pub(crate) fn restate_concessions(&mut self, defs: &AffectDefs, now: GameTime) {
        for concession in &mut self.concessions {
            concession.lost = Decaying { value: concession.lost(defs, now), since: now };
        }
    }
}

impl Concession {
    fn lost(&self, defs: &AffectDefs, now: GameTime) -> f32 {
        giving_way(defs, self.role, self.concern).map_or(0.0, |it| self.lost.at(now, it.recovers))
    }
}

fn giving_way(defs: &AffectDefs, role: RoleId, concern: u8) -> Option<GivingWay> {
    defs.role(role)?.concerns.get(usize::from(concern))?.gives_way
}

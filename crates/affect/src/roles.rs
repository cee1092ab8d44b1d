//! Roles: written once, and held by many, each towards a target of their own.

use townsfolk_core::{Concepts, GameTime, PlaceSeen, Subject};

use crate::context::AffectContext;
use crate::defs::AffectDefs;
use crate::ids::RoleId;
use crate::records::{HeldRole, Origin};
use crate::state::AffectState;

impl AffectState {
    /// How many roles from appraisals are held at once. A new one beyond that replaces the first to run out.
    const CAST: usize = 8;

    /// The roles that they hold, other than by a tie.
    pub fn roles(&self, now: GameTime) -> impl Iterator<Item = HeldRole> {
        self.roles.iter().copied().filter(move |role| now < role.until)
    }

    /// The role `id` towards `target`, if they hold it or it follows from a tie.
    pub fn role(&self, cx: AffectContext<'_>, id: RoleId, target: Subject) -> Option<HeldRole> {
        let held = self.find_role(id, target).ok().map(|position| self.roles[position]);
        let tied = target
            .npc()
            .filter(|who| *who != cx.me)
            .map(|who| HeldRole::new(id, target, (cx.tied)(id, who), Origin::Tie));
        let candidates = held
            .filter(|role| cx.now < role.until)
            .into_iter()
            .chain(tied.filter(|role| role.importance > 0.0));
        candidates.max_by(|a, b| a.importance.total_cmp(&b.importance))
    }

    /// Gives them `role`, in place of the same towards the same target.
    pub fn take_role(&mut self, role: HeldRole) {
        match self.find_role(role.id, role.target) {
            Ok(position) => self.roles[position] = role,
            Err(position) => self.roles.insert(position, role),
        }
    }

    /// Takes a role away. False if they did not hold it.
    pub fn drop_role(&mut self, now: GameTime, id: RoleId, target: Subject) -> bool {
        self.find_role(id, target).is_ok_and(|position| now < self.roles.remove(position).until)
    }

    /// Swaps the roles of the last place for those of `here`.
    pub fn arrive(&mut self, defs: &AffectDefs, concepts: &Concepts, here: PlaceSeen) {
        self.roles.retain(|role| role.origin != Origin::Place);
        for (id, def) in (0..=u16::MAX).map(RoleId).zip(&defs.roles) {
            if def.at.is_some_and(|kind| concepts.is_a(here.kind, kind))
                && self.find_role(id, here.id.into()).is_err()
            {
                self.take_role(HeldRole::new(id, here.id.into(), def.importance, Origin::Place));
            }
        }
    }

    /// Gives them the role `id` towards `target` for its usual time, or renews it.
    pub(crate) fn cast(&mut self, cx: AffectContext<'_>, id: RoleId, target: Subject) {
        let held = self.find_role(id, target).ok().map(|position| self.roles[position]);
        let Some(def) =
            cx.defs.role(id).filter(|_| held.is_none_or(|role| role.origin == Origin::Appraisal))
        else {
            return;
        };
        self.take_role(HeldRole {
            until: cx.now + def.lasts,
            ..HeldRole::new(id, target, def.importance, Origin::Appraisal)
        });
        let cast = self.roles.iter().filter(|role| role.origin == Origin::Appraisal);
        if let Some(&first) =
            cast.clone().min_by_key(|role| role.until).filter(|_| cast.count() > Self::CAST)
        {
            self.drop_role(cx.now, first.id, first.target);
        }
    }

    /// The most important of their roles `id`, whatever its target.
    pub(crate) fn chief(&self, now: GameTime, id: RoleId) -> Option<HeldRole> {
        let from = &self.roles[self.roles.partition_point(|role| role.id < id)..];
        let held = from.iter().take_while(|role| role.id == id).filter(|role| now < role.until);
        held.copied().max_by(|a, b| a.importance.total_cmp(&b.importance))
    }

    fn find_role(&self, id: RoleId, target: Subject) -> Result<usize, usize> {
        self.roles.binary_search_by_key(&(id, target), |role| (role.id, role.target))
    }
}

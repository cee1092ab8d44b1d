//! Bringing new characters, things, groups and settlements into a world.

#[cfg(feature = "content")]
mod backstory;
#[cfg(feature = "content")]
mod families;
#[cfg(feature = "content")]
mod introduce;
#[cfg(feature = "content")]
mod plan;

use crate::lives::{Life, LifeSet};
use crate::variables::VariableSet;
use townsfolk_core::{GameTime, GroupId, SettlementId};
use townsfolk_memory::Memory;
use townsfolk_mind::{Disposition, Identity, InitialMemory, Mind};
use townsfolk_scheduler::{TimerQueue, Urgency};
use townsfolk_social::{SocialParams, Society};
use townsfolk_stage::{Body, WorldMap};

#[cfg(feature = "content")]
pub(crate) use self::backstory::Backstory;
#[cfg(feature = "content")]
pub(crate) use self::plan::RealIds;
use super::Definitions;
use crate::Stale;
use crate::events::EventLog;
use crate::membership_rules::MembershipRules;
use crate::npcs::{Character, NpcSet};
use crate::persist::{Owner, Paging};
use crate::places::PlaceSet;

/// The sets that a newcomer enters.
pub(crate) struct Populator<'a> {
    pub(crate) defs: &'a Definitions,
    pub(crate) now: GameTime,
    pub(crate) npcs: &'a mut NpcSet,
    pub(crate) places: &'a mut PlaceSet,
    pub(crate) events: &'a mut EventLog,
    pub(crate) society: &'a mut Society,
    pub(crate) membership_rules: &'a mut MembershipRules,
    pub(crate) timers: &'a mut TimerQueue,
    #[cfg_attr(
        not(feature = "content"),
        expect(dead_code, reason = "only content sets variables from the start")
    )]
    pub(crate) variables: &'a mut VariableSet,
    pub(crate) lives: &'a mut LifeSet,
    pub(crate) paging: &'a Paging,
}

/// A character who has an id, and is ready to move in.
pub(crate) struct Newcomer {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) identity: Identity,
    pub(crate) coins: u32,
    pub(crate) memory: Memory,
    pub(crate) social: SocialParams,
    pub(crate) disposition: Disposition,
    /// Whether they lack the knowledge and the groups that their settlement gives everyone.
    pub(crate) stranger: bool,
    /// In years, if it is known.
    pub(crate) age: Option<f32>,
}

impl Populator<'_> {
    /// Puts `newcomer` at home, with these `priors` among their memories. They first think in the next step.
    pub(crate) fn move_in(
        &mut self,
        newcomer: Newcomer,
        priors: impl IntoIterator<Item = InitialMemory>,
    ) -> Result<(), Stale> {
        let Newcomer { key, name, identity, coins, memory, social, disposition, stranger, age } =
            newcomer;
        let (Identity { id, home, .. }, rules) = (identity, &self.defs.rules);
        let settlement = home.settlement();
        let animal = rules.archetype(identity.archetype).is_some_and(|def| def.animal);

        let lore = if stranger {
            Vec::new()
        } else {
            self.defs.lore_of(self.places.world_map(), settlement)
        };
        let affect = disposition.affect_state(&rules.affect, id, self.now);
        let mind = Mind::new(identity, memory, affect, lore.into_iter().chain(priors), self.now);

        let mut body = Body::new(home, coins);
        body.animal = animal;
        self.events.open(settlement)?;
        self.places.add_body(id, body)?;
        self.npcs.add(Character::new(key.into(), name.into(), mind), animal);
        if !animal {
            self.lives.insert(Life::begin(identity, age, self.defs, self.now));
        }
        if rules.life.is_some() {
            self.lives.schedule(settlement, self.now);
        }
        self.paging.note(Owner::Npc(id));
        self.timers.wake(settlement.0, id.slot() as u32, self.now.as_millis(), Urgency::Routine);

        self.society.add(id).map_err(Stale::of_ties(id))?;
        self.society.set_params(id, social).map_err(Stale::of_ties(id))?;
        if !(stranger || animal) {
            let joined = self.membership_rules.enrol(identity, GroupId(0), self.society, self.now);
            joined.map_err(Stale::of_ties(id))?;
        }
        Ok(())
    }
}

/// A piece of the `lore` of a `layout`, as it is known in a `settlement` that has that layout. `None` if it is about
/// a place that a patch has added, and the settlement lacks.
pub(crate) fn local_lore(
    lore: InitialMemory,
    map: &WorldMap,
    layout: u16,
    settlement: SettlementId,
) -> Option<InitialMemory> {
    let is_lacking =
        |place: townsfolk_core::PlaceId| place.settlement() == settlement && !map.is_written(place);
    lore.localised(layout, settlement)?
        .renamed(|subject| (!subject.place().is_some_and(is_lacking)).then_some(subject))
}

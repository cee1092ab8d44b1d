//! Finds out which settlement everyone is in, and deals out the timers to match.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_store::FormatError;

use super::events::map;
use super::{Mismatch, OldFile, SavedValue};
use crate::persist::upgrade::Block;

/// The low bits of a character's id are their slot.
pub(super) const SLOTS: u32 = 1 << 24;

/// What the stages of a format 1 file say of their bodies and things.
#[derive(Default)]
pub(super) struct Whereabouts {
    /// By slot, the id and the settlement of each of the living.
    bodies: BTreeMap<u32, (u32, u16)>,
    /// By settlement.
    has_anyone_awake: Vec<bool>,
    dormant: BTreeSet<u32>,
    animals: u32,
    /// Each pair of a settlement and another that has a thing which was made there.
    exports: BTreeSet<(u16, u16)>,
}

impl Whereabouts {
    pub(super) fn read(stages: &[Block], old: &mut OldFile<'_>) -> Result<Self, FormatError> {
        let mut all = Self::default();
        for (settlement, stage) in (0..=u16::MAX).zip(stages) {
            let mut has_anyone_awake = false;
            let stage = old.read_unchanged(*stage)?;
            for spot in stage.get("ground.spots")?.items()? {
                all.note_exports(spot.get("things")?, settlement)?;
            }
            for body in stage.get("bodies")?.items()? {
                let npc: u32 = body.get("0")?.int()?;
                all.bodies.insert(npc % SLOTS, (npc, settlement));
                let is_dormant = *body.get("1.dormant")? == SavedValue::Bool(true);
                has_anyone_awake |= !is_dormant;
                all.dormant.extend(is_dormant.then_some(npc));
                all.animals += u32::from(*body.get("1.animal")? == SavedValue::Bool(true));
                all.note_exports(body.get("1.carried")?, settlement)?;
            }
            all.has_anyone_awake.push(has_anyone_awake);
        }
        Ok(all)
    }

    fn note_exports(&mut self, things: &SavedValue, host: u16) -> Result<(), Mismatch> {
        for thing in things.items()? {
            self.exports
                .extend(Some((thing.get("id.origin")?.int()?, host)).filter(|it| it.0 != host));
        }
        Ok(())
    }

    pub(super) fn exports(&self) -> SavedValue {
        map(self.exports.iter().map(|(origin, host)| (*origin, (*host).into())))
    }

    /// The id and the settlement of each of the living, in the order of their slots.
    pub(super) fn bodies(&self) -> impl Iterator<Item = (u32, u16)> {
        self.bodies.values().copied()
    }

    pub(super) fn is_dormant(&self, npc: u32) -> bool {
        self.dormant.contains(&npc)
    }

    pub(super) fn animals(&self) -> u32 {
        self.animals
    }

    /// The settlement that `npc` is in, if they are alive.
    pub(super) fn of(&self, npc: u32) -> Option<u16> {
        self.bodies
            .get(&(npc % SLOTS))
            .filter(|(id, _)| *id == npc)
            .map(|(_, settlement)| *settlement)
    }

    pub(super) fn has_anyone_awake(&self, settlement: u16) -> bool {
        self.has_anyone_awake.get(usize::from(settlement)) == Some(&true)
    }

    /// Turns the one list of `timers`, which is by slot, into a group for each settlement.
    pub(super) fn deal_out(&self, mut timers: SavedValue) -> Result<SavedValue, Mismatch> {
        let mut groups = vec![Vec::new(); self.has_anyone_awake.len()];
        for (slot, timer) in (0..SLOTS).zip(timers.take("set")?.into_items()?) {
            if let (SavedValue::Option(Some(timer)), Some((_, settlement))) =
                (timer, self.bodies.get(&slot))
            {
                groups[usize::from(*settlement)].push((slot, *timer));
            }
        }
        let tickets = timers.take("tickets")?;
        let group = |set| SavedValue::of([("set", map(set)), ("tickets", tickets.clone())]);
        timers.put("groups", Vec::from_iter(groups.into_iter().map(group)))?;
        Ok(timers)
    }
}

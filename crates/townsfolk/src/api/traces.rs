//! Leaving a body or some other trace at the scene of an event, and coming upon one.

use townsfolk_core::{EventId, Holder, NpcId};
use townsfolk_memory::{Account, Source};
use townsfolk_stage::{ThingSpec, Trace};

use crate::events::{TruePart, Truth};
use crate::{NewsKind, Stale, World};

impl World {
    /// Puts down whatever each part of `event` leaves, if it has just happened. A body is left only by someone who has died.
    pub(crate) fn leave_traces(&mut self, event: EventId, truth: &Truth) -> Result<(), Stale> {
        for &TruePart { part, .. } in truth.iter() {
            let (rules, now) = (self.defs.rules(), self.now);
            let is_fatal = rules.is_fatal(part.kind);
            let is_for_victim =
                rules.judgements.get(&part.kind).is_some_and(|it| it.is_found_by_victim);
            if let Some((kind, place)) = rules.leaves(part.kind).zip(part.place)
                && part.age(now) < Trace::PRECISION
                && (!is_for_victim || part.victim.is_some())
                && (!is_fatal || part.victim.is_some_and(|victim| self.is_dead(victim)))
            {
                let reader = part.victim.filter(|_| is_for_victim);
                let trace = Trace { event, truth: truth.clone(), number: part.number, reader };
                let spec =
                    ThingSpec { kind, owner: None, count: 1, condition: 1.0, on_sale: false };
                let thing = self.places.make_thing(spec, place.settlement(), now)?.left_by(trace);
                let (places, context) = self.places_mut();
                places.put_thing(thing, Holder::Place(place), place.settlement(), context)?;
            }
        }
        Ok(())
    }

    /// Has `npc`, whom the game has just moved, learn from any trace that catches their eye.
    pub(super) fn find_traces(&mut self, npc: NpcId) -> Result<(), Stale> {
        let settlement = self.npcs.settlement_of(npc)?;
        for thing in self.view(npc)?.traces {
            let found = self.places.stage(settlement)?.read_trace(npc, thing);
            let Some((Trace { event, truth, .. }, part)) =
                found.map(|(it, part)| (it.clone(), part))
            else {
                continue;
            };
            if !self.accounts(npc)?.has_own(event) {
                let account = Account::own(event, [part].into(), self.now);
                let account = self
                    .events
                    .change(settlement, |local| local.give(npc, account, &truth, self.now))?;
                self.emit(npc, NewsKind::Found { event, thing });
                self.with_thinker(npc, |mind| mind.learn(account, Source::Seen))?;
            }
        }
        Ok(())
    }
}

//! Entering the events that content says have happened already.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_content::EventPlan;
use townsfolk_core::{GroupId, NpcId, Parts, Subject};
use townsfolk_memory::{Account, Source};

use crate::defs::populate::Backstory;
use crate::events::TruePart;
use crate::{Stale, World};

impl World {
    /// Records each event, kills those whom it killed, and has the rest who know of it remember it.
    pub(super) fn enter_backstory(
        &mut self,
        Backstory { events, people }: Backstory,
    ) -> Result<(), Stale> {
        let named = events.iter().flat_map(|event| &event.known_to).filter_map(|it| it.group());
        let mut members =
            BTreeMap::<GroupId, Vec<NpcId>>::from_iter(named.map(|it| (it, Vec::new())));
        if !members.is_empty() {
            for npc in people {
                for group in self.society.groups_of(npc).map_err(Stale::of_ties(npc))? {
                    members.entry(group).and_modify(|members| members.push(npc));
                }
            }
        }
        for event in &events {
            let mut knowers =
                BTreeSet::from_iter(event.part.doer.into_iter().chain(event.part.victim));
            for knower in &event.known_to {
                match knower {
                    Subject::Group(group) => knowers.extend(&members[group]),
                    person => knowers.extend(person.npc()),
                }
            }
            self.enter_old_event(event, knowers)?;
        }
        Ok(())
    }

    fn enter_old_event(
        &mut self,
        plan: &EventPlan,
        mut knowers: BTreeSet<NpcId>,
    ) -> Result<(), Stale> {
        let (part, masked) = (plan.part.aged(self.now, plan.ago), plan.masked);
        if let Some(victim) = part.victim.filter(|_| plan.fatal) {
            self.slay(victim, None)?;
        }
        knowers.retain(|npc| !self.is_dead(*npc) && !self.npcs.is_animal(*npc));
        if knowers.is_empty() {
            return Ok(());
        }
        let event = self.events.record([TruePart { part, masked }].into());
        let event = event.ok_or(Stale::Event(self.events.next_id()))?;
        self.chronicle_part(event, part, None)?;
        for npc in knowers {
            let (was_awake, mut known) = (self.npcs.is_awake(npc), part);
            known.doer = part.doer.filter(|doer| !masked || *doer == npc);
            self.teach(
                npc,
                Account::held_since_then(event, Parts::from_buf([known])),
                Source::Authored,
            )?;
            if plan.permanent {
                self.pin(npc, event, true)?;
            }
            if plan.secret {
                self.with_thinker(npc, |mind| mind.hush(event))?;
            }
            if !was_awake {
                self.make_dormant(npc)?;
            }
        }
        Ok(())
    }
}

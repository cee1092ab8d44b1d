//! Reaching into a character's memory, for the quests that must work.
//!
//! Each call applies to what a character knows of a subject now, and reads their whole mind.

use std::collections::BTreeSet;

use townsfolk_core::{Concept, NpcId, Part, Subject};
use townsfolk_memory::{BeliefFlag, Link, MemoryParams, Opinion, Strength};

use townsfolk_social::{Tie, TieKind};

use crate::{MemoryError, Stale, World};

impl World {
    /// Whether `npc` remembers anything of `subject`, secret or not.
    ///
    /// Here and in the calls that follow, a subject covers the accounts of events that involve it,
    /// and a kind covers the kinds, things and events under it.
    pub fn knows_of(&self, npc: NpcId, subject: impl Into<Subject>) -> Result<bool, Stale> {
        Ok(!self.nodes_about(npc, subject.into())?.is_empty())
    }

    /// Has what `npc` believes about `subject` never fade, or lets it fade again from full strength.
    /// False if they know nothing of it.
    pub fn pin(
        &mut self,
        npc: NpcId,
        subject: impl Into<Subject>,
        pinned: bool,
    ) -> Result<bool, Stale> {
        let subject = subject.into();
        recorded!(self.pin(npc, subject, pinned));
        self.mark(npc, subject, BeliefFlag::Permanent(pinned))
    }

    /// Has what `npc` believes about `subject` never come back wrong, however faint it gets.
    /// False if they know nothing of it.
    pub fn make_exact(
        &mut self,
        npc: NpcId,
        subject: impl Into<Subject>,
        exact: bool,
    ) -> Result<bool, Stale> {
        let subject = subject.into();
        recorded!(self.make_exact(npc, subject, exact));
        self.mark(npc, subject, BeliefFlag::Exact(exact))
    }

    /// Has `npc` keep `subject` from everyone, the player included, or lets them speak of it again.
    /// False if they know nothing of it.
    pub fn forbid_telling(
        &mut self,
        npc: NpcId,
        subject: impl Into<Subject>,
        forbidden: bool,
    ) -> Result<bool, Stale> {
        let subject = subject.into();
        recorded!(self.forbid_telling(npc, subject, forbidden));
        self.mark(npc, subject, BeliefFlag::Secret(forbidden))
    }

    /// Has `npc` forget `subject` at once, pinned or not. They can learn of it again.
    ///
    /// To forget a person is to lose one's own ties to them too, and what one believed of theirs.
    pub fn erase(&mut self, npc: NpcId, subject: impl Into<Subject>) -> Result<(), Stale> {
        let subject = subject.into();
        recorded!(self.erase(npc, subject));

        let (now, nodes) = (self.now, self.nodes_about(npc, subject)?);
        if subject.npc().is_some() {
            self.society.forget(npc, subject).map_err(Stale::of_ties(npc))?;
        }
        let defs = std::sync::Arc::clone(&self.defs);
        let is_under = |kind, wider| defs.catalog().concepts.is_a(kind, wider);
        let events =
            BTreeSet::from_iter(nodes.iter().filter_map(|node| Some(node.account()?.event)));
        self.change_memory(npc, |mind| {
            mind.memory_mut().erase(now, |node| nodes.contains(&node));
            // A cause outlasts the account that it came from, so `nodes` alone would miss it.
            mind.memory_mut().erase_causes(|named| match (named, subject) {
                (Subject::Concept(kind), Subject::Concept(wider)) => is_under(kind, wider),
                _ => named == subject || named.event().is_some_and(|it| events.contains(&it)),
            });
        })
    }

    /// Has thinking of `from` bring `to` to `npc`'s mind, vividly and with this `opinion`, true or not.
    ///
    /// From a thing to a place or a person says where it is. From one concept to another says what
    /// comes next. From [`Concept::PERSON`] to a person sets their liking. To implant an event, see [`Glimpse::implanted`](crate::Glimpse::implanted).
    pub fn implant(
        &mut self,
        npc: NpcId,
        from: impl Into<Subject>,
        to: impl Into<Subject>,
        opinion: f32,
    ) -> Result<(), MemoryError> {
        let from = from.into();
        let to = to.into();
        recorded!(self.implant(npc, from, to, opinion));
        if !(-1.0..=1.0).contains(&opinion) {
            return Err(MemoryError::Opinion(opinion));
        }
        let now = self.now;
        // Each end also goes under its own kind, or it could never be brought to mind.
        let filed = [self.filing(from)?, self.filing(to)?];
        self.mind(npc)?;
        if from == Concept::PERSON.into() && to.npc().is_some_and(|other| other != npc) {
            let liking = Tie::new(npc, TieKind::LIKES, to, opinion);
            self.society.set(now, liking).map_err(Stale::of_ties(npc))?;
        }
        let memory = self.mind_mut(npc)?.memory_mut();
        for link in
            filed.into_iter().flatten().chain([Link::new(from, to).opinion(Opinion::Is(opinion))])
        {
            memory.implant(now, link, Strength::FULL);
        }
        Ok(())
    }

    /// How `npc`'s memory works.
    pub fn memory_params(&self, npc: NpcId) -> Result<MemoryParams, Stale> {
        Ok(*self.mind(npc)?.memory().params())
    }

    /// Changes how `npc`'s memory works from now on. What they have forgotten stays forgotten.
    pub fn set_memory_params(
        &mut self,
        npc: NpcId,
        params: MemoryParams,
    ) -> Result<(), MemoryError> {
        recorded!(self.set_memory_params(npc, params));
        params.check()?;
        let now = self.now;
        Ok(self.change_memory(npc, |mind| mind.memory_mut().set_params(now, params))??)
    }

    /// Whether faint memories can come back wrong, for everyone. They can unless content says not.
    /// What is set here outlasts any patch.
    pub fn set_false_recall(&mut self, on: bool) {
        recorded!(self.set_false_recall(on));
        self.false_recall = Some(on);
    }

    fn mark(&mut self, npc: NpcId, subject: Subject, mark: BeliefFlag) -> Result<bool, Stale> {
        let (now, nodes) = (self.now, self.nodes_about(npc, subject)?);
        self.change_memory(npc, |mind| {
            mind.memory_mut().mark_all(now, |node| nodes.contains(&node), mark)
        })
    }

    fn nodes_about(&self, npc: NpcId, subject: Subject) -> Result<BTreeSet<Subject>, Stale> {
        let (now, memory) = (self.now, self.mind(npc)?.memory());
        let accounts = self.accounts(npc)?;
        let held = BTreeSet::from_iter(self.mind(npc)?.accounts(now).map(|(id, _)| id));
        let is_under =
            |kind: Concept| subject.concept().is_some_and(|wider| self.is_a(kind, wider));
        let involves = |part: &Part| {
            let named = [
                part.doer.map(Subject::from),
                part.victim.map(Subject::from),
                part.place.map(Subject::from),
                part.thing.map(Subject::from),
            ];
            is_under(part.kind)
                || part.object.is_some_and(is_under)
                || named.contains(&Some(subject))
        };
        let is_about = |node: &Subject| match *node {
            _ if *node == subject => true,
            Subject::Concept(kind) => is_under(kind),
            Subject::Notion(notion) => is_under(notion.kind),
            Subject::Thing(thing) => {
                memory.looks(now, thing).is_some_and(|looks| is_under(looks.kind))
            }
            Subject::Account(id) => {
                subject == id.event.into()
                    || accounts
                        .get(id)
                        .filter(|_| held.contains(&id))
                        .is_some_and(|account| account.parts.iter().any(involves))
            }
            _ => false,
        };
        Ok(memory.subjects(now).filter(is_about).collect())
    }

    /// The link from `subject`'s kind to it.
    fn filing(&self, subject: Subject) -> Result<Option<Link>, MemoryError> {
        Ok(match subject {
            Subject::Concept(kind) if self.concept_key(kind).is_some() => None,
            Subject::Notion(notion) if self.concept_key(notion.kind).is_some() => {
                Some(Link::new(notion.kind, notion))
            }
            Subject::Place(place) => Some(Link::new(self.places.map().place(place)?.kind, place)),
            Subject::Npc(who) => {
                self.npcs.check_exists(who).map(|()| Some(Link::new(Concept::PERSON, who)))?
            }
            Subject::Thing(thing) => self.locate(thing).map(|found| {
                Some(Link::new(found.seen.looks.kind, thing).looks(found.seen.looks))
            })?,
            other => return Err(MemoryError::Unsuitable(other)),
        })
    }
}

use townsfolk_core::{Concept, Holder, Looks, NpcId, Subject, ThingId};
use townsfolk_memory::{Memory, Recollection};
use townsfolk_social::{Circle, Tie, TieKind};

use crate::Situation;
use crate::rules::TaskValue;

/// One character's memory and ties, for asking what they believe. It only reads.
#[derive(Clone, Copy, Debug)]
pub struct MindView<'a> {
    pub(crate) circle: &'a Circle,
    pub(crate) memory: &'a Memory,
    pub(crate) me: NpcId,
    pub(crate) at: &'a Situation<'a>,
}

/// A thing whose whereabouts are believed known.
pub(crate) struct KnownThing {
    pub(crate) thing: ThingId,
    pub(crate) kind: Concept,
    pub(crate) at: Holder,
    pub(crate) opinion: f32,
}

/// Which version of a faint memory is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    /// As it was learnt. This is for correcting the memory.
    Stored,
    /// As it comes back to them, which may be wrong. This is for speaking and acting.
    Recalled,
}

/// The regard at which someone is a friend. As far below zero, they are an enemy.
pub(crate) const FRIEND: f32 = 0.25;
/// How many edges of one subject a question looks at, which bounds its cost.
pub(crate) const EDGES_READ: usize = 32;

impl MindView<'_> {
    /// How well they think of `who`, from -1 to 1.
    pub(crate) fn regard(self, who: NpcId) -> f32 {
        self.circle.regard(self.at.tie_context(), who.into())
    }

    /// Their regard for `who`, or 1 for themselves.
    pub(crate) fn sympathy(self, who: NpcId) -> f32 {
        if who == self.me { 1.0 } else { self.regard(who) }
    }

    /// Those who come to mind of all towards whom they have a stance, and whom they do not take for dead. In a stride, those whom they run into.
    pub(crate) fn acquaintances(self) -> impl Iterator<Item = NpcId> {
        let known = match self.at.is_stride {
            true => self.at.view.people.iter().map(|who| Subject::from(*who)).collect(),
            false => self.circle.acquaintances_in_mind(self.at.tie_context(), &self.at.view.people),
        };
        known
            .into_iter()
            .filter_map(Subject::npc)
            .filter(move |who| self.at.is_stride || !self.mourns(*who))
    }

    /// Whether they believe that `who` is dead.
    pub(crate) fn mourns(self, who: NpcId) -> bool {
        self.circle
            .ties(self.at.tie_context(), Some(TieKind::MOURNS), Some(who.into()))
            .next()
            .is_some()
    }

    /// False if they are forbidden to speak of `who`.
    pub(crate) fn may_speak_of(self, who: NpcId) -> bool {
        self.memory
            .belief(self.at.now, Concept::PERSON.into(), who.into())
            .is_none_or(|it| !it.secret)
    }

    /// Whether `tie` concerns someone whom they are forbidden to speak of.
    pub(crate) fn is_forbidden_topic(self, tie: Tie) -> bool {
        [tie.from, tie.to].into_iter().filter_map(Subject::npc).any(|who| !self.may_speak_of(who))
    }

    /// What `kind`, or any kind under it, brings to mind.
    pub(crate) fn memories_of(self, kind: Concept) -> impl Iterator<Item = Recollection> {
        let Self { memory, at, .. } = self;
        let family = at.catalog.concepts.family(kind).iter();
        family.flat_map(move |kind| memory.associations(at.now, (*kind).into()).take(EDGES_READ))
    }

    /// `stored` as it comes back to them. If it is faint, that may be something like it, or nothing.
    pub(crate) fn recall(self, stored: Recollection) -> Option<Recollection> {
        let recall_noise = self.at.recall_noise(self.me);
        recall_noise.map_or(Some(stored), |recall_noise| {
            self.memory.misremember(self.at.now, stored, recall_noise)
        })
    }

    /// How `thing` looks to them now, or else as they remember it.
    pub(crate) fn looks(self, thing: ThingId) -> Option<Looks> {
        let seen =
            self.at.view.carried.iter().chain(&self.at.view.things).find(|seen| seen.id == thing);
        seen.map(|seen| seen.looks).or_else(|| self.memory.looks(self.at.now, thing))
    }

    /// The target of a role, as a task is given it. `None` if it is gone, or is a thing that they cannot picture.
    pub(crate) fn target(self, target: Subject) -> Option<TaskValue> {
        Some(match target {
            _ if !self.at.admits(target) => return None,
            Subject::Npc(who) => TaskValue::Person(who),
            Subject::Place(place) => TaskValue::Place(place),
            Subject::Group(group) => TaskValue::Group(group),
            Subject::Thing(thing) => TaskValue::Thing(thing, self.looks(thing)?.kind),
            _ => return None,
        })
    }

    /// Where they believe that `thing` is.
    pub(crate) fn whereabouts(self, thing: ThingId, version: Version) -> Option<Holder> {
        let holder = match version {
            Version::Stored => self.memory.whereabouts(self.at.now, thing),
            Version::Recalled => {
                let is_holder = |to: Subject| to.holder().is_some();
                let stored =
                    self.memory.associations_among(self.at.now, thing.into(), is_holder).next();
                self.recall(stored?)?.to.holder()
            }
        };
        holder.filter(|holder| self.at.roster.admits((*holder).into()))
    }

    /// The things of `kind`, or of any kind under it, whose whereabouts they believe that they know.
    pub(crate) fn things_of(
        self,
        kind: Concept,
        version: Version,
    ) -> impl Iterator<Item = KnownThing> {
        self.memories_of(kind).filter_map(move |belief| {
            let thing = belief.to.thing()?;
            let at = self.whereabouts(thing, version)?;
            Some(KnownThing { thing, kind: belief.from.concept()?, at, opinion: belief.opinion })
        })
    }
}

/// How far someone trusts a memory of their own that has this `strength`.
pub(crate) fn clarity(strength: f32) -> f32 {
    (0.4 + 0.12 * strength).min(1.0)
}

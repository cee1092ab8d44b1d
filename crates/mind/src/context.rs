use townsfolk_core::{AccountId, Concept, NpcId, Rng};
use townsfolk_memory::Memory;
use townsfolk_social::Circle;

use crate::rules::{Archetype, Identity, TieSteps};
use crate::{MindView, Situation, Thought, ThoughtNote};

/// What every part of a thinking mind may use: its memory, its ties, its dice, and the thought so far.
///
/// It holds none of the state that belongs to a folder. A function that needs such state takes it as a parameter.
#[derive(Debug)]
pub(crate) struct ThinkContext<'a> {
    pub(crate) me: Identity,
    pub(crate) memory: &'a mut Memory,
    pub(crate) circle: &'a mut Circle,
    pub(crate) at: &'a Situation<'a>,
    pub(crate) rng: Rng,
    pub(crate) thought: &'a mut Thought,
}

impl<'a> ThinkContext<'a> {
    /// Their memory and ties, to read.
    pub(crate) fn mind(&self) -> MindView<'_> {
        MindView { circle: self.circle, memory: self.memory, me: self.me.id, at: self.at }
    }

    /// Their memory and ties to read, together with the dice.
    pub(crate) fn mind_and_rng(&mut self) -> (MindView<'_>, &mut Rng) {
        let Self { me, memory, circle, at, rng, .. } = self;
        (MindView { circle, memory, me: me.id, at }, rng)
    }

    /// Their way of life. A player has none.
    pub(crate) fn archetype(&self) -> Option<&'a Archetype> {
        self.at.rules.archetype(self.me.archetype)
    }

    /// Moves their ties to `other` by `steps`, and returns what those come to in regard.
    pub(crate) fn move_ties(&mut self, steps: &TieSteps, other: NpcId) -> f32 {
        self.move_ties_partly(steps, other, 1.0)
    }

    /// The same, by a `share` of each step.
    pub(crate) fn move_ties_partly(&mut self, steps: &TieSteps, other: NpcId, share: f32) -> f32 {
        let (at, mut regard) = (self.at.tie_context(), 0.0);
        for &(kind, step) in steps {
            self.circle.nudge(at, kind, other.into(), share * step);
            regard += share * step * at.kinds().warmth(kind);
        }
        regard
    }

    /// Asks the world for another thought as soon as possible.
    pub(crate) fn think_again(&mut self) {
        self.thought.wake = Some(self.at.now);
    }

    pub(crate) fn note(&mut self, note: ThoughtNote) {
        self.thought.notes.push(note);
    }

    /// Tells the world when `account` will be forgotten, and whether a copy of it has just been `read`.
    pub(crate) fn note_expiry(&mut self, account: AccountId, read: bool) {
        let until = self.memory.expiry(self.at.now, Concept::EVENT.into(), account.into());
        self.note(ThoughtNote::Holds { account, until, read });
    }

    /// Forgets the faintest accounts if there is no room for another, and tells the world which.
    pub(crate) fn make_room_for_account(&mut self) {
        let now = self.at.now;
        for account in
            self.memory.make_room(now, Concept::EVENT.into()).filter_map(|it| it.account())
        {
            self.note(ThoughtNote::Holds { account, until: now, read: false });
        }
    }

    /// Tells the world when each account will be forgotten, after a change to how fast they forget.
    pub(crate) fn note_all_expiries(&mut self) {
        let held = self.memory.expiries(self.at.now, Concept::EVENT.into());
        self.thought.notes.extend(held.filter_map(|(held, until)| {
            Some(ThoughtNote::Holds { account: held.account()?, until, read: false })
        }));
    }
}

//! Why a character feels as they do about someone.
//!
//! An account of an event fades within weeks, and the grudge that it left can last for years. So the gist of the few events
//! that moved each tie most is kept in a list of its own, which never fades and has a fixed bound.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part, Subject};

use crate::Memory;

/// The gist of an event that moved a character's regard for someone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// Whose standing it moved.
    pub who: NpcId,
    /// What they had to do with the event.
    pub blame: Blame,
    /// How far it moved the character's regard for them.
    pub step: f32,
    /// The event, which everyone may have forgotten by now.
    pub event: EventId,
    /// What kind of event it was.
    pub kind: Concept,
    /// Who did it. That is `who`, unless the blame has come down to them.
    pub doer: NpcId,
    /// Whom it was done to.
    pub victim: Option<NpcId>,
    /// Who told them of it, unless they saw it.
    pub teller: Option<NpcId>,
    time: GameTime,
    earlier: GameTime,
}

/// What someone is believed to have had to do with an event. It can be to their credit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blame {
    /// They did it.
    Did,
    /// They lied about it.
    Lied,
    /// They gave it away, when it was a secret.
    Betrayed,
    /// They are descended from whoever did it.
    Descends,
}

/// One character's causes, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Causes(Vec<Cause>);

impl Cause {
    /// The most that are kept about one person.
    #[doc(hidden)]
    pub const MOST_OF_ONE: usize = 3;
    /// The most that one character keeps.
    #[doc(hidden)]
    pub const MOST: usize = 24;
    /// An event that moves regard by less than this is not kept.
    #[doc(hidden)]
    pub const LEAST_STEP: f32 = 0.05;

    /// That `who`'s share in this `part` of `event` has moved their standing by `step`.
    #[doc(hidden)]
    pub fn new(who: NpcId, blame: Blame, step: f32, event: EventId, part: &Part) -> Self {
        let Part { kind, victim, time, earlier, .. } = *part;
        Self { who, doer: who, blame, step, event, kind, victim, teller: None, time, earlier }
    }

    /// How long before `now` the event happened.
    pub fn age(&self, now: GameTime) -> GameTime {
        now + self.earlier - self.time
    }

    /// All that it says of what was done, unless it is about a lie or a betrayal.
    pub fn gist(&self) -> Option<Part> {
        let mut part = Part::new(self.kind, self.time);
        (part.earlier, part.doer, part.victim) = (self.earlier, Some(self.doer), self.victim);
        matches!(self.blame, Blame::Did | Blame::Descends).then_some(part)
    }

    /// How much it still matters. One that is ten years old counts for half.
    fn weight(&self, now: GameTime) -> f32 {
        self.step.abs() / (1.0 + self.age(now).ratio(GameTime::days(3_650)))
    }
}

impl Causes {
    /// Drops those that name a subject that is `erased`.
    pub(crate) fn erase(&mut self, erased: impl Fn(Subject) -> bool) {
        let names = |it: &Cause| [it.who.into(), it.doer.into(), it.event.into(), it.kind.into()];
        self.0.retain(|it| !names(it).into_iter().chain(it.victim.map(Subject::from)).any(&erased));
    }

    /// Drops the lightest of those that are `among` some set, if there are over `most` of them.
    fn trim(&mut self, now: GameTime, most: usize, among: impl Fn(&Cause) -> bool) {
        let rivals = || self.0.iter().enumerate().filter(|(_, it)| among(it));
        let lightest = rivals().min_by(|a, b| a.1.weight(now).total_cmp(&b.1.weight(now)));
        if let Some((position, _)) = lightest.filter(|_| rivals().count() > most) {
            self.0.remove(position);
        }
    }
}

impl Memory {
    /// All the causes that are kept, oldest first.
    pub fn causes(&self) -> &[Cause] {
        &self.causes.0
    }

    /// The cause that is kept for `who`'s share in `event`, if there is one.
    pub fn cause(&self, who: NpcId, blame: Blame, event: EventId) -> Option<&Cause> {
        self.causes.0.iter().find(|it| (it.who, it.blame, it.event) == (who, blame, event))
    }

    /// Keeps `cause` in place of any earlier version of it. One whose step is too small only removes that version.
    pub fn note_cause(&mut self, now: GameTime, cause: Cause) {
        let key = |it: &Cause| (it.who, it.blame, it.event);
        self.causes.0.retain(|it| key(it) != key(&cause));
        if cause.step.abs() >= Cause::LEAST_STEP {
            // A world has many of these lists, so none is doubled.
            self.causes.0.reserve_exact(1);
            self.causes.0.push(cause);
            self.causes.trim(now, Cause::MOST_OF_ONE, |it| it.who == cause.who);
            self.causes.trim(now, Cause::MOST, |_| true);
        }
    }

    /// Forgets the causes that name a subject that is `erased`, and nothing else.
    pub fn erase_causes(&mut self, erased: impl Fn(Subject) -> bool) {
        self.causes.erase(erased);
    }
}

use townsfolk_core::{
    AccountId, Action, Concept, EventId, GameTime, Holder, NpcId, Obstacle, Property, Subject,
    ThingId, ThingSeen,
};
use townsfolk_memory::{Account, Source};
use townsfolk_social::{Claim, Reception, Tie};

use crate::perceive::Percept;
use crate::{Answer, OrderEnd, Sketch};

/// What one spell of thinking asks of the world.
#[derive(Debug, Default)]
pub struct Thought {
    /// What the body is to do, in place of whatever it is doing.
    pub action: Option<Action>,
    /// If that is a walk, the obstacles to keep clear of.
    pub detours: Vec<Obstacle>,
    /// When to think again even if nothing happens.
    pub wake: Option<GameTime>,
    /// Percepts for other minds.
    pub said: Vec<(NpcId, Percept)>,
    /// Accounts to store, each for someone to hold, with where it will have come from.
    pub accounts: Vec<(NpcId, Account, Source)>,
    /// Carried things to hand to others.
    pub loans: Vec<(NpcId, ThingId)>,
    /// What they do in a stride.
    pub sketches: Vec<Sketch>,
    /// What the world may want to make known.
    pub notes: Vec<ThoughtNote>,
}

/// Something that happened in a mind, which the world may need to record or report.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum ThoughtNote {
    /// They have posted a quest for a thing of this kind.
    Posted(Concept),
    /// They have the thing of this kind that they posted a quest for.
    Solved(Concept),
    /// They heard `from` someone on a `topic`, and perhaps gained a `lead`.
    Heard { from: NpcId, topic: Concept, lead: Option<Lead> },
    /// They will remember an `account` `until` this time, which may be now. `read` is whether a copy of it
    /// has just been taken from their inbox.
    Holds { account: AccountId, until: GameTime, read: bool },
    /// They have learnt something of an `event` from some `source`.
    Learnt { event: EventId, source: Source },
    /// They have come to believe that a `liar` blamed another for an `event` of their own doing.
    Exposed { liar: NpcId, event: EventId },
    /// They heard a `claim` about a tie, and gave it this `reception`.
    Told { claim: Claim, reception: Reception },
    /// They have come to believe that a `liar` made up a tie, `by` hearing of this one.
    CaughtOut { liar: NpcId, by: Tie },
    /// A question `from` someone on a `topic`, which is for the player to answer. They may `need` one.
    Asked { from: NpcId, topic: Concept, need: bool },
    /// This person would not talk to them.
    Snubbed(NpcId),
    /// They were handed a `thing`, `from` a character or else by the game.
    Received { from: Option<NpcId>, thing: ThingSeen },
    /// They have learnt from some `source` that a `holder` has a `property`.
    Noticed { holder: Subject, property: Property, source: Source },
    /// The order with this `number` has come to an `end`.
    OrderEnded { number: u32, end: OrderEnd },
    /// They give this `answer` to the exchange with this `number`.
    Answered { number: u32, answer: Answer },
}

/// News of where a thing is, which may be out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lead {
    /// Which thing.
    pub thing: ThingId,
    /// What it is.
    pub kind: Concept,
    /// Where it is said to be.
    pub at: Holder,
}

use serde::{Deserialize, Serialize};
use townsfolk_core::{
    AccountId, Concept, DeedId, GameTime, Holder, NpcId, PlaceId, PlaceSeen, Subject, ThingSeen,
};
use townsfolk_memory::{Sighting, Source, Telling};

use townsfolk_social::Claim;

use crate::rules::{Goal, TaskValue};

/// Something that reaches a mind from outside, and waits in its inbox until it next thinks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Percept {
    /// The game says that `sight` had their `attention`, and perhaps what `opinion` they formed.
    Saw { sight: Observation, attention: GameTime, opinion: Option<f32> },
    /// The game says that these have come into view.
    Entered(Vec<Observation>),
    /// The game says that this has left their view, and how it looked at the last.
    Left(Observation),
    /// An `account` of an event has reached them from some `source`.
    Account { account: AccountId, source: Source },
    /// Someone says that there is a tie, or that there is none.
    Claim(Claim),
    /// This person has greeted them.
    Greeting(NpcId),
    /// The game wants this done, before they go on with what they were doing.
    Order(Order),
    /// A question `from` someone on a `topic`; if they `need` one, a loan would do as well.
    Question { from: NpcId, topic: Concept, need: bool },
    /// The answer `from` someone to a question on a `topic`. A snub has no `telling`.
    Answer { from: NpcId, topic: Concept, telling: Option<Telling> },
    /// A `thing` has been put in their hands, `from` a character or else by the game. It may have joined a pile, and
    /// they have `gained` so many that were not theirs already.
    Received { from: Option<NpcId>, thing: ThingSeen, gained: u16 },
    /// The game no longer wants the order with this number carried out.
    Cancel(u32),
    /// A variable that they know, and that their plan may depend on, has changed.
    Changed,
    /// Word `from` someone who has started a chat, of the obstacles and variables that they have lately come upon.
    Mention { from: NpcId, telling: Telling },
    /// An `exchange` with these `args` is put to them `from` someone. The world knows it by this `number`.
    Proposal { number: u32, from: NpcId, exchange: DeedId, args: Vec<TaskValue> },
    /// The `exchange` that they proposed is over, and so are any that it led to. `is_agreed` is whether the last was accepted.
    ExchangeEnded { exchange: DeedId, is_agreed: bool },
    /// Word `from` someone of who was where.
    Sightings { from: NpcId, sightings: Vec<Sighting> },
}

/// A goal that the game gives, and wants to hear the end of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// What to do.
    pub goal: Goal,
    /// The world's number for it, or 0 if its end is not to be reported.
    pub number: u32,
    /// When to give it up. With none, it is dropped an hour after the routine's slot ends.
    pub deadline: Option<GameTime>,
}

/// One thing noticed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Observation {
    /// A place.
    Place(PlaceSeen),
    /// A thing, and where it is.
    Thing(ThingSeen, Holder),
    /// A character, and where they are.
    Person(NpcId, PlaceId),
    /// That a thing or a character is not at a place.
    Missing(Subject, PlaceId),
}

impl Percept {
    /// Whether this comes from the game's own sensors. All else is talk.
    pub fn is_cue(&self) -> bool {
        matches!(self, Self::Saw { .. } | Self::Entered(_) | Self::Left(_))
    }

    /// What taking this in costs, apart from appraising it.
    pub(crate) fn units(&self) -> u32 {
        match self {
            Self::Saw { .. }
            | Self::Left(_)
            | Self::Received { .. }
            | Self::Greeting(_)
            | Self::Order(_)
            | Self::Cancel(_)
            | Self::ExchangeEnded { .. }
            | Self::Changed => 3,
            Self::Account { .. } | Self::Claim(_) | Self::Mention { .. } => 6,
            Self::Question { .. } | Self::Sightings { .. } => 12,
            Self::Answer { .. } | Self::Entered(_) | Self::Proposal { .. } => 16,
        }
    }

    /// Who said this, if it is something said. A thing that was handed over is not: it has arrived.
    pub(crate) fn speaker(&self) -> Option<NpcId> {
        match *self {
            Self::Account { source: Source::Told(from), .. }
            | Self::Greeting(from)
            | Self::Question { from, .. }
            | Self::Mention { from, .. }
            | Self::Sightings { from, .. }
            | Self::Answer { from, .. } => Some(from),
            Self::Claim(claim) => claim.teller,
            _ => None,
        }
    }

    /// The account that this delivers, if it delivers one.
    pub(crate) fn account(&self) -> Option<AccountId> {
        if let Self::Account { account, .. } = self { Some(*account) } else { None }
    }
}

impl Observation {
    /// What was seen, or missed.
    pub(crate) fn subject(self) -> Subject {
        match self {
            Self::Place(place) => place.id.into(),
            Self::Thing(thing, _) => thing.id.into(),
            Self::Person(who, _) => who.into(),
            Self::Missing(subject, _) => subject,
        }
    }
}

use serde::{Deserialize, Serialize};

use crate::{
    Arguments, Concept, DeedId, GameTime, NpcId, Obstacle, Part, PlaceId, ThingId, ThingSeen,
};

/// What a character means their body to do next.
///
/// It rests on what they believe, so the thing may not be there, or the friend not in.
///
/// There will be new variants, but no variant will gain a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Action {
    /// Walk to `place`.
    Go { place: PlaceId },
    /// Look around here for things of a `kind`.
    Search { kind: Concept },
    /// Look around here for `who`.
    Seek { who: NpcId },
    /// Pick up a `thing` that lies here.
    Take { thing: ThingId, kind: Concept },
    /// Buy from the stock `thing` that is on sale here.
    Buy { thing: ThingId, kind: Concept },
    /// Take a carried `thing` in hand.
    Equip { thing: ThingId, kind: Concept },
    /// Put a carried `thing` down here, and remember doing so.
    Put { thing: ThingId, kind: Concept },
    /// Leave a carried `thing` here without noticing.
    Mislay { thing: ThingId, kind: Concept },
    /// Put a carried `thing` on sale here.
    Offer { thing: ThingId, kind: Concept },
    /// Make off with one of a `thing` that lies here, which those who notice see as an event of an `event_kind`.
    Steal { thing: ThingId, kind: Concept, event_kind: Concept },
    /// Bring about an event of an `event_kind`, perhaps `to` someone who is here.
    Cause { event_kind: Concept, to: Option<NpcId> },
    /// Do a `deed`, which `lasts` this long.
    Perform { deed: DeedId, lasts: GameTime },
    /// Do nothing, which `lasts` this long.
    Wait { lasts: GameTime },
    /// Ask `who` for a thing of a `kind`: to lend one, or to say where one is.
    Ask { who: NpcId, kind: Concept },
    /// Greet `who` in passing.
    Greet { who: NpcId },
    /// Talk with `who`, and hear what they know of a `topic`.
    Chat { who: NpcId, topic: Concept },
    /// Put up a notice that asks for a thing of a `kind`.
    PostQuest { kind: Concept },
    /// Do a `deed` that has parameters, with these `args`. It `lasts` this long.
    PerformWith { deed: DeedId, lasts: GameTime, args: Arguments },
}

impl Action {
    /// The thing that the action is done to, if there is one, and its kind.
    pub fn thing(self) -> Option<(ThingId, Concept)> {
        match self {
            Self::Take { thing, kind }
            | Self::Buy { thing, kind }
            | Self::Steal { thing, kind, .. }
            | Self::Equip { thing, kind }
            | Self::Put { thing, kind }
            | Self::Mislay { thing, kind }
            | Self::Offer { thing, kind } => Some((thing, kind)),
            _ => None,
        }
    }

    /// The deed that the action is, if it is one, and its arguments.
    pub fn deed(self) -> Option<(DeedId, Arguments)> {
        match self {
            Self::Perform { deed, .. } => Some((deed, Arguments::default())),
            Self::PerformWith { deed, args, .. } => Some((deed, args)),
            _ => None,
        }
    }

    /// The other character whom the action is about, if there is one.
    pub fn person(self) -> Option<NpcId> {
        match self {
            Self::Seek { who }
            | Self::Greet { who }
            | Self::Ask { who, .. }
            | Self::Chat { who, .. } => Some(who),
            Self::Cause { to, .. } => to,
            Self::PerformWith { args, .. } => args.person(),
            _ => None,
        }
    }
}

/// How an [`Action`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// It was carried out.
    Done,
    /// It was not, and nothing changed hands.
    Failed(Failure),
    /// It was cut short through no fault of its own, as by a cutscene. They will set about it again.
    Interrupted,
}

/// Why an [`Action`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Failure {
    /// The thing or person is not here. The character corrects their memory.
    NotThere,
    /// There is no way to the place.
    NoRoute,
    /// The character has too few coins.
    TooDear,
    /// The character does not carry what the action needs.
    Lacking,
    /// The character can carry no more.
    HandsFull,
    /// Something else stood in the way.
    Blocked,
    /// Someone else is reaching for the thing, or the game keeps it for another.
    Reserved,
    /// The game has banned this from happening off-screen.
    Banned,
    /// The game never said how it ended.
    TimedOut,
    /// The seller will not sell this to them. The character does not ask that seller for it again for a week.
    Refused,
    /// It is outside the place's opening hours, or the seller is asleep.
    OutOfHours,
    /// One of the deed's conditions turned out not to hold.
    Unmet,
    /// The same exchange has been proposed too lately to be proposed again.
    TooSoon,
}

/// What a body tells its mind when an action has ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// What was tried.
    pub action: Action,
    /// How it went.
    pub outcome: Outcome,
    /// The thing that was picked up, bought, taken in hand or put down.
    pub handled: Option<ThingSeen>,
    /// The tool that wore out.
    pub broke: Option<ThingSeen>,
    /// The kind of the first thing that a deed used up.
    pub used: Option<Concept>,
    /// The event that it was, if it was one.
    pub caused: Option<Part>,
    /// What they paid, if they bought from someone.
    pub paid: Option<Payment>,
    /// What stopped their walk.
    pub obstacle: Option<Obstacle>,
}

/// Coins that changed hands in a purchase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Payment {
    /// Who was paid.
    pub seller: NpcId,
    /// How many things were bought.
    pub count: u16,
    /// The coins for each.
    pub price: u32,
    /// What a stranger would have paid for each.
    pub usual: u32,
}

impl Payment {
    #[doc(hidden)]
    pub fn new(seller: NpcId, count: u16, price: u32, usual: u32) -> Self {
        Self { seller, count, price, usual }
    }
}

impl Report {
    /// The kind of thing that this place has just been looked over for.
    pub fn searched_for(&self) -> Option<Concept> {
        match (self.action, self.outcome) {
            (Action::Search { kind }, Outcome::Done)
            | (
                Action::Take { kind, .. } | Action::Buy { kind, .. } | Action::Steal { kind, .. },
                Outcome::Failed(Failure::NotThere),
            ) => Some(kind),
            _ => None,
        }
    }
}

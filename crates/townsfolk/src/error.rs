//! A call that returns an error has changed nothing.

use std::io;
use std::path::PathBuf;

use townsfolk_affect::RangeError;
use townsfolk_core::{
    Concept, EventId, Failure, GameTime, GroupId, NpcId, PagingError, PlaceId, SettlementId,
    Subject, ThingId, Value, VarKind, VarOf, VarValue,
};
use townsfolk_memory::MemoryParamError;
use townsfolk_scheduler::Budget;
use townsfolk_social::TieError;
use townsfolk_store::FormatError;

use crate::{CommitmentId, ExchangeId, IntentId, OrderId, QuestId};

/// A handle to something that is not in this world, is no longer, or cannot be read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stale {
    /// A character.
    #[error("{0:?} has been despawned, or is from another world")]
    Npc(NpcId),
    /// A character who has died. They can be spoken of, and their ties can be read and changed.
    #[error("{0:?} is dead")]
    Dead(NpcId),
    /// A place.
    #[error("{0:?} is not in this world")]
    Place(PlaceId),
    /// A settlement.
    #[error("settlement {} is not in this world", .0.index())]
    Settlement(SettlementId),
    /// A thing.
    #[error("{0:?} has been used up, sold out or removed, or is from another world")]
    Thing(ThingId),
    /// An event.
    #[error("that event has been forgotten by everyone, or is from another world")]
    Event(EventId),
    /// A group.
    #[error("that group has been removed, or is from another world")]
    Group(GroupId),
    /// A concept.
    #[error("concept {} is not in this world", .0.index())]
    Concept(Concept),
    /// A commitment.
    #[error("that commitment is over, has been released, or is from another world")]
    Commitment(CommitmentId),
    /// A quest.
    #[error("that quest has been closed, or is from another world")]
    Quest(QuestId),
    /// An intent.
    #[error(
        "that intent has been answered, withdrawn, timed out, replaced by a later one, or handed to the stage"
    )]
    Intent(IntentId),
    /// An order.
    #[error("that order has ended, or is from another world")]
    Order(OrderId),
    /// An exchange.
    #[error("that exchange has ended, or is from another world")]
    Exchange(ExchangeId),
    /// The handle is good, but what it stands for is paged out and could not be read.
    #[error(transparent)]
    Paging(#[from] PagingError),
}

impl Stale {
    /// What it means that `npc`'s ties could not be reached.
    pub(crate) fn of_ties(npc: NpcId) -> impl FnOnce(TieError) -> Self {
        move |error| if let TieError::Paging(error) = error { error.into() } else { Self::Npc(npc) }
    }
}

/// Why time did not advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// The time asked for has already passed.
    #[error("time cannot run backwards, from {now} to {to}")]
    #[non_exhaustive]
    Backwards {
        /// The world's time.
        now: GameTime,
        /// The time asked for.
        to: GameTime,
    },
    /// A stride that is not a whole number of days, from 1 to 365.
    #[error("a stride must be a whole number of days from 1 to 365, not {0}")]
    Stride(GameTime),
    /// The time asked for is past [`GameTime::LIMIT`].
    #[error("a world cannot live past {}", GameTime::LIMIT)]
    PastLimit,
    /// The budget is under [`Budget::MIN`], so no one could ever think.
    #[error("a budget of {} units is too small for one thought; the least is {}", .0.as_units(), Budget::MIN.as_units())]
    BudgetTooSmall(Budget),
    /// A page that the step needs could not be read, or paging has failed in the background since the
    /// last step. The step can be tried again.
    #[error(transparent)]
    Paging(#[from] PagingError),
}

/// Why a character was not added.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// The key is empty.
    #[error("a character's key cannot be empty")]
    EmptyKey,
    /// Another character, living or dead, or a group has this key.
    #[error("there is already a character or a group with the key `{0}`")]
    KeyTaken(String),
    /// The content has no archetype with this key.
    #[error("there is no archetype `{0}`")]
    UnknownArchetype(String),
    /// The world has as many characters as it can.
    #[error("the world has no room for another character")]
    Full,
    /// Their home or their workplace is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a cue was not taken in.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CueError {
    /// The opinion is NaN or out of range.
    #[error("an opinion must be from -1 to 1, not {0}")]
    Opinion(f32),
    /// The character has 256 different cues still to take in, at about 12 a step.
    #[error("{0:?} has too many cues still to take in")]
    Overloaded(NpcId),
    /// Who saw it, or what they saw, is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why an event was not recorded, witnessed or lied about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EventError {
    /// The content has no concept with this key.
    #[error("there is no kind `{0}`")]
    UnknownKind(String),
    /// This concept does not lie under `event`.
    #[error("`{0}` is not a kind of event")]
    NotAnEvent(String),
    /// The event names a thing, and also this kind of object, which the thing is not.
    #[error("the event's thing is not of the kind `{0}`; leave out the object")]
    WrongObject(String),
    /// An event has at most 32 parts, and a sub-event has none of its own.
    #[error("an event can have at most 31 sub-events, and they can have none")]
    TooManyParts,
    /// The event has no part with this number.
    #[error("the event has no part {0}")]
    NoSuchPart(u8),
    /// The world has recorded as many events as it can.
    #[error("the world has no room for another event")]
    Full,
    /// A handle is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a character was not given a goal, or forbidden one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GoalError {
    /// The content has no such task.
    #[error("there is no task `{0}`")]
    UnknownTask(String),
    /// The task takes parameters, and was given no arguments.
    #[error("the task `{0}` takes parameters")]
    TakesParameters(String),
    /// The arguments are not of the types that the task takes.
    #[error("the task `{task}` takes ({takes}), but was given ({given})")]
    #[non_exhaustive]
    Arguments {
        /// The task.
        task: String,
        /// The types of its parameters.
        takes: String,
        /// The types of the arguments.
        given: String,
    },
    /// An argument is a number that is not finite, or a deed that is not in this world.
    #[error("{0:?} cannot be an argument")]
    Value(Value),
    /// A player decides for themselves.
    #[error("{0:?} is a player, and takes no orders")]
    Player(NpcId),
    /// The character is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why an exchange was not proposed or answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExchangeError {
    /// The content has no such exchange.
    #[error("there is no exchange `{0}`")]
    Unknown(String),
    /// The arguments are not of the types that the exchange takes.
    #[error("the exchange `{exchange}` takes ({takes}), but was given ({given})")]
    #[non_exhaustive]
    Arguments {
        /// The exchange.
        exchange: String,
        /// The types of its parameters, of which those who are asked come first.
        takes: String,
        /// The types of the arguments.
        given: String,
    },
    /// An argument is a number that is not finite, or a deed that is not in this world.
    #[error("{0:?} cannot be an argument")]
    Value(Value),
    /// It cannot be proposed just now.
    #[error("that cannot be proposed now, since {}", hindrance(*.0))]
    Unable(Failure),
    /// This character was not asked, or has answered already.
    #[error("{0:?} was not asked, or has answered already")]
    NotAsked(NpcId),
    /// A handle is stale.
    #[error(transparent)]
    Stale(#[from] Stale),
}

fn hindrance(failure: Failure) -> &'static str {
    match failure {
        Failure::NotThere => "someone who would be asked is asleep or gone",
        Failure::TooDear => "it takes more coins than there are",
        Failure::Lacking => "it takes a thing that the asker does not carry",
        Failure::TooSoon => "the same was proposed too lately",
        _ => "one of its conditions does not hold",
    }
}

impl From<GoalError> for ExchangeError {
    fn from(error: GoalError) -> Self {
        match error {
            GoalError::Arguments { task, takes, given } => {
                Self::Arguments { exchange: task, takes, given }
            }
            GoalError::Value(value) => Self::Value(value),
            GoalError::Stale(stale) => Self::Stale(stale),
            GoalError::UnknownTask(key) | GoalError::TakesParameters(key) => Self::Unknown(key),
            GoalError::Player(npc) => Self::NotAsked(npc),
        }
    }
}

/// Why a variable was not read or set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum VarError {
    /// The content has no variable with this key.
    #[error("there is no variable `{0}`")]
    Unknown(String),
    /// The variable belongs to another sort of holder.
    #[error("`{key}` is a variable of a {}, not of a {}", of.key(), given.key())]
    #[non_exhaustive]
    Holder {
        /// The variable.
        key: String,
        /// What has one.
        of: VarOf,
        /// What it was asked of.
        given: VarOf,
    },
    /// The value is of another type, out of range, or not one of the variable's words.
    #[error("`{key}` must be {allowed}, not `{given}`")]
    #[non_exhaustive]
    Value {
        /// The variable.
        key: String,
        /// The values that it can have.
        allowed: VarKind,
        /// The value.
        given: VarValue,
    },
    /// A handle is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a place or a route was not added or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The content has no such concept, or it is a kind of event.
    #[error("there is no kind of place `{0}`")]
    UnknownKind(String),
    /// The key is empty, has a `/` in it, or begins with `~`.
    #[error("`{0}` cannot be a place's key: that must not be empty, have a `/` or begin with `~`")]
    Key(String),
    /// Another place in the settlement has this key.
    #[error("the settlement already has a place with the key `{0}`")]
    KeyTaken(String),
    /// The position is NaN or an infinity.
    #[error("a position must be two finite numbers")]
    Position,
    /// The route would take no time, or longer than a world can last.
    #[error("a route cannot take {0}")]
    Walk(GameTime),
    /// A new route would lead to this place, which is in another settlement.
    #[error("{0:?} is in another settlement, and a new route must stay within one")]
    OtherSettlement(PlaceId),
    /// No route joins these two places directly.
    #[error("no route leads straight from {0:?} to {1:?}")]
    NoRoute(PlaceId, PlaceId),
    /// The settlement has 4,096 places already.
    #[error("the settlement has no room for another place")]
    Full,
    /// A handle is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a character was not given another archetype.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ArchetypeError {
    /// The content has no archetype with this key.
    #[error("there is no archetype `{0}`")]
    Unknown(String),
    /// The archetype is for animals and the character is a person, or the other way round.
    #[error("the archetype `{0}` would turn a person into an animal, or an animal into a person")]
    Species(String),
    /// The character is dead, or not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a message was not sent. No one has had it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// The audience, or the tie that is claimed, is not sound.
    #[error(transparent)]
    Tie(#[from] TieError),
    /// The order is not one that can be given.
    #[error(transparent)]
    Order(#[from] GoalError),
    /// The sender is dead, or not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a feeling, a trait, a need or a role was not read or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeartError {
    /// The content has no emotion, trait, need or role with this key.
    #[error("there is no {what} `{key}`")]
    #[non_exhaustive]
    Unknown {
        /// Which of those was asked for.
        what: &'static str,
        /// The key.
        key: String,
    },
    /// A number is NaN or out of range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// The role is one that a place gives, or is towards another sort of target.
    #[error("that role cannot be towards {0:?}")]
    Target(Subject),
    /// A handle is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a memory was not changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MemoryError {
    /// A parameter is NaN or out of range.
    #[error(transparent)]
    Param(#[from] MemoryParamError),
    /// The opinion is NaN or out of range.
    #[error("an opinion must be from -1 to 1, not {0}")]
    Opinion(f32),
    /// This cannot be written as a plain belief: it is an event, or a concept from another world.
    #[error("{0:?} cannot be implanted this way")]
    Unsuitable(Subject),
    /// A handle is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a thing was not added, moved or handed in.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ThingError {
    /// The content has no concept with this key.
    #[error("there is no kind of thing `{0}`")]
    UnknownKind(String),
    /// The condition is NaN or out of range.
    #[error("a thing's condition must be above 0 and at most 1, not {0}")]
    Condition(f32),
    /// The count is 0.
    #[error("a pile must have at least one thing in it")]
    EmptyPile,
    /// The pile has only this many.
    #[error("there are only {0} in that pile")]
    TooFew(u16),
    /// This character can carry no more.
    #[error("{0:?} can carry no more")]
    HandsFull(NpcId),
    /// The giver does not have the thing.
    #[error("{0:?} does not carry that thing")]
    NotCarried(NpcId),
    /// The thing is not what the quest asks for.
    #[error("the quest asks for `{wanted}`, not `{given}`")]
    #[non_exhaustive]
    NotWanted {
        /// The key of the kind asked for.
        wanted: String,
        /// The key of the thing's kind.
        given: String,
    },
    /// A handle is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a commitment was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommitError {
    /// Its time has passed. Times are counted from the world's first midnight, and not from today's.
    #[error("a commitment cannot begin at {at}, since it is already {now}")]
    #[non_exhaustive]
    Past {
        /// The time asked for.
        at: GameTime,
        /// The world's time.
        now: GameTime,
    },
    /// It would end past [`GameTime::LIMIT`].
    #[error("a commitment cannot end past {}", GameTime::LIMIT)]
    PastLimit,
    /// The character has 32 already.
    #[error("{0:?} has {most} commitments already", most = crate::commitments::MOST)]
    TooMany(NpcId),
    /// The character or the place is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why an entity was not given a game's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameIdError {
    /// Another entity has it.
    #[error("the id {id} has been given to {holder:?}")]
    #[non_exhaustive]
    Taken {
        /// The id.
        id: u64,
        /// Which entity.
        holder: Subject,
    },
    /// The entity is not in this world.
    #[error(transparent)]
    Stale(#[from] Stale),
}

/// Why a world file was not written. Any file that was there is as it was.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
#[non_exhaustive]
pub struct SaveError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: io::Error,
}

/// Why a world file was not loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {cause}", path.display())]
#[non_exhaustive]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: FormatError,
}

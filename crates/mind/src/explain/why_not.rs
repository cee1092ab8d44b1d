//! The reasons why a character is not doing something.

use townsfolk_core::{Concept, GameTime};

use super::Weighed;

/// One reason why a character is not at some task or deed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WhyNot {
    /// The task or the deed.
    pub goal: String,
    /// The method of it, or the role or the need behind it, if the reason is about just that.
    pub way: Option<String>,
    /// What rules it out.
    pub hindrance: Hindrance,
}

/// What keeps a character from a task, a method or a deed. Conditions and queries are spelt as content writes them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Hindrance {
    /// Nothing does. They are at it.
    UnderWay,
    /// The game has vetoed it.
    Vetoed,
    /// They have weighed it as this `option`, which must pass `bar` and have no objection.
    #[non_exhaustive]
    Weighed { option: Weighed, bar: f32 },
    /// They do not believe that its `condition` holds. For a comparison, `found` is what they take the left side to be.
    #[non_exhaustive]
    Unmet { condition: String, found: Option<String> },
    /// Its `condition` is a matter of chance.
    #[non_exhaustive]
    Chance { condition: String },
    /// Its `query` has no answer.
    #[non_exhaustive]
    NothingToPick { query: String },
    /// It would only bring about a `condition` that holds already.
    #[non_exhaustive]
    AlreadySo { condition: String },
    /// They are at a `method` that content lists before it.
    #[non_exhaustive]
    NotFirst { method: String },
    /// They have gone on to a later `method`. This one has been tried, or could not be begun when they came to it.
    #[non_exhaustive]
    PassedOver { method: String },
    /// Nothing is against this method, but they are not at its task.
    NotBegun,
    /// They are at this method, but at another of its steps.
    OtherStep,
    /// It is a step of a `task`, perhaps in one `method` of several.
    #[non_exhaustive]
    StepOf { task: String, method: Option<String> },
    /// Their routine has it `at` a time of day that is not now. Unless it `is_daily`, that is only on some days.
    #[non_exhaustive]
    OtherTime { at: GameTime, is_daily: bool },
    /// It is their routine's goal for now, and they have set it aside for something weightier.
    SetAside,
    /// It is their routine's goal for now, and they have finished it.
    Finished,
    /// It is their routine's goal for now, and it has failed.
    Failed,
    /// It is their pastime, which is only for when nothing else calls.
    Pastime,
    /// It is their reaction to seeing an event of some `kind`.
    #[non_exhaustive]
    Reaction { kind: Concept },
    /// It meets a `need` that they do not have.
    #[non_exhaustive]
    NoNeed { need: String },
    /// It meets a `need`, and they know of nowhere to meet that.
    #[non_exhaustive]
    NowhereKnown { need: String },
    /// It is an action of a `role` that they do not hold towards anyone at hand.
    #[non_exhaustive]
    NoRole { role: String },
    /// It is the remedy for an upset to a `concern`, and they have no such feeling.
    #[non_exhaustive]
    NoFeeling { concern: String },
    /// It is a deed that they know, and do when a search finds it the cheapest way to some aim.
    NotSought,
    /// It is what they do in a panic, and they are in none that calls for it.
    NoPanic,
    /// It is what they do when they know of nowhere to go for what they want.
    NotAtALoss,
    /// It is what they do about a place that they both want and dread, and there is none that calls for it.
    NotTorn,
    /// Nothing in their routine, needs or roles leads to it, so only an order could.
    NoMotive,
}

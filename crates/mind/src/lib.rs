//! One character: perceive, appraise, choose, plan, answer.
//!
//! A [`Mind`] thinks on its own memory and ties, and on a [`Situation`] that holds what its body senses.
//! It changes nothing but itself, and hands back a [`Thought`] for the world to commit.
//!
//! This crate must never know the stage, or any other mind. It cannot: it does not depend on them.
//!
//! `mind.rs` owns a character's state, and `think.rs` takes it through one thought. The work is done in
//! the folders. Each folder keeps its own part of the state private, and uses only the folders above it here.
//!
//! | folder | job | its state |
//! |---|---|---|
//! | `rules` | what content defines, shared by everyone | none |
//! | `perceive` | turns what is seen into memory | `Inbox`, `Attention`, `SearchLog` |
//! | `feel` | pain, fright, and the roles of places and ties | `Feelings` |
//! | `rumour` | takes in, weighs, passes on and makes up accounts of events | `Tellings` |
//! | `evidence` | who was where, what they say of it when questioned, and whom that makes them suspect | none |
//! | `converse` | questions, answers and small talk | none |
//! | `plan` | turns a goal into the next action | `PlanState`, `Dealings` |
//! | `choose` | picks the goal | `GoalState` |
//! | `stride` | days at a time, at the history level | `StrideState` |
//! | `explain` | says why, for a designer, and fills a thought bubble | none |

mod choose;
mod context;
mod converse;
mod evidence;
mod explain;
mod feel;
mod mind;
mod perceive;
mod plan;
mod revision;
mod rules;
mod rumour;
mod situation;
mod speak;
mod stride;
mod think;
mod thought;
mod view;

pub use choose::OrderEnd;

pub use evidence::{Clue, ClueKind, Suspect};
pub use explain::{Explanation, Felt, Hindrance, Premise, ThoughtBubble, Weighed, WhyNot};
pub use mind::{Mind, MindRecord};
pub use perceive::{InboxFull, Observation, Order, Percept};
pub use plan::{Answer, Dealing, Reason};
pub use revision::Revision;
pub use rules::{
    AcceptRule, Aim, Archetype, ArchetypeId, Beat, ChronicleRules, Comparison, ConstantDef,
    Constants, DeedEffect, DeedOutcome, DeedScript, Disposition, DormantSpan, ExchangeScript, Goal,
    Habit, HistoryRules, Identity, InitialMemory, Instinct, Judgement, KinTies, LifeEvent,
    LifeRules, LifeStage, Manners, MarriageRules, MeansDef, Measure, MembershipRule, MindRules,
    Parties, PersonalRoutine, Query, Reaction, Relation, Resolved, RoleEffect, Routine,
    RoutineSlot, Signature, StoryPattern, TaskCall, TaskValue, Test, TieShift, TieSteps, ValueType,
    Verb, Words,
};
pub use rumour::Belief;
pub use situation::Situation;
pub use speak::{
    BriefDef, BriefLine, Candour, DayPart, Mention, Question, Section, Speaker, Topic, Utterance,
    Voice, When,
};
pub use stride::{Sketch, Stride};
pub use think::Thinker;
pub use thought::{Lead, Thought, ThoughtNote};
pub use townsfolk_planner::TaskId;
pub use view::MindView;

//! One character: perceive, appraise, choose, plan, answer.
//!
//! A [`Mind`] thinks on its own memory and ties, and on a [`View`](townsfolk_core::View) of what its body
//! senses. It changes nothing but itself, and hands back a [`Thought`] for the world to commit.
//!
//! This crate must never know the stage, or any other mind. It cannot: it does not depend on them.

mod aims;
mod beliefs;
mod choice;
mod company;
mod decide;
mod disposition;
mod dormancy;
mod drives;
mod engagement;
mod explain;
mod feel;
mod foresight;
mod gossip;
mod inbox;
mod judge;
mod manners;
mod mind;
mod motive;
mod pack;
mod perceive;
mod percept;
mod prior;
mod revise;
mod routine;
mod rules;
mod speech;
mod standing;
mod talk;
mod testimony;
mod think;
mod verbs;
mod vocabulary;
mod when;
mod why;

pub use disposition::{Conduct, Disposition, Instinct};
pub use dormancy::Lapse;
pub use inbox::Overloaded;
pub use manners::{Judgement, Manners, Move, Steps};
pub use mind::{Identity, Mind, MindRecord};
pub use percept::{Percept, Sight};
pub use prior::Prior;
pub use revise::Revision;
pub use routine::{Routine, Slot};
pub use rules::{Archetype, ArchetypeId, Charter, Goal, Reaction, Rules};
pub use speech::Utterance;
pub use testimony::{Belief, Witness};
pub use think::{Lead, Note, Situation, Thinker, Thought};
pub use vocabulary::{Aim, Query, Signature, Test, Type, Value, Verb, Words};
pub use when::{DayPart, When};
pub use why::{Explanation, Felt, Weighed};

//! What characters say to one another.
//!
//! A conversation is a question and an answer, each a percept, so no job ever holds two minds. This folder
//! has no state of its own. It reads and writes memory and ties, and has `rumour` pick the gossip. It never touches
//! a feeling, a goal or a plan.
//!
//! | file | covers |
//! |---|---|
//! | `questions` | one character asking another, answering, and listening |
//! | `claims` | telling and hearing of who stands how with whom |

mod claims;
mod questions;

pub(crate) use claims::{hear_claim, mention_a_tie, slander};
pub(crate) use questions::{
    answer_chat, answer_request, ask_for, greet, hear_mention, knowledge_of, listen, start_chat,
};

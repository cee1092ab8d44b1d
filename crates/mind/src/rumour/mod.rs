//! Accounts of events: taking them in, weighing them, passing them on, making them up and taking them back.
//!
//! This folder owns [`Tellings`]. It reads and writes the memories of accounts, moves ties to those who are
//! believed to have done something, and has what is newly believed appraised. It never touches a goal or a plan.
//!
//! | file | answers |
//! |---|---|
//! | `held_account` | which accounts does a character hold, and how does each come back to them? |
//! | `verdict` | what do they believe happened? |
//! | `assessment` | what does a change in that do to their ties and feelings? |
//! | `fights` | who struck first? |
//! | `mourning` | whom do they take for dead, and what if they meet them? |
//! | `secrets` | what do they keep to themselves, and who has given them away? |
//! | `family_stories` | what does a child make of the family's stories? |
//! | `stories` | which of them are fresh enough to tell? |
//! | `gossip` | what do they do on hearing an account, and which do they pass on? |
//! | `lies` | how do they make one up, or take it back? |

mod assessment;
mod family_stories;
mod fights;
mod gossip;
mod held_account;
mod lies;
mod mourning;
mod secrets;
mod stories;
mod verdict;

pub(crate) use family_stories::hand_down;
pub(crate) use fights::is_self_defence;
pub(crate) use gossip::{Tellings, is_news, learn, would_tell};
pub(crate) use held_account::HeldAccount;
pub(crate) use lies::{blame, confess, frame, lie, retract};
pub(crate) use mourning::notice_the_living;
pub(crate) use secrets::set_secret;
pub(crate) use stories::freshness;
pub use verdict::Belief;
pub(crate) use verdict::{believed_parts, findings, suspects};

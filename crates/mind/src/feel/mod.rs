//! Where the `affect` crate meets the rest of a mind: pain, fright, needs that are met, and the roles
//! that places and ties give.
//!
//! This folder owns [`Feelings`]. It reads ties and the senses, and writes only a character's memory
//! of a place that they dread or enjoy. It never changes a goal: it marks the character as stirred, and `choose` then
//! weighs things up again. What is felt about an account of an event is worked out in `rumour`.

mod feelings;
mod gratitude;
mod tie_roles;

pub(crate) use feelings::{Feelings, is_woken_by};
pub(crate) use tie_roles::with_affect_context;

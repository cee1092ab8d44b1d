//! Who was where, what a character says of that when questioned, and whom it all makes them suspect.
//!
//! This folder has no state of its own. It writes sightings into memory, and reads memory, ties and accounts. It never
//! touches a feeling, a goal or a plan.
//!
//! | file | answers |
//! |---|---|
//! | `sightings` | what do they note of those around them, and when did they last see someone? |
//! | `testimony` | what do they say of the time of an event, truly or not? |
//! | `suspicion` | whom do they suspect of it, and on what grounds? |

mod sightings;
mod suspicion;
mod testimony;

pub(crate) use sightings::{hear_sightings, note_surroundings};
pub use suspicion::{Clue, ClueKind, Suspect};

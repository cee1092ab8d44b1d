//! What is seen becomes memory.
//!
//! This folder owns the [`Inbox`] in which percepts wait, the cues that a character is watching
//! ([`Attention`]), and the record of what they are looking for ([`SearchLog`]). It writes memory, and
//! sets a liking when the game gives an opinion of a person. It never touches a feeling, a goal or a plan.
//!
//! These are the edges that a mind keeps, and what their opinions mean:
//!
//! | from | to | opinion |
//! |---|---|---|
//! | a kind of thing | a thing | how good it is |
//! | a kind of thing | a place | how likely one is to be had there |
//! | a thing | a place, or its carrier | |
//! | a kind of place | a place | its appeal |
//! | `person` | a character | |
//! | a character | a place | how likely they are to be there |
//! | a kind of thing | the next in a recipe | |
//! | `event` | an account | what they think of it |
//! | a person, place or thing | a property | for an obstacle, how often they have found it still there |
//! | the index of holders, or of obstructed places | each that has a property | |

mod attention;
mod inbox;
mod notice;
mod obstacles;
mod percept;
mod properties;
mod refusals;
mod search_log;

pub(crate) use attention::Attention;
pub(crate) use inbox::Inbox;
pub use inbox::InboxFull;
pub(crate) use notice::{glimpse, notice_daily, rate_this_place, savour, worth, write_off_unseen};
pub use percept::{Observation, Order, Percept};
pub(crate) use refusals::Refusals;
pub(crate) use search_log::SearchLog;

pub(crate) use obstacles::know_obstacle;
pub(crate) use properties::{add_latest_changes, hear, know_level, notice_changes};

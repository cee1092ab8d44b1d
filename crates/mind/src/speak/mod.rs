//! What a character says when the game asks, as data. No language is built in.
//!
//! This folder has no state. It may read every other folder's, and changes nothing. What they bring up goes by what
//! they recall and are willing to say, so the choice gives nothing away.
//!
//! | file | answers |
//! |---|---|
//! | `speaker` | who is speaking to whom, and how do they know those whom they name? |
//! | `people` | what do they say of someone, and to someone's face? |
//! | `ties` | which ties would they bring up? |
//! | `events` | what is their news, and how do they tell it? |
//! | `inquiries` | where were they, and whom do they suspect? |
//! | `things` | what do they say of a thing, a kind or a place? |
//! | `topics` | what is worth asking them? |
//! | `brief` | who are they, in a page? |

mod brief;
mod events;
mod inquiries;
mod people;
mod speaker;
mod things;
mod ties;
mod topics;
mod utterance;
mod when;

pub use brief::{BriefDef, BriefLine, Candour, Section};
pub use speaker::{Question, Speaker};
pub use topics::Topic;
pub use utterance::{Mention, Utterance, Voice};
pub use when::{DayPart, When};

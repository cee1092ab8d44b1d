//! The engine as a game sees it: through `World` alone.
#![allow(clippy::print_stdout, reason = "some tests show their figures under --nocapture")]

mod backstory;
mod budget;
mod commitments;
mod crowds;
mod damage;
mod deaths;
mod direction;
mod dormancy;
mod driving;
mod errors;
mod failed_reads;
mod feelings;
mod full_inbox;
mod full_pack;
mod gossip;
mod hamlet;
mod hammer;
mod named_things;
mod no_leaks;
mod one_mind;
mod paging;
mod patch;
mod planning;
mod player;
mod recall;
mod repeatable;
mod replay;
mod role_targets;
mod saving;
mod saving_over;
mod script;
mod settlements;
mod society;
mod spelling;
mod things;
mod thoughts;
mod ties;
mod updates;

mod victims;
mod village;
mod wants;

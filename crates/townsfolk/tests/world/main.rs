//! The engine as a game sees it: through `World` alone.
#![allow(clippy::print_stdout, reason = "some tests show their figures under --nocapture")]

mod budget;
mod damage;
mod dormancy;
mod driving;
mod errors;
mod feelings;
mod gossip;
mod hamlet;
mod hammer;
mod one_mind;
mod paging;
mod patch;
mod planning;
mod recall;
mod repeatable;
mod saving;
mod script;
mod society;
mod things;
mod ties;
mod village;

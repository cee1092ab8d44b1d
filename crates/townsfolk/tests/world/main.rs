//! The engine as a game sees it: through `World` alone.
#![allow(clippy::print_stdout, reason = "some tests show their figures under --nocapture")]

mod budget;
mod driving;
mod errors;
mod feelings;
mod gossip;
mod hamlet;
mod hammer;
mod one_mind;
mod planning;
mod recall;
mod repeatable;
mod society;
mod things;
mod ties;
mod village;

//! The engine as a game sees it: through `World` alone.

mod budget;
mod driving;
mod errors;
mod hamlet;
mod hammer;
mod repeatable;
mod things;
mod village;

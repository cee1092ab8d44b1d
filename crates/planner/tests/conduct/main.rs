//! Looking ahead, searching within a method, and carrying plans out while the world changes.

mod ahead;
mod errands;
mod market;
mod running;

//! The workloads that `cargo bench` times and `cargo xtask bench sizes` weighs.
//!
//! This crate must never know a whole world, so that `cargo bench` builds only the parts that it times.

pub mod errands;
pub mod minds;
pub mod network;
pub mod societies;

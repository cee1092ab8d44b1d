//! The C interface. `include/townsfolk.h` and `csharp/Native.g.cs` are generated from it, and the header
//! opens with the conventions that every call keeps.
//!
//! This crate only translates. It must never hold a rule of the world, or let a panic out.
//!
//! # Safety
//!
//! Every function has the one contract: a pointer is null, or is good for as many bytes as its type and its
//! `size` and `capacity` say, for the length of the call. `pointers.rs` is all that follows one. Handles,
//! enums, sizes and text are checked, so no value of those is unsafe.

#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "the contract above covers every function"
)]

mod building;
mod calls;
mod dialogue;
mod direction;
mod drive;
mod entity;
mod error;
mod events;
mod feelings;
mod files;
mod inspector;
mod memory;
mod news;
mod orders;
mod people;
mod pointers;
mod senses;
mod session;
mod speech;
mod things;
mod thoughts;
mod ties;
mod time;
mod values;
mod variables;

pub use {
    building::*, calls::*, dialogue::*, direction::*, drive::*, entity::*, error::*, events::*,
    feelings::*, files::*, inspector::*, memory::*, news::*, orders::*, people::*, senses::*,
    session::*, speech::*, things::*, thoughts::*, ties::*, time::*, values::*, variables::*,
};

//! The native part of the Godot addon. `docs/godot.md` describes the addon, whose nodes are the GDScript in `addon/`.
//!
//! This crate only carries values between Godot and a world. It must never hold a rule of the world, or touch a scene.
#![allow(
    unsafe_code,
    unreachable_pub,
    reason = "the macros that register a library and its class need both"
)]

mod engine;
mod values;

use godot::prelude::{ExtensionLibrary, gdextension};

struct Townsfolk;

#[gdextension]

// SAFETY: Godot is only ever called from the thread that called us. The world's own threads never see it.
unsafe impl ExtensionLibrary for Townsfolk {}

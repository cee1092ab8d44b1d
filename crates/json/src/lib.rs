//! Every call of a [`World`], by name and with JSON values. C, C#, GDScript and JavaScript all reach the engine
//! through it, and `docs/calls.md` has its conventions.
//!
//! ```
//! use serde_json::json;
//!
//! let mut world = townsfolk_json::create(&json!({ "seed": 7 }))?;
//! townsfolk_json::call(&mut world, "set_need", &[json!("tam"), json!("hunger"), json!(0.5)])?;
//! let hunger = townsfolk_json::call(&mut world, "need", &[json!("tam"), json!("hunger")])?;
//! assert_eq!(hunger, 0.5);
//! # Ok::<(), townsfolk_json::CallError>(())
//! ```
//!
//! The JSON is written out here, and is not derived from the engine's types. Those are also what is saved, and
//! either must be free to change without the other.
//!
//! This crate only translates. It must never hold a rule of the world.

#[macro_use]
mod macros;

mod answers;
mod arguments;
mod call;
mod calls;
mod content;
mod convert;
mod error;
mod handles;
mod shape;

use serde_json::Value as Json;
use townsfolk::World;

pub use call::Call;
pub use calls::CALLS;
pub use content::create;
pub use error::{CallError, CallErrorKind};
pub use shape::{Field, Shape};

/// Makes the call that has this `name`. The `arguments` are in the order of Rust's, and any at the end that may be
/// null can be left out.
pub fn call(world: &mut World, name: &str, arguments: &[Json]) -> Result<Json, CallError> {
    let found = CALLS.iter().find(|call| call.name == name);
    found.ok_or_else(|| CallError::not_found("call", name))?.make(world, arguments)
}

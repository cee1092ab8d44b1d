//! Every call of the Rust interface, by name and with JSON.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use serde_json::Value;

use crate::error::{Result, guard, invalid};
use crate::pointers::{out, text};
use crate::session::{on, open};
use crate::{TfStatus, TfWorld};

thread_local! {
    static LAST_ANSWER: RefCell<CString> = RefCell::default();
}

/// Makes any call of the Rust interface by its `name`. `arguments` is a JSON array, such as `["tam", "hunger"]`.
/// The answer is then in `tf_last_answer`. docs/calls.md says how each value is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_call(
    world: TfWorld,
    name: *const c_char,
    arguments: *const c_char,
) -> TfStatus {
    on(world, |world| {
        let (name, Value::Array(arguments)) = (text("name", name)?, json("arguments", arguments)?)
        else {
            return Err(invalid("`arguments` must be a JSON array"));
        };
        // JSON writes a NUL as an escape, so the text has none.
        let answer = CString::new(townsfolk_json::call(world, name, &arguments)?.to_string());
        // A thread that is ending has nowhere to keep it.
        let _ = LAST_ANSWER.try_with(|last| last.replace(answer.unwrap_or_default()));
        Ok(())
    })
}

/// The JSON that this thread's last `tf_call` to succeed answered. It is good until the next, and is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tf_last_answer() -> *const c_char {
    LAST_ANSWER.try_with(|answer| answer.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// As `tf_world_new`, for content that may not be on disk. `def` is a JSON object with any of `content`, `seed` and `npcs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_world_create(def: *const c_char, world: *mut TfWorld) -> TfStatus {
    guard(|| out("world", world)?.set(open(townsfolk_json::create(&json("def", def)?)?)))
}

unsafe fn json(name: &str, pointer: *const c_char) -> Result<Value> {
    serde_json::from_str(text(name, pointer)?)
        .map_err(|error| invalid(format!("`{name}` is not JSON: {error}")))
}

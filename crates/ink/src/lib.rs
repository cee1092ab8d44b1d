//! Lets a story written in [ink](https://www.inklestudios.com/ink/) question and act on a world's characters.
//!
//! It must never know any rule of the world: each function is a call or two on [`World`]. `docs/dialogue.md` lists them.

mod arguments;
mod commands;
mod queries;

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;

pub use bladeink;
use bladeink::story::Story;
use bladeink::story::error::StoryError;
use bladeink::story::external_functions::ExternalFunctionError;
use bladeink::value_type::ValueType;
use townsfolk::World;

use crate::arguments::Arguments;

/// The `EXTERNAL` line of each function, for a story to include.
pub const DECLARATIONS: &str = include_str!("../townsfolk.ink");

type Result<T = ValueType> = std::result::Result<T, Box<dyn Error>>;

/// Gives `story` all the functions, which use `world`. It must not be borrowed while the story continues.
///
/// Ink looks ahead, and so may call a query twice, or for a line that is never shown. It calls a command once, when the
/// story reaches it.
pub fn bind(story: &mut Story, world: &Rc<RefCell<World>>) -> std::result::Result<(), StoryError> {
    for (name, query) in queries::ALL {
        let world = Rc::clone(world);
        let call = move |given: &[ValueType]| {
            let world = world.try_borrow()?;
            query(&world, Arguments::new(&world, given))
        };
        story.bind_external_function(name, move |name, given| reported(name, call(given)), true)?;
    }
    for (name, command) in commands::ALL {
        let world = Rc::clone(world);
        let call = move |given: &[ValueType]| command(&mut *world.try_borrow_mut()?, given);
        story.bind_external_function(
            name,
            move |name, given| reported(name, call(given)),
            false,
        )?;
    }
    Ok(())
}

fn reported(
    function: &str,
    outcome: Result,
) -> std::result::Result<Option<ValueType>, ExternalFunctionError> {
    outcome.map(Some).map_err(|error| ExternalFunctionError::new(format!("`{function}`: {error}")))
}

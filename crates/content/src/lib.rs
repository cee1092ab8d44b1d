//! Content files to checked definitions, the built-in village, and the growing of more settlements like it.
//!
//! Loading reports every problem that it can find in one run, each with its file and line.
//! `docs/content.md` describes the files.
//!
//! | module | job |
//! |---|---|
//! | `read` | finds the files, parses them, and stacks them: the imported library, the base game, and then each mod |
//! | `schema` | the shape of a TOML file, which is also the JSON Schema |
//! | `compile` | looks up every key and checks every value, one table to a file |
//! | `definitions` | the result, from which a world is made |
//! | `renumber` | compiles again in the order that a saved world needs, for a patch |
//!
//! This crate must never know a running world: it hands over a [`PopulationPlan`], and that is all.

mod built_in;
mod compile;
mod content;
mod definitions;
mod key;
mod problem;
mod read;
mod renumber;
mod schema;
#[doc(hidden)]
pub mod suggest;

pub use content::Content;
pub use definitions::{
    CompiledContent, ContentKeys, EventPlan, GroupPlan, Growth, KeyedDefinitions, LevelPlan,
    PersonPlan, PopulationPlan, ThingPlan, TiePlan,
};
pub use problem::{ContentError, Excerpt, Problem};
pub use renumber::Alignment;

//! From files on disk to the types of the schema. Nothing here looks up a key: that is for `compile`.

pub(crate) mod field_names;
pub(crate) mod files;
pub(crate) mod folder;
pub(crate) mod imports;
pub(crate) mod library_diagnostics;
mod mods;
pub(crate) mod parsed;
pub(crate) mod sheets;
pub(crate) mod source;

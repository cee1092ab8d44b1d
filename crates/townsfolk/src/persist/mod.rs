//! Worlds in files.

pub(crate) mod upgrade;

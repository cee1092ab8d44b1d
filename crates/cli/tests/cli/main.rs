//! The command, run as a user runs it.

mod authoring;
mod commands;
mod plan;
mod saves;
mod shell;

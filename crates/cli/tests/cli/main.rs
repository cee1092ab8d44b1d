//! The command, run as a user runs it.

mod authoring;
mod changes;
mod commands;
mod generations;
mod library;
mod outputs;
mod plan;
mod saves;
mod serve;
mod sheets;
mod shell;
mod signals;
mod talk;

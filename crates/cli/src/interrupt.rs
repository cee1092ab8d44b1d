//! Ctrl-C asks a bake to stop and save. A second one does not wait for that.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use crate::output::Status;

static ASKED: AtomicBool = AtomicBool::new(false);

pub(crate) fn listen() -> Result<()> {
    let handler = || {
        if ASKED.swap(true, Ordering::Relaxed) {
            #[expect(clippy::exit, reason = "the user has asked twice")]
            std::process::exit(Status::Interrupted as i32);
        }
        let _ = writeln!(
            io::stderr(),
            "Stopping, to save what has been lived. Interrupt again to give that up."
        );
    };
    ctrlc::set_handler(handler).context("cannot listen for Ctrl-C")
}

pub(crate) fn is_asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}

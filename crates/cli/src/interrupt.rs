//! Signals. Ctrl-C asks a command to stop in good order, and a second Ctrl-C does not wait for that.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
#[cfg(unix)]
use nix::sys::signal::{SigSet, Signal};

use crate::output::ExitStatus;

static ASKED: AtomicBool = AtomicBool::new(false);

/// Starts listening for requests to stop, the first of which is answered with `message`. Call it before any other thread is started.
///
/// A signal that the process was started with ignored stays ignored. That is how `nohup` protects a command from a
/// logout, and how a shell protects a background job from Ctrl-C.
#[cfg(unix)]
pub(crate) fn listen(message: &'static str) -> Result<()> {
    let stopping = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];
    let signals = SigSet::from_iter(stopping.into_iter().filter(|signal| !is_ignored(*signal)));
    // Every later thread inherits the block, so these signals reach only the thread that waits for them.
    signals.thread_block().context("cannot listen for Ctrl-C")?;
    let wait = move || {
        while let Ok(signal) = signals.wait() {
            // A logout or `timeout` can send its signal twice, and does not mean that the bake should be lost.
            ask_to_stop(message, signal == Signal::SIGINT);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop).context("cannot listen for Ctrl-C")
}

/// Starts listening for Ctrl-C. Windows calls no handler in a process that was started with Ctrl-C ignored.
#[cfg(not(unix))]
pub(crate) fn listen(message: &'static str) -> Result<()> {
    ctrlc::set_handler(move || ask_to_stop(message, true)).context("cannot listen for Ctrl-C")
}

pub(crate) fn is_asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}

/// Has a write past `ulimit -f` fail as on a full disk. By default it kills the process, which leaves a draft behind.
pub(crate) fn survive_file_size_limit() -> Result<()> {
    #[cfg(unix)]
    SigSet::from(Signal::SIGXFSZ).thread_block().context("cannot block SIGXFSZ")?;
    Ok(())
}

fn ask_to_stop(message: &str, is_ctrl_c: bool) {
    if !ASKED.swap(true, Ordering::Relaxed) {
        // After a logout there is no terminal to tell, and the save matters more.
        let _ = writeln!(io::stderr(), "{message}");
    } else if is_ctrl_c {
        #[expect(clippy::exit, reason = "the user has asked twice")]
        std::process::exit(ExitStatus::Interrupted as i32);
    }
}

#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "neither std nor nix can read a signal's action without changing it"
)]
fn is_ignored(signal: Signal) -> bool {
    use nix::libc;
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal as libc::c_int, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

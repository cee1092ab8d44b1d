//! A bake that is sent signals.
#![cfg(unix)]

use std::fs;
use std::process::Child;

use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGTERM};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::shell::Shell;

/// Starts a bake with the `ignored` signals ignored, and waits until it is under way.
fn start_bake(shell: &Shell, days: u32, ignored: &'static [Signal]) -> Child {
    let line = format!("bake --days {days} --out w --memory-budget 8KiB --json");
    let mut child = shell.start_ignoring(&line, ignored);
    shell.wait_for_paging(&mut child);
    child
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).expect("it has not been waited for");
}

/// The exit code, and whether the bake says that it was interrupted.
fn outcome(child: Child) -> (Option<i32>, Option<bool>) {
    let output = child.wait_with_output().expect("it ends");
    let summary: Value = serde_json::from_slice(&output.stdout).expect("a summary");
    (output.status.code(), summary["interrupted"].as_bool())
}

#[test]
fn signals_that_were_ignored_at_the_start_stay_ignored() {
    for ignored in [&[SIGHUP][..], &[SIGINT], &[SIGHUP, SIGINT, SIGTERM]] {
        let shell = Shell::new();
        let mut child = start_bake(&shell, 4, ignored);
        while child.try_wait().unwrap().is_none() {
            ignored.iter().for_each(|signal| send(&child, *signal));
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert_eq!(outcome(child), (Some(0), Some(false)), "{ignored:?}");
    }
}

#[test]
fn a_signal_that_is_not_ignored_stops_the_bake_and_saves_it() {
    for (signal, ignored) in [(SIGINT, &[SIGHUP][..]), (SIGTERM, &[SIGHUP, SIGINT]), (SIGHUP, &[])]
    {
        let shell = Shell::new();
        let child = start_bake(&shell, 9_000, ignored);
        send(&child, signal);
        assert_eq!(outcome(child), (Some(130), Some(true)), "{signal}");
        shell.json("verify w");
    }
}

#[test]
fn a_logout_that_signals_again_and_again_does_not_lose_the_bake() {
    let shell = Shell::new();
    let mut child = start_bake(&shell, 9_000, &[]);
    while child.try_wait().unwrap().is_none() {
        [SIGHUP, SIGTERM].into_iter().for_each(|signal| send(&child, signal));
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(outcome(child), (Some(130), Some(true)));
    shell.json("verify w");
}

#[test]
fn a_file_that_appears_during_a_bake_is_kept_and_so_is_the_bake() {
    let shell = Shell::new();
    let child = start_bake(&shell, 9_000, &[]);
    let rescued = format!("w.{}.rescued", child.id());
    fs::write(shell.path("w"), "mine").unwrap();
    send(&child, SIGTERM);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(shell.read("w"), b"mine");
    shell.json(&format!("verify {rescued}"));
}

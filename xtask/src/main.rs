//! The repository's chores: `cargo xtask CHORE`.
#![allow(clippy::print_stdout, reason = "this is a command")]

mod bindings;
mod browser;
mod cases;
mod dist;
mod generate;
mod inspector;
mod platforms;
mod programs;

mod tidy;
mod ties;
mod wrapper;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask CHORE
  bench     run the benchmarks of whole worlds, or those named; see cargo xtask bench --help
  bindings  run the examples in Rust, C, C# and Bevy; with --write, only regenerate the declarations
  cases     run the known answers in a folder: cargo xtask cases DIR
  dist      pack the downloads for each installed target: cargo xtask dist [--inspector] [--profile NAME] [TARGET...]
  inspector use a report and the live inspector in headless Chromium and Firefox, and take screenshots
  loom      check the thread pool and the hand-off of pages under loom
  platforms check other systems, engines and languages, or only those named; see cargo xtask platforms --help
  tidy      check the crates against docs/architecture.md, and the sources against the house rules";

fn main() -> Result<()> {
    let root =
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask is not in a workspace")?;
    match Vec::from_iter(std::env::args().skip(1)).as_slice() {
        [chore, args @ ..] if chore == "bench" => bench(root, args),
        [chore, dir] if chore == "cases" => cases::run(Path::new(dir)),
        [chore] if chore == "bindings" => bindings::run(root, false),
        [chore, flag] if chore == "bindings" && flag == "--write" => bindings::run(root, true),
        [chore, args @ ..] if chore == "dist" => dist::run(root, args),
        [chore, args @ ..] if chore == "platforms" => platforms::run(root, args),
        [chore] if chore == "inspector" => inspector::run(root),
        [chore] if chore == "tidy" => tidy::run(root),
        [chore] if chore == "loom" => loom(root),
        _ => bail!(USAGE),
    }
}

/// `--quick` asserts no time, and so shares the build of the tests.
fn bench(root: &Path, args: &[String]) -> Result<()> {
    let mut command = if args.iter().any(|arg| arg == "--quick") {
        Command::new(programs::build(root)?.join("townsfolk-bench"))
    } else {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--release", "--package", "townsfolk-bench", "--"]);
        cargo
    };
    ensure!(
        command.args(args).status().context("cannot run the benchmarks")?.success(),
        "the benchmarks failed"
    );
    Ok(())
}

/// Lints the code that only loom builds, then runs it. A folder of its own keeps `--cfg loom` from
/// invalidating the usual build.
fn loom(root: &Path) -> Result<()> {
    let steps: [&[&str]; 2] = [&["clippy", "--", "--deny", "warnings"], &["test"]];
    for step in steps {
        let status = Command::new(env!("CARGO"))
            .current_dir(root)
            .env("RUSTFLAGS", "--cfg loom")
            .arg(step[0])
            .args([
                "--package",
                "townsfolk-scheduler",
                "--package",
                "townsfolk-store",
                "--no-default-features",
                "--test",
                "loom",
                "--target-dir",
                "target/loom",
            ])
            .args(&step[1..])
            .status()
            .context("cannot run cargo")?;
        ensure!(status.success(), "`cargo {}` failed under loom", step[0]);
    }
    Ok(())
}

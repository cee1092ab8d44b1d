//! The checks of other systems, engines and languages. They use what `dist` packs, from the quick build of the tests.
//!
//! Nothing is installed. A check that lacks a tool is skipped, and the chore then fails.

mod c;
mod godot;
mod systems;
mod web;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::dist::{Build, WEB};
use crate::programs::{build, built, cargo, host, installed_targets, is_installed, output};

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const ARM: &str = "aarch64-unknown-linux-gnu";

/// With the whole workspace and an example, each dependency has the features that it has in the tests, and is built only once.
const AS_FOR_TESTS: &str = "--workspace --example tour";

struct Check {
    name: &'static str,
    shows: &'static str,
    programs: &'static [&'static str],
    targets: &'static [&'static str],
    run: fn(&Workplace<'_>) -> Result<()>,
}

#[rustfmt::skip]
const CHECKS: [Check; 12] = [
    Check { name: "header", shows: "the header compiles as C99, C17, C++17, C++20 and C++23", programs: &["cc", "c++"], targets: &[], run: c::header },
    Check { name: "cmake", shows: "a project links the packed library, by CMake and by pkg-config", programs: &["cc", "cmake", "pkg-config"], targets: &[], run: c::cmake },
    Check { name: "dotnet", shows: "the Unity package's C# passes its tests under .NET 8", programs: &["dotnet"], targets: &[], run: c::dotnet },
    Check { name: "abort", shows: "damaged pages are an error where a panic would end the game", programs: &[], targets: &[], run: abort },
    Check { name: "bevy", shows: "Bevy loads worlds and content as assets", programs: &[], targets: &[], run: bevy },
    Check { name: "godot", shows: "the packed addon plays its sample headless", programs: &["godot"], targets: &[], run: godot::headless },
    Check { name: "screenshot", shows: "the same with a display, which leaves a picture", programs: &["godot", "xvfb-run"], targets: &[], run: godot::on_screen },
    Check { name: "node", shows: "the JavaScript binding passes its tests", programs: &["node"], targets: &[WEB], run: web::node },
    Check { name: "browser", shows: "it bakes and steps a village in Chromium", programs: &["chromium"], targets: &[WEB], run: web::browser },
    Check { name: "replay", shows: "one game replays alike on four systems, which open each other's saves", programs: &["node", "wine", "x86_64-w64-mingw32-gcc", "qemu-aarch64", "aarch64-linux-gnu-gcc"], targets: &[WEB, WINDOWS, ARM], run: systems::replay },
    Check { name: "wine", shows: "the workspace's tests pass on Windows", programs: &["wine", "x86_64-w64-mingw32-gcc"], targets: &[WINDOWS], run: systems::wine },
    Check { name: "workflow", shows: "the GitHub workflow passes actionlint", programs: &["actionlint"], targets: &[], run: workflow },
];

/// The repository, and an empty folder for one check.
struct Workplace<'a> {
    root: &'a Path,
    folder: PathBuf,
}

pub(crate) fn run(root: &Path, names: &[String]) -> Result<()> {
    if names.iter().any(|name| CHECKS.iter().all(|check| check.name != name)) {
        println!("usage: cargo xtask platforms [CHECK...]");
        CHECKS.iter().for_each(|check| println!("  {:12}{}", check.name, check.shows));
        ensure!(names == ["--help"], "there is no such check");
        return Ok(());
    }
    let (targets, mut verdicts, mut passed) = (installed_targets()?, Vec::new(), 0);
    for check in CHECKS
        .iter()
        .filter(|check| names.is_empty() || names.iter().any(|name| name == check.name))
    {
        println!("== {}", check.name);
        let missing = check.missing(&targets);
        let verdict = if !missing.is_empty() {
            format!("skipped: it needs {}", missing.join(", "))
        } else if let Err(error) =
            Workplace::new(root, check.name).and_then(|place| (check.run)(&place))
        {
            println!("{error:#}");
            "FAILED".to_owned()
        } else {
            passed += 1;
            format!("passed: {}", check.shows)
        };
        verdicts.push(format!("{:12}{verdict}", check.name));
    }
    println!("\n{}", verdicts.join("\n"));
    ensure!(passed == verdicts.len(), "{passed} of {} checks have passed", verdicts.len());
    Ok(())
}

impl Check {
    fn missing(&self, targets: &[String]) -> Vec<String> {
        let programs = self
            .programs
            .iter()
            .filter(|it| !is_installed(it))
            .map(|it| format!("`{it}` on the PATH"));
        let targets =
            self.targets.iter().filter(|it| !targets.iter().any(|installed| installed == *it));
        programs.chain(targets.map(|it| format!("`rustup target add {it}`"))).collect()
    }
}

impl<'a> Workplace<'a> {
    fn new(root: &'a Path, name: &str) -> Result<Self> {
        let folder = built()?.join("platforms").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)
                .with_context(|| format!("cannot empty {}", folder.display()))?;
        }
        fs::create_dir_all(&folder)?;
        Ok(Self { root, folder })
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder);
        command
    }

    /// The build for this machine that the tests share.
    fn build(&self) -> Result<Build> {
        Ok(Build { target: host()?, folder: build(self.root)? })
    }

    fn cargo(&self, args: &str) -> Command {
        let mut cargo = cargo(self.root);
        cargo.args(args.split(' '));
        cargo
    }
}

fn abort(place: &Workplace<'_>) -> Result<()> {
    let mut cargo = place.cargo("run --locked --package townsfolk-store --example damaged_pages");
    output(
        cargo
            .env("CARGO_PROFILE_DEV_PANIC", "abort")
            .arg("--target-dir")
            .arg(built()?.with_file_name("abort")),
    )
    .map(drop)
}

fn bevy(place: &Workplace<'_>) -> Result<()> {
    output(
        &mut place.cargo("test --locked --package townsfolk-bevy --features asset --test assets"),
    )
    .map(drop)
}

fn workflow(place: &Workplace<'_>) -> Result<()> {
    output(place.command("actionlint").arg(place.root.join(".github/workflows/test.yml"))).map(drop)
}

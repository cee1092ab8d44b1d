//! The addon, unpacked into a new project.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{AS_FOR_TESTS, Workplace};
use crate::dist::{self, Build};
use crate::programs::host;

const EXTENSION: &str = "res://addons/townsfolk/townsfolk.gdextension";
const PROJECT: &str = r#"config_version=5

[application]
config/name="townsfolk check"
run/main_scene="res://townsfolk_sample/village.tscn"

[debug]
gdscript/warnings/untyped_declaration=2

[display]
window/size/viewport_width=1280
window/size/viewport_height=720

[rendering]
renderer/rendering_method="gl_compatibility"
"#;

/// Frames follow one another at once. There is a last one, in case a script fails before it can quit.
const PLAY: [&str; 6] = ["--fixed-fps", "60", "--quit-after", "100000", "--script", "play.gd"];

pub(super) fn headless(place: &Workplace<'_>) -> Result<()> {
    new_project(place)?;
    played(place, place.command("godot").arg("--headless").args(PLAY))
}

pub(super) fn on_screen(place: &Workplace<'_>) -> Result<()> {
    new_project(place)?;
    let picture = place.folder.join("godot.png");
    let mut xvfb = place.command("xvfb-run");
    xvfb.args([
        "--auto-servernum",
        "--server-args=-screen 0 1280x720x24",
        "godot",
        "--audio-driver",
        "Dummy",
    ]);
    played(place, xvfb.args(PLAY).arg("--").arg(&picture))?;
    ensure!(picture.exists(), "there is no screenshot");
    println!("The screenshot is {}", picture.display());
    Ok(())
}

fn new_project(place: &Workplace<'_>) -> Result<()> {
    let build = Build::of(
        place.root,
        &host()?,
        "dev",
        &format!("{AS_FOR_TESTS} --lib --features townsfolk-godot/inspector"),
    )?;
    dist::godot(place.root, &[build])?.unpack_in(&place.folder)?;
    fs::write(place.folder.join("project.godot"), PROJECT)?;
    fs::copy(place.root.join("crates/godot/tests/play.gd"), place.folder.join("play.gd"))?;
    // Godot 4.6 can abort as it quits an import in which it first found an extension, so it is told of ours.
    fs::create_dir(place.folder.join(".godot"))?;
    fs::write(place.folder.join(".godot/extension_list.cfg"), EXTENSION)?;
    // As opening the project in the editor would, this finds the classes.
    run(place, place.command("godot").args(["--headless", "--import"])).map(drop)
}

fn played(place: &Workplace<'_>, godot: &mut Command) -> Result<()> {
    let printed = run(place, godot)?;
    print!("{printed}");
    ensure!(printed.contains("\n0 checks failed"), "the script did not get to its end");
    Ok(())
}

/// Godot goes on after an error, so what it reports is read. Only the addon's own errors are expected.
fn run(place: &Workplace<'_>, godot: &mut Command) -> Result<String> {
    // Its settings and `user://` are kept out of the home folder.
    let home = place.folder.join(".home");
    let output = godot
        .envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, &home)))
        .output();
    let output = output.context("cannot run Godot")?;
    let [printed, reported] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    let is_unexpected =
        |line: &str| line.contains("ERROR: ") && !line.contains("ERROR: townsfolk: ");
    ensure!(
        output.status.success() && !reported.lines().any(is_unexpected),
        "Godot {}\n{printed}{reported}",
        output.status
    );
    Ok(printed)
}

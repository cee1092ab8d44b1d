//! Building our own programs, and running any.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub(crate) fn cargo(root: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root);
    cargo
}

/// Where Cargo puts what it builds for the tests, and where the chores work.
pub(crate) fn built() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.parent().context("xtask is in no folder")?.to_owned())
}

/// Builds every program but the Godot addon, and says where they are. It is the whole workspace, so as to share the
/// build of the tests.
pub(crate) fn build(root: &Path) -> Result<PathBuf> {
    let args = "build --locked --workspace --exclude townsfolk-godot --lib --bins --examples";
    output(cargo(root).args(args.split(' ')))?;
    built()
}

/// The target that this machine is.
pub(crate) fn host() -> Result<String> {
    Ok(output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned())
}

/// The targets whose standard library is installed.
pub(crate) fn installed_targets() -> Result<Vec<String>> {
    let sysroot = output(Command::new("rustc").args(["--print", "sysroot"]))?;
    let folders = std::fs::read_dir(Path::new(sysroot.trim()).join("lib/rustlib"))?.flatten();
    let targets = folders.filter(|folder| folder.path().join("lib").is_dir());
    let mut targets =
        Vec::from_iter(targets.map(|it| it.file_name().to_string_lossy().into_owned()));
    targets.sort();
    Ok(targets)
}

pub(crate) fn is_installed(program: &str) -> bool {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(&name).is_file())
}

/// Runs `command`, which must succeed, and gives what it printed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{command:?} failed\n{printed}");
    Ok(printed)
}

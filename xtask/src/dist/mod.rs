//! What someone without Rust would download. Each download is a zip file in `target/dist`.

mod downloads;
mod pack;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::programs::{built, cargo, host, installed_targets, output};
pub(crate) use downloads::{godot, native, unity, web};

pub(crate) const WEB: &str = "wasm32-unknown-unknown";
const NATIVE_PACKAGES: &str =
    "--package townsfolk-cli --package townsfolk-ffi --package townsfolk-godot";

const INSPECTOR: &str = " --features townsfolk-ffi/inspector,townsfolk-godot/inspector";

/// What has been built for one target.
pub(crate) struct Build {
    pub(crate) target: String,
    pub(crate) folder: PathBuf,
}

pub(crate) fn run(root: &Path, args: &[String]) -> Result<()> {
    let (features, args) = match args {
        [flag, rest @ ..] if flag == "--inspector" => (INSPECTOR, rest),
        args => ("", args),
    };
    let (profile, named) = match args {
        [flag, profile, named @ ..] if flag == "--profile" => (profile.as_str(), named),
        named => ("release", named),
    };
    let installed = installed_targets()?;
    for target in named {
        ensure!(
            installed.contains(target),
            "`{target}` is not installed; those that are, are {installed:?}"
        );
    }
    let (mut natives, mut packs) = (Vec::new(), Vec::new());
    for target in if named.is_empty() { &installed } else { named } {
        if target == WEB {
            packs.push(web(root, &Build::of(root, target, profile, "--package townsfolk-web")?)?);
        } else {
            let build = Build::of(root, target, profile, &format!("{NATIVE_PACKAGES}{features}"))?;
            packs.push(native(root, &build)?);
            natives.push(build);
        }
    }
    if !natives.is_empty() {
        packs.extend([godot(root, &natives)?, unity(root, &natives)?]);
    }
    let folder = built()?.with_file_name("dist");
    packs
        .iter()
        .try_for_each(|pack| pack.write_in(&folder).map(|zip| println!("Wrote {}", zip.display())))
}

impl Build {
    /// Builds what Cargo's arguments `select`. For this machine it names no target, so as to share the usual build.
    pub(crate) fn of(root: &Path, target: &str, profile: &str, select: &str) -> Result<Self> {
        let (mut cargo, mut folder) = (cargo(root), built()?.with_file_name(""));
        cargo.args(["build", "--locked", "--profile", profile]);
        cargo.args(select.split(' '));
        if target != host()? {
            cargo.args(["--target", target]);
            folder.push(target);
        }
        // Cargo would link for ARM with this machine's own compiler.
        const ARM_LINKER: &str = "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER";
        if target != host()? && std::env::var_os(ARM_LINKER).is_none() {
            cargo.env(ARM_LINKER, "aarch64-linux-gnu-gcc");
        }
        output(&mut cargo)?;
        folder.push(if profile == "dev" { "debug" } else { profile });
        Ok(Self { target: target.to_owned(), folder })
    }

    /// The system, as Godot names it.
    fn system(&self) -> &'static str {
        let systems =
            [("windows", "windows"), ("android", "android"), ("darwin", "macos"), ("ios", "ios")];
        systems
            .into_iter()
            .find(|(part, _)| self.target.contains(part))
            .map_or("linux", |(_, system)| system)
    }

    /// The processor, as Godot names it.
    fn processor(&self) -> &str {
        match self.target.split('-').next().unwrap_or_default() {
            "aarch64" => "arm64",
            "armv7" => "arm32",
            "i686" => "x86_32",
            other => other,
        }
    }

    /// The name of the command's file.
    pub(crate) fn command(&self) -> &'static str {
        if self.system() == "windows" { "townsfolk.exe" } else { "townsfolk" }
    }

    /// The name of the file of a shared library.
    fn library(&self, name: &str) -> String {
        match self.system() {
            "windows" => format!("{name}.dll"),
            "macos" | "ios" => format!("lib{name}.dylib"),
            _ => format!("lib{name}.so"),
        }
    }
}

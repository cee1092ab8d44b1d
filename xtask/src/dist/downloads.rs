//! What is in each download.

use std::path::Path;

use anyhow::Result;

use super::Build;
use super::pack::Pack;

/// The command, and the C library with its header and its files for CMake and pkg-config.
pub(crate) fn native(root: &Path, build: &Build) -> Result<Pack> {
    let (mut pack, ffi) = (Pack::new(root, &build.target, "townsfolk"), root.join("crates/ffi"));
    let name = build.library("townsfolk_ffi");
    let (library, import) = match build.system() {
        "windows" if build.target.ends_with("msvc") => {
            (format!("bin/{name}"), format!("lib/{name}.lib"))
        }
        "windows" => (format!("bin/{name}"), format!("lib/lib{name}.a")),
        _ => (format!("lib/{name}"), format!("lib/{name}")),
    };
    for path in [&format!("bin/{}", build.command()), &library, &import] {
        pack.copy(
            format!("townsfolk/{path}"),
            build.folder.join(path.rsplit('/').next().unwrap_or(path)),
        );
    }
    pack.copy_folder("townsfolk/include", &ffi.join("include"))?;
    for name in ["CMakeLists.txt", "theft.c"] {
        pack.copy(format!("townsfolk/example/{name}"), ffi.join("c").join(name));
    }
    for (folder, name) in [
        ("cmake/townsfolk", "townsfolk-config.cmake"),
        ("cmake/townsfolk", "townsfolk-config-version.cmake"),
        ("pkgconfig", "townsfolk.pc"),
    ] {
        let values = [("LIBRARY", library.as_str()), ("IMPORT_LIBRARY", &import)];
        pack.fill(
            format!("townsfolk/lib/{folder}/{name}"),
            &ffi.join("packaging").join(name),
            &values,
        )?;
    }
    Ok(pack)
}

/// The addon and its sample, to be unpacked into a project.
pub(crate) fn godot(root: &Path, builds: &[Build]) -> Result<Pack> {
    const ADDON: &str = "addons/townsfolk";
    let (mut pack, godot) = (Pack::new(root, "godot", ADDON), root.join("crates/godot"));
    pack.copy_folder(ADDON, &godot.join("addon"))?;
    pack.copy_folder("townsfolk_sample", &godot.join("sample"))?;
    let mut libraries = Vec::new();
    for build in one_for_each_platform(builds) {
        let name = build.library("townsfolk_godot");
        let path = format!("{ADDON}/bin/{}/{name}", build.target);
        libraries.push(format!("{}.{} = \"res://{path}\"", build.system(), build.processor()));
        pack.copy(path, build.folder.join(name));
    }
    let (name, libraries) = ("townsfolk.gdextension", libraries.join("\n"));
    pack.fill(format!("{ADDON}/{name}"), &godot.join(name), &[("LIBRARIES", &libraries)])?;
    Ok(pack)
}

/// The package, to be unpacked into a project's `Packages`.
pub(crate) fn unity(root: &Path, builds: &[Build]) -> Result<Pack> {
    const PACKAGE: &str = "org.townsfolk.engine";
    let (mut pack, ffi) = (Pack::new(root, "unity", PACKAGE), root.join("crates/ffi"));
    pack.fill(format!("{PACKAGE}/package.json"), &ffi.join("packaging/package.json"), &[])?;
    pack.copy(
        format!("{PACKAGE}/Runtime/Townsfolk.asmdef"),
        ffi.join("packaging/Townsfolk.asmdef"),
    );
    for name in ["Native.g.cs", "World.cs", "World.g.cs"] {
        pack.copy(format!("{PACKAGE}/Runtime/{name}"), ffi.join("csharp").join(name));
    }
    pack.copy(format!("{PACKAGE}/Samples~/Theft.cs"), ffi.join("csharp/example/Theft.cs"));
    for build in one_for_each_platform(builds) {
        // Unity tells a library's platform by these folders.
        let folder = match (build.system(), build.processor()) {
            ("windows" | "linux", "x86_64") => "x86_64",
            ("windows", "x86_32") => "x86",
            ("windows", "arm64") => "ARM64",
            ("macos", "arm64") => "macOS/ARM64",
            ("macos", "x86_64") => "macOS/x86_64",
            ("android", "arm32") => "Android/libs/armeabi-v7a",
            ("android", "arm64") => "Android/libs/arm64-v8a",
            _ => {
                println!("The Unity package has no place for {}, and leaves it out.", build.target);
                continue;
            }
        };
        let name = build.library("townsfolk_ffi");
        pack.copy(format!("{PACKAGE}/Runtime/Plugins/{folder}/{name}"), build.folder.join(name));
    }
    Ok(pack)
}

/// The WebAssembly module with its binding, as a package for npm or a folder to serve.
pub(crate) fn web(root: &Path, build: &Build) -> Result<Pack> {
    let (mut pack, js) = (Pack::new(root, "web", "townsfolk"), root.join("crates/web/js"));
    pack.copy_folder("townsfolk", &js)?;
    pack.fill("townsfolk/package.json".to_owned(), &js.join("package.json"), &[])?;
    pack.copy("townsfolk/townsfolk.wasm".to_owned(), build.folder.join("townsfolk_web.wasm"));
    Ok(pack)
}

/// An engine loads one library on each platform, so of targets such as `-gnu` and `-msvc` only the first is packed.
fn one_for_each_platform(builds: &[Build]) -> impl Iterator<Item = &Build> {
    let is_first = |(number, build): &(usize, &Build)| {
        builds[..*number]
            .iter()
            .all(|it| (it.system(), it.processor()) != (build.system(), build.processor()))
    };
    builds.iter().enumerate().filter(is_first).map(|(_, build)| build)
}

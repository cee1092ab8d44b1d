//! The declarations for C and C#, made from the source of `crates/ffi`, and those for TypeScript and GDScript, made
//! from the table of calls.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::programs::output;
use crate::wrapper;

pub(crate) const HEADER: &str = "include/townsfolk.h";

/// When the library is linked into the program. A game defines the last symbol for a platform that is not listed.
const IS_STATIC: &str = "(UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL || UNITY_SWITCH || TOWNSFOLK_STATIC) && !UNITY_EDITOR";

/// Checks that the committed files are what the source gives, or with `write`, makes them so.
pub(crate) fn run(root: &Path, built: &Path, write: bool) -> Result<()> {
    let ffi = &root.join("crates/ffi");
    let header = header(ffi)?;
    let calls = |language| output(Command::new(built.join("examples/declarations")).arg(language));
    for (name, text) in [
        ("ffi/csharp/Native.g.cs", declarations(ffi, built)?),
        ("ffi/csharp/World.g.cs", wrapper::source(&header)?),
        ("ffi/include/townsfolk.h", header),
        ("web/js/calls.d.ts", calls("typescript")?),
        ("web/js/calls.js", calls("javascript")?),
        ("godot/addon/townsfolk_calls.gd", calls("gdscript")?),
    ] {
        let path = root.join("crates").join(name);
        if write {
            fs::write(&path, &text).with_context(|| format!("cannot write {name}"))?;
        }
        let is_current = fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(text.lines()));
        ensure!(is_current, "crates/{name} is out of date; run `cargo xtask bindings --write`");
    }
    Ok(())
}

fn header(ffi: &Path) -> Result<String> {
    let config =
        cbindgen::Config::from_file(ffi.join("cbindgen.toml")).map_err(|error| anyhow!(error))?;
    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(ffi.join("src/lib.rs"))
        .generate()?
        .write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn declarations(ffi: &Path, scratch: &Path) -> Result<String> {
    let mut sources = fs::read_dir(ffi.join("src"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    sources.sort();
    let draft = scratch.join("Native.g.cs");
    sources
        .into_iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .always_included_types(["TfOrderEnd", "TfOutcome", "TfQuestion", "TfRemark", "TfSort"])
        .csharp_namespace("Townsfolk")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("townsfolk_ffi")
        .csharp_dll_name_if(IS_STATIC, "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false)
        .generate_csharp_file(&draft)
        .map_err(|error| anyhow!("{error}"))?;
    Ok(fs::read_to_string(draft)?.lines().map(|line| idiomatic(line) + "\n").collect())
}

/// A line of csbindgen's as C# would have it: types without their prefix, and fields in Pascal case.
fn idiomatic(line: &str) -> String {
    let line =
        line.trim_end().replace("Tf", "").replace("public static unsafe", "internal static unsafe");
    let is_field = line.contains("public ") && line.ends_with(';') && !line.contains("extern");
    match line.rsplit_once(' ').filter(|_| is_field) {
        Some((start, "Item1;")) => format!("{start} Bits;"),
        Some((start, name)) => format!("{start} {}", wrapper::pascal(name.trim_start_matches('@'))),
        None => line,
    }
}

//! Builds and runs one program in each of Rust, C, C# and Bevy. It installs nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::generate;
use crate::programs::{build, is_installed, output};
use crate::wrapper::{self, Function};

/// Each program that is needed, and the Debian package that has it.
const TOOLS: [(&str, &str); 4] =
    [("cc", "gcc"), ("valgrind", "valgrind"), ("mcs", "mono-mcs"), ("mono", "mono-runtime")];

/// The content that has variables, and deeds and tasks with parameters.
const OUTPOST: &str = "outpost";

struct Bench {
    ffi: PathBuf,
    /// Where Cargo puts what it builds, and where we do.
    built: PathBuf,
    scratch: PathBuf,
}

pub(crate) fn run(root: &Path, write: bool) -> Result<()> {
    let built = build(root)?;
    let bench = Bench { ffi: root.join("crates/ffi"), scratch: built.join("bindings"), built };
    fs::create_dir_all(&bench.scratch)?;
    generate::run(root, &bench.built, write)?;
    if write {
        return Ok(());
    }
    let missing = Vec::from_iter(
        TOOLS
            .iter()
            .filter(|(tool, _)| !is_installed(tool))
            .map(|(tool, package)| format!("`{tool}` (Debian's {package})")),
    );
    ensure!(missing.is_empty(), "the bindings need {}", missing.join(", "));

    output(bench.command(bench.built.join("townsfolk")).args([
        "bake",
        "--days",
        "3.3",
        "--out",
        "village.world",
    ]))?;
    let rust = play("Rust", bench.command(bench.built.join("examples/theft")))?;
    for (language, command) in [("C", bench.c()?), ("C#", bench.csharp()?)] {
        ensure!(
            play(language, command)? == rust,
            "{language} and Rust went differently on the same inputs"
        );
    }
    play("Bevy", bench.command(bench.built.join("examples/theft_in_bevy")))?;
    bench.outpost()?;
    bench.misuse()
}

impl Bench {
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.scratch).env("LD_LIBRARY_PATH", &self.built);
        command
    }

    /// Compiles `source`, and gives the command that runs it under valgrind.
    fn compile(&self, source: &Path, leak_check: &str) -> Result<Command> {
        let mut cc = self.command("cc");
        cc.args([
            "-std=c99",
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            "-g",
            "-o",
            "program",
            "-I",
        ])
        .arg(self.ffi.join("include"));
        output(cc.arg(source).arg("-L").arg(&self.built).arg("-ltownsfolk_ffi"))?;
        let mut valgrind = self.command("valgrind");
        valgrind.arg(format!("--suppressions={}", self.ffi.join("c/valgrind.supp").display()));
        // The suppression names a frame that can be far up the stack.
        valgrind.arg("--num-callers=60");
        valgrind.args(["--quiet", "--error-exitcode=9", leak_check, "./program"]);
        Ok(valgrind)
    }

    fn c(&self) -> Result<Command> {
        self.compile(&self.ffi.join("c/theft.c"), "--leak-check=full")
    }

    fn csharp(&self) -> Result<Command> {
        let folder = self.ffi.join("csharp");
        let mcs = |args: &[&str], source: &str| {
            output(
                self.command("mcs")
                    .args(["-warn:4", "-warnaserror", "-optimize"])
                    .args(args)
                    .arg(folder.join(source)),
            )
        };
        mcs(&["-unsafe", "-target:library", "-out:Townsfolk.dll"], "*.cs")?;
        mcs(&["-r:Townsfolk.dll", "-out:Theft.exe"], "example/Theft.cs")?;
        mcs(&["-r:Townsfolk.dll", "-out:Tests.exe"], "tests/Tests.cs")?;
        print!(
            "{}",
            output(
                self.command("mono")
                    .args(["Tests.exe", "village.world"])
                    .arg(self.ffi.join(OUTPOST))
            )?
        );
        let mut mono = self.command("mono");
        mono.arg("Theft.exe");
        Ok(mono)
    }

    /// Runs the C example of variables, orders and a changing map.
    fn outpost(&self) -> Result<()> {
        let mut program = self.compile(&self.ffi.join("c/outpost.c"), "--leak-check=full")?;
        let story = output(program.arg(self.ffi.join(OUTPOST)))?;
        println!("C, at the outpost\n  {}", story.trim_end().replace('\n', "\n  "));
        Ok(())
    }

    /// Calls everything in the header with nonsense, from C.
    fn misuse(&self) -> Result<()> {
        let header = fs::read_to_string(self.ffi.join(generate::HEADER))?;
        let calls =
            wrapper::functions(&header).into_iter().map(|Function { name, parameters, .. }| {
                let arguments =
                    Vec::from_iter(parameters.iter().map(|(kind, _)| match kind.as_str() {
                        "TfWorld" => "world",
                        pointer if pointer.ends_with('*') => "NULL",
                        _ => "number",
                    }));
                format!(
                    "CALL(tf_{name}, {}, ({}));\n",
                    arguments.contains(&"NULL"),
                    arguments.join(", ")
                )
            });
        fs::write(self.scratch.join("calls.inc"), String::from_iter(calls))?;
        fs::copy(self.ffi.join("tests/misuse.c"), self.scratch.join("misuse.c"))?;
        // It sets a memory budget, and sled's threads then last as long as the process.
        print!("{}", output(&mut self.compile(Path::new("misuse.c"), "--leak-check=no")?)?);
        Ok(())
    }
}

/// Runs one language's example, and gives what it printed.
fn play(language: &str, mut command: Command) -> Result<String> {
    let story = output(command.args(["village.world", "saved.world"]))?;
    println!("{language}\n  {}", story.trim_end().replace('\n', "\n  "));
    ensure!(story.contains("\nreloaded "), "the {language} program did not get to its end");
    Ok(story)
}

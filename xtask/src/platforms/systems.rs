//! Windows under Wine, ARM under qemu, and WebAssembly in Node.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{ARM, AS_FOR_TESTS, WINDOWS, Workplace, web};
use crate::dist::Build;
use crate::programs::output;

/// How to run our program on one system.
struct System {
    name: &'static str,
    program: Vec<OsString>,
}

pub(super) fn replay(place: &Workplace<'_>) -> Result<()> {
    let command = |build: Build| build.folder.join(build.command()).into_os_string();
    let select = format!("{AS_FOR_TESTS} --bin townsfolk");
    let [windows, arm] =
        [WINDOWS, ARM].map(|target| Build::of(place.root, target, "dev", &select).map(command));
    let here = place.build()?;
    output(place.command(here.folder.join("examples/tour")).arg("tour.run"))?;
    let systems = [
        System { name: "linux", program: vec![command(here)] },
        System { name: "windows", program: vec!["wine".into(), windows?] },
        System {
            name: "arm",
            program: vec![
                "qemu-aarch64".into(),
                "-L".into(),
                "/usr/aarch64-linux-gnu".into(),
                arm?,
            ],
        },
        System {
            name: "web",
            program: vec!["node".into(), web::unpack(place)?.join("hashes.mjs").into()],
        },
    ];

    let (mut replayed, mut files, mut lived) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for system in &systems {
        let hash = system.hash(place, "replay", "tour.run", system.name)?;
        println!("{:8} replays the game to {hash}", system.name);
        replayed.insert(hash);
        files.insert(fs::read(place.folder.join(system.name))?);
    }
    for (system, other) in
        systems.iter().flat_map(|system| systems.iter().map(move |other| (system, other)))
    {
        let hash = system.hash(place, "live", other.name, "a_day_later")?;
        println!(
            "{:8} opens the save from {:8} and lives a day to {hash}",
            system.name, other.name
        );
        lived.insert(hash);
    }
    ensure!(
        [replayed.len(), files.len(), lived.len()] == [1; 3],
        "the systems differ in their hashes or their files"
    );
    Ok(())
}

pub(super) fn wine(place: &Workplace<'_>) -> Result<()> {
    let mut cargo = place.cargo("test --locked --workspace --no-fail-fast --target");
    let status =
        cargo.arg(WINDOWS).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine").status()?;
    ensure!(status.success(), "some tests have failed");
    Ok(())
}

impl System {
    /// Replays a recording, or has a save live a day. It writes the world, and gives its state hash.
    fn hash(&self, place: &Workplace<'_>, job: &str, from: &str, to: &str) -> Result<String> {
        let args = match (self.name, job) {
            ("web", _) => vec![job, from, to],
            (_, "replay") => vec!["replay", from, "--out", to, "--json"],
            _ => vec!["bake", "--from", from, "--days", "1", "--out", to, "--json"],
        };
        let printed = output(place.command(&self.program[0]).args(&self.program[1..]).args(args))?;
        Ok(serde_json::from_str::<Value>(&printed)?["state_hash"]
            .as_str()
            .context("it gave no hash")?
            .to_owned())
    }
}

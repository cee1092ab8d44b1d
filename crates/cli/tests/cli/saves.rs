//! The command with its files: budgets, patches, damage, and processes that are stopped.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

#[cfg(unix)]
use nix::sys::signal::Signal;
use serde_json::json;

use crate::shell::Shell;

impl Shell {
    fn start(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("it starts")
    }

    /// Starts the command with only the `ignored` signals ignored, however the tests themselves were started.
    #[cfg(unix)]
    #[expect(
        unsafe_code,
        reason = "a child's signal actions can be set only between fork and exec"
    )]
    pub(crate) fn start_ignoring(&self, line: &str, ignored: &'static [Signal]) -> Child {
        use nix::sys::signal::{SigHandler, signal};
        use std::os::unix::process::CommandExt;

        let mut command = self.command(line);
        // SAFETY: `signal` may be called after a fork, and installs no handler here.
        unsafe {
            command.pre_exec(move || {
                for each in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGTERM] {
                    let is_ignored = ignored.contains(&each);
                    signal(each, if is_ignored { SigHandler::SigIgn } else { SigHandler::SigDfl })?;
                }
                Ok(())
            });
        }
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("it starts")
    }

    fn entries(&self, prefix: &str) -> Vec<fs::DirEntry> {
        let all = fs::read_dir(&self.0).expect("a folder").flatten();
        all.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix)).collect()
    }

    /// Waits until `child` is paging, or has ended.
    pub(crate) fn wait_for_paging(&self, child: &mut Child) {
        while !self
            .entries("townsfolk-paging-")
            .iter()
            .any(|entry| entry.path().join("pages/db").exists())
            && child.try_wait().expect("a child").is_none()
        {
            sleep(Duration::from_millis(1));
        }
    }
}

#[test]
fn two_processes_page_in_one_folder_and_a_later_one_clears_up_after_a_crash() {
    let shell = Shell::new();
    let bake = |seed: u32, rest: &str| {
        format!("bake --npcs 120 --days 1.5 --seed {seed} --out w{seed} {rest}")
    };
    let mut crashed = shell.start("bake --npcs 120 --days 900 --out never --memory-budget 0");
    shell.wait_for_paging(&mut crashed);
    let running =
        [1, 2].map(|seed| (seed, shell.start(&bake(seed, "--json --memory-budget=16KiB"))));
    for (seed, child) in running {
        let paged: serde_json::Value =
            serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        let file = shell.read(&format!("w{seed}"));
        assert!(
            paged["pages_written"].as_u64() > Some(100) && paged["pages_read"].as_u64() > Some(100)
        );
        let plain = shell.json(&bake(seed, "--threads=1"));
        assert_eq!(
            (&plain["state_hash"], &plain["pages_written"]),
            (&paged["state_hash"], &json!(0))
        );
        assert!(shell.read(&format!("w{seed}")) == file);
    }
    assert!(crashed.try_wait().unwrap().is_none() && shell.entries("townsfolk-paging-").len() == 1);
    crashed.kill().and_then(|()| crashed.wait()).unwrap();
    shell.json("bake --days 0 --out w1");
    assert_eq!(shell.entries("").len(), 2);
}

#[test]
fn a_process_that_is_killed_as_it_saves_leaves_the_old_file_or_the_new() {
    let shell = Shell::new();
    shell.json("bake --npcs 2000 --days 0 --out old");
    shell.json("bake --from old --days 0.001 --out new");
    let (old, new, mut in_mid_save) = (shell.read("old"), shell.read("new"), 0);
    for round in 0..24u64 {
        fs::write(shell.0.path().join("w"), &old).unwrap();
        let mut child = shell.start("bake --from w --days 0.001 --out w");
        while shell.entries(".townsfolk-").is_empty() && child.try_wait().unwrap().is_none() {}
        sleep(Duration::from_micros(round * round * round * 20));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!([&old, &new].contains(&&shell.read("w")), "round {round}");
        for draft in shell.entries(".townsfolk-") {
            in_mid_save += 1;
            fs::remove_file(draft.path()).unwrap();
        }
    }
    assert!(in_mid_save > 0);
}

#[cfg(unix)]
#[test]
fn an_interrupted_bake_leaves_a_file_that_goes_on_to_the_same_world() {
    let shell = Shell::new();
    let mut child =
        shell.start_ignoring("bake --days 9000 --out w --memory-budget 8KiB --json", &[]);
    shell.wait_for_paging(&mut child);
    sleep(Duration::from_millis(100));
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    let stopped: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &stopped["interrupted"], shell.entries("").len()),
        (Some(130), &json!(true), 1)
    );

    let lived = stopped["days"].as_f64().unwrap();
    let (end, rest) = (lived.floor() + 1.0, lived.floor() + 1.0 - lived);
    assert_eq!(
        shell.json(&format!("bake --from w --days {rest} --out w"))["state_hash"],
        shell.json(&format!("bake --days {end} --out straight"))["state_hash"]
    );
}

#[test]
fn verify_names_what_is_wrong() {
    let shell = Shell::new();
    shell.json("bake --days 1 --out w");
    assert_eq!(shell.text("verify w"), "w is whole.\n");
    let file = shell.read("w");
    let page = file.windows(4).position(|bytes| bytes == b"PAGE").unwrap();
    let changed = |at: usize| [&file[..at], &[file[at] ^ 2], &file[at + 1..]].concat();
    for (bytes, message) in [
        (changed(page + 99), "it is damaged: the memory of `"),
        (changed(99), "it is damaged: the block at byte 16 fails its checksum"),
        (
            changed(13),
            "it is in format 514, from a newer release; this release reads formats up to 2",
        ),
        (file[..page].to_vec(), "it is cut short"),
        (b"PK\x03\x04".to_vec(), "it is not a townsfolk world file"),
    ] {
        fs::write(shell.0.path().join("bad"), bytes).unwrap();
        for line in ["verify bad", "inspect bad", "bake --from bad --days 1 --out w"] {
            let output = shell.run(line);
            assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
            assert!(
                !line.starts_with("verify")
                    || String::from_utf8_lossy(&output.stderr).contains(message),
                "{output:?}"
            );
        }
    }
    assert!(shell.read("w") == file);
}

#[test]
fn a_bake_goes_on_under_new_content_and_says_what_changed() {
    let shell = Shell::new();
    shell.content("old", "[thing.relic]\nkind = 'hammer'\nat = 'mine'\n[role.squire]");
    shell.content("new", "[role.page]\n[renamed.role]\nsquire = 'page'");
    shell.json("bake old --days 0.1 --out w");
    let (file, refused) =
        (shell.read("w"), shell.run("bake new --from w --days 1 --out w --strict"));
    assert!(
        refused.status.code() == Some(2)
            && String::from_utf8_lossy(&refused.stderr).contains("removed thing `relic`")
            && shell.read("w") == file
    );
    assert_eq!(
        shell.json("bake new --from w --days 1 --out w")["changes"],
        json!([
            { "change": "renamed", "table": "role", "key": "page", "from": "squire", "dropped": 0 },
            { "change": "removed", "table": "thing", "key": "relic", "from": null, "dropped": 1 },
        ])
    );
    assert_eq!(shell.json("bake new --from w --days 0 --out w --strict")["changes"], json!([]));
}

#[test]
fn replay_plays_a_recording_to_its_end_or_to_a_time() {
    use townsfolk::{GameTime, World};

    let shell = Shell::new();
    shell.json("bake --days 0.5 --out w");
    let mut world = World::load(shell.0.path().join("w")).unwrap();
    world.start_recording();
    world.kill(world.find_npc("tam").unwrap()).unwrap();
    world.live(GameTime::hours(6)).unwrap();
    world.recording().unwrap().save(shell.0.path().join("run")).unwrap();

    let whole = shell.json("replay run");
    assert_eq!((&whole["matches"], &whole["npcs"]), (&json!(true), &json!(41)));
    // One is the death, and the rest are the minutes in which anything was due.
    assert!((300..=361).contains(&whole["inputs"].as_u64().unwrap()));
    assert_eq!(whole["state_hash"], format!("{:016x}", world.state_hash()));
    assert!(shell.json("replay run --until 15h --out part")["matches"].is_null());
    assert_eq!(
        shell.json("bake --from part --days 0.125 --out part")["state_hash"],
        whole["state_hash"]
    );

    let (run, start) = (shell.read("run"), shell.read("w"));
    fs::write(
        shell.0.path().join("other"),
        [&run[..run.len() - start.len()], &shell.read("part")].concat(),
    )
    .unwrap();
    for (line, code, message) in [
        ("replay other", 1, "`kill` failed"),
        ("replay w", 2, "not a townsfolk recording"),
        ("replay run --out run", 2, "the recording itself"),
    ] {
        let output = shell.run(line);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(code) && said.contains(message), "{line}: {said}");
    }
}

#[test]
fn a_coarse_bake_lives_one_day_in_so_many_and_can_be_gone_on_from() {
    let shell = Shell::new();
    let (coarse, full) = (
        shell.json("bake --days 300 --coarse 30 --out w"),
        shell.json("bake --days 10 --out full"),
    );
    let share = |key: &str| coarse[key].as_f64().unwrap() / full[key].as_f64().unwrap();
    assert!(coarse["days"] == 300.0 && coarse["dormant"] == 0, "{coarse}");
    assert!((0.8..1.3).contains(&share("decisions")) && share("ties") > 0.7, "{coarse} {full}");

    shell.json("bake --days 60.5 --coarse 30 --out part");
    assert_eq!(
        shell.json("bake --from part --days 239.5 --coarse 30 --out part")["state_hash"],
        coarse["state_hash"]
    );
}

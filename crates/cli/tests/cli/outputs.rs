//! What the commands that write will replace, and what they leave behind when they fail.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use townsfolk::{GameTime, World};

use crate::shell::Shell;

/// This would run for many minutes, so a test that uses it ends only if the refusal comes first.
const LONG_BAKE: &str = "bake --npcs 2000 --days 30000 --out";

/// A folder with the world `w` and the recording `run`.
fn shell_with_a_world() -> Shell {
    let shell = Shell::new();
    shell.json("bake --npcs 6 --days 0.3 --out w");
    let mut world = World::load(shell.path("w")).expect("a world");
    world.start_recording();
    world.live(GameTime::hours(1)).expect("time passes");
    world.recording().expect("a recording").save(shell.path("run")).expect("it saves");
    shell
}

/// Everything under `folder`, with the bytes of each file.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            found.extend(tree(&path));
        }
        found.insert(path.clone(), path.is_file().then(|| fs::read(path).expect("a file")));
    }
    found
}

#[track_caller]
fn assert_failed(output: &Output, cause: &str) {
    let is_said = String::from_utf8_lossy(&output.stderr).contains(cause);
    assert!(output.status.code() == Some(2) && output.stdout.is_empty() && is_said, "{output:?}");
}

#[test]
fn no_command_replaces_a_file_of_another_kind_whatever_its_name() {
    let shell = shell_with_a_world();
    shell.json("report w --out page");
    fs::copy(shell.path("run"), shell.path("other-run")).unwrap();
    let theirs: [(&str, &[u8]); 8] = [
        ("people.toml", b"[person.ann]"),
        ("notes.md", b"# Notes"),
        ("cast.xlsx", b"PK\x03\x04"),
        ("index.html", b"<!doctype html>\n<html lang=\"en\">\n<title>townsfolk</title>"),
        ("map.svg", b"<svg/>"),
        ("named.world", b"not one"),
        ("blank", b"\n"),
        ("slot", &[b"a game's own header", &shell.read("w")[..]].concat()),
    ];
    theirs.iter().for_each(|(name, bytes)| fs::write(shell.path(name), bytes).unwrap());
    let before = tree(shell.0.path());
    for (command, other_output) in [
        (LONG_BAKE, "page"),
        ("replay run --out", "page"),
        ("report w --out", "w"),
        ("demo --out", "w"),
    ] {
        for name in theirs.iter().map(|(name, _)| *name).chain(["other-run", other_output]) {
            assert_failed(
                &shell.run(&format!("{command} {name}")),
                &format!("cannot write {name}"),
            );
        }
        assert_failed(&shell.run(&format!("{command} .")), "it is a folder");
        assert_failed(&shell.run(&format!("{command} new/")), "it is a folder");
        assert_failed(&shell.run(&format!("{command} gone/x")), "there is no folder gone");
    }
    assert!(tree(shell.0.path()) == before);
}

#[test]
fn a_world_replaces_any_world_and_an_empty_file() {
    let shell = shell_with_a_world();
    let world = shell.read("w");
    let changed = |at: usize| [&world[..at], &[world[at] ^ 8], &world[at + 1..]].concat();
    for old in [vec![], world.clone(), world[..99].to_vec(), changed(0), changed(12), changed(99)] {
        for command in ["bake --from w --days 0", "replay run"] {
            fs::write(shell.path("old.txt"), &old).unwrap();
            shell.json(&format!("{command} --out old.txt"));
            shell.json("verify old.txt");
        }
    }
}

#[test]
fn a_page_replaces_any_page_of_ours_and_an_empty_file() {
    let shell = shell_with_a_world();
    shell.json("report w --out page");
    let page = String::from_utf8(shell.read("page")).unwrap();
    let first_release = include_str!("first-page.html");
    for old in ["", &page, &page.replace('\n', "\r\n"), first_release] {
        fs::write(shell.path("old.txt"), old).unwrap();
        shell.json("report w --out old.txt");
        assert!(shell.read("old.txt") == page.as_bytes());
    }
}

#[test]
fn the_demo_tells_its_story_without_a_page_if_its_usual_name_is_taken() {
    let shell = Shell::new();
    fs::write(shell.path("townsfolk-demo.html"), "<p>mine").unwrap();
    let output = shell.run("demo");
    assert!(output.status.success() && output.stderr.starts_with(b"warning: cannot write"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("None of it is scripted"));
    assert_eq!(shell.read("townsfolk-demo.html"), b"<p>mine");
}

#[test]
fn a_bake_replaces_the_file_that_it_goes_on_from() {
    let shell = shell_with_a_world();
    let straight = shell.json("bake --npcs 6 --days 1.3 --out straight");
    shell.json("bake --from w --days 0.5 --out w --memory-budget 0");
    shell.json("bake --from w --days 0.5 --out w");
    assert_eq!(shell.json("inspect w")["state_hash"], straight["state_hash"]);
    assert_eq!(tree(shell.0.path()).len(), 3);
}

#[test]
fn init_makes_any_folders_and_finishes_what_a_killed_run_began() {
    let shell = Shell::new();
    shell.text("init games/mine/town");
    let whole = tree(shell.0.path());
    assert_failed(&shell.run("init games/mine/town"), "is there already");
    assert_failed(&shell.run("init games/mine/town/people.toml/town"), "is a file");
    fs::remove_file(shell.path("games/mine/town/things.toml")).unwrap();
    shell.text("init games/mine/town");
    assert!(tree(shell.0.path()) == whole);
}

#[cfg(unix)]
#[test]
fn a_command_that_runs_out_of_room_changes_nothing_and_can_be_run_again() {
    let shell = shell_with_a_world();
    shell.json("report w --out page");
    fs::create_dir(shell.path("empty")).unwrap();
    for line in [
        "report w --out page",
        "report w --out new-page",
        "demo --out page",
        "bake --from w --days 0.1 --out w",
        "replay run --out w",
        "init new/town",
        "init empty",
    ] {
        let before = tree(shell.0.path());
        let command = shell.command(line);
        let limited = std::process::Command::new("sh")
            .args(["-c", "ulimit -f 16 && exec \"$@\"", "sh"])
            .arg(command.get_program())
            .args(command.get_args())
            .current_dir(&shell.0)
            .output();
        assert_failed(&limited.unwrap(), "cannot write");
        assert!(tree(shell.0.path()) == before, "{line}");
        if line.starts_with("init") {
            shell.text(line);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_what_it_leads_to_and_stays_a_link() {
    let shell = shell_with_a_world();
    fs::write(shell.path("notes"), "mine").unwrap();
    for (link, target) in [("to-notes", "notes"), ("to-nothing", "new"), ("circle", "circle")] {
        std::os::unix::fs::symlink(target, shell.path(link)).unwrap();
    }
    assert_failed(&shell.run(&format!("{LONG_BAKE} to-notes")), "is not a world file");
    assert_failed(&shell.run(&format!("{LONG_BAKE} circle")), "in a circle");
    shell.json("bake --from w --days 0 --out to-nothing");
    assert!(shell.path("to-nothing").is_symlink() && shell.read("new") == shell.read("w"));
    assert_eq!(shell.read("notes"), b"mine");
}

#[cfg(unix)]
#[test]
fn a_pipe_takes_a_page_and_is_refused_for_a_world() {
    use std::os::unix::fs::FileTypeExt;

    let shell = shell_with_a_world();
    let pipe = shell.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_failed(&shell.run(&format!("{LONG_BAKE} pipe")), "it is not a regular file");
    let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
    shell.json("report w --out pipe");
    shell.json("report w --out page");
    assert!(reader.join().unwrap() == shell.read("page"));
    assert!(fs::metadata(shell.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn ties_and_family_trees_are_written_as_they_are_printed_and_replace_nothing() {
    let shell = shell_with_a_world();
    for (line, file) in
        [("ties w --format csv", "ties.csv"), ("census w --tree gedcom", "town.ged")]
    {
        let written = format!("{line} --out {file}");
        assert_eq!(shell.text(&written), format!("Wrote {file}.\n"));
        assert_eq!(String::from_utf8(shell.read(file)).unwrap(), shell.text(line));
        let before = tree(shell.0.path());
        assert_failed(&shell.run(&written), "cannot write");
        assert_failed(&shell.run(&format!("{line} --out w")), "cannot write");
        assert!(tree(shell.0.path()) == before);
    }
}

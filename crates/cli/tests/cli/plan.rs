//! `townsfolk plan`, run as a script would run it.

use std::process::Command;

use serde_json::{Value, json};

const DOOR: &str = r#"{"init": ["locked"], "goal": {"open": true}, "actions": [
    {"name": "kick", "cost": 4, "pre": {}, "effect": {"open": true}},
    {"name": "unlock", "cost": 2, "pre": {}, "effect": {"locked": false}},
    {"name": "push", "cost": 1, "pre": {"locked": false}, "effect": {"open": true}}]}"#;

/// The exit code, standard output and standard error.
fn run(file: impl AsRef<[u8]>, flags: &[&str]) -> (i32, String, String) {
    let dir = tempfile::tempdir().expect("a folder");
    std::fs::write(dir.path().join("door.json"), file).expect("a file");
    let mut command = Command::new(env!("CARGO_BIN_EXE_townsfolk"));
    let output = command.args(["plan", "door.json"]).args(flags).current_dir(&dir).output();
    let (output, text) = (output.expect("it starts"), |it| String::from_utf8(it).expect("UTF-8"));
    (output.status.code().expect("it exits"), text(output.stdout), text(output.stderr))
}

#[track_caller]
fn check(file: impl AsRef<[u8]>, flags: &[&str], code: i32, expected: Value) {
    let (exit, out, errors) = run(file, &[flags, &["--json"]].concat());
    assert_eq!((exit, errors.as_str()), (code, ""));
    let mut answer: Value = serde_json::from_str(&out).expect("one JSON value");
    assert!(answer["expanded"].take().is_u64());
    assert_eq!(json!([answer["status"], answer["cost"], answer["steps"]]), expected);
}

#[test]
fn the_cheapest_plan_is_printed() {
    check(DOOR, &[], 0, json!(["found", 3, ["unlock", "push"]]));
    check(DOOR.replace('4', "0.25"), &[], 0, json!(["found", 0.25, ["kick"]]));
    check(DOOR.replace(r#"["locked"]"#, r#"["open"]"#), &[], 0, json!(["found", 0, []]));
    check(
        DOOR.replace("4,", r#"4, "note": "loud","#),
        &[],
        0,
        json!(["found", 3, ["unlock", "push"]]),
    );
    let text = "  1. unlock\n  2. push\nFound a plan of cost 3. States expanded: 2.\n";
    assert_eq!(run(DOOR, &[]), (0, text.into(), String::new()));
}

#[test]
fn no_plan_and_the_limit_are_different_answers_that_exit_with_1() {
    check(DOOR.replacen("open", "ajar", 1), &[], 1, json!(["unsolvable", null, []]));
    check(DOOR, &["--limit", "1"], 1, json!(["limit", null, []]));
}

#[test]
fn files_are_read_as_windows_saves_them() {
    let marked = format!("\u{feff}{}", DOOR.replace('\n', "\r\n"));
    let wide = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(unit));
    for file in [wide(u16::to_le_bytes), wide(u16::to_be_bytes), marked.clone().into_bytes()] {
        check(file, &[], 0, json!(["found", 3, ["unlock", "push"]]));
    }
}

#[test]
fn bad_input_exits_with_2_and_names_its_cause() {
    let faults = [
        (DOOR[..70].to_owned(), "EOF while parsing"),
        ("[".repeat(100_000), "line 1"),
        ("7".into(), "expected a problem"),
        (DOOR.replace("\"goal\"", "\"gaol\""), "missing field `goal`"),
        (DOOR.replacen("\"pre\"", "\"pres\"", 1), "missing field `pre`"),
        (DOOR.replace("false", "0"), "expected a boolean at line 3"),
        (DOOR.replace('4', "-4"), "action `kick`: a cost must be from 0 to 1e100, and -4.0 is not"),
        (DOOR.replace('4', "1e308"), "action `kick`: a cost must be"),
        (DOOR.replace('4', "1e999"), "number out of range at line 2"),
        (DOOR.replace("kick", "push"), "duplicate action name `push`"),
        (DOOR.replacen("true", "true, \"open\": false", 1), "`open` is given as both"),
        ("\0".into(), "not UTF-8"),
    ];
    for (file, cause) in faults {
        let (code, out, errors) = run(file, &["--json"]);
        assert_eq!((code, out.as_str()), (2, ""), "{cause}");
        assert!(errors.contains("door.json") && errors.contains(cause), "{errors}");
    }
    let (code, _, errors) = run(DOOR, &["--weight", "0.5"]);
    assert!(code == 2 && errors.contains("a weight must be from 1"), "{errors}");
}

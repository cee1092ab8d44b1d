//! All that a Rust game can call or read, C and the languages over it can too.

use std::collections::BTreeSet;

use super::Tree;

/// The types whose methods a game calls. The rest are plain data, which is checked field by field.
const CALLED: [&str; 7] =
    ["World", "LiveContent", "Pace", "Recording", "Replay", "Saving", "SightGrid"];

/// Each call that has no binding, and why.
const UNBOUND: [(&str, &str); 7] = [
    ("World::open", "it takes a Rust reader; C has `tf_world_load` and `tf_world_load_bytes`"),
    ("World::save_to_in_background", "it takes a Rust writer; C has `tf_save_begin`"),
    ("Replay::load", "C has `tf_world_replay`, for the bytes of such a file"),
    ("Replay::world", "C plays a recording to its end; `townsfolk replay --until` stops partway"),
    ("Replay::world_mut", "the same"),
    ("Replay::end", "the same"),
    ("Replay::played", "the same"),
];

pub(super) fn check(tree: &Tree) -> Vec<String> {
    let source = |folders: &[&str]| {
        let is_in =
            |path: &str| folders.iter().any(|it| path.starts_with(&format!("crates/{it}/src/")));
        // The inspector's own calls are no part of a game's interface.
        let files =
            tree.iter().filter(|(path, _)| is_in(path) && !path.ends_with("api/inspection.rs"));
        String::from_iter(files.filter_map(|(_, text)| text.split("\nmod tests {").next()))
    };
    // The facade comes first, since its `Order` is the one that a game sees.
    let engine = source(&["townsfolk"])
        + &source(&["affect", "core", "memory", "mind", "scheduler", "social", "stage", "store"]);
    let answers = tree.get("crates/json/src/answers.rs").map_or("", String::as_str);
    [unbound(&engine, &source(&["ffi", "json"]), &UNBOUND), left_out(&engine, answers)].concat()
}

/// The public methods that `bindings` never call, unless they have `reasons`; and the reasons that are for no such method.
fn unbound(engine: &str, bindings: &str, reasons: &[(&str, &str)]) -> Vec<String> {
    // Without its spaces, a call is found however it has been wrapped.
    let dense = String::from_iter(
        bindings
            .lines()
            .filter(|it| !it.trim_start().starts_with("//"))
            .flat_map(str::split_whitespace),
    );
    let mut missing = BTreeSet::new();
    for (heading, body) in engine
        .split("\nimpl")
        .skip(1)
        .filter_map(|block| block.split("\n}").next()?.split_once(" {\n"))
    {
        let Some(owner) = words(heading).find(|word| CALLED.contains(word)) else { continue };
        for name in body.split("    pub fn ").skip(1).filter_map(|rest| words(rest).next()) {
            let is_called = |form: &String| dense.contains(form);
            let (of_type, by_path) = (format!("{owner}::{name}"), format!("world.{name}("));
            let forms = match owner {
                "World" => vec![
                    format!("{of_type}("),
                    by_path,
                    format!(";{name}("),
                    format!("|world|{name}("),
                ],
                "Replay" => vec![format!("{of_type}("), format!("replay.{name}(")],
                _ => vec![of_type.clone(), format!(".{name}(")],
            };
            if !forms.iter().any(is_called) {
                missing.insert(of_type);
            }
        }
    }
    let needless = reasons.iter().filter(|(call, _)| !missing.remove(*call));
    let mut faults = Vec::from_iter(needless.map(|(call, _)| {
        format!("`{call}` has a binding, or is gone; take its reason out of xtask")
    }));
    faults.extend(
        missing.iter().map(|call| format!("`{call}` has no binding, and no stated reason")),
    );
    faults
}

/// The public fields and the variants that the table of `answers` lacks.
fn left_out(engine: &str, answers: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for row in answers.split("\n    ").skip(1).fold(Vec::<String>::new(), join_rows) {
        let (name, listed) =
            (words(&row).next().unwrap_or_default(), BTreeSet::from_iter(words(&row)));
        let after = |opening: &str| {
            engine.split_once(&format!("\npub {opening} {{\n")).map(|(_, rest)| rest)
        };
        let definition =
            [format!("struct {name}"), format!("struct {name}<'a>"), format!("enum {name}")]
                .iter()
                .find_map(|it| after(it));
        let lines =
            definition.and_then(|rest| rest.split("\n}").next()).into_iter().flat_map(str::lines);
        let members = lines.filter_map(member).filter(|member| !listed.contains(member));
        faults.extend(
            members.map(|member| format!("crates/json/src/answers.rs: `{name}` lacks `{member}`")),
        );
    }
    faults
}

/// A row starts with the name of its type, and its further lines are indented or start with a brace.
fn join_rows(mut rows: Vec<String>, line: &str) -> Vec<String> {
    match rows.last_mut().filter(|_| !line.starts_with(char::is_uppercase)) {
        Some(row) => *row += &format!(" {line}"),
        None => rows.push(line.to_owned()),
    }
    rows
}

/// The public field, the variant or the field of a variant that a `line` of a definition declares.
fn member(line: &str) -> Option<&str> {
    let line = line.strip_prefix("    ")?;
    let declared = line
        .strip_prefix("pub ")
        .or(line.strip_prefix("    "))
        .or(line.starts_with(char::is_uppercase).then_some(line));
    declared.filter(|it| it.starts_with(char::is_alphabetic)).and_then(|it| words(it).next())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_with_no_binding_is_caught_and_so_is_a_reason_that_is_not_needed() {
        let engine = "\nimpl World {\n    pub fn a() {}\n    pub fn b() {}\n    pub fn c() {}\n    pub fn d() {}\n    fn e() {}\n}";
        assert_eq!(
            unbound(
                engine,
                "x();\n a(npc);\n world\n.b()\n// world.c()",
                &[("World::b", ""), ("World::d", "")]
            ),
            [
                "`World::b` has a binding, or is gone; take its reason out of xtask",
                "`World::c` has no binding, and no stated reason"
            ]
        );
    }

    #[test]
    fn a_field_or_a_variant_that_json_lacks_is_caught() {
        let engine = "\npub struct A {\n    pub one: u8,\n    pub two: u8,\n    own: u8,\n}\npub enum B {\n    /// Doc.\n    X {\n        x: u8,\n    },\n    Y,\n}";
        let lacks =
            left_out(engine, "records! {\n    A { one };\n    B {\n        X { }\n    };\n}");
        assert_eq!(
            Vec::from_iter(lacks.iter().filter_map(|it| it.split(": ").nth(1))),
            ["`A` lacks `two`", "`B` lacks `x`", "`B` lacks `Y`"]
        );
    }
}

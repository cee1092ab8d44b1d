//! The rules that neither the compiler nor clippy can check.

mod bindings;
mod rooms;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::Table;

/// Past this, a file has more than one job.
const LONGEST_FILE: usize = 600;
const LONGEST_EXAMPLE: usize = 59;
const EXAMPLES: [(&str, &str); 12] = [
    ("README.md", "crates/townsfolk/examples/game_loop.rs"),
    ("docs/rust.md", "crates/townsfolk/examples/theft.rs"),
    ("docs/inspector.md", "crates/inspector/examples/inspected_game.rs"),
    ("docs/bevy.md", "crates/bevy/examples/theft_in_bevy.rs"),
    ("docs/c.md", "crates/ffi/c/theft.c"),
    ("docs/tutorial.md", "docs/first-aid/wounds.toml"),
    ("docs/tutorial.md", "docs/first-aid/bandage.toml"),
    ("docs/tutorial.md", "docs/first-aid/helping.toml"),
    ("docs/tutorial.md", "docs/first-aid/carer.toml"),
    ("docs/tutorial.md", "docs/first-aid/test.toml"),
    ("docs/csharp.md", "crates/ffi/csharp/example/Theft.cs"),
    ("docs/web.md", "crates/web/js/example/village.js"),
];

/// The engine's own words that the village happens to use as keys too, by the file that has them.
const HOMONYMS: [(&str, &str); 4] = [
    ("compile/life.rs", "child"),
    ("populate/families.rs", "child"),
    ("rules/life.rs", "birth death jilting wedding succession inheritance arrival departure"),
    ("rules/vocabulary.rs", "saw"),
];

/// The repository's text files, by their path from its root.
type Tree = BTreeMap<String, String>;

pub(crate) fn run(root: &Path) -> Result<()> {
    let mut tree = Tree::new();
    for start in ["README.md", "docs", "crates", "xtask"] {
        read(root, start, &mut tree)?;
    }
    let faults = [
        layering(&tree)?,
        bench_flags(&tree),
        sources(&tree),
        content_in_code(&tree)?,
        recording(&tree),
        rooms::check(&tree),
        bindings::check(&tree),
        examples(&tree)?,
    ]
    .concat();
    faults.iter().for_each(|fault| println!("{fault}"));
    ensure!(faults.is_empty(), "{} things to tidy", faults.len());
    println!("{} files are tidy", tree.len());
    Ok(())
}

fn read(root: &Path, name: &str, tree: &mut Tree) -> Result<()> {
    let path = root.join(name);
    if path.is_dir() {
        for entry in fs::read_dir(&path)? {
            read(root, &format!("{name}/{}", entry?.file_name().to_string_lossy()), tree)?;
        }
    } else if [".rs", ".toml", ".md", ".c", ".cs", ".ftl", ".js", ".gd"]
        .iter()
        .any(|ending| name.ends_with(ending))
    {
        tree.insert(name.to_owned(), fs::read_to_string(&path).with_context(|| name.to_owned())?);
    }
    Ok(())
}

fn file<'a>(tree: &'a Tree, name: &str) -> Result<&'a str> {
    tree.get(name).map(String::as_str).with_context(|| format!("{name} is missing"))
}

/// Each crate depends only on what its row in the architecture page allows.
fn layering(tree: &Tree) -> Result<Vec<String>> {
    let mut allowed = BTreeMap::new();
    for line in file(tree, "docs/architecture.md")?.lines() {
        if let ["", name, _, _, uses, ""] = Vec::from_iter(line.split('|').map(str::trim))[..] {
            allowed.insert(name.trim_matches('`'), BTreeSet::from_iter(uses.split(", ")));
        }
    }
    let mut faults = Vec::new();
    for (path, text) in tree {
        let Some(name) =
            path.strip_prefix("crates/").and_then(|rest| rest.strip_suffix("/Cargo.toml"))
        else {
            continue;
        };
        let Some(allowed) = allowed.get(name) else {
            faults.push(format!("{path}: `{name}` has no row in docs/architecture.md"));
            continue;
        };
        let manifest: Table = text.parse().with_context(|| path.clone())?;
        let dependencies = manifest.get("dependencies").and_then(|table| table.as_table());
        let ours = dependencies
            .into_iter()
            .flat_map(Table::keys)
            .filter(|key| key.starts_with("townsfolk"));
        let forbidden = ours
            .map(|key| key.trim_start_matches("townsfolk-"))
            .filter(|used| !allowed.contains(used));
        faults.extend(forbidden.map(|used| format!("{path}: `{name}` may not use `{used}`")));
    }
    Ok(faults)
}

/// `cargo bench` hands its flags to every library and program that does not opt out, and libtest refuses
/// criterion's.
fn bench_flags(tree: &Tree) -> Vec<String> {
    tree.iter()
        .filter(|(path, text)| path.ends_with("/Cargo.toml") && !text.contains("\nbench = false"))
        .map(|(path, _)| format!("{path}: set `bench = false` on its library or program"))
        .collect()
}

fn sources(tree: &Tree) -> Vec<String> {
    // In halves, so that this file passes.
    let unfinished = [["TO", "DO"], ["FIX", "ME"], ["todo", "!"], ["unimplemented", "!"]]
        .map(|halves| halves.concat());
    let mut faults = Vec::new();
    for (path, text) in tree {
        if path.ends_with(".rs") && text.lines().count() > LONGEST_FILE {
            faults.push(format!("{path}: over {LONGEST_FILE} lines; split it"));
        }
        let opening =
            || Vec::from_iter(text.lines().map_while(|line| line.strip_prefix("//!"))).concat();
        if path.ends_with("/lib.rs") && !opening().contains("must never") {
            faults.push(format!("{path}: open with the crate's job, and what it must never know"));
        }
        faults.extend(
            unfinished
                .iter()
                .filter(|mark| text.contains(*mark))
                .map(|mark| format!("{path}: has a {mark}")),
        );
    }
    faults
}

/// Outside tests, benchmarks and examples, no Rust spells out the key of anything in the village.
fn content_in_code(tree: &Tree) -> Result<Vec<String>> {
    let mut keys = BTreeSet::new();
    for (path, text) in tree
        .iter()
        .filter(|(path, _)| path.starts_with("crates/content/village/") && path.ends_with(".toml"))
    {
        let file: Table = text.parse().with_context(|| path.clone())?;
        let tables = ["concept", "archetype", "place", "person"]
            .into_iter()
            .filter_map(|table| file.get(table)?.as_table());
        keys.extend(tables.flat_map(Table::keys).map(|key| format!("\"{key}\"")));
    }
    let mut faults = Vec::new();
    let is_product = |path: &str| {
        // A migration spells out old field names, and one of those may happen to be a key.
        let is_exempt = path.contains("bench/src/") || path.contains("/upgrade/");
        path.starts_with("crates/") && path.contains("/src/") && !is_exempt
    };
    for (path, text) in tree.iter().filter(|(path, _)| is_product(path)) {
        let code = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim_start().starts_with("//"));
        let is_own = |key: &str| {
            HOMONYMS.iter().any(|(file, words)| {
                path.ends_with(file) && words.split(' ').any(|it| it == key.trim_matches('"'))
            })
        };
        let named =
            code.flat_map(|line| keys.iter().filter(|key| line.contains(*key) && !is_own(key)));
        faults.extend(named.map(|key| format!("{path}: names {key}, which is content")));
    }
    Ok(faults)
}

/// Every public call that could change a world begins by recording itself, or says why it does not.
fn recording(tree: &Tree) -> Vec<String> {
    let mut faults = Vec::new();
    for (path, text) in tree.iter().filter(|(path, _)| path.starts_with("crates/townsfolk/src/")) {
        let ours = text.split("\nimpl").filter(|block| block.starts_with(" World"));
        for call in ours.flat_map(|block| block.split("pub fn ").skip(1)) {
            let Some((name, rest)) = call.split_once('(') else { continue };
            let body = rest.split("\n    }").next().unwrap_or(rest);
            let is_settled = body.contains(&format!("recorded!(self.{name}("))
                || body.contains("// Not recorded: ");
            if rest.trim_start().starts_with("&mut self") && !is_settled {
                faults.push(format!("{path}: `{name}` is not recorded, and does not say why"));
            }
        }
    }
    faults
}

/// Each page shows the example that is run, and the README's stays short.
fn examples(tree: &Tree) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for (page, path) in EXAMPLES {
        // Without the lines that open the file.
        let code = file(tree, path)?.split_once("\n\n").map_or("", |(_, code)| code);
        if code.is_empty() || !file(tree, page)?.contains(code) {
            faults.push(format!("{page}: its example differs from {path}"));
        }
    }
    let (_, first) = EXAMPLES[0];
    faults.extend(
        (file(tree, first)?.lines().count() > LONGEST_EXAMPLE)
            .then(|| format!("{first}: over {LONGEST_EXAMPLE} lines")),
    );
    Ok(faults)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree<const N: usize>(files: [(&str, &str); N]) -> Tree {
        files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
    }

    #[test]
    fn a_mind_that_could_see_the_stage_is_caught() {
        let tree = tree([
            ("docs/architecture.md", "| `mind` | thinks | the truth | core, memory |"),
            (
                "crates/mind/Cargo.toml",
                "[dependencies]\nserde = '1'\ntownsfolk-core = '1'\ntownsfolk-stage = '1'",
            ),
            ("crates/new/Cargo.toml", ""),
        ]);
        assert_eq!(
            layering(&tree).unwrap(),
            [
                "crates/mind/Cargo.toml: `mind` may not use `stage`",
                "crates/new/Cargo.toml: `new` has no row in docs/architecture.md"
            ]
        );
    }

    #[test]
    fn a_call_that_a_replay_would_miss_is_caught() {
        let code = "\nimpl World {\n    pub fn a(&mut self) {\n recorded!(self.a());\n    }\n    pub fn b(\n &mut self) {\n    }\n    pub fn c(&self) {}\n}";
        assert_eq!(
            recording(&tree([("crates/townsfolk/src/a.rs", code)])),
            ["crates/townsfolk/src/a.rs: `b` is not recorded, and does not say why"]
        );
    }

    #[test]
    fn content_is_caught_in_code_but_not_in_its_tests() {
        let tree = tree([
            ("crates/content/village/a.toml", "[concept]\nhammer = {}\nhoe = {}"),
            ("crates/mind/src/a.rs", "find(\"hammer\");\nmod tests {\nfind(\"hoe\");"),
        ]);
        assert_eq!(
            content_in_code(&tree).unwrap(),
            ["crates/mind/src/a.rs: names \"hammer\", which is content"]
        );
    }
}

//! What each call does, from the comments on the methods of `World`.

use std::error::Error;
use std::fs;
use std::path::Path;

use townsfolk_json::{CALLS, Call};

/// A call, with the paragraphs that say what it does. Code in them is in backquotes.
pub(crate) type Documented = (&'static Call, Vec<String>);

pub(crate) fn of_all_calls() -> Result<Vec<Documented>, Box<dyn Error>> {
    let mut source = String::new();
    read_into(&mut source, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../townsfolk/src"))?;
    let blocks = source.split("\nimpl World {").skip(1);
    let methods = String::from_iter(blocks.filter_map(|block| block.split("\n}").next()));
    let document = |call: &'static Call| {
        let comment = if call.docs.is_empty() {
            comment_on(call.name, &methods)
        } else {
            Some(call.docs.to_owned())
        };
        let comment = comment.ok_or(format!("`{}` has no comment", call.name))?;
        Ok((call, comment.split("\n\n").map(plain).collect()))
    };
    CALLS.iter().map(document).collect()
}

fn read_into(source: &mut String, path: &Path) -> std::io::Result<()> {
    if path.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| read_into(source, &entry?.path()))
    } else {
        fs::read_to_string(path).map(|text| source.push_str(&text))
    }
}

fn comment_on(name: &str, methods: &str) -> Option<String> {
    let (before, _) = methods.split_once(&format!("\n    pub fn {name}("))?;
    let lines = before.lines().rev().map(str::trim).skip_while(|line| line.starts_with("#["));
    let mut lines = Vec::from_iter(lines.map_while(|line| line.strip_prefix("///")));
    lines.reverse();
    Some(lines.join("\n"))
}

/// `paragraph` on one line, without Rust's links.
fn plain(paragraph: &str) -> String {
    let mut parts = paragraph.split("](");
    let first = parts.next().into_iter();
    let unlinked = String::from_iter(
        first.chain(parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest))),
    );
    Vec::from_iter(unlinked.replace(['[', ']'], "").replace("`None`", "null").split_whitespace())
        .join(" ")
}

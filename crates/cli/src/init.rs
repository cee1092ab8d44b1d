//! `init` and `schema`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempPath;
use townsfolk::Content;
use townsfolk_store::follow_links;

use crate::output::CommandOutput;
use crate::scenario;

/// Which files a schema is for.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum SchemaKind {
    Content,
    Scenario,
}

/// Has editors that use Taplo, as VS Code's Even Better TOML does, complete and check the files.
const EDITORS: &str = r#"[[rule]]
include = ["**/*.toml"]
exclude = [".taplo.toml"]
schema = { path = "./.townsfolk.schema.json" }
"#;

/// The small game that `--minimal` writes.
const STARTER: [(&str, &str); 2] = [
    ("game.toml", include_str!("../starter/game.toml")),
    ("scenario.toml", include_str!("../starter/scenario.toml")),
];

pub(crate) fn run(folder: &Path, minimal: bool) -> Result<CommandOutput> {
    let (what, start, mut files) = match minimal {
        true => ("a small game", "game.toml", STARTER.to_vec()),
        false => {
            ("the village", "people.toml or routines.toml", Content::village_files().collect())
        }
    };
    let cannot = || format!("cannot write {what} to {}", folder.display());
    ensure!(!folder.is_file(), "{}: it is a file", cannot());
    // A scenario's schema allows all that content's does.
    let schema = format!("{:#}\n", schema_of(SchemaKind::Scenario)?);
    files.extend([(".taplo.toml", EDITORS), (".townsfolk.schema.json", &schema)]);
    write_all(folder, &files).with_context(cannot)?;
    let name = crate::output::quoted(folder);
    let mut lines = vec![
        format!("Wrote {what} to {}. Start with {start}, and then:", folder.display()),
        format!("  townsfolk check {name}"),
        format!("  townsfolk bake {name} --days 10 --out my.world"),
        "  townsfolk report my.world --out my.html".to_owned(),
    ];
    lines.extend(minimal.then(|| format!("  townsfolk test {name}")));
    Ok(CommandOutput::new(
        lines,
        json!({ "files": Vec::from_iter(files.iter().map(|(name, _)| folder.join(name).display().to_string())) }),
    ))
}

/// Writes all of `files`, each a name and its text, into `folder`, or else leaves everything as it was.
fn write_all(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    let missing = missing_from(folder, files)?;
    // The files are first written to a hidden folder on the same disk, laid out as they will be.
    let target = follow_links(folder)?;
    let base = target.ancestors().find(|path| path.exists()).context("there is no such drive")?;
    ensure!(base.is_dir(), "{} is a file", base.display());
    let (draft, new_folders) = (
        tempfile::Builder::new().prefix(".townsfolk-init-").tempdir_in(base)?,
        target.strip_prefix(base)?,
    );
    ensure!(
        new_folders.iter().all(|name| name != ".."),
        "it goes through a folder that does not exist"
    );
    fs::create_dir_all(draft.path().join(new_folders))?;
    for (name, text) in &missing {
        let mut file = File::create_new(draft.path().join(new_folders).join(name))?;
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all())?;
    }
    if let Some(outermost) = new_folders.iter().next() {
        return Ok(fs::rename(draft.path().join(outermost), base.join(outermost))?);
    }
    // The folder exists, so its files are moved in one by one. If one fails, dropping the others deletes them.
    let move_in = |(name, _): &(&str, &str)| -> io::Result<TempPath> {
        TempPath::try_from_path(draft.path().join(name))?.persist_noclobber(base.join(name))?;
        TempPath::try_from_path(base.join(name))
    };
    let mut moved = missing.iter().map(move_in).collect::<io::Result<Vec<_>>>()?;
    moved.iter_mut().for_each(|file| file.disable_cleanup(true));
    Ok(())
}

/// Those of `files` that are still to be written. Any others must already be exactly right, as they are if an
/// earlier run was killed while it moved them in.
fn missing_from<'a>(
    folder: &Path,
    files: &[(&'a str, &'a str)],
) -> Result<Vec<(&'a str, &'a str)>> {
    let (present, missing): (Vec<_>, Vec<_>) =
        files.iter().partition(|(name, _)| folder.join(name).symlink_metadata().is_ok());
    for (name, text) in present {
        let path = folder.join(name);
        ensure!(
            !missing.is_empty() && path.is_file() && fs::read(&path)? == text.as_bytes(),
            "{} is there already, and nothing is ever replaced",
            path.display()
        );
    }
    Ok(missing)
}

pub(crate) fn schema(sort: SchemaKind) -> Result<CommandOutput> {
    let schema = schema_of(sort)?;
    Ok(CommandOutput::new(vec![format!("{schema:#}")], schema))
}

fn schema_of(sort: SchemaKind) -> Result<Value> {
    let mut schema: Value = serde_json::from_str(&Content::json_schema())?;
    if let SchemaKind::Scenario = sort {
        let steps = scenario::json_schema();
        for key in ["scene", "step"] {
            schema["properties"][key] = steps["properties"][key].clone();
        }
        schema["scenario"] = steps["scenario"].clone();
    }
    Ok(schema)
}

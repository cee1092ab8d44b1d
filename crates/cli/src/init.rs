//! `init` and `schema`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use townsfolk::Content;

use crate::output::Output;
use crate::scenario;

/// Which files a schema is for.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Sort {
    Content,
    Scenario,
}

/// Has editors that use Taplo, as VS Code's Even Better TOML does, complete and check the files.
const EDITORS: &str = r#"[[rule]]
include = ["**/*.toml"]
exclude = [".taplo.toml"]
schema = { path = "./.townsfolk.schema.json" }
"#;

pub(crate) fn run(folder: &Path) -> Result<Output> {
    let cannot = || format!("cannot write the village to {}", folder.display());
    ensure!(!folder.is_file(), "{}: it is a file", cannot());
    // A scenario's schema allows all that content's does.
    let schema = format!("{:#}\n", schema_of(Sort::Scenario)?);
    let files = Vec::from_iter(
        Content::village_files()
            .chain([(".taplo.toml", EDITORS)])
            .map(|(name, text)| (folder.join(name), text.to_owned()))
            .chain([(folder.join(".townsfolk.schema.json"), schema)]),
    );
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        anyhow::bail!(
            "{}: {} is there already, and nothing is ever replaced",
            cannot(),
            path.display()
        );
    }
    fs::create_dir_all(folder).with_context(cannot)?;
    files.iter().try_for_each(|(path, text)| fs::write(path, text)).with_context(cannot)?;
    let name = crate::output::quoted(folder);
    let lines = vec![
        format!(
            "Wrote the village to {}. Start with people.toml or routines.toml, and then:",
            folder.display()
        ),
        format!("  townsfolk check {name}"),
        format!("  townsfolk bake {name} --days 10 --out my.world"),
        "  townsfolk report my.world --out my.html".to_owned(),
    ];
    Ok(Output::new(
        lines,
        json!({ "files": Vec::from_iter(files.iter().map(|(path, _)| path.to_string_lossy())) }),
    ))
}

pub(crate) fn schema(sort: Sort) -> Result<Output> {
    let schema = schema_of(sort)?;
    Ok(Output::new(vec![format!("{schema:#}")], schema))
}

fn schema_of(sort: Sort) -> Result<Value> {
    let mut schema: Value = serde_json::from_str(&Content::json_schema())?;
    if let Sort::Scenario = sort {
        let steps = scenario::json_schema();
        for key in ["scene", "step"] {
            schema["properties"][key] = steps["properties"][key].clone();
        }
        schema["scenario"] = steps["scenario"].clone();
    }
    Ok(schema)
}

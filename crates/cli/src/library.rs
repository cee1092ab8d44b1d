//! `library`, which shows the modules that content can import.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use townsfolk::Content;
use townsfolk::spelling::same;

use crate::output::CommandOutput;

/// Prints the source of `module`, or else lists every module.
pub(crate) fn run(module: Option<&str>) -> Result<CommandOutput> {
    let Some(module) = module else { return Ok(list()) };
    let found = Content::library_modules().find(|(name, _)| same(name, module));
    let (name, text) = found.with_context(|| {
        let names = Vec::from_iter(Content::library_modules().map(|(name, _)| name));
        format!("the library has no module `{module}`; it has `{}`", names.join("`, `"))
    })?;
    Ok(CommandOutput::new(text.lines().map(str::to_owned).collect(), to_json((name, text))))
}

fn list() -> CommandOutput {
    let modules = Content::library_modules();
    let mut lines =
        Vec::from_iter(modules.map(|(name, text)| format!("{name:9}{}", summary(text))));
    lines.extend([
        String::new(),
        "To use one, put `import = [\"NAME\"]` at the top of a file. \"common\" is all of them."
            .to_owned(),
        "`townsfolk library NAME` prints its source.".to_owned(),
    ]);
    CommandOutput::new(lines, Value::from_iter(Content::library_modules().map(to_json)))
}

/// A module's first line is a comment that says what the module is for.
fn summary(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
}

fn to_json((name, text): (&str, &str)) -> Value {
    json!({ "name": name, "summary": summary(text), "text": text })
}

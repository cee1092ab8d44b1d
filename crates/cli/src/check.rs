//! `check`, and problems in content as people read them.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{Content, Problem};

use crate::output::{CommandOutput, ExitStatus, count};

pub(crate) fn run(folders: &[PathBuf], strict: bool) -> Result<CommandOutput> {
    let content = Content::from_folders(folders);
    let (errors, warnings) = match &content {
        Ok(content) => (&[][..], content.warnings()),
        Err(error) => (error.problems(), &[][..]),
    };
    show(Level::ERROR, errors);
    show(Level::WARNING, warnings);
    let some = |number: usize, noun: &str| {
        format!("{} {noun}{}", count(number as u64), if number == 1 { "" } else { "s" })
    };
    let line = match &content {
        Ok(content) => format!(
            "The content loads, with {} {} and {}.",
            count(content.population() as u64),
            if content.population() == 1 { "person" } else { "people" },
            some(warnings.len(), "warning")
        ),
        Err(_) => format!("The content does not load: it has {}.", some(errors.len(), "problem")),
    };
    let all = [("error", errors), ("warning", warnings)].into_iter().flat_map(|(severity, problems)| {
        problems.iter().map(move |Problem { file, line, message, excerpt, .. }| {
            json!({ "severity": severity, "file": file, "line": line, "column": excerpt.as_ref().map(|it| it.column), "message": message })
        })
    });
    let output = CommandOutput::new(vec![line], Value::from_iter(all))
        .answering(!strict || warnings.is_empty());
    Ok(if errors.is_empty() {
        output
    } else {
        CommandOutput { status: ExitStatus::Failed, ..output }
    })
}

/// Writes the warnings about `content` to standard error, as `check` does.
pub(crate) fn show_warnings(content: &Content) {
    show(Level::WARNING, content.warnings());
}

/// Writes each of `problems` to standard error, with its text underlined.
pub(crate) fn show(level: Level<'_>, problems: &[Problem]) {
    let is_plain = !io::stderr().is_terminal() || std::env::var_os("NO_COLOR").is_some();
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    for Problem { file, line, message, excerpt, .. } in problems {
        let (group, line) = (
            Group::with_title(level.clone().primary_title(message)),
            line.map(|line| line as usize),
        );
        let group = match (excerpt, line) {
            (Some(excerpt), Some(line)) => {
                let snippet = Snippet::source(&excerpt.text).path(file).line_start(line);
                group
                    .element(snippet.annotation(AnnotationKind::Primary.span(excerpt.span.clone())))
            }
            _ => group.element(line.into_iter().fold(Origin::path(file), Origin::line)),
        };
        let _ = writeln!(io::stderr(), "{}\n", renderer.render(&[group]));
    }
}

//! `test`: scenario files. `docs/scenarios.md` describes them.

mod expect;
mod heart;
mod play;
mod schema;
mod social;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;
use townsfolk::Content;

use self::expect::Check;
use self::play::Play;
use self::schema::{Scenario, Step};
use crate::output::Output;

/// A scenario's file.
struct Script {
    path: String,
    text: String,
    built_in: bool,
}

/// What all the seeds' runs came to.
#[derive(Default)]
struct Tally {
    /// By step, the seeds on which an expectation was not met, and what happened instead.
    misses: BTreeMap<usize, Vec<(u64, String)>>,
    /// By step, how many seeds had no one for an expectation to be about.
    vacant: BTreeMap<usize, u64>,
    counts: BTreeMap<String, usize>,
}

pub(crate) fn run(path: Option<&Path>) -> Result<Output> {
    let scripts = match path {
        Some(path) => gather(path, 16)?,
        None => Content::scene_files()
            .map(|(name, text)| Script {
                path: name.to_owned(),
                text: text.to_owned(),
                built_in: true,
            })
            .filter(Script::is_scenario)
            .collect(),
    };
    ensure!(
        !scripts.is_empty(),
        "there is no .toml file with a `[scene]` in {}",
        path.unwrap_or(Path::new("")).display()
    );
    let (mut lines, mut results, mut failed) = (Vec::new(), Vec::new(), 0);
    for script in &scripts {
        let (name, counts, failures) = script.test()?;
        lines.push(format!("{}  {name}", if failures.is_empty() { "ok    " } else { "FAILED" }));
        lines.extend(
            failures
                .iter()
                .flat_map(|failure| failure.lines())
                .map(|line| format!("          {line}")),
        );
        failed += usize::from(!failures.is_empty());
        results.push(json!({ "name": name, "passed": failures.is_empty(), "file": script.path, "failures": failures, "counts": counts }));
    }
    lines.push(format!("{} passed, {failed} failed", scripts.len() - failed));
    Ok(Output::new(lines, results).answering(failed == 0))
}

fn plainly(message: &str) -> &str {
    if message.starts_with("wanted exactly 1 element") {
        "a `[[step]]` does exactly one thing; is a header missing?"
    } else {
        message
    }
}

/// The file at `path`, or the scenarios in and under that folder.
fn gather(path: &Path, depth: u8) -> Result<Vec<Script>> {
    let cannot = || format!("cannot read {}", path.display());
    if !path.is_dir() {
        let text = fs::read_to_string(path).with_context(cannot)?;
        return Ok(vec![Script {
            path: path.display().to_string(),
            text: text.trim_start_matches('\u{feff}').to_owned(),
            built_in: false,
        }]);
    }
    let mut paths = fs::read_dir(path)
        .with_context(cannot)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    paths.retain(|path| {
        if path.is_dir() {
            depth > 0
        } else {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        }
    });
    paths.sort();
    let mut scripts = Vec::new();
    for path in paths {
        scripts.extend(gather(&path, depth.saturating_sub(1))?);
    }
    scripts.retain(Script::is_scenario);
    Ok(scripts)
}

impl Script {
    /// One that does not parse may be a scenario, so it is kept to be reported.
    fn is_scenario(&self) -> bool {
        self.text
            .parse::<toml::Table>()
            .map_or(true, |table| table.contains_key("scene") || table.contains_key("step"))
    }

    /// Its name, its counts and its failures. A mistake in the file is an error, not a failure.
    fn test(&self) -> Result<(String, BTreeMap<String, usize>, Vec<String>)> {
        let Scenario { scene, step: steps } = toml::from_str(&self.text).map_err(|error| {
            anyhow!(
                "{}: {}",
                self.at(error.span().map_or(0, |span| span.start)),
                plainly(error.message())
            )
        })?;
        let checks = |step: &toml::Spanned<Step>| {
            matches!(step.get_ref(), Step::Expect(_) | Step::ExpectRising(_))
        };
        ensure!(
            steps.iter().any(checks),
            "{}: the scenario expects nothing, so it could never fail",
            self.path
        );
        let content = self.content(&scene)?;

        let mut tally = Tally::default();
        let seeds = scene.seeds.map_or(1, |seeds| seeds.get().into());
        for seed in 1..=seeds {
            let mut play = Play::new(&content, &scene, seed).with_context(|| self.path.clone())?;
            for (number, step) in steps.iter().enumerate() {
                match play
                    .step(step.get_ref(), &mut tally.counts)
                    .with_context(|| self.at(step.span().start))?
                {
                    Check::Met => {}
                    Check::NoOne => *tally.vacant.entry(number).or_default() += 1,
                    Check::Missed(instead) => {
                        tally.misses.entry(number).or_default().push((seed, instead))
                    }
                }
            }
        }
        let failures = steps.iter().enumerate().filter_map(|(number, step)| {
            Some(format!(
                "{}: {}",
                self.at(step.span().start),
                tally.failure(number, step.get_ref(), seeds)?
            ))
        });
        let failures = failures.collect();
        Ok((scene.name.unwrap_or_else(|| self.path.clone()), tally.counts, failures))
    }

    /// What the scene builds on, and then the tables in its own file.
    fn content(&self, scene: &schema::Scene) -> Result<Content> {
        let mut files: Vec<(String, String)> = Vec::new();
        for name in scene.content.iter() {
            let path = Path::new(&self.path).parent().unwrap_or(Path::new("")).join(name);
            let built_in = Content::village_files().filter(|(file, _)| {
                name == "built-in" || name.strip_prefix("built-in/") == Some(file)
            });
            let built_in = Vec::from_iter(
                built_in.map(|(file, text)| (format!("built-in/{file}"), text.to_owned())),
            );
            files.extend(match built_in {
                found if !found.is_empty() => found,
                _ if self.built_in => Content::scene_files()
                    .filter(|(file, _)| *file == name)
                    .map(|(file, text)| (file.to_owned(), text.to_owned()))
                    .collect(),
                _ if path.is_dir() => Content::folder_files(&path)?,
                _ => vec![(
                    path.display().to_string(),
                    fs::read_to_string(&path).with_context(|| {
                        format!("{}: cannot read {}", self.path, path.display())
                    })?,
                )],
            });
        }
        files.push((self.path.clone(), self.text.clone()));
        files.extend(
            scene.speech.clone().map(|speech| (format!("{}, speech.ftl", self.path), speech)),
        );
        Ok(Content::from_files(files)?)
    }

    fn at(&self, offset: usize) -> String {
        format!(
            "{}:{}",
            self.path,
            1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
        )
    }
}

impl Tally {
    fn failure(&self, number: usize, step: &Step, seeds: u64) -> Option<String> {
        match step {
            Step::Expect(expectation) if self.vacant.get(&number) == Some(&seeds) => {
                Some(format!("expected {expectation}\nbut no one knew of it"))
            }
            Step::Expect(expectation) => {
                let misses = self.misses.get(&number)?;
                let (met, share) = (seeds - misses.len() as u64, expectation.share.unwrap_or(1.0));
                let (seed, instead) =
                    misses.first().filter(|_| (met as f64) < share * seeds as f64 - 1e-9)?;
                Some(match seeds {
                    1 => format!("expected {expectation}\nbut {instead}"),
                    _ => format!(
                        "expected {expectation}, on {:.0}% of seeds\nbut that was so on {met} of {seeds}; on seed {seed}, {instead}",
                        share * 100.0
                    ),
                })
            }
            Step::ExpectRising(ids) => {
                let counts =
                    Vec::from_iter(ids.iter().map(|id| self.counts.get(id).copied().unwrap_or(0)));
                (!counts.is_sorted_by(|a, b| a < b)).then(|| {
                    format!("expected {}\nbut the counts were {counts:?}", ids.join(" < "))
                })
            }
            _ => None,
        }
    }
}

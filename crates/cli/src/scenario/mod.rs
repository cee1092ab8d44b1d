//! `test`: scenario files. `docs/scenarios.md` describes them.

mod changes;
mod exchanges;
mod expect;
mod feelings;
mod names;
mod orders;
mod scenario_run;
mod schema;
mod social;
mod variables;

use std::collections::BTreeMap;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;
use townsfolk::Content;
use townsfolk::spelling::same;

use self::expect::ExpectationResult;
use self::scenario_run::ScenarioRun;
use self::schema::{Scenario, ScenarioStep};
use crate::output::CommandOutput;

/// A scenario's file.
struct ScenarioFile {
    path: String,
    text: String,
    built_in: bool,
}

/// The results of running one scenario on all of its seeds.
#[derive(Default)]
struct SeedResults {
    /// By step, the seeds on which an expectation was not met, and what happened instead.
    misses: BTreeMap<usize, Vec<(u64, String)>>,
    /// By step, how many seeds had no one for an expectation to be about.
    vacant: BTreeMap<usize, u64>,
    counts: BTreeMap<String, usize>,
    /// The diaries that were asked for, on the first seed.
    diaries: Vec<String>,
}

pub(crate) fn run(path: Option<&Path>, diarists: Option<&str>) -> Result<CommandOutput> {
    let files = match path {
        Some(path) => gather(path)?,
        None => Content::scene_files()
            .map(|(name, text)| ScenarioFile {
                path: name.to_owned(),
                text: text.to_owned(),
                built_in: true,
            })
            .filter(ScenarioFile::is_scenario)
            .collect(),
    };
    ensure!(
        !files.is_empty(),
        "there is no .toml file with a `[scene]` in {}",
        path.unwrap_or(Path::new("")).display()
    );
    let (mut lines, mut results, mut failed) = (Vec::new(), Vec::new(), 0);
    for file in &files {
        let (name, SeedResults { counts, diaries, .. }, failures) = file.test(diarists)?;
        lines.push(format!("{}  {name}", if failures.is_empty() { "ok    " } else { "FAILED" }));
        lines.extend(
            failures
                .iter()
                .flat_map(|failure| failure.lines())
                .map(|line| format!("          {line}")),
        );
        lines.extend(diaries.iter().cloned());
        failed += usize::from(!failures.is_empty());
        results.push(json!({ "name": name, "passed": failures.is_empty(), "file": file.path, "failures": failures, "counts": counts, "diaries": diaries }));
    }
    lines.push(format!("{} passed, {failed} failed", files.len() - failed));
    Ok(CommandOutput::new(lines, results).answering(failed == 0))
}

/// The schema of `[scene]` and `[[step]]`, with its definitions under `scenario`.
pub(crate) fn json_schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07()
        .with(|it| it.definitions_path = "/scenario".into());
    settings.into_generator().into_root_schema_for::<Scenario>().to_value()
}

fn plainly(message: &str) -> &str {
    if message.starts_with("wanted exactly 1 element") {
        "a `[[step]]` does exactly one thing; is a header missing?"
    } else {
        message
    }
}

/// The file at `path`, or the scenarios in and under that folder.
fn gather(path: &Path) -> Result<Vec<ScenarioFile>> {
    let read = |path: &Path| {
        let text = Content::text_of(path)?.replace("\r\n", "\n").replace('\r', "\n");
        Ok(ScenarioFile { path: path.display().to_string(), text, built_in: false })
    };
    if !path.is_dir() {
        return Ok(vec![read(path)?]);
    }
    let is_toml = |path: &&PathBuf| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    };
    let mut files = Content::paths_in(path)?
        .iter()
        .filter(is_toml)
        .map(|path| read(path))
        .collect::<Result<Vec<_>>>()?;
    files.retain(ScenarioFile::is_scenario);
    Ok(files)
}

impl ScenarioFile {
    /// A file that does not parse counts as a scenario, so that its error is reported.
    fn is_scenario(&self) -> bool {
        self.text
            .parse::<toml::Table>()
            .map_or(true, |table| table.keys().any(|key| same(key, "scene") || same(key, "step")))
    }

    /// Parses the scenario and its content, and makes every check that needs no simulation.
    fn load(&self) -> Result<(Scenario, Content)> {
        let Scenario { scene, step: steps } = Content::read_toml(&self.text)
            .map_err(|(offset, message)| anyhow!("{}: {}", self.at(offset), plainly(&message)))?;
        let checks = |step: &toml::Spanned<ScenarioStep>| {
            matches!(step.get_ref(), ScenarioStep::Expect(_) | ScenarioStep::ExpectRising(_))
        };
        ensure!(
            steps.iter().any(checks),
            "{}: the scenario expects nothing, so it could never fail",
            self.path
        );
        self.content(&scene).map(|content| (Scenario { scene, step: steps }, content))
    }

    /// Runs the scenario, and returns its name, results and failures. A mistake in the file is an error, not a
    /// failure.
    fn test(&self, diarists: Option<&str>) -> Result<(String, SeedResults, Vec<String>)> {
        let (Scenario { scene, step: steps }, content) = self.load()?;

        let mut results = SeedResults::default();
        let seeds = scene.seeds.map_or(1, |seeds| seeds.get().into());
        for seed in 1..=seeds {
            let mut play =
                ScenarioRun::new(&content, &scene, seed).with_context(|| self.path.clone())?;
            for (number, step) in steps.iter().enumerate() {
                match play
                    .step(step.get_ref(), &mut results.counts)
                    .with_context(|| self.at(step.span().start))?
                {
                    ExpectationResult::Met => {}
                    ExpectationResult::NoOne => *results.vacant.entry(number).or_default() += 1,
                    ExpectationResult::Missed(instead) => {
                        results.misses.entry(number).or_default().push((seed, instead))
                    }
                }
            }
            if let Some(who) = diarists.filter(|_| seed == 1) {
                results.diaries = play.diaries(who).with_context(|| self.path.clone())?;
            }
        }
        let failures = steps.iter().enumerate().filter_map(|(number, step)| {
            Some(format!(
                "{}: {}",
                self.at(step.span().start),
                results.failure(number, step.get_ref(), seeds)?
            ))
        });
        let failures = failures.collect();
        Ok((scene.name.unwrap_or_else(|| self.path.clone()), results, failures))
    }

    /// What the scene builds on, and then the tables in its own file, each laid over the last as a mod is.
    fn content(&self, scene: &schema::Scene) -> Result<Content> {
        let mut layers: Vec<Vec<(String, String)>> = Vec::new();
        for name in scene.content.iter() {
            let path = Path::new(&self.path).parent().unwrap_or(Path::new("")).join(name);
            let built_in = Content::village_files().filter(|(file, _)| {
                same(name, "built-in") || same(name, &format!("built-in/{file}"))
            });
            let built_in = Vec::from_iter(
                built_in.map(|(file, text)| (format!("built-in/{file}"), text.to_owned())),
            );
            layers.push(match built_in {
                found if !found.is_empty() => found,
                _ if self.built_in => Content::scene_files()
                    .filter(|(file, _)| *file == name)
                    .map(|(file, text)| (file.to_owned(), text.to_owned()))
                    .collect(),
                _ if path.is_dir() => Content::folder_files(&path)?,
                _ => vec![(
                    path.display().to_string(),
                    Content::text_of(&path).map_err(|error| anyhow!("{}: {error}", self.path))?,
                )],
            });
        }
        let speech =
            scene.speech.clone().map(|speech| (format!("{}, speech.ftl", self.path), speech));
        layers.push([(self.path.clone(), self.text.clone())].into_iter().chain(speech).collect());
        Ok(Content::from_layers(layers)?)
    }

    fn at(&self, offset: usize) -> String {
        format!(
            "{}:{}",
            self.path,
            1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
        )
    }
}

impl SeedResults {
    fn failure(&self, number: usize, step: &ScenarioStep, seeds: u64) -> Option<String> {
        match step {
            ScenarioStep::Expect(expectation) if self.vacant.get(&number) == Some(&seeds) => {
                Some(format!("expected {expectation}\nbut no one knew of it"))
            }
            ScenarioStep::Expect(expectation) => {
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
            ScenarioStep::ExpectRising(ids) => {
                let counts = Vec::from_iter(ids.iter().map(|id| {
                    self.counts.get(&scenario_run::count_id(&self.counts, id)).copied().unwrap_or(0)
                }));
                (!counts.is_sorted_by(|a, b| a < b)).then(|| {
                    format!("expected {}\nbut the counts were {counts:?}", ids.join(" < "))
                })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_scenario_loads_or_is_refused() {
        let scenes =
            Vec::from_iter(Content::scene_files().filter(|(_, text)| text.contains("[scene]")));
        let mut state = 1u64;
        let mut below = |bound: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % bound
        };
        let loaded = (0..600).filter(|_| {
            let (name, text) = scenes[below(scenes.len())];
            let mut words = Vec::from_iter(text.split_inclusive([' ', '\n', '"']));
            let (at, other) = (below(words.len()), words[below(words.len())]);
            words[at] = [other, other, "", "-1 ", "[[", "{", "\"", "1e999 ", "é"][below(9)];
            ScenarioFile { path: name.to_owned(), text: words.concat(), built_in: true }
                .load()
                .is_ok()
        });
        assert!((30..500).contains(&loaded.count()), "some are sound, and most are not");
    }
}

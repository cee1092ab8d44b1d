use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use townsfolk_planner::{Bound, Limits, Problem, ProblemDef, Search, Status};
use townsfolk_sheets::{decode, word_processor_mark};

use crate::output::{CommandOutput, count};

/// Room for some fifteen million states of a small problem.
const MEMORY: u64 = 1 << 30;

#[derive(clap::Args)]
pub(crate) struct PlanArgs {
    /// A planning problem in JSON
    problem: PathBuf,
    /// Give up after expanding this many states
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    limit: u64,
    /// Search faster, for a plan that costs at most this many times the cheapest
    #[arg(long, value_name = "W", default_value_t = 1.0)]
    weight: f64,
}

pub(crate) fn run(PlanArgs { problem: path, limit, weight }: PlanArgs) -> Result<CommandOutput> {
    let mut problem = read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    problem.set_limits(Limits { expansions: limit, bytes: MEMORY }).set_weight(weight)?;
    let mut search = Search::new(problem);
    let end = search.finish();

    let (found, steps) = (end == Status::Found, Vec::from_iter(search.steps()));
    let (status, verdict) = match end {
        Status::Found if steps.is_empty() => ("found", "The goal is already met, at cost 0".into()),
        Status::Found => ("found", format!("Found a plan of cost {}", search.cost())),
        Status::Unsolvable => ("unsolvable", "Unsolvable: no plan reaches the goal".into()),
        Status::Limit(Bound::Expansions) => ("limit", "No answer within --limit".into()),
        _ => ("limit", format!("No answer within the limit of {} MiB", MEMORY >> 20)),
    };
    let mut lines = Vec::from_iter((1..).zip(&steps).map(|(at, step)| format!("{at:3}. {step}")));
    lines.push(format!("{verdict}. States expanded: {}.", count(search.expanded())));
    let json = json!({
        "status": status,
        "cost": found.then(|| number(search.cost())),
        "steps": steps,
        "expanded": search.expanded(),
    });
    Ok(CommandOutput::new(lines, json).answering(found))
}

fn read(path: &Path) -> Result<Problem<String>> {
    let bytes = fs::read(path)?;
    let text = decode(&bytes);
    ensure!(!text.contains('\0'), "it is not UTF-8 text; save it as UTF-8");
    let def: ProblemDef = serde_json::from_str(&text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).filter(|_| error.is_syntax());
        match line.and_then(word_processor_mark) {
            Some(advice) => anyhow!("line {}: {advice}", error.line()),
            None => anyhow!(error).context("it is not a problem in JSON"),
        }
    })?;
    Ok(def.build()?)
}

/// A whole cost is written without a fraction, for scripts that read it as an integer.
fn number(cost: f64) -> Value {
    let whole = cost as i64;
    if whole < i64::MAX && whole as f64 == cost { whole.into() } else { cost.into() }
}

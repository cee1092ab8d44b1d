use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use townsfolk_planner::{Bound, Limits, Problem, ProblemDef, Search, Status};

use crate::output::{Output, count};

/// Room for some fifteen million states of a small problem.
const MEMORY: u64 = 1 << 30;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A planning problem in JSON
    problem: PathBuf,
    /// Give up after expanding this many states
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    limit: u64,
    /// Search faster, for a plan that costs at most this many times the cheapest
    #[arg(long, value_name = "W", default_value_t = 1.0)]
    weight: f64,
}

pub(crate) fn run(Args { problem: path, limit, weight }: Args) -> Result<Output> {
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
    Ok(Output::new(lines, json).answering(found))
}

fn read(path: &Path) -> Result<Problem<String>> {
    let text = decode(fs::read(path)?)?;
    let def: ProblemDef = serde_json::from_str(&text).context("it is not a problem in JSON")?;
    Ok(def.build()?)
}

/// Windows editors begin a file with a byte order mark, and PowerShell writes UTF-16.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (units, []) => String::from_utf16(&Vec::from_iter(units.iter().copied().map(unit))).ok(),
        _ => None,
    };
    let text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    };
    match text {
        Some(text) if !text.contains('\0') => Ok(text),
        _ => bail!("it is not UTF-8 text; save it as UTF-8"),
    }
}

/// A whole cost is written without a fraction, for scripts that read it as an integer.
fn number(cost: f64) -> Value {
    let whole = cost as i64;
    if whole < i64::MAX && whole as f64 == cost { whole.into() } else { cost.into() }
}

//! Runs the cases with known answers, which live outside the repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use townsfolk_planner::{Limits, ProblemDef, Search, Status};

/// As far as `townsfolk plan` goes by default.
const LIMITS: Limits = Limits { expansions: 5_000_000, bytes: 1 << 30 };

pub(crate) fn run(dir: &Path) -> Result<()> {
    let mut verdicts = planning(&dir.join("planning"))?;
    verdicts.extend(crate::ties::verdicts(&dir.join("ties")));
    for (name, verdict) in &verdicts {
        match verdict {
            Ok(remark) => println!("ok     {name}: {remark}"),
            Err(fault) => println!("WRONG  {name}: {fault:#}"),
        }
    }
    let wrong = verdicts.iter().filter(|(_, verdict)| verdict.is_err()).count();
    ensure!(wrong == 0, "{wrong} of {} cases are wrong", verdicts.len());
    println!("{} cases are right", verdicts.len());
    Ok(())
}

/// Each problem that `expected.csv` lists, and how it went.
fn planning(dir: &Path) -> Result<Vec<(String, Result<String>)>> {
    let read = |name: &str| {
        let path = dir.join(name);
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    };
    let mut verdicts = Vec::new();
    for row in read("expected.csv")?.lines().skip(1).filter(|row| !row.trim().is_empty()) {
        let (name, cost) = row.split_once(',').with_context(|| format!("`{row}` has no cost"))?;
        let optimum = match cost.trim() {
            "unsolvable" => None,
            cost => Some(cost.parse().with_context(|| format!("`{row}` has no cost"))?),
        };
        verdicts.push((name.to_owned(), read(name).and_then(|text| solve(&text, optimum))));
    }
    ensure!(!verdicts.is_empty(), "expected.csv lists no problems");
    Ok(verdicts)
}

fn solve(text: &str, optimum: Option<f64>) -> Result<String> {
    let mut problem = serde_json::from_str::<ProblemDef>(text)?.build()?;
    problem.set_limits(LIMITS);
    let mut search = Search::new(problem);
    let answer = match (search.finish(), optimum) {
        (Status::Unsolvable, None) => "unsolvable".to_owned(),
        (Status::Found, Some(optimum)) => {
            let cost = replay(&serde_json::from_str(text)?, search.steps().map(String::as_str))?;
            let is_near = |other: f64| (cost - other).abs() <= 1e-9 * cost;
            ensure!(is_near(search.cost()), "it costs {cost}, but claims {}", search.cost());
            ensure!(is_near(optimum), "it costs {cost}, and the optimum is {optimum}");
            format!("cost {cost}")
        }
        (status, Some(optimum)) => bail!("{status:?}, but there is a plan of cost {optimum}"),
        (status, None) => bail!("{status:?}, but it is unsolvable"),
    };
    Ok(format!("{answer}, {} expanded", search.expanded()))
}

/// What `steps` cost, if they reach the goal. It works on the JSON, and shares nothing with the planner.
fn replay<'a>(problem: &Value, steps: impl Iterator<Item = &'a str>) -> Result<f64> {
    fn literals(map: &Value) -> impl Iterator<Item = (&str, bool)> {
        map.as_object().into_iter().flatten().map(|(fact, value)| (fact.as_str(), value == true))
    }
    let check = |state: &BTreeSet<&str>, map: &Value, whose: &str| {
        literals(map).try_for_each(|(fact, value)| {
            ensure!(state.contains(fact) == value, "{whose} needs `{fact}` to be {value}");
            Ok(())
        })
    };
    let list = |key| problem[key].as_array().into_iter().flatten();
    let (mut state, mut cost) = (BTreeSet::from_iter(list("init").filter_map(Value::as_str)), 0.0);
    for step in steps {
        let action = list("actions").find(|action| action["name"] == step);
        let action = action.with_context(|| format!("`{step}` is not an action"))?;
        check(&state, &action["pre"], step)?;
        for (fact, value) in literals(&action["effect"]) {
            if value {
                state.insert(fact);
            } else {
                state.remove(fact);
            }
        }
        cost += action["cost"].as_f64().with_context(|| format!("`{step}` has no cost"))?;
    }
    check(&state, &problem["goal"], "the goal")?;
    Ok(cost)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOOR: &str = r#"{"init": ["locked"], "goal": {"open": true}, "actions": [
        {"name": "unlock", "cost": 2, "pre": {}, "effect": {"locked": false}},
        {"name": "push", "cost": 0.5, "pre": {"locked": false}, "effect": {"open": true}}]}"#;

    #[test]
    fn a_plan_that_does_not_work_is_caught() {
        let replay = |steps: &[&str]| {
            replay(&serde_json::from_str(DOOR).unwrap(), steps.iter().copied())
                .map_err(|fault| fault.to_string())
        };
        assert_eq!(replay(&["unlock", "push"]), Ok(2.5));
        assert_eq!(replay(&["push"]).unwrap_err(), "push needs `locked` to be false");
        assert_eq!(replay(&["unlock"]).unwrap_err(), "the goal needs `open` to be true");
        assert_eq!(replay(&["kick"]).unwrap_err(), "`kick` is not an action");
    }

    #[test]
    fn only_the_known_answer_passes() {
        assert!(solve(DOOR, Some(2.5)).is_ok());
        assert!(solve(DOOR, Some(2.0)).is_err());
        assert!(solve(DOOR, None).is_err());
    }
}

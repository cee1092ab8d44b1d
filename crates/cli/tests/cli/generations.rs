//! Baking years, and reading what has come of them.

use serde_json::Value;

use crate::shell::Shell;

fn list(shell: &Shell, line: &str) -> Vec<Value> {
    shell.json(line).as_array().expect("a list").clone()
}

#[test]
fn a_bake_of_years_that_is_stopped_and_resumed_gives_the_same_world() {
    let shell = Shell::new();
    let whole = shell.json("bake --years 7 --days 0.5 --out whole");
    shell.text("bake --years 2.4 --threads 1 --out parts");
    let parts =
        shell.json("bake --from parts --years 4.6 --days 0.5 --memory-budget 64KiB --out parts");
    assert!(
        whole["state_hash"].is_string() && whole["state_hash"] == parts["state_hash"],
        "{whole} {parts}"
    );
}

#[test]
fn the_census_the_chronicle_and_the_stories_tell_of_the_same_people() {
    let shell = Shell::new();
    shell.text("bake --years 30 --out w");
    let people = list(&shell, "census w");
    let natives = Vec::from_iter(people.iter().filter(|it| it["born"].as_f64() > Some(0.0)));
    let births = list(&shell, "chronicle w --kind birth");
    assert!(
        natives.len() > 15
            && births.len() == natives.iter().filter(|it| it["mother"].is_string()).count()
    );

    let dead = people.iter().find(|it| it["died"].is_number()).unwrap()["id"].as_str().unwrap();
    let theirs = list(&shell, &format!("chronicle w --who {dead} --kind death"));
    assert_eq!((theirs.len(), &theirs[0]["victim"]), (1, &Value::from(dead)));
    let late = list(&shell, "chronicle w --since 365d");
    assert!(!late.is_empty() && late.iter().all(|it| it["year"].as_f64() >= Some(29.0)));

    let stories = list(&shell, "stories w");
    let cast = Vec::from_iter(stories.iter().flat_map(|it| it["people"].as_array().unwrap()));
    assert!(!cast.is_empty() && cast.iter().all(|who| people.iter().any(|it| it["id"] == **who)));

    let (gedcom, dot) = (shell.text("census w --tree gedcom"), shell.text("census w --tree dot"));
    assert_eq!(gedcom.lines().filter(|line| line.ends_with(" INDI")).count(), people.len());
    assert_eq!(dot.matches("[label=").count(), people.len());
    assert!(gedcom.contains("1 NAME Tam /Ashdown/") && gedcom.ends_with("0 TRLR\n"));
}

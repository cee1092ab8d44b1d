//! Variables, orders and a changing map, as scenarios and the other commands show them.

use std::fs;

use serde_json::json;

use crate::shell::Shell;

/// Ann paints the gate, sees to the map, and then settles down to a long deed.
const YARD: &str = r#"
[var]
weather = { of = "world", type = ["fair", "rain"] }
coats = { of = "place", type = "number", range = [0, 3] }

[concept]
spot = {}

[place]
yard = { name = "the yard", kind = "spot" }
gate = { name = "the gate", kind = "spot", routes = { yard = "2m" } }
shed = { name = "the shed", kind = "spot", routes = { yard = "2m" } }

[deed]
paint = { takes = ["$it: place"], says = "paints { $it }", lasts = "10m", effects = ["add(coats($it), 1)"] }
wreck = { name = "wrecks the shed", lasts = "10m", effects = ["destroy(shed)"] }
raise = { name = "raises a hut", lasts = "10m", effects = ["build(spot, 'the hut', 1m)"] }
admire = { takes = ["$it: place"], says = "admires { $it }", lasts = "3d", when = ["coats($it) > 0"] }

[task]
chores = { do = ["go(gate)", "paint(gate)", "go(yard)", "perform(wreck)", "perform(raise)", "admire(gate)"] }
rest = { takes = ["$span: time"], do = ["wait($span)"] }

[archetype]
painter = { routine = [{ at = "00:00", goal = "chores", weight = 1 }] }
idler = {}

[person]
ann = { name = "Ann", archetype = "painter", home = "yard" }
bo = { name = "Bo", archetype = "idler", home = "yard" }
"#;

/// The exit code and the output of a scenario in the yard. Its first step is on line 3.
fn scenario(steps: &[&str], flags: &str) -> (Option<i32>, String) {
    let shell = Shell::new();
    let steps = String::from_iter(steps.iter().map(|step| format!("[[step]]\n{step}\n")));
    fs::write(shell.path("s.toml"), format!("[scene]\n\n{steps}{YARD}")).expect("a file");
    let output = shell.run(&format!("test s.toml{flags}"));
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[test]
fn a_mistake_in_a_step_gets_its_line_and_a_likely_fix() {
    for (step, fix) in [
        ("set = { var = 'wether', to = 'rain' }", "did you mean `weather`?"),
        ("set = { var = 'weather', to = 'snow' }", "one of `fair`, `rain`"),
        ("set = { var = 'coats', to = 1 }", "say which with `of`"),
        ("set = { var = 'coats', of = 'ann', to = 1 }", "is a variable of a place"),
        ("close = 'shad'", "did you mean `shed`?"),
        ("open = 'shed'", "this step does nothing"),
        ("restore = ['yard', 'shed']", "this step does nothing"),
        ("cut = ['gate', 'shed']", "from `gate` they lead to `yard`"),
        ("cut = 'gate'", "the two ends of a route"),
        ("build = { key = 'x', kind = 'spot', routes = {} }", "needs a route"),
        ("build = { key = 'x', kind = 'spott', routes = { yard = '1m' } }", "did you mean `spot`?"),
        ("set_archetype = { who = 'bo', to = 'paintr' }", "did you mean `painter`?"),
        ("set_home = { who = 'anne', to = 'shed' }", "did you mean `ann`?"),
        ("order = { who = 'bo', task = 'chore' }", "did you mean `chores`?"),
        ("order = { who = 'bo', task = 'rest' }", "`rest` takes (time)"),
        ("order = { who = 'bo', task = 'rest', with = [3] }", "takes a time"),
        ("cancel = 'rest'", "no earlier order `rest`"),
        ("move = { to = 'gate' }", "either a `thing` or `who`"),
        ("expect = { at = 'gate' }", "only `var` and `order` need no `who`"),
        ("expect = { var = { name = 'weather', is = 'snow' } }", "one of `fair`, `rain`"),
        ("expect = { var = { name = 'weather', above = 1 } }", "is not a number"),
        ("expect = { who = 'bo', failures = {} }", "needs `at_most`"),
        ("expect = { who = 'bo', at = 'yard', in_last = '1h' }", "needs `did` or `failures`"),
    ] {
        let (code, text) = scenario(&[step, "expect = { who = 'bo', at = 'yard' }"], "");
        assert!(
            code == Some(2) && text.contains("s.toml:3") && text.contains(fix),
            "{step}: {text}"
        );
    }
}

#[test]
fn each_condition_fails_when_it_is_not_so_and_says_what_is() {
    let missed = [
        ("var = { name = 'weather', is = 'rain' }", "weather was fair"),
        (
            "who = 'bo', believes_var = { name = 'coats', of = 'gate', above = 0 }",
            "believed coats(gate) to be 0",
        ),
        ("who = 'bo', believes_open = 'shed'", "believed that the shed is in ruins"),
        ("who = 'bo', believes_barred = ['yard', 'gate']", "believe yard to gate barred"),
        ("who = 'bo', with = 'cy'", "was at yard, and cy at gate"),
        ("who = 'bo', lives_at = 'gate'", "lived at yard"),
        ("who = 'bo', works_at = 'yard'", "worked at gate"),
        ("who = 'bo', failures = { at_least = 1 }", "had 0 such failures"),
        ("who = 'ann', did = 'paints', in_last = '10m'", "never got to \"paints\""),
        ("order = { id = 'rest', is = 'open' }", "it was `done`"),
    ];
    let expectations = missed.map(|(conditions, _)| format!("expect = {{ {conditions} }}"));
    let mut steps = vec![
        "spawn = { key = 'cy', archetype = 'idler', at = 'gate' }",
        "set_work = { who = 'bo', to = 'gate' }",
        "order = { who = 'bo', task = 'rest', with = ['5m'] }",
        "live = '1h'",
    ];
    steps.extend(expectations.iter().map(String::as_str));
    let (code, text) = scenario(&steps, "");
    assert_eq!((code, text.matches(": expected ").count()), (Some(1), missed.len()), "{text}");
    assert!(missed.iter().all(|(_, fact)| text.contains(fact)), "{text}");
}

#[test]
fn someone_who_is_spawned_has_a_diary_which_tells_what_their_deeds_change() {
    let steps = [
        "spawn = { key = 'cy', name = 'Cy', archetype = 'painter', at = 'gate' }",
        "dies = 'ann'",
        "live = '1h'",
        "expect = { who = 'cy', did = 'paints the gate' }",
    ];
    let (code, text) = scenario(&steps, " --diary cy");
    let told = [
        "Cy, from",
        "that leaves the gate: coats 1",
        "now the shed is in ruins",
        "the hut is built",
    ];
    assert!(code == Some(0) && told.iter().all(|line| text.contains(line)), "{text}");
    assert!(!text.contains("sees"), "what they did themselves is told once: {text}");
}

#[test]
fn why_inspect_and_report_show_variables_and_a_changed_map() {
    let shell = Shell::new();
    fs::create_dir(shell.path("yard")).unwrap();
    fs::write(shell.path("yard/yard.toml"), YARD).unwrap();
    assert!(shell.run("bake yard --days 0 --out start").status.success());
    shell.text("report start --out page.html");
    let page = String::from_utf8(shell.read("page.html")).unwrap();
    assert!(page.contains(r#""name":"the hut""#) && page.contains("the shed (in ruins)"));
    assert!(page.contains("The gate: coats 1") && !page.contains("Property"));

    assert!(shell.run("bake yard --days 1 --out w").status.success());
    let (summary, why) = (shell.json("inspect w"), shell.json("why w ann"));
    assert_eq!(summary["vars"], json!({ "weather": "fair" }));
    assert_eq!(summary["obstacles"], json!([{ "kind": "destroyed", "places": ["shed"] }]));
    assert_eq!([&why["deed"], &why["arguments"]], [&json!("admire"), &json!(["the gate"])]);
    assert_eq!([&why["premises"][0]["var"], &why["obstacles"][0]["kind"]], ["coats", "destroyed"]);
    let beliefs = shell.json("inspect w ann")["beliefs"].as_array().unwrap().clone();
    let has = |from: &str, to: &str| beliefs.iter().any(|it| it["from"] == from && it["to"] == to);
    assert!(has("the gate", "coats 1") && has("the shed", "in ruins"), "{beliefs:?}");
}

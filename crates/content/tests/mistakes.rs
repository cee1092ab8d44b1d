//! A designer's mistakes in variables, the calendar, conditions, deeds, exchanges and generations, and what is said about each.

use std::fs;
use std::path::Path;

use townsfolk_content::Content;

const BASE: &str = r#"
[concept]
house = {}
chest = {}
theft = { is_a = "event" }

[var]
raining = { of = "world", type = "bool" }
wounds = { of = "person", type = "number", range = [0, 10] }
colour = { of = "thing", type = ["red", "blue", "green"] }
trapped = { of = "thing", type = "bool", known = "by_no_one" }

[need]
hunger = { rises = "9h", goal = "meal" }

[deed]
eat = { lasts = "20m", satisfies = { hunger = 1 } }
heal = { takes = ["$who: person"], lasts = "20m", effects = ["add(wounds($who), -1)"] }

[task]
meal = { do = ["eat"] }

[place]
cottage = { kind = "house" }

[thing]
strongbox = { kind = "chest", at = "cottage" }

[archetype.smith]

[person]
flynn = { archetype = "smith", home = "cottage" }
"#;

/// Each is the second file of a folder.
const TABLES: &[&str] = &[
    "[var.v]\nof = 'npc'\ntype = 'bool'",
    "[var.v]\nof = 'person'\ntype = 'int'",
    "[var.v]\nof = 'global'\ntype = 'boolean'\n[task.t]\nwhen = ['v', 'v == true']\ndo = ['eat']",
    "[var.v]\ntype = 'bool'",
    "[var.v]\nof = 'person'\ntype = 'bool'\nknown = 'everyone'",
    "[var.v]\nof = 'world'\ntype = 'bool'\nknown = 'on_sight'",
    "[var.v]\nof = 'thing'\ntype = 'bool'\nknown = 'by_all'",
    "[var.v]\nof = 'person'\ntype = 'bool'\ndefault = 0",
    "[var.v]\nof = 'person'\ntype = ['calm', 'wild']\ndefault = 'clam'",
    "[var.v]\nof = 'person'\ntype = ['calm', 'Calm']",
    "[var.v]\nof = 'person'\ntype = 'number'\nrange = [10, 0]",
    "[var.v]\nof = 'person'\ntype = 'number'\nrange = [0, 5]\ndefault = 9",
    "[var.open]\nof = 'place'\ntype = 'bool'",
    "[person.ann]\narchetype = 'smith'\nhome = 'cottage'\nvars = { wonds = 2 }",
    "[person.ann]\narchetype = 'smith'\nhome = 'cottage'\nvars = { wounds = '2' }",
    "[person.ann]\narchetype = 'smith'\nhome = 'cottage'\nvars = { wounds = 50 }",
    "[person.ann]\narchetype = 'smith'\nhome = 'cottage'\nvars = { colour = 'red' }",
    "[place.hut]\nkind = 'house'\nvars = { raining = true }",
    "[thing.box]\nkind = 'chest'\nat = 'cottage'\nvars = { colour = 'gren' }",
    "[[memories]]\nwho = 'flynn'\nremembers = [{ thing = 'strongbox', vars = { trapped = true } }]",
    "[calendar]\nweek = ['one', 'two', 'one']",
    "[calendar]\nseasons = ['wet', 'dry']",
    "[calendar]\nseasons = [{ key = 'wet', days = 0 }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', days = ['Sunday'] }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', days = ['weekend'] }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', days = 'sun' }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', days = [] }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', seasons = ['fall'] }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', on_day = 0 }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'meal', on_day = 3, days = ['mon'] }]",
    "[archetype.a]\nroutine = [{ at = '10:00', goal = 'heal(flynn)' }]",
    "[place.shop]\nkind = 'house'\nopen = [{ from = '9am', to = '17:00' }]",
    "[place.shop]\nkind = 'house'\nopen = [{ from = '09:00' }]",
    "[place.shop]\nkind = 'house'\nopen = '09:00-17:00'",
    "[deed.d]\ntakes = ['who']",
    "[deed.d]\ntakes = ['$who: persn']",
    "[deed.d]\ntakes = ['$how: emotion']",
    "[deed.d]\ntakes = ['$a: person', '$b: person', '$c: person', '$d: person', '$e: person']",
    "[deed.d]\ntakes = ['$who: person']\nsays = 'tends to $who'",
    "[deed.d]\ntakes = ['$who: person']\nsays = 'tends to { who }'",
    "[deed.d]\ntakes = ['$who: person']\nsays = 'tends to { $whom }'",
    "[deed.d]\nfollows = true",
    "[deed.d]\nwhen = ['chance(0.5)']",
    "[deed.d]\neffect = ['set(raining, true)']",
    "[deed.d]\noutcome = [{ chance = 0.8 }, { chance = 0.4 }]",
    "[deed.d]\noutcome = [{ chance = 80 }]",
    "[deed.d]\noutcome = [{ effects = [] }, { chance = 0.2 }]",
    "[deed.d]\neffects = ['build(house, Hut, 2m)', 'set_home(me, $built)']",
    "[task.heal]\ntakes = ['$who: person']\ndo = ['heal($who)']",
    "[task.t]\nfor_each = 'friends()'\ndo = ['eat']",
    "[task.t]\nfor_each = '$who in sees()'\ndo = ['eat']",
    "[task.t]\nfor_each = '$who in friends()'\nuntil = 'time_up'\ndo = ['eat']",
];

/// These three lists are of calls in which `$who` is a person and `$box` is a thing.
const CONDITIONS: &[&str] = &[
    "rainning",
    "raining = true",
    "!raining",
    "raining == yes",
    "raining > 0",
    "raining(here)",
    "raining and alone",
    "wounds($who)",
    "wounds > 0",
    "wonds($who) > 0",
    "wounds(who) > 0",
    "wounds($box) > 0",
    "wounds(flinn) > 0",
    "wounds($who) >",
    "wounds($who) > 50",
    "wounds($who) == true",
    "wounds($who) == colour($box)",
    "0 < wounds($who)",
    "colour($box) == gren",
    "colour(chest) == red",
    "trapped($box)",
    "anger > 0.5",
    "hunger > 0.5",
    "mood(angr) > 0.5",
    "mood(anger) > 80",
    "regard($who) < -50",
    "sees($who) == true",
    "here == cottage",
    "$who > flynn",
    "weekday",
    "weekday == saturday",
    "season == fall",
    "clock > 9",
    "between(21:00)",
    "knows_of(chest)",
    "friends",
];

const STEPS: &[&str] = &[
    "heal",
    "heal($box)",
    "hael($who)",
    "perform(heal)",
    "set(raining, true)",
    "go(house)",
    "go(cotage)",
    "plan_to(hael($who))",
    "plan_to(wounds($who))",
    "plan_to(raining, alone)",
    "plan_to_do(heal, home)",
];

const EFFECTS: &[&str] = &[
    "wounds($who) -= 1",
    "raining = true",
    "set(raining)",
    "set(raining, 1)",
    "set(wounds, 0)",
    "set(wonds($who), 0)",
    "set(wounds($who), 50)",
    "set(colour($box), gren)",
    "add(colour($box), 1)",
    "nudge($who, 0.1)",
    "nudge($who, like, 0.1)",
    "nudge($who, likes, 10)",
    "stir($who, angry, 0.5)",
    "pay(3, $who)",
    "give($who, $box)",
    "cause(chest)",
    "build(theft, 'the hut', 2m)",
    "set_home(me, $built)",
    "set_archetype($who, smiht)",
    "go(home)",
];

/// Each is the body of `[exchange.x]`, beside an exchange `repay` that takes a number.
const EXCHANGES: &[&str] = &[
    "accepted = []",
    "roles = ['$asker']\naccept = [{ weight = 1 }]",
    "roles = ['asker', 'other']\naccept = [{ weight = 1 }]",
    "roles = ['$a', '$a']\naccept = [{ weight = 1 }]",
    "roles = ['$a', '$b', '$c', '$d', '$e', '$f']\naccept = [{ weight = 1 }]",
    "takes = ['$other: number']\naccept = [{ weight = 1 }]",
    "says = '{ $asker } begs'\naccept = [{ weight = 1 }]",
    "again_after = '100d'\naccept = [{ weight = 1 }]",
    "when = ['chance(0.5)']\naccept = [{ weight = 1 }]",
    "accept = [{ if = 'likes($asker)' }]",
    "accept = [{ when = 'likes($asker)', weight = 1 }]",
    "accept = [{ if = 'likes($who)', weight = 1 }]",
    "accept = [{ weight = nan }]",
    "accept = [{ weight = 1, times = '2' }]",
    "accept = [{ weight = 1, times = 'likes($asker)' }]",
    "accept = [{ weight = 1, for = '$asker' }]",
    "accept = [{ weight = 1, if = 'trapped(strongbox)' }]",
    "accept = [{ weight = 1, if = 'agreed(repy, $asker)' }]",
    "accept = [{ weight = 1, if = 'agreed(repay, 2d, $asker)' }]",
    "accept = [{ weight = 1, if = 'witnessed(theft)' }]",
    "accept = [{ weight = 1 }]\naccepted = ['$who: pay($asker, 1)']",
    "accept = [{ weight = 1 }]\naccepted = ['promise(repay, 7d)']",
    "accept = [{ weight = 1 }]\naccepted = ['promise(heal($other), 7d)']",
    "accept = [{ weight = 1 }]\naccepted = ['promise(repay($other, 1))']",
    "accept = [{ weight = 1 }]\naccepted = ['repay($other, 1)', 'x($other)']",
    "accept = [{ weight = 1 }]\neffects = ['x($other)']",
    "accept = [{ weight = 1 }]\nbroken = ['promise(x($other), 1d)']",
    "accept = [{ weight = 1 }]\n[deed.x]",
    "accept = [{ weight = 1 }]\n[task.t]\nmethod = [{ pick = '$who in promised(repay)', do = ['eat'] }]",
];

const GENERATIONS: &[&str] = &[
    "[history]\nchats = -1",
    "[history]\nleaves_out = ['baby']",
    "[[history.habit]]\na_year = 1\ndo = 'eat'",
    "[[history.habit]]\na_year = 1\ndo = 'confront($who, event)'",
    "[life]\nstages = []",
    "[chronicle]\nmost = 4000000000",
    "[story.s]\nbeats = [{ kinds = ['event'] }]",
    "[story.s]\nbeats = [{ kinds = ['event'], by = 'one' }, { kinds = [], about = 2 }]",
    "[story.s]\nbeats = [{ kinds = ['event'], by_child_of = '$one' }, { kinds = ['evnt'] }]",
];

const REPAY: &str = "[exchange.repay]\ntakes = ['$coins: number']\naccept = [{ weight = 1 }]";

fn with_call(table: &str, field: &str, call: &str, rest: &str) -> String {
    format!("[{table}]\ntakes = ['$who: person', '$box: thing']\n{field} = [\"{call}\"]\n{rest}")
}

fn with_condition(condition: &str) -> String {
    with_call("task.t", "when", condition, "do = ['eat']")
}

/// The errors that `text` gets, or else its warnings.
fn said_of(text: &str) -> String {
    match Content::from_files([("base.toml", BASE), ("a.toml", text)]) {
        Ok(content) => content.warnings().iter().map(|it| format!("warning: {it}")).collect(),
        Err(error) => error.to_string(),
    }
}

/// `WRITE_SPECIMEN=1` writes the messages afresh, to be read before they are committed.
#[test]
fn each_mistake_gets_its_file_its_line_and_a_likely_fix() {
    let tables = TABLES.iter().chain(GENERATIONS).map(|text| (*text, (*text).to_owned()));
    let conditions = CONDITIONS.iter().map(|call| (*call, with_condition(call)));
    let steps = STEPS.iter().map(|call| (*call, with_call("task.t", "do", call, "")));
    let effects = EFFECTS.iter().map(|call| (*call, with_call("deed.d", "effects", call, "")));
    let exchanges = EXCHANGES.iter().map(|body| (*body, format!("[exchange.x]\n{body}\n{REPAY}")));
    let mut messages = String::new();
    for (mistake, text) in tables.chain(conditions).chain(steps).chain(effects).chain(exchanges) {
        let said = said_of(&text);
        assert!(said.contains("a.toml:") && !said.contains("base.toml"), "{mistake}: {said}");
        messages += &format!("{mistake}\n==> {said}\n\n");
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes.txt");
    if std::env::var_os("WRITE_SPECIMEN").is_some() {
        fs::write(&path, &messages).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap().lines().eq(messages.lines()), "{messages}");
}

#[test]
fn what_only_looks_like_a_mistake_loads() {
    for condition in [
        "me == $who",
        "flynn != $who",
        "Colour($box) == 'Red'",
        "wounds($who)>=10",
        "wounds($who) > wounds(me)",
        "regard($who) > -1",
        "clock < 24:00",
    ] {
        assert_eq!(said_of(&with_condition(condition)), "", "{condition}");
    }
    assert_eq!(said_of("[task.heal]\ndo = ['perform(heal, flynn)']"), "");
    assert_eq!(said_of("[deed.d]\ntakes = ['$who: person']\nsays = 'pays {$who} $5'"), "");
}

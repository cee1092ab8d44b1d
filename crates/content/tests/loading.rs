//! Ordinary mistakes in content, and what is said about them.

use std::path::Path;

use rand::RngExt;
use townsfolk_content::Content;
use townsfolk_core::{Purpose, Rng};
use townsfolk_mind::{Aim, DeedEffect, Measure, Query, Test, Verb};

const BASE: &str = r#"
[concept]
house = {}
hammer = {}
[place.cottage]
kind = "house"
[task.get]
takes = ["$what: kind"]
do = ["search($what)"]
[archetype.smith]
[person.flynn]
archetype = "smith"
home = "cottage"
"#;

#[track_caller]
fn check(text: &str, expected: &str) {
    let error =
        Content::from_files([("base.toml", BASE), ("a.toml", text)]).expect_err("a mistake");
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    check(
        "[thing.x]\nkind = 'hamer'\nat = 'cottage'",
        "a.toml:2: there is no concept `hamer`; did you mean `hammer`?",
    );
    check(
        "[task.t]\ndo = ['serch(hammer)']",
        "a.toml:2: there is no action or task `serch`; did you mean `search`?",
    );
    check(
        "[task.t]\ntakes = ['$who: person']\ndo = ['seek($whom)']",
        "a.toml:3: there is no variable `$whom`; did you mean `$who`?",
    );
}

#[test]
fn every_problem_is_reported_in_one_run() {
    check(
        "[person.x]\narchetype = 'wizard'\nhome = 'tower'\nlikes = { flynn = 2 }",
        "the content has 3 problems:
  a.toml:2: there is no archetype `wizard`
  a.toml:3: there is no place `tower`
  a.toml:4: a weight must be from -1 to 1, not 2",
    );
}

#[test]
fn calls_are_type_checked() {
    check("[task.t]\ndo = ['get']", "a.toml:2: `get` takes a kind, but is given 0");
    check(
        "[task.t]\ntakes = ['$x: kind']\ndo = ['go($x)']",
        "a.toml:3: `$x` is a kind, but a place is needed here",
    );
    check(
        "[task.t]\ndo = ['get(hammer']",
        "a.toml:2: cannot read `get(hammer`; write it like `name(first, second)`",
    );
    check(
        "[[task.t.method]]\npick = '$x in remembered(hammer)'",
        "a.toml:2: `remembered` gives a thing and a place, so name one variable for each",
    );
    check("[task.t]\nuntil = 'time_up'", "a.toml:1: the task `t` needs either `do` or methods");
}

#[test]
fn nan_and_numbers_out_of_range_are_refused() {
    check("[memory]\nscale = nan", "a.toml:2: `scale` must be from 0 to 10, not NaN");
    check(
        "[thing.x]\nkind = 'hammer'\nat = 'cottage'\ncondition = nan",
        "a.toml:4: `condition` must be from 0.01 to 1, not NaN",
    );
    check("[[task.t.method]]\nwhen = ['chance(NaN)']", "a.toml:2: `NaN` is not a number");
    check(
        "[[task.t.method]]\nwhen = ['chance(-1)']",
        "a.toml:2: `-1` is not a number of 0 or more",
    );
    check("[deed.d]\nlasts = '0m'", "a.toml:2: `0m` is no time at all");
    check(
        "[archetype.a]\nroutine = [{ at = '25:00', goal = 'get(hammer)' }]",
        "a.toml:2: write a time of day like `07:30`, not `25:00`",
    );
}

#[test]
fn contradictions_are_refused() {
    check("[concept.hammer]", "a.toml:1: the concept `hammer` is already defined in base.toml");
    check(
        "[concept.a]\nis_a = 'a'",
        "a.toml:1: `is_a` goes round in a circle from `a`, or is 16 deep",
    );
    check(
        "[place]\na = { kind = 'house', routes = { b = '1m' } }\nb = { kind = 'house', routes = { a = '2m' } }",
        "a.toml:3: `a` gives this route as 1m",
    );
}

#[test]
fn bad_toml_and_unknown_fields_give_their_line() {
    for text in ["\n\n[place.x\n", "\n[place.x]\nknid = 'house'"] {
        let error = Content::from_files([("a.toml", text)]).unwrap_err();
        assert_eq!(error.problems()[0].line, Some(3), "{error}");
    }
}

#[test]
fn bad_fluent_gives_its_line() {
    let error =
        Content::from_files([("base.toml", BASE), ("a.ftl", "fine = yes\n\nbroken = { $who")])
            .unwrap_err();
    assert_eq!((error.problems()[0].file.as_str(), error.problems()[0].line), ("a.ftl", Some(3)));
}

#[test]
fn the_embedded_village_is_its_folder() {
    let folder =
        Content::from_folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("village")).unwrap();
    assert!(
        format!("{:?}", folder.definitions()) == format!("{:?}", Content::village().definitions())
    );
    assert_eq!(folder.warnings(), []);
}

#[test]
fn files_saved_on_windows_mean_the_same() {
    let windows = Content::village_files()
        .map(|(name, text)| (name, format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert!(
        format!("{:?}", Content::from_files(windows).unwrap())
            == format!("{:?}", Content::village())
    );
}

#[test]
fn a_folder_that_is_missing_empty_or_not_text_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let message = |path: &Path| Content::from_folder(path).unwrap_err().to_string();
    assert!(message(&folder.path().join("nowhere")).contains("nowhere: cannot read this folder"));
    assert!(message(folder.path()).ends_with("there is no .toml file in this folder"));
    std::fs::write(folder.path().join("a.toml"), b"[\0a\0]\0").unwrap();
    assert!(
        message(folder.path())
            .ends_with("a.toml: this is not text that can be read; save it as UTF-8")
    );
}

#[test]
fn a_village_with_lines_lost_or_swapped_loads_or_says_where_it_is_wrong() {
    let mut refused = 0;
    for seed in 0..150 {
        let mut rng = Rng::new(seed, 0, Purpose::Whim, 0);
        let mut files = Vec::from_iter(
            Content::village_files().map(|(name, text)| (name, Vec::from_iter(text.lines()))),
        );
        let file = rng.random_range(0..files.len());
        let lines = &mut files[file].1;
        let (one, other) = (rng.random_range(0..lines.len()), rng.random_range(0..lines.len()));
        lines.swap(one, other);
        lines.remove(rng.random_range(0..lines.len()));
        if let Err(error) =
            Content::from_files(files.iter().map(|(name, lines)| (name, lines.join("\n"))))
        {
            assert!(error.problems().iter().all(|problem| problem.line.is_some()), "{error}");
            refused += 1;
        }
    }
    assert!((50..150).contains(&refused), "{refused}");
}

#[test]
fn the_reference_lists_every_word() {
    let reference = [
        include_str!("../../../docs/content.md"),
        include_str!("../../../docs/conditions.md"),
        include_str!("../../../docs/deeds.md"),
    ]
    .concat();
    let names = (Test::ALL.iter().map(|word| word.name))
        .chain(Query::ALL.iter().map(|word| word.name))
        .chain(Verb::ALL.iter().map(|word| word.name))
        .chain(Aim::ALL.iter().map(|word| word.name))
        .chain(Measure::ALL.iter().map(|word| word.name))
        .chain(DeedEffect::ALL.iter().map(|word| word.name));
    for name in names {
        assert!(
            [format!("`{name}("), format!("`{name}`")].iter().any(|form| reference.contains(form)),
            "{name}"
        );
    }
}

#[test]
fn mistakes_in_ties_and_groups_are_named() {
    check(
        "[group]\na = { within = ['b'] }\nb = { within = ['a'] }",
        "a.toml:3: groups cannot go round in a circle: b is in a is in b",
    );
    check(
        "[group.g]\nties = { likse = { flynn = 1 } }",
        "a.toml:2: there is no kind of tie `likse`; did you mean `likes`?",
    );
    check(
        "[group.g]\nmembers = ['flyn']",
        "a.toml:2: there is no person, group, thing, place or concept `flyn`; did you mean `flynn`?",
    );
    check("[group.g]\nwithin = ['flynn']", "a.toml:2: there is no group `flynn`");
    check("[group.flynn]", "a.toml:1: `flynn` is a person; give the group another key");
    check(
        "[tie.member]\nwarmth = 1",
        "a.toml:1: the kind `member` is built in, and cannot be changed",
    );
    check("[social]\ngullibility = nan", "a.toml:2: `gullibility` must be from 0 to 1, not NaN");
    check("[manners]\nchat = { member = 0.1 }", "a.toml:2: `member` cannot be moved by steps");
    check(
        "[concept.x]\nfatal = true",
        "a.toml:1: `moves` and `fatal` are for kinds of event, and `x` is not one",
    );
}

#[test]
fn a_file_of_ties_has_its_bad_rows_named() {
    let errors =
        |text| Content::from_files([("base.toml", BASE), ("t.csv", text)]).unwrap_err().to_string();
    assert_eq!(
        errors("from,to,kind,weight\nflynn,cottage,likes,1\nflynn,hammer,likes,3"),
        "t.csv:3: `weight` must be from -1 to 1, not 3; or give the sheet a `scale` under [sheet.t] in a TOML file"
    );
    assert_eq!(
        errors("from,to,kind\nflynn,cottage,adores\nflynn,cottage,likes\nzed,cottage,likes"),
        "the content has 2 problems:\n  t.csv:2: there is no kind of tie `adores`\n  t.csv:4: there is no person, group, thing, place or concept `zed`"
    );
}

#[test]
fn a_role_that_names_what_does_not_exist_is_refused() {
    let role = |body: &str, expected: &str| {
        check(
            &format!("[concept.blow]\nis_a = 'event'\n[role.r]\ngoal.g = {{}}\n{body}"),
            &format!("a.toml:5: {expected}"),
        )
    };
    role(
        "value.v = { against = 'blow', upset = { angre = 1 } }",
        "there is no emotion `angre`; did you mean `anger`?",
    );
    role(
        "value.v = { against = 'blow', state = { honor = 1 } }",
        "there is no emotion, trait or need `honor`; did you mean `honour`?",
    );
    role(
        "value.v = { against = 'blows' }",
        "there is no consequence or kind of event `blows`; did you mean `blow`?",
    );
    role("value.v = { against = 'blow', casts = 'foe' }", "there is no role `foe`");
    role("value.v = { against = 'blow', weight = nan }", "`weight` must be from 0 to 1, not NaN");
    role("value.v = {}", "`v` needs either `against` or `for`");
    role(
        "action.a = { goal = 'g', do = 'gett(hammer)' }",
        "there is no task `gett`; did you mean `get`?",
    );
    role("action.a = { goal = 'h', do = 'get(hammer)' }", "there is no goal `h`");
    role(
        "action.a = { goal = 'g', do = 'get(hammer)', restores = { powr = 1 } }",
        "there is no trait `powr`; did you mean `power`?",
    );
    role(
        "action.a = { goal = 'g', do = 'get(hammer)', counts_as = 'hammer' }",
        "`hammer` is not a kind of event",
    );
    check(
        "[role.a]\nemotion.envy = {}\n[role.b]\ngoal.g = { state = { envy = 1 } }",
        "a.toml:4: there is no emotion, trait or need `envy`",
    );
    check(
        "[temper]\ncomitment = 0",
        "a.toml:2: there is no part of a temper `comitment`; did you mean `commitment`?",
    );
    check("[task.flee]\ndo = []", "a.toml:1: `flee` is an instinct; give the task another name");
}

#[test]
fn a_wrong_threshold_or_way_of_coping_is_refused() {
    for (body, expected) in [
        (
            "goal.g = { at_least = { angre = 1 } }",
            "there is no emotion, trait or need `angre`; did you mean `anger`?",
        ),
        ("goal.g = { at_least = { anger = 2 } }", "`anger` must be from 0 to 1, not 2"),
        ("goal.g = { when = ['seez($target)'] }", "there is no test `seez`; did you mean `sees`?"),
        (
            "norm.n = { against = 'blow', at_least = { anger = 1 } }",
            "`at_least` and `when` are for a goal, and `n` is not one; move them to the goal that they should hold back",
        ),
        (
            "norm.n = { against = 'blow', gives_way = 0.5 }",
            "`n` causes no bad feeling, so it could never give way; give it an `upset` or a `remorse`",
        ),
        (
            "norm.n = { against = 'blow', upset = { anger = 1 }, gives_way = 2 }",
            "`gives_way` must be from 0 to 1, not 2",
        ),
        (
            "norm.n = { against = 'blow', recovers = '1d' }",
            "nothing is lost, so nothing `recovers`; add a `gives_way`",
        ),
    ] {
        check(
            &format!("[concept.blow]\nis_a = 'event'\n[role.r]\n{body}"),
            &format!("a.toml:4: {expected}"),
        );
    }
    check(
        "[concept.ale]\nleast_favour = 2",
        "a.toml:2: `least_favour` must be from -1 to 1, not 2",
    );
    check("[temper]\nnovelty = 2", "a.toml:2: `novelty` must be from 0 to 1, not 2");
}

#[test]
fn what_could_never_take_effect_is_refused() {
    for (text, message) in [
        ("[role.r]\nat = 'theft'", "2: `theft` is a kind of event, not of thing or place"),
        ("[need.n]\nrises = '1h'\ngoal = 'meal'\nseeks = 'theft'", "4: `theft` is a kind of event"),
        ("[role.r]\ngoal.g = { upset = { anger = 1 } }", "2: `g` is `against` nothing"),
        ("[emotion.order]", "1: `order` is a trait, and so cannot be an emotion too"),
        (
            "[need.fear]\nrises = '1h'\ngoal = 'meal'",
            "1: `fear` is an emotion, and so cannot be a need too",
        ),
        (
            "[renamed]\nroles = { a = 'friend' }",
            "2: there is no table `roles`; did you mean `role`?",
        ),
        ("[renamed.role]\nchum = 'freind'", "2: there is no role `freind`; did you mean `friend`?"),
        ("[renamed.role]\na = 'b'\nb = 'a'", "2: there is no role `b`"),
    ] {
        let error =
            Content::from_files(Content::village_files().chain([("more.toml", text)])).unwrap_err();
        assert!(error.to_string().contains(&format!("more.toml:{message}")), "{error}");
    }
}

#[test]
fn files_that_a_game_has_read_itself_are_chosen_and_decoded_as_a_folder_is() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let files = [
        ("town/b.toml", utf16("\u{feff}[concept.épée]")),
        ("town/a/z.toml", b"[concept.hoe]".to_vec()),
        ("town/.git/c.toml", b"[".to_vec()),
        ("town/~$ties.xlsx", vec![0]),
        ("town/test.toml", b"[scene]".to_vec()),
        ("town/ties.csv.import", vec![0]),
    ];
    let decoded = Content::decode_files(files).unwrap();
    let expected = [("town/a/z.toml", "[concept.hoe]"), ("town/b.toml", "[concept.épée]")];
    assert_eq!(decoded, expected.map(|(name, text)| (name.to_owned(), text.to_owned())));
}

//! Mods, limits, and text that is not content at all.

use rand::RngExt;
use townsfolk_content::Content;
use townsfolk_core::{Purpose, Rng};

fn stacked(mods: &[&str]) -> Result<Content, String> {
    let mods = mods.iter().map(|text| vec![("mod.toml", *text)]);
    Content::from_layers([Vec::from_iter(Content::village_files())].into_iter().chain(mods))
        .map_err(|error| error.to_string())
}

fn world(content: &Content) -> String {
    format!("{:?}", content.definitions())
}

#[test]
fn a_mod_changes_just_the_fields_that_it_gives_and_the_last_wins() {
    let edits = [
        ("lasts = \"200d\"", "lasts = \"9d\""),
        ("wenna = 0.8, brynn", "wenna = 0.1, brynn"),
        ("needs = [\"hunger\", \"rest\"]", "needs = [\"rest\"]"),
        ("garths_hoe = ", "# "),
    ];
    let edited = Content::village_files().map(|(name, text)| {
        (name, edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new)))
    });
    let modded = stacked(&[
        "concept.tool.lasts = '1d'\neveryone.needs = ['rest']\nremoved.thing = ['garths_hoe']",
        "concept.tool.lasts = '9d'\nperson.tam.likes.wenna = 0.1",
    ]);
    let (modded, edited) = (world(&modded.unwrap()), world(&Content::from_files(edited).unwrap()));
    assert!(modded == edited && modded != world(&Content::village()));
}

#[test]
fn a_mod_can_define_afresh_what_it_removes_and_its_mistakes_are_its_own() {
    assert!(stacked(&["removed.task = ['idle']\ntask.idle.do = ['wait(5m)']"]).is_ok());
    assert_eq!(
        stacked(&["\n[person.tam]\nhome = 'palace'"]).unwrap_err(),
        "mod.toml:3: there is no place `palace`"
    );
    assert_eq!(
        stacked(&["removed.person = ['tamm']"]).unwrap_err(),
        "mod.toml:1: there is no earlier folder's person `tamm`; did you mean `tam`?"
    );
    assert!(
        stacked(&["removed.place = ['mine']"]).unwrap_err().contains("there is no place `mine`")
    );
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let refusal = |name, text: String| Content::from_files([(name, text)]).unwrap_err().to_string();
    assert_eq!(
        refusal("a.toml", "#".repeat((32 << 20) + 1)),
        "a.toml: a file of content can have at most 32 MiB; split it"
    );
    for text in [
        format!("a = {}", "[".repeat(100_000)),
        format!("a = {}", "{ a = ".repeat(100_000)),
        format!("{}a = 1", "a.".repeat(100_000)),
    ] {
        assert!(refusal("a.toml", text).contains("nested too deep"));
    }
    for text in ["{".repeat(100_000), format!("{{ {}", "F(".repeat(100_000))] {
        assert!(refusal("a.ftl", format!("a = {text}")).contains("nested at most 64 deep"));
    }
    let rows = String::from_iter((0..20_000).map(|number| format!("p{number},q{number},likes\n")));
    let errors = Content::from_files(
        Content::village_files().chain([("more.csv", &*format!("from,to,kind\n{rows}").leak())]),
    )
    .unwrap_err();
    assert_eq!(
        (errors.problems().len(), errors.problems()[200].message.as_str()),
        (201, "there are more problems than these 200")
    );
}

/// `FUZZ_CASES` runs it for longer.
#[test]
fn mangled_content_loads_or_says_where_it_is_wrong() {
    let odd = [
        "", "[", "]]", "{", "\"", "'''", "-1", "1e999", "nan", "65536", "true", "[]", "{}", "\n",
        "\r", "\0", "é", ",", ";", "$x", "0m", "99999d", "=", "~",
    ];
    let cast = "id,name,archetype,home,coins\nzoe,Zoë,smith,inn,3\n";
    let more = [
        ("cast.csv", cast),
        ("memories.csv", "who,thing,at\nzoe,flour,mill\n"),
        (
            "mod.toml",
            "[removed]\nthing = [\"garths_hoe\"]\n[person.tam]\ncoins = 3\n[renamed]\nrole = { chum = \"friend\" }\n",
        ),
    ];
    let (cases, mut loaded) =
        (std::env::var("FUZZ_CASES").map_or(400, |cases| cases.parse().unwrap()), 0);
    for seed in 0..cases {
        let mut rng = Rng::new(seed, 1, Purpose::Whim, 0);
        let mut files = Vec::from_iter(
            Content::village_files().chain(more).map(|(name, text)| (name, text.to_owned())),
        );
        for _ in 0..rng.random_range(1..=2) {
            let file = rng.random_range(0..files.len());
            let mut words = Vec::from_iter(
                files[file]
                    .1
                    .split_inclusive([' ', '\n', ','])
                    .flat_map(|word| word.split_inclusive('"')),
            );
            let (at, other) =
                (rng.random_range(0..words.len()), words[rng.random_range(0..words.len())]);
            words[at] =
                if rng.random::<f32>() < 0.5 { other } else { odd[rng.random_range(0..odd.len())] };
            files[file].1 = words.concat();
        }
        let mods = files.split_off(files.len() - more.len());
        let outcome = Content::from_layers([files, mods]);
        for problem in outcome.as_ref().map_or_else(|error| error.problems(), Content::warnings) {
            let is_shown =
                problem.excerpt.as_ref().is_some_and(|it| it.text.get(it.span.clone()).is_some());
            assert!(is_shown, "seed {seed}: {problem}");
        }
        loaded += u64::from(outcome.is_ok());
    }
    assert!((cases / 50..cases / 2).contains(&loaded), "{loaded} of {cases} loaded");
}

#[test]
fn a_mod_can_move_a_thing_replace_a_task_and_outweigh_a_sheet() {
    assert!(stacked(&["thing.garths_hoe.at = 'barn'\ntask.idle.do = ['wait(5m)']"]).is_ok());
    let weights = |content: Content| {
        format!("{:?}", content.definitions().population_plan.ties).matches("weight: 0.123").count()
    };
    let (toml, sheet) = (
        vec![("a.toml", "person.tam.likes.jory = 0.123")],
        vec![("a.csv", "from,to,kind,weight\ntam,jory,likes,0.1234")],
    );
    let village = || Vec::from_iter(Content::village_files());
    // The sheet's row is left out if it is the earlier, and is the last word if it is the later.
    assert_eq!(weights(Content::from_layers([village(), sheet.clone(), toml.clone()]).unwrap()), 1);
    assert_eq!(weights(Content::from_layers([village(), toml, sheet]).unwrap()), 2);
}

#[test]
fn slips_in_a_mod_and_in_its_words_are_pointed_out() {
    let said = |files: &[(&'static str, &'static str)]| {
        let content =
            Content::from_layers([Vec::from_iter(Content::village_files()), files.to_vec()]);
        let problems = content.as_ref().map_or_else(|error| error.problems(), Content::warnings);
        String::from_iter(problems.iter().map(ToString::to_string))
    };
    assert_eq!(
        said(&[("a.toml", "person.tam.coins = 5"), ("b.toml", "person.tam.coins = 7")]),
        "b.toml:1: the person `tam` is changed in another file of this folder too"
    );
    for (name, text, message) in [
        (
            "a.toml",
            "concept.hamer.price = 5",
            "a.toml:1: the concept `hamer` is new, and nothing uses it; did you mean `hammer`?",
        ),
        ("a.toml", "concept.hamper = {}\nthing.picnic = { kind = 'hamper', at = 'inn' }", ""),
        (
            "a.ftl",
            "\nhappened-theft = stole{ where-and-wen }",
            "a.ftl:2: there is no message `where-and-wen`; did you mean `where-and-when`?",
        ),
        (
            "a.ftl",
            "happened-theft = { $cont } went",
            "a.ftl:1: there is no variable `cont`; did you mean `count`?",
        ),
        (
            "a.ftl",
            "happened-thef = stole",
            "a.ftl:1: there is no concept `thef`; did you mean `theft`?",
        ),
        (
            "a.ftl",
            "name-plaec-inn = the pub",
            "a.ftl:1: there is no table `plaec`; did you mean `place`?",
        ),
        (
            "a.ftl",
            "-a = { $case }\nname-place-inn = { -a(case: 1) }\ntie-past-likes = { $who-gender }",
            "",
        ),
    ] {
        assert_eq!(said(&[(name, text)]), message);
    }
}

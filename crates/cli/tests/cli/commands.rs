//! The command, run as a script would run it.

use std::collections::BTreeSet;
use std::fs;

use crate::shell::Shell;

#[test]
fn the_demo_tells_a_story_and_each_seed_another() {
    let shell = Shell::new();
    let mut stories = BTreeSet::new();
    for seed in 1..=4 {
        let demo = shell.json(&format!("demo --seed {seed}"));
        let diary = Vec::from_iter(
            demo["diary"].as_array().unwrap().iter().map(|entry| entry["action"].as_str().unwrap()),
        );
        let friend = demo["friend"].as_str().unwrap();
        let mut rest = diary.iter();
        for beats in [
            vec![format!("looks for {friend}")],
            vec![format!("asks {friend} for")],
            vec!["picks up".into(), "buys".into()],
            vec!["readies".into()],
        ] {
            assert!(
                rest.any(|action| beats.iter().any(|beat| action.starts_with(beat))),
                "{beats:?} in {diary:?}"
            );
        }
        assert!(stories.insert(diary.join("\n")));
    }
    let told = shell.text("demo");
    assert!(
        told == shell.text("demo --seed 1") && told.trim_end().ends_with("townsfolk-demo.html")
    );
    assert!(shell.read("townsfolk-demo.html").starts_with(b"<!doctype html>"));
}

#[test]
fn a_bake_goes_on_from_its_file_as_if_it_had_never_stopped() {
    let shell = Shell::new();
    let straight = shell.json("bake --npcs 120 --days 2 --out straight --seed 5 --threads 1");
    let first = shell.json("bake --npcs 120 --days 0.5 --out w --seed 5 --threads 8");
    let second = shell.json("bake --from w --days 1.5 --out w --threads 2");
    assert_eq!(
        (&straight["npcs"], &straight["days"], &first["days"]),
        (&120.into(), &2.into(), &0.5.into())
    );
    assert!(shell.read("w") == shell.read("straight"));
    assert_eq!(
        first["decisions"].as_u64().unwrap() + second["decisions"].as_u64().unwrap(),
        straight["decisions"]
    );
    assert!(
        first["pages_written"] == 0 && first["pages_read"] == 0 && second["pages_written"] == 0
    );
    assert!(
        second["pages_read"].as_u64() >= Some(120),
        "each mind is read from the file when wanted"
    );

    let inspected = shell.json("inspect w");
    for key in ["npcs", "days", "memories", "ties", "state_hash"] {
        assert!(!inspected[key].is_null() && inspected[key] == straight[key], "{key}");
    }
    assert_eq!(shell.json("bake --from w --npcs 200 --days 0 --out w")["npcs"], 200);
}

#[test]
fn a_folder_of_the_village_bakes_the_same_world() {
    let shell = Shell::new();
    shell.content("mine", "# Nothing.");
    assert_eq!(
        shell.json("bake mine --days 1 --out a")["state_hash"],
        shell.json("bake --days 1 --out b")["state_hash"]
    );
    assert_eq!(shell.json("bake mine --from b --days 1 --out b")["days"], 2);
}

#[test]
fn anyone_in_the_cast_can_be_looked_into_by_id_or_name() {
    let shell = Shell::new();
    shell.json("bake --npcs 100 --days 1 --out w");
    let before = shell.read("w");
    let cast = shell.json("cast w");
    assert_eq!(
        (cast.as_array().unwrap().len(), &cast[0]["settlement"]),
        (100, &"Aldermere".into())
    );
    for person in [&cast[1], &cast[99]] {
        let [id, name, _, _] =
            ["id", "name", "archetype", "place"].map(|key| person[key].as_str().unwrap());
        let diary = shell.json(&format!("diary w {id}"));
        assert_eq!(diary, shell.json(&format!("diary w {}", name.replace(' ', "+"))));
        let entries = diary.as_array().unwrap();
        assert!(
            entries.len() >= 24
                && entries.iter().all(|entry| ["goal", "action", "place"]
                    .iter()
                    .all(|key| entry[key].is_string()))
        );
        assert!(entries.is_sorted_by_key(|entry| entry["time"].as_u64().unwrap()));
        assert!(shell.json(&format!("inspect w {id}"))["memories"].as_u64().unwrap() > 20);
        assert!(shell.text(&format!("inspect w {id}")).starts_with(name));
    }
    assert!(shell.read("w") == before, "looking changes nothing");
}

#[test]
fn anyone_can_be_asked_about_a_thing_a_person_a_place_or_the_news() {
    let shell = Shell::new();
    shell.json("bake --days 0 --out new");
    assert_eq!(
        shell.text("ask new wenna hammer"),
        "Wenna Thorne: \"I saw a hammer at the gardens.\"\n"
    );
    assert_eq!(shell.json("ask new tam hammers")["statements"][0]["key"], "dont-know");
    assert_eq!(
        shell.json("ask new garth Edric+Marl")["text"],
        "I can't stand the sight of Edric. The Home Farm folk are at odds with the Far Farm folk. \
         You will often find Edric at Stony Field."
    );

    shell.json("bake --from new --days 12 --out w");
    let news = shell.json("ask w barnaby news");
    let event = &news["statements"][0]["event"];
    assert_eq!(shell.json(&format!("ask w barnaby {event}")), news);
    assert_eq!(shell.json("ask w barnaby the+Drowned+Bell"), shell.json("ask w barnaby inn"));
}

#[test]
fn the_built_in_scenes_pass() {
    let results = Shell::new().json("test");
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../content/scenes")).unwrap();
    let scenes = folder
        .flatten()
        .filter(|file| fs::read_to_string(file.path()).unwrap().contains("[scene]"));
    assert_eq!(results.as_array().unwrap().len(), scenes.count(), "every scene is embedded");
    assert!(
        results
            .as_array()
            .unwrap()
            .iter()
            .all(|result| result["passed"] == true && result["name"].is_string())
    );
}

#[test]
fn a_failed_scenario_says_what_was_expected_and_what_happened() {
    let shell = Shell::new();
    let run = |steps: &str| {
        shell
            .content("mine", &format!("[scene]\nname = 'Mine'\ncontent = '.'\nseeds = 2\n{steps}"));
        let output = shell.run("test mine");
        fs::remove_dir_all(shell.0.path().join("mine")).unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace('\\', "/"),
        )
    };
    let theft = "[[step]]\nhappen = { kind = 'theft', at = 'inn', by = 'kit', witnesses = 'bo' }\n[[step]]\nexpect = ";
    assert_eq!(
        run(&format!("{theft}{{ who = 'bo', about = 'theft', blames = 'kit' }}")),
        (0, "ok      Mine\n1 passed, 0 failed\n".to_owned())
    );
    let failure = "FAILED  Mine
          mine/zz.toml:7: expected bo to blame pip (about theft), on 100% of seeds
          but that was so on 0 of 2; on seed 1, bo blamed kit
0 passed, 1 failed\n";
    assert_eq!(
        run(&format!("{theft}{{ who = 'bo', about = 'theft', blames = 'pip' }}")),
        (1, failure.to_owned())
    );

    let (code, text) =
        run(&format!("{theft}{{ who = 'pip', about = 'theft', if_known = true, blames = 'kit' }}"));
    assert!(code == 1 && text.contains("but no one knew of it"), "{text}");

    for (steps, cause) in [
        (
            format!("{theft}{{ who = 'boo', about = 'theft', knows = true }}"),
            "zz.toml:7: there is no one called `boo`",
        ),
        (format!("{theft}{{ who = 'bo', about = 'theft' }}"), "could never fail"),
        (
            format!("{theft}{{ who = 'bo', knwos = true }}"),
            "no `knwos` here; did you mean `knows`?",
        ),
        (format!("{theft}{{ who = 'bo', at = 'inn', share = nan }}"), "`share` must be"),
        (format!("{theft}{{ who = 'bo', except = 'bo', at = 'inn' }}"), "expected of no one"),
        (format!("{theft}{{ who = 'bo', about = 'theft', says = '' }}"), "could never fail"),
        (format!("{theft}{{ who = 'bo', at = 'inn' }}\nlive = '1h'"), "is a header missing?"),
        (
            format!(
                "{theft}{{ who = 'bo', at = 'inn' }}\n[[step]]\npin = {{ who = 'pip', about = 'theft' }}"
            ),
            "this step does nothing",
        ),
        ("[[step]]\nlive = '1d'".to_owned(), "expects nothing"),
    ] {
        let (code, text) = run(&steps);
        assert!(code == 2 && text.contains(cause), "{text}");
    }
}

#[test]
fn bad_input_names_its_cause_and_leaves_the_output_file_alone() {
    let shell = Shell::new();
    shell.json("bake --days 0 --out w");
    shell.content("bad", "[thing.x]\nkind = 'hamer'\nat = 'inn'");
    shell.content("other", "[concept.wand]");
    let before = shell.read("w");
    fs::write(shell.0.path().join("cut"), &before[..before.len() - 1]).unwrap();
    for (line, cause) in [
        ("bake --from gone --days 1 --out w", "cannot load gone"),
        ("bake --from cut --days 1 --out w", "cut short"),
        ("bake --from bad/zz.toml --days 1 --out w", "not a townsfolk world file"),
        ("bake gone --days 1 --out w", "cannot read this folder"),
        (
            "bake bad --days 1 --out w",
            "there is no concept `hamer`; did you mean `hammer`?\n --> bad/zz.toml:2:9",
        ),
        ("bake other --strict --days 1 --out w", "--from <FILE>"),
        ("bake --days 1 --memory-budget lots --out w", "it must be a size, such as"),
        ("bake --days 1 --memory-budget -5MiB --out w", "it must be a size, such as"),
        ("verify bad/zz.toml", "not a townsfolk world file"),
        ("verify other", "it is a folder"),
        ("bake --from w --seed 9 --days 1 --out w", "has seed 1"),
        ("bake --from w --npcs 9 --days 1 --out w", "already has 42 people"),
        ("bake --days -1 --out w", "time cannot run backwards"),
        ("bake --days NaN --out w", "must be a number"),
        ("bake --days 1e30 --out w", "cannot live past day 182500"),
        ("bake --days 1 --npcs 0 --out w", "1 or more"),
        ("bake --days 1 --npcs 99999999999 --out w", "can have at most"),
        ("bake --days 1 --threads 0 --out w", "1 or more"),
        ("bake --days 1 --out gone/w", "there is no folder gone"),
        ("bake --days 1 --out bad", "it is a folder"),
        ("bake other --days 1 --out other/zz.toml", "it is a content file"),
        ("ask w tam unicorn", "`unicorn` is not a person"),
        ("ask w tam 999", "from another world"),
        ("test gone", "--> gone"),
        ("diary w nobody", "no one called `nobody`"),
        ("inspect w Furrow", "4 people are called `Furrow`"),
        ("cast gone --json", "cannot load gone"),
    ] {
        let output = shell.run(line);
        let stderr =
            String::from_utf8_lossy(&output.stderr).replace(std::path::MAIN_SEPARATOR, "/");
        assert!(
            output.status.code() == Some(2) && output.stdout.is_empty() && stderr.contains(cause),
            "{line}: {stderr}"
        );
        assert!(shell.read("w") == before, "{line}");
    }
}

#[test]
fn ties_are_listed_from_a_file_and_from_a_world_made_with_it() {
    let shell = Shell::new();
    shell.content("c", "[tie.owes]");
    let rows = "from,to,kind,weight,time,believer\ntam,pip,owes,0.5,2,\ntam,pip,owes,1,1,\nbo,pip,owes,0.25,1,\nbo,pip,owes,0,2,\nkit,pip,owes,,,bo\n";
    fs::write(shell.0.path().join("c/debts.csv"), rows).unwrap();
    shell.text("bake c --days 0 --out w");
    for source in ["c/debts.csv", "w"] {
        let ties = |flags: &str| {
            let ties = shell.json(format!("ties {source} --kind owes {flags}").trim());
            Vec::from_iter(ties.as_array().unwrap().iter().map(|tie| {
                format!("{} {} {}", tie["from"], tie["to"], tie["weight"]).replace('"', "")
            }))
        };
        assert_eq!(ties(""), ["tam pip 0.5"]);
        assert_eq!(ties("--to pip --ever"), ["bo pip 0.25", "tam pip 0.5"]);
        assert_eq!(ties("--believer bo"), ["kit pip 1.0"]);
        assert!(ties("--from kit").is_empty());
        for (flags, cause) in
            [("--from zed", "`zed`"), ("--kind ows", "`ows`"), ("--format dot --json", "not both")]
        {
            let output = shell.run(&format!("ties {source} {flags}"));
            assert!(
                output.status.code() == Some(2)
                    && String::from_utf8_lossy(&output.stderr).contains(cause)
            );
        }
    }
    assert_eq!(shell.json("ties w").as_array().unwrap().len(), shell.json("inspect w")["ties"]);

    fs::write(shell.0.path().join("all.csv"), shell.text("ties w --ever --format csv")).unwrap();
    assert_eq!(shell.json("ties all.csv --ever"), shell.json("ties w --ever"));
}

#[test]
fn awkward_names_survive_export() {
    let shell = Shell::new();
    fs::write(
        shell.0.path().join("t.csv"),
        "from,to,kind,weight\n\"A \"\"&\"\" <B>\",C\\,hates,-0.5",
    )
    .unwrap();
    let graphml = shell.text("ties t.csv --format graphml");
    assert!(graphml.contains(r#"<edge source="A &quot;&amp;&quot; &lt;B&gt;" target="C\"><data key="kind">hates</data><data key="weight">-0.5"#));
    assert!(
        shell
            .text("ties t.csv --format dot")
            .contains(r#""A \"&\" <B>" -> "C\\" [label="hates -0.50", color=red];"#)
    );
}

#[test]
fn why_gives_what_was_weighed_and_animals_are_not_counted() {
    let shell = Shell::new();
    let baked = shell.json("bake --npcs 50 --days 1.4 --out w");
    assert_eq!([&baked["npcs"], &baked["animals"]], [50, 4]);
    assert_eq!(shell.json("cast w").as_array().unwrap().len(), 50);
    for (who, need) in [("tam", "hunger"), ("mog", "thirst")] {
        let why = shell.json(&format!("why w {who}"));
        let options = why["options"].as_array().unwrap();
        assert!(options[0]["chosen"] == true && options[0]["goal"] == why["goal"]);
        assert!(
            options
                .iter()
                .any(|option| option["detail"] == need
                    && option["terms"]["need"] == why["needs"][need]),
            "{why}"
        );
        assert!(shell.text(&format!("why w {who}")).contains(need));
    }
}

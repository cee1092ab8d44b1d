//! A designer's commands: `init`, `check`, `schema` and `report`, mods, and the packs and the tutorial.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use townsfolk::{Content, GameTime, LiveContent, NpcDef, PatchMode, Tie, TieKind, World, WorldDef};

use crate::shell::Shell;

/// Each is a mod of one file, over the village.
const MISTAKES: [(&str, &str); 30] = [
    ("a misspelt kind", "[thing.spare]\nkind = 'hamer'\nat = 'smithy'"),
    ("a misspelt field", "[person.ann]\narchetype = 'smith'\nhoem = 'inn'"),
    ("a misspelt table", "[persons.ann]\narchetype = 'smith'\nhome = 'inn'"),
    ("a field that is like no other", "[place.hut]\nkind = 'house'\ncolour = 'red'"),
    ("a field left out", "[person.ann]\narchetype = 'smith'\n\n[person.tam]\nlikes = { ann = 1 }"),
    ("no quotation marks", "[person.ann]\narchetype = smith"),
    ("a quotation mark left off", "[person.ann]\nname = \"Ann\narchetype = 'smith'"),
    (
        "a bracket left off",
        "[person.ann\narchetype = 'smith'\n\n[task.nod]\ndo = ['wait(1m)' 'wait(2m)']",
    ),
    ("a field given twice", "[concept.gem]\nprice = 1\nprice = 2"),
    ("a number in quotation marks", "[concept.gem]\nprice = '40'"),
    ("a price under 0", "[concept.gem]\nprice = -4"),
    ("a time with no unit", "[deed.nod]\nlasts = 20\n\n[deed.bow]\nlasts = '20'"),
    ("one step that is not in a list", "[task.nod]\ndo = 'wait(1m)'"),
    ("yes for true", "[deed.doze]\nsleep = 'yes'"),
    ("a weight in per cent", "[person.tam]\nlikes = { garth = 80 }"),
    ("a misspelt argument", "[task.fetch]\ndo = ['get(hamer)', 'go(home)']"),
    ("a misspelt action", "[task.fetch]\ndo = ['serch(hammer)']"),
    ("an argument left out", "[task.fetch]\ndo = ['get']"),
    ("a misspelt place in a task", "[task.fetch]\ndo = ['go(sqare)']"),
    (
        "a variable that was never picked",
        "[task.call]\nmethod = [{ pick = '$who in friends()', do = ['greet($whom)'] }]",
    ),
    (
        "an action for a goal",
        "[archetype.sleeper]\nroutine = [{ at = '22:00', goal = 'wait(8h)' }]",
    ),
    ("a time of day in words", "[archetype.sleeper]\nroutine = [{ at = '10pm', goal = 'night' }]"),
    ("a space in a key", "[place.'old mill']\nkind = 'mill'\nroutes = { mill = '2m' }"),
    (
        "several at once",
        "[person.ann]\nnmae = 'Ann'\narchetype = 'smiht'\nhome = 'inn'\ncoins = 'ten'\ntraits = { opennes = 1 }",
    ),
    ("a place that no route reaches", "[place.hut]\nkind = 'house'"),
    (
        "a tool that no one has or makes",
        "concept.lute = {}\ndeed.strum.tool = 'lute'\ntask.busk.do = ['get(lute)', 'perform(strum)']\narchetype.bard.pastime = 'busk'",
    ),
    (
        "a goal that leads to no action",
        "task.muse.do = []\narchetype.poet.routine = [{ at = '09:00', goal = 'muse' }]",
    ),
    ("a goal that no action is for", "[role.rival]\ngoal.outdo = { state = { status = 1 } }"),
    ("a need that its goal does not meet", "[need]\nthirst = { rises = '9h', goal = 'meal' }"),
    ("a workplace that is nowhere", "concept.dock = {}\narchetype.sailor.works_at = 'dock'"),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Shell {
    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().expect("a folder"))
            .and_then(|()| fs::write(path, text))
            .expect("a file");
    }

    /// Copies one of the repository's folders here, as `name`.
    fn copy(&self, folder: &str, name: &str) {
        for entry in fs::read_dir(root().join(folder)).expect("a folder").flatten() {
            self.write(
                &format!("{name}/{}", entry.file_name().display()),
                &fs::read_to_string(entry.path()).expect("text"),
            );
        }
    }
}

#[test]
fn init_then_bake_gives_the_built_in_village_and_replaces_nothing() {
    let shell = Shell::new();
    shell.text("init my+town");
    assert_eq!(shell.text("check my+town"), "The content loads, with 42 people and 0 warnings.\n");
    assert_eq!(
        shell.json("bake my+town --days 1 --npcs 90 --out a")["state_hash"],
        shell.json("bake --days 1 --npcs 90 --out b")["state_hash"]
    );
    shell.write("mine/people.toml", "# mine");
    assert_eq!(
        (shell.run("init mine").status.code(), shell.read("mine/people.toml")),
        (Some(2), b"# mine".to_vec())
    );
    assert_eq!(fs::read_dir(shell.0.path().join("mine")).unwrap().count(), 1);
}

/// `WRITE_SPECIMEN=1` writes the messages afresh, to be read before they are committed.
#[test]
fn ordinary_mistakes_get_these_messages() {
    let (shell, mut messages) = (Shell::new(), String::new());
    shell.text("init village");
    for (mistake, text) in MISTAKES {
        shell.write("mod/mod.toml", text);
        let output = shell.run("check village mod");
        let said =
            String::from_utf8([output.stderr, output.stdout].concat()).unwrap().replace('\\', "/");
        assert_eq!(
            output.status.code(),
            Some(if said.starts_with("warning") { 0 } else { 2 }),
            "{mistake}: {said}"
        );
        messages += &format!("==== {mistake}\n{said}\n");
    }
    let path = root().join("crates/cli/tests/cli/mistakes.txt");
    if std::env::var_os("WRITE_SPECIMEN").is_some() {
        fs::write(&path, &messages).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap().lines().eq(messages.lines()), "{messages}");

    let output = shell.run("check village mod --strict --json");
    let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &found[0]["severity"], &found[0]["line"], &found[0]["column"]),
        (Some(1), &json!("warning"), &json!(2), &json!(30))
    );
}

#[test]
fn the_schema_describes_every_field_and_has_every_definition_that_it_refers_to() {
    let shell = Shell::new();
    let (content, scenario) = (shell.json("schema"), shell.json("schema scenario"));
    assert!(content["definitions"]["Person"]["properties"]["archetype"].is_object());
    for (name, table) in content["definitions"].as_object().unwrap() {
        assert!(
            table["properties"]
                .as_object()
                .unwrap()
                .values()
                .all(|field| field["description"].is_string()),
            "{name}"
        );
    }
    let text = scenario.to_string();
    let pointers = Vec::from_iter(
        text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()),
    );
    assert!(
        pointers.contains(&"/scenario/Expectation")
            && pointers.iter().all(|pointer| scenario.pointer(pointer).is_some())
    );
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    let (shell, mut said) = (Shell::new(), Vec::new());
    for line in fs::read_to_string(root().join("docs/tutorial.md")).unwrap().lines() {
        if let Some(command) = line.strip_prefix("townsfolk ") {
            said.push((command.to_owned(), shell.text(command)));
        } else if let Some(name) = line.split('`').find(|it| it.starts_with("first-aid/")) {
            shell.write(name, &fs::read_to_string(root().join("docs").join(name)).unwrap());
        }
    }
    let mut said = said.iter();
    for (command, expected) in [
        ("check", "3 people and 0 warnings"),
        ("ask", "an accident"),
        ("diary", "[someone is hurt]"),
        ("why", "Weighed against it"),
        ("test", "1 passed, 0 failed"),
    ] {
        let (_, text) = said.find(|(line, _)| line.starts_with(command)).expect(command);
        assert!(text.contains(expected), "{command}: {text}");
    }

    let wounds = String::from_utf8(shell.read("first-aid/wounds.toml")).unwrap();
    shell.write("first-aid/wounds.toml", &wounds.replace("on_sight", "by_holder"));
    assert_eq!(shell.run("test first-aid").status.code(), Some(1));
}

#[test]
fn a_station_crew_lives_with_no_change_to_rust() {
    let shell = Shell::new();
    shell.copy("packs/station", "station");
    assert_eq!(shell.text("check station"), "The content loads, with 7 people and 0 warnings.\n");
    assert_eq!(shell.json("test station")[0]["passed"], true);
}

#[test]
fn spanish_agrees_in_gender_and_has_no_english_in_it() {
    let layers = [root().join("crates/content/village"), root().join("packs/spanish")];
    let content = Content::from_folders(&layers).unwrap();
    assert_eq!(content.warnings(), []);
    let mut world = World::new(&content, WorldDef::seeded(1).npcs(84)).unwrap();
    let [tam, wenna, barnaby] = ["tam", "wenna", "barnaby"].map(|key| world.find_npc(key).unwrap());
    let [inn, mill] = ["inn", "mill"].map(|key| world.find_place(key).unwrap());
    let mut hurt = |who, place| {
        let event = world.record(townsfolk::EventDef::new("injury", place).by(who)).unwrap();
        world.witness(event, &[barnaby]).unwrap();
        let mut said = world.ask(barnaby, event).unwrap();
        said[0].voice = None;
        world.say(&said)
    };
    assert_eq!(hurt(tam, mill), "Tam Ashdown resultó herido en el molino hace un momento.");
    assert_eq!(
        hurt(wenna, inn),
        "Wenna Thorne resultó herida en la Campana Ahogada hace un momento."
    );

    world.live(GameTime::days(8)).unwrap();
    let topics = world
        .npcs()
        .map(|npc| townsfolk::Subject::from(npc.id))
        .chain(world.concepts().map(Into::into))
        .chain(world.places().map(|place| place.id.into()));
    let topics = Vec::from_iter(
        topics.chain(world.events().map(Into::into)).chain(world.groups().map(Into::into)),
    );
    let said = Vec::from_iter(
        world
            .npcs()
            .step_by(7)
            .flat_map(|npc| topics.iter().map(move |topic| (npc.id, *topic)))
            .map(|(npc, topic)| world.ask(npc, topic).unwrap()),
    );
    let spanish = String::from_iter(said.iter().map(|said| world.say(said) + "\n"));
    for form in
        ["bonita", "bonito", "segura", "seguro", "simpática", "simpático", "esposa", "esposo"]
    {
        assert!(spanish.contains(form), "{form}");
    }
    let english =
        ["the", "I", "is", "was", "of", "at", "and", "that", "folk", "hammer", "bread", "know"];
    let is_foreign = |line: &&str| {
        line.contains(['{', '_', '-'])
            || line.split([' ', '.', ',']).any(|word| english.contains(&word))
    };
    assert_eq!(spanish.lines().find(is_foreign), None);

    // A game can also change language as it runs.
    let mut plain = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    let texts = ["speech", "names"]
        .map(|name| fs::read_to_string(layers[1].join(name).with_extension("ftl")).unwrap());
    let mut shrug = plain.ask(tam, plain.find_concept("fire").unwrap()).unwrap();
    shrug[0].voice = None;
    plain.set_speech(&[&texts[0], &texts[1]]).unwrap();
    assert!(
        plain.set_speech(&["sentence = {"]).is_err() && plain.set_speech(&[&texts[1]]).is_err()
    );
    assert_eq!(plain.say(&shrug), "De eso no sé nada.");
    plain.set_speech(&[]).unwrap();
    assert_eq!(plain.say(&shrug), "I know nothing about that.");
}

#[test]
fn content_reloads_into_a_running_world_and_a_bad_edit_leaves_the_old_running() {
    let shell = Shell::new();
    shell.text("init village");
    shell.write("mod/mod.toml", "");
    let mut live = LiveContent::new(["village", "mod"].map(|name| shell.0.path().join(name)));
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    let mut edit = |world: &mut World, text: &str| {
        shell.write("mod/mod.toml", text);
        world.live(GameTime::hours(3)).unwrap();
        let outcome = live
            .reload(world, PatchMode::Strict)
            .map(|report| report.is_some())
            .map_err(|error| error.to_string());
        assert!(
            matches!(live.reload(world, PatchMode::Strict), Ok(None)),
            "nothing has changed since"
        );
        (outcome, world.find_npc("ann").is_some())
    };
    let ann = "[person.ann]\narchetype = 'smith'\nhome = 'inn'\n";
    assert_eq!(edit(&mut world, "# nothing"), (Ok(false), false));
    assert_eq!(edit(&mut world, ann), (Ok(true), true));
    assert!(
        matches!(edit(&mut world, &ann.replace("inn", "nowhere")), (Err(why), true) if why.contains("no place `nowhere`"))
    );
    assert!(
        matches!(edit(&mut world, ""), (Err(why), true) if why.contains("removed person `ann`"))
    );
    assert_eq!(edit(&mut world, &format!("{ann}[concept.gem]")), (Ok(true), true));
}

#[test]
fn a_name_that_looks_like_markup_or_a_formula_stays_text_in_every_file() {
    let (shell, names) = (Shell::new(), ["</script><b>x", "=1+1"]);
    let mut world = World::new(&Content::village(), WorldDef::seeded(1).npcs(2)).unwrap();
    let [one, other] = names.map(|name| world.spawn(NpcDef::new(name, "smith")).unwrap());
    world.set_tie(Tie::new(other, TieKind::LIKES, one, -0.5)).unwrap();
    world.save(shell.0.path().join("w")).unwrap();
    let ties = |source: &str, format: &str| {
        shell.text(&format!("ties {source} --kind likes --to {} --format {format}", names[0]))
    };
    assert_eq!(ties("w", "csv"), "from,to,kind,weight\n'=1+1,</script><b>x,likes,-0.5\n");
    shell.write("back.csv", &ties("w", "csv"));
    assert_eq!(shell.json("ties back.csv")[0]["from"], "=1+1");
    assert!(ties("w", "dot").contains(r#""=1+1" -> "</script><b>x" ["#));
    assert!(
        ties("w", "graphml").contains(r#"target="&lt;/script&gt;&lt;b&gt;x""#)
            && !ties("w", "graphml").contains("<b>")
    );

    shell.text("report w --out page.html");
    let page = String::from_utf8(shell.read("page.html")).unwrap();
    assert!(
        page.matches("</script>").count() == 2
            && !page.contains("<b>")
            && !page.contains("http://")
            && !page.contains("https://")
    );
    let data = page
        .split("application/json\">")
        .nth(1)
        .and_then(|rest| rest.split("</script>").next())
        .unwrap();
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!([2, 3].map(|number| data["people"][number]["name"].as_str().unwrap()), names);
}

#[test]
fn a_report_of_a_big_world_says_what_it_leaves_out_and_changes_no_file() {
    let shell = Shell::new();
    shell.json("bake --npcs 100 --days 0.2 --out w");
    let (file, far) =
        (shell.read("w"), shell.json("cast w")[99]["settlement"].as_str().unwrap().to_owned());
    let report = shell.json(&format!("report w --out page.html --settlement {far}"));
    let there = shell
        .json("cast w")
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["settlement"] == *far)
        .count();
    assert!(
        report["people"] == there
            && report["note"]
                .as_str()
                .unwrap()
                .contains(&format!("{there} of the world's 100 people, and the map of {far}"))
    );
    assert_eq!(shell.json("report w --out page.html --cast tam,Brynn,tam")["people"], 2);
    for line in [
        "report w --out w",
        "report w --out p --cast nobody",
        "report w --out p --settlement nowhere",
        "report w --out no/p",
    ] {
        assert_eq!(shell.run(line).status.code(), Some(2), "{line}");
    }
    assert!(shell.read("w") == file);
}

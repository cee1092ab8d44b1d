//! `library`, `init --minimal`, and content from before there was a library.

use std::fs;

use serde_json::json;

use crate::shell::Shell;

#[test]
fn the_minimal_game_checks_passes_its_scenario_and_still_works_after_a_month() {
    let shell = Shell::new();
    assert_eq!(shell.json("init --minimal game")["files"].as_array().unwrap().len(), 4);
    assert_eq!(shell.text("check game"), "The content loads, with 3 people and 0 warnings.\n");
    assert_eq!(shell.json("test game")[0]["passed"], true);
    shell.json("bake game --days 30 --out w");
    for (who, work) in [("ada", "cooks"), ("ben", "mends things"), ("cleo", "mends things")] {
        let diary = shell.text(&format!("diary w {who}"));
        assert!([work, "eats", "sleeps"].iter().all(|deed| diary.contains(deed)), "{diary}");
    }
    assert_eq!(shell.run("init --minimal game").status.code(), Some(2));
}

#[test]
fn every_module_is_listed_printed_and_in_the_schema() {
    let shell = Shell::new();
    let (schema, list) = (shell.json("schema"), shell.text("library"));
    let importable = schema["properties"]["import"]["items"]["enum"].as_array().unwrap();
    for (name, text) in townsfolk::Content::library_modules() {
        assert!(list.lines().any(|line| line.starts_with(name)), "{list}");
        assert_eq!(shell.text(&format!("library {name}")), text);
        assert!(importable.contains(&json!(name)));
    }
    assert_eq!(shell.run("library juggling").status.code(), Some(2));
}

#[test]
fn a_scenario_can_import() {
    let shell = Shell::new();
    let scenario = "import = ['sleep']
        scene.name = 'Bedtime'
        step = [{ live = '2h' }, { expect = { who = 'ann', did = 'sleeps' } }]
        concept.room = {}
        place.hall.kind = 'room'
        archetype.sleeper.routine = [{ at = '01:00', goal = 'night' }]
        person.ann = { archetype = 'sleeper', home = 'hall' }";
    fs::write(shell.path("bed.toml"), scenario).unwrap();
    assert_eq!(shell.json("test bed.toml")[0]["passed"], true);
}

#[test]
fn a_village_with_its_own_tasks_loads_and_its_world_patches_to_the_librarys_dropping_nothing() {
    let shell = Shell::new();
    fs::create_dir(shell.path("old")).unwrap();
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/first-village")).unwrap();
    for file in folder.flatten() {
        fs::copy(file.path(), shell.path("old").join(file.file_name())).unwrap();
    }
    shell.text("init new");
    shell.json("bake old --days 1.4 --out w");
    let patched = shell.json("bake new --from w --days 1 --strict --out w");
    let changes = patched["changes"].as_array().unwrap();
    assert!(!changes.is_empty() && changes.iter().all(|it| it["change"] == "added"), "{changes:?}");
}

//! `import`, and the library of common tasks.

use std::fs;
use std::path::Path;

use townsfolk_content::Content;

const PLACE: &str = "concept.room = {}\nplace.hall.kind = 'room'";

/// Loads a game of one place and `game`, and then each of the `mods`.
fn load(game: &str, mods: &[&str]) -> Result<Content, String> {
    let mods = mods.iter().map(|text| vec![("mod.toml", *text)]);
    let game = vec![("a.toml", PLACE), ("game.toml", game)];
    Content::from_layers([game].into_iter().chain(mods)).map_err(|error| error.to_string())
}

#[track_caller]
fn definitions(game: &str, mods: &[&str]) -> String {
    format!("{:?}", load(game, mods).expect("it loads").definitions())
}

#[track_caller]
fn has_task(game: &str, task: &str) -> bool {
    load(game, &[]).expect("it loads").definitions().names().keys("task").contains(&task)
}

#[track_caller]
fn refused(game: &str, expected: &str) {
    assert_eq!(load(game, &[]).map(drop), Err(expected.to_owned()));
}

#[test]
fn every_file_of_the_library_is_a_module_that_loads_alone_with_no_warning() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("library");
    assert_eq!(fs::read_dir(folder).unwrap().count(), Content::library_modules().count());
    for (name, text) in Content::library_modules().chain([("common", "# ")]) {
        assert!(text.starts_with("# "), "{name} needs a summary");
        assert_eq!(load(&format!("import = ['{name}']"), &[]).unwrap().warnings(), [], "{name}");
    }
}

#[test]
fn a_module_brings_those_that_it_imports_and_no_others() {
    assert!(has_task("import = ['eat']", "find") && !has_task("import = ['eat']", "night"));
    assert!(has_task("import = ['common']", "night") && !has_task("import = []", "night"));
}

#[test]
fn the_order_spelling_and_place_of_imports_change_nothing() {
    let plain = definitions("import = ['get', 'sleep']", &[]);
    assert!(plain == definitions("Import = ['Sleep', 'GET', 'find', 'get']", &[]));
    assert!(plain == definitions("import = ['sleep']", &["import = ['get', 'sleep']"]));
}

#[test]
fn a_game_changes_and_removes_what_it_imports_as_a_mod_does() {
    let changes = "deed.eat.lasts = '5m'\nremoved.task = ['meal']\ntask.meal.do = ['perform(eat)']";
    let changed = definitions(&format!("import = ['eat']\n{changes}"), &[]);
    assert!(changed == definitions("import = ['eat']", &[changes]));
    assert!(changed != definitions("import = ['eat']", &[]));
    assert!(!has_task("import = ['chat']\nremoved.task = ['hello']", "hello"));
}

#[test]
fn content_that_imports_nothing_keeps_its_own_meaning_for_the_librarys_keys() {
    let own = "task.get.do = ['wait(1m)']\ntask.night.do = ['get']\ntask.import.do = ['get']";
    assert!(has_task(own, "import") && !has_task(own, "find"));
}

#[test]
fn a_mistaken_import_is_one_problem_with_a_fix() {
    refused(
        "\nimport = ['get', 'slep']",
        "game.toml:2: the library has no module `slep`; did you mean `sleep`?",
    );
    let unlike = load("import = ['juggling']", &[]).unwrap_err();
    assert!(unlike.contains("no module `juggling`; you can import `chat`, "), "{unlike}");
    refused(
        "import = 'sleep'\ntask.rest.do = ['night']",
        "game.toml:1: this must be a list in [brackets], not the text \"sleep\"",
    );
    for heading in ["[concept]", "[concept.gem]", "[[task.nod.method]]"] {
        refused(
            &format!("task.rest.do = ['night']\n{heading}\nimport = ['sleep']"),
            "game.toml:3: this `import` is inside a table; move it above the file's first [heading]",
        );
    }
    refused(
        "task.rest.do = ['night']",
        "game.toml:1: there is no action or task `night`; the library has one, with `import = [\"sleep\"]`",
    );
}

#[test]
fn a_syntax_error_beside_an_import_does_not_lose_the_module() {
    let error = load("import = ['sleep']\n[concept", &["task.rest.do = ['night']"]).unwrap_err();
    assert!(error.starts_with("game.toml:2: "), "{error}");
}

#[test]
fn a_mistake_that_surfaces_in_a_module_is_shown_at_its_cause() {
    refused(
        "import = ['get']\nremoved.task = ['find']",
        "game.toml:2: there is no action or task `find`. The library's task `get` relies on what this removes; keep it, or change or remove that task too (see `townsfolk library get`)",
    );
    refused(
        "import = ['find']\n\ntask.find.takes = []",
        "game.toml:3: there is no variable `$who`. This task keeps the library's other fields; change those too, or list `find` in `[removed]` to start afresh (see `townsfolk library find`)",
    );
    refused(
        "import = ['sleep']\n[trait.rest]",
        "game.toml:2: `rest` is a trait, and so cannot be a need too. This does not suit the library's need `rest`; change this, or change or remove that need (see `townsfolk library sleep`)",
    );
}

#[test]
fn removing_any_entry_of_the_library_loads_or_blames_the_removal() {
    let (library, mut refusals) = (load("import = ['common']", &[]).unwrap(), 0);
    for table in ["concept", "deed", "task", "need"] {
        let keys = library.definitions().names().keys(table);
        for key in keys.into_iter().filter(|key| *key != "room") {
            let removal = format!("\nremoved.{table} = ['{key}']");
            if let Err(error) = load("import = ['common']", &[&removal]) {
                let mut problems = error.lines().filter(|line| !line.ends_with("problems:"));
                assert!(problems.all(|line| line.trim().starts_with("mod.toml:2: ")), "{error}");
                refusals += 1;
            }
        }
    }
    assert!(refusals > 10, "{refusals}");
}

#[test]
fn a_need_of_the_library_is_warned_of_only_if_someone_has_it() {
    let game = "import = ['eat']\ntask.meal.do = ['wait(5m)']";
    assert_eq!(load(game, &[]).unwrap().warnings(), []);
    let hungry = load(game, &["everyone.needs = ['hunger']"]).unwrap();
    let [warning] = hungry.warnings() else { panic!("{:?}", hungry.warnings()) };
    assert!(warning.to_string().starts_with("game.toml:2: the goal `meal` leads to no deed"));
}

//! The files in `tests/sheets`, which are as people save and type them.

use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;

/// A folder with a copy of the case `name` in it. A case that is a folder is called `town`.
fn case(name: &str) -> Shell {
    let (shell, path) =
        (Shell::new(), format!("{}/tests/sheets/{name}", env!("CARGO_MANIFEST_DIR")));
    match fs::read_dir(&path) {
        Ok(files) => {
            fs::create_dir(shell.0.path().join("town")).expect("a folder");
            for file in files.map(|file| file.expect("a file")) {
                fs::copy(file.path(), shell.0.path().join("town").join(file.file_name()))
                    .expect("a copy");
            }
        }
        Err(_) => _ = fs::copy(&path, shell.0.path().join(name)).expect("a copy"),
    }
    shell
}

fn write(shell: &Shell, name: &str, bytes: impl AsRef<[u8]>) {
    fs::write(shell.0.path().join(name), bytes).expect("a file");
}

const BAKE: &str = "bake town --days 0 --out w.world";

#[track_caller]
fn baked_ties(shell: &Shell) -> Vec<String> {
    shell.text(BAKE);
    let mut ties = ties(shell, "w.world");
    ties.retain(|tie| !tie.contains("member"));
    ties
}

#[track_caller]
fn ties(shell: &Shell, arguments: &str) -> Vec<String> {
    let line =
        |tie: &Value| format!("{} {} {} {}", tie["from"], tie["kind"], tie["to"], tie["weight"]);
    let ties = shell.json(&format!("ties {arguments}"));
    ties.as_array().expect("a list").iter().map(|tie| line(tie).replace('"', "")).collect()
}

#[track_caller]
fn complains(shell: &Shell, line: &str, code: i32, words: &[&str]) {
    let output = shell.run(line);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(code) && words.iter().all(|it| errors.contains(it)),
        "{errors}"
    );
}

#[test]
fn a_column_that_stands_for_a_missing_one_is_refused() {
    let shell = case("ties_weight_headed_strength");
    complains(&shell, BAKE, 2, &["`strength`", "no column `weight`"]);
    complains(&shell, "ties town/ties.csv", 2, &["`strength`", "no column `weight`"]);
    for (sheet, heading, missing) in [
        ("from,to,kind,Gewicht\nvera,teddy,likes,-0.5", "`gewicht`", "`weight`"),
        ("from,to,kind,Tie weight (1-5)\nvera,teddy,likes,4", "`tie_weight_(1-5)`", "`weight`"),
        ("from,to,kind,Perceiver\nvera,teddy,likes,crane", "`perceiver`", "`believer`"),
        ("id,archetype,home,Gold\nbo,guest,hall,4", "`gold`", "`coins`"),
        ("id,archetype,home,Openness\nbo,guest,hall,0.1", "`openness`", "`trait openness`"),
        ("who,place,weight\nvera,hall,4", "`weight`", "`strength`"),
    ] {
        write(&shell, "town/ties.csv", sheet);
        complains(&shell, BAKE, 2, &[heading, missing]);
    }
}

#[test]
fn any_other_unread_column_is_warned_of_by_check_and_bake_and_ties() {
    let shell = case("capitalised_keys");
    write(&shell, "town/ties.csv", "from,to,kind,Colour,\nvera,teddy,likes,red,blue");
    for line in [BAKE, "check town", "ties town/ties.csv"] {
        complains(&shell, line, 0, &["`colour` is not read", "column 5 has no heading"]);
    }
    write(&shell, "town/ties.csv", "from,to,kind,# Strength\nvera,teddy,likes,0.5");
    assert_eq!(baked_ties(&shell), ["vera likes teddy 1.0"]);
}

#[test]
fn two_files_cannot_set_one_tie_at_one_time() {
    let shell = case("stale_ties_copy_wins");
    complains(&shell, BAKE, 2, &["ties.csv:2", "ties_old.csv:2"]);
    write(&shell, "town/ties_old.csv", "from,to,kind,weight,time\nteddy,crane,owes,0.25,1");
    assert_eq!(baked_ties(&shell), ["teddy owes crane 0.25"]);
}

#[test]
fn a_workbook_is_read_once_and_must_agree_with_a_csv_of_its_name() {
    let (shell, both) =
        (case("xlsx_bake_silent"), ["teddy owes crane 0.5", "vera likes teddy 0.75"]);
    assert_eq!(baked_ties(&shell), both);
    assert_eq!(ties(&shell, "town/ties.xlsx"), both);
    let copy = "from;to;kind;weight\nvera;teddy;likes;0,75\nteddy;crane;owes;0,50";
    write(&shell, "town/ties.csv", copy);
    assert_eq!(baked_ties(&shell), both);
    write(&shell, "town/ties.csv", copy.replace("0,50", "0,9"));
    complains(&shell, BAKE, 2, &["ties.csv:3", "differs from", "ties.xlsx"]);
}

#[test]
fn names_in_any_code_page_come_out_right() {
    let shell = case("cp1250_garbled");
    let names = || {
        shell.text(BAKE);
        shell.text("cast w.world")
    };
    assert!(names().contains("Věra Dvořák"));
    let cast = |name: &[u8]| {
        [
            b"id,archetype,home,name\nteddy,guest,hall,\ncrane,guest,hall,\nvera,guest,hall,",
            name,
            b"\n",
        ]
        .concat()
    };
    for (bytes, name) in [
        (&b"D\xe1ith\xed \xd3 h\xd3g\xe1in"[..], "Dáithí Ó hÓgáin"),
        (b"\xde\xf0\xe8\xe9 \xcf\xe5\xf2\xf0\xee\xe2", "Юрий Петров"),
        (br#""""Lefty""""#, "\"Lefty\""),
    ] {
        write(&shell, "town/cast.csv", cast(bytes));
        assert!(names().contains(name), "{name}");
    }
    write(
        &shell,
        "town/z.toml",
        b"[person.zoe]\nname = 'Ren\xe9e M\xfcller'\narchetype = 'guest'\nhome = 'hall'",
    );
    assert!(names().contains("Renée Müller"));
}

#[test]
fn people_and_topics_are_found_however_they_are_typed() {
    let shell = case("nfd_name");
    shell.text(BAKE);
    for name in ["Émile", "ÉMILE", "dr\u{a0}émile++roux", "DR_ÉMILE_ROUX"] {
        assert_eq!(
            shell.json(&format!("ask w.world {name} The\u{a0}ATTIC"))["speaker"],
            "Dr E\u{301}mile Roux"
        );
        shell.text(&format!("ask w.world vera {name}"));
    }
    assert_eq!(
        shell.text("ask w.world vera Gold+Watch"),
        shell.text("ask w.world vera gold_watch")
    );
}

#[test]
fn keys_and_kinds_match_in_any_case() {
    assert_eq!(baked_ties(&case("capitalised_keys")), ["vera likes teddy 1.0"]);
    let shell = case("ties_kind_case.csv");
    assert_eq!(
        ties(&shell, "ties_kind_case.csv --ever --from VERA --kind Likes"),
        ["vera likes teddy 0.25"]
    );
    assert_eq!(ties(&shell, "ties_kind_case.csv").len(), 3);
}

#[test]
fn a_scenario_and_its_speech_can_be_typed_in_any_case() {
    let shell = case("capitalised_keys");
    let scenario = r#"
        [Scene]
        Content = "town"
        speech = "Happened-Brawl = fists flew"
        [concept.BRAWL]
        is_a = "Event"
        [[Step]]
        Happen = { id = "Row", Kind = "brawl", at = "HALL", by = "Teddy", witnesses = "Archetype:Guest" }
        [[Step]]
        Expect = { who = "VERA", about = "row", says = "Fists flew" }"#;
    write(&shell, "s.toml", scenario.replace('\n', "\r"));
    assert!(shell.text("test s.toml").ends_with("1 passed, 0 failed\n"));
}

#[test]
fn what_a_word_processor_puts_in_is_named() {
    let shell = case("smart_quotes");
    complains(&shell, "check town", 2, &["curly quotation marks", "x.toml:2"]);
    write(&shell, "town/x.toml", "[concept.ale]\n\u{a0}price = 2");
    complains(&shell, "check town", 2, &["no-break", "x.toml:2"]);
    write(&shell, "s.toml", "[scene]\nname = “A row”");
    complains(&shell, "test s.toml", 2, &["curly quotation marks", "s.toml:2"]);
    write(&shell, "p.json", "{“init”: []}");
    complains(&shell, "plan p.json", 2, &["curly quotation marks"]);
}

#[test]
fn gephis_edge_tables_are_read() {
    assert_eq!(
        ties(&case("undirected.csv"), "undirected.csv"),
        ["ann likes bob 1.0", "bob likes ann 1.0"]
    );
    let shell = case("gephi.csv");
    assert_eq!(ties(&shell, "gephi.csv"), ["ann tie bob 1.0"]);
    assert_eq!(ties(&shell, "gephi.csv --kind owes --scale 4"), ["ann owes bob 0.25"]);

    let shell = case("capitalised_keys");
    write(
        &shell,
        "town/ties.csv",
        "Source,Target,Weight,Type\nvera,teddy,4,Undirected\ncrane,vera,-1,Directed",
    );
    complains(&shell, BAKE, 2, &["no column `kind`", "[sheet.ties]"]);
    write(&shell, "town/z.toml", "[sheet.ties]\nkind = 'owes'\nscale = 5");
    assert_eq!(
        baked_ties(&shell),
        ["crane owes vera -0.2", "teddy owes vera 0.8", "vera owes teddy 0.8"]
    );
}

#[test]
fn a_fact_spelt_two_ways_is_refused() {
    complains(
        &case("plan_init_case.json"),
        "plan plan_init_case.json",
        2,
        &["`DARK`", "did you mean `dark`?"],
    );
}

#[test]
fn the_schema_lets_a_mod_give_only_the_fields_that_it_changes() {
    let schema = Shell::new().json("schema");
    let definitions = schema["definitions"].as_object().unwrap();
    let mut demands = Vec::from_iter(definitions.values().filter_map(|it| it.get("required")));
    demands.sort_by_key(ToString::to_string);
    // Only what is written in lists, which a mod replaces whole.
    assert_eq!(
        json!(demands),
        json!([
            ["a_year", "do"],
            ["at", "goal"],
            ["from", "kind", "to"],
            ["from", "to"],
            ["key", "days"],
            ["key", "from"],
            ["kind", "ago"],
            ["kinds"],
            ["weight"],
            ["who", "remembers"]
        ])
    );
}

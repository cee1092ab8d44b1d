//! Keys, names and fields match whatever their letter case, Unicode form or kind of space.

use townsfolk_content::Content;

const BASE: &str = r#"
[concept]
house = {}
theft = { is_a = "event", consequences = { loss = 1 } }
[place.old_mill]
kind = "house"
[tie.owes]
half_life = "never"
[deed.nap]
sleep = true
[task.visit]
method = [{ pick = "$who in friends()", when = ["not at(home)"], do = ["greet($who)", "go(home)", "perform(nap)"] }]
[role.host]
norm.n = { against = "loss", by = "other", upset = { anger = 1 } }
[archetype.smith]
pastime = "visit"
temper = { rule = "scaled" }
memory = { preset = "good" }
[person."émile"]
name = "Émile Roux"
archetype = "smith"
home = "old_mill"
roles = ["host"]
traits = { openness = 0.25 }
[person.tam]
archetype = "smith"
home = "old_mill"
ties = { owes = { "émile" = 0.5 } }
"#;

fn load(layers: &[&[(&str, &str)]]) -> Result<String, String> {
    let content = Content::from_layers(layers.iter().map(|files| files.iter().copied()));
    content.map(|it| format!("{:?}", it.definitions())).map_err(|error| error.to_string())
}

#[test]
fn any_spelling_of_a_reference_or_a_field_gives_the_same_content() {
    let expected = load(&[&[("a.toml", BASE)]]).unwrap();
    for (plain, other) in [
        ("= \"house\"", "= \"HOUSE\""),
        ("\"event\"", "\"Event\""),
        ("= \"old_mill\"", "= \"Old\u{a0}Mill \""),
        ("\"never\"", "\"Never\""),
        ("$who in friends()", "$Who IN\u{a0}Friends()"),
        ("not at(home)", "NOT At(Home)"),
        ("perform(nap)", "Perform(Nap)"),
        ("\"loss\", by = \"other\", upset = { anger", "\"Loss\", By = \"Other\", upset = { ANGER"),
        ("= \"visit\"", "= \"Visit\""),
        ("rule = \"scaled\"", "Rule = \"Scaled\""),
        ("\"good\"", "\"Good\""),
        ("[\"host\"]", "[\"Host\"]"),
        ("openness", "Openness"),
        ("owes = { \"émile\"", "Owes = { \"E\u{301}MILE\""),
        ("owes = { \"émile\"", "owes = { \"e\u{301}mile  roux\""),
        ("[person.", "[Person."),
        ("archetype = ", "ARCHETYPE = "),
    ] {
        assert!(BASE.contains(plain), "{plain}");
        let loaded = load(&[&[("a.toml", &BASE.replace(plain, other))]]);
        assert!(loaded.as_ref() == Ok(&expected), "{other}: {:?}", loaded.err());
    }
}

#[test]
fn a_mod_changes_and_removes_by_any_spelling() {
    let with = |name, text: &str| load(&[&[("a.toml", BASE)], &[(name, text)]]).unwrap();
    for (name, text) in [
        ("b.toml", "[person.tam]\ncoins = 3\nties.owes.'émile' = 1"),
        ("b.toml", "[removed]\nperson = ['tam']"),
        ("b.csv", "id,archetype,home,coins\ntam,smith,old_mill,3"),
    ] {
        assert!(with(name, text) == with(name, &text.to_uppercase()), "{text}");
    }
}

#[test]
fn a_row_changes_a_row_of_an_earlier_folder_field_by_field() {
    let first = "id,name,archetype,home,coins,trait openness\nann,Ann Lee,smith,old_mill,3,1";
    let (change, merged) =
        ("id,archetype,home,coins\nANN,smith,old mill,7", first.replace(",3,", ",7,"));
    assert!(
        load(&[&[("a.toml", BASE), ("b.csv", first)], &[("c.csv", change)]]).unwrap()
            == load(&[&[("a.toml", BASE), ("b.csv", &merged)]]).unwrap()
    );
}

#[test]
fn two_spellings_of_one_key_clash() {
    for (name, text, message) in [
        ("b.toml", "[concept.House]", "`House` and `house` are one key"),
        ("b.toml", "[concept]\nale = {}\nAle = {}", "`Ale` and `ale` are one key"),
        ("b.toml", "[group.g]\nties.likes = { tam = 1, Tam = -1 }", "`Tam` and `tam` are one key"),
        ("b.csv", "id,archetype,home\nE\u{301}mile,smith,old_mill", "already defined in a.toml"),
        (
            "b.csv",
            "id,archetype,home\nbo,smith,old_mill\nBO,smith,old_mill",
            "`BO` is on line 2 too",
        ),
        ("b.ftl", "Dont-Know = Eh?", "`Dont-Know` and `dont-know` are one key"),
    ] {
        let error = load(&[&[("a.toml", BASE), (name, text)]]).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_exact_key_of_any_table_comes_before_another_spelling() {
    let more = "[place.Tam]\nkind = 'house'\n[group.g]\nties.likes = { Tam = 1 }";
    let content = Content::from_files([("a.toml", BASE), ("b.toml", more)]).unwrap();
    let ties = format!("{:?}", content.definitions().population_plan.ties[0]);
    assert!(ties.contains("to: Place"), "{ties}");
}

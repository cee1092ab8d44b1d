//! Keeps the schema true to today's types, and the migration true to both schemas.

mod probe;
mod records;
mod samples;
mod steps;
mod trace;

use std::io::{self, Cursor};

use townsfolk_store::{Reader, Writer};

use self::samples::Samples;
use super::{Migration, SavedValue, Schema, decode, encode, from_1};

const COMMAND: &str = "UPDATE_SCHEMA=1 cargo test -p townsfolk --lib upgrade";
const FOLDER: &str = "src/persist/upgrade";

#[test]
fn the_schema_describes_todays_saved_types() {
    let path = format!("{}/{FOLDER}/format-2.schema", env!("CARGO_MANIFEST_DIR"));
    let traced = records::traced();
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, &traced).unwrap();
    }
    let saved = std::fs::read_to_string(&path).unwrap();
    let only_in = |this: &str, that: &str| {
        let lacks = |text: &&str| that.split("\n\n").all(|other| other != *text);
        Vec::from_iter(this.split("\n\n").filter(lacks)).join("\n")
    };
    assert!(
        saved == traced,
        "A saved type has changed. The schema has:\n{}\n\nThe code has:\n{}\n\n\
         Run `{COMMAND}`. That rewrites format-2.schema, and says what {FOLDER}/from_1 still lacks.",
        only_in(&saved, &traced),
        only_in(&traced, &saved),
    );
}

/// The samples hold every field and variant, also those that no specimen happens to have.
#[test]
fn the_migration_carries_over_all_that_format_1_can_hold() {
    let fail = |error: &dyn std::fmt::Display| -> ! {
        panic!("{error}\nAdd a step in {FOLDER}/from_1, by the type's name in format-1.schema.")
    };
    let today = Schema::parse(records::traced().leak()).unwrap();
    let migration = Migration::to(today).unwrap_or_else(|error| fail(&error));
    let mut samples = Samples::new(&migration.old);
    while !samples.is_complete() {
        let mut file = Vec::new();
        let mut writer = Writer::new(&mut file).unwrap();
        for record in
            ["definitions", "ledger", "volume", "stage", "society", "circle", "card", "mind"]
        {
            writer.block(&samples.bytes(record)).unwrap();
        }
        writer.finish().unwrap();
        let upgraded = migration.world(&mut Cursor::new(file), &mut io::sink());
        upgraded.unwrap_or_else(|error| fail(&error));

        let log = samples.bytes("log");
        let mut log = decode::whole(&migration.old, &Default::default(), "log", &log).unwrap();
        let inputs = (0..20).flat_map(|_| samples.bytes("input"));
        *log.get_mut("inputs").unwrap() = SavedValue::Bytes(inputs.collect());
        let log = encode::record(&migration.old, "log", &log).unwrap();
        from_1::log(&migration, &log).unwrap_or_else(|error| fail(&error));
    }
}

/// The program that wrote the specimen could only infer these from how its world went on.
#[test]
fn the_lived_specimen_holds_what_no_public_call_shows() {
    let schema = Schema::parse(include_str!("../format-1.schema")).unwrap();
    let file = include_bytes!("../../../../tests/upgrade/format-1/lived.world");
    let mut reader = Reader::new(Cursor::new(file)).unwrap();
    let blocks = Vec::from_iter((0..reader.left()).map(|_| reader.block().unwrap().to_vec()));
    let any = |record: &str, is_it: &dyn Fn(&SavedValue) -> bool| {
        let decoded = |block: &Vec<u8>| decode::whole(&schema, &Default::default(), record, block);
        blocks.iter().flat_map(decoded).any(|value| holds(&value, is_it))
    };
    let has_items =
        |value: &SavedValue, path| value.get(path).is_ok_and(|it| *it != SavedValue::EMPTY);
    assert!(any("mind", &|it| match it {
        SavedValue::Variant("Searching", search) => *search.get("moves").unwrap() != 0.into(),
        _ => false,
    }));
    assert!(any("mind", &|it| match it {
        SavedValue::Variant("Account", percept) => percept.get("source").is_ok(),
        _ => false,
    }));
    assert!(any("circle", &|it| has_items(it, "lies")));
    assert!(any("ledger", &|it| has_items(it, "annals.shelved")));
}

/// Whether `value`, or any value inside it, `is_it`.
fn holds(value: &SavedValue, is_it: &dyn Fn(&SavedValue) -> bool) -> bool {
    is_it(value)
        || match value {
            SavedValue::Option(Some(inner)) | SavedValue::Variant(_, inner) => holds(inner, is_it),
            SavedValue::List(items) => items.iter().any(|item| holds(item, is_it)),
            SavedValue::Struct(fields) => fields.iter().any(|(_, field)| holds(field, is_it)),
            _ => false,
        }
}

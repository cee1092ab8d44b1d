//! Each kind of change to a type, tried on small types from their tracing to their upgraded bytes.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::trace::{self, Record};
use crate::persist::upgrade::{SavedValue, Schema, Steps, decode, encode};

#[derive(Serialize, Deserialize)]
struct Pet {
    legs: u8,
    tails: u8,
    sounds: Vec<Sound>,
    span: Span,
}

#[derive(Serialize, Deserialize)]
enum Sound {
    Purr,
    Bark { times: i16 },
}

#[derive(Serialize, Deserialize)]
struct Span(u32, u32);

fn text_of<T: DeserializeOwned>() -> String {
    trace::schema(&[Record::of::<T>("pet")], &[])
}

/// A pet as a `T`, after the steps that `add` adds.
fn upgraded<T: DeserializeOwned>(add: impl FnOnce(&mut Steps)) -> Result<T, String> {
    let sounds = vec![Sound::Bark { times: -3 }, Sound::Purr];
    let pet = postcard::to_stdvec(&Pet { legs: 4, tails: 1, sounds, span: Span(7, 300) }).unwrap();
    let [old, new] = [text_of::<Pet>(), text_of::<T>()].map(|it| Schema::parse(it.leak()).unwrap());
    let mut steps = Steps::default();
    add(&mut steps);
    let value = steps.check(&old).and_then(|()| decode::whole(&old, &steps, "pet", &pet));
    let bytes = value.and_then(|value| encode::record(&new, "pet", &value));
    Ok(postcard::from_bytes(&bytes.map_err(|error| error.to_string())?).unwrap())
}

#[test]
fn renaming_a_type_reordering_widening_and_wrapping_need_no_step() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Animal {
        span: [u64; 2],
        sounds: Vec<Noise>,
        tails: Count,
        legs: u32,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Count(u16);
    #[derive(Debug, PartialEq, Deserialize)]
    enum Noise {
        Hiss,
        Bark { times: i64 },
        Purr,
    }
    let sounds = vec![Noise::Bark { times: -3 }, Noise::Purr];
    assert_eq!(upgraded(|_| {}), Ok(Animal { span: [7, 300], sounds, tails: Count(1), legs: 4 }));
}

#[derive(Debug, PartialEq, Deserialize)]
struct Regrouped {
    body: Body,
    voice: Vec<Voice>,
    owner: Option<String>,
    from: u32,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Body {
    legs: u8,
    tails: u8,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Voice {
    Purr,
    Woof { count: i16 },
}

const REGROUPING: [fn(&mut Steps); 8] = [
    |steps| steps.rename_field("Sound::Bark", "times", "count"),
    |steps| steps.rename_variant("Sound", "Bark", "Woof"),
    |steps| steps.add_field("Pet", "owner", SavedValue::some("Ann")),
    |steps| steps.rename_field("Pet", "sounds", "voice"),
    |steps| steps.group_fields("Pet", "body", &["legs", "tails"]),
    |steps| steps.name_fields("Span", &["from", "to"]),
    |steps| steps.ungroup_fields("Pet", "span"),
    |steps| steps.drop_field("Pet", "to"),
];

#[test]
fn each_other_change_is_one_step() {
    let expected = Regrouped {
        body: Body { legs: 4, tails: 1 },
        voice: vec![Voice::Woof { count: -3 }, Voice::Purr],
        owner: Some("Ann".to_owned()),
        from: 7,
    };
    assert_eq!(upgraded(|steps| REGROUPING.iter().for_each(|add| add(steps))), Ok(expected));
}

#[test]
fn a_step_that_is_missing_or_misspelt_is_an_error_that_says_where() {
    let without = |left_out| {
        let kept = REGROUPING.iter().enumerate().filter(|(at, _)| *at != left_out);
        upgraded::<Regrouped>(|steps| kept.for_each(|(_, add)| add(steps))).unwrap_err()
    };
    assert_eq!(
        [0, 1, 2, 7].map(without),
        [
            "at `pet.voice[0]::Woof`, fields are missing: [count], and left over: [times]",
            "at `pet.voice[0]`, the variant `Bark` is not in today's format",
            "at `pet`, fields are missing: [owner], and left over: []",
            "at `pet`, fields are missing: [], and left over: [to]",
        ]
    );
    let misspelt = |of, field| upgraded::<Body>(|steps| steps.drop_field(of, field)).unwrap_err();
    assert_eq!(misspelt("Pets", "legs"), "the old schema has no type `Pets`");
    assert_eq!(
        misspelt("Pet", "leg"),
        "at `pet (Pet)`, there is no field `leg` among: legs, tails, sounds, span"
    );
}

#[test]
fn swapping_two_fields_of_one_type_changes_the_schema() {
    #[derive(Deserialize)]
    #[serde(rename = "Body")]
    #[expect(dead_code, reason = "it is only traced")]
    struct Swapped {
        tails: u8,
        legs: u8,
    }
    assert_eq!(
        text_of::<Body>(),
        "record pet = Body\n\nstruct Body\n    legs: u8\n    tails: u8\n"
    );
    assert_eq!(
        text_of::<Swapped>(),
        "record pet = Body\n\nstruct Body\n    tails: u8\n    legs: u8\n"
    );
}

#[test]
fn a_forged_depth_or_length_is_refused() {
    let schema =
        Schema::parse("record tree = Tree\ntype Tree = list<Tree>\nrecord units = list<()>");
    let refusal = |record, bytes: &[u8]| {
        decode::whole(schema.as_ref().unwrap(), &Steps::default(), record, bytes).unwrap_err()
    };
    assert!(refusal("tree", &vec![1; 1_000_000]).to_string().ends_with("nested too deeply"));
    assert!(refusal("units", &[0xff, 0xff, 0xff, 0x7f]).to_string().ends_with("than its record"));
}

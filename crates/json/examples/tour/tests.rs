use serde_json::{Value, json};
use townsfolk::Replay;
use townsfolk_json::{CALLS, CallErrorKind};

use crate::game::Game;

#[test]
fn the_tour_makes_every_call_as_it_is_declared_and_replays() {
    let (mut game, folder) = (Game::new().unwrap(), tempfile::tempdir().unwrap());
    let [run, save] = ["run", "save"].map(|name| folder.path().join(name).display().to_string());
    crate::script::play(&mut game, &run).unwrap();
    ["save", "verify"].iter().for_each(|name| _ = game.call(name, &json!([save])).unwrap());
    let unmade = CALLS.iter().map(|call| call.name).filter(|name| !game.made.contains(name));
    assert_eq!(Vec::from_iter(unmade), [""; 0]);

    let mut replay = Replay::load(run).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.world().state_hash(), game.world.state_hash());
}

#[test]
fn a_mistake_names_its_cause_and_changes_nothing() {
    use CallErrorKind::*;
    let mut game = Game::new().unwrap();
    let (hash, inn) = (game.world.state_hash(), game.call("find_place", &json!(["inn"])).unwrap());
    for (name, arguments, kind, message) in [
        ("kil", json!([]), NotFound, "there is no call `kil`"),
        ("kill", json!([]), Invalid, "`npc`: a handle or a key was wanted, and nothing was given"),
        ("kill", json!(["tam", 1]), Invalid, "`kill` takes (npc), but was given 2 arguments"),
        ("kill", json!(["tom"]), NotFound, "`npc`: there is no character `tom`"),
        ("kill", json!([12]), Stale, "`npc`: 12 is the handle of no character"),
        ("kill", json!([inn]), Invalid, "is no character"),
        ("step", json!([-5]), Invalid, "`elapsed`: a time such as `1h30m`"),
        (
            "set_coins",
            json!(["tam", 1.5]),
            Invalid,
            "`coins`: a whole number from 0 to 4294967295 was wanted, and 1.5 was given",
        ),
        ("set_control", json!(["tam", "asleep"]), Invalid, "one of `driven`, `off_screen`,"),
        (
            "happen",
            json!([{ "kind": "theft", "place": "inn", "by": "tam" }]),
            Invalid,
            "there is no field `by`; the fields are `kind`, `place`, `doer`,",
        ),
        (
            "set_temper",
            json!(["tam", { "rashness": 0.5, "rash": 1 }]),
            Invalid,
            "there is no field `rash`",
        ),
        ("stir", json!(["tam", "anger", 1e300]), Invalid, "`amount` must be from 0 to 1"),
        (
            "order",
            json!([{ "npc": "tam", "task": "find" }]),
            Invalid,
            "`args` must be (person), but has 0",
        ),
        ("patch", json!([[null, { "a.toml": "[place.x]\nkind = 'in'" }]]), Invalid, "a.toml"),
    ] {
        let error = game.call(name, &arguments).unwrap_err();
        assert!(error.kind == kind && error.message.contains(message), "{error:?}");
    }
    assert_eq!(game.world.state_hash(), hash);
}

#[test]
fn values_read_back_as_they_were_given() {
    let mut game = Game::new().unwrap();
    let mut call = |name, arguments| game.call(name, &arguments).unwrap();
    for id in [json!(5), json!((1u64 << 53) - 1), json!("9007199254740992")] {
        call("set_game_id", json!(["tam", id]));
        assert_eq!(call("game_id", json!(["tam"])), id);
    }
    let mut temper = call("temper", json!(["tam"]));
    call("set_temper", json!(["tam", { "rashness": 0.1 }]));
    temper["rashness"] = json!(0.1);
    assert_eq!(call("temper", json!(["tam"])), temper);

    call("live", json!(["2d10h"]));
    let topics = call("topics", json!(["tam", "barnaby"]));
    assert!(topics[0].is_object());
    for topic in topics.as_array().unwrap() {
        assert_ne!(call("ask_by", json!(["tam", topic["question"], "barnaby"]))["text"], "");
    }
}

#[test]
fn no_call_panics_whatever_handles_it_is_given() {
    let mut world = townsfolk_json::create(&json!({ "npcs": 3 })).unwrap();
    let handles = (1..=7u64).flat_map(|sort| {
        [0, 1 << 24, 60_000, 9 << 32, 65_535 << 32 | 7].map(|rest| json!(sort << 48 | rest))
    });
    let oddments = [
        Value::Null,
        json!(true),
        json!(0),
        json!(60_000),
        json!(""),
        json!([]),
        json!({}),
        json!("hesper"),
    ];
    let values = Vec::from_iter(handles.chain(oddments));
    // These would write files, or rightly take a long time.
    let is_left_out = |name: &str| {
        ["save", "grow", "live", "skip", "pass", "step", "set_memory_budget"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let mut refused = 0;
    for call in CALLS.iter().filter(|call| !is_left_out(call.name)) {
        let count = (call.parameters)().len();
        for (first, rest) in
            values.iter().flat_map(|value| [(value, value), (&values[values.len() - 1], value)])
        {
            let arguments =
                Vec::from_iter([first].into_iter().chain([rest; 3]).take(count).cloned());
            refused +=
                usize::from(townsfolk_json::call(&mut world, call.name, &arguments).is_err());
        }
    }
    assert!(refused > 10_000, "{refused}");
}

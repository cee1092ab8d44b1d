//! Looking things up by any spelling of their keys.

use townsfolk::{Content, NpcDef, PatchMode, SpawnError, World, WorldDef};

const TOWN: &str = "[concept.house]\n[place.old_mill]\nkind = 'house'\n[archetype.smith]\n[group.guild]
[thing.bell]\nkind = 'house'\nat = 'old_mill'\n[person.'émile']\narchetype = 'smith'\nhome = 'old_mill'";

fn content(text: &str) -> Content {
    Content::from_files([("a.toml", text)]).expect("content")
}

fn town() -> World {
    World::new(&content(TOWN), WorldDef::seeded(1)).expect("a world")
}

#[test]
fn every_find_takes_any_spelling() {
    let mut world = town();
    let emile = world.find_npc("émile").unwrap();
    assert_eq!(world.find_npc("E\u{301}MILE "), Some(emile));
    assert_eq!(
        world.find_place("Settlement/Old Mill").unwrap(),
        world.find_place("old_mill").unwrap()
    );
    for key in ["house", "guild", "bell", "old_mill"] {
        assert_eq!(
            world.find_entity(&key.to_uppercase()).unwrap(),
            world.find_entity(key).unwrap()
        );
    }
    assert_eq!(world.tie_kind("LIKES").unwrap(), world.tie_kind("likes").unwrap());
    world.kill(emile).unwrap();
    assert_eq!(world.find_entity("Émile"), Some(emile.into()));
}

#[test]
fn another_spelling_of_a_key_is_taken() {
    let mut world = town();
    assert!(matches!(world.spawn(NpcDef::new("ÉMILE", "smith")), Err(SpawnError::KeyTaken(_))));
    assert!(world.add_group("Guild", "the guild").is_err());
}

#[test]
fn a_patch_that_respells_a_key_keeps_the_person() {
    let mut world = town();
    let emile = world.find_npc("émile").unwrap();
    let respelt = content(&TOWN.replace("émile", "Émile").replace("old_mill", "Old_Mill"));
    world.patch(&respelt, PatchMode::Strict).unwrap();
    assert_eq!(world.npc(emile).unwrap().key, "Émile");
}

/// The first release wrote this world. It has the people `Ann` and `ANN`, the groups `Guild` and `guild`, and
/// the concepts `House` and `house`.
#[test]
fn a_saved_world_with_two_spellings_opens_and_each_finds_its_own() {
    let world = World::load(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/world/format-1/two_spellings.world"
    ))
    .unwrap();
    for key in ["Ann", "ANN", "Guild", "guild", "House", "house"] {
        assert_eq!(world.entity_key(world.find_entity(key).unwrap()).unwrap(), key);
    }
    assert_eq!(world.find_npc("ann"), None);
}

#[test]
fn a_great_heap_keeps_every_thing() {
    let things = (0..3_000).map(|n| format!("\nt{n} = {{ kind = 'house', at = 'old_mill' }}"));
    let files =
        [("a.toml", TOWN.to_owned()), ("b.toml", format!("[thing]{}", String::from_iter(things)))];
    let world = World::new(&Content::from_files(files).unwrap(), WorldDef::seeded(1)).unwrap();
    assert_eq!(world.things_at(world.find_place("old_mill").unwrap()).unwrap().count(), 3_001);
}

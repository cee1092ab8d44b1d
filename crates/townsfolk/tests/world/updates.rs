//! A shipped update applies to every player's save, and undoes nothing that the game has set.

use townsfolk::{
    Ban, Concept, Content, Control, Cue, EventDef, GameTime, NpcDef, PatchError, PatchMode, Prefer,
    World,
};

use crate::hamlet::reloaded;
use crate::script::village;

fn update(text: &str) -> Content {
    let mut files: Vec<(&str, &str)> = Content::village_files().collect();
    files.push(("update.toml", text));
    Content::from_files(files).expect("content")
}

fn newcomer(key: &str) -> Content {
    update(&format!("person.{key} = {{ archetype = 'elder', home = 'almshouse', name = 'New' }}"))
}

/// How many faint memories come back as something else.
fn slips(world: &World) -> usize {
    let mut slips = 0;
    for npc in world.npcs() {
        for cue in world.memories(npc.id).expect("a mind") {
            let stored = Prefer::Best.choose(world.associations(npc.id, cue).expect("a mind"));
            let recalled = world.recall(npc.id, cue, Prefer::Best, None).expect("a mind");
            slips += usize::from(stored.map(|it| it.to) != recalled.map(|it| it.to));
        }
    }
    slips
}

#[test]
fn what_the_game_has_set_outlasts_a_patch_and_a_reload() {
    let mut world = village(42, GameTime::days(2));
    assert!(slips(&world) > 0);
    let [inn, barn] = ["inn", "barn"].map(|key| world.find_place(key).unwrap());
    let ban = Ban::on(Concept::EVENT).at(inn);
    world.set_false_recall(false);
    world.set_banned(ban, true).unwrap();
    world.set_travel_time(inn, barn, Some(GameTime::hours(9))).unwrap();

    let mut world = reloaded(&world);
    world.patch(&update("[concept.gem]"), PatchMode::Strict).unwrap();
    let world = reloaded(&world);
    assert_eq!(slips(&world), 0);
    assert_eq!(Vec::from_iter(world.bans()), [ban]);
    assert_eq!(world.travel_time(inn, barn), Ok(Some(GameTime::hours(9))));
}

#[test]
fn a_generated_person_living_or_dead_gives_way_to_one_whom_an_update_adds() {
    for is_dead in [false, true] {
        let mut world = village(100, GameTime::hours(1));
        let (generated, key, name) =
            world.npcs().last().map(|it| (it.id, it.key.to_owned(), it.name.to_owned())).unwrap();
        if is_dead {
            world.kill(generated).unwrap();
        }
        let report = world.patch(&newcomer(&key), PatchMode::Strict).unwrap();

        let world = reloaded(&world);
        assert_eq!(world.npc(world.find_npc(&key).unwrap()).unwrap().name, "New");
        assert_eq!(world.find_entity(&format!("{key}_2")), Some(generated.into()));
        assert_eq!(world.entity_name(generated), Some(&*name));
        assert!(report.to_string().contains(&format!("renamed person `{key}` to `{key}_2`")));
    }
}

#[test]
fn a_generated_settlement_gives_way_with_its_groups_and_places() {
    let mut world = village(100, GameTime::hours(1));
    let home = world.npcs().last().unwrap().home;
    let (key, place) = (
        world.place(home).unwrap().settlement_key.to_owned(),
        world.place(home).unwrap().key.to_owned(),
    );
    let townsfolk = world.find_group(&key).unwrap();
    world.patch(&newcomer(&key), PatchMode::Strict).unwrap();

    assert!(world.find_npc(&key).is_some());
    assert_eq!(world.find_group(&format!("{key}_2")), Some(townsfolk));
    assert_eq!(world.find_place(&format!("{key}_2/{place}")), Some(home));
    let keys = Vec::from_iter(world.groups().filter_map(|group| world.entity_key(group)));
    assert!(keys.iter().all(|group| !group.starts_with(&format!("{key}/"))), "{keys:?}");
}

#[test]
fn a_key_that_the_game_chose_is_not_taken_from_it() {
    let mut world = village(100, GameTime::ZERO);
    world.spawn(NpcDef::new("mara_quill", "smith").name("Mara Quill")).unwrap();
    let refused = world.patch(&newcomer("mara_quill"), PatchMode::Lenient);
    assert!(matches!(refused, Err(PatchError::KeyTaken(key)) if key == "mara_quill"));
}

#[test]
fn a_dormant_player_wakes_as_a_player_whatever_wakes_them() {
    let mut world = village(5, GameTime::hours(9));
    let inn = world.find_place("inn").unwrap();
    let player = world.spawn(NpcDef::player("you").home(inn)).unwrap();
    let wakings: [&dyn Fn(&mut World); 5] = [
        &|world| world.move_to(player, inn).unwrap(),
        &|world| world.set_coins(player, 3).unwrap(),
        &|world| world.perceive(player, Cue::place(inn)).unwrap(),
        &|world| _ = world.happen(EventDef::new("theft", inn)).unwrap(),
        &|world| world.set_settlement_control(inn.settlement(), Control::OffScreen).unwrap(),
    ];
    for (number, wake) in wakings.into_iter().enumerate() {
        world.set_control(player, Control::Dormant).unwrap();
        world.set_settlement_control(inn.settlement(), Control::Dormant).unwrap();
        world.patch(&update(&format!("[concept.gem{number}]")), PatchMode::Lenient).unwrap();
        world = reloaded(&world);
        wake(&mut world);
        world.live(GameTime::hours(1)).unwrap();
        assert_eq!(world.control(player), Ok(Control::Player), "waking {number}");
        assert_eq!((world.players().count(), world.npc(player).unwrap().action), (1, None));
    }
}

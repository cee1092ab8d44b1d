//! Roles towards a group or a thing.

use townsfolk::{
    Content, EventDef, GameTime, HeartError, NpcId, PatchMode, Stale, Subject, Tie, TieKind, World,
    WorldDef,
};

use crate::hamlet::reloaded;
use crate::named_things::check_replays;

const TOWN: &str = r#"
[concept]
yard = {}
relic = {}
blow = { is_a = "event" }
[place]
yard = { kind = "yard" }
[task]
rallying = { takes = ["$band: group"], do = ["wait(1h)"] }
[role.protector]
towards = "group"
value.shield = { against = "blow", to = "target", upset = { anger = 0.1 } }
[role.leader]
towards = "group"
goal.lead = {}
action.rally = { goal = "lead", do = "rallying($target)" }
[role.keeper]
towards = "thing"
value.care = { against = "blow", upset = { anger = 0.1 } }
[role.friend]
[archetype]
idler = {}
[thing]
bone = { kind = "relic", at = "yard" }
tooth = { kind = "relic", at = "yard" }
[group]
crew = { members = ["ben"] }
deckhands = { members = ["cy"], within = ["crew"] }
cabal = { members = ["di"], hidden = true }
[growth]
gate = "yard"
road = "1h"
given_names = ["Al", "Bo", "Cal", "Dot"]
family_names = [["Ash", "Elm"], ["by", "ton"]]
settlement_names = [["Up", "Low"], ["ham", "wick"]]
[person]
ben = { archetype = "idler", home = "yard" }
cy = { archetype = "idler", home = "yard" }
di = { archetype = "idler", home = "yard" }
"#;

/// `fields` are Ada's, on line 1 of her file, and `more` is from line 2.
fn load(town: &str, fields: &str, more: &str) -> Result<Content, String> {
    let ada = format!("person.ada = {{ archetype = 'idler', home = 'yard', {fields} }}\n{more}");
    Content::from_files([("town.toml", town), ("ada.toml", &ada)]).map_err(|it| it.to_string())
}

fn town(roles_to: &str) -> (World, [NpcId; 4]) {
    let content = load(TOWN, &format!("roles_to = {{ {roles_to} }}"), "").expect("it loads");
    let world = World::new(&content, WorldDef::seeded(1)).expect("a world");
    let people = ["ada", "ben", "cy", "di"].map(|key| world.find_npc(key).expect("someone"));
    (world, people)
}

/// Whether seeing a blow, with the details that `describe` adds, angers `npc`.
fn minds(world: &mut World, npc: NpcId, describe: impl FnOnce(EventDef) -> EventDef) -> bool {
    let (before, home) =
        (world.mood(npc, "anger").expect("a mood"), world.npc(npc).expect("someone").home);
    let event = world.record(describe(EventDef::new("blow", home))).expect("an event");
    world.witness(event, &[npc]).expect("a witness");
    world.mood(npc, "anger").expect("a mood") > before
}

fn targets(world: &World, npc: NpcId) -> Vec<Subject> {
    world.roles(npc).expect("someone").iter().map(|role| role.target).collect()
}

#[test]
fn a_group_role_goes_by_who_is_believed_to_be_a_member() {
    let (world, [ada, ben, cy, di]) = town("protector = { crew = 1, cabal = 1 }");
    let (world, crew) = (&mut reloaded(&world), world.find_group("crew").unwrap());
    let victims = [ben, cy, di, ada].map(|who| minds(world, ada, |it| it.to(who)));
    assert_eq!(victims, [true, true, false, false], "the cabal is hidden");
    assert!(!minds(world, ada, |it| it.by(ben)));

    world.believe(ada, Tie::new(di, TieKind::MEMBER, crew, 1.0)).unwrap();
    world.set_tie(Tie::new(ada, TieKind::MEMBER, crew, 1.0)).unwrap();
    assert_eq!([di, ada].map(|who| minds(world, ada, |it| it.to(who))), [true, true]);
}

#[test]
fn a_thing_role_minds_the_events_that_name_that_thing() {
    let (mut world, [ada, ben, ..]) = town("keeper = { bone = 1 }");
    let [bone, tooth] = ["bone", "tooth"].map(|key| world.find_thing(key).unwrap());
    world.start_recording();
    world.give_role(ben, "keeper", tooth, 1.0).unwrap();
    for (npc, own, other) in [(ada, bone, tooth), (ben, tooth, bone)] {
        assert_eq!(world.believed_kind(npc, own), Ok(world.find_concept("relic")));
        assert!(minds(&mut world, npc, |it| it.thing(own)));
        assert!(!minds(&mut world, npc, |it| it.thing(other)));
        assert!(!minds(&mut world, npc, |it| it.object("relic").to(npc)));
    }
    check_replays(&world);
}

#[test]
fn a_group_role_is_acted_on_and_goes_with_its_group() {
    let (mut world, [ada, ..]) = town("");
    let crew = world.find_group("crew").unwrap();
    world.give_role(ada, "leader", crew, 1.0).unwrap();
    world.live(GameTime::minutes(30)).unwrap();
    assert_eq!(world.npc(ada).unwrap().goal, Some("rallying"));
    world.remove_group(crew).unwrap();
    world.live(GameTime::hours(2)).unwrap();
    assert_eq!((targets(&world, ada), world.npc(ada).unwrap().goal), (vec![], None));
}

#[test]
fn a_copy_has_the_role_towards_its_own_settlements_copy() {
    let (mut world, _) = town("protector = { crew = 1 }, keeper = { bone = 1 }");
    world.grow(8).unwrap();
    let ada = world.npcs().last().unwrap();
    let [Subject::Group(crew), Subject::Thing(bone)] = targets(&world, ada.id)[..] else {
        panic!("two roles")
    };
    assert!(world.entity_key(crew).unwrap().ends_with("/crew"));
    assert_eq!(world.thing(bone).unwrap().holder, ada.home.into());
}

#[test]
fn a_patch_that_changes_what_a_role_is_towards_takes_it_from_its_holders() {
    let (mut world, [ada, ..]) = town("protector = { crew = 1 }, keeper = { bone = 1 }");
    let content = load(&TOWN.replace("towards = \"thing\"", ""), "coins = 1", "").unwrap();
    world.patch(&content, PatchMode::Lenient).unwrap();
    assert_eq!(targets(&world, ada), [world.find_group("crew").unwrap().into()]);
}

#[test]
fn a_target_of_the_wrong_sort_or_one_that_is_gone_is_refused_and_changes_nothing() {
    let (mut world, [ada, ben, ..]) = town("");
    let (crew, bone) = (world.find_group("crew").unwrap(), world.find_thing("bone").unwrap());
    let (yard, hash) = (world.find_place("yard").unwrap(), world.state_hash());
    let wrong: [(_, Subject); 4] = [
        ("protector", ben.into()),
        ("keeper", crew.into()),
        ("friend", bone.into()),
        ("friend", yard.into()),
    ];
    for (role, target) in wrong {
        assert_eq!(world.give_role(ada, role, target, 1.0), Err(HeartError::Target(target)));
    }
    assert_eq!(world.state_hash(), hash);
    world.remove_thing(bone).unwrap();
    assert_eq!(world.give_role(ada, "keeper", bone, 1.0), Err(Stale::Thing(bone).into()));
}

#[test]
fn mistakes_in_content_are_refused_at_their_line() {
    let check = |fields: &str, more: &str, message: &str| {
        let error = load(TOWN, fields, more).unwrap_err();
        let line = if more.is_empty() { "ada.toml:1: " } else { "ada.toml:2: " };
        assert!(error.starts_with(line) && error.ends_with(message), "{error}");
    };
    check("roles_to.friend.crew = 1", "", "name a person, or give the role `towards = \"group\"`");
    check("roles_to.keeper.ben = 1", "", "name a thing, or give the role `towards = \"person\"`");
    check("roles_to.protector.crow = 1", "", "there is no group `crow`; did you mean `crew`?");
    check("roles = ['keeper']", "", "name the thing in a person's `roles_to`");
    let check_role =
        |fields: &str, message| check("coins = 1", &format!("role.x = {{ {fields} }}"), message);
    check_role("towards = 'guild'", "a `person`, a `group` or a `thing`");
    check_role("towards = 'thing', at = 'yard'", "leave out `towards`");
    check_role("towards = 'group', tied.likes = 0.5", "give this role with `roles_to`");
    check_role("norm.n = { against = 'blow', casts = 'keeper' }", "cannot be cast on a doer");
    check_role(
        "towards = 'thing', goal.g = {}, action.a = { goal = 'g', do = 'rallying($target)' }",
        "`$target` is a thing, but a group is needed here",
    );
}

//! Events that content says have happened already.

use townsfolk::{
    Content, Control, EventDef, EventId, GameTime, Glimpse, NpcId, PatchError, PatchMode, Remark,
    TieKind, When, World, WorldDef,
};

use crate::hamlet::reloaded;

const TOWN: &str = r#"
[concept]
yard = {}
ring = {}
blow = { is_a = "event", striking = 0.6, pain = 0.9, moves = { likes = { anyone = -0.3 } } }
killing = { is_a = "event", striking = 0.9, fatal = true }
[place]
yard = { kind = "yard" }
[task]
gawping = { do = ["wait(1h)"] }
[role.kindly]
norm.peace = { against = "blow", upset = { disgust = 0.8 } }
[archetype]
idler = { roles = ["kindly"], reactions = { blow = "gawping" } }
[thing]
band = { kind = "ring", at = "yard" }
[group]
crew = { members = ["cy", "di"] }
[person]
ada = { archetype = "idler", home = "yard" }
ben = { archetype = "idler", home = "yard" }
cy = { archetype = "idler", home = "yard" }
di = { archetype = "idler", home = "yard" }
ed = { archetype = "idler", home = "yard" }
[growth]
gate = "yard"
road = "1h"
given_names = ["Al", "Bo", "Cal", "Dot", "Em"]
family_names = [["Ash", "Elm"], ["by", "ton"]]
settlement_names = [["Up", "Low"], ["ham", "wick"]]
"#;

const BLOW: &str = r#"kind = "blow", by = "ada", to = "ben", at = "yard", known_to = ["crew"]"#;
const KILLING: &str = r#"kind = "killing", by = "ada", to = "ben", ago = "9d", known_to = ["cy"]"#;

/// Each of `events` is the fields of one table, and has a line of its own from line 2.
fn load(events: &[&str]) -> Result<Content, String> {
    let events = Vec::from_iter(events.iter().map(|fields| format!("{{ {fields} }},\n"))).concat();
    Content::from_files([("town.toml", TOWN), ("past.toml", &format!("event = [\n{events}]"))])
        .map_err(|error| error.to_string())
}

fn town(events: &[&str]) -> World {
    World::new(&load(events).expect("it loads"), WorldDef::seeded(1)).expect("a world")
}

fn people(world: &World) -> [NpcId; 5] {
    ["ada", "ben", "cy", "di", "ed"]
        .map(|key| world.find_entity(key).and_then(|it| it.npc()).expect("someone"))
}

fn blow(ago: &str) -> String {
    format!("{BLOW}, ago = \"{ago}\"")
}

#[test]
fn the_doer_the_victim_and_those_named_know_it_as_it_is_written() {
    let world =
        reloaded(&town(&[&(blow("3d") + r#", thing = "band", payload = 7, masked = true"#)]));
    let ([ada, ben, cy, di, _], event) = (people(&world), world.events().next().unwrap());
    assert_eq!(world.who_knows(event).unwrap(), [ada, ben, cy, di]);
    let part = world.event(event).unwrap()[0];
    assert_eq!((part.time, part.age(GameTime::days(1))), (GameTime::ZERO, GameTime::days(4)));
    assert_eq!((part.thing, part.object), (world.find_thing("band"), world.find_concept("ring")));
    let known = |npc| world.belief(npc, event).unwrap().map(|it| (it.doer(), it.parts[0].payload));
    assert_eq!([ada, ben].map(known), [Some((Some(ada), 7)), Some((None, 7))]);
}

#[test]
fn it_moves_ties_at_any_age_is_felt_and_told_by_its_age_and_is_never_happening_now() {
    let check = |ago: &str, when: When, disgust: f32, is_news: bool| {
        let mut world = town(&[&blow(ago)]);
        let ([ada, ben, cy, _, ed], event) = (people(&world), world.events().next().unwrap());
        assert_eq!(world.ask(cy, event).unwrap()[0].when, Some(when));
        assert!((world.mood(cy, "disgust").unwrap() - disgust).abs() < 0.01, "{ago}");
        let liking =
            world.stance(cy, ada).unwrap().into_iter().find(|it| it.kind == TieKind::LIKES);
        assert!(liking.is_some_and(|tie| tie.weight < -0.29), "{ago}");
        world.live(GameTime::minutes(1)).unwrap();
        assert_eq!((world.dread(ben, ada), world.npc(cy).unwrap().goal), (Ok(0.0), None));
        // A newcomer is told their neighbours' news, unless it is stale.
        world.give_past(ed, GameTime::days(100)).unwrap();
        assert_eq!(world.knows_of(ed, event).unwrap(), is_news, "{ago}");
    };
    check("1m", When::JustNow, 0.8, true);
    check("3d", When::DaysAgo, 0.4, true);
    check("1000d", When::YearsAgo, 0.0, false);
}

#[test]
fn its_age_survives_retelling_and_lying_and_a_game_can_write_one_too() {
    let mut world = town(&[&blow("1000d")]);
    let ([ada, ben, cy, di, ed], old) = (people(&world), world.events().next().unwrap());
    let yard = world.find_place("yard").unwrap();
    world.lie(di, old, EventDef::new("blow", yard).by(cy)).unwrap();
    assert!(world.tell(di, ed, Remark::Event(old)).unwrap());
    let written =
        world.record(EventDef::new("blow", yard).to(ben).ago(GameTime::days(90))).unwrap();
    world.witness(written, &[ben]).unwrap();
    world.glimpse(written, ada, Glimpse::whole().implanted()).unwrap();
    let when = |npc, event: EventId| world.ask(npc, event).unwrap()[0].when.unwrap();
    assert_eq!([when(ed, old), when(ada, written)], [When::YearsAgo, When::MonthsAgo]);
    assert_eq!(world.mood(ben, "fear"), Ok(0.0), "an old blow does not hurt");
}

#[test]
fn only_a_permanent_one_outlasts_the_years() {
    let mut world = town(&[&blow("9d"), &(blow("8d") + ", permanent = true")]);
    let events = Vec::from_iter(world.events());
    world.pass_over(GameTime::days(3_000)).unwrap();
    assert_eq!(Vec::from_iter(events.iter().map(|it| world.who_knows(*it).unwrap().len())), [0, 4]);
}

#[test]
fn the_victim_of_a_fatal_kind_starts_dead_and_is_not_counted() {
    let (content, world) = (load(&[KILLING]).unwrap(), town(&[KILLING]));
    let [_, ben, cy, di, _] = people(&world);
    assert!(world.is_dead(ben));
    assert_eq!((content.population(), world.npcs().count()), (4, 4));
    let mourns = |npc| world.stance(npc, ben).unwrap().iter().any(|it| it.kind == TieKind::MOURNS);
    assert_eq!([cy, di].map(mourns), [true, false]);
    for npcs in [0, 1, 2, 4, 5, 11] {
        let world = World::new(&content, WorldDef::seeded(1).npcs(npcs)).unwrap();
        assert!(world.npcs().count() == npcs && world.find_npc("ben").is_none(), "{npcs}");
    }
}

#[test]
fn a_generated_settlement_has_its_own_copy_if_it_has_the_people() {
    let mut world = town(&[&(blow("3d") + r#", thing = "band""#)]);
    world.live(GameTime::days(1)).unwrap();
    let mut world = reloaded(&world);
    world.grow(10).unwrap();
    world.grow(11).unwrap();
    let [_, copy] = Vec::from_iter(world.events())[..] else { panic!("the third has no victim") };
    let (part, knowers) = (world.event(copy).unwrap()[0], world.who_knows(copy).unwrap());
    let there = part.place.unwrap().settlement();
    assert_eq!((there.index(), part.age(world.now()), knowers.len()), (1, GameTime::days(3), 4));
    assert!(knowers.iter().all(|npc| world.npc(*npc).unwrap().home.settlement() == there));
    assert!(world.things_at(part.place.unwrap()).unwrap().any(|it| Some(it.id) == part.thing));
}

#[test]
fn a_patch_adds_what_is_new_once() {
    let mut world = town(&[&blow("3d")]);
    let [_, _, cy, ..] = people(&world);
    world.set_control(cy, Control::Dormant).unwrap();
    let mut check = |events: &[&str], added: &[&str], total: usize| {
        let report = world.patch(&load(events).unwrap(), PatchMode::Strict).unwrap();
        assert_eq!(Vec::from_iter(report.changes().iter().map(|it| &*it.key)), added);
        world = reloaded(&world);
        assert_eq!((world.events().count(), world.control(cy)), (total, Ok(Control::Dormant)));
    };
    check(&[&blow("4d")], &[], 1);
    check(&[&blow("9d"), &blow("4d")], &["blow by ada to ben at yard"], 2);
    check(&[], &[], 2);
    check(&[&(blow("9d") + r#", id = "feud""#)], &[], 2);
    check(&[r#"id = "feud", kind = "blow", by = "ed", ago = "1d""#], &[], 2);

    let renamed = [TOWN, "[renamed]\nperson = { ADA = \"ava\" }\n"].concat().replace("ada", "ava");
    let past = format!("event = [{{ {} }}]", blow("4d").replace("ada", "ava"));
    let content =
        Content::from_files([("a.toml", renamed.replace("ADA", "ada")), ("b.toml", past)]);
    world.patch(&content.unwrap(), PatchMode::Strict).unwrap();
    assert_eq!(world.events().count(), 2);
}

#[test]
fn a_strict_patch_will_not_kill_anyone() {
    let (mut world, content) = (town(&[]), load(&[KILLING]).unwrap());
    let ([_, ben, ..], hash) = (people(&world), world.state_hash());
    let refusal = world.patch(&content, PatchMode::Strict).unwrap_err();
    assert!(matches!(refusal, PatchError::WouldDrop(_)) && refusal.to_string().contains("kills"));
    assert_eq!(world.state_hash(), hash);
    world.patch(&content, PatchMode::Lenient).unwrap();
    assert!(world.is_dead(ben));
}

#[test]
fn a_mod_removes_an_event_by_its_id() {
    let with = |text| {
        Content::from_layers([Vec::from_iter(Content::village_files()), vec![("mod.toml", text)]])
    };
    let count =
        |text| World::new(&with(text).unwrap(), WorldDef::seeded(1)).unwrap().events().count();
    assert_eq!([count(""), count("removed.event = ['Bakery_Fire']")], [3, 2]);
    let error = with("removed.event = ['bakery_fir']").unwrap_err().to_string();
    assert!(
        error.starts_with("mod.toml:1") && error.ends_with("did you mean `bakery_fire`?"),
        "{error}"
    );
}

#[test]
fn mistakes_are_refused_at_their_line() {
    let check = |fields: &str, message: &str| {
        let first = format!("id = 'end', {KILLING}");
        assert_eq!(load(&[&first, fields]).unwrap_err(), format!("past.toml:3: {message}"));
    };
    let check_blow =
        |fields: &str, message| check(&format!("kind = 'blow', ago = '1d', {fields}"), message);
    check_blow("known_to = ['crow']", "there is no person or group `crow`; did you mean `crew`?");
    check_blow("by = 'adda'", "there is no person `adda`; did you mean `ada`?");
    check_blow("by = 'ada', thing = 'bend'", "there is no thing `bend`; did you mean `band`?");
    check_blow(
        "by = 'ada', thing = 'band', object = 'ring'",
        "a `thing` has its own kind; leave out `object`",
    );
    check_blow("at = 'yard'", "no one would know of this event; give it `by`, `to` or `known_to`");
    check_blow("by = 'ben'", "`ben` died 9d ago; give this event an `ago` of at least that");
    check_blow("by = 'ada', id = 'END'", "another event has the `id` `END`; give this one its own");
    check_blow("by = 'ada', payload = -1", "this must be a whole number, 0 or more, not -1");
    check(
        "kind = 'killing', to = 'ben', ago = '1d'",
        "another event has killed `ben` already; keep one of the two",
    );
    check(
        "kind = 'ring', by = 'ada', ago = '1d'",
        "`ring` is not a kind of event; give it `is_a = \"event\"`",
    );
    check("kind = 'blow', by = 'ada', ago = '0d'", "`0d` is no time at all");
    check("kind = 'blow', by = 'ada'", "this needs its `ago`");
}

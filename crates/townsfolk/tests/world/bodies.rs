//! Bodies that are found, people who are missed, and the dead who turn out to be alive.

use townsfolk::{
    Blame, Content, EventDef, GameTime, NewsKind, NpcDef, NpcId, Remark, TieKind, World, WorldDef,
};

use crate::exchanges::parlour;
use crate::hamlet::reloaded;
use crate::keep::{obey, pass, places};
use crate::secrets::deed;

fn village(seed: u64) -> World {
    let mut world = World::new(&Content::village(), WorldDef::seeded(seed)).expect("a world");
    world.live(GameTime::days(3) + GameTime::hours(10)).expect("time passes");
    world
}

fn mourners(world: &World, dead: NpcId) -> usize {
    let mourns = |npc: NpcId| {
        world.stance(npc, dead).expect("two people").iter().any(|it| it.kind == TieKind::MOURNS)
    };
    world.npcs().filter(|npc| mourns(npc.id)).count()
}

fn says(world: &World, npc: NpcId, about: NpcId) -> String {
    crate::hamlet::said(world, npc, about)
}

#[test]
fn a_body_tells_its_finder_all_but_who_did_it_even_when_the_killer_has_died() {
    let (mut world, [ada, bran, cole, dot]) = parlour();
    pass(&mut world, 37);
    let killing = deed(&mut world, "killing", cole, ada, &[]);
    world.kill(cole).unwrap();
    pass(&mut world, 600);
    assert!(world.event(killing).is_err(), "no one remembers it");

    let (mut world, [study]) = (reloaded(&world), places(&world, ["study"]));
    obey(&mut world, dot, "walk", &[study.into()]);
    pass(&mut world, 2);
    let found = world.belief(dot, killing).unwrap().unwrap().parts[0];
    assert_eq!((found.doer, found.victim, found.time), (None, Some(ada), GameTime::minutes(30)));
    assert_eq!(world.event(killing).unwrap()[0].doer, Some(cole));
    assert_eq!((mourners(&world, ada), world.belief(bran, killing).unwrap()), (1, None));
}

#[test]
fn a_player_finds_a_body_once_and_a_body_that_is_carried_is_not_found() {
    let (mut world, [ada, bran, cole, _]) = parlour();
    let [study, kitchen] = places(&world, ["study", "kitchen"]);
    let you = world.spawn(NpcDef::player("you").home(kitchen)).unwrap();
    let killing = deed(&mut world, "killing", cole, ada, &[]);
    (0..2).for_each(|_| world.move_to(you, study).unwrap());
    pass(&mut world, 1);
    let finds = world.news().iter().filter_map(|it| match it.kind {
        NewsKind::Found { event, thing, .. } => Some((it.npc, event, thing)),
        _ => None,
    });
    let [(finder, event, body)] = Vec::from_iter(finds)[..] else { panic!("{:?}", world.news()) };
    assert_eq!((finder, event), (you, killing));
    world.move_thing(body, you).unwrap();
    world.move_to(bran, study).unwrap();
    assert_eq!(world.belief(bran, killing).unwrap(), None);
}

#[test]
fn an_unseen_killing_comes_to_light_and_the_body_is_buried() {
    let mut world = village(1);
    let ([odile, lambert, rolf], [store]) = (
        ["odile", "lambert", "rolf"].map(|key| world.find_npc(key).unwrap()),
        places(&world, ["store"]),
    );
    world.record(EventDef::new("murder", store).by(rolf).to(odile)).unwrap();
    world.live(GameTime::days(20)).unwrap();
    assert!(mourners(&world, odile) > 30);
    let said = says(&world, lambert, odile);
    assert!(said.contains("was my spouse") && !said.contains("often find"), "{said}");
    assert!(world.things_at(store).unwrap().all(|it| world.concept_key(it.kind) != Some("body")));
}

#[test]
fn someone_who_vanishes_is_asked_after_and_spoken_of_as_missing() {
    let mut world = village(2);
    let [odile, lambert] = ["odile", "lambert"].map(|key| world.find_npc(key).unwrap());
    world.kill(odile).unwrap();
    world.live(GameTime::days(20)).unwrap();
    let asks_after = |it: &townsfolk::News| matches!(&it.kind, NewsKind::Exchanged { exchange, .. } if it.npc == lambert && exchange.args.contains(&odile.into()));
    assert!(world.news().iter().any(asks_after));
    let said = says(&world, lambert, odile);
    assert!(said.contains("not seen Odile") && !said.contains("often find"), "{said}");
}

#[test]
fn meeting_the_living_ends_the_mourning_and_exposes_the_liar() {
    let mut world = village(3);
    let ([tam, rolf], [mine]) =
        (["tam", "rolf"].map(|key| world.find_npc(key).unwrap()), places(&world, ["mine"]));
    let story = world.invent(rolf, EventDef::new("death", mine).to(tam)).unwrap();
    let listeners =
        Vec::from_iter(world.npcs().map(|npc| npc.id).filter(|npc| ![tam, rolf].contains(npc)));
    listeners.iter().for_each(|npc| _ = world.tell(rolf, *npc, Remark::Event(story)).unwrap());
    assert!(mourners(&world, tam) > 30);

    world.live(GameTime::days(10)).unwrap();
    assert_eq!(mourners(&world, tam), 0);
    let knows_the_liar =
        |npc: &&NpcId| world.causes(**npc, rolf).unwrap().iter().any(|it| it.blame == Blame::Lied);
    assert!(listeners.iter().filter(knows_the_liar).count() > 30);
    let heard = |npc: &NpcId| {
        world
            .ask(*npc, story)
            .unwrap()
            .iter()
            .any(|it| it.key == "disproved" && !it.tellers.is_empty())
    };
    assert!(listeners.iter().any(heard), "the news has spread ahead of him");
}

#[test]
fn a_killer_does_not_give_themselves_away_by_the_past_tense() {
    let (mut world, [ada, _, cole, _]) = parlour();
    deed(&mut world, "killing", cole, ada, &[]);
    assert!(
        says(&world, cole, ada).contains("I don't care for ada"),
        "{}",
        says(&world, cole, ada)
    );
}

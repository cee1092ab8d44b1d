//! Ties as a game reaches them, and what moves them.

use townsfolk::{
    Audience, EventDef, GameTime, Message, NewsKind, NpcId, Stale, Subject, Tie, TieKind, TieQuery,
    World,
};

use crate::errors::check;
use crate::hamlet::{Hamlet, reloaded};

const CAST: &str = "
[tie]
sibling = { warmth = 0.2 }
[group]
outer = {}
inner = { within = ['outer'], members = ['ann', 'ben'] }
[person]
ann = { archetype = 'idler', home = 'barn', ties = { sibling = { ben = 1 } } }
ben = { name = 'Ben', archetype = 'idler', home = 'barn', ties = { sibling = { ann = 1 } } }
cal = { archetype = 'idler', home = 'barn' }
dot = { archetype = 'idler', home = 'barn' }
";

fn cast() -> (World, [NpcId; 5]) {
    let Hamlet { world, .. } = Hamlet::new(CAST);
    let people =
        ["ann", "ben", "cal", "dot", "flynn"].map(|key| world.find_npc(key).expect("someone"));
    (world, people)
}

fn liking(from: NpcId, to: NpcId, weight: f32) -> Tie {
    Tie::new(from, TieKind::LIKES, to, weight)
}

fn tell(world: &mut World, teller: NpcId, listener: NpcId, tie: Tie) {
    world
        .send(Some(teller), Audience::One(listener.into()), Message::Claim(tie))
        .expect("it is sound");
}

#[track_caller]
fn assert_regard(world: &World, from: NpcId, to: NpcId, expected: f32) {
    let regard = world.regard(from, to).expect("both are here");
    assert!((regard - expected).abs() < 0.01, "{regard} is not {expected}");
}

#[test]
fn a_deed_moves_ties_to_its_doer_by_ones_tie_to_its_victim() {
    let (mut world, [ann, ben, cal, victim, thief]) = cast();
    world.set_tie(liking(ann, victim, 1.0)).unwrap();
    world.set_tie(liking(cal, victim, -1.0)).unwrap();
    let theft = world
        .record(EventDef::new("theft", world.find_place("barn").unwrap()).by(thief).to(victim))
        .unwrap();
    for _twice in 0..2 {
        world.witness(theft, &[ann, ben, cal, victim]).unwrap();
        for (witness, expected) in [(ann, -0.45), (ben, -0.15), (cal, 0.15), (victim, -0.45)] {
            assert_regard(&world, witness, thief, expected);
        }
    }
}

#[test]
fn a_reported_deed_counts_by_trust_in_the_report_and_is_undone_with_it() {
    let outcome = |trust: f32| {
        let mut hamlet = Hamlet::new(
            "[task.talk]\nmethod = [{ pick = '$who in friends()', do = ['chat($who, person)'] }]
            [person.ann]\narchetype = 'idler'\nhome = 'barn'\nlikes = { ben = 1 }
            [person.ben]\narchetype = 'idler'\nhome = 'barn'",
        );
        let (barn, flynn, world) = (hamlet.place("barn"), hamlet.flynn, &mut hamlet.world);
        let [ann, ben] = ["ann", "ben"].map(|key| world.find_npc(key).unwrap());
        world.set_tie(Tie::new(ben, TieKind::TRUSTS, ann, trust)).unwrap();
        let chat = |world: &mut World| {
            world.interrupt(ann, "talk").unwrap();
            world.live(GameTime::minutes(20)).unwrap();
            world.regard(ben, flynn).unwrap()
        };
        let murder = world.invent(ann, EventDef::new("murder", barn).by(flynn)).unwrap();
        let accused = chat(world);
        world.retract(ann, murder).unwrap();
        (accused, chat(world))
    };
    for (trust, expected) in [(0.6, -0.57), (0.0, -0.39), (-1.0, -0.09)] {
        let (accused, cleared) = outcome(trust);
        assert!(
            (accused - expected).abs() < 0.01 && cleared.abs() < 0.01,
            "{trust}: {accused}, then {cleared}"
        );
    }
}

#[test]
fn beliefs_are_not_true_ties_and_the_truth_is_not_peeked_at() {
    let outcomes = [0.0, 0.9, -0.9].map(|truth| {
        let (mut world, [ann, _, cal, dot, teller]) = cast();
        world.set_tie(liking(cal, dot, truth)).unwrap();
        let before = world.ties(TieQuery::all().ever()).unwrap();
        tell(&mut world, teller, ann, liking(cal, dot, -0.5));
        assert_eq!(world.ties(TieQuery::all().ever()).unwrap(), before);
        assert_eq!(world.believers(cal, TieKind::LIKES, dot).unwrap().len(), 1);
        (world.believed_ties(ann, TieQuery::all()).unwrap(), crate::hamlet::said(&world, ann, cal))
    });
    assert_eq!(outcomes[0].1, "Flynn told me that cal is no friend to dot.");
    assert!(outcomes[0] == outcomes[1] && outcomes[1] == outcomes[2]);
}

#[test]
fn a_lie_told_by_the_player_is_found_out_and_reported() {
    let (mut world, [ann, _, cal, _, player]) = cast();
    tell(&mut world, player, ann, liking(cal, ann, -0.9));
    assert_regard(&world, ann, cal, -0.117);

    // She has it out with him, and he answers.
    tell(&mut world, cal, ann, liking(cal, ann, 0.5));
    world.live(GameTime::minutes(1)).unwrap();
    assert!(world.news().iter().any(|item| item.npc == ann
        && matches!(item.kind, NewsKind::CaughtOut { liar, .. } if liar == player)));
    let stance = Vec::from_iter(
        world
            .stance(ann, player)
            .unwrap()
            .iter()
            .map(|tie| (tie.kind, (tie.weight * 10.0).round())),
    );
    assert_eq!(stance, [(TieKind::LIKES, -4.0), (TieKind::TRUSTS, -6.0)]);
}

#[test]
fn death_keeps_every_tie_and_despawning_keeps_none() {
    let (mut world, [ann, ben, cal, dot, _]) = cast();
    world.set_tie(liking(cal, ben, 0.5)).unwrap();
    tell(&mut world, ben, dot, liking(cal, ann, 0.5));
    tell(&mut world, cal, dot, liking(ben, ann, 0.5));
    let everything = |world: &World| {
        (
            world.ties(TieQuery::all().ever()).unwrap(),
            world.believed_ties(dot, TieQuery::all()).unwrap(),
        )
    };
    let before = everything(&world);

    world.kill(ben).unwrap();
    let mut world = reloaded(&world);
    assert_eq!(everything(&world), before);
    assert!(world.say(&world.ask(ann, ben).unwrap()).contains("Ben is my sibling"));
    assert_eq!(
        (world.npc(ben).err(), world.kill(ben)),
        (Some(Stale::Dead(ben)), Err(Stale::Dead(ben)))
    );
    assert_eq!(world.members(world.find_group("outer").unwrap()), Ok(vec![ann]));
    assert_eq!((world.find_npc("ben"), world.find_entity("ben")), (None, Some(ben.into())));
    world.live(GameTime::days(1)).unwrap();

    world.despawn(ben).unwrap();
    let (ties, beliefs) = everything(&reloaded(&world));
    assert!(!format!("{ties:?} {beliefs:?}").contains(&format!("{ben:?}")));
    assert_eq!((beliefs.len(), world.find_entity("ben")), (1, None));
}

#[test]
fn a_message_reaches_its_audience_and_no_one_else() {
    let (mut world, [ann, ben, cal, dot, _]) = cast();
    let (outer, sibling) = (world.find_group("outer").unwrap(), world.tie_kind("sibling").unwrap());
    world.set_tie(liking(dot, cal, 0.5)).unwrap();
    for (from, audience, expected) in [
        (None, Audience::Members(outer), vec![ann, ben]),
        (Some(ann), Audience::Members(outer), vec![ben]),
        (Some(cal), Audience::TiedTo(TieKind::LIKES, cal.into()), vec![dot]),
        (None, Audience::TiesOf(ben.into(), sibling), vec![ann]),
    ] {
        assert_eq!(world.send(from, audience, Message::Payload(7)).unwrap(), expected);
        world.live(GameTime::minutes(1)).unwrap();
        let got = world.news().iter().filter(|item| matches!(item.kind, NewsKind::Message { from: sender, payload: 7, .. } if sender == from));
        assert_eq!(Vec::from_iter(got.map(|item| item.npc)), expected);
    }
}

#[test]
fn places_and_things_have_ties_until_they_are_removed() {
    let (mut world, [ann, ..]) = cast();
    let barn = world.find_place("barn").unwrap();
    let heirloom = world.add_thing(townsfolk::ThingDef::new("hammer", barn)).unwrap();
    assert_eq!(
        (world.regard(ann, barn), world.ties(TieQuery::all().to(heirloom))),
        (Ok(0.0), Ok(vec![]))
    );
    for to in [Subject::from(barn), heirloom.into()] {
        world.set_tie(Tie::new(ann, TieKind::LIKES, to, 0.5)).unwrap();
    }
    world.remove_thing(heirloom).unwrap();
    let liked = reloaded(&world).ties(TieQuery::all().from(ann).kind(TieKind::LIKES)).unwrap();
    assert_eq!(liked, [Tie::new(ann, TieKind::LIKES, barn, 0.5)]);
}

#[test]
fn what_is_refused_is_named_and_changes_nothing() {
    let (mut world, [ann, ben, gone, dead, _]) = cast();
    let [outer, inner] = ["outer", "inner"].map(|key| world.find_group(key).unwrap());
    let barn = world.find_place("barn").unwrap();
    world.despawn(gone).and(world.kill(dead)).unwrap();
    let world = &mut world;
    check(
        world,
        |world| world.set_tie(Tie::new(outer, TieKind::MEMBER, inner, 1.0)),
        "outer is in inner is in outer",
    );
    check(world, |world| world.set_tie(liking(ann, gone, 1.0)), &format!("{gone:?}"));
    check(world, |world| world.ties(TieQuery::all().to(gone)), &format!("{gone:?}"));
    check(world, |world| world.tie_kind("cousin"), "no kind of tie `cousin`");
    check(
        world,
        |world| world.set_tie(Tie::new(ann, TieKind::LIKES, barn, 1.01)),
        "from -1 to 1, not 1.01",
    );
    check(world, |world| world.believe(ann, liking(ben, ann, f32::NAN)), "not NaN");
    check(
        world,
        |world| world.send(None, Audience::Members(outer), Message::Claim(liking(ann, ben, -2.0))),
        "not -2",
    );
    check(
        world,
        |world| world.send(None, Audience::Members(outer), Message::Order("dance".into())),
        "no task `dance`",
    );
    check(
        world,
        |world| world.send(Some(dead), Audience::Members(outer), Message::Payload(0)),
        "is dead",
    );
    check(world, |world| world.add_group("dot", ""), "`dot` cannot name a group");
    check(world, |world| world.spawn(townsfolk::NpcDef::new("dot", "idler")), "the key `dot`");
    let mut params = world.social_params(ann).unwrap();
    params.gullibility = 2.0;
    check(
        world,
        |world| world.set_social_params(ann, params),
        "`gullibility` must be from 0 to 1, not 2",
    );
}

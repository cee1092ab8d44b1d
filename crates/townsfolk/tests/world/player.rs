//! The player, as the others know them.

use townsfolk::{
    Budget, Concept, Control, EventDef, GameTime, Holder, NewsKind, NpcDef, Remark, Source,
    ThingDef, ThingError,
};

use crate::hamlet::{Hamlet, reloaded};
use crate::script::village;

#[test]
fn the_player_is_seen_remembered_asked_and_talked_about_and_never_moved() {
    let mut world = village(42, GameTime::hours(33));
    let [square, inn] = ["square", "inn"].map(|key| world.find_place(key).unwrap());
    let you = world.spawn(NpcDef::player("you").home(square)).unwrap();
    world.move_to(you, inn).unwrap();
    world.set_settlement_control(inn.settlement(), Control::OffScreen).unwrap();
    world = reloaded(&world);
    let (tam, barnaby) = (world.find_npc("tam").unwrap(), world.find_npc("barnaby").unwrap());
    let theft = world.record(EventDef::new("theft", inn).by(you).to(tam)).unwrap();
    world.witness(theft, &[barnaby]).unwrap();
    world.live(GameTime::days(4)).unwrap();

    assert!(
        world.intents().is_empty()
            && world.npcs().count() == 42
            && world.summary().unwrap().npcs == 42
    );
    assert_eq!(
        Vec::from_iter(world.players().map(|it| (it.id, it.place, it.action))),
        [(you, inn, None)]
    );
    assert!(
        world
            .news()
            .iter()
            .any(|news| news.npc == you && matches!(news.kind, NewsKind::Asked { .. }))
    );
    let heard = world.npcs().filter_map(|npc| world.belief(npc.id, theft).unwrap());
    assert!(
        heard
            .filter(|belief| belief.doer() == Some(you) && matches!(belief.source, Source::Told(_)))
            .count()
            > 3
    );
    let said = world.ask(barnaby, townsfolk::Question::LastSeen(you)).unwrap();
    assert!(
        said.iter().any(|it| it.who == Some(you) && it.place == Some(inn))
            && world.regard(barnaby, you).unwrap() < 0.0
    );
}

#[test]
fn asked_for_a_hammer_the_player_can_lie_give_or_snub() {
    let story = |reply: &str| {
        let mut hamlet = Hamlet::new("");
        let (flynn, [cottage, barn]) =
            (hamlet.flynn, ["cottage", "barn"].map(|key| hamlet.place(key)));
        let world = &mut hamlet.world;
        let you = world.spawn(NpcDef::player("you").home(cottage)).unwrap();
        let hammer = world.add_thing(ThingDef::new("hammer", you)).unwrap();
        world.perceive(flynn, townsfolk::Cue::person(you, cottage).opinion(0.5)).unwrap();
        let is_asked = (0..60).any(|_| {
            world.step(GameTime::minutes(1), Budget::UNLIMITED).unwrap();
            world.news().iter().any(|news| matches!(news.kind, NewsKind::Asked { from, need: true, .. } if from == flynn))
        });
        assert!(
            is_asked && world.thing(hammer).unwrap().holder == Holder::Npc(you),
            "nothing is lent for them"
        );
        assert_eq!(world.give(flynn, you, hammer), Err(ThingError::NotCarried(flynn)));
        let remark = match reply {
            "lie" => Remark::Whereabouts(hammer, barn.into()),
            "give" => world.give(you, flynn, hammer).map(|_| Remark::Greeting).unwrap(),
            _ => Remark::Snub,
        };
        assert_eq!(world.tell(you, flynn, remark), Ok(true));
        (hamlet.tell(1), hamlet.world.regard(flynn, you).unwrap())
    };
    let [lie, gift, snub] = ["lie", "give", "snub"].map(story);
    assert!(lie.0.starts_with("go barn, take, NotThere"), "{lie:?}");
    assert!(gift.0 == "received, go smithy, equip, forge" && gift.1 > 0.52, "{gift:?}");
    assert!(snub.0.starts_with("snubbed") && snub.1 < 0.48, "{snub:?}");
}

#[test]
fn a_secret_is_kept_a_lie_is_believed_and_a_confession_can_be_made() {
    let mut world = village(42, GameTime::hours(33));
    let [tam, brynn, barnaby] = ["tam", "brynn", "barnaby"].map(|key| world.find_npc(key).unwrap());
    let you = world.spawn(NpcDef::player("you")).unwrap();
    let theft =
        world.record(EventDef::new("theft", world.find_place("inn").unwrap()).by(you)).unwrap();
    assert_eq!(world.tell(you, tam, Remark::Event(theft)), Ok(false));
    world.forbid_telling(you, theft, false).unwrap();
    assert_eq!(world.tell(you, barnaby, Remark::Event(theft)), Ok(true));
    world.frame(you, theft, brynn).unwrap();
    assert_eq!(world.tell(you, tam, Remark::Event(theft)), Ok(true));
    assert_eq!(
        [tam, barnaby].map(|npc| world.belief(npc, theft).unwrap().unwrap().doer()),
        [Some(brynn), Some(you)]
    );

    world.tell(tam, you, Remark::Knowledge(world.find_concept("food").unwrap())).unwrap();
    world.live(GameTime::minutes(1)).unwrap();
    assert!(
        world.knows_of(you, world.find_concept("food").unwrap()).unwrap()
            && world.knows_of(you, Concept::EVENT).unwrap()
    );
}

//! The chronicle, and the stories in it.

use townsfolk::{
    ChronicleQuery, Content, Control, EventDef, EventId, GameTime, NewsKind, NpcId, Remark, World,
    WorldDef,
};

use crate::{baked, named, reloaded, village};

fn deed(world: &mut World, kind: &str, by: NpcId, to: NpcId) -> EventId {
    let inn = world.find_place("inn").expect("an inn");
    world.record(EventDef::new(kind, inn).by(by).to(to)).expect("an event")
}

#[test]
fn every_event_of_a_month_can_be_read_at_its_end() {
    let files = Content::village_files().filter(|(name, _)| !name.starts_with("stories"));
    let mut world = World::new(&Content::from_files(files).unwrap(), WorldDef::seeded(1)).unwrap();
    world.live(GameTime::days(30)).unwrap();
    let caused =
        world.news().iter().filter(|it| matches!(it.kind, NewsKind::Caused { .. })).count();
    let month =
        reloaded(&world).chronicle(ChronicleQuery::default().within(GameTime::days(30))).unwrap();
    assert_eq!(month.len(), caused);
    assert!(
        month.iter().any(|it| world.event(it.event).is_err()),
        "some are forgotten by everyone"
    );
}

#[test]
fn it_keeps_to_its_size_and_keeps_what_is_rare() {
    let world = baked(1, 42, 120);
    let all = world.chronicle(ChronicleQuery::default()).unwrap();
    assert!((2_000..=2_500).contains(&all.len()), "{}", all.len());
    let weddings = world
        .chronicle(ChronicleQuery::default().kind(world.find_concept("wedding").unwrap()))
        .unwrap();
    let married: usize =
        world.census().map(|it| it.marriages.iter().filter(|(_, year)| *year > 0.0).count()).sum();
    assert_eq!(2 * weddings.len(), married);
}

#[test]
fn a_believer_has_the_lie_where_the_truth_has_the_thief_even_in_a_paged_out_town() {
    let mut world = village(1, 42);
    let [rolf, tam, edric, odile] = named(&world, ["rolf", "tam", "edric", "odile"]);
    let theft = deed(&mut world, "theft", rolf, tam);
    world.frame(rolf, theft, edric).unwrap();
    world.tell(rolf, odile, Remark::Event(theft)).unwrap();
    world.set_settlement_control(Default::default(), Control::Dormant).unwrap();
    world.set_memory_budget(Some(0));
    world.settle_paging().unwrap();
    let query = ChronicleQuery::default().who(tam).place(world.find_place("inn").unwrap());
    let doers = |query| {
        Vec::from_iter(world.chronicle(query).unwrap().iter().filter_map(|it| it.part.doer))
    };
    assert_eq!(
        [doers(query), doers(query.believer(odile)), doers(query.who(odile))],
        [vec![rolf], vec![edric], vec![]]
    );
}

#[test]
fn a_feud_reaches_the_game_as_a_hook_and_then_as_a_story() {
    let mut world = village(1, 42);
    let [rolf, tam, edric, brynn] = named(&world, ["rolf", "tam", "edric", "brynn"]);
    let feuds = |world: &World| {
        let hooks = world.story_hooks(Default::default()).unwrap().into_iter();
        Vec::from_iter(hooks.filter(|it| it.pattern == "feud").map(|it| it.people))
    };
    for (by, to) in [(rolf, tam), (edric, rolf), (tam, rolf)] {
        deed(&mut world, "brawl", by, to);
    }
    assert_eq!(feuds(&world), [[]; 0]);
    deed(&mut world, "theft", rolf, tam);
    world.live(GameTime::minutes(1)).unwrap();
    assert!(
        world
            .news()
            .iter()
            .any(|it| matches!(&it.kind, NewsKind::Story(story) if !story.is_complete))
    );
    let mut world = reloaded(&world);
    assert_eq!(feuds(&world), [[rolf, tam]]);

    deed(&mut world, "brawl", edric, rolf);
    assert_eq!(world.stories().unwrap(), [], "he is no child of Tam's");
    deed(&mut world, "brawl", brynn, rolf);
    let [story] = &world.stories().unwrap()[..] else { panic!() };
    assert_eq!(
        world.say_story(story),
        "Rolf Underhill and Tam Ashdown would not let a wrong rest, and in the end Tam Ashdown's daughter Brynn Ashdown took up the quarrel."
    );
    assert_eq!(feuds(&world), [[]; 0]);
}

#[test]
fn a_wrongful_conviction_is_for_the_very_theft_that_another_did() {
    let mut world = village(1, 42);
    let [rolf, tam, edric, perrin, hild] =
        named(&world, ["rolf", "tam", "edric", "perrin", "hild"]);
    let theft = deed(&mut world, "theft", rolf, tam);
    world.witness(theft, &[rolf]).unwrap();
    world.frame(rolf, theft, edric).unwrap();
    for warden in [perrin, hild] {
        world.set_tie(townsfolk::Tie::new(warden, townsfolk::TieKind::TRUSTS, rolf, 1.0)).unwrap();
        world.tell(rolf, warden, Remark::Event(theft)).unwrap();
    }
    world.live_as_history(GameTime::days(30)).unwrap();
    let stories = world.stories().unwrap();
    let wrongful = Vec::from_iter(stories.iter().filter(|it| it.pattern == "wrongful_conviction"));
    assert!(!wrongful.is_empty());
    for story in wrongful {
        let (theft, punishment) = (story.events[0], story.events[2]);
        assert!(punishment.about == Some(theft.event) && punishment.part.victim != theft.part.doer);
    }
}

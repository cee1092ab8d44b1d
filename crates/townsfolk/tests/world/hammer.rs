//! The fallback chain, from McNulty's three hammer scenarios (3.5.1) to its end in a quest.

use townsfolk::{Cue, GameTime, Holder, Prefer, Source, Stale, SubjectKind, ThingDef, ThingError};

use crate::hamlet::{Hamlet, reloaded};

#[track_caller]
fn check(scene: &str, expected: &str) -> Hamlet {
    let mut hamlet = Hamlet::new(scene);
    assert_eq!(hamlet.tell(4), expected);
    hamlet
}

#[test]
fn with_a_hammer_in_his_inventory_he_goes_straight_to_work() {
    check(
        r#"[thing.hammer]
        kind = "hammer"
        carried_by = "flynn""#,
        "go smithy, equip, forge",
    );
}

#[test]
fn with_a_hammer_in_the_world_he_fetches_the_best_that_he_remembers() {
    check(
        r#"remembers = [{ thing = "poor", at = "square", opinion = 0.1 }, { thing = "good", at = "barn", opinion = 0.9 }]
        [thing]
        poor = { kind = "hammer", at = "square" }
        good = { kind = "hammer", at = "barn" }"#,
        "go barn, take, go smithy, equip, forge",
    );
}

#[test]
fn with_no_hammer_in_mind_he_finds_a_friend_and_asks() {
    let hamlet = check(
        r#"likes = { chester = 0.8 }
        [person.chester]
        archetype = "idler"
        home = "square"
        work = "gardens"
        remembers = [{ thing = "hammer", at = "barn" }]
        [thing.hammer]
        kind = "hammer"
        at = "barn""#,
        "go gardens, seek chester, NotThere, go square, seek chester, ask chester, go barn, take, go smithy, equip, forge",
    );
    let chester = hamlet.world.find_npc("chester").unwrap();
    assert_eq!(
        hamlet.world.npc(chester).unwrap().place,
        hamlet.place("square"),
        "answering took him nowhere"
    );
}

#[test]
fn a_hammer_that_has_been_moved_corrects_his_memory_and_he_tries_the_next() {
    let mut hamlet = Hamlet::new(
        r#"remembers = [{ thing = "best", at = "gardens", opinion = 0.9 }, { thing = "spare", at = "barn" }]
        [thing]
        best = { kind = "hammer", at = "gardens" }
        spare = { kind = "hammer", at = "barn" }"#,
    );
    let (gardens, cottage, flynn) =
        (hamlet.place("gardens"), hamlet.place("cottage"), hamlet.flynn);
    let best = hamlet.world.things_at(gardens).unwrap().next().unwrap().id;
    // Under his own roof, where only an all-knowing smith would look first.
    hamlet.world.live(GameTime::minutes(2)).unwrap();
    hamlet.world.move_thing(best, cottage).unwrap();
    let believed = |hamlet: &Hamlet| {
        hamlet.world.recall(flynn, best, Prefer::Best, Some(SubjectKind::Place)).unwrap()
    };
    assert_eq!(
        believed(&hamlet).map(|belief| (belief.to, belief.source)),
        Some((gardens.into(), Source::Authored))
    );

    assert_eq!(hamlet.tell(4), "take, NotThere, go barn, take, go smithy, equip, forge");
    assert_eq!(believed(&hamlet), None);
}

#[test]
fn he_looks_where_its_kin_are_kept() {
    check(
        r#"remembers = [{ kind = "hoe", at = "barn" }]
        [thing.hammer]
        kind = "hammer"
        at = "barn""#,
        "go barn, search, take, go smithy, equip, forge",
    );
}

#[test]
fn he_buys_one_in_a_shop_and_the_seller_is_paid() {
    let hamlet = check(
        r#"remembers = [{ place = "store" }]
        [place.store]
        kind = "shop"
        routes = { square = "2m" }
        [person.odile]
        archetype = "idler"
        home = "store"
        [thing.stock]
        kind = "hammer"
        at = "store"
        owner = "odile"
        count = 2
        on_sale = true"#,
        "go store, search, buy, go smithy, equip, forge",
    );
    assert_eq!(Vec::from_iter(hamlet.world.npcs().map(|npc| npc.coins)), [32, 18]);
    assert_eq!(hamlet.world.things_at(hamlet.place("store")).unwrap().next().unwrap().count, 1);
}

fn with_a_neighbour_who_has_one(his_opinion: f32) -> String {
    format!(
        r#"likes = {{ leon = 0.8 }}
        [person.leon]
        archetype = "idler"
        home = "square"
        likes = {{ flynn = {his_opinion} }}
        [thing.hammer]
        kind = "hammer"
        carried_by = "leon""#
    )
}

#[test]
fn a_friend_lends_and_an_enemy_will_not_even_answer() {
    check(
        &with_a_neighbour_who_has_one(0.5),
        "go square, seek leon, ask leon, received, go smithy, equip, forge",
    );
    let story = Hamlet::new(&with_a_neighbour_who_has_one(-0.5)).tell(4);
    assert!(
        story.starts_with("go square, seek leon, ask leon, snubbed, go ")
            && story.ends_with("postquest"),
        "{story}"
    );
}

/// Flynn has looked everywhere, and has just posted a quest.
fn with_no_hammer_anywhere() -> Hamlet {
    let mut hamlet = Hamlet::new(r#"remembers = [{ place = "square" }]"#);
    let story = hamlet.tell(4);
    assert!(
        story.starts_with("go square, search, go ") && story.ends_with("go square, postquest"),
        "{story}"
    );
    let quest = hamlet.world.quests().next().expect("a quest");
    assert_eq!(
        (quest.giver, Some(quest.wants), quest.reward),
        (hamlet.flynn, hamlet.world.find_concept("hammer"), 36)
    );
    assert_eq!(
        hamlet.world.npc(hamlet.flynn).expect("Flynn").goal,
        Some("loitering"),
        "he gets on with something else"
    );
    hamlet
}

#[test]
fn the_player_closes_the_quest_and_he_goes_back_to_work() {
    let mut hamlet = with_no_hammer_anywhere();
    let quest = hamlet.world.quests().next().unwrap().id;
    hamlet.world = reloaded(&hamlet.world);
    hamlet.world.watch(hamlet.flynn, true).unwrap();
    let barn = hamlet.place("barn");
    let [hoe, hammer] =
        ["hoe", "hammer"].map(|kind| hamlet.world.add_thing(ThingDef::new(kind, barn)).unwrap());

    assert_eq!(
        hamlet.world.fulfil_quest(quest, hoe).unwrap_err().to_string(),
        "the quest asks for `hammer`, not `hoe`"
    );
    assert_eq!(hamlet.world.fulfil_quest(quest, hammer), Ok(36));
    assert_eq!(
        hamlet.world.fulfil_quest(quest, hammer),
        Err(ThingError::Stale(Stale::Quest(quest)))
    );

    assert_eq!(hamlet.tell(1), "closed by Player, received, go smithy, equip, forge");
    let hammer = hamlet.world.thing(hammer).unwrap();
    assert_eq!((hammer.holder, hammer.owner), (Holder::Npc(hamlet.flynn), Some(hamlet.flynn)));
    assert_eq!(
        (hamlet.world.quests().len(), hamlet.world.npc(hamlet.flynn).unwrap().coins),
        (0, 14)
    );
}

#[test]
fn he_closes_the_quest_himself_when_he_spots_one() {
    let mut hamlet = with_no_hammer_anywhere();
    let barn = hamlet.place("barn");
    let hammer = hamlet.world.add_thing(ThingDef::new("hammer", barn)).unwrap();
    assert_eq!(hamlet.tell(1), "", "he cannot know of it yet");
    hamlet.world.perceive(hamlet.flynn, Cue::thing(hammer, barn)).unwrap();
    assert_eq!(hamlet.tell(2), "go barn, take, closed by Giver, go smithy, equip, forge");
    assert_eq!(hamlet.world.quests().len(), 0);
}

#[test]
fn a_quest_is_posted_once_and_goes_with_its_giver() {
    let mut hamlet = with_no_hammer_anywhere();
    let before = Vec::from_iter(hamlet.world.quests());
    assert!(!hamlet.tell(72).contains("postquest"));
    assert_eq!(Vec::from_iter(hamlet.world.quests()), before);
    hamlet.world.despawn(hamlet.flynn).unwrap();
    assert_eq!(hamlet.tell(1), "closed by Despawn");
    assert_eq!(hamlet.world.quests().len(), 0);
}

#[test]
fn a_friend_who_walks_off_in_mid_question_neither_answers_nor_lends() {
    let scene = with_a_neighbour_who_has_one(0.5).replace("idler", "early_bird");
    let story = Hamlet::new(&format!(
        "{scene}\n[archetype.early_bird]\nworks_at = 'square'\nroutine = [{{ at = '00:00', goal = 'loitering' }}, {{ at = '08:07', goal = 'leaving' }}]
        [task.leaving]\nmethod = [{{ pick = '$way in exits()', do = ['go($way)', 'wait(1d)'] }}]"
    ))
    .tell(1);
    assert!(story.starts_with("go square, seek leon, ask leon, NotThere"), "{story}");
}

#[test]
fn he_asks_after_his_own_lost_hammer_before_he_pays_for_another() {
    check(
        r#"likes = { chester = 0.8 }
        remembers = [{ thing = "own", at = "smithy", opinion = 0.9 }, { thing = "stock", at = "gardens" }]
        [person.chester]
        archetype = "idler"
        home = "square"
        remembers = [{ thing = "own", at = "barn", permanent = true }]
        [thing]
        own = { kind = "hammer", at = "barn", owner = "flynn" }
        stock = { kind = "hammer", at = "gardens", on_sale = true }"#,
        "go smithy, take, NotThere, go square, seek chester, ask chester, go barn, take, go smithy, equip, forge",
    );
}

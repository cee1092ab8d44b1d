//! Each question, and the choice of what to say.

use std::collections::BTreeSet;

use townsfolk::{EventDef, GameTime, Glimpse, NpcDef, Question, Remark, Tie, TieKind};

use crate::{assert_has, deed, named, reply, village};

#[test]
fn a_wife_calls_her_husband_that_once_and_then_him() {
    let world = village(1);
    let [hesper, jory, tam] = named(&world, ["hesper", "jory", "tam"]);
    let said = reply(&world, hesper, jory, tam);
    assert!(
        said.starts_with("Jory is my husband. ") && said.matches("husband").count() == 1,
        "{said}"
    );
    assert!(said.contains(" him") || said.contains("He "), "{said}");
    let to_his_face = reply(&world, hesper, jory, jory);
    assert!(
        to_his_face.to_lowercase().contains("you") && !to_his_face.contains("Jory"),
        "{to_his_face}"
    );
}

#[test]
fn the_dead_are_spoken_of_in_the_past() {
    let mut world = village(1);
    let [pip, hesper, rolf, tam] = named(&world, ["pip", "hesper", "rolf", "tam"]);
    let murder = deed(&mut world, "murder", [rolf, hesper], &[pip]);
    assert_has(&reply(&world, pip, hesper, tam), &["Hesper was my mother."]);
    assert_has(&reply(&world, pip, murder, tam), &["killed my mother"]);
    assert_eq!(reply(&world, pip, Question::LastSeen(hesper), tam), "My mother is dead.");
}

#[test]
fn news_is_not_told_to_those_who_were_in_it_passed_it_on_or_have_just_heard_it() {
    let mut world = village(1);
    let [tam, rolf, edric, odile, ewan] = named(&world, ["tam", "rolf", "edric", "odile", "ewan"]);
    let brawl = deed(&mut world, "brawl", [rolf, edric], &[odile]);
    world.tell(odile, tam, Remark::Event(brawl)).unwrap();
    let tells = |world: &townsfolk::World, to| {
        world.ask_by(tam, Question::NEWS, to).unwrap().iter().any(|it| it.event == Some(brawl))
    };
    assert_eq!([ewan, rolf, edric, odile].map(|to| tells(&world, to)), [true, false, false, false]);
    world.tell(tam, ewan, Remark::Event(brawl)).unwrap();
    assert!(!tells(&world, ewan));
    assert_has(&reply(&world, tam, brawl, odile), &["You told me yourself that"]);
}

#[test]
fn one_statement_has_several_wordings_and_each_speaker_keeps_to_theirs() {
    let mut world = village(1);
    let [rolf, edric] = named(&world, ["rolf", "edric"]);
    let everyone = Vec::from_iter(world.npcs().map(|it| it.id));
    let brawl = deed(&mut world, "brawl", [rolf, edric], &everyone);
    let say = |npc| world.say(&world.ask(npc, brawl).unwrap());
    let verbs = everyone.iter().filter_map(|npc| {
        ["went for", "set upon", "took a swing"].into_iter().find(|it| say(*npc).contains(it))
    });
    assert_eq!(BTreeSet::from_iter(verbs).len(), 3);
    assert!(everyone.iter().all(|npc| say(*npc) == say(*npc)));
}

#[test]
fn someone_who_knows_two_of_one_name_gives_the_whole_name() {
    let mut world = village(1);
    let [brynn, odile, kit] = named(&world, ["brynn", "odile", "kit"]);
    world.set_tie(Tie::new(brynn, TieKind::LIKES, odile, 0.5)).unwrap();
    assert!(!reply(&world, brynn, Question::Why(odile), kit).contains("Odile Penny"));
    let smithy = world.find_place("smithy").unwrap();
    let other = world.spawn(NpcDef::new("other", "smith").name("Odile Vane").home(smithy)).unwrap();
    assert!(
        !reply(&world, brynn, Question::Why(odile), kit).contains("Odile Penny"),
        "they have not met"
    );
    world.implant(brynn, townsfolk::Concept::PERSON, other, 0.1).unwrap();
    assert_has(&reply(&world, brynn, Question::Why(odile), kit), &["Odile Penny"]);
}

#[test]
fn a_greeting_shows_what_has_passed_between_the_two() {
    let mut world = village(1);
    let [tam] = named(&world, ["tam"]);
    let you = world.spawn(NpcDef::player("you").home(world.find_place("shrine").unwrap())).unwrap();
    let key = |world: &townsfolk::World| world.ask_by(tam, Question::Greeting, you).unwrap()[0].key;
    assert_eq!(key(&world), "greeting-stranger");
    deed(&mut world, "brawl", [you, tam], &[tam]);
    deed(&mut world, "theft", [you, tam], &[tam]);
    let cold = reply(&world, tam, Question::Greeting, you);
    assert!(!cold.contains("Good") && cold.contains("You ") && cold.contains(" me "), "{cold}");
    deed(&mut world, "death", [tam, you], &[tam]);
    assert_eq!(key(&world), "greeting-risen");
}

#[test]
fn the_innocent_say_where_they_were_and_a_thief_lies() {
    let mut world = village(1);
    let [tam, brynn, odile] = named(&world, ["tam", "brynn", "odile"]);
    world.live(GameTime::hours(1)).unwrap();
    let (then, scene) = (Question::Whereabouts(world.now()), world.npc(tam).unwrap().place);
    let theft = world.record(EventDef::new("theft", scene).by(tam).to(odile)).unwrap();
    world.witness(theft, &[tam]).unwrap();
    world.live(GameTime::hours(1)).unwrap();
    assert_has(
        &reply(&world, brynn, then, odile),
        &["I was at the smithy this morning.", " there too."],
    );
    let alibi = &world.ask_by(tam, then, odile).unwrap()[0];
    assert!(alibi.is_lie && alibi.place != Some(scene), "{alibi:?}");
    let tomorrow = Question::Whereabouts(world.now() + GameTime::days(1));
    assert_eq!(world.ask(brynn, tomorrow).unwrap()[0].key, "cant-remember");
}

#[test]
fn a_victim_names_whoever_was_about_and_the_menu_offers_to_ask() {
    let mut world = village(1);
    let [odile, edric, kit] = named(&world, ["odile", "edric", "kit"]);
    let here = world.npc(odile).unwrap().place;
    world.set_tie(Tie::new(odile, TieKind::LIKES, edric, -0.9)).unwrap();
    world.perceive(odile, townsfolk::Cue::person(edric, here)).unwrap();
    world.live(GameTime::minutes(1)).unwrap();
    let theft = world.record(EventDef::new("theft", here).by(edric).to(odile)).unwrap();
    world.glimpse(theft, odile, Glimpse::whole().recognised(false)).unwrap();
    assert_has(
        &reply(&world, odile, Question::Suspect(theft), kit),
        &["Edric", "He was at", "at about that time"],
    );
    let menu = world.topics(odile, kit).unwrap();
    let questions = Vec::from_iter(menu.iter().map(|it| it.question));
    assert!(
        [Question::NEWS, Question::Suspect(theft), Question::Why(edric)]
            .iter()
            .all(|it| questions.contains(it)),
        "{menu:?}"
    );
    assert!(
        menu.iter().all(|it| world.ask_by(odile, it.question, kit).unwrap()[0].key != "dont-know")
    );
    assert_eq!(world.say(&[menu[0].prompt.clone()]), "What news?");
}

#[test]
fn a_miner_is_mistaken_only_for_someone_who_is_known_to_go_down_the_mine() {
    let mut mistakes = Vec::new();
    for seed in 1..=3 {
        let mut world = village(seed);
        let workers = Vec::from_iter(world.npcs().map(|it| (it.id, it.work)));
        let everyone = Vec::from_iter(workers.iter().map(|it| it.0));
        let (victim, mine) =
            world.npcs().find(|it| it.archetype == "miner").map(|it| (it.id, it.work)).unwrap();
        // Everyone knows everyone, and where they work.
        for npc in &everyone {
            for &(other, work) in workers.iter().filter(|it| it.0 != *npc) {
                world.implant(*npc, townsfolk::Concept::PERSON, other, 0.1).unwrap();
                world.implant(*npc, other, work, 1.0).unwrap();
            }
        }
        let mishap = world.record(EventDef::new("injury", mine).by(victim)).unwrap();
        world.witness(mishap, &everyone).unwrap();
        world.pass_over(GameTime::days(8)).unwrap();
        let named = everyone.iter().filter_map(|npc| world.belief(*npc, mishap).unwrap()?.doer());
        mistakes.extend(
            named.filter(|it| *it != victim).map(|it| world.npc(it).unwrap().archetype.to_owned()),
        );
    }
    assert!(mistakes.len() > 3 && mistakes.iter().all(|it| it == "miner"), "{mistakes:?}");
}

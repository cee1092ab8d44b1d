//! The worked conversation of docs/dialogue.md, and what a writer's mistakes get.

use std::cell::RefCell;
use std::rc::Rc;

use bladeink::story::Story;
use townsfolk::{
    Content, EventDef, GameTime, Glimpse, NpcDef, ThingDef, Tie, TieKind, World, WorldDef,
};

/// The village, in which the player has just robbed Odile, who did not see who it was.
fn village() -> Rc<RefCell<World>> {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).expect("a world");
    world.live(GameTime::hours(9)).expect("time passes");
    let (store, odile) =
        (world.find_place("store").expect("a store"), world.find_npc("odile").expect("Odile"));
    let you = world.spawn(NpcDef::player("you").home(store)).expect("a player");
    let theft = world.record(EventDef::new("theft", store).by(you).to(odile)).expect("a theft");
    world.witness(theft, &[you]).expect("a thief");
    world.glimpse(theft, odile, Glimpse::whole().recognised(false)).expect("a victim");
    world.add_thing(ThingDef::new("cheese", you).owner(you)).expect("a cheese");
    world.set_coins(odile, 50).expect("a purse");
    Rc::new(RefCell::new(world))
}

fn story(source: &str, world: &Rc<RefCell<World>>) -> Story {
    let source = format!("{}\n{source}", townsfolk_ink::DECLARATIONS);
    let json = bladeink_compiler::Compiler::new().compile(&source).expect("it compiles");
    let mut story = Story::new(&json).expect("it loads");
    townsfolk_ink::bind(&mut story, world).expect("it binds");
    story
}

/// What follows the choice that begins with `words`.
fn choose(story: &mut Story, words: &str) -> String {
    let choice = story.get_current_choices().iter().position(|it| it.text.starts_with(words));
    story.choose_choice_index(choice.expect(words)).expect("a choice");
    story.continue_maximally().expect("it goes on")
}

#[test]
fn a_shopkeeper_tells_her_news_believes_a_lie_takes_a_gift_and_lends() {
    let world = village();
    let (mut story, hash) =
        (story(include_str!("shopkeeper.ink"), &world), world.borrow().state_hash());
    let [odile, you] = ["odile", "you"].map(|key| world.borrow().find_npc(key).unwrap());
    assert!(story.continue_maximally().unwrap().starts_with("Odile Penny: \"Good morning"));
    let suspicion = choose(&mut story, "Who do you think");
    assert!(suspicion.contains("no idea") || suspicion.contains("anyone"), "{suspicion}");
    assert_eq!(world.borrow().state_hash(), hash, "queries change nothing");

    let news = choose(&mut story, "What news");
    assert!(news.to_lowercase().contains("someone") && news.contains(" me "), "{news}");
    assert!(
        story.get_current_choices().iter().all(|it| it.text != "What news?"),
        "she has told it"
    );
    assert_eq!(choose(&mut story, "Say that it was Edric"), "She believes you.\n");
    assert_eq!(choose(&mut story, "Give her"), "She takes it.\n");

    world.borrow_mut().live(GameTime::minutes(2)).unwrap();
    assert!(world.borrow().regard(odile, you).unwrap() > 0.0);
    world.borrow_mut().set_tie(Tie::new(odile, TieKind::LIKES, you, 0.8)).unwrap();
    let coins = world.borrow().npc(you).unwrap().coins;
    assert_eq!(choose(&mut story, "Ask for a loan"), "She reaches for her purse.\n");
    world.borrow_mut().live(GameTime::minutes(3)).unwrap();
    assert_eq!(world.borrow().npc(you).unwrap().coins, coins + 5);
}

#[test]
fn every_other_query_gives_what_the_world_does() {
    let source = r#"{why("tam", "you", "brynn")}
        {last_seen("tam", "you", "brynn")}
        {whereabouts("tam", "you", 0.25)}
        {regard("tam", "brynn") > 0.5} {mood("tam", "anger") < 0.5}"#;
    let text = story(source, &village()).continue_maximally().unwrap();
    let lines = Vec::from_iter(text.lines());
    assert!(lines[0].contains("daughter") && lines[1].contains("saw my daughter Brynn"), "{text}");
    assert!(lines[2].starts_with("I was at the ") && lines[3] == "true true", "{text}");
}

#[test]
fn a_mistake_is_an_error_that_names_it() {
    for (line, expected) in [
        (r#"{greeting("odil", "you")}"#, "`greeting`: there is no one called `odil`"),
        (r#"~ tell("odile", "you", 0)"#, "`tell`: argument 3 must be an event"),
        (r#"{carries("you", 3)}"#, "argument 2 must be a key in quotes"),
        (r#"~ propose("you", "odile", "borow", 5)"#, "borow"),
    ] {
        let error = story(line, &village()).continue_maximally().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

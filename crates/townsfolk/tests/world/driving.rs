//! Characters whom the game moves.

use townsfolk::{
    Budget, Concept, Control, Cue, Failure, GameTime, Holder, Intent, Outcome, Prefer, Stale,
    Strength,
};

use crate::hamlet::{Hamlet, reloaded};

const TWO_HAMMERS: &str = r#"remembers = [{ thing = "best", at = "gardens", opinion = 0.9 }, { thing = "spare", at = "barn" }]
    [thing]
    best = { kind = "hammer", at = "gardens" }
    spare = { kind = "hammer", at = "barn" }"#;

/// Flynn, handed to the game just as he sets out for the better hammer.
fn setting_out() -> (Hamlet, Intent) {
    let mut hamlet = Hamlet::new(TWO_HAMMERS);
    hamlet.world.live(GameTime::minutes(1)).expect("time passes");
    hamlet.world.set_control(hamlet.flynn, Control::Driven).expect("Flynn");
    let intent = next(&mut hamlet).expect("the action under way");
    assert_eq!(hamlet.word(intent.action), "go gardens");
    (hamlet, intent)
}

fn next(hamlet: &mut Hamlet) -> Option<Intent> {
    hamlet.world.step(GameTime::millis(16), Budget::units(500)).expect("time passes");
    hamlet.world.intents().first().copied()
}

/// Answers each intent in the next frame, and tells what was asked for after each.
fn drive(hamlet: &mut Hamlet, mut intent: Intent, outcomes: &[Outcome]) -> String {
    let words = outcomes.iter().map(|outcome| {
        hamlet.world.report(intent.id, *outcome).expect("an open intent");
        intent = next(hamlet).expect("the next intent");
        hamlet.word(intent.action)
    });
    Vec::from_iter(words).join(", ")
}

#[test]
fn outcomes_move_the_plan_on_and_take_effect() {
    let (mut hamlet, intent) = setting_out();
    assert_eq!(drive(&mut hamlet, intent, &[Outcome::Done; 4]), "take, go smithy, equip, forge");
    assert_eq!(hamlet.world.npc(hamlet.flynn).unwrap().place, hamlet.place("smithy"));
    assert_eq!(
        hamlet.world.carried_by(hamlet.flynn).unwrap().next().unwrap().holder,
        Holder::Npc(hamlet.flynn)
    );
}

#[test]
fn a_blocked_way_leads_to_another_plan() {
    let (mut hamlet, intent) = setting_out();
    assert_eq!(drive(&mut hamlet, intent, &[Outcome::Failed(Failure::Blocked)]), "go barn");
    assert_eq!(hamlet.world.npc(hamlet.flynn).unwrap().place, hamlet.place("cottage"));
}

#[test]
fn the_games_word_that_a_thing_is_gone_is_believed() {
    let (mut hamlet, intent) = setting_out();
    assert_eq!(
        drive(&mut hamlet, intent, &[Outcome::Done, Outcome::Failed(Failure::NotThere)]),
        "take, go barn"
    );
}

#[test]
fn he_waits_for_the_game_at_no_cost_and_a_loaded_world_asks_again() {
    let (mut hamlet, intent) = setting_out();
    hamlet.world.live(GameTime::hours(1)).unwrap();
    assert_eq!(hamlet.world.live(GameTime::hours(1)).unwrap().units, 0);
    assert_eq!(next(&mut hamlet), None);
    hamlet.world = reloaded(&hamlet.world);
    assert_eq!(next(&mut hamlet), Some(intent));
    assert_eq!(drive(&mut hamlet, intent, &[Outcome::Done]), "take");
    assert_eq!(hamlet.world.report(intent.id, Outcome::Done), Err(Stale::Intent(intent.id)));
}

#[test]
fn the_stage_finishes_what_the_game_hands_back() {
    let (mut hamlet, intent) = setting_out();
    hamlet.world.live(GameTime::hours(1)).unwrap();
    hamlet.world.set_control(hamlet.flynn, Control::OffScreen).unwrap();
    assert_eq!(hamlet.world.report(intent.id, Outcome::Done), Err(Stale::Intent(intent.id)));
    assert_eq!(hamlet.tell(1), "take, go smithy, equip, forge");
}

#[test]
fn a_cue_is_believed_until_whom_it_names_is_despawned() {
    let mut hamlet = Hamlet::new("[person.leon]\narchetype = 'idler'\nhome = 'barn'");
    let (leon, flynn, smithy) =
        (hamlet.world.find_npc("leon").unwrap(), hamlet.flynn, hamlet.place("smithy"));
    hamlet
        .world
        .perceive(leon, Cue::person(flynn, smithy).opinion(-0.75).attention(GameTime::seconds(20)))
        .unwrap();
    next(&mut hamlet);
    let recall = |hamlet: &Hamlet, cue: townsfolk::Subject| {
        hamlet.world.recall(leon, cue, Prefer::Worst, None).unwrap()
    };
    let belief = recall(&hamlet, Concept::PERSON.into()).unwrap();
    assert_eq!((belief.to, belief.strength), (flynn.into(), Strength::Fading(7.0)));
    assert!((hamlet.world.regard(leon, flynn).unwrap() + 0.75).abs() < 0.001);

    assert_eq!(hamlet.world.pin(leon, flynn, true), Ok(true));
    hamlet.world.despawn(flynn).unwrap();
    assert_eq!(recall(&hamlet, Concept::PERSON.into()), None, "a stale id reads as forgotten");
    assert!(!hamlet.world.memories(leon).unwrap().contains(&flynn.into()));
}

#[test]
fn a_pinned_memory_outlasts_the_rest() {
    let mut hamlet = Hamlet::new("[person.leon]\narchetype = 'idler'\nhome = 'barn'");
    let leon = hamlet.world.find_npc("leon").unwrap();
    let [smithy, gardens] = ["smithy", "gardens"].map(|key| hamlet.place(key));
    hamlet.world.despawn(hamlet.flynn).unwrap();
    [smithy, gardens]
        .into_iter()
        .for_each(|place| hamlet.world.perceive(leon, Cue::place(place)).unwrap());
    next(&mut hamlet);
    assert_eq!(hamlet.world.pin(leon, smithy, true), Ok(true));
    hamlet.world.live(GameTime::days(14)).unwrap();
    let known = hamlet.world.memories(leon).unwrap();
    assert!(known.contains(&smithy.into()) && !known.contains(&gardens.into()));
}

#[test]
fn a_cue_from_before_he_picked_it_up_does_not_put_it_back() {
    let (mut hamlet, intent) = setting_out();
    let (best, gardens) = (hamlet.world.find_thing("best").unwrap(), hamlet.place("gardens"));
    hamlet.world.report(intent.id, Outcome::Done).unwrap();
    let take = next(&mut hamlet).unwrap();
    hamlet.world.perceive(hamlet.flynn, Cue::thing(best, gardens)).unwrap();
    drive(&mut hamlet, take, &[Outcome::Done]);
    assert_eq!(
        hamlet.world.recall(hamlet.flynn, best, Prefer::Best, None).unwrap().unwrap().to,
        hamlet.flynn.into()
    );
}

#[test]
fn a_way_that_only_the_game_knew_fails_when_he_is_handed_back() {
    let mut hamlet = Hamlet::new(
        "remembers = [{ thing = 'x', at = 'island' }]\n[thing.x]\nkind = 'hammer'\nat = 'island'\n[place.island]\nkind = 'wood'",
    );
    hamlet.world.set_control(hamlet.flynn, Control::Driven).unwrap();
    let waiting = next(&mut hamlet).unwrap();
    hamlet.world.step(GameTime::minutes(1), Budget::UNLIMITED).unwrap();
    hamlet.world.report(waiting.id, Outcome::Done).unwrap();
    hamlet.world.live(GameTime::minutes(1)).unwrap();
    assert_eq!(hamlet.word(hamlet.world.npc(hamlet.flynn).unwrap().action.unwrap()), "go island");
    hamlet.world.set_control(hamlet.flynn, Control::OffScreen).unwrap();
    assert!(hamlet.tell(1).starts_with("NoRoute, go square"));
}

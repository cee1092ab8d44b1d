//! Characters whom the game moves.

use townsfolk::{
    Action, Budget, Concept, Control, Cue, Failure, GameTime, Holder, Intent, NewsKind, NpcDef,
    Outcome, Prefer, SightGrid, Stale, Strength,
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
    hamlet.world.live(GameTime::minutes(10)).unwrap();
    assert_eq!(hamlet.world.live(GameTime::minutes(50)).unwrap().units, 0);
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

#[test]
fn an_interrupted_action_is_asked_for_again() {
    let (mut hamlet, intent) = setting_out();
    let outcomes = [Outcome::Interrupted, Outcome::Done, Outcome::Interrupted, Outcome::Done];
    assert_eq!(drive(&mut hamlet, intent, &outcomes), "go gardens, take, take, go smithy");
}

#[test]
fn an_intent_that_is_never_answered_times_out_unless_the_game_says_not() {
    let (mut hamlet, intent) = setting_out();
    hamlet.world.set_patience(None);
    hamlet.world.live(intent.ends + GameTime::hours(1) - hamlet.world.now()).unwrap();
    let timed_out = |kind: &NewsKind| matches!(kind, NewsKind::TimedOut { action, .. } if *action == intent.action);
    assert!(hamlet.world.news().iter().any(|news| timed_out(&news.kind)));
    assert_eq!(hamlet.world.report(intent.id, Outcome::Done), Err(Stale::Intent(intent.id)));

    let instead = hamlet.world.intents()[0];
    assert_eq!(hamlet.word(instead.action), "go barn");
    hamlet.world.live(GameTime::days(3)).unwrap();
    assert_eq!(hamlet.world.open_intent(hamlet.flynn), Some(instead));
}

#[test]
fn he_is_handed_over_in_the_middle_of_every_action_and_still_gets_to_work() {
    let levels = [Control::Driven, Control::OffScreen, Control::Dormant, Control::Player];
    for (first, second) in levels.into_iter().flat_map(|first| levels.map(|second| (first, second)))
    {
        // Through the walk, the taking, and the walk on.
        for seconds in [30, 590, 610, 700] {
            let (mut hamlet, _) = setting_out();
            let (flynn, world) = (hamlet.flynn, &mut hamlet.world);
            world.set_control(flynn, Control::OffScreen).unwrap();
            for _ in 0..seconds / 10 {
                world.step(GameTime::seconds(10), Budget::UNLIMITED).unwrap();
            }
            for control in [first, second, Control::Driven] {
                world.set_control(flynn, control).unwrap();
                world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap();
                *world = reloaded(world);
                assert_eq!(world.control(flynn), Ok(control));
            }
            let forges = (0..8).any(|_| {
                let intent = next(&mut hamlet).unwrap();
                hamlet.world.report(intent.id, Outcome::Done).unwrap();
                hamlet.word(intent.action) == "forge"
            });
            let hammers = hamlet.world.carried_by(flynn).unwrap().count();
            assert!(forges && hammers == 1, "{first:?}, {second:?} after {seconds} s");
        }
    }
}

#[test]
fn two_who_want_one_hammer_are_not_both_sent_to_pick_it_up() {
    let mut hamlet = Hamlet::new(
        "[person.ode]\narchetype = 'smith'\nhome = 'cottage'\n[thing.only]\nkind = 'hammer'\nat = 'cottage'",
    );
    let ode = hamlet.world.find_npc("ode").unwrap();
    hamlet.world.live(GameTime::minutes(1)).unwrap();
    [hamlet.flynn, ode]
        .into_iter()
        .for_each(|npc| hamlet.world.set_control(npc, Control::Driven).unwrap());
    let mut takers = Vec::new();
    for _ in 0..5 {
        next(&mut hamlet);
        takers.extend(
            hamlet
                .world
                .intents()
                .iter()
                .filter(|intent| matches!(intent.action, Action::Take { .. }))
                .map(|intent| intent.npc),
        );
    }
    assert_eq!(takers.len(), 1);
    assert!(
        [hamlet.flynn, ode].iter().all(|npc| hamlet.world.open_intent(*npc).is_some()),
        "the other has turned to something else"
    );
}

#[test]
fn someone_is_killed_in_the_middle_of_a_conversation() {
    // While the talker is talking, and while they wait for an answer; the talker, and the other.
    for (answered, talker_dies) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut world = Hamlet::new("").world;
        let barn = world.find_place("barn").unwrap();
        let [talker, other] = [("al", "talker"), ("bo", "idler")]
            .map(|(key, life)| world.spawn(NpcDef::new(key, life).home(barn)).unwrap());
        world.set_control(talker, Control::Driven).unwrap();
        let frame = |world: &mut townsfolk::World| {
            world.step(GameTime::millis(16), Budget::units(500)).unwrap()
        };
        frame(&mut world);
        let chat = world.open_intent(talker).unwrap();
        assert!(matches!(chat.action, Action::Chat { who, .. } if who == other));
        if answered {
            world.report(chat.id, Outcome::Done).unwrap();
            frame(&mut world);
        }
        let [dead, living] = if talker_dies { [talker, other] } else { [other, talker] };
        world.kill(dead).unwrap();
        assert!(world.report(chat.id, Outcome::Done).is_err());
        world = reloaded(&world);
        (0..3).for_each(|_| _ = frame(&mut world));
        let action = world.npc(living).unwrap().action;
        assert!(
            action.is_some_and(|action| action.person().is_none()),
            "{answered} {talker_dies}: {action:?}"
        );
        world.live(GameTime::days(1)).unwrap();
    }
}

#[test]
fn a_grid_shows_what_is_in_range_and_in_the_clear_and_what_has_gone() {
    let mut hamlet = Hamlet::new(
        "[thing]\nnear = { kind = 'hammer', at = 'barn' }\nfar = { kind = 'hammer', at = 'barn' }\nwalled = { kind = 'hammer', at = 'barn' }",
    );
    let (flynn, barn) = (hamlet.flynn, hamlet.place("barn"));
    let things = ["near", "far", "walled"].map(|key| hamlet.world.find_thing(key).unwrap());
    hamlet.world.set_control(flynn, Control::Player).unwrap();
    let mut grid = SightGrid::new(10.0).unwrap();
    for (thing, position) in things.into_iter().zip([[-6.0, -7.0], [9.0, 9.0], [1.0, 2.0]]) {
        grid.put(thing, barn, position).unwrap();
    }
    let mut look_from = |hamlet: &mut Hamlet, position| {
        grid.put(flynn, barn, position).unwrap();
        grid.update(&mut hamlet.world, |_, seen| seen != things[2].into()).unwrap();
        (0..2).for_each(|_| _ = hamlet.world.step(GameTime::seconds(20), Budget::UNLIMITED));
        things.map(|thing| hamlet.world.recall(flynn, thing, Prefer::Best, None).unwrap().is_some())
    };
    assert_eq!(look_from(&mut hamlet, [0.0, 0.0]), [true, false, false]);
    assert_eq!(look_from(&mut hamlet, [12.0, 12.0]), [true, true, false]);
    hamlet.world.remove_thing(things[1]).unwrap();
    assert_eq!(look_from(&mut hamlet, [1e30, -1e30]), [true, false, false]);
    assert!(
        SightGrid::new(f32::NAN).is_err() && grid.put(flynn, barn, [f32::INFINITY, 0.0]).is_err()
    );
}

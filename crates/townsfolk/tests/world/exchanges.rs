//! Exchanges and promises.

use std::num::NonZeroUsize;

use townsfolk::{
    Budget, Control, Exchange, ExchangeDef, ExchangeEnd, ExchangeError, Failure, GameTime,
    NewsKind, NpcDef, NpcId, OrderDef, OrderEnd, Outcome, PatchMode, PromiseEnd, Stale, Tie,
    TieKind, World, WorldDef,
};

use crate::hamlet::{reloaded, replayed};
use crate::keep::{at, content, obey, pass, places};

pub(crate) const PARLOUR: &str = include_str!("parlour.toml");

/// Bran is fond of Ada, Cole dislikes her, and Dot does not care.
pub(crate) fn parlour() -> (World, [NpcId; 4]) {
    let mut world = World::new(&content(PARLOUR), WorldDef::seeded(1)).expect("the scene is set");
    let people =
        ["ada", "bran", "cole", "dot"].map(|key| world.find_npc(key).expect("the scene is set"));
    pass(&mut world, 1);
    (world, people)
}

fn player(world: &mut World) -> NpcId {
    let [parlour] = places(world, ["parlour"]);
    let player = world.spawn(NpcDef::player("you").home(parlour)).expect("the scene is set");
    world.set_coins(player, 10).expect("the scene is set");
    player
}

fn ended(world: &World) -> Vec<(Exchange, ExchangeEnd)> {
    let ended = world.news().iter().filter_map(|item| match &item.kind {
        NewsKind::Exchanged { exchange, end, .. } => Some((exchange.clone(), *end)),
        _ => None,
    });
    ended.collect()
}

fn ends(world: &World) -> Vec<ExchangeEnd> {
    ended(world).into_iter().map(|(_, end)| end).collect()
}

fn promise_ends(world: &World) -> Vec<PromiseEnd> {
    let ends = world.news().iter().filter_map(|item| match item.kind {
        NewsKind::PromiseEnded { end, .. } => Some(end),
        _ => None,
    });
    ends.collect()
}

fn coins<const N: usize>(world: &World, people: [NpcId; N]) -> [u32; N] {
    people.map(|npc| world.npc(npc).expect("the scene is set").coins)
}

fn loan(asker: NpcId, lender: NpcId, coins: f32) -> ExchangeDef {
    ExchangeDef::new("borrow", asker, lender).with(coins)
}

/// Orders Ada to borrow from Bran, and lives until she has asked and he has yet to answer.
fn in_the_middle() -> (World, [NpcId; 4]) {
    let (mut world, people @ [ada, bran, ..]) = parlour();
    world.start_recording();
    world.order(OrderDef::new(ada, "cadge").with(bran).with(4.0)).expect("the scene is set");
    while world.exchanges().next().is_none() {
        assert!(world.now() < GameTime::hours(1));
        pass(&mut world, 1);
    }
    (world, people)
}

#[test]
fn each_side_decides_by_its_own_mind_and_gives_its_reasons() {
    let (mut world, [ada, bran, cole, _]) = parlour();
    let hash = world.state_hash();
    let foreseen = [(bran, 4.0), (cole, 4.0), (bran, 11.0)]
        .map(|(lender, sum)| world.would_accept(&loan(ada, lender, sum)).unwrap().remove(0));
    assert_eq!(world.state_hash(), hash, "looking changes nothing");
    assert_eq!(
        foreseen.each_ref().map(|it| (it.accepts, it.chief_reason().unwrap())),
        [(true, "is fond of them"), (false, "does not like them"), (false, "has not got it")]
    );

    world.propose(loan(ada, bran, 4.0)).unwrap();
    world.propose(loan(ada, cole, 4.0)).unwrap();
    pass(&mut world, 3);
    assert_eq!(ends(&world), [ExchangeEnd::Accepted, ExchangeEnd::Refused]);
    assert_eq!(ended(&world)[1].0.answers[0].chief_reason(), Some("does not like them"));
    assert_eq!(coins(&world, [ada, bran, cole]), [14, 6, 10]);
}

#[test]
fn a_step_succeeds_if_its_exchange_is_accepted_and_fails_if_not() {
    let (mut world, [ada, bran, cole, _]) = parlour();
    assert_ne!(obey(&mut world, ada, "cadge", &[cole.into(), 4.0.into()]).0, OrderEnd::Done);
    assert_eq!(obey(&mut world, ada, "cadge", &[bran.into(), 4.0.into()]).0, OrderEnd::Done);
    assert_eq!(coins(&world, [ada, bran, cole]), [14, 6, 10]);
}

#[test]
fn a_debt_that_is_paid_in_time_is_kept() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.propose(loan(ada, bran, 4.0)).unwrap();
    pass(&mut world, 3);
    assert_eq!(Vec::from_iter(world.promises().map(|it| (it.by, it.to))), [(ada, bran)]);
    assert_eq!(obey(&mut world, ada, "keep_promises", &[]).0, OrderEnd::Done);
    assert_eq!((coins(&world, [ada, bran]), world.promises().count()), ([10, 10], 0));
    pass(&mut world, 15 * 24 * 60);
    assert_eq!(promise_ends(&world), []);
}

#[test]
fn a_debt_that_is_not_paid_is_broken_and_the_lender_lends_no_more() {
    let (mut world, [ada, bran, cole, _]) = parlour();
    world.propose(loan(ada, bran, 4.0)).unwrap();
    pass(&mut world, 13 * 24 * 60);
    let (mut world, regard) = (reloaded(&world), world.regard(bran, ada).unwrap());
    pass(&mut world, 2 * 24 * 60);
    assert_eq!(promise_ends(&world), [PromiseEnd::Broken]);
    assert!(world.regard(bran, ada).unwrap() < regard - 0.1);
    let default = world.events().next().unwrap();
    assert!(
        !world.who_knows(default).unwrap().contains(&cole),
        "it has no scene, so no one saw it"
    );
    let answer = world.would_accept(&loan(ada, bran, 4.0)).unwrap().remove(0);
    assert_eq!(
        (answer.accepts, answer.chief_reason()),
        (false, Some("has heard that they do not pay"))
    );
}

#[test]
fn a_promise_waits_for_the_dormant_and_lapses_with_the_dead() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.propose(loan(ada, bran, 4.0)).unwrap();
    pass(&mut world, 3);
    world.set_control(ada, Control::Dormant).unwrap();
    pass(&mut world, 20 * 24 * 60);
    assert_eq!((promise_ends(&world), world.control(ada)), (vec![], Ok(Control::Dormant)));
    world.set_control(ada, Control::OffScreen).unwrap();
    world.despawn(bran).unwrap();
    assert_eq!(world.promises().count(), 0);
    pass(&mut world, 8 * 24 * 60);
    assert_eq!(promise_ends(&world), [PromiseEnd::Void]);
}

#[test]
fn an_accepted_invitation_commits_both() {
    let (mut world, [ada, bran, ..]) = parlour();
    let [kitchen] = places(&world, ["kitchen"]);
    world.propose(ExchangeDef::new("invite", ada, bran).with(kitchen)).unwrap();
    pass(&mut world, 19 * 60 + 30);
    assert_eq!([at(&world, ada), at(&world, bran)], ["kitchen"; 2]);
    assert_eq!(world.news().iter().filter(|it| matches!(it.kind, NewsKind::Kept(_))).count(), 2);
}

#[test]
fn with_three_roles_each_weighs_its_own_reasons_and_all_must_accept() {
    let (mut world, [ada, bran, cole, dot]) = parlour();
    assert_ne!(obey(&mut world, dot, "toast", &[ada.into(), cole.into()]).0, OrderEnd::Done);
    assert_eq!(world.regard(ada, cole).unwrap(), 0.0);
    assert_eq!(obey(&mut world, dot, "toast", &[bran.into(), cole.into()]).0, OrderEnd::Done);
    assert!(world.regard(cole, bran).unwrap() > 0.05);
}

#[test]
fn the_player_can_take_either_part() {
    let (mut world, [ada, bran, ..]) = parlour();
    let you = player(&mut world);
    world.set_tie(Tie::new(bran, TieKind::LIKES, you, 0.8)).unwrap();
    world.propose(loan(you, bran, 3.0)).unwrap();
    let asked = world.propose(loan(ada, you, 5.0)).unwrap();
    pass(&mut world, 5);
    assert!(world.news().iter().any(|it| it.npc == you && matches!(&it.kind, NewsKind::Proposed(it) if it.id == asked)));
    assert_eq!(world.answer(asked, bran, true), Err(ExchangeError::NotAsked(bran)));
    world.answer(asked, you, true).unwrap();
    assert_eq!(coins(&world, [you, ada, bran]), [8, 15, 7]);
    assert_eq!(world.answer(asked, you, true), Err(Stale::Exchange(asked).into()));
}

#[test]
fn silence_and_an_empty_purse_count_as_refusals() {
    let (mut world, [ada, bran, ..]) = parlour();
    let you = player(&mut world);
    world.propose(loan(ada, you, 5.0)).unwrap();
    let too_much = world.propose(loan(bran, you, 50.0)).unwrap();
    world.answer(too_much, you, true).unwrap();
    pass(&mut world, 11);
    assert_eq!(ends(&world), [ExchangeEnd::Unable(Failure::TooDear), ExchangeEnd::Unanswered]);
    assert_eq!((coins(&world, [you, ada, bran]), world.promises().count()), ([10; 3], 0));
}

#[test]
fn a_refusal_can_lead_to_another_exchange() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.propose(ExchangeDef::new("beg", ada, bran)).unwrap();
    pass(&mut world, 10);
    assert_eq!(ends(&world), [ExchangeEnd::Refused, ExchangeEnd::Accepted]);
    assert_eq!(coins(&world, [ada, bran]), [12, 8]);
}

#[test]
fn an_exchange_that_could_go_on_for_ever_ends_after_eight_turns() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.order(OrderDef::new(ada, "squabble").with(bran)).unwrap();
    pass(&mut world, 60);
    let turns = Vec::from_iter(ended(&world).into_iter().map(|(it, _)| (it.turn, it.asker)));
    assert_eq!(turns, Vec::from_iter((0..8).zip([ada, bran].into_iter().cycle())));
    assert_eq!((world.exchanges().count(), world.orders().count()), (0, 0));
}

#[test]
fn an_exchange_survives_a_save_a_replay_and_more_threads() {
    let (mut world, [ada, bran, ..]) = in_the_middle();
    let (mut loaded, mut threaded) = (reloaded(&world), reloaded(&world));
    threaded.set_threads(NonZeroUsize::new(4).unwrap()).unwrap();
    for world in [&mut world, &mut loaded, &mut threaded] {
        pass(world, 15 * 24 * 60);
        assert_eq!(
            (coins(world, [ada, bran]), promise_ends(world)),
            ([14, 6], vec![PromiseEnd::Broken])
        );
    }
    assert_eq!(
        [&loaded, &threaded, &replayed(&world)].map(|it| it.state_hash()),
        [world.state_hash(); 3]
    );
}

#[test]
fn an_exchange_survives_a_hand_over_of_either_side() {
    for control in [Control::Driven, Control::Player] {
        let (mut world, [ada, bran, ..]) = in_the_middle();
        world.set_control(ada, control).unwrap();
        world.set_control(bran, Control::Driven).unwrap();
        pass(&mut world, 3);
        assert_eq!(coins(&world, [ada, bran]), [14, 6], "{control:?}");
    }
    // He was asked as a character, and the player who takes him over has the say.
    let (mut world, [ada, bran, ..]) = in_the_middle();
    world.set_control(bran, Control::Player).unwrap();
    pass(&mut world, 3);
    let open = world.exchanges().next().unwrap().id;
    world.answer(open, bran, false).unwrap();
    assert_eq!(coins(&world, [ada, bran]), [10, 10]);
}

#[test]
fn a_player_who_is_handed_back_answers_for_themselves() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.set_control(bran, Control::Player).unwrap();
    world.propose(loan(ada, bran, 4.0)).unwrap();
    pass(&mut world, 2);
    world.set_control(bran, Control::OffScreen).unwrap();
    pass(&mut world, 3);
    assert_eq!(ends(&world), [ExchangeEnd::Accepted]);
}

#[test]
fn a_driven_asker_proposes_when_the_game_says_that_they_have_spoken() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.set_control(ada, Control::Driven).unwrap();
    world.order(OrderDef::new(ada, "cadge").with(bran).with(4.0)).unwrap();
    pass(&mut world, 5);
    let intent = world.open_intent(ada).unwrap();
    assert_eq!(world.describe_deed(intent.action).unwrap(), "asks bran for a loan of 4 coins");
    assert_eq!(world.exchanges().count(), 0);
    world.report(intent.id, Outcome::Done).unwrap();
    (0..4).for_each(|_| _ = world.step(GameTime::seconds(1), Budget::units(128)).unwrap());
    assert_eq!(coins(&world, [ada, bran]), [14, 6]);
}

#[test]
fn a_death_or_dormancy_in_the_middle_ends_it_with_no_effects() {
    let removals: [fn(&mut World, NpcId); 3] = [
        |world, npc| world.kill(npc).unwrap(),
        |world, npc| world.despawn(npc).unwrap(),
        |world, npc| world.set_control(npc, Control::Dormant).unwrap(),
    ];
    for (remove, is_asker) in removals.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let (mut world, [ada, bran, ..]) = in_the_middle();
        let (gone, left) = if is_asker { (ada, bran) } else { (bran, ada) };
        remove(&mut world, gone);
        pass(&mut world, 15);
        assert_eq!(ends(&world), [ExchangeEnd::Abandoned]);
        assert_eq!((coins(&world, [left]), world.promises().count()), ([10], 0));
        assert_eq!(world.npc(left).unwrap().goal, Some("sit"), "they get on with their day");
        assert_eq!(replayed(&world).state_hash(), world.state_hash());
    }
}

#[test]
fn a_patch_keeps_a_promise_unless_its_exchange_has_changed() {
    let (mut world, [ada, bran, ..]) = parlour();
    world.propose(loan(ada, bran, 4.0)).unwrap();
    pass(&mut world, 3);
    world
        .patch(&content(&format!("{PARLOUR}\n[exchange.repay]\nlasts = '5m'")), PatchMode::Lenient)
        .unwrap();
    assert_eq!(world.promises().count(), 1);
    let without = format!(
        "{PARLOUR}\n[removed]\nexchange = ['repay']\n[task.keep_promises]\ndo = []\n[exchange.borrow]\naccept = [{{ weight = 1 }}]\naccepted = []"
    );
    world.patch(&content(&without), PatchMode::Lenient).unwrap();
    pass(&mut world, 1);
    assert_eq!((promise_ends(&world), world.promises().count()), (vec![PromiseEnd::Void], 0));
}

#[test]
fn a_proposal_that_cannot_be_made_is_an_error_that_changes_nothing() {
    let (mut world, [ada, bran, cole, dot]) = parlour();
    world.propose(loan(ada, cole, 4.0)).unwrap();
    world.kill(dot).unwrap();
    world.interrupt(bran, "night").unwrap();
    pass(&mut world, 5);
    let hash = world.state_hash();
    let mut error = |def| world.propose(def).unwrap_err().to_string();
    assert_eq!(error(ExchangeDef::new("sleep", ada, cole)), "there is no exchange `sleep`");
    assert_eq!(
        error(ExchangeDef::new("borrow", ada, cole)),
        "the exchange `borrow` takes (person, number), but was given (person)"
    );
    assert!(error(loan(ada, cole, f32::NAN)).contains("cannot be an argument"));
    assert!(error(loan(ada, cole, 4.0)).contains("too lately"));
    assert!(error(loan(ada, cole, -4.0)).contains("conditions"));
    assert!(error(loan(ada, ada, 4.0)).contains("conditions"));
    assert!(error(loan(ada, bran, 4.0)).contains("asleep"));
    assert!(error(loan(ada, dot, 4.0)).contains("is dead"));
    assert_eq!(world.state_hash(), hash);
}

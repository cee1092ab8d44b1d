//! Secrets, loyalty, self-defence, gifts, and the causes of a tie.

use townsfolk::{
    Blame, EventDef, EventId, ExchangeDef, GameTime, NpcId, Remark, ThingDef, Tie, TieKind, World,
    WorldDef,
};

use crate::exchanges::{PARLOUR, parlour};
use crate::hamlet::{reloaded, replayed};
use crate::keep::{content, pass, places};

/// `by` does a deed of some `kind` `to` someone, and only the `witnesses` see it.
pub(crate) fn deed(
    world: &mut World,
    kind: &str,
    by: NpcId,
    to: NpcId,
    witnesses: &[NpcId],
) -> EventId {
    let event = world
        .record(EventDef::new(kind, places(world, ["study"])[0]).by(by).to(to))
        .expect("an event");
    world.witness(event, witnesses).expect("witnesses");
    event
}

fn tells(world: &mut World, speaker: NpcId, listener: NpcId, event: EventId) -> bool {
    world.tell(speaker, listener, Remark::Event(event)).expect("two people")
}

fn feel(world: &mut World, from: NpcId, to: NpcId, weight: f32) {
    world.set_tie(Tie::new(from, TieKind::LIKES, to, weight)).expect("a tie");
}

fn regard(world: &World, from: NpcId, to: NpcId) -> f32 {
    world.regard(from, to).expect("two people")
}

#[test]
fn a_friend_keeps_quiet_unless_the_victim_is_dearer_or_the_two_fall_out() {
    for (for_thief, for_victim, talks) in
        [(0.9, 0.0, false), (0.3, 0.0, true), (0.7, 0.9, true), (-0.5, 0.0, true)]
    {
        let (mut world, [ada, bran, cole, dot]) = parlour();
        let theft = deed(&mut world, "theft", cole, ada, &[dot]);
        feel(&mut world, dot, cole, for_thief);
        feel(&mut world, dot, ada, for_victim);
        assert_eq!(world.say(&world.ask(dot, theft).unwrap()).contains("ole"), talks);
        assert_eq!(tells(&mut world, dot, bran, theft), talks, "{for_thief} {for_victim}");
    }
}

#[test]
fn someone_forbidden_to_speak_of_a_person_keeps_their_later_deeds_quiet() {
    let (mut world, [ada, bran, cole, dot]) = parlour();
    pass(&mut world, 30);
    assert!(world.forbid_telling(dot, cole, true).unwrap());
    let theft = deed(&mut world, "theft", cole, ada, &[dot]);
    assert!(!tells(&mut world, dot, bran, theft));
    world.forbid_telling(dot, cole, false).unwrap();
    assert!(tells(&mut world, dot, bran, theft));
}

#[test]
fn a_secret_is_shared_by_those_in_it_confided_and_betrayed() {
    let (mut world, [ada, bran, cole, dot]) = parlour();
    world.start_recording();
    let kiss = deed(&mut world, "kiss", ada, bran, &[bran]);
    assert!(!tells(&mut world, ada, dot, kiss) && !tells(&mut world, bran, dot, kiss));

    assert!(world.tell(ada, dot, Remark::Confidence(kiss)).unwrap());
    assert_eq!(world.belief(dot, kiss).unwrap().unwrap().doer(), Some(ada));
    assert!(!tells(&mut reloaded(&world), dot, cole, kiss), "it was told in confidence");

    feel(&mut world, dot, ada, -0.5);
    assert!(tells(&mut world, dot, cole, kiss));
    assert_eq!(regard(&world, ada, dot), 0.0, "she does not know yet");
    (0..2).for_each(|_| assert!(tells(&mut world, cole, ada, kiss)));
    assert!((regard(&world, ada, dot) + 0.4).abs() < 0.01, "it counts once");
    assert_eq!(world.causes(ada, dot).unwrap()[0].blame, Blame::Betrayed);
    assert!(
        world
            .say(&world.ask(ada, townsfolk::Question::Why(dot)).unwrap())
            .contains("gave away a secret")
    );
    assert_eq!(replayed(&world).state_hash(), world.state_hash());
}

#[test]
fn a_friend_warns_someone_whose_secret_is_going_round() {
    let chatty = PARLOUR
        .replace("do = [\"wait(10m)\"]", "do = [\"mingle\", \"wait(10m)\"]")
        .replace("\"sleep\"]", "\"sleep\", \"chat\"]");
    let mut world = World::new(&content(&chatty), WorldDef::seeded(1)).unwrap();
    let [ada, bran, cole, dot] =
        ["ada", "bran", "cole", "dot"].map(|key| world.find_npc(key).unwrap());
    let kiss = deed(&mut world, "kiss", ada, cole, &[cole]);
    feel(&mut world, bran, ada, 0.9);
    world.tell(cole, bran, Remark::Revelation(kiss)).unwrap();
    world.kill(dot).unwrap();
    pass(&mut world, 6 * 60);
    assert!(world.causes(ada, cole).unwrap().iter().any(|it| it.blame == Blame::Betrayed));
}

#[test]
fn a_secret_in_the_backstory_is_kept_by_all_who_know_it() {
    let past = format!(
        "{PARLOUR}\n[[event]]\nkind = 'kiss'\nby = 'ada'\nto = 'bran'\nago = '3d'\nknown_to = ['cole']\nsecret = true"
    );
    let mut world = World::new(&content(&past), WorldDef::seeded(1)).unwrap();
    let ([cole, dot], kiss) =
        (["cole", "dot"].map(|key| world.find_npc(key).unwrap()), world.events().next().unwrap());
    assert!(!tells(&mut world, cole, dot, kiss));
    assert!(
        world.tell(cole, dot, Remark::Revelation(kiss)).unwrap()
            && tells(&mut world, cole, dot, kiss)
    );
}

#[test]
fn blackmail_that_is_refused_lets_the_secret_out() {
    let (mut world, [ada, bran, cole, dot]) = parlour();
    let kiss = deed(&mut world, "kiss", ada, bran, &[bran, cole]);
    world.forbid_telling(cole, kiss, true).unwrap();
    world.propose(ExchangeDef::new("blackmail", cole, ada).with(kiss).with(500.0)).unwrap();
    pass(&mut world, 5);
    assert!(tells(&mut world, cole, dot, kiss));
}

#[test]
fn hitting_back_is_excused_by_those_who_know_who_struck_first_whenever_they_learn_it() {
    let judge = |first_blow: Option<bool>, is_heard_late: bool| {
        let (mut world, [ada, bran, _, dot]) = parlour();
        let blow = first_blow.map(|by_victim| {
            let [by, to] = if by_victim { [ada, bran] } else { [bran, ada] };
            deed(&mut world, "blow", by, to, &[])
        });
        blow.filter(|_| !is_heard_late)
            .into_iter()
            .for_each(|it| world.witness(it, &[dot]).unwrap());
        deed(&mut world, "blow", bran, ada, &[dot]);
        blow.filter(|_| is_heard_late)
            .into_iter()
            .for_each(|it| world.witness(it, &[dot]).unwrap());
        regard(&world, dot, bran)
    };
    assert!((judge(None, false) + 0.5).abs() < 0.02);
    assert!(
        (judge(Some(true), false) + 0.1).abs() < 0.02
            && (judge(Some(true), true) + 0.1).abs() < 0.02
    );
    assert!(judge(Some(false), false) < -0.7, "two blows of his own are no defence");
}

#[test]
fn gifts_count_by_their_worth_and_less_when_repeated() {
    let thanks = |kind: &str, times: usize, coins: u32, is_own: bool| {
        let (mut world, [ada, _, _, dot]) = parlour();
        world.set_coins(dot, coins).unwrap();
        for _ in 0..times {
            let gift = world
                .add_thing(ThingDef::new(kind, ada).owner(if is_own { dot } else { ada }))
                .unwrap();
            world.give(ada, dot, gift).unwrap();
            pass(&mut world, 1);
        }
        regard(&world, dot, ada)
    };
    let (berry, ring) = (thanks("berry", 1, 10, false), thanks("ring", 1, 10, false));
    assert!(berry > 0.0 && ring > 5.0 * berry, "{berry} {ring}");
    assert!(thanks("berry", 30, 10, false) < 2.5 * berry);
    assert!(thanks("ring", 1, 1_000, false) < ring / 2.0);
    assert_eq!(thanks("ring", 1, 10, true), 0.0);
}

#[test]
fn a_grudge_still_has_its_reason_when_the_event_is_forgotten() {
    let (mut world, [_, bran, cole, dot]) = parlour();
    let theft = deed(&mut world, "theft", cole, dot, &[dot]);
    deed(&mut world, "blow", cole, dot, &[dot]);
    world.live(GameTime::days(150)).unwrap();
    let world = reloaded(&world);
    assert_eq!(world.belief(dot, theft).unwrap(), None);
    let causes = world.causes(dot, cole).unwrap();
    assert_eq!((causes.len(), causes[1].event, causes[1].victim), (2, theft, Some(dot)));
    let said = world.say(&world.ask(dot, townsfolk::Question::Why(cole)).unwrap());
    assert!(said.contains("theft months ago"), "{said}");
    assert!(world.causes(dot, bran).unwrap().is_empty());
}

#[test]
fn a_cause_goes_when_its_doer_is_cleared_or_the_event_is_erased() {
    let (mut world, [_, bran, cole, dot]) = parlour();
    let theft = deed(&mut world, "theft", cole, dot, &[]);
    world.frame(cole, theft, bran).unwrap();
    tells(&mut world, cole, dot, theft);
    assert_eq!(world.causes(dot, bran).unwrap()[0].teller, Some(cole));
    world.retract(cole, theft).unwrap();
    tells(&mut world, cole, dot, theft);
    assert!(world.causes(dot, bran).unwrap().is_empty());

    let blow = deed(&mut world, "blow", bran, dot, &[dot]);
    world.erase(dot, blow).unwrap();
    assert!(world.causes(dot, bran).unwrap().is_empty());
}

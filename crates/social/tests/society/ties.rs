use townsfolk_core::{Concept, GameTime, NpcId, PlaceId, Subject};
use townsfolk_social::{Audience, Circle, Claim, Society, Tie, TieError, TieKind, TieQuery};

use crate::{START, Town, assert_near};

#[test]
fn a_pair_holds_several_kinds_and_each_direction_is_its_own() {
    let mut town = Town::new();
    let ([a, b, ..], Town { friend, sibling, .. }) = (town.people, &town);
    let (friend, sibling) = (*friend, *sibling);
    town.set(a, friend, b, 0.5);
    town.set(a, sibling, b, 1.0);
    assert_eq!(
        town.ties(START, TieQuery::all().from(a)),
        [Tie::new(a, friend, b, 0.5), Tie::new(a, sibling, b, 1.0)]
    );
    assert_eq!((town.regard(a, b), town.regard(b, a)), (0.75, 0.0));
}

#[test]
fn places_and_kinds_of_thing_are_entities_too() {
    let mut town = Town::new();
    for other in [Subject::from(PlaceId::default()), Concept(7).into()] {
        town.society.add(other).unwrap();
        town.set(town.people[0], TieKind::LIKES, other, 0.5);
        town.set(other, town.sibling, town.people[1], 1.0);
        assert_eq!(town.ties(START, TieQuery::all().to(other)).len(), 1);
        assert_eq!(town.ties(START, TieQuery::all().from(other)).len(), 1);
    }
}

#[test]
fn friends_drift_apart_and_siblings_do_not() {
    let mut town = Town::new();
    let [a, b, ..] = town.people;
    town.set(a, town.friend, b, 0.8);
    town.set(a, town.sibling, b, 1.0);
    let weights = |days| {
        Vec::from_iter(
            town.ties(GameTime::days(days), TieQuery::all()).iter().map(|tie| tie.weight),
        )
    };
    assert_eq!(
        [0, 10, 20, 30_000].map(weights),
        [vec![0.8, 1.0], vec![0.4, 1.0], vec![0.2, 1.0], vec![1.0]]
    );

    // 0.8 falls to 0.01 in 6.32 half-lives.
    let at = town.society.common_knowledge().at(GameTime::days(100));
    let [past] = town.society.circle(a).unwrap().history(at, town.friend, b.into())[..] else {
        panic!()
    };
    assert_eq!(past.until.as_days(), 63);
    assert_near(past.weight, 0.8);
}

#[test]
fn they_used_to_be_friends() {
    let mut town = Town::new();
    let [a, b, ..] = town.people;
    town.set(a, town.friend, b, 0.8);
    let later = GameTime::days(2);
    town.society.set(later, Tie::new(a, town.enemy, b, 0.5)).unwrap();
    assert_eq!(town.ties(later, TieQuery::all()), [Tie::new(a, town.enemy, b, 0.5)]);
    assert_eq!(town.society.ever_tied(town.friend, b).unwrap(), [a.into()]);
    assert_eq!(
        town.ties(later, TieQuery::all().kind(town.friend).ever()),
        [Tie::new(a, town.friend, b, 0.8)]
    );
}

#[test]
fn history_is_bounded_and_small_steps_do_not_flood_it() {
    let mut town = Town::new();
    let [a, b, c, ..] = town.people;
    (1..=40).for_each(|step| town.set(a, town.sibling, b, step as f32 / 40.0));
    town.set(a, town.sibling, c, 0.9);
    (0..150).for_each(|_| town.society.nudge(START, Tie::new(a, town.sibling, c, -0.006)).unwrap());
    let history = |to: NpcId| {
        town.society.circle(a).unwrap().history(
            town.society.common_knowledge().at(START),
            town.sibling,
            to.into(),
        )
    };
    assert_eq!(history(b).len(), Circle::HISTORY);
    assert_near(history(b)[0].weight, 30.0 / 40.0);
    assert_eq!(history(c).len(), 5);
    assert_near(history(c)[0].weight, 0.9);
}

#[test]
fn tidying_bounds_what_is_over_and_what_is_hearsay() {
    let mut town = Town::new();
    let [a, teller, ..] = town.people;
    for slot in 10..210 {
        let (other, now) = (NpcId::first_in(slot), GameTime::hours(slot.into()));
        town.society.add(other).unwrap();
        town.society.set(now, Tie::new(a, town.friend, other, 0.5)).unwrap();
        let tie = Tie::new(other, town.sibling, teller, slot as f32 / 210.0);
        town.society
            .broadcast(now, Audience::One(a.into()), Claim::new(tie).told_by(teller))
            .unwrap();
    }
    let (later, known) = (GameTime::days(365), Tie::new(teller, town.sibling, a, 0.1));
    town.society.believe(later, a, known).unwrap();
    town.society.tidy(later, a).unwrap();

    let latest = Vec::from_iter((146..210).map(|slot| Subject::from(NpcId::first_in(slot))));
    assert_eq!(
        Vec::from_iter(town.ties(later, TieQuery::all().ever()).iter().map(|tie| tie.to)),
        latest
    );
    let beliefs = town.society.beliefs(later, a, TieQuery::all()).unwrap();
    assert_eq!(beliefs[0].tie, known);
    assert_eq!(Vec::from_iter(beliefs[1..].iter().map(|claim| claim.tie.from)), latest);
}

/// Everything that could name someone: ties both ways and past, beliefs, lies, and being a teller.
fn entangle(town: &mut Town, npc: NpcId) {
    let [a, b, c, ..] = town.people;
    town.set(npc, town.sibling, a, 1.0);
    town.set(a, town.sibling, npc, 1.0);
    [0.4, 0.7, 0.0].into_iter().for_each(|weight| town.set(b, town.friend, npc, weight));
    town.society.believe(START, c, Tie::new(npc, town.enemy, a, 0.5)).expect("it is sound");
    town.society.believe(START, npc, Tie::new(b, town.enemy, a, 0.5)).expect("it is sound");
    town.society.lie(START, b, Tie::new(c, town.friend, npc, 0.5)).expect("it is sound");
}

#[test]
fn removal_leaves_no_trace_not_even_in_the_index() {
    let (mut town, gone) = (Town::new(), NpcId::first_in(5));
    entangle(&mut town, gone);
    let [a, b, c, ..] = town.people;
    town.society
        .broadcast(
            START,
            Audience::One(a.into()),
            Claim::new(Tie::new(b, town.friend, c, 1.0)).told_by(gone),
        )
        .unwrap();
    let lent = town.society.lend(b).unwrap();
    town.society.remove(gone).unwrap();
    town.society.take_back(lent);

    // `Debug` shows every field, and a loaded society has an index made from scratch.
    let loaded: Society = postcard::from_bytes(&town.bytes()).unwrap();
    let shown = format!("{:?}", town.society);
    assert_eq!(shown.replace(", None]", "]"), format!("{loaded:?}").replace(", None]", "]"));
    assert!(!shown.contains(&format!("{gone:?}")) && shown.contains(&format!("{c:?}")));
    assert_eq!(town.ties(START, TieQuery::all().ever()), []);
    assert_eq!(
        town.society.beliefs(START, a, TieQuery::all()).unwrap().len(),
        1,
        "what they told is still believed"
    );
}

#[test]
fn the_dead_keep_their_ties_and_get_no_messages() {
    let (mut town, dead) = (Town::new(), NpcId::first_in(5));
    entangle(&mut town, dead);
    let ([a, _, c, ..], before) = (town.people, town.ties(START, TieQuery::all().ever()));
    town.society.bury(dead).unwrap();
    assert_eq!(town.ties(START, TieQuery::all().ever()), before);
    assert_eq!(town.society.beliefs(START, c, TieQuery::all().from(dead)).unwrap().len(), 1);
    assert_eq!(
        town.society.recipients(START, Audience::TiesOf(a.into(), town.sibling)),
        Ok(vec![])
    );
    assert_eq!(
        town.society.recipients(START, Audience::One(dead.into())),
        Err(TieError::Dead(dead.into()))
    );
}

#[test]
fn what_is_refused_is_named_and_changes_nothing() {
    let mut town = Town::new();
    let ([a, b, ..], stranger) = (town.people, NpcId::first_in(77));
    let [top, middle, bottom] = ["top", "middle", "bottom"].map(|key| town.group(key));
    town.set(bottom, TieKind::MEMBER, middle, 1.0);
    town.set(middle, TieKind::MEMBER, top, 1.0);
    let before = town.bytes();
    for (tie, message) in [
        (
            Tie::new(top, TieKind::MEMBER, bottom, 1.0),
            "circle: top is in bottom is in middle is in top",
        ),
        (Tie::new(top, TieKind::MEMBER, top, 1.0), "circle: top is in top"),
        (Tie::new(a, TieKind::MEMBER, b, 1.0), "Npc(npc 1v1) is not a group"),
        (Tie::new(a, town.friend, stranger, 1.0), "no entity Npc(npc 77v1)"),
        (Tie::new(stranger, town.friend, a, 1.0), "no entity Npc(npc 77v1)"),
        (Tie::new(a, town.friend, b, 1.5), "`weight` must be from -1 to 1, not 1.5"),
        (Tie::new(a, town.friend, b, f32::NAN), "not NaN"),
    ] {
        let error = town.society.set(START, tie).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(
        town.society.kinds().find("fiend").unwrap_err().to_string(),
        "there is no kind of tie `fiend`"
    );
    assert_eq!(town.society.add_group("top", ""), Err(TieError::KeyTaken("top".into())));
    assert_eq!(town.bytes(), before);
}

#[test]
fn damaged_saves_are_refused_or_usable() {
    let mut town = Town::new();
    entangle(&mut town, NpcId::first_in(5));
    let (bytes, mut refused) = (town.bytes(), 0);
    for (position, flip) in (0..bytes.len()).flat_map(|position| [(position, 1), (position, 0x40)])
    {
        let mut damaged = bytes.clone();
        damaged[position] ^= flip;
        let Ok(mut society) = postcard::from_bytes::<Society>(&damaged) else {
            refused += 1;
            continue;
        };
        for tie in society.ties(START, TieQuery::all().ever()).unwrap() {
            society.circle(tie.from).unwrap().history(
                society.common_knowledge().at(START),
                tie.kind,
                tie.to,
            );
            society.tidy(GameTime::LIMIT, tie.from).unwrap();
        }
    }
    assert!(refused > bytes.len() / 2);
}

#[test]
fn a_step_that_is_taken_back_leaves_a_tie_as_it_was() {
    for (start, step) in [-0.8, -0.1, 0.3, 0.9]
        .into_iter()
        .flat_map(|start| [-0.76, -0.2, 0.5].map(|step| (start, step)))
    {
        let mut town = Town::new();
        let [a, b, ..] = town.people;
        town.set(a, TieKind::BOND, b, start);
        let mut loan = town.society.lend(a).unwrap();
        let circle = loan.circle();
        let at = town.society.common_knowledge().at(START);
        for (taken, instead) in [(0.0, step / 2.0), (step / 2.0, step), (step, 0.0)] {
            circle.renudge(at, TieKind::BOND, b.into(), taken, instead);
        }
        assert_near(circle.regard(at, b.into()), start);
    }
}

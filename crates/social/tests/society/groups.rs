use std::collections::BTreeSet;

use townsfolk_core::{GameTime, NpcId, Subject};
use townsfolk_social::{Audience, Tie, TieKind};

use crate::{START, Town, assert_near};

const MEMBER: TieKind = TieKind::MEMBER;

#[test]
fn the_nearest_group_wins_then_the_strongest_membership_then_the_oldest() {
    let mut town = Town::new();
    let [a, outsider, ..] = town.people;
    let [realm, guild, family] = ["realm", "guild", "family"].map(|key| town.group(key));
    town.set(guild, MEMBER, realm, 1.0);
    town.set(a, MEMBER, guild, 0.5);
    town.set(realm, town.enemy, outsider, 0.9);
    assert_eq!(town.regard(a, outsider), -0.9);
    town.set(guild, town.friend, outsider, 0.2);
    assert_eq!(town.regard(a, outsider), 0.2, "the guild is nearer");
    town.set(family, town.enemy, outsider, 0.4);
    town.set(a, MEMBER, family, 0.5);
    assert_eq!(town.regard(a, outsider), 0.2, "the guild is older");
    town.set(a, MEMBER, family, 1.0);
    assert_eq!(town.regard(a, outsider), -0.4, "the family has the stronger claim");
    town.set(a, town.friend, outsider, 0.1);
    assert_eq!(town.regard(a, outsider), 0.1, "their own tie beats all");
    town.set(a, town.friend, outsider, 0.0);
    assert_eq!(town.regard(a, outsider), -0.4);
}

#[test]
fn a_tie_to_a_group_covers_those_believed_to_be_in_it() {
    let mut town = Town::new();
    let [guard, bandit, suspect, ..] = town.people;
    let [gang, cell] = ["gang", "cell"].map(|key| town.group(key));
    town.set(cell, MEMBER, gang, 1.0);
    town.set(guard, town.enemy, gang, 0.8);
    town.set(bandit, MEMBER, gang, 1.0);
    town.society.believe(START, guard, Tie::new(suspect, MEMBER, cell, 1.0)).unwrap();
    assert_eq!((town.regard(guard, bandit), town.regard(guard, suspect)), (0.0, -0.8));
}

#[test]
fn a_good_turn_starts_from_the_groups_enmity_and_ends_it_for_one_member() {
    let mut town = Town::new();
    let [saved, other, player, ..] = town.people;
    let mob = town.group("mob");
    [saved, other].into_iter().for_each(|npc| town.set(npc, MEMBER, mob, 1.0));
    town.set(mob, town.enemy, player, 0.5);
    let hunters = |town: &Town| {
        town.society.recipients(START, Audience::TiedTo(town.enemy, player.into())).unwrap()
    };
    assert_eq!(hunters(&town), [saved, other].map(Subject::from));

    for expected in [-0.25, 0.0, 0.25] {
        town.society.nudge(START, Tie::new(saved, town.friend, player, 0.25)).unwrap();
        assert_near(town.regard(saved, player), expected);
    }
    assert_eq!(hunters(&town), [other.into()]);
    let reputation = town.society.reputation(START, player, mob).unwrap();
    assert_eq!((reputation.members, reputation.well, reputation.ill), (2, 1, 1));
    assert_near(reputation.regard, -0.125);
}

#[test]
fn a_long_list_comes_to_mind_a_run_a_day_and_whenever_someone_on_it_is_met() {
    let mut town = Town::new();
    let ([warden, stranger, ..], watch) = (town.people, town.group("watch"));
    town.set(warden, MEMBER, watch, 1.0);
    let wanted = Vec::from_iter((100..740).map(NpcId::first_in));
    for &npc in &wanted {
        town.society.add(npc).unwrap();
        town.set(watch, town.sibling, npc, 0.9);
    }
    let in_mind = |day, in_view: &[NpcId]| {
        let at = town.society.common_knowledge().at(GameTime::days(day));
        let known = town.society.circle(warden).unwrap().acquaintances_in_mind(at, in_view);
        BTreeSet::from_iter(known.into_iter().filter_map(Subject::npc))
    };
    let days = Vec::from_iter((0..20).map(|day| in_mind(day, &[])));
    assert!(days.iter().all(|day| day.len() == 32));
    assert_eq!(BTreeSet::from_iter(days.iter().flatten()), BTreeSet::from_iter(&wanted));
    let met = *days[1].first().unwrap();
    assert_eq!(&in_mind(0, &[met, stranger]) - &days[0], [met].into());
}

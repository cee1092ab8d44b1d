//! Every query, against a plain list of ties that is read from end to end each time.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use townsfolk_core::{GameTime, GroupId, Subject};
use townsfolk_social::{Audience, Circle, Tie, TieKind, TieQuery};

use crate::{Town, assert_near};

const MEMBER: TieKind = TieKind::MEMBER;
/// Six people, and then groups.
const ENTITIES: usize = 10;

#[derive(Clone, Copy, Debug)]
struct Pick(usize, usize, usize, f32);

#[derive(Clone, Copy, Debug)]
enum Op {
    Set(Pick),
    Believe(usize, Pick),
    Wait(u64),
    Remove(usize),
    Bury(usize),
    Tidy,
    Reload,
    /// Reloads, with the people of these bits indexed as the dormant are.
    Fold(u8),
    Lend(usize),
}

/// One weight that a tie was given. The latest for a tie is its present one.
#[derive(Clone, Copy)]
struct Entry {
    believer: Option<Subject>,
    tie: Tie,
    day: u64,
}

struct Plain {
    entries: Vec<Entry>,
    entities: Vec<Subject>,
    dead: Vec<Subject>,
    rivals: [TieKind; 2],
    day: u64,
}

impl Plain {
    fn clash(&self, one: TieKind, other: TieKind) -> bool {
        one == other || self.rivals.contains(&one) && self.rivals.contains(&other)
    }

    fn push(&mut self, believer: Option<Subject>, tie: Tie) {
        let rivals = self
            .rivals
            .into_iter()
            .filter(|kind| *kind != tie.kind && self.clash(*kind, tie.kind) && tie.weight != 0.0);
        let ended = Vec::from_iter(rivals.map(|kind| Tie::new(tie.from, kind, tie.to, 0.0)));
        self.entries.extend(ended.into_iter().chain([tie]).map(|tie| Entry {
            believer,
            tie,
            day: self.day,
        }));
    }

    fn retention(&self, entry: &Entry, day: u64) -> f32 {
        if self.rivals.contains(&entry.tie.kind) {
            libm::exp2f((day - entry.day) as f32 / -10.0)
        } else {
            1.0
        }
    }

    fn weight(&self, entry: &Entry, day: u64) -> Option<f32> {
        let (given, retention) = (entry.tie.weight, self.retention(entry, day));
        match entry.believer {
            _ if given == 0.0 => None,
            Some(_) => (retention >= 0.05).then_some(given),
            None => Some(given * retention)
                .filter(|weight| weight.abs() >= (given.abs() / 2.0).min(0.01)),
        }
    }

    fn by_tie(
        &self,
        believer: Option<Subject>,
    ) -> BTreeMap<(Subject, TieKind, Subject), Vec<Entry>> {
        let mut by_tie = BTreeMap::<_, Vec<_>>::new();
        for entry in self.entries.iter().filter(|entry| entry.believer == believer) {
            by_tie.entry((entry.tie.from, entry.tie.kind, entry.tie.to)).or_default().push(*entry);
        }
        by_tie
    }

    fn ties(&self, believer: Option<Subject>, ever: bool) -> Vec<Tie> {
        let tie = |((from, kind, to), entries): (_, Vec<Entry>)| {
            let last = entries.iter().map(|entry| entry.tie.weight).rfind(|weight| *weight != 0.0);
            Some(Tie::new(
                from,
                kind,
                to,
                self.weight(entries.last()?, self.day).or(last.filter(|_| ever))?,
            ))
        };
        self.by_tie(believer).into_iter().filter_map(tie).collect()
    }

    /// Each weight that has been replaced or is over, and a 0 for each gap.
    fn history(&self, entries: &[Entry]) -> Vec<f32> {
        let (mut history, mut held) = (Vec::new(), None::<(Entry, bool)>);
        for entry in entries {
            match held {
                _ if entry.tie.weight == 0.0 => {
                    held = held.map(|(held, _)| (held, true));
                    continue;
                }
                Some((old, ended)) if ended || self.weight(&old, entry.day).is_none() => {
                    history.extend([old.tie.weight, 0.0])
                }
                Some((old, _)) if old.tie.weight != entry.tie.weight => {
                    history.push(old.tie.weight)
                }
                _ => {}
            }
            held = Some((*entry, false));
        }
        history.drain(..history.len().saturating_sub(Circle::HISTORY));
        history.extend(
            held.filter(|(old, ended)| *ended || self.weight(old, self.day).is_none())
                .map(|(old, _)| old.tie.weight),
        );
        history
    }
}

/// The groups above `first`, level by level.
fn ancestry(truth: &[Tie], first: Vec<Tie>) -> Vec<Subject> {
    let (mut groups, mut level) = (Vec::new(), first);
    while !level.is_empty() {
        level.retain(|tie| tie.kind == MEMBER && tie.weight > 0.0 && !groups.contains(&tie.to));
        level.sort_by(|a, b| b.weight.total_cmp(&a.weight).then(a.to.cmp(&b.to)));
        level.iter().for_each(|tie| groups.extend((!groups.contains(&tie.to)).then_some(tie.to)));
        level = truth
            .iter()
            .filter(|above| level.iter().any(|tie| tie.to == above.from))
            .copied()
            .collect();
    }
    groups
}

fn from(ties: &[Tie], holder: Subject) -> Vec<Tie> {
    ties.iter().filter(|tie| tie.from == holder).copied().collect()
}

fn stance(plain: &Plain, truth: &[Tie], believed: &[Tie], me: Subject, other: Subject) -> Vec<Tie> {
    let known = if other.group().is_some() { from(truth, other) } else { Vec::new() };
    let theirs = ancestry(truth, [from(believed, other), known].concat());
    let mut stance = Vec::<Tie>::new();
    for holder in [me].into_iter().chain(ancestry(truth, from(truth, me))) {
        let mut ties = from(truth, holder);
        ties.retain(|tie| tie.to == other || tie.kind != MEMBER && theirs.contains(&tie.to));
        ties.sort_by(|a, b| {
            (a.to != other).cmp(&(b.to != other)).then(b.weight.abs().total_cmp(&a.weight.abs()))
        });
        ties.into_iter().for_each(|tie| {
            stance.extend(
                stance.iter().all(|known| !plain.clash(known.kind, tie.kind)).then_some(tie),
            )
        });
    }
    stance
}

#[track_caller]
fn assert_same(mut actual: Vec<Tie>, mut expected: Vec<Tie>) {
    let ends = |tie: &Tie| (tie.from, tie.kind, tie.to);
    [&mut actual, &mut expected].into_iter().for_each(|ties| ties.sort_by_key(ends));
    assert_eq!(Vec::from_iter(actual.iter().map(ends)), Vec::from_iter(expected.iter().map(ends)));
    actual
        .iter()
        .zip(expected)
        .for_each(|(actual, expected)| assert_near(actual.weight, expected.weight));
}

fn compare(
    town: &Town,
    plain: &Plain,
    kinds: [TieKind; 4],
) -> Result<(), townsfolk_social::TieError> {
    let (society, now) = (&town.society, GameTime::days(plain.day));
    let (at, truth, ever) =
        (society.common_knowledge().at(now), plain.ties(None, false), plain.ties(None, true));
    let believed =
        BTreeMap::from_iter(plain.entities.iter().map(|who| (*who, plain.ties(Some(*who), false))));
    let ends = || plain.entities.iter().copied().map(Some).chain([None]);
    assert_eq!(society.count(now), Ok(truth.len()));

    for (holder, to, kind) in ends().flat_map(|a| {
        ends().flat_map(move |b| {
            kinds.map(Some).into_iter().chain([None]).map(move |kind| (a, b, kind))
        })
    }) {
        let query = holder.into_iter().fold(
            to.into_iter()
                .fold(kind.into_iter().fold(TieQuery::all(), TieQuery::kind), TieQuery::to),
            TieQuery::from,
        );
        let fits = |tie: &&Tie| {
            holder.is_none_or(|holder| tie.from == holder)
                && to.is_none_or(|to| tie.to == to)
                && kind.is_none_or(|kind| tie.kind == kind)
        };
        let fitting = |ties: &[Tie]| Vec::from_iter(ties.iter().filter(fits).copied());
        assert_same(society.ties(now, query)?, fitting(&truth));
        assert_same(society.ties(now, query.ever())?, fitting(&ever));
        for (believer, ties) in &believed {
            assert_same(
                society.beliefs(now, *believer, query)?.iter().map(|claim| claim.tie).collect(),
                fitting(ties),
            );
        }
        match (holder, to, kind) {
            (None, Some(to), Some(kind)) => {
                assert_eq!(
                    BTreeSet::from_iter(society.ever_tied(kind, to)?),
                    fitting(&ever).iter().map(|tie| tie.from).collect()
                );
            }
            (Some(holder), Some(to), Some(kind)) => {
                let believers = believed
                    .iter()
                    .filter(|(_, ties)| !fitting(ties).is_empty())
                    .map(|(who, _)| *who);
                assert!(
                    society
                        .believers(now, holder, kind, to)?
                        .iter()
                        .map(|(who, _)| *who)
                        .eq(believers)
                );
            }
            _ => {}
        }
    }

    for ((holder, kind, to), entries) in plain.by_tie(None) {
        let (actual, expected) =
            (society.circle(holder)?.history(at, kind, to), plain.history(&entries));
        assert_eq!(actual.len(), expected.len());
        assert!(actual.is_sorted_by_key(|past| past.until));
        actual.iter().zip(expected).for_each(|(past, expected)| assert_near(past.weight, expected));
    }

    let groups_of = |who| ancestry(&truth, from(&truth, who));
    let living = || {
        plain
            .entities
            .iter()
            .copied()
            .filter(|who| who.group().is_none() && !plain.dead.contains(who))
    };
    let is_within = |who, other: Subject| who == other || groups_of(who).contains(&other);
    let stance = |me, other| stance(plain, &truth, &believed[&me], me, other);
    let regard = |me, other| {
        stance(me, other)
            .iter()
            .map(|tie| tie.weight * society.kinds().warmth(tie.kind))
            .sum::<f32>()
            .clamp(-1.0, 1.0)
    };
    for &me in &plain.entities {
        assert_eq!(
            Vec::from_iter(society.groups_of(me)?.into_iter().map(Subject::from)),
            groups_of(me)
        );
        for &other in &plain.entities {
            assert_same(society.circle(me)?.stance(at, other).to_vec(), stance(me, other));
            assert_near(society.regard(now, me, other)?, regard(me, other));
        }
        for kind in kinds {
            let positive = || truth.iter().filter(move |tie| tie.kind == kind && tie.weight > 0.0);
            let targets = living()
                .filter(|who| positive().any(|tie| tie.from == me && is_within(*who, tie.to)));
            assert_eq!(
                society.recipients(now, Audience::TiesOf(me, kind))?,
                Vec::from_iter(targets)
            );
            let holds =
                |who| stance(who, me).iter().any(|tie| tie.kind == kind && tie.weight > 0.0);
            let holders = living().filter(|who| {
                holds(*who) && positive().any(|tie| tie.to == me && is_within(*who, tie.from))
            });
            assert_eq!(
                society.recipients(now, Audience::TiedTo(kind, me))?,
                Vec::from_iter(holders)
            );
        }
        let Some(group) = me.group() else { continue };
        let members = Vec::from_iter(living().filter(|who| is_within(*who, me)));
        assert_eq!(society.recipients(now, Audience::Members(group))?, members);
        for &subject in &plain.entities {
            let regards = Vec::from_iter(
                members.iter().filter(|who| **who != subject).map(|who| regard(*who, subject)),
            );
            assert_near(
                society.reputation(now, subject, group)?.regard,
                regards.iter().sum::<f32>() / regards.len().max(1) as f32,
            );
        }
    }
    Ok(())
}

fn op() -> impl Strategy<Value = Op> {
    let weight = || prop_oneof![1 => Just(0.0), 1 => (-999..0).prop_map(|n| n as f32 / 1e3), 4 => (1..=1_000).prop_map(|n| n as f32 / 1e3)];
    let pick = |ends: usize| {
        (0..ends, 0..4usize, 0..ends, weight())
            .prop_map(|(from, kind, to, weight)| Pick(from, kind, to, weight))
    };
    prop_oneof![
        30 => pick(ENTITIES).prop_map(Op::Set),
        // The same few ties again and again, so that histories overflow.
        20 => (1..3usize, weight()).prop_map(|(kind, weight)| Op::Set(Pick(0, kind, 1, weight))),
        15 => (0..3usize, pick(ENTITIES)).prop_map(|(believer, pick)| Op::Believe(believer, pick)),
        6 => (1..30u64).prop_map(Op::Wait),
        1 => (0..ENTITIES).prop_map(Op::Remove),
        1 => (0..6usize).prop_map(Op::Bury),
        3 => Just(Op::Tidy),
        1 => Just(Op::Reload),
        4 => any::<u8>().prop_map(Op::Fold),
        3 => (0..6usize).prop_map(Op::Lend),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_query_agrees_with_a_plain_list(rounds in prop::collection::vec(prop::collection::vec(op(), 0..60), 4)) {
        let mut town = Town::new();
        let groups = ["a", "b", "c", "d"].map(|key| town.group(key));
        let all = Vec::from_iter(town.people.map(Subject::from).into_iter().chain(groups.map(Subject::from)));
        let kinds = [MEMBER, town.friend, town.enemy, town.sibling];
        let mut plain = Plain { entries: vec![], entities: all.clone(), dead: vec![], rivals: [town.friend, town.enemy], day: 0 };
        let tie = |Pick(from, kind, to, weight)| {
            Tie::new(all[from], kinds[kind], if kind == 0 { GroupId(to as u32 % 4).into() } else { all[to] }, weight)
        };
        for round in rounds {
            for op in round {
                let (society, now) = (&mut town.society, GameTime::days(plain.day));
                let are_here = |named: &[Subject]| named.iter().all(|entity| plain.entities.contains(entity));
                match op {
                    Op::Set(pick) => {
                        let (tie, truth) = (tie(pick), plain.ties(None, false));
                        let is_cycle = ancestry(&truth, vec![tie]).contains(&tie.from);
                        let is_sound = are_here(&[tie.from, tie.to]) && !is_cycle;
                        prop_assert_eq!(society.set(now, tie).is_ok(), is_sound);
                        is_sound.then(|| plain.push(None, tie));
                    }
                    Op::Believe(believer, pick) => {
                        let (believer, tie) = (all[believer], tie(pick));
                        let is_sound = are_here(&[believer, tie.from, tie.to]);
                        prop_assert_eq!(society.believe(now, believer, tie).is_ok(), is_sound);
                        is_sound.then(|| plain.push(Some(believer), tie));
                    }
                    Op::Wait(days) => plain.day += days,
                    Op::Remove(entity) => {
                        let gone = all[entity];
                        prop_assert_eq!(society.remove(gone).is_ok(), are_here(&[gone]));
                        plain.entities.retain(|entity| *entity != gone);
                        plain.entries.retain(|entry| ![entry.believer, Some(entry.tie.from), Some(entry.tie.to)].contains(&Some(gone)));
                    }
                    Op::Bury(entity) => plain.dead.extend(society.bury(all[entity]).map(|()| all[entity])),
                    Op::Tidy => plain.entities.iter().try_for_each(|entity| society.tidy(now, *entity))?,
                    Op::Fold(bits) => {

                        for npc in town.people.into_iter().filter(|npc| are_here(&[(*npc).into()])) {
                            society.set_indexed_by_range(npc, bits >> npc.slot() & 1 == 1)?;
                        }
                    }
                    Op::Lend(person) => society.lend(town.people[person]).into_iter().for_each(|loan| society.take_back(loan)),
                    Op::Reload => town.society = postcard::from_bytes(&town.bytes())?,
                }
            }
            // Groups sort before people.
            plain.entities.sort();
            compare(&town, &plain, kinds)?;
        }
    }
}

//! The paged, lazy graph against a plain one that decays every edge whenever time moves.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use townsfolk_core::{Concept, GameTime, Meter, NpcId, PlaceId, SettlementId, Subject, ThingId};
use townsfolk_memory::{BeliefFlag, Link, Memory, MemoryParams, Opinion, Page, Source, Strength};

#[derive(Clone, Debug)]
enum Op {
    Implant(Subject, Subject, i8, Strength),
    See(Vec<(Subject, Subject)>, u64),
    /// The other mind tells this one about a concept.
    Hear(u16),
    Refute(Subject, Subject),
    Release(Subject, Subject),
    Erase(Subject),
    Tune {
        half_life: u64,
        threshold: f32,
    },
    Wait {
        hours: u64,
    },
    Sleep {
        units: u32,
    },
    Reload,
}

/// Half-lives and waits are whole hours, and the first half-life is 36 of them.
struct Plain {
    edges: BTreeMap<(Subject, Subject), PlainEdge>,
    half_life: f64,
    threshold: f64,
}

#[derive(Clone, Copy, Debug)]
struct PlainEdge {
    /// Infinite if permanent.
    strength: f64,
    /// Its own half-life, in sixteenths of a doubling.
    durability: f64,
    /// The half-lives that it has faded by since it was touched, and the hour of that.
    faded: f64,
    touched: u64,
    opinion: f32,
    source: Source,
    refuted: bool,
}

const TELLER: u32 = 7;

/// Strengths are stored in steps of 1/800, rounded up.
fn stored(strength: f64) -> f64 {
    if strength.is_finite() { (strength.min(10.0) * 800.0 - 1e-3).ceil() / 800.0 } else { strength }
}

impl PlainEdge {
    fn touch(&mut self, hour: u64) {
        (self.strength, self.faded, self.touched) = (stored(self.strength), 0.0, hour);
    }
}

impl Plain {
    fn learn(
        &mut self,
        hour: u64,
        (from, to): (Subject, Subject),
        source: Source,
        change: impl Fn(&mut PlainEdge),
    ) {
        let blank = PlainEdge {
            strength: 0.0,
            durability: 0.0,
            faded: 0.0,
            touched: 0,
            opinion: 0.0,
            source,
            refuted: false,
        };
        let mut edge = PlainEdge {
            source,
            refuted: false,
            ..self.edges.get(&(from, to)).copied().unwrap_or(blank)
        };
        change(&mut edge);
        edge.touch(hour);
        if edge.strength >= self.threshold {
            for (_, rival) in self
                .edges
                .iter_mut()
                .filter(|(ends, rival)| are_rivals((from, to), **ends) && !rival.refuted)
            {
                rival.refuted = true;
                rival.touch(hour);
            }
            self.edges.insert((from, to), edge);
        }
    }

    fn see(&mut self, hour: u64, links: &[(Subject, Subject)], seconds: u64) {
        for link in links {
            self.learn(hour, *link, Source::Seen, |edge| {
                if edge.strength.is_finite() {
                    edge.durability =
                        (edge.durability + (edge.faded.min(1.0) * 8.0 + 1e-9).floor()).min(128.0);
                    edge.strength += seconds.min(60) as f64 * 0.7 / links.len() as f64;
                }
            });
        }
    }

    fn hear(&mut self, hour: u64, teller: &Self, told: impl Iterator<Item = (Subject, Subject)>) {
        for link in told {
            let theirs = teller.edges[&link];
            let is_newer =
                |mine: &PlainEdge| theirs.source == Source::Seen && theirs.touched > mine.touched;
            let same = self.edges.get(&link).is_none_or(|mine| mine.refuted && is_newer(mine));
            if same
                && self
                    .edges
                    .iter()
                    .all(|(ends, mine)| !are_rivals(link, *ends) || mine.refuted || is_newer(mine))
            {
                self.learn(hour, link, Source::Told(NpcId::first_in(TELLER)), |edge| {
                    edge.strength = edge.strength.max(theirs.strength.min(10.0) * 0.8);
                    if edge.opinion == 0.0 {
                        edge.opinion = (theirs.opinion * 0.3 * 100.0).round() / 100.0;
                    }
                });
            }
        }
    }

    /// All that hangs from `cue`, down to places.
    fn hanging_from(&self, cue: Subject) -> BTreeSet<(Subject, Subject)> {
        let (mut found, mut open) = (BTreeSet::new(), vec![cue]);
        while let Some(from) = open.pop() {
            let onward = self
                .edges
                .iter()
                .filter(|(ends, edge)| ends.0 == from && !edge.refuted)
                .map(|(ends, _)| *ends);
            open.extend(
                onward
                    .filter(|ends| found.insert(*ends))
                    .map(|(_, to)| to)
                    .filter(|to| to.place().is_none()),
            );
        }
        found
    }

    fn wait(&mut self, hours: u64) {
        for edge in self.edges.values_mut() {
            let faded = hours as f64 / self.half_life / libm::exp2(edge.durability / 16.0);
            (edge.strength, edge.faded) = (edge.strength * libm::exp2(-faded), edge.faded + faded);
        }
        self.edges.retain(|_, edge| edge.strength >= self.threshold);
    }
}

/// Whether two links put one thing in two places.
fn are_rivals(one: (Subject, Subject), other: (Subject, Subject)) -> bool {
    one.0 == other.0
        && one.1 != other.1
        && one.0.thing().is_some()
        && one.1.place().is_some()
        && other.1.place().is_some()
}

fn subject() -> impl Strategy<Value = Subject> {
    prop_oneof![
        (0..3u16).prop_map(|number| Concept(number).into()),
        (0..3u16).prop_map(|number| PlaceId::new(SettlementId(0), number).into()),
        (0..3u32).prop_map(|number| ThingId::new(SettlementId(0), number).into()),
        (0..5_000u32).prop_map(|number| ThingId::new(SettlementId(1), number).into()),
    ]
}

fn op() -> impl Strategy<Value = Op> {
    let strength =
        prop_oneof![4 => (0.0..10.0f32).prop_map(Strength::Fading), 1 => Just(Strength::Permanent)];
    let tuning = (
        prop::sample::select(vec![9, 18, 36, 72]),
        prop::sample::select(vec![0.1106, 0.3106, 0.9306]),
    );
    prop_oneof![
        30 => (subject(), subject(), -100..=100i8, strength).prop_map(|(a, b, opinion, strength)| Op::Implant(a, b, opinion, strength)),
        30 => (prop::collection::vec((subject(), subject()), 1..6), 0..70u64).prop_map(|(links, seconds)| Op::See(links, seconds)),
        6 => (0..3u16).prop_map(Op::Hear),
        6 => (subject(), subject()).prop_map(|(a, b)| Op::Refute(a, b)),
        4 => (subject(), subject()).prop_map(|(a, b)| Op::Release(a, b)),
        1 => subject().prop_map(Op::Erase),
        1 => tuning.prop_map(|(half_life, threshold)| Op::Tune { half_life, threshold }),
        4 => (1..60u64).prop_map(|hours| Op::Wait { hours }),
        4 => (0..100u32).prop_map(|units| Op::Sleep { units }),
        1 => Just(Op::Reload),
    ]
}

fn compare(memory: &Memory, plain: &Plain, now: GameTime) {
    let nodes: BTreeSet<Subject> = plain.edges.keys().flat_map(|(from, to)| [*from, *to]).collect();
    let mut subjects: Vec<Subject> = memory.subjects(now).collect();
    subjects.sort();
    let odd = Vec::from_iter(
        BTreeSet::from_iter(subjects.iter().copied()).symmetric_difference(&nodes).copied(),
    );
    assert!(
        odd.is_empty() && subjects.len() == nodes.len(),
        "leaked nodes or dangling edges: {odd:?}"
    );

    let mut recalled = 0;
    for subject in subjects {
        assert!(memory.associations(now, subject).is_sorted_by(|a, b| a.opinion >= b.opinion));
        for belief in memory.associations(now, subject) {
            let edge = plain.edges[&(subject, belief.to)];
            let is_as_strong =
                (f64::from(belief.strength.value()) - edge.strength.min(10.0)).abs() < 0.01;
            let is_as_lasting =
                (belief.strength == Strength::Permanent) == edge.strength.is_infinite();
            assert!(is_as_strong && is_as_lasting && !edge.refuted, "{belief:?} against {edge:?}");
            assert_eq!((belief.opinion, belief.source), (edge.opinion, edge.source));
            recalled += 1;
        }
    }
    assert_eq!(recalled, plain.edges.values().filter(|edge| !edge.refuted).count());
}

fn apply(
    op: Op,
    (memory, plain): &mut (Memory, Plain),
    other: &mut (Memory, Plain),
    hour: &mut u64,
) {
    let now = GameTime::hours(*hour);
    match op {
        Op::Implant(from, to, opinion, strength) => {
            let opinion = f32::from(opinion) / 100.0;
            memory.implant(now, Link::new(from, to).opinion(Opinion::Is(opinion)), strength);
            let strength = if strength == Strength::Permanent {
                f64::INFINITY
            } else {
                strength.value().into()
            };
            plain.learn(*hour, (from, to), Source::Authored, |edge| {
                (edge.strength, edge.opinion) = (edge.strength.max(strength), opinion)
            });
        }
        Op::See(links, seconds) => {
            memory.observe(
                now,
                GameTime::seconds(seconds),
                &Vec::from_iter(links.iter().map(|(from, to)| Link::new(*from, *to))),
            );
            plain.see(*hour, &links, seconds);
        }
        Op::Hear(concept) => {
            let telling = other.0.tell(now, [Concept(concept).into()].into_iter(), None);
            let (told, all) = (
                BTreeSet::from_iter(telling.links()),
                other.1.hanging_from(Concept(concept).into()),
            );
            assert!(told.is_subset(&all) && told.len() == all.len().min(32));
            memory.hear(now, NpcId::first_in(TELLER), &telling);
            plain.hear(*hour, &other.1, telling.links());
        }
        Op::Refute(from, to) => {
            memory.refute(now, from, to);
            plain
                .edges
                .entry((from, to))
                .and_modify(|edge| edge.refuted = true)
                .and_modify(|edge| edge.touch(*hour));
        }
        Op::Release(from, to) => {
            memory.mark(now, from, to, BeliefFlag::Permanent(false));
            if let Some(edge) =
                plain.edges.get_mut(&(from, to)).filter(|edge| edge.strength.is_infinite())
            {
                edge.strength = 10.0;
                edge.touch(*hour);
            }
        }
        Op::Erase(subject) => {
            memory.erase(now, |other| other == subject);
            plain.edges.retain(|(from, to), _| *from != subject && *to != subject);
        }
        Op::Tune { half_life, threshold } => {
            let mut params = *memory.params();
            (params.half_life, params.forget_threshold) = (GameTime::hours(half_life), threshold);
            memory.set_params(now, params).expect("in range");
            (plain.half_life, plain.threshold) = (half_life as f64, threshold.into());
            plain.wait(0);
        }
        Op::Wait { hours } => {
            *hour += hours;
            plain.wait(hours);
            other.1.wait(hours);
        }
        Op::Sleep { units } => {
            _ = memory.consolidate(now, GameTime::ZERO, &mut Meter::new(units), |_| true)
        }
        Op::Reload => {
            let pages = memory
                .pages()
                .map(|page| Page::from_bytes(page.as_bytes()).expect("a page"))
                .collect();
            *memory = Memory::restore(memory.record(), pages).expect("a memory");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 500, ..Default::default() })]

    #[test]
    fn the_paged_graph_agrees_with_a_plain_one(ops in prop::collection::vec((op(), any::<bool>()), 0..700)) {
        // Thresholds lie between stored levels, so that no rounding decides what is kept.
        let mut params = MemoryParams::default();
        params.forget_threshold = 0.1006;
        let blank = || (Memory::new(params).unwrap(), Plain { edges: BTreeMap::new(), half_life: 36.0, threshold: 0.1006 });
        let (mut one, mut other, mut hour) = (blank(), blank(), 0);
        for (op, swap) in ops {
            if swap {
                std::mem::swap(&mut one, &mut other);
            }
            apply(op, &mut one, &mut other, &mut hour);
            compare(&one.0, &one.1, GameTime::hours(hour));
        }
    }
}

//! The paged graph against a plain one that drops what has faded as soon as time moves.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use townsfolk_core::{Concept, GameTime, Meter, PlaceId, SettlementId, Subject, ThingId};
use townsfolk_memory::{Link, Memory, MemoryParams, Opinion, Page, Strength};

/// Time moves by whole half-lives and strengths are powers of two, so the model can be exact.
const HALF_LIFE: GameTime = GameTime::hours(36);

#[derive(Clone, Debug)]
enum Op {
    Learn(Subject, Subject, i8, Strength),
    Refute(Subject, Subject),
    Release(Subject, Subject),
    Wait,
    Sleep { units: u32 },
    Reload,
}

#[derive(Default)]
struct Plain(BTreeMap<(Subject, Subject), PlainEdge>);

struct PlainEdge {
    strength: Strength,
    opinion: f32,
    refuted: bool,
}

impl Plain {
    fn learn(&mut self, from: Subject, to: Subject, opinion: f32, strength: Strength) {
        for (ends, edge) in &mut self.0 {
            edge.refuted |= ends.0 == from
                && from.thing().is_some()
                && to.place().is_some()
                && ends.1.place().is_some();
        }
        let strength = self
            .0
            .get(&(from, to))
            .map(|edge| edge.strength)
            .filter(|old| *old > strength)
            .unwrap_or(strength);
        self.0.insert((from, to), PlainEdge { strength, opinion, refuted: false });
    }

    fn wait(&mut self) {
        self.0.retain(|_, edge| {
            if let Strength::Fading(value) = &mut edge.strength {
                *value /= 2.0;
            }
            edge.strength.value() >= 0.3
        });
    }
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
    let strength = prop::sample::select(vec![
        Strength::Fading(0.5),
        Strength::Fading(2.0),
        Strength::Fading(8.0),
        Strength::Permanent,
    ]);
    prop_oneof![
        80 => (subject(), subject(), -100..=100i8, strength).prop_map(|(a, b, opinion, strength)| Op::Learn(a, b, opinion, strength)),
        8 => (subject(), subject()).prop_map(|(a, b)| Op::Refute(a, b)),
        8 => (subject(), subject()).prop_map(|(a, b)| Op::Release(a, b)),
        2 => Just(Op::Wait),
        4 => (0..100u32).prop_map(|units| Op::Sleep { units }),
        1 => Just(Op::Reload),
    ]
}

fn compare(memory: &Memory, plain: &Plain, now: GameTime) {
    let nodes: BTreeSet<Subject> = plain.0.keys().flat_map(|(from, to)| [*from, *to]).collect();
    let mut subjects: Vec<Subject> = memory.subjects(now).collect();
    subjects.sort();
    assert_eq!(subjects, Vec::from_iter(nodes), "no leaked node and no dangling edge");

    let mut beliefs = Vec::new();
    for subject in subjects {
        assert!(memory.associations(now, subject).is_sorted_by(|a, b| a.opinion >= b.opinion));
        beliefs.extend(
            memory
                .associations(now, subject)
                .map(|belief| ((subject, belief.to), belief.strength, belief.opinion)),
        );
    }
    beliefs.sort_by_key(|belief| belief.0);
    let expected = plain
        .0
        .iter()
        .filter(|(_, edge)| !edge.refuted)
        .map(|(ends, edge)| (*ends, edge.strength, edge.opinion));
    assert_eq!(beliefs, Vec::from_iter(expected));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_paged_graph_agrees_with_a_plain_one(ops in prop::collection::vec(op(), 0..900)) {
        let mut params = MemoryParams::default();
        params.half_life = HALF_LIFE;
        params.forget_threshold = 0.3;
        let (mut memory, mut plain, mut now) = (Memory::new(params).unwrap(), Plain::default(), GameTime::ZERO);
        for op in ops {
            match op {
                Op::Learn(from, to, opinion, strength) => {
                    let opinion = f32::from(opinion) / 100.0;
                    memory.implant(now, Link::new(from, to).opinion(Opinion::Is(opinion)), strength);
                    plain.learn(from, to, opinion, strength);
                    continue;
                }
                Op::Refute(from, to) => {
                    memory.refute(now, from, to);
                    plain.0.entry((from, to)).and_modify(|edge| edge.refuted = true);
                }
                Op::Release(from, to) => {
                    memory.release(now, from, to);
                    if let Some(edge) = plain.0.get_mut(&(from, to)).filter(|edge| !edge.refuted) {
                        edge.strength = Strength::Fading(edge.strength.value());
                    }
                }
                Op::Wait => {
                    now += HALF_LIFE;
                    plain.wait();
                }
                Op::Sleep { units } => _ = memory.consolidate(now, GameTime::ZERO, &mut Meter::new(units), |_| true),
                Op::Reload => {
                    let pages = memory.pages().map(|page| Page::from_bytes(page.as_bytes()).unwrap()).collect();
                    memory = Memory::restore(memory.record(), pages).unwrap();
                }
            }
            compare(&memory, &plain, now);
        }
    }
}

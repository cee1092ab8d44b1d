//! The memory graph beside McNulty's design, written plainly: upkeep and recall.

use std::collections::BTreeMap;
use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode};
use rand::RngExt;
use townsfolk_core::{Concept, GameTime, Purpose, Rng, Subject, SubjectKind};
use townsfolk_memory::{Link, Memory, Prefer};
use townsfolk_microbench::minds::{NODES, links, mind, sleep};

use crate::{Renewed, size};

/// Twice a real second, at 90 times game speed.
const PASSES: u32 = 1_920;
/// The things that each character sees again in the day, of the 160 that they know.
const SEEN: u32 = 30;

/// McNulty 4.4: a list of nodes, each with its list of edges, all decayed at every update.
struct Eager(Vec<EagerNode>);

struct EagerNode {
    _subject: Subject,
    active: bool,
    strength: f32,
    edges: Vec<EagerEdge>,
}

struct EagerEdge {
    _to: u32,
    strength: f32,
    _opinion: f32,
}

impl Eager {
    fn new(links: &[(Link, f32)]) -> Self {
        let (mut nodes, mut positions) = (Vec::new(), BTreeMap::new());
        for &(link, strength) in links {
            let [from, to] = [link.from, link.to].map(|subject| {
                *positions.entry(subject).or_insert_with(|| {
                    nodes.push(EagerNode {
                        _subject: subject,
                        active: false,
                        strength,
                        edges: Vec::new(),
                    });
                    nodes.len() - 1
                })
            });
            nodes[from].edges.push(EagerEdge { _to: to as u32, strength, _opinion: 0.0 });
        }
        Self(nodes)
    }

    /// Kinder to the baseline than the thesis: the factor is worked out once, and no node is removed.
    fn decay(&mut self, factor: f32) {
        for node in self.0.iter_mut().filter(|node| !node.active) {
            node.strength *= factor;
            node.edges.retain_mut(|edge| {
                edge.strength *= factor;
                edge.strength >= 0.1
            });
        }
    }
}

/// A mind at the end of a day. Both designs must take in what is seen, so neither is timed for it.
/// Seeing leaves pages to rewrite.
fn tired_mind(who: u32) -> Memory {
    let (links, mut rng) = (links(NODES, who), Rng::new(1, who, Purpose::Glance, 0));
    let mut memory = mind(&links);
    for _ in 0..SEEN {
        let thing = 2 * rng.random_range(0..u64::from(NODES) * 8 / 10) as usize;
        let seen = [links[thing].0, links[thing + 1].0];
        memory.observe(GameTime::hours(12), GameTime::seconds(10), &seen);
    }
    memory
}

/// A whole day of the timer at [`PASSES`] takes minutes, so that rate is timed by the pass.
pub(crate) fn upkeep(criterion: &mut Criterion) {
    let characters = size(10_000, 10);
    let mut group = criterion.benchmark_group("memory/upkeep");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("a day", |bencher| {
        bencher.iter_batched_ref(
            || Vec::from_iter((0..characters).map(tired_mind)),
            |minds| minds.iter_mut().for_each(|memory| sleep(memory, GameTime::days(1))),
            BatchSize::PerIteration,
        );
    });

    let graphs = || Vec::from_iter((0..characters).map(|who| Eager::new(&links(NODES, who))));
    let pass = |graphs: &mut Vec<Eager>, passes: u32| {
        let factor = 0.5f32.powf(24.0 / 36.0 / passes as f32);
        black_box(graphs).iter_mut().for_each(|graph| graph.decay(factor));
    };
    group.bench_function("timer, a day of 24 passes", |bencher| {
        let day = |graphs: &mut _| (0..24).for_each(|_| pass(graphs, 24));
        bencher.iter_batched_ref(graphs, day, BatchSize::PerIteration);
    });
    let mut day = Renewed::every(PASSES, graphs);
    group.bench_function(format!("timer, one pass of {PASSES}"), |bencher| {
        day.time(bencher, |graphs| pass(graphs, PASSES));
    });
}

/// The best thing of a random kind, and then where it is.
pub(crate) fn recall(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("memory/recall");
    for nodes in [NODES, 10_000] {
        let (memory, now) = (mind(&links(nodes, 0)), GameTime::hours(1));
        let mut rng = Rng::new(1, 0, Purpose::Whim, 0);
        group.bench_function(BenchmarkId::new("nodes", nodes), |bencher| {
            bencher.iter(|| {
                let kind = Concept(rng.random_range(0..u64::from(nodes) / 10) as u16);
                let thing = memory
                    .recall(now, kind.into(), Prefer::Best, Some(SubjectKind::Thing))
                    .and_then(|belief| belief.to.thing());
                memory.whereabouts(now, thing.expect("every kind has things"))
            });
        });
    }
}

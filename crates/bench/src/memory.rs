//! The memory graph beside McNulty's design, written plainly: upkeep, size and recall.

use std::collections::BTreeMap;
use std::hint::black_box;

use std::time::Duration;

use anyhow::Result;

use rand::RngExt;
use townsfolk_core::{
    Concept, GameTime, Looks, Meter, NpcId, PlaceId, Purpose, Rng, SettlementId, Subject,
    SubjectKind, ThingId,
};
use townsfolk_memory::{Link, Memory, MemoryParams, Opinion, Prefer, Strength};

use crate::Options;
use crate::measure::{timed, weighed};
use crate::sheet::Sheet;

const NODES: u32 = 200;
/// Twice a real second, at 90 times game speed.
const PASSES: u32 = 1_920;
/// The things that each character sees again in the day, of the 160 that they know.
const SEEN: u32 = 30;

/// A mind of `nodes` nodes and twice as many edges, as a village's are shaped: a tenth are kinds, a
/// tenth places, and the rest things. Each thing hangs from a kind and lies at a place, and each kind
/// is found at four places. Some memories are faint enough to be forgotten within the day.
pub(crate) fn links(nodes: u32, who: u32) -> Vec<(Link, f32)> {
    let mut rng = Rng::new(1, who, Purpose::Whim, 0);
    let kinds = nodes / 10;
    let place = |number: u32| PlaceId::new(SettlementId(0), (number % kinds) as u16);
    let mut links = Vec::new();
    for number in 0..kinds * 8 {
        let (kind, thing) =
            (Concept((number % kinds) as u16), ThingId::new(SettlementId(0), number));
        let looks = Looks {
            kind,
            owner: Some(NpcId::first_in(rng.random_range(0..40_u64) as u32)),
            condition: 80,
            on_sale: false,
        };
        let strength = 0.11 + 9.8 * rng.random::<f32>() * rng.random::<f32>();
        links.push((
            Link::new(kind, thing).looks(looks).opinion(Opinion::Is(rng.random::<f32>())),
            strength,
        ));
        links.push((
            Link::new(thing, place(rng.random_range(0..u64::from(kinds)) as u32)),
            strength,
        ));
    }
    links.extend(
        (0..kinds * 4).map(|number| (Link::new(Concept((number / 4) as u16), place(number)), 5.0)),
    );
    links
}

pub(crate) fn mind(links: &[(Link, f32)]) -> Memory {
    let mut memory = Memory::new(MemoryParams::default()).expect("the defaults are in range");
    links.iter().for_each(|(link, strength)| {
        memory.implant(GameTime::ZERO, *link, Strength::Fading(*strength))
    });
    sleep(&mut memory, GameTime::ZERO);
    memory
}

fn sleep(memory: &mut Memory, now: GameTime) {
    assert!(memory.consolidate(now, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true));
}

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

fn upkeep(characters: u32, sheet: &mut Sheet) {
    let mut minds = Vec::from_iter((0..characters).map(|who| mind(&links(NODES, who))));
    // Both designs must take in what is seen, so neither is timed for it. It leaves pages to rewrite.
    for (who, memory) in (0..).zip(&mut minds) {
        let (links, mut rng) = (links(NODES, who), Rng::new(1, who, Purpose::Glance, 0));
        for _ in 0..SEEN {
            let thing = 2 * rng.random_range(0..u64::from(NODES) * 8 / 10) as usize;
            memory.observe(
                GameTime::hours(12),
                GameTime::seconds(10),
                &[links[thing].0, links[thing + 1].0],
            );
        }
    }
    let ours = timed(|| minds.iter_mut().for_each(|memory| sleep(memory, GameTime::days(1))));

    let mut graphs = Vec::from_iter((0..characters).map(|who| Eager::new(&links(NODES, who))));
    let factor = 0.5f32.powf(24.0 / 36.0 / PASSES as f32);
    let theirs = timed(|| {
        (0..PASSES)
            .for_each(|_| black_box(&mut graphs).iter_mut().for_each(|graph| graph.decay(factor)))
    });
    sheet
        .add(
            format!("a day's upkeep of {characters} minds of {NODES} nodes, s"),
            ours.as_secs_f64(),
        )
        .beside(format!("decaying each {PASSES} times"), theirs.as_secs_f64());
}

fn size(sheet: &mut Sheet) {
    for nodes in [NODES, 10_000] {
        let links = links(nodes, 0);
        // rkyv keeps a scratch buffer for each thread, which is no part of a mind.
        drop(mind(&links));
        let (memory, bytes) = weighed(|| Box::new(mind(&links)));
        assert_eq!(
            (memory.subjects(GameTime::ZERO).count(), links.len()),
            (nodes as usize, 2 * nodes as usize)
        );
        sheet.add(
            format!("a node with two edges, in a mind of {nodes}, bytes"),
            bytes as f64 / f64::from(nodes),
        );
    }
}

/// The best thing of a random kind, and then where it is.
fn recall(recalls: u32, sheet: &mut Sheet) {
    let minds = [NODES, 10_000].map(|nodes| (nodes, mind(&links(nodes, 0))));
    let mut best = [Duration::MAX; 2];
    for round in 0..15 {
        for ((nodes, memory), best) in minds.iter().zip(&mut best) {
            let (mut rng, now) = (Rng::new(1, 0, Purpose::Whim, round), GameTime::hours(1));
            *best = (*best).min(timed(|| {
                for _ in 0..recalls {
                    let kind = Concept(rng.random_range(0..u64::from(*nodes) / 10) as u16);
                    let thing = memory
                        .recall(now, kind.into(), Prefer::Best, Some(SubjectKind::Thing))
                        .and_then(|belief| belief.to.thing());
                    black_box(memory.whereabouts(now, thing.expect("every kind has things")));
                }
            }));
        }
    }
    let [few, many] = best.map(|time| time.as_secs_f64() * 1e9 / f64::from(recalls));
    sheet
        .add("recalling a thing and its place, from 10,000 nodes, ns", many)
        .beside(format!("from {NODES}"), few);
}

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    size(sheet);
    recall(options.size(200_000, 100), sheet);
    upkeep(options.size(10_000, 10), sheet);
    Ok(())
}

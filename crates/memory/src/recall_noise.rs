//! False recall. What is stored stays true to what was learnt; the error comes in reading it.

use std::collections::BTreeSet;

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{Concept, Concepts, GameTime, NpcId, Property, Purpose, Rng, Subject};

use crate::trace::ClockReading;
use crate::{Memory, Recollection, Strength};

/// What decides which faint memories come back wrong, and as what.
#[derive(Clone, Copy, Debug)]
pub struct RecallNoise<'a> {
    /// The world's seed.
    pub seed: u64,
    /// Whose memory it is.
    pub who: NpcId,
    /// The ontology, in which to find something plausible.
    pub concepts: &'a Concepts,
}

/// How many siblings a mistake is chosen among.
const SIBLINGS: usize = 8;

impl Memory {
    /// If `belief` comes back wrong, the random stream from which to choose the mistake.
    ///
    /// Below its fuzzy threshold, an edge is wrong with probability `1 - strength / threshold`, and so is the node
    /// that it leads to. At strength 2 with a threshold of 5, that is 60%. The random draw is fixed by when the
    /// memory was last touched, so a fading memory turns false once and then always gives the same answer. A belief
    /// that is exact, or in working memory, is never wrong.
    pub fn slip(
        &self,
        now: GameTime,
        belief: &Recollection,
        recall_noise: RecallNoise<'_>,
    ) -> Option<Rng> {
        if belief.exact
            || [belief.from, belief.to]
                .iter()
                .any(|end| end.place().is_none() && self.active.contains(&end.to_bits()))
        {
            return None;
        }
        let slips = |key: u64, touched: ClockReading, strength: Strength, threshold: f32| {
            let counter = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(touched);
            let mut rng =
                Rng::new(recall_noise.seed, recall_noise.who.to_bits(), Purpose::Recall, counter);
            (strength.value() < threshold
                && rng.random::<f32>() < 1.0 - strength.value() / threshold)
                .then_some(rng)
        };
        let (curve, to) = (self.curve(now), belief.to.to_bits());
        let node = self.find_node(curve, belief.to)?.node().trace;
        // The edge may be one of thousands, so it is sought only if it is faint enough to slip.
        let is_faint = belief.strength.value() < self.params.fuzzy_edges;
        let edge = if is_faint { Some(self.edge(curve, belief.from, belief.to)?) } else { None };
        let key = belief.from.to_bits().rotate_left(32) ^ to;
        edge.and_then(|it| slips(key, it.trace.touched, belief.strength, self.params.fuzzy_edges))
            .or_else(|| slips(to, node.touched, curve.strength(node), self.params.fuzzy_nodes))
    }

    /// `belief` as it comes back: itself, a plausible mistake, or `None` for "can't remember".
    ///
    /// A mistake is another subject under the same concept or, if there is none, under the parent concept. A
    /// mistake about where a thing is gives the place of such a sibling: a hammer may be recalled where the other
    /// hammer lies. A mistake about a variable gives the value that something else has.
    pub fn misremember(
        &self,
        now: GameTime,
        belief: Recollection,
        recall_noise: RecallNoise<'_>,
    ) -> Option<Recollection> {
        let Some(mut rng) = self.slip(now, &belief, recall_noise) else { return Some(belief) };
        if let Subject::Property(own) = belief.to {
            let holders = self.leads(now, Property::HOLDERS.into()).take(4 * SIBLINGS);
            let is_other_value = |other: &Subject| {
                other
                    .property()
                    .is_some_and(|it| it != own && it.is_rival_of(own) && it.level().is_some())
            };
            let values = holders.filter_map(|holder| self.leads(now, holder).find(is_other_value));
            let values = SmallVec::<[_; SIBLINGS]>::from_iter(values.take(SIBLINGS));
            return Some(Recollection { to: *rng.choose(&values)?, ..belief });
        }
        let kind = match belief.from {
            Subject::Concept(kind) => kind,
            Subject::Thing(thing) => self.looks(now, thing)?.kind,
            Subject::Npc(_) => Concept::PERSON,
            Subject::Notion(notion) => notion.kind,
            _ => return None,
        };
        let wider = recall_noise
            .concepts
            .get(kind)
            .and_then(|def| def.parent)
            .map_or(&[][..], |wider| recall_noise.concepts.family(wider));
        let to = [&[kind], wider]
            .into_iter()
            .find_map(|kinds| rng.choose(&self.stand_ins(now, &belief, kinds)).copied())?;
        Some(Recollection { to, ..belief })
    }

    /// The subjects that could be mistaken for `belief.to`, found among what is remembered under `kinds`.
    fn stand_ins(
        &self,
        now: GameTime,
        belief: &Recollection,
        kinds: &[Concept],
    ) -> SmallVec<[Subject; SIBLINGS]> {
        let open = |cue: Subject| {
            let edges = self.edges(self.curve(now), cue).filter(|it| !it.secret && !it.refuted);
            edges.filter_map(|edge| edge.target())
        };
        let is_like = |other: &Subject| other.kind() == belief.to.kind();
        let siblings = kinds.iter().flat_map(|kind| open((*kind).into()).take(4 * SIBLINGS));
        let stand_ins = siblings.filter_map(|sibling| match belief.from {
            Subject::Concept(_) => Some(sibling).filter(is_like),
            from if sibling != from && sibling.kind() == from.kind() => open(sibling).find(is_like),
            _ => None,
        });
        stand_ins.filter(|other| *other != belief.to).take(SIBLINGS).collect()
    }

    /// All that `cues` bring vividly to mind: the nodes reached, and the edges followed, through
    /// nothing that is under a fuzzy threshold. The cost goes with the size of the answer.
    pub fn retrieve(&self, now: GameTime, cues: &[Subject]) -> (Vec<Subject>, Vec<Recollection>) {
        let is_vivid = |subject: &Subject| {
            self.strength(now, *subject)
                .is_some_and(|strength| strength.value() >= self.params.fuzzy_nodes)
        };
        let mut reached = BTreeSet::new();
        let mut nodes: Vec<Subject> =
            cues.iter().copied().filter(|cue| is_vivid(cue) && reached.insert(*cue)).collect();
        let (mut edges, mut next) = (Vec::new(), 0);
        while let Some(&node) = nodes.get(next) {
            for belief in self.associations(now, node).filter(|belief| {
                belief.strength.value() >= self.params.fuzzy_edges && is_vivid(&belief.to)
            }) {
                nodes.extend(reached.insert(belief.to).then_some(belief.to));
                edges.push(belief);
            }
            next += 1;
        }
        (nodes, edges)
    }
}

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Looks, Subject};

use crate::node::{Edge, Source};
use crate::trace::{Curve, Trace};
use crate::{Memory, Strength};

/// An edge to learn: thinking of `from` should bring `to` to mind.
///
/// An edge from a thing to a place or a character says where the thing is. A thing is in one
/// place, so learning such an edge refutes the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// The cue.
    pub from: Subject,
    /// What it brings to mind.
    pub to: Subject,
    /// What to think of that.
    pub opinion: Opinion,
    /// How `to` looks, if it is a thing.
    pub looks: Option<Looks>,
}

/// What learning an edge does to its opinion, which runs from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Opinion {
    /// It becomes this.
    Is(f32),
    /// It starts at this, and an opinion already held stays.
    AtFirst(f32),
    /// It moves a quarter of the way to this, starting from 0.
    Towards(f32),
}

impl Link {
    /// A link that starts out neutral.
    pub fn new(from: impl Into<Subject>, to: impl Into<Subject>) -> Self {
        Self { from: from.into(), to: to.into(), opinion: Opinion::AtFirst(0.0), looks: None }
    }

    /// The same link with an opinion.
    pub fn opinion(self, opinion: Opinion) -> Self {
        Self { opinion, ..self }
    }

    /// The same link, with how the thing that it leads to looks.
    pub fn looks(self, looks: Looks) -> Self {
        Self { looks: Some(looks), ..self }
    }

    pub(crate) fn is_whereabouts(&self) -> bool {
        self.from.thing().is_some() && self.to.holder().is_some()
    }
}

impl Opinion {
    fn applied_to(self, held: Option<f32>) -> f32 {
        match self {
            Self::Is(opinion) => opinion,
            Self::AtFirst(opinion) => held.unwrap_or(opinion),
            Self::Towards(target) => held.unwrap_or(0.0) * 0.75 + target * 0.25,
        }
    }
}

impl Memory {
    /// Takes in `links` that were seen together, and attended to for `attention`.
    ///
    /// Each node gains `seconds / nodes * scale / 10`, and each edge the same over the number of
    /// edges, up to a strength of 10.
    pub fn observe(&mut self, now: GameTime, attention: GameTime, links: &[Link]) {
        let curve = self.curve(now);
        let total = attention.ratio(GameTime::seconds(1)) * self.params.scale / 10.0;
        let mut nodes: SmallVec<[Subject; 64]> =
            links.iter().flat_map(|link| [link.from, link.to]).collect();
        nodes.sort_unstable_by_key(|subject| subject.to_bits());
        nodes.dedup();
        for link in links {
            self.connect(curve, link, Source::Seen, |trace| {
                curve.reinforced(trace, total / links.len() as f32)
            });
        }
        for subject in &nodes {
            let node = &mut self.draft(curve, *subject).node;
            node.trace = curve.reinforced(node.trace, total / nodes.len() as f32);
        }
    }

    /// Writes `link` as a designer would. It and its two nodes end up at least this strong.
    pub fn implant(&mut self, now: GameTime, link: Link, strength: Strength) {
        self.adopt(self.curve(now), &link, Source::Authored, strength);
    }

    /// Corrects a belief that has been found false. Learning the edge again restores it.
    pub fn refute(&mut self, now: GameTime, from: Subject, to: Subject) {
        let curve = self.curve(now);
        if let Some(edge) = self.edge(curve, from, to) {
            self.put_edge(
                curve,
                from,
                to,
                Edge { refuted: true, trace: curve.reinforced(edge.trace, 0.0), ..edge },
            );
        }
    }

    /// Changes the opinion on an edge without making it any stronger. False if there is no edge.
    pub fn reconsider(
        &mut self,
        now: GameTime,
        from: Subject,
        to: Subject,
        opinion: Opinion,
    ) -> bool {
        let curve = self.curve(now);
        let Some(mut edge) = self.edge(curve, from, to) else { return false };
        edge.set_opinion(opinion.applied_to(Some(edge.opinion())));
        self.put_edge(curve, from, to, edge);
        true
    }

    /// Makes an edge permanent. False if it is not believed now.
    pub fn bind(&mut self, now: GameTime, from: Subject, to: Subject) -> bool {
        let curve = self.curve(now);
        let Some(edge) = self.edge(curve, from, to).filter(|edge| !edge.refuted) else {
            return false;
        };
        self.adopt(curve, &Link::new(from, to), edge.source, Strength::Permanent);
        true
    }

    /// Lets a permanent edge fade from full strength. False if it is not believed now.
    ///
    /// This reads every page, to find what else holds the two nodes.
    pub fn release(&mut self, now: GameTime, from: Subject, to: Subject) -> bool {
        let curve = self.curve(now);
        let Some(edge) = self.edge(curve, from, to).filter(|edge| !edge.refuted) else {
            return false;
        };
        if edge.trace.is_permanent() {
            let trace = Trace::new(curve.now, Strength::Fading(Strength::Permanent.value()));
            self.put_edge(curve, from, to, Edge { trace, ..edge });
            self.recount_holds(curve, from);
            self.recount_holds(curve, to);
        }
        true
    }

    /// Learns `link` from somewhere other than the senses.
    pub(crate) fn adopt(&mut self, curve: Curve, link: &Link, source: Source, strength: Strength) {
        self.connect(curve, link, source, |trace| curve.raised(trace, strength));
        for subject in [link.from, link.to] {
            let node = &mut self.draft(curve, subject).node;
            node.trace = curve.raised(node.trace, strength);
        }
    }

    fn connect(
        &mut self,
        curve: Curve,
        link: &Link,
        source: Source,
        strengthen: impl Fn(Trace) -> Trace,
    ) {
        let old = self.edge(curve, link.from, link.to);
        let trace = strengthen(old.map(|edge| edge.trace).unwrap_or_default());
        if !curve.keeps(trace) {
            return;
        }
        if link.is_whereabouts() {
            let rivals = self.recollections(curve, link.from).map(|belief| belief.to);
            let rivals: SmallVec<[Subject; 2]> =
                rivals.filter(|to| *to != link.to && to.holder().is_some()).collect();
            for rival in rivals {
                self.refute(GameTime::seconds(curve.now.into()), link.from, rival);
            }
        }
        let mut edge = Edge { to: link.to.to_bits(), trace, opinion: 0, source, refuted: false };
        edge.set_opinion(link.opinion.applied_to(old.map(|edge| edge.opinion())));
        self.put_edge(curve, link.from, link.to, edge);
        if link.looks.is_some() {
            self.draft(curve, link.to).node.looks = link.looks;
        }
    }

    /// Stores `edge`, and holds both its nodes for as long as it will last.
    fn put_edge(&mut self, curve: Curve, from: Subject, to: Subject, edge: Edge) {
        let expiry = curve.expiry(edge.trace);
        let target = &mut self.draft(curve, to).node;
        target.held_until = target.held_until.max(expiry);
        let draft = self.draft(curve, from);
        draft.node.held_until = draft.node.held_until.max(expiry);
        draft.set_edge(edge);
        if draft.edges.len() > Self::FAN_OUT {
            let faintest = (0..draft.edges.len())
                .min_by_key(|position| curve.expiry(draft.edges[*position].trace));
            draft.edges.remove(faintest.unwrap_or(0));
        }
    }

    /// Works out afresh how long `subject` is held, after an edge has lost some of its life.
    fn recount_holds(&mut self, curve: Curve, subject: Subject) {
        let key = subject.to_bits();
        let touching = self.entries().flat_map(|(from, entry)| {
            entry.edges().filter(move |edge| from == key || edge.to == key)
        });
        let (mut held_until, mut bound) = (0, false);
        for edge in touching {
            held_until = held_until.max(curve.expiry(edge.trace));
            bound |= edge.trace.is_permanent();
        }
        let node = &mut self.draft(curve, subject).node;
        node.held_until = held_until;
        if node.trace.is_permanent() && !bound {
            node.trace = Trace::new(curve.now, Strength::Fading(Strength::Permanent.value()));
        }
    }
}

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Looks, Subject};

use crate::node::{Edge, NodeKey, Source};
use crate::trace::{ForgettingCurve, Trace};
use crate::{Memory, Strength};

/// An edge to learn: thinking of `from` should bring `to` to mind.
///
/// An edge from a thing to a place or a character says where the thing is. A thing is in one
/// place, so learning such an edge refutes the others. An edge to a property replaces the edge to its rival,
/// since a variable has one value.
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
    /// It becomes this, unless an opinion other than 0 is already held.
    AtFirst(f32),
    /// It falls to this, if it is higher.
    AtMost(f32),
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

    /// Whether `edge`, which leads from the same subject, gives the same variable a value.
    pub(crate) fn has_property_of(&self, edge: &Edge) -> bool {
        let (Subject::Property(own), Some(Subject::Property(other))) = (self.to, edge.target())
        else {
            return false;
        };
        own.is_rival_of(other)
    }
}

impl Opinion {
    fn applied_to(self, held: Option<f32>) -> f32 {
        match self {
            Self::Is(opinion) => opinion,
            Self::AtFirst(opinion) => held.filter(|held| *held != 0.0).unwrap_or(opinion),
            Self::AtMost(limit) => held.unwrap_or(0.0).min(limit),
            Self::Towards(target) => held.unwrap_or(0.0) * 0.75 + target * 0.25,
        }
    }
}

impl Memory {
    /// Takes in `links` that were seen together, and attended to for `attention`.
    ///
    /// Each node gains `seconds / nodes * scale / 10`, and each edge the same over the number of
    /// edges, up to a strength of 10. Seconds past the attention span do not count.
    pub fn observe(&mut self, now: GameTime, attention: GameTime, links: &[Link]) {
        let curve = self.curve(now);
        let total = attention.min(self.params.attention_span).ratio(GameTime::seconds(1))
            * self.params.scale
            / 10.0;
        let mut nodes = SmallVec::<[NodeKey; 128]>::new();
        links
            .iter()
            .for_each(|link| nodes.extend_from_slice(&[link.from.to_bits(), link.to.to_bits()]));
        nodes.sort_unstable();
        nodes.dedup();
        for link in links {
            self.connect(curve, link, Source::Seen, |trace| {
                curve.reinforced(trace, total / links.len() as f32)
            });
        }
        for key in &nodes {
            let node = &mut self.recent_mut_by_key(curve, *key).node;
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
            self.put_edge(curve, from, to, edge.refuted_at(curve));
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

    /// Takes in `subjects` one after another, so that each brings the next to mind, and not the one
    /// before: a recipe is remembered forwards.
    pub fn observe_in_order(&mut self, now: GameTime, attention: GameTime, subjects: &[Subject]) {
        let links: SmallVec<[Link; 4]> =
            subjects.windows(2).map(|pair| Link::new(pair[0], pair[1])).collect();
        self.observe(now, attention, &links);
    }

    /// Makes `subjects` all that is in working memory. What is being thought of is recalled rightly,
    /// however faint it is.
    pub fn focus(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        self.active.clear();
        self.active.extend(subjects.into_iter().map(Subject::to_bits));
    }

    /// Goes over a belief again, which strengthens it by `gain` and leaves its source alone.
    pub fn rehearse(&mut self, now: GameTime, from: Subject, to: Subject, gain: f32) {
        let curve = self.curve(now);
        if let Some(edge) = self.edge(curve, from, to).filter(|edge| !edge.refuted && gain > 0.0) {
            self.put_edge(
                curve,
                from,
                to,
                Edge { trace: curve.reinforced(edge.trace, gain), ..edge },
            );
            let node = &mut self.recent_mut(curve, to).node;
            node.trace = curve.reinforced(node.trace, gain);
        }
    }

    /// Learns `link` from `source` with some force of feeling. `impact`, from 0 to 1, lengthens the
    /// memory's own half-life, at the most 256 times.
    pub fn impress(
        &mut self,
        now: GameTime,
        link: Link,
        source: Source,
        strength: Strength,
        impact: f32,
    ) {
        let curve = self.curve(now);
        self.connect(curve, &link, source, |trace| curve.raised(trace, strength).deepened(impact));
        let node = &mut self.recent_mut(curve, link.to).node;
        node.trace = curve.raised(node.trace, strength).deepened(impact);
    }

    /// If `cue` has [all the edges that it can](Self::FAN_OUT), drops the faintest, and returns the subjects that they led to.
    ///
    /// Learning makes room by itself. This is for a caller who must know what was dropped.
    pub fn make_room(
        &mut self,
        now: GameTime,
        cue: Subject,
    ) -> impl Iterator<Item = Subject> + use<> {
        let curve = self.curve(now);
        let is_full = self.find_node(curve, cue).is_some_and(|it| it.edge_count() >= Self::FAN_OUT);
        let dropped = is_full.then(|| self.recent_mut(curve, cue).shed(curve));
        dropped.into_iter().flatten().filter_map(Subject::from_bits)
    }

    /// Learns `link` from somewhere other than the senses.
    pub(crate) fn adopt(
        &mut self,
        curve: ForgettingCurve,
        link: &Link,
        source: Source,
        strength: Strength,
    ) {
        self.connect(curve, link, source, |trace| curve.raised(trace, strength));
        for subject in [link.from, link.to] {
            let node = &mut self.recent_mut(curve, subject).node;
            node.trace = curve.raised(node.trace, strength);
        }
    }

    fn connect(
        &mut self,
        curve: ForgettingCurve,
        link: &Link,
        source: Source,
        strengthen: impl Fn(Trace) -> Trace,
    ) {
        let (to, recent) = (link.to.to_bits(), self.recent_mut(curve, link.from));
        let rival = || recent.edges.iter().position(|edge| link.has_property_of(edge));
        let mut position =
            link.to.property().and_then(|_| rival()).or_else(|| recent.position_of(to));
        let old =
            position.map(|position| recent.edges[position]).filter(|edge| curve.keeps(edge.trace));
        let trace = strengthen(old.map(|edge| edge.trace).unwrap_or_default());
        if !curve.keeps(trace) {
            return;
        }
        let (exact, secret) = old.map_or((false, false), |edge| (edge.exact, edge.secret));
        let mut edge = Edge { to, trace, opinion: 0, source, refuted: false, exact, secret };
        edge.set_opinion(link.opinion.applied_to(old.map(|edge| edge.opinion())));

        let rival = |other: &Edge| {
            let holder = other
                .target()
                .filter(|target| other.to != to && !other.refuted && target.holder().is_some())?;
            curve.keeps(other.trace).then_some((holder, *other))
        };
        let others = if link.is_whereabouts() { recent.edges.as_slice() } else { &[] };
        let recent = if others.iter().any(|other| rival(other).is_some()) {
            for (holder, rival) in SmallVec::<[_; 2]>::from_iter(others.iter().filter_map(rival)) {
                edge.exact |= rival.exact;
                self.put_edge(curve, link.from, holder, rival.refuted_at(curve));
            }
            let recent = self.recent_mut(curve, link.from);
            position = recent.position_of(to);
            recent
        } else {
            recent
        };
        let expiry = recent.set_edge(curve, position, edge);
        let target = &mut self.recent_mut(curve, link.to).node;
        (target.held_until, target.looks) =
            (target.held_until.max(expiry), link.looks.or(target.looks));
    }

    /// Stores `edge`, and holds both its nodes for as long as it will last.
    pub(crate) fn put_edge(
        &mut self,
        curve: ForgettingCurve,
        from: Subject,
        to: Subject,
        edge: Edge,
    ) {
        let recent = self.recent_mut(curve, from);
        let expiry = recent.set_edge(curve, recent.position_of(edge.to), edge);
        let target = &mut self.recent_mut(curve, to).node;
        target.held_until = target.held_until.max(expiry);
    }
}

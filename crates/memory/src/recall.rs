use smallvec::SmallVec;
use townsfolk_core::{GameTime, Holder, Looks, Subject, SubjectKind, ThingId};

use crate::node::{Edge, NodeKey, Source};
use crate::trace::{ForgettingCurve, NEVER, Trace};
use crate::{Memory, Strength};

/// One belief, as it stands now: thinking of `from` brings `to` to mind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recollection {
    /// The cue.
    pub from: Subject,
    /// What it brings to mind.
    pub to: Subject,
    /// What the character thinks of that, from -1 to 1.
    pub opinion: f32,
    /// How vivid it is.
    pub strength: Strength,
    /// How long ago it was last seen or heard.
    pub age: GameTime,
    /// How it was learnt.
    pub source: Source,
    /// Whether it can never be recalled wrongly.
    pub exact: bool,
    /// Whether it is never told.
    pub secret: bool,
}

/// Which of a cue's recollections to recall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prefer {
    /// The highest opinion; of equals, the latest.
    Best,
    /// The lowest opinion.
    Worst,
    /// The opinion nearest to 0.
    Neutral,
}

impl Prefer {
    /// The preferred one of `beliefs`, which come best first.
    #[doc(hidden)]
    pub fn choose(self, mut beliefs: impl Iterator<Item = Recollection>) -> Option<Recollection> {
        match self {
            Self::Best => beliefs.next(),
            Self::Worst => beliefs.last(),
            Self::Neutral => beliefs.min_by(|a, b| a.opinion.abs().total_cmp(&b.opinion.abs())),
        }
    }
}

impl Memory {
    /// All that `cue` brings to mind, best opinion first, as stored: see [`misremember`](Self::misremember).
    /// Lazy, and allocates nothing.
    pub fn associations(&self, now: GameTime, cue: Subject) -> impl Iterator<Item = Recollection> {
        let curve = self.curve(now);
        self.edges(curve, cue).filter_map(move |edge| self.recollection(now, curve, cue, edge))
    }

    /// Those of its [`associations`](Self::associations) that are `wanted`. The rest cost next to nothing.
    pub fn associations_among(
        &self,
        now: GameTime,
        cue: Subject,
        wanted: impl Fn(Subject) -> bool,
    ) -> impl Iterator<Item = Recollection> {
        self.associations_by_key(now, cue, move |key| Subject::from_bits(key).is_some_and(&wanted))
    }

    /// Those of its [`associations`](Self::associations) that lead to any of `targets`. The search stops when it has them all.
    pub fn associations_to<I: IntoIterator<Item = Subject>>(
        &self,
        now: GameTime,
        cue: Subject,
        targets: I,
    ) -> impl Iterator<Item = Recollection> + use<'_, I> {
        let mut keys =
            SmallVec::<[NodeKey; 16]>::from_iter(targets.into_iter().map(Subject::to_bits));
        keys.sort_unstable();
        // A cue can have thousands of edges, and the lowest bits of a key rule out most of them.
        let bit = |key: NodeKey| 1_u64 << (key % 64);
        let (count, bits) = (keys.len(), keys.iter().fold(0, |bits, key| bits | bit(*key)));
        let is_wanted = move |key| bits & bit(key) != 0 && keys.binary_search(&key).is_ok();
        self.associations_by_key(now, cue, is_wanted).take(count)
    }

    fn associations_by_key(
        &self,
        now: GameTime,
        cue: Subject,
        wanted: impl Fn(NodeKey) -> bool,
    ) -> impl Iterator<Item = Recollection> {
        let curve = self.curve(now);
        let edges =
            self.find_node(curve, cue).map(|entry| entry.edges_to(wanted)).into_iter().flatten();
        edges
            .filter(move |edge| curve.keeps(edge.trace))
            .filter_map(move |edge| self.recollection(now, curve, cue, edge))
    }

    /// Only the subjects that `cue` brings to mind. This is quicker than [`associations`](Self::associations).
    pub fn leads(&self, now: GameTime, cue: Subject) -> impl Iterator<Item = Subject> {
        self.edges(self.curve(now), cue)
            .filter(|edge| !edge.refuted)
            .filter_map(|edge| edge.target())
    }

    /// The subjects that `cue` brings to mind, each with its [`expiry`](Self::expiry).
    pub fn expiries(
        &self,
        now: GameTime,
        cue: Subject,
    ) -> impl Iterator<Item = (Subject, GameTime)> {
        let curve = self.curve(now);
        let edges = self.edges(curve, cue).filter(|edge| !edge.refuted);
        edges.filter_map(move |edge| Some((edge.target()?, self.end_of(curve, edge))))
    }

    /// One thing that `cue` brings to mind, of the given `kind` if there is one.
    pub fn recall(
        &self,
        now: GameTime,
        cue: Subject,
        prefer: Prefer,
        kind: Option<SubjectKind>,
    ) -> Option<Recollection> {
        let all = self.associations(now, cue);
        prefer.choose(all.filter(|belief| kind.is_none_or(|kind| belief.to.kind() == kind)))
    }

    /// The belief that leads `from` one subject `to` another, if it is held.
    pub fn belief(&self, now: GameTime, from: Subject, to: Subject) -> Option<Recollection> {
        let curve = self.curve(now);
        self.recollection(now, curve, from, self.edge(curve, from, to)?)
    }

    /// Where `thing` is believed to be.
    pub fn whereabouts(&self, now: GameTime, thing: ThingId) -> Option<Holder> {
        self.leads(now, thing.into()).find_map(Subject::holder)
    }

    /// How `thing` looked when last seen or described.
    pub fn looks(&self, now: GameTime, thing: ThingId) -> Option<Looks> {
        self.find_node(self.curve(now), thing.into())?.node().looks
    }

    /// Whether `subject` is known, and not forgotten.
    pub fn knows(&self, now: GameTime, subject: Subject) -> bool {
        self.find_node(self.curve(now), subject).is_some()
    }

    /// Whether they have seen for themselves, `within` so long, that `from` leads `to` a subject, and could not know it better.
    /// That must be the last that they saw of `from`, and if it is a thing, it must have had these `looks`.
    pub fn has_just_seen(
        &self,
        now: GameTime,
        within: GameTime,
        (from, to): (Subject, Subject),
        looks: Option<Looks>,
    ) -> bool {
        let (since, to) = (self.clock.read(now - within), to.to_bits());
        let Some(node) = self.find_node(self.curve(now), from) else { return false };
        let is_fresh = |trace: Trace| trace.touched > since && trace.is_full();
        let (state, edge) = (node.node(), node.edges_to(|key| key == to).next());
        state.looks == looks
            && is_fresh(state.trace)
            && edge.is_some_and(|it| {
                is_fresh(it.trace)
                    && it.trace.touched == state.trace.touched
                    && it.source == Source::Seen
                    && !it.refuted
            })
    }

    /// How vivid `subject` itself is, or `None` if it is unknown or forgotten.
    pub fn strength(&self, now: GameTime, subject: Subject) -> Option<Strength> {
        let curve = self.curve(now);
        Some(curve.strength(self.find_node(curve, subject)?.node().trace))
    }

    /// Every node that is not forgotten, in no useful order. Reads every page.
    pub fn subjects(&self, now: GameTime) -> impl Iterator<Item = Subject> {
        let now = self.curve(now).now;
        self.all_nodes()
            .filter(move |(_, entry)| now < entry.node().held_until)
            .filter_map(|(key, _)| Subject::from_bits(key))
    }

    /// When the belief that leads `from` one subject `to` another will be forgotten, as things stand.
    /// That is `now` if it is not held, and past [`GameTime::LIMIT`] if it is permanent.
    pub fn expiry(&self, now: GameTime, from: Subject, to: Subject) -> GameTime {
        let curve = self.curve(now);
        self.edge(curve, from, to)
            .filter(|edge| !edge.refuted)
            .map_or(now, |edge| self.end_of(curve, edge))
    }

    fn end_of(&self, curve: ForgettingCurve, edge: Edge) -> GameTime {
        match curve.expiry(edge.trace) {
            NEVER => GameTime::millis(u64::MAX),
            expiry => self.clock.time_of(expiry),
        }
    }

    // Inlined, so that the fields which a caller does not read are never worked out.
    #[inline]
    fn recollection(
        &self,
        now: GameTime,
        curve: ForgettingCurve,
        from: Subject,
        edge: Edge,
    ) -> Option<Recollection> {
        Some(Recollection {
            from,
            to: edge.target().filter(|_| !edge.refuted)?,
            opinion: edge.opinion(),
            strength: curve.strength(edge.trace),
            age: GameTime::seconds((now - self.clock.time_of(edge.trace.touched)).as_seconds()),
            source: edge.source,
            exact: edge.exact,
            secret: edge.secret,
        })
    }
}

use townsfolk_core::{GameTime, Holder, Looks, Subject, SubjectKind, ThingId};

use crate::node::{Edge, Source};
use crate::trace::Curve;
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
    /// How it was come by.
    pub source: Source,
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
    pub fn choose(self, mut beliefs: impl Iterator<Item = Recollection>) -> Option<Recollection> {
        match self {
            Self::Best => beliefs.next(),
            Self::Worst => beliefs.last(),
            Self::Neutral => beliefs.min_by(|a, b| a.opinion.abs().total_cmp(&b.opinion.abs())),
        }
    }
}

impl Memory {
    /// All that `cue` brings to mind, best opinion first. Lazy, and allocates nothing.
    pub fn associations(&self, now: GameTime, cue: Subject) -> impl Iterator<Item = Recollection> {
        self.recollections(self.curve(now), cue)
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
        recollect(curve, from, self.edge(curve, from, to)?)
    }

    /// Where `thing` is believed to be.
    pub fn whereabouts(&self, now: GameTime, thing: ThingId) -> Option<Holder> {
        self.associations(now, thing.into()).find_map(|belief| belief.to.holder())
    }

    /// How `thing` looked when last seen or described.
    pub fn looks(&self, now: GameTime, thing: ThingId) -> Option<Looks> {
        self.entry(self.curve(now), thing.into())?.node().looks
    }

    /// How vivid `subject` itself is, or `None` if it is unknown or forgotten.
    pub fn strength(&self, now: GameTime, subject: Subject) -> Option<Strength> {
        let curve = self.curve(now);
        Some(curve.strength(self.entry(curve, subject)?.node().trace))
    }

    /// Every node that is not forgotten, in no useful order. Reads every page.
    pub fn subjects(&self, now: GameTime) -> impl Iterator<Item = Subject> {
        let now = self.curve(now).now;
        self.entries()
            .filter(move |(_, entry)| now < entry.node().held_until)
            .filter_map(|(key, _)| Subject::from_bits(key))
    }

    pub(crate) fn recollections(
        &self,
        curve: Curve,
        cue: Subject,
    ) -> impl Iterator<Item = Recollection> {
        self.edges(curve, cue).filter_map(move |edge| recollect(curve, cue, edge))
    }
}

fn recollect(curve: Curve, from: Subject, edge: Edge) -> Option<Recollection> {
    Some(Recollection {
        from,
        to: edge.target().filter(|_| !edge.refuted)?,
        opinion: edge.opinion(),
        strength: curve.strength(edge.trace),
        age: GameTime::seconds(curve.now.saturating_sub(edge.trace.touched).into()),
        source: edge.source,
    })
}

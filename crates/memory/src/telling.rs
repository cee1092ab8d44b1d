use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Holder, Looks, NpcId, Property, Subject, ThingId};

use crate::trace::ForgettingCurve;
use crate::{Link, Memory, Opinion, RecallNoise, Recollection, Source, Strength};

/// What one character says to another about some cues. It is a copy, so that no job needs two minds at once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Telling {
    told_edges: Vec<ToldEdge>,
}

/// One edge of the teller's memory, as it is told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct ToldEdge {
    from: Subject,
    to: Subject,
    opinion: f32,
    strength: f32,
    looks: Option<Looks>,
    /// When the teller saw it for themselves, if they did.
    seen: Option<GameTime>,
}

impl ToldEdge {
    fn of(now: GameTime, belief: Recollection) -> Self {
        let Recollection { from, to, opinion, strength, source, age, .. } = belief;
        let seen = (source == Source::Seen).then(|| GameTime::seconds((now - age).as_seconds()));
        Self { from, to, opinion, strength: strength.value(), looks: None, seen }
    }
}

impl Telling {
    /// The most edges that one telling holds.
    pub const LIMIT: usize = 32;

    /// The share of its strength that a memory keeps when told. Under 1, so that two people who
    /// repeat a thing to each other cannot keep it alive for ever.
    const CARRIES: f32 = 0.8;

    /// A telling of one sighting: `thing`, which has these `looks`, was `at` a place or with a person just `now`.
    pub fn of_sighting(now: GameTime, thing: ThingId, looks: Looks, at: Holder) -> Self {
        let (strength, seen) = (Strength::FULL.value(), Some(now));
        let what = ToldEdge {
            from: looks.kind.into(),
            to: thing.into(),
            opinion: 0.5,
            strength,
            looks: Some(looks),
            seen,
        };
        Self {
            told_edges: vec![
                what,
                ToldEdge { from: thing.into(), to: at.into(), opinion: 0.0, looks: None, ..what },
            ],
        }
    }

    /// Adds one `belief`, as the teller recalls it `now`.
    pub fn add(&mut self, now: GameTime, belief: Recollection) {
        self.told_edges.push(ToldEdge::of(now, belief));
    }

    /// The properties that are told of, each with its holder.
    pub fn properties(&self) -> impl Iterator<Item = (Subject, Property)> {
        self.links().filter_map(|(holder, to)| Some((holder, to.property()?)))
    }

    /// Drops what is said about `listener`, who does not need to be told where they go or what to think of
    /// themselves.
    pub fn omit(&mut self, listener: NpcId) {
        self.told_edges.retain(|told| told.from != listener.into() && told.to != listener.into());
    }

    /// Multiplies the strength of all that is said by `share`, for a teller who is doubted. A share under a third
    /// drops everything, and a share over 1 counts as 1.
    pub fn discount(&mut self, share: f32) {
        self.told_edges.retain(|_| share >= 1.0 / 3.0);
        self.told_edges.iter_mut().for_each(|told| told.strength *= share.min(1.0));
    }

    /// The edges told, as pairs of a cue and what it leads to.
    pub fn links(&self) -> impl Iterator<Item = (Subject, Subject)> {
        self.told_edges.iter().map(|told| (told.from, told.to))
    }
}

impl Memory {
    /// Tells what `cues` bring to mind, best first, and what those subjects bring to mind in turn, stopping at
    /// places.
    ///
    /// The cues share [`Telling::LIMIT`] between them, and cycles are followed once. Secrets are left out, and so
    /// are accounts of events, which travel as gossip, and properties, which are [added](Telling::add) singly.
    /// With `recall_noise`, where a thing is may be told wrongly.
    pub fn tell(
        &self,
        now: GameTime,
        cues: impl ExactSizeIterator<Item = Subject>,
        recall_noise: Option<RecallNoise<'_>>,
    ) -> Telling {
        let mut builder = TellingBuilder {
            memory: self,
            now,
            recall_noise,
            visited: SmallVec::new(),
            told_edges: Vec::new(),
        };
        for (cues_left, cue) in (1..=cues.len()).rev().zip(cues) {
            let told = builder.told_edges.len();
            // Never under two edges: a thing and where it is.
            let share = ((Telling::LIMIT - told) / cues_left).max(2);
            builder.follow(cue, (told + share).min(Telling::LIMIT));
        }
        Telling { told_edges: builder.told_edges }
    }

    /// Takes in what `teller` said. Their opinions are multiplied by the influence rate.
    ///
    /// Hearsay adds beliefs that the listener lacks. It overturns a belief, or a correction, only if the teller saw
    /// the thing for themselves, and more recently than the listener.
    pub fn hear(&mut self, now: GameTime, teller: NpcId, telling: &Telling) {
        let curve = self.curve(now);
        for told in &telling.told_edges {
            let opinion = Opinion::AtFirst(told.opinion * self.params.influence_rate);
            let link = Link { from: told.from, to: told.to, opinion, looks: told.looks };
            if self.is_news(curve, &link, told.seen) {
                self.adopt(
                    curve,
                    &link,
                    Source::Told(teller),
                    Strength::Fading(told.strength * Telling::CARRIES),
                );
            }
        }
    }

    fn is_news(&self, curve: ForgettingCurve, link: &Link, seen: Option<GameTime>) -> bool {
        let to = link.to.to_bits();
        self.edges(curve, link.from).all(|edge| {
            let same = edge.to == to;
            let rival = link.is_whereabouts() && edge.target().and_then(Subject::holder).is_some()
                || link.has_property_of(&edge);
            match (same, edge.refuted) {
                (true, false) => false,
                (false, refuted) if refuted || !rival => true,
                _ => seen.is_some_and(|seen| seen > self.clock.time_of(edge.trace.touched)),
            }
        })
    }
}

/// A walk through a memory that gathers the edges to tell.
struct TellingBuilder<'a> {
    memory: &'a Memory,
    now: GameTime,
    recall_noise: Option<RecallNoise<'a>>,
    visited: SmallVec<[Subject; Telling::LIMIT]>,
    told_edges: Vec<ToldEdge>,
}

impl TellingBuilder<'_> {
    fn follow(&mut self, cue: Subject, limit: usize) {
        if self.visited.contains(&cue) {
            return;
        }
        self.visited.push(cue);
        let Self { memory, now, recall_noise, .. } = *self;
        for belief in memory.associations(now, cue).filter(|belief| {
            !belief.secret && belief.to.account().is_none() && belief.to.property().is_none()
        }) {
            if self.told_edges.len() >= limit {
                return;
            }
            let noise = recall_noise.filter(|_| cue.thing().is_some());
            let Some(belief) = noise
                .map_or(Some(belief), |recall_noise| memory.misremember(now, belief, recall_noise))
            else {
                continue;
            };
            let looks = belief.to.thing().and_then(|thing| memory.looks(now, thing));
            self.told_edges.push(ToldEdge { looks, ..ToldEdge::of(now, belief) });
            if belief.to.place().is_none() {
                self.follow(belief.to, limit);
            }
        }
    }
}

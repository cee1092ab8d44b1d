use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Holder, Looks, NpcId, Subject, ThingId};

use crate::trace::Curve;
use crate::{Link, Memory, Opinion, RecallNoise, Source, Strength};

/// What one character says to another about some cues: a copy, so no job needs two minds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Telling {
    claims: Vec<Claim>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Claim {
    from: Subject,
    to: Subject,
    opinion: f32,
    strength: f32,
    looks: Option<Looks>,
    /// When the teller saw it for themselves, if they did.
    seen: Option<GameTime>,
}

impl Telling {
    /// The most edges that one telling holds.
    pub const LIMIT: usize = 32;

    /// The share of its strength that a memory keeps when told. Under 1, so that two people who
    /// repeat a thing to each other cannot keep it alive for ever.
    const CARRIES: f32 = 0.8;

    /// That a `thing` which `looks` so was seen `at` some place or in some hands just `now`.
    pub fn of_sighting(now: GameTime, thing: ThingId, looks: Looks, at: Holder) -> Self {
        let (strength, seen) = (Strength::FULL.value(), Some(now));
        let what = Claim {
            from: looks.kind.into(),
            to: thing.into(),
            opinion: 0.5,
            strength,
            looks: Some(looks),
            seen,
        };
        Self {
            claims: vec![
                what,
                Claim { from: thing.into(), to: at.into(), opinion: 0.0, looks: None, ..what },
            ],
        }
    }

    /// Drops what is said about `listener`, who has no use for an opinion or the haunts of themselves.
    pub fn omit(&mut self, listener: NpcId) {
        self.claims.retain(|claim| claim.from != listener.into() && claim.to != listener.into());
    }

    /// Weakens all that is said to this `share`, for a teller who is doubted. Under a third, none of it
    /// is taken in. Nothing is ever made stronger.
    pub fn discount(&mut self, share: f32) {
        self.claims.retain(|_| share >= 1.0 / 3.0);
        self.claims.iter_mut().for_each(|claim| claim.strength *= share.min(1.0));
    }

    /// The edges told, as pairs of a cue and what it leads to.
    pub fn links(&self) -> impl Iterator<Item = (Subject, Subject)> {
        self.claims.iter().map(|claim| (claim.from, claim.to))
    }
}

impl Memory {
    /// What hangs from `cues`, best first, down to places and no further.
    ///
    /// The cues share [`Telling::LIMIT`] between them, and cycles are followed once. Secrets are
    /// kept, and so are accounts of events, which travel as gossip. With a `recall_noise`, where a thing is
    /// may be told wrongly.
    pub fn tell(
        &self,
        now: GameTime,
        cues: impl ExactSizeIterator<Item = Subject>,
        recall_noise: Option<RecallNoise<'_>>,
    ) -> Telling {
        let mut teller = Teller {
            memory: self,
            now,
            recall_noise,
            visited: SmallVec::new(),
            claims: Vec::new(),
        };
        for (cues_left, cue) in (1..=cues.len()).rev().zip(cues) {
            let told = teller.claims.len();
            // Never under two edges: a thing and where it is.
            let share = ((Telling::LIMIT - told) / cues_left).max(2);
            teller.follow(cue, (told + share).min(Telling::LIMIT));
        }
        Telling { claims: teller.claims }
    }

    /// Takes in what `teller` said. Their opinions are multiplied by the influence rate.
    ///
    /// Hearsay fills gaps. It overturns a belief, or a correction, only if the teller saw for
    /// themselves and more lately.
    pub fn hear(&mut self, now: GameTime, teller: NpcId, telling: &Telling) {
        let curve = self.curve(now);
        for claim in &telling.claims {
            let opinion = Opinion::AtFirst(claim.opinion * self.params.influence_rate);
            let link = Link { from: claim.from, to: claim.to, opinion, looks: claim.looks };
            if self.is_news(curve, &link, claim.seen) {
                self.adopt(
                    curve,
                    &link,
                    Source::Told(teller),
                    Strength::Fading(claim.strength * Telling::CARRIES),
                );
            }
        }
    }

    fn is_news(&self, curve: Curve, link: &Link, seen: Option<GameTime>) -> bool {
        let to = link.to.to_bits();
        self.edges(curve, link.from).all(|edge| {
            let same = edge.to == to;
            let rival = link.is_whereabouts() && edge.target().and_then(Subject::holder).is_some();
            match (same, edge.refuted) {
                (true, false) => false,
                (false, refuted) if refuted || !rival => true,
                _ => seen.is_some_and(|seen| seen > self.clock.time_of(edge.trace.touched)),
            }
        })
    }
}

/// A walk through a memory that gathers claims.
struct Teller<'a> {
    memory: &'a Memory,
    now: GameTime,
    recall_noise: Option<RecallNoise<'a>>,
    visited: SmallVec<[Subject; Telling::LIMIT]>,
    claims: Vec<Claim>,
}

impl Teller<'_> {
    fn follow(&mut self, cue: Subject, limit: usize) {
        if self.visited.contains(&cue) {
            return;
        }
        self.visited.push(cue);
        let Self { memory, now, recall_noise, .. } = *self;
        for belief in memory
            .associations(now, cue)
            .filter(|belief| !belief.secret && belief.to.account().is_none())
        {
            if self.claims.len() >= limit {
                return;
            }
            let hazy = recall_noise.filter(|_| cue.thing().is_some());
            let Some(belief) = hazy
                .map_or(Some(belief), |recall_noise| memory.misremember(now, belief, recall_noise))
            else {
                continue;
            };
            self.claims.push(Claim {
                from: cue,
                to: belief.to,
                opinion: belief.opinion,
                strength: belief.strength.value(),
                looks: belief.to.thing().and_then(|thing| memory.looks(now, thing)),
                seen: (belief.source == Source::Seen)
                    .then(|| GameTime::seconds((now - belief.age).as_seconds())),
            });
            if belief.to.place().is_none() {
                self.follow(belief.to, limit);
            }
        }
    }
}

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Looks, NpcId, Subject};

use crate::trace::{Curve, Stamp};
use crate::{Link, Memory, Opinion, Source, Strength};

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
    seen: Option<Stamp>,
}

impl Telling {
    /// The most edges that one telling holds.
    pub const LIMIT: usize = 32;

    /// The share of its strength that a memory keeps when told. Under 1, so that two people who
    /// repeat a thing to each other cannot keep it alive for ever.
    const CARRIES: f32 = 0.8;

    /// The edges told, as pairs of a cue and what it leads to.
    pub fn links(&self) -> impl Iterator<Item = (Subject, Subject)> {
        self.claims.iter().map(|claim| (claim.from, claim.to))
    }
}

impl Memory {
    /// What hangs from `cues`, best first, down to places and no further.
    ///
    /// The cues share [`Telling::LIMIT`] between them. Cycles are followed once.
    pub fn tell(&self, now: GameTime, cues: impl ExactSizeIterator<Item = Subject>) -> Telling {
        let curve = self.curve(now);
        let mut telling = Telling::default();
        let mut visited = SmallVec::new();
        for (cues_left, cue) in (1..=cues.len()).rev().zip(cues) {
            let told = telling.claims.len();
            // Never under two edges: a thing and where it is.
            let share = ((Telling::LIMIT - told) / cues_left).max(2);
            self.tell_from(
                curve,
                cue,
                (told + share).min(Telling::LIMIT),
                &mut visited,
                &mut telling,
            );
        }
        telling
    }

    fn tell_from(
        &self,
        curve: Curve,
        cue: Subject,
        limit: usize,
        visited: &mut SmallVec<[Subject; Telling::LIMIT]>,
        telling: &mut Telling,
    ) {
        if visited.contains(&cue) {
            return;
        }
        visited.push(cue);
        for belief in self.recollections(curve, cue) {
            if telling.claims.len() >= limit {
                return;
            }
            telling.claims.push(Claim {
                from: cue,
                to: belief.to,
                opinion: belief.opinion,
                strength: belief.strength.value(),
                looks: self.entry(curve, belief.to).and_then(|entry| entry.node().looks),
                seen: (belief.source == Source::Seen)
                    .then(|| curve.now - belief.age.as_seconds() as Stamp),
            });
            if belief.to.place().is_none() {
                self.tell_from(curve, belief.to, limit, visited, telling);
            }
        }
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

    fn is_news(&self, curve: Curve, link: &Link, seen: Option<Stamp>) -> bool {
        let to = link.to.to_bits();
        self.edges(curve, link.from).all(|edge| {
            let same = edge.to == to;
            let rival = link.is_whereabouts() && edge.target().and_then(Subject::holder).is_some();
            match (same, edge.refuted) {
                (true, false) => false,
                (false, refuted) if refuted || !rival => true,
                _ => seen.is_some_and(|seen| seen > edge.trace.touched),
            }
        })
    }
}

//! What an entity says about ties, truly or not.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, Rng, Subject};

use crate::packed::TieKey;
use crate::{Circle, Claim, Tie, TieContext, TieKind};

/// Something that is told in place of what is known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TieLie {
    pub(crate) tie: Tie,
    pub(crate) until: GameTime,
}

/// How many ties come to mind in one talk.
const DRAWS: usize = 3;
/// A tie that is less interesting than this is not brought up.
const LEAST_INTEREST: f32 = 0.3;
/// The chance that someone with a lie to tell thinks of it in a talk.
const CHANCE_OF_LIE: f32 = 0.5;

impl Circle {
    /// How many lies one entity keeps up at once. One more, and the oldest is dropped.
    pub const LIES: usize = 16;

    /// Has them tell `tie` in place of what they know of it, `until` then. They do not believe it.
    pub fn lie(&mut self, at: TieContext<'_>, tie: Tie, until: GameTime) {
        self.drop_lies(|lie| lie.covers(at, tie));
        if let Some(&oldest) = self.lies.first().filter(|_| self.lies.len() >= Self::LIES) {
            self.drop_lies(|lie| lie.tie == oldest.tie);
        }
        self.lies.push(TieLie { tie, until });
        self.changed.extend([tie.from, tie.to].map(TieKey::mention));
    }

    /// Has them stop lying about `from`'s tie of `kind` to `to`. False if they were not.
    pub fn stop_lying(
        &mut self,
        at: TieContext<'_>,
        from: Subject,
        kind: TieKind,
        to: Subject,
    ) -> bool {
        let tie = Tie::new(from, kind, to, 0.0);
        let was_lying = self.lie_on(at, tie).is_some();
        self.drop_lies(|lie| lie.covers(at, tie));
        was_lying
    }

    /// The lies that they are telling, oldest first.
    pub fn lies(&self, at: TieContext<'_>) -> impl Iterator<Item = Tie> {
        self.lies.iter().filter(move |lie| at.now < lie.until).map(|lie| lie.tie)
    }

    /// What they would say of `from`'s tie of `kind` to `to`, which may be that it is of a rival kind.
    ///
    /// It is `None` if they do not know, or the kind is secret and they have no lie ready.
    pub fn word_on(
        &self,
        at: TieContext<'_>,
        from: Subject,
        kind: TieKind,
        to: Subject,
    ) -> Option<Claim> {
        let none = Tie::new(from, kind, to, 0.0);
        let known = || match from == self.owner {
            true => Some(Claim::new(self.tie_in_stance(at, kind, to).map_or(none, |tie| Tie {
                from,
                to,
                ..tie
            }))),
            false => self.belief_on(at, none),
        };
        let is_open = |claim: &Claim| !at.kinds().is_secret(claim.tie.kind);
        self.lie_on(at, none).map(Claim::new).or_else(|| known().filter(is_open))
    }

    /// A tie that they would bring up with `listener`: the best of a few that come to mind.
    ///
    /// What they have heard said of the listener they may put to them, to see if it is so.
    pub fn small_talk(&self, at: TieContext<'_>, listener: NpcId, rng: &mut Rng) -> Option<Claim> {
        let listener = Subject::from(listener);
        let lie = rng
            .choose(&self.lies)
            .filter(|lie| lie.tie.from != listener && rng.random::<f32>() < CHANCE_OF_LIE);
        let is_unchecked =
            |claim: &Claim| claim.origin.is_some_and(|origin| listener != origin.into());
        let heard = self
            .beliefs(at, Some(listener), None)
            .find(|claim| is_unchecked(claim) && claim.tie.to == self.owner);
        let known = (self.ties.len() + self.beliefs.len()).max(1) as u64;
        let drawn = (0..DRAWS).filter_map(|_| match rng.random_range(0..known) as usize {
            draw if draw < self.ties.len() => self.tie(&self.ties[draw], at),
            draw => Some(self.beliefs.get(draw - self.ties.len())?.claim(at)?.tie),
        });
        let interest = |claim: &Claim| {
            let Tie { from, kind, to, weight } = claim.tie;
            let is_theirs = [claim.teller, claim.origin].contains(&listener.npc());
            // No one tells someone to their face what they themselves think of them.
            if is_theirs || from == self.owner && to == listener {
                return 0.0;
            }
            let interest_factor = match weight * at.kinds().warmth(kind) {
                0.0 => 0.4,
                ..0.0 => 1.5,
                _ => 1.0,
            };
            weight.abs()
                * claim.certainty
                * interest_factor
                * if to == listener { 2.0 } else { 1.0 }
        };
        let topics =
            lie.map(|lie| lie.tie).into_iter().chain(heard.map(|claim| claim.tie)).chain(drawn);
        let words = topics.filter_map(|tie| self.word_on(at, tie.from, tie.kind, tie.to));
        let words = words.filter(|claim| claim.tie.from != listener || is_unchecked(claim));
        let best = words.map(|claim| (interest(&claim), claim)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|(interest, _)| *interest >= LEAST_INTEREST).map(|(_, claim)| claim)
    }

    pub(crate) fn drop_lies(&mut self, unwanted: impl Fn(&TieLie) -> bool) {
        for lie in self.lies.extract_if(.., |lie| unwanted(lie)) {
            self.changed.extend([lie.tie.from, lie.tie.to].map(TieKey::unmention));
        }
    }

    fn lie_on(&self, at: TieContext<'_>, tie: Tie) -> Option<Tie> {
        self.lies.iter().find(|lie| at.now < lie.until && lie.covers(at, tie)).map(|lie| lie.tie)
    }
}

impl TieLie {
    pub(crate) fn names(&self, subject: Subject) -> bool {
        self.tie.from == subject || self.tie.to == subject
    }

    fn covers(&self, at: TieContext<'_>, tie: Tie) -> bool {
        (self.tie.from, self.tie.to) == (tie.from, tie.to)
            && at.kinds().clash(self.tie.kind, tie.kind)
    }
}

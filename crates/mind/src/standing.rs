//! What a character would say of ties: their own, their groups', past ones, and others'.

use townsfolk_core::{NpcId, Subject};
use townsfolk_memory::Source;
use townsfolk_social::{Claim, Tie, TieKind};

use crate::Utterance;
use crate::beliefs::FRIEND;
use crate::testimony::Witness;

/// The most of someone else's ties that are brought up.
const HEARSAY: usize = 3;

impl Witness<'_> {
    /// Their regard for `who` as they would have it believed, if they have or feign any tie to them.
    pub(crate) fn professed_regard(self, who: NpcId) -> Option<f32> {
        let kinds = self.at.moment().kinds();
        let shares =
            self.own_words(who.into()).into_iter().map(|tie| tie.weight * kinds.warmth(tie.kind));
        shares.reduce(|sum, share| sum + share).map(|regard| regard.clamp(-1.0, 1.0))
    }

    /// How they stand with `other` and used to, and what they believe or pretend of `other`'s ties.
    pub(crate) fn of_ties(self, other: Subject) -> Vec<Utterance> {
        let (at, me) = (self.at.moment(), Subject::from(self.me));
        // Their own liking for a person is said as an opinion.
        let is_said =
            |tie: &Tie| (tie.from, tie.kind) == (me, TieKind::LIKES) && tie.to.npc().is_some();
        let present = self.own_words(other);
        let past = self.circle.ties_ever(at, None, Some(other)).filter_map(|tie| {
            let now = present.iter().find(|now| now.kind == tie.kind).map_or(0.0, |now| now.weight);
            let is_over =
                |weight: &f32| weight.abs() >= 2.0 * FRIEND && now * weight.signum() < FRIEND / 2.0;
            let weight = self
                .circle
                .history(at, tie.kind, other)
                .iter()
                .map(|past| past.weight)
                .rfind(is_over)?;
            (!at.kinds().is_secret(tie.kind)).then(|| {
                self.stating("tie-past", Claim::new(Tie::new(me, tie.kind, other, weight)))
            })
        });

        // Of a person, their ties; of a group, who is in it as well.
        let concerns = |tie: &Tie| {
            tie.from != me && (tie.from == other || tie.to == other && other.group().is_some())
        };
        let topics =
            self.circle.lies(at).chain(self.circle.beliefs(at, None, None).map(|claim| claim.tie));
        let mut words = Vec::from_iter(
            topics
                .filter(concerns)
                .filter_map(|tie| self.circle.word_on(at, tie.from, tie.kind, tie.to)),
        );
        let interest = |claim: &Claim| {
            let is_lie = self.circle.lies(at).any(|lie| lie == claim.tie);
            let spice = 0.5 + at.kinds().warmth(claim.tie.kind).abs();
            if is_lie { f32::MAX } else { claim.certainty * claim.tie.weight.abs() * spice }
        };
        words.sort_by(|a, b| interest(b).total_cmp(&interest(a)));
        words.dedup();
        words.retain(|claim| !self.is_hushed(claim.tie));

        let own = present
            .iter()
            .filter(|tie| !is_said(tie))
            .map(|tie| self.stating("tie", Claim::new(*tie)));
        let is_own_bond = |said: &Utterance| said.tie.is_some_and(|tie| tie.from == tie.to);
        let others = words.into_iter().take(HEARSAY).map(|claim| self.stating("tie", claim));
        own.filter(|said| !is_own_bond(said)).chain(past).chain(others).collect()
    }

    /// Their stance towards `other`, without what is secret, and with their lies in place of the truth.
    fn own_words(self, other: Subject) -> Vec<Tie> {
        let (at, me) = (self.at.moment(), Subject::from(self.me));
        let lies =
            Vec::from_iter(self.circle.lies(at).filter(|lie| (lie.from, lie.to) == (me, other)));
        let is_told = |tie: &Tie| {
            self.circle
                .word_on(at, me, tie.kind, other)
                .is_some_and(|word| !lies.contains(&word.tie))
        };
        self.circle
            .stance(at, other)
            .into_iter()
            .filter(is_told)
            .chain(lies.iter().copied())
            .collect()
    }

    fn stating(
        self,
        key: &'static str,
        Claim { tie, certainty, teller, origin, .. }: Claim,
    ) -> Utterance {
        let mut tellers = Vec::from_iter(origin.into_iter().chain(teller));
        tellers.dedup();
        let source = teller.map_or(Source::Seen, Source::Told);
        Utterance { key, certainty, source, tellers, ..Utterance::of_tie(self.me, tie) }
    }
}

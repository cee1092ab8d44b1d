//! Which ties a character would bring up, their own and others'.

use townsfolk_core::{NpcId, Subject};
use townsfolk_memory::Source;
use townsfolk_social::{Claim, Tie, TieKind};

use super::speaker::{CIRCLE, Point};
use super::{Speaker, Utterance};
use crate::view::FRIEND;

impl Speaker<'_> {
    /// Their regard for `who` as they would have it believed, if they have or feign any tie to them.
    pub(super) fn professed_regard(self, who: NpcId) -> Option<f32> {
        let kinds = self.mind.at.tie_context().kinds();
        let shares =
            self.own_words(who.into()).into_iter().map(|tie| tie.weight * kinds.warmth(tie.kind));
        shares.reduce(|sum, share| sum + share).map(|regard| regard.clamp(-1.0, 1.0))
    }

    /// How they stand with `other` and used to, and what they believe or pretend of `other`'s ties.
    pub(super) fn of_ties(self, other: Subject) -> Vec<Point> {
        [self.own_ties(other), self.past_ties(other), self.others_ties(other)].concat()
    }

    /// Their ties to `other` that neither their opinion nor a word for kin covers.
    pub(super) fn own_ties(self, other: Subject) -> Vec<Point> {
        let me = Subject::from(self.mind.me);
        let worth = |tie: &Tie| match tie.kind {
            _ if tie.from == tie.to || self.is_kinship(*tie) => None,
            _ if other.npc().is_none() => Some(1.0 + tie.weight.abs()),
            TieKind::MOURNS => None,
            TieKind::LIKES if tie.from == me => None,
            // A feud explains something, and standing by one's own does not.
            TieKind::BOND | TieKind::LIKES if tie.weight > 0.0 => Some(0.5 * tie.weight),
            _ => Some(0.3 + tie.weight.abs()),
        };
        let ties = self.own_words(other).into_iter();
        ties.filter_map(|tie| Some((worth(&tie)?, vec![self.stating_own(tie)]))).collect()
    }

    /// Their stance towards `other`, without what is secret, and with their lies in place of the truth.
    pub(super) fn own_words(self, other: Subject) -> Vec<Tie> {
        let (circle, at, me) =
            (self.mind.circle, self.mind.at.tie_context(), Subject::from(self.mind.me));
        let lies = Vec::from_iter(circle.lies(at).filter(|lie| (lie.from, lie.to) == (me, other)));
        let is_told = |tie: &Tie| {
            !at.kinds().is_secret(tie.kind)
                && lies.iter().all(|lie| !at.kinds().clash(lie.kind, tie.kind))
        };
        circle.stance(at, other).into_iter().filter(is_told).chain(lies.iter().copied()).collect()
    }

    pub(super) fn stating_own(self, tie: Tie) -> Utterance {
        self.stating("tie", Claim::new(tie))
    }

    /// The strong ties to `other` that are over.
    fn past_ties(self, other: Subject) -> Vec<Point> {
        let (circle, at, present) =
            (self.mind.circle, self.mind.at.tie_context(), self.own_words(other));
        let open = circle
            .ties_ever(at, None, Some(other))
            .filter(|tie| !at.kinds().is_secret(tie.kind) && tie.kind != TieKind::MOURNS);
        let past = open.filter_map(|tie| {
            let now = present.iter().find(|now| now.kind == tie.kind).map_or(0.0, |now| now.weight);
            let is_over =
                |weight: &f32| weight.abs() >= 2.0 * FRIEND && now * weight.signum() < FRIEND / 2.0;
            let weight = circle
                .history(at, tie.kind, other)
                .iter()
                .map(|past| past.weight)
                .rfind(is_over)?;
            Some((
                0.9,
                vec![
                    self.stating(
                        "tie-past",
                        Claim::new(Tie::new(tie.from, tie.kind, tie.to, weight)),
                    ),
                ],
            ))
        });
        past.collect()
    }

    /// The most interesting kinship and the most interesting other tie that a person has. Of a group, it is who is in it as well.
    fn others_ties(self, other: Subject) -> Vec<Point> {
        let (circle, at, me) =
            (self.mind.circle, self.mind.at.tie_context(), Subject::from(self.mind.me));
        let listener = self.listener.map(Subject::from);
        let concerns = |tie: &Tie| {
            let is_topic = tie.from == other || tie.to == other && other.group().is_some();
            is_topic && tie.from != me && Some(tie.from) != listener
        };
        let believed =
            circle.beliefs(at, other.npc().map(Subject::from), None).map(|claim| claim.tie);
        let topics = circle.lies(at).chain(believed).filter(concerns).take(CIRCLE);
        let words = topics.filter_map(|tie| circle.word_on(at, tie.from, tie.kind, tie.to));
        let words = words.filter(|claim| {
            !self.mind.is_forbidden_topic(claim.tie) && self.mind.at.admits(claim.tie.to)
        });
        let mut points =
            Vec::from_iter(words.filter_map(|claim| Some((self.interest(claim, other)?, claim))));
        points.sort_by(|a, b| b.0.total_cmp(&a.0));
        points.dedup_by_key(|(_, claim)| claim.tie);
        if other.npc().is_some() {
            let best = |is_kin| {
                points.iter().copied().find(|(_, claim)| self.is_kinship(claim.tie) == is_kin)
            };
            points = [best(true), best(false)].into_iter().flatten().collect();
        }
        points.into_iter().map(|(worth, claim)| (worth, vec![self.stating("tie", claim)])).collect()
    }

    /// How much `claim` is worth bringing up about `topic`. It is `None` if it goes without saying, or came from the listener.
    fn interest(self, claim: Claim, topic: Subject) -> Option<f32> {
        let (at, tie) = (self.mind.at.tie_context(), claim.tie);
        let is_party = |who: Option<NpcId>| who.is_some() && who == tie.to.npc();
        let is_to_us = is_party(Some(self.mind.me)) || is_party(self.listener);
        let is_family = topic.npc().is_some_and(|who| self.kinship(who).is_some());
        Some(match tie.kind {
            _ if self.is_lie(tie) => 3.0,
            _ if self.listener.is_some()
                && [claim.teller, claim.origin].contains(&self.listener) =>
            {
                return None;
            }
            _ if self.is_kinship(tie) => {
                let is_neighbour = self.listener.is_some_and(|it| self.is_familiar(it));
                return (!is_to_us && !is_family && !is_neighbour)
                    .then(|| 2.0 * at.kinds().warmth(tie.kind).abs().min(0.3) * self.whim(tie.to));
            }
            TieKind::MEMBER if topic.group().is_some() => 0.5 * claim.certainty,
            TieKind::MEMBER => 0.2,
            _ if tie.to.concept().is_some() => 0.9 * claim.certainty,
            TieKind::MOURNS => return None,
            _ => {
                let spice = if tie.weight * at.kinds().warmth(tie.kind) < 0.0 { 1.5 } else { 0.5 };
                spice * claim.certainty * tie.weight.abs() * self.whim(tie.to)
            }
        })
    }

    fn is_lie(self, tie: Tie) -> bool {
        self.mind.circle.lies(self.mind.at.tie_context()).any(|lie| lie == tie)
    }

    /// Kinship and membership are common knowledge, whoever first spoke of them.
    fn stating(
        self,
        key: &'static str,
        Claim { tie, certainty, teller, origin, .. }: Claim,
    ) -> Utterance {
        let mut tellers = Vec::from_iter(origin.into_iter().chain(teller));
        tellers.dedup();
        let source = teller.map_or(Source::Seen, Source::Told);
        let is_dead = |end: Subject| end.npc().is_some_and(|who| self.mind.speaks_of_as_dead(who));
        let is_over =
            key == "tie" && tie.kind != TieKind::MOURNS && (is_dead(tie.from) || is_dead(tie.to));
        let (key, is_lie) = (if is_over { "tie-was" } else { key }, self.is_lie(tie));
        let said = Utterance {
            key,
            certainty,
            source,
            tellers,
            is_lie,
            ..Utterance::of_tie(self.mind.me, tie)
        };
        if self.is_kinship(tie) || tie.kind == TieKind::MEMBER { said.unsourced() } else { said }
    }
}

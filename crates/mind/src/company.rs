//! Everyday dealings with others, and talk of who stands how with whom.

use townsfolk_core::{Concept, GameTime, NpcId, Subject};
use townsfolk_social::{Claim, Reception, Tie, TieKind};

use crate::testimony::Witness;
use crate::think::Thinker;
use crate::{Note, Percept, Steps};

/// How strong a dislike a slanderer makes up, and how long they keep it up.
const SLANDER: (f32, GameTime) = (-0.8, GameTime::days(10));

impl Witness<'_> {
    /// How well they think of `who`, from -1 to 1.
    pub(crate) fn regard(self, who: NpcId) -> f32 {
        self.circle.regard(self.at.moment(), who.into())
    }

    /// Their regard, which for themselves is boundless.
    pub(crate) fn sympathy(self, who: NpcId) -> f32 {
        if who == self.me { 1.0 } else { self.regard(who) }
    }

    /// Those towards whom they have any stance, and whom they do not take for dead.
    pub(crate) fn acquaintances(self) -> impl Iterator<Item = NpcId> {
        let at = self.at.moment();
        self.circle
            .acquaintances(at)
            .into_iter()
            .filter_map(Subject::npc)
            .filter(move |who| !self.mourns(*who))
    }

    pub(crate) fn mourns(self, who: NpcId) -> bool {
        self.circle.ties(self.at.moment(), Some(TieKind::MOURNS), Some(who.into())).next().is_some()
    }

    /// Whether `tie` concerns someone whom they are forbidden to speak of.
    pub(crate) fn is_hushed(self, tie: Tie) -> bool {
        let known = |end: Subject| self.memory.belief(self.at.now, Concept::PERSON.into(), end);
        [tie.from, tie.to].into_iter().filter_map(known).any(|belief| belief.secret)
    }
}

impl Thinker<'_> {
    /// Takes in `claim`. If it is about them, they tell the teller how things stand.
    pub fn hear(&mut self, claim: Claim) {
        let (at, manners, me) =
            (self.at.moment(), &self.at.rules.manners, Subject::from(self.state.me.id));
        let (heard, Tie { from, kind, to, weight, .. }) = (self.circle.hear(at, claim), claim.tie);
        self.thought.notes.push(Note::Told { claim, reception: heard.reception });
        if let Some(liar) = heard.liar {
            self.take_steps(&manners.lie, liar);
            self.thought.notes.push(Note::CaughtOut { liar, by: claim.tie });
        }

        let feeling = weight * at.kinds().warmth(kind) * heard.force;
        let is_news = matches!(heard.reception, Reception::Adopted | Reception::Overturned);
        match claim.teller {
            Some(teller) if from == me => {
                self.tell(teller, self.circle.word_on(at, from, kind, to))
            }
            _ if is_news && to == me => {
                self.circle.nudge(at, TieKind::LIKES, from, manners.reciprocity * feeling)
            }
            _ if is_news && claim.is_first_hand() => {
                let step = manners.common_ground * feeling * self.circle.regard(at, to);
                self.circle.nudge(at, TieKind::LIKES, from, step);
            }
            _ => {}
        }
    }

    /// Their side of a chat with `listener`: some news, and a word about someone's ties.
    pub(crate) fn chat(&mut self, listener: NpcId) {
        self.gossip(listener);
        let claim = self.circle.small_talk(self.at.moment(), listener, &mut self.rng);
        self.tell(listener, claim);
    }

    /// Moves their ties to `other` by `steps`.
    pub(crate) fn take_steps(&mut self, steps: &Steps, other: NpcId) {
        for &(kind, step) in steps {
            self.circle.nudge(self.at.moment(), kind, other.into(), step);
        }
    }

    /// Starts putting it about that `who` cannot abide `whom`. False if that makes no sense.
    pub(crate) fn slander(&mut self, who: NpcId, whom: NpcId) -> bool {
        let (weight, lasts) = SLANDER;
        if who != whom {
            self.circle.lie(
                self.at.moment(),
                Tie::new(who, TieKind::LIKES, whom, weight),
                self.at.now + lasts,
            );
        }
        who != whom
    }

    fn tell(&mut self, listener: NpcId, claim: Option<Claim>) {
        if let Some(claim) = claim.filter(|claim| !self.witness().is_hushed(claim.tie)) {
            self.thought.said.push((listener, Percept::Claim(claim.told_by(self.state.me.id))));
        }
    }
}

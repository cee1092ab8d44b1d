//! Where a character says that they were, and whom they say that they suspect.

use townsfolk_core::{EventId, GameTime, NpcId, Subject};
use townsfolk_memory::{Flaw, Sighting};

use super::{Speaker, Utterance, When};
use crate::rumour::{self, HeldAccount};
use crate::{Clue, ClueKind};

/// They name no one on less suspicion than this.
const WORTH_NAMING: f32 = 0.5;

impl Speaker<'_> {
    /// Where they say that they were at `time`, and who was there. Someone who has a secret to keep lies.
    pub(super) fn whereabouts(self, time: GameTime) -> Vec<Utterance> {
        let (me, now) = (self.state.me, self.mind.at.now);
        let told = self.mind.testimony(None, time, me.home);
        let Some(own) = told.first().filter(|it| it.who == me.id && time <= now) else {
            return vec![self.say("cant-remember")];
        };
        let stating = |key, seen: &Sighting| Utterance {
            place: Some(seen.place),
            when: Some(When::of(time, now)),
            is_lie: seen.flaw == Some(Flaw::Lie(me.id)),
            ..self.say_of(key, seen.who)
        };
        let mut company = Vec::from_iter(told.iter().filter(|it| {
            it.who != me.id
                && it.place == own.place
                && it.overlap(own.from(), own.until()).is_some()
        }));
        company.sort_by_key(|it| {
            (Some(it.who) != self.listener, self.kinship(it.who).is_none(), it.who)
        });
        company.dedup_by_key(|it| it.who);
        let company = company.first().map(|first| Utterance {
            whom: company.get(1).map(|it| it.who),
            ..stating("was-with", first)
        });
        [stating("was-at", own)].into_iter().chain(company).collect()
    }

    /// Whom they say did `event`, and their best ground. They give away no one whom they shield.
    pub(super) fn suspicion(self, event: EventId) -> Vec<Utterance> {
        let story = self.of_event(event);
        let Some(told) = story.iter().find(|it| it.who.is_some()).or(story.first()) else {
            return story;
        };
        if told.who.is_some() && (told.is_lie || told.key == "happened" && told.certainty >= 0.85) {
            return story;
        }
        let about = |key| Utterance { what: told.what, event: Some(event), ..self.say(key) };
        let deed = rumour::findings(self.mind, event).map(|(part, ..)| part).next();
        let is_shielded = |who: NpcId| {
            !self.mind.may_speak_of(who)
                || deed.is_some_and(|mut part| {
                    part.doer = Some(who);
                    self.mind.would_shield(&part)
                })
        };
        let mut suspects = self.mind.suspects_of(event).into_iter();
        let Some(suspect) =
            suspects.find(|it| it.suspicion >= WORTH_NAMING && !is_shielded(it.who))
        else {
            return vec![about("no-suspect")];
        };
        let certainty = (suspect.suspicion / 2.0).min(1.0);
        let naming = Utterance { who: Some(suspect.who), certainty, ..about("suspects") };
        let mut grounds = suspect.clues.iter().filter(|it| it.weight > 0.0);
        let victim = deed.and_then(|it| it.victim);
        let ground = grounds.find_map(|clue| self.of_clue(clue, suspect.who, victim, told));
        [naming].into_iter().chain(ground).collect()
    }

    /// A `clue` against `who`, in an event that had this `victim` and that they tell as `told`.
    fn of_clue(
        self,
        clue: &Clue,
        who: NpcId,
        victim: Option<NpcId>,
        told: &Utterance,
    ) -> Option<Utterance> {
        match clue.kind {
            ClueKind::Named => Some(told.clone()).filter(|it| it.who == Some(who)),
            ClueKind::Recanted => {
                let mut held = HeldAccount::of_event(self.mind, told.event?);
                held.find(|it| it.account.retracts && it.origin() == Some(who))
                    .map(|it| self.of_retraction(it))
            }
            ClueKind::HasThing(thing) => {
                self.of_thing(Subject::Thing(thing)).filter(|it| it.who == Some(who))
            }
            ClueKind::AtScene(seen) => {
                Some(Utterance { key: "at-scene", ..self.of_sighting(seen) })
            }
            ClueKind::FalseAlibi(claim) => {
                Some(Utterance { place: Some(claim.place), ..self.say_of("false-alibi", who) })
            }
            ClueKind::Motive(_) => Some(Utterance { whom: victim, ..self.say_of("motive", who) }),
            ClueKind::Alibi(_) | ClueKind::Bias => None,
        }
    }
}

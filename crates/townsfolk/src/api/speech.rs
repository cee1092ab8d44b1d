//! Having one character say something to another.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, EventId, Holder, NpcId, ThingId};
use townsfolk_memory::{Cause, Telling};
use townsfolk_mind::Percept;

use crate::{Stale, World};

/// What is [told](World::tell). For a word about a tie, see [`World::send`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Remark {
    /// Good day.
    Greeting,
    /// What they would tell anyone of this event: their [lie](World::lie), if they have one.
    Event(EventId),
    /// What they know of things of this kind, and where those are.
    Knowledge(Concept),
    /// That they have just seen this thing there, true or not.
    Whereabouts(ThingId, Holder),
    /// That they will not answer.
    Snub,
    /// What they really believe of this event, secret or not. The listener keeps it until the two fall out.
    Confidence(EventId),
    /// The same, for the listener to pass on. The speaker stops keeping it, and drops any lie about it.
    Revelation(EventId),
}

impl World {
    /// The few events that have moved `npc`'s regard for `who` most, the weightiest first. They outlast the memory of
    /// each event's details, and go when `who` is cleared of it.
    pub fn causes(&self, npc: NpcId, who: NpcId) -> Result<Vec<Cause>, Stale> {
        self.npcs.check_exists(who)?;
        self.question(npc, |mind| mind.causes(who))
    }

    /// `speaker` says this to `listener`, who weighs it by what they make of them, and stops waiting for an
    /// answer. An event is known at once, and the rest after the next step. Whether the two are near enough
    /// is for the game to judge.
    ///
    /// False if there was nothing to tell: they do not know of the event, or it is a
    /// [secret](Self::forbid_telling), as a shameful deed of their own or of a dear friend is.
    pub fn tell(&mut self, speaker: NpcId, listener: NpcId, remark: Remark) -> Result<bool, Stale> {
        recorded!(self.tell(speaker, listener, remark));
        self.mind(speaker).and(self.mind(listener))?;
        let (topic, telling) = match remark {
            _ if speaker == listener => return Ok(false),
            Remark::Greeting => {
                self.activate(listener)?;
                self.with_thinker(speaker, |mind| mind.greet(listener))?;
                return self.stop_listening(listener, speaker).map(|()| true);
            }
            Remark::Event(event) => {
                self.event(event)?;
                let was_told = self.with_thinker(speaker, |mind| mind.tell_of(listener, event))?;
                return self.stop_listening(listener, speaker).map(|()| was_told);
            }
            Remark::Confidence(event) | Remark::Revelation(event) => {
                self.event(event)?;
                let in_confidence = remark == Remark::Confidence(event);
                let was_told = self
                    .with_thinker(speaker, |mind| mind.disclose(listener, event, in_confidence))?;
                return self.stop_listening(listener, speaker).map(|()| was_told);
            }
            Remark::Knowledge(kind) => {
                self.concept_key(kind).ok_or(Stale::Concept(kind))?;
                (kind, Some(self.with_thinker(speaker, |mind| mind.knowledge_of(kind))?))
            }
            Remark::Whereabouts(thing, at) => {
                let looks = self.locate(thing)?.seen.looks;
                self.check_entity(at.into())?;
                (looks.kind, Some(Telling::of_sighting(self.now, thing, looks, at)))
            }
            Remark::Snub => (Concept::PERSON, None),
        };
        self.say_for_game(listener, Percept::Answer { from: speaker, topic, telling })?;
        Ok(true)
    }
}

//! One character saying something to another because the game says so: a player, as a rule.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, EventId, Holder, NpcId, ThingId};
use townsfolk_memory::Telling;
use townsfolk_mind::Percept;
use townsfolk_scheduler::Urgency;

use crate::step::TICK;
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
}

impl World {
    /// `speaker` says this to `listener`, who weighs it by what they make of them, and stops waiting for an
    /// answer. An event is known at once, and the rest after the next step. Whether the two are near enough
    /// is for the game to judge.
    ///
    /// False if there was nothing to tell: they do not know of the event, or it is a
    /// [secret](Self::forbid_telling), as a shameful deed of their own is.
    pub fn tell(&mut self, speaker: NpcId, listener: NpcId, remark: Remark) -> Result<bool, Stale> {
        recorded!(self.tell(speaker, listener, remark));
        self.character(speaker).and(self.character(listener))?;
        let (topic, telling) = match remark {
            _ if speaker == listener => return Ok(false),
            Remark::Greeting => {
                self.rouse(listener)?;
                self.with_mind(speaker, |mind| mind.greet(listener))?;
                return self.stop_listening(listener, speaker).map(|()| true);
            }
            Remark::Event(event) => {
                self.event(event)?;
                let was_told = self.with_mind(speaker, |mind| mind.tell_of(listener, event))?;
                return self.stop_listening(listener, speaker).map(|()| was_told);
            }
            Remark::Knowledge(kind) => {
                self.concept_key(kind).ok_or(Stale::Concept(kind))?;
                (kind, Some(self.with_mind(speaker, |mind| mind.knowledge_of(kind))?))
            }
            Remark::Whereabouts(thing, at) => {
                let looks = self.locate(thing)?.seen.looks;
                self.check_entity(at.into())?;
                (looks.kind, Some(Telling::of_sighting(self.now(), thing, looks, at)))
            }
            Remark::Snub => (Concept::PERSON, None),
        };
        self.rouse(listener)?;
        self.say_to(listener, Percept::Answer { from: speaker, topic, telling }, self.now());
        Ok(true)
    }

    /// If `npc` is waiting for `who` to answer, has them get on.
    pub(crate) fn stop_listening(&mut self, npc: NpcId, who: NpcId) -> Result<(), Stale> {
        if self.tenant(npc)?.awake().is_some_and(|character| character.mind.is_listening_to(who)) {
            self.awake_mut(npc)?.mind.break_off();
            self.wake(npc, self.now() + TICK, self.urgency(npc, Urgency::Prompt)?);
        }
        Ok(())
    }
}

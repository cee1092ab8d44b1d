//! Characters whom the game moves: intents out, outcomes in.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, Failure, GameTime, NpcId, Outcome};
use townsfolk_scheduler::Urgency;

use crate::{Stale, World};

/// Who carries out a character's actions. Their mind is the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// The game does. It reads their [`Intent`]s, and reports how each ended.
    Driven,
    /// The world does, coarsely: a walk takes its route's time. Everyone starts this way.
    OffScreen,
    /// No one does. They cost no time, are first out of RAM under a memory budget, are not seen or met, and keep to
    /// their routine. A look at them catches up a copy. A call that changes their mind, or hands them
    /// something, catches them up and leaves them off-screen.
    Dormant,
}

/// An action that a driven character wants of the game. It replaces any earlier one of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intent {
    /// What to [report](World::report) it by.
    pub id: IntentId,
    /// Who wants it.
    pub npc: NpcId,
    /// What they want.
    pub action: Action,
    /// When it would end off-screen. The game may take longer or less long.
    pub ends: GameTime,
}

/// An [`Intent`]. The handle survives saving and loading, and goes stale when the intent ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct IntentId {
    npc: NpcId,
    serial: u32,
}

impl World {
    /// Hands `npc` to the game or back to the world, also in the middle of an action.
    ///
    /// The game is given that action as an intent after the next step. The world finishes it when
    /// it would have anyway. Going dormant drops it.
    pub fn set_control(&mut self, npc: NpcId, control: Control) -> Result<(), Stale> {
        if control == Control::Dormant {
            return self.lull(npc);
        }
        self.rouse(npc)?;
        let driven = control == Control::Driven;
        let body = self.body_mut(npc)?;
        if std::mem::replace(&mut body.driven, driven) == driven {
            return Ok(());
        }
        if let Some(Action::Go { place }) = body
            .doing()
            .filter(|doing| !driven && doing.verdict.is_none())
            .map(|doing| doing.action)
        {
            // The game may have known a way that the stage does not.
            let (from, now) = (body.place(), self.now());
            if self.frozen.atlas.travel_time(from, place).is_none() {
                self.body_mut(npc)?.conclude(Outcome::Failed(Failure::NoRoute), now);
            }
        }
        let body = self.body(npc)?;
        // With no action under way they are about to think, or are waiting for an answer.
        let due = if body.doing().is_some() { body.due() } else { Some(self.now()) };
        if let Some(due) = due {
            self.wake(
                npc,
                due.max(self.now()),
                if driven { Urgency::Pressing } else { Urgency::Routine },
            );
        }
        if driven {
            self.outbox.unannounced.push(npc);
        }
        Ok(())
    }

    /// Who carries out `npc`'s actions.
    pub fn control(&self, npc: NpcId) -> Result<Control, Stale> {
        Ok(match self.tenant(npc)?.awake() {
            None => Control::Dormant,
            Some(_) if self.body(npc)?.driven => Control::Driven,
            Some(_) => Control::OffScreen,
        })
    }

    /// What driven characters have newly set out to do, as of the last step.
    ///
    /// Each intent is listed once, and again after the first step of a loaded world if it was
    /// still open when saved.
    pub fn intents(&self) -> &[Intent] {
        &self.outbox.intents
    }

    /// Says how an intent ended. The character learns of it in the next step.
    ///
    /// `Done` also takes effect in the world then: they arrive, or the thing changes hands. If it
    /// cannot, because someone else got there first, they learn that it failed.
    pub fn report(&mut self, intent: IntentId, outcome: Outcome) -> Result<(), Stale> {
        let now = self.now();
        self.tenant(intent.npc)?;
        self.open_intent(intent.npc)
            .filter(|open| open.id == intent)
            .ok_or(Stale::Intent(intent))?;
        self.body_mut(intent.npc)?.conclude(outcome, now);
        self.wake(intent.npc, now, Urgency::Pressing);
        Ok(())
    }

    /// The intent of `npc`'s that the game has yet to answer.
    pub(crate) fn open_intent(&self, npc: NpcId) -> Option<Intent> {
        let body = self.is_awake(npc).then(|| self.body(npc))?.ok().filter(|body| body.driven)?;
        let doing = body.doing().filter(|doing| doing.verdict.is_none())?;
        Some(Intent {
            id: IntentId { npc, serial: doing.serial },
            npc,
            action: doing.action,
            ends: doing.ends,
        })
    }
}

//! Characters whom the game moves: intents out, outcomes in.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, Failure, GameTime, NpcId, Outcome, PlaceId};
use townsfolk_scheduler::Urgency;
use townsfolk_stage::CurrentAction;

use crate::{Stale, World};

/// Who carries out a character's actions. Their mind is the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// The game does. It reads their [`Intent`]s, and reports how each ended.
    Driven,
    /// The world does, coarsely: a walk takes its route's time. Everyone starts this way.
    OffScreen,
    /// No one does. They cost no time, are first out of RAM under a memory budget, are not seen or met,
    /// and are taken to keep to their routine. A look at them catches up a copy. A call that changes
    /// their mind, or hands them something, catches them up and leaves them off-screen, or if they
    /// were a player, a player.
    Dormant,
    /// A player does, and decides them too. They notice and remember, are seen, asked and talked about,
    /// and never have an intent. All that befalls them is in the [news](World::news).
    Player,
    /// The world does, a [stride](World::set_stride) of days at a time. They take no actions, and are not seen or met. They run
    /// into others who are at this level, and so gossip, quarrel, marry and grow old, at a small share of the cost.
    History,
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

impl IntentId {
    /// The handle as a number, to keep in a game's own save. It is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.npc.to_bits()) << 32 | u64::from(self.serial)
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from, if one could have.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { npc: NpcId::from_bits((bits >> 32) as u32)?, serial: bits as u32 })
    }
}

impl World {
    /// Hands `npc` to the game or back to the world, also in the middle of an action.
    ///
    /// The game is given that action as an intent after the next step. The world finishes it when
    /// it would have anyway. Going dormant drops it.
    pub fn set_control(&mut self, npc: NpcId, control: Control) -> Result<(), Stale> {
        recorded!(self.set_control(npc, control));
        if self.control(npc)? == control {
            return Ok(());
        }
        if self.is_in_history(npc) {
            self.set_in_history(npc, false)?;
        }
        if control == Control::Dormant {
            return self.make_dormant(npc);
        }
        if !self.npcs.is_awake(npc) {
            self.fetch_to_wake(npc)?;
            self.catch_up_commitments(npc)?;
        }
        self.activate(npc)?;
        if control == Control::History {
            return self.set_in_history(npc, true);
        }
        self.commitments.review_by(npc, self.now);
        let (driven, player) = (control != Control::OffScreen, control == Control::Player);
        let (stage, stage_context) = self.stage_mut(self.npcs.settlement_of(npc)?)?;
        let body = stage.body_mut(npc).ok_or(Stale::Npc(npc))?;
        body.set_driven(driven, &stage_context);
        let (place, was_player) = (body.place(), std::mem::replace(&mut body.player, player));
        if let Some(CurrentAction { action: Action::Go { place: goal }, verdict: None, .. }) =
            body.doing()
            && !driven
            && stage_context.map.travel_time(place, goal).is_none()
        {
            // The game knew a way that the stage does not.
            body.conclude(Outcome::Failed(Failure::NoRoute), stage_context.now);
        }
        if player || was_player {
            stage.reset(npc, place);
            self.npcs.awake_mut(npc)?.mind_mut().start_afresh();
            self.npcs.set_player(npc, player);
            self.put_again_to(npc)?;
        }
        // With no action under way they are about to think, or are waiting for an answer.
        let (body, now) = (self.body(npc)?, self.now);
        if let Some(due) = body.doing().map_or(Some(now), |_| body.due()) {
            self.think_by(npc, due.max(now), Urgency::Routine)?;
        }
        if driven {
            self.news.announce(npc);
        }
        Ok(())
    }

    /// Who carries out `npc`'s actions.
    pub fn control(&self, npc: NpcId) -> Result<Control, Stale> {
        Ok(match self.npcs.state(npc)?.awake() {
            None => Control::Dormant,
            Some(_) if self.npcs.players().contains(&npc) => Control::Player,
            Some(_) if self.body(npc)?.is_driven() => Control::Driven,
            Some(_) if self.is_in_history(npc) => Control::History,
            Some(_) => Control::OffScreen,
        })
    }

    /// How long past its [`ends`](Intent::ends) an intent is waited for, or with `None`, for ever. It then
    /// fails as [`Failure::TimedOut`], which is in the news. An hour by default; it applies to later intents.
    pub fn set_patience(&mut self, patience: Option<GameTime>) {
        recorded!(self.set_patience(patience));
        self.places.map_mut().set_patience(patience);
    }

    /// Puts `npc` at `place` at once, which is how a player gets about. Any action is interrupted, and they
    /// look round. If they are dormant, this wakes them. Their off-screen [followers](Self::followers) come too.
    pub fn move_to(&mut self, npc: NpcId, place: PlaceId) -> Result<(), Stale> {
        recorded!(self.move_to(npc, place));
        self.places.map().place(place)?;
        self.fetch_settlement(place.settlement())?;
        self.followers(npc)?.try_for_each(|follower| self.mind(follower).map(drop))?;
        self.mind_mut(npc)?.break_off();
        if let Some(body) = self.stage_mut(self.npcs.settlement_of(npc)?)?.0.withdraw(npc, place) {
            self.arrive(npc, body)?;
        }
        self.commitments.review_by(npc, self.now);
        self.think_by(npc, self.now, Urgency::Routine)?;
        self.with_thinker(npc, |mind| mind.arrive())?;
        self.find_traces(npc)?;
        self.bring_followers(npc)
    }

    /// What driven characters have newly set out to do, as of the last step.
    ///
    /// Each intent is listed once, and again after the first step of a loaded world if it was
    /// still open when saved.
    pub fn intents(&self) -> &[Intent] {
        self.news.intents()
    }

    /// Says how an intent ended. The character learns of it in the next step.
    ///
    /// `Done` also takes effect in the world then: they arrive, or the thing changes hands. If it
    /// cannot, because someone else got there first, they learn that it failed.
    pub fn report(&mut self, intent: IntentId, outcome: Outcome) -> Result<(), Stale> {
        recorded!(self.report(intent, outcome));
        let now = self.now;
        self.npcs.state(intent.npc)?;
        self.open_intent(intent.npc)
            .filter(|open| open.id == intent)
            .ok_or(Stale::Intent(intent))?;
        self.body_mut(intent.npc)?.conclude(outcome, now);
        self.think_by(intent.npc, now, Urgency::Pressing)
    }

    /// The intent of `npc`'s that the game has yet to answer, if there is one. The world can withdraw an
    /// intent without giving another, as when the one that it was about dies.
    pub fn open_intent(&self, npc: NpcId) -> Option<Intent> {
        let body = self
            .npcs
            .is_awake(npc)
            .then(|| self.body(npc))?
            .ok()
            .filter(|body| body.is_driven())?;
        let doing = body.doing().filter(|doing| doing.verdict.is_none())?;
        Some(Intent {
            id: IntentId { npc, serial: doing.serial },
            npc,
            action: doing.action,
            ends: doing.ends,
        })
    }
}

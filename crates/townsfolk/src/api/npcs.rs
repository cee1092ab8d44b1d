//! Adding, finding, moving and removing characters.

use townsfolk_core::{Action, Failure, NpcId, Outcome, PlaceId, SettlementId};
use townsfolk_mind::Identity;
use townsfolk_scheduler::Urgency;
use townsfolk_stage::Body;

use crate::defs::populate::Populator;
use crate::npcs::NpcState;
use crate::world::step::TICK;
use crate::{
    ClosedBy, Commitment, Control, NewsKind, NpcDef, OrderEnd, Risk, SpawnError, Stale, World,
};

/// A character, as they are now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NpcInfo<'a> {
    /// Their handle.
    pub id: NpcId,
    /// What content and commands call them. It is unique.
    pub key: &'a str,
    /// What people call them.
    pub name: &'a str,
    /// The key of their archetype.
    pub archetype: &'a str,
    /// Where they sleep.
    pub home: PlaceId,
    /// Where they work.
    pub work: PlaceId,
    /// Where they are, or where they set out from.
    pub place: PlaceId,
    /// The coins in their purse.
    pub coins: u32,
    /// Who carries out their actions.
    pub control: Control,
    /// The task that they have set out to do.
    pub goal: Option<&'a str>,
    /// What they are doing about it.
    pub action: Option<Action>,
}

impl World {
    /// Adds a character, off-screen and at home. They first think in the next step.
    pub fn spawn(&mut self, def: NpcDef) -> Result<NpcId, SpawnError> {
        recorded!(self.spawn(def));
        if def.key().is_empty() {
            return Err(SpawnError::EmptyKey);
        } else if self.is_key_taken(def.key()) {
            return Err(SpawnError::KeyTaken(def.key().to_owned()));
        }
        let is_player = def.is_player();
        let newcomer = def.into_newcomer(&self.defs, &self.places, &self.events, &mut self.npcs)?;
        let id = newcomer.identity.id;
        self.populator().move_in(newcomer, [])?;
        if is_player {
            self.set_control(id, Control::Player)?;
        }
        Ok(id)
    }

    /// Has a character die. What only they knew is lost, but they stay remembered and spoken of, and
    /// every tie stays. No one knows of it, unless they learn of an event of a `fatal` kind.
    ///
    /// What they carried is left where they were, what they owned is no one's, and their quests are
    /// withdrawn. So is any intent that was about them, and whatever they said that has yet to be taken in.
    /// Calls that need their mind or body then give [`Stale::Dead`].
    ///
    /// If content has a life cycle, their heir gets their coins and things within a month.
    ///
    /// An event of a `fatal` kind kills its victim itself. A game may still follow it with this call.
    pub fn kill(&mut self, npc: NpcId) -> Result<(), Stale> {
        recorded!(self.kill(npc));
        if self.npcs.confirm_death(npc) { Ok(()) } else { self.bury(npc, true) }
    }

    /// Takes a character out of the world as if they had never been, living or dead: out of everyone's
    /// memory, and out of every tie and belief about ties. Otherwise it is as [`kill`](Self::kill).
    pub fn despawn(&mut self, npc: NpcId) -> Result<(), Stale> {
        recorded!(self.despawn(npc));
        self.society.holders_of(npc.into()).map_err(Stale::of_ties(npc))?;
        if !self.is_dead(npc) {
            self.bury(npc, true)?;
        }
        self.npcs.remove_grave(npc);
        self.lives.remove(npc);
        self.variables.remove_holder(npc.into());
        self.game_ids.remove(npc.into());
        self.society.remove(npc).map_err(Stale::of_ties(npc))
    }

    /// Whether `npc` has died or has left for good, and has not since been despawned. [`life`](Self::life) says which.
    pub fn is_dead(&self, npc: NpcId) -> bool {
        self.npcs.is_dead(npc)
    }

    /// The living character with this key.
    ///
    /// Here and in every other call that takes a key, letter case, Unicode form and the kind of space do not
    /// matter. If a world has two keys that differ only so, each is found by its exact spelling.
    pub fn find_npc(&self, key: &str) -> Option<NpcId> {
        self.npcs.find(key)
    }

    /// Every living person who is not a player. Until someone is despawned this is the order of creation,
    /// first settlement first.
    pub fn npcs(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.creatures(false)
    }

    /// Every living animal. They are characters too, but are not among [`npcs`](Self::npcs).
    pub fn animals(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.creatures(true)
    }

    /// Those who are under [`Control::Player`].
    pub fn players(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.npcs.players().iter().filter_map(|npc| self.npc(*npc).ok())
    }

    /// One character. Nothing is paged in for this. Someone dormant has the goal and the place that
    /// their routine gives them.
    pub fn npc(&self, npc: NpcId) -> Result<NpcInfo<'_>, Stale> {
        let (state, rules) = (self.npcs.state(npc)?, self.defs.rules());
        let (coins, goal, action) = match state {
            NpcState::Awake(character) => {
                let body = self.body(npc)?;
                (body.coins, character.mind().goal(rules), body.doing().map(|doing| doing.action))
            }
            NpcState::Dormant(dormant) => {
                let dormancy = dormant.dormancy();
                (dormancy.coins, dormancy.span(&self.defs, self.now).goal(), None)
            }
        };
        let Identity { archetype, home, work, .. } = state.identity();
        Ok(NpcInfo {
            id: npc,
            key: state.key(),
            name: state.name(),
            archetype: rules.archetype(archetype).map_or("", |archetype| &archetype.key),
            home,
            work,
            place: self.place_of(npc)?,
            coins,
            control: self.control(npc)?,
            goal,
            action,
        })
    }

    /// Where `npc` is, or set out from, or if they are dormant, is taken to be. It reads nothing.
    pub(crate) fn place_of(&self, npc: NpcId) -> Result<PlaceId, Stale> {
        match self.npcs.state(npc)?.dormancy() {
            Some(dormancy) => Ok(dormancy.place_at(&self.defs, self.now)),
            None => Ok(self.body(npc)?.place()),
        }
    }

    fn creatures(&self, animal: bool) -> impl Iterator<Item = NpcInfo<'_>> {
        let is_listed = move |npc: &NpcId| {
            self.npcs.is_animal(*npc) == animal && !self.npcs.players().contains(npc)
        };
        self.npcs.roster().iter().filter(is_listed).filter_map(|npc| self.npc(npc).ok())
    }

    pub(crate) fn populator(&mut self) -> Populator<'_> {
        Populator {
            defs: &self.defs,
            now: self.now,
            npcs: &mut self.npcs,
            places: &mut self.places,
            events: &mut self.events,
            society: &mut self.society,
            membership_rules: &mut self.membership_rules,
            timers: &mut self.timers,
            variables: &mut self.variables,
            lives: &mut self.lives,
            paging: &self.paging,
        }
    }

    /// Takes a traveller, whose `body` has left its stage, into the settlement that it has reached.
    pub(crate) fn arrive(&mut self, npc: NpcId, body: Body) -> Result<(), Stale> {
        let (from, to) = (self.npcs.settlement_of(npc)?, body.place().settlement());
        self.places.add_body(npc, body)?;
        self.npcs.move_to(npc, to);
        if from != to {
            self.events.move_npc(npc, from, to)?;
            self.timers.transfer(npc.slot() as u32, from.0, to.0);
        }
        self.archive_if_idle(from)
    }

    /// A fatal event kills its `victim`, unless they are dead already.
    pub(crate) fn slay(&mut self, victim: NpcId, by: Option<NpcId>) -> Result<(), Stale> {
        if self.is_dead(victim) {
            return Ok(());
        }
        by.into_iter().for_each(|by| self.emit(victim, NewsKind::Slain { by }));
        self.bury(victim, false)
    }

    /// Takes someone living out of each set. The death is `confirmed` if the game asked for it.
    pub(crate) fn bury(&mut self, npc: NpcId, confirmed: bool) -> Result<(), Stale> {
        let settlement = self.npcs.settlement_of(npc)?;
        self.mind_mut(npc)?;
        self.end_dealings_with(npc, settlement)?;
        self.abandon_exchanges(|exchange| exchange.parties().any(|party| party == npc))?;

        for quest in self.quests.remove_npc(npc) {
            self.emit(npc, NewsKind::QuestClosed { quest, by: ClosedBy::Despawn });
        }
        for missed in self.commitments.remove_npc(npc) {
            self.emit(npc, NewsKind::Missed(Commitment { risk: Some(Risk::Dead), ..missed }));
        }
        for order in self.orders.remove_npc(npc) {
            self.emit(npc, NewsKind::OrderEnded { order, end: OrderEnd::Died });
        }
        self.close_life(npc)?;
        self.variables.remove_reader(npc);
        self.events.remove_npc(npc, settlement, self.now)?;
        self.timers.cancel(settlement.0, npc.slot() as u32);
        self.society.bury(npc).map_err(Stale::of_ties(npc))?;
        let (stage, stage_context) = self.stage_mut(settlement)?;
        stage.remove(npc, &stage_context);
        self.npcs.bury(npc, confirmed)?;

        self.archive_if_idle(settlement)
    }

    /// Has all in `settlement` who are talking to the `dead`, or about to, find that they are not there.
    fn end_dealings_with(&mut self, dead: NpcId, settlement: SettlementId) -> Result<(), Stale> {
        let now = self.now;
        for npc in self.places.everyone_in(settlement)? {
            let doing = self.body(npc)?.doing().filter(|doing| doing.verdict.is_none());
            if doing.is_some_and(|doing| doing.action.person() == Some(dead)) {
                self.body_mut(npc)?.conclude(Outcome::Failed(Failure::NotThere), now);
                self.think_by(npc, now + TICK, Urgency::Prompt)?;
            }
            self.stop_listening(npc, dead)?;
        }
        Ok(())
    }
}

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Failure, Gender, NpcId, Outcome, PlaceId, SettlementId};
use townsfolk_memory::Memory;
use townsfolk_mind::{ArchetypeId, Disposition, Identity, Mind, Prior};
use townsfolk_scheduler::Urgency;
use townsfolk_social::SocialParams;
use townsfolk_stage::Body;

use crate::character::{Character, Resident, Tenant};
use crate::paging::Owner;
use crate::step::TICK;
use crate::world::Grave;
use crate::{Control, NewsKind, SpawnError, Stale, World};

/// Creates a character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NpcDef {
    key: String,
    /// `None` for a player.
    archetype: Option<String>,
    name: Option<String>,
    home: PlaceId,
    work: Option<PlaceId>,
    coins: Option<u32>,
    stranger: bool,
    gender: Gender,
}
impl NpcDef {
    /// A character who is known by the unique `key`, and lives as the content's `archetype` does.
    pub fn new(key: impl Into<String>, archetype: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            archetype: Some(archetype.into()),
            name: None,
            home: PlaceId::default(),
            work: None,
            coins: None,
            stranger: false,
            gender: Gender::Unspecified,
        }
    }

    /// A player, who is known by the unique `key`: a [stranger](Self::stranger) with no routine, needs
    /// or roles, under [`Control::Player`].
    pub fn player(key: impl Into<String>) -> Self {
        Self { archetype: None, ..Self::new(key, "").stranger() }
    }

    /// What people call them. By default, their key.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// How a language that has grammatical gender speaks of them.
    pub fn gender(self, gender: Gender) -> Self {
        Self { gender, ..self }
    }

    /// Where they sleep, and where they appear. By default, the world's first place.
    pub fn home(self, home: PlaceId) -> Self {
        Self { home, ..self }
    }

    /// Where they work. By default, the first place in their settlement that suits their archetype.
    pub fn work(self, work: PlaceId) -> Self {
        Self { work: Some(work), ..self }
    }

    /// The coins in their purse. By default, their archetype's.
    pub fn coins(self, coins: u32) -> Self {
        Self { coins: Some(coins), ..self }
    }

    /// Starts them with no memories and in no group, rather than with what everyone in their
    /// settlement knows, and in the groups of their settlement, trade and home.
    pub fn stranger(self) -> Self {
        Self { stranger: true, ..self }
    }
}

/// A character who has an id, and is otherwise ready to move in.
pub(crate) struct Newcomer {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) identity: Identity,
    pub(crate) coins: u32,
    pub(crate) memory: Memory,
    pub(crate) social: SocialParams,
    pub(crate) disposition: Disposition,
    pub(crate) stranger: bool,
}

impl World {
    /// Adds a character, off-screen and at home. They first think in the next step.
    pub fn spawn(&mut self, def: NpcDef) -> Result<NpcId, SpawnError> {
        recorded!(self.spawn(def));
        let NpcDef { key, archetype, name, home, work, coins, stranger, gender } = def;
        if key.is_empty() {
            return Err(SpawnError::EmptyKey);
        } else if self.is_key_taken(&key) {
            return Err(SpawnError::KeyTaken(key));
        }
        let (frozen, is_player) = (&*self.frozen, archetype.is_none());
        let find = |key: String| {
            frozen.rules.find_archetype(&key).ok_or(SpawnError::UnknownArchetype(key))
        };
        let (archetype, usual) = archetype.map(find).transpose()?.unzip();
        let archetype = archetype.unwrap_or(ArchetypeId::NONE);
        // Content has checked its parameters.
        let memory = usual.and_then(|usual| Memory::new(usual.memory).ok()).unwrap_or_default();
        let kinds = frozen.atlas.places(home.settlement()).map(|(_, place)| place.kind);
        let work =
            work.or_else(|| Some(usual?.workplace(home, kinds, &frozen.catalog))).unwrap_or(home);
        let coins = coins.or(usual.map(|usual| usual.coins)).unwrap_or(0);
        let (social, disposition) =
            usual.map(|usual| (usual.social, usual.disposition.clone())).unwrap_or_default();
        self.place_def(home).and(self.place_def(work))?;
        self.stage(home.settlement())?;

        let id = Arc::make_mut(&mut self.frozen).roster.enrol().ok_or(SpawnError::Full)?;
        let (name, identity) =
            (name.unwrap_or_else(|| key.clone()), Identity { id, archetype, home, work, gender });
        self.move_in(
            Newcomer { key, name, identity, coins, memory, social, disposition, stranger },
            [],
        );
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
    /// An event of a `fatal` kind kills its victim itself. A game may still follow it with this call.
    pub fn kill(&mut self, npc: NpcId) -> Result<(), Stale> {
        recorded!(self.kill(npc));
        match self.ledger.graves.get_mut(&npc) {
            Some(grave) if !grave.confirmed => {
                grave.confirmed = true;
                Ok(())
            }
            _ => self.bury(npc, true),
        }
    }

    /// A fatal event kills its `victim`, unless they are dead already.
    pub(crate) fn slay(&mut self, victim: NpcId, by: Option<NpcId>) -> Result<(), Stale> {
        if self.is_dead(victim) {
            return Ok(());
        }
        by.into_iter().for_each(|by| self.emit(victim, NewsKind::Slain { by }));
        self.bury(victim, false)
    }

    fn bury(&mut self, npc: NpcId, confirmed: bool) -> Result<(), Stale> {
        let settlement = self.settlement_of(npc)?;
        self.character_mut(npc)?;
        self.withdraw_quests(npc);
        self.abandon_all(npc);
        self.players.remove(&npc);
        self.end_dealings_with(npc, settlement)?;
        self.drop_holds(npc)?;
        self.animals -= usize::from(self.body(npc)?.animal);
        let (stage, setting) = self.stage_mut(settlement)?;
        stage.remove(npc, &setting);
        if let Some(Tenant::Awake(character)) = self.residents.slot(npc.slot()).tenant.take() {
            let Character { key, name, mind, .. } = Arc::unwrap_or_clone(character);
            self.keys.remove(&key, npc.slot() as u32);
            self.buried.insert(key.to_string(), npc);
            let (key, name, gender) = (key.into(), name.into(), mind.identity().gender);
            self.ledger.graves.insert(npc, Grave { key, name, gender, confirmed });
        }
        self.note_leaving(settlement);
        self.ledger.timers.cancel(npc.slot() as u32);
        Arc::make_mut(&mut self.frozen).roster.bury(npc);
        self.society.bury(npc).map_err(Stale::of_ties(npc))
    }

    /// Takes a character out of the world as if they had never been, living or dead: out of everyone's
    /// memory, and out of every tie and belief about ties. Otherwise it is as [`kill`](Self::kill).
    pub fn despawn(&mut self, npc: NpcId) -> Result<(), Stale> {
        recorded!(self.despawn(npc));
        self.society.holders_of(npc.into()).map_err(Stale::of_ties(npc))?;
        if !self.is_dead(npc) {
            self.kill(npc)?;
        }
        self.ledger.graves.remove(&npc).and_then(|grave| self.buried.remove(&grave.key));
        Arc::make_mut(&mut self.frozen).roster.strike_off(npc);
        self.clear_game_id(npc.into());
        self.society.remove(npc).map_err(Stale::of_ties(npc))
    }

    /// Whether `npc` has been [killed](Self::kill), and not since despawned.
    pub fn is_dead(&self, npc: NpcId) -> bool {
        self.ledger.graves.contains_key(&npc)
    }

    /// Has all in `settlement` who are talking to the `dead`, or about to, find that they are not there.
    fn end_dealings_with(&mut self, dead: NpcId, settlement: SettlementId) -> Result<(), Stale> {
        let now = self.now();
        for npc in self.present_in(settlement)? {
            let doing = self.body(npc)?.doing().filter(|doing| doing.verdict.is_none());
            if doing.is_some_and(|doing| doing.action.person() == Some(dead)) {
                self.body_mut(npc)?.conclude(Outcome::Failed(Failure::NotThere), now);
                self.wake(npc, now + TICK, self.urgency(npc, Urgency::Prompt)?);
            }
            self.stop_listening(npc, dead)?;
        }
        Ok(())
    }

    pub(crate) fn move_in(&mut self, newcomer: Newcomer, priors: impl IntoIterator<Item = Prior>) {
        let Newcomer { key, name, identity, coins, memory, social, disposition, stranger } =
            newcomer;
        let animal = self
            .frozen
            .rules
            .archetype(identity.archetype)
            .is_some_and(|archetype| archetype.animal);
        let Identity { id, home, .. } = identity;
        let settlement = home.settlement();
        let layout = self
            .frozen
            .atlas
            .sites()
            .get(settlement.index())
            .map(|site| site.layout)
            .filter(|_| !stranger);
        let lore = layout
            .and_then(|layout| self.frozen.lore.get(usize::from(layout)))
            .into_iter()
            .flatten();
        let mind = Mind::new(
            identity,
            memory,
            disposition.heart(&self.frozen.rules.nature, id, self.now()),
            lore.filter_map(|prior| prior.localised(layout?, settlement)).chain(priors),
            self.now(),
        );

        let mut body = Body::new(home, coins);
        body.animal = animal;
        self.animals += usize::from(animal);
        self.enter_stage(id, body);
        self.keys.insert(&key, id.slot() as u32);
        self.enter_society(identity, social, stranger || animal);
        let (key, name) = (key.into(), name.into());
        let character = Character { key, name, mind, watched: false, blobs: Vec::new() };
        *self.residents.slot(id.slot()) = Resident {
            settlement,
            tenant: Some(Tenant::Awake(Arc::new(character))),
            ..Resident::default()
        };
        self.paging.note(Owner::Npc(id));
        self.wake(id, self.now(), Urgency::Routine);
    }

    /// Takes a traveller into the settlement that they have reached.
    pub(crate) fn land(&mut self, npc: NpcId, body: Body) {
        let settlement = body.place().settlement();
        body.carried().iter().for_each(|thing| self.note_export(thing.id(), settlement));
        let left = std::mem::replace(&mut self.residents.slot(npc.slot()).settlement, settlement);
        self.enter_stage(npc, body);
        self.note_leaving(left);
    }

    /// The caller has read that stage, so it is in RAM.
    fn enter_stage(&mut self, npc: NpcId, body: Body) {
        if let Ok((stage, _)) = self.stage_mut(body.place().settlement()) {
            stage.enter(npc, body);
        }
    }
}

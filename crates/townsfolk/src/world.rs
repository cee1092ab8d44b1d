use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use townsfolk_core::{
    Catalog, GameTime, Gender, GroupId, KeyIndex, NpcId, Paged, PlaceId, Roster, SettlementId,
    Subject, ThingId, View,
};
use townsfolk_memory::Accounts;
use townsfolk_mind::{Charter, Percept, Prior, Rules, Situation, Witness};
use townsfolk_scheduler::{Timers, Urgency};
use townsfolk_social::{Customs, Society};
use townsfolk_stage::{Atlas, Body, Direction, PlaceDef, Setting, Stage};

use crate::agenda::Agenda;
use crate::annals::Annals;
use crate::character::{Resident, Tenant};
use crate::chronicle::Chronicle;
use crate::news::Outbox;
use crate::paging::{Owner, Paging};
use crate::quest::Board;
use crate::recording::Tape;
use crate::save::SaveQueue;
use crate::step::Workshop;
use crate::table::Table;
use crate::{CueError, Stale};

/// A population of characters, and the places and things that they live among.
///
/// Plain data goes in, [`step`](Self::step) advances time, and plain data comes out. The same seed
/// and the same calls give the same world, whatever the number of threads and wherever it was
/// saved and loaded. Nothing that takes `&self` has any effect on it.
pub struct World {
    pub(crate) frozen: Arc<Frozen>,
    pub(crate) ledger: Ledger,
    /// By the slot of their id.
    pub(crate) residents: Table<Resident>,
    /// By settlement. One that has anyone awake on it is always in RAM.
    pub(crate) stages: Table<Paged<Stage>>,
    /// Everyone's ties. A mind is only ever lent its own.
    pub(crate) society: Society,

    // The rest is not saved: it is rebuilt on loading, or belongs to one run.
    /// The slots of the living.
    pub(crate) keys: KeyIndex,
    /// How many of those are animals.
    pub(crate) animals: usize,
    /// The keys of the dead.
    pub(crate) buried: BTreeMap<String, NpcId>,
    /// Pairs of a settlement, and another to which things made in it have been carried.
    pub(crate) exports: BTreeSet<(SettlementId, SettlementId)>,
    pub(crate) players: BTreeSet<NpcId>,
    /// The ledger's game ids, the other way round.
    pub(crate) by_game_id: BTreeMap<u64, Subject>,
    pub(crate) tape: Option<Tape>,
    pub(crate) outbox: Outbox,
    pub(crate) workshop: Workshop,
    pub(crate) paging: Paging,
    pub(crate) saves: SaveQueue,
    #[cfg(feature = "speech")]
    pub(crate) phrasebook: std::sync::OnceLock<crate::phrasebook::Phrasebook>,
}

/// What every job reads. It changes only while no job holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frozen {
    pub(crate) seed: u64,
    pub(crate) catalog: Catalog,
    pub(crate) rules: Rules,
    pub(crate) atlas: Atlas,
    pub(crate) direction: Direction,
    pub(crate) roster: Roster,
    /// For each layout, what everyone who lives in it knows.
    pub(crate) lore: Vec<Vec<Prior>>,
    /// For each settlement, the groups that its people belong to without being named.
    pub(crate) charters: Vec<Vec<(GroupId, Charter)>>,
    /// The versions of events that are held, and not shelved. A step's commit adds to them.
    pub(crate) accounts: Accounts,
    pub(crate) false_recall: bool,
    /// Fluent text.
    pub(crate) speech: Vec<String>,
    /// The things that content named.
    pub(crate) things: BTreeMap<String, ThingId>,
    /// The hash of the content that the world was made from.
    pub(crate) content_digest: u64,
    /// How that content makes more settlements. Bytes, since a game may build without `content`.
    pub(crate) growth: Vec<u8>,
    /// The keys of its people, things and groups, likewise.
    pub(crate) written: Vec<u8>,
}

/// What changes from step to step, and belongs to no one character or settlement.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub(crate) now: GameTime,
    pub(crate) timers: Timers,
    pub(crate) board: Board,
    pub(crate) chronicle: Chronicle,
    pub(crate) annals: Annals,
    pub(crate) graves: BTreeMap<NpcId, Grave>,
    pub(crate) agenda: Agenda,
    pub(crate) game_ids: BTreeMap<Subject, u64>,
    /// Whether the game has set `false_recall`, so that a patch leaves it alone.
    pub(crate) has_set_false_recall: bool,
}

/// What is left of someone who has died.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grave {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) gender: Gender,
    /// Whether the game has called `kill` for them, and not only had an event do it.
    pub(crate) confirmed: bool,
}

impl World {
    pub(crate) fn empty(frozen: Arc<Frozen>, ledger: Ledger, society: Society) -> Self {
        Self {
            buried: ledger.graves.iter().map(|(npc, grave)| (grave.key.clone(), *npc)).collect(),
            by_game_id: ledger.game_ids.iter().map(|(entity, id)| (*id, *entity)).collect(),
            players: BTreeSet::new(),
            tape: None,
            frozen,
            ledger,
            society,
            residents: Table::new(),
            stages: Table::new(),
            keys: KeyIndex::default(),
            animals: 0,
            exports: BTreeSet::new(),
            outbox: Outbox::default(),
            workshop: Workshop::default(),
            paging: Paging::default(),
            saves: SaveQueue::default(),
            #[cfg(feature = "speech")]
            phrasebook: Default::default(),
        }
    }

    /// The time since the world's first midnight.
    pub fn now(&self) -> GameTime {
        self.ledger.now
    }

    /// The seed that the world was made with.
    pub fn seed(&self) -> u64 {
        self.frozen.seed
    }

    /// Has steps use `threads` threads, of which the caller's is one. A world starts with one, and
    /// then starts none of its own. The number changes nothing but speed.
    pub fn set_threads(&mut self, threads: NonZeroUsize) -> io::Result<()> {
        // Not recorded: it changes no outcome.
        self.workshop.set_threads(threads)
    }

    pub(crate) fn setting(&self) -> Setting<'_> {
        self.frozen.setting(self.ledger.now)
    }

    /// Whether `npc` can be spoken of, as the dead can.
    pub(crate) fn known(&self, npc: NpcId) -> Result<(), Stale> {
        if self.frozen.roster.contains(npc) { Ok(()) } else { Err(Stale::Npc(npc)) }
    }

    /// What `npc` senses now.
    pub(crate) fn view(&self, npc: NpcId) -> Result<View, Stale> {
        let (capacity, mut view) =
            (self.character(npc)?.mind.memory().params().sensory_capacity, View::default());
        self.stage(self.settlement_of(npc)?)?.look(npc, capacity, &self.setting(), &mut view);
        Ok(view)
    }

    /// How many people are alive.
    pub(crate) fn population(&self) -> usize {
        self.keys.count() - self.animals
    }

    /// Questions `npc`'s mind.
    pub(crate) fn question<T>(
        &self,
        npc: NpcId,
        question: impl FnOnce(Witness<'_>) -> T,
    ) -> Result<T, Stale> {
        let (mind, view) = (&self.character(npc)?.mind, View::default());
        let circle = self.society.circle(npc).map_err(Stale::of_ties(npc))?;
        Ok(question(mind.witness(circle, &self.situation_of(npc, &view)?)))
    }

    /// What `npc`'s mind needs for a look into it, awake or not.
    pub(crate) fn situation_of<'a>(
        &'a self,
        npc: NpcId,
        view: &'a View,
    ) -> Result<Situation<'a>, Stale> {
        let situation = self.frozen.situation(self.society.customs(), self.now(), view);
        Ok(Situation { accounts: self.accounts_for(npc)?, ..situation })
    }

    pub(crate) fn settlement_of(&self, npc: NpcId) -> Result<SettlementId, Stale> {
        let resident = self.residents.get(npc.slot()).filter(|_| self.frozen.roster.is_alive(npc));
        resident.map(|resident| resident.settlement).ok_or_else(|| self.frozen.absence(npc))
    }

    pub(crate) fn body(&self, npc: NpcId) -> Result<&Body, Stale> {
        self.stage(self.settlement_of(npc)?)?.body(npc).ok_or(Stale::Npc(npc))
    }

    pub(crate) fn body_mut(&mut self, npc: NpcId) -> Result<&mut Body, Stale> {
        self.stage_mut(self.settlement_of(npc)?)?.0.body_mut(npc).ok_or(Stale::Npc(npc))
    }

    pub(crate) fn place_def(&self, place: PlaceId) -> Result<&PlaceDef, Stale> {
        self.frozen.atlas.place(place).ok_or(Stale::Place(place))
    }

    pub(crate) fn stage(&self, settlement: SettlementId) -> Result<&Stage, Stale> {
        Ok(self.stages.get(settlement.index()).ok_or(Stale::Settlement(settlement))?.get()?)
    }

    /// A settlement's stage, with what it needs to read.
    pub(crate) fn stage_mut(
        &mut self,
        settlement: SettlementId,
    ) -> Result<(&mut Stage, Setting<'_>), Stale> {
        let stage = self.stages.get_mut(settlement.index()).ok_or(Stale::Settlement(settlement))?;
        Ok((stage.get_mut()?, self.frozen.setting(self.ledger.now)))
    }

    /// Someone has left `settlement`, or play, and may have been the last there who was awake. Its stage is in RAM.
    pub(crate) fn note_leaving(&mut self, settlement: SettlementId) {
        if self.stage(settlement).is_ok_and(|stage| !stage.has_anyone_awake()) {
            self.shelve(settlement);
        }
        self.paging.note(Owner::Stage(settlement));
    }

    pub(crate) fn wake(&mut self, npc: NpcId, due: GameTime, urgency: Urgency) {
        self.ledger.timers.wake(npc.slot() as u32, due.as_millis(), urgency);
    }

    /// How urgent `npc`'s thinking is, if it is `usually` so for those whom no one can see.
    pub(crate) fn urgency(&self, npc: NpcId, usually: Urgency) -> Result<Urgency, Stale> {
        Ok(if self.body(npc)?.is_driven() { Urgency::Pressing } else { usually })
    }

    /// Leaves `percept` with `npc`, and has them woken for it at `due`. It ends their dormancy.
    pub(crate) fn deliver(
        &mut self,
        npc: NpcId,
        percept: Percept,
        due: GameTime,
    ) -> Result<(), CueError> {
        let urgency = self.urgency(npc, Urgency::Prompt)?;
        if !percept.is_cue() {
            // What the game says is never refused: they first take in all that is waiting.
            if !self.rouse(npc)?.mind.admits(&percept) {
                self.with_mind(npc, |mind| mind.read_all_talk())?;
            }
        } else if !self.is_awake(npc) {
            // Tried on the copy first, since a call that fails must not have woken them.
            self.character(npc)?
                .mind
                .admits(&percept)
                .then_some(())
                .ok_or(CueError::Overloaded(npc))?;
        }
        self.rouse(npc)?.mind.post(percept).map_err(|_| CueError::Overloaded(npc))?;
        if self.paging.is_active {
            self.paging.order(self.residents.slot(npc.slot()));
        }
        self.wake(npc, due, urgency);
        Ok(())
    }

    /// As [`say_to`](Self::say_to), within a step, whose budget cannot pay to empty a full inbox. False if
    /// there was no room, which the step's report counts.
    pub(crate) fn say_in_step(&mut self, npc: NpcId, percept: Percept, due: GameTime) -> bool {
        let is_full = |tenant: &Tenant| tenant.awake().is_some_and(|it| !it.mind.admits(&percept));
        let is_refused = self.tenant(npc).is_ok_and(is_full);
        if is_refused {
            self.workshop.unheard += 1;
        } else {
            self.say_to(npc, percept, due);
        }
        !is_refused
    }

    /// As [`deliver`](Self::deliver), for what one character says to another. The dead and the dormant
    /// do not hear it.
    pub(crate) fn say_to(&mut self, npc: NpcId, percept: Percept, due: GameTime) {
        if self.is_awake(npc) {
            // Only cues can overload an inbox.
            let _ = self.deliver(npc, percept, due);
        }
    }
}

impl Frozen {
    /// Why `npc` is not among the living.
    pub(crate) fn absence(&self, npc: NpcId) -> Stale {
        if self.roster.contains(npc) { Stale::Dead(npc) } else { Stale::Npc(npc) }
    }

    pub(crate) fn situation<'a>(
        &'a self,
        customs: &'a Customs,
        now: GameTime,
        view: &'a View,
    ) -> Situation<'a> {
        let Self { rules, catalog, atlas: ways, roster, accounts, false_recall, seed, .. } = self;
        Situation {
            rules,
            catalog,
            customs,
            ways,
            roster,
            accounts,
            false_recall: *false_recall,
            seed: *seed,
            now,
            view,
            report: None,
        }
    }

    pub(crate) fn setting(&self, now: GameTime) -> Setting<'_> {
        Setting {
            catalog: &self.catalog,
            atlas: &self.atlas,
            direction: &self.direction,
            roster: &self.roster,
            seed: self.seed,
            now,
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("now", &self.now())
            .field("npcs", &self.population())
            .finish_non_exhaustive()
    }
}

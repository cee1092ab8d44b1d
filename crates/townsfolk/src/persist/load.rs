//! Reading a world file, whole or as it is needed. See `docs/format.md`.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use smol_str::SmolStr;
use townsfolk_core::{GameTime, NpcId, Paged, PagingError, SettlementId, Subject};
use townsfolk_memory::Page;
use townsfolk_mind::Mind;
use townsfolk_social::Society;
use townsfolk_stage::Stage;
use townsfolk_store::{
    BlobGroup, BlockRun, FileBlocks, FormatError, Reader, Span, WorldFile,
};

use super::codec::decode;
use super::records::{NpcCard, Progress, Registers};
use super::{Owner, Paging, Sets, upgrade};
use crate::events::EventLog;
use crate::npcs::{Character, Dormant, NpcSet, NpcState, stored_page};
use crate::places::PlaceSet;

/// What a file gives.
pub(crate) struct Loaded {
    pub(crate) sets: Sets,
    pub(crate) paging: Paging,
    /// Those whom the game was driving, and who may have an intent open.
    pub(crate) driven: Vec<NpcId>,
}

struct Loader<R> {
    reader: Reader<R>,
    /// The same bytes, if blocks can be left in the file until they are wanted.
    file: Option<Arc<FileBlocks>>,
    loaded: Loaded,
    /// By slot, the bodies that have been read.
    bodies: Vec<Option<BodyNote>>,
}

/// What a character's card is checked against.
#[derive(Clone, Copy)]
struct BodyNote {
    settlement: SettlementId,
    is_dormant: bool,
    is_animal: bool,
    is_player: bool,
}

/// Opens the file at `path`, and leaves in it what is not needed yet.
pub(crate) fn load(path: &Path) -> Result<Loaded, FormatError> {
    if path.is_dir() {
        return Err(io::Error::other("it is a folder").into());
    }
    open(File::open(path)?)
}

/// Opens `source`, and leaves in it what is not needed yet.
pub(crate) fn open(source: impl Read + Seek + Send + 'static) -> Result<Loaded, FormatError> {
    let file = upgrade::on_disk(WorldFile::new(source))?;
    Loader::run(file.clone(), Some(file))
}

/// Reads all of `source` into RAM, and checks every byte.
pub(crate) fn load_from(mut source: impl Read + Seek) -> Result<Loaded, FormatError> {
    let loaded = match upgrade::in_ram(&mut source)? {
        Some(upgraded) => Loader::run(Cursor::new(upgraded), None)?,
        None => Loader::run(source, None)?,
    };
    loaded.check_unread().map(|()| loaded)
}

impl Loaded {
    /// Reads and checks the blocks that loading left for later, one at a time.
    pub(crate) fn check_unread(&self) -> Result<(), FormatError> {
        let unsound = |error, what: &str| match error {
            PagingError::FileUnreadable(kind) => FormatError::Io(kind.into()),
            PagingError::FileDamaged => damaged(format!("{what} fails its checks")),
            other => FormatError::Io(io::Error::other(other)),
        };
        let is_sound = self.sets.events.is_sound();
        let is_sound = is_sound.map_err(|error| unsound(error, "the record of some events"))?;
        require(is_sound, "its events are not where they are listed")?;
        self.sets.npcs.states().try_for_each(|npc| {
            let memory = || format!("the memory of `{}`", npc.key());
            npc.peek().map(drop).map_err(|error| unsound(error, &memory()))
        })
    }
}

impl<R: Read + Seek> Loader<R> {
    fn run(source: R, file: Option<WorldFile>) -> Result<Loaded, FormatError> {
        let mut reader = Reader::new(source)?;
        let defs = record(reader.block()?)?;
        let Registers { map, roster, named_things, membership_rules, namesakes } =
            record(reader.block()?)?;
        let progress: Progress<'_> = record(reader.block()?)?;
        require(progress.now <= GameTime::LIMIT, "its time is out of range")?;
        let sets = Sets {
            defs,
            now: progress.now,
            false_recall: progress.false_recall,
            npcs: NpcSet::restore(Arc::clone(&roster), progress.graves.into_owned()),
            places: PlaceSet::new(Arc::clone(&map), named_things),
            events: EventLog::restore(progress.events.into_owned()),
            society: Society::new(Default::default()),
            membership_rules,
            commitments: progress.commitments.into_owned(),
            quests: progress.quests.into_owned(),
            game_ids: progress.game_ids.into_owned(),
            variables: progress.variables.into_owned(),
            orders: progress.orders.into_owned(),
            exchanges: progress.exchanges.into_owned(),
            lives: progress.lives.into_owned(),
            stride: progress.stride.max(1),
            namesakes,
            timers: progress.timers.into_owned(),
        };
        let mut paging = Paging::default();
        let file = file.map(|file| paging.pager().adopt(file, &reader));
        if file.is_some() {
            paging.set_active();
        }

        let loaded = Loaded { sets, paging, driven: Vec::new() };
        let mut loader = Self { reader, file, loaded, bodies: Vec::new() };
        map.settlements().try_for_each(|settlement| loader.settlement(settlement))?;
        loader.society()?;
        roster.iter().try_for_each(|npc| loader.npc(npc))?;
        loader.reader.finish().map(|()| loader.loaded)
    }

    /// Its stage, and then its events. The events are left unread if no one there is awake.
    fn settlement(&mut self, settlement: SettlementId) -> Result<(), FormatError> {
        let is_archived = !self.stage(settlement)?;
        let span = self.reader.pass()?;
        let events = if is_archived {
            self.paged(span, Owner::Events(settlement))?
        } else {
            Paged::new(record(self.reader.read(span)?)?)
        };
        self.loaded.sets.events.restore_local(settlement, events, is_archived);
        Ok(())
    }

    /// Returns whether anyone on it is awake.
    fn stage(&mut self, settlement: SettlementId) -> Result<bool, FormatError> {
        let span = self.reader.pass()?;
        let stage: Stage = record(self.reader.read(span)?)?;
        require(stage.settlement() == settlement, "its settlements are out of order")?;
        let Sets { npcs, places, .. } = &self.loaded.sets;
        for (npc, body) in stage.bodies() {
            let is_placed =
                body.place().settlement() == settlement && places.map().place(body.place()).is_ok();
            require(is_placed && npcs.roster().is_alive(npc), "a body is out of place")?;
            let (is_dormant, is_animal, is_player) = (body.is_dormant(), body.animal, body.player);
            self.bodies.resize(self.bodies.len().max(npc.slot() + 1), None);
            let other = self.bodies[npc.slot()].replace(BodyNote {
                settlement,
                is_dormant,
                is_animal,
                is_player,
            });
            require(other.is_none(), "someone has two bodies")?;
            self.loaded.driven.extend(body.is_driven().then_some(npc));
        }
        let paged = stage.is_dormant().then(|| self.paged(span, Owner::Stage(settlement)));
        let has_anyone_awake = stage.has_anyone_awake();
        self.loaded.sets.places.restore_stage(stage, paged.transpose()?);
        Ok(has_anyone_awake)
    }

    /// A dormant character's circle is read for the index, and then let go of.
    fn society(&mut self) -> Result<(), FormatError> {
        let (common, entities): (_, Vec<(Subject, bool)>) = record(self.reader.block()?)?;
        let roster = Arc::clone(self.loaded.sets.npcs.roster());
        require(
            entities.iter().all(|(entity, _)| roster.admits(*entity)),
            "a tie is held by no one",
        )?;
        let mut society = Society::restore(common, &entities).map_err(damaged)?;
        for (entity, _) in entities {
            let span = self.reader.pass()?;
            let is_dormant = |npc: &NpcId| {
                roster.is_alive(*npc) && self.body(*npc).is_some_and(|it| it.is_dormant)
            };
            let dormant = entity.npc().filter(is_dormant);
            let circle = record(self.reader.read(span)?)?;
            society.restore_circle(entity, circle, dormant.is_some()).map_err(damaged)?;
            if let Some(npc) = dormant {
                let circle = society
                    .paged_circle_mut(npc)
                    .ok_or_else(|| damaged("a character is not in society"))?;
                *circle = self.paged(span, Owner::Npc(npc))?;
            }
        }
        self.loaded.sets.society = society;
        Ok(())
    }

    fn npc(&mut self, npc: NpcId) -> Result<(), FormatError> {
        let NpcCard { key, name, dormancy, pages } = record(self.reader.block()?)?;
        let (key, name) = (SmolStr::from(key), SmolStr::from(name));
        let spans: Vec<Span> = (0..=pages).map(|_| self.reader.pass()).collect::<Result<_, _>>()?;
        let body = self.body(npc).ok_or_else(|| damaged("a mind has no body"))?;
        require(self.loaded.sets.society.contains(npc), "a character is not in society")?;
        require(self.loaded.sets.npcs.find_exact(&key).is_none(), "two characters have one key")?;

        let state = match dormancy {
            Some(dormancy) => {
                require(dormancy.place.settlement() == body.settlement, "a body is out of place")?;
                NpcState::Dormant(Arc::new(Dormant::new(key, name, dormancy, self.blobs(&spans)?)))
            }
            None => {
                let mind = self.mind(spans[0], &spans[1..])?;
                NpcState::Awake(Arc::new(Character::new(key, name, mind)))
            }
        };
        let is_theirs = state.identity().id == npc && dormancy.is_some() == body.is_dormant;
        require(is_theirs, "a mind does not match its body")?;
        self.loaded.sets.npcs.insert(state, body.settlement, body.is_animal);
        self.loaded.sets.npcs.set_player(npc, body.is_player && !body.is_dormant);
        Ok(())
    }

    fn body(&self, npc: NpcId) -> Option<BodyNote> {
        self.bodies.get(npc.slot()).copied().flatten()
    }

    /// A mind. Its pages are left in the file if they can be.
    fn mind(&mut self, span: Span, pages: &[Span]) -> Result<Mind, FormatError> {
        let mind = record(self.reader.read(span)?)?;
        let pages = if self.file.is_some() {
            self.blobs(pages)?.blobs().iter().map(stored_page).collect()
        } else {
            let read = |span: &Span| Page::from_bytes(self.reader.read(*span)?).map_err(damaged);
            pages.iter().map(read).collect::<Result<_, _>>()?
        };
        Mind::restore(mind, pages).map_err(damaged)
    }

    /// The record at `span`, which is decoded only when it is wanted.
    fn paged<T: Clone + DeserializeOwned + 'static>(
        &mut self,
        span: Span,
        owner: Owner,
    ) -> Result<Paged<T>, FormatError> {
        self.blobs(&[span]).map(|bytes| self.loaded.paging.paged(bytes, owner))
    }

    /// Leaves the blocks at `spans` with the pager.
    fn blobs(&mut self, spans: &[Span]) -> Result<BlobGroup, FormatError> {
        let paging = &mut self.loaded.paging;
        paging.set_active();
        match &self.file {
            Some(file) => Ok(BlobGroup::in_file(file, BlockRun::of(spans))),
            None => spans
                .iter()
                .map(|span| Ok(paging.pager().admit_copy(self.reader.read(*span)?)))
                .collect(),
        }
    }
}

fn record<T: DeserializeOwned>(block: &[u8]) -> Result<T, FormatError> {
    decode(block).ok_or_else(|| damaged("a record cannot be read"))
}

fn require(sound: bool, otherwise: &str) -> Result<(), FormatError> {
    if sound { Ok(()) } else { Err(damaged(otherwise)) }
}

fn damaged(how: impl Display) -> FormatError {
    FormatError::Damaged(how.to_string())
}

//! Reading a world file, whole or as it is needed. See `docs/format.md`.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use townsfolk_core::{
    GameTime, NpcId, PackedBytes, Paged, PagingError, PlaceId, Roster, SettlementId,
};
use townsfolk_memory::Page;
use townsfolk_mind::Mind;
use townsfolk_social::{Circles, Society, TieError};
use townsfolk_stage::Stage;
use townsfolk_store::{BlobGroup, BlockRun, FileBlocks, FormatError, Reader, Span, WorldFile};

use super::codec::decode;
use super::packed::{PackedCircles, PackedResidents, chunk_of_slots};
use super::records::{Progress, Registers, Residents, ResidentsHead};
use super::{Owner, Paging, Sets, upgrade};
use crate::events::EventLog;
use crate::npcs::{Character, LocalNpcs, NpcSet, NpcState, stored_page};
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
    /// Those who are awake.
    awake: BTreeSet<NpcId>,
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
        let Sets { npcs, places, events, society, lives, namesakes, membership_rules, .. } =
            &self.sets;
        let is_sound =
            events.is_sound().map_err(|error| unsound(error, "the record of some events"))?;
        require(is_sound, "its events are not where they are listed")?;
        require(npcs.is_sound(), "its characters are not where they are listed")?;
        let lists =
            lives.check_unread().and(namesakes.check_unread()).and(membership_rules.check_unread());
        lists.map_err(|error| unsound(error, "a list"))?;

        for (settlement, stage) in places.map().settlements().zip(places.stages()) {
            let stage = stage.peek().map_err(|error| unsound(error, "a settlement"))?;
            check_stage(&stage, settlement, &self.sets)?;
        }
        let is_known = |(entity, _)| npcs.roster().admits(entity);
        require(society.entities().all(is_known), "a tie is held by no one")?;
        require(
            npcs.roster().iter().all(|npc| society.contains(npc)),
            "a character is not in society",
        )?;
        society.check_unread().map_err(|error| match error {
            TieError::Paging(error) => unsound(error, "someone's ties"),
            other => damaged(other),
        })?;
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
        let Registers {
            map,
            roster,
            npc_index,
            named_things,
            exports,
            membership_rules,
            namesakes,
        } = record(reader.block()?)?;
        let progress: Progress = record(reader.block()?)?;
        require(progress.now <= GameTime::LIMIT, "its time is out of range")?;
        let sets = Sets {
            defs,
            now: progress.now,
            false_recall: progress.false_recall,
            npcs: NpcSet::restore(Arc::clone(&roster), progress.graves, npc_index),
            places: PlaceSet::new(Arc::clone(&map), named_things, exports),
            events: EventLog::restore(progress.events),
            society: Society::new(Default::default()),
            membership_rules,
            commitments: progress.commitments,
            quests: progress.quests,
            game_ids: progress.game_ids,
            variables: progress.variables,
            orders: progress.orders,
            exchanges: progress.exchanges,
            lives: progress.lives,
            stride: progress.stride.max(1),
            namesakes,
            timers: progress.timers,
        };
        let mut paging = Paging::default();
        let file = file.map(|file| paging.pager().adopt(file, &reader));
        if file.is_some() {
            paging.set_active();
        }

        let loaded = Loaded { sets, paging, driven: Vec::new() };
        let mut loader = Self { reader, file, loaded, awake: BTreeSet::new() };
        map.settlements().try_for_each(|settlement| loader.settlement(settlement))?;
        // The packed circles keep a roster of their own, or the first birth would have to copy it.
        loader.society(&Arc::new(Roster::clone(&roster)))?;
        loader.reader.finish().map(|()| loader.loaded)
    }

    /// Its residents, its stage, its events and its minds. If it is dormant, only the first is read, and none is decoded.
    fn settlement(&mut self, settlement: SettlementId) -> Result<(), FormatError> {
        let cards = Box::<[u8]>::from(self.reader.block()?);
        let head: ResidentsHead = postcard::from_bytes(&cards).map_err(damaged)?;
        let (stage, events, minds) =
            (self.reader.pass()?, self.reader.pass()?, self.pass(head.blocks)?);

        let (npcs, stage) = if head.is_dormant {
            let npcs =
                PackedResidents { cards: PackedBytes::new(&cards), blocks: self.blobs(&minds)? };
            (Paged::paged_out(npcs), self.paged(stage, Owner::Stage(settlement))?)
        } else {
            let stage = record(self.reader.read(stage)?)?;
            (Paged::new(self.residents(record(&cards)?, &stage, &minds)?), Paged::new(stage))
        };
        self.loaded.sets.npcs.restore_local(settlement, npcs);
        let mut is_archived = true;
        if !head.is_dormant
            && let Ok(stage) = stage.get()
        {
            check_stage(stage, settlement, &self.loaded.sets)?;
            is_archived = !stage.has_anyone_awake();
        }
        self.loaded.sets.places.restore_stage(settlement, stage);

        let events = if is_archived {
            self.paged(events, Owner::Events(settlement))?
        } else {
            Paged::new(record(self.reader.read(events)?)?)
        };
        self.loaded.sets.events.restore_local(settlement, events, is_archived);
        Ok(())
    }

    /// The people of a settlement that is not dormant. `minds` has each one's mind, and then its pages.
    fn residents(
        &mut self,
        residents: Residents<'_>,
        stage: &Stage,
        mut minds: &[Span],
    ) -> Result<LocalNpcs, FormatError> {
        let mut npcs = Vec::new();
        for card in residents.cards {
            let Some(own @ [mind, pages @ ..]) = minds.split_off(..card.pages.saturating_add(1))
            else {
                return Err(damaged("a block is missing"));
            };
            if card.dormancy.is_some() {
                npcs.extend(card.into_dormant(self.blobs(own)?));
                continue;
            }
            let mind = self.mind(*mind, pages)?;
            let npc = mind.identity().id;
            let body = stage.body(npc).ok_or_else(|| damaged("a mind has no body"))?;
            self.awake.insert(npc);
            self.loaded.driven.extend(body.is_driven().then_some(npc));
            self.loaded.sets.npcs.set_player(npc, body.player);
            let character = Character::new(card.key.into(), card.name.into(), mind);
            npcs.push((NpcState::Awake(Arc::new(character)), body.animal));
        }
        require(minds.is_empty(), "a block belongs to no one")?;
        Ok(npcs.into_iter().collect())
    }

    /// Only the circles of the awake and the dead are read.
    fn society(&mut self, roster: &Arc<Roster>) -> Result<(), FormatError> {
        let society = record(self.reader.block()?)?;
        let awake = std::mem::take(&mut self.awake);
        let to_index = BTreeSet::from_iter(awake.into_iter().chain(roster.dead()));
        let opened_chunks =
            BTreeSet::from_iter(to_index.iter().map(|npc| npc.slot() / Circles::CHUNK));

        let mut circles = Circles::default();
        for (number, first) in (0..roster.slots()).step_by(Circles::CHUNK).enumerate() {
            let spans = self.pass(chunk_of_slots(roster, first).flatten().count())?;
            if !opened_chunks.contains(&number) {
                let (roster, opened) = (Arc::clone(roster), self.loaded.paging.opened());
                let blocks = self.blobs(&spans)?;
                circles.push_chunk(Paged::paged_out(PackedCircles {
                    roster,
                    first,
                    blocks,
                    opened,
                }));
                continue;
            }
            for (npc, span) in chunk_of_slots(roster, first).flatten().zip(spans) {
                *circles.slot(npc.slot()) = Some(match to_index.contains(&npc) {
                    true => Paged::new(record(self.reader.read(span)?)?),
                    false => self.paged(span, Owner::Npc(npc))?,
                });
            }
        }
        self.loaded.sets.society =
            Society::from_parts(society, circles, to_index).map_err(damaged)?;
        Ok(())
    }

    /// Where the next `count` blocks are.
    fn pass(&mut self, count: usize) -> Result<Vec<Span>, FormatError> {
        (0..count).map(|_| self.reader.pass()).collect()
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
        if !spans.is_empty() {
            paging.set_active();
        }
        match &self.file {
            Some(file) => Ok(BlobGroup::in_file(file, BlockRun::of(spans))),
            None => spans
                .iter()
                .map(|span| Ok(paging.pager().admit_copy(self.reader.read(*span)?)))
                .collect(),
        }
    }
}

/// Whether the bodies on `stage` are just those of the characters who are listed in `settlement`.
fn check_stage(stage: &Stage, settlement: SettlementId, sets: &Sets) -> Result<(), FormatError> {
    require(stage.settlement() == settlement, "its settlements are out of order")?;
    let listed = sets.npcs.share(settlement).peek().map_err(damaged)?;
    require(stage.bodies().count() == listed.states().count(), "a mind has no body")?;
    stage.bodies().zip(listed.states()).try_for_each(|((npc, body), state)| {
        let is_here = |place: PlaceId| {
            place.settlement() == settlement && sets.places.map().place(place).is_ok()
        };
        let is_placed = is_here(body.place())
            && state.dormancy().is_none_or(|it| it.place.settlement() == settlement);
        require(
            is_placed && sets.npcs.settlement_of(npc) == Ok(settlement),
            "a body is out of place",
        )?;
        let is_theirs =
            state.identity().id == npc && state.dormancy().is_some() == body.is_dormant();
        require(is_theirs, "a mind does not match its body")
    })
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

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
    Blob, BlobGroup, BlockRun, FileBlocks, FormatError, Reader, Span, WorldFile,
};

use crate::character::{Character, Dormant, Tenant};
use crate::codec::decode;
use crate::paging::Owner;
use crate::persist::upgrade;
use crate::snapshot::Card;
use crate::{LoadError, World};

struct Loader<R> {
    reader: Reader<R>,
    /// The same bytes, if blocks can be left there until they are wanted.
    filing: Option<Arc<FileBlocks>>,
    world: World,
    /// By slot, how each body is: whether it is dormant, and whether it is an animal's.
    bodies: Vec<Option<(bool, bool)>>,
}

impl World {
    /// Opens a world file. The world goes on as if it had never stopped.
    ///
    /// No long-term page and no dormant mind is read until it is wanted, so damage to one is an error
    /// only then; [`verify`](Self::verify) finds it now. The file is kept open, and is never written to.
    ///
    /// A file from an earlier release is first read through, and upgraded into the system's temporary folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let file =
            if path.is_dir() { Err(io::Error::other("it is a folder")) } else { File::open(path) };
        let loaded = file.map_err(FormatError::from).and_then(Self::open);
        loaded.map_err(|cause| LoadError { path: path.to_owned(), cause })
    }

    /// As [`load`](Self::load), for a world that runs from `source`'s position to its end.
    pub fn open(source: impl Read + Seek + Send + 'static) -> Result<Self, FormatError> {
        let file = upgrade::on_disk(WorldFile::new(source))?;
        Loader::run(file.clone(), Some(file))
    }

    /// Reads such a world into RAM, checking every byte, and has no more need of `source`.
    pub fn load_from(mut source: impl Read + Seek) -> Result<Self, FormatError> {
        let world = match upgrade::in_ram(&mut source)? {
            Some(upgraded) => Loader::run(Cursor::new(upgraded), None)?,
            None => Loader::run(source, None)?,
        };
        world.check_unread().map(|()| world)
    }

    /// Checks every byte of a world file, with only one mind's pages in RAM at a time.
    pub fn verify(path: impl AsRef<Path>) -> Result<(), LoadError> {
        Self::load(&path)?
            .check_unread()
            .map_err(|cause| LoadError { path: path.as_ref().to_owned(), cause })
    }

    fn check_unread(&self) -> Result<(), FormatError> {
        let unsound = |error, what: &str| match error {
            PagingError::FileUnreadable(kind) => FormatError::Io(kind.into()),
            PagingError::FileDamaged => damaged(format!("{what} fails its checks")),
            other => FormatError::Io(io::Error::other(other)),
        };
        let is_sound = self.ledger.annals.is_sound();
        let is_sound = is_sound.map_err(|error| unsound(error, "the record of some events"))?;
        require(is_sound, "its events are not where they are listed")?;
        for tenant in self.residents.iter().filter_map(|resident| resident.tenant.as_ref()) {
            tenant.peek().map_err(|error| {
                unsound(error, &format!("the memory of `{}`", tenant.names().0))
            })?;
        }
        Ok(())
    }
}

impl<R: Read + Seek> Loader<R> {
    fn run(source: R, file: Option<WorldFile>) -> Result<World, FormatError> {
        let mut reader = Reader::new(source)?;
        let (frozen, ledger) = (record(reader.block()?)?, record(reader.block()?)?);
        let mut world = World::empty(frozen, ledger, Society::new(Default::default()));
        require(world.now() <= GameTime::LIMIT, "its time is out of range")?;
        world.paging.is_active = file.is_some();

        let filing = file.map(|file| world.paging.pager.adopt(file, &reader));
        let (frozen, mut loader) =
            (Arc::clone(&world.frozen), Self { reader, filing, world, bodies: Vec::new() });
        loader.annals()?;
        (0..=u16::MAX)
            .take(frozen.atlas.sites().len())
            .try_for_each(|number| loader.stage(SettlementId(number)))?;
        loader.society()?;
        frozen.roster.iter().try_for_each(|npc| loader.character(npc))?;
        loader.reader.finish().map(|()| loader.world)
    }

    fn annals(&mut self) -> Result<(), FormatError> {
        let mut volumes = std::mem::take(&mut self.world.ledger.annals.volumes);
        for (id, volume) in &mut volumes {
            let span = self.reader.pass()?;
            volume.stories = self.bundle(span, Owner::from(*id))?;
        }
        self.world.ledger.annals.volumes = volumes;
        Ok(())
    }

    fn stage(&mut self, settlement: SettlementId) -> Result<(), FormatError> {
        let span = self.reader.pass()?;
        let (stage, world): (Stage, _) = (record(self.reader.read(span)?)?, &mut self.world);
        require(stage.settlement() == settlement, "its settlements are out of order")?;
        for (npc, body) in stage.bodies() {
            let placed =
                body.place().settlement() == settlement && world.place_def(body.place()).is_ok();
            require(placed && world.frozen.roster.is_alive(npc), "a body is out of place")?;
            self.bodies.resize(self.bodies.len().max(npc.slot() + 1), None);
            require(
                self.bodies[npc.slot()].replace((body.is_dormant(), body.animal)).is_none(),
                "someone has two bodies",
            )?;
            world.residents.slot(npc.slot()).settlement = settlement;
            world.players.extend(body.player.then_some(npc));
            world.outbox.unannounced.extend(body.is_driven().then_some(npc));
        }
        stage.things().for_each(|(thing, _)| world.note_export(thing.id(), settlement));
        *self.world.stages.slot(settlement.index()) = if stage.is_dormant() {
            self.bundle(span, Owner::Stage(settlement))?
        } else {
            Paged::new(stage)
        };
        Ok(())
    }

    /// A dormant character's circle is read for the index, and let go of.
    fn society(&mut self) -> Result<(), FormatError> {
        let (customs, entities): (_, Vec<(Subject, bool)>) = record(self.reader.block()?)?;
        require(
            entities.iter().all(|(entity, _)| self.world.frozen.roster.admits(*entity)),
            "a tie is held by no one",
        )?;
        self.world.society = Society::restore(customs, &entities).map_err(damaged)?;
        for (entity, _) in entities {
            let span = self.reader.pass()?;
            let is_dormant = |npc: &NpcId| {
                self.world.frozen.roster.is_alive(*npc)
                    && matches!(self.bodies.get(npc.slot()), Some(Some((true, _))))
            };
            let (dormant, circle) =
                (entity.npc().filter(is_dormant), record(self.reader.read(span)?)?);
            self.world
                .society
                .restore_circle(entity, circle, dormant.is_some())
                .map_err(damaged)?;
            if let Some(npc) = dormant {
                let stowed = self.bundle(span, Owner::Npc(npc))?;
                *self
                    .world
                    .society
                    .kept_mut(npc)
                    .ok_or_else(|| damaged("a character is not in society"))? = stowed;
            }
        }
        Ok(())
    }

    fn character(&mut self, npc: NpcId) -> Result<(), FormatError> {
        let Card { key, name, absence, pages } = record(self.reader.block()?)?;
        let (key, name) = (SmolStr::from(key), SmolStr::from(name));
        let spans: Vec<Span> = (0..=pages).map(|_| self.reader.pass()).collect::<Result<_, _>>()?;
        let (is_dormant, animal) = self
            .bodies
            .get(npc.slot())
            .copied()
            .flatten()
            .ok_or_else(|| damaged("a mind has no body"))?;
        require(self.world.society.contains(npc), "a character is not in society")?;
        let namesake = self.world.find_npc(&key).and_then(|other| self.world.names(other));
        require(namesake.is_none_or(|(other, _)| *other != *key), "two characters have one key")?;
        self.world.keys.insert(&key, npc.slot() as u32);
        self.world.animals += usize::from(animal);

        let tenant = match absence {
            Some(absence) => {
                let settlement = self.world.residents.slot(npc.slot()).settlement;
                require(absence.place.settlement() == settlement, "a body is out of place")?;
                Tenant::Dormant(Arc::new(Dormant { key, name, absence, lot: self.lot(&spans)? }))
            }
            None => {
                let (mind, blobs) = self.mind(spans[0], &spans[1..])?;
                Tenant::Awake(Arc::new(Character { key, name, mind, watched: false, blobs }))
            }
        };
        require(
            tenant.identity().id == npc && absence.is_some() == is_dormant,
            "a mind does not match its body",
        )?;
        self.world.residents.slot(npc.slot()).tenant = Some(tenant);
        Ok(())
    }

    fn mind(&mut self, span: Span, pages: &[Span]) -> Result<(Mind, Vec<Blob>), FormatError> {
        let mind = record(self.reader.read(span)?)?;
        let (pages, blobs) = if self.filing.is_some() {
            (
                pages.iter().map(|span| Page::detached(span.digest, span.size)).collect(),
                self.lot(pages)?.blobs().into_owned(),
            )
        } else {
            let read = |span: &Span| Page::from_bytes(self.reader.read(*span)?).map_err(damaged);
            (pages.iter().map(read).collect::<Result<_, _>>()?, Vec::new())
        };
        Ok((Mind::restore(mind, pages).map_err(damaged)?, blobs))
    }

    fn bundle<T: Clone + DeserializeOwned + 'static>(
        &mut self,
        span: Span,
        owner: Owner,
    ) -> Result<Paged<T>, FormatError> {
        self.lot(&[span]).map(|lot| self.world.paging.bundle(lot, owner))
    }

    fn lot(&mut self, spans: &[Span]) -> Result<BlobGroup, FormatError> {
        let paging = &mut self.world.paging;
        paging.is_active = true;
        match &self.filing {
            Some(filing) => Ok(BlobGroup::in_file(filing, BlockRun::of(spans))),
            None => spans
                .iter()
                .map(|span| Ok(paging.pager.admit_copy(self.reader.read(*span)?)))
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

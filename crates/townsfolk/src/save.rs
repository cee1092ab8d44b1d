//! Saving, loading and hashing, which all go by one list of records. See `docs/format.md`.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, SettlementId};
use townsfolk_memory::Page;
use townsfolk_mind::{Mind, MindRecord};
use townsfolk_social::Society;
use townsfolk_stage::Stage;
use townsfolk_store::{FormatError, Reader, Writer, replace_file};
use xxhash_rust::xxh3::Xxh3Default;

use crate::world::{Character, Resident};
use crate::{LoadError, SaveError, World};

#[derive(Serialize, Deserialize)]
struct CharacterRecord<'a> {
    key: Cow<'a, str>,
    name: Cow<'a, str>,
    mind: MindRecord<'a>,
}

/// One block of a world file.
enum Block<'a> {
    Record(&'a [u8]),
    Page(&'a Page),
}

impl World {
    /// Writes the world to a file that needs nothing beside it.
    ///
    /// The file is replaced atomically: after a failure or a crash, it is the old one or the new.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        replace_file(path, |sink| self.save_to(sink))
            .map_err(|cause| SaveError { path: path.to_owned(), cause })
    }

    /// Writes the world to `sink` in many small pieces, so give it a buffered one.
    pub fn save_to(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = Writer::new(sink)?;
        self.blocks(|block| match block {
            Block::Record(bytes) => writer.block(bytes),
            Block::Page(page) => writer.block(page.as_bytes()),
        })?;
        writer.finish()
    }

    /// Reads a world file, checking every byte. The world goes on as if it had never stopped.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let loaded = File::open(path)
            .map_err(FormatError::from)
            .and_then(|file| Self::load_from(BufReader::with_capacity(1 << 16, file)));
        loaded.map_err(|cause| LoadError { path: path.to_owned(), cause })
    }

    /// Reads a world that runs from `source`'s position to its end.
    pub fn load_from(source: impl Read + Seek) -> Result<Self, FormatError> {
        let mut reader = Reader::new(source)?;
        let (frozen, ledger) = (read(&mut reader)?, read(&mut reader)?);
        let (customs, entities): (_, u64) = read(&mut reader)?;
        let records: Vec<_> = (0..entities).map(|_| read(&mut reader)).collect::<Result<_, _>>()?;
        let mut world =
            Self::empty(frozen, ledger, Society::restore(customs, records).map_err(damaged)?);
        require(world.now() <= GameTime::LIMIT, "its time is out of range")?;
        for number in (0..=u16::MAX).take(world.frozen.atlas.sites().len()) {
            world.restore_stage(SettlementId(number), read(&mut reader)?)?;
        }
        for npc in world.frozen.roster.iter().collect::<Vec<_>>() {
            world.restore_character(npc, &mut reader)?;
        }
        reader.finish()?;
        Ok(world)
    }

    /// A hash of all that decides the world's future: equal hashes mean equal worlds.
    ///
    /// It reads every character's recent memory, though no long-term page; keep it out of a frame.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        // Records list their pages' digests. Encoding into a `Vec` cannot fail.
        let _ = self.blocks(|block| {
            if let Block::Record(bytes) = block {
                hasher.update(bytes);
            }
            Ok(())
        });
        hasher.digest()
    }

    fn blocks(&self, mut visit: impl FnMut(Block<'_>) -> io::Result<()>) -> io::Result<()> {
        let buffer = &mut Vec::new();
        visit(encode(&*self.frozen, buffer)?)?;
        visit(encode(&self.ledger, buffer)?)?;
        visit(encode(&(self.society.customs(), self.society.records().count() as u64), buffer)?)?;
        for entity in self.society.records() {
            visit(encode(&entity, buffer)?)?;
        }
        for stage in self.stages.iter() {
            visit(encode(stage, buffer)?)?;
        }
        for Character { key, name, mind, .. } in
            self.residents.iter().filter_map(|resident| resident.character.as_deref())
        {
            visit(encode(
                &CharacterRecord { key: key.into(), name: name.into(), mind: mind.record() },
                buffer,
            )?)?;
            mind.memory().pages().try_for_each(|page| visit(Block::Page(page)))?;
        }
        Ok(())
    }

    fn restore_stage(&mut self, settlement: SettlementId, stage: Stage) -> Result<(), FormatError> {
        require(stage.settlement() == settlement, "its settlements are out of order")?;
        for (npc, body) in stage.bodies() {
            let placed =
                body.place().settlement() == settlement && self.place_def(body.place()).is_ok();
            require(placed && self.frozen.roster.is_alive(npc), "a body is out of place")?;
            self.residents.slot(npc.slot()).settlement = settlement;
            self.outbox.unannounced.extend(body.driven.then_some(npc));
        }
        stage.things().for_each(|(thing, _)| self.note_export(thing.id(), settlement));
        *self.stages.slot(settlement.index()) = stage;
        Ok(())
    }

    fn restore_character(
        &mut self,
        npc: NpcId,
        reader: &mut Reader<impl Read + Seek>,
    ) -> Result<(), FormatError> {
        let CharacterRecord { key, name, mind } = read(reader)?;
        let pages = (0..mind.page_count())
            .map(|_| Page::from_bytes(reader.block()?).map_err(damaged))
            .collect::<Result<_, _>>()?;
        let mind = Mind::restore(mind, pages).map_err(damaged)?;
        require(mind.identity().id == npc && self.body(npc).is_ok(), "a mind has no body")?;
        require(self.society.contains(npc), "a character is not in society")?;
        require(self.keys.insert(key.to_string(), npc).is_none(), "two characters have one key")?;
        self.animals += usize::from(self.body(npc).is_ok_and(|body| body.animal));
        let Resident { character, .. } = self.residents.slot(npc.slot());
        *character = Some(Box::new(Character {
            key: key.into_owned(),
            name: name.into_owned(),
            mind,
            watched: false,
        }));
        Ok(())
    }
}

fn encode<'a>(record: &impl Serialize, buffer: &'a mut Vec<u8>) -> io::Result<Block<'a>> {
    buffer.clear();
    *buffer = postcard::to_extend(record, std::mem::take(buffer)).map_err(io::Error::other)?;
    Ok(Block::Record(buffer))
}

fn read<T: DeserializeOwned>(reader: &mut Reader<impl Read + Seek>) -> Result<T, FormatError> {
    let (record, rest) = postcard::take_from_bytes(reader.block()?)
        .map_err(|_| damaged("a record cannot be read"))?;
    require(rest.is_empty(), "a record is too long").map(|()| record)
}

fn require(sound: bool, otherwise: &str) -> Result<(), FormatError> {
    if sound { Ok(()) } else { Err(damaged(otherwise)) }
}

fn damaged(how: impl Display) -> FormatError {
    FormatError::Damaged(how.to_string())
}

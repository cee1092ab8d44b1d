//! A world at one moment, as the blocks that are saved and hashed. See `docs/format.md`.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use townsfolk_core::{GameTime, Paged};
use townsfolk_social::{Circles, SocietyRecord};
use townsfolk_stage::Stage;
use townsfolk_store::{Blob, Writer};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::SetsRef;
use super::codec::encode;
use super::paging::PagedRecord;
use super::records::{Progress, Registers, Residents};
use crate::defs::Definitions;
use crate::events::LocalEvents;
use crate::npcs::{LocalNpcs, NpcState};

/// A snapshot shares nearly everything with the world, which copies whatever it changes while the snapshot lasts.
pub(crate) struct Snapshot {
    defs: Arc<Definitions>,
    registers: Registers,
    progress: Progress,
    settlements: Vec<(Paged<LocalNpcs>, Paged<Stage>, Paged<LocalEvents>)>,
    society: (SocietyRecord, Circles),
}

/// One block of a world file.
enum SavedBlock<'a> {
    Encoded(&'a [u8]),
    WithPager(&'a Blob),
    /// A page that is attached to its mind, with its digest.
    Page(&'a [u8], u64),
}

impl Snapshot {
    pub(crate) fn of(sets: SetsRef<'_>) -> Self {
        let stages = sets.places.map().settlements().zip(sets.places.stages().cloned());
        Self {
            defs: Arc::clone(sets.defs),
            registers: Registers::of(sets),
            progress: Progress::of(sets),
            settlements: stages
                .map(|(it, stage)| (sets.npcs.share(it), stage, sets.events.share(it)))
                .collect(),
            society: sets.society.to_parts(),
        }
    }

    pub(crate) fn now(&self) -> GameTime {
        self.progress.now
    }

    /// The digest of the blocks' digests. Nothing that is paged out is read for it.
    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        let hashed = self.visit_blocks(|block| {
            let digest = match block {
                SavedBlock::Encoded(bytes) => xxh3_64(bytes),
                SavedBlock::WithPager(bytes) => bytes.digest(),
                SavedBlock::Page(_, digest) => digest,
            };
            hasher.update(&digest.to_le_bytes());
            Ok(())
        });
        // Nothing is read, so only a forged list of residents can fail. The hash then covers all that comes before it.
        drop(hashed);
        hasher.digest()
    }

    /// What is paged out is checked as it is copied, so damage fails the save rather than spreading.
    pub(crate) fn write(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = Writer::new(sink)?;
        self.visit_blocks(|block| match block {
            SavedBlock::Encoded(bytes) | SavedBlock::Page(bytes, _) => writer.block(bytes),
            SavedBlock::WithPager(bytes) => writer.block(&bytes.peek().map_err(io::Error::other)?),
        })?;
        writer.finish()
    }

    fn visit_blocks(&self, visit: impl FnMut(SavedBlock<'_>) -> io::Result<()>) -> io::Result<()> {
        let mut blocks = BlockVisitor { visit, buffer: Vec::new() };
        blocks.record(&*self.defs)?;
        blocks.record(&self.registers)?;
        blocks.record(&self.progress)?;
        for (npcs, stage, events) in &self.settlements {
            let npcs = npcs.peek().map_err(io::Error::other)?;
            blocks.record(&Residents::of(&npcs))?;
            blocks.paged(stage)?;
            blocks.paged(events)?;
            npcs.states().try_for_each(|npc| blocks.mind(npc))?;
        }
        let (society, circles) = &self.society;
        blocks.record(society)?;
        circles.peek().try_for_each(|chunk| {
            chunk
                .map_err(io::Error::other)?
                .iter()
                .flatten()
                .try_for_each(|circle| blocks.paged(circle))
        })
    }
}

/// Turns values into blocks, and hands each to `visit`.
struct BlockVisitor<F> {
    visit: F,
    buffer: Vec<u8>,
}

impl<F: FnMut(SavedBlock<'_>) -> io::Result<()>> BlockVisitor<F> {
    fn record(&mut self, record: &impl Serialize) -> io::Result<()> {
        (self.visit)(SavedBlock::Encoded(encode(record, &mut self.buffer)))
    }

    fn with_pager(&mut self, all: &[Blob]) -> io::Result<()> {
        all.iter().try_for_each(|bytes| (self.visit)(SavedBlock::WithPager(bytes)))
    }

    fn paged<T: Clone + Serialize + DeserializeOwned + 'static>(
        &mut self,
        value: &Paged<T>,
    ) -> io::Result<()> {
        match value.source::<PagedRecord>() {
            Some(record) => self.with_pager(&record.bytes.blobs()),
            None => self.record(value.get().map_err(io::Error::other)?),
        }
    }

    /// Their mind, and then its pages.
    fn mind(&mut self, npc: &NpcState) -> io::Result<()> {
        match npc {
            NpcState::Awake(character) => {
                let mut pages = character.mind().memory().pages();

                self.record(&character.mind().record())?;
                pages.try_for_each(|page| match (page.attached(), page.source()) {
                    (None, Some(blob)) => (self.visit)(SavedBlock::WithPager(blob)),
                    _ => (self.visit)(SavedBlock::Page(page.as_bytes(), page.digest())),
                })
            }
            NpcState::Dormant(dormant) => self.with_pager(&dormant.packed().blobs()),
        }
    }
}

//! A world at one moment, as the blocks that are saved and hashed. See `docs/format.md`.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use townsfolk_core::{Paged, Subject};
use townsfolk_social::{Circle, CommonKnowledge};
use townsfolk_stage::Stage;
use townsfolk_store::{Blob, Writer};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::SetsRef;
use super::codec::{encode, to_bytes};
use super::paging::PagedRecord;
use super::records::{NpcCard, Progress, Registers};
use crate::defs::Definitions;
use crate::events::LocalEvents;
use crate::npcs::NpcState;

/// A snapshot shares nearly everything with the world, which copies whatever it changes while the snapshot lasts.
pub(crate) struct Snapshot {
    defs: Arc<Definitions>,
    registers: Registers,
    /// The [`Progress`], which changes in every step, and so is encoded at once.
    progress: Vec<u8>,
    settlements: Vec<(Paged<Stage>, Paged<LocalEvents>)>,
    common: Arc<CommonKnowledge>,
    /// Each entity that can have ties, and whether it is dead.
    entities: Vec<(Subject, bool)>,
    circles: Vec<Paged<Circle>>,
    npcs: Vec<NpcState>,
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
        let entities = Vec::from_iter(sets.society.entities());
        let events = sets.places.map().settlements().map(|it| sets.events.share(it));
        Self {
            defs: Arc::clone(sets.defs),
            registers: Registers::of(sets),
            progress: to_bytes(&Progress::of(sets)),
            settlements: sets.places.stages().cloned().zip(events).collect(),
            common: Arc::clone(sets.society.common_knowledge()),
            circles: entities
                .iter()
                .filter_map(|(entity, _)| sets.society.paged_circle(*entity))
                .collect(),
            entities,
            npcs: sets.npcs.states().cloned().collect(),
        }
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
        hashed.map(|()| hasher.digest()).expect("only the visitor reads, and this one does not")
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
        (blocks.visit)(SavedBlock::Encoded(&self.progress))?;
        for (stage, events) in &self.settlements {
            blocks.paged(stage)?;
            blocks.paged(events)?;
        }
        blocks.record(&(&*self.common, &self.entities))?;
        self.circles.iter().try_for_each(|circle| blocks.paged(circle))?;
        self.npcs.iter().try_for_each(|npc| blocks.npc(npc))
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

    /// Their card, their mind, and then its pages.
    fn npc(&mut self, npc: &NpcState) -> io::Result<()> {
        match npc {
            NpcState::Awake(character) => {
                let mut pages = character.mind().memory().pages();
                self.record(&NpcCard::of(npc, pages.len()))?;
                self.record(&character.mind().record())?;
                pages.try_for_each(|page| match (page.attached(), page.source()) {
                    (None, Some(blob)) => (self.visit)(SavedBlock::WithPager(blob)),
                    _ => (self.visit)(SavedBlock::Page(page.as_bytes(), page.digest())),
                })
            }
            NpcState::Dormant(dormant) => {
                let packed = dormant.packed().blobs();
                self.record(&NpcCard::of(npc, packed.len() - 1))?;
                self.with_pager(&packed)
            }
        }
    }
}

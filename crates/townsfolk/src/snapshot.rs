//! A world at one moment, as the blocks that are saved and hashed. See `docs/format.md`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use townsfolk_core::{Paged, Subject};
use townsfolk_social::{Circle, Customs};
use townsfolk_stage::Stage;
use townsfolk_store::{Blob, Writer};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::World;
use crate::annals::Stories;
use crate::character::{Absence, Tenant};
use crate::codec::encode;
use crate::paging::Bundle;
use crate::world::Frozen;

/// It shares nearly all with the world, which copies whatever it changes while this lasts.
pub(crate) struct Snapshot {
    frozen: Arc<Frozen>,
    ledger: Vec<u8>,
    volumes: Vec<Paged<Stories>>,
    stages: Vec<Paged<Stage>>,
    customs: Arc<Customs>,
    entities: Vec<(Subject, bool)>,
    circles: Vec<Paged<Circle>>,
    tenants: Vec<Tenant>,
}

/// The first block of a living character.
#[derive(Serialize, Deserialize)]
pub(crate) struct Card<'a> {
    pub(crate) key: Cow<'a, str>,
    pub(crate) name: Cow<'a, str>,
    pub(crate) absence: Option<Absence>,
    pub(crate) pages: usize,
}

/// One block of a world file.
enum Block<'a> {
    Bytes(&'a [u8]),
    Blob(&'a Blob),
    Page(&'a [u8], u64),
}

impl World {
    /// A hash of all that decides the world's future: equal hashes mean equal worlds.
    ///
    /// It reads the recent memory of all who are awake, though nothing that is paged out; keep it out
    /// of a frame.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        // Only a visitor can fail.
        let _ = self.snapshot().blocks(|block| {
            let digest = match block {
                Block::Bytes(bytes) => xxh3_64(bytes),
                Block::Blob(blob) => blob.digest(),
                Block::Page(_, digest) => digest,
            };
            hasher.update(&digest.to_le_bytes());
            Ok(())
        });
        hasher.digest()
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let (mut ledger, entities) = (Vec::new(), Vec::from_iter(self.society.entities()));
        encode(&self.ledger, &mut ledger);
        Snapshot {
            frozen: Arc::clone(&self.frozen),
            ledger,
            volumes: self.ledger.annals.volumes.values().map(|it| it.stories.clone()).collect(),
            stages: self.stages.iter().cloned().collect(),
            customs: Arc::clone(self.society.customs()),
            circles: entities.iter().filter_map(|(entity, _)| self.society.kept(*entity)).collect(),
            entities,
            tenants: self.residents.iter().filter_map(|resident| resident.tenant.clone()).collect(),
        }
    }
}

impl Snapshot {
    /// What is paged out is checked as it is copied, so damage fails the save rather than spreading.
    pub(crate) fn write(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = Writer::new(sink)?;
        self.blocks(|block| match block {
            Block::Bytes(bytes) | Block::Page(bytes, _) => writer.block(bytes),
            Block::Blob(blob) => writer.block(&blob.peek().map_err(io::Error::other)?),
        })?;
        writer.finish()
    }

    fn blocks(&self, mut visit: impl FnMut(Block<'_>) -> io::Result<()>) -> io::Result<()> {
        let buffer = &mut Vec::new();
        visit(Block::Bytes(encode(&*self.frozen, buffer)))?;
        visit(Block::Bytes(&self.ledger))?;
        self.volumes.iter().try_for_each(|volume| visit_kept(volume, buffer, &mut visit))?;
        self.stages.iter().try_for_each(|stage| visit_kept(stage, buffer, &mut visit))?;
        visit(Block::Bytes(encode(&(&*self.customs, &self.entities), buffer)))?;
        self.circles.iter().try_for_each(|circle| visit_kept(circle, buffer, &mut visit))?;
        for tenant in &self.tenants {
            let (key, name) = tenant.names();
            let card = |pages| Card {
                key: key.into(),
                name: name.into(),
                absence: tenant.absence(),
                pages,
            };
            match tenant {
                Tenant::Awake(character) => {
                    let pages = character.mind.memory().pages();
                    visit(Block::Bytes(encode(&card(pages.len()), buffer)))?;
                    visit(Block::Bytes(encode(&character.mind.record(), buffer)))?;
                    for (position, page) in pages.enumerate() {
                        visit(page.attached().map_or_else(
                            || Block::Blob(&character.blobs[position]),
                            |bytes| Block::Page(bytes, page.digest()),
                        ))?;
                    }
                }
                Tenant::Dormant(dormant) => {
                    let blobs = dormant.lot.blobs();
                    visit(Block::Bytes(encode(&card(blobs.len() - 1), buffer)))?;
                    blobs.iter().try_for_each(|blob| visit(Block::Blob(blob)))?;
                }
            }
        }
        Ok(())
    }
}

fn visit_kept<T: Clone + Serialize + DeserializeOwned + 'static>(
    kept: &Paged<T>,
    buffer: &mut Vec<u8>,
    visit: &mut impl FnMut(Block<'_>) -> io::Result<()>,
) -> io::Result<()> {
    match kept.source::<Bundle>() {
        Some(bundle) => bundle.lot.blobs().iter().try_for_each(|it| visit(Block::Blob(it))),
        None => visit(Block::Bytes(encode(kept.get().map_err(io::Error::other)?, buffer))),
    }
}

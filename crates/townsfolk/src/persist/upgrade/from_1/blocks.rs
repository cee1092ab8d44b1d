//! Which block of a format 1 file holds what.

use townsfolk_store::{FormatError, Span};

use crate::persist::upgrade::{Block, OldFile};

/// The blocks of a format 1 file, in the order in which they lie.
pub(in crate::persist::upgrade) struct Blocks {
    pub(super) definitions: Block,
    pub(super) ledger: Block,
    /// In the order of the ledger's `annals.volumes`.
    pub(super) volumes: Vec<Block>,
    /// By settlement.
    pub(super) stages: Vec<Block>,
    pub(super) society: Block,
    /// In the order of the society's entities.
    pub(super) circles: Vec<Block>,
    /// The living, in the order of their slots.
    pub(super) characters: Vec<CharacterBlocks>,
}

pub(super) struct CharacterBlocks {
    pub(super) card: Block,
    pub(super) mind: Block,
    pub(super) pages: Vec<Span>,
}

impl Blocks {
    /// Goes through the whole file, reading only the records that say how many blocks follow.
    pub(in crate::persist::upgrade) fn list(old: &mut OldFile<'_>) -> Result<Self, FormatError> {
        let (definitions, ledger) = (next(old, "definitions")?, next(old, "ledger")?);
        let volumes = one_for_each(old, "volume", ledger, "annals.volumes")?;
        let stages = one_for_each(old, "stage", definitions, "atlas.sites")?;
        let society = next(old, "society")?;
        let circles = one_for_each(old, "circle", society, "1")?;
        let mut characters = Vec::new();
        while old.reader.left() > 0 {
            let (card, mind) = (next(old, "card")?, next(old, "mind")?);
            let count: u64 = old.read_unchanged(card)?.get("pages")?.int()?;
            let pages = (0..count).map(|_| old.reader.pass()).collect::<Result<_, _>>()?;
            characters.push(CharacterBlocks { card, mind, pages });
        }
        Ok(Self { definitions, ledger, volumes, stages, society, circles, characters })
    }
}

fn next(old: &mut OldFile<'_>, record: &'static str) -> Result<Block, FormatError> {
    old.reader.pass().map(|span| Block { record, span })
}

/// The next blocks, which each hold a `record`: as many as the list at `path` in `listing` has items.
fn one_for_each(
    old: &mut OldFile<'_>,
    record: &'static str,
    listing: Block,
    path: &str,
) -> Result<Vec<Block>, FormatError> {
    let count = old.read_unchanged(listing)?.get(path)?.items()?.len();
    (0..count).map(|_| next(old, record)).collect()
}

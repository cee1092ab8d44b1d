//! The living. Format 1 had them in the order of their slots, and today they lie with their settlement.

use std::collections::BTreeMap;

use townsfolk_store::FormatError;

use super::blocks::CharacterBlocks;
use super::lists::{by_index, key_index};
use super::settlements::{SLOTS, Whereabouts};
use super::{NewFile, OldFile, SavedValue};

/// How many slots a chunk of the index has room for.
const CHUNK: usize = 1_024;

/// Each character's blocks, by their settlement and then their id.
pub(super) struct Residents<'a>(BTreeMap<u16, BTreeMap<u32, &'a CharacterBlocks>>);

impl<'a> Residents<'a> {
    /// Deals out `characters` to the bodies, and makes the index of them. Any that are left over stay in the iterator.
    pub(super) fn deal_out(
        characters: &mut impl Iterator<Item = &'a CharacterBlocks>,
        whereabouts: &Whereabouts,
        old: &mut OldFile<'_>,
    ) -> Result<(Self, SavedValue), FormatError> {
        let (mut all, mut keys, mut settlements) =
            (Self(BTreeMap::new()), Vec::new(), BTreeMap::new());
        for ((npc, settlement), character) in whereabouts.bodies().zip(characters) {
            all.0.entry(settlement).or_default().insert(npc, character);
            keys.push((old.read(character.card)?.take("key")?, npc % SLOTS));
            settlements.insert((npc % SLOTS) as usize, settlement.into());
        }
        let index = SavedValue::of([
            ("settlements", by_index(settlements, CHUNK, &0.into())),
            ("keys", key_index(keys)?),
            ("animals", whereabouts.animals().into()),
        ]);
        Ok((all, index))
    }

    pub(super) fn of(&self, settlement: u16) -> Vec<&'a CharacterBlocks> {
        self.0.get(&settlement).into_iter().flat_map(BTreeMap::values).copied().collect()
    }
}

/// Writes the block that lists these `characters`.
pub(super) fn write_cards(
    characters: &[&CharacterBlocks],
    old: &mut OldFile<'_>,
    new: &mut NewFile<'_>,
) -> Result<(), FormatError> {
    let cards: Vec<_> = characters.iter().map(|it| old.read(it.card)).collect::<Result<_, _>>()?;
    let is_dormant =
        |card: &SavedValue| card.get("dormancy").is_ok_and(|it| *it != SavedValue::NONE);
    let head = SavedValue::of([
        ("is_dormant", (!cards.is_empty() && cards.iter().all(is_dormant)).into()),
        ("blocks", characters.iter().map(|it| 1 + it.pages.len() as u64).sum::<u64>().into()),
    ]);
    new.write("residents", &SavedValue::of([("head", head), ("cards", cards.into())]))
}

/// Writes a character's mind, and then its pages.
pub(super) fn write_mind(
    character: &CharacterBlocks,
    old: &mut OldFile<'_>,
    new: &mut NewFile<'_>,
) -> Result<(), FormatError> {
    new.write("mind", &old.read(character.mind)?)?;
    // A mind's record lists the digests of its pages, which hold because the bytes are the same.
    character.pages.iter().try_for_each(|page| new.copy(old, *page))
}

//! The society. Format 1 had a block for each entity's circle, and saved no part of the index.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_store::FormatError;

use super::lists::{by_index, chunked, key_index};
use super::settlements::{SLOTS, Whereabouts};
use super::{Blocks, Mismatch, NewFile, OldFile, SavedValue};

/// How many entities a chunk has room for, and how many a range of the index has.
const RUN: usize = 64;
/// The low bits of a tie's key are its subject, and the high bits its kind.
const SUBJECT_BITS: u32 = 51;
const KIND_SHIFT: u32 = 52;

/// The part of the index that leads to groups and to the dormant.
#[derive(Default)]
struct RangeIndex {
    /// By the bits of each subject, the ranges in which it is named.
    ranges: BTreeMap<u64, BTreeSet<u32>>,
    /// Each kind, with each range that has a tie of it.
    holders: BTreeSet<(u16, u32)>,
}

/// Writes the society's block, and then each character's circle.
pub(super) fn write(
    blocks: &Blocks,
    whereabouts: &Whereabouts,
    old: &mut OldFile<'_>,
    new: &mut NewFile<'_>,
) -> Result<(), FormatError> {
    let society = old.read(blocks.society)?;
    let (mut common, entities) = (society.get("0")?.clone(), society.get("1")?.items()?);
    let range_of = |entity: &SavedValue| {
        Ok::<_, Mismatch>(match entity {
            SavedValue::Variant("Group", id) => Some(id.int::<u32>()? / RUN as u32 * 2 + 1),
            SavedValue::Variant("Npc", id) if whereabouts.is_dormant(id.int()?) => {
                Some(id.int::<u32>()? % SLOTS / RUN as u32 * 2)
            }
            _ => None,
        })
    };
    let mut index = RangeIndex::default();
    for (entity, circle) in entities.iter().zip(&blocks.circles) {
        if let Some(range) = range_of(entity.get("0")?)? {
            index.add(&old.read(*circle)?, range)?;
        }
    }

    let mut defs = common.take("groups")?.into_items()?;
    defs.iter_mut().try_for_each(|def| def.put("circle", SavedValue::NONE))?;
    let (mut people, mut groups) = (BTreeMap::new(), BTreeMap::new());
    let (mut others, mut keys, mut circles) = (Vec::new(), Vec::new(), Vec::new());
    for (entity, &circle) in entities.iter().zip(&blocks.circles) {
        let who = entity.get("0")?;
        let ranges = index.ranges.remove(&bits(who)?).into_iter().flatten();
        let record = SavedValue::of([
            ("who", who.clone()),
            ("ranges", Vec::from_iter(ranges.map(SavedValue::from)).into()),
            ("indexed_by_range", range_of(who)?.is_some().into()),
            ("dead", entity.get("1")?.clone()),
        ]);
        match who {
            SavedValue::Variant("Npc", id) => {
                people.insert((id.int::<u32>()? % SLOTS) as usize, SavedValue::some(record));
                circles.push(circle);
            }
            SavedValue::Variant("Group", id) => {
                let def = defs
                    .get_mut(id.int::<usize>()?)
                    .ok_or_else(|| Mismatch::new("a group has no name"))?;
                *def.get_mut("circle")? = SavedValue::some(old.read(circle)?);
                keys.push((def.get("key")?.clone(), id.int()?));
                groups.insert(id.int()?, SavedValue::some(record));
            }
            _ => others.push(SavedValue::of([("record", record), ("circle", old.read(circle)?)])),
        }
    }
    common.put("groups", chunked(defs, RUN))?;

    let holders =
        index.holders.into_iter().map(|(kind, range)| vec![kind.into(), range.into()].into());
    let society = SavedValue::of([
        ("common_knowledge", common),
        ("people", by_index(people, RUN, &SavedValue::NONE)),
        ("groups", by_index(groups, RUN, &SavedValue::NONE)),
        ("others", others.into()),
        ("range_holders", Vec::from_iter(holders).into()),
        ("group_keys", key_index(keys)?),
    ]);
    new.write("society", &society)?;
    circles.into_iter().try_for_each(|circle| new.write("circle", &old.read(circle)?))
}

impl RangeIndex {
    /// Lists `range` under all that `circle` names.
    fn add(&mut self, circle: &SavedValue, range: u32) -> Result<(), Mismatch> {
        let mut name = |bits: u64| {
            _ = self.ranges.entry(bits % (1 << SUBJECT_BITS)).or_default().insert(range)
        };
        for tie in circle.get("ties")?.items()? {
            let key: u64 = tie.get("key")?.int()?;
            self.holders.insert(((key >> KIND_SHIFT) as u16, range));
            name(key);
        }
        for belief in circle.get("beliefs")?.items()? {
            name(belief.get("from")?.int()?);
            name(belief.get("key")?.int()?);
            for teller in [belief.get("teller")?.option()?, belief.get("origin")?.option()?]
                .into_iter()
                .flatten()
            {
                name(bits(&SavedValue::Variant("Npc", Box::new(teller.clone())))?);
            }
        }
        for lie in circle.get("lies")?.items()? {
            name(bits(lie.get("tie.from")?)?);
            name(bits(lie.get("tie.to")?)?);
        }
        Ok(())
    }
}

/// The number that stands for `subject` in a tie's key.
fn bits(subject: &SavedValue) -> Result<u64, Mismatch> {
    let SavedValue::Variant(name, id) = subject else { return Err(subject.is_not("a subject")) };
    let pair =
        |high, low| Ok::<_, Mismatch>((id.get(high)?.int::<u16>()?, id.get(low)?.int::<u32>()?));
    let (tag, (high, low)): (u64, _) = match *name {
        "Concept" => (1, (0, id.int()?)),
        "Group" => (1, (1, id.int()?)),
        "Place" => (2, pair("settlement", "index")?),
        "Npc" => (3, (0, id.int()?)),
        "Thing" => (4, pair("origin", "serial")?),
        "Event" => (5, (0, id.int()?)),
        "Account" => (6, pair("number", "event")?),
        _ => (7, pair("kind", "number")?),
    };
    Ok(tag << 48 | u64::from(high) << 32 | u64::from(low))
}

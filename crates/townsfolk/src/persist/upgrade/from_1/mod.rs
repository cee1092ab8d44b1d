//! The migration from format 1. Its steps are in a file for each subject, and name types as
//! `format-1.schema` does. This file says which blocks are written, and in what order.

mod blocks;
mod definitions;
mod events;
mod exchanges;
mod generations;
mod inputs;
mod ledger;
mod lists;
mod memory;
mod minds;
mod npcs;
mod past;
mod places;
mod residents;
mod settlements;
mod speech;
mod ties;
mod wants;

use townsfolk_store::FormatError;

pub(super) use self::blocks::Blocks;
use self::events::OldEvents;
use self::residents::Residents;
use self::settlements::Whereabouts;
use super::{Migration, Mismatch, NewFile, OldFile, SavedValue, Steps, decode, encode};

pub(super) fn steps() -> Steps {
    let mut steps = Steps::default();
    definitions::steps(&mut steps);
    inputs::steps(&mut steps);
    memory::steps(&mut steps);
    ledger::steps(&mut steps);
    minds::steps(&mut steps);
    npcs::steps(&mut steps);
    past::steps(&mut steps);
    places::steps(&mut steps);

    wants::steps(&mut steps);
    exchanges::steps(&mut steps);
    generations::steps(&mut steps);
    speech::steps(&mut steps);
    steps
}

/// Writes today's blocks. To keep memory in proportion to the largest block, it drops each value once that
/// is written.
pub(super) fn world(
    blocks: &Blocks,
    old: &mut OldFile<'_>,
    new: &mut NewFile<'_>,
) -> Result<(), FormatError> {
    let (mut definitions, mut ledger) = (old.read(blocks.definitions)?, old.read(blocks.ledger)?);
    let mut registers = registers(&mut definitions)?;
    // Format 1 does not say whether the game or the content turned false recall off. It stays off in either case.
    let is_off = *definitions.get("false_recall")? == SavedValue::Bool(false);
    ledger.put("false_recall", if is_off { SavedValue::some(false) } else { SavedValue::NONE })?;
    let whereabouts = Whereabouts::read(&blocks.stages, old)?;
    let mut characters = blocks.characters.iter();
    let (living, npc_index) = Residents::deal_out(&mut characters, &whereabouts, old)?;
    registers.put("npc_index", npc_index)?;
    registers.put("exports", whereabouts.exports())?;
    let timers = whereabouts.deal_out(ledger.take("timers")?)?;
    ledger.put("timers", timers)?;
    let (events, directory) =
        OldEvents::gather(&mut definitions, &mut ledger, &blocks.volumes, &whereabouts, old)?;
    ledger.put("events", directory)?;
    for (record, value) in
        [("definitions", definitions), ("registers", registers), ("progress", ledger)]
    {
        new.write(record, &value)?;
    }
    for (settlement, stage) in (0..=u16::MAX).zip(&blocks.stages) {
        let living = living.of(settlement);
        residents::write_cards(&living, old, new)?;
        new.write("stage", &old.read(*stage)?)?;
        new.write("events", &events.of(settlement, old)?)?;
        living.into_iter().try_for_each(|character| residents::write_mind(character, old, new))?;
    }
    drop(events);
    ties::write(blocks, &whereabouts, old, new)?;

    // Anyone who has no body goes last, where the loader finds that they belong to nothing.
    characters.try_for_each(|character| {
        residents::write_cards(&[character], old, new)?;
        residents::write_mind(character, old, new)
    })
}

/// Takes out of the `definitions` all that is not content.
fn registers(definitions: &mut SavedValue) -> Result<SavedValue, Mismatch> {
    let map = SavedValue::of([
        ("world_map", definitions.take("atlas")?),
        ("directives", definitions.take("direction")?),
    ]);
    Ok(SavedValue::of([
        ("map", map),
        ("roster", definitions.take("roster")?),
        ("named_things", definitions.take("things")?),
        ("membership_rules", lists::chunked(definitions.take("charters")?.into_items()?, 16)),
        // Format 1 does not say who in a generated settlement is a copy of whom.
        (
            "namesakes",
            SavedValue::of([
                (
                    "constants",
                    SavedValue::of([
                        ("written", SavedValue::EMPTY),
                        ("generated", SavedValue::EMPTY),
                    ]),
                ),
                (
                    "copies",
                    SavedValue::of([
                        ("models", SavedValue::EMPTY),
                        ("by_settlement", SavedValue::EMPTY),
                    ]),
                ),
            ]),
        ),
    ]))
}

/// A recording's log. Its inputs lie one after another, and are upgraded one at a time.
pub(super) fn log(migration: &Migration, bytes: &[u8]) -> Result<Vec<u8>, Mismatch> {
    let Migration { old, steps, new } = migration;
    let mut log = decode::whole(old, steps, "log", bytes)?;
    let inputs = log.get_mut("inputs")?;
    let SavedValue::Bytes(bytes) = inputs else { return Err(inputs.is_not("bytes")) };
    let (mut rest, mut upgraded) = (&bytes[..], Vec::new());
    while !rest.is_empty() {
        let input;
        (input, rest) = decode::first(old, steps, "input", rest)?;
        upgraded.extend(encode::record(new, "input", &input)?);
    }
    *bytes = upgraded;
    encode::record(new, "log", &log)
}

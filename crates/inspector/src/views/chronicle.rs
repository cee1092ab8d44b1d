//! What has really happened in a settlement.

use serde_json::json;
use townsfolk::{ChronicleQuery, Entry, NpcId, SettlementId};

use super::{named, time_of};
use crate::draft::Draft;

/// How many of the latest entries are shown.
const ENTRIES: usize = 100;

/// Adds the entries of `settlement`, newest first. With `who`, they are only those in which that person had a part.
pub(crate) fn add(draft: &mut Draft, settlement: SettlementId, who: Option<NpcId>) {
    draft.then(move |world, draft| {
        let query = who.into_iter().fold(ChronicleQuery::default().settlement(settlement), ChronicleQuery::who);
        let entries = world.chronicle(query)?;
        draft.json["earlier_entries"] = entries.len().saturating_sub(ENTRIES).into();
        draft.list("chronicle", entries.into_iter().rev().take(ENTRIES), |world, Entry { event, part, .. }| {
            let people = Vec::from_iter(part.doer.into_iter().chain(part.victim).map(|npc| named(world, npc)));
            Ok([json!({ "event": event.0, "time": time_of(&part), "text": world.say_part(&part), "people": people })])
        });
        Ok(())
    });
}

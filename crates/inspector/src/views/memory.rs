//! What is in a head, beside what is so.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use townsfolk::{Concept, NpcId, Recollection, Subject, World};
use townsfolk_narrate::{Narrator, Recalled, memories};

use super::bits;
use crate::draft::{Draft, Result};

/// The most places that are named as someone's haunts.
const HAUNTS: usize = 4;

/// Adds a row for each belief of `npc`, with the events last and the newest of those first.
pub(crate) fn add(draft: &mut Draft, npc: NpcId) {
    draft.then(move |world, draft| {
        let cues = memories(world, npc)?.into_iter().filter(|cue| cue.account().is_none());
        draft.list("memory", cues, move |world, cue| rows(world, npc, cue));
        // Several accounts of an event make one belief about it.
        let accounts = world
            .associations(npc, Concept::EVENT)?
            .filter_map(|it| Some((it.to.account()?.event, it)));
        draft.list(
            "memory",
            BTreeMap::from_iter(accounts).into_iter().rev(),
            move |world, (event, belief)| {
                Ok([row(
                    "events",
                    event.into(),
                    Narrator::new(world, npc)?.recalled(npc, &belief)?,
                )])
            },
        );
        Ok(())
    });
}

/// What `cue` brings to mind, but for events, and for the edges that only file a thing or a person under its kind.
fn rows(world: &World, npc: NpcId, cue: Subject) -> Result<Vec<Value>> {
    let (narrator, beliefs) =
        (Narrator::new(world, npc)?, Vec::from_iter(world.associations(npc, cue)?));
    let mut rows = Vec::new();
    if let Some(who) = cue.npc().filter(|who| *who != npc) {
        rows.extend(acquaintance(world, npc, who, &beliefs)?.map(|it| row("people", cue, it)));
    }
    let whereabouts = beliefs.iter().find(|it| cue.thing().is_some() && it.to.holder().is_some());
    for belief in &beliefs {
        let (part, subject) = match (cue, belief.to) {
            (Subject::Thing(_), Subject::Property(_)) => ("things", cue),
            (Subject::Thing(_), _) if Some(belief) == whereabouts => ("things", cue),
            (Subject::Npc(_), Subject::Property(_)) => ("people", cue),
            (Subject::Place(_), Subject::Property(_)) => ("places", cue),
            (Subject::Concept(_), Subject::Place(_)) => ("places", belief.to),
            (Subject::Thing(_), Subject::Place(_) | Subject::Npc(_))
            | (Subject::Npc(_), Subject::Place(_))
            | (Subject::Concept(_), Subject::Thing(_) | Subject::Npc(_) | Subject::Account(_)) => {
                continue;
            }
            _ => ("other", cue),
        };
        rows.push(row(part, subject, narrator.recalled(npc, belief)?));
    }
    Ok(rows)
}

/// All that they know of where `who` is to be found, as one belief.
fn acquaintance(
    world: &World,
    npc: NpcId,
    who: NpcId,
    beliefs: &[Recollection],
) -> Result<Option<Recalled>> {
    let narrator = Narrator::new(world, npc)?;
    let haunts = Vec::from_iter(beliefs.iter().filter(|it| it.to.place().is_some()).take(HAUNTS));
    let Some(latest) = haunts.iter().min_by_key(|it| it.age) else {
        let by_sight = world.associations(npc, Concept::PERSON)?.find(|it| it.to == who.into());
        return Ok(by_sight.map(|belief| narrator.recalled(npc, &belief)).transpose()?);
    };
    let places =
        Vec::from_iter(haunts.iter().filter_map(|it| Some(narrator.place(it.to.place()?))));
    let text = format!("{} is to be found at {}", narrator.name(who), places.join(", or "));
    Ok(Some(Recalled { text, ..narrator.recalled(npc, latest)? }))
}

/// `subject` is what pinning or erasing the belief would apply to.
fn row(part: &str, subject: Subject, recalled: Recalled) -> Value {
    let mut json = json!(recalled);
    (json["part"], json["subject"]) = (part.into(), bits(subject).into());
    json
}

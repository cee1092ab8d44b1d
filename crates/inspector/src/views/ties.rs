//! How someone stands with each of those around them, in both directions.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use townsfolk::{Claim, NpcId, Subject, TieKind, TieQuery, World};
use townsfolk_narrate::{Narrator, rounded, spaced};

use super::{PEOPLE, named};
use crate::draft::{Draft, Result};

/// How far out a believed weight must be to count as wrong.
const WRONG: f32 = 0.5;

/// The most mistaken beliefs that are listed of one person's ties to another.
const MISTAKES: usize = 8;

/// Adds a row for each person whom `npc` has any feeling for, or who has any for them. A feeling that comes only from
/// a group's ties is looked for among the `cast`.
pub(crate) fn add(draft: &mut Draft, npc: NpcId, cast: Vec<NpcId>) {
    draft.then(move |world, draft| {
        let held =
            world.ties(TieQuery::all().from(npc))?.into_iter().map(|tie| (tie.weight, tie.to));
        let mut tied = Vec::from_iter(held.chain(
            world.ties(TieQuery::all().to(npc))?.into_iter().map(|tie| (tie.weight, tie.from)),
        ));
        tied.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let mut others = BTreeSet::from_iter(cast);
        for other in tied.into_iter().filter_map(|(_, other)| other.npc()) {
            if others.len() == 2 * PEOPLE {
                draft.json["has_more_ties"] = true.into();
                break;
            }
            others.insert(other);
        }
        others.remove(&npc);
        draft.list("ties", others, move |world, other| row(world, npc, other));
        Ok(())
    });
}

fn row(world: &World, npc: NpcId, other: NpcId) -> Result<Option<Value>> {
    let (given, returned, mistakes) =
        (side(world, npc, other)?, side(world, other, npc)?, mistakes(world, npc, other)?);
    Ok((given.is_some() || returned.is_some() || !mistakes.is_empty()).then(|| {
        json!({ "other": named(world, other), "is_dead": world.is_dead(other), "given": given, "returned": returned, "mistakes": mistakes })
    }))
}

/// What `from` feels for `to`, if anything.
fn side(world: &World, from: NpcId, to: NpcId) -> Result<Option<Value>> {
    let stance = world.stance(from, to)?;
    let reasons = Narrator::new(world, from)?.grounds_for_regard(from, to, &stance)?;
    if stance.is_empty() && reasons.is_empty() {
        return Ok(None);
    }
    let kinds =
        Vec::from_iter(stance.iter().map(|tie| (kind_name(world, tie.kind), rounded(tie.weight))));
    Ok(Some(
        json!({ "regard": rounded(world.regard(from, to)?), "kinds": kinds, "reasons": reasons }),
    ))
}

/// What others wrongly believe of the ties of `npc` to `other`.
fn mistakes(world: &World, npc: NpcId, other: NpcId) -> Result<Vec<Value>> {
    let (stance, mut mistakes) = (world.stance(npc, other)?, Vec::new());
    for kind in world.tie_kinds() {
        let truth = stance.iter().find(|tie| tie.kind == kind).map_or(0.0, |tie| tie.weight);
        let mistake = |(believer, Claim { tie, teller, .. }): (Subject, Claim)| {
            ((tie.weight - truth).abs() >= WRONG).then(|| json!({
                "believer": world.entity_name(believer), "teller": teller.and_then(|it| world.entity_name(it)),
                "kind": kind_name(world, kind), "weight": rounded(tie.weight), "truth": rounded(truth),
            }))
        };
        mistakes.extend(
            world
                .believers(npc, kind, other)?
                .into_iter()
                .filter_map(mistake)
                .take(MISTAKES - mistakes.len()),
        );
    }
    Ok(mistakes)
}

fn kind_name(world: &World, kind: TieKind) -> String {
    spaced(world.tie_kind_key(kind).unwrap_or_default())
}

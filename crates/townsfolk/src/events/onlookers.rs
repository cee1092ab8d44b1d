//! Who sees an event, and how much of it.

use std::collections::BTreeMap;

use townsfolk_core::{EventId, NpcId, Parts, Purpose, Rng, SettlementId};
use townsfolk_mind::MindRules;
use townsfolk_stage::{Stage, StageContext, TruePart};

use crate::Stale;

/// The most bystanders who see an event that happens within a step, which bounds the commit.
pub(crate) const MOST_BYSTANDERS: usize = 32;

/// Those who notice `event`, each with the parts of `truth` as they made them out.
///
/// Its victims and the players are always among them. Of the other bystanders, no more than `most` are.
pub(crate) fn onlookers<'a>(
    event: EventId,
    truth: &[TruePart],
    stage_of: impl Fn(SettlementId) -> Result<&'a Stage, Stale>,
    setting: &StageContext<'_>,
    rules: &MindRules,
    most: usize,
) -> Result<Vec<(NpcId, Parts)>, Stale> {
    let (mut seen, mut stages) = (BTreeMap::new(), Vec::new());
    for happening in truth {
        let Some(place) = happening.part.place else { continue };
        let stage = stage_of(place.settlement())?;
        let wakes = rules.wakes(happening.part.kind, setting.catalog);
        stage.witness(event, *happening, wakes, setting, &mut seen);
        stages.push(stage);
    }
    let is_sure_to_see = |npc: NpcId| {
        truth.iter().any(|happening| happening.part.victim == Some(npc))
            || stages.iter().any(|stage| stage.body(npc).is_some_and(|body| body.player))
    };
    let (mut sure, mut bystanders): (Vec<_>, Vec<_>) =
        seen.into_iter().partition(|(npc, _)| is_sure_to_see(*npc));
    let mut rng = Rng::new(setting.seed, 0, Purpose::Witness, event.0.into());
    let drawn = rng.draw(&mut bystanders, most, |_| 1.0).len();
    sure.extend(bystanders.drain(..drawn));
    Ok(sure)
}

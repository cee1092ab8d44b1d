//! Who sees an event, and how much of it.

use std::collections::BTreeMap;

use townsfolk_core::{EventId, NpcId, Parts, Purpose, Rng};
use townsfolk_mind::MindRules;
use townsfolk_stage::{Stage, StageContext, TruePart};

/// The most bystanders who see an event that happens within a step, which bounds the commit.
pub(crate) const MOST_BYSTANDERS: usize = 32;

/// Those on these `stages` who notice `event`, each with the parts of `truth` as they made them out.
///
/// A victim or a player who notices it is always among them. Of the other bystanders, no more than `most` are.
pub(crate) fn onlookers(
    event: EventId,
    truth: &[TruePart],
    stages: &[&Stage],
    stage_context: &StageContext<'_>,
    rules: &MindRules,
    most: usize,
) -> Vec<(NpcId, Parts)> {
    let mut seen = BTreeMap::new();
    for true_part in truth {
        let settlement = true_part.part.place.map(|place| place.settlement());
        if let Some(stage) = stages.iter().find(|stage| Some(stage.settlement()) == settlement) {
            let wakes = rules.wakes(true_part.part.kind, stage_context.catalog);
            stage.witness(event, *true_part, wakes, stage_context, &mut seen);
        }
    }
    let is_sure_to_see = |npc: NpcId| {
        truth.iter().any(|true_part| true_part.part.victim == Some(npc))
            || stages.iter().any(|stage| stage.body(npc).is_some_and(|body| body.player))
    };
    let (mut sure, mut bystanders): (Vec<_>, Vec<_>) =
        seen.into_iter().partition(|(npc, _)| is_sure_to_see(*npc));
    let mut rng = Rng::new(stage_context.seed, 0, Purpose::Witness, event.0.into());
    let drawn = rng.draw(&mut bystanders, most, |_| 1.0).len();
    sure.extend(bystanders.drain(..drawn));
    sure
}

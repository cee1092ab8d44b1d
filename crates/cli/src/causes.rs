//! `why FILE NPC PERSON`: the events that have made a character feel as they do about someone.

use anyhow::Result;
use serde_json::json;
use townsfolk::{Blame, Cause, NpcId, World};
use townsfolk_narrate::Narrator;

use crate::output::{CommandOutput, table};
use crate::weights::rounded;

pub(crate) fn run(
    world: &World,
    narrator: &Narrator<'_>,
    npc: NpcId,
    who: NpcId,
) -> Result<CommandOutput> {
    let (regard, causes) = (world.regard(npc, who)?, world.causes(npc, who)?);
    let (text, name) =
        (world.say(&world.ask(npc, townsfolk::Question::Why(who))?), narrator.name(npc));
    let mut lines = vec![
        format!("{name}'s regard for {} is {regard:+.2}.", narrator.name(who)),
        format!("{name}: \"{text}\""),
    ];
    let days = |cause: &Cause| cause.age(world.now()).as_days();
    let row = |cause: &Cause| {
        let source = cause.teller.map(|teller| format!("told by {}", narrator.name(teller)));
        [
            format!("  {:+.2}", cause.step),
            gist(narrator, cause),
            match days(cause) / world.year().as_days() {
                ..2 => format!("{} days ago", days(cause)),
                years => format!("{years} years ago"),
            },
            source.unwrap_or_default(),
        ]
    };
    lines.extend(table(&Vec::from_iter(causes.iter().map(row))));
    let cause = |cause: &Cause| {
        json!({
            "text": gist(narrator, cause), "step": rounded(cause.step), "event": cause.event.0,
            "kind": world.concept_key(cause.kind), "days_ago": days(cause),
            "doer": world.entity_key(cause.doer), "teller": cause.teller.and_then(|it| world.entity_key(it)),
        })
    };
    let causes = Vec::from_iter(causes.iter().map(cause));
    Ok(CommandOutput::new(
        lines,
        json!({ "regard": rounded(regard), "text": text, "causes": causes }),
    ))
}

/// Such as `a theft (#12), done to Tam Ashdown`.
fn gist(narrator: &Narrator<'_>, cause: &Cause) -> String {
    let event = format!("{} (#{})", narrator.kind(cause.kind), cause.event.0);
    match (cause.blame, cause.victim) {
        (Blame::Lied, _) => format!("lied about {event}"),
        (Blame::Betrayed, _) => format!("gave away {event}"),
        (Blame::Descends, victim) => {
            let victim = victim.map(|it| format!(" to {}", narrator.name(it))).unwrap_or_default();
            format!("descends from {}: {event}, done{victim}", narrator.name(cause.doer))
        }
        (_, Some(victim)) => format!("{event}, done to {}", narrator.name(victim)),
        _ => event,
    }
}

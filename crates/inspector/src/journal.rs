//! The last day of one character: what they did, and how their needs and their mood went.

use std::collections::VecDeque;

use serde_json::{Value, json};
use townsfolk::{GameTime, NewsKind, NpcId, World};
use townsfolk_narrate::{Diary, DiaryEntry, Narrator, rounded, spaced};

use crate::draft::Result;

/// What has been noted of a character since they were first listened to, back to a day ago.
#[derive(Debug)]
pub(crate) struct Journal {
    pub(crate) npc: NpcId,
    diary: Diary,
    samples: VecDeque<Sample>,
}

#[derive(Debug)]
struct Sample {
    time: GameTime,
    /// A need has no level while it is being met, since it goes on rising until the deed ends.
    needs: Vec<(String, Option<f64>)>,
    moods: Vec<(String, f64)>,
}

const KEPT: GameTime = GameTime::days(1);

/// Needs and moods are noted this often, and as each action begins.
const SAMPLE: GameTime = GameTime::minutes(10);

impl Journal {
    /// Begins to listen to `npc`.
    pub(crate) fn begin(world: &mut World, npc: NpcId) -> Result<Self> {
        world.listen_to(npc, true)?;
        Ok(Self { npc, diary: Diary::default(), samples: [sample(world, npc, &[])?].into() })
    }

    /// Takes in the step that has just been made.
    pub(crate) fn note(&mut self, world: &World) -> Result<()> {
        let mut is_due = self.samples.back().is_none_or(|last| world.now() >= last.time + SAMPLE);
        for item in world.overheard().iter().filter(|item| item.npc == self.npc) {
            self.diary.note(&Narrator::new(world, self.npc)?, item);
            is_due |= matches!(item.kind, NewsKind::Began { .. });
        }
        if is_due && !world.is_dead(self.npc) {
            let met = Vec::from_iter(world.needs_being_met(self.npc));
            self.samples.push_back(sample(world, self.npc, &met)?);
            if world.now() > self.samples[0].time + KEPT {
                self.diary.forget_before(world.now() - KEPT);
                self.samples.retain(|sample| sample.time + KEPT >= world.now());
            }
        }
        Ok(())
    }

    pub(crate) fn view(&self) -> Value {
        let entry =
            |DiaryEntry { time, failed, goal, action, reason, results, .. }: &DiaryEntry| json!({ "time": time.as_millis(), "failed": failed, "goal": spaced(goal), "action": action, "reason": reason, "results": results });
        let sample = |it: &Sample| json!({ "time": it.time.as_millis(), "needs": it.needs, "moods": it.moods });
        json!({
            "diary": Value::from_iter(self.diary.entries().iter().map(entry)),
            "samples": Value::from_iter(self.samples.iter().map(sample)),
        })
    }
}

/// The needs that are being `met` get no level. The first sample has none such, so that each line has a start.
fn sample(world: &World, npc: NpcId, met: &[&str]) -> Result<Sample> {
    let needs = world
        .needs(npc)?
        .into_iter()
        .map(|(need, level)| (spaced(need), (!met.contains(&need)).then(|| rounded(level))));
    let mut moods = Vec::new();
    for emotion in world.emotions() {
        moods.extend(
            Some(rounded(world.mood(npc, emotion)?))
                .filter(|level| *level > 0.0)
                .map(|level| (spaced(emotion), level)),
        );
    }
    Ok(Sample { time: world.now(), needs: needs.collect(), moods })
}

//! Living a day a minute at a time, and noting where each of a cast is, how they feel, and why they choose.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{Action, GameTime, News, NewsKind, NpcId, PlaceId, World, WorldChange};

use super::rounded;
use crate::narrate::unless_gone;
use crate::{diary, why};

pub(super) struct Day {
    /// One for each of the cast.
    pub(super) lives: Vec<PersonDay>,
    pub(super) news: Vec<News>,
}

#[derive(Default)]
pub(super) struct PersonDay {
    id: String,
    name: String,
    archetype: String,
    /// From each time, where they are and where they are walking to, by position on the map.
    moves: Vec<(u64, [Option<usize>; 2])>,
    needs: BTreeMap<String, Vec<Value>>,
    emotions: BTreeMap<String, Vec<Value>>,
    goal: String,
    choices: Vec<Value>,
}

/// How often needs and emotions are noted.
pub(super) const SAMPLE: GameTime = GameTime::minutes(10);
/// How many of the options that they weighed are kept.
const OPTIONS: usize = 6;

/// A place that is built during the day, in the settlement that is shown, is added to `places`.
pub(super) fn live(world: &mut World, cast: &[NpcId], places: &mut Vec<PlaceId>) -> Result<Day> {
    let (start, mut lives, mut news) = (world.now(), Vec::new(), Vec::new());
    for npc in cast {
        world.watch(*npc, true)?;
        let who = world.npc(*npc)?;
        let [id, name, archetype] = [who.key, who.name, who.archetype].map(str::to_owned);
        lives.push(PersonDay { id, name, archetype, ..PersonDay::default() });
    }
    for minute in 0..=24 * 60 {
        if minute > 0 {
            world.live(start + GameTime::minutes(minute) - world.now())?;
            news.extend(world.news().iter().filter(|news| cast.contains(&news.npc)).cloned());
            let shown = places.first().map(|place| place.settlement());
            places.extend(world.news().iter().filter_map(|news| match news.kind {
                NewsKind::Changed(WorldChange::Built(it)) if Some(it.settlement()) == shown => {
                    Some(it)
                }
                _ => None,
            }));
        }
        for (npc, life) in cast.iter().zip(&mut lives) {
            life.note(world, *npc, places, (minute * 60).is_multiple_of(SAMPLE.as_seconds()))?;
        }
    }
    Ok(Day { lives, news })
}

impl PersonDay {
    fn note(
        &mut self,
        world: &World,
        npc: NpcId,
        places: &[PlaceId],
        is_sampled: bool,
    ) -> Result<()> {
        let (now, who) = (world.now().as_seconds(), unless_gone(world.npc(npc))?);
        let goal = who.and_then(|who| {
            if let Some(Action::Go { place }) = who.action { Some(place) } else { None }
        });
        let spot = [who.map(|who| who.place), goal]
            .map(|place| places.iter().position(|shown| Some(*shown) == place));
        if self.moves.last().is_none_or(|(_, last)| *last != spot) {
            self.moves.push((now, spot));
        }
        if who.is_none() {
            return Ok(());
        }
        if is_sampled {
            for (need, level) in world.needs(npc)? {
                self.needs.entry(need.to_owned()).or_default().push(rounded(level));
            }
            for emotion in world.emotions() {
                self.emotions
                    .entry(emotion.to_owned())
                    .or_default()
                    .push(rounded(world.mood(npc, emotion)?));
            }
        }
        let begun = world.news().iter().find_map(|news| match &news.kind {
            NewsKind::Began { goal, .. } if news.npc == npc => Some(goal),
            _ => None,
        });
        if let Some(goal) = begun.filter(|goal| **goal != self.goal) {
            goal.clone_into(&mut self.goal);
            let why = why::of(world, npc)?.json;
            let options =
                Vec::from_iter(why["options"].as_array().into_iter().flatten().take(OPTIONS));
            self.choices.push(json!({ "time": now, "options": options, "beliefs": why["beliefs"], "feelings": why["feelings"] }));
        }
        Ok(())
    }

    pub(super) fn json(mut self, world: &World, npc: NpcId, news: &[News]) -> Result<Value> {
        self.emotions.retain(|_, levels| levels.iter().any(|level| level.as_f64() > Some(0.01)));
        Ok(json!({
            "id": self.id,
            "name": self.name,
            "archetype": self.archetype,
            "dead": world.is_dead(npc),
            "moves": self.moves,
            "needs": Vec::from_iter(self.needs),
            "emotions": Vec::from_iter(self.emotions),
            "choices": self.choices,
            "diary": diary::of(world, npc, news)?.json,
        }))
    }
}

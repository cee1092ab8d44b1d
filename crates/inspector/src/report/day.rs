//! Living a day a minute at a time, and keeping each view as it was at the time.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use townsfolk::{EventId, GameTime, NewsKind, NpcId, SettlementId, World};

use super::ReportError;
use crate::draft::{Draft, Result, unless_gone};
use crate::journal::Journal;
use crate::views::{chronicle, family, memory, person, rumours, ties};

/// All that has been noted so far.
pub(super) struct Day<'a> {
    cast: &'a [NpcId],
    lives: Vec<Life>,
    /// The rumours that were worth listing at the start, and all that have been heard of since.
    rumours: BTreeMap<EventId, Rumour>,
}

struct Life {
    journal: Journal,
    dots: Timeline,
    /// What they are doing, and why.
    moments: Timeline,
}

struct Rumour {
    about: Value,
    /// One for each of the cast.
    hearers: Vec<Timeline>,
}

/// A view from each time at which it changed.
#[derive(Clone, Default)]
struct Timeline(Vec<(u64, Value)>);

/// A character's reasons are noted as each action begins, and this many minutes apart.
const REASONS: u64 = 20;

/// What a character would say of a rumour is noted as they hear of it, and this many minutes apart.
const QUOTES: u64 = 120;

impl<'a> Day<'a> {
    /// Lives a day, and gives all that the page needs of it.
    pub(super) fn live(
        world: &mut World,
        settlement: SettlementId,
        cast: &'a [NpcId],
    ) -> std::result::Result<Value, ReportError> {
        let (start, mut day) =
            (world.now(), Self { cast, lives: Vec::new(), rumours: BTreeMap::new() });
        for npc in cast {
            day.lives.push(Life {
                journal: Journal::begin(world, *npc)?,
                dots: Timeline::default(),
                moments: Timeline::default(),
            });
        }
        rumours::listed(world, settlement)?
            .into_iter()
            .try_for_each(|event| day.follow(world, event))?;
        for minute in 0..=24 * 60 {
            world.live(start + GameTime::minutes(minute) - world.now())?;
            day.note_lives(world, minute.is_multiple_of(REASONS))?;
            day.note_rumours(world, minute.is_multiple_of(QUOTES))?;
        }
        Ok(day.into_json(world, settlement)?)
    }

    fn note_lives(&mut self, world: &World, is_due: bool) -> Result<()> {
        for (&npc, life) in self.cast.iter().zip(&mut self.lives) {
            life.journal.note(world)?;
            let has_news = world.overheard().iter().any(|it| {
                it.npc == npc && matches!(it.kind, NewsKind::Began { .. } | NewsKind::Ended { .. })
            });
            if is_due || has_news || world.is_dead(npc) {
                life.dots.note(world, unless_gone(person::dot(world, npc))?);
                let moment = person::doing(world, npc).and_then(|doing| {
                    Ok(json!({ "doing": doing, "why": person::reasons(world, npc)? }))
                });
                life.moments.note(world, unless_gone(moment)?);
            }
        }
        Ok(())
    }

    fn note_rumours(&mut self, world: &World, is_due: bool) -> Result<()> {
        for news in world.overheard() {
            if let NewsKind::Learnt { event, .. } = news.kind {
                self.follow(world, event)?;
                self.note_hearers(world, event, |npc| npc == news.npc)?;
            }
        }
        if is_due {
            Vec::from_iter(self.rumours.keys().copied())
                .into_iter()
                .try_for_each(|event| self.note_hearers(world, event, |_| true))?;
        }
        Ok(())
    }

    /// Starts to note who has heard of `event`.
    fn follow(&mut self, world: &World, event: EventId) -> Result<()> {
        if !self.rumours.contains_key(&event)
            && let Some(Some(about)) = unless_gone(rumours::rumour(world, event, self.cast))?
        {
            self.rumours.insert(
                event,
                Rumour { about, hearers: vec![Timeline::default(); self.cast.len()] },
            );
            self.note_hearers(world, event, |_| true)?;
        }
        Ok(())
    }

    fn note_hearers(
        &mut self,
        world: &World,
        event: EventId,
        is_wanted: impl Fn(NpcId) -> bool,
    ) -> Result<()> {
        let timelines =
            self.rumours.get_mut(&event).into_iter().flat_map(|rumour| &mut rumour.hearers);
        for (&npc, timeline) in self.cast.iter().zip(timelines).filter(|(npc, _)| is_wanted(**npc))
        {
            let hearer = unless_gone(rumours::hearer(world, npc, event))?.flatten();
            let quoted = hearer.map(|hearer| {
                rumours::quote(world, npc, event)
                    .map(|quote| json!({ "hearer": hearer, "quote": quote }))
            });
            timeline.note(world, quoted.transpose()?);
        }
        Ok(())
    }

    fn into_json(self, world: &World, settlement: SettlementId) -> Result<Value> {
        let life = |(&npc, life): (&NpcId, Life)| {
            let mut draft = Draft::new();
            draft.json = json!({ "day": life.journal.view(), "walks": life.dots.0, "moments": life.moments.0 });
            draft.set("who", move |world| person::identity(world, npc));
            draft.set("family", move |world| family::view(world, npc));
            memory::add(&mut draft, npc);
            ties::add(&mut draft, npc, self.cast.to_vec());
            chronicle::add(&mut draft, settlement, Some(npc));
            draft.finish(world)
        };
        let rumour = |Rumour { about, hearers }| json!({ "about": about, "hearers": Vec::from_iter(hearers.into_iter().map(|it| it.0)) });
        let mut draft = Draft::new();
        draft.json["lives"] = self.cast.iter().zip(self.lives).map(life).collect::<Result<_>>()?;
        draft.json["rumours"] = self.rumours.into_values().map(rumour).collect();
        chronicle::add(&mut draft, settlement, None);
        draft.finish(world)
    }
}

impl Timeline {
    fn note(&mut self, world: &World, view: Option<Value>) {
        let view = view.unwrap_or_default();
        if *self.0.last().map_or(&Value::Null, |(_, last)| last) != view {
            self.0.push((world.now().as_millis(), view));
        }
    }
}

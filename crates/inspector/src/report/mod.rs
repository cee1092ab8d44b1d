//! A day that is lived on a copy of a world, as one page that needs nothing beside it.

mod day;
mod shared;

use std::io::{self, Read};

use serde_json::{Value, json};
use townsfolk::{Control, NpcId, PlaceId, SettlementId, Stale, StepError, World};

use self::day::Day;
use crate::draft::{Draft, ViewError};
use crate::page;
use crate::views::{PEOPLE, map, person};

/// One page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The whole file.
    pub html: String,
    /// How many people it shows.
    pub people: usize,
    /// What has been left out, if anything has.
    pub note: Option<String>,
}

/// Creates a [`Report`]. By default it shows the people of the first settlement.
#[derive(Clone, Debug, Default)]
pub struct ReportDef {
    cast: Vec<NpcId>,
    settlement: Option<SettlementId>,
    focus: Option<NpcId>,
}

/// Why a report was not made.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReportError(String);

impl ReportDef {
    /// Shows only these people. The map is then of the first one's home, unless a settlement is given.
    pub fn cast(self, cast: impl IntoIterator<Item = NpcId>) -> Self {
        Self { cast: cast.into_iter().collect(), ..self }
    }

    /// Shows the map and the people of this settlement.
    pub fn settlement(self, settlement: SettlementId) -> Self {
        Self { settlement: Some(settlement), ..self }
    }

    /// Opens on this person.
    pub fn focus(self, npc: NpcId) -> Self {
        Self { focus: Some(npc), ..self }
    }
}

impl Report {
    /// Lives the next day of `world`, and reports it. Anyone who is driven waits for the game, so hand them back first.
    pub fn new(mut world: World, def: ReportDef) -> Result<Self, ReportError> {
        let first = def.cast.first().map(|npc| world.npc(*npc)).transpose()?;
        let settlement =
            def.settlement.or(first.map(|npc| npc.home.settlement())).unwrap_or_default();
        let locals =
            || world.npcs().filter(|npc| npc.home.settlement() == settlement).map(|npc| npc.id);
        let mut cast = if def.cast.is_empty() { locals().collect() } else { def.cast };
        cast.truncate(PEOPLE);
        let title = world.place(PlaceId::new(settlement, 0))?.settlement_name.to_owned();
        let Some(&first) = cast.first() else {
            return Err(ReportError(format!(
                "no one lives in {title}; choose another settlement, or a cast"
            )));
        };
        let note = omissions(&world, settlement, &title, cast.len());
        for npc in &cast {
            if world.control(*npc)? == Control::Dormant {
                world.set_settlement_control(
                    world.npc(*npc)?.place.settlement(),
                    Control::OffScreen,
                )?;
            }
        }

        let people =
            cast.iter().map(|npc| person::identity(&world, *npc)).collect::<Result<Value, _>>()?;
        let start = world.now();
        let day = Day::live(&mut world, settlement, &cast)?;
        let mut draft = Draft::new();
        map::add(&mut draft, settlement, cast.clone());
        let data = json!({
            "note": note,
            "start": start.as_millis(),
            "focus": world.entity_key(def.focus.filter(|npc| cast.contains(npc)).unwrap_or(first)),
            "map": draft.finish(&world)?,
            "people": people,
            "shared": shared::pack(&day),
        });
        Ok(Self { html: page::with_data(&data), people: cast.len(), note })
    }

    /// Whether `file` is a page that some release wrote, whole or cut short.
    pub fn is_page(file: impl Read) -> io::Result<bool> {
        let (opening, mut start) = (page::opening().as_bytes(), Vec::new());
        file.take(2 * opening.len() as u64).read_to_end(&mut start)?;
        // Line endings differ between systems.
        let without_spaces = |text: &[u8]| {
            Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()))
        };
        Ok(without_spaces(&start).starts_with(&without_spaces(opening)))
    }
}

fn omissions(world: &World, settlement: SettlementId, title: &str, shown: usize) -> Option<String> {
    let (everyone, everywhere) = (world.npcs().count(), world.places_in(settlement).count());
    let notes = [
        (shown < everyone).then(|| format!("It shows {shown} of the world's {everyone} people, and the map of {title}. Choose others with --settlement or --cast.")),
        (everywhere > map::PLACES).then(|| format!("The map has {} of {everywhere} places.", map::PLACES)),
    ];
    notes.into_iter().flatten().reduce(|one, other| format!("{one} {other}"))
}

impl From<ViewError> for ReportError {
    fn from(error: ViewError) -> Self {
        Self(error.to_string())
    }
}

impl From<Stale> for ReportError {
    fn from(error: Stale) -> Self {
        Self(error.to_string())
    }
}

impl From<StepError> for ReportError {
    fn from(error: StepError) -> Self {
        Self(error.to_string())
    }
}

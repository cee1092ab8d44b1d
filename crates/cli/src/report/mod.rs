//! `report`: a day lived on a copy, as one page that needs nothing beside it.
//!
//! The page is `page.html`, `page.css` and `page.js`, with the data as JSON inside it. Nothing from a world is
//! ever written as markup: the script makes every element, and gives it text.

mod day;
mod mind;
mod rumours;

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use townsfolk::{Control, NpcId, Obstacle, PlaceId, SettlementId, World};

use crate::destination::{Destination, OutputKind};
use crate::narrate::Narrator;
use crate::output::{CommandOutput, count};
use crate::{inspect, unattended};

#[derive(clap::Args)]
pub(crate) struct ReportArgs {
    /// A world file
    file: PathBuf,
    /// The page to write
    #[arg(long, value_name = "PAGE")]
    out: PathBuf,
    /// Whose people and map to show, by its key or its name [default: the first]
    #[arg(long, value_name = "KEY")]
    settlement: Option<String>,
    /// Show only these people, by id or name, with commas between
    #[arg(long, value_name = "NPC,..", value_delimiter = ',')]
    cast: Vec<String>,
}

pub(crate) struct ReportPage {
    pub(crate) html: String,
    people: usize,
    /// What has been left out, if anything has.
    note: Option<String>,
}

/// The most people, and the most places, that a page has room for.
const PEOPLE: usize = 200;
const PLACES: usize = 120;

pub(crate) fn run(args: &ReportArgs) -> Result<CommandOutput> {
    let destination = Destination::check(&args.out, OutputKind::Page)?;
    let world = World::load(&args.file)?;
    let mut cast = Vec::new();
    for npc in args.cast.iter().map(|name| inspect::find(&world, name.trim())) {
        let npc = npc?;
        cast.extend((!cast.contains(&npc)).then_some(npc));
    }
    let settlement = args.settlement.as_ref().map(|name| {
        let found = world.places().find(|place| {
            [place.settlement_key, place.settlement_name]
                .iter()
                .any(|own| townsfolk::spelling::same(own, name))
        });
        found.map(|place| place.id.settlement()).with_context(|| {
            format!("there is no settlement `{name}`; `townsfolk cast` lists them")
        })
    });
    let settlement = settlement.transpose()?;
    let ReportPage { html, people, note } = page(world, &cast, settlement, None)?;
    let path = destination.write_page(&html)?;
    let lines = [format!("Wrote {}.", path.display())].into_iter().chain(note.clone()).collect();
    Ok(CommandOutput::new(
        lines,
        json!({ "path": path.to_string_lossy(), "people": people, "note": note }),
    ))
}

/// Whether `file` is a page that some release of this command wrote, whole or cut short.
pub(crate) fn is_page(file: impl Read) -> io::Result<bool> {
    /// How every page opens, from the first release on. Anything new in `page.html` goes after these lines.
    const OPENING: &str = r#"<!doctype html> <html lang="en"> <head> <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline';
            style-src 'unsafe-inline'; img-src data:">
        <link rel="icon" href="data:,"> <title>townsfolk</title>"#;
    let mut start = Vec::new();
    file.take(2 * OPENING.len() as u64).read_to_end(&mut start)?;
    // Line endings differ between systems.
    let without_spaces = |text: &[u8]| {
        Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()))
    };
    Ok(without_spaces(&start).starts_with(&without_spaces(OPENING.as_bytes())))
}

/// The next day of the `chosen`, or else of a settlement's people. It opens on `focus`.
pub(crate) fn page(
    mut world: World,
    chosen: &[NpcId],
    settlement: Option<SettlementId>,
    focus: Option<NpcId>,
) -> Result<ReportPage> {
    let first = chosen.first().map(|npc| world.npc(*npc)).transpose()?;
    let settlement = settlement.or(first.map(|npc| npc.home.settlement())).unwrap_or_default();
    let locals =
        || world.npcs().filter(|npc| npc.home.settlement() == settlement).map(|npc| npc.id);
    let mut cast = if chosen.is_empty() { locals().collect() } else { chosen.to_vec() };
    cast.truncate(PEOPLE);
    let mut places =
        Vec::from_iter(world.places().filter(|place| place.id.settlement() == settlement));
    let title = places.first().context("the world has no places")?.settlement_name.to_owned();
    ensure!(!cast.is_empty(), "no one lives in {title}; choose another --settlement, or a --cast");

    let (everyone, everywhere) = (world.npcs().count(), places.len());
    let is_haunt = |place: PlaceId| {
        cast.iter()
            .any(|npc| world.npc(*npc).is_ok_and(|npc| [npc.home, npc.work].contains(&place)))
    };
    places.sort_by_cached_key(|place| everywhere > PLACES && !is_haunt(place.id));
    let mut places = Vec::from_iter(places.iter().take(PLACES).map(|place| place.id));
    let notes = [
        (cast.len() < everyone).then(|| format!("It shows {} of the world's {} people, and the map of {title}. Choose others with --settlement or --cast.", cast.len(), count(everyone as u64))),
        (places.len() < everywhere).then(|| format!("The map has {PLACES} of {everywhere} places.")),
    ];
    let note = notes.into_iter().flatten().reduce(|one, other| format!("{one} {other}"));

    unattended(&mut world, None)?;
    for npc in &cast {
        if world.control(*npc)? == Control::Dormant {
            world
                .set_settlement_control(world.npc(*npc)?.place.settlement(), Control::OffScreen)?;
        }
    }
    let start = world.now();
    let day = day::live(&mut world, &cast, &mut places)?;
    let opinions = mind::opinions(&world, &cast)?;
    let people = cast.iter().zip(day.lives).map(|(npc, life)| {
        let mut person = life.json(&world, *npc, &day.news)?;
        if !world.is_dead(*npc) {
            (person["memory"], person["ties"]) =
                (mind::memory(&world, *npc)?, mind::ties(&world, *npc, &opinions)?);
        }
        Ok(person)
    });
    let (rumours, known) = rumours::all(&world, &cast, &day.news)?;
    let data = json!({
        "title": title,
        "note": note,
        "start": start.as_seconds(),
        "sample": day::SAMPLE.as_seconds(),
        "focus": cast.iter().position(|npc| Some(*npc) == focus).unwrap_or(0),
        "places": places.iter().map(|place| map_entry(&world, *place, &places)).collect::<Result<Value>>()?,
        "people": people.collect::<Result<Value>>()?,
        "rumours": rumours,
        "known": known,
    });
    // JSON has `<` only in its strings, where this means the same and cannot end the script.
    let data = data.to_string().replace('<', "\\u003c");
    let html = include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", include_str!("page.js"));
    Ok(ReportPage { html: html.replace("/* data */", &data), people: cast.len(), note })
}

fn map_entry(world: &World, place: PlaceId, shown: &[PlaceId]) -> Result<Value> {
    let info = world.place(place)?;
    let barred =
        world.obstacles().iter().find(|it| !matches!(it, Obstacle::Cut(..)) && it.place() == place);
    let name = barred.map_or_else(
        || info.name.to_owned(),
        |it| format!("{} ({})", info.name, Narrator::barring(*it, true)),
    );
    let times = shown
        .iter()
        .map(|other| Ok(world.travel_time(place, *other)?.map(|time| time.as_seconds())));
    let exits =
        world.exits(place)?.filter_map(|exit| shown.iter().position(|other| *other == exit));
    Ok(
        json!({ "name": name, "position": info.position, "exits": Vec::from_iter(exits), "times": times.collect::<Result<Vec<_>>>()? }),
    )
}

/// A number to two places, which is all that the page shows.
fn rounded(value: f32) -> Value {
    ((f64::from(value) * 100.0).round() / 100.0).into()
}

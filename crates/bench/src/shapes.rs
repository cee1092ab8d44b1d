//! The shapes of world that real games have, each beside plain villages on the same budget.

use std::io::{self, Cursor};

use anyhow::{Context, Result, ensure};
use townsfolk::{
    Budget, CommitmentDef, EventDef, GameTime, NpcDef, NpcId, Tie, TieKind, World, WorldDef,
};

use crate::measure::{Spread, seconds};
use crate::sheet::Sheet;
use crate::{Options, city, worlds};

const BUDGET: Budget = Budget::units(3_000);
const STEP: GameTime = GameTime::seconds(30);
/// The steps begin in the afternoon, and run on into the evening's talk.
const START: GameTime = GameTime::hours(16);
/// A step does the same work each time that it is played, so its least time is the one with least noise in it.
const PLAYS: usize = 3;
const STEPS_BETWEEN_SAVES: usize = 60;
/// How many people a village has, and how many have somewhere far to be.
const VILLAGE: usize = 42;
const TRAVELLERS: usize = 10;

/// A shape, in which `size` things are of the sort that could slow a step down.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Shape {
    /// Everyone is in a group that has a tie to everyone
    Wanted,
    /// Ten people have a commitment at the far end of a map of a fifth as many settlements as the size
    Far,
    /// A whole village has seen so many deeds of the player's
    Famous,
    /// Everyone lives in one settlement, which has two places to every five people
    City,
    /// Plain villages are saved in the background every game half hour
    Autosave,
}

/// The time of the worst step in milliseconds, that of a unit in nanoseconds, and the file's size.
struct Costs {
    worst: f64,
    unit: f64,
    bytes_each: f64,
}

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let size = options.people(5_000, 200);
    let plain = measure(options, &villages(options, size)?, false)?;
    let all = <Shape as clap::ValueEnum>::value_variants();
    for shape in if options.shape.is_empty() { all } else { &options.shape } {
        let world = match shape {
            Shape::Wanted => wanted(options, size)?,
            Shape::Far => far(options, size)?,
            Shape::Famous => famous(options, size)?,
            Shape::City => city::of(villages(options, VILLAGE)?, size)?,
            Shape::Autosave => villages(options, size)?,
        };
        let costs = measure(options, &world, *shape == Shape::Autosave)?;
        let name = format!("{shape:?}").to_lowercase();
        sheet.add(format!("{name}: worst step, ms"), costs.worst).beside("villages", plain.worst);
        sheet.add(format!("{name}: a unit, ns"), costs.unit).beside("villages", plain.unit);
        if *shape == Shape::City {
            sheet
                .add("city: file, bytes a person", costs.bytes_each)
                .beside("villages", plain.bytes_each);
        }
    }
    Ok(())
}

fn measure(options: &Options, world: &World, autosaves: bool) -> Result<Costs> {
    let mut file = Vec::new();
    world.save_to(&mut file)?;
    let (mut least, mut units, mut bytes_each) =
        (vec![f64::INFINITY; options.size(480, 20)], 0, 0.0);
    for _ in 0..PLAYS {
        let (mut world, mut saving) = (World::load_from(Cursor::new(&file))?, None);
        units = 0;
        for (count, least) in least.iter_mut().enumerate() {
            let is_saved = autosaves && count % STEPS_BETWEEN_SAVES == STEPS_BETWEEN_SAVES - 1;
            drop(saving.take_if(|_| is_saved));
            *least = least.min(seconds(|| {
                if is_saved {
                    saving = Some(world.save_to_in_background(io::sink()));
                }
                world.step(STEP, BUDGET).map(|report| units += report.units)
            })?);
        }
        bytes_each = crate::bake::file_size(&world)? / world.npcs().count() as f64;
    }
    let unit = least.iter().sum::<f64>() * 1e9 / units as f64;
    Ok(Costs { worst: Spread::of(least).at(1.0) * 1e3, unit, bytes_each })
}

fn villages(options: &Options, people: usize) -> Result<World> {
    let mut world = World::new(&worlds::content(options)?, WorldDef::seeded(1).npcs(people))?;
    world.pass_over(START)?;
    Ok(world)
}

fn people(world: &World) -> Vec<NpcId> {
    world.npcs().map(|npc| npc.id).collect()
}

fn wanted(options: &Options, size: usize) -> Result<World> {
    let mut world = villages(options, size)?;
    let group = world.add_group("the benchmark's watch", "the watch")?;
    for npc in people(&world) {
        world.set_tie(Tie::new(npc, TieKind::MEMBER, group, 1.0))?;
        world.set_tie(Tie::new(group, TieKind::LIKES, npc, -0.3))?;
    }
    Ok(world)
}

/// Half of the travellers must set out at once. One door is locked, so that no way can be taken to be clear.
fn far(options: &Options, size: usize) -> Result<World> {
    let mut world = villages(options, size / 5 * VILLAGE)?;
    let people = people(&world);
    world.set_closed(world.npc(people[people.len() / 2])?.home, true)?;
    let hosts = people.iter().rev().step_by(VILLAGE);
    for (count, (&npc, &host)) in people.iter().zip(hosts).take(TRAVELLERS).enumerate() {
        let (from, to) = (world.npc(npc)?.place, world.npc(host)?.home);
        let journey = world.travel_time(from, to)?.context("the settlements have no roads")?;
        let spare = GameTime::days(count as u64 % 2) + GameTime::minutes(30);
        world.commit(CommitmentDef::new(npc, to, world.now() + journey + spare))?;
    }
    Ok(world)
}

/// The village has slept on what it saw, and it is the next afternoon.
fn famous(options: &Options, size: usize) -> Result<World> {
    let mut world = villages(options, VILLAGE)?;
    let (people, player) = (people(&world), world.spawn(NpcDef::player("the benchmark's player"))?);
    let kinds = ["theft", "quarrel", "rescue", "song", "brawl"];
    ensure!(
        kinds.iter().all(|it| world.find_concept(it).is_some()),
        "it needs the village's events"
    );
    for (count, (kind, &victim)) in (0..size).zip(kinds.iter().cycle().zip(people.iter().cycle())) {
        if count % 100 == 0 {
            world.step(GameTime::seconds(1), Budget::UNLIMITED)?;
        }
        let deed =
            world.record(EventDef::new(*kind, world.npc(victim)?.work).by(player).to(victim))?;
        world.witness(deed, &people)?;
    }
    world.live(START + GameTime::days(1) - world.now())?;
    Ok(world)
}

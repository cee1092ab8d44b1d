//! What it costs to question a character, by how much they remember.

use anyhow::{Context, Result};
use townsfolk::{
    BriefDef, Budget, Cue, EventDef, GameTime, NpcId, Question, Stale, ThingDef, World,
};

use crate::measure::{Spread, seconds};
use crate::sheet::Sheet;
use crate::{Options, worlds};

/// The two worlds take turns, so that both meet the same noise.
pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let lived = GameTime::days(options.days(30, 1));
    let (usual, mut crammed) =
        (worlds::baked(options, 42, lived)?, worlds::baked(options, 42, lived)?);
    let people = Vec::from_iter(usual.npcs().map(|it| it.id));
    let (&[npc, listener, other, ..], count) =
        (&people[..], |world: &World, npc| world.memories(npc).map(|it| it.len()))
    else {
        anyhow::bail!("it takes three people");
    };
    cram(&mut crammed, npc, 9 * count(&usual, npc)?)?;
    sheet
        .add("memories", count(&crammed, npc)? as f64)
        .beside("as they lived", count(&usual, npc)? as f64);
    let work = usual.npc(other)?.work;
    let ask =
        |question: Question| move |world: &World| world.ask_by(npc, question, listener).map(drop);
    let brief =
        |world: &World| world.brief(npc, BriefDef::default().to(listener).about(other)).map(drop);
    let jobs: [(&str, &Job<'_>); 5] = [
        ("news", &ask(Question::NEWS)),
        ("about a person", &ask(other.into())),
        ("about a place", &ask(work.into())),
        ("a greeting", &ask(Question::Greeting)),
        ("a brief", &brief),
    ];
    for (name, job) in jobs {
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..options.size(2_000, 3) {
            for (world, samples) in [&crammed, &usual].into_iter().zip(&mut samples) {
                samples.push(1e6 * seconds(|| job(world))?);
            }
        }
        let [crammed, usual] = samples.map(|it| Spread::of(it).at(0.5));
        sheet.add(format!("{name}, median µs"), crammed).beside("as they lived", usual);
    }
    Ok(())
}

type Job<'a> = dyn Fn(&World) -> Result<(), Stale> + 'a;

/// Gives `npc` so many `more` memories. Three in four are of events like those that they know, and the rest are of things.
fn cram(world: &mut World, npc: NpcId, more: usize) -> Result<()> {
    let people = Vec::from_iter(world.npcs().map(|it| (it.id, it.work)));
    let known = world.chronicle(Default::default())?.into_iter().map(|it| it.part.kind);
    let carried =
        people.iter().filter_map(|(who, _)| Some(world.carried_by(*who).ok()?.next()?.kind));
    let keys = |kinds: Vec<_>| {
        Vec::from_iter(kinds.into_iter().filter_map(|it| world.concept_key(it)).map(str::to_owned))
    };
    let (events, things) = (keys(known.collect()), keys(carried.collect()));
    for number in 0..more {
        let ((doer, place), (victim, _)) =
            (people[number % people.len()], people[(7 * number + 1) % people.len()]);
        if number % 4 == 0 {
            let kind =
                things.get(number / 4 % things.len().max(1)).context("no one carries anything")?;
            let thing = world.add_thing(ThingDef::new(kind, place))?;
            world.perceive(npc, Cue::thing(thing, place).attention(GameTime::minutes(1)))?;
            world.step(GameTime::millis(1), Budget::UNLIMITED)?;
        } else {
            let kind = events.get(number % events.len().max(1)).context("nothing has happened")?;
            let event = world.record(EventDef::new(kind, place).by(doer).to(victim))?;
            world.witness(event, &[npc])?;
        }
    }
    Ok(())
}

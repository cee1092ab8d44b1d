//! A headless app in which the player steals, and word gets round. Arguments: a baked village, and a file to save to.
#![allow(clippy::print_stdout, reason = "this is a program")]

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup, TaskPoolPlugin, Update};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use townsfolk::{EventDef, EventId, GameTime, NpcDef, Outcome, Source, World};
use townsfolk_bevy::{Doing, IntentEnded, Npc, Town, TownError, TownsfolkPlugin};

#[derive(Resource)]
struct Theft(EventId);

fn main() -> AppExit {
    App::new()
        .add_plugins((TaskPoolPlugin::default(), ScheduleRunnerPlugin::default(), TimePlugin))
        .add_plugins(TownsfolkPlugin)
        // With no window to wait for, each frame is taken to last this long.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)))
        .add_systems(Startup, arrive)
        .add_systems(Update, (act, listen, complain))
        .run()
}

fn arrive(mut commands: Commands) -> Result {
    let mut world = World::load(std::env::args().nth(1).ok_or("which village?")?)?;
    let inn = world.find_place("inn").ok_or("no inn")?;
    let you = world.spawn(NpcDef::player("you").name("the stranger").home(inn))?;
    let [victim, witness] = ["tam", "barnaby"].map(|key| world.find_npc(key).ok_or("no such one"));
    let theft = world.record(EventDef::new("theft", inn).by(you).to(victim?))?;
    world.witness(theft, &[witness?])?;

    // Whoever has an entity is driven. The rest live on off-screen.
    commands.spawn_batch(Vec::from_iter(world.npcs().map(|npc| Npc(npc.id))));
    commands.insert_resource(Theft(theft));
    commands.insert_resource(Town::new(world));
    Ok(())
}

/// A real game would walk and animate here. These bodies always manage, in just the usual time.
fn act(town: Res<Town>, bodies: Query<&Doing>, mut ended: MessageWriter<IntentEnded>) {
    for Doing(intent) in bodies.iter().filter(|doing| doing.0.ends <= town.now()) {
        ended.write(IntentEnded(intent.id, Outcome::Done));
    }
}

fn listen(town: Res<Town>, theft: Res<Theft>, mut exit: MessageWriter<AppExit>) -> Result {
    for npc in town.who_knows(theft.0)? {
        let source = town.belief(npc, theft.0)?.map(|belief| belief.source);
        if let (Some(Source::Told(_)), Ok(info)) = (source, town.npc(npc)) {
            println!("{}: {}", info.name, town.say(&town.ask(npc, theft.0)?));

            let path = std::env::args().nth(2).ok_or("save where?")?;
            town.save(&path)?;
            // A game would go on from here with `commands.insert_resource(Town::new(loaded))`.
            let loaded = World::load(&path)?;
            assert_eq!(loaded.state_hash(), town.state_hash());
            println!("reloaded {:016x}", loaded.state_hash());
            exit.write(AppExit::Success);
            return Ok(());
        }
    }
    if town.now() < GameTime::days(30) { Ok(()) } else { Err("no one has heard".into()) }
}

fn complain(mut errors: MessageReader<TownError>) -> Result {
    errors.read().next().map_or(Ok(()), |error| Err(error.0.to_string().into()))
}

//! The player steals, and word gets round. Arguments: a baked village, and a file to save to.
#![allow(clippy::print_stdout, reason = "this is a program")]

use std::error::Error;

use townsfolk::{
    Budget, Control, EventDef, EventId, GameTime, NpcDef, NpcId, Outcome, Source, World,
};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, village, save] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: theft VILLAGE SAVE".into());
    };
    let mut world = World::load(village)?;
    let inn = world.find_place("inn").ok_or("no inn")?;
    let you = world.spawn(NpcDef::player("you").name("the stranger").home(inn))?;

    // The game takes over everyone, and numbers them as it does its bodies.
    let cast = Vec::from_iter(world.npcs().map(|npc| npc.id));
    for (body, npc) in (0..).zip(&cast) {
        world.set_game_id(*npc, Some(body))?;
        world.set_control(*npc, Control::Driven)?;
    }

    // The game's own sensors say who saw the theft.
    let [victim, witness] = ["tam", "barnaby"].map(|key| world.find_npc(key).ok_or("no such one"));
    let theft = world.record(EventDef::new("theft", inn).by(you).to(victim?))?;
    world.witness(theft, &[witness?])?;

    let mut bodies = vec![None; cast.len()];
    for _frame in 0..50_000 {
        world.step(GameTime::seconds(15), Budget::units(2_000))?;
        for intent in world.intents() {
            bodies[world.game_id(intent.npc).ok_or("no body")? as usize] = Some(*intent);
        }
        // A real game would walk and animate. These bodies always manage, in just the usual time.
        for body in &mut bodies {
            if let Some(intent) = body.take_if(|intent| intent.ends <= world.now())
                && world.open_intent(intent.npc) == Some(intent)
            {
                world.report(intent.id, Outcome::Done)?;
            }
        }
        if let Some(npc) = has_heard(&world, theft, you)? {
            println!("{}: {}", world.npc(npc)?.name, world.say(&world.ask(npc, theft)?));
            world.save(save)?;
            let loaded = World::load(save)?;
            assert_eq!(loaded.state_hash(), world.state_hash());
            println!("reloaded {:016x}", loaded.state_hash());
            return Ok(());
        }
    }
    Err("no one has heard".into())
}

/// Someone who knows of the theft only by hearsay.
fn has_heard(world: &World, theft: EventId, you: NpcId) -> Result<Option<NpcId>, Box<dyn Error>> {
    for npc in world.who_knows(theft)? {
        let source = world.belief(npc, theft)?.map(|belief| belief.source);
        if npc != you && matches!(source, Some(Source::Told(_))) {
            return Ok(Some(npc));
        }
    }
    Ok(None)
}

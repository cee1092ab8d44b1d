//! A game that moves one character itself, and leaves the rest of the village to the world.
#![allow(clippy::print_stdout)]

use townsfolk::{Action, Budget, Content, Control, Cue, GameTime, NpcDef, Outcome, ThingDef};
use townsfolk::{World, WorldDef};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A shipped game would call `World::load` on a file that was baked beforehand.
    let mut world = World::new(&Content::village(), WorldDef::seeded(7))?;
    world.live(GameTime::days(3) + GameTime::hours(5))?;

    let inn = world.find_place("inn").ok_or("no inn")?;
    let mara = world.spawn(NpcDef::new("mara", "smith").home(inn))?;
    world.set_control(mara, Control::Driven)?;

    // Percepts in: on her way to town she saw a hammer in the barn.
    let barn = world.find_place("barn").ok_or("no barn")?;
    let hammer = world.add_thing(ThingDef::new("hammer", barn))?;
    world.perceive(mara, Cue::thing(hammer, barn))?;

    let mut doing = None;
    let mut fetched = false;
    for _frame in 0..6 * 60 * 60 {
        // One game second a frame, and never more thinking than the frame has room for.
        world.step(GameTime::seconds(1), Budget::units(2_000))?;

        // Intents out: this is where a game starts a walk or an animation.
        for intent in world.intents() {
            println!("{} {:?}", world.now(), intent.action);
            doing = Some(*intent);
        }

        // Outcomes in: this game's bodies always manage, and in just the usual time.
        if let Some(intent) = doing.take_if(|intent| intent.ends <= world.now()) {
            fetched |= matches!(intent.action, Action::Take { thing, .. } if thing == hammer);
            world.report(intent.id, Outcome::Done)?;
        }
    }
    assert!(fetched, "she remembered the hammer when it was time for work");

    // `World::save` writes a file. A loaded world goes on exactly as this one would.
    let mut saved = Vec::new();
    world.save_to(&mut saved)?;
    let loaded = World::load_from(std::io::Cursor::new(saved))?;
    assert_eq!(loaded.state_hash(), world.state_hash());
    Ok(())
}

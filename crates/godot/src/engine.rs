//! The one native class.

use std::error::Error;
use std::io::Cursor;
use std::time::{Duration, Instant};

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use townsfolk::{Content, Control, GameTime, Pace, Subject, World, WorldDef};

use crate::values::{to_json, to_variant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A world, for `TownsfolkWorld` to wrap. A method that fails changes nothing, returns null, and sets `error`.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
struct TownsfolkEngine {
    /// Why the last method failed. It is empty if that succeeded.
    #[var]
    error: GString,
    world: Option<World>,
    pace: Pace,
    #[cfg(feature = "inspector")]
    inspector: Option<townsfolk_inspector::Inspector>,
}

#[godot_api]
impl TownsfolkEngine {
    /// Each of `layers` is null for the built-in village, or else a dictionary from the paths of files to their bytes.
    #[func]
    fn create(&mut self, layers: VarArray, seed: i64, npcs: u32, lived_millis: i64) -> Variant {
        self.open(|| {
            let layers =
                layers.iter_shared().map(|layer| files_of(&layer)).collect::<Result<Vec<_>>>()?;
            let def = WorldDef::seeded(seed.cast_unsigned());
            let def = if npcs == 0 { def } else { def.npcs(npcs as usize) };
            let mut world = World::new(&Content::from_layers(layers)?, def)?;
            world.live(span(lived_millis)?)?;
            Ok(world)
        })
    }

    #[func]
    fn open_file(&mut self, path: GString) -> Variant {
        self.open(|| Ok(World::load(path.to_string())?))
    }

    #[func]
    fn open_bytes(&mut self, bytes: PackedByteArray) -> Variant {
        self.open(|| Ok(World::open(Cursor::new(bytes.to_vec()))?))
    }

    #[func]
    fn is_open(&self) -> bool {
        self.world.is_some()
    }

    #[func]
    fn invoke(&mut self, name: GString, arguments: AnyArray) -> Variant {
        self.with_world(|world| {
            let arguments = arguments
                .iter_shared()
                .map(|it| to_json(&it))
                .collect::<std::result::Result<Vec<_>, _>>()?;
            Ok(to_variant(&townsfolk_json::call(world, &name.to_string(), &arguments)?))
        })
    }

    /// Steps with the budget that should fill so many microseconds.
    #[func]
    fn step_for(&mut self, elapsed_millis: i64, micros: u32) -> Variant {
        let stepped = self.step(elapsed_millis, Duration::from_micros(micros.into()));
        self.answer(stepped.map(|()| true.to_variant()))
    }

    /// Gives the inspector's address. If it has been started already, that is all.
    #[func]
    fn start_inspector(&mut self, port: u16) -> Variant {
        #[cfg(feature = "inspector")]
        let url = match &mut self.inspector {
            Some(inspector) => Ok(inspector.url().to_variant()),
            none => townsfolk_inspector::Inspector::start(port)
                .map(|it| none.insert(it).url().to_variant())
                .map_err(Into::into),
        };
        #[cfg(not(feature = "inspector"))]
        let url = Err(format!(
            "cannot listen on port {port}: the addon was built without the feature `inspector`"
        )
        .into());
        self.answer(url)
    }

    /// Answers the inspector's page, if there is one, and says whether that has paused the world.
    #[func]
    fn serve_inspector(&mut self) -> bool {
        #[cfg(feature = "inspector")]
        if let Some((inspector, world)) = self.inspector.as_mut().zip(self.world.as_mut()) {
            inspector.serve(world, Duration::from_micros(500));
            return inspector.is_paused();
        }
        false
    }

    /// The ids of all who are driven. Listing everyone through `invoke` would take much longer.
    #[func]
    fn driven(&mut self) -> Variant {
        self.with_world(|world| {
            let driven =
                world.npcs().chain(world.animals()).filter(|npc| npc.control == Control::Driven);
            let ids = driven.map(|npc| Subject::from(npc.id).to_bits().cast_signed());
            Ok(PackedInt64Array::from_iter(ids).to_variant())
        })
    }
}

impl TownsfolkEngine {
    fn open(&mut self, make: impl FnOnce() -> Result<World>) -> Variant {
        let opened = make().map(|world| self.world = Some(world));
        self.answer(opened.map(|()| true.to_variant()))
    }

    fn step(&mut self, elapsed_millis: i64, time: Duration) -> Result<()> {
        let (elapsed, budget) = (span(elapsed_millis)?, self.pace.budget(time));
        let step = |world: &mut World| world.step(elapsed, budget);
        #[cfg(feature = "inspector")]
        let mut step = |world: &mut World| match &mut self.inspector {
            Some(inspector) => inspector.step(world, step),
            None => step(world),
        };
        #[expect(
            clippy::disallowed_methods,
            reason = "it picks only the budget, which is a recorded input"
        )]
        let start = Instant::now();
        let report = step(self.world.as_mut().ok_or("no world is open")?)?;
        self.pace.record(report.units, start.elapsed());
        Ok(())
    }

    fn with_world(&mut self, call: impl FnOnce(&mut World) -> Result<Variant>) -> Variant {
        let world = self.world.as_mut().ok_or_else(|| "no world is open".into());
        let answer = world.and_then(call);
        self.answer(answer)
    }

    fn answer(&mut self, answer: Result<Variant>) -> Variant {
        self.error = answer
            .as_ref()
            .err()
            .map(|error| GString::from(&error.to_string()))
            .unwrap_or_default();
        answer.unwrap_or_default()
    }
}

fn span(millis: i64) -> Result<GameTime> {
    Ok(GameTime::millis(millis.try_into().map_err(|_| "time cannot run backwards")?))
}

fn files_of(layer: &Variant) -> Result<Vec<(String, String)>> {
    if layer.is_nil() {
        return Ok(Content::village_files()
            .map(|(name, text)| (name.into(), text.into()))
            .collect());
    }
    let mut files = Vec::new();
    for (path, bytes) in layer.try_to::<AnyDictionary>()?.iter_shared() {
        files.push((path.to_string(), bytes.try_to::<PackedByteArray>()?.to_vec()));
    }
    Ok(Content::decode_files(files)?)
}

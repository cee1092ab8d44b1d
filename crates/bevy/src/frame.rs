//! What the plugin does in a frame, in order.

use std::error::Error;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use bevy_time::Time;
use townsfolk::{Control, GameTime, NpcId, Stale};

use crate::{
    Doing, FrameBudget, IntentBegan, IntentEnded, Noticed, Npc, TimeScale, Town, TownError,
    TownNews,
};

/// Makes who is driven agree with who has a body. It visits only those with bodies, unless the town is new.
pub(crate) fn hand_over(
    mut town: ResMut<Town>,
    bodies: Query<(Entity, Ref<Npc>)>,
    mut errors: MessageWriter<TownError>,
) {
    let town = &mut *town;
    let is_new = std::mem::take(&mut town.is_new);
    let has_body = |npc: NpcId, entity: Entity| bodies.get(entity).is_ok_and(|(_, it)| it.0 == npc);
    let mut bodiless = Vec::from_iter(
        town.entities.extract_if(.., |npc, entity| !has_body(*npc, *entity)).map(|(npc, _)| npc),
    );
    if is_new {
        bodiless.extend(town.world.npcs().chain(town.world.animals()).map(|npc| npc.id));
    }
    // A body that has not changed can still be the only one: it was disabled, or a double has left a cutscene.
    for (entity, npc) in &bodies {
        if !is_new && !npc.is_changed() && town.entities.contains_key(&npc.0) {
            continue;
        }
        town.entities.insert(npc.0, entity);
        if town.world.control(npc.0) != Ok(Control::Player) {
            pass_on(town.world.set_control(npc.0, Control::Driven), &mut errors);
        }
    }
    for npc in bodiless.into_iter().filter(|npc| !town.entities.contains_key(npc)) {
        if town.world.control(npc) == Ok(Control::Driven) {
            pass_on(town.world.set_control(npc, Control::OffScreen), &mut errors);
        }
    }
}

pub(crate) fn take_inputs(
    mut town: ResMut<Town>,
    mut ended: MessageReader<IntentEnded>,
    mut noticed: MessageReader<Noticed>,
    mut errors: MessageWriter<TownError>,
) {
    for &IntentEnded(intent, outcome) in ended.read() {
        match town.report(intent, outcome) {
            // A message is a frame late, in which its intent can have been withdrawn.
            Err(Stale::Intent(_) | Stale::Dead(_) | Stale::Npc(_)) => {}
            reported => _ = pass_on(reported, &mut errors),
        }
    }
    for &Noticed(npc, cue) in noticed.read() {
        pass_on(town.perceive(npc, cue), &mut errors);
    }
}

pub(crate) fn step(
    mut town: ResMut<Town>,
    (time, scale, budget): (Res<Time>, Res<TimeScale>, Res<FrameBudget>),
    mut news: MessageWriter<TownNews>,
    mut errors: MessageWriter<TownError>,
    #[cfg(feature = "inspector")] inspector: Option<ResMut<crate::TownInspector>>,
) {
    let town = &mut *town;
    if !(scale.0 >= 0.0 && scale.0.is_finite()) {
        errors.write(TownError(
            format!("the time scale must be a number, 0 or more, not {}", scale.0).into(),
        ));
        return;
    }
    let budget = match *budget {
        FrameBudget::Time(time) => town.pace.budget(time),
        FrameBudget::Units(units) => units,
    };
    #[expect(
        clippy::disallowed_methods,
        reason = "it picks only the budget, which is a recorded input"
    )]
    let start = Instant::now();
    let end = town.skipping_to.filter(|_| town.is_skipping());
    if end.is_none() {
        town.owed += time.delta_secs_f64() * scale.0 * 1_000.0;
    }
    let elapsed = GameTime::millis(town.owed as u64);
    town.owed = town.owed.fract();
    let advance = |world: &mut townsfolk::World| match end {
        Some(end) => world.skip_towards(end, budget),
        None => world.step(elapsed, budget),
    };
    #[cfg(feature = "inspector")]
    let advance = |world: &mut townsfolk::World| match inspector {
        Some(mut inspector) => inspector.0.step(world, advance),
        None => advance(world),
    };
    let stepped = advance(&mut town.world).inspect_err(|_| town.skipping_to = None);
    if let Some(report) = pass_on(stepped, &mut errors) {
        town.pace.record(report.units, start.elapsed());
        town.last_step = report;
        news.write_batch(
            town.news()
                .iter()
                .map(|news| TownNews { entity: town.entity(news.npc), news: news.clone() }),
        );
    }
}

/// Makes each body's [`Doing`] its open intent. Going by that rather than by the step's new intents also
/// covers one that is withdrawn, and a body that takes over from another.
pub(crate) fn sync_intents(
    town: Res<Town>,
    bodies: Query<(Entity, &Npc, Option<&Doing>)>,
    former: Query<Entity, (With<Doing>, Without<Npc>)>,
    mut began: MessageWriter<IntentBegan>,
    mut commands: Commands,
) {
    for (entity, npc, doing) in &bodies {
        match town.open_intent(npc.0) {
            open if open == doing.map(|doing| doing.0) => {}
            Some(intent) => {
                commands.entity(entity).try_insert(Doing(intent));
                began.write(IntentBegan { entity, intent });
            }
            None => _ = commands.entity(entity).try_remove::<Doing>(),
        }
    }
    former.iter().for_each(|entity| _ = commands.entity(entity).try_remove::<Doing>());
}

fn pass_on<T>(
    result: Result<T, impl Error + Send + Sync + 'static>,
    errors: &mut MessageWriter<TownError>,
) -> Option<T> {
    result.map_err(|error| errors.write(TownError(error.into()))).ok()
}

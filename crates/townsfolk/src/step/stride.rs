//! A turn at the history level: when it comes, and whom and what the character has come across since the last.

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Holder, NpcId, PlaceSeen, Purpose, Rng};
use townsfolk_mind::{Identity, MindRules, Observation};
use townsfolk_stage::{Body, Stage, StageContext};

use super::turn::Turn;
use crate::npcs::LocalNpcs;

/// The most people among whom someone's company is drawn, which bounds the cost in a city.
const NEIGHBOURS: usize = 96;
/// How many people someone runs into in the shortest stride, and at most.
const COMPANY: (f32, f32) = (12.0, 20.0);
/// How many of those are remembered by sight, with what they carry.
const FACES: usize = 9;
/// How many places someone looks round in a stride, beside home and work, and how many things they notice at each.
const ROUNDS: (usize, usize) = (4, 4);
/// The most different days of a stride on which turns fall.
const PHASES: u64 = 8;

/// When `npc`'s first stride of so many `days` ends, after `now`. It depends on nothing else, so that stopping and going on
/// changes nothing. Turns are spread over the stride, and no two who are near each other share a moment.
pub(crate) fn next_turn(npc: NpcId, days: u16, now: GameTime) -> GameTime {
    let (slot, days) = (npc.slot() as u64, u64::from(days));
    let phases = days.min(PHASES);
    let day = slot % phases * (days / phases);
    let offset = GameTime::days(day)
        + GameTime::hours(10 + 3 * (slot / phases % 4))
        + GameTime::millis(1 + slot % 59_000);
    let turn = GameTime::days(now.as_days() / days * days) + offset;
    if turn > now { turn } else { turn + GameTime::days(days) }
}

/// Fills `turn` with those whom `me` has run into over so many `days`, and with what they have seen.
pub(super) fn draw(
    me: Identity,
    days: u16,
    npcs: &LocalNpcs,
    stage: &Stage,
    rules: &MindRules,
    cx: &StageContext<'_>,
    turn: &mut Turn,
) {
    let mut rng = Rng::new(cx.seed, me.id.to_bits(), Purpose::History, cx.now.as_millis());
    let takes_part = |who: &Identity| {
        !rules.history.left_out.contains(&who.archetype)
            && stage.body(who.id).is_some_and(|body: &Body| body.is_in_history() && !body.animal)
    };
    turn.company.clear();
    turn.sights.clear();
    if !takes_part(&me) {
        return;
    }
    let neighbours = npcs.around(me.id, NEIGHBOURS).filter(takes_part);
    let neighbours = SmallVec::<[_; NEIGHBOURS]>::from_iter(
        neighbours.map(|who| (who, nearness(me, who, cx.seed))),
    );
    let wanted = (COMPANY.0 + f32::from(days) / 4.0).min(COMPANY.1);
    let share = wanted / neighbours.iter().map(|(_, nearness)| nearness).sum::<f32>();
    for (who, nearness) in neighbours {
        let draw = rng.random::<f32>();
        if draw < share * nearness {
            turn.company.push(who.id);
        }
        if draw < share * nearness * FACES as f32 / wanted {
            let place = if who.home == me.home { who.home } else { who.work };
            let carried = stage.body(who.id).into_iter().flat_map(Body::carried);
            let in_hand = carried.filter_map(|thing| thing.seen(cx)).take(2);
            turn.sights.push(Observation::Person(who.id, place));
            turn.sights.extend(in_hand.map(|thing| Observation::Thing(thing, Holder::Npc(who.id))));
        }
    }
    let places = SmallVec::<[_; 64]>::from_iter(
        cx.map.places(stage.settlement()).filter(|(_, it)| !it.is_vacant()).map(|it| it.0),
    );
    let elsewhere = SmallVec::<[_; ROUNDS.0]>::from_iter(
        (0..ROUNDS.0).filter_map(|_| rng.choose(&places).copied()),
    );
    for place in [me.home, me.work]
        .into_iter()
        .chain(elsewhere)
        .filter(|it| it.settlement() == stage.settlement())
    {
        turn.sights.extend(
            cx.map
                .place(place)
                .map(|it| Observation::Place(PlaceSeen { id: place, kind: it.kind })),
        );
        let things =
            stage.things_at(place).iter().filter_map(|thing| thing.seen(cx)).take(ROUNDS.1);
        turn.sights.extend(things.map(|thing| Observation::Thing(thing, Holder::Place(place))));
    }
}

/// How likely two people are to run into each other. Beside sharing a roof or a workplace, some simply keep the same hours.
fn nearness(one: Identity, other: Identity, seed: u64) -> f32 {
    let (first, second) = (one.id.min(other.id), one.id.max(other.id));
    let hours =
        Rng::new(seed, first.to_bits(), Purpose::History, second.to_bits().into()).random::<f32>();
    let shared = f32::from(one.home == other.home) + f32::from(one.work == other.work);
    0.25 + 2.0 * hours * hours + 4.0 * shared
}

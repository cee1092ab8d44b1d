use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{NpcId, PlaceSeen, Purpose, Rng, Subject, View};

use crate::stage::Spot;
use crate::{Stage, StageContext};

/// The most exits that are noticed at once.
const EXITS: usize = 12;
/// The most things and people that compete for a glance.
const CANDIDATES: usize = 32;

impl Stage {
    /// Fills `view` with what `npc` senses.
    ///
    /// Everyone knows their own purse and load, and the exits. Someone who is up and about also takes in
    /// `capacity` of the things and people here, drawn by salience, and whatever they were looking for.
    pub fn look(&self, npc: NpcId, capacity: u8, cx: &StageContext<'_>, view: &mut View) {
        view.carried.clear();
        view.reserved.clear();
        view.things.clear();
        view.people.clear();
        view.animals.clear();
        view.exits.clear();
        let Some(body) = self.body(npc) else { return };
        let kind = cx.map.place(body.place).map(|place| place.kind).unwrap_or_default();
        view.here = PlaceSeen { id: body.place, kind };
        (view.doing, view.is_player) = (body.doing.map(|doing| doing.action), body.player);
        view.coins = body.coins;
        view.carried.extend(body.carried.iter().filter_map(|thing| thing.seen(cx)));
        let reserved = body.carried.iter().filter(|thing| thing.reserved_for(cx).is_some());
        view.reserved.extend(reserved.map(|thing| thing.id));

        let mut rng = Rng::new(cx.seed, npc.to_bits(), Purpose::Glance, body.actions.into());
        for (count, (exit, _)) in cx.map.exits(body.place).enumerate() {
            // Reservoir sampling.
            if count < EXITS {
                view.exits.push(exit);
            } else if let Some(dropped) =
                view.exits.get_mut(rng.random_range(0..=count as u64) as usize)
            {
                *dropped = exit;
            }
        }

        let Some(spot) =
            self.ground.spot(body.place).filter(|_| self.ground.is_about(body.place, npc))
        else {
            return;
        };
        match body.focus {
            Some(Subject::Npc(who)) if cx.roster.is_alive(who) => view.people.push(who),
            Some(Subject::Concept(kind)) => {
                // One's own first, so that a heap of others' cannot hide it.
                let like = |own| {
                    spot.things.iter().filter(move |thing| {
                        (thing.spec.owner == Some(npc)) == own && thing.is_a(kind, cx)
                    })
                };
                view.things.extend(
                    like(true)
                        .chain(like(false))
                        .filter_map(|thing| thing.seen(cx))
                        .take(View::SOUGHT),
                );
            }
            _ => {}
        }

        glance(npc, spot, capacity.into(), &mut rng, cx, view);
        view.animals.extend(
            view.people.extract_if(.., |who| self.body(*who).is_some_and(|body| body.animal)),
        );
    }
}

/// Adds `capacity` of the cues at `spot` to `view`, drawn by salience, in a time that does not depend
/// on the crowd.
fn glance(
    npc: NpcId,
    spot: &Spot,
    capacity: usize,
    rng: &mut Rng,
    cx: &StageContext<'_>,
    view: &mut View,
) {
    let count = spot.things.len() + spot.about.len();
    let mut cues = SmallVec::<[(usize, f32); CANDIDATES]>::new();
    // Floyd's way of drawing without replacement, which takes them all if there are few enough.
    let mut drawn = SmallVec::<[usize; CANDIDATES]>::new();
    for bound in count.saturating_sub(CANDIDATES)..count {
        let draw = if count > CANDIDATES {
            Some(rng.random_range(0..=bound as u64) as usize).filter(|draw| !drawn.contains(draw))
        } else {
            None
        };
        let cue = draw.unwrap_or(bound);
        drawn.push(cue);
        let salience = match spot.things.get(cue) {
            Some(thing) => {
                thing.exists(cx).then(|| cx.catalog.concepts.presence(thing.spec.kind).salience)
            }
            None => (spot.about[cue - spot.things.len()] != npc).then_some(1.0),
        };
        cues.extend(salience.map(|salience| (cue, salience)));
    }
    for &mut (cue, _) in rng.draw(&mut cues, capacity, |(_, salience)| *salience) {
        match spot.things.get(cue) {
            Some(thing) => {
                view.things.extend(thing.seen(cx).filter(|seen| !view.things.contains(seen)))
            }
            None => view.people.extend(
                Some(spot.about[cue - spot.things.len()]).filter(|who| !view.people.contains(who)),
            ),
        }
    }
}

use townsfolk_core::{NpcId, PlaceSeen, Purpose, Rng, Subject, View};

use crate::stage::Spot;
use crate::{Setting, Stage};

/// The most exits that are noticed at once.
const EXITS: usize = 12;

impl Stage {
    /// Fills `view` with what `npc` senses.
    ///
    /// Everyone knows their own purse and load. Someone who is up and about also takes in
    /// `capacity` of the things and people here, at random, and whatever they were looking for.
    pub fn look(&self, npc: NpcId, capacity: u8, setting: &Setting<'_>, view: &mut View) {
        view.carried.clear();
        view.things.clear();
        view.people.clear();
        view.exits.clear();
        let Some(body) = self.body(npc) else { return };
        let kind = setting.atlas.place(body.place).map(|place| place.kind).unwrap_or_default();
        view.here = PlaceSeen { id: body.place, kind };
        view.coins = body.coins;
        view.carried.extend(body.carried.iter().filter_map(|thing| thing.seen(setting)));

        let Some(spot) =
            self.ground.spot(body.place).filter(|_| self.ground.is_about(body.place, npc))
        else {
            return;
        };
        match body.focus {
            Some(Subject::Npc(who)) => view.people.push(who),
            Some(Subject::Concept(kind)) => {
                // One's own first, so that a heap of others' cannot hide it.
                let like = |own| {
                    spot.things.iter().filter(move |thing| {
                        (thing.spec.owner == Some(npc)) == own && thing.is_a(kind, setting)
                    })
                };
                view.things.extend(
                    like(true)
                        .chain(like(false))
                        .filter_map(|thing| thing.seen(setting))
                        .take(View::SOUGHT),
                );
            }
            _ => {}
        }

        let mut rng = Rng::new(setting.seed, npc.to_bits(), Purpose::Glance, body.actions.into());
        glance(npc, spot, capacity.into(), &mut rng, setting, view);
        for (count, (exit, _)) in setting.atlas.exits(body.place).enumerate() {
            // Reservoir sampling.
            if count < EXITS {
                view.exits.push(exit);
            } else if let Some(dropped) = view.exits.get_mut(rng.below(count + 1)) {
                *dropped = exit;
            }
        }
    }
}

/// Adds `capacity` of the cues at `spot` to `view`, in a time that does not depend on the crowd.
fn glance(
    npc: NpcId,
    spot: &Spot,
    capacity: usize,
    rng: &mut Rng,
    setting: &Setting<'_>,
    view: &mut View,
) {
    let me = spot.about.partition_point(|other| *other < npc);
    let cues = spot.things.len() + spot.about.len().saturating_sub(1);
    // Floyd's way of drawing without replacement.
    let mut drawn = [usize::MAX; 16];
    let first = cues.saturating_sub(capacity.min(drawn.len()));
    for bound in first..cues {
        let draw = rng.below(bound + 1);
        let cue = if drawn.contains(&draw) { bound } else { draw };
        drawn[bound - first] = cue;
        if let Some(thing) = spot.things.get(cue) {
            let new = thing.seen(setting).filter(|seen| !view.things.contains(seen));
            view.things.extend(new);
        } else {
            let other = cue - spot.things.len();
            let new = spot
                .about
                .get(other + usize::from(other >= me))
                .filter(|who| !view.people.contains(who));
            view.people.extend(new);
        }
    }
}

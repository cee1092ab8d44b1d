use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{
    Known, NpcId, Obstacle, PlaceSeen, Property, Purpose, Rng, Subject, VarHolder, VarId, View,
};

use crate::stage::Spot;
use crate::{Body, Stage, StageContext};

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
        view.traces.clear();
        view.people.clear();
        view.animals.clear();
        view.recognised.clear();
        view.exits.clear();
        view.obstacles.clear();
        view.properties.clear();
        view.is_about = false;
        let Some(body) = self.body(npc) else { return };
        let kind = cx.map.place(body.place).map(|place| place.kind).unwrap_or_default();
        view.here = PlaceSeen { id: body.place, kind };
        (view.doing, view.is_player) = (body.doing.map(|doing| doing.action), body.player);
        view.coins = body.coins;
        view.carried.extend(body.carried.iter().filter_map(|thing| thing.seen(cx)));
        let reserved = body.carried.iter().filter(|thing| thing.reserved_for(cx).is_some());
        view.reserved.extend(reserved.map(|thing| thing.id));

        let mut rng = Rng::new(cx.seed, npc.to_bits(), Purpose::Glance, body.actions.into());
        view.is_about = self.ground.is_about(body.place, npc);
        let in_the_way = cx.directives.obstacles.iter().filter(|obstacle| {
            obstacle.place() == body.place
                || cx.map.exits(body.place).any(|(exit, _)| obstacle.bars(body.place, exit))
        });
        view.obstacles.extend(in_the_way.filter(|_| view.is_about));
        // A locked door looks like any other, until it is tried.
        let is_passable = |(exit, _): &(_, _)| {
            view.obstacles
                .iter()
                .all(|it| matches!(it, Obstacle::Closed(_)) || !it.bars(body.place, *exit))
        };
        for (count, (exit, _)) in cx.map.exits(body.place).filter(is_passable).enumerate() {
            // Reservoir sampling.
            if count < EXITS {
                view.exits.push(exit);
            } else if let Some(dropped) =
                view.exits.get_mut(rng.random_range(0..=count as u64) as usize)
            {
                *dropped = exit;
            }
        }

        if let Some(spot) = self.ground.spot(body.place).filter(|_| view.is_about) {
            look_for_focus(npc, body, spot, cx, view);
            glance(npc, spot, capacity.into(), &mut rng, cx, view);
            self.size_up_people(npc, cx, view);
        }
        if !cx.catalog.vars.is_empty() {
            self.make_out_properties(npc, body, cx, view);
        }
    }

    /// Tells the animals in `view` from the people, and finds what any of them carries that is `npc`'s.
    fn size_up_people(&self, npc: NpcId, cx: &StageContext<'_>, view: &mut View) {
        view.people.retain(|&who| {
            let Some(body) = self.body(who) else { return true };
            let own = body.carried.iter().filter(|thing| thing.spec.owner == Some(npc));
            view.recognised.extend(own.filter_map(|thing| Some((who, thing.seen(cx)?))));
            view.animals.extend(body.animal.then_some(who));
            !body.animal
        });
    }

    /// Adds to `view` the variables of all that is in it, as far as `npc` can know them.
    fn make_out_properties(&self, npc: NpcId, body: &Body, cx: &StageContext<'_>, view: &mut View) {
        let mut properties = std::mem::take(&mut view.properties);
        let mut add = |holder: VarHolder, is_own: bool, (var, level): (VarId, f32)| {
            let is_known = cx.catalog.var(var).is_some_and(|def| {
                level != def.default
                    && (def.known == Known::OnSight || def.known == Known::ByHolder && is_own)
            });
            properties.extend(
                holder.subject().filter(|_| is_known).map(|it| (it, Property::new(var, level))),
            );
        };
        let around = [body.place.into(), body.place.settlement().into()]
            .into_iter()
            .filter(|_| view.is_about);
        for holder in around.chain(view.creatures().chain([npc]).map(VarHolder::from)) {
            cx.levels.of(holder).for_each(|level| add(holder, holder == npc.into(), level));
        }
        for (things, is_own) in [(&body.carried[..], true), (self.things_at(body.place), false)] {
            for thing in things
                .iter()
                .filter(|thing| !thing.levels.is_empty() && view.shows(thing.id.into()))
            {
                thing.levels.iter().for_each(|level| add(thing.id.into(), is_own, *level));
            }
        }
        view.properties = properties;
    }
}

/// Adds to `view` whatever at `spot` they have just been looking for, or dealing with.
fn look_for_focus(npc: NpcId, body: &Body, spot: &Spot, cx: &StageContext<'_>, view: &mut View) {
    match body.focus {
        Some(Subject::Npc(who)) if cx.roster.is_alive(who) => view.people.push(who),
        Some(Subject::Thing(id)) => view.things.extend(
            spot.things.iter().find(|thing| thing.id == id).and_then(|thing| thing.seen(cx)),
        ),
        Some(Subject::Concept(kind)) => {
            // One's own first, so that a heap of others' cannot hide it.
            let like = |own| {
                spot.things.iter().filter(move |thing| {
                    (thing.spec.owner == Some(npc)) == own && thing.is_a(kind, cx)
                })
            };
            view.things.extend(
                like(true).chain(like(false)).filter_map(|thing| thing.seen(cx)).take(View::SOUGHT),
            );
        }
        _ => {}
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
                view.traces.extend(thing.trace.as_ref().map(|_| thing.id));
                view.things.extend(thing.seen(cx).filter(|seen| !view.things.contains(seen)))
            }
            None => view.people.extend(
                Some(spot.about[cue - spot.things.len()]).filter(|who| !view.people.contains(who)),
            ),
        }
    }
}

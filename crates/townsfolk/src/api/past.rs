//! A past for someone who has just been spawned, borrowed from those who have lived one.

use rand::RngExt;
use townsfolk_core::{Concept, GameTime, GroupId, NpcId, Purpose, Rng, Subject};
use townsfolk_memory::{Link, Opinion, Strength};
use townsfolk_mind::Identity;
use townsfolk_social::{Tie, TieKind};

use crate::{Stale, World};

/// The most people whom a past brings, which bounds its cost.
const ACQUAINTANCES: usize = 12;
/// After this long, feelings are half as strong as they will get.
const SETTLING: GameTime = GameTime::days(30);

impl World {
    /// Makes it as if `npc` had `lived` this long in their settlement, and returns whom they now know.
    ///
    /// That is their household, their workmates and some neighbours: two people, and up to twelve after
    /// 100 days. Each side knows where to find the other, and has come to like them or not. `npc` knows
    /// the places that those people do, and has heard their best news. No event is made up, and the
    /// dormant stay so. The cost does not depend on `lived`.
    pub fn give_past(&mut self, npc: NpcId, lived: GameTime) -> Result<Vec<NpcId>, Stale> {
        recorded!(self.give_past(npc, lived));
        let me = self.npcs.state(npc)?.identity();
        let mut rng = Rng::new(self.seed(), npc.to_bits(), Purpose::Past, self.now.as_millis());
        let mut neighbours = self.neighbours(me)?;
        let count = (2 + lived.as_days().isqrt() as usize).min(ACQUAINTANCES);
        let known = rng
            .draw(&mut neighbours, count, |other| 1.0 + 1_000.0 * closeness(me, *other))
            .to_vec();
        let cast = || known.iter().map(|other| other.id).chain([npc]);
        cast().try_for_each(|who| self.mind(who).map(drop))?;
        let dormant = Vec::from_iter(cast().filter(|who| !self.npcs.is_awake(*who)));

        self.activate(npc)?;
        self.membership_rules
            .enrol(me, GroupId(0), &mut self.society, self.now)
            .map_err(Stale::of_ties(npc))?;
        let depth = lived.ratio(lived + SETTLING);
        for &other in &known {
            // Two people mostly feel alike about each other, and those at a distance can dislike.
            let warmth = closeness(me, other) + 0.8 * rng.random::<f32>() - 0.3;
            for (one, another) in [(me, other), (other, me)] {
                self.acquaint(one.id, another, depth * (warmth + 0.2 * rng.random::<f32>() - 0.1))?;
            }
            self.show_around(other.id, npc)?;
            self.with_thinker(other.id, |mind| mind.gossip(npc))?;
        }
        dormant.into_iter().try_for_each(|who| self.make_dormant(who))?;
        Ok(known.into_iter().map(|other| other.id).collect())
    }

    /// The other people who live in `me`'s settlement, and are there now.
    fn neighbours(&self, me: Identity) -> Result<Vec<Identity>, Stale> {
        let settlement = me.home.settlement();
        let bodies = self.places.stage(settlement)?.bodies();
        let people = bodies
            .filter(|(npc, body)| *npc != me.id && !body.animal && !self.npcs.is_player(*npc));
        let all = people.filter_map(|(npc, _)| Some(self.npcs.state(npc).ok()?.identity()));
        Ok(all.filter(|other| other.home.settlement() == settlement).collect())
    }

    /// A liking that `npc` has already is left as it is.
    fn acquaint(&mut self, npc: NpcId, other: Identity, liking: f32) -> Result<(), Stale> {
        let now = self.now;
        let memory = self.mind_mut(npc)?.memory_mut();
        let haunts = [other.home, other.work]
            .map(|place| Link::new(other.id, place).opinion(Opinion::AtFirst(0.5)));
        for link in haunts.into_iter().chain([Link::new(Concept::PERSON, other.id)]) {
            memory.implant(now, link, Strength::FULL);
        }
        let (at, circle) = (self.society.common_knowledge().at(now), self.circle(npc)?);
        if circle.ties(at, Some(TieKind::LIKES), Some(other.id.into())).next().is_none() {
            let tie = Tie::new(npc, TieKind::LIKES, other.id, liking.clamp(-1.0, 1.0));
            self.society.set(now, tie).map_err(Stale::of_ties(npc))?;
        }
        Ok(())
    }

    /// `newcomer` learns which places there are, and what is to be had at them, as `local` knows it.
    fn show_around(&mut self, local: NpcId, newcomer: NpcId) -> Result<(), Stale> {
        let (now, theirs) = (self.now, self.mind(local)?.memory());
        let beliefs =
            self.concepts().flat_map(|kind| theirs.associations(now, Subject::from(kind)));
        let places =
            Vec::from_iter(beliefs.filter(|belief| belief.to.place().is_some() && !belief.secret));
        let memory = self.mind_mut(newcomer)?.memory_mut();
        for belief in places {
            if memory.belief(now, belief.from, belief.to).is_none() {
                let link = Link::new(belief.from, belief.to).opinion(Opinion::Is(belief.opinion));
                memory.implant(
                    now,
                    link,
                    Strength::Fading(belief.strength.value().min(Strength::FULL.value())),
                );
            }
        }
        Ok(())
    }
}

/// How much two people's lives overlap, from 0 to 1.
fn closeness(one: Identity, other: Identity) -> f32 {
    if one.home == other.home {
        0.5
    } else if one.work == other.work {
        0.25
    } else {
        0.0
    }
}

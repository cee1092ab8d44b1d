//! Who was placed to notice how much of an event.

use std::collections::BTreeMap;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, EventId, GameTime, NpcId, Part, Parts, PlaceId, Purpose, Rng, Wakes};

use crate::{Body, Stage, StageContext};

/// One part of an event, as it really was.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TruePart {
    /// What happened.
    pub part: Part,
    /// Whether no onlooker could tell who did it.
    pub masked: bool,
}

/// Where someone is when something happens.
#[derive(Clone, Copy, PartialEq)]
enum Vantage {
    /// At the scene, and able to see faces.
    OnTheSpot,
    /// At the scene, but asleep while it is done.
    InBed,
    /// Within its reach.
    Afar,
}

impl Stage {
    /// Adds to `seen` what each of those here makes out of one part of `event`.
    ///
    /// On the spot, they may see who did it. From farther off they see no faces, and count what they
    /// can; a wall on either side hides it altogether. What is felt reaches everyone in range, awake
    /// or not, and tells them nothing but that. What `wakes` everyone reaches the sleepers at the scene.
    ///
    /// A victim who is at the scene or within reach always knows that it was done to them, awake or
    /// asleep. One who is out of reach, such as the absent owner of a stolen thing, learns nothing.
    pub fn witness(
        &self,
        event: EventId,
        TruePart { part, masked }: TruePart,
        wakes: Wakes,
        cx: &StageContext<'_>,
        seen: &mut BTreeMap<NpcId, Parts>,
    ) {
        let Some(scene) = part.place else { return };
        let presence = cx.catalog.concepts.presence(part.kind);
        let mut consider = |npc: NpcId, vantage: Vantage| {
            let counter = u64::from(event.0) << 8 | u64::from(part.number);
            let mut rng = Rng::new(cx.seed, npc.to_bits(), Purpose::Witness, counter);
            let is_victim = Some(npc) == part.victim;
            let is_unmissable = is_victim || vantage == Vantage::InBed;
            if Some(npc) == part.doer || !(rng.random::<f32>() < presence.noticed || is_unmissable)
            {
                return;
            }
            let mut made_out = part;
            if presence.felt && !(is_victim && vantage != Vantage::Afar) {
                made_out = Part::new(part.kind, part.time);
                (made_out.number, made_out.earlier) = (part.number, part.earlier);
            } else if vantage == Vantage::Afar {
                (made_out.doer, made_out.victim, made_out.object) = (None, None, None);
                (made_out.thing, made_out.payload) = (None, 0);
                made_out.count = rng.random_range(1..=u64::from(part.count.max(1))) as u16;
            } else if masked
                || vantage == Vantage::InBed
                || rng.random::<f32>() >= presence.recognised
            {
                made_out.doer = None;
            }
            if is_victim {
                made_out.victim = part.victim;
            }
            seen.entry(npc).or_default().push(made_out);
        };

        let victim = part.victim.and_then(|npc| {
            let body = self.body(npc).filter(|body| body.place == scene && !body.dormant)?;
            let vantage = match body {
                // What is done to a thing is done behind the back of an owner who has set out.
                _ if is_on_the_way(body) && part.object.is_some() => return None,
                _ if self.is_asleep(npc, body) && wakes == Wakes::NoOne => Vantage::InBed,
                _ => Vantage::OnTheSpot,
            };
            consider(npc, vantage);
            Some(npc)
        });
        let mut consider_other = |npc: NpcId, vantage: Vantage| {
            if Some(npc) != victim {
                consider(npc, vantage);
            }
        };

        let is_in_reach = |place: PlaceId| {
            let walk = || cx.map.travel_time(scene, place);
            presence.reach > GameTime::ZERO && walk().is_some_and(|time| time <= presence.reach)
        };
        if presence.felt || wakes == Wakes::Everyone {
            for (npc, body) in self.bodies().filter(|(_, body)| !body.dormant) {
                if body.place == scene && wakes == Wakes::Everyone && self.is_asleep(npc, body) {
                    consider_other(npc, Vantage::InBed);
                } else if presence.felt && (body.place == scene || is_in_reach(body.place)) {
                    consider_other(npc, Vantage::Afar);
                }
            }
        }
        if !presence.felt {
            let is_outdoors = |place: PlaceId| {
                let def = cx.map.place(place);
                def.is_some_and(|def| !cx.catalog.concepts.presence(def.kind).indoors)
            };
            for (place, _) in cx.map.places(self.settlement()) {
                let vantage = match place {
                    _ if place == scene => Vantage::OnTheSpot,
                    _ if is_in_reach(place) && is_outdoors(scene) && is_outdoors(place) => {
                        Vantage::Afar
                    }
                    _ => continue,
                };
                self.about(place).iter().for_each(|npc| consider_other(*npc, vantage));
            }
        }
    }

    fn is_asleep(&self, npc: NpcId, body: &Body) -> bool {
        !self.ground.is_about(body.place, npc) && !is_on_the_way(body)
    }
}

fn is_on_the_way(body: &Body) -> bool {
    body.doing.is_some_and(|doing| matches!(doing.action, Action::Go { .. }))
}

//! Who was placed to notice how much of an event.

use std::collections::BTreeMap;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_core::{EventId, GameTime, NpcId, Part, Parts, PlaceId, Purpose, Rng};

use crate::{Setting, Stage};

/// One part of an event, as it really was.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Happening {
    /// What happened.
    pub part: Part,
    /// Whether no onlooker could tell who did it.
    pub masked: bool,
}

impl Stage {
    /// Adds to `seen` what each of those here makes out of `happening`, a part of `event`.
    ///
    /// On the spot, they may see who did it. From farther off they see no faces, and count what they
    /// can; a wall on either side hides it altogether. What is felt reaches everyone in range, awake
    /// or not, and tells them nothing but that.
    pub fn witness(
        &self,
        event: EventId,
        Happening { part, masked }: Happening,
        setting: &Setting<'_>,
        seen: &mut BTreeMap<NpcId, Parts>,
    ) {
        let Some(scene) = part.place else { return };
        let concepts = &setting.catalog.concepts;
        let presence = concepts.presence(part.kind);
        let is_open = |place: PlaceId| {
            setting.atlas.place(place).is_some_and(|def| !concepts.presence(def.kind).indoors)
        };
        let is_in_reach = |place: PlaceId| {
            presence.reach > GameTime::ZERO
                && setting
                    .atlas
                    .travel_time(scene, place)
                    .is_some_and(|time| time <= presence.reach)
        };

        let mut consider = |npc: NpcId, place: PlaceId| {
            let mut rng = Rng::new(
                setting.seed,
                npc.to_bits(),
                Purpose::Witness,
                u64::from(event.0) << 8 | u64::from(part.number),
            );
            let mut made_out = part;
            if Some(npc) == part.doer || rng.random::<f32>() >= presence.noticed {
                return;
            } else if presence.felt {
                made_out = Part::new(part.kind, part.time);
                made_out.number = part.number;
            } else if place != scene {
                (made_out.doer, made_out.victim, made_out.object) = (None, None, None);
                made_out.count = rng.random_range(1..=u64::from(part.count.max(1))) as u16;
            } else if masked || rng.random::<f32>() >= presence.recognised {
                made_out.doer = None;
            }
            seen.entry(npc).or_default().push(made_out);
        };

        if presence.felt {
            let near = self.bodies().filter(|(_, body)| {
                !body.dormant && (body.place == scene || is_in_reach(body.place))
            });
            near.for_each(|(npc, body)| consider(npc, body.place));
        } else {
            let places = setting.atlas.places(self.settlement()).map(|(place, _)| place);
            for place in places.filter(|place| {
                *place == scene || is_in_reach(*place) && is_open(scene) && is_open(*place)
            }) {
                self.ground
                    .spot(place)
                    .into_iter()
                    .flat_map(|spot| &spot.about)
                    .for_each(|npc| consider(*npc, place));
            }
        }
    }
}

//! Looking at the map, and at who is where.

use townsfolk_core::{Concept, NpcId, PlaceId, SettlementId, is_vacant, spelling};
use townsfolk_stage::{Stage, StageContext};

use crate::{Stale, World};

/// A place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaceInfo<'a> {
    /// Its handle.
    pub id: PlaceId,
    /// What content calls it. It is unique within its settlement.
    pub key: &'a str,
    /// What people call it.
    pub name: &'a str,
    /// What kind of place it is.
    pub kind: Concept,
    /// Where content has it lie on a map, if it does.
    pub position: Option<[f32; 2]>,
    /// What content and commands call its settlement. It is unique.
    pub settlement_key: &'a str,
    /// What people call its settlement.
    pub settlement_name: &'a str,
}

impl World {
    /// Every place, first settlement first.
    pub fn places(&self) -> impl Iterator<Item = PlaceInfo<'_>> {
        let world_map = self.places.world_map();
        let settlements = (0..=u16::MAX).take(world_map.settlements().len()).map(SettlementId);
        settlements
            .flat_map(|settlement| world_map.places(settlement))
            .filter(|(_, def)| !is_vacant(&def.key))
            .filter_map(|(place, _)| self.place(place).ok())
    }

    /// One place.
    pub fn place(&self, place: PlaceId) -> Result<PlaceInfo<'_>, Stale> {
        let def = self.places.map().place(place)?;
        let site = self
            .places
            .world_map()
            .settlements()
            .get(place.settlement().index())
            .ok_or(Stale::Place(place))?;
        Ok(PlaceInfo {
            id: place,
            key: &def.key,
            name: &def.name,
            kind: def.kind,
            position: def.position,
            settlement_key: &site.key,
            settlement_name: &site.name,
        })
    }

    /// The first place with this key, or for `settlement/place` the one in that settlement.
    pub fn find_place(&self, key: &str) -> Option<PlaceId> {
        let (settlement, key) =
            key.split_once('/').map_or((None, key), |(settlement, key)| (Some(settlement), key));
        let world_map = self.places.world_map();
        let sites = (0..=u16::MAX).map(SettlementId).zip(world_map.settlements());
        let of_settlement = |wanted| {
            spelling::find(wanted, sites.clone().map(|(id, site)| (id, site.key.as_str())))
        };
        let settlement = settlement.map_or(Some(None), |wanted| of_settlement(wanted).map(Some))?;
        let places = sites
            .filter(|(id, _)| settlement.is_none_or(|wanted| *id == wanted))
            .flat_map(|(id, _)| world_map.places(id));
        spelling::find(key, places.map(|(place, def)| (place, def.key.as_str())))
    }

    /// Those who are at `place`, awake and to be seen, in order of id. Animals and players are among them.
    pub fn present_at(&self, place: PlaceId) -> Result<&[NpcId], Stale> {
        self.places.map().place(place)?;
        Ok(self.places.stage(place.settlement())?.about(place))
    }

    /// A settlement's stage, with what it reads while it changes.
    pub(crate) fn stage_mut(
        &mut self,
        settlement: SettlementId,
    ) -> Result<(&mut Stage, StageContext<'_>), Stale> {
        let (places, context) = self.places_mut();
        places.stage_mut(settlement, context)
    }
}

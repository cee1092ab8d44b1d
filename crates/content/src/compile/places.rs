//! `[settlement.*]` and `[place.*]`.

use crate::compile::calendar;
use std::collections::BTreeMap;

use townsfolk_core::{Calendar, Concept, GameTime, PlaceId, SettlementId};
use townsfolk_stage::{Layout, PlaceSpec, SettlementDef, WorldMap};

use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::{Checker, Section, in_order};
use crate::schema;
use crate::schema::Text;

/// The names that the rest of content can use for places.
pub(crate) struct Geography<'a> {
    pub(crate) settlements: Section<'a, schema::SettlementToml>,
    pub(crate) places: Section<'a, schema::PlaceToml>,
    /// The id of each of `places`.
    ids: Vec<PlaceId>,
    /// For each settlement, its places.
    pub(crate) layouts: Vec<Vec<PlaceSpec>>,
    pub(crate) roads: Vec<(PlaceId, PlaceId, GameTime)>,
}

impl<'a> Geography<'a> {
    pub(crate) fn compile(
        check: &mut Checker<'a>,
        catalog_keys: &CatalogKeys<'_>,
        calendar: &Calendar,
    ) -> Self {
        let settlements =
            check.section("settlement", WorldMap::SETTLEMENTS, |file| &file.settlement);
        let places = check.section("place", usize::MAX, |file| &file.place);
        let mut layouts = vec![Vec::new(); settlements.entries.len().max(1)];
        let mut ids = Vec::new();
        for entry in &places.entries {
            let def = entry.def;
            let settlement = def
                .settlement
                .as_ref()
                .and_then(|name| check.find(&settlements, name))
                .unwrap_or(0);
            let layout = &mut layouts[settlement];
            if layout.len() == Layout::PLACES {
                check.report(
                    entry.key,
                    format!("a settlement can have at most {} places", Layout::PLACES),
                );
            }
            ids.push(PlaceId::new(
                SettlementId(settlement as u16),
                layout.len().min(Layout::PLACES) as u16,
            ));
            let kind = catalog_keys.find(check, &def.kind).unwrap_or_default();
            layout.push(PlaceSpec {
                key: entry.key(),
                name: entry.name_or_key(&def.name),
                kind,
                position: def.position.as_ref().and_then(|at| {
                    check.accept(
                        at,
                        Some(*at.get_ref())
                            .filter(|xy| xy.iter().all(|it| it.abs() < 1e9))
                            .ok_or("a `position` is two finite numbers"),
                    )
                }),
                routes: Vec::new(),
                hours: def
                    .open
                    .iter()
                    .filter_map(|hours| calendar::hours(check, calendar, hours))
                    .collect(),
            });
        }
        for (entry, _) in
            settlements.entries.iter().zip(&layouts).filter(|(_, layout)| layout.is_empty())
        {
            check.report(entry.key, format!("the settlement `{}` has no place", entry.key));
        }
        let mut geography = Self { settlements, places, ids, layouts, roads: Vec::new() };
        geography.lay_routes(check);
        geography
    }

    /// A route runs both ways, whichever end it is written at.
    fn lay_routes(&mut self, check: &mut Checker<'_>) {
        let mut laid = BTreeMap::new();
        for (entry, &from) in self.places.entries.iter().zip(&self.ids) {
            for (name, text) in in_order(&entry.def.routes) {
                let (Some(to), Some(time)) = (self.find(check, name), check.time(text)) else {
                    continue;
                };
                match laid.insert((from.min(to), from.max(to)), time) {
                    _ if from == to => {
                        check.report(name, "a route cannot lead from a place to itself")
                    }
                    Some(other) if other != time => {
                        check.report(text, format!("`{name}` gives this route as {other}"))
                    }
                    _ => {}
                }
            }
        }
        for ((one, other), time) in laid {
            if one.settlement() == other.settlement() {
                let layout = &mut self.layouts[one.settlement().index()];
                layout[one.index()].routes.push((other.index() as u16, time));
                layout[other.index()].routes.push((one.index() as u16, time));
            } else {
                self.roads.push((one, other, time));
            }
        }
    }

    /// Each place, and where it is written.
    pub(crate) fn written(&self) -> impl Iterator<Item = (PlaceId, &Text)> {
        self.ids.iter().copied().zip(self.places.entries.iter().map(|entry| entry.key))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub(crate) fn find(&self, check: &mut Checker<'_>, name: &Text) -> Option<PlaceId> {
        check.find(&self.places, name).map(|position| self.ids[position])
    }

    pub(crate) fn place(&self, key: &str) -> Option<PlaceId> {
        self.places.position(key).map(|position| self.ids[position])
    }

    pub(crate) fn kind(&self, place: PlaceId) -> Concept {
        self.layouts[place.settlement().index()]
            .get(place.index())
            .map(|def| def.kind)
            .unwrap_or_default()
    }

    /// The settlements. Content that names none gets one, with the key `settlement`.
    pub(crate) fn sites(&self) -> Vec<SettlementDef> {
        let site = |(layout, entry): (
            u16,
            &crate::compile::checker::SectionEntry<'_, schema::SettlementToml>,
        )| SettlementDef {
            key: entry.key(),
            name: entry.name_or_key(&entry.def.name),
            layout,
        };
        match self.settlements.entries.as_slice() {
            [] => vec![SettlementDef {
                key: "settlement".to_owned(),
                name: "the settlement".to_owned(),
                layout: 0,
            }],
            entries => (0..=u16::MAX).zip(entries).map(site).collect(),
        }
    }
}

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, VACANT};

use crate::world_map::nearest_first;
use crate::{Layout, PlaceSpec};

/// How one settlement differs from the layout that content gives it.
///
/// This is kept apart from the layout, so that a patch can replace the layout and leave the game's changes standing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alterations {
    /// If a patch has added places to the layout since the settlement was generated, how many of the layout's
    /// places the settlement has.
    pub(crate) extent: Option<u16>,
    /// The key and the kind of each place that has been built, by its number.
    pub(crate) built: BTreeMap<u16, BuiltPlace>,
    /// What each place that has been built or renamed is called.
    pub(crate) names: BTreeMap<u16, String>,
    /// The routes that have been laid, with the lower end first.
    pub(crate) routes: BTreeMap<(u16, u16), GameTime>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BuiltPlace {
    pub(crate) key: String,
    pub(crate) kind: Concept,
    pub(crate) position: Option<[f32; 2]>,
}

impl Alterations {
    /// Whether the place with this number is the one that the layout has.
    pub(crate) fn keeps(&self, index: u16) -> bool {
        self.extent.is_none_or(|extent| index < extent) && !self.built.contains_key(&index)
    }

    /// Whether the places and routes are just those of the layout.
    pub(crate) fn only_renames(&self) -> bool {
        self.extent.is_none() && self.built.is_empty() && self.routes.is_empty()
    }

    /// The settlement's own layout.
    pub(crate) fn applied_to(&self, layout: &Layout) -> Layout {
        let written = layout.places();
        let count = self.extent.map_or(written.len(), |extent| written.len().min(extent.into()));
        let mut places = written[..count].to_vec();
        for (index, place) in (0..).zip(&mut places) {
            place.routes = routes_within(written, index, count);
        }
        for (&index, BuiltPlace { key, kind, position }) in &self.built {
            let index = usize::from(index).min(Layout::PLACES);
            places.resize(places.len().max(index + 1), PlaceSpec::vacant());
            let (key, kind, position) = (key.clone(), *kind, *position);
            places[index] = PlaceSpec { key, kind, position, ..PlaceSpec::vacant() };
        }
        for (index, name) in &self.names {
            if let Some(place) = places.get_mut(usize::from(*index)) {
                name.clone_into(&mut place.name);
            }
        }
        for (&(one, other), &time) in &self.routes {
            // A patch may have removed either end.
            let is_there =
                |end: u16| places.get(usize::from(end)).is_some_and(|it| !it.is_vacant());
            if is_there(one) && is_there(other) {
                for (from, to) in [(one, other), (other, one)] {
                    let routes = &mut places[usize::from(from)].routes;
                    routes.retain(|(next, _)| *next != to);
                    routes.push((to, time));
                }
            }
        }
        layout.varied(places)
    }
}

/// The routes `from` one of the first `count` of `places` to the others of those. A way that leads through later
/// places becomes one route, so that leaving those places out cuts no one off.
fn routes_within(places: &[PlaceSpec], from: u16, count: usize) -> Vec<(u16, GameTime)> {
    let is_kept = |index: u16| usize::from(index) < count;
    let routes = |index: u16| {
        places.get(usize::from(index)).into_iter().flat_map(|it| it.routes.iter().copied())
    };
    let mut kept = Vec::from_iter(routes(from).filter(|(to, _)| is_kept(*to)));
    let onward = |index: u16| routes(index).filter(move |_| index == from || !is_kept(index));
    for (to, time) in nearest_first(from, onward) {
        if to != from && is_kept(to) && kept.iter().all(|(known, _)| *known != to) {
            kept.push((to, time));
        }
    }
    kept
}

impl PlaceSpec {
    /// A placeholder, which keeps a number taken.
    pub fn vacant() -> Self {
        Self {
            key: VACANT.to_owned(),
            name: String::new(),
            kind: Concept::default(),
            position: None,
            routes: Vec::new(),
            hours: Vec::new(),
        }
    }

    /// Whether it is a placeholder, and no place.
    pub fn is_vacant(&self) -> bool {
        townsfolk_core::is_vacant(&self.key)
    }
}

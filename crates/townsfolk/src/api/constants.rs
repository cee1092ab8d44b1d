//! Working out what the keys in tasks and deeds stand for, whenever a world has grown or been patched.

use std::collections::BTreeSet;

use townsfolk_core::{PagingError, SettlementId, Subject};
use townsfolk_mind::{ConstantDef, Constants, TaskValue};

use crate::World;

impl World {
    pub(super) fn resolve_constants(&mut self) -> Result<(), PagingError> {
        let defs = self.defs.rules().constants.clone();
        let growth = if defs.is_empty() { None } else { self.defs.growth()? };
        let models = BTreeSet::from_iter(
            growth.iter().flat_map(|it| it.models()).map(|(model, key)| (table_of(model), key)),
        );
        let number = |def: &ConstantDef| {
            let model = match def {
                ConstantDef::Person(key) => ("person", key.as_str()),
                ConstantDef::Thing(key, _) => ("thing", key.as_str()),
                _ => return None,
            };
            models.contains(&model).then(|| self.namesakes.number(model.0, model.1))
        };
        let numbers = Vec::from_iter(defs.iter().map(number));

        let originals = Vec::from_iter(defs.iter().map(|def| self.original(def)));
        let value = |def: &ConstantDef, subject: Option<Subject>| match (def, subject?) {
            (ConstantDef::Thing(_, kind), Subject::Thing(thing)) => {
                Some(TaskValue::Thing(thing, *kind))
            }
            (_, Subject::Npc(npc)) => Some(TaskValue::Person(npc)),
            (_, Subject::Place(place)) => Some(TaskValue::Place(place)),
            (_, Subject::Group(group)) => Some(TaskValue::Group(group)),
            _ => None,
        };
        let row = |settlement: SettlementId| {
            let each = defs.iter().zip(&numbers).zip(&originals);
            let copies = each.map(|((def, number), original)| match number {
                Some(number) => value(def, self.namesakes.copy(settlement, *number)),
                None => value(def, self.local_place_or_group(settlement, def, *original)),
            });
            (settlement, copies.collect())
        };
        let is_generated =
            |it: &SettlementId| !defs.is_empty() && self.places.world_map().is_generated(*it);
        let constants = Constants {
            written: defs
                .iter()
                .zip(&originals)
                .map(|(def, original)| value(def, *original))
                .collect(),
            generated: self.places.map().settlements().filter(is_generated).map(row).collect(),
        };
        self.namesakes.set_constants(constants);
        Ok(())
    }

    /// What content wrote under a constant's key.
    fn original(&self, def: &ConstantDef) -> Option<Subject> {
        match def {
            ConstantDef::Person(key) => self.npcs.find_exact(key).map(Subject::from),
            ConstantDef::Thing(key, _) => self.find_thing(key).map(Subject::from),
            ConstantDef::Group(key) => self.find_group(key).map(Subject::from),
            ConstantDef::Place(place) => Some((*place).into()),
        }
    }

    /// A generated `settlement`'s own place or group for a constant. What is not copied means the `original`.
    fn local_place_or_group(
        &self,
        settlement: SettlementId,
        def: &ConstantDef,
        original: Option<Subject>,
    ) -> Option<Subject> {
        let map = self.places.world_map();
        let (first, own) = (&map.settlements()[0].key, &map.settlements()[settlement.index()].key);
        match def {
            ConstantDef::Place(place) if place.settlement().index() == 0 => {
                Some(place.moved_to(settlement))
                    .filter(|copy| map.is_written(*copy))
                    .map(Subject::from)
            }
            ConstantDef::Group(key) => {
                let copy = if key == first { own.clone() } else { format!("{own}/{key}") };
                self.find_group(&copy).map(Subject::from).or(original)
            }
            _ => original,
        }
    }
}

/// The table of content that a model is written in.
pub(super) fn table_of(model: Subject) -> &'static str {
    if model.npc().is_some() { "person" } else { "thing" }
}

//! Whatever can have a tie: a character living or dead, a group, a place, a thing or a kind.

use townsfolk_core::{AccountId, Gender, Notion, NpcId, Subject};
use townsfolk_social::TieError;

use crate::{Stale, World};

impl World {
    /// The character, living or dead, with this key, or else the group, thing, place or concept.
    pub fn find_entity(&self, key: &str) -> Option<Subject> {
        let lookups: [&dyn Fn() -> Option<Subject>; 6] = [
            &|| self.find_npc(key).map(Subject::from),
            &|| self.npcs.find_dead(key).map(Subject::from),
            &|| self.find_group(key).map(Subject::from),
            &|| self.find_thing(key).map(Subject::from),
            &|| self.find_place(key).map(Subject::from),
            &|| self.find_concept(key).map(Subject::from),
        ];
        // One that is spelt just so comes before any that is not.
        let mut alike = None;
        for found in lookups.into_iter().filter_map(|lookup| lookup()) {
            let is_exact = match found {
                Subject::Thing(_) => self.places.named_things().contains_key(key),
                Subject::Place(place) => {
                    self.place(place).is_ok_and(|it| key.rsplit('/').next() == Some(it.key))
                }
                _ => self.entity_key(found).is_some_and(|own| own == key),
            };
            if is_exact {
                return Some(found);
            }
            alike = alike.or(Some(found));
        }
        alike
    }

    /// What content and commands call `entity`, if they call it anything. Outside the first
    /// settlement, a place is `settlement/place`.
    pub fn entity_key(&self, entity: impl Into<Subject>) -> Option<String> {
        let key = match entity.into() {
            Subject::Npc(npc) => self.npcs.names(npc)?.0,
            Subject::Group(group) => self.society.group_names(group)?.0,
            Subject::Concept(kind) => self.concept_key(kind)?,
            Subject::Thing(thing) => {
                self.places.named_things().iter().find(|(_, named)| **named == thing)?.0
            }
            Subject::Place(place) if place.settlement().index() == 0 => self.place(place).ok()?.key,
            Subject::Place(place) => {
                return self
                    .place(place)
                    .ok()
                    .map(|place| format!("{}/{}", place.settlement_key, place.key));
            }
            _ => return None,
        };
        Some(key.to_owned())
    }

    /// What people call `entity`. A thing goes by the name of its kind, which may have to be read from disk:
    /// if a thing has no name here, [`thing`](Self::thing) says whether it is gone or could not be read.
    pub fn entity_name(&self, entity: impl Into<Subject>) -> Option<&str> {
        match entity.into() {
            Subject::Npc(npc) => Some(self.npcs.names(npc)?.1),
            Subject::Group(group) => Some(self.society.group_names(group)?.1),
            Subject::Concept(kind) => self.concept_name(kind),
            Subject::Notion(notion) => self.concept_name(notion.kind),
            Subject::Thing(thing) => self.concept_name(self.thing(thing).ok()?.kind),
            Subject::Place(place) => Some(self.place(place).ok()?.name),
            _ => None,
        }
    }

    /// How someone living or dead is spoken of.
    pub fn gender(&self, npc: NpcId) -> Result<Gender, Stale> {
        self.npcs.gender(npc)
    }

    /// Whether `entity` is in this world.
    pub(crate) fn check_entity(&self, entity: Subject) -> Result<(), Stale> {
        let concept = |kind| self.concept_key(kind).map(drop).ok_or(Stale::Concept(kind));
        match entity {
            Subject::Npc(npc) => self.npcs.check_exists(npc),
            Subject::Place(place) => self.places.map().place(place).map(drop),
            Subject::Thing(thing) => self.locate(thing).map(drop),
            Subject::Event(event) | Subject::Account(AccountId { event, .. }) => {
                self.event(event).map(drop)
            }
            Subject::Concept(kind) | Subject::Notion(Notion { kind, .. }) => concept(kind),
            Subject::Group(group) if !self.society.contains(group) => Err(Stale::Group(group)),
            _ => Ok(()),
        }
    }

    pub(super) fn is_key_taken(&self, key: &str) -> bool {
        self.find_npc(key).is_some()
            || self.npcs.find_dead(key).is_some()
            || self.find_group(key).is_some()
    }

    /// Whether `entities` are all in the society. Characters and groups always are. The rest enter it
    /// with their first tie, and until then are no error, if they are in the world.
    pub(super) fn are_in_society(
        &self,
        entities: impl IntoIterator<Item = Subject>,
    ) -> Result<bool, TieError> {
        let mut all_inside = true;
        for entity in entities.into_iter().filter(|entity| !self.society.contains(*entity)) {
            all_inside = false;
            let is_event = matches!(entity, Subject::Event(_) | Subject::Account(_));
            match if is_event { None } else { Some(self.check_entity(entity)) } {
                Some(Ok(())) => {}
                Some(Err(Stale::Paging(error))) => return Err(error.into()),
                Some(Err(_)) | None => return Err(TieError::UnknownEntity(entity)),
            }
        }
        Ok(all_inside)
    }

    /// Makes a `change` to the society that names `entities`. If it fails, none of them has entered.
    pub(super) fn admitting<T>(
        &mut self,
        entities: &[Subject],
        change: impl FnOnce(&mut Self) -> Result<T, TieError>,
    ) -> Result<T, TieError> {
        self.are_in_society(entities.iter().copied())?;
        let new = Vec::from_iter(
            entities.iter().copied().filter(|entity| !self.society.contains(*entity)),
        );
        new.iter().try_for_each(|entity| self.society.add(*entity))?;
        change(self)
            .inspect_err(|_| new.into_iter().for_each(|entity| _ = self.society.remove(entity)))
    }
}

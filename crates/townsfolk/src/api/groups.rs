//! Households, trades, factions and settlements.

use townsfolk_core::{GroupId, NpcId, Subject};
use townsfolk_social::{Reputation, TieError};

use crate::World;

impl World {
    /// Adds a group with no members. Its `key` must be no other group's, and no character's.
    pub fn add_group(&mut self, key: &str, name: &str) -> Result<GroupId, TieError> {
        recorded!(self.add_group(key, name));
        if self.is_key_taken(key) {
            Err(TieError::KeyTaken(key.to_owned()))
        } else {
            self.society.add_group(key, name)
        }
    }

    /// Takes a group out of the world, with every tie and belief that names it.
    pub fn remove_group(&mut self, group: GroupId) -> Result<(), TieError> {
        recorded!(self.remove_group(group));
        self.society.remove(group).inspect(|()| self.game_ids.remove(group.into()))
    }

    /// The group with this key. A settlement's people are a group with the settlement's key, and a
    /// generated settlement's other groups are `settlement/group`.
    pub fn find_group(&self, key: &str) -> Option<GroupId> {
        self.society.find_group(key)
    }

    /// Every group, oldest first.
    pub fn groups(&self) -> impl Iterator<Item = GroupId> {
        self.society.groups()
    }

    /// The groups that `entity` is in, directly or not, in the order in which their ties win.
    pub fn groups_of(&self, entity: impl Into<Subject>) -> Result<Vec<GroupId>, TieError> {
        let entity = entity.into();
        self.asking([entity], || self.society.groups_of(entity))
    }

    /// The living characters in `group` and in the groups within it, in order of id.
    pub fn members(&self, group: GroupId) -> Result<Vec<NpcId>, TieError> {
        Ok(self.society.members(group)?.into_iter().filter_map(Subject::npc).collect())
    }

    /// What the living members of a group think of `subject`, each by what they believe. Nothing is
    /// stored for this, and the cost follows the size of the group.
    pub fn reputation(
        &self,
        subject: impl Into<Subject>,
        among: GroupId,
    ) -> Result<Reputation, TieError> {
        let subject = subject.into();
        self.asking([subject, among.into()], || self.society.reputation(self.now, subject, among))
    }
}

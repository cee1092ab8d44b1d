//! Households, trades, factions and settlements.

use townsfolk_core::{GroupId, NpcId, Subject};
use townsfolk_mind::Identity;
use townsfolk_social::{Reputation, SocialParams, Tie, TieError, TieKind};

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
        self.society.remove(group).inspect(|()| self.clear_game_id(group.into()))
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
        self.asking([subject, among.into()], || self.society.reputation(self.now(), subject, among))
    }

    /// Gives a newcomer a circle, and unless they are a `stranger`, a place in their groups.
    pub(crate) fn enter_society(&mut self, who: Identity, params: SocialParams, stranger: bool) {
        // The id is new, the parameters are checked, and the circle is in RAM.
        let _ = self.society.add(who.id).and_then(|()| self.society.set_params(who.id, params));
        if !stranger {
            let _ = self.join_groups(who, GroupId(0));
        }
    }

    /// Has `who` join those of their settlement's groups, from the `first` on, whose charters admit them.
    pub(crate) fn join_groups(&mut self, who: Identity, first: GroupId) -> Result<(), TieError> {
        let charters =
            self.frozen.charters.get(who.home.settlement().index()).into_iter().flatten();
        for (group, charter) in
            charters.filter(|(group, charter)| *group >= first && charter.admits(who))
        {
            // Living somewhere is a weaker claim than any other, and not worth mentioning.
            let weight = if charter.everyone { 0.5 } else { 1.0 };
            if self.society.contains(*group) {
                self.society
                    .set(self.ledger.now, Tie::new(who.id, TieKind::MEMBER, *group, weight))?;
            }
        }
        Ok(())
    }
}

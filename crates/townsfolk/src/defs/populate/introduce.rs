//! What people who enter a world together know of one another from the start.

use std::collections::BTreeMap;

use townsfolk_content::GroupPlan;
use townsfolk_core::{GroupId, NpcId, Subject};
use townsfolk_social::{Circle, Tie, TieContext, TieError, TieKind};

use super::Populator;
use crate::Stale;

type Members = BTreeMap<GroupId, Vec<NpcId>>;

impl Populator<'_> {
    /// Has each of `cast` know who is in the `groups` that concern them, and how those under their
    /// own roof are related. Where content has given them another belief, that stands.
    pub(super) fn introduce(
        &mut self,
        cast: &[NpcId],
        groups: &BTreeMap<GroupId, &GroupPlan>,
    ) -> Result<(), Stale> {
        let mut members = Members::new();
        for &npc in cast {
            for group in self.society.groups_of(npc).map_err(Stale::of_ties(npc))? {
                members.entry(group).or_default().push(npc);
            }
        }
        for &npc in cast {
            for tie in self.plain_to(npc, groups, &members).map_err(Stale::of_ties(npc))? {
                self.society.believe(self.now, npc, tie).map_err(Stale::of_ties(npc))?;
            }
        }
        Ok(())
    }

    /// The groups that `npc`, who has just moved in, has a role towards.
    fn groups_in_roles(&self, npc: NpcId) -> Vec<GroupId> {
        let character = self.npcs.state(npc).ok().and_then(|state| state.awake());
        let roles = character.into_iter().flat_map(|it| it.mind().affect().roles(self.now));
        roles.filter_map(|role| role.target.group()).collect()
    }

    /// The ties that `npc` could not fail to know of.
    fn plain_to(
        &self,
        npc: NpcId,
        groups: &BTreeMap<GroupId, &GroupPlan>,
        members: &Members,
    ) -> Result<Vec<Tie>, TieError> {
        let (circle, at) =
            (self.society.circle(npc)?, self.society.common_knowledge().at(self.now));
        let mut known = Vec::new();
        let settlement = self.npcs.settlement_of(npc).ok().filter(|_| !self.npcs.is_animal(npc));
        let mut minded = self.groups_in_roles(npc);
        let is_public =
            |plan: &GroupPlan| plan.charter.is_public && Some(plan.settlement) == settlement;
        minded.extend(groups.iter().filter(|(_, plan)| is_public(plan)).map(|(group, _)| *group));
        let tied = circle.acquaintances(at).into_iter().filter_map(Subject::group);
        for group in tied.filter(|group| !minded.contains(group)).chain(minded.iter().copied()) {
            let (Some(plan), Some(members)) = (groups.get(&group), members.get(&group)) else {
                continue;
            };
            let is_member = members.contains(&npc);
            let is_feeling = |tie: &Tie| tie.kind != TieKind::MEMBER && tie.to == group.into();
            let is_concerned = is_member && !plan.charter.everyone
                || minded.contains(&group)
                || circle.stance(at, group.into()).iter().any(is_feeling);
            if !is_concerned || plan.hidden && !is_member {
                continue;
            }
            for &other in members.iter().filter(|other| **other != npc) {
                known.push(Tie::new(other, TieKind::MEMBER, group, 1.0));
                if is_member && !plan.charter.homes.is_empty() {
                    known.extend(kinship(self.society.circle(other)?, at, members));
                }
            }
        }
        known.retain(|tie| circle.word_on(at, tie.from, tie.kind, tie.to).is_none());
        Ok(known)
    }
}

/// The ties from `circle` to its `household` that are no secret and never fade.
fn kinship(circle: &Circle, at: TieContext<'_>, household: &[NpcId]) -> impl Iterator<Item = Tie> {
    let is_plain = move |tie: &Tie| {
        at.kinds().get(tie.kind).is_ok_and(|def| !def.secret && def.half_life.is_none())
    };
    circle
        .ties(at, None, None)
        .filter(is_plain)
        .filter(|tie| tie.to.npc().is_some_and(|to| household.contains(&to)))
}

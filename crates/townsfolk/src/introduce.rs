//! What people who are founded together know of one another from the start.

use std::collections::BTreeMap;

use townsfolk_content::GroupPlan;
use townsfolk_core::{GroupId, NpcId, Subject};
use townsfolk_social::{Circle, Moment, Tie, TieKind};

use crate::World;

impl World {
    /// Has each of `cast` know who is in the `groups` that concern them, and how those under their
    /// own roof are related. What content has them believe instead stands.
    pub(crate) fn introduce(&mut self, cast: &[NpcId], groups: &BTreeMap<GroupId, &GroupPlan>) {
        let mut members = BTreeMap::<GroupId, Vec<NpcId>>::new();
        for &npc in cast {
            for group in self.society.groups_of(npc).into_iter().flatten() {
                members.entry(group).or_default().push(npc);
            }
        }
        for &npc in cast {
            let Ok(circle) = self.society.circle(npc) else { continue };
            let (at, mut known) = (self.society.customs().at(self.now()), Vec::new());
            for group in circle.acquaintances(at).into_iter().filter_map(Subject::group) {
                let (Some(plan), Some(members)) = (groups.get(&group), members.get(&group)) else {
                    continue;
                };
                let is_member = members.contains(&npc);
                let feels = |tie: &Tie| tie.kind != TieKind::MEMBER && tie.to == group.into();
                let is_concerned = is_member && !plan.charter.everyone
                    || circle.stance(at, group.into()).iter().any(feels);
                for &other in members
                    .iter()
                    .filter(|other| **other != npc && is_concerned && (is_member || !plan.hidden))
                {
                    known.push(Tie::new(other, TieKind::MEMBER, group, 1.0));
                    if is_member && !plan.charter.homes.is_empty() {
                        known.extend(
                            self.society
                                .circle(other)
                                .into_iter()
                                .flat_map(|theirs| kinship(theirs, at, members)),
                        );
                    }
                }
            }
            known.retain(|tie| circle.word_on(at, tie.from, tie.kind, tie.to).is_none());
            // They are all ties that the society has, or their like.
            known.into_iter().for_each(|tie| _ = self.society.believe(self.ledger.now, npc, tie));
        }
    }
}

/// The ties of `circle`'s to its `household` that are open and never fade.
fn kinship(circle: &Circle, at: Moment<'_>, household: &[NpcId]) -> impl Iterator<Item = Tie> {
    let is_plain = move |tie: &Tie| {
        at.kinds().get(tie.kind).is_ok_and(|def| !def.secret && def.half_life.is_none())
    };
    circle
        .ties(at, None, None)
        .filter(is_plain)
        .filter(|tie| tie.to.npc().is_some_and(|to| household.contains(&to)))
}

//! The roles that follow from ties, such as being a friend. They are worked out when needed, and never stored.

use std::collections::BTreeSet;

use townsfolk_affect::{AffectContext, AffectState, HeldRole, RoleId};
use townsfolk_core::NpcId;
use townsfolk_social::TieKind;

use crate::MindView;

/// Does `work` with a context in which `mind`'s ties give it roles.
pub(crate) fn with_affect_context<T>(
    mind: MindView<'_>,
    work: impl FnOnce(AffectContext<'_>) -> T,
) -> T {
    let tied = |role, who| importance(mind, role, who);
    let is_member =
        |who: NpcId, group| mind.circle.takes_for_member(mind.at.tie_context(), who.into(), group);
    work(AffectContext {
        defs: &mind.at.rules.affect,
        now: mind.at.now,
        me: mind.me,
        tied: &tied,
        is_member: &is_member,
    })
}

/// The importance of `role` towards `who`: the weight of the strongest tie that gives it, or else 0.
fn importance(mind: MindView<'_>, role: RoleId, who: NpcId) -> f32 {
    let of_tie = |&(kind, least): &(Option<TieKind>, f32)| {
        let weight = match kind {
            Some(kind) => mind.circle.weight(mind.at.tie_context(), kind, who.into()),
            None => mind.regard(who),
        };
        if weight * least.signum() >= least.abs() { weight.abs() } else { 0.0 }
    };
    mind.at.rules.tie_roles.get(&role).into_iter().flatten().map(of_tie).fold(0.0, f32::max)
}

impl MindView<'_> {
    /// The roles in `affect`, which is theirs, and those that follow from their ties.
    pub fn roles(self, affect: &AffectState) -> Vec<HeldRole> {
        let at = self.at;
        let held = affect.roles(at.now).map(|role| (role.id, role.target));
        let known = self.circle.acquaintances(at.tie_context());
        let possible =
            at.rules.tie_roles.keys().flat_map(|id| known.iter().map(|other| (*id, *other)));
        let all =
            BTreeSet::from_iter(held.chain(possible).filter(|(_, target)| at.admits(*target)));
        with_affect_context(self, |cx| {
            all.into_iter().filter_map(|(id, target)| affect.role(cx, id, target)).collect()
        })
    }
}

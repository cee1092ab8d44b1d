//! The groups that people belong to without being named: their settlement, their trade and their household.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Chunked, GameTime, GroupId, PagingError, SettlementId};
#[cfg(feature = "content")]
use townsfolk_mind::ArchetypeId;
use townsfolk_mind::{Identity, MembershipRule};
use townsfolk_social::{Society, Tie, TieError, TieKind};

/// Each settlement's groups, with the charter that says whom each admits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct MembershipRules(Chunked<Vec<(GroupId, MembershipRule)>, 16>);

impl MembershipRules {
    /// Checks what loading has left packed.
    pub(crate) fn check_unread(&self) -> Result<(), PagingError> {
        self.0.check()
    }

    /// Has `who` join each group of their settlement that admits them, from the `first` group on.
    pub(crate) fn enrol(
        &self,
        who: Identity,
        first: GroupId,
        society: &mut Society,
        now: GameTime,
    ) -> Result<(), TieError> {
        for (group, charter) in self.0.get(who.home.settlement().index()).into_iter().flatten() {
            if *group >= first && charter.admits(who) && society.contains(*group) {
                society.set(now, Tie::new(who.id, TieKind::MEMBER, *group, weight_of(charter)))?;
            }
        }
        Ok(())
    }

    /// The groups of `settlement`, each with the charter that says whom it admits.
    pub(crate) fn of(&self, settlement: SettlementId) -> &[(GroupId, MembershipRule)] {
        self.0.get(settlement.index()).map_or(&[], Vec::as_slice)
    }

    /// Has someone who `was` one thing and `is` another leave the groups that no longer admit them, and join those that
    /// newly do.
    pub(crate) fn transfer(
        &self,
        was: Identity,
        is: Identity,
        society: &mut Society,
        now: GameTime,
    ) -> Result<(), TieError> {
        let [old, new] = [was, is].map(|who| {
            let charters = self.0.get(who.home.settlement().index()).into_iter().flatten();
            let admitting =
                charters.filter(|(group, charter)| charter.admits(who) && society.contains(*group));
            Vec::from_iter(admitting.map(|(group, charter)| (*group, weight_of(charter))))
        });
        let left = old.iter().filter(|it| !new.contains(it)).map(|(group, _)| (*group, 0.0));
        let mut changes = left.chain(new.iter().copied().filter(|it| !old.contains(it)));
        changes.try_for_each(|(group, weight)| {
            society.set(now, Tie::new(is.id, TieKind::MEMBER, group, weight))
        })
    }
}

#[cfg(feature = "content")]
impl MembershipRules {
    pub(crate) fn add(
        &mut self,
        settlement: SettlementId,
        group: GroupId,
        charter: MembershipRule,
    ) {
        self.0.slot(settlement.index()).push((group, charter));
    }

    /// Gives each archetype that a charter names its `new` number, or drops it.
    pub(crate) fn renumber(&mut self, new: impl Fn(ArchetypeId) -> Option<ArchetypeId>) {
        for (_, charter) in self.0.iter_mut().flatten() {
            charter.archetypes = charter.archetypes.iter().filter_map(|id| new(*id)).collect();
        }
    }
}

/// How strongly someone belongs by `charter`. Living somewhere is a weaker claim than any other, and not worth mentioning.
fn weight_of(charter: &MembershipRule) -> f32 {
    if charter.everyone { 0.5 } else { 1.0 }
}

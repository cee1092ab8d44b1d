//! The game's own variables: their true values, and who is to hear when one that all know changes.
//!
//! A thing's variables are not here, but with the thing on its stage. This set reads no other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{EventId, Levels, NpcId, VarHolder, VarId};

/// The variables of the world, its settlements, its places, its people and its events.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct VariableSet {
    levels: Arc<Levels>,
    /// For each variable that is known by all, those who have asked about it since it last changed.
    readers: BTreeMap<(VarHolder, VarId), BTreeSet<NpcId>>,
}

impl VariableSet {
    pub(crate) fn levels(&self) -> &Arc<Levels> {
        &self.levels
    }

    pub(crate) fn set(&mut self, holder: VarHolder, var: VarId, level: f32) {
        Arc::make_mut(&mut self.levels).0.insert((holder, var), level);
    }

    /// Notes that a decision of `npc`'s went by `holder`'s `var`. `is_remembered` is as for [`tidy`](Self::tidy).
    pub(crate) fn note_reader(
        &mut self,
        npc: NpcId,
        read: (VarHolder, VarId),
        is_remembered: impl Fn(EventId) -> bool,
    ) {
        if matches!(read.0, VarHolder::Event(_)) && !self.readers.contains_key(&read) {
            self.tidy(is_remembered);
        }
        self.readers.entry(read).or_default().insert(npc);
    }

    /// Drops the variables of each event unless it `is_remembered`. An event goes at no particular moment, so this is done
    /// whenever another's are added.
    pub(crate) fn tidy(&mut self, is_remembered: impl Fn(EventId) -> bool) {
        let first = (VarHolder::Event(EventId(0)), VarId(0));
        let holders = self
            .levels
            .0
            .range(first..)
            .map(|it| it.0.0)
            .chain(self.readers.range(first..).map(|it| it.0.0));
        let gone =
            holders.filter(|it| matches!(*it, VarHolder::Event(event) if !is_remembered(event)));
        Vec::from_iter(gone).into_iter().for_each(|holder| self.remove_holder(holder));
    }

    /// Those whom a change to `holder`'s `var` concerns. Each is noted again when they next ask about it.
    pub(crate) fn take_readers(&mut self, holder: VarHolder, var: VarId) -> BTreeSet<NpcId> {
        self.readers.remove(&(holder, var)).unwrap_or_default()
    }

    /// `npc` has died, and will decide nothing more.
    pub(crate) fn remove_reader(&mut self, npc: NpcId) {
        self.readers.values_mut().for_each(|readers| _ = readers.remove(&npc));
    }

    /// `holder` has left the world.
    pub(crate) fn remove_holder(&mut self, holder: VarHolder) {
        for (var, _) in Vec::from_iter(self.levels.of(holder)) {
            Arc::make_mut(&mut self.levels).0.remove(&(holder, var));
        }
        self.readers
            .extract_if((holder, VarId(0))..=(holder, VarId(u16::MAX)), |_, _| true)
            .for_each(drop);
    }

    /// Replaces each level that has been set, or with `None` unsets it.
    #[cfg(feature = "content")]
    pub(crate) fn revise(&mut self, mut revise: impl FnMut(VarHolder, VarId, f32) -> Option<f32>) {
        let levels = &mut Arc::make_mut(&mut self.levels).0;
        levels.retain(|&(holder, var), level| {
            revise(holder, var, *level).map(|new| *level = new).is_some()
        });
    }
}

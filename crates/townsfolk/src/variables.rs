//! The game's own variables: their true values, and who is to hear when one that all know changes.
//!
//! A thing's variables are not here, but with the thing on its stage. This set reads no other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Levels, NpcId, VarHolder, VarId};

/// The variables of the world, its settlements, its places and its people.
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

    /// Notes that a decision of `npc`'s went by `holder`'s `var`.
    pub(crate) fn note_reader(&mut self, npc: NpcId, (holder, var): (VarHolder, VarId)) {
        self.readers.entry((holder, var)).or_default().insert(npc);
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

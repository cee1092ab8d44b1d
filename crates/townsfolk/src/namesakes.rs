//! Which person or thing in each generated settlement is the copy of which in the first, and so what a key in a task
//! means there. Only growing and patching change this.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
#[cfg(feature = "content")]
use townsfolk_core::SettlementId;
use townsfolk_core::{Chunked, PagingError, Subject};
use townsfolk_mind::Constants;

/// The copies, and the constants that follow from them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Namesakes {
    constants: Arc<Constants>,
    /// Every copy is kept, since a patch can add a task that names any model.
    copies: Arc<Copies>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Copies {
    /// A number for each model, by `person/key` or `thing/key`.
    models: BTreeMap<String, u32>,
    /// For each generated settlement, its copy of each model by number.
    by_settlement: Chunked<Vec<Option<Subject>>, 16>,
}

impl Namesakes {
    pub(crate) fn constants(&self) -> &Arc<Constants> {
        &self.constants
    }

    /// Checks what loading has left packed.
    pub(crate) fn check_unread(&self) -> Result<(), PagingError> {
        self.copies.by_settlement.check()
    }
}

#[cfg(feature = "content")]
impl Namesakes {
    pub(crate) fn set_constants(&mut self, constants: Constants) {
        self.constants = Arc::new(constants);
    }

    /// The number of the model with this `key` in content's `table`. One that has none gets the next.
    pub(crate) fn number(&mut self, table: &str, key: &str) -> usize {
        let models = &mut Arc::make_mut(&mut self.copies).models;
        let next = models.len() as u32;
        *models.entry(format!("{table}/{key}")).or_insert(next) as usize
    }

    /// Notes the copy that a new `settlement` has of each model, by the model's number.
    pub(crate) fn add(
        &mut self,
        settlement: SettlementId,
        copies: impl Iterator<Item = (usize, Subject)>,
    ) {
        let all = Arc::make_mut(&mut self.copies);
        let mut row = vec![None; all.models.len()];
        copies.for_each(|(number, copy)| row[number] = Some(copy));
        *all.by_settlement.slot(settlement.index()) = row;
    }

    pub(crate) fn copy(&self, settlement: SettlementId, number: usize) -> Option<Subject> {
        *self.copies.by_settlement.get(settlement.index())?.get(number)?
    }

    /// Follows a patch's `changes` to the keys of `table`: each old key, with its new one if it has not been removed.
    pub(crate) fn rename<'a>(
        &mut self,
        table: &str,
        changes: impl Iterator<Item = (&'a str, Option<&'a str>)>,
    ) {
        let models = &mut Arc::make_mut(&mut self.copies).models;
        let renamed =
            changes.filter_map(|(old, new)| Some((models.remove(&format!("{table}/{old}"))?, new)));
        for (number, new) in Vec::from_iter(renamed) {
            // Each number stays taken, under a key that no model can have if need be.
            let key =
                new.map(|new| format!("{table}/{new}")).filter(|key| !models.contains_key(key));
            models.insert(key.unwrap_or_else(|| number.to_string()), number);
        }
    }
}

//! A society, carried over to a new version of its kinds and groups.

use std::sync::Arc;

use townsfolk_core::{GameTime, GroupId, Subject};

use crate::{Kinds, Society, TieError, TieKind};

impl Society {
    /// Redefines the kinds of tie. Each must have the number that it had.
    #[doc(hidden)]
    pub fn set_kinds(&mut self, kinds: Kinds) {
        Arc::make_mut(&mut self.common_knowledge).kinds = kinds;
    }

    /// Drops every tie, belief and lie of a `kind` that `entity` has, and says how many there were.
    pub fn drop_kind(
        &mut self,
        entity: impl Into<Subject>,
        kind: TieKind,
    ) -> Result<usize, TieError> {
        self.change(GameTime::ZERO, entity.into(), |circle, _| {
            let before = circle.ties.len() + circle.beliefs.len() + circle.lies.len();
            Vec::from_iter(circle.stored_ties(Some(kind), None).map(|stored| stored.key))
                .into_iter()
                .for_each(|key| circle.erase(key));
            circle.drop_beliefs(|held| held.key.kind() == kind);
            circle.drop_lies(|lie| lie.tie.kind == kind);
            before - (circle.ties.len() + circle.beliefs.len() + circle.lies.len())
        })
    }

    /// Has `entity`'s ties and beliefs of these `kinds` fade afresh from where they stand `now`, so that
    /// a new half-life applies only from then on.
    #[doc(hidden)]
    pub fn restate(
        &mut self,
        now: GameTime,
        entity: Subject,
        kinds: &[TieKind],
    ) -> Result<(), TieError> {
        self.change(now, entity, |circle, at| {
            circle.restart_tie_fading(at, kinds);
            circle.restart_belief_fading(at, kinds);
        })
    }

    /// Gives `group` another `key`, which must be free.
    pub fn rename_group(&mut self, group: GroupId, key: &str) -> Result<(), TieError> {
        self.record(group.into())?;
        if key.is_empty() || self.find_group(key).is_some() {
            return Err(TieError::KeyTaken(key.to_owned()));
        }
        if let Some(def) = Arc::make_mut(&mut self.common_knowledge).groups.get_mut(group.index()) {
            self.group_keys.remove(&std::mem::replace(&mut def.key, key.into()), group.0);
            self.group_keys.insert(key, group.0);
        }
        Ok(())
    }
}

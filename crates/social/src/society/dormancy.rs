//! Dormant characters, whose ties do not fade and whose circles can be paged out of RAM.

use std::sync::Arc;

use townsfolk_core::{GameTime, GroupId, NpcId, Paged, PagedSource, PagingError, Subject};

use crate::packed::{Fraction, WholeSeconds};
use crate::{Circle, CommonKnowledge, Society, TieError};

/// A group's circle, which is copied out of the common knowledge only when it is read.
#[derive(Debug)]
struct GroupCircle(Arc<CommonKnowledge>, GroupId);

impl PagedSource<Circle> for GroupCircle {
    fn fetch(&self) -> Result<Circle, PagingError> {
        Ok(self.0.circle(self.1).expect("the group was there when this was made").clone())
    }
}

impl Society {
    /// Stops `npc`'s ties from fading, or has them fade on from `now`: someone who is dormant is taken
    /// to keep up their acquaintance. What they believe of others' ties fades all the same.
    ///
    /// The dormant take next to no room in the index, and a query reads their circles instead.
    pub fn set_dormant(
        &mut self,
        now: GameTime,
        npc: NpcId,
        dormant: bool,
    ) -> Result<(), TieError> {
        self.set_indexed_by_range(npc, dormant)?;
        self.change(now, npc.into(), |circle, at| {
            for stored in &mut circle.ties {
                match stored.weight_at(at) {
                    Some(weight) if dormant => {
                        (stored.weight, stored.touched) =
                            (Fraction::new(weight), WholeSeconds::NEVER)
                    }
                    Some(_) if stored.touched == WholeSeconds::NEVER => {
                        stored.touched = WholeSeconds::new(now)
                    }
                    _ => {}
                }
            }
        })
    }

    /// `entity`'s circle as it is now, wherever it is. Nothing is copied for this.
    #[doc(hidden)]
    pub fn paged_circle(&self, entity: Subject) -> Option<Paged<Circle>> {
        match entity {
            Subject::Group(group) => self
                .common_knowledge
                .has_group(group)
                .then(|| Paged::paged_out(GroupCircle(Arc::clone(&self.common_knowledge), group))),
            _ => {
                Some(self.record(entity).ok()?.circle.clone()).filter(|kept| !kept.is_placeholder())
            }
        }
    }

    /// For a pager to move `npc`'s circle. It must not change what is in it.
    #[doc(hidden)]
    pub fn paged_circle_mut(&mut self, npc: NpcId) -> Option<&mut Paged<Circle>> {
        Some(&mut self.record_mut(npc.into()).ok()?.circle).filter(|kept| !kept.is_placeholder())
    }

    /// `entity`'s circle, unless it is on loan.
    pub(crate) fn circle_unless_lent(&self, entity: Subject) -> Result<Option<&Circle>, TieError> {
        match self.circle(entity) {
            Err(TieError::UnknownEntity(_)) => Ok(None),
            other => other.map(Some),
        }
    }
}

//! Dormant characters, whose ties do not fade and whose circles can be paged out of RAM.

use townsfolk_core::{GameTime, NpcId, Paged, Subject};

use crate::packed::{Fraction, WholeSeconds};
use crate::{Circle, Society, TieError};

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

    /// For a pager to move `npc`'s circle. It must not change what is in it.
    #[doc(hidden)]
    pub fn paged_circle_mut(&mut self, npc: NpcId) -> Option<&mut Paged<Circle>> {
        self.record(npc.into()).ok()?;
        self.circles.get_mut(npc.slot())?.as_mut()
    }

    /// `entity`'s circle, unless it is on loan.
    pub(crate) fn circle_unless_lent(&self, entity: Subject) -> Result<Option<&Circle>, TieError> {
        match self.circle(entity) {
            Err(TieError::UnknownEntity(_)) => Ok(None),
            other => other.map(Some),
        }
    }
}

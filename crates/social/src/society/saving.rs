//! Saving. The index is not saved, but made again from the circles.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use thin_vec::ThinVec;
use townsfolk_core::Subject;

use crate::{Circle, CommonKnowledge, Society, TieError};

impl Society {
    /// Every entity, and whether it is dead.
    ///
    /// To save a society piece by piece, save these, the [`common_knowledge`](Self::common_knowledge), and
    /// each entity's [`circle`](Self::circle).
    pub fn entities(&self) -> impl Iterator<Item = (Subject, bool)> {
        self.records().map(|record| (record.who, record.dead))
    }

    /// A society with this `common_knowledge` and these `entities`. Each still needs its circle, from
    /// [`restore_circle`](Self::restore_circle).
    pub fn restore(
        common_knowledge: CommonKnowledge,
        entities: &[(Subject, bool)],
    ) -> Result<Self, TieError> {
        let mut society = Self::with(common_knowledge);
        for &(entity, dead) in entities {
            if society.contains(entity) {
                return Err(TieError::Damaged(entity));
            }
            society.add_record(entity, dead)?;
        }
        Ok(society)
    }

    /// Checks `circle`, gives it to `owner`, who must have none yet, and indexes it. `dormant` decides only
    /// how it is indexed.
    pub fn restore_circle(
        &mut self,
        owner: Subject,
        circle: Circle,
        dormant: bool,
    ) -> Result<(), TieError> {
        if circle.owner != owner || !self.contains(owner) || !self.is_valid(&circle) {
            return Err(TieError::Damaged(owner));
        }
        let changed = ThinVec::from_iter(circle.keys());
        if !changed.iter().all(|key| key.subject().is_some_and(|other| self.contains(other))) {
            return Err(TieError::Damaged(owner));
        }
        self.record_mut(owner)?.indexed_by_range = dormant && owner.npc().is_some();
        self.take_back(crate::LentCircle::of(Circle { changed, ..circle }));
        Ok(())
    }

    fn is_valid(&self, circle: &Circle) -> bool {
        let keys = circle
            .ties
            .iter()
            .map(|stored| stored.key)
            .chain(circle.beliefs.iter().map(|held| held.key));
        let pasts = circle.ties.iter().map(|stored| usize::from(stored.pasts));
        circle.params.check().is_ok()
            && circle.ties.is_sorted_by(|a, b| a.key < b.key)
            && circle.beliefs.is_sorted_by(|a, b| (a.from, a.key) < (b.from, b.key))
            && circle.beliefs.iter().all(|held| Subject::from_bits(held.from).is_some())
            && keys.into_iter().all(|key| !key.is_ended() && self.kinds().get(key.kind()).is_ok())
            && pasts.sum::<usize>() == circle.past.len()
    }
}

impl Serialize for Society {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let records = self.entities().map(|(entity, dead)| Ok((self.circle(entity)?, dead)));
        let records: Vec<_> =
            records.collect::<Result<_, TieError>>().map_err(serde::ser::Error::custom)?;
        (&*self.common_knowledge, records).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Society {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (common_knowledge, records) =
            <(CommonKnowledge, Vec<(Circle, bool)>)>::deserialize(deserializer)?;
        let entities = Vec::from_iter(records.iter().map(|(circle, dead)| (circle.owner, *dead)));
        let restored = Self::restore(common_knowledge, &entities).and_then(|mut society| {
            records
                .into_iter()
                .try_for_each(|(circle, _)| society.restore_circle(circle.owner, circle, false))
                .map(|()| society)
        });
        restored.map_err(serde::de::Error::custom)
    }
}

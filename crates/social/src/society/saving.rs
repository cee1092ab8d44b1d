//! Saving. The characters' circles are saved apart from the rest, so that loading need not read those of the dormant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use townsfolk_core::{Chunked, KeyIndex, NpcId, Paged, Subject};

use super::index::Range;
use super::{Circles, EntityRecord};
use crate::{Circle, CommonKnowledge, Society, TieError, TieKind};

/// All of a [`Society`] but its characters' circles. It shares nearly everything with the society that it was taken from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SocietyRecord {
    common_knowledge: Arc<CommonKnowledge>,
    people: Chunked<Option<EntityRecord>>,
    groups: Chunked<Option<EntityRecord>>,
    others: Vec<OtherEntity>,
    range_holders: Arc<BTreeSet<(TieKind, Range)>>,
    group_keys: KeyIndex,
}

/// An entity that is neither a character nor a group.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct OtherEntity {
    record: EntityRecord,
    circle: Arc<Circle>,
}

impl Society {
    /// Every entity, and whether it is dead.
    pub fn entities(&self) -> impl Iterator<Item = (Subject, bool)> {
        self.records().map(|record| (record.who, record.dead))
    }

    /// The society as it is now, to be saved. Nothing that is paged out is read for it.
    pub fn to_parts(&self) -> (SocietyRecord, Circles) {
        let other = |record: &EntityRecord| {
            let circle = self.paged_circle(record.who)?.peek().ok()?;
            Some(OtherEntity {
                record: EntityRecord {
                    inbound: Default::default(),
                    ranges: record.ranges.clone(),
                    ..*record
                },
                circle,
            })
        };
        let record = SocietyRecord {
            common_knowledge: Arc::clone(&self.common_knowledge),
            people: self.people.clone(),
            groups: self.groups.clone(),
            others: self.others.values().filter_map(other).collect(),
            range_holders: Arc::clone(&self.range_holders),
            group_keys: self.group_keys.clone(),
        };
        (record, self.circles.clone())
    }

    /// The society that gave these parts, once they have been saved and loaded. `to_index` must have every character who is
    /// not dormant. No other character's circle is read.
    pub fn from_parts(
        record: SocietyRecord,
        circles: Circles,
        to_index: impl IntoIterator<Item = NpcId>,
    ) -> Result<Self, TieError> {
        let SocietyRecord { common_knowledge, people, groups, others, range_holders, group_keys } =
            record;
        let other_circle =
            |it: &OtherEntity| (it.record.who, Some(Paged::new(Circle::clone(&it.circle))));
        let mut society = Self {
            common_knowledge,
            people,
            groups,
            other_circles: others.iter().map(other_circle).collect(),
            others: BTreeMap::from_iter(others.into_iter().map(|it| (it.record.who, it.record))),
            circles,
            holders: BTreeSet::new(),
            range_holders,
            group_keys,
            pending_purges: Vec::new(),
        };
        let others = Vec::from_iter(society.others.keys().copied());
        for entity in to_index.into_iter().map(Subject::from).chain(others) {
            society.check_circle(entity, society.circle(entity)?)?;
            let mut lent = society.take(entity)?;
            lent.circle().changed = lent.circle().keys().collect();
            society.take_back(lent);
        }
        Ok(society)
    }

    /// Checks all that [`from_parts`](Self::from_parts) has left unread. It keeps no dormant character's circle in RAM.
    pub fn check_unread(&self) -> Result<(), TieError> {
        self.people.check().and(self.groups.check()).and(self.common_knowledge.groups.check())?;
        for EntityRecord { who, indexed_by_range, .. } in self.records() {
            let check = |circle: &Circle| {
                self.check_circle(*who, circle)?;
                let range = Range::of(*who).filter(|_| *indexed_by_range);
                let is_filed = range.is_none_or(|range| self.lists_range(circle, range));
                is_filed.then_some(()).ok_or(TieError::Damaged(*who))
            };
            match self.paged_circle(*who) {
                Some(paged) => check(&*paged.peek()?)?,
                None => check(self.circle(*who)?)?,
            }
        }
        Ok(())
    }

    /// Whether `circle` is `owner`'s, and names only what is here.
    fn check_circle(&self, owner: Subject, circle: &Circle) -> Result<(), TieError> {
        let mut keys =
            circle.ties.iter().map(|it| it.key).chain(circle.beliefs.iter().map(|it| it.key));
        let is_sound = circle.owner == owner
            && self.contains(owner)
            && keys.all(|key| self.kinds().get(key.kind()).is_ok())
            && circle.keys().all(|key| key.subject().is_some_and(|other| self.contains(other)));
        is_sound.then_some(()).ok_or(TieError::Damaged(owner))
    }

    /// Whether the index leads to `range` from all that `circle` names.
    fn lists_range(&self, circle: &Circle, range: Range) -> bool {
        circle.keys().all(|key| {
            let named = key.subject().and_then(|other| self.record(other).ok());
            named.is_some_and(|record| record.ranges.contains(&range))
                && (key.kind() == TieKind::MENTION
                    || self.range_holders.contains(&(key.kind(), range)))
        })
    }
}

impl Serialize for Society {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let circles = self.people.iter().flatten().map(|record| self.circle(record.who));
        let circles: Vec<_> =
            circles.collect::<Result<_, _>>().map_err(serde::ser::Error::custom)?;
        (self.to_parts().0, circles).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Society {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (record, saved) = <(SocietyRecord, Vec<Circle>)>::deserialize(deserializer)?;
        let (mut circles, mut people) = (Circles::default(), Vec::new());
        for (npc, circle) in saved.into_iter().filter_map(|it| Some((it.owner.npc()?, it))) {
            *circles.slot(npc.slot()) = Some(Paged::new(circle));
            people.push(npc);
        }
        let society = Self::from_parts(record, circles, people);
        society.and_then(|it| it.check_unread().map(|()| it)).map_err(serde::de::Error::custom)
    }
}

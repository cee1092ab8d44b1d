//! Saving. The index is not saved, but made again from the circles.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use townsfolk_core::{GameTime, Subject};

use crate::packed::Key;
use crate::{Circle, Customs, Society, TieError};

/// One entity of a [`Society`], for those who save it piece by piece rather than through serde whole.
#[derive(Debug, Serialize, Deserialize)]
pub struct EntityRecord<'a> {
    circle: Cow<'a, Circle>,
    dead: bool,
}

impl Society {
    /// With the [`customs`](Self::customs), all that there is to save.
    pub fn records(&self) -> impl Iterator<Item = EntityRecord<'_>> {
        self.nodes().filter_map(|node| {
            Some(EntityRecord {
                circle: Cow::Borrowed(self.circle(node.who).ok()?),
                dead: node.dead,
            })
        })
    }

    /// The society that had these `customs` and gave these `records`.
    pub fn restore<'a>(
        customs: Customs,
        records: impl IntoIterator<Item = EntityRecord<'a>>,
    ) -> Result<Self, TieError> {
        let (mut society, mut owners) = (Self::with(customs), Vec::new());
        for EntityRecord { circle, dead } in records {
            if society.contains(circle.owner) || !society.is_sound(&circle) {
                return Err(TieError::Damaged(circle.owner));
            }
            owners.push(circle.owner);
            society.enter(circle.into_owned(), dead)?;
        }
        for owner in owners {
            let circle = society.circle(owner)?;
            let named =
                circle.ties.iter().map(|slot| slot.key).chain(circle.mentions().map(Key::mention));
            let changed = Vec::from_iter(named);
            if !changed.iter().all(|key| key.subject().is_some_and(|other| society.contains(other)))
            {
                return Err(TieError::Damaged(owner));
            }
            society.change(GameTime::ZERO, owner, |circle, _| circle.changed = changed)?;
        }
        Ok(society)
    }

    fn is_sound(&self, circle: &Circle) -> bool {
        let keys = circle
            .ties
            .iter()
            .map(|slot| slot.key)
            .chain(circle.beliefs.iter().map(|held| held.key));
        let pasts = circle.ties.iter().map(|slot| usize::from(slot.pasts));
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
        (&*self.customs, Vec::from_iter(self.records())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Society {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (customs, records) = <(Customs, Vec<EntityRecord<'_>>)>::deserialize(deserializer)?;
        Self::restore(customs, records).map_err(serde::de::Error::custom)
    }
}

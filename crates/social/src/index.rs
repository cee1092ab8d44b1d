//! Who has a tie to whom, or names them in a belief.
//!
//! An entry for each would keep as much in RAM as the circles of the dormant take on disk. So those are
//! **folded**: an entity lists only the wards that they are in, and a query reads the circles there.

use std::borrow::Cow;

use thin_vec::ThinVec;
use townsfolk_core::{NpcId, Sorted, Subject};

use crate::packed::{Key, insert};
use crate::{Circle, Society, TieError, TieKind};

/// A run of slots. Neighbours are mostly spawned together, so those who know someone are in one or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ward(u32);

/// A circle keeps room to note this many changes, which is enough for most thoughts.
const CHANGES: usize = 16;

impl Ward {
    const SLOTS: usize = 64;

    fn of(npc: NpcId) -> Self {
        Self((npc.slot() / Self::SLOTS) as u32)
    }
}

impl Circle {
    /// All that the index has of it.
    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.ties.iter().map(|slot| slot.key).chain(self.mentions().map(Key::mention))
    }

    /// Its entries in the index of `to`.
    fn entries(&self, to: Subject) -> impl Iterator<Item = Key> {
        let ties = self.ties.iter().filter(move |slot| slot.key.is_to(to)).map(|slot| {
            let filed = Key::new(slot.key.kind(), self.owner);
            if slot.ended { filed.ended() } else { filed }
        });
        ties.chain(self.names(to).then(|| Key::mention(self.owner)))
    }
}

impl Society {
    /// Each tie to `to` and each mention of it, as its kind and its holder, in order.
    pub(crate) fn filed(&self, to: Subject) -> Result<Cow<'_, [Key]>, TieError> {
        let node = self.node(to)?;
        let mut filed = Cow::from(node.inbound.as_slice());
        for circle in node.wards.iter().flat_map(|ward| self.folded_in(*ward)) {
            circle?.entries(to).for_each(|key| filed.to_mut().push(key));
        }
        if let Cow::Owned(filed) = &mut filed {
            filed.sort_unstable();
        }
        Ok(filed)
    }

    /// Who has or had a tie of `kind`, and perhaps some others, in order.
    pub(crate) fn holders_of_kind(&self, kind: TieKind) -> Result<Vec<Key>, TieError> {
        let mut holders =
            Vec::from_iter(self.holders.range(Key::first(kind)..=Key::last(kind)).copied());
        let wards = self.holding_wards.range((kind, Ward(0))..=(kind, Ward(u32::MAX)));
        for circle in wards.flat_map(|(_, ward)| self.folded_in(*ward)) {
            holders.push(Key::new(kind, circle?.owner));
        }
        holders.sort_unstable();
        Ok(holders)
    }

    /// All who name `entity`. Their circles are brought in, so that changing them cannot fail half way.
    #[doc(hidden)]
    pub fn holders_of(&self, entity: Subject) -> Result<Vec<Subject>, TieError> {
        let filed = self.filed(entity)?;
        let holders = filed.iter().filter_map(|key| key.subject());
        holders.map(|holder| self.present(holder).map(|_| holder)).collect()
    }

    /// Changes how `npc` is indexed, and the answer to no query.
    pub(crate) fn set_folded(&mut self, npc: NpcId, folded: bool) -> Result<(), TieError> {
        if self.node(npc.into())?.folded != folded {
            let mut loan = self.take(npc.into())?;
            self.node_mut(npc.into())?.folded = folded;
            loan.circle().changed = loan.circle().keys().collect();
            self.take_back(loan);
        }
        Ok(())
    }

    /// Brings the index into step with what has changed in `circle`.
    pub(crate) fn reindex(&mut self, circle: &mut Circle) {
        let is_folded = self.node(circle.owner).is_ok_and(|node| node.folded);
        let ward = circle.owner.npc().filter(|_| is_folded).map(Ward::of);
        // Purging adds to the changes.
        while !circle.changed.is_empty() {
            let mut changed = std::mem::take(&mut circle.changed);
            changed.sort_unstable();
            changed.dedup();
            for key in changed.drain(..) {
                match ward {
                    Some(ward) => self.file_by_ward(circle, key, ward),
                    None => self.file(circle, key),
                }
            }
            if circle.changed.is_empty()
                && changed.capacity() <= CHANGES
                && circle.owner.npc().is_some()
            {
                circle.changed = changed;
            }
        }
    }

    fn file(&mut self, circle: &mut Circle, key: Key) {
        let (kind, Some(other)) = (key.kind(), key.subject()) else { return };
        let filed = Key::new(kind, circle.owner);
        let entry = if kind == TieKind::MENTION {
            (!key.is_ended() || circle.names(other)).then_some(filed)
        } else {
            if circle.slots(Some(kind), None).next().is_some() {
                self.holders.insert(filed);
            } else {
                self.holders.remove(&filed);
            }
            circle
                .find(key)
                .ok()
                .map(|position| if circle.ties[position].ended { filed.ended() } else { filed })
        };
        let Ok(node) = self.node_mut(other) else { return circle.purge(other) };
        replace(&mut node.inbound, filed, entry);
    }

    /// A ward stays listed when the last there wakes or forgets. That costs a query a look, and no more.
    fn file_by_ward(&mut self, circle: &mut Circle, key: Key, ward: Ward) {
        let (kind, Some(other)) = (key.kind(), key.subject()) else { return };
        let filed = Key::new(kind, circle.owner);
        if kind != TieKind::MENTION {
            self.holders.remove(&filed);
            self.holding_wards.insert((kind, ward));
        }
        let Ok(node) = self.node_mut(other) else { return circle.purge(other) };
        replace(&mut node.inbound, filed, None);
        if node.inbound.len() <= node.inbound.capacity() / 4 {
            node.inbound.shrink_to_fit();
        }
        if let Err(position) = node.wards.binary_search(&ward) {
            node.wards.insert(position, ward);
        }
    }

    fn folded_in(&self, ward: Ward) -> impl Iterator<Item = Result<&Circle, TieError>> {
        let nodes = self.people.iter().skip(ward.0 as usize * Ward::SLOTS).take(Ward::SLOTS);
        nodes.flatten().filter(|node| node.folded).map(|node| self.circle(node.who))
    }
}

/// Has `inbound` hold `entry`, which is `filed` ended or not, in place of either.
fn replace(inbound: &mut ThinVec<Key>, filed: Key, entry: Option<Key>) {
    for candidate in [filed, filed.ended()] {
        match (inbound.seek(candidate, |key| *key), entry == Some(candidate)) {
            (Err(position), true) => insert(inbound, position, candidate),
            (Ok(position), false) => _ = inbound.remove(position),
            _ => {}
        }
    }
}

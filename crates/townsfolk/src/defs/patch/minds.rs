//! What a patch means for every mind, worked out once.

use crate::defs::populate::local_lore;
use std::collections::BTreeSet;

use serde::Serialize;
use townsfolk_affect::Renumbering;
use townsfolk_core::{GameTime, Subject, is_vacant};
use townsfolk_mind::{Archetype, ArchetypeId, Identity, InitialMemory, Mind, Revision};
use townsfolk_social::{Kinds, SocialParams, Society, TieError, TieKind};

use super::{Patch, PatchReport};
use crate::persist::codec::to_bytes;

/// The changes that each mind and each entity's ties go through.
pub(crate) struct MindPatch<'a> {
    patch: &'a Patch,
    revision: Revision<'a>,
    /// The kinds of tie that have been removed, with their keys.
    lost_ties: Vec<(TieKind, &'a str)>,
    /// The kinds of tie whose half-life has changed.
    repaced_ties: Vec<TieKind>,
    /// For each layout of places, what everyone there now knows that they did not.
    new_lore: Vec<Vec<InitialMemory>>,
}

impl<'a> MindPatch<'a> {
    /// `old_ties` are the world's kinds of tie.
    pub(crate) fn new(patch: &'a Patch, old_ties: &Kinds) -> Self {
        let (old, new) = (&patch.old.rules, &patch.new.rules);
        let same_task =
            |(number, task)| new.domain.tasks.get(number).is_some_and(|other| is_same(task, other));
        let same_routine = |(id, from): (ArchetypeId, &Archetype)| {
            let to = patch.archetype(id).and_then(|id| new.archetype(id));
            to.map_or(is_vacant(&from.key), |to| {
                is_same(&(&from.routine, &from.pastime), &(&to.routine, &to.pastime))
            })
        };
        let archetypes = (0..=u16::MAX).map(ArchetypeId).zip(&old.archetypes);
        let revision = Revision {
            old,
            new,
            affect: Renumbering::new(&old.affect, &new.affect, |table, key| patch.fate(table, key)),
            is_same_affect: is_same(&(&old.affect, &old.means), &(&new.affect, &new.means)),
            same_tasks: old.domain.tasks.iter().enumerate().map(same_task).collect(),
            same_routines: archetypes.map(same_routine).collect(),
            is_same_setting: is_same(
                &(&patch.old.catalog.calendar, &old.constants, &old.personal_routines),
                &(&patch.new.catalog.calendar, &new.constants, &new.personal_routines),
            ),
        };
        let lost = patch.changed("tie").filter(|(_, fate)| fate.is_none());
        let kinds = old_ties.iter().zip(patch.tie_kinds.iter());
        let repaced = kinds.filter(|((_, old), (_, new))| old.half_life != new.half_life);
        let added_lore = |(old, new): (&Vec<InitialMemory>, &Vec<InitialMemory>)| {
            let known =
                BTreeSet::from_iter(old.iter().map(|prior| (prior.link.from, prior.link.to)));
            new.iter()
                .filter(|prior| !known.contains(&(prior.link.from, prior.link.to)))
                .copied()
                .collect()
        };
        Self {
            patch,
            revision,
            lost_ties: lost.filter_map(|(key, _)| Some((old_ties.find(key).ok()?, key))).collect(),
            repaced_ties: repaced.map(|((kind, _), _)| kind).collect(),
            new_lore: patch.old.lore.iter().zip(&patch.new.lore).map(added_lore).collect(),
        }
    }

    /// Drops `entity`'s ties of the kinds that are gone, and has the rest fade at their new rates from `now`.
    pub(crate) fn revise_ties(
        &self,
        entity: Subject,
        society: &mut Society,
        now: GameTime,
        report: &mut PatchReport,
    ) -> Result<(), TieError> {
        for (kind, key) in &self.lost_ties {
            report.lose("tie", key, society.drop_kind(entity, *kind)? as u64);
        }
        if !self.repaced_ties.is_empty() {
            society.restate(now, entity, &self.repaced_ties)?;
        }
        Ok(())
    }

    /// The new social parameters of someone who `was` that and `is` this, unless their `own` were not their
    /// archetype's.
    pub(crate) fn social_params(
        &self,
        was: Identity,
        is: Identity,
        own: SocialParams,
    ) -> Option<SocialParams> {
        let (from, to) = (
            self.revision.old.archetype(was.archetype)?,
            self.revision.new.archetype(is.archetype)?,
        );
        (own == from.social).then_some(to.social)
    }

    /// Has `mind` forget what is `lost`, learn what its settlement now knows, and live by the new rules as `me`.
    /// False if what it was doing no longer follows from them.
    pub(crate) fn revise(
        &self,
        mind: &mut Mind,
        me: Identity,
        is_animal: bool,
        lost: &BTreeSet<Subject>,
        now: GameTime,
        report: &mut PatchReport,
    ) -> bool {
        if !lost.is_empty() {
            mind.memory_mut().erase(now, |subject| lost.contains(&subject));
        }
        let home = me.home.settlement();
        if let Some(site) =
            self.patch.world_map.settlements().get(home.index()).filter(|_| !is_animal)
        {
            let lore = self.new_lore.get(usize::from(site.layout)).into_iter().flatten();
            for prior in lore
                .filter_map(|prior| local_lore(*prior, &self.patch.world_map, site.layout, home))
            {
                mind.memory_mut().implant(now, prior.link, prior.strength);
            }
        }
        let is_kept = |subject| self.patch.loss(subject).is_none();
        mind.revise(&self.revision, me, now, is_kept, |table, key| report.lose(table, key, 1))
    }
}

fn is_same<T: Serialize>(one: &T, other: &T) -> bool {
    to_bytes(one) == to_bytes(other)
}

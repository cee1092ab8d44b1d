//! What a patch does to stages, minds and ties.

use std::collections::BTreeSet;

use serde::Serialize;
use townsfolk_affect::Renumbering;
use townsfolk_core::{Action, Catalog, Concept, NpcId, Subject, is_vacant, vacancy_for};
use townsfolk_mind::{ArchetypeId, Identity, Prior, Revision};
use townsfolk_scheduler::Urgency;
use townsfolk_social::TieKind;

use super::{Patch, PatchError, PatchReport};
use crate::{ClosedBy, Risk, Stale, World};

/// What is worked out once for everyone.
struct Pass<'a> {
    patch: &'a Patch,
    revision: Revision<'a>,
    /// The kinds of tie that have been removed, with their keys.
    lost_ties: Vec<(TieKind, &'a str)>,
    /// Those whose half-life has changed.
    repaced_ties: Vec<TieKind>,
    /// For each layout, what everyone there knows that they did not.
    new_lore: Vec<Vec<Prior>>,
}

impl World {
    pub(super) fn revise_minds(
        &mut self,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        let pass = Pass::new(patch, self);
        for quest in Vec::from_iter(self.quests()) {
            if let Some((table, key)) = patch.loss(quest.wants.into()) {
                self.close_quest(quest.giver, quest.wants, ClosedBy::Patch);
                report.lose(table, key, 1);
            }
        }
        for commitment in Vec::from_iter(self.commitments()) {
            self.rethink_commitments(commitment.npc);
            if let Some((table, key)) = patch.loss(commitment.place.into()) {
                self.abandon(commitment.id, Risk::NoRoute);
                report.lose(table, key, 1);
            }
        }
        for (entity, dead) in Vec::from_iter(self.society.entities()) {
            if let Some((table, key)) = patch.loss(entity) {
                self.society.remove(entity)?;
                report.lose(table, key, 1);
            } else if dead || entity.npc().is_none() {
                self.revise_ties(entity, &pass, report)?;
            }
        }

        for settlement in patch.settlements() {
            let (stage, setting) = self.stage_mut(settlement)?;
            stage.retain_things(|thing, kind, holder| {
                let loss = patch.loss(kind.into()).or_else(|| patch.loss(holder.into()));
                loss.inspect(|(table, key)| {
                    report.lose(table, key, thing.seen(&setting).is_some().into())
                })
                .is_none()
            });
            let lasts = |catalog: &Catalog, kind| catalog.concepts.goods(kind).lasts;
            stage.restate_things(
                |kind| lasts(&patch.old.catalog, kind) != lasts(&patch.new.catalog, kind),
                &setting,
            );
            for npc in self.present_in(settlement)? {
                let was_awake = self.is_awake(npc);
                // Copied before any page is attached, or the twin would keep every page in RAM.
                self.rouse(npc)?;
                self.character_mut(npc)?;
                let replanned = self.revise_mind(npc, &pass, report)?;
                report.replanned += u64::from(replanned && was_awake);
                if !was_awake {
                    self.put_to_sleep(npc)?;
                }
                self.put_away_npc(npc);
                self.paging.pager.trim();
            }
            self.note_leaving(settlement);
            self.put_away();
        }
        Ok(())
    }

    fn revise_ties(
        &mut self,
        entity: Subject,
        pass: &Pass<'_>,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        for (kind, key) in &pass.lost_ties {
            report.lose("tie", key, self.society.drop_kind(entity, *kind)? as u64);
        }
        if !pass.repaced_ties.is_empty() {
            self.society.restate(self.ledger.now, entity, &pass.repaced_ties)?;
        }
        Ok(())
    }

    /// True if they must plan again.
    fn revise_mind(
        &mut self,
        npc: NpcId,
        pass: &Pass<'_>,
        report: &mut PatchReport,
    ) -> Result<bool, PatchError> {
        let (patch, now, was) = (pass.patch, self.now(), self.tenant(npc)?.identity());
        let me = patch.identity(self.tenant(npc)?.names().0, was, report);
        let (from, to) =
            (patch.old.rules.archetype(was.archetype), patch.new.rules.archetype(me.archetype));
        if let Some((from, to)) = from.zip(to)
            && self.society.circle(npc)?.params() == from.social
        {
            self.society.set_params(npc, to.social)?;
        }
        self.revise_ties(npc.into(), pass, report)?;

        let (lost, body) = (self.lost_memories(npc, patch, report)?, self.body(npc)?);
        let (place, action, driven) =
            (body.place(), body.doing().map(|doing| doing.action), body.is_driven());
        let layout = patch
            .atlas
            .sites()
            .get(me.home.settlement().index())
            .map(|site| site.layout)
            .filter(|_| !body.animal);
        let lore = layout.into_iter().flat_map(|layout| {
            let lore = pass.new_lore.get(usize::from(layout)).into_iter().flatten();
            lore.filter_map(move |prior| prior.localised(layout, me.home.settlement()))
        });
        let goes_on = self.reindexing(npc, |mind| {
            if !lost.is_empty() {
                mind.memory_mut().erase(now, |subject| lost.contains(&subject));
            }
            lore.for_each(|prior| mind.memory_mut().implant(now, prior.link, prior.strength));
            mind.revise(
                &pass.revision,
                me,
                now,
                |subject| patch.loss(subject).is_none(),
                |table, key| report.lose(table, key, 1),
            )
        })?;
        if goes_on && patch.has_place(place) && action.is_none_or(|action| patch.allows(action)) {
            return Ok(false);
        }
        self.awake_mut(npc)?.mind.start_afresh();
        self.stage_mut(place.settlement())?.0.reset(npc, patch.place_or(place, me.home));
        self.wake(npc, now, if driven { Urgency::Pressing } else { Urgency::Routine });
        Ok(true)
    }

    /// The nodes of `npc`'s memory that are of a kind or a place that has been removed.
    fn lost_memories(
        &self,
        npc: NpcId,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<BTreeSet<Subject>, Stale> {
        let (memory, now) = (self.character(npc)?.mind.memory(), self.now());
        let of_kind = |kind: Concept| patch.loss(kind.into());
        let loss = |subject: Subject| match subject {
            Subject::Thing(thing) => of_kind(memory.looks(now, thing)?.kind),
            Subject::Account(account) => {
                self.frozen.accounts.get(account)?.parts.iter().find_map(|part| of_kind(part.kind))
            }
            other => patch.loss(other),
        };
        Ok(memory
            .subjects(now)
            .filter(|subject| {
                loss(*subject).inspect(|(table, key)| report.lose(table, key, 1)).is_some()
            })
            .collect())
    }
}

impl<'a> Pass<'a> {
    fn new(patch: &'a Patch, world: &World) -> Self {
        let (old, new) = (&patch.old.rules, &patch.new.rules);
        let same_task =
            |(number, task)| new.domain.tasks.get(number).is_some_and(|other| is_same(task, other));
        let same_routine = |(id, from): (ArchetypeId, &townsfolk_mind::Archetype)| {
            let to = patch.archetype(id).and_then(|id| new.archetype(id));
            to.map_or(is_vacant(&from.key), |to| {
                is_same(&(&from.routine, &from.pastime), &(&to.routine, &to.pastime))
            })
        };
        let revision = Revision {
            old,
            new,
            nature: Renumbering::new(&old.nature, &new.nature, |table, key| patch.fate(table, key)),
            is_same_nature: is_same(&(&old.nature, &old.conducts), &(&new.nature, &new.conducts)),
            same_tasks: old.domain.tasks.iter().enumerate().map(same_task).collect(),
            same_routines: (0..=u16::MAX)
                .map(ArchetypeId)
                .zip(&old.archetypes)
                .map(same_routine)
                .collect(),
        };
        let lost = patch.changed("tie").filter(|(_, fate)| fate.is_none());
        let news = |(old, new): (&Vec<Prior>, &Vec<Prior>)| {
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
            lost_ties: lost.filter_map(|(key, _)| Some((world.tie_kind(key).ok()?, key))).collect(),
            repaced_ties: (world.society.kinds().iter().zip(patch.new.kinds.iter()))
                .filter(|((_, old), (_, new))| old.half_life != new.half_life)
                .map(|((kind, _), _)| kind)
                .collect(),
            new_lore: patch.old.lore.iter().zip(&patch.new.lore).map(news).collect(),
        }
    }
}

impl Patch {
    /// If `subject` has been removed, or is of a kind that has, the table and the old key of that.
    fn loss(&self, subject: Subject) -> Option<(&'static str, &str)> {
        match subject {
            Subject::Concept(kind) if is_vacant(&self.new.catalog.concepts.get(kind)?.key) => {
                Some(("concept", &self.old.catalog.concepts.get(kind)?.key))
            }
            Subject::Notion(notion) => self.loss(notion.kind.into()),
            Subject::Place(place) if !self.has_place(place) => {
                Some(("place", &self.old.atlas.place(place)?.key))
            }
            _ => None,
        }
    }

    /// Whether all that `action` names is still there.
    fn allows(&self, action: Action) -> bool {
        let named = match action {
            Action::Perform { deed, .. } => {
                return self.new.catalog.deed(deed).is_some_and(|def| !is_vacant(&def.key));
            }
            Action::Go { place } => return self.has_place(place),
            Action::Search { kind } | Action::Ask { kind, .. } | Action::PostQuest { kind } => {
                Some(kind)
            }
            Action::Cause { event_kind: event, .. } | Action::Steal { event_kind: event, .. } => {
                Some(event)
            }
            other => other.thing().map(|(_, kind)| kind),
        };
        named.is_none_or(|kind| self.loss(kind.into()).is_none())
    }

    /// Who the character with this `key` is now. What has been removed is replaced by what the content
    /// gives them, if it names them, and otherwise by its like.
    fn identity(&self, key: &str, was: Identity, report: &mut PatchReport) -> Identity {
        let written =
            || self.new.founding.people.iter().find(|it| it.key == key).map(|it| it.identity);
        let archetype = self.archetype(was.archetype).or_else(|| {
            let lost = &self.old.rules.archetype(was.archetype)?.key;
            report.lose("archetype", lost, 1);
            let vacancy = || self.new.rules.find_archetype(&vacancy_for(lost)).map(|(id, _)| id);
            written().map(|who| who.archetype).or_else(vacancy)
        });
        for (table, key) in
            [was.home, was.work].into_iter().filter_map(|place| self.loss(place.into()))
        {
            report.lose(table, key, 1);
        }
        let (archetype, places) =
            (archetype.unwrap_or(was.archetype), || self.atlas.places(was.home.settlement()));
        let home = Some(was.home).filter(|home| self.has_place(*home)).or_else(|| {
            let kind = self.old.atlas.place(was.home)?.kind;
            written()
                .map(|who| who.home)
                .or_else(|| Some(places().find(|(_, def)| def.kind == kind)?.0))
        });
        let home = home.unwrap_or_else(|| self.place_or(was.home, was.home));
        let usual = || {
            let kinds = self.atlas.places(home.settlement()).map(|(_, place)| place.kind);
            self.new
                .rules
                .archetype(archetype)
                .map_or(home, |def| def.workplace(home, kinds, &self.new.catalog))
        };
        let work = if self.has_place(was.work) {
            was.work
        } else {
            written().map_or_else(usual, |who| who.work)
        };
        let gender = self.genders.get(key).copied().unwrap_or(was.gender);
        Identity { archetype, home, work, gender, ..was }
    }
}

fn is_same<T: Serialize>(one: &T, other: &T) -> bool {
    crate::codec::encode(one, &mut Vec::new()) == crate::codec::encode(other, &mut Vec::new())
}

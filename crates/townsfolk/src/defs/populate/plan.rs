//! Carrying out content's plan for some settlements, people, things and groups.

use std::collections::BTreeMap;

use townsfolk_content::{GroupPlan, LevelPlan, PersonPlan, PopulationPlan, ThingPlan, TiePlan};
use townsfolk_core::{GroupId, Holder, NpcId, SettlementId, Subject, VarHolder};
use townsfolk_memory::Memory;
use townsfolk_mind::Identity;
use townsfolk_social::TieError;
use townsfolk_stage::{Thing, ThingSpec};

use super::{Backstory, Newcomer, Populator};
use crate::Stale;
use crate::context::WorldContext;

/// A plan refers to its people, things and groups by stand-in ids. This has what each stands for in the world,
/// or `None` for one that the world has lost.
pub(crate) type RealIds = BTreeMap<Subject, Option<Subject>>;

impl Populator<'_> {
    /// Adds all that `plan` has, except the groups that `ids` lists as being in the world already. Returns
    /// `ids`, with all that was added, and the events, for the world to have people learn them.
    pub(crate) fn populate(
        &mut self,
        plan: PopulationPlan,
        mut ids: RealIds,
    ) -> Result<(RealIds, Backstory), Stale> {
        let PopulationPlan { sites, roads, people, things, groups, ties, events, levels } = plan;
        self.places.add_settlements(sites, roads);

        // Everyone and everything gets its real id first, since memories refer to them all.
        let mut cast = BTreeMap::new();
        for PersonPlan { identity, .. } in &people {
            let Some(id) = self.npcs.new_id() else { continue };
            cast.insert(identity.id, Identity { id, ..*identity });
            ids.insert(identity.id.into(), Some(id.into()));
        }
        let mut made = Vec::new();
        for thing in things {
            made.extend(self.make_thing(thing, &cast, &mut ids)?);
        }
        for (stand_in, group) in (0..).map(GroupId).zip(&groups) {
            ids.entry(stand_in.into()).or_insert_with(|| self.add_group(group).map(Subject::from));
        }
        let backstory = Backstory::new(events, &ids);
        let real = |subject| match subject {
            Subject::Group(_) | Subject::Npc(_) | Subject::Thing(_) => *ids.get(&subject)?,
            other => Some(other),
        };

        for person in people {
            if let Some(identity) = cast.get(&person.identity.id) {
                self.add_person(person, *identity, real)?;
            }
        }
        let (no_levels, no_constants) = Default::default();
        let context = WorldContext {
            levels: &no_levels,
            constants: &no_constants,
            defs: self.defs,
            roster: self.npcs.roster(),
            false_recall: self.defs.false_recall,
            now: self.now,
        };
        for (settlement, thing, holder) in made {
            self.places.put_thing(thing, holder, settlement, context)?;
        }
        for LevelPlan { holder, var, level } in
            levels.into_iter().filter_map(|plan| plan.renamed(real))
        {
            match holder {
                VarHolder::Thing(thing) => {
                    match self.places.set_thing_level(thing, var, level, context) {
                        // It has been used up since, or has joined a pile.
                        Err(Stale::Thing(_)) => {}
                        other => other?,
                    }
                }
                _ => self.variables.set(holder, var, level),
            }
        }
        let ties = Vec::from_iter(ties.into_iter().filter_map(|tie| tie.renamed(real)));
        let true_ties = ties
            .iter()
            .filter_map(|it| if let TiePlan::True(tie) = it { Some(*tie) } else { None });
        self.enter_kinship(&Vec::from_iter(true_ties));
        for tie in ties {
            // Content has tried each tie, so a refusal means that the game has since changed the groups
            // so as to rule it out. The game's change stands.
            if let Err(TieError::Paging(error)) = tie.apply(self.society, self.now) {
                return Err(error.into());
            }
        }
        let groups = (0..).map(GroupId).zip(&groups);
        let groups = groups.filter_map(|(id, group)| Some((real(id.into())?.group()?, group)));
        let cast = Vec::from_iter(cast.values().map(|identity| identity.id));
        self.introduce(&cast, &groups.collect())?;
        Ok((ids, backstory))
    }

    /// Makes a thing, and says where it is to be put. `None` if whoever would carry it is not in the world.
    fn make_thing(
        &mut self,
        plan: ThingPlan,
        cast: &BTreeMap<NpcId, Identity>,
        real: &mut RealIds,
    ) -> Result<Option<(SettlementId, Thing, Holder)>, Stale> {
        let person = |stand_in: NpcId| real.get(&stand_in.into()).copied().flatten()?.npc();
        let position = match plan.holder {
            Holder::Place(place) => Some((place.settlement(), plan.holder)),
            Holder::Npc(stand_in) => person(stand_in).and_then(|carrier| {
                let home = cast.get(&stand_in).map(|newcomer| newcomer.home.settlement());
                Some((home.or_else(|| self.npcs.settlement_of(carrier).ok())?, carrier.into()))
            }),
            _ => None,
        };
        let Some((settlement, holder)) = position else { return Ok(None) };
        let spec = ThingSpec { owner: plan.spec.owner.and_then(person), ..plan.spec };
        let thing = self.places.make_thing(spec, settlement, self.now)?;
        plan.key.into_iter().for_each(|key| self.places.name_thing(key, thing.id()));
        real.insert(plan.id.into(), Some(thing.id().into()));
        Ok(Some((settlement, thing, holder)))
    }

    /// The group that `plan` is for, which its settlement's people will join as its charter says.
    fn add_group(&mut self, plan: &GroupPlan) -> Option<GroupId> {
        let known = self.society.find_group(&plan.key);
        let group = known.or_else(|| self.society.add_group(&plan.key, &plan.name).ok())?;
        self.membership_rules.add(plan.settlement, group, plan.charter.clone());
        Some(group)
    }

    fn add_person(
        &mut self,
        person: PersonPlan,
        identity: Identity,
        real: impl Fn(Subject) -> Option<Subject> + Copy,
    ) -> Result<(), Stale> {
        let PersonPlan {
            key,
            name,
            coins,
            social,
            mut disposition,
            stranger,
            priors,
            age,
            essential,
            animal,
            ..
        } = person;
        // Content has checked the parameters.
        let memory = Memory::new(person.memory).unwrap_or_default();
        disposition.roles.retain_mut(|(_, target, _)| {
            let Some(stand_in) = *target else { return true };
            *target = real(stand_in);
            target.is_some()
        });
        self.move_in(
            Newcomer { key, name, identity, coins, memory, social, disposition, stranger, age },
            priors.into_iter().filter_map(|prior| prior.renamed(real)),
        )?;
        self.lives.change(identity.id, |life| life.essential = essential);
        if let Some(archetype) =
            self.defs.rules().archetype(identity.archetype).filter(|_| !animal && !stranger)
        {
            let parish = self.lives.parish_mut(identity.home.settlement());
            parish.add_founder(&archetype.key, identity.home, identity.work);
        }
        Ok(())
    }
}

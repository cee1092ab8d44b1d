//! Making a world from content, and growing it.

use std::collections::BTreeMap;
use std::sync::Arc;

use townsfolk_content::{Content, Founding, GroupPlan, Growth};
use townsfolk_core::{GroupId, Holder, NpcId, SettlementId, Subject};
use townsfolk_memory::Memory;
use townsfolk_mind::Identity;
use townsfolk_social::Society;
use townsfolk_stage::{Atlas, Stage, ThingSpec};
use xxhash_rust::xxh3::xxh3_64;

use crate::World;
use crate::population::Newcomer;
use crate::world::{Frozen, Ledger};

/// Creates a [`World`].
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldDef {
    seed: u64,
    npcs: Option<usize>,
}

/// Why a world does not have the population asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GrowError {
    /// The content does not say how to make more people.
    #[error(
        "the population cannot grow past {0}: that takes `[growth]` in the content, and people in its first settlement"
    )]
    NoPattern(usize),
    /// That many would take more settlements or characters than a world can have.
    #[error("a world of this content can have at most {0} people")]
    TooMany(usize),
    /// The world already has more people than that.
    #[error("the world already has {0} people, and growing removes no one")]
    AlreadyMore(usize),
}

impl WorldDef {
    /// A world whose chances all follow from `seed`, with the people that its content names.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, npcs: None }
    }

    /// Has exactly this many people: the first that the content names, or all of those and more
    /// in generated settlements, as by [`World::grow`].
    pub fn npcs(self, npcs: usize) -> Self {
        Self { npcs: Some(npcs), ..self }
    }
}

impl World {
    /// A world at its first midnight. It keeps what it needs of `content`, also when saved.
    pub fn new(content: &Content, def: WorldDef) -> Result<Self, GrowError> {
        let written = content.definitions();
        let frozen = Frozen {
            seed: def.seed,
            catalog: written.catalog.clone(),
            rules: written.rules.clone(),
            atlas: Atlas::new(written.layouts.clone()),
            roster: Default::default(),
            accounts: Default::default(),
            false_recall: written.false_recall,
            speech: written.speech.clone(),
            things: BTreeMap::new(),
            charters: Vec::new(),
            lore: written.lore.clone(),
            content_digest: digest(content),
            growth: postcard::to_stdvec(&written.growth).unwrap_or_default(),
        };
        let npcs = def.npcs.unwrap_or(written.founding.population());
        let founding = Founding {
            people: written.founding.first(npcs).cloned().collect(),
            ..written.founding.clone()
        };
        let mut world = Self::empty(frozen, Ledger::default(), Society::new(written.kinds.clone()));
        world.found(founding);
        world.grow(npcs)?;
        Ok(world)
    }

    /// Grows the population to `npcs`, in new settlements on the pattern of the first.
    ///
    /// They get generated names, and roads to their neighbours.
    pub fn grow(&mut self, npcs: usize) -> Result<(), GrowError> {
        let present = self.population();
        let mut wanted = npcs.checked_sub(present).ok_or(GrowError::AlreadyMore(present))?;
        if wanted == 0 {
            return Ok(());
        }
        let growth = postcard::from_bytes::<Option<Growth>>(&self.frozen.growth).ok().flatten();
        let growth =
            growth.filter(|growth| growth.capacity() > 0).ok_or(GrowError::NoPattern(present))?;
        let sites = self.frozen.atlas.sites();
        let room =
            (Atlas::SETTLEMENTS.saturating_sub(sites.len()).saturating_mul(growth.capacity()))
                .min(self.frozen.roster.room() / growth.size() * growth.capacity());
        if wanted > room {
            return Err(GrowError::TooMany(present + room));
        }

        let numbered = (0..=u16::MAX).map(SettlementId).zip(sites);
        let mut copies: Vec<_> =
            numbered.filter(|(_, site)| site.layout == 0).map(|(id, _)| id).collect();
        let groups =
            self.society.groups().filter_map(|group| Some(self.society.group_names(group)?.0));
        let people = self.keys.keys().chain(self.buried.keys()).map(String::as_str);
        let mut taken = sites
            .iter()
            .map(|site| site.key.as_str())
            .chain(groups)
            .chain(people)
            .map(str::to_owned)
            .collect();

        // Evenly, so that the last is not left too small to feed itself.
        for settlements_left in (1..=wanted.div_ceil(growth.capacity())).rev() {
            let (id, people) = (
                SettlementId(self.frozen.atlas.sites().len() as u16),
                wanted.div_ceil(settlements_left),
            );
            self.found(growth.settlement(self.seed(), id, people, &copies, &mut taken));
            copies.push(id);
            wanted -= people;
        }
        Ok(())
    }

    /// Whether `content` defines just what this world was made from.
    pub fn is_made_from(&self, content: &Content) -> bool {
        self.frozen.content_digest == digest(content)
    }

    fn found(&mut self, Founding { sites, roads, people, things, groups, ties }: Founding) {
        let frozen = Arc::make_mut(&mut self.frozen);
        for site in sites {
            let settlement = frozen.atlas.found(site);
            *self.stages.slot(settlement.index()) = Stage::new(settlement);
        }
        for (one, other, time) in roads {
            frozen.atlas.build_road(one, other, time);
        }

        // Everyone and everything gets its real id first, since memories refer to them all.
        let cast: BTreeMap<NpcId, Identity> = people
            .iter()
            .filter_map(|person| {
                Some((
                    person.identity.id,
                    Identity { id: frozen.roster.enrol()?, ..person.identity },
                ))
            })
            .collect();
        let mut made = BTreeMap::new();
        let mut placings = Vec::new();
        for plan in things {
            let (settlement, holder) = match Subject::from(plan.holder) {
                Subject::Place(place) => (place.settlement(), plan.holder),
                holder => match holder.npc().and_then(|carrier| cast.get(&carrier)) {
                    Some(carrier) => (carrier.home.settlement(), Holder::Npc(carrier.id)),
                    None => continue,
                },
            };
            let owner = plan.spec.owner.and_then(|owner| Some(cast.get(&owner)?.id));
            let thing = self
                .stages
                .slot(settlement.index())
                .make(ThingSpec { owner, ..plan.spec }, self.ledger.now);
            frozen.things.extend(plan.key.map(|key| (key, thing.id())));
            made.insert(plan.id, thing.id());
            placings.push((settlement, thing, holder));
        }

        let founded = Vec::from_iter(groups.iter().map(|plan| self.charter(plan)));
        let real = |subject| match subject {
            Subject::Group(group) => founded.get(group.index())?.map(Subject::from),
            Subject::Npc(npc) => cast.get(&npc).map(|identity| identity.id.into()),
            Subject::Thing(thing) => made.get(&thing).map(|thing| (*thing).into()),
            other => Some(other),
        };
        for mut person in people {
            let (Some(&identity), Ok(memory)) =
                (cast.get(&person.identity.id), Memory::new(person.memory))
            else {
                continue;
            };
            person.disposition.roles.retain_mut(|(_, target, _)| {
                target
                    .as_mut()
                    .is_none_or(|target| cast.get(target).map(|real| *target = real.id).is_some())
            });
            let newcomer = Newcomer {
                disposition: person.disposition,
                key: person.key,
                name: person.name,
                identity,
                coins: person.coins,
                memory,
                social: person.social,
                stranger: person.stranger,
            };
            self.move_in(
                newcomer,
                person.priors.into_iter().filter_map(|prior| prior.renamed(real)),
            );
        }
        for (settlement, thing, holder) in placings {
            let (stage, setting) = self.stage_mut(settlement);
            stage.place(thing, holder, &setting);
        }
        for plan in ties.into_iter().filter_map(|plan| plan.renamed(real)) {
            // Content has tried each of them.
            let _ = plan.apply(&mut self.society, self.ledger.now);
        }
        let groups =
            groups.iter().zip(founded).filter_map(|(plan, group)| Some((group?, plan))).collect();
        self.introduce(&Vec::from_iter(cast.values().map(|identity| identity.id)), &groups);
    }

    /// The group that `plan` is for, which its settlement's people will join as it says.
    fn charter(&mut self, plan: &GroupPlan) -> Option<GroupId> {
        let group = self
            .society
            .find_group(&plan.key)
            .or_else(|| self.society.add_group(&plan.key, &plan.name).ok())?;
        let Frozen { charters, atlas, .. } = Arc::make_mut(&mut self.frozen);
        charters.resize(atlas.sites().len(), Vec::new());
        charters.get_mut(plan.settlement.index())?.push((group, plan.charter.clone()));
        Some(group)
    }
}

fn digest(content: &Content) -> u64 {
    xxh3_64(&postcard::to_stdvec(content.definitions()).unwrap_or_default())
}

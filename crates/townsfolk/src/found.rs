//! Making a world from content, and growing it.

use std::collections::BTreeMap;
use std::sync::Arc;

use townsfolk_content::{Content, Definitions, Founding, GroupPlan, Growth};
use townsfolk_core::spelling;
use townsfolk_core::{GroupId, Holder, NpcId, Paged, PagingError, SettlementId, Subject};
use townsfolk_memory::Memory;
use townsfolk_mind::Identity;
use townsfolk_social::Society;
use townsfolk_stage::{Atlas, Stage, ThingSpec};
use xxhash_rust::xxh3::xxh3_64;

use crate::World;
use crate::codec::decode;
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
    /// A part of the world that growing needs could not be read.
    #[error(transparent)]
    Paging(#[from] PagingError),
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
        let frozen = Arc::new(Frozen::new(written, def.seed, digest(content)));
        let npcs = def.npcs.unwrap_or(written.founding.population());
        let founding = Founding {
            people: written.founding.first(npcs).cloned().collect(),
            ..written.founding.clone()
        };
        let mut world = Self::empty(frozen, Ledger::default(), Society::new(written.kinds.clone()));
        world.found(founding, BTreeMap::new());
        world.grow(npcs)?;
        Ok(world)
    }

    /// Grows the population to `npcs`, in new settlements on the pattern of the first.
    ///
    /// They get generated names, and roads to their neighbours.
    pub fn grow(&mut self, npcs: usize) -> Result<(), GrowError> {
        // Not recorded: it starts a recording afresh, so that replaying never needs content.
        let present = self.population();
        let mut wanted = npcs.checked_sub(present).ok_or(GrowError::AlreadyMore(present))?;
        if wanted == 0 {
            return Ok(());
        }
        let growth =
            decode::<Option<Growth>>(&self.frozen.growth).ok_or(PagingError::FileDamaged)?;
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
        let living = self.frozen.roster.iter().filter_map(|npc| Some(self.names(npc)?.0));
        let people = living.chain(self.buried.keys().map(String::as_str));
        let mut taken = sites
            .iter()
            .map(|site| site.key.as_str())
            .chain(groups)
            .chain(people)
            .map(|key| spelling::fold(key).into_owned())
            .collect();

        // Evenly, so that the last is not left too small to feed itself.
        for settlements_left in (1..=wanted.div_ceil(growth.capacity())).rev() {
            let (id, people) = (
                SettlementId(self.frozen.atlas.sites().len() as u16),
                wanted.div_ceil(settlements_left),
            );
            self.found(
                growth.settlement(self.seed(), id, people, &copies, &mut taken),
                BTreeMap::new(),
            );
            self.put_away();
            copies.push(id);
            wanted -= people;
        }
        self.restart_recording();
        Ok(())
    }

    /// Whether `content` defines just what this world was made from, or was last [patched](Self::patch) with.
    pub fn is_made_from(&self, content: &Content) -> bool {
        self.frozen.content_digest == digest(content)
    }

    /// `real` has the stand-ins that are not to be founded, each with what it is in this world if anything.
    pub(crate) fn found(
        &mut self,
        founding: Founding,
        mut real: BTreeMap<Subject, Option<Subject>>,
    ) {
        let Founding { sites, roads, people, things, groups, ties } = founding;
        let frozen = Arc::make_mut(&mut self.frozen);
        for site in sites {
            let settlement = frozen.atlas.found(site);
            *self.stages.slot(settlement.index()) = Paged::new(Stage::new(settlement));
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
        real.extend(
            cast.iter().map(|(stand_in, identity)| ((*stand_in).into(), Some(identity.id.into()))),
        );
        let mut placings = Vec::new();
        for plan in things {
            let person = |stand_in: NpcId| real.get(&stand_in.into()).copied().flatten()?.npc();
            let (settlement, holder) = match plan.holder {
                Holder::Place(place) => (place.settlement(), plan.holder),
                Holder::Npc(stand_in) => {
                    let Some(carrier) = person(stand_in) else { continue };
                    let home = cast.get(&stand_in).map(|newcomer| newcomer.home.settlement());
                    let Some(settlement) = home.or_else(|| self.settlement_of(carrier).ok()) else {
                        continue;
                    };
                    (settlement, Holder::Npc(carrier))
                }
                _ => continue,
            };
            let Ok((stage, setting)) = self.stage_mut(settlement) else { continue };
            let thing = stage.make(
                ThingSpec { owner: plan.spec.owner.and_then(person), ..plan.spec },
                setting.now,
            );
            Arc::make_mut(&mut self.frozen).things.extend(plan.key.map(|key| (key, thing.id())));
            real.insert(plan.id.into(), Some(thing.id().into()));
            placings.push((settlement, thing, holder));
        }
        for (stand_in, plan) in (0..).map(GroupId).zip(&groups) {
            real.entry(stand_in.into()).or_insert_with(|| self.charter(plan).map(Subject::from));
        }
        let real = |subject| match subject {
            Subject::Group(_) | Subject::Npc(_) | Subject::Thing(_) => {
                real.get(&subject).copied().flatten()
            }
            other => Some(other),
        };

        for mut person in people {
            let (Some(&identity), Ok(memory)) =
                (cast.get(&person.identity.id), Memory::new(person.memory))
            else {
                continue;
            };
            person.disposition.roles.retain_mut(|(_, target, _)| {
                target.as_mut().is_none_or(|target| {
                    real((*target).into())
                        .and_then(Subject::npc)
                        .map(|real| *target = real)
                        .is_some()
                })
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
            if let Ok((stage, setting)) = self.stage_mut(settlement) {
                stage.place(thing, holder, &setting);
            }
        }
        for plan in ties.into_iter().filter_map(|plan| plan.renamed(real)) {
            // Content has tried each of them.
            let _ = plan.apply(&mut self.society, self.ledger.now);
        }
        let groups = (0..)
            .map(GroupId)
            .zip(&groups)
            .filter_map(|(stand_in, plan)| Some((real(stand_in.into())?.group()?, plan)))
            .collect();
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

impl Frozen {
    /// The definitions of a world that has nothing in it yet.
    pub(crate) fn new(written: &Definitions, seed: u64, content_digest: u64) -> Self {
        Self {
            seed,
            catalog: written.catalog.clone(),
            rules: written.rules.clone(),
            atlas: Atlas::new(written.layouts.clone()),
            direction: Default::default(),
            roster: Default::default(),
            accounts: Default::default(),
            false_recall: written.false_recall,
            speech: written.speech.clone(),
            things: BTreeMap::new(),
            charters: Vec::new(),
            lore: written.lore.clone(),
            content_digest,
            growth: postcard::to_stdvec(&written.growth).unwrap_or_default(),
            written: postcard::to_stdvec(&written.written).unwrap_or_default(),
        }
    }
}

pub(crate) fn digest(content: &Content) -> u64 {
    xxh3_64(&postcard::to_stdvec(content.definitions()).unwrap_or_default())
}

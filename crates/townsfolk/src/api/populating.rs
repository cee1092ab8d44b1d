//! Making a world from content, and growing it.

use super::constants::table_of;
use std::collections::BTreeSet;

use townsfolk_content::{Content, PopulationPlan};
use townsfolk_core::{PagingError, SettlementId, spelling};
use townsfolk_social::Society;
use townsfolk_stage::WorldMap;

use crate::defs::Definitions;
use crate::persist::{Paging, Sets};
use crate::places::MapState;
use crate::{Stale, World};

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

impl From<Stale> for GrowError {
    /// A plan names only what it adds, so a handle can fail only by a failed read or a forged file.
    fn from(error: Stale) -> Self {
        Self::Paging(if let Stale::Paging(error) = error {
            error
        } else {
            PagingError::FileDamaged
        })
    }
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
        let compiled = content.definitions();
        let sets = Sets::empty(
            Definitions::new(content, compiled, def.seed),
            MapState::new(WorldMap::new(compiled.layouts.clone())),
            Society::new(compiled.kinds.clone()),
        );
        let mut world = Self::from_sets(sets, Paging::default());
        let npcs = def.npcs.unwrap_or(compiled.population_plan.population());
        let people = compiled.population_plan.first(npcs).cloned().collect();
        let plan = PopulationPlan { people, ..compiled.population_plan.clone() };
        let (_, backstory) = world.populator().populate(plan, Default::default())?;
        world.resolve_constants()?;
        world.enter_backstory(backstory)?;
        world.grow(npcs)?;
        Ok(world)
    }

    /// Grows the population to `npcs`, in new settlements on the pattern of the first.
    ///
    /// They get generated names, and roads to their neighbours.
    pub fn grow(&mut self, npcs: usize) -> Result<(), GrowError> {
        // Not recorded: it starts a recording afresh, so that replaying never needs content.
        let present = self.npcs.population();
        let mut wanted = npcs.checked_sub(present).ok_or(GrowError::AlreadyMore(present))?;
        if wanted == 0 {
            return Ok(());
        }
        let growth = self.defs.growth()?.filter(|growth| growth.capacity() > 0);
        let growth = growth.ok_or(GrowError::NoPattern(present))?;
        let sites = self.places.world_map().settlements();
        let settlements = WorldMap::SETTLEMENTS.saturating_sub(sites.len());
        let room = settlements.min(self.npcs.roster().room() / growth.size()) * growth.capacity();
        if wanted > room {
            return Err(GrowError::TooMany(present + room));
        }

        let numbered = self.places.map().settlements().zip(sites);
        let mut copies =
            Vec::from_iter(numbered.filter(|(_, it)| it.layout == 0).map(|(id, _)| id));
        let mut taken = self.keys_in_use();
        let models = Vec::from_iter(
            growth
                .models()
                .map(|(model, key)| (model, self.namesakes.number(table_of(model), key))),
        );

        for settlements_left in (1..=wanted.div_ceil(growth.capacity())).rev() {
            let id = SettlementId(self.places.world_map().settlements().len() as u16);
            let people = growth.share(self.seed(), id, wanted, settlements_left);
            let plan = growth.settlement(self.seed(), id, people, &copies, &mut taken);
            let (real, backstory) = self.populator().populate(plan, Default::default())?;
            let names = Vec::from_iter(growth.place_names(self.seed(), id));
            self.places.map_mut().world_map_mut().rename_places(id, names);
            self.namesakes.add(
                id,
                models.iter().filter_map(|(model, number)| Some((*number, (*real.get(model)?)?))),
            );
            self.enter_backstory(backstory)?;
            self.put_away();
            copies.push(id);
            wanted -= people;
        }
        self.resolve_constants()?;
        self.restart_recording();
        Ok(())
    }

    /// Whether `content` defines just what this world was made from, or was last [patched](Self::patch) with.
    pub fn is_made_from(&self, content: &Content) -> bool {
        self.defs.are_from(content)
    }

    /// The keys of every settlement, every group, and everyone living or dead, in their folded form.
    fn keys_in_use(&self) -> BTreeSet<String> {
        let sites = self.places.world_map().settlements().iter().map(|site| site.key.as_str());
        let groups = self.groups().filter_map(|group| Some(self.society.group_names(group)?.0));
        sites
            .chain(groups)
            .chain(self.npcs.keys())
            .map(|key| spelling::fold(key).into_owned())
            .collect()
    }
}

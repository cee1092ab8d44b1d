//! Looking at the truth. Nothing here changes anything.

use std::sync::Arc;

use townsfolk_core::spelling;
use townsfolk_core::{
    Action, Concept, DeedId, NpcId, PagingError, PlaceId, SettlementId, is_vacant,
};
use townsfolk_mind::Identity;

use crate::character::Tenant;
use crate::{Control, Stale, World};

/// A character, as they are now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NpcInfo<'a> {
    /// Their handle.
    pub id: NpcId,
    /// What content and commands call them. It is unique.
    pub key: &'a str,
    /// What people call them.
    pub name: &'a str,
    /// The key of their archetype.
    pub archetype: &'a str,
    /// Where they sleep.
    pub home: PlaceId,
    /// Where they work.
    pub work: PlaceId,
    /// Where they are, or where they set out from.
    pub place: PlaceId,
    /// The coins in their purse.
    pub coins: u32,
    /// Who carries out their actions.
    pub control: Control,
    /// The task that they have set out to do.
    pub goal: Option<&'a str>,
    /// What they are doing about it.
    pub action: Option<Action>,
}

/// A place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaceInfo<'a> {
    /// Its handle.
    pub id: PlaceId,
    /// What content calls it. It is unique within its settlement.
    pub key: &'a str,
    /// What people call it.
    pub name: &'a str,
    /// What kind of place it is.
    pub kind: Concept,
    /// Where content has it lie on a map, if it does.
    pub position: Option<[f32; 2]>,
    /// What content and commands call its settlement. It is unique.
    pub settlement_key: &'a str,
    /// What people call its settlement.
    pub settlement_name: &'a str,
}

/// A whole world in figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Living people.
    pub npcs: u64,
    /// Living animals.
    pub animals: u64,
    /// Settlements.
    pub settlements: u64,
    /// Things and piles.
    pub things: u64,
    /// Memory nodes that are not forgotten, in all minds.
    pub memories: u64,
    /// True ties that are not over, of every kind and between any entities.
    pub ties: u64,
    /// Groups.
    pub groups: u64,
    /// Events that someone remembers.
    pub events: u64,
    /// Versions of those events, but for the events that are paged out with the dormant.
    pub accounts: u64,
    /// Pages of long-term memory.
    pub pages: u64,
    /// Their bytes.
    pub page_bytes: u64,
    /// The people and animals who are dormant.
    pub dormant: u64,
}

impl World {
    /// Every living person who is not a player. Until someone is despawned this is the order of creation,
    /// first settlement first.
    pub fn npcs(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.creatures(false)
    }

    /// Every living animal. They are characters too, but are not among [`npcs`](Self::npcs).
    pub fn animals(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.creatures(true)
    }

    /// Those who are under [`Control::Player`].
    pub fn players(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.players.iter().filter_map(|npc| self.npc(*npc).ok())
    }

    /// Those who are at `place`, awake and to be seen, in order of id. Animals and players are among them.
    pub fn present_at(&self, place: PlaceId) -> Result<&[NpcId], Stale> {
        self.place_def(place)?;
        Ok(self.stage(place.settlement())?.about(place))
    }

    fn creatures(&self, animal: bool) -> impl Iterator<Item = NpcInfo<'_>> {
        let is_animal = |npc: NpcId| match self.tenant(npc).map(Tenant::absence) {
            Ok(Some(absence)) => absence.animal,
            _ => self.body(npc).is_ok_and(|body| body.animal),
        };
        self.frozen
            .roster
            .iter()
            .filter(move |npc| is_animal(*npc) == animal && !self.players.contains(npc))
            .filter_map(|npc| self.npc(npc).ok())
    }

    /// One character. Nothing is paged in for this. Someone dormant has the goal and the place that
    /// their routine gives them.
    pub fn npc(&self, npc: NpcId) -> Result<NpcInfo<'_>, Stale> {
        let (tenant, rules) = (self.tenant(npc)?, &self.frozen.rules);
        let (place, coins, goal, action) = match tenant {
            Tenant::Awake(character) => {
                let body = self.body(npc)?;
                (
                    body.place(),
                    body.coins,
                    character.mind.goal(rules),
                    body.doing().map(|doing| doing.action),
                )
            }
            Tenant::Dormant(dormant) => {
                let (absence, lapse) = (dormant.absence, self.lapse(dormant.absence));
                (self.assumed_place(absence, self.now()), absence.coins, lapse.goal(), None)
            }
        };
        let ((key, name), Identity { archetype, home, work, .. }) =
            (tenant.names(), tenant.identity());
        let archetype = rules.archetype(archetype).map_or("", |archetype| &archetype.key);
        Ok(NpcInfo {
            id: npc,
            key,
            name,
            archetype,
            home,
            work,
            place,
            coins,
            control: self.control(npc)?,
            goal,
            action,
        })
    }

    /// The living character with this key.
    ///
    /// Here and in every other call that takes a key, letter case, Unicode form and the kind of space do not
    /// matter. If a world has two keys that differ only so, each is found by its exact spelling.
    pub fn find_npc(&self, key: &str) -> Option<NpcId> {
        let candidates =
            self.keys.candidates(key).filter_map(|slot| self.frozen.roster.in_slot(slot));
        let found =
            spelling::find(key, candidates.filter_map(|npc| Some((npc, self.names(npc)?.0))))?;
        // An exact match among the dead is not to be taken for someone else.
        (!self.buried.contains_key(key)).then_some(found)
    }

    /// Every place, first settlement first.
    pub fn places(&self) -> impl Iterator<Item = PlaceInfo<'_>> {
        let atlas = &self.frozen.atlas;
        let settlements = (0..=u16::MAX).take(atlas.sites().len()).map(SettlementId);
        settlements
            .flat_map(|settlement| atlas.places(settlement))
            .filter(|(_, def)| !is_vacant(&def.key))
            .filter_map(|(place, _)| self.place(place).ok())
    }

    /// One place.
    pub fn place(&self, place: PlaceId) -> Result<PlaceInfo<'_>, Stale> {
        let def = self.place_def(place)?;
        let site =
            self.frozen.atlas.sites().get(place.settlement().index()).ok_or(Stale::Place(place))?;
        Ok(PlaceInfo {
            id: place,
            key: &def.key,
            name: &def.name,
            kind: def.kind,
            position: def.position,
            settlement_key: &site.key,
            settlement_name: &site.name,
        })
    }

    /// The first place with this key, or for `settlement/place` the one in that settlement.
    pub fn find_place(&self, key: &str) -> Option<PlaceId> {
        let (settlement, key) =
            key.split_once('/').map_or((None, key), |(settlement, key)| (Some(settlement), key));
        let atlas = &self.frozen.atlas;
        let sites = (0..=u16::MAX).map(SettlementId).zip(atlas.sites());
        let of_settlement = |wanted| {
            spelling::find(wanted, sites.clone().map(|(id, site)| (id, site.key.as_str())))
        };
        let settlement = settlement.map_or(Some(None), |wanted| of_settlement(wanted).map(Some))?;
        let places = sites
            .filter(|(id, _)| settlement.is_none_or(|wanted| *id == wanted))
            .flat_map(|(id, _)| atlas.places(id));
        spelling::find(key, places.map(|(place, def)| (place, def.key.as_str())))
    }

    /// Every concept.
    pub fn concepts(&self) -> impl Iterator<Item = Concept> {
        (0..=u16::MAX)
            .map(Concept)
            .map_while(|concept| Some((concept, self.concept_key(concept)?)))
            .filter(|(_, key)| !is_vacant(key))
            .map(|(concept, _)| concept)
    }

    /// The concept that content calls `key`.
    pub fn find_concept(&self, key: &str) -> Option<Concept> {
        self.frozen.catalog.concepts.find(key)
    }

    /// Whether `concept` is `wider`, or lies under it in the ontology.
    pub fn is_a(&self, concept: Concept, wider: Concept) -> bool {
        self.frozen.catalog.concepts.is_a(concept, wider)
    }

    /// What content calls `concept`.
    pub fn concept_key(&self, concept: Concept) -> Option<&str> {
        self.frozen.catalog.concepts.get(concept).map(|def| def.key.as_str())
    }

    /// What people call a thing of the kind `concept`.
    pub fn concept_name(&self, concept: Concept) -> Option<&str> {
        self.frozen.catalog.concepts.get(concept).map(|def| def.name.as_str())
    }

    /// What content calls `deed`.
    pub fn deed_key(&self, deed: DeedId) -> Option<&str> {
        self.frozen.catalog.deed(deed).map(|def| def.key.as_str())
    }

    /// What someone who does `deed` is said to do.
    pub fn deed_name(&self, deed: DeedId) -> Option<&str> {
        self.frozen.catalog.deed(deed).map(|def| def.name.as_str())
    }

    /// Counts what is in the world. This reads every mind, paged out or not, so keep it out of a frame.
    pub fn summary(&self) -> Result<Summary, PagingError> {
        let (now, setting) = (self.now(), self.setting());
        let ties = self.society.count(now)?;
        let mut summary = Summary {
            npcs: self.npcs().count() as u64,
            animals: self.animals().count() as u64,
            events: self.events().count() as u64,
            accounts: self.frozen.accounts.count() as u64,
            ties: ties as u64,
            groups: self.society.groups().count() as u64,
            ..Summary::default()
        };
        for stage in self.stages.iter() {
            summary.settlements += 1;
            summary.things +=
                stage.peek()?.things().filter(|(thing, _)| thing.seen(&setting).is_some()).count()
                    as u64;
        }
        for tenant in self.residents.iter().filter_map(|resident| resident.tenant.as_ref()) {
            let mut character = tenant.peek()?;
            if let Some(absence) = tenant.absence() {
                summary.dormant += 1;
                Arc::make_mut(&mut character)
                    .mind
                    .catch_up(self.lapse(absence), &self.frozen.catalog);
            }
            let (memory, roster) = (character.mind.memory(), &self.frozen.roster);
            summary.memories +=
                memory.subjects(now).filter(|subject| roster.admits(*subject)).count() as u64;
            summary.pages += memory.pages().len() as u64;
            summary.page_bytes +=
                memory.pages().map(|page| page.as_bytes().len() as u64).sum::<u64>();
        }
        Ok(summary)
    }
}

//! Looking at the truth. Nothing here changes anything.

use townsfolk_core::{Action, Concept, DeedId, NpcId, PlaceId, SettlementId};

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
    /// Versions of those events.
    pub accounts: u64,
    /// Pages of long-term memory.
    pub pages: u64,
}

impl World {
    /// Every living person. Until someone is despawned this is the order of creation, first settlement first.
    pub fn npcs(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.creatures(false)
    }

    /// Every living animal. They are characters too, but are not among [`npcs`](Self::npcs).
    pub fn animals(&self) -> impl Iterator<Item = NpcInfo<'_>> {
        self.creatures(true)
    }

    fn creatures(&self, animal: bool) -> impl Iterator<Item = NpcInfo<'_>> {
        let fitting = self
            .frozen
            .roster
            .iter()
            .filter(move |npc| self.body(*npc).is_ok_and(|body| body.animal == animal));
        fitting.filter_map(|npc| self.npc(npc).ok())
    }

    /// One character.
    pub fn npc(&self, npc: NpcId) -> Result<NpcInfo<'_>, Stale> {
        let (character, body, rules) = (self.character(npc)?, self.body(npc)?, &self.frozen.rules);
        let identity = character.mind.identity();
        Ok(NpcInfo {
            id: npc,
            key: &character.key,
            name: &character.name,
            archetype: rules.archetype(identity.archetype).map_or("", |archetype| &archetype.key),
            home: identity.home,
            work: identity.work,
            place: body.place(),
            coins: body.coins,
            control: if body.driven { Control::Driven } else { Control::OffScreen },
            goal: character.mind.goal(rules),
            action: body.doing().map(|doing| doing.action),
        })
    }

    /// The living character with this key.
    pub fn find_npc(&self, key: &str) -> Option<NpcId> {
        self.keys.get(key).copied()
    }

    /// Every place, first settlement first.
    pub fn places(&self) -> impl Iterator<Item = PlaceInfo<'_>> {
        let atlas = &self.frozen.atlas;
        let settlements = (0..=u16::MAX).take(atlas.sites().len()).map(SettlementId);
        settlements
            .flat_map(|settlement| atlas.places(settlement))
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
        let mut places = sites
            .filter(|(_, site)| settlement.is_none_or(|key| site.key == key))
            .flat_map(|(id, _)| atlas.places(id));
        places.find(|(_, def)| def.key == key).map(|(place, _)| place)
    }

    /// Every concept.
    pub fn concepts(&self) -> impl Iterator<Item = Concept> {
        (0..=u16::MAX)
            .map(Concept)
            .take_while(|concept| self.frozen.catalog.concepts.get(*concept).is_some())
    }

    /// The concept that content calls `key`.
    pub fn concept(&self, key: &str) -> Option<Concept> {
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

    /// Counts what is in the world. This reads every mind, so keep it out of a frame.
    pub fn summary(&self) -> Summary {
        let (now, setting) = (self.now(), self.setting());
        let mut summary = Summary {
            npcs: self.population() as u64,
            animals: self.animals as u64,
            events: self.events().count() as u64,
            accounts: self.frozen.accounts.count() as u64,
            ties: self.society.count(now) as u64,
            groups: self.society.groups().count() as u64,
            ..Summary::default()
        };
        for stage in self.stages.iter() {
            summary.settlements += 1;
            summary.things +=
                stage.things().filter(|(thing, _)| thing.seen(&setting).is_some()).count() as u64;
        }
        for character in self.residents.iter().filter_map(|resident| resident.character.as_deref())
        {
            let (memory, roster) = (character.mind.memory(), &self.frozen.roster);
            summary.memories +=
                memory.subjects(now).filter(|subject| roster.admits(*subject)).count() as u64;
            summary.pages += memory.pages().len() as u64;
        }
        summary
    }
}

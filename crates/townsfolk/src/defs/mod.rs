//! What content has defined, and the populating of a world from it.
//!
//! Nothing changes the definitions while a world runs. A patch replaces them whole.

#[cfg(feature = "content")]
pub(crate) mod patch;

pub(crate) mod populate;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Catalog, Concept, SettlementId};
use townsfolk_mind::{InitialMemory, MindRules};
use townsfolk_stage::WorldMap;
#[cfg(feature = "content")]
use {
    crate::persist::codec::{decode, to_bytes},
    townsfolk_content::{CompiledContent, Content, ContentKeys, Growth},
    townsfolk_core::PagingError,
    xxhash_rust::xxh3::xxh3_64,
};

use crate::{EventError, Stale};

/// A world's seed, and all that it keeps of its content. Every job and every snapshot shares one copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Definitions {
    seed: u64,
    catalog: Catalog,
    rules: MindRules,
    /// For each layout of places, what everyone who lives in it knows.
    lore: Vec<Vec<InitialMemory>>,
    false_recall: bool,
    /// Fluent text.
    speech: Vec<String>,
    /// The hash of the content that these came from.
    content_digest: u64,
    /// How that content makes more settlements. It is kept as bytes, since a game may build without `content`.
    growth: Vec<u8>,
    /// The keys of that content's people, things and groups, also as bytes.
    written: Vec<u8>,
}

impl Definitions {
    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(crate) fn rules(&self) -> &MindRules {
        &self.rules
    }

    /// How many days a year has.
    pub(crate) fn year(&self) -> u64 {
        self.catalog.calendar.year_length() as u64
    }

    /// What everyone who lives in `settlement` knows.
    pub(crate) fn lore_of(&self, map: &WorldMap, settlement: SettlementId) -> Vec<InitialMemory> {
        let Some(site) = map.settlements().get(settlement.index()) else { return Vec::new() };
        let lore = self.lore.get(usize::from(site.layout)).into_iter().flatten();
        lore.filter_map(|it| populate::local_lore(*it, map, site.layout, settlement)).collect()
    }

    /// Whether the content lets faint memories come back wrong.
    pub(crate) fn false_recall(&self) -> bool {
        self.false_recall
    }

    #[cfg(feature = "speech")]
    pub(crate) fn speech(&self) -> &[String] {
        &self.speech
    }

    pub(crate) fn check_event_kind(&self, kind: Concept) -> Result<(), EventError> {
        let def = self.catalog.concepts.get(kind).ok_or(Stale::Concept(kind))?;
        let is_event = self.catalog.concepts.is_a(kind, Concept::EVENT);
        if is_event { Ok(()) } else { Err(EventError::NotAnEvent(def.key.clone())) }
    }

    /// Whether an event of this `kind` kills its victim.
    pub(crate) fn is_fatal(&self, kind: Concept) -> bool {
        self.rules.is_fatal(kind)
    }
}

#[cfg(feature = "content")]
impl Definitions {
    /// The definitions for a world of `content`. They are taken from `compiled`, which a patch numbers to suit the world.
    pub(crate) fn new(content: &Content, compiled: &CompiledContent, seed: u64) -> Self {
        Self {
            seed,
            catalog: compiled.catalog.clone(),
            rules: compiled.rules.clone(),
            lore: compiled.lore.clone(),
            false_recall: compiled.false_recall,
            speech: compiled.speech.clone(),
            content_digest: digest(content),
            growth: to_bytes(&compiled.growth),
            written: to_bytes(&compiled.written),
        }
    }

    pub(crate) fn are_from(&self, content: &Content) -> bool {
        self.content_digest == digest(content)
    }

    /// How to make more settlements, if the content says.
    pub(crate) fn growth(&self) -> Result<Option<Growth>, PagingError> {
        decode(&self.growth).ok_or(PagingError::FileDamaged)
    }

    fn written(&self) -> Result<ContentKeys, PagingError> {
        decode(&self.written).ok_or(PagingError::FileDamaged)
    }
}

#[cfg(feature = "content")]
fn digest(content: &Content) -> u64 {
    xxh3_64(&to_bytes(content.definitions()))
}

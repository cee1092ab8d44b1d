//! Finding what a scenario names, and suggesting a key for one that is misspelt.

use anyhow::{Context, Result, ensure};
use townsfolk::spelling::same;
use townsfolk::{Concept, GroupId, PlaceId, SettlementId, ThingId, suggest};

use super::scenario_run::ScenarioRun;

impl ScenarioRun<'_> {
    pub(super) fn place(&self, key: &str) -> Result<PlaceId> {
        let keys = self.world.places().map(|place| place.key);
        self.world.find_place(key).with_context(|| suggest::unknown("place", key, keys))
    }

    pub(super) fn settlement(&self, key: &str) -> Result<SettlementId> {
        let found = self.world.places().find(|place| same(place.settlement_key, key));
        found.map(|place| place.id.settlement()).with_context(|| self.unknown("settlement", key))
    }

    pub(super) fn thing(&self, key: &str) -> Result<ThingId> {
        self.world.find_thing(key).with_context(|| match self.check_key("thing", key) {
            Ok(()) => format!("the thing `{key}` is no longer in the world"),
            Err(error) => error.to_string(),
        })
    }

    pub(super) fn kind(&self, key: &str) -> Result<Concept> {
        let unknown = || suggest::unknown("kind", key, self.keys("concept").into_iter());
        self.world.find_concept(key).with_context(unknown)
    }

    pub(super) fn group_id(&self, key: &str) -> Result<GroupId> {
        self.world.find_group(key).with_context(|| self.unknown("group", key))
    }

    /// Requires that content's `table` has this `key`.
    pub(super) fn check_key(&self, table: &str, key: &str) -> Result<()> {
        ensure!(self.keys(table).iter().any(|own| same(own, key)), self.unknown(table, key));
        Ok(())
    }

    /// The message that content's `table` has no such `key`.
    pub(super) fn unknown(&self, table: &str, key: &str) -> String {
        suggest::unknown(table, key, self.keys(table).into_iter())
    }

    fn keys(&self, table: &str) -> Vec<&str> {
        self.content.definitions().names().keys(table)
    }
}

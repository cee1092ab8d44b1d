//! Content, numbered to suit a world that was made from an earlier version of it.
//!
//! Pages, stages and a game's handles refer to definitions by number. So that no number has to change, the
//! content is compiled again in the world's order. A new entry goes last, and a removed entry leaves a
//! **vacancy**: a placeholder that keeps its number taken.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};
use townsfolk_core::spelling::fold;
use townsfolk_core::{Concept, DeedId, VACANT, is_vacant, vacancy_for};

use crate::compile::checker::{KeyOrder, VACANCIES};
use crate::compile::{Compilation, Extent};
use crate::key::TABLES;
use crate::{CompiledContent, Content, ContentError, KeyedDefinitions, Problem};

/// New content, ready for an old world.
#[derive(Debug)]
pub struct Alignment {
    /// Concepts, deeds, variables, tasks, kinds of tie, settlements and places have the numbers that they had.
    pub definitions: CompiledContent,
    /// For each table, a map from each of the world's keys to its key in the new content, or to `None` if it
    /// was removed.
    pub fates: BTreeMap<&'static str, BTreeMap<String, Option<String>>>,
    /// Each table and key that is new.
    pub added: Vec<(&'static str, String)>,
}

/// The order and the vacancies, as they are being worked out.
#[derive(Default)]
struct Numbering {
    key_order: KeyOrder,
    vacancies: BTreeMap<&'static str, Table>,
}

impl Content {
    /// This content, numbered as the world with these definitions has it.
    #[doc(hidden)]
    pub fn aligned(&self, old: KeyedDefinitions<'_>) -> Result<Alignment, ContentError> {
        let new = self.definitions().names();
        let mut fates = BTreeMap::from(TABLES.map(|table| (table, self.fates(table, old))));
        if let Some((key, _)) = fates["settlement"].iter().find(|(_, fate)| fate.is_none()) {
            let message = format!(
                "the world has the settlement `{key}`, which cannot be removed; if it has a new key, give that in `[renamed.settlement]`"
            );
            return Err(Problem::in_file("content", message).into());
        }
        // A place that has changed settlement is another place.
        let homes = |names: KeyedDefinitions<'_>| -> BTreeMap<String, String> {
            let settlements = names.layouts.iter().zip(names.sites);
            settlements
                .flat_map(|(layout, site)| {
                    layout.places().iter().map(|place| (place.key.clone(), site.key.clone()))
                })
                .collect()
        };
        let (was, is, settlements) = (homes(old), homes(new), fates["settlement"].clone());
        for (key, fate) in fates.entry("place").or_default() {
            fate.take_if(|fate| {
                was.get(key).and_then(|site| settlements.get(site)?.as_ref()) != is.get(fate)
            });
        }

        // So is a variable that has another type, or another sort of holder.
        let form = |names: KeyedDefinitions<'_>, key: &str| {
            names.catalog.find_var(key).map(|(_, def)| (def.of, std::mem::discriminant(&def.kind)))
        };
        for (key, fate) in fates.entry("var").or_default() {
            fate.take_if(|fate| form(old, key) != form(new, fate));
        }

        let mut added = Vec::new();
        for table in TABLES {
            let kept = BTreeSet::from_iter(fates[table].values().flatten().map(String::as_str));
            added.extend(
                new.keys(table)
                    .into_iter()
                    .filter(|key| !kept.contains(key))
                    .map(|key| (table, key.to_owned())),
            );
        }
        let Numbering { key_order, vacancies } =
            Numbering::of(old, &fates, added.iter().any(|(table, _)| *table == "settlement"));
        let vacancies = toml::to_string(&vacancies)
            .map_err(|error| Problem::in_file(VACANCIES, error.to_string()))?;
        let mut sources = self.sources.clone();
        sources.push(usize::MAX, VACANCIES, &vacancies);
        Ok(Alignment {
            definitions: Compilation::of("content", &sources, &key_order, Extent::Whole)?
                .definitions,
            fates,
            added,
        })
    }

    /// The new key, if any, of each of the world's keys in `table`.
    ///
    /// Two archetypes can be renamed to one key. In any other table only one entry gets the key, and an
    /// entry that already has it comes first.
    fn fates(&self, table: &str, old: KeyedDefinitions<'_>) -> BTreeMap<String, Option<String>> {
        let old = BTreeSet::from_iter(old.keys(table));
        let new = self
            .definitions()
            .names()
            .keys(table)
            .into_iter()
            .map(|key| (fold(key), key))
            .collect();
        let mut fates = Vec::from_iter(
            old.iter()
                .filter(|key| !is_vacant(key))
                .map(|key| (*key, self.renames.follow(table, key, &old, &new))),
        );
        fates.sort_by_key(|(key, fate)| Some(*key) != *fate);
        let mut taken = BTreeSet::new();
        let mut is_free = |fate: &str| taken.insert(fate.to_owned()) || table == "archetype";
        fates
            .into_iter()
            .map(|(key, fate)| {
                (key.to_owned(), fate.filter(|fate| is_free(fate)).map(str::to_owned))
            })
            .collect()
    }
}

impl Numbering {
    fn of(
        old: KeyedDefinitions<'_>,
        fates: &BTreeMap<&str, BTreeMap<String, Option<String>>>,
        has_new_settlement: bool,
    ) -> Self {
        let (mut numbering, concepts) = (Self::default(), &old.catalog.concepts);
        let fate = |table: &str, key: &str| fates[table].get(key).cloned().flatten();
        for (concept, def) in
            (0..=u16::MAX).map(Concept).map_while(|concept| Some((concept, concepts.get(concept)?)))
        {
            let is_a = concepts.is_a(concept, Concept::EVENT).then(|| ("is_a", "event".into()));
            numbering.push(
                "concept",
                fate("concept", &def.key),
                [("name", def.name.as_str().into())].into_iter().chain(is_a),
            );
        }
        for def in (0..=u16::MAX).map_while(|number| old.catalog.deed(DeedId(number))) {
            numbering.push("deed", fate("deed", &def.key), [("name", def.name.as_str().into())]);
        }
        old.keys("task").into_iter().for_each(|key| {
            _ = numbering.push("task", fate("task", key), [("do", vec!["give_up"].into())])
        });
        for key in old.keys("var") {
            numbering.push(
                "var",
                fate("var", key),
                [("of", "world".into()), ("type", "bool".into())],
            );
        }
        old.keys("tie").into_iter().for_each(|key| _ = numbering.push("tie", fate("tie", key), []));
        for key in old.keys("archetype").into_iter().filter(|key| fate("archetype", key).is_none())
        {
            numbering
                .vacancies
                .entry("archetype")
                .or_default()
                .insert(vacancy_for(key), Table::new().into());
        }
        // A written settlement has its layout's number, so a new one must be numbered past the generated.
        let count = if has_new_settlement { old.sites.len() } else { old.layouts.len() };
        for (number, site) in old.sites.iter().enumerate().take(count) {
            let settlement =
                fate("settlement", &site.key).filter(|_| usize::from(site.layout) == number);
            let places = old
                .layouts
                .get(number)
                .filter(|_| settlement.is_some())
                .map(|layout| layout.places());
            let settlement = numbering.push("settlement", settlement, []);
            let vacancy = |name: &str| {
                let within = (number > 0).then(|| ("settlement", settlement.as_str().into()));
                [("kind", "person".into()), ("name", name.into())].into_iter().chain(within)
            };
            match places {
                Some(places) => places.iter().for_each(|place| {
                    _ = numbering.push("place", fate("place", &place.key), vacancy(&place.name))
                }),
                None => _ = numbering.push("place", None, vacancy("nowhere")),
            }
        }
        numbering
    }

    /// Gives the next number in `table` to `key`. With no key, gives it to a new vacancy with these
    /// `fields`. Returns the key that got the number.
    fn push(
        &mut self,
        table: &'static str,
        key: Option<String>,
        fields: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> String {
        let key_order =
            self.key_order.entry(if table == "tie" { "kind of tie" } else { table }).or_default();
        let key = key.unwrap_or_else(|| {
            let key = format!("{VACANT}{}", key_order.len());
            let fields = Table::from_iter(
                fields.into_iter().map(|(field, value)| (field.to_owned(), value)),
            );
            self.vacancies.entry(table).or_default().insert(key.clone(), fields.into());
            key
        });
        key_order.insert(key.clone(), key_order.len());
        key
    }
}

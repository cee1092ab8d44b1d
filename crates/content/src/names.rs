//! The keys in each table, and `[renamed]`, which says what they used to be.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::spelling::{self, fold, same};
use townsfolk_core::{Catalog, Concept};
use townsfolk_mind::Rules;
use townsfolk_social::Kinds;
use townsfolk_stage::{Layout, Site};

use crate::checker::{Checker, in_order, unknown};
use crate::{Definitions, Founding};

/// The tables whose keys a world keeps.
pub(crate) const TABLES: [&str; 14] = [
    "concept",
    "deed",
    "task",
    "archetype",
    "tie",
    "emotion",
    "trait",
    "need",
    "role",
    "settlement",
    "place",
    "group",
    "person",
    "thing",
];

/// The keys of what content founded, whatever has become of it since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Written {
    people: Vec<String>,
    things: Vec<String>,
    groups: Vec<String>,
}

/// The definitions that have keys, whether they are some content's or a world's.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is as in `Definitions`")]
pub struct Names<'a> {
    pub catalog: &'a Catalog,
    pub kinds: &'a Kinds,
    pub rules: &'a Rules,
    pub layouts: &'a [Layout],
    pub sites: &'a [Site],
    pub written: &'a Written,
}

/// Some keys, each under its folded form.
pub(crate) type Spellings<'a> = BTreeMap<Cow<'a, str>, &'a str>;

/// By table, each old key with the next that it had.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renames(BTreeMap<String, BTreeMap<String, String>>);

impl Written {
    /// `people` are the keys of the people, whom `founding` may leave out.
    pub(crate) fn of(founding: &Founding, people: Vec<String>) -> Self {
        Self {
            people,
            things: founding.things.iter().filter_map(|thing| thing.key.clone()).collect(),
            // Each settlement's own group comes first.
            groups: founding
                .groups
                .iter()
                .skip(founding.sites.len())
                .map(|group| group.key.clone())
                .collect(),
        }
    }
}

impl Definitions {
    /// Those of them that have keys.
    pub fn names(&self) -> Names<'_> {
        let Self { catalog, kinds, rules, layouts, founding, written, .. } = self;
        Names { catalog, kinds, rules, layouts, sites: &founding.sites, written }
    }
}

impl<'a> Names<'a> {
    /// The keys in `table`, in the order of their numbers. Generated settlements are not among them.
    pub fn keys(self, table: &str) -> Vec<&'a str> {
        fn of<'a, T>(defs: impl IntoIterator<Item = &'a T>, key: fn(&T) -> &String) -> Vec<&'a str>
        where
            T: 'a,
        {
            defs.into_iter().map(|def| key(def).as_str()).collect()
        }
        let Self { catalog, kinds, rules, layouts, sites, written } = self;
        match table {
            "concept" => of(
                (0..=u16::MAX).map_while(|number| catalog.concepts.get(Concept(number))),
                |def| &def.key,
            ),
            "deed" => of(&catalog.deeds, |def| &def.key),
            "task" => of(rules.domain.tasks.iter().take(rules.instincts.0.into()), |def| &def.name),
            "archetype" => of(&rules.archetypes, |def| &def.key),
            "tie" => of(kinds.iter().map(|(_, def)| def), |def| &def.key),
            "emotion" => {
                of(rules.nature.emotions.iter().filter(|def| def.role.is_none()), |def| &def.key)
            }
            "trait" => of(&rules.nature.traits, |def| &def.key),
            "need" => of(&rules.nature.needs, |def| &def.key),
            "role" => of(&rules.nature.roles, |def| &def.key),
            "settlement" => of(
                (0..)
                    .zip(sites)
                    .filter(|(number, site)| usize::from(site.layout) == *number)
                    .map(|(_, site)| site),
                |def| &def.key,
            ),
            "place" => of(layouts.iter().flat_map(Layout::places), |def| &def.key),
            "group" => of(&written.groups, |key| key),
            "person" => of(&written.people, |key| key),
            "thing" => of(&written.things, |key| key),
            _ => Vec::new(),
        }
    }
}

impl Renames {
    pub(crate) fn gather(check: &mut Checker<'_>, names: Names<'_>) -> Self {
        let mut renames = Self::default();
        for file in check.files {
            for (table, pairs) in in_order(&file.renamed) {
                if !TABLES.contains(&&*fold(table.get_ref())) {
                    check.report(table, unknown("table", table.get_ref(), TABLES.into_iter()));
                    continue;
                }
                for (old, new) in in_order(pairs) {
                    if renames
                        .0
                        .entry(fold(table.get_ref()).into_owned())
                        .or_default()
                        .insert(old.get_ref().clone(), new.get_ref().clone())
                        .is_some()
                    {
                        check.report(old, format!("the {table} `{old}` is renamed twice"));
                    }
                }
            }
        }
        for file in check.files {
            for (table, pairs) in file
                .renamed
                .iter()
                .filter(|(table, _)| renames.0.contains_key(&*fold(table.get_ref())))
            {
                let table = &*fold(table.get_ref());
                let keys = names.keys(table);
                for new in pairs.values().filter(|new| {
                    !renames
                        .chain(table, new.get_ref())
                        .any(|key| keys.iter().any(|own| same(own, key)))
                }) {
                    check.report(new, unknown(table, new.get_ref(), keys.iter().copied()));
                }
                for (old, new) in in_order(pairs) {
                    let round = || renames.chain(table, new.get_ref());
                    let is_swapped = |key: &str| key != old.get_ref() && keys.contains(&key);
                    if keys.contains(&old.get_ref().as_str())
                        && round().any(|key| key == old.get_ref())
                        && round().any(is_swapped)
                    {
                        check.report(old, format!("the {table} `{old}` swaps keys with another, and no world could say whether that has been done to it; give one of them a key that is new"));
                    }
                }
            }
        }
        renames
    }

    /// What a world that has the keys `old` should now call `key`, if content with the keys `new` still has it.
    ///
    /// A key that both have stays as it is, unless it has been renamed to one that the world lacks.
    /// So a rename can be left in content for ever, and its old key used again. A key that content has only
    /// respelt, as `tam` to `Tam`, takes the new spelling.
    pub(crate) fn follow<'a>(
        &'a self,
        table: &str,
        key: &'a str,
        old: &BTreeSet<&str>,
        new: &Spellings<'a>,
    ) -> Option<&'a str> {
        let in_new = |key: &str| new.get(&*fold(key)).copied();
        let renamed = self.chain(table, key).skip(1).find_map(in_new);
        in_new(key).filter(|_| renamed.is_none_or(|next| old.contains(next))).or(renamed)
    }

    /// `key`, and each that it has become in turn.
    fn chain<'a>(&'a self, table: &str, key: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let pairs = self.0.get(table);
        std::iter::successors(Some(key), move |key| {
            spelling::find(key, pairs?.iter().map(|(old, new)| (new.as_str(), old.as_str())))
        })
        .take(pairs.map_or(0, BTreeMap::len) + 1)
    }
}

//! `[renamed]`, which says what keys used to be, so that a patch can follow them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::spelling::{self, fold, same};

use crate::KeyedDefinitions;
use crate::compile::checker::{Checker, in_order};
use crate::key::TABLES;
use crate::suggest::unknown;

/// For each table, a map from each old key to the key that replaced it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renames(BTreeMap<String, BTreeMap<String, String>>);

/// Some keys, each under its folded form.
pub(crate) type Spellings<'a> = BTreeMap<Cow<'a, str>, &'a str>;

impl Renames {
    pub(crate) fn compile(check: &mut Checker<'_>, names: KeyedDefinitions<'_>) -> Self {
        let mut renames = Self::default();
        for file in check.files {
            for (table, pairs) in in_order(&file.renamed) {
                if !TABLES.contains(&&*table_of(table.get_ref())) {
                    check.report(table, unknown("table", table.get_ref(), TABLES.into_iter()));
                    continue;
                }
                for (old, new) in in_order(pairs) {
                    if renames
                        .0
                        .entry(table_of(table.get_ref()).into_owned())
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
                .filter(|(table, _)| renames.0.contains_key(&*table_of(table.get_ref())))
            {
                let table = &*table_of(table.get_ref());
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

    /// The key in the content that stands for a world's `key`, or `None` if the content has dropped it.
    /// `old` has the world's keys, and `new` has the content's.
    ///
    /// A key that both have stays as it is, unless it is renamed to a key that the world lacks. So `smith =
    /// "farrier"` renames `smith` once, and after that a new `smith` can be added with the rename left in
    /// place. A key that is only respelt, as `tam` to `Tam`, takes the new spelling.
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

    /// `key`, then the key that it was renamed to, then the key that that one was renamed to, and so on.
    fn chain<'a>(&'a self, table: &str, key: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let pairs = self.0.get(table);
        std::iter::successors(Some(key), move |key| {
            spelling::find(key, pairs?.iter().map(|(old, new)| (new.as_str(), old.as_str())))
        })
        .take(pairs.map_or(0, BTreeMap::len) + 1)
    }
}

/// The table among whose keys a world keeps those of the table that is `written`.
fn table_of(written: &str) -> Cow<'_, str> {
    if same(written, "exchange") { "deed".into() } else { fold(written) }
}

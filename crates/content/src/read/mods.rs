//! Laying a mod over the folders before it.

use std::collections::{BTreeMap, BTreeSet};
use townsfolk_core::spelling::{fold, same};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::key::TABLES;
use crate::read::source::{Diagnostic, SourceFile, whole_word};
use crate::suggest::{nearest, unknown};

/// The tables that a world has only one of.
const SINGLES: [&str; 11] = [
    "memory",
    "growth",
    "world",
    "social",
    "manners",
    "temper",
    "everyone",
    "calendar",
    "history",
    "life",
    "chronicle",
];
/// The tables with keys that a world keeps among those of another table.
const UNLISTED: [&str; 2] = ["animal", "exchange"];

/// Pairs of fields that exclude each other. When a mod gives one of a pair, the other is removed.
const ALTERNATIVES: [(&str, [&str; 2]); 2] =
    [("thing", ["at", "carried_by"]), ("task", ["do", "method"])];
/// The tables whose entries do nothing unless something names them.
const IDLE_UNLESS_NAMED: [&str; 7] =
    ["concept", "deed", "task", "archetype", "role", "tie", "need"];

/// Applies the mod whose files are `trees` to the files of earlier folders, `under`.
///
/// An entry that the mod defines again is merged into its first definition, and leaves `trees`.
pub(crate) fn apply_mod<'a>(
    trees: &mut [DeTable<'a>],
    under: &mut [DeTable<'a>],
    sources: &[&SourceFile],
    faults: &mut Vec<Diagnostic>,
    warnings: &mut Vec<Diagnostic>,
) {
    trees.iter_mut().for_each(|tree| remove(faults, tree, under));
    let mut changed = BTreeSet::new();
    for tree in trees {
        for old in &mut *under {
            for name in
                SINGLES.into_iter().filter(|name| old.contains_key(*name)).collect::<Vec<_>>()
            {
                merge(old, tree.remove_entry(name));
            }
            for name in TABLES.into_iter().chain(UNLISTED) {
                let (Some(old), Some(new)) = (table_mut(old, name), table_mut(tree, name)) else {
                    continue;
                };
                respell_as(old, new);
                for key in Vec::from_iter(new.keys().filter(|key| old.contains_key(*key)).cloned())
                {
                    if !changed.insert((name, key.get_ref().clone())) {
                        let message = format!(
                            "the {name} `{key}` is changed in another file of this folder too"
                        );
                        faults.push(Diagnostic { span: key.span(), message });
                    }
                    drop_alternative(name, key.get_ref(), old, new);
                    merge(old, new.remove_entry(&key));
                }
            }
        }
        warnings.extend(
            IDLE_UNLESS_NAMED
                .into_iter()
                .flat_map(|name| likely_misspellings(name, tree, under, sources)),
        );
    }
}

/// The folded keys of the people whom `trees` define, change or remove.
pub(crate) fn people_in<'t>(trees: impl Iterator<Item = &'t DeTable<'t>>) -> BTreeSet<String> {
    let mut people = BTreeSet::new();
    for tree in trees {
        people.extend(keys(tree, "person").map(|key| fold(key.get_ref()).into_owned()));
        let removed =
            tree.get("removed").and_then(|it| it.get_ref().as_table()).into_iter().flatten();
        let lists = removed.filter(|(table, _)| same(table.get_ref(), "person"));
        let removed = lists.filter_map(|(_, keys)| keys.get_ref().as_array()).flatten();
        people.extend(removed.filter_map(|key| Some(fold(key.get_ref().as_str()?).into_owned())));
    }
    people
}

/// Spells each key of `new` as `old` does, if `old` has it.
fn respell_as<'a>(old: &DeTable<'a>, new: &mut DeTable<'a>) {
    let spellings = BTreeMap::from_iter(old.keys().map(|key| (fold(key.get_ref()), key.get_ref())));
    let respell =
        |(key, value): (Spanned<DeString<'a>>, _)| match spellings.get(&*fold(key.get_ref())) {
            Some(known) => (Spanned::new(key.span(), (*known).clone()), value),
            None => (key, value),
        };
    *new = std::mem::take(new).into_iter().map(respell).collect();
}

fn drop_alternative(table: &str, key: &str, old: &mut DeTable<'_>, new: &mut DeTable<'_>) {
    if let Some((_, fields)) = ALTERNATIVES.iter().find(|(name, _)| *name == table)
        && let (Some(old), Some(new)) = (table_mut(old, key), table_mut(new, key))
        && fields.iter().any(|field| new.contains_key(*field))
    {
        fields.iter().for_each(|field| _ = old.remove(*field));
    }
}

/// Warns of each key that a mod adds to `table`, if nothing uses it and it is one letter away from an
/// existing key.
fn likely_misspellings(
    table: &str,
    tree: &DeTable<'_>,
    under: &[DeTable<'_>],
    sources: &[&SourceFile],
) -> Vec<Diagnostic> {
    let is_named = |key: &Spanned<DeString<'_>>| {
        let lines = sources.iter().flat_map(|source| source.text.lines());
        lines.filter(|line| whole_word(line, key.get_ref()).is_some()).nth(1).is_some()
    };
    let misspelling = |key: &Spanned<DeString<'_>>| {
        let meant = nearest(
            key.get_ref(),
            under.iter().flat_map(|tree| keys(tree, table)).map(|key| &**key.get_ref()),
        )?;
        let message =
            format!("the {table} `{key}` is new, and nothing uses it; did you mean `{meant}`?");
        (strsim::osa_distance(key.get_ref(), meant) == 1 && !is_named(key))
            .then(|| Diagnostic { span: key.span(), message })
    };
    // Each takes a search of all the text.
    keys(tree, table).take(100).filter_map(misspelling).collect()
}

fn keys<'t, 'a>(
    tree: &'t DeTable<'a>,
    table: &str,
) -> impl Iterator<Item = &'t Spanned<DeString<'a>>> + use<'t, 'a> {
    tree.get(table)
        .and_then(|entries| entries.get_ref().as_table())
        .into_iter()
        .flat_map(DeTable::keys)
}

/// Carries out a mod's `[removed]` on the trees `under` it.
fn remove(faults: &mut Vec<Diagnostic>, tree: &mut DeTable<'_>, under: &mut [DeTable<'_>]) {
    let removed = tree.get("removed").and_then(|removed| removed.get_ref().as_table());
    for (table, keys) in removed.into_iter().flatten() {
        let name = &*fold(table.get_ref());
        if name == "event" {
            remove_events(faults, keys.get_ref(), under);
            continue;
        } else if !is_keyed(name) {
            faults.push(Diagnostic {
                span: table.span(),
                message: unknown("table", name, TABLES.into_iter()),
            });
            continue;
        }
        let keys = keys.get_ref().as_array().into_iter().flatten();
        for (key, span) in keys.filter_map(|key| Some((key.get_ref().as_str()?, key.span()))) {
            if !under
                .iter_mut()
                .filter_map(|tree| table_mut(tree, name))
                .any(|entries| take_out(entries, key))
            {
                let known = under
                    .iter()
                    .filter_map(|tree| tree.get(name)?.get_ref().as_table())
                    .flat_map(DeTable::keys);
                let message = unknown(
                    &format!("earlier folder's {name}"),
                    key,
                    known.map(|key| &**key.get_ref()),
                );
                faults.push(Diagnostic { span, message });
            }
        }
    }
}

/// Takes each `[[event]]` that has one of these `ids` out of the trees `under` a mod.
fn remove_events(faults: &mut Vec<Diagnostic>, ids: &DeValue<'_>, under: &mut [DeTable<'_>]) {
    fn id_of<'t>(event: &'t Spanned<DeValue<'_>>) -> Option<&'t str> {
        event.get_ref().as_table()?.get("id")?.get_ref().as_str()
    }
    let ids = ids.as_array().into_iter().flatten();
    for (id, span) in ids.filter_map(|id| Some((id.get_ref().as_str()?, id.span()))) {
        let lists = under.iter().filter_map(|tree| tree.get("event")?.get_ref().as_array());
        let known = Vec::from_iter(lists.flatten().filter_map(id_of));
        if !known.iter().any(|own| same(own, id)) {
            let message = unknown("earlier folder's event", id, known.into_iter());
            faults.push(Diagnostic { span, message });
        }
        for list in under.iter_mut().filter_map(|tree| tree.get_mut("event")) {
            if let DeValue::Array(events) = list.get_mut() {
                let kept =
                    events.iter().filter(|event| id_of(event).is_none_or(|own| !same(own, id)));
                *events = kept.cloned().collect();
            }
        }
    }
}

/// Removes the entry with any spelling of `key`, and says whether there was one.
fn take_out(entries: &mut DeTable<'_>, key: &str) -> bool {
    entries.remove(key).is_some() || {
        let spelling = entries.keys().find(|own| same(own.get_ref(), key)).cloned();
        spelling.is_some_and(|spelling| entries.remove(&spelling).is_some())
    }
}

fn is_keyed(table: &str) -> bool {
    TABLES.contains(&table) || UNLISTED.contains(&table)
}

fn table_mut<'t, 'a>(tree: &'t mut DeTable<'a>, key: &str) -> Option<&'t mut DeTable<'a>> {
    if let DeValue::Table(table) = tree.get_mut(key)?.get_mut() { Some(table) } else { None }
}

/// Tables are merged field by field. Anything else, a list included, is replaced.
fn merge<'a>(
    old: &mut DeTable<'a>,
    new: impl IntoIterator<Item = (Spanned<DeString<'a>>, Spanned<DeValue<'a>>)>,
) {
    for (key, value) in new {
        let span = value.span();
        match (table_mut(old, key.get_ref()), value.into_inner()) {
            (Some(old), DeValue::Table(mut new)) => {
                respell_as(old, &mut new);
                merge(old, new)
            }
            (_, value) => _ = old.insert(key, Spanned::new(span, value)),
        }
    }
}

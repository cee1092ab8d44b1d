//! `[chronicle]` and `[story.*]`.

use townsfolk_core::GameTime;
use townsfolk_core::spelling::same;
use townsfolk_mind::{Beat, ChronicleRules, StoryPattern};

use super::life::event_kind;
use crate::compile::calls::CallParser;
use crate::compile::checker::{Checker, SectionEntry};
use crate::key::is_key;
use crate::schema::{BeatToml, StoryToml, Text};

/// The most entries that a settlement's chronicle can be given.
const MOST_ENTRIES: u32 = 1_000_000;
const MOST_PATTERNS: usize = 64;
const MOST_BEATS: usize = 12;

pub(super) fn rules(check: &mut Checker<'_>, calls: &CallParser<'_>) -> ChronicleRules {
    let mut rules = ChronicleRules::default();
    if let Some(def) = check.single("chronicle", |file| &file.chronicle) {
        rules.least = check.fraction(&def.least, "`least`", 0.0).unwrap_or(rules.least);
        let most = def.most.as_ref().and_then(|most| {
            let within = Some(*most.get_ref()).filter(|it| *it <= MOST_ENTRIES);
            check.accept(most, within.ok_or(format!("`most` can be at most {MOST_ENTRIES}")))
        });
        rules.most = most.unwrap_or(rules.most);
    }
    let stories = check.section("story", MOST_PATTERNS, |file| &file.story);
    rules.patterns = stories.entries.iter().map(|entry| pattern(check, calls, entry)).collect();
    rules
}

fn pattern(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    entry: &SectionEntry<'_, StoryToml>,
) -> StoryPattern {
    let (written, mut roles) = (entry.def.beats.get_ref(), Vec::new());
    if !(2..=MOST_BEATS).contains(&written.len()) {
        check.report(&entry.def.beats, format!("a story has from 2 to {MOST_BEATS} beats"));
    }
    let beats = (0..)
        .zip(written)
        .take(MOST_BEATS)
        .map(|(earlier, def)| beat(check, calls, def, earlier, &mut roles));
    let beats = Vec::from_iter(beats);
    let hook_after = entry.def.hook_after.as_ref().and_then(|count| {
        let within =
            Some(*count.get_ref()).filter(|it| (1..beats.len()).contains(&usize::from(*it)));
        check.accept(
            count,
            within.ok_or("`hook_after` must be at least 1, and less than the number of beats"),
        )
    });
    let hook_after = hook_after.unwrap_or(beats.len().saturating_sub(1) as u8);
    StoryPattern { key: entry.key(), roles, beats, hook_after }
}

/// A beat that has so many `earlier` ones. The `roles` that it is the first to name are added.
fn beat(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    def: &BeatToml,
    earlier: u8,
    roles: &mut Vec<String>,
) -> Beat {
    let parents = [&def.by_child_of, &def.to_child_of].map(|name| {
        let name = name.as_ref()?;
        let known = roles
            .iter()
            .position(|it| name.get_ref().strip_prefix('$').is_some_and(|name| same(it, name)));
        check.accept(
            name,
            known
                .map(|it| it as u8)
                .ok_or(format!("no earlier beat has `{name}` as its `by` or `to`")),
        )
    });
    let mut role = |name: &Option<Text>| {
        let name = name.as_ref()?;
        let bare = name.get_ref().strip_prefix('$').filter(|it| is_key(it));
        let bare =
            check.accept(name, bare.ok_or(format!("a role is `$` and a name, not `{name}`")))?;
        let known = roles.iter().position(|it| same(it, bare));
        roles.extend(known.is_none().then(|| bare.to_owned()));
        Some(known.unwrap_or(roles.len() - 1) as u8)
    };
    let (by, to) = (role(&def.by), role(&def.to));
    let about = def.about.as_ref().and_then(|number| {
        let position = number.get_ref().checked_sub(1).filter(|it| *it < earlier);
        check.accept(
            number,
            position.ok_or("`about` is the number of an earlier beat, counted from 1"),
        )
    });
    if def.kinds.get_ref().is_empty() {
        check.report(&def.kinds, "a beat needs at least one kind of event");
    }
    Beat {
        kinds: def
            .kinds
            .get_ref()
            .iter()
            .filter_map(|name| event_kind(check, calls, name))
            .collect(),
        by,
        to,
        parents,
        either_way: def.either_way,
        about,
        within: def
            .within
            .as_ref()
            .and_then(|text| check.time(text))
            .unwrap_or(GameTime::days(3_650)),
    }
}

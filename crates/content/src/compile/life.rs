//! `[life]`.

use townsfolk_core::spelling::same;
use townsfolk_core::{Concept, GameTime};
use townsfolk_mind::{KinTies, LifeEvent, LifeRules, LifeStage, MarriageRules};

use super::history::archetype;
use crate::compile::calls::CallParser;
use crate::compile::checker::{Checker, in_order};
use crate::schema::{LifeToml, MarriageToml, Spanned, Text};
use crate::suggest::unknown;

/// The greatest age that content can name.
pub(super) const OLDEST: f32 = 1_000.0;

pub(super) fn rules(check: &mut Checker<'_>, calls: &CallParser<'_>) -> Option<LifeRules> {
    let def = check.single("life", |file| &file.life)?;
    let (stages, marriage, kin) =
        (stages(check, calls, def), marriage(check, &def.marriage), kin(check, calls, def));
    let [survival, fertility] = [&def.survival, &def.fertility].map(|table| by_age(check, table));
    if !survival.is_sorted_by(|a, b| a.1 >= b.1) {
        check.report(&def.survival, "the share who are alive cannot rise with age");
    }
    let mut events = vec![None; LifeEvent::KEYS.len()];
    for (turn, kind) in in_order(&def.events) {
        let position = LifeEvent::KEYS.iter().position(|key| same(key, turn.get_ref()));
        let missing = || unknown("turn of life", turn.get_ref(), LifeEvent::KEYS.into_iter());
        if let Some(position) = check.accept(turn, position.ok_or_else(missing)) {
            events[position] = event_kind(check, calls, kind);
        }
    }
    let tools = in_order(&def.tools).into_iter().filter_map(|(trade, kind)| {
        archetype(check, calls, trade).zip(calls.catalog_keys.find(check, kind))
    });
    let tools = tools.collect();
    let mut time = |text: &Option<Text>| check.time(text.as_ref()?);
    let (begins_after, pregnancy) = (time(&def.begins_after), time(&def.pregnancy));
    let growth = check.peek(|file| &file.growth);
    let growth = check.accept(
        &def.stages,
        growth.ok_or("`[life]` names its newborns from `[growth]`, so give that too"),
    )?;
    Some(LifeRules {
        begins_after: begins_after.unwrap_or_default(),
        stages,
        survival,
        fertility,
        room: def
            .room
            .as_ref()
            .and_then(|it| check.number(it, "`room`", 0.1..=100.0))
            .unwrap_or(1.25),
        pregnancy: pregnancy
            .unwrap_or(GameTime::days(calls.catalog.calendar.year_length() as u64 * 3 / 4)),
        marriage: marriage?,
        tools,
        events,
        kin: kin?,
        given_names: [
            growth.given_names.get_ref(),
            &growth.feminine_names,
            &growth.masculine_names,
        ]
        .map(Vec::clone),
        family_names: growth.family_names.get_ref().clone(),
    })
}

pub(super) fn event_kind(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    name: &Text,
) -> Option<Concept> {
    let kind = Some(calls.catalog_keys.find(check, name)?)
        .filter(|it| calls.catalog.concepts.is_a(*it, Concept::EVENT));
    check.accept(
        name,
        kind.ok_or_else(|| format!("`{name}` is not a kind of event; give it `is_a = \"event\"`")),
    )
}

fn stages(check: &mut Checker<'_>, calls: &CallParser<'_>, def: &LifeToml) -> Vec<LifeStage> {
    let written = def.stages.get_ref();
    let stages = Vec::from_iter(written.iter().map(|stage| LifeStage {
        key: stage.key.get_ref().clone(),
        from: check.number(&stage.from, "an age", 0.0..=OLDEST).unwrap_or_default(),
        archetype: stage.archetype.as_ref().and_then(|name| archetype(check, calls, name)),
        event: stage.event.as_ref().and_then(|name| event_kind(check, calls, name)),
    }));
    let first_trade = written.iter().position(|stage| stage.archetype.is_none());
    if stages.first().is_none_or(|first| first.from != 0.0) || first_trade == Some(0) {
        check.report(&def.stages, "the first stage must be `from = 0`, and have an `archetype`");
    } else if !stages.is_sorted_by(|a, b| a.from < b.from) || stages.len() > 32 {
        check.report(
            &def.stages,
            "each stage must begin later than the last, and there can be at most 32",
        );
    } else if first_trade
        .is_none_or(|first| def.marriage.from.get_ref().iter().any(|age| *age < stages[first].from))
    {
        check.report(&def.stages, "a stage with no `archetype`, in which people ply a trade, must begin before anyone marries");
    }
    stages
}

fn marriage(check: &mut Checker<'_>, def: &MarriageToml) -> Option<MarriageRules> {
    let (from, leave_at) = (*def.from.get_ref(), *def.leave_at.get_ref());
    if !from
        .iter()
        .zip(leave_at)
        .all(|(from, leave_at)| (0.0..leave_at).contains(from) && leave_at <= OLDEST)
    {
        check.report(
            &def.leave_at,
            format!("each age must be above the one in `from`, and at most {OLDEST}"),
        );
    }
    let never = check.fraction(&def.never, "`never`", 0.0).unwrap_or(0.1);
    Some(MarriageRules { from, leave_at, never })
}

fn kin(check: &mut Checker<'_>, calls: &CallParser<'_>, def: &LifeToml) -> Option<KinTies> {
    let [spouse, parent, child, sibling, relative] =
        ["spouse", "parent", "child", "sibling", "relative"].map(|key| {
            let kind = calls.catalog_keys.tie_kind(key);
            check.accept(
                &def.stages,
                kind.map_err(|_| {
                    format!("`[life]` needs a kind of tie `{key}`; add it to `[tie]`")
                }),
            )
        });
    Some(KinTies {
        spouse: spouse?,
        parent: parent?,
        child: child?,
        sibling: sibling?,
        relative: relative?,
    })
}

/// A table of ages, each with a number from 0 to 1, which ends at 0.
fn by_age(check: &mut Checker<'_>, table: &Spanned<Vec<[f32; 2]>>) -> Vec<(f32, f32)> {
    let rows = Vec::from_iter(table.get_ref().iter().map(|[age, value]| (*age, *value)));
    let is_sound =
        |(age, value): &(f32, f32)| *age > 0.0 && *age <= OLDEST && (0.0..=1.0).contains(value);
    if !rows.iter().all(is_sound)
        || !rows.is_sorted_by(|a, b| a.0 < b.0)
        || rows.last().is_none_or(|it| it.1 != 0.0)
    {
        check.report(table, "give rising ages above 0, each with a number from 0 to 1, and end at 0, as in `[[20, 0.6], [90, 0]]`");
    }
    rows
}

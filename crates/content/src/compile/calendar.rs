//! `[calendar]`, and the days and hours that routines and places name.

use townsfolk_core::spelling::{self, same};
use townsfolk_core::{Calendar, Days, GameTime, Hours};

use crate::compile::checker::Checker;
use crate::key::is_key;
use crate::schema::{HoursToml, Spanned, Text};
use crate::suggest::nearest;

/// A list of days of the week, or of seasons, if one is given.
pub(crate) type KeyList = Option<Spanned<Vec<Text>>>;

pub(crate) fn compile(check: &mut Checker<'_>) -> Calendar {
    let mut calendar = Calendar::default();
    let Some(written) = check.single("calendar", |file| &file.calendar) else { return calendar };
    if let Some(week) = &written.week {
        calendar.week = keys(check, week, "day", week.get_ref().iter());
    }
    if let Some(seasons) = &written.seasons {
        let keys = keys(check, seasons, "season", seasons.get_ref().iter().map(|it| &it.key));
        let lengths = seasons.get_ref().iter().map(|it| check.count(&it.days, "a season's `days`"));
        calendar.seasons = keys.into_iter().zip(lengths).collect();
    }
    calendar
}

/// The position in the week of the day with this `key`.
pub(crate) fn weekday(calendar: &Calendar, key: &str) -> Result<usize, String> {
    position("day of the week", key, calendar.week.iter().map(String::as_str))
}

/// The position in the year of the season with this `key`.
pub(crate) fn season(calendar: &Calendar, key: &str) -> Result<usize, String> {
    position("season", key, calendar.seasons.iter().map(|(key, _)| key.as_str()))
}

/// The days that are among both `weekdays` and `seasons`.
pub(crate) fn days(
    check: &mut Checker<'_>,
    calendar: &Calendar,
    weekdays: &KeyList,
    seasons: &KeyList,
) -> Days {
    let mut bits = |list: &KeyList, find: fn(&Calendar, &str) -> Result<usize, String>| {
        let Some(list) = list else { return u32::MAX };
        if list.get_ref().is_empty() {
            check.report(list, "an empty list would mean never; leave it out to mean always");
        }
        let positions = list
            .get_ref()
            .iter()
            .filter_map(|key| check.accept(key, find(calendar, key.get_ref())));
        positions.fold(0, |bits, position| bits | 1u32.unbounded_shl(position as u32))
    };
    Days { weekdays: bits(weekdays, weekday), seasons: bits(seasons, season), only: None }
}

pub(crate) fn hours(
    check: &mut Checker<'_>,
    calendar: &Calendar,
    written: &HoursToml,
) -> Option<Hours> {
    let from = check.accept(&written.from, time_of_day(written.from.get_ref()));
    let to = check.accept(&written.to, end_of_hours(written.to.get_ref()));
    let days = days(check, calendar, &written.days, &written.seasons);
    Some(Hours { from: from?, to: to?, days })
}

pub(crate) fn time_of_day(text: &str) -> Result<GameTime, String> {
    let read = || {
        let (hour, minute) = text.trim().split_once(':').filter(|(_, minute)| minute.len() == 2)?;
        let (hour, minute): (u64, u64) = (hour.parse().ok()?, minute.parse().ok()?);
        (hour < 24 && minute < 60).then(|| GameTime::minutes(hour * 60 + minute))
    };
    read().ok_or_else(|| format!("write a time of day like `07:30`, not `{text}`"))
}

/// As [`time_of_day`], where midnight can also be written `24:00`.
pub(crate) fn end_of_hours(text: &str) -> Result<GameTime, String> {
    if text.trim() == "24:00" { Ok(GameTime::days(1)) } else { time_of_day(text) }
}

fn position<'k>(
    what: &str,
    key: &str,
    known: impl Iterator<Item = &'k str> + Clone,
) -> Result<usize, String> {
    spelling::position(key, known.clone()).ok_or_else(|| {
        let short =
            known.clone().find(|own| spelling::fold(key).starts_with(&*spelling::fold(own)));
        match short.or_else(|| nearest(key, known.clone())) {
            Some(meant) => format!("there is no {what} `{key}`; did you mean `{meant}`?"),
            None => format!(
                "there is no {what} `{key}`; there are `{}`",
                Vec::from_iter(known).join("`, `")
            ),
        }
    })
}

fn keys<'t, T>(
    check: &mut Checker<'_>,
    list: &Spanned<Vec<T>>,
    what: &str,
    written: impl Iterator<Item = &'t Text>,
) -> Vec<String> {
    if !(1..=Calendar::MOST).contains(&list.get_ref().len()) {
        let example = if what == "season" { r#"{ key = "wet", days = 40 }"# } else { r#""mon""# };
        check.report(
            list,
            format!("there must be from 1 to {} {what}s, each like `{example}`", Calendar::MOST),
        );
    }
    let mut keys: Vec<String> = Vec::new();
    for key in written.take(Calendar::MOST) {
        if !is_key(key.get_ref()) {
            check.report(
                key,
                format!("`{key}` cannot name a {what}; use letters, digits, `_` and `-`"),
            );
        } else if keys.iter().any(|other| same(other, key.get_ref())) {
            check.report(key, format!("the {what} `{key}` is given twice"));
        }
        keys.push(key.get_ref().clone());
    }
    keys
}

//! `[var.*]`, and the `vars` that settlements, places, things and people start with.

use townsfolk_core::spelling::{fold, same};
use townsfolk_core::{Catalog, Known, VarDef, VarId, VarKind, VarOf, VarValue};
use townsfolk_mind::{Measure, Test};

use crate::compile::checker::{Checker, SectionEntry, in_order};
use crate::key::is_key;
use crate::schema::{LevelsToml, Text, VarToml};
use crate::suggest::{nearest, unknown};

const KNOWN: [(&str, Known); 4] = [
    ("by_all", Known::ByAll),
    ("on_sight", Known::OnSight),
    ("by_holder", Known::ByHolder),
    ("by_no_one", Known::ByNoOne),
];

pub(crate) fn var_def(check: &mut Checker<'_>, entry: &SectionEntry<'_, VarToml>) -> VarDef {
    let (key, def) = (entry.key, entry.def);
    let mut built_in =
        Test::ALL.iter().map(|it| it.name).chain(Measure::ALL.iter().map(|it| it.name));
    if built_in.any(|word| same(word, key.get_ref())) {
        check.report(
            key,
            format!(
                "`{key}` is a built-in word; give the variable another name, such as `is_{key}`"
            ),
        );
    }
    let of = one_of(check, "`of`", &def.of, &VarOf::ALL);
    let usual =
        if matches!(of, Some(VarOf::World | VarOf::Event)) { Known::ByAll } else { Known::OnSight };
    let known = def.known.as_ref().and_then(|text| {
        let known = one_of(check, "`known`", text, &KNOWN)?;
        check.accept(text, check_known(of?, known))
    });
    let kind = check.accept(&def.kind, kind(def.kind.get_ref()));
    if of.is_none() || kind.is_none() {
        check.mute(key);
    }
    let mut kind = kind.unwrap_or(VarKind::Number(f32::MIN, f32::MAX));
    match (&def.range, &kind) {
        (None, _) => {}
        (Some(range), VarKind::Number(..)) => match *range.get_ref() {
            [least, most] if least < most && least.is_finite() && most.is_finite() => {
                kind = VarKind::Number(least, most)
            }
            _ => check
                .report(range, "a `range` is the least value and then the most, as in `[0, 10]`"),
        },
        (Some(range), _) => check.report(range, "only a `number` has a `range`"),
    }
    let default =
        if let VarKind::Choice(words) = &kind { VarKind::level_of(&words[0]) } else { 0.0 };
    let striking = check.fraction(&def.striking, "`striking`", 0.0).unwrap_or(0.5);
    let (of, known) = (of.unwrap_or(VarOf::Person), known.unwrap_or(usual));
    let mut var = VarDef { key: entry.key(), of, kind, known, default, striking, is_read: false };
    let given =
        def.default.as_ref().and_then(|value| check.accept(value, level(&var, value.get_ref())));
    var.default = given.unwrap_or(var.nearest(default));
    var
}

/// The variable with this `key`.
pub(crate) fn find<'c>(catalog: &'c Catalog, key: &str) -> Result<(VarId, &'c VarDef), String> {
    catalog
        .find_var(key)
        .ok_or_else(|| unknown("variable", key, catalog.vars.iter().map(|def| def.key.as_str())))
}

/// The variables that `table` sets, which must be `of` this sort of holder, each with its level.
pub(crate) fn levels(
    check: &mut Checker<'_>,
    catalog: &Catalog,
    of: VarOf,
    table: &LevelsToml,
) -> Vec<(VarId, f32)> {
    let mut levels = Vec::new();
    for (key, value) in in_order(table) {
        match check.accept(key, find(catalog, key.get_ref())) {
            Some((var, def)) if def.of == of => levels
                .extend(check.accept(value, level(def, value.get_ref())).map(|level| (var, level))),
            Some((_, def)) if def.of == VarOf::World => check.report(key, format!("`{key}` is the world's, and this is a {}; give its first value as its `default`", of.key())),
Some((_, def)) => check.report(key, format!("`{key}` is a variable of a {0}, and this is a {1}; move it to the `vars` of a {0}", def.of.key(), of.key())),
            None => {}
        }
    }
    levels
}

/// The level of a value that is written within a call, such as the `red` of `colour($it) == red`.
pub(crate) fn level_of_text(def: &VarDef, text: &str) -> Result<f32, String> {
    let value = match &def.kind {
        VarKind::Bool => fold(text).parse().ok().map(VarValue::Bool),
        VarKind::Number(..) => text.parse().ok().map(VarValue::Number),
        VarKind::Choice(_) => Some(text.trim_matches(['"', '\'']).into()),
    };
    checked(def, value, text)
}

fn level(def: &VarDef, value: &toml::Value) -> Result<f32, String> {
    let given = match value {
        toml::Value::Boolean(value) => Some(VarValue::Bool(*value)),
        toml::Value::Integer(number) => Some(VarValue::Number(*number as f32)),
        toml::Value::Float(number) => Some(VarValue::Number(*number as f32)),
        toml::Value::String(word) => Some(word.as_str().into()),
        _ => None,
    };
    let is_word = matches!(def.kind, VarKind::Choice(_));
    checked(
        def,
        given,
        &value.as_str().filter(|_| is_word).map_or_else(|| value.to_string(), str::to_owned),
    )
}

fn checked(def: &VarDef, value: Option<VarValue>, written: &str) -> Result<f32, String> {
    value.and_then(|value| def.level(&value)).ok_or_else(|| {
        let words = if let VarKind::Choice(words) = &def.kind { &words[..] } else { &[] };
        let hint = nearest(written, words.iter().map(String::as_str))
            .map(|meant| format!("; did you mean `{meant}`?"));
        format!("`{}` must be {}, not `{written}`{}", def.key, def.kind, hint.unwrap_or_default())
    })
}

fn kind(written: &toml::Value) -> Result<VarKind, String> {
    let wrong = || {
        format!(
            "a `type` is \"bool\", \"number\" or a list of words such as [\"red\", \"blue\"], not {written}"
        )
    };
    let Some(list) = written.as_array() else {
        return match written.as_str().map(fold).as_deref() {
            Some("bool") => Ok(VarKind::Bool),
            Some("number") => Ok(VarKind::Number(f32::MIN, f32::MAX)),
            _ => Err(wrong()),
        };
    };
    if !(1..=256).contains(&list.len()) {
        return Err("a `type` that is a list must have from 1 to 256 words".to_owned());
    }
    let mut words: Vec<String> = Vec::new();
    for word in list {
        let word = word.as_str().ok_or_else(wrong)?;
        if !is_key(word) {
            return Err(format!("`{word}` cannot be a value; use letters, digits, `_` and `-`"));
        } else if let Some(other) =
            words.iter().find(|other| VarKind::level_of(other) == VarKind::level_of(word))
        {
            return Err(format!("`{word}` cannot be told from `{other}`; change one of them"));
        }
        words.push(word.to_owned());
    }
    Ok(VarKind::Choice(words))
}

fn check_known(of: VarOf, known: Known) -> Result<Known, &'static str> {
    match (of, known) {
        (VarOf::World, Known::OnSight | Known::ByHolder) => Err(
            "the world's variables are known `by_all` or `by_no_one`; for one that is seen, use `of = \"settlement\"`",
        ),
        (VarOf::Settlement | VarOf::Place, Known::ByHolder) => {
            Err("only a person's or a thing's variable can be known `by_holder`; use `on_sight`")
        }
        (VarOf::Event, Known::OnSight | Known::ByHolder) => {
            Err("an event's variables are known `by_all` or `by_no_one`")
        }
        (VarOf::Thing, Known::ByAll) => Err(
            "a thing's variable cannot be known `by_all`, since not everyone knows the thing; use `on_sight`",
        ),
        _ => Ok(known),
    }
}

fn one_of<T: Copy>(
    check: &mut Checker<'_>,
    what: &str,
    text: &Text,
    all: &[(&str, T)],
) -> Option<T> {
    let found = all.iter().find(|(name, _)| same(name, text.get_ref())).map(|(_, value)| *value);
    let names = || Vec::from_iter(all.iter().map(|(name, _)| *name)).join("`, `");
    check.accept(
        text,
        found.ok_or_else(|| format!("{what} must be one of `{}`, not `{text}`", names())),
    )
}

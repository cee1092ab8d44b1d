//! `[temper]` and `[everyone]`, and the same fields in an archetype or a person.
//!
//! A person's fields override their archetype's, which override `[everyone]`.

use townsfolk_affect::{AffectDefs, ConsequenceRule, RangeError, RoleId, Temper};
use townsfolk_core::spelling::same;
use townsfolk_mind::Disposition;

use crate::compile::affect::{amounts, character_trait, emotion, need};
use crate::compile::checker::{Checker, in_order};
use crate::compile::role_targets::own_role;
use crate::schema;
use crate::schema::{Number, Text, TomlMap};
use crate::suggest::unknown;

/// The fields that make up a disposition, whether `[everyone]`, an archetype or a person has them.
#[derive(Clone, Copy)]
pub(crate) struct DispositionFields<'a> {
    pub(crate) temper: &'a schema::TemperToml,
    pub(crate) traits: &'a TomlMap<Number>,
    pub(crate) roles: &'a [Text],
    pub(crate) needs: &'a Option<Vec<Text>>,
    pub(crate) mood: &'a TomlMap<Number>,
}

/// The dispositions that archetypes start from: first that of animals, and then that of people.
pub(crate) fn defaults(check: &mut Checker<'_>, nature: &AffectDefs) -> [Disposition; 2] {
    let mut animal = Disposition::default();
    if let Some(table) = check.single("temper", |file| &file.temper) {
        set_temper(check, &mut animal.temper, table);
    }
    let person = check.single("everyone", |file| &file.everyone).map_or_else(
        || animal.clone(),
        |schema::EveryoneToml { traits, roles, needs }| {
            let (temper, mood) = (&Default::default(), &Default::default());
            DispositionFields { temper, traits, roles, needs, mood }.over(
                check,
                nature,
                animal.clone(),
            )
        },
    );
    [animal, person]
}

impl DispositionFields<'_> {
    /// Lays these fields over `base`. Roles and mood are added to those of `base`, and the other fields
    /// replace its values.
    pub(crate) fn over(
        self,
        check: &mut Checker<'_>,
        nature: &AffectDefs,
        mut base: Disposition,
    ) -> Disposition {
        set_temper(check, &mut base.temper, self.temper);
        base.traits.extend(amounts(check, self.traits, 0.0, |check, name| {
            character_trait(check, nature, name)
        }));
        base.mood.extend(amounts(check, self.mood, 0.0, |check, name| {
            emotion(check, nature, name, None)
        }));
        let roles = self.roles.iter().filter_map(|name| own_role(check, nature, name));
        base.roles.extend(roles.filter_map(|id| Some((id, None, nature.role(id)?.importance))));
        if let Some(names) = self.needs {
            base.needs = names.iter().filter_map(|name| need(check, nature, name)).collect();
            base.needs.sort_unstable();
            base.needs.dedup();
        }
        base
    }
}

/// A role that can be given to someone.
pub(crate) fn role(check: &mut Checker<'_>, nature: &AffectDefs, name: &Text) -> Option<RoleId> {
    let missing =
        || unknown("role", name.get_ref(), nature.roles.iter().map(|def| def.key.as_str()));
    match check.accept(name, nature.find_role(name.get_ref()).ok_or_else(missing))? {
        id if nature.role(id)?.at.is_some() => {
            check.accept(name, Err(format!("`{name}` is a role that a place gives")))
        }
        id => Some(id),
    }
}

fn set_temper(check: &mut Checker<'_>, temper: &mut Temper, table: &schema::TemperToml) {
    for (key, value) in in_order(table) {
        let set = set_field(temper, key.get_ref(), value.get_ref());
        check.accept(value, set);
    }
}

fn set_field(temper: &mut Temper, key: &str, value: &toml::Value) -> Result<(), String> {
    if same(key, "rule") {
        let rules = [("gated", ConsequenceRule::Gated), ("scaled", ConsequenceRule::Scaled)];
        temper.rule = rules
            .into_iter()
            .find(|(name, _)| value.as_str().is_some_and(|text| same(text, name)))
            .ok_or("a `rule` is `gated` or `scaled`")?
            .1;
        return Ok(());
    }
    let names = temper.numbers().map(|(name, ..)| name);
    let found = temper.numbers().into_iter().find(|(name, ..)| same(name, key));
    let (name, field, most) =
        found.ok_or_else(|| unknown("part of a temper", key, names.into_iter().chain(["rule"])))?;
    let number = value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
        .ok_or(format!("`{name}` must be a number"))?;
    RangeError::check(name, number as f32, most)
        .map(|()| *field = number as f32)
        .map_err(|error| error.to_string())
}

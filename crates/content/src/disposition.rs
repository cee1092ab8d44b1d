//! `[temper]` and `[everyone]`, and the same fields in an archetype or a person, each over the last.

use townsfolk_affect::{ConsequenceRule, Nature, RangeError, RoleId, Temper};
use townsfolk_core::spelling::same;
use townsfolk_mind::Disposition;

use crate::checker::{Checker, in_order, unknown};
use crate::nature::{amounts, character_trait, emotion, need};
use crate::schema::{self, Number, Table, Text};

/// The fields about a heart, wherever they are written.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub(crate) temper: &'a schema::Temper,
    pub(crate) traits: &'a Table<Number>,
    pub(crate) roles: &'a [Text],
    pub(crate) needs: &'a Option<Vec<Text>>,
    pub(crate) mood: &'a Table<Number>,
}

/// What an animal starts from, and what a person does.
pub(crate) fn defaults(check: &mut Checker<'_>, nature: &Nature) -> [Disposition; 2] {
    let mut animal = Disposition::default();
    if let Some(table) = check.single("temper", |file| &file.temper) {
        set_temper(check, &mut animal.temper, table);
    }
    let person = check.single("everyone", |file| &file.everyone).map_or_else(
        || animal.clone(),
        |schema::Everyone { traits, roles, needs }| {
            let (temper, mood) = (&Default::default(), &Default::default());
            Written { temper, traits, roles, needs, mood }.over(check, nature, animal.clone())
        },
    );
    [animal, person]
}

impl Written<'_> {
    /// Roles and mood add to those of `base`, and the rest replaces what it has.
    pub(crate) fn over(
        self,
        check: &mut Checker<'_>,
        nature: &Nature,
        mut base: Disposition,
    ) -> Disposition {
        set_temper(check, &mut base.temper, self.temper);
        base.traits.extend(amounts(check, self.traits, 0.0, |check, name| {
            character_trait(check, nature, name)
        }));
        base.mood.extend(amounts(check, self.mood, 0.0, |check, name| {
            emotion(check, nature, name, None)
        }));
        let roles = self.roles.iter().filter_map(|name| role(check, nature, name));
        base.roles.extend(roles.filter_map(|id| Some((id, None, nature.role(id)?.importance))));
        if let Some(names) = self.needs {
            base.needs = names.iter().filter_map(|name| need(check, nature, name)).collect();
            base.needs.sort_unstable();
            base.needs.dedup();
        }
        base
    }
}

/// A role that can be towards a person.
pub(crate) fn role(check: &mut Checker<'_>, nature: &Nature, name: &Text) -> Option<RoleId> {
    let missing =
        || unknown("role", name.get_ref(), nature.roles.iter().map(|def| def.key.as_str()));
    match check.accept(name, nature.find_role(name.get_ref()).ok_or_else(missing))? {
        id if nature.role(id)?.at.is_some() => {
            check.accept(name, Err(format!("`{name}` is a role that a place gives")))
        }
        id => Some(id),
    }
}

fn set_temper(check: &mut Checker<'_>, temper: &mut Temper, table: &schema::Temper) {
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

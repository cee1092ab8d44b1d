//! The step and the conditions that are about variables.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use townsfolk::spelling::{self, same};
use townsfolk::{NpcId, VarHolder, VarInfo, VarKind, VarOf, VarValue, suggest};

use super::expect::ConditionResult;
use super::scenario_run::ScenarioRun;
use super::schema::{Literal, SetStep, VarCheck};

impl ScenarioRun<'_> {
    pub(super) fn set(&mut self, SetStep { var, of, to }: &SetStep) -> Result<()> {
        let holder = self.holder(self.variable(var)?, of.as_deref(), None)?;
        Ok(self.world.set_var(holder, var, to.value())?)
    }

    /// The true value of a variable. If it is a person's, it is `npc`'s unless the check says whose.
    pub(super) fn has_value(
        &self,
        npc: Option<NpcId>,
        check: &VarCheck,
    ) -> Result<ConditionResult> {
        let var = self.variable(&check.name)?;
        let value = self.world.var(self.holder(var, check.of.as_deref(), npc)?, var.key)?;
        let lead = if npc.is_some() { "had " } else { "" };
        let verb = if npc.is_some() { "at" } else { "was" };
        Ok((check.admits(var, &value)?, format!("{lead}{} {verb} {value}", check.subject())))
    }

    pub(super) fn believes_value(&self, npc: NpcId, check: &VarCheck) -> Result<ConditionResult> {
        let var = self.variable(&check.name)?;
        let holder = self.holder(var, check.of.as_deref(), Some(npc))?;
        let value = self.world.believed_var(npc, holder, var.key)?;
        Ok((check.admits(var, &value)?, format!("believed {} to be {value}", check.subject())))
    }

    fn variable(&self, key: &str) -> Result<VarInfo<'_>> {
        let vars = Vec::from_iter(self.world.vars());
        spelling::find(key, vars.iter().map(|var| (*var, var.key)))
            .with_context(|| suggest::unknown("variable", key, vars.iter().map(|var| var.key)))
    }

    /// Whose `var` is meant. With no `name`, that is the world's, `npc`'s or the first settlement's.
    fn holder(
        &self,
        var: VarInfo<'_>,
        name: Option<&str>,
        npc: Option<NpcId>,
    ) -> Result<VarHolder> {
        let (key, sort) = (var.key, var.of.key());
        let holder = match (var.of, name, npc) {
            (VarOf::World, None, _) => return Ok(VarHolder::World),
            (VarOf::World, Some(_), _) => bail!("`{key}` is the world's, so leave out `of`"),
            (VarOf::Settlement, None, _) => return Ok(VarHolder::Settlement(Default::default())),
            (VarOf::Person, None, Some(npc)) => return Ok(npc.into()),
            (_, None, _) => bail!("`{key}` is a variable of a {sort}, so say which with `of`"),
            (VarOf::Settlement, Some(name), _) => self.settlement(name).map(VarHolder::from),
            (VarOf::Place, Some(name), _) => self.place(name).map(VarHolder::from),
            (VarOf::Thing, Some(name), _) => self.thing(name).map(VarHolder::from),
            (VarOf::Person, Some(name), _) => self.named(name).map(VarHolder::from),
            (VarOf::Event, Some(name), _) => self.event(name).map(|(event, _)| event.into()),
        };
        holder.with_context(|| format!("`{key}` is a variable of a {sort}"))
    }
}

impl VarCheck {
    fn admits(&self, var: VarInfo<'_>, value: &VarValue) -> Result<bool> {
        let (key, kind, has_limit) = (var.key, var.kind, self.above.or(self.below).is_some());
        ensure!(self.is.is_some() || has_limit, "say what `{key}` `is`, or is `above` or `below`");
        ensure!(
            !has_limit || matches!(kind, VarKind::Number(..)),
            "`{key}` is not a number, so use `is` and not `above` or `below`"
        );
        let is_equal = match (&self.is, kind, value) {
            (None, ..) => true,
            (Some(Literal::Bool(wanted)), _, VarValue::Bool(value)) => wanted == value,
            (
                Some(Literal::Number(wanted)),
                VarKind::Number(least, most),
                VarValue::Number(value),
            ) if (least..=most).contains(&wanted) => wanted == value,
            (Some(Literal::Text(wanted)), VarKind::Choice(words), VarValue::Word(value))
                if words.iter().any(|word| same(word, wanted)) =>
            {
                same(wanted, value)
            }
            (Some(wanted), ..) => bail!("`{key}` must be {kind}, not `{}`", wanted.value()),
        };
        let is_within = |number: f32| {
            self.above.is_none_or(|limit| number > limit)
                && self.below.is_none_or(|limit| number < limit)
        };
        Ok(is_equal && !matches!(value, VarValue::Number(number) if !is_within(*number)))
    }

    fn subject(&self) -> String {
        self.of.as_ref().map_or_else(|| self.name.clone(), |of| format!("{}({of})", self.name))
    }
}

impl Literal {
    pub(super) fn value(&self) -> VarValue {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Number(number) => (*number).into(),
            Self::Text(word) => word.as_str().into(),
        }
    }
}

impl fmt::Display for VarCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [
            self.is.as_ref().map(|value| value.value().to_string()),
            self.above.map(|limit| format!("above {limit}")),
            self.below.map(|limit| format!("below {limit}")),
        ];
        write!(
            f,
            "{} to be {}",
            self.subject(),
            Vec::from_iter(limits.into_iter().flatten()).join(" and ")
        )
    }
}

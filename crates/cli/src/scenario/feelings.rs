//! The steps and conditions that are about feelings, needs and roles.

use std::fmt;

use anyhow::{Context, Result, ensure};
use townsfolk::spelling::same;
use townsfolk::{NpcId, Subject};

use super::expect::ConditionResult;
use super::scenario_run::ScenarioRun;
use super::schema::{FeelingCheck, GiveRoleStep, OneOrMany, StirStep, VetoStep};
use crate::why;

impl ScenarioRun<'_> {
    /// Adds to an emotion, or sets a need.
    pub(super) fn stir(&mut self, StirStep { who, what, amount }: &StirStep) -> Result<()> {
        for npc in self.people(who)? {
            match self.world.need(npc, what) {
                Ok(_) => self.world.set_need(npc, what, *amount)?,
                Err(_) => self.world.stir(npc, what, *amount)?,
            }
        }
        Ok(())
    }

    pub(super) fn give_role(
        &mut self,
        GiveRoleStep { who, role, to, importance }: &GiveRoleStep,
    ) -> Result<()> {
        let find = |name: &str| {
            self.world.find_entity(name).map_or_else(|| self.named(name).map(Subject::from), Ok)
        };
        let target = to.as_deref().map(find).transpose()?;
        let people = self.people(who)?;
        let give = |npc| {
            self.world.give_role(
                npc,
                role,
                target.unwrap_or(Subject::Npc(npc)),
                importance.unwrap_or(1.0),
            )
        };
        Ok(people.into_iter().try_for_each(give)?)
    }

    pub(super) fn veto(&mut self, VetoStep { who, task, lasts }: &VetoStep) -> Result<()> {
        let (people, lasts) = (self.people(who)?, lasts.parse()?);
        Ok(people.into_iter().try_for_each(|npc| self.world.veto(npc, task, lasts).map(drop))?)
    }

    /// An emotion, a need, or `dread` of a `topic`.
    pub(super) fn feels(
        &self,
        npc: NpcId,
        FeelingCheck { what, above, below }: &FeelingCheck,
        topic: Result<Subject>,
    ) -> Result<ConditionResult> {
        ensure!(above.or(*below).is_some(), "`feels` needs `above` or `below`");
        let level = match what.as_str() {
            "dread" => self.world.dread(npc, topic?)?,
            _ => self.world.need(npc, what).or_else(|_| self.world.mood(npc, what))?,
        };
        Ok((
            above.is_none_or(|limit| level > limit) && below.is_none_or(|limit| level < limit),
            format!("felt {what} of {level}"),
        ))
    }

    /// Whether `npc` has `role`, towards a `target` if one is given.
    pub(super) fn has_role(
        &self,
        npc: NpcId,
        role: &str,
        target: Option<Subject>,
    ) -> Result<ConditionResult> {
        let mut roles = self.world.roles(npc)?;
        roles.retain(|held| target.is_none_or(|target| held.target == target));
        let keys = Vec::from_iter(roles.iter().map(|held| held.key));
        Ok((keys.iter().any(|key| same(key, role)), format!("had the roles [{}]", keys.join(", "))))
    }

    /// Whether what `townsfolk why --numbers` says of `npc` has all of `texts` in it.
    pub(super) fn because(&self, npc: NpcId, texts: &OneOrMany) -> Result<ConditionResult> {
        let lines = why::of(&self.world, npc, true)?.lines;
        let text = Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace())).join(" ");
        texts.iter().next().context("with an empty list, this could never fail")?;
        Ok((
            texts.iter().all(|wanted| text.contains(wanted)),
            format!("had these reasons:\n  {}", lines.join("\n  ")),
        ))
    }
}

impl fmt::Display for FeelingCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [("above", self.above), ("below", self.below)].into_iter();
        write!(
            f,
            "{} {}",
            self.what,
            Vec::from_iter(limits.filter_map(|(word, limit)| Some(format!("{word} {}", limit?))))
                .join(" and ")
        )
    }
}

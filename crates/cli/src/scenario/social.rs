//! The steps and conditions that are about ties.

use std::fmt;

use anyhow::{Result, bail, ensure};
use townsfolk::{Audience, Message, NpcId, Subject, Tie, TieQuery};

use super::expect::ConditionResult;
use super::scenario_run::ScenarioRun;
use super::schema::{self, PriceCheck, SendStep};
use crate::inspect;

impl ScenarioRun<'_> {
    pub(super) fn tie(&self, tie: &schema::TieSpec) -> Result<Tie> {
        let (from, to) =
            (inspect::entity(&self.world, &tie.from)?, inspect::entity(&self.world, &tie.to)?);
        Ok(Tie::new(from, self.world.tie_kind(&tie.kind)?, to, tie.weight.unwrap_or(1.0)))
    }

    pub(super) fn send(&mut self, SendStep { by, to, claim, order }: &SendStep) -> Result<()> {
        let sender = by.as_deref().map(|name| self.person(name)).transpose()?;
        let message = match (claim, order) {
            (Some(claim), None) => Message::Claim(self.tie(claim)?),
            (None, Some(task)) => Message::Order(task.clone()),
            _ => bail!("`send` takes either a `claim` or an `order`"),
        };
        let mut reached = 0;
        for npc in self.people(to)? {
            reached += self.world.send(sender, Audience::One(npc.into()), message.clone())?.len();
        }
        ensure!(reached > 0, "this step does nothing: it is sent to no one but its sender");
        Ok(())
    }

    /// `npc`'s regard for `other`, or the weight of one `kind` of tie in it.
    pub(super) fn opinion(&self, npc: NpcId, kind: Option<&str>, other: Subject) -> Result<f32> {
        let Some(kind) = kind.map(|key| self.world.tie_kind(key)).transpose()? else {
            return Ok(self.world.regard(npc, other)?);
        };
        Ok(self
            .world
            .stance(npc, other)?
            .iter()
            .find(|tie| tie.kind == kind)
            .map_or(0.0, |tie| tie.weight))
    }

    /// Whether `npc` believes in a tie of that sign.
    pub(super) fn believes(&self, npc: NpcId, tie: &schema::TieSpec) -> Result<ConditionResult> {
        let Tie { from, kind, to, weight, .. } = self.tie(tie)?;
        Ok(
            match self
                .world
                .believed_ties(npc, TieQuery::all().from(from).kind(kind).to(to))?
                .first()
            {
                Some(claim) => (
                    claim.tie.weight * weight > 0.0,
                    format!("believed that tie to weigh {}", claim.tie.weight),
                ),
                None => (weight == 0.0, "believed in no such tie".to_owned()),
            },
        )
    }

    pub(super) fn pays(
        &self,
        npc: NpcId,
        PriceCheck { to, kind, at_least, at_most }: &PriceCheck,
    ) -> Result<ConditionResult> {
        ensure!(at_least.or(*at_most).is_some(), "`pays` needs `at_least` or `at_most`");
        let kind = self.kind(kind)?;
        let price = self.world.price(self.person(to)?, npc, kind)?;
        Ok((
            (at_least.unwrap_or(0)..=at_most.unwrap_or(u32::MAX)).contains(&price),
            format!("was asked {price}"),
        ))
    }
}

impl fmt::Display for schema::TieSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sort = match self.weight {
            Some(0.0) => "no",
            Some(..0.0) => "a negative",
            _ => "a",
        };
        write!(f, "{} has {sort} `{}` tie to {}", self.from, self.kind, self.to)
    }
}

impl fmt::Display for PriceCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [("at least", self.at_least), ("at most", self.at_most)];
        let limits =
            limits.into_iter().filter_map(|(word, limit)| Some(format!("{word} {}", limit?)));
        write!(f, "{} {} for {}", self.to, Vec::from_iter(limits).join(" and "), self.kind)
    }
}

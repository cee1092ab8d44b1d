//! Proposing and answering exchanges, and the conditions on exchanges, promises, coins and suspects.

use std::fmt;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use townsfolk::spelling::same;
use townsfolk::{ExchangeDef, ExchangeEnd, ExchangeInfo, NewsKind, NpcId, Subject, suggest};
use townsfolk_narrate::Narrator;

use super::expect::ConditionResult;
use super::scenario_run::ScenarioRun;
use super::schema::{Literal, OneOrMany};
use crate::suspects;

/// Has someone propose an exchange.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProposeStep {
    who: String,
    exchange: String,
    /// The person who is asked.
    to: String,
    /// Any further roles, and then its other arguments.
    #[serde(default)]
    with: Vec<Literal>,
}

/// Answers the oldest exchange that waits for someone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AnswerStep {
    who: String,
    accepts: bool,
}

/// Sets the coins in some people's purses.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CoinsStep {
    who: OneOrMany,
    to: u32,
}

/// That they have proposed an exchange, which has ended.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExchangeCheck {
    exchange: String,
    /// Someone who was asked.
    to: Option<String>,
    /// How it ended. By default, in any way.
    is: Option<EndCheck>,
    /// The chief reason of one who answered.
    because: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum EndCheck {
    Accepted,
    Refused,
    Unanswered,
    Unable,
    Abandoned,
}

/// That their coins are in a range.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CoinsCheck {
    at_least: Option<u32>,
    at_most: Option<u32>,
}

impl ScenarioRun<'_> {
    pub(super) fn propose(
        &mut self,
        ProposeStep { who, exchange, to, with }: &ProposeStep,
    ) -> Result<()> {
        let takes = Vec::from_iter(
            self.exchange(exchange)?.parameters.iter().skip(1).map(|(_, sort)| *sort),
        );
        ensure!(
            takes.len() == with.len(),
            "beside `to`, `{exchange}` takes ({}), so `with` must list {} and not {}",
            takes.join(", "),
            takes.len(),
            with.len()
        );
        let mut def = ExchangeDef::new(exchange, self.person(who)?, self.person(to)?);
        for (sort, given) in takes.into_iter().zip(with) {
            def = def.with(
                self.argument(sort, given)
                    .with_context(|| format!("`{exchange}` takes a {sort} here"))?,
            );
        }
        Ok(self.world.propose(def).map(drop)?)
    }

    pub(super) fn answer(&mut self, AnswerStep { who, accepts }: &AnswerStep) -> Result<()> {
        let npc = self.person(who)?;
        let waiting = self.world.exchanges().find(|it| it.awaits(npc)).map(|it| it.id);
        let waiting = waiting.with_context(|| {
            format!("this step does nothing: no exchange waits for {who} to answer")
        })?;
        Ok(self.world.answer(waiting, npc, *accepts)?)
    }

    pub(super) fn set_coins(&mut self, CoinsStep { who, to }: &CoinsStep) -> Result<()> {
        Ok(self.people(who)?.into_iter().try_for_each(|npc| self.world.set_coins(npc, *to))?)
    }

    pub(super) fn has_exchanged(
        &self,
        npc: NpcId,
        check: &ExchangeCheck,
    ) -> Result<ConditionResult> {
        let (key, narrator) =
            (self.exchange(&check.exchange)?.key, Narrator::of_world(&self.world));
        let other = check.to.as_ref().map(|name| self.named(name)).transpose()?;
        let ended = Vec::from_iter(self.news_of(npc).filter_map(|news| match &news.kind {
            NewsKind::Exchanged { exchange, end, .. }
                if self.world.deed_key(exchange.deed) == Some(key) =>
            {
                Some((exchange, *end))
            }
            _ => None,
        }));
        let fitting = ended.iter().find(|(exchange, end)| {
            let is_for_reason =
                |text: &String| exchange.answers.iter().any(|it| it.chief_reason() == Some(text));
            other.is_none_or(|other| exchange.asked.contains(&other))
                && check.is.is_none_or(|is| is == EndCheck::of(*end))
                && check.because.as_ref().is_none_or(is_for_reason)
        });
        let fact = match fitting.or(ended.last()) {
            Some((exchange, end)) => format!(
                "{}: {}",
                narrator.action(exchange.action()),
                narrator.exchange_end(exchange, *end)
            ),
            None => format!("had no `{key}` that had ended"),
        };
        Ok((fitting.is_some(), fact))
    }

    pub(super) fn has_coins(
        &self,
        npc: NpcId,
        CoinsCheck { at_least, at_most }: &CoinsCheck,
    ) -> Result<ConditionResult> {
        ensure!(at_least.or(*at_most).is_some(), "`coins` needs `at_least` or `at_most`");
        let coins = self.world.npc(npc)?.coins;
        Ok((
            (at_least.unwrap_or(0)..=at_most.unwrap_or(u32::MAX)).contains(&coins),
            format!("had {coins} coins"),
        ))
    }

    /// Whether `npc` has a promise open to `name`, which can be `no one`.
    pub(super) fn owes(&self, npc: NpcId, name: &str) -> Result<ConditionResult> {
        let promises = Vec::from_iter(self.world.promises().filter(|it| it.by == npc));
        let creditor = (!same(name, "no one")).then(|| self.named(name)).transpose()?;
        let is_met =
            creditor.map_or(promises.is_empty(), |to| promises.iter().any(|it| it.to == to));
        let words =
            Vec::from_iter(promises.iter().map(|it| Narrator::of_world(&self.world).promise(it)));
        Ok((is_met, format!("had promised [{}]", words.join(", "))))
    }

    /// Whether `name`, which can be `no one`, is whom `npc` most suspects of the latest event that `topic` names.
    pub(super) fn most_suspects(
        &self,
        npc: NpcId,
        topic: Subject,
        name: &str,
    ) -> Result<ConditionResult> {
        let event = match topic {
            Subject::Event(event) => Some(event),
            _ => suspects::events(&self.world, npc, topic)?.first().copied(),
        };
        let suspects =
            event.map(|event| self.world.suspects(npc, event)).transpose()?.unwrap_or_default();
        let expected = (!same(name, "no one")).then(|| self.named(name)).transpose()?;
        let chief = suspects.first().filter(|it| it.suspicion > 0.0).map(|it| it.who);
        let rows = suspects::rows(&Narrator::of_world(&self.world), &suspects);
        Ok((chief == expected, format!("suspected:\n  {}", rows.join("\n  "))))
    }

    fn exchange(&self, key: &str) -> Result<ExchangeInfo<'_>> {
        let known = || self.world.exchange_kinds();
        known()
            .find(|it| same(it.key, key))
            .with_context(|| suggest::unknown("exchange", key, known().map(|it| it.key)))
    }
}

impl EndCheck {
    fn of(end: ExchangeEnd) -> Self {
        match end {
            ExchangeEnd::Accepted => Self::Accepted,
            ExchangeEnd::Refused => Self::Refused,
            ExchangeEnd::Unanswered => Self::Unanswered,
            ExchangeEnd::Unable(_) => Self::Unable,
            _ => Self::Abandoned,
        }
    }
}

impl fmt::Display for ExchangeCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.exchange)?;
        self.to.iter().try_for_each(|to| write!(f, " to {to}"))?;
        self.is.iter().try_for_each(|is| write!(f, ", {}", format!("{is:?}").to_lowercase()))?;
        self.because.iter().try_for_each(|because| write!(f, ", because \"{because}\""))
    }
}

impl fmt::Display for CoinsCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.at_least, self.at_most) {
            (Some(least), Some(most)) => write!(f, "from {least} to {most}"),
            (None, Some(most)) => write!(f, "at most {most}"),
            (least, None) => write!(f, "at least {}", least.unwrap_or(0)),
        }
    }
}

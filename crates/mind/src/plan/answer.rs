//! Deciding whether to accept an exchange.

use serde::{Deserialize, Serialize};
use townsfolk_core::NpcId;
use townsfolk_planner::{Beliefs, Condition};

use super::{Dealing, PlannerView};
use crate::rules::{AcceptRule, TaskValue, Words};

/// What one of those who were asked has said to an exchange.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// Who answered.
    pub npc: NpcId,
    /// Whether they accept, which they do if their reasons add up to more than 0.
    pub accepts: bool,
    /// What counted with them, the weightiest first. There are none if the game answered for them.
    pub reasons: Vec<Reason>,
}

/// One thing that counted in an [`Answer`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// Content's words for it, such as `is frightened`. They are empty for a rule that has none.
    pub because: String,
    /// It is positive for a reason to accept, and negative for a reason to refuse.
    pub weight: f32,
}

impl Answer {
    /// An answer that the game gives for `npc`.
    #[doc(hidden)]
    pub fn given(npc: NpcId, accepts: bool) -> Self {
        Self { npc, accepts, reasons: Vec::new() }
    }

    /// The weightiest of the reasons that are on the side of their answer, and have words.
    pub fn chief_reason(&self) -> Option<&str> {
        let mut worded = self.reasons.iter().filter(|it| !it.because.is_empty());
        worded.find(|it| (it.weight > 0.0) == self.accepts).map(|it| it.because.as_str())
    }
}

impl PlannerView<'_> {
    /// What they would answer to `proposal`.
    pub(crate) fn answer(&mut self, proposal: &Dealing) -> Answer {
        let (variables, me) = (proposal.variables(), TaskValue::Person(self.me.id));
        let script = self.mind.at.rules.exchanges.get(&proposal.exchange);
        let is_theirs = |rule: &&AcceptRule| {
            rule.role.is_none_or(|role| variables.get(usize::from(role)) == Some(&me))
        };
        let rules = script.into_iter().flat_map(|script| &script.rules).filter(is_theirs);
        let mut reasons = Vec::from_iter(rules.filter_map(|rule| self.reason(rule, &variables)));
        let accepts = reasons.iter().map(|it| it.weight).sum::<f32>() > 0.0;
        reasons.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        Answer { npc: self.me.id, accepts, reasons }
    }

    /// What `rule` counts for, if it counts for anything.
    fn reason(&mut self, rule: &AcceptRule, variables: &[TaskValue]) -> Option<Reason> {
        let mut holds = |Condition { test, expected }: &Condition<Words>| {
            test.bind(variables).is_some_and(|args| self.holds(test.word, &args) == *expected)
        };
        if !rule.when.iter().all(&mut holds) {
            return None;
        }
        let factor = match &rule.by {
            Some(by) => {
                self.measure(by.word, &self.mind.at.resolve(self.me, &by.bind(variables)?)?)?
            }
            None => 1.0,
        };
        let weight = Some(rule.weight * factor).filter(|weight| *weight != 0.0)?;
        Some(Reason { because: rule.because.clone(), weight })
    }
}

//! The variables that a plan rests on, as the character believes them.

use townsfolk_core::{GameTime, Known, Subject, VarHolder, VarValue};
use townsfolk_memory::Source;
use townsfolk_planner::{Call, Ending, Term};

use super::Explainer;
use crate::choose::Motive;
use crate::rules::{TaskValue, Test, Words};

/// What a character believes one variable to be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Premise {
    /// Whose variable it is.
    pub holder: VarHolder,
    /// What content calls it.
    pub var: String,
    /// Its value, as they believe it.
    pub value: VarValue,
    /// How they came to believe that, and how long ago. There is none if they have no memory of it: everyone knows
    /// it, or it is their own, or they take it to have its default.
    pub learnt: Option<(Source, GameTime)>,
}

impl Explainer<'_> {
    /// The variables that are asked about by the tasks under way, the motive behind them, and the deed in hand.
    pub(super) fn premises(&self) -> Vec<Premise> {
        let (rules, mut premises) = (self.mind.at.rules, Vec::new());
        let mut add = |test: &Call<Test, Words>, variables: &[TaskValue]| {
            for pair in test
                .args
                .windows(2)
                .filter(|pair| matches!(pair[0], Term::Constant(TaskValue::Var(_))))
            {
                let pair = Call::<_, Words> { word: (), args: pair.to_vec() }.bind(variables);
                let premise = pair.and_then(|pair| self.premise(&pair));
                premises.extend(premise.filter(|premise| !premises.contains(premise)));
            }
        };
        if let Some(Motive::Role(role, target, number)) = self.goals.motive() {
            let action =
                rules.affect.role(role).and_then(|def| def.actions.get(usize::from(number)));
            let target = Vec::from_iter(self.mind.target(target));
            let conditions = action
                .and_then(|action| rules.means_def(action.means))
                .into_iter()
                .flat_map(|it| &it.when);
            conditions.for_each(|condition| add(&condition.test, &target));
        }
        for (task, running, variables) in self.plan.steps().frames() {
            let Some(task) = rules.domain.task(task) else { continue };
            if let Ending::Until(condition) | Ending::While(condition) = &task.ending {
                add(&condition.test, variables);
            }
            // An earlier method was passed over for a reason too. What it picked is not known, so its holder may not be.
            for (number, method) in (0..=running).zip(&task.methods) {
                let variables =
                    if number == running || method.pick.is_none() { variables } else { &[] };
                method
                    .conditions
                    .iter()
                    .chain(&method.keep)
                    .for_each(|it| add(&it.test, variables));
            }
        }
        if let Some((deed, args)) = self.mind.at.view.doing.and_then(|action| action.deed()) {
            let args = Vec::from_iter(
                args.iter().filter_map(|value| TaskValue::of(value, Default::default())),
            );
            rules
                .scripts
                .get(&deed)
                .into_iter()
                .flat_map(|it| &it.when)
                .for_each(|it| add(&it.test, &args));
        }
        premises
    }

    fn premise(&self, pair: &[TaskValue]) -> Option<Premise> {
        let at = self.mind.at;
        let (holder, var) = at.variable(&at.resolve(self.me, pair)?)?;
        let def = at.catalog.var(var).filter(|def| def.known != Known::ByNoOne)?;
        let is_of_var = |to: Subject| {
            to.property().and_then(|it| it.level()).is_some_and(|(own, _)| own == var)
        };
        let stored = holder
            .subject()
            .and_then(|it| self.mind.memory.associations_among(at.now, it, is_of_var).next());
        let value = def.value(self.mind.level(holder, var)?)?;
        Some(Premise {
            holder,
            var: def.key.clone(),
            value,
            learnt: stored.map(|it| (it.source, it.age)),
        })
    }
}

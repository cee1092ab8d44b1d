use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::Meter;

use crate::explain::{MethodPosition, NoteLog};
use crate::{Act, Beliefs, Condition, Domain, Finding, Method, Values, Vocabulary};

/// What one call of the planner works with: the domain, the character's beliefs, the notes and the count of work.
pub(crate) struct PlanContext<'a, W: Vocabulary, B> {
    pub(crate) domain: &'a Domain<W>,
    pub(crate) beliefs: &'a mut B,
    pub(crate) log: &'a mut NoteLog<W>,
    pub(crate) work: &'a mut WorkCount,
}

/// The work done since the last action was handed out.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WorkCount {
    /// Units for work whose size was known only afterwards. They are paid before any more is done.
    pub(crate) owed: u32,
    pub(crate) moves: u16,
    pub(crate) met_limit: bool,
}

/// The answers that a method may not take.
pub(crate) struct ExcludedAnswers<'a, W: Vocabulary> {
    /// Methods of the same task, each with what it picked.
    pub(crate) tried: [&'a [(u16, Values<W>)]; 2],
    /// The answer that the method is running with. Only better ones count.
    pub(crate) running: Option<&'a [W::Value]>,
}

impl<W: Vocabulary, B: Beliefs<W>> PlanContext<'_, W, B> {
    /// Whether `condition` is expected to hold after `planned`.
    pub(crate) fn is_met(
        &mut self,
        condition: &Condition<W>,
        variables: &[W::Value],
        planned: &[Act<W>],
    ) -> bool {
        let test = condition.test.word;
        condition.test.bind(variables).is_some_and(|args| match planned {
            [] => self.beliefs.holds(test, &args) == condition.expected,
            _ => self.beliefs.holds_after(planned, test, &args) == condition.expected,
        })
    }

    /// Whether all of `conditions` are expected to hold after `planned`. The first that does not is noted.
    pub(crate) fn are_met(
        &mut self,
        position: MethodPosition,
        conditions: &[Condition<W>],
        variables: &[W::Value],
        planned: &[Act<W>],
    ) -> bool {
        let unmet = conditions.iter().find(|it| !self.is_met(it, variables, planned));
        if let Some(Condition { test, expected }) = unmet {
            self.log.write(position, || Finding::Unmet {
                test: test.word,
                args: test.bind(variables).unwrap_or_default(),
                expected: *expected,
            });
        }
        unmet.is_none()
    }

    pub(crate) fn can_begin(
        &mut self,
        position: MethodPosition,
        method: &Method<W>,
        variables: &[W::Value],
        planned: &[Act<W>],
    ) -> bool {
        self.are_met(position, &method.conditions, variables, planned)
            && self.are_met(position, &method.keep, variables, planned)
    }

    /// The variables to begin `method` with, from its best answer that meets its conditions and is not in `excluded`.
    pub(crate) fn choose(
        &mut self,
        position: MethodPosition,
        method: &Method<W>,
        args: &[W::Value],
        excluded: ExcludedAnswers<'_, W>,
        planned: &[Act<W>],
    ) -> Option<Values<W>> {
        let tried =
            excluded.tried.into_iter().flatten().filter(|(number, _)| *number == position.method);
        // A running answer that is preempted has not failed, so it does not count against the method's tries.
        let tries = method.pick.as_ref().map_or(1, |pick| usize::from(pick.tries))
            + usize::from(excluded.running.is_some());
        if tried.clone().count() >= tries {
            self.log.write(position, || Finding::Tried);
            return None;
        }
        let mut answers = SmallVec::new();
        match &method.pick {
            Some(pick) => {
                let (query, args) = (pick.query.word, pick.query.bind(args)?);
                match planned {
                    [] => self.beliefs.answers(query, &args, &mut answers),
                    _ => self.beliefs.answers_after(planned, query, &args, &mut answers),
                }
            }
            None => answers.push(SmallVec::new()),
        }
        let mut fresh = answers
            .iter()
            .take_while(|answer| excluded.running != Some(answer))
            .filter(|answer| !tried.clone().any(|(_, old)| old == *answer))
            .peekable();
        if fresh.peek().is_none() && excluded.running.is_none() {
            self.log.write(position, || Finding::NoAnswer);
        }
        fresh
            .map(|answer| args.iter().chain(answer).copied().collect::<Values<W>>())
            .find(|variables| self.can_begin(position, method, variables, planned))
    }

    pub(crate) fn meet_limit(&mut self, position: MethodPosition) {
        self.work.met_limit = true;
        self.log.write(position, || Finding::Limit);
    }
}

impl WorkCount {
    pub(crate) fn owe(&mut self, units: usize) {
        self.owed = self.owed.saturating_add(units.try_into().unwrap_or(u32::MAX));
    }

    /// Pays as much as it can of what is owed, and then `units` for the next move. Returns true if both were paid
    /// in full.
    pub(crate) fn pay(&mut self, meter: &mut Meter, units: u32) -> bool {
        let part = self.owed.min(meter.left());
        if meter.pay(part) {
            self.owed -= part;
        }
        self.owed == 0 && meter.pay(units)
    }
}

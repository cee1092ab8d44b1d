use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::Meter;

use crate::explain::{Notebook, Site};
use crate::{Act, Beliefs, Condition, Domain, Finding, Method, Values, Vocabulary};

/// Puts a domain's questions to a character's beliefs, for the length of one call.
pub(crate) struct Inquiry<'a, W: Vocabulary, B> {
    pub(crate) domain: &'a Domain<W>,
    pub(crate) beliefs: &'a mut B,
    pub(crate) notebook: &'a mut Notebook<W>,
    pub(crate) tally: &'a mut Tally,
}

/// What the work since the last action has come to.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// Units for work whose size was known only afterwards. They are paid before any more is done.
    pub(crate) owed: u32,
    pub(crate) moves: u16,
    pub(crate) met_limit: bool,
}

/// The answers that a method may not take.
pub(crate) struct Spent<'a, W: Vocabulary> {
    /// Methods of the same task, each with what it picked.
    pub(crate) tried: [&'a [(u16, Values<W>)]; 2],
    /// The answer that the method is running with. Only better ones count.
    pub(crate) running: Option<&'a [W::Value]>,
}

impl<W: Vocabulary, B: Beliefs<W>> Inquiry<'_, W, B> {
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

    /// The same for several, noting the first that does not.
    pub(crate) fn are_met(
        &mut self,
        site: Site,
        conditions: &[Condition<W>],
        variables: &[W::Value],
        planned: &[Act<W>],
    ) -> bool {
        let unmet = conditions.iter().find(|it| !self.is_met(it, variables, planned));
        if let Some(Condition { test, expected }) = unmet {
            self.notebook.write(site, || Finding::Unmet {
                test: test.word,
                args: test.bind(variables).unwrap_or_default(),
                expected: *expected,
            });
        }
        unmet.is_none()
    }

    pub(crate) fn can_begin(
        &mut self,
        site: Site,
        method: &Method<W>,
        variables: &[W::Value],
        planned: &[Act<W>],
    ) -> bool {
        self.are_met(site, &method.conditions, variables, planned)
            && self.are_met(site, &method.keep, variables, planned)
    }

    /// The variables to begin `method` with, if it applies in some way that is not `spent`.
    pub(crate) fn choose(
        &mut self,
        site: Site,
        method: &Method<W>,
        args: &[W::Value],
        spent: Spent<'_, W>,
        planned: &[Act<W>],
    ) -> Option<Values<W>> {
        let tried = spent.tried.into_iter().flatten().filter(|(number, _)| *number == site.method);
        // An answer that gives way is handed its try back.
        let tries = method.pick.as_ref().map_or(1, |pick| usize::from(pick.tries))
            + usize::from(spent.running.is_some());
        if tried.clone().count() >= tries {
            self.notebook.write(site, || Finding::Tried);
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
            .take_while(|answer| spent.running != Some(answer))
            .filter(|answer| !tried.clone().any(|(_, old)| old == *answer))
            .peekable();
        if fresh.peek().is_none() && spent.running.is_none() {
            self.notebook.write(site, || Finding::NoAnswer);
        }
        fresh
            .map(|answer| args.iter().chain(answer).copied().collect::<Values<W>>())
            .find(|variables| self.can_begin(site, method, variables, planned))
    }

    pub(crate) fn meet_limit(&mut self, site: Site) {
        self.tally.met_limit = true;
        self.notebook.write(site, || Finding::Limit);
    }
}

impl Tally {
    pub(crate) fn owe(&mut self, units: usize) {
        self.owed = self.owed.saturating_add(units.try_into().unwrap_or(u32::MAX));
    }

    /// Pays what it can of the debt and then, if that is cleared, `units` for the next move.
    pub(crate) fn pay(&mut self, meter: &mut Meter, units: u32) -> bool {
        let part = self.owed.min(meter.left());
        if meter.pay(part) {
            self.owed -= part;
        }
        self.owed == 0 && meter.pay(units)
    }
}

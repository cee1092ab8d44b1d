//! The events that a plan is about, and whom the character suspects of each.

use townsfolk_core::{EventId, GameTime};
use townsfolk_memory::Recollection;

use super::Explainer;
use crate::rules::{Query, TaskValue};
use crate::rumour;

impl Explainer<'_> {
    /// The events that the plan names, and those for which it has picked someone with `suspects(kind)`.
    pub(super) fn events(&self) -> Vec<EventId> {
        let mut events =
            Vec::from_iter(self.plan.steps().values().filter_map(|it| it.subject()?.event()));
        for (task, method, variables) in self.plan.steps().frames() {
            let method = self
                .mind
                .at
                .rules
                .domain
                .task(task)
                .and_then(|it| it.methods.get(usize::from(method)));
            let query = method.and_then(|it| it.pick.as_ref()).map(|pick| &pick.query);
            let query =
                query.filter(|it| matches!(it.word, Query::Suspects | Query::SuspectsSince));
            if let Some(&[TaskValue::Kind(kind), ..]) =
                query.and_then(|it| it.bind(variables)).as_deref()
            {
                let believed = rumour::believed_parts(self.mind, kind, GameTime::LIMIT);
                let theirs = believed.filter(|(part, ..)| {
                    part.doer.map(TaskValue::Person).as_ref() == variables.last()
                });
                events.extend(theirs.map(|(_, held, _)| held.id.event).max());
            }
        }
        events.sort_unstable();
        events.dedup();
        events
    }

    /// Their memory of the account that their belief in `event` mostly rests on.
    pub(super) fn chief_account(&self, event: EventId) -> Option<Recollection> {
        let findings = rumour::findings(self.mind, event);
        findings.min_by_key(|(part, ..)| part.doer.is_none()).map(|(_, held, _)| held.memory)
    }
}

//! The tests and queries about particular events.

use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part};

use super::PlannerView;
use crate::rules::{Query, TaskValue, Test};
use crate::rumour::{self, HeldAccount};

const EVER: GameTime = GameTime::millis(u64::MAX);

impl PlannerView<'_> {
    /// Whether `test` is believed to hold. Its `args` have been resolved.
    pub(super) fn holds_of_events(&self, test: Test, args: &[TaskValue]) -> bool {
        use TaskValue::{Event, Kind, Person, Time};
        let mind = self.mind;
        let of_kind = |kind, within| rumour::believed_parts(mind, kind, within).map(|it| it.0);
        let findings = |event| rumour::findings(mind, event);
        match (test, args) {
            (Test::KnowsOf, &[Kind(kind)]) => of_kind(kind, EVER).next().is_some(),
            (Test::KnowsOfLately, &[Kind(kind), Time(within)]) => {
                of_kind(kind, within).next().is_some()
            }
            (Test::Blames, &[Person(who), Kind(kind)]) => {
                of_kind(kind, EVER).any(|part| part.doer == Some(who))
            }
            (Test::KnowsOfEvent, &[Event(event)]) => self.parts(event).next().is_some(),
            (Test::IsEventOfKind, &[Event(event), Kind(kind)]) => {
                self.parts(event).any(|part| mind.at.catalog.concepts.is_a(part.kind, kind))
            }
            (Test::BlamesFor, &[Person(who), Event(event)]) => {
                self.parts(event).any(|part| part.doer == Some(who))
            }
            (Test::VictimOf, &[Person(who), Event(event)]) => {
                self.parts(event).any(|part| part.victim == Some(who))
            }
            (Test::Witnessed, &[Event(event)]) => findings(event)
                .any(|(part, held, _)| part.doer.is_some() && held.origin().is_none()),
            (Test::KeepsSecret, &[Event(event)]) => {
                findings(event).any(|(_, held, _)| held.is_withheld(mind))
            }
            (Test::Saw, &[Event(event)]) => HeldAccount::of_event(mind, event).any(|held| {
                held.origin().is_none() && !held.is_own_lie() && !held.account.retracts
            }),
            (Test::SelfDefence, &[Event(event)]) => {
                self.parts(event).any(|part| rumour::is_self_defence(mind, event, part))
            }
            (Test::KnowsSecretOf, &[Person(who)]) => !self.secrets_of(who).is_empty(),
            _ => false,
        }
    }

    /// The answers to a query about events, the best first. Its `args` have been resolved.
    pub(super) fn answers_of_events(&self, query: Query, args: &[TaskValue]) -> Vec<TaskValue> {
        use TaskValue::{Event, Kind, Person, Place, Time};
        let mut answers: Vec<TaskValue> = match (query, args) {
            (Query::Events, &[Kind(kind)]) => self.events(kind, EVER, |_, _| true),
            (Query::EventsSince, &[Kind(kind), Time(within)]) => {
                self.events(kind, within, |_, _| true)
            }
            (Query::SecretsOf, &[Person(who)]) => self.secrets_of(who),
            (Query::Doer, &[Event(event)]) => {
                self.parts(event).filter_map(|part| part.doer.map(Person)).collect()
            }
            (Query::Victim, &[Event(event)]) => {
                self.parts(event).filter_map(|part| part.victim.map(Person)).collect()
            }
            (Query::Scene, &[Event(event)]) => {
                self.parts(event).filter_map(|part| part.place.map(Place)).collect()
            }
            (Query::Sources, &[Event(event)]) => HeldAccount::of_event(self.mind, event)
                .filter_map(|it| it.origin().map(Person))
                .collect(),
            (Query::SuspectsOf, &[Event(event)]) => {
                let suspects = self.mind.suspects_of(event).into_iter();
                suspects.filter(|it| it.suspicion > 0.0).map(|it| Person(it.who)).collect()
            }
            (Query::LastSeen, &[Person(who)]) => {
                Vec::from_iter(self.mind.last_sighting(who).map(|it| Place(it.place)))
            }
            _ => Vec::new(),
        };
        answers.dedup();
        answers
    }

    fn parts(&self, event: EventId) -> impl Iterator<Item = Part> {
        rumour::findings(self.mind, event).map(|(part, ..)| part)
    }

    /// What they believe that `who` would want hidden, and have not heard as common talk.
    fn secrets_of(&self, who: NpcId) -> Vec<TaskValue> {
        self.events(Concept::EVENT, EVER, |part, held| {
            let is_private = held.origin().is_none() || held.memory.secret || held.account.confided;
            is_private && self.mind.is_secret_of(part, who)
        })
    }

    /// The events of a `kind`, no older than `within`, that have a part which is `wanted`. The latest comes first.
    fn events(
        &self,
        kind: Concept,
        within: GameTime,
        wanted: impl Fn(&Part, &HeldAccount<'_>) -> bool,
    ) -> Vec<TaskValue> {
        let believed = rumour::believed_parts(self.mind, kind, within);
        let wanted = believed.filter(|(part, held, _)| wanted(part, held));
        let mut events = Vec::from_iter(
            wanted.map(|(part, held, _)| (part.age(self.mind.at.now), held.id.event)),
        );
        events.sort_unstable();
        events.into_iter().map(|(_, event)| TaskValue::Event(event)).collect()
    }
}

//! Comparisons, and the tests about feelings, the time, company, promises and the way.

use townsfolk_core::{Known, Subject, VarHolder, VarId};
use townsfolk_planner::{Beliefs, Condition, Values};
use townsfolk_social::TieKind;

use super::PlannerView;
use crate::Situation;
use crate::rules::{DeedScript, Measure, TaskValue, Test, Words};

/// How much of an emotion counts as feeling it.
const FELT: f32 = 0.25;

impl PlannerView<'_> {
    /// Whether `test` is believed to hold. Its `args` have been resolved.
    pub(super) fn holds_in_mind(&self, test: Test, args: &[TaskValue]) -> bool {
        use TaskValue::{Emotion, Group, Kind, Person, Place, Thing, Time};
        let (mind, at) = (self.mind, self.mind.at);
        let promises = self.dealings.promises();
        match (test, args) {
            (Test::Compare(comparison), _) => {
                comparison.holds(args, |measure, args| self.measure(measure, args))
            }
            (Test::Same, [one, other]) => one.argument() == other.argument(),
            (Test::HoldsThing, &[Thing(id, _)]) => {
                at.view.carried.iter().any(|thing| thing.id == id)
            }
            (Test::SeesThing, &[Thing(id, _)]) => at.view.things.iter().any(|thing| thing.id == id),
            (Test::IsA, &[Thing(_, own), Kind(kind)]) => at.catalog.concepts.is_a(own, kind),
            (Test::Feels, &[Emotion(emotion)]) => {
                self.affect.mood(&at.rules.affect, at.now, emotion) >= FELT
            }
            (Test::Between, &[Time(from), Time(to)]) => at.now.time_of_day().is_between(from, to),
            (Test::Alone, []) => at.view.people.is_empty(),
            (Test::AloneWith, &[Person(who)]) => at.view.people == [who],
            (Test::Proposed, _) => self.dealings.has_proposed(at.now, mind.me, args),
            (Test::Agreed, _) => self.dealings.has_agreed(at.now, args),
            (Test::Owes, &[Person(who)]) => {
                promises.iter().any(|it| it.asker == mind.me && it.other() == Some(who))
            }
            (Test::OwedBy, &[Person(who)]) => {
                promises.iter().any(|it| it.asker == who && who != mind.me)
            }
            (Test::BelievesDead, &[Person(who)]) => mind.mourns(who),
            (Test::MemberOf, &[Person(who), Group(group)]) => {
                self.believed_tie(who.into(), TieKind::MEMBER, group.into()) > 0.0
            }
            (Test::Closed, &[Place(place)]) => mind.is_closed(place),
            (Test::Open, &[Place(place)]) => !mind.is_closed(place) && at.is_within_hours(place),
            (Test::CanReach, &[Place(place)]) => mind.can_reach(place),
            (Test::NextTo, &[Place(place)]) => {
                at.travel_times.are_neighbours(at.view.here.id, place)
            }
            _ => self.holds_of_events(test, args),
        }
    }

    /// What they believe `measure` to be. Its `args` have been resolved.
    pub(crate) fn measure(&self, measure: Measure, args: &[TaskValue]) -> Option<f32> {
        use TaskValue::{Emotion, Event, Kind, Need, Number, Person, Tie, Trait};
        let (mind, at) = (self.mind, self.mind.at);
        let (defs, calendar, today) =
            (&at.rules.affect, &at.catalog.calendar, at.now.as_days() as i64);
        Some(match (measure, args) {
            (Measure::Given, &[Number(number)]) => number,
            (Measure::Var, _) => {
                at.variable(args).and_then(|(holder, var)| mind.level(holder, var))?
            }
            (Measure::Mood, &[Emotion(emotion)]) => self.affect.mood(defs, at.now, emotion),
            (Measure::Need, &[Need(need)]) => self.affect.need(defs, at.now, need),
            (Measure::Trait, &[Trait(id)]) => self.affect.trait_level(defs, id),
            (Measure::Coins, []) => at.view.coins as f32,
            (Measure::Count, &[Kind(kind)]) => {
                at.carried(kind).map(|thing| f32::from(thing.count)).sum()
            }
            (Measure::Regard, &[Person(who)]) => mind.regard(who),
            (Measure::DreadOfPerson | Measure::DreadOfPlace, [cue]) => self.dread(cue.subject()?),
            (Measure::Tie, &[Person(to), Tie(kind)]) => {
                self.believed_tie(mind.me.into(), kind, to.into())
            }
            (Measure::BelievedTie, &[Person(from), Tie(kind), Person(to)]) => {
                self.believed_tie(from.into(), kind, to.into())
            }
            (Measure::Clock, []) => (at.now.time_of_day().as_seconds() / 60) as f32,
            (Measure::Weekday, []) => calendar.weekday(today) as f32,
            (Measure::Season, []) => calendar.season(today).0 as f32,
            (Measure::Day, []) => calendar.date(at.now).day as f32,
            (Measure::Year, []) => calendar.date(at.now).year as f32,
            (Measure::Suspicion, &[Person(who), Event(event)]) => mind
                .suspects_of(event)
                .iter()
                .find(|it| it.who == who)
                .map_or(0.0, |it| it.suspicion),
            (Measure::HoursUnseen, &[Person(who)]) => {
                mind.unseen_for(who).as_seconds() as f32 / 3_600.0
            }
            (Measure::Promises, []) => {
                self.dealings.promises().iter().filter(|it| it.asker == mind.me).count() as f32
            }
            _ => return None,
        })
    }

    /// The first of a deed's conditions that they believe does not hold for these `args`, with its own arguments.
    pub(super) fn unmet<'s>(
        &mut self,
        script: &'s DeedScript,
        args: &[TaskValue],
    ) -> Option<(&'s Condition<Words>, Values<Words>)> {
        script.when.iter().find_map(|condition| {
            let args = condition.test.bind(args).unwrap_or_default();
            let is_met = self.is_left_to_ruling(condition, &args)
                || self.holds(condition.test.word, &args) == condition.expected;
            (!is_met).then_some((condition, args))
        })
    }

    /// Whether only trying the deed will show if `condition` holds. A glance can miss someone who is here, and
    /// some variables they have no way of knowing.
    pub(super) fn is_left_to_ruling(
        &self,
        condition: &Condition<Words>,
        args: &[TaskValue],
    ) -> bool {
        let at = self.mind.at;
        let is_hidden = |pair: &[TaskValue]| {
            let Some((holder, var)) = at.resolve(self.me, pair).and_then(|pair| at.variable(&pair))
            else {
                return false;
            };
            let is_own = holder == self.me.id.into()
                || at.view.carried.iter().any(|thing| holder == thing.id.into());
            at.catalog.var(var).is_some_and(|def| {
                def.known == Known::ByNoOne || def.known == Known::ByHolder && !is_own
            })
        };
        matches!(condition.test.word, Test::Sees | Test::SeesThing) && condition.expected
            || args.windows(2).any(is_hidden)
    }

    /// The weight of a tie: their own if it is theirs, and otherwise as they believe it.
    fn believed_tie(&self, from: Subject, kind: TieKind, to: Subject) -> f32 {
        let (circle, at) = (self.mind.circle, self.mind.at.tie_context());
        if from == self.me.id.into() {
            return circle.weight(at, kind, to);
        }
        circle
            .beliefs(at, Some(from), Some(kind))
            .find(|claim| claim.tie.to == to)
            .map_or(0.0, |claim| claim.tie.weight)
    }
}

impl Situation<'_> {
    /// The holder and the variable that resolved `args` begin with.
    pub fn variable(&self, args: &[TaskValue]) -> Option<(VarHolder, VarId)> {
        let &[TaskValue::Var(var), holder, ..] = args else { return None };
        Some((VarHolder::under(holder.subject()?, self.catalog.var(var)?.of)?, var))
    }
}

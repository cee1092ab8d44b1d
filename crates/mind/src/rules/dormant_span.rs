//! A character who is dormant is taken to have kept to their routine.

use townsfolk_core::{Calendar, GameTime, PlaceId};
use townsfolk_planner::{Step, TaskId, Term};

use super::{Identity, MindRules, TaskValue, Timetable};

/// The time for which one character has been dormant.
#[derive(Clone, Copy, Debug)]
pub struct DormantSpan<'a> {
    /// How characters behave.
    pub rules: &'a MindRules,
    /// The week and the year.
    pub calendar: &'a Calendar,
    /// The world's seed.
    pub seed: u64,
    /// Whose it is.
    pub who: Identity,
    /// When it began.
    pub since: GameTime,
    /// The time.
    pub now: GameTime,
}

/// How many levels of subtasks are searched for where a goal is pursued.
const DEPTH: u8 = 2;

impl<'a> DormantSpan<'a> {
    /// The name of the task that their routine has them at.
    pub fn goal(self) -> Option<&'a str> {
        let timetable = self.timetable()?;
        Some(
            &self.rules.domain.task(timetable.slot(timetable.number_at(self.now))?.goal.task)?.name,
        )
    }

    /// Where they are, if they were `left` somewhere: still there until the routine moves on, and then
    /// at home or at work. No one changes settlement while dormant.
    pub fn place(self, left: PlaceId) -> PlaceId {
        let slot = self
            .timetable()
            .filter(|_| self.has_moved_on())
            .and_then(|timetable| timetable.slot(timetable.number_at(self.now)));
        let assumed = slot.map(|slot| {
            let given = slot.goal.args.iter().find_map(|value| self.haunt(*value));
            given.or_else(|| self.haunt_in(slot.goal.task, DEPTH)).unwrap_or(self.who.home)
        });
        assumed.filter(|place| place.settlement() == left.settlement()).unwrap_or(left)
    }

    /// Whether their routine has reached another slot since they went dormant.
    pub(crate) fn has_moved_on(self) -> bool {
        self.timetable().is_some_and(|timetable| {
            timetable.number_at(self.since) != timetable.number_at(self.now)
        })
    }

    fn timetable(self) -> Option<Timetable<'a>> {
        Timetable::new(self.rules, self.calendar, self.seed, self.who)
    }

    fn haunt(self, value: TaskValue) -> Option<PlaceId> {
        match value {
            TaskValue::Home => Some(self.who.home),
            TaskValue::Work => Some(self.who.work),
            _ => None,
        }
    }

    /// Whichever of home and work `task` names first, or failing that its subtasks do.
    fn haunt_in(self, task: TaskId, depth: u8) -> Option<PlaceId> {
        let mut steps =
            self.rules.domain.task(task)?.methods.iter().flat_map(|method| &method.steps);
        let mut terms = steps.clone().flat_map(|step| match step {
            Step::Act(call) => call.args.as_slice(),
            Step::Task(call) => &call.args,
            Step::Achieve(call) => &call.args,
            _ => &[],
        });
        let named = terms.find_map(|term| {
            if let Term::Constant(value) = term { self.haunt(*value) } else { None }
        });
        named.or_else(|| {
            steps.find_map(|step| {
                if let Step::Task(call) = step {
                    self.haunt_in(call.word, depth.checked_sub(1)?)
                } else {
                    None
                }
            })
        })
    }
}

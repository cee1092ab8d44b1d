//! A character who is dormant is taken to have kept to their routine.

use townsfolk_core::{Catalog, Concept, GameTime, PlaceId, Subject};
use townsfolk_planner::{Step, TaskId, Term};

use crate::routine::Timetable;
use crate::{Identity, Mind, Rules, Value};

/// One character's time away.
#[derive(Clone, Copy, Debug)]
pub struct Lapse<'a> {
    /// How characters behave.
    pub rules: &'a Rules,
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

impl<'a> Lapse<'a> {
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

    fn has_moved_on(self) -> bool {
        self.timetable().is_some_and(|timetable| {
            timetable.number_at(self.since) != timetable.number_at(self.now)
        })
    }

    fn timetable(self) -> Option<Timetable<'a>> {
        Some(Timetable {
            routine: &self.rules.archetype(self.who.archetype)?.routine,
            seed: self.seed,
            npc: self.who.id,
        })
    }

    fn haunt(self, value: Value) -> Option<PlaceId> {
        match value {
            Value::Home => Some(self.who.home),
            Value::Work => Some(self.who.work),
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

impl Mind {
    /// Their action has been taken from them unfinished, and they will choose it again.
    pub fn break_off(&mut self) {
        self.state.break_off();
    }

    /// Brings them to the end of `lapse`, at a cost that does not depend on its length.
    ///
    /// They know their places and neighbours as well as they did, and are as hungry. All else has faded.
    pub fn catch_up(&mut self, lapse: Lapse<'_>, catalog: &Catalog) {
        self.state.heart.keep_up(lapse.now - lapse.since);
        if lapse.now > lapse.since {
            let kinds = (0..=u16::MAX)
                .map(Concept)
                .take_while(|kind| catalog.concepts.get(*kind).is_some());
            let is_everyday = |subject| matches!(subject, Subject::Place(_) | Subject::Npc(_));
            self.memory.keep_up(lapse.since, lapse.now, kinds.map(Subject::from), is_everyday);
        }
        if lapse.has_moved_on() {
            self.start_afresh();
            self.memory.focus([]);
            self.state.watching.clear();
        }
    }

    /// Drops all that they were doing. Their next thought takes up the routine wherever it has got to.
    pub fn start_afresh(&mut self) {
        self.state.start_afresh();
    }
}

use serde::{Deserialize, Serialize};
use townsfolk_core::Meter;

use crate::explain::Site;
use crate::inquiry::Inquiry;
use crate::{Act, Beliefs, Finding, Problem, Search, Status, Values, Vocabulary};

/// A [`Step::Achieve`](crate::Step::Achieve) under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Errand<W: Vocabulary> {
    aim: W::Aim,
    args: Values<W>,
    stage: Stage<W>,
    /// Actions that have failed, and are left out of further plans.
    failed: Vec<Act<W>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
enum Stage<W: Vocabulary> {
    Posing,
    Searching(Box<Search<Act<W>>>),
    Following { steps: Vec<Act<W>>, handed_out: u32 },
}

/// What one move of an errand comes to.
pub(crate) enum Leg<W: Vocabulary> {
    Stay,
    Paused,
    Act(Act<W>),
    Done,
    Failed,
}

/// How many failed actions are planned around before the errand fails too.
const REPAIRS: usize = 3;
/// How many of a problem's actions, requirements and effects are built for one unit.
const BUILT_PER_UNIT: usize = 8;

impl<W: Vocabulary> Errand<W> {
    pub(crate) fn new(aim: W::Aim, args: Values<W>) -> Self {
        Self { aim, args, stage: Stage::Posing, failed: Vec::new() }
    }

    /// The action in hand, and those that are to follow it.
    pub(crate) fn steps_ahead(&self) -> &[Act<W>] {
        let Stage::Following { steps, handed_out } = &self.stage else { return &[] };
        steps.get(handed_out.saturating_sub(1) as usize..).unwrap_or_default()
    }

    /// A search pays its own way.
    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.stage, Stage::Searching(_))
    }

    pub(crate) fn proceed(
        &mut self,
        site: Site,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
        meter: &mut Meter,
    ) -> Leg<W> {
        let next = match &mut self.stage {
            Stage::Posing => self.pose(inquiry).map(|it| Stage::Searching(Search::new(it).into())),
            Stage::Searching(search) => match search.run(meter) {
                Status::Paused => return Leg::Paused,
                Status::Found => Some(Stage::Following {
                    steps: search.steps().cloned().collect(),
                    handed_out: 0,
                }),
                Status::Unsolvable => None,
                Status::Limit(_) => {
                    inquiry.meet_limit(site);
                    return Leg::Failed;
                }
            },
            Stage::Following { steps, handed_out } => {
                let Some(step) = steps.get(*handed_out as usize) else { return Leg::Done };
                *handed_out += 1;
                return Leg::Act(step.clone());
            }
        };
        let Some(next) = next else {
            inquiry.notebook.write(site, || Finding::NoPlan(self.aim));
            return Leg::Failed;
        };
        self.stage = next;
        Leg::Stay
    }

    /// Drops the plan, for another from what is believed by then.
    pub(crate) fn start_over(&mut self) {
        self.stage = Stage::Posing;
    }

    /// The last action failed. False if there is no planning around it.
    pub(crate) fn repair(&mut self) -> bool {
        let Stage::Following { steps, handed_out } = &self.stage else { return false };
        let last = handed_out.checked_sub(1).and_then(|last| steps.get(last as usize));
        self.failed.extend(last.cloned());
        self.start_over();
        self.failed.len() <= REPAIRS
    }

    /// Whether the rest of the plan still reaches the aim. The last action that was handed out may
    /// or may not have taken effect, so either will do.
    pub(crate) fn is_sound(&self, inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>) -> bool {
        let Stage::Following { steps, handed_out } = &self.stage else { return true };
        self.pose(inquiry).is_some_and(|problem| {
            [handed_out.saturating_sub(1), *handed_out]
                .into_iter()
                .filter_map(|from| steps.get(from as usize..))
                .any(|rest| problem.is_solved_by(rest))
        })
    }

    fn pose(&self, inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>) -> Option<Problem<Act<W>>> {
        let mut problem = inquiry.beliefs.pose(self.aim, &self.args)?;
        inquiry.tally.owe(problem.size() / BUILT_PER_UNIT);
        problem.avoid(&self.failed);
        Some(problem)
    }
}

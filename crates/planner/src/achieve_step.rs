use serde::{Deserialize, Serialize};
use townsfolk_core::Meter;

use crate::explain::MethodPosition;
use crate::plan_context::PlanContext;
use crate::{Act, Beliefs, Finding, Problem, Search, Status, Values, Vocabulary};

/// A [`Step::Achieve`](crate::Step::Achieve) under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct AchieveStep<W: Vocabulary> {
    aim: W::Aim,
    args: Values<W>,
    #[serde(rename = "stage")]
    phase: AchievePhase<W>,
    /// Actions that have failed, and are left out of further plans.
    failed: Vec<Act<W>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
enum AchievePhase<W: Vocabulary> {
    Posing,
    Searching(Box<Search<Act<W>>>),
    Following { steps: Vec<Act<W>>, handed_out: u32 },
}

/// The result of one move of an [`AchieveStep`].
pub(crate) enum AchieveMove<W: Vocabulary> {
    Stay,
    Paused,
    Act(Act<W>),
    Done,
    Failed,
}

/// How many failed actions are planned around before the whole step fails.
const REPAIRS: usize = 3;
/// How many of a problem's actions, requirements and effects are built for one unit.
const BUILT_PER_UNIT: usize = 8;

impl<W: Vocabulary> AchieveStep<W> {
    pub(crate) fn new(aim: W::Aim, args: Values<W>) -> Self {
        Self { aim, args, phase: AchievePhase::Posing, failed: Vec::new() }
    }

    pub(crate) fn aim(&self) -> W::Aim {
        self.aim
    }

    /// The action in hand, and those that are to follow it.
    pub(crate) fn steps_ahead(&self) -> &[Act<W>] {
        let AchievePhase::Following { steps, handed_out } = &self.phase else { return &[] };
        steps.get(handed_out.saturating_sub(1) as usize..).unwrap_or_default()
    }

    /// Whether a search is running. The search charges the meter itself, so the move costs nothing more.
    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.phase, AchievePhase::Searching(_))
    }

    pub(crate) fn proceed(
        &mut self,
        position: MethodPosition,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
        meter: &mut Meter,
    ) -> AchieveMove<W> {
        let next = match &mut self.phase {
            AchievePhase::Posing => {
                self.pose(context).map(|it| AchievePhase::Searching(Search::new(it).into()))
            }
            AchievePhase::Searching(search) => match search.run(meter) {
                Status::Paused => return AchieveMove::Paused,
                Status::Found => Some(AchievePhase::Following {
                    steps: search.steps().cloned().collect(),
                    handed_out: 0,
                }),
                Status::Unsolvable => None,
                Status::Limit(_) => {
                    context.meet_limit(position);
                    return AchieveMove::Failed;
                }
            },
            AchievePhase::Following { steps, handed_out } => {
                let Some(step) = steps.get(*handed_out as usize) else { return AchieveMove::Done };
                *handed_out += 1;
                return AchieveMove::Act(step.clone());
            }
        };
        let Some(next) = next else {
            context.log.write(position, || Finding::NoPlan(self.aim));
            return AchieveMove::Failed;
        };
        self.phase = next;
        AchieveMove::Stay
    }

    /// Drops the plan. The next move searches again, from what is believed by then.
    pub(crate) fn start_over(&mut self) {
        self.phase = AchievePhase::Posing;
    }

    /// Records that the last action failed, so that the next search avoids it. Returns false if the step should
    /// fail instead.
    pub(crate) fn repair(&mut self) -> bool {
        let AchievePhase::Following { steps, handed_out } = &self.phase else { return false };
        let last = handed_out.checked_sub(1).and_then(|last| steps.get(last as usize));
        self.failed.extend(last.cloned());
        self.start_over();
        self.failed.len() <= REPAIRS
    }

    /// Whether the rest of the plan still reaches the aim. The last action that was handed out may or may not have
    /// taken effect, so the plan is sound if it works in either case.
    pub(crate) fn is_sound(&self, context: &mut PlanContext<'_, W, impl Beliefs<W>>) -> bool {
        let AchievePhase::Following { steps, handed_out } = &self.phase else { return true };
        self.pose(context).is_some_and(|problem| {
            [handed_out.saturating_sub(1), *handed_out]
                .into_iter()
                .filter_map(|from| steps.get(from as usize..))
                .any(|rest| problem.is_solved_by(rest))
        })
    }

    fn pose(&self, context: &mut PlanContext<'_, W, impl Beliefs<W>>) -> Option<Problem<Act<W>>> {
        let mut problem = context.beliefs.pose(self.aim, &self.args)?;
        context.work.owe(problem.size() / BUILT_PER_UNIT);
        problem.avoid(&self.failed);
        Some(problem)
    }
}

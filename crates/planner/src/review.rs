use serde::{Deserialize, Serialize};
use townsfolk_core::Meter;

use crate::lookahead::{Lookahead, LookaheadStatus};
use crate::plan_context::PlanContext;
use crate::task_frame::TaskFrame;
use crate::{Beliefs, Domain, Plan, Vocabulary};

/// Where [`Plan::review`] got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Review {
    /// The plan stands, and the action in hand goes on.
    Stands,
    /// The plan has changed. Stop the action in hand without failing it, and advance.
    Changed,
    /// The units ran out. Review again to go on, or advance and let it drop.
    Paused,
}

/// How far a review has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct ReviewProgress<W: Vocabulary> {
    depth: u8,
    /// The look ahead for a method that could preempt the one at this depth. It starts once that method's `keep`
    /// conditions have been checked.
    rival: Option<Box<Lookahead<W>>>,
}

impl<W: Vocabulary> Plan<W> {
    /// Checks the running plan against what is believed now, outermost task first. Call it when
    /// beliefs change in the middle of an action. It never hands out an action.
    ///
    /// A method fails if what it must [`keep`](crate::Method::keep) no longer holds. It is replaced
    /// if an earlier method or answer that [`preempts`](crate::Method::preempts) now applies. Steps
    /// that came from a search are searched for again if they no longer reach their aim.
    pub fn review(
        &mut self,
        domain: &Domain<W>,
        beliefs: &mut impl Beliefs<W>,
        meter: &mut Meter,
    ) -> Review {
        let Self { current, work, log, .. } = self;
        let context = &mut PlanContext { domain, beliefs, log, work };
        let mut at = current.reviewing.take().unwrap_or(ReviewProgress { depth: 0, rival: None });
        loop {
            if !context.work.pay(meter, at.rival.as_ref().map_or(1, |look| look.cost())) {
                current.reviewing = Some(at);
                return Review::Paused;
            }
            let depth = usize::from(at.depth);
            let Some(frame) = current.stack.get(depth).filter(|_| depth < Self::DEPTH) else {
                break;
            };
            match at.rival.as_mut().map(|look| look.proceed(frame, context)) {
                None if !frame.is_kept(depth, context) => {
                    current.stack.truncate(depth + 1);
                    current.fail(context.log);
                    return Review::Changed;
                }
                None if can_be_preempted(frame, domain) => {
                    at.rival = Some(Box::new(Lookahead::new(frame, depth)));
                }
                None | Some(LookaheadStatus::Nothing) => {
                    at = ReviewProgress { depth: at.depth + 1, rival: None }
                }
                Some(LookaheadStatus::Looking) => {}
                Some(LookaheadStatus::Found(foreseen_choices)) => {
                    current.drop_foresight();
                    current.foreseen_choices = foreseen_choices;
                    current.stack.truncate(depth + 1);
                    if let Some(choice) = current.foreseen_choices.pop() {
                        current.stack[depth].begin(depth, choice, context.log);
                    }
                    return Review::Changed;
                }
            }
        }
        match current.stack.last_mut().and_then(TaskFrame::achieving) {
            Some(achieving) if !achieving.is_sound(context) => {
                achieving.start_over();
                current.drop_foresight();
                Review::Changed
            }
            _ => Review::Stands,
        }
    }
}

fn can_be_preempted<W: Vocabulary>(frame: &TaskFrame<W>, domain: &Domain<W>) -> bool {
    frame.running().zip(domain.task(frame.task)).is_some_and(|((running, _), task)| {
        task.methods.iter().take(usize::from(running) + 1).any(|method| method.preempts)
    })
}

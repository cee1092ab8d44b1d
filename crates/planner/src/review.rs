use serde::{Deserialize, Serialize};
use townsfolk_core::Meter;

use crate::frame::Frame;
use crate::inquiry::Inquiry;
use crate::lookahead::{Lookahead, Sight};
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
pub(crate) struct Reviewing<W: Vocabulary> {
    depth: u8,
    /// The look for something better at this depth, once the method there is known to be sound.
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
        let Self { course, tally, notebook, .. } = self;
        let inquiry = &mut Inquiry { domain, beliefs, notebook, tally };
        let mut at = course.reviewing.take().unwrap_or(Reviewing { depth: 0, rival: None });
        loop {
            if !inquiry.tally.pay(meter, at.rival.as_ref().map_or(1, |look| look.cost())) {
                course.reviewing = Some(at);
                return Review::Paused;
            }
            let depth = usize::from(at.depth);
            let Some(frame) = course.stack.get(depth).filter(|_| depth < Self::DEPTH) else {
                break;
            };
            match at.rival.as_mut().map(|look| look.proceed(frame, inquiry)) {
                None if !frame.is_kept(depth, inquiry) => {
                    course.stack.truncate(depth + 1);
                    course.fail(inquiry.notebook);
                    return Review::Changed;
                }
                None if can_be_preempted(frame, domain) => {
                    at.rival = Some(Box::new(Lookahead::new(frame, depth)));
                }
                None | Some(Sight::Nothing) => at = Reviewing { depth: at.depth + 1, rival: None },
                Some(Sight::Looking) => {}
                Some(Sight::Found(script)) => {
                    course.turn();
                    course.script = script;
                    course.stack.truncate(depth + 1);
                    if let Some(choice) = course.script.pop() {
                        course.stack[depth].begin(depth, choice, inquiry.notebook);
                    }
                    return Review::Changed;
                }
            }
        }
        match course.stack.last_mut().and_then(Frame::errand) {
            Some(errand) if !errand.is_sound(inquiry) => {
                errand.start_over();
                course.turn();
                Review::Changed
            }
            _ => Review::Stands,
        }
    }
}

fn can_be_preempted<W: Vocabulary>(frame: &Frame<W>, domain: &Domain<W>) -> bool {
    frame.running().zip(domain.task(frame.task)).is_some_and(|((running, _), task)| {
        task.methods.iter().take(usize::from(running) + 1).any(|method| method.preempts)
    })
}

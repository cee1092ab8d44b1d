//! The pleasure of meeting one need weakens every other want.

use townsfolk_affect::AffectState;
use townsfolk_core::GameTime;

use super::options::{Motive, TermLabel, WeighedOptions};
use crate::rules::Instinct;

/// How soon they weigh things up again, when only pleasure has kept a want from winning.
const SECOND_THOUGHT: GameTime = GameTime::minutes(5);

/// Lowers the weight of each candidate that is not for the need being enjoyed, and does not come from fear.
pub(super) fn weaken_other_wants(
    options: &mut WeighedOptions,
    affect: &AffectState,
    now: GameTime,
) {
    let Some((enjoyed, share)) = affect.absorbed_in(now) else { return };
    for candidate in options.candidates.iter_mut().filter(|it| it.weight > 0.0) {
        match candidate.motive {
            Motive::Panic(_) | Motive::Need(_, Some(Instinct::Avoid)) => continue,
            Motive::Need(need, _) if need == enjoyed => continue,
            _ => {}
        }
        if candidate.weight > options.bar && candidate.weight * share <= options.bar {
            options.review_at = options.review_at.into_iter().chain([now + SECOND_THOUGHT]).min();
        }
        candidate.weight *= share;
        candidate.terms.push((TermLabel::Plain("other pleasure leaves"), share));
    }
}

//! What a child makes of the stories that their family tells.

use townsfolk_core::{AccountId, Concept, NpcId};
use townsfolk_memory::{BeliefFlag, Blame, Cause};
use townsfolk_social::TieKind;

use crate::context::ThinkContext;

/// The share of a grudge, or of a debt of gratitude, that passes to a child.
const HANDED_DOWN: f32 = 0.8;

/// Keeps the account `id` for good, and feels for each of its doer's `heirs` much as `teller` does by `cause`.
///
/// It moves `bond`, which never fades, since there will be no fresh wrong to keep it alive.
pub(crate) fn hand_down(
    cx: &mut ThinkContext<'_>,
    id: AccountId,
    teller: NpcId,
    mut cause: Cause,
    heirs: &[NpcId],
) {
    let now = cx.at.now;
    for flag in [BeliefFlag::Permanent(true), BeliefFlag::Exact(true)] {
        cx.memory.mark(now, Concept::EVENT.into(), id.into(), flag);
    }
    cx.note_expiry(id, false);
    (cause.step, cause.teller) = (HANDED_DOWN * cause.step, Some(teller));
    for &heir in heirs {
        (cause.who, cause.blame) =
            (heir, if heir == cause.doer { Blame::Did } else { Blame::Descends });
        // A playmate is a playmate no longer.
        if cause.step < 0.0
            && cx.circle.weight(cx.at.tie_context(), TieKind::LIKES, heir.into()) > 0.0
        {
            cx.circle.set(cx.at.tie_context(), TieKind::LIKES, heir.into(), 0.0);
        }
        cx.circle.nudge(cx.at.tie_context(), TieKind::BOND, heir.into(), cause.step);
        cx.memory.note_cause(now, cause);
    }
}

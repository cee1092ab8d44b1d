//! Talk of who stands how with whom.

use townsfolk_core::{GameTime, NpcId, Subject};
use townsfolk_social::{Claim, Reception, Tie, TieKind};

use crate::ThoughtNote;
use crate::context::ThinkContext;
use crate::perceive::Percept;

/// How strong a dislike a slanderer makes up, and how long they keep it up.
const SLANDER: (f32, GameTime) = (-0.8, GameTime::days(10));

/// Takes in `claim`. If it is about their own tie, they tell the teller how things really stand.
pub(crate) fn hear_claim(cx: &mut ThinkContext<'_>, claim: Claim) {
    let (at, manners, me) = (cx.at.tie_context(), &cx.at.rules.manners, Subject::from(cx.me.id));
    let (heard, Tie { from, kind, to, weight, .. }) = (cx.circle.hear(at, claim), claim.tie);
    cx.note(ThoughtNote::Told { claim, reception: heard.reception });
    if let Some(liar) = heard.liar {
        cx.move_ties(&manners.lie, liar);
        cx.note(ThoughtNote::CaughtOut { liar, by: claim.tie });
    }

    let warmth = weight * at.kinds().warmth(kind) * heard.force;
    let is_news = matches!(heard.reception, Reception::Adopted | Reception::Overturned);
    match claim.teller {
        Some(teller) if from == me => {
            let correction = cx.circle.word_on(at, from, kind, to);
            tell(cx, teller, correction);
        }
        // They warm to someone who is said to like them.
        _ if is_news && to == me => {
            cx.circle.nudge(at, TieKind::LIKES, from, manners.reciprocity * warmth)
        }
        // They warm to someone who feels as they do about a third party.
        _ if is_news && claim.is_first_hand() => {
            let step = manners.common_ground * warmth * cx.circle.regard(at, to);
            cx.circle.nudge(at, TieKind::LIKES, from, step);
        }
        _ => {}
    }
}

/// Starts putting it about that `who` cannot abide `whom`. False if those are one person.
pub(crate) fn slander(cx: &mut ThinkContext<'_>, who: NpcId, whom: NpcId) -> bool {
    let (weight, lasts) = SLANDER;
    if who != whom {
        cx.circle.lie(
            cx.at.tie_context(),
            Tie::new(who, TieKind::LIKES, whom, weight),
            cx.at.now + lasts,
        );
    }
    who != whom
}

/// Tells `listener` of one tie that they have or know of, if any comes to mind.
pub(crate) fn mention_a_tie(cx: &mut ThinkContext<'_>, listener: NpcId) {
    let claim = cx.circle.small_talk(cx.at.tie_context(), listener, &mut cx.rng);
    tell(cx, listener, claim);
}

fn tell(cx: &mut ThinkContext<'_>, listener: NpcId, claim: Option<Claim>) {
    if let Some(claim) = claim.filter(|claim| !cx.mind().is_forbidden_topic(claim.tie)) {
        cx.thought.said.push((listener, Percept::Claim(claim.told_by(cx.me.id))));
    }
}

//! What a character keeps to themselves and for whose sake, and what they make of a secret that has got out.

use townsfolk_core::{AccountId, Concept, EventId, NpcId, Part};
use townsfolk_memory::{Account, BeliefFlag, Blame, Cause};

use townsfolk_social::TieKind;

use super::HeldAccount;
use crate::MindView;
use crate::context::ThinkContext;
use crate::view::FRIEND;

/// The regard at which they will not give someone away.
const LOYAL: f32 = 0.5;

impl HeldAccount<'_> {
    /// Whether they keep it to themselves: as a secret, as a confidence, or for the sake of someone in it.
    ///
    /// Only the first is stored. The others follow from their ties, so a friend who falls out with someone starts to talk.
    pub(crate) fn is_withheld(&self, mind: MindView<'_>) -> bool {
        let confider = self.account.tellers.last().filter(|_| self.account.confided);
        // A player decides for themselves whom to be loyal to.
        let is_for_telling = self.is_own_lie() || self.account.retracts || mind.at.view.is_player;
        self.memory.secret
            || !is_for_telling
                && (confider.is_some_and(|who| mind.regard(*who) > -FRIEND)
                    || self.as_told(mind).iter().any(|part| mind.would_shield(part)))
    }
}

impl MindView<'_> {
    /// Whether `who` would want `part` hidden.
    pub(crate) fn is_secret_of(self, part: &Part, who: NpcId) -> bool {
        self.at.rules.keepers(part, self.at.catalog).any(|keeper| keeper == who)
    }

    /// Whether `part` is a wrong, of the sort that whoever did it would want hidden.
    pub(crate) fn is_anyones_secret(self, part: &Part) -> bool {
        let mut owned = *part;
        owned.doer = Some(self.me);
        self.is_secret_of(&owned, self.me)
    }

    /// Whether `part` is about someone whom they must not speak of, or would hurt someone who is dearer to them than its victim.
    pub(crate) fn would_shield(self, part: &Part) -> bool {
        let mut others =
            [part.doer, part.victim].into_iter().flatten().filter(|who| *who != self.me);
        let wronged = part.victim.filter(|victim| !self.is_secret_of(part, *victim));
        let is_dear = |who: NpcId| {
            let (regard, bond) = (self.regard(who), |to: NpcId| {
                self.circle.weight(self.at.tie_context(), TieKind::BOND, to.into())
            });
            // Devotion outlasts a spell of liking someone less.
            let is_devoted = |victim| victim != self.me && bond(who) >= LOYAL + bond(victim);
            regard >= LOYAL
                && wronged.is_none_or(|victim| regard > self.sympathy(victim) || is_devoted(victim))
        };
        others.any(|who| !self.may_speak_of(who) || self.is_secret_of(part, who) && is_dear(who))
    }

    /// Whether they would warn `listener`, as a friend, that `account` gives away a secret of the listener's own.
    pub(super) fn would_warn(self, listener: NpcId, account: &Account) -> bool {
        betrayer(self, listener, account).is_some_and(|who| who != self.me)
            && self.regard(listener) >= FRIEND
    }
}

/// Who gave away `owner`'s secret, if `account` is of one and shows that. It is whoever the owner told, or else a partner in it.
fn betrayer(mind: MindView<'_>, owner: NpcId, account: &Account) -> Option<NpcId> {
    let suspect = match account.tellers.iter().position(|teller| *teller == owner) {
        Some(position) => *account.tellers.get(position + 1)?,
        None => *account.tellers.first().filter(|first| {
            let is_partner = |part: &Part| [part.doer, part.victim].contains(&Some(**first));
            account.parts.iter().any(|part| is_partner(part) && mind.is_secret_of(part, **first))
        })?,
    };
    let is_secret = account.parts.iter().any(|part| mind.is_secret_of(part, owner));
    (is_secret && !account.retracts).then_some(suspect)
}

/// Holds it against whoever gave them away, if `account` shows that a secret of theirs has got out.
pub(super) fn notice_betrayal(cx: &mut ThinkContext<'_>, account: &Account) {
    let (mind, event) = (cx.mind(), account.event);
    // Someone who speaks of it to their face has not shown that they told anyone else.
    let betrayer = betrayer(mind, mind.me, account).filter(|who| {
        account.tellers.last() != Some(who)
            && cx.memory.cause(*who, Blame::Betrayed, event).is_none()
            && HeldAccount::of_event(mind, event)
                .any(|it| it.memory.secret && it.origin().is_none())
    });
    if let Some((who, part)) = betrayer.zip(account.parts.first()) {
        let step = cx.move_ties(&cx.at.rules.manners.betrayal, who);
        cx.memory.note_cause(cx.at.now, Cause::new(who, Blame::Betrayed, step, event, part));
    }
}

/// Keeps all that they know of `event` secret from now on, or stops doing so.
pub(crate) fn set_secret(cx: &mut ThinkContext<'_>, event: EventId, is_secret: bool) {
    let held: Vec<AccountId> =
        HeldAccount::of_event(cx.mind(), event).map(|held| held.id).collect();
    for id in held {
        cx.memory.mark(cx.at.now, Concept::EVENT.into(), id.into(), BeliefFlag::Secret(is_secret));
    }
}

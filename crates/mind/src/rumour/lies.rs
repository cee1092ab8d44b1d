//! Making an account up, and taking one back. Either then spreads as any gossip does.

use std::cmp::Reverse;

use townsfolk_core::{AccountId, Concept, EventId, NpcId, Parts};
use townsfolk_memory::{Account, Source};

use super::{HeldAccount, findings, set_secret};
use crate::context::ThinkContext;

/// Makes up that `event` went as `parts` say, to tell in place of whatever they know of it.
pub(crate) fn lie(cx: &mut ThinkContext<'_>, event: EventId, parts: Parts) {
    hush(cx, event, |held| held.is_own_lie() || held.account.retracts && held.origin().is_none());
    let story = Account { invented: true, ..Account::own(event, parts, cx.at.now) };
    cx.thought.accounts.push((cx.me.id, story, Source::Invented));
}

/// Starts telling what they believe of `event`, but with `scapegoat` as the doer of their own
/// parts in it, or else of its first. False if they believe nothing of it.
pub(crate) fn frame(cx: &mut ThinkContext<'_>, event: EventId, scapegoat: NpcId) -> bool {
    let mut parts: Parts = findings(cx.mind(), event).map(|(part, ..)| part).collect();
    let me = Some(cx.me.id);
    let is_guilty = parts.iter().any(|part| part.doer == me);
    for (position, part) in parts.iter_mut().enumerate() {
        if part.doer == me || position == 0 && !is_guilty {
            part.doer = Some(scapegoat);
        }
    }
    let has_a_story = !parts.is_empty();
    if has_a_story {
        lie(cx, event, parts);
    }
    has_a_story
}

/// Makes up that `who` did their latest secret deed. False if they have no such deed, if they already
/// have a lie about it, or if `who` was its victim.
pub(crate) fn blame(cx: &mut ThinkContext<'_>, who: NpcId) -> bool {
    let mind = cx.mind();
    let is_own_secret = |held: &HeldAccount<'_>| {
        held.memory.secret && held.origin().is_none() && held.account.accuses(mind.me)
    };
    let latest = HeldAccount::all(mind)
        .filter(is_own_secret)
        .max_by_key(|held| Reverse(held.account.age(mind.at.now)));
    let has_no_lie = |held: &HeldAccount<'_>| {
        HeldAccount::of_event(mind, held.id.event).all(|other| !other.is_own_lie())
    };
    let Some(HeldAccount { account, .. }) = latest.filter(has_no_lie) else { return false };
    let (event, is_victim) =
        (account.event, account.parts.iter().any(|part| part.victim == Some(who)));
    !is_victim && frame(cx, event, who)
}

/// Takes back what they have said of `event`. False if they can have said nothing of it.
pub(crate) fn retract(cx: &mut ThinkContext<'_>, event: EventId) -> bool {
    let open = HeldAccount::of_event(cx.mind(), event).filter(|held| !held.memory.secret);
    let said = open.max_by_key(|held| (held.is_own_lie(), held.origin().is_none()));
    let Some(parts) = said.map(|held| held.as_told(cx.mind())) else { return false };
    hush(cx, event, |held| held.is_own_lie());
    let retraction = Account { retracts: true, ..Account::own(event, parts, cx.at.now) };
    cx.thought.accounts.push((cx.me.id, retraction, Source::Seen));
    true
}

/// Takes back their latest lie. False if they have none.
pub(crate) fn confess(cx: &mut ThinkContext<'_>) -> bool {
    let lies = HeldAccount::all(cx.mind()).filter(HeldAccount::is_own_lie);
    let latest = lies.max_by_key(|held| held.account.dated).map(|held| held.id.event);
    latest.is_some_and(|event| retract(cx, event))
}

/// Forgets the accounts of `event` that are `dropped`, and keeps the rest secret.
fn hush(cx: &mut ThinkContext<'_>, event: EventId, dropped: impl Fn(&HeldAccount<'_>) -> bool) {
    forget(cx, event, dropped);
    set_secret(cx, event, true);
}

/// Forgets the accounts of `event` that are `dropped`.
pub(super) fn forget(
    cx: &mut ThinkContext<'_>,
    event: EventId,
    dropped: impl Fn(&HeldAccount<'_>) -> bool,
) {
    let ids: Vec<AccountId> =
        HeldAccount::of_event(cx.mind(), event).filter(dropped).map(|held| held.id).collect();
    for id in ids {
        cx.memory.refute(cx.at.now, Concept::EVENT.into(), id.into());
        cx.note_expiry(id, false);
    }
}

//! Accounts coming in, and accounts going out.

use super::stories::{FreshStories, STALE, striking};
use std::cmp::Reverse;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{AccountId, Concept, EventId, NpcId, Part, Rng};
use townsfolk_memory::{Account, BeliefFlag, Blame, Cause, Link, Opinion, Source, Strength};

use super::assessment::Assessment;
use super::verdict::{PartVerdict, findings};
use super::{HeldAccount, lies, mourning, secrets};
use crate::context::ThinkContext;
use crate::feel::Feelings;
use crate::{MindView, ThoughtNote};

/// What a character has lately told to whom, so that they do not repeat themselves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tellings {
    /// Oldest first, and at most [`TELLINGS`].
    told: Vec<(NpcId, AccountId)>,
    fresh: FreshStories,
}

/// The most accounts of one event that are worth keeping apart.
const VERSIONS: usize = 6;
/// How many tellings are kept in mind.
const TELLINGS: usize = 32;
/// How much each recent telling of a story counts against telling it again.
const BOREDOM: f32 = 0.5;
/// The share of an event's impact that it has at second hand.
const HEARSAY: f32 = 0.7;
/// Emotion makes a memory last longer. The strongest feeling closes this much of the gap between the
/// event's impact and 1, so an impact of 0.6 becomes 0.8.
const POIGNANCY: f32 = 0.5;
/// The most tellers that an account can have, and still show someone up as a liar.
const DIRECT: usize = 3;

/// Takes in the account `id`, which has come from `source`, in passing or `on_purpose`. False if it was no news to them.
///
/// They remember it, and then feel and move their ties by the difference that it makes to what they believe.
pub(crate) fn learn(
    feelings: &mut Feelings,
    cx: &mut ThinkContext<'_>,
    id: AccountId,
    source: Source,
    on_purpose: bool,
) -> bool {
    let is_animal = cx.archetype().is_some_and(|archetype| archetype.animal);
    let is_hearsay = matches!(source, Source::Told(_));
    let account = cx.at.accounts.get(id).filter(|_| !is_animal);
    account.filter(|_| is_hearsay).into_iter().for_each(|it| secrets::notice_betrayal(cx, it));
    let news = account.filter(|account| !is_hearsay || is_news(cx.mind(), account, on_purpose));
    if let Some(account) = news {
        cx.make_room_for_account();
        let (known_liar, before) = (liar(cx.mind(), account), Assessment::of(cx.mind(), account));
        remember(cx, id, account, source, 0.0);
        let (liar, mut after) = (liar(cx.mind(), account), Assessment::of(cx.mind(), account));
        let felt = after.appraise(&before, feelings, cx);
        if felt > 0.0 {
            remember(cx, id, account, source, felt);
        }
        after.move_ties(before, cx);
        for part in account.parts.iter().filter(|part| cx.at.rules.is_fatal(part.kind)) {
            match part.victim {
                // They may be mourning still, long after forgetting the story.
                Some(victim) if account.disproves => mourning::reprieve(cx, victim),
                Some(victim) if is_hearsay && victim == cx.me.id => {
                    mourning::disprove_death(cx, victim)
                }
                _ => {}
            }
        }
        cx.note(ThoughtNote::Learnt { event: id.event, source });
        if let Some((liar, part)) =
            liar.filter(|liar| known_liar != Some(*liar)).zip(account.parts.first())
        {
            cx.circle.distrust(cx.at.tie_context(), liar);
            let step = cx.move_ties(&cx.at.rules.manners.lie, liar);
            cx.memory.note_cause(cx.at.now, Cause::new(liar, Blame::Lied, step, id.event, part));
            cx.note(ThoughtNote::Exposed { liar, event: id.event });
        }
    }
    cx.note_expiry(id, true);
    news.is_some()
}

/// Whether `account` tells them anything new. The same rumour by another route does not, even if it
/// has changed on the way, unless its first teller now tells it `on_purpose`, as a witness does.
pub(crate) fn is_news(mind: MindView<'_>, account: &Account, on_purpose: bool) -> bool {
    let is_first_hand = on_purpose && account.tellers.len() == 1;
    let held = || HeldAccount::of_event(mind, account.event).map(|held| held.account);
    let says_no_less = |other: &Account| {
        let covers = |part: &Part| {
            other.part(part.number).is_some_and(|known| known.doer.is_some() || part.doer.is_none())
        };
        (other.tellers.first() == account.tellers.first() || account.disproves)
            && other.disproves == account.disproves
            && other.retracts == account.retracts
            && (other.age(mind.at.now) <= account.age(mind.at.now) || account.disproves)
            && !(is_first_hand && other.tellers.len() > 1)
            && account.parts.iter().all(covers)
    };
    let is_novel = |part: &Part| {
        held().all(|other| other.part(part.number).is_none_or(|known| known.doer != part.doer))
    };
    !account.tellers.contains(&mind.me)
        && !held().any(says_no_less)
        && (account.retracts || account.parts.iter().any(is_novel) || held().count() < VERSIONS)
}

/// Writes the memory of `account`. The more that was `felt` about it, the longer the memory lasts.
fn remember(
    cx: &mut ThinkContext<'_>,
    id: AccountId,
    account: &Account,
    source: Source,
    felt: f32,
) {
    let (mind, now, me) = (cx.mind(), cx.at.now, Some(cx.me.id));
    let liking = |who: Option<NpcId>| who.map_or(0.0, |who| mind.sympathy(who));
    let victim = account.parts.iter().find_map(|part| part.victim);
    let usual = account
        .parts
        .first()
        .map_or(0.0, |part| cx.at.catalog.concepts.presence(part.kind).opinion);
    let opinion = usual * (1.0 + 0.5 * liking(victim))
        + 0.25 * liking(account.parts.iter().find_map(|part| part.doer));

    let force = if matches!(source, Source::Told(_)) { HEARSAY } else { 1.0 };
    let impact = striking(mind, account) * force + if victim == me { 0.1 } else { 0.0 };
    let impact = impact + (1.0 - impact) * POIGNANCY * felt;
    let is_own_secret = account.tellers.is_empty()
        && account.parts.iter().any(|part| mind.is_secret_of(part, mind.me));
    let is_meant_for_telling =
        source == Source::Invented || account.retracts && account.tellers.is_empty();
    let secret = !is_meant_for_telling
        && (is_own_secret || HeldAccount::of_event(mind, id.event).any(|held| held.memory.secret));

    let strength = Strength::Fading(cx.memory.params().scale + if force < 1.0 { 1.0 } else { 3.0 });
    let link = Link::new(Concept::EVENT, id).opinion(Opinion::Is(opinion));
    cx.memory.impress(now, link, source, strength, impact);
    cx.memory.mark(now, Concept::EVENT.into(), id.into(), BeliefFlag::Secret(secret));
}

/// Whom their accounts of the event show to have lied about a part of `account`.
fn liar(mind: MindView<'_>, account: &Account) -> Option<NpcId> {
    lying_culprit(mind, account).or_else(|| bearer_of_false_news(mind, account))
}

/// Whoever started a story of a death that has since been disproved.
fn bearer_of_false_news(mind: MindView<'_>, account: &Account) -> Option<NpcId> {
    let death = account.parts.iter().find(|part| mind.at.rules.is_fatal(part.kind))?;
    let held = || {
        HeldAccount::of_event(mind, account.event)
            .filter(|it| it.account.part(death.number).is_some())
    };
    held().find(|it| it.account.disproves)?;
    held().filter(|it| !it.account.retracts).filter_map(|it| it.origin()).min()
}

/// Whoever is believed to have done a shameful part of `account`, if they also started a story that
/// another did. It takes a fairly direct account, since long chains garble who did what, and one
/// whose doer they still remember.
fn lying_culprit(mind: MindView<'_>, account: &Account) -> Option<NpcId> {
    account.parts.iter().filter(|part| is_shameful(mind, part)).find_map(|part| {
        let PartVerdict { accounts, doer, .. } = PartVerdict::new(mind, account.event, part.number);
        let is_direct = accounts.first()?.0.account.tellers.len() <= DIRECT;
        let blames_another = |held: &HeldAccount<'_>| {
            held.origin() == doer
                && held.account.doer(part.number).is_some_and(|named| Some(named) != doer)
        };
        doer.filter(|doer| {
            is_direct
                && *doer != mind.me
                && accounts.iter().any(|(held, _)| blames_another(held))
                && findings(mind, account.event)
                    .any(|(it, ..)| it.number == part.number && it.doer == Some(*doer))
        })
    })
}

fn is_shameful(mind: MindView<'_>, part: &Part) -> bool {
    mind.at.catalog.concepts.presence(part.kind).opinion < 0.0
}

impl Tellings {
    /// Whether they have lately told `listener` of `event`.
    pub(crate) fn has_told(&self, listener: NpcId, event: EventId) -> bool {
        self.told.iter().any(|(who, id)| (*who, id.event) == (listener, event))
    }

    /// Keeps the account `id`, which they have just taken in, ready for telling.
    pub(crate) fn note_story(&mut self, mind: MindView<'_>, id: AccountId) {
        if let Some(account) = mind.at.accounts.get(id) {
            self.fresh.offer(mind, id, account);
        }
    }

    /// Tells `listener` the best news that they are not known to have, if there is any.
    pub(crate) fn gossip(&mut self, cx: &mut ThinkContext<'_>, listener: NpcId) {
        let (mind, rng) = cx.mind_and_rng();
        if let Some((id, account)) = self.best_news(mind, rng, listener) {
            self.pass_on(cx, listener, id, account);
        }
    }

    /// The story that is most worth telling to `listener`, and the account that they would get of it.
    fn best_news(
        &mut self,
        mind: MindView<'_>,
        rng: &mut Rng,
        listener: NpcId,
    ) -> Option<(AccountId, Account)> {
        let mut ranked = SmallVec::<[(f32, AccountId); 32]>::new();
        for story in self.fresh.current(mind) {
            let worth = story.worth(mind, listener) * (0.5 + rng.random::<f32>());
            if worth > STALE {
                // A story grows dull with telling, or one disaster would crowd out all else for weeks.
                let tellings = self.told.iter().filter(|(_, id)| id.event == story.id.event);
                ranked.push((worth / (1.0 + tellings.count() as f32 * BOREDOM), story.id));
            }
        }
        ranked.retain(|(worth, _)| *worth > STALE);
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let mut untold = ranked.into_iter().filter(|(_, id)| !self.told.contains(&(listener, *id)));
        untold.find_map(|(_, id)| Some((id, told_to(mind, id, listener)?)))
    }

    /// Tells `listener` what they would of `event`, stale or not. False if that is nothing.
    pub(crate) fn tell_of(
        &mut self,
        cx: &mut ThinkContext<'_>,
        listener: NpcId,
        event: EventId,
    ) -> bool {
        let mind = cx.mind();
        let open = HeldAccount::of_event(mind, event).filter(|held| would_tell(mind, held));
        let best = open.max_by_key(|held| {
            (held.is_own_lie(), held.account.retracts, Reverse(held.account.tellers.len()))
        });
        let Some((id, account)) = best.map(|held| (held.id, retold(mind, &held))) else {
            return false;
        };
        self.pass_on(cx, listener, id, account);
        true
    }

    /// Tells `listener` what they really believe of `event`, even if it is a secret. False if they believe nothing of it.
    ///
    /// Unless that is `in_confidence`, they stop keeping it, and drop any lie that they were telling about it.
    pub(crate) fn disclose(
        &mut self,
        cx: &mut ThinkContext<'_>,
        listener: NpcId,
        event: EventId,
        in_confidence: bool,
    ) -> bool {
        let mind = cx.mind();
        let chief = findings(mind, event).min_by_key(|(part, ..)| part.doer.is_none());
        let Some((id, account)) = chief.map(|(_, held, _)| (held.id, retold(mind, &held))) else {
            return false;
        };
        if !in_confidence {
            lies::forget(cx, event, |held| held.is_own_lie());
            secrets::set_secret(cx, event, false);
        }
        self.pass_on(cx, listener, id, Account { confided: in_confidence, ..account });
        true
    }

    /// Gives `listener` the `account` that comes of retelling `id`. Telling it also refreshes the teller's memory.
    fn pass_on(
        &mut self,
        cx: &mut ThinkContext<'_>,
        listener: NpcId,
        id: AccountId,
        account: Account,
    ) {
        cx.thought.accounts.push((listener, account, Source::Told(cx.me.id)));
        if self.told.len() >= TELLINGS {
            self.told.remove(0);
        }
        self.told.push((listener, id));
        cx.memory.rehearse(cx.at.now, Concept::EVENT.into(), id.into(), 0.5);
        cx.note_expiry(id, false);
    }
}

/// Whether they would pass `held` on: they do not withhold it, and they believe it or mean to deceive.
pub(crate) fn would_tell(mind: MindView<'_>, held: &HeldAccount<'_>) -> bool {
    let is_believed = |part: &Part| {
        let verdict = PartVerdict::new(mind, held.id.event, part.number);
        verdict.accounts.iter().any(|(other, _)| other.id == held.id)
            && part.doer.is_none_or(|doer| verdict.doer == Some(doer))
    };
    !held.is_withheld(mind)
        && (held.is_own_lie()
            || held.account.retracts
            || held.account.parts.iter().all(is_believed))
}

/// The account that `listener` would get of the story `id`, if it is one to tell them.
fn told_to(mind: MindView<'_>, id: AccountId, listener: NpcId) -> Option<Account> {
    let account = mind.at.accounts.get(id)?;
    let is_warning = mind.would_warn(listener, account);
    if account.tellers.contains(&listener) && !is_warning {
        return None;
    }
    let held = HeldAccount::get(mind, id)?;
    let told = retold(mind, &held);
    // No one is told to their face what they are said to have done.
    let is_gossip = || !told.accuses(listener) && would_tell(mind, &held);
    (is_warning && !held.memory.secret || is_gossip()).then_some(told)
}

/// The account that a listener gets when they tell `held`.
fn retold(mind: MindView<'_>, held: &HeldAccount<'_>) -> Account {
    Account { parts: held.as_told(mind), ..held.account.clone() }.told_by(mind.me)
}

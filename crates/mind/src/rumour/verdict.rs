//! From the accounts that a character holds of an event, to what they believe happened.

use smallvec::SmallVec;

use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part, ThingId};
use townsfolk_memory::{Account, Recollection, Source};

use super::HeldAccount;
use crate::MindView;

use crate::view::clarity;

/// A character's accounts of one event.
type Versions<'a> = SmallVec<[HeldAccount<'a>; 8]>;

/// What a character makes of one part of an event, all their accounts of it considered.
pub(super) struct PartVerdict<'a> {
    /// The accounts that still count, each with its weight, the most believed first.
    pub(super) accounts: SmallVec<[(HeldAccount<'a>, f32); 8]>,
    pub(super) doer: Option<NpcId>,
    pub(super) certainty: f32,
}

/// What a character believes about an event, all their accounts of it considered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Belief {
    /// Which event.
    pub event: EventId,
    /// What they believe happened, as it comes back to them now. Empty if it has been taken back.
    pub parts: Vec<Part>,
    /// How sure they are, from 0 to 1: of who did it if they believe that they know, else of the rest.
    pub certainty: f32,
    /// How they came by the account that weighs most with them.
    pub source: Source,
    /// Whom that account passed through, from its first teller to its last.
    pub tellers: Vec<NpcId>,
    /// What they think of it, from -1 to 1.
    pub opinion: f32,
    /// Whether it is a secret of theirs.
    pub secret: bool,
    /// Whether they keep it to themselves just now, as a secret, as a confidence or out of loyalty.
    pub withheld: bool,
}

/// The most that anyone's word can weigh, so that one's own eyes weigh more.
const BEST_WORD: f32 = 0.95;
/// What each teller after the first leaves of an account's weight.
const RETELLING: f32 = 0.9;
/// What is left of an accusation by someone who is accused themselves.
const INTERESTED: f32 = 0.5;
/// How long someone stays a suspect.
const LATELY: GameTime = GameTime::days(2);

impl<'a> PartVerdict<'a> {
    /// The verdict on the part of `event` with this `number`.
    ///
    /// It goes by the accounts as they were taken in, so forgetting a name does not revive a story that was
    /// rejected. `doer` may therefore be someone whom they have forgotten: speak and act on [`findings`].
    pub(super) fn new(mind: MindView<'a>, event: EventId, number: u8) -> Self {
        Self::of(mind, &Versions::from_iter(HeldAccount::of_event(mind, event)), number)
    }

    /// The same, from all the `versions` of the event that they hold.
    fn of(mind: MindView<'a>, versions: &[HeldAccount<'a>], number: u8) -> Self {
        let all = Versions::from_iter(versions.iter().copied().filter(|held| !held.is_own_lie()));
        let named = |held: &HeldAccount<'_>| held.account.doer(number);
        let is_disproved =
            all.iter().any(|it| it.account.disproves && it.account.part(number).is_some());
        let is_withdrawn = |held: &HeldAccount<'_>| {
            let takes_back = |other: &HeldAccount<'_>| {
                other.account.retracts
                    && !other.account.disproves
                    && other.origin() == held.origin()
                    && other.account.dated >= held.account.dated
            };
            is_disproved
                || held.account.retracts
                || held.origin().is_some() && all.iter().any(takes_back)
        };
        let standing =
            || all.iter().filter(|held| held.account.part(number).is_some() && !is_withdrawn(held));
        let weigh = |held: &HeldAccount<'a>| {
            let interest = match held.origin() {
                // No one needs telling what they did themselves.
                Some(_) if named(held) == Some(mind.me) => 0.0,
                origin @ Some(_)
                    if named(held) != origin && standing().any(|other| named(other) == origin) =>
                {
                    INTERESTED
                }
                _ => 1.0,
            };
            (*held, credence(mind, held.account) * interest)
        };
        let mut accounts: SmallVec<[(HeldAccount<'a>, f32); 8]> = standing().map(weigh).collect();
        accounts.sort_by(|a, b| b.1.total_cmp(&a.1));

        // Independent witnesses add up. One rumour by two routes has one origin, and counts once.
        let support = |doer: Option<NpcId>| {
            let mut origins = SmallVec::<[Option<NpcId>; 8]>::new();
            let mut doubt = 1.0;
            for (held, weight) in
                accounts.iter().filter(|(held, _)| doer.is_none() || named(held) == doer)
            {
                if !origins.contains(&held.origin()) {
                    origins.push(held.origin());
                    doubt *= 1.0 - weight;
                }
            }
            (doer, 1.0 - doubt)
        };
        let accused = accounts
            .iter()
            .rev()
            .filter_map(|(held, _)| named(held))
            .map(|doer| support(Some(doer)));
        let likeliest =
            accused.filter(|(_, certainty)| *certainty > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        let (doer, certainty) = likeliest.unwrap_or_else(|| support(None));
        accounts.sort_by_key(|(held, _)| named(held) != doer);
        Self { accounts, doer, certainty }
    }
}

/// An account is as good as the less trusted of its first and last tellers, and less with each retelling.
fn credence(mind: MindView<'_>, account: &Account) -> f32 {
    let trust =
        |who: &NpcId| mind.circle.credence(mind.at.tie_context(), Some(*who)).min(BEST_WORD);
    let retold = account.tellers.iter().skip(1).map(|_| RETELLING).product::<f32>();
    let trusted = match account.tellers.first().zip(account.tellers.last()) {
        None => 1.0,
        Some((first, last)) if first == last => trust(first),
        Some((first, last)) => trust(first).min(trust(last)),
    };
    trusted * retold
}

/// Each part of `event` that they believe in, in order and as it comes back to them, with the account that
/// it mostly rests on and how sure of it they are.
pub(crate) fn findings(
    mind: MindView<'_>,
    event: EventId,
) -> impl Iterator<Item = (Part, HeldAccount<'_>, f32)> {
    findings_in(mind, HeldAccount::of_event(mind, event).collect())
}

fn findings_in<'a>(
    mind: MindView<'a>,
    versions: Versions<'a>,
) -> impl Iterator<Item = (Part, HeldAccount<'a>, f32)> {
    let parts = versions.iter().flat_map(|held| &held.account.parts);
    let mut numbers: SmallVec<[u8; 16]> = parts.map(|part| part.number).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().filter_map(move |number| {
        let PartVerdict { accounts, doer, certainty } = PartVerdict::of(mind, &versions, number);
        let (chief, _) = *accounts.first()?;
        let mut part = chief.recalled(mind).into_iter().find(|part| part.number == number)?;
        part.doer = part.doer.filter(|_| doer.is_some());
        let mut victims = accounts.iter().filter_map(|(held, _)| held.account.part(number)?.victim);
        part.victim = victims.find(|who| mind.at.roster.contains(*who));
        Some((part, chief, certainty * clarity(chief.memory.strength.value())))
    })
}

/// Who is believed to have done something of this `kind` `within` so long, or else lately, and how surely. Secrets
/// are left out, since to act on a secret would give it away.
pub(crate) fn suspects(
    mind: MindView<'_>,
    kind: Concept,
    within: Option<GameTime>,
) -> impl Iterator<Item = (NpcId, f32)> {
    let open = believed_parts(mind, kind, within.unwrap_or(LATELY))
        .filter(move |(_, chief, _)| !chief.is_withheld(mind));
    open.filter_map(move |(part, _, certainty)| {
        Some((part.doer.filter(|who| *who != mind.me)?, certainty))
    })
}

/// Their [`findings`] of this `kind`, among the events that come to mind and are of no longer ago than `within`.
pub(crate) fn believed_parts(
    mind: MindView<'_>,
    kind: Concept,
    within: GameTime,
) -> impl Iterator<Item = (Part, HeldAccount<'_>, f32)> {
    let is_of_kind = move |part: &Part| {
        part.age(mind.at.now) < within && mind.at.catalog.concepts.is_a(part.kind, kind)
    };
    let fits = move |account: &Account| account.parts.iter().any(is_of_kind);
    let fitting = mind.at.accounts.in_mind().filter(|(_, account)| fits(account));
    let mut events = SmallVec::<[EventId; 32]>::from_iter(fitting.map(|(id, _)| id.event));
    events.dedup();
    // One pass through memory finds every version of them all.
    let ids = events.into_iter().flat_map(|event| mind.at.accounts.ids_of(event));
    let held = Versions::from_iter(HeldAccount::among(mind, ids));
    let believed = (0..held.len()).filter_map(move |position| {
        let HeldAccount { id, account, .. } = held[position];
        let versions = held.iter().copied().filter(|it| it.id.event == id.event);
        fits(account).then(|| findings_in(mind, versions.collect()))
    });
    let believed = believed.flatten();
    believed.filter(move |(part, ..)| is_of_kind(part))
}

impl MindView<'_> {
    /// What they believe about `event`, if they hold any account of it but their own lies.
    pub fn belief(self, event: EventId) -> Option<Belief> {
        let findings = Vec::from_iter(findings(self, event));
        let chief = findings.iter().find(|(part, ..)| part.doer.is_some()).or(findings.first());
        let retraction = || {
            let held = HeldAccount::of_event(self, event).find(|held| held.account.retracts)?;
            Some((held, credence(self, held.account)))
        };
        let (held, certainty) =
            chief.map(|(_, held, certainty)| (*held, *certainty)).or_else(retraction)?;
        let (Recollection { source, opinion, secret, .. }, withheld) =
            (held.memory, held.is_withheld(self));
        let parts = findings.into_iter().map(|(part, ..)| part).collect();
        let tellers = held.account.tellers.to_vec();
        Some(Belief { event, parts, certainty, source, tellers, opinion, secret, withheld })
    }

    /// Whether they believe that `bearer` came by `thing`, which is of this `kind`, by a wrong.
    pub fn takes_for_loot(self, bearer: NpcId, thing: ThingId, kind: Concept) -> bool {
        let is_loot = |part: &Part| match part.thing {
            Some(taken) if !self.at.catalog.concepts.goods(kind).bulk => taken == thing,
            _ => {
                part.victim == Some(self.me)
                    && part.object.is_some_and(|it| self.at.catalog.concepts.is_a(kind, it))
            }
        };
        let mut believed = believed_parts(self, Concept::EVENT, GameTime::LIMIT);
        believed.any(|(part, ..)| {
            part.doer == Some(bearer) && self.is_secret_of(&part, bearer) && is_loot(&part)
        })
    }

    /// The latest event of this `kind` that they would speak of.
    pub fn latest_news_of(self, kind: Concept) -> Option<EventId> {
        let is_of_kind = |part: &Part| self.at.catalog.concepts.is_a(part.kind, kind);
        let held = HeldAccount::telling_of(self, is_of_kind);
        held.filter(|held| super::would_tell(self, held)).map(|held| held.id.event).max()
    }
}

impl Belief {
    /// Who they believe did the first part that they know the doer of.
    pub fn doer(&self) -> Option<NpcId> {
        self.parts.iter().find_map(|part| part.doer)
    }
}

//! From the accounts that a character holds of an event, to what they believe happened, and what that does to them.

use smallvec::SmallVec;
use townsfolk_affect::Incident;
use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part};
use townsfolk_memory::{Account, Recollection, Source};
use townsfolk_social::TieKind;

use super::HeldAccount;
use crate::MindView;
use crate::context::ThinkContext;
use crate::feel::{Feelings, with_affect_context};
use crate::view::clarity;

/// What a character makes of one part of an event, all their accounts of it considered.
pub(super) struct PartVerdict<'a> {
    /// The accounts that still count, each with its weight, the most believed first.
    pub(super) accounts: SmallVec<[(HeldAccount<'a>, f32); 8]>,
    pub(super) doer: Option<NpcId>,
    certainty: f32,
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
    /// Whether they keep it to themselves.
    pub secret: bool,
}

/// All that their verdicts on an event call for, at one moment.
///
/// Each new account moves ties by the difference that it makes to this. So a rumour that is heard twice
/// counts once, and someone who is cleared gets back what they lost.
#[derive(Default)]
pub(super) struct Assessment {
    believed: SmallVec<[BelievedPart; 1]>,
    /// How far each tie to each doer should have moved.
    steps: SmallVec<[((NpcId, TieKind), f32); 4]>,
    /// Those whom they take for dead.
    dead: SmallVec<[NpcId; 1]>,
}

#[derive(Clone, Copy)]
struct BelievedPart {
    incident: Incident,
    certainty: f32,
    age: GameTime,
}

/// The most that anyone's word can weigh, so that one's own eyes weigh more.
const BEST_WORD: f32 = 0.95;
/// What each teller after the first leaves of an account's weight.
const RETELLING: f32 = 0.9;
/// What is left of an accusation by someone who is accused themselves.
const INTERESTED: f32 = 0.5;
/// How long someone stays a suspect.
const LATELY: GameTime = GameTime::days(2);
/// How sure of a death one must be to mourn.
const CONVINCED: f32 = 0.3;
/// The least that a death is mourned, even that of someone who meant nothing.
const LEAST_GRIEF: f32 = 0.01;
/// News of this age is felt half as much.
const HALF_FELT: GameTime = GameTime::days(3);

impl<'a> PartVerdict<'a> {
    /// The verdict on the part of `event` with this `number`.
    ///
    /// It goes by the accounts as they were taken in, so forgetting a name does not revive a story that was
    /// rejected. `doer` may therefore be someone whom they have forgotten: speak and act on [`findings`].
    pub(super) fn new(mind: MindView<'a>, event: EventId, number: u8) -> Self {
        let all: SmallVec<[HeldAccount<'a>; 8]> =
            HeldAccount::of_event(mind, event).filter(|held| !held.is_own_lie()).collect();
        let named = |held: &HeldAccount<'_>| held.account.doer(number);
        let is_withdrawn = |held: &HeldAccount<'_>| {
            let takes_back = |other: &HeldAccount<'_>| {
                other.account.retracts
                    && other.origin() == held.origin()
                    && other.account.dated >= held.account.dated
            };
            held.account.retracts || held.origin().is_some() && all.iter().any(takes_back)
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
    let parts = HeldAccount::of_event(mind, event).flat_map(|held| &held.account.parts);
    let mut numbers: SmallVec<[u8; 16]> = parts.map(|part| part.number).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().filter_map(move |number| {
        let PartVerdict { accounts, doer, certainty } = PartVerdict::new(mind, event, number);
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
        .filter(|(_, chief, _)| !chief.memory.secret);
    open.filter_map(move |(part, _, certainty)| {
        Some((part.doer.filter(|who| *who != mind.me)?, certainty))
    })
}

/// Their [`findings`] of this `kind`, among the events of no longer ago than `within`.
pub(crate) fn believed_parts(
    mind: MindView<'_>,
    kind: Concept,
    within: GameTime,
) -> impl Iterator<Item = (Part, HeldAccount<'_>, f32)> {
    let is_of_kind = move |part: &Part| {
        part.age(mind.at.now) < within && mind.at.catalog.concepts.is_a(part.kind, kind)
    };
    let lately =
        HeldAccount::all(mind).filter(move |held| held.account.parts.iter().any(is_of_kind));
    let believed = lately.flat_map(move |held| findings(mind, held.id.event));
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
        let Recollection { source, opinion, secret, .. } = held.memory;
        let parts = findings.into_iter().map(|(part, ..)| part).collect();
        let tellers = held.account.tellers.to_vec();
        Some(Belief { event, parts, certainty, source, tellers, opinion, secret })
    }

    /// The latest event of this `kind` that they would speak of.
    pub fn latest_news_of(self, kind: Concept) -> Option<EventId> {
        let is_of_kind = |part: &Part| self.at.catalog.concepts.is_a(part.kind, kind);
        let held = HeldAccount::all(self).filter(|held| held.account.parts.iter().any(is_of_kind));
        held.filter(|held| super::would_tell(self, held)).map(|held| held.id.event).max()
    }
}

impl Belief {
    /// Who they believe did the first part that they know the doer of.
    pub fn doer(&self) -> Option<NpcId> {
        self.parts.iter().find_map(|part| part.doer)
    }
}

impl Assessment {
    /// What they make of the parts that `account` speaks of. Kinds that no one could mind are skipped.
    pub(super) fn of(mind: MindView<'_>, account: &Account) -> Self {
        let (mut assessment, rules) = (Self::default(), mind.at.rules);
        let minded = account.parts.iter().filter(|part| {
            rules.judgements.contains_key(&part.kind) || rules.affect.is_watched(part.kind)
        });
        for number in minded.map(|part| part.number) {
            let PartVerdict { accounts, doer, certainty } =
                PartVerdict::new(mind, account.event, number);
            let mut told = accounts.iter().filter_map(|(held, _)| held.account.part(number));
            let Some(first) = told.clone().next() else { continue };
            let (kind, age) = (first.kind, first.age(mind.at.now));
            let thing = told.clone().find_map(|part| part.thing);
            let victim = told.find_map(|part| part.victim);
            let incident = Incident { kind, doer, victim, thing };
            assessment.believed.push(BelievedPart { incident, certainty, age });

            let Some(judgement) = rules.judgements.get(&kind) else { continue };
            let sympathy = victim.map_or(0.0, |victim| mind.sympathy(victim));
            if let Some(doer) = doer {
                for shift in &judgement.moves {
                    *assessment.step(doer, shift.kind) +=
                        certainty * (shift.anyone + shift.by_victim * sympathy);
                }
            }
            assessment.dead.extend(victim.filter(|_| judgement.fatal && certainty >= CONVINCED));
        }
        assessment
    }

    /// Appraises whatever they now believe of `event` and did not `before`. Returns the strongest feeling, from 0 to 1.
    pub(super) fn appraise(
        &self,
        before: &Self,
        event: EventId,
        feelings: &mut Feelings,
        cx: &mut ThinkContext<'_>,
    ) -> f32 {
        let is_new =
            |new: &&BelievedPart| before.believed.iter().all(|old| old.incident != new.incident);
        let mut felt = 0.0f32;
        for &BelievedPart { incident, certainty, age } in self.believed.iter().filter(is_new) {
            let (affect, force) = (feelings.affect_mut(), certainty / (1.0 + age.ratio(HALF_FELT)));
            let appraisal =
                with_affect_context(cx.mind(), |cx| affect.appraise(cx, event, incident, force));
            if let Some(doer) = incident.doer {
                let step = affect.temper.grudge * appraisal.valence;
                cx.circle.nudge(cx.at.tie_context(), TieKind::LIKES, doer.into(), step);
            }
            felt = felt.max(appraisal.intensity);
        }
        if felt > 0.0 {
            feelings.stir(cx);
        }
        felt
    }

    /// Moves their ties by how far this differs from the assessment `before`, and starts or ends mourning.
    pub(super) fn move_ties(mut self, mut before: Self, cx: &mut ThinkContext<'_>) {
        let at = cx.at.tie_context();
        for &((doer, kind), _) in &before.steps {
            self.step(doer, kind);
        }
        for ((doer, kind), step) in self.steps {
            cx.circle.renudge(at, kind, doer.into(), *before.step(doer, kind), step);
        }
        for spared in before.dead.iter().filter(|who| !self.dead.contains(who)) {
            cx.circle.set(at, TieKind::MOURNS, (*spared).into(), 0.0);
        }
        for dead in
            self.dead.into_iter().filter(|who| !before.dead.contains(who) && *who != cx.me.id)
        {
            let grief = cx.circle.regard(at, dead.into()).max(LEAST_GRIEF);
            cx.circle.set(at, TieKind::MOURNS, dead.into(), grief);
        }
    }

    /// The step in one tie, which is added to the list at 0 if it is not there.
    fn step(&mut self, doer: NpcId, kind: TieKind) -> &mut f32 {
        let position =
            self.steps.iter().position(|(tie, _)| *tie == (doer, kind)).unwrap_or_else(|| {
                self.steps.push(((doer, kind), 0.0));
                self.steps.len() - 1
            });
        &mut self.steps[position].1
    }
}

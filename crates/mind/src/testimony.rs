//! From the accounts that a character holds of an event, to what they believe happened.

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{AccountId, Concept, EventId, GameTime, NpcId, Part, Parts, Subject};
use townsfolk_memory::{Account, Memory, Recollection, Source};

use townsfolk_social::Circle;

use crate::{Mind, Situation};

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

/// One character's side of events. It only reads.
#[derive(Clone, Copy, Debug)]
pub struct Witness<'a> {
    pub(crate) circle: &'a Circle,
    pub(crate) memory: &'a Memory,
    pub(crate) me: NpcId,
    pub(crate) at: &'a Situation<'a>,
}

/// An account, and the memory of it.
#[derive(Clone, Copy)]
pub(crate) struct Held<'a> {
    pub(crate) id: AccountId,
    pub(crate) account: &'a Account,
    pub(crate) memory: Recollection,
}

/// The accounts of one part of an event that still count, each with its weight, the most believed first.
pub(crate) struct Verdict<'a> {
    pub(crate) accounts: SmallVec<[(Held<'a>, f32); 8]>,
    pub(crate) doer: Option<NpcId>,
    pub(crate) certainty: f32,
}

/// The most that anyone's word can weigh, so that one's own eyes weigh more.
const HEARSAY: f32 = 0.95;
/// What each teller after the first leaves of an account's weight.
const RETELLING: f32 = 0.9;
/// What is left of an accusation by someone who is accused themselves.
const INTERESTED: f32 = 0.5;
/// How long someone stays a suspect.
const LATELY: GameTime = GameTime::days(2);

impl Mind {
    /// This mind and `circle`, which is its own, for questioning.
    pub fn witness<'a>(&'a self, circle: &'a Circle, at: &'a Situation<'a>) -> Witness<'a> {
        Witness { circle, memory: &self.memory, me: self.state.me.id, at }
    }
}

impl Belief {
    /// Who they believe did the first part that they know the doer of.
    pub fn doer(&self) -> Option<NpcId> {
        self.parts.iter().find_map(|part| part.doer)
    }
}

impl Held<'_> {
    /// Whose word it rests on. `None` is one's own.
    pub(crate) fn origin(&self) -> Option<NpcId> {
        self.account.tellers.first().copied()
    }

    pub(crate) fn is_own_lie(&self) -> bool {
        self.memory.source == Source::Invented
    }
}

impl<'a> Witness<'a> {
    pub(crate) fn held(self) -> impl Iterator<Item = Held<'a>> {
        self.held_where(|_| true)
    }

    pub(crate) fn held_of(self, event: EventId) -> impl Iterator<Item = Held<'a>> {
        self.held_where(move |id| id.event == event)
    }

    pub(crate) fn held_where(
        self,
        wanted: impl Fn(AccountId) -> bool,
    ) -> impl Iterator<Item = Held<'a>> {
        let is_wanted = move |subject: Subject| subject.account().is_some_and(&wanted);
        self.memory.associations_among(self.at.now, Concept::EVENT.into(), is_wanted).filter_map(
            move |memory| {
                let id = memory.to.account()?;
                Some(Held { id, account: self.at.accounts.get(id)?, memory })
            },
        )
    }

    /// The account `id`, if they hold it.
    pub(crate) fn holding(self, id: AccountId) -> Option<Held<'a>> {
        let memory = self.memory.belief(self.at.now, Concept::EVENT.into(), id.into())?;
        Some(Held { id, account: self.at.accounts.get(id)?, memory })
    }

    /// What they make of the part of `event` with this `number`, as their accounts come back to them.
    /// All that they say or act on goes by this, so a doer whom they have forgotten counts for nothing.
    pub(crate) fn verdict(self, event: EventId, number: u8) -> Verdict<'a> {
        self.verdict_by(event, number, |held| {
            self.recalled(held).iter().find(|part| part.number == number)?.doer
        })
    }

    /// The verdict on their accounts as those were taken in, which is what has moved their ties.
    pub(crate) fn first_verdict(self, event: EventId, number: u8) -> Verdict<'a> {
        self.verdict_by(event, number, |held| held.account.doer(number))
    }

    fn verdict_by(
        self,
        event: EventId,
        number: u8,
        doer_in: impl Fn(&Held<'a>) -> Option<NpcId>,
    ) -> Verdict<'a> {
        let all: SmallVec<[Held<'a>; 8]> =
            self.held_of(event).filter(|held| !held.is_own_lie()).collect();
        let doers: SmallVec<[_; 8]> = all.iter().map(|held| (held.id, doer_in(held))).collect();
        let is_withdrawn = |held: &Held<'_>| {
            let takes_back = |other: &Held<'_>| {
                other.account.retracts
                    && other.origin() == held.origin()
                    && other.account.dated >= held.account.dated
            };
            held.account.retracts || held.origin().is_some() && all.iter().any(takes_back)
        };
        let standing =
            || all.iter().filter(|held| held.account.part(number).is_some() && !is_withdrawn(held));
        let named = |held: &Held<'_>| doers.iter().find(|(id, _)| *id == held.id)?.1;
        let weigh = |held: &Held<'a>| {
            let interest = match held.origin() {
                // No one needs telling what they did themselves.
                Some(_) if named(held) == Some(self.me) => 0.0,
                origin @ Some(_)
                    if named(held) != origin && standing().any(|other| named(other) == origin) =>
                {
                    INTERESTED
                }
                _ => 1.0,
            };
            (*held, self.credence(held.account) * interest)
        };
        let mut accounts: SmallVec<[(Held<'a>, f32); 8]> = standing().map(weigh).collect();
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
        Verdict { accounts, doer, certainty }
    }

    /// An account is as good as the least trusted of its two ends, and less with each retelling.
    fn credence(self, account: &Account) -> f32 {
        let trust = |who: &NpcId| self.circle.credence(self.at.moment(), Some(*who)).min(HEARSAY);
        let ends = account.tellers.first().zip(account.tellers.last());
        let retold = account.tellers.iter().skip(1).map(|_| RETELLING).product::<f32>();
        ends.map_or(
            1.0,
            |(first, last)| {
                if first == last { trust(first) } else { trust(first).min(trust(last)) }
            },
        ) * retold
    }

    /// Each part of `event` that they believe in, in order, with the account that it mostly rests on
    /// and how sure of it they are.
    pub(crate) fn findings(self, event: EventId) -> impl Iterator<Item = (Part, Held<'a>, f32)> {
        let parts = self.held_of(event).flat_map(|held| &held.account.parts);
        let mut numbers: SmallVec<[u8; 16]> = parts.map(|part| part.number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().filter_map(move |number| {
            let Verdict { accounts, doer, certainty } = self.verdict(event, number);
            let (lead, _) = *accounts.first()?;
            let mut part = self.recalled(&lead).into_iter().find(|part| part.number == number)?;
            part.doer = part.doer.filter(|_| doer.is_some());
            let victims = accounts.iter().filter_map(|(held, _)| held.account.part(number)?.victim);
            part.victim = victims.into_iter().find(|who| self.at.roster.contains(*who));
            Some((part, lead, certainty * clarity(lead.memory.strength.value())))
        })
    }

    /// What they believe about `event`, if they hold any account of it but their own lies.
    pub fn belief(self, event: EventId) -> Option<Belief> {
        let findings = Vec::from_iter(self.findings(event));
        let chief = findings.iter().find(|(part, ..)| part.doer.is_some()).or(findings.first());
        let retraction = || {
            self.held_of(event)
                .find(|held| held.account.retracts)
                .map(|held| (held, self.credence(held.account)))
        };
        let (lead, certainty) =
            chief.map(|(_, lead, certainty)| (*lead, *certainty)).or_else(retraction)?;
        let Recollection { source, opinion, secret, .. } = lead.memory;
        let parts = findings.into_iter().map(|(part, ..)| part).collect();
        Some(Belief {
            event,
            parts,
            certainty,
            source,
            tellers: lead.account.tellers.to_vec(),
            opinion,
            secret,
        })
    }

    /// An account's parts as they come back. In a faint one the doer is lost, or is some other
    /// person whom they know, though no one mistakes who did what they did themselves.
    pub(crate) fn recalled(self, held: &Held<'_>) -> Parts {
        let Self { memory, me, at, .. } = self;
        let mut parts = held.account.parts.clone();
        if let Some(mut rng) = at
            .recall_noise(me)
            .and_then(|recall_noise| memory.slip(at.now, &held.memory, recall_noise))
        {
            let people = memory.leads(at.now, Concept::PERSON.into()).filter_map(Subject::npc);
            let is_uninvolved = |who: &NpcId| {
                *who != me
                    && parts.iter().all(|part| part.doer != Some(*who) && part.victim != Some(*who))
            };
            // By a lot that each draws for good, so that the mistake outlasts a change of opinions.
            let salt = rng.random::<u32>() >> 1;
            let stand_in = people
                .filter(is_uninvolved)
                .min_by_key(|who| (who.to_bits() ^ salt).wrapping_mul(0x9e37_79b9));
            let stand_in = stand_in.filter(|_| rng.random::<f32>() < 0.5);
            for part in &mut parts {
                match part.doer {
                    Some(doer) if doer != me => part.doer = stand_in,
                    _ => part.place = None,
                }
            }
        }
        for part in &mut parts {
            [part.doer, part.victim] =
                [part.doer, part.victim].map(|who| who.filter(|who| at.roster.contains(*who)));
        }
        parts
    }

    /// Who is believed to have lately done something of this `kind`, and how surely. To act on a
    /// secret would give it away.
    pub(crate) fn suspects(self, kind: Concept) -> impl Iterator<Item = (NpcId, f32)> {
        let is_of_kind = move |part: &Part| {
            self.at.now - part.time < LATELY && self.at.catalog.concepts.is_a(part.kind, kind)
        };
        let lately = self.held().filter(move |held| held.account.parts.iter().any(is_of_kind));
        let findings = lately.flat_map(move |held| self.findings(held.id.event));
        let open = findings.filter(move |(part, lead, _)| is_of_kind(part) && !lead.memory.secret);
        open.filter_map(move |(part, _, certainty)| {
            Some((part.doer.filter(|who| *who != self.me)?, certainty))
        })
    }
}

/// How far a memory of this strength is trusted by its owner.
pub(crate) fn clarity(strength: f32) -> f32 {
    (0.4 + 0.12 * strength).min(1.0)
}

//! From the accounts that a character holds of an event, to what they believe happened.

use smallvec::SmallVec;
use townsfolk_core::{AccountId, Concept, EventId, GameTime, NpcId, Part, Parts};
use townsfolk_memory::{Account, Memory, Recollection, Source};

use crate::beliefs::opinion_of;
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
#[derive(Clone, Copy)]
pub(crate) struct Witness<'a> {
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

/// The accounts of one event that still count, each with its weight, the most believed first.
pub(crate) struct Verdict<'a> {
    pub(crate) accounts: SmallVec<[(Held<'a>, f32); 4]>,
    pub(crate) doer: Option<NpcId>,
    certainty: f32,
}

/// What each teller after the first leaves of an account's weight.
const RETELLING: f32 = 0.9;
/// What is left of an accusation by someone who is accused themselves.
const INTERESTED: f32 = 0.5;
/// How long someone stays a suspect.
const LATELY: GameTime = GameTime::days(2);

impl Mind {
    /// What they believe about `event`, if they hold any account of it but their own lies.
    pub fn belief(&self, at: &Situation<'_>, event: EventId) -> Option<Belief> {
        Witness { memory: &self.memory, me: self.state.me.id, at }.belief(event)
    }
}

impl Belief {
    /// Who they believe did it.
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

    fn held_where(self, wanted: impl Fn(AccountId) -> bool) -> impl Iterator<Item = Held<'a>> {
        self.memory.associations(self.at.now, Concept::EVENT.into()).filter_map(move |memory| {
            let id = memory.to.account().filter(|id| wanted(*id))?;
            Some(Held { id, account: self.at.accounts.get(id)?, memory })
        })
    }

    pub(crate) fn verdict(self, event: EventId) -> Verdict<'a> {
        let all: SmallVec<[Held<'a>; 4]> =
            self.held_of(event).filter(|held| !held.is_own_lie()).collect();
        let is_withdrawn = |held: &Held<'_>| {
            let takes_back = |other: &Held<'_>| {
                other.account.retracts
                    && other.origin() == held.origin()
                    && other.account.dated >= held.account.dated
            };
            held.account.retracts || held.origin().is_some() && all.iter().any(takes_back)
        };
        let standing = || all.iter().filter(|held| !is_withdrawn(held));
        let weigh = |held: &Held<'a>| {
            let doer = held.account.doer();
            let interest = match held.origin() {
                // No one needs telling what they did themselves.
                Some(_) if doer == Some(self.me) => 0.0,
                origin @ Some(_)
                    if doer != origin && standing().any(|other| other.account.doer() == origin) =>
                {
                    INTERESTED
                }
                _ => 1.0,
            };
            (*held, self.credence(held.account) * interest)
        };
        let mut accounts: SmallVec<[(Held<'a>, f32); 4]> = standing().map(weigh).collect();
        accounts.sort_by(|a, b| b.1.total_cmp(&a.1));

        // Independent witnesses add up. One rumour by two routes has one origin, and counts once.
        let support = |doer: Option<NpcId>| {
            let mut origins = SmallVec::<[Option<NpcId>; 4]>::new();
            let mut doubt = 1.0;
            for (held, weight) in
                accounts.iter().filter(|(held, _)| doer.is_none() || held.account.doer() == doer)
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
            .filter_map(|(held, _)| held.account.doer())
            .map(|doer| support(Some(doer)));
        let likeliest =
            accused.filter(|(_, certainty)| *certainty > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        let (doer, certainty) = likeliest.unwrap_or_else(|| support(None));
        accounts.sort_by_key(|(held, _)| held.account.doer() != doer);
        Verdict { accounts, doer, certainty }
    }

    /// An account is as good as the least trusted of its two ends, and less with each retelling.
    fn credence(self, account: &Account) -> f32 {
        let trust = |who: &NpcId| 0.65 + 0.3 * opinion_of(self.memory, self.at, *who);
        let ends = account.tellers.first().zip(account.tellers.last());
        let retold = account.tellers.iter().skip(1).map(|_| RETELLING).product::<f32>();
        ends.map_or(1.0, |(first, last)| trust(first).min(trust(last))) * retold
    }

    pub(crate) fn belief(self, event: EventId) -> Option<Belief> {
        let Verdict { accounts, doer, certainty } = self.verdict(event);
        let mut parts: Vec<Part> = Vec::new();
        for (held, _) in &accounts {
            for mut part in self.recalled(held) {
                part.doer = part.doer.filter(|_| held.account.doer() == doer);
                match parts.binary_search_by_key(&part.number, |known| known.number) {
                    Ok(known) => parts[known].victim = parts[known].victim.or(part.victim),
                    Err(position) => parts.insert(position, part),
                }
            }
        }
        let lead = accounts
            .first()
            .map(|(held, _)| *held)
            .or_else(|| self.held_of(event).find(|held| held.account.retracts))?;
        let Recollection { source, opinion, secret, strength, .. } = lead.memory;
        let certainty = if parts.is_empty() { self.credence(lead.account) } else { certainty }
            * clarity(strength.value());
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
        let Self { memory, me, at } = self;
        let mut parts = held.account.parts.clone();
        if let Some(mut rng) = at.haze(me).and_then(|haze| memory.slip(at.now, &held.memory, haze))
        {
            let doer = held.account.doer();
            let people = memory
                .associations(at.now, Concept::PERSON.into())
                .filter_map(|belief| belief.to.npc());
            let is_uninvolved = |who: &NpcId| {
                parts.iter().all(|part| part.doer != Some(*who) && part.victim != Some(*who))
            };
            // By a lot that each draws for good, so that the mistake outlasts a change of opinions.
            let salt = rng.below(1 << 31) as u32;
            let stand_in = people
                .filter(is_uninvolved)
                .min_by_key(|who| (who.to_bits() ^ salt).wrapping_mul(0x9e37_79b9));
            let stand_in = stand_in.filter(|_| rng.chance(0.5));
            for part in &mut parts {
                match part.doer {
                    Some(_) if doer != Some(me) => part.doer = stand_in,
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

    /// Who is believed to have lately done something of this `kind`, and how surely.
    pub(crate) fn suspects(self, kind: Concept) -> impl Iterator<Item = (NpcId, f32)> {
        let is_of_kind = move |part: &Part| {
            self.at.now - part.time < LATELY && self.at.catalog.concepts.is_a(part.kind, kind)
        };
        let beliefs = self
            .held()
            .filter(move |held| held.account.parts.iter().any(is_of_kind))
            .filter_map(move |held| self.belief(held.id.event));
        beliefs.filter_map(move |belief| {
            Some((belief.doer().filter(|who| *who != self.me)?, belief.certainty))
        })
    }
}

/// How far a memory of this strength is trusted by its owner.
pub(crate) fn clarity(strength: f32) -> f32 {
    (0.4 + 0.12 * strength).min(1.0)
}

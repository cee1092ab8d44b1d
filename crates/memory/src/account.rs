use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{AccountId, EventId, GameTime, NpcId, Part, Parts};

/// One version of an event, as perceived or as told. Nothing that is told says whether it is true.
///
/// A memory holds only its id, so all who have the same version by the same route share one copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The event that it is a version of.
    pub event: EventId,
    /// What is said to have happened.
    pub parts: Parts,
    /// Whom it has passed through, from its first teller to its last. Empty for one's own.
    pub tellers: SmallVec<[NpcId; 4]>,
    /// When it was seen, made up or taken back.
    pub dated: GameTime,
    /// Whether it says that its first teller takes back all that they said before.
    pub retracts: bool,
    /// Keeps one's own lie apart from an equal account of what one saw. Telling it drops this.
    pub invented: bool,
}

/// Every account that anyone holds, each stored once.
///
/// It cannot be listed. So a mind that is handed this can read only what it remembers the id of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Accounts(BTreeMap<AccountId, Account>);

impl Account {
    /// The longest chain that is kept. Past it, those just after the first teller drop out.
    pub const TELLERS: usize = 24;

    /// One's own account.
    pub fn own(event: EventId, parts: Parts, dated: GameTime) -> Self {
        Self { event, parts, tellers: SmallVec::new(), dated, retracts: false, invented: false }
    }

    /// The account that a listener gets from `teller`.
    pub fn told_by(mut self, teller: NpcId) -> Self {
        if self.tellers.len() >= Self::TELLERS {
            self.tellers.remove(1);
        }
        self.tellers.push(teller);
        self.invented = false;
        self
    }

    /// The part with this `number`, if it has it.
    pub fn part(&self, number: u8) -> Option<&Part> {
        self.parts.iter().find(|part| part.number == number)
    }

    /// Who is said to have done the part with this `number`.
    pub fn doer(&self, number: u8) -> Option<NpcId> {
        self.part(number)?.doer
    }

    /// Whether `who` is said to have done any part of it.
    pub fn accuses(&self, who: NpcId) -> bool {
        self.parts.iter().any(|part| part.doer == Some(who))
    }
}

impl Accounts {
    /// The account with this id, unless no one holds it any more.
    pub fn get(&self, id: AccountId) -> Option<&Account> {
        self.0.get(&id)
    }

    /// The id of `account`, which is stored if it is new. `None` if its event has no number left.
    pub fn intern(&mut self, account: Account) -> Option<AccountId> {
        let event = account.event;
        let mut free = 0;
        for (id, stored) in
            self.0.range(AccountId { event, number: 0 }..=AccountId { event, number: u16::MAX })
        {
            if *stored == account {
                return Some(*id);
            }
            free += u32::from(u32::from(id.number) == free);
        }
        let id = AccountId { event, number: free.try_into().ok()? };
        self.0.insert(id, account);
        Some(id)
    }

    /// Frees an account that no one holds.
    pub fn remove(&mut self, id: AccountId) {
        self.0.remove(&id);
    }

    /// How many are stored.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

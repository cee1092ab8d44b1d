use serde::{Deserialize, Serialize, Serializer};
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
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Vec<Versions>")]
pub struct Accounts(Vec<Vec<Versions>>);

/// An event's accounts, by their numbers. The last is never vacant.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Versions(EventId, Vec<Option<Account>>);

/// Events are dealt out to this many sorted lists, by their serial numbers. Gossip looks up hundreds of accounts, for
/// which a tree is too slow, and a hash table would now and then grow in the middle of a frame.
const SHELVES: usize = 4_096;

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
    #[inline]
    pub fn get(&self, id: AccountId) -> Option<&Account> {
        let (shelf, position) = self.find(id.event);
        self.0[shelf][position.ok()?].1.get(usize::from(id.number))?.as_ref()
    }

    /// The id of `account`, which is stored if it is new. `None` if its event has no number left.
    pub fn intern(&mut self, account: Account) -> Option<AccountId> {
        let (event, versions) = (account.event, self.versions(account.event));
        // Their tellers are where versions mostly differ.
        let is_same = |stored: &Account| {
            stored.tellers.last() == account.tellers.last() && *stored == account
        };
        let known = versions.iter().position(|stored| stored.as_ref().is_some_and(is_same));
        let position =
            known.or_else(|| versions.iter().position(Option::is_none)).unwrap_or(versions.len());
        let number = position.try_into().ok()?;
        if position == versions.len() {
            // There are many of these lists, so none is doubled.
            versions.reserve_exact(if position == versions.capacity() {
                position / 4 + 1
            } else {
                0
            });
            versions.push(None);
        }
        versions[position] = Some(account);
        Some(AccountId { event, number })
    }

    /// Frees an account that no one holds.
    pub fn remove(&mut self, id: AccountId) {
        let (shelf, Ok(position)) = self.find(id.event) else { return };
        let Versions(_, versions) = &mut self.0[shelf][position];
        versions.get_mut(usize::from(id.number)).map(Option::take);
        while versions.pop_if(|last| last.is_none()).is_some() {}
        if versions.is_empty() {
            self.0[shelf].remove(position);
        }
    }

    /// Takes out every account of `event`, by their numbers.
    pub fn withdraw(&mut self, event: EventId) -> Vec<Option<Account>> {
        let (shelf, position) = self.find(event);
        position.map(|position| self.0[shelf].remove(position).1).unwrap_or_default()
    }

    /// Puts back what was [withdrawn](Self::withdraw).
    pub fn restore(&mut self, event: EventId, versions: Vec<Option<Account>>) {
        if !versions.is_empty() {
            *self.versions(event) = versions;
        }
    }

    /// A table of only these, as for one mind.
    pub fn only(accounts: impl IntoIterator<Item = (AccountId, Account)>) -> Self {
        let mut table = Self(vec![Vec::new()]);
        for (id, account) in accounts {
            let (versions, number) = (table.versions(id.event), usize::from(id.number));
            versions.resize(versions.len().max(number + 1), None);
            versions[number] = Some(account);
        }
        table
    }

    /// How many are stored.
    pub fn count(&self) -> usize {
        self.0.iter().flatten().flat_map(|versions| &versions.1).flatten().count()
    }

    #[inline]
    fn find(&self, event: EventId) -> (usize, Result<usize, usize>) {
        // There is always a power of two of them.
        let shelf = event.0 as usize & (self.0.len() - 1);
        (shelf, self.0[shelf].binary_search_by_key(&event, |versions| versions.0))
    }

    fn versions(&mut self, event: EventId) -> &mut Vec<Option<Account>> {
        let (shelf, position) = self.find(event);
        let shelf = &mut self.0[shelf];
        match position {
            Ok(position) => &mut shelf[position].1,
            Err(position) => &mut shelf.insert_mut(position, Versions(event, Vec::new())).1,
        }
    }
}

impl Default for Accounts {
    fn default() -> Self {
        Self(vec![Vec::new(); SHELVES])
    }
}

impl From<Vec<Versions>> for Accounts {
    fn from(all: Vec<Versions>) -> Self {
        let mut accounts = Self::default();
        all.into_iter().for_each(|Versions(event, versions)| accounts.restore(event, versions));
        accounts
    }
}

impl Serialize for Accounts {
    /// In order of event, so that the number of shelves is no part of the format.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = Vec::from_iter(self.0.iter().flatten());
        all.sort_unstable_by_key(|versions| versions.0);
        all.serialize(serializer)
    }
}

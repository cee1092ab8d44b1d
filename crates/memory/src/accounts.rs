//! The accounts of events that one character holds.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, EventId, GameTime};

use crate::Account;

/// Every account that one character remembers or has yet to take in, in order of id.
///
/// Their memory holds only the ids. An id means something only in this table, so two characters
/// can use one id for different versions of an event, and a table can move between settlements as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Accounts(Vec<AccountSlot>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct AccountSlot {
    event: EventId,
    number: u16,
    /// How many copies are in the character's inbox.
    unread: u16,
    /// When it first reached them. It is zero if a file of an older format did not say.
    heard: GameTime,
    /// When they will have forgotten it.
    until: GameTime,
    account: Arc<Account>,
}

/// How many of the latest accounts are always in mind, and how many of the older ones can be.
const LATEST: usize = 256;
const OLDER: usize = 256;

impl AccountSlot {
    #[inline]
    fn id(&self) -> AccountId {
        AccountId { event: self.event, number: self.number }
    }

    #[inline]
    fn entry(&self) -> (AccountId, &Account) {
        (self.id(), &self.account)
    }

    /// When it can be freed, unless it has yet to be read.
    #[inline]
    fn expiry(&self) -> Option<GameTime> {
        (self.unread == 0).then_some(self.until)
    }
}

impl Accounts {
    /// An empty table.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The account with this id, unless it has been freed.
    #[inline]
    pub fn get(&self, id: AccountId) -> Option<&Account> {
        self.position(id).map(|position| &*self.0[position].account)
    }

    /// Every account, with when it can be freed. That is `None` for one that has yet to be read.
    pub fn iter(&self) -> impl Iterator<Item = (&Account, Option<GameTime>)> {
        self.0.iter().map(|slot| (&*slot.account, slot.expiry()))
    }

    /// Each account that has not been forgotten by `now`.
    pub fn remembered(&self, now: GameTime) -> impl Iterator<Item = (AccountId, &Account)> {
        let kept = self.0.iter().filter(move |slot| now < slot.until);
        kept.map(AccountSlot::entry)
    }

    /// Every account, in order of id.
    pub fn entries(&self) -> impl Iterator<Item = (AccountId, &Account)> {
        self.0.iter().map(AccountSlot::entry)
    }

    /// The accounts that come to mind unasked, in order of id. With up to 512, that is all of them.
    ///
    /// Otherwise it is the 256 of the latest events, and from each of up to 256 runs of the rest, the one that will be remembered
    /// longest. So a murder still comes to mind after thousands of petty thefts.
    pub fn in_mind(&self) -> impl Iterator<Item = (AccountId, &Account)> {
        let (older, latest) = self.0.split_at(self.0.len().saturating_sub(LATEST));
        let runs = older.chunks(older.len().div_ceil(OLDER).max(1));
        let lasting = runs.filter_map(|run| run.iter().max_by_key(|it| (it.unread > 0, it.until)));
        lasting.chain(latest).map(AccountSlot::entry)
    }

    /// The ids of the accounts of `event` that are stored, read or not.
    pub fn ids_of(&self, event: EventId) -> impl Iterator<Item = AccountId> {
        self.0[self.versions(event)].iter().map(AccountSlot::id)
    }

    /// Each account of `event` that has been read and is not forgotten by `now`, with when it first reached them.
    pub fn heard(
        &self,
        event: EventId,
        now: GameTime,
    ) -> impl Iterator<Item = (GameTime, &Account)> {
        let kept = self.0[self.versions(event)].iter().filter(move |slot| now < slot.until);
        kept.map(|slot| (slot.heard, &*slot.account))
    }

    /// How many accounts are stored.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any account of `event` has been read, and is not forgotten by `now`.
    pub fn remembers(&self, event: EventId, now: GameTime) -> bool {
        self.0[self.versions(event)].iter().any(|slot| slot.until > now)
    }

    /// The id of `account`, a copy of which is about to go into the inbox. It is stored if it is new.
    ///
    /// One character can keep 65,536 versions of one event apart. Past that, the new one takes the
    /// place of the one that would be forgotten first.
    pub fn receive(&mut self, account: Account, now: GameTime) -> AccountId {
        let versions = self.versions(account.event);
        let known = versions.clone().find(|position| *self.0[*position].account == account);
        let position = known.unwrap_or_else(|| self.store(account, versions));
        let slot = &mut self.0[position];
        if slot.expiry().is_some_and(|forgotten| forgotten <= now) {
            slot.heard = now;
        }
        slot.unread = slot.unread.saturating_add(1);
        slot.id()
    }

    /// Notes that a copy of an account has left the inbox. Returns when the account can be freed, if that is known.
    pub fn mark_read(&mut self, id: AccountId) -> Option<GameTime> {
        self.change(id, |slot| slot.unread = slot.unread.saturating_sub(1))
    }

    /// Notes when an account will be forgotten. Returns when it can be freed, if that is known.
    pub fn set_expiry(&mut self, id: AccountId, until: GameTime) -> Option<GameTime> {
        self.change(id, |slot| slot.until = until)
    }

    /// Has every account count as read, and as forgotten by `now`.
    pub fn expire_all(&mut self, now: GameTime) {
        self.0.iter_mut().for_each(|slot| (slot.unread, slot.until) = (0, slot.until.min(now)));
    }

    /// When the next account can be freed.
    pub fn next_expiry(&self) -> Option<GameTime> {
        self.0.iter().filter_map(AccountSlot::expiry).min()
    }

    /// Frees up to `most` accounts that are forgotten by `now`, and returns the event of each.
    pub fn free_expired(&mut self, now: GameTime, most: usize) -> impl Iterator<Item = EventId> {
        let is_expired = move |slot: &mut AccountSlot| slot.expiry().is_some_and(|it| it <= now);
        self.0.extract_if(.., is_expired).take(most).map(|slot| slot.event)
    }

    /// Frees every account of each event that `keep` refuses.
    pub fn retain_events(&mut self, keep: impl Fn(EventId) -> bool) {
        self.0.retain(|slot| keep(slot.event));
    }

    /// Whether any account of `event` is stored, read or not.
    pub fn has_event(&self, event: EventId) -> bool {
        !self.versions(event).is_empty()
    }

    /// Whether an account of `event` is stored that they did not have from someone else.
    pub fn has_own(&self, event: EventId) -> bool {
        self.0[self.versions(event)].iter().any(|slot| slot.account.tellers.is_empty())
    }

    /// Stores a new account among the `versions` of its event, and returns its position.
    fn store(&mut self, account: Account, versions: Range<usize>) -> usize {
        let (first, taken) = (versions.start, &self.0[versions.clone()]);
        // A number past the last is best, since a memory may still have a trace of one that was freed.
        let next = taken.last().map_or(Some(0), |last| last.number.checked_add(1));
        let gap = || (0..=u16::MAX).zip(taken).find(|(number, slot)| slot.number != *number);
        let free = match next {
            Some(number) => Some((number, versions.end)),
            None => gap().map(|(number, _)| (number, first + usize::from(number))),
        };
        let (event, account) = (account.event, Arc::new(account));
        let Some((number, position)) = free else {
            let oldest = versions.min_by_key(|it| (self.0[*it].unread, self.0[*it].until));
            let position = oldest.unwrap_or(first);
            self.0[position].account = account;
            return position;
        };
        // A world has many of these tables, so none is doubled.
        if self.0.len() == self.0.capacity() {
            self.0.reserve_exact(self.0.len() / 4 + 1);
        }
        self.0.insert(
            position,
            AccountSlot {
                event,
                number,
                unread: 0,
                heard: GameTime::ZERO,
                until: GameTime::ZERO,
                account,
            },
        );
        position
    }

    fn change(&mut self, id: AccountId, change: impl FnOnce(&mut AccountSlot)) -> Option<GameTime> {
        let position = self.position(id)?;
        change(&mut self.0[position]);
        self.0[position].expiry()
    }

    #[inline]
    fn position(&self, id: AccountId) -> Option<usize> {
        let key = |event: EventId, number: u16| u64::from(event.0) << 16 | u64::from(number);
        self.0
            .binary_search_by_key(&key(id.event, id.number), |slot| key(slot.event, slot.number))
            .ok()
    }

    /// The positions of the accounts of `event`.
    fn versions(&self, event: EventId) -> Range<usize> {
        let start = self.0.partition_point(|slot| slot.event < event);
        start..start + self.0[start..].partition_point(|slot| slot.event == event)
    }
}

#[cfg(test)]
mod tests {
    use townsfolk_core::Parts;

    use super::*;

    fn version(event: u32, dated: u64) -> Account {
        Account::own(EventId(event), Parts::new(), GameTime::millis(dated))
    }

    #[test]
    fn an_account_is_kept_until_every_copy_is_read_and_it_is_forgotten() {
        let (mut accounts, day) = (Accounts::new(), GameTime::days(1));
        let [id, again, other] =
            [1, 1, 2].map(|dated| accounts.receive(version(7, dated), GameTime::ZERO));
        assert!(id == again && id != other);

        assert_eq!((accounts.set_expiry(id, day), accounts.mark_read(id)), (None, None));
        assert_eq!(accounts.free_expired(day, 9).count(), 0);
        assert_eq!(accounts.mark_read(id), Some(day));
        assert_eq!(Vec::from_iter(accounts.free_expired(day, 9)), [EventId(7)]);
        assert_eq!((accounts.get(id), accounts.get(other)), (None, Some(&version(7, 2))));
    }

    #[test]
    fn hearing_an_account_again_keeps_its_date_unless_it_was_forgotten() {
        let mut accounts = Accounts::new();
        let dates = [1, 2, 9].map(GameTime::days).map(|now| {
            let id = accounts.receive(version(7, 1), now);
            accounts.set_expiry(id, now + GameTime::days(3));
            accounts.mark_read(id);
            accounts.heard(EventId(7), now).next().unwrap().0.as_days()
        });
        assert_eq!(dates, [1, 1, 9]);
    }

    #[test]
    fn the_latest_and_the_most_lasting_come_to_mind() {
        let mut accounts = Accounts::new();
        for event in 0..5_000 {
            let id = accounts.receive(version(event, 0), GameTime::ZERO);
            accounts.set_expiry(id, GameTime::days(if event == 700 { 900 } else { 9 }));
            accounts.mark_read(id);
            let count = accounts.in_mind().count();
            assert!(if event < 512 { count == event as usize + 1 } else { count <= 512 });
        }
        let events = Vec::from_iter(accounts.in_mind().map(|(id, _)| id.event.0));
        assert!(events.is_sorted() && events.contains(&700));
        assert!(events.ends_with(&Vec::from_iter(4_744..5_000)));
    }

    #[test]
    fn with_no_number_left_a_gap_is_filled_and_then_the_faintest_gives_way() {
        let slot = |number: u16| AccountSlot {
            event: EventId(0),
            number,
            unread: 0,
            heard: GameTime::ZERO,
            until: GameTime::days(if number == 900 { 1 } else { 2 }),
            account: Arc::new(version(0, number.into())),
        };
        let mut accounts = Accounts((0..=u16::MAX).filter(|it| *it != 40).map(slot).collect());
        for (dated, number) in [(70_000, 40), (70_001, 900)] {
            let id = accounts.receive(version(0, dated), GameTime::ZERO);
            assert_eq!((id.number, accounts.get(id)), (number, Some(&version(0, dated))));
        }
    }
}

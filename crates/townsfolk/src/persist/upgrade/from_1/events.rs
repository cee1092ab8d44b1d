//! Deals out events and accounts to the settlements.
//!
//! Format 1 has one table of accounts for the whole world, and one list of who holds which. Events that only the
//! dormant held are in volumes instead, each with its own accounts and holders. Format 2 gives each holder
//! their own accounts, and keeps those with the settlement that they are in. Every account keeps its id.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_store::FormatError;

use super::settlements::Whereabouts;
use super::{Mismatch, OldFile, SavedValue};
use crate::persist::upgrade::Block;

/// The events of a format 1 file, sorted by settlement. Only one volume is in RAM at a time.
pub(super) struct OldEvents<'a> {
    whereabouts: &'a Whereabouts,
    /// The events that were not in a volume.
    open: BTreeMap<u32, Story>,
    /// Each volume, with the settlement that made it and the events in it that still count.
    volumes: Vec<(Block, u16, BTreeSet<u32>)>,
    /// For each settlement, the open events and the volumes that have a holder there.
    sources: BTreeMap<u16, (BTreeSet<u32>, BTreeSet<usize>)>,
}

/// All that format 1 has of one event.
struct Story {
    truth: SavedValue,
    /// Where holders who have died are to be kept until the next step frees them.
    home: u16,
    versions: Vec<SavedValue>,
    holds: Vec<Hold>,
}

#[derive(Clone, Copy)]
struct Hold {
    npc: u32,
    number: u16,
    until: u64,
    unread: u16,
}

impl<'a> OldEvents<'a> {
    /// Takes the events out of the `definitions` and the `ledger`, and returns them with the new directory.
    pub(super) fn gather(
        definitions: &mut SavedValue,
        ledger: &mut SavedValue,
        volumes: &[Block],
        whereabouts: &'a Whereabouts,
        old: &mut OldFile<'_>,
    ) -> Result<(Self, SavedValue), FormatError> {
        let (mut chronicle, annals) = (ledger.take("chronicle")?, ledger.take("annals")?);
        let open = open_stories(&mut chronicle, definitions.take("accounts")?)?;
        let mut events = Self {
            whereabouts,
            open,
            volumes: list_volumes(&annals, volumes)?,
            sources: BTreeMap::new(),
        };

        let (mut fresh, mut ends) = (BTreeMap::new(), BTreeMap::<(u32, u16), u64>::new());
        let mut index = |event: u32, story: &Story| {
            if story.holds.is_empty() {
                fresh.insert(event, story.truth.clone());
            }
            let settlements = story.holds.iter().map(|hold| {
                let settlement = story.settlement_of(*hold, whereabouts);
                let end = ends.entry((event, settlement)).or_default();
                *end = (*end).max(if hold.unread > 0 { u64::MAX } else { hold.until });
                settlement
            });
            BTreeSet::from_iter(settlements)
        };
        for (event, story) in &events.open {
            for settlement in index(*event, story) {
                events.sources.entry(settlement).or_default().0.insert(*event);
            }
        }
        for volume in 0..events.volumes.len() {
            for (event, story) in events.read_volume(volume, old)? {
                for settlement in index(event, &story) {
                    events.sources.entry(settlement).or_default().1.insert(volume);
                }
            }
        }

        let known_in = ends.into_iter().map(|((event, settlement), end)| {
            let end = if whereabouts.has_anyone_awake(settlement) {
                SavedValue::NONE
            } else {
                SavedValue::some(end)
            };
            (SavedValue::List(vec![event.into(), settlement.into()]), end)
        });
        let directory = SavedValue::of([
            ("recorded", chronicle.take("recorded")?),
            ("fresh", map(fresh)),
            ("known_in", map(known_in)),
        ]);
        Ok((events, directory))
    }

    /// The record of one settlement's events.
    pub(super) fn of(
        &self,
        settlement: u16,
        old: &mut OldFile<'_>,
    ) -> Result<SavedValue, FormatError> {
        let mut truths = BTreeMap::new();
        let mut accounts = BTreeMap::<u32, BTreeMap<(u32, u16), (Hold, SavedValue)>>::new();
        let mut take = |event: u32, story: &Story| {
            let is_here =
                |hold: &&Hold| story.settlement_of(**hold, self.whereabouts) == settlement;
            for hold in story.holds.iter().filter(is_here) {
                truths.entry(event).or_insert_with(|| story.truth.clone());
                let account = story.versions[usize::from(hold.number)].clone();
                accounts
                    .entry(hold.npc)
                    .or_default()
                    .insert((event, hold.number), (*hold, account));
            }
        };
        if let Some((open, volumes)) = self.sources.get(&settlement) {
            open.iter().for_each(|event| take(*event, &self.open[event]));
            for volume in volumes {
                self.read_volume(*volume, old)?
                    .iter()
                    .for_each(|(event, story)| take(*event, story));
            }
        }
        let holders = accounts.into_iter().map(|(npc, accounts)| (npc, holder(accounts)));
        Ok(SavedValue::of([
            ("truths", map(truths)),
            ("holders", map(holders)),
            ("chronicle", super::generations::chronicle()),
        ]))
    }

    fn read_volume(
        &self,
        volume: usize,
        old: &mut OldFile<'_>,
    ) -> Result<Vec<(u32, Story)>, FormatError> {
        let (block, home, current) = &self.volumes[volume];
        let mut stories = Vec::new();
        for mut entry in old.read(*block)?.into_items()? {
            let (event, story) = (entry.get("0")?.int()?, entry.get_mut("1")?);
            if current.contains(&event) {
                let holds = story.get("holds")?.items()?.iter();
                let holds = holds.map(|it| Hold::of(it.get("0")?, it.get("1")?, it.get("2")?));
                let holds = holds.collect::<Result<_, _>>()?;
                stories.push((
                    event,
                    Story::new(story.take("truth")?, *home, story.take("versions")?, holds)?,
                ));
            }
        }
        Ok(stories)
    }
}

impl Story {
    /// Leaves out any hold on a version that is not there.
    fn new(
        truth: SavedValue,
        home: u16,
        versions: SavedValue,
        mut holds: Vec<Hold>,
    ) -> Result<Self, Mismatch> {
        let unwrap = |version| {
            if let SavedValue::Option(Some(account)) = version {
                *account
            } else {
                SavedValue::NONE
            }
        };
        let versions = Vec::from_iter(versions.into_items()?.into_iter().map(unwrap));
        holds.retain(|hold| {
            versions.get(usize::from(hold.number)).is_some_and(|it| *it != SavedValue::NONE)
        });
        Ok(Self { truth, home, versions, holds })
    }

    fn settlement_of(&self, hold: Hold, whereabouts: &Whereabouts) -> u16 {
        whereabouts.of(hold.npc).unwrap_or(self.home)
    }
}

impl Hold {
    fn of(account: &SavedValue, npc: &SavedValue, hold: &SavedValue) -> Result<Self, Mismatch> {
        let (until, unread) = (hold.get("until")?.int()?, hold.get("unread")?.int()?);
        Ok(Self { npc: npc.int()?, number: account.get("number")?.int()?, until, unread })
    }
}

/// The events of the `chronicle`, joined with their `accounts`.
fn open_stories(
    chronicle: &mut SavedValue,
    accounts: SavedValue,
) -> Result<BTreeMap<u32, Story>, Mismatch> {
    let mut versions = BTreeMap::<u32, SavedValue>::new();
    for mut entry in accounts.into_items()? {
        versions.insert(
            entry.get("0")?.int()?,
            std::mem::replace(entry.get_mut("1")?, SavedValue::EMPTY),
        );
    }
    let mut holds = BTreeMap::<u32, Vec<Hold>>::new();
    for entry in chronicle.take("holds")?.into_items()? {
        let hold = Hold::of(entry.get("0.0")?, entry.get("0.1")?, entry.get("1")?)?;
        holds.entry(entry.get("0.0.event")?.int()?).or_default().push(hold);
    }
    let story = |mut entry: SavedValue| {
        let event = entry.get("0")?.int()?;
        let home = entry.get("1.filed")?.option()?.map_or(Ok(0), SavedValue::int)?;
        let (versions, holds) = (versions.remove(&event), holds.remove(&event).unwrap_or_default());
        Ok((
            event,
            Story::new(entry.take("1.truth")?, home, versions.unwrap_or(SavedValue::EMPTY), holds)?,
        ))
    };
    chronicle.take("open")?.into_items()?.into_iter().map(story).collect()
}

/// A volume kept the events that had been forgotten or reopened. The `annals` list those that still count.
fn list_volumes(
    annals: &SavedValue,
    blocks: &[Block],
) -> Result<Vec<(Block, u16, BTreeSet<u32>)>, Mismatch> {
    let id =
        |id: &SavedValue| Ok::<(u16, u32), Mismatch>((id.get("0")?.int()?, id.get("1")?.int()?));
    let mut current = BTreeMap::<_, BTreeSet<u32>>::new();
    for entry in annals.get("shelved")?.items()? {
        current.entry(id(entry.get("1.0")?)?).or_default().insert(entry.get("0")?.int()?);
    }
    let volume = |(entry, block): (&SavedValue, &Block)| {
        let id = id(entry.get("0")?)?;
        Ok((*block, id.0, current.remove(&id).unwrap_or_default()))
    };
    annals.get("volumes")?.items()?.iter().zip(blocks).map(volume).collect()
}

/// The record of one character's `accounts`, which are by event and number.
fn holder(accounts: BTreeMap<(u32, u16), (Hold, SavedValue)>) -> SavedValue {
    let read = accounts.values().filter(|(hold, _)| hold.unread == 0);
    let check_at =
        read.map(|(hold, _)| hold.until).min().map_or(SavedValue::NONE, SavedValue::some);
    let slots = accounts.into_iter().map(|((event, number), (hold, account))| {
        SavedValue::of([
            ("event", event.into()),
            ("number", number.into()),
            ("unread", hold.unread.into()),
            ("heard", 0_u64.into()),
            ("until", hold.until.into()),
            ("account", account),
        ])
    });
    SavedValue::of([("accounts", SavedValue::List(slots.collect())), ("check_at", check_at)])
}

pub(super) fn map<K: Into<SavedValue>>(
    entries: impl IntoIterator<Item = (K, SavedValue)>,
) -> SavedValue {
    SavedValue::List(
        entries.into_iter().map(|(key, value)| SavedValue::List(vec![key.into(), value])).collect(),
    )
}

//! Who was where, and when.
//!
//! The graph has one edge from a person to a place, which says where they are usually found. An alibi needs each
//! occasion apart, so occasions are kept in a list of their own, which has a fixed bound.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, NpcId, PlaceId, Purpose, Rng, Subject, halved};

use crate::{Memory, RecallNoise};

/// That someone was at a place for a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// Who was there. It can be the character themselves.
    pub who: NpcId,
    /// Where.
    pub place: PlaceId,
    /// Whose word it is. `None` means that they saw it themselves.
    pub teller: Option<NpcId>,
    /// How it came to be false, if it did. This is for a designer's explanations, and no decision reads it.
    pub flaw: Option<Flaw>,
    /// In minutes since the world began.
    begins: u32,
    minutes: u16,
}

/// How something that a character believes came to be false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Flaw {
    /// This person made it up.
    Lie(NpcId),
    /// This person remembered it wrongly.
    FalseMemory(NpcId),
}

/// One character's sightings, in the order in which each began or was told.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sightings(Vec<Sighting>);

/// With this many sightings, all but [`KEPT`] are dropped.
const MOST: usize = 160;
const KEPT: usize = 128;
/// Someone who is seen again this soon is taken to have been there all along.
const GLANCE: GameTime = GameTime::minutes(15);
/// So is someone who was in view the last time that they looked up, if that was this recent.
const SPELL: GameTime = GameTime::hours(2);
/// After this long without a thought, as in dormancy, being at the same place is a new stay.
const STAY: GameTime = GameTime::hours(16);

impl Sighting {
    /// That `who` was seen at `place`, `from` one time `until` another.
    pub fn new(who: NpcId, place: PlaceId, from: GameTime, until: GameTime) -> Self {
        let mut sighting =
            Self { who, place, teller: None, flaw: None, begins: minute(from), minutes: 0 };
        sighting.extend_to(until);
        sighting
    }

    /// When they were first seen there, to the minute.
    pub fn from(&self) -> GameTime {
        GameTime::minutes(self.begins.into())
    }

    /// When they were last seen there, to the minute.
    pub fn until(&self) -> GameTime {
        self.from() + GameTime::minutes(self.minutes.into())
    }

    /// How much of the time `from` one moment `until` another it covers. `None` if the two do not even touch.
    #[doc(hidden)]
    pub fn overlap(&self, from: GameTime, until: GameTime) -> Option<GameTime> {
        let (from, until) = (from.max(self.from()), until.min(self.until()));
        (from <= until).then(|| until - from)
    }

    fn extend_to(&mut self, time: GameTime) {
        self.minutes = minute(time).saturating_sub(self.begins).try_into().unwrap_or(u16::MAX);
    }

    fn is_stay_of(&self, me: NpcId) -> bool {
        self.who == me && self.teller.is_none()
    }
}

fn minute(time: GameTime) -> u32 {
    (time.as_seconds() / 60).try_into().unwrap_or(u32::MAX)
}

impl Sightings {
    /// Drops those about a subject that is `erased`.
    pub(crate) fn erase(&mut self, erased: impl Fn(Subject) -> bool) {
        self.0.retain(|it| !erased(it.who.into()) && !erased(it.place.into()));
    }

    /// The position of the latest stay of `me`. What they have seen during it comes after.
    fn stay(&self, me: NpcId) -> Option<usize> {
        self.0.iter().rposition(|it| it.is_stay_of(me))
    }

    /// Adds that `who` is at `place`, going on from a sighting of this stay that `is_unbroken`.
    fn see(&mut self, me: NpcId, seen: Sighting, is_unbroken: impl Fn(GameTime) -> bool) {
        let this_stay = self.0.iter_mut().rev().take_while(|it| !it.is_stay_of(me));
        let mut earlier = this_stay.filter(|it| it.who == seen.who && it.teller.is_none());
        match earlier.next().filter(|it| it.place == seen.place && is_unbroken(it.until())) {
            Some(earlier) => earlier.extend_to(seen.until()),
            None => self.push(me, seen),
        }
    }

    fn push(&mut self, me: NpcId, sighting: Sighting) {
        if self.0.len() >= MOST {
            self.trim(me);
        } else if self.0.len() == self.0.capacity() {
            // A world has many of these lists, so none is doubled.
            self.0.reserve_exact(MOST - KEPT);
        }
        self.0.push(sighting);
    }

    /// Drops the oldest. Their own stays, what they were told, and their last sight of each person count as newer than they are.
    fn trim(&mut self, me: NpcId) {
        let (mut met, mut worth) = (SmallVec::<[NpcId; MOST]>::new(), [(GameTime::ZERO, 0); MOST]);
        let stay = self.stay(me);
        for (position, it) in self.0.iter().enumerate().take(MOST).rev() {
            let days = match it.teller {
                _ if Some(position) == stay => 1_000,
                Some(_) => 4,
                None if it.who == me => 1,
                None if !met.contains(&it.who) => {
                    met.push(it.who);
                    2
                }
                None => 0,
            };
            worth[position] = (it.until() + GameTime::days(days), position);
        }
        let bar = *worth.clone().select_nth_unstable(MOST - KEPT).1;
        let mut worth = worth.into_iter();
        self.0.retain(|_| worth.next().is_some_and(|worth| worth >= bar));
    }
}

impl Memory {
    /// Remembers that `me` is at `place` just `now`, with this `company` in view.
    pub fn note_company(&mut self, now: GameTime, me: NpcId, place: PlaceId, company: &[NpcId]) {
        let sightings = &mut self.sightings;
        let stay = sightings.stay(me).map(|position| &mut sightings.0[position]);
        let last_look = match stay.filter(|it| it.place == place && now - it.until() < STAY) {
            Some(stay) => Some(stay.until()).inspect(|_| stay.extend_to(now)),
            None => {
                sightings.push(me, Sighting::new(me, place, now, now));
                None
            }
        };
        let is_unbroken =
            |seen| now - seen <= GLANCE || Some(seen) == last_look && now - seen <= SPELL;
        for &who in company {
            sightings.see(me, Sighting::new(who, place, now, now), is_unbroken);
        }
    }

    /// Remembers that `me` has just woken at `place`. This begins a new stay, since they can vouch for nothing meanwhile.
    pub fn note_waking(&mut self, now: GameTime, me: NpcId, place: PlaceId) {
        self.sightings.push(me, Sighting::new(me, place, now, now));
    }

    /// Remembers that `me` stayed where they last were right up to `now`.
    pub fn note_departure(&mut self, now: GameTime, me: NpcId) {
        if let Some(position) = self.sightings.stay(me) {
            self.sightings.0[position].extend_to(now);
        }
    }

    /// Has `me` remember a `sighting` of someone else, or one that they have been told of.
    pub fn note_sighting(&mut self, me: NpcId, sighting: Sighting) {
        if sighting.teller.is_none() && sighting.who != me {
            self.sightings.see(me, sighting, |seen| sighting.from() - seen <= GLANCE);
        } else if sighting.teller.is_some() {
            // A teller who is asked again may have stayed longer since, but it is the same occasion.
            let occasion = |it: &Sighting| (it.teller, it.who, it.begins);
            self.sightings.0.retain(|it| occasion(it) != occasion(&sighting));
            self.sightings.push(me, sighting);
        }
    }

    /// The sightings that `me` has not forgotten, as they come back.
    ///
    /// A sighting starts at the memory's `scale`, plus 1 for each half hour that it lasted, and fades by the memory's
    /// half-life. With `recall_noise`, one that is under `fuzzy_edges` can be lost, or come back as of someone else who has been seen there. No one
    /// mistakes themselves for another.
    pub fn sightings<'a>(
        &'a self,
        now: GameTime,
        me: NpcId,
        recall_noise: Option<RecallNoise<'a>>,
    ) -> impl DoubleEndedIterator<Item = Sighting> + 'a {
        let (params, all) = (&self.params, &self.sightings.0);
        all.iter().filter_map(move |&sighting| {
            let at_first = (params.scale + f32::from(sighting.minutes) / 30.0).min(10.0);
            let strength = at_first * halved((now - sighting.until()).ratio(params.half_life));
            if strength < params.forget_threshold {
                return None;
            }
            let can_slip = sighting.teller.is_none() && sighting.who != me;
            let Some(noise) = recall_noise.filter(|_| can_slip && strength < params.fuzzy_edges)
            else {
                return Some(sighting);
            };
            let occasion = u64::from(sighting.who.to_bits()) << 32 | u64::from(sighting.begins);
            let mut rng = Rng::new(noise.seed, me.to_bits(), Purpose::Recall, occasion);
            if rng.random::<f32>() < strength / params.fuzzy_edges {
                return Some(sighting);
            }
            // The stand-in is picked by a hash of each id, so that the mistake stays the same as the list changes.
            let salt = rng.random::<u32>();
            let others = all
                .iter()
                .filter(|it| it.place == sighting.place)
                .map(|it| it.who)
                .filter(|it| ![me, sighting.who].contains(it));
            let who = others.min_by_key(|it| (it.to_bits() ^ salt).wrapping_mul(0x9e37_79b9))?;
            rng.random::<bool>().then_some(Sighting {
                who,
                flaw: Some(Flaw::FalseMemory(me)),
                ..sighting
            })
        })
    }
}

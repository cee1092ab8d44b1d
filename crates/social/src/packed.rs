//! The small forms that ties are kept in.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;
use townsfolk_core::{GameTime, GroupId, NpcId, Sorted, Subject, halved};

use crate::TieKind;

/// A kind of tie and an entity in one number, which sorts by kind first. In the index, a bit between the two
/// marks a tie that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TieKey(u64);

/// A weight or a certainty, in steps of 0.0001. A value that is not 0 is never rounded to 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fraction(i16);

/// A moment, in whole seconds for a world's first hundred years, and after that to the quarter of a minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct WholeSeconds(u32);

impl TieKey {
    const ENDED: u64 = 1 << 51;
    const KIND: u32 = 52;

    #[inline]
    pub(crate) fn new(kind: TieKind, subject: Subject) -> Self {
        Self(u64::from(kind.0) << Self::KIND | subject.to_bits())
    }

    /// The key that says that a belief or a lie names `subject`.
    pub(crate) fn mention(subject: Subject) -> Self {
        Self::new(TieKind::MENTION, subject)
    }

    /// The key that says that a belief or a lie naming `subject` was dropped. The index then checks whether
    /// any other names it.
    pub(crate) fn unmention(subject: Subject) -> Self {
        Self::mention(subject).ended()
    }

    #[inline]
    pub(crate) fn kind(self) -> TieKind {
        TieKind((self.0 >> Self::KIND) as u16)
    }

    #[inline]
    pub(crate) fn subject(self) -> Option<Subject> {
        Subject::from_bits(self.0 % Self::ENDED)
    }

    pub(crate) fn npc(self) -> Option<NpcId> {
        let npc = NpcId::from_bits(self.0 as u32)?;
        self.is_to(npc.into()).then_some(npc)
    }

    #[inline]
    pub(crate) fn group(self) -> Option<GroupId> {
        let group = GroupId(self.0 as u32);
        self.is_to(group.into()).then_some(group)
    }

    #[inline]
    pub(crate) fn is_to(self, subject: Subject) -> bool {
        self.0 % Self::ENDED == subject.to_bits()
    }

    pub(crate) fn ended(self) -> Self {
        Self(self.0 | Self::ENDED)
    }

    pub(crate) fn is_ended(self) -> bool {
        self.0 & Self::ENDED != 0
    }

    /// The least key of `kind`.
    pub(crate) fn first(kind: TieKind) -> Self {
        Self(u64::from(kind.0) << Self::KIND)
    }

    /// The greatest key of `kind`.
    pub(crate) fn last(kind: TieKind) -> Self {
        Self(Self::first(kind).0 | ((1 << Self::KIND) - 1))
    }
}

impl Fraction {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) fn new(value: f32) -> Self {
        let steps = (value.clamp(-1.0, 1.0) * 10_000.0).round() as i16;
        Self(if steps == 0 && value != 0.0 { value.signum() as i16 } else { steps })
    }

    #[inline]
    pub(crate) fn get(self) -> f32 {
        f32::from(self.0) / 10_000.0
    }
}

impl WholeSeconds {
    /// A time that is always in the future, so that a tie which was touched then does not fade.
    pub(crate) const NEVER: Self = Self(u32::MAX);

    /// The last moment that is kept to the second.
    const EXACT: u64 = 3_200_000_000;
    /// How many seconds each step after that stands for.
    const COARSE: u64 = 15;

    pub(crate) fn new(time: GameTime) -> Self {
        let seconds = time.as_seconds();
        let steps = seconds.min(Self::EXACT) + seconds.saturating_sub(Self::EXACT) / Self::COARSE;
        Self(steps.try_into().unwrap_or(u32::MAX))
    }

    #[inline]
    pub(crate) fn get(self) -> GameTime {
        let steps = u64::from(self.0);
        GameTime::seconds(steps.min(Self::EXACT) + steps.saturating_sub(Self::EXACT) * Self::COARSE)
    }

    /// The share of a weight, set at this time, that is left at `now`. After one half-life it is 0.5.
    #[inline]
    pub(crate) fn retention(self, now: GameTime, half_life: Option<GameTime>) -> f32 {
        half_life
            .map_or(1.0, |half_life| halved((Self::new(now).get() - self.get()).ratio(half_life)))
    }
}

/// Where in `sorted` the items lie whose `key` is from `first` to `last`.
#[inline]
pub(crate) fn span<T, K: Ord>(
    sorted: &[T],
    key: impl Fn(&T) -> K,
    first: K,
    last: K,
) -> Range<usize> {
    let start = sorted.rank(|item| key(item) < first);
    // Most spans are short, and whoever asks goes on to read them.
    start..start + sorted[start..].iter().take_while(|item| key(item) <= last).count()
}

/// Inserts `item`, growing `list` by an eighth rather than doubling it. There are millions of
/// these lists, and they change seldom.
pub(crate) fn insert<T>(list: &mut ThinVec<T>, position: usize, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 8 + 2);
    }
    list.insert(position, item);
}

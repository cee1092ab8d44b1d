use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_core::GameTime;

use crate::trace::{NEVER, Stamp};

/// A character's own clock, which their memories are stamped with and fade by.
///
/// To forget faster is to have it run faster. So a change of half-life acts from that moment and
/// never backwards, and touches no memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// The half-life in this clock's seconds, which never changes.
    half_life: f32,
    /// In order, and never empty. The last may begin in the future.
    spells: SmallVec<[Spell; 1]>,
}

/// A stretch of time over which the clock runs evenly.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Spell {
    /// In game seconds.
    start: u32,
    /// What the clock read then. Negative only after it has been wound back.
    reading: i64,
    /// Its seconds to a game second, in units of 1/[`ONE`].
    rate: u32,
}

const ONE: u32 = 1 << 16;
/// Older spells are averaged, which blurs the ages of old memories and nothing else.
const SPELLS: usize = 8;

impl Clock {
    /// How many times faster or slower than game time the clock can run.
    pub(crate) const RANGE: f32 = 1_000.0;

    pub(crate) fn new(half_life: GameTime) -> Self {
        Self {
            half_life: half_life.ratio(GameTime::seconds(1)),
            spells: smallvec![Spell { start: 0, reading: 0, rate: ONE }],
        }
    }

    pub(crate) fn half_life(&self) -> f32 {
        self.half_life
    }

    /// The rate at which memories would have `half_life` in game time.
    pub(crate) fn rate_for(&self, half_life: GameTime) -> f32 {
        self.half_life / half_life.ratio(GameTime::seconds(1))
    }

    #[inline]
    pub(crate) fn read(&self, time: GameTime) -> Stamp {
        self.reading(seconds(time)).clamp(0, i64::from(NEVER - 1)) as Stamp
    }

    /// The first game second at which the clock reads `stamp` or more.
    #[inline]
    pub(crate) fn time_of(&self, stamp: Stamp) -> GameTime {
        let spell = self.last_spell(|spell| spell.reading < stamp.into());
        let ahead = u64::try_from(i64::from(stamp).saturating_sub(spell.reading)).unwrap_or(0);
        let elapsed = if spell.rate == ONE {
            ahead
        } else {
            ahead.saturating_mul(ONE.into()).div_ceil(spell.rate.max(1).into())
        };
        GameTime::seconds(elapsed.saturating_add(spell.start.into()))
    }

    /// Runs at `rate` from `time` on, whatever was planned for later.
    pub(crate) fn set_rate(&mut self, time: GameTime, rate: f32) {
        let (start, rate) = (
            seconds(time),
            (rate.clamp(1.0 / Self::RANGE, Self::RANGE) * ONE as f32).round() as u32,
        );
        let reading = self.reading(start);
        self.spells.retain(|spell| spell.start < start);
        self.spells.push(Spell { start, reading, rate });
        if self.spells.len() > SPELLS {
            self.spells.remove(1);
            let [first, next] = [self.spells[0], self.spells[1]];
            let run = next.reading.saturating_sub(first.reading).saturating_mul(ONE.into());
            self.spells[0].rate =
                (run / i64::from(next.start.saturating_sub(first.start).max(1))) as u32;
        }
    }

    /// Takes `by` off every reading, past and future.
    pub(crate) fn wind_back(&mut self, by: Stamp) {
        self.spells
            .iter_mut()
            .for_each(|spell| spell.reading = spell.reading.saturating_sub(by.into()));
    }

    #[inline]
    fn reading(&self, second: u32) -> i64 {
        let spell = self.last_spell(|spell| spell.start <= second);
        let run =
            u64::from(second.saturating_sub(spell.start)) * u64::from(spell.rate) / u64::from(ONE);
        spell.reading.saturating_add(run as i64)
    }

    #[inline]
    fn last_spell(&self, has_begun: impl Fn(&&Spell) -> bool) -> Spell {
        self.spells.iter().rfind(has_begun).or(self.spells.first()).copied().unwrap_or_default()
    }
}

fn seconds(time: GameTime) -> u32 {
    time.as_seconds().try_into().unwrap_or(u32::MAX)
}

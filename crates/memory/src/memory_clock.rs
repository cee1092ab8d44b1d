use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_core::GameTime;

use crate::trace::{ClockReading, NEVER};

/// A character's own clock, which their memories are stamped with and fade by.
///
/// A character forgets faster when their clock runs faster. So a change of half-life applies from that moment on,
/// and no stored memory has to be rewritten.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MemoryClock {
    /// The half-life in this clock's seconds, which never changes.
    half_life: f32,
    /// In order, and never empty. The last may begin in the future.
    spans: SmallVec<[RateSpan; 1]>,
}

/// A stretch of time over which the clock runs evenly.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct RateSpan {
    /// In game seconds.
    start: u64,
    /// What the clock read then. Negative only after it has been wound back.
    reading: i64,
    /// Clock seconds per game second, as a fixed-point number in which [`ONE`] is 1.
    rate: u32,
}

const ONE: u32 = 1 << 16;
/// The most spans that a clock keeps. Beyond this the oldest two are merged at their average rate, which blurs the
/// ages of old memories and nothing else.
const MOST_SPANS: usize = 8;

fn fixed(rate: f32) -> u32 {
    (rate.clamp(1.0 / MemoryClock::RANGE, MemoryClock::RANGE) * ONE as f32).round() as u32
}

impl MemoryClock {
    /// How many times faster or slower than game time the clock can run.
    pub(crate) const RANGE: f32 = 1_000.0;

    pub(crate) fn new(half_life: GameTime) -> Self {
        Self {
            half_life: half_life.ratio(GameTime::seconds(1)),
            spans: smallvec![RateSpan { start: 0, reading: 0, rate: ONE }],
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
    pub(crate) fn read(&self, time: GameTime) -> ClockReading {
        self.reading(time.as_seconds()).clamp(0, i64::from(NEVER - 1)) as ClockReading
    }

    /// The first game second at which the clock reads `stamp` or more.
    #[inline]
    pub(crate) fn time_of(&self, stamp: ClockReading) -> GameTime {
        let span = self.last_span(|span| span.reading < stamp.into());
        let ahead = u64::try_from(i64::from(stamp).saturating_sub(span.reading)).unwrap_or(0);
        let elapsed = if span.rate == ONE {
            ahead
        } else {
            ahead.saturating_mul(ONE.into()).div_ceil(span.rate.max(1).into())
        };
        GameTime::seconds(elapsed.saturating_add(span.start))
    }

    /// Runs at `rate` from `time` on, whatever was planned for later.
    pub(crate) fn set_rate(&mut self, time: GameTime, rate: f32) {
        let (start, rate) = (time.as_seconds(), fixed(rate));
        let reading = self.reading(start);
        self.spans.retain(|span| span.start < start);
        self.spans.push(RateSpan { start, reading, rate });
        if self.spans.len() > MOST_SPANS {
            self.spans.remove(1);
            let [first, next] = [self.spans[0], self.spans[1]];
            let run = next.reading.saturating_sub(first.reading).saturating_mul(ONE.into());
            self.spans[0].rate =
                (run / next.start.saturating_sub(first.start).max(1) as i64) as u32;
        }
    }

    /// Goes from the rate for the half-life `old` to that for `new` at `time`. A fog goes on, as thick as it was.
    pub(crate) fn change_half_life(&mut self, time: GameTime, old: GameTime, new: GameTime) {
        let (usual, now) = (fixed(self.rate_for(old)), time.as_seconds());
        let current = RateSpan { start: now, ..self.last_span(|span| span.start <= now) };
        let planned = self.spans.iter().copied().filter(|span| span.start > now);
        for span in SmallVec::<[_; 2]>::from_iter([current].into_iter().chain(planned)) {
            let fog = span.rate as f32 / usual as f32;
            self.set_rate(GameTime::seconds(span.start), self.rate_for(new) * fog);
        }
    }

    /// Subtracts `by` from every reading, past and future.
    pub(crate) fn wind_back(&mut self, by: ClockReading) {
        self.spans
            .iter_mut()
            .for_each(|span| span.reading = span.reading.saturating_sub(by.into()));
    }

    #[inline]
    fn reading(&self, second: u64) -> i64 {
        let span = self.last_span(|span| span.start <= second);
        let run =
            second.saturating_sub(span.start).saturating_mul(span.rate.into()) / u64::from(ONE);
        span.reading.saturating_add(run as i64)
    }

    #[inline]
    fn last_span(&self, has_begun: impl Fn(&&RateSpan) -> bool) -> RateSpan {
        self.spans.iter().rfind(has_begun).or(self.spans.first()).copied().unwrap_or_default()
    }
}

use std::fmt;
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const SECOND: u64 = 1_000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const UNITS: [(&str, u64); 5] = [("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", SECOND), ("ms", 1)];

/// A span of game time, or a moment given as the span since the world's first midnight.
///
/// It counts whole milliseconds, and its arithmetic saturates. It prints and parses as `1h30m`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameTime(u64);

/// Why a number or a text is not a [`GameTime`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// NaN or an infinity.
    #[error("a span of time must be a finite number, not {0}")]
    NotFinite(f64),
    /// A number of seconds below zero.
    #[error("time cannot run backwards, but the span is {0} seconds")]
    Negative(f64),
    /// A text in some other form than `1h30m`.
    #[error("`{0}` is not a span of time; write it like `45s`, `20m`, `1h30m` or `3d`")]
    Unreadable(String),
}

impl GameTime {
    /// No time, or the world's first midnight.
    pub const ZERO: Self = Self(0);
    /// The last moment that a world can reach: 500 years of 365 days.
    pub const LIMIT: Self = Self::days(182_500);

    /// A span of milliseconds.
    #[inline]
    pub const fn millis(count: u64) -> Self {
        Self(count)
    }

    /// A span of seconds.
    #[inline]
    pub const fn seconds(count: u64) -> Self {
        Self(count.saturating_mul(SECOND))
    }

    /// A span of minutes.
    #[inline]
    pub const fn minutes(count: u64) -> Self {
        Self(count.saturating_mul(MINUTE))
    }

    /// A span of hours.
    #[inline]
    pub const fn hours(count: u64) -> Self {
        Self(count.saturating_mul(HOUR))
    }

    /// A span of days.
    #[inline]
    pub const fn days(count: u64) -> Self {
        Self(count.saturating_mul(DAY))
    }

    /// A span from a game's floating-point clock, to the nearest millisecond.
    pub fn from_seconds(seconds: f64) -> Result<Self, TimeError> {
        if !seconds.is_finite() {
            Err(TimeError::NotFinite(seconds))
        } else if seconds < 0.0 {
            Err(TimeError::Negative(seconds))
        } else {
            Ok(Self((seconds * SECOND as f64).round() as u64))
        }
    }

    /// The span in milliseconds.
    #[inline]
    pub const fn as_millis(self) -> u64 {
        self.0
    }

    /// The span in whole seconds.
    #[inline]
    pub const fn as_seconds(self) -> u64 {
        self.0 / SECOND
    }

    /// The span in whole days; for a moment, its day counted from 0.
    #[inline]
    pub const fn as_days(self) -> u64 {
        self.0 / DAY
    }

    /// The hour and the minute that a clock shows at this moment.
    pub const fn clock(self) -> (u8, u8) {
        ((self.0 % DAY / HOUR) as u8, (self.0 % HOUR / MINUTE) as u8)
    }

    /// How long after the last midnight this moment is.
    pub const fn time_of_day(self) -> Self {
        Self(self.0 % DAY)
    }

    /// Whether this time of day is from `from` up to `to`. If `to` is no later than `from`, that spans midnight.
    #[doc(hidden)]
    pub fn is_between(self, from: Self, to: Self) -> bool {
        if from < to { from <= self && self < to } else { from <= self || self < to }
    }

    /// How many times `other` fits in this span. A zero `other` counts as one millisecond.
    #[inline]
    pub fn ratio(self, other: Self) -> f32 {
        (self.0 as f64 / other.0.max(1) as f64) as f32
    }

    /// This span times `factor`. A negative or NaN factor gives zero.
    #[inline]
    pub fn scaled(self, factor: f32) -> Self {
        Self((self.0 as f64 * f64::from(factor)) as u64)
    }
}

impl Add for GameTime {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for GameTime {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for GameTime {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for GameTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 {
            return f.write_str("0s");
        }
        let mut left = self.0;
        for (suffix, unit) in UNITS {
            if left >= unit {
                write!(f, "{}{suffix}", left / unit)?;
                left %= unit;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for GameTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for GameTime {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        parse(text.trim()).ok_or_else(|| TimeError::Unreadable(text.to_owned()))
    }
}

fn parse(mut text: &str) -> Option<GameTime> {
    let mut total = GameTime::ZERO;
    loop {
        let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let rest = rest.trim_start();
        let (suffix, rest) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let (_, unit) = UNITS.into_iter().find(|(name, _)| *name == suffix)?;
        total += GameTime((number.parse::<f64>().ok()? * unit as f64).round() as u64);
        text = rest.trim_start();
        if text.is_empty() {
            return Some(total);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_read_as_people_write_them() {
        for text in ["1h30m", "90m", "1.5h", " 1 h 30 m ", "5400s"] {
            assert_eq!(text.parse(), Ok(GameTime::minutes(90)), "{text}");
        }
        for text in ["", "90", "h", "-5m", "1h30", "5 parsecs", "1..2h"] {
            assert_eq!(text.parse::<GameTime>(), Err(TimeError::Unreadable(text.into())));
        }
    }

    #[test]
    fn what_is_printed_reads_back() {
        for millis in [0, 1, 59_999, 90_061_001] {
            let span = GameTime::millis(millis);
            assert_eq!(span.to_string().parse(), Ok(span));
        }
    }

    #[test]
    fn nan_and_negative_seconds_are_refused() {
        assert!(matches!(GameTime::from_seconds(f64::NAN), Err(TimeError::NotFinite(_))));
        assert_eq!(GameTime::from_seconds(-0.5), Err(TimeError::Negative(-0.5)));
        assert_eq!(GameTime::from_seconds(0.0166), Ok(GameTime::millis(17)));
    }
}

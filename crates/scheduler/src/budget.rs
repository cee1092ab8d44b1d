use std::time::Duration;

/// The most work that one step may do.
///
/// Work is counted in units rather than timed, so the same budgets give the same world on any
/// machine. [`Pace`] turns a frame's spare time into units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Budget(u64);

impl Budget {
    /// Room for everyone who is due.
    pub const UNLIMITED: Self = Self(u64::MAX);
    /// The least that a step accepts: room for one character's longest thought.
    pub const MIN: Self = Self(64);

    /// A budget of `units`.
    pub const fn units(units: u64) -> Self {
        Self(units)
    }

    /// The budget in units. Log this beside a game's other inputs to replay a run.
    pub const fn as_units(self) -> u64 {
        self.0
    }
}

/// Turns time into a [`Budget`], from how long recent steps took on this machine.
///
/// The game times its own steps, and passes the figures to [`record`](Self::record).
#[derive(Clone, Debug)]
pub struct Pace {
    units: f64,
    seconds: f64,
}

impl Pace {
    /// A step's weight in the estimate halves with every this many units done since.
    const MEMORY: f64 = 50_000.0;

    /// The budget that should fill `time`. It is never below [`Budget::MIN`].
    pub fn budget(&self, time: Duration) -> Budget {
        Budget((time.as_secs_f64() * self.units / self.seconds).round() as u64).max(Budget::MIN)
    }

    /// Learns from a step that did `units` of work in `elapsed`.
    pub fn record(&mut self, units: u64, elapsed: Duration) {
        // An idle step, or one too short for the clock, says nothing of the cost of a unit.
        if units >= Budget::MIN.0 && !elapsed.is_zero() {
            let kept = Self::MEMORY / (Self::MEMORY + units as f64);
            self.units = self.units * kept + units as f64;
            self.seconds = self.seconds * kept + elapsed.as_secs_f64();
        }
    }
}

impl Default for Pace {
    /// Starts from a cautious guess of one unit a microsecond.
    fn default() -> Self {
        Self { units: 1_000.0, seconds: 0.001 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_follows_the_machine() {
        let frame = Duration::from_millis(2);
        let mut pace = Pace::default();
        assert_eq!(pace.budget(frame), Budget::units(2_000));
        for (micros, expected) in [(500, 8_000), (4_000, 1_000)] {
            for _ in 0..500 {
                pace.record(2_000, Duration::from_micros(micros));
                pace.record(0, Duration::from_secs(1));
            }
            assert_eq!(pace.budget(frame), Budget::units(expected));
        }
        assert_eq!(pace.budget(Duration::ZERO), Budget::MIN);
    }
}

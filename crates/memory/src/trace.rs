use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

use crate::MemoryParams;

/// A moment in whole seconds, which is as fine as memory gets.
pub(crate) type Stamp = u32;

/// The expiry of what never fades.
pub(crate) const NEVER: Stamp = Stamp::MAX;

pub(crate) fn stamp(time: GameTime) -> Stamp {
    time.min(GameTime::LIMIT).as_seconds() as Stamp
}

/// How strong a node or an edge was when last touched. [`Curve`] says how strong it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) touched: Stamp,
    /// Strength in steps of 1/800, or [`Self::PERMANENT`].
    pub(crate) level: u16,
}

/// How vivid a memory is.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Strength {
    /// From 0 to 10, and falling.
    Fading(f32),
    /// It never fades.
    Permanent,
}

impl Strength {
    /// The strength from 0 to 10. A permanent memory counts as 10.
    pub fn value(self) -> f32 {
        match self {
            Self::Fading(value) => value,
            Self::Permanent => Trace::FULL,
        }
    }
}

impl Trace {
    pub(crate) const LEVEL_BITS: u32 = 13;
    const PERMANENT: u16 = (1 << Self::LEVEL_BITS) - 1;
    const FULL: f32 = 10.0;
    const STEPS: f32 = 800.0;

    pub(crate) fn new(now: Stamp, strength: Strength) -> Self {
        let level = match strength {
            // Rounded up, so that touching a memory never brings its expiry nearer.
            Strength::Fading(value) => (value.clamp(0.0, Self::FULL) * Self::STEPS).ceil() as u16,
            Strength::Permanent => Self::PERMANENT,
        };
        Self { touched: now, level }
    }

    pub(crate) fn is_permanent(self) -> bool {
        self.level == Self::PERMANENT
    }
}

/// The forgetting curve, `strength * 2^(-elapsed / half_life)`, at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curve {
    pub(crate) now: Stamp,
    half_life: f32,
    threshold: f32,
}

impl Curve {
    pub(crate) fn new(params: &MemoryParams, now: GameTime) -> Self {
        let half_life = params.half_life.ratio(GameTime::seconds(1));
        Self { now: stamp(now), half_life, threshold: params.forget_threshold }
    }

    pub(crate) fn strength(self, trace: Trace) -> Strength {
        if trace.is_permanent() {
            return Strength::Permanent;
        }
        let elapsed = self.now.saturating_sub(trace.touched) as f32;
        Strength::Fading(
            f32::from(trace.level) / Trace::STEPS * libm::exp2f(-elapsed / self.half_life),
        )
    }

    /// The first second at which `trace` is under the threshold. Only this decides what is
    /// forgotten, so recall and consolidation cannot disagree by a rounding error.
    pub(crate) fn expiry(self, trace: Trace) -> Stamp {
        if trace.is_permanent() {
            return NEVER;
        }
        let halvings = libm::log2f(self.headroom(trace));
        let life = (halvings * self.half_life + 1.0) as Stamp;
        trace.touched.saturating_add(life).min(NEVER - 1)
    }

    pub(crate) fn keeps(self, trace: Trace) -> bool {
        // Most traces have whole half-lives to spare, which the float's exponent shows without a logarithm.
        let whole_halvings = (self.headroom(trace).to_bits() >> 23) as f32 - 127.0;
        (self.now.saturating_sub(trace.touched) as f32) < whole_halvings * self.half_life
            || self.now < self.expiry(trace)
    }

    /// How many times stronger than the threshold `trace` was when touched.
    fn headroom(self, trace: Trace) -> f32 {
        f32::from(trace.level) / Trace::STEPS / self.threshold
    }

    /// `trace`, touched now and stronger by `gain`.
    pub(crate) fn reinforced(self, trace: Trace, gain: f32) -> Trace {
        match self.strength(trace) {
            Strength::Fading(value) => Trace::new(self.now, Strength::Fading(value + gain)),
            Strength::Permanent => Trace::new(self.now, Strength::Permanent),
        }
    }

    /// `trace`, touched now and at least as strong as `floor`.
    pub(crate) fn raised(self, trace: Trace, floor: Strength) -> Trace {
        let strength = self.strength(trace);
        Trace::new(self.now, if floor > strength { floor } else { strength })
    }
}

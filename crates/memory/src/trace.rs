use serde::{Deserialize, Serialize};
use townsfolk_core::halved;

/// A reading of the character's [`MemoryClock`](crate::memory_clock::MemoryClock), in whole seconds.
pub(crate) type ClockReading = u32;

/// The expiry of what never fades.
pub(crate) const NEVER: ClockReading = ClockReading::MAX;

/// How strong a node or an edge was when last touched. [`ForgettingCurve`] says how strong it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) touched: ClockReading,
    /// Strength in steps of 1/800, or [`Self::PERMANENT`].
    pub(crate) level: u16,
    /// Lengthens this memory's half-life, which doubles for every 16. At 32 it is four times the character's.
    pub(crate) durability: u8,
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
    /// As vivid as a memory that fades can be.
    pub const FULL: Self = Self::Fading(10.0);

    /// The strength from 0 to 10. A permanent memory counts as 10.
    #[inline]
    pub fn value(self) -> f32 {
        match self {
            Self::Fading(value) => value,
            Self::Permanent => 10.0,
        }
    }
}

/// 2^(n/16).
const SIXTEENTHS: [f32; 16] = {
    let (mut table, mut power, mut n) = ([1.0; 16], 1.0f64, 1);
    while n < 16 {
        power *= 1.044_273_782_427_413_8;
        table[n] = power as f32;
        n += 1;
    }
    table
};

impl Trace {
    pub(crate) const LEVEL_BITS: u32 = 13;
    const PERMANENT: u16 = (1 << Self::LEVEL_BITS) - 1;
    const STEPS: f32 = 800.0;
    const MOST_DURABLE: u8 = 128;

    /// The same memory, touched `now` and left with `strength`.
    #[inline]
    pub(crate) fn with(self, now: ClockReading, strength: Strength) -> Self {
        let level = match strength {
            // Rounded up, so that touching a memory never brings its expiry nearer.
            Strength::Fading(value) => (value.clamp(0.0, 10.0) * Self::STEPS).ceil() as u16,
            Strength::Permanent => Self::PERMANENT,
        };
        Self { touched: now, level, ..self }
    }

    /// The same memory, at least as durable as one made with `impact`, from 0 to 1. The impact is squared, so that
    /// only very striking events last for years.
    pub(crate) fn deepened(self, impact: f32) -> Self {
        let durability =
            (impact.clamp(0.0, 1.0) * impact.clamp(0.0, 1.0) * f32::from(Self::MOST_DURABLE)) as u8;
        Self { durability: self.durability.max(durability), ..self }
    }

    /// Whether it was as strong as it can be when it was last touched.
    pub(crate) fn is_full(self) -> bool {
        f32::from(self.level) >= Strength::FULL.value() * Self::STEPS
    }

    #[inline]
    pub(crate) fn is_permanent(self) -> bool {
        self.level == Self::PERMANENT
    }
}

/// The forgetting curve, `strength * 2^(-elapsed / half_life)`, at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ForgettingCurve {
    pub(crate) now: ClockReading,
    half_life: f32,
    /// The forget threshold, in the units of [`Trace::level`].
    floor: f32,
}

impl ForgettingCurve {
    /// The durability gained by meeting a memory again after a whole half-life or more.
    const SPACING: f32 = 8.0;

    #[inline]
    pub(crate) fn new(now: ClockReading, half_life: f32, threshold: f32) -> Self {
        Self { now, half_life, floor: threshold * Trace::STEPS }
    }

    #[inline]
    pub(crate) fn strength(self, trace: Trace) -> Strength {
        if trace.is_permanent() {
            return Strength::Permanent;
        }
        Strength::Fading(f32::from(trace.level) / Trace::STEPS * halved(self.half_lives(trace)))
    }

    /// The first second at which `trace` is under the threshold. Only this decides what is
    /// forgotten, so recall and consolidation cannot disagree by a rounding error.
    pub(crate) fn expiry(self, trace: Trace) -> ClockReading {
        if trace.is_permanent() {
            return NEVER;
        }
        let halvings = libm::log2f(f32::from(trace.level) / self.floor);
        self.after(trace, halvings)
    }

    /// A quick lower bound on [`expiry`](Self::expiry), early by less than a tenth of a half-life.
    #[inline]
    pub(crate) fn earliest_expiry(self, trace: Trace) -> ClockReading {
        if trace.is_permanent() { NEVER } else { self.after(trace, self.fewest_halvings(trace)) }
    }

    #[inline]
    pub(crate) fn keeps(self, trace: Trace) -> bool {
        let latest = || self.after(trace, self.fewest_halvings(trace) + 0.1);
        self.now < self.earliest_expiry(trace)
            || self.now < latest() && self.now < self.expiry(trace)
    }

    /// A float's bits, read as a fixed-point number, are its logarithm less at most 0.087.
    #[inline]
    fn fewest_halvings(self, trace: Trace) -> f32 {
        (f32::from(trace.level) / self.floor).to_bits() as f32 / (1 << 23) as f32 - 127.001
    }

    /// `trace`, met again now and stronger by `gain`.
    ///
    /// Rehearsal also lengthens the memory's half-life, and a longer gap since the last rehearsal lengthens it
    /// more. A gap of under an eighth of a half-life adds nothing.
    pub(crate) fn reinforced(self, trace: Trace, gain: f32) -> Trace {
        let Strength::Fading(value) = self.strength(trace) else { return self.restamped(trace) };
        let spacing = if trace.level == 0 {
            0
        } else {
            (self.half_lives(trace).min(1.0) * Self::SPACING) as u8
        };
        let durability = trace.durability.saturating_add(spacing).min(Trace::MOST_DURABLE);
        Trace { durability, ..trace.with(self.now, Strength::Fading(value + gain)) }
    }

    /// `trace`, touched now and at least as strong as `floor`.
    pub(crate) fn raised(self, trace: Trace, floor: Strength) -> Trace {
        let strength = self.strength(trace);
        trace.with(self.now, if floor > strength { floor } else { strength })
    }

    /// `trace`, touched now and otherwise as it was.
    pub(crate) fn restamped(self, trace: Trace) -> Trace {
        trace.with(self.now, self.strength(trace))
    }

    #[inline]
    fn own_half_life(self, trace: Trace) -> f32 {
        self.half_life
            * SIXTEENTHS[usize::from(trace.durability % 16)]
            * f32::from(1u16 << (trace.durability / 16))
    }

    #[inline]
    fn half_lives(self, trace: Trace) -> f32 {
        self.now.saturating_sub(trace.touched) as f32 / self.own_half_life(trace)
    }

    #[inline]
    fn after(self, trace: Trace, halvings: f32) -> ClockReading {
        let life = if halvings < 0.0 {
            0
        } else {
            (halvings * self.own_half_life(trace) + 1.0) as ClockReading
        };
        trace.touched.saturating_add(life).min(NEVER - 1)
    }
}

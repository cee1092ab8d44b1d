use serde::{Deserialize, Serialize};

/// A fact that is true or false. It starts false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag(pub(super) Fact);

/// A fact that is a whole number. It starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer(pub(super) Fact);

/// A fact that is one of several things, which the game numbers as it likes. It starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(pub(super) Fact);

/// What an action or a goal asks of one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requirement {
    pub(super) fact: Fact,
    pub(super) comparison: Comparison,
    pub(super) value: i32,
}

/// A change to one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub(super) fact: Fact,
    pub(super) change: EffectKind,
    pub(super) value: i32,
}

/// A fact, and where it lies in a state. A state is a row of words, and no fact straddles two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fact {
    pub(super) number: u32,
    pub(super) bit: u32,
    pub(super) kind: FactKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum FactKind {
    Flag,
    Integer,
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Comparison {
    Is,
    IsNot,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum EffectKind {
    Set,
    Add,
}

impl Flag {
    /// It must be `value`.
    pub fn is(self, value: bool) -> Requirement {
        self.0.must(Comparison::Is, value.into())
    }

    /// It becomes `value`.
    pub fn set(self, value: bool) -> Effect {
        self.0.will(EffectKind::Set, value.into())
    }
}

impl Integer {
    /// It must be `value`.
    pub fn is(self, value: i32) -> Requirement {
        self.0.must(Comparison::Is, value)
    }

    /// It must be anything but `value`.
    pub fn is_not(self, value: i32) -> Requirement {
        self.0.must(Comparison::IsNot, value)
    }

    /// It must be `value` or more.
    pub fn at_least(self, value: i32) -> Requirement {
        self.0.must(Comparison::AtLeast, value)
    }

    /// It must be `value` or less.
    pub fn at_most(self, value: i32) -> Requirement {
        self.0.must(Comparison::AtMost, value)
    }

    /// It becomes `value`.
    pub fn set(self, value: i32) -> Effect {
        self.0.will(EffectKind::Set, value)
    }

    /// It rises by `amount`, or falls if that is negative.
    pub fn plus(self, amount: i32) -> Effect {
        self.0.will(EffectKind::Add, amount)
    }
}

impl Symbol {
    /// It must be `value`.
    pub fn is(self, value: u32) -> Requirement {
        self.0.must(Comparison::Is, value.cast_signed())
    }

    /// It must be anything but `value`.
    pub fn is_not(self, value: u32) -> Requirement {
        self.0.must(Comparison::IsNot, value.cast_signed())
    }

    /// It becomes `value`.
    pub fn set(self, value: u32) -> Effect {
        self.0.will(EffectKind::Set, value.cast_signed())
    }
}

impl Requirement {
    #[inline]
    pub(super) fn holds(&self, state: &[u64]) -> bool {
        self.admits(self.fact.read(state))
    }

    #[inline]
    pub(super) fn admits(&self, value: i32) -> bool {
        match self.comparison {
            Comparison::Is => value == self.value,
            Comparison::IsNot => value != self.value,
            Comparison::AtLeast => value >= self.value,
            Comparison::AtMost => value <= self.value,
        }
    }

    /// Whether `effect`, which is on the same fact, can ever bring this nearer.
    #[inline]
    pub(super) fn is_helped_by(&self, effect: &Effect) -> bool {
        match (effect.change, self.comparison) {
            // Setting an integer may help even if it misses the target, since other actions can then add to it.
            (EffectKind::Set, _) => {
                self.fact.kind == FactKind::Integer || self.admits(effect.value)
            }
            (EffectKind::Add, Comparison::AtLeast) => effect.value > 0,
            (EffectKind::Add, Comparison::AtMost) => effect.value < 0,
            (EffectKind::Add, Comparison::Is | Comparison::IsNot) => effect.value != 0,
        }
    }
}

impl Effect {
    /// `None`, with nothing changed, if an integer would overflow.
    #[inline]
    pub(super) fn apply(&self, state: &mut [u64]) -> Option<()> {
        let value = match self.change {
            EffectKind::Set => self.value,
            EffectKind::Add => self.fact.read(state).checked_add(self.value)?,
        };
        let word = &mut state[self.fact.word()];
        *word = *word & !self.fact.mask() | self.fact.bits(value);
        Some(())
    }
}

impl Fact {
    /// The fact of `kind` that is declared after `last`.
    pub(super) fn after(last: Option<&Self>, kind: FactKind) -> Self {
        let Some(last) = last else { return Self { number: 0, bit: 0, kind } };
        let bit = last.bit.saturating_add(last.kind.width() + kind.width() - 1);
        Self { number: last.number.saturating_add(1), bit: bit & !(kind.width() - 1), kind }
    }

    #[inline]
    pub(super) fn word(self) -> usize {
        (self.bit / u64::BITS) as usize
    }

    #[inline]
    pub(super) fn mask(self) -> u64 {
        ((1 << self.kind.width()) - 1) << (self.bit % u64::BITS)
    }

    /// `value`, shifted into place.
    #[inline]
    pub(super) fn bits(self, value: i32) -> u64 {
        u64::from(value.cast_unsigned()) << (self.bit % u64::BITS) & self.mask()
    }

    #[inline]
    pub(super) fn read(self, state: &[u64]) -> i32 {
        ((state[self.word()] & self.mask()) >> (self.bit % u64::BITS)) as i32
    }

    fn must(self, comparison: Comparison, value: i32) -> Requirement {
        Requirement { fact: self, comparison, value }
    }

    fn will(self, change: EffectKind, value: i32) -> Effect {
        Effect { fact: self, change, value }
    }
}

impl FactKind {
    #[inline]
    fn width(self) -> u32 {
        match self {
            Self::Flag => 1,
            Self::Integer | Self::Symbol => i32::BITS,
        }
    }
}

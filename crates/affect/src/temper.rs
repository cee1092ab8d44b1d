use serde::{Deserialize, Serialize};

/// How one character feels and chooses. Each number is from 0 to 1 unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Temper {
    /// What every appraised emotion is multiplied by, 0 to 10. Default 1.
    pub sensitivity: f32,
    /// Care of consequence is `1 - rashness * anger`. Default 1.
    pub rashness: f32,
    /// How care bears on an action's consequences.
    pub rule: ConsequenceRule,
    /// How far an appraised event moves their liking for whoever did it. Default 0.2.
    pub grudge: f32,
    /// The weight of the routine's goal, unless its slot gives one. Default 0.5.
    pub duty: f32,
    /// The weight of the pastime. Default 0.2.
    pub leisure: f32,
    /// How much more something must weigh than what they are at, for them to turn to it. Default 0.1.
    pub commitment: f32,
    /// How much of a need is felt as pleasure in meeting it, which keeps them at it. Default 0.3.
    pub pleasure: f32,
    /// How much of a pain is felt as fright. At 0 they are fearless, and learn no dread. Default 1.
    pub timidity: f32,
    /// How much dread one whole pain teaches. Default 0.5.
    pub conditioning: f32,
    /// The share of a dread that goes each time that nothing follows. Default 0.15.
    pub extinction: f32,
    /// The fright above which they freeze or run, whatever else they want. Default 0.6.
    pub panic: f32,
    /// The weight of going to look at a neighbouring place that is just as strange as they like. Default 0.
    pub novelty: f32,
    /// The strangeness that draws them most. A place that is over twice as strange puts them off. Default 0.4.
    pub daring: f32,
    /// How deeply the pleasure of meeting a need fixes the place in memory. Default 0.
    pub savouring: f32,
    /// Other wants are multiplied by `1 - absorption * pleasure`. From 0 to 10. Default 0.
    pub absorption: f32,
    /// How much else that lies the same way counts, in picking where to meet a need. Default 0.
    pub opportunism: f32,
}

/// Acton's two ways of weighing what an action would lead to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ConsequenceRule {
    /// Each term counts in full unless it is under `-care`, and otherwise not at all.
    #[default]
    Gated,
    /// Their sum is multiplied by care.
    Scaled,
}

/// A number that is NaN or out of its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`{name}` must be from 0 to {most}, not {value}")]
#[non_exhaustive]
pub struct RangeError {
    /// The number's name.
    pub name: &'static str,
    most: f32,
    value: f32,
}

impl Temper {
    /// Each number, with its name and the most that it can be.
    #[doc(hidden)]
    pub fn numbers(&mut self) -> [(&'static str, &mut f32, f32); 16] {
        [
            ("sensitivity", &mut self.sensitivity, 10.0),
            ("rashness", &mut self.rashness, 1.0),
            ("grudge", &mut self.grudge, 1.0),
            ("duty", &mut self.duty, 1.0),
            ("leisure", &mut self.leisure, 1.0),
            ("commitment", &mut self.commitment, 1.0),
            ("pleasure", &mut self.pleasure, 1.0),
            ("timidity", &mut self.timidity, 1.0),
            ("conditioning", &mut self.conditioning, 1.0),
            ("extinction", &mut self.extinction, 1.0),
            ("panic", &mut self.panic, 1.0),
            ("novelty", &mut self.novelty, 1.0),
            ("daring", &mut self.daring, 1.0),
            ("savouring", &mut self.savouring, 1.0),
            ("absorption", &mut self.absorption, 10.0),
            ("opportunism", &mut self.opportunism, 1.0),
        ]
    }

    /// Whether every number is in its range.
    pub fn check(mut self) -> Result<(), RangeError> {
        self.numbers()
            .into_iter()
            .try_for_each(|(name, value, most)| RangeError::check(name, *value, most))
    }

    /// How a place of this `strangeness`, from 0 to 1, appeals to them. It is `novelty` at their `daring`,
    /// 0 at twice that, and never under `-novelty`.
    #[doc(hidden)]
    pub fn pull_of_novelty(&self, strangeness: f32) -> f32 {
        let relative = strangeness / self.daring.max(f32::EPSILON);
        self.novelty * (relative * (2.0 - relative)).max(-1.0)
    }
}

impl RangeError {
    /// Whether `value` is from 0 to `most`.
    #[doc(hidden)]
    pub fn check(name: &'static str, value: f32, most: f32) -> Result<(), Self> {
        if (0.0..=most).contains(&value) { Ok(()) } else { Err(Self { name, most, value }) }
    }
}

impl Default for Temper {
    fn default() -> Self {
        Self {
            sensitivity: 1.0,
            rashness: 1.0,
            rule: ConsequenceRule::Gated,
            grudge: 0.2,
            duty: 0.5,
            leisure: 0.2,
            commitment: 0.1,
            pleasure: 0.3,
            timidity: 1.0,
            conditioning: 0.5,
            extinction: 0.15,
            panic: 0.6,
            novelty: 0.0,
            daring: 0.4,
            savouring: 0.0,
            absorption: 0.0,
            opportunism: 0.0,
        }
    }
}

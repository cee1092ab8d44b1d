use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

/// How one character's memory works.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemoryParams {
    /// How long a memory takes to fall to half its strength. The default, 36 hours, keeps a thing
    /// seen once for about a week.
    pub half_life: GameTime,
    /// The strength under which an edge is gone: above 0, and under 10. Default 0.1.
    pub forget_threshold: f32,
    /// How much sticks from a second of attention, 0 to 10. Default 7.
    pub scale: f32,
    /// What a teller's opinions are multiplied by, -1 to 1. Default 0.3.
    pub influence_rate: f32,
    /// How many of the things and people in view are taken in at a glance, 1 to 10. Default 7.
    pub sensory_capacity: u8,
}

/// A parameter that is out of its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{name}` must be {range}, not {value}")]
#[non_exhaustive]
pub struct ParamError {
    /// The parameter's name.
    pub name: &'static str,
    range: &'static str,
    value: String,
}

impl Default for MemoryParams {
    fn default() -> Self {
        Self {
            half_life: GameTime::hours(36),
            forget_threshold: 0.1,
            scale: 7.0,
            influence_rate: 0.3,
            sensory_capacity: 7,
        }
    }
}

impl MemoryParams {
    /// Finds the first parameter that is out of range or NaN.
    pub fn check(&self) -> Result<(), ParamError> {
        macro_rules! require {
            ($name:ident, $range:literal, $ok:expr) => {
                let $name = self.$name;
                let ok: bool = $ok;
                if !ok {
                    return Err(ParamError {
                        name: stringify!($name),
                        range: $range,
                        value: $name.to_string(),
                    });
                }
            };
        }
        require!(half_life, "at least 1s", half_life >= GameTime::seconds(1));
        require!(
            forget_threshold,
            "above 0 and under 10",
            forget_threshold > 0.0 && forget_threshold < 10.0
        );
        require!(scale, "from 0 to 10", (0.0..=10.0).contains(&scale));
        require!(influence_rate, "from -1 to 1", (-1.0..=1.0).contains(&influence_rate));
        require!(sensory_capacity, "from 1 to 10", (1..=10).contains(&sensory_capacity));
        Ok(())
    }
}

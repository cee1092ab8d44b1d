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
    /// The most attention that one action or one sighting gets, however long it lasts. Default 60 s.
    pub attention_span: GameTime,
    /// The strength under which a node may be recalled wrongly, 0 to 10. Default 5.
    pub fuzzy_nodes: f32,
    /// The strength under which an edge may be recalled wrongly, 0 to 10. Default 5.
    pub fuzzy_edges: f32,
}

/// A parameter that is out of its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{name}` must be {range}, not {value}")]
#[non_exhaustive]
pub struct MemoryParamError {
    /// The parameter's name.
    pub name: &'static str,
    pub(crate) range: &'static str,
    pub(crate) value: String,
}

impl Default for MemoryParams {
    fn default() -> Self {
        Self {
            half_life: GameTime::hours(36),
            forget_threshold: 0.1,
            scale: 7.0,
            influence_rate: 0.3,
            sensory_capacity: 7,
            attention_span: GameTime::seconds(60),
            fuzzy_nodes: 5.0,
            fuzzy_edges: 5.0,
        }
    }
}

impl MemoryParams {
    /// As well as Li, Balint and Allbeck's best players: a `scale` of 9.
    pub fn good() -> Self {
        Self { scale: 9.0, ..Self::default() }
    }

    /// The default: a `scale` of 7.
    pub fn medium() -> Self {
        Self::default()
    }

    /// As badly as their worst players: a `scale` of 3.
    pub fn poor() -> Self {
        Self { scale: 3.0, ..Self::default() }
    }

    /// Finds the first parameter that is out of range or NaN.
    pub fn check(&self) -> Result<(), MemoryParamError> {
        macro_rules! require {
            ($name:ident, $range:literal, $ok:expr) => {
                let $name = self.$name;
                let ok: bool = $ok;
                if !ok {
                    return Err(MemoryParamError {
                        name: stringify!($name),
                        range: $range,
                        value: $name.to_string(),
                    });
                }
            };
        }
        require!(
            half_life,
            "from 1s to 365d",
            (GameTime::seconds(1)..=GameTime::days(365)).contains(&half_life)
        );
        require!(
            forget_threshold,
            "above 0 and under 10",
            forget_threshold > 0.0 && forget_threshold < 10.0
        );
        require!(scale, "from 0 to 10", (0.0..=10.0).contains(&scale));
        require!(influence_rate, "from -1 to 1", (-1.0..=1.0).contains(&influence_rate));
        require!(sensory_capacity, "from 1 to 10", (1..=10).contains(&sensory_capacity));
        require!(fuzzy_nodes, "from 0 to 10", (0.0..=10.0).contains(&fuzzy_nodes));
        require!(fuzzy_edges, "from 0 to 10", (0.0..=10.0).contains(&fuzzy_edges));
        Ok(())
    }
}

use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

use crate::{Heart, Nature, TraitId};

/// Creates a trait.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraitDef {
    /// What content calls it.
    pub key: String,
    /// A general trait's value, or a motivational one's set point, for those who are given none.
    pub usual: f32,
    /// What makes it motivational, if it is.
    pub motivation: Option<Motivation>,
}

/// How a motivational trait's value moves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Motivation {
    /// How long it would take to sink from 1 to 0, at a set point of 0.5. It is quicker in proportion.
    pub sinks: GameTime,
    /// Whether too much is unwelcome, rather than of no account.
    pub averse: bool,
}

/// One trait, where it is not as usual.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trait {
    pub(crate) id: TraitId,
    /// Its value if it is general, or else its set point.
    level: f32,
    /// A motivational trait's value when it was last restored, and when that was.
    pub(crate) restored: Option<(f32, GameTime)>,
}

/// Acton's desire, from 0 at the set point to 0.5 at a value of 0. Above the set point it is 0, or if
/// too much is `averse`, below 0.
pub fn desire(set_point: f32, value: f32, averse: bool) -> f32 {
    let desire = if set_point == value { 0.0 } else { (set_point - value) / (2.0 * set_point) };
    desire.max(if averse { -1.0 } else { 0.0 })
}

impl TraitDef {
    /// A trait that is usually 0.5.
    pub fn new(key: &str, motivation: Option<Motivation>) -> Self {
        Self { key: key.to_owned(), usual: 0.5, motivation }
    }
}

impl Default for Motivation {
    fn default() -> Self {
        Self { sinks: GameTime::days(7), averse: false }
    }
}

impl Heart {
    /// A general trait's value, or a motivational one's set point.
    pub fn trait_level(&self, nature: &Nature, id: TraitId) -> f32 {
        self.held_trait(nature, id).level
    }

    /// Changes that.
    pub fn set_trait_level(&mut self, nature: &Nature, id: TraitId, level: f32) {
        self.put_trait(Trait { level, ..self.held_trait(nature, id) });
    }

    /// A general trait's value, or the present desire of a motivational one. Desire is relative to the
    /// set point, so that is multiplied back in: otherwise all would come to want as much.
    pub fn trait_pull(&self, nature: &Nature, now: GameTime, id: TraitId) -> f32 {
        let level = self.trait_level(nature, id);
        self.motive(nature, now, id).map_or(level, |(value, motivation)| {
            2.0 * level * desire(level, value, motivation.averse)
        })
    }

    /// An action has restored a motivational trait by `amount`.
    pub fn restore(&mut self, nature: &Nature, now: GameTime, id: TraitId, amount: f32) {
        if let Some((value, _)) = self.motive(nature, now, id) {
            self.put_trait(Trait {
                restored: Some(((value + amount).min(1.0), now)),
                ..self.held_trait(nature, id)
            });
        }
    }

    /// The present value of a trait, if it is motivational. It starts at its set point.
    fn motive(&self, nature: &Nature, now: GameTime, id: TraitId) -> Option<(f32, Motivation)> {
        let (motivation, held) =
            (nature.traits.get(usize::from(id.0))?.motivation?, self.held_trait(nature, id));
        let (value, since) = held.restored.unwrap_or((held.level, self.born));
        Some((
            (value - 2.0 * held.level * (now - since).ratio(motivation.sinks)).max(0.0),
            motivation,
        ))
    }

    fn held_trait(&self, nature: &Nature, id: TraitId) -> Trait {
        let usual = || Trait {
            id,
            level: nature.traits.get(usize::from(id.0)).map_or(0.0, |def| def.usual),
            restored: None,
        };
        self.traits.iter().find(|held| held.id == id).copied().unwrap_or_else(usual)
    }

    fn put_trait(&mut self, changed: Trait) {
        self.traits.retain(|held| held.id != changed.id);
        self.traits.push(changed);
    }
}

use townsfolk_core::GameTime;

use crate::defs::{AffectDefs, Motivation};
use crate::ids::TraitId;
use crate::records::TraitState;
use crate::state::AffectState;

/// Acton's desire, from 0 at the set point to 0.5 at a value of 0. Above the set point it is 0, or if
/// too much is `averse`, below 0.
pub fn desire(set_point: f32, value: f32, averse: bool) -> f32 {
    let desire = if set_point == value { 0.0 } else { (set_point - value) / (2.0 * set_point) };
    desire.max(if averse { -1.0 } else { 0.0 })
}

impl AffectState {
    /// A general trait's value, or a motivational one's set point.
    pub fn trait_level(&self, defs: &AffectDefs, id: TraitId) -> f32 {
        self.held_trait(defs, id).level
    }

    /// Sets a general trait's value, or a motivational one's set point.
    pub fn set_trait_level(&mut self, defs: &AffectDefs, id: TraitId, level: f32) {
        self.put_trait(TraitState { level, ..self.held_trait(defs, id) });
    }

    /// A general trait's value, or the present desire of a motivational one. Desire is relative to the
    /// set point, so that is multiplied back in: otherwise every character's desire would end at 0.5.
    pub fn trait_pull(&self, defs: &AffectDefs, now: GameTime, id: TraitId) -> f32 {
        let level = self.trait_level(defs, id);
        self.motivation(defs, now, id).map_or(level, |(value, motivation)| {
            2.0 * level * desire(level, value, motivation.averse)
        })
    }

    /// An action has restored a motivational trait by `amount`.
    pub fn restore(&mut self, defs: &AffectDefs, now: GameTime, id: TraitId, amount: f32) {
        if let Some((value, _)) = self.motivation(defs, now, id) {
            self.put_trait(TraitState {
                restored: Some(((value + amount).min(1.0), now)),
                ..self.held_trait(defs, id)
            });
        }
    }

    /// The present value of a trait, if it is motivational. It starts at its set point.
    fn motivation(
        &self,
        defs: &AffectDefs,
        now: GameTime,
        id: TraitId,
    ) -> Option<(f32, Motivation)> {
        let (motivation, held) =
            (defs.traits.get(usize::from(id.0))?.motivation?, self.held_trait(defs, id));
        let (value, since) = held.restored.unwrap_or((held.level, self.born));
        Some((
            (value - 2.0 * held.level * (now - since).ratio(motivation.sinks)).max(0.0),
            motivation,
        ))
    }

    fn held_trait(&self, defs: &AffectDefs, id: TraitId) -> TraitState {
        let usual = || TraitState {
            id,
            level: defs.traits.get(usize::from(id.0)).map_or(0.0, |def| def.usual),
            restored: None,
        };
        self.traits.iter().find(|held| held.id == id).copied().unwrap_or_else(usual)
    }

    fn put_trait(&mut self, changed: TraitState) {
        self.traits.retain(|held| held.id != changed.id);
        self.traits.push(changed);
    }
}

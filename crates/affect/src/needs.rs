//! How needs rise and are met, and the pleasure of meeting them.

use townsfolk_core::{DeedId, GameTime};

use crate::decaying::Decaying;
use crate::defs::{AffectDefs, Pull};
use crate::ids::NeedId;
use crate::records::NeedState;
use crate::state::AffectState;

/// Pleasure halves in this time once they have stopped.
const AFTERTASTE: GameTime = GameTime::minutes(10);
/// An effect of pleasure that is weaker than this is ignored.
const SLIGHT: f32 = 0.01;

/// Bryant's curve: how pressing a need is when it has gone `lack` of the way from 0 to 1.
pub fn urge(lack: f32) -> f32 {
    let u = 2.0 * lack.clamp(0.0, 1.0) - 1.0;
    u / (u * u + 1.0) + 0.5
}

/// The inverse of [`urge`], from 0 to 1.
fn lack_for(urge: f32) -> f32 {
    let v = urge - 0.5;
    0.5 + v / (1.0 + (1.0 - 4.0 * v * v).max(0.0).sqrt())
}

impl AffectState {
    /// The needs that they have.
    pub fn needs(&self) -> impl Iterator<Item = NeedId> {
        self.needs.iter().map(|need| need.id)
    }

    /// How pressing a need is, from 0 to 1. It is 0 if they do not have it.
    pub fn need(&self, defs: &AffectDefs, now: GameTime, id: NeedId) -> f32 {
        self.lack(defs, now, id).map_or(0.0, urge)
    }

    /// Sets how pressing a need is, and gives it to them if they did not have it.
    pub fn set_need(&mut self, now: GameTime, id: NeedId, level: f32) {
        self.put_need(NeedState { id, lack: lack_for(level), since: now });
    }

    /// When `pull` will come to weigh more than `bar`, if it ever will. It may be now.
    pub fn outweighs_at(
        &self,
        defs: &AffectDefs,
        now: GameTime,
        id: NeedId,
        pull: Pull,
        bar: f32,
    ) -> Option<GameTime> {
        let square = (bar - pull.weight(0.0)) / pull.gain;
        let lack = Some(square)
            .filter(|square| *square < 1.0)
            .map(|square| lack_for(square.max(0.0).sqrt()))?;
        Some(now + defs.need(id)?.rises.scaled(lack - self.lack(defs, now, id)?))
    }

    /// They have done `deed` with something of this `quality`, which may meet needs and give pleasure.
    pub fn satisfy(&mut self, defs: &AffectDefs, now: GameTime, deed: DeedId, quality: f32) {
        for &(id, amount) in defs.satisfactions.get(&deed).into_iter().flatten() {
            let Some(lack) = self.lack(defs, now, id) else { continue };
            self.put_need(NeedState {
                id,
                lack: (lack - amount * quality).clamp(0.0, 1.0),
                since: now,
            });
            if amount * quality > 0.0 {
                // It follows the need that is left, so a full stomach ends it.
                let value = self.temper.pleasure * self.need(defs, now, id);
                self.pleasure = Some((id, Decaying { value, since: now }));
            }
        }
    }

    /// The pleasure of having just been meeting a need, which adds to the weight of going on.
    pub fn pleasure(&self, now: GameTime, id: NeedId) -> f32 {
        self.pleasure
            .filter(|(need, _)| *need == id)
            .map_or(0.0, |(_, level)| level.at(now, AFTERTASTE))
    }

    /// The need that they have just been meeting, and what the pleasure of that multiplies their other wants by.
    /// `None` if it makes no difference to speak of.
    pub fn absorbed_in(&self, now: GameTime) -> Option<(NeedId, f32)> {
        let (id, level) = self.pleasure?;
        let share = self.temper.absorption * level.at(now, AFTERTASTE);
        (share >= SLIGHT).then(|| (id, (1.0 - share).max(0.0)))
    }

    /// How deep an impression doing `deed` makes, from 0 to 1, for each need that it meets. The pleasure is
    /// that of relief, so ask before [`satisfy`](Self::satisfy) has lowered the needs.
    pub fn impressions(
        &self,
        defs: &AffectDefs,
        now: GameTime,
        deed: DeedId,
        quality: f32,
    ) -> impl Iterator<Item = (NeedId, f32)> {
        let met = defs.satisfactions.get(&deed).into_iter().flatten();
        met.filter(|(_, amount)| *amount > 0.0 && self.temper.pleasure > 0.0)
            .map(move |&(id, _)| {
                (id, (self.temper.savouring * self.need(defs, now, id) * quality).min(1.0))
            })
            .filter(|(_, impact)| *impact >= SLIGHT)
    }

    pub(crate) fn restate_needs(&mut self, defs: &AffectDefs, now: GameTime) {
        for position in 0..self.needs.len() {
            let id = self.needs[position].id;
            self.needs[position] =
                NeedState { id, lack: self.lack(defs, now, id).unwrap_or(0.0), since: now };
        }
    }

    fn lack(&self, defs: &AffectDefs, now: GameTime, id: NeedId) -> Option<f32> {
        let need = self.needs.iter().find(|need| need.id == id)?;
        Some((need.lack + (now - need.since).ratio(defs.need(id)?.rises)).min(1.0))
    }

    fn put_need(&mut self, changed: NeedState) {
        match self.needs.iter_mut().find(|need| need.id == changed.id) {
            Some(need) => *need = changed,
            None => self.needs.push(changed),
        }
    }
}

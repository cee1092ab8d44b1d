//! Needs, the incentives that promise to meet them, and the pleasure of doing so.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, DeedId, GameTime};

use crate::heart::Level;
use crate::{Heart, Means, Nature, NeedId};

/// Creates a need.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NeedDef {
    /// What content calls it.
    pub key: String,
    /// How long it takes to rise from 0 to 1.
    pub rises: GameTime,
    /// How it is met.
    pub means: Means,
    /// The kind of thing or place that meets it. With none, it can be met anywhere.
    pub seeks: Option<Concept>,
    /// The weight of a whole need, with its incentive at hand.
    pub urgency: f32,
    /// `b`: the weight of an incentive's quality.
    pub taste: f32,
    /// `c`: the weight of exploring, for a whole need with no incentive known.
    pub curiosity: f32,
    /// The walk that adds 1 to an incentive's distance, which is 1 on the spot.
    pub range: GameTime,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Need {
    pub(crate) id: NeedId,
    /// Bryant's `x`, as it was `since`.
    pub(crate) lack: f32,
    pub(crate) since: GameTime,
}

/// How strongly one incentive draws, as a function of the need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    /// What the square of the need is multiplied by.
    pub gain: f32,
    /// Its quality and past experience of it, which do not depend on the need.
    pub appeal: f32,
    /// What dread of it takes off.
    pub avoidance: f32,
}

/// Pleasure halves in this time once they have stopped.
const AFTERTASTE: GameTime = GameTime::minutes(10);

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

impl NeedDef {
    /// The pull of an incentive that is a `walk` away.
    ///
    /// Avoidance falls with the square of distance, and approach only with distance. So far off a
    /// dreaded incentive draws, close to it repels, and in between is a point at which to stop.
    pub fn pull(&self, walk: GameTime, quality: f32, experience: f32, dread: f32) -> Pull {
        let distance = 1.0 + walk.ratio(self.range);
        Pull {
            gain: self.urgency / distance,
            appeal: self.taste * quality + experience,
            avoidance: dread / (distance * distance),
        }
    }
}

impl Pull {
    /// A pull of `gain` times the square of the need, and no more.
    pub fn bare(gain: f32) -> Self {
        Self { gain, appeal: 0.0, avoidance: 0.0 }
    }

    /// Its weight at some level of `need`. Under 0, it means keep away.
    pub fn weight(self, need: f32) -> f32 {
        self.gain * need * need + self.appeal - self.avoidance
    }
}

impl Heart {
    /// The needs that they have.
    pub fn needs(&self) -> impl Iterator<Item = NeedId> {
        self.needs.iter().map(|need| need.id)
    }

    /// How pressing a need is, from 0 to 1. It is 0 if they do not have it.
    pub fn need(&self, nature: &Nature, now: GameTime, id: NeedId) -> f32 {
        self.lack(nature, now, id).map_or(0.0, urge)
    }

    /// Makes a need that pressing, and gives it to them if they did not have it.
    pub fn set_need(&mut self, now: GameTime, id: NeedId, level: f32) {
        self.put_need(Need { id, lack: lack_for(level), since: now });
    }

    /// When `pull` will come to weigh more than `bar`, if it ever will. It may be now.
    pub fn outweighs_at(
        &self,
        nature: &Nature,
        now: GameTime,
        id: NeedId,
        pull: Pull,
        bar: f32,
    ) -> Option<GameTime> {
        let square = (bar - pull.weight(0.0)) / pull.gain;
        let lack = Some(square)
            .filter(|square| *square < 1.0)
            .map(|square| lack_for(square.max(0.0).sqrt()))?;
        Some(now + nature.need(id)?.rises.scaled(lack - self.lack(nature, now, id)?))
    }

    /// They have done `deed` with something of this `quality`, which may meet needs and give pleasure.
    pub fn satisfy(&mut self, nature: &Nature, now: GameTime, deed: DeedId, quality: f32) {
        for &(id, amount) in nature.satisfactions.get(&deed).into_iter().flatten() {
            let Some(lack) = self.lack(nature, now, id) else { continue };
            self.put_need(Need { id, lack: (lack - amount * quality).clamp(0.0, 1.0), since: now });
            if amount * quality > 0.0 {
                // It follows the need that is left, so a full stomach ends it.
                let value = self.temper.pleasure * self.need(nature, now, id);
                self.pleasure = Some((id, Level { value, since: now }));
            }
        }
    }

    /// The pleasure of having just been meeting a need, which adds to the weight of going on.
    pub fn pleasure(&self, now: GameTime, id: NeedId) -> f32 {
        self.pleasure
            .filter(|(need, _)| *need == id)
            .map_or(0.0, |(_, level)| level.at(now, AFTERTASTE))
    }

    pub(crate) fn restate_needs(&mut self, nature: &Nature, now: GameTime) {
        for position in 0..self.needs.len() {
            let id = self.needs[position].id;
            self.needs[position] =
                Need { id, lack: self.lack(nature, now, id).unwrap_or(0.0), since: now };
        }
    }

    fn lack(&self, nature: &Nature, now: GameTime, id: NeedId) -> Option<f32> {
        let need = self.needs.iter().find(|need| need.id == id)?;
        Some((need.lack + (now - need.since).ratio(nature.need(id)?.rises)).min(1.0))
    }

    fn put_need(&mut self, changed: Need) {
        match self.needs.iter_mut().find(|need| need.id == changed.id) {
            Some(need) => *need = changed,
            None => self.needs.push(changed),
        }
    }
}

//! Fright, which is over in minutes, and dread, which is learnt from pain and unlearnt by its absence.

use townsfolk_core::{GameTime, PlaceId, Subject};

use crate::bounded::admit;
use crate::decaying::Decaying;
use crate::records::{Fright, Threat};
use crate::state::AffectState;

/// What fright makes someone do, whatever else they want.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panic {
    /// The threat is elsewhere: keep still until this time, when the worst will be over.
    Freeze(Threat, GameTime),
    /// It is here: get away.
    Flee(Threat),
    /// There is no telling what it is: run anywhere.
    Bolt,
}

const FRIGHT_HALF_LIFE: GameTime = GameTime::minutes(10);
const DREAD_HALF_LIFE: GameTime = GameTime::days(30);
const DREADS: usize = 12;
/// A dread that is weaker than this is dropped.
const FAINT: f32 = 0.02;
/// Meetings with a dreaded cue wear the dread down at most once in this time.
const SUSPENSE: GameTime = GameTime::minutes(5);

impl AffectState {
    /// How frightened they are just now, from 0 to 1.
    pub fn fright(&self, now: GameTime) -> f32 {
        self.fright.map_or(0.0, |fright| fright.level.at(now, FRIGHT_HALF_LIFE))
    }

    /// What their last fright was put down to.
    pub fn threat(&self) -> Option<Threat> {
        self.fright?.threat
    }

    /// How much they have learnt to fear `cue`, from 0 to 1.
    pub fn dread(&self, now: GameTime, cue: Subject) -> f32 {
        self.dreads
            .iter()
            .find(|(known, _)| *known == cue)
            .map_or(0.0, |(_, level)| level.at(now, DREAD_HALF_LIFE))
    }

    /// All that they dread.
    pub fn dreads(&self, now: GameTime) -> impl Iterator<Item = (Subject, f32)> {
        let dreads =
            self.dreads.iter().map(move |(cue, level)| (*cue, level.at(now, DREAD_HALF_LIFE)));
        dreads.filter(|(_, dread)| *dread >= FAINT)
    }

    /// Something alarms them by this `amount`, unless they are more frightened already.
    pub fn startle(&mut self, now: GameTime, amount: f32, threat: Option<Threat>) {
        let value = amount * self.temper.timidity;
        if value > self.fright(now) {
            self.fright = Some(Fright { level: Decaying { value, since: now }, threat });
        }
    }

    /// They are in `pain`, and come to dread each of `cues` by its nearness in space or time, from 0
    /// to 1. They learn up to twice as fast when frightened already, so call this before `startle`.
    pub fn condition(
        &mut self,
        now: GameTime,
        pain: f32,
        cues: impl IntoIterator<Item = (Subject, f32)>,
    ) {
        let rate =
            self.temper.conditioning * self.temper.timidity * pain * (1.0 + self.fright(now));
        for (cue, nearness) in cues {
            let dread = self.dread(now, cue);
            self.set_dread(now, cue, dread + (1.0 - dread) * (rate * nearness).min(1.0));
        }
    }

    /// They have come upon `cue` at `place`, and it frightens them as far as they dread it. That also
    /// wears the dread down, which a pain will more than undo. True if it has changed.
    pub fn encounter(&mut self, now: GameTime, cue: Subject, place: PlaceId) -> bool {
        let Some(&(_, level)) = self.dreads.iter().find(|(known, _)| *known == cue) else {
            return false;
        };
        let (dread, is_anew) = (level.at(now, DREAD_HALF_LIFE), now - level.since >= SUSPENSE);
        let threat = Some(Threat { cause: cue, place });
        self.startle(now, dread, threat);
        // What they are running from may have followed them.
        self.fright
            .iter_mut()
            .filter(|fright| fright.threat.is_some_and(|old| old.cause == cue))
            .for_each(|fright| fright.threat = threat);
        if is_anew {
            self.set_dread(now, cue, dread * (1.0 - self.temper.extinction));
        }
        is_anew
    }

    /// What they cannot help doing `here`, if their fright is past their threshold.
    pub fn panic(&self, now: GameTime, here: PlaceId) -> Option<Panic> {
        let Fright { level, threat } =
            self.fright.filter(|_| self.fright(now) > self.temper.panic.max(FAINT))?;
        Some(match threat {
            Some(threat) if threat.place == here => Panic::Flee(threat),
            Some(threat) => Panic::Freeze(
                threat,
                level.falls_to(self.temper.panic.max(FAINT), FRIGHT_HALF_LIFE),
            ),
            None => Panic::Bolt,
        })
    }

    fn set_dread(&mut self, now: GameTime, cue: Subject, value: f32) {
        self.dreads.retain(|(known, _)| *known != cue);
        if value >= FAINT {
            admit(&mut self.dreads, (cue, Decaying { value, since: now }), DREADS, |(_, level)| {
                level.at(now, DREAD_HALF_LIFE)
            });
        }
    }
}

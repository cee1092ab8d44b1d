//! The part of a turn that changes nothing but the character whose turn it is, and so runs on any thread.

use std::mem::take;
use std::sync::Arc;

use townsfolk_core::{GameTime, Meter, Reads};
use townsfolk_mind::{Mind, Situation, Stride, Thought, ThoughtNote};
use townsfolk_stage::Stage;

use super::job::{RULING_UNITS, SharedState};
use super::stride;
use super::turn::Turn;
use crate::npcs::think_or_undo;

impl Turn {
    /// Works out what they see.
    pub(super) fn look(&mut self, stage: &Stage, shared: &SharedState) {
        let Some(character) = self.character.as_deref() else { return };
        let (mind, stage_context) = (character.mind(), shared.context().stage_context(&shared.map));
        let capacity = mind.memory().params().sensory_capacity;
        stage.look(mind.identity().id, capacity, &stage_context, &mut self.view);
        self.report.iter().for_each(|report| self.view.agree_with(report));
        if self.is_stride {
            self.view.people.append(&mut self.company);
        }
        self.watched = character.is_watched() || self.view.is_player;
    }

    pub(super) fn think(&mut self, shared: &SharedState) {
        let mut meter = Meter::new(Mind::ALLOWANCE);
        if self.is_unruled {
            _ = meter.pay(RULING_UNITS);
        } else if self.left.is_none() {
            if !self.is_put_off {
                self.run_mind(shared, &mut meter);
            }
            if self.is_put_off {
                meter = Meter::new(0);
                self.put_off(shared.now);
            }
        }
        self.units = Self::BASE_UNITS + meter.spent();
    }

    fn run_mind(&mut self, shared: &SharedState, meter: &mut Meter) {
        let (Some(character), Some(circle)) = (&mut self.character, &mut self.circle) else {
            return;
        };
        let SharedState { map, common, roster, .. } = shared;
        let reads = Reads::new(take(&mut self.reads));
        let pace = GameTime::days(shared.stride.into()).ratio(Stride::NATURAL).max(1.0);
        let situation = Situation {
            pace: if self.is_stride { pace } else { 1.0 },
            is_stride: self.is_stride,
            public_levels: shared.levels.public(Some(&reads)),
            ..shared.context().situation(map, common, self.accounts.get(), &self.view)
        };
        let thought = think_or_undo(character, circle, |mind, circle| {
            let situation =
                Situation { report: self.report.or(mind.swap_missed_report(None)), ..situation };
            // The dead say nothing more. The mind cannot see to that itself, since it must not know who is dead.
            let (me, unheard) =
                (mind.identity().id, mind.drop_mail_from(|it| !roster.is_alive(it)));
            let mut thinker = mind.thinker(circle, &situation, &mut self.thought);
            if self.is_stride {
                thinker.stride(Stride { sights: &self.sights }, meter);
                self.thought.wake.get_or_insert(stride::next_turn(me, shared.stride, shared.now));
            } else {
                thinker.think(meter);
            }
            unheard
        });
        self.reads = reads.into_inner();

        match thought {
            Ok(unheard) => unheard.into_iter().for_each(|id| self.accounts.release_unread(id)),
            Err(fault) => {
                (self.is_put_off, self.fault) = (true, Some(fault));
                return;
            }
        }
        self.thought.notes.retain(|note| {
            let &ThoughtNote::Holds { account, until, read } = note else { return true };
            self.accounts.note_hold(account, until, read);
            false
        });
    }

    /// Drops all that was thought, and has them think in the next step instead.
    fn put_off(&mut self, now: GameTime) {
        self.thought = Thought { wake: Some(now), ..Thought::default() };
        self.reads.clear();
        if let Some(character) = self.character.as_mut().map(Arc::make_mut) {
            character.set_failed_read(true);
            if self.report.is_some() {
                character.mind_mut().swap_missed_report(self.report);
            }
        }
    }
}

//! What someone is believed to have done moves one's ties to them.
//!
//! Each new account moves them by the difference that it makes to the verdict. So a rumour that is
//! heard twice counts once, and someone who is cleared gets back what they lost.

use smallvec::SmallVec;
use townsfolk_affect::Incident;
use townsfolk_core::{EventId, GameTime, NpcId, Part};
use townsfolk_social::TieKind;

use crate::testimony::{Verdict, Witness};
use crate::think::Thinker;

/// How sure of a death one must be to give someone up.
const CONVINCED: f32 = 0.3;
/// How much the death of someone who meant nothing is mourned.
const NOTED: f32 = 0.01;

/// All that an event calls for, as it is believed at one moment.
#[derive(Default)]
pub(crate) struct Reckoning {
    pub(crate) readings: SmallVec<[Reading; 1]>,
    steps: SmallVec<[((NpcId, TieKind), f32); 4]>,
    dead: SmallVec<[NpcId; 1]>,
}

/// One part of an event, as it is believed.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) incident: Incident,
    pub(crate) certainty: f32,
    pub(crate) time: GameTime,
}

impl Witness<'_> {
    /// What they make of those parts of `event` that have the numbers of `parts`, and that anyone could mind.
    pub(crate) fn reckon(self, event: EventId, parts: &[Part]) -> Reckoning {
        let (mut reckoning, rules) = (Reckoning::default(), self.at.rules);
        let minded = parts.iter().filter(|part| {
            rules.judgements.contains_key(&part.kind) || rules.nature.is_watched(part.kind)
        });
        for number in minded.map(|part| part.number) {
            let Verdict { accounts, doer, certainty } = self.first_verdict(event, number);
            let mut told = accounts.iter().filter_map(|(held, _)| held.account.part(number));
            let Some(&Part { kind, time, .. }) = told.clone().next() else { continue };
            let victim = told.find_map(|part| part.victim);
            reckoning.readings.push(Reading {
                incident: Incident { kind, doer, victim },
                certainty,
                time,
            });

            let Some(judgement) = rules.judgements.get(&kind) else { continue };
            let sympathy = victim.map_or(0.0, |victim| self.sympathy(victim));
            for (doer, step) in doer
                .into_iter()
                .flat_map(|doer| judgement.moves.iter().map(move |step| (doer, step)))
            {
                *reckoning.step(doer, step.kind) +=
                    certainty * (step.anyone + step.by_victim * sympathy);
            }
            reckoning.dead.extend(victim.filter(|_| judgement.fatal && certainty >= CONVINCED));
        }
        reckoning
    }
}

impl Reckoning {
    /// The step in one tie, which is listed from now on.
    fn step(&mut self, doer: NpcId, kind: TieKind) -> &mut f32 {
        let position =
            self.steps.iter().position(|(tie, _)| *tie == (doer, kind)).unwrap_or_else(|| {
                self.steps.push(((doer, kind), 0.0));
                self.steps.len() - 1
            });
        &mut self.steps[position].1
    }
}

impl Thinker<'_> {
    /// Moves their ties by how far an event has come to look different.
    pub(crate) fn judge(&mut self, mut before: Reckoning, mut after: Reckoning) {
        let at = self.at.moment();
        before.steps.iter().for_each(|((doer, kind), _)| _ = after.step(*doer, *kind));
        for ((doer, kind), step) in after.steps {
            self.circle.renudge(at, kind, doer.into(), *before.step(doer, kind), step);
        }
        for spared in before.dead.iter().filter(|who| !after.dead.contains(who)) {
            self.circle.set(at, TieKind::MOURNS, (*spared).into(), 0.0);
        }
        for dead in after
            .dead
            .into_iter()
            .filter(|who| !before.dead.contains(who) && *who != self.state.me.id)
        {
            let grief = self.circle.regard(at, dead.into()).max(NOTED);
            self.circle.set(at, TieKind::MOURNS, dead.into(), grief);
        }
    }
}

//! What believing in an event does to a character's feelings and ties.

use smallvec::SmallVec;
use townsfolk_affect::Incident;
use townsfolk_core::{EventId, GameTime, NpcId, Part};
use townsfolk_memory::{Account, Blame, Cause};
use townsfolk_social::TieKind;

use super::verdict::PartVerdict;
use super::{fights, mourning};
use crate::MindView;
use crate::context::ThinkContext;
use crate::feel::{Feelings, with_affect_context};

/// All that their verdicts on an event call for, at one moment.
///
/// Each new account moves ties by the difference that it makes to this. So a rumour that is heard twice
/// counts once, and someone who is cleared gets back what they lost.
#[derive(Default)]
pub(super) struct Assessment {
    believed: SmallVec<[BelievedPart; 1]>,
    /// How far each tie to each doer should have moved.
    steps: SmallVec<[((NpcId, TieKind), f32); 4]>,
    /// Those whom they take for dead.
    dead: SmallVec<[NpcId; 1]>,
}

#[derive(Clone, Copy)]
struct BelievedPart {
    event: EventId,
    part: Part,
    teller: Option<NpcId>,
    certainty: f32,
    /// The share of the usual blame that its doer gets.
    blame: f32,
    /// What the steps in their ties to its doer come to in regard.
    step: f32,
    /// The further step that came of how it made them feel.
    grudge: f32,
}

/// How sure of a death one must be to mourn.
const CONVINCED: f32 = 0.3;
/// News of this age is felt half as much.
const HALF_FELT: GameTime = GameTime::days(3);
/// The share of the blame that someone gets for hitting back, from those who care nothing for the attacker.
const PROVOKED: f32 = 0.2;

impl BelievedPart {
    fn incident(&self) -> Incident {
        let Part { kind, doer, victim, thing, .. } = self.part;
        Incident { kind, doer, victim, thing }
    }

    fn is_same_deed(&self, other: &Self) -> bool {
        (self.event, self.part.number, self.part.doer)
            == (other.event, other.part.number, other.part.doer)
    }
}

impl Assessment {
    /// What they make of the parts that `account` speaks of, and of any other blows in the same fight. Kinds that no one
    /// could mind are skipped.
    pub(super) fn of(mind: MindView<'_>, account: &Account) -> Self {
        let (mut assessment, rules) = (Self::default(), mind.at.rules);
        let minded = account.parts.iter().filter(|part| {
            rules.judgements.contains_key(&part.kind) || rules.affect.is_watched(part.kind)
        });
        let mut parts: SmallVec<[_; 4]> = minded.map(|part| (account.event, part.number)).collect();
        // To hear who struck first changes what they make of the blows that came after.
        for other in account.parts.iter().flat_map(|part| fights::blows_around(mind, *part)) {
            if !parts.contains(&other) {
                parts.push(other);
            }
        }
        parts.into_iter().for_each(|(event, number)| assessment.add(mind, event, number));
        assessment
    }

    fn add(&mut self, mind: MindView<'_>, event: EventId, number: u8) {
        let PartVerdict { accounts, doer, certainty } = PartVerdict::new(mind, event, number);
        let told = accounts.iter().filter_map(|(held, _)| held.account.part(number));
        let Some(&(mut part)) = told.clone().next() else { return };
        part.doer = doer;
        part.thing = told.clone().find_map(|part| part.thing);
        part.victim = told.clone().find_map(|part| part.victim);
        let teller = accounts.first().and_then(|(held, _)| held.account.tellers.last().copied());
        let sympathy = || part.victim.map_or(0.0, |victim| mind.sympathy(victim));
        let blame = match fights::is_self_defence(mind, event, part) {
            true => PROVOKED + (1.0 - PROVOKED) * sympathy().max(0.0),
            false => 1.0,
        };
        let mut regard = 0.0;
        if let Some(judgement) = mind.at.rules.judgements.get(&part.kind) {
            let sympathy = sympathy();
            for (doer, shift) in judgement.moves.iter().filter_map(|it| Some((doer?, it))) {
                let step = blame * certainty * (shift.anyone + shift.by_victim * sympathy);
                *self.step(doer, shift.kind) += step;
                regard += step * mind.at.tie_context().kinds().warmth(shift.kind);
            }
            self.dead.extend(part.victim.filter(|_| judgement.fatal && certainty >= CONVINCED));
        }
        self.believed.push(BelievedPart {
            event,
            part,
            teller,
            certainty,
            blame,
            step: regard,
            grudge: 0.0,
        });
    }

    /// Appraises whatever they now believe and did not `before`. Returns the strongest feeling, from 0 to 1.
    pub(super) fn appraise(
        &mut self,
        before: &Self,
        feelings: &mut Feelings,
        cx: &mut ThinkContext<'_>,
    ) -> f32 {
        let is_new = |new: &&mut BelievedPart| {
            before
                .believed
                .iter()
                .all(|old| (old.event, old.incident()) != (new.event, new.incident()))
        };
        let mut felt = 0.0f32;
        for new in self.believed.iter_mut().filter(is_new) {
            let force =
                new.certainty / (1.0 + new.part.age(cx.at.now).ratio(HALF_FELT) / cx.at.pace);
            let affect = feelings.affect_mut();
            let appraisal = with_affect_context(cx.mind(), |cx| {
                affect.appraise(cx, new.event, new.incident(), force)
            });
            if let Some(doer) = new.part.doer {
                new.grudge = new.blame * affect.temper.grudge * appraisal.valence;
                cx.circle.nudge(cx.at.tie_context(), TieKind::LIKES, doer.into(), new.grudge);
            }
            felt = felt.max(appraisal.intensity);
        }
        if felt > 0.0 {
            feelings.stir(cx);
        }
        felt
    }

    /// Moves their ties by how far this differs from the assessment `before`, and starts or ends mourning.
    pub(super) fn move_ties(mut self, mut before: Self, cx: &mut ThinkContext<'_>) {
        let at = cx.at.tie_context();
        self.note_causes(&before, cx);
        for &((doer, kind), _) in &before.steps {
            self.step(doer, kind);
        }
        for ((doer, kind), step) in self.steps {
            cx.circle.renudge(at, kind, doer.into(), *before.step(doer, kind), step);
        }
        for spared in before.dead.iter().filter(|who| !self.dead.contains(who)) {
            mourning::reprieve(cx, *spared);
        }
        let me = cx.me.id;
        for dead in self.dead.into_iter().filter(|who| !before.dead.contains(who) && *who != me) {
            mourning::start_mourning(cx, dead);
        }
    }

    /// Remembers why each doer's standing has moved, and forgets that of anyone who has been cleared.
    fn note_causes(&self, before: &Self, cx: &mut ThinkContext<'_>) {
        let cleared = before
            .believed
            .iter()
            .filter(|old| !self.believed.iter().any(|it| it.is_same_deed(old)));
        let changes =
            cleared.map(|it| (it, false)).chain(self.believed.iter().map(|it| (it, true)));
        for (believed, is_blamed) in changes {
            let Some(doer) = believed.part.doer.filter(|doer| *doer != cx.me.id) else { continue };
            let kept = cx.memory.cause(doer, Blame::Did, believed.event).map(|it| it.step);
            let counted =
                before.believed.iter().find(|old| old.is_same_deed(believed)).map(|it| it.step);
            let earlier = kept.map_or(0.0, |kept| kept - counted.unwrap_or(0.0));
            let step = if is_blamed { earlier + believed.step + believed.grudge } else { 0.0 };
            let mut cause = Cause::new(doer, Blame::Did, step, believed.event, &believed.part);
            cause.teller = believed.teller;
            cx.memory.note_cause(cx.at.now, cause);
        }
    }

    /// The step in one tie, which is added to the list at 0 if it is not there.
    fn step(&mut self, doer: NpcId, kind: TieKind) -> &mut f32 {
        let position =
            self.steps.iter().position(|(tie, _)| *tie == (doer, kind)).unwrap_or_else(|| {
                self.steps.push(((doer, kind), 0.0));
                self.steps.len() - 1
            });
        &mut self.steps[position].1
    }
}

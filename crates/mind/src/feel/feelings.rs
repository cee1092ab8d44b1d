use super::gratitude::Gratitude;
use serde::{Deserialize, Serialize};
use townsfolk_affect::{AffectState, Incident, Threat};
use townsfolk_core::{GameTime, Outcome, Part, PlaceId, Report, Subject, Wakes};
use townsfolk_memory::Account;

use super::with_affect_context;
use crate::context::ThinkContext;
use crate::perceive;
use crate::{MindView, Situation};

/// What a character feels, and what a mind must keep beside that to bring it up to date.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Feelings {
    affect: AffectState,
    /// The place whose roles they hold.
    here: Option<PlaceId>,
    /// The place before that, and when they left it.
    came_from: Option<(PlaceId, GameTime)>,
    /// Whether something has been felt since they last weighed up what to do.
    stirred: bool,
    gratitude: Gratitude,
}

/// An event that is older than this by the time that it is taken in neither hurts, frightens nor wakes.
const PRESENT: GameTime = GameTime::minutes(10);
/// The share of the dread of a pain that attaches to a bystander.
const BYSTANDER: f32 = 0.25;
/// The share that attaches to a place that was left this moment.
const JUST_LEFT: f32 = 0.4;
/// The share of another's pain that is felt as fright.
const ALARM: f32 = 0.7;

impl Feelings {
    pub(crate) fn new(affect: AffectState) -> Self {
        Self {
            affect,
            here: None,
            came_from: None,
            stirred: false,
            gratitude: Gratitude::default(),
        }
    }

    pub(crate) fn affect(&self) -> &AffectState {
        &self.affect
    }

    /// For a change that should make them think again, also call [`stir`](Self::stir).
    pub(crate) fn affect_mut(&mut self) -> &mut AffectState {
        &mut self.affect
    }

    pub(crate) fn gratitude_mut(&mut self) -> &mut Gratitude {
        &mut self.gratitude
    }

    /// Has them weigh up what to do again, as soon as possible.
    pub(crate) fn stir(&mut self, cx: &mut ThinkContext<'_>) {
        self.stirred = true;
        cx.think_again();
    }

    pub(crate) fn is_stirred(&self) -> bool {
        self.stirred
    }

    /// Records that all that they feel has been taken into account in choosing what to do.
    pub(crate) fn mark_weighed(&mut self) {
        self.stirred = false;
    }

    /// When their feelings next call for a thought, if nothing else happens.
    pub(crate) fn next_change(&self, at: &Situation<'_>) -> Option<GameTime> {
        let remorse = self.affect.reappraisal_due(&at.rules.affect, at.now);
        remorse.into_iter().chain(self.stirred.then_some(at.now)).min()
    }

    /// Has their next thought take on the roles of their place afresh, after a patch has changed the roles.
    pub(crate) fn forget_place(&mut self) {
        self.here = None;
    }

    /// What appraising `account` will cost: a unit for each goal or belief that it touches.
    pub(crate) fn appraisal_units(&self, mind: MindView<'_>, account: &Account) -> u32 {
        let incidents = account
            .parts
            .iter()
            .map(|&Part { kind, doer, victim, thing, .. }| Incident { kind, doer, victim, thing });
        let touched: usize = with_affect_context(mind, |cx| {
            incidents.map(|incident| self.affect.relevant(cx, incident).len()).sum()
        });
        touched as u32
    }

    /// Lowers the needs that a finished deed meets. The pleasure of that may fix the place in memory.
    pub(crate) fn satisfy_needs(&mut self, cx: &mut ThinkContext<'_>, report: &Report) {
        if let (Some((deed, _)), Outcome::Done) = (report.action.deed(), report.outcome) {
            let (at, defs) = (cx.at, &cx.at.rules.affect);
            let quality = defs.quality(report.used.unwrap_or(at.view.here.kind));
            for (need, impact) in self.affect.impressions(defs, at.now, deed, quality) {
                if let Some(sought) = defs.need(need).and_then(|def| def.seeks) {
                    perceive::savour(cx, sought, report.used, impact);
                }
            }
            self.affect.satisfy(defs, at.now, deed, quality);
        }
    }

    /// Takes on the roles of a new place, takes fright at what they dread, and feels any remorse that is due.
    pub(crate) fn sense_surroundings(&mut self, cx: &mut ThinkContext<'_>) {
        let Situation { now, view, rules, catalog, .. } = *cx.at;
        let here = view.here.id;
        if self.here != Some(here) {
            self.came_from = self.here.replace(here).map(|left| (left, now));
            self.affect.arrive(&rules.affect, &catalog.concepts, view.here);
        }
        if !view.is_on_the_way() && self.affect.dreads(now).next().is_some() {
            for who in view.creatures() {
                self.affect.encounter(now, who.into(), here);
            }
            if self.affect.encounter(now, here.into(), here) {
                self.rate_this_place(cx);
            }
            self.stirred |= self.affect.panic(now, here).is_some();
        }
        self.stirred |= !with_affect_context(cx.mind(), |cx| self.affect.reappraise(cx)).is_empty();
    }

    /// If `part` is painful and is happening now, it hurts them if it befalls them, and otherwise frightens them.
    pub(crate) fn suffer(&mut self, cx: &mut ThinkContext<'_>, part: &Part) {
        let (Situation { now, view, rules, .. }, me) = (*cx.at, cx.me.id);
        let (pain, place) = (rules.affect.pain(part.kind), part.place.unwrap_or(view.here.id));
        if pain == 0.0 || part.age(now) > PRESENT {
            return;
        }
        let assailant =
            part.doer.filter(|doer| *doer != me && part.victim.is_some()).map(Subject::from);
        let (affect, at_place) = (&mut self.affect, |cause| Threat { cause, place });
        if part.victim.or(part.doer) == Some(me) {
            // With no one to blame, a pain is put down to what is feared already, if anything is.
            let around = || [place.into()].into_iter().chain(view.creatures().map(Subject::from));
            let suspect = around()
                .filter(|cue| affect.dread(now, *cue) > 0.0)
                .max_by(|a, b| affect.dread(now, *a).total_cmp(&affect.dread(now, *b)));
            let cause = assailant.or(suspect).or(part.doer.map(|_| place.into()));

            let bystanders =
                view.creatures().map(Subject::from).filter(|who| Some(*who) != assailant);
            let left = self.came_from.map(|(left, since)| {
                (left.into(), JUST_LEFT * (1.0 - (now - since).ratio(PRESENT)))
            });
            let cues = [(place.into(), if assailant.is_some() { 0.5 } else { 1.0 })]
                .into_iter()
                .chain(assailant.map(|who| (who, 1.0)))
                .chain(bystanders.map(|who| (who, BYSTANDER)))
                .chain(left.filter(|(_, nearness)| *nearness > 0.0));
            affect.condition(now, pain, cues);
            affect.startle(now, pain, cause.map(at_place));
            if place == view.here.id {
                self.rate_this_place(cx);
            }
        } else if part.doer != Some(me) {
            affect.startle(now, ALARM * pain, Some(at_place(assailant.unwrap_or(place.into()))));
        }
        self.stir(cx);
    }

    /// Makes their remembered opinion of this place follow their dread of it.
    fn rate_this_place(&self, cx: &mut ThinkContext<'_>) {
        let dread = self.affect.dread(cx.at.now, cx.at.view.here.id.into());
        perceive::rate_this_place(cx, (0.3 - 2.0 * dread).max(-1.0));
    }
}

/// Whether they are asleep, and `part` is happening now and is of a kind that wakes them.
pub(crate) fn is_woken_by(mind: MindView<'_>, part: &Part) -> bool {
    let Situation { now, view, rules, catalog, .. } = *mind.at;
    view.doing.is_some_and(|action| mind.at.is_sleep(action))
        && part.age(now) <= PRESENT
        && match rules.wakes(part.kind, catalog) {
            Wakes::NoOne => false,
            Wakes::Victim => part.victim.or(part.doer) == Some(mind.me),
            Wakes::Everyone => true,
        }
}

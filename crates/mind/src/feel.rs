//! What is seen and believed reaches the heart, and what is felt there reaches memory and ties.

use std::collections::BTreeSet;

use townsfolk_affect::{Context, Heart, Incident, Nature, Role, RoleId, Threat};
use townsfolk_core::{EventId, GameTime, NpcId, Part, Subject, Wakes};
use townsfolk_social::{Circle, TieKind};

use crate::judge::Reading;
use crate::testimony::Witness;
use crate::think::Thinker;
use crate::{Percept, Sight, Situation};

/// News of this age is felt half as much.
const STALE: GameTime = GameTime::days(3);
/// An event that is older than this by the time that it is taken in neither hurts nor frightens.
const PRESENT: GameTime = GameTime::minutes(10);
/// How near to a pain a bystander is, and a place that was left this moment.
const BYSTANDER: f32 = 0.25;
const JUST_LEFT: f32 = 0.4;
/// The share of another's pain that is felt as fright.
const ALARM: f32 = 0.7;
/// The most units that appraising one account costs.
const MOST_UNITS: u32 = 24;

/// The importance of each role that follows from a tie, which is that tie's weight.
pub(crate) fn tie_roles<'a>(
    circle: &'a Circle,
    at: &'a Situation<'a>,
) -> impl Fn(RoleId, NpcId) -> f32 {
    move |role, who| {
        let importance = |&(kind, least): &(Option<TieKind>, f32)| {
            let weight = match kind {
                Some(kind) => circle.weight(at.moment(), kind, who.into()),
                None => circle.regard(at.moment(), who.into()),
            };
            if weight * least.signum() >= least.abs() { weight.abs() } else { 0.0 }
        };
        at.rules.tie_roles.get(&role).into_iter().flatten().map(importance).fold(0.0, f32::max)
    }
}

/// A unit for each goal or belief that gets past the relevance filter.
pub(crate) fn appraisal_units(
    heart: &Heart,
    cx: Context<'_>,
    at: &Situation<'_>,
    percept: &Percept,
) -> u32 {
    let Percept::Account { account, .. } = percept else { return 0 };
    let parts = at.accounts.get(*account).into_iter().flat_map(|account| &account.parts);
    let incidents = parts.map(|&Part { kind, doer, victim, .. }| Incident { kind, doer, victim });
    incidents.map(|incident| heart.relevant(cx, incident).len() as u32).sum::<u32>().min(MOST_UNITS)
}

impl Witness<'_> {
    /// The roles in `heart`, which is theirs, and those that follow from their ties.
    pub fn roles(self, heart: &Heart) -> Vec<Role> {
        let (at, tied) = (self.at, tie_roles(self.circle, self.at));
        let held = heart.roles(at.now).map(|role| (role.id, role.target));
        let known = self.circle.acquaintances(at.moment());
        let possible =
            at.rules.tie_roles.keys().flat_map(|id| known.iter().map(|other| (*id, *other)));
        let all = BTreeSet::from_iter(
            held.chain(possible).filter(|(_, target)| at.roster.admits(*target)),
        );
        all.into_iter()
            .filter_map(|(id, target)| heart.role(at.context(self.me, &tied), id, target))
            .collect()
    }
}

impl Thinker<'_> {
    /// Has the game make a `change` to their heart, which may change their mind.
    pub fn touch<T>(&mut self, change: impl FnOnce(&mut Heart, &Nature) -> T) -> T {
        self.stir();
        change(&mut self.state.heart, &self.at.rules.nature)
    }

    /// Appraises whatever they now believe of `event` and did not before. Says how much was felt.
    pub(crate) fn appraise(
        &mut self,
        event: EventId,
        before: &[Reading],
        after: &[Reading],
    ) -> f32 {
        let mut felt = 0.0f32;
        for reading in
            after.iter().filter(|new| before.iter().all(|old| old.incident != new.incident))
        {
            let force = reading.certainty / (1.0 + (self.at.now - reading.time).ratio(STALE));
            let appraisal =
                self.with_heart(|heart, cx| heart.appraise(cx, event, reading.incident, force));
            if let Some(doer) = reading.incident.doer {
                let step = self.state.heart.temper.grudge * appraisal.valence;
                self.circle.nudge(self.at.moment(), TieKind::LIKES, doer.into(), step);
            }
            felt = felt.max(appraisal.intensity);
        }
        if felt > 0.0 {
            self.stir();
        }
        felt
    }

    /// Breaks off their sleep, if `part` is happening now and is of a kind that wakes them.
    pub(crate) fn wake_for(&mut self, part: &Part) {
        let Situation { now, view, rules, catalog, .. } = *self.at;
        if !view.doing.is_some_and(|action| self.at.is_sleep(action)) || now - part.time > PRESENT {
            return;
        }
        let is_woken = match rules.wakes(part.kind, catalog) {
            Wakes::NoOne => false,
            Wakes::Victim => part.victim.or(part.doer) == Some(self.state.me.id),
            Wakes::Everyone => true,
        };
        if is_woken {
            self.state.break_off();
            self.stir();
        }
    }

    /// If `part` is painful and is happening now, it hurts them or else it frightens them.
    pub(crate) fn suffer(&mut self, part: &Part) {
        let (Situation { now, view, rules, .. }, me) = (*self.at, self.state.me.id);
        let (pain, place) = (rules.nature.pain(part.kind), part.place.unwrap_or(view.here.id));
        if pain == 0.0 || now - part.time > PRESENT {
            return;
        }
        let assailant =
            part.doer.filter(|doer| *doer != me && part.victim.is_some()).map(Subject::from);
        let (heart, at_place) = (&mut self.state.heart, |cause| Threat { cause, place });
        if part.victim.or(part.doer) == Some(me) {
            // With no one to blame, a pain is put down to what is feared already, if anything is.
            let around = || [place.into()].into_iter().chain(view.creatures().map(Subject::from));
            let suspect = around()
                .filter(|cue| heart.dread(now, *cue) > 0.0)
                .max_by(|a, b| heart.dread(now, *a).total_cmp(&heart.dread(now, *b)));
            let cause = assailant.or(suspect).or(part.doer.map(|_| place.into()));

            let bystanders =
                view.creatures().map(Subject::from).filter(|who| Some(*who) != assailant);
            let left = self.state.came_from.map(|(left, since)| {
                (left.into(), JUST_LEFT * (1.0 - (now - since).ratio(PRESENT)))
            });
            let cues = [(place.into(), if assailant.is_some() { 0.5 } else { 1.0 })]
                .into_iter()
                .chain(assailant.map(|who| (who, 1.0)));
            heart.condition(
                now,
                pain,
                cues.chain(bystanders.map(|who| (who, BYSTANDER)))
                    .chain(left.filter(|(_, nearness)| *nearness > 0.0)),
            );
            heart.startle(now, pain, cause.map(at_place));
            if place == view.here.id {
                self.rate_this_place();
            }
        } else if part.doer != Some(me) {
            heart.startle(now, ALARM * pain, Some(at_place(assailant.unwrap_or(place.into()))));
        }
        self.stir();
    }

    /// Takes on the roles of a new place, meets what they dread, and regrets what is due.
    pub(crate) fn feel_surroundings(&mut self) {
        let Situation { now, view, rules, catalog, .. } = *self.at;
        let here = view.here.id;
        if self.state.here != Some(here) {
            self.state.came_from = self.state.here.replace(here).map(|left| (left, now));
            self.state.heart.arrive(&rules.nature, &catalog.concepts, view.here);
        }
        if !view.is_on_the_way() && self.state.heart.dreads(now).next().is_some() {
            view.creatures().for_each(|who| _ = self.state.heart.encounter(now, who.into(), here));
            if self.state.heart.encounter(now, here.into(), here) {
                self.rate_this_place();
            }
            self.state.will.stirred |= self.state.heart.panic(now, here).is_some();
        }
        self.state.will.stirred |= !self.with_heart(|heart, cx| heart.reappraise(cx)).is_empty();
    }

    /// What they remember thinking of this place follows their dread of it.
    fn rate_this_place(&mut self) {
        let here = self.at.view.here;
        let dread = self.state.heart.dread(self.at.now, here.id.into());
        self.notice(
            [Sight::Place(here)],
            self.memory.params().attention_span,
            Some((0.3 - 2.0 * dread).max(-1.0)),
        );
    }

    fn stir(&mut self) {
        (self.state.will.stirred, self.thought.wake) = (true, Some(self.at.now));
    }

    fn with_heart<T>(&mut self, work: impl FnOnce(&mut Heart, Context<'_>) -> T) -> T {
        let tied = tie_roles(self.circle, self.at);
        work(&mut self.state.heart, self.at.context(self.state.me.id, &tied))
    }
}

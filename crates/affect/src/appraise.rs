//! From an event, through the relevance filter, to feelings and ways of coping with them.

use smallvec::SmallVec;
use townsfolk_core::{EventId, GameTime, NpcId};

use crate::bounded::admit;
use crate::context::AffectContext;
use crate::decaying::Decaying;
use crate::defs::{AffectDefs, ConcernDef, Emotions, Party, Towards};
use crate::records::{ActiveFeeling, Coping, HeldRole, Incident, Regret};
use crate::state::AffectState;

/// A goal or a belief that an incident touches.
#[derive(Clone, Copy, Debug)]
pub struct TouchedConcern {
    pub(crate) role: HeldRole,
    pub(crate) number: u8,
    value: f32,
}

/// How strongly an incident was felt.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Appraisal {
    /// How much was felt in all, from 0 to 1.
    pub intensity: f32,
    /// The intensity with a sign: under 0 if the incident was unwelcome.
    pub valence: f32,
}

/// The most goals and beliefs that see one incident.
const RELEVANT: usize = 8;
const REGRETS: usize = 4;
/// Remorse that anger has put off is felt once the anger has fallen to this.
const CALM: f32 = 0.2;
/// Remorse that is put off for this long is halved.
const DISTANCE: GameTime = GameTime::days(7);
/// An emotion that is weaker than this is not felt, and gives no role.
const SLIGHT: f32 = 0.01;

impl TouchedConcern {
    pub(crate) fn concern<'a>(&self, defs: &'a AffectDefs) -> Option<&'a ConcernDef> {
        defs.role(self.role.id)?.concerns.get(usize::from(self.number))
    }
}

impl AffectState {
    /// The relevance filter: each goal or belief that `incident` touches, once, and the weightiest
    /// first. It searches by the incident's kind and by who was in it, and so reads no other role.
    pub fn relevant(
        &self,
        cx: AffectContext<'_>,
        incident: Incident,
    ) -> SmallVec<[TouchedConcern; 4]> {
        let mut found = SmallVec::<[TouchedConcern; 4]>::new();
        for trigger in cx.defs.triggers(incident.kind) {
            let concern = cx
                .defs
                .role(trigger.role)
                .and_then(|def| def.concerns.get(usize::from(trigger.concern)));
            let Some(concern) = concern else { continue };
            let fits = |target: Option<NpcId>| {
                [(concern.by, incident.doer), (concern.to, incident.victim)].into_iter().all(
                    |(party, who)| match party {
                        Party::Anyone => true,
                        Party::Me => who == Some(cx.me),
                        Party::Other => who != Some(cx.me),
                        Party::Target => who == target,
                    },
                )
            };
            let is_personal =
                cx.defs.role(trigger.role).is_some_and(|def| def.towards == Towards::Person);
            let role = if !is_personal && concern.is_about_target() {
                self.involved_role(cx, trigger.role, concern, incident)
            } else if concern.is_about_target() {
                let parties = [incident.doer, incident.victim]
                    .into_iter()
                    .flatten()
                    .filter(|who| fits(Some(*who)));
                let roles = parties.filter_map(|who| self.role(cx, trigger.role, who.into()));
                roles.max_by(|a, b| a.importance.total_cmp(&b.importance))
            } else {
                self.chief(cx.now, trigger.role).filter(|_| fits(None))
            };
            found.extend(role.map(|role| TouchedConcern {
                role,
                number: trigger.concern,
                value: trigger.value,
            }));
        }
        let weight = |relevant: &TouchedConcern| relevant.role.importance * relevant.value.abs();
        found.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        found.truncate(RELEVANT);
        found
    }

    /// Has them feel about `incident`, a part of `event`, as their roles have it.
    ///
    /// `force`, from 0 to 1, is how sure of it they are and how fresh it is. Remorse for a deed of
    /// their own is felt only as far as they care, and the rest waits until they are calm.
    pub fn appraise(
        &mut self,
        cx: AffectContext<'_>,
        event: EventId,
        incident: Incident,
        force: f32,
    ) -> Appraisal {
        let care = self.care(cx.defs, cx.now);
        let relevant = self.relevant(cx, incident);
        let regrets = |relevant: &TouchedConcern| {
            relevant.value < 0.0
                && relevant.concern(cx.defs).is_some_and(|it| !it.remorse.is_empty())
        };
        if incident.doer == Some(cx.me) && care < 1.0 - CALM && relevant.iter().any(regrets) {
            let worst = relevant.iter().fold(0.0f32, |worst, relevant| worst.max(-relevant.value));
            let regret = Regret {
                event,
                incident,
                unfelt: Decaying { value: force * (1.0 - care), since: cx.now },
                worst,
            };
            admit(&mut self.regrets, regret, REGRETS, |regret| regret.unfelt.value * regret.worst);
        }
        self.react(cx, (event, incident), &relevant, force, force * care)
    }

    /// When they will be calm enough to think again about something that they have done.
    pub fn reappraisal_due(&self, defs: &AffectDefs, now: GameTime) -> Option<GameTime> {
        let half_life = defs.emotion(defs.blinding).filter(|_| !self.regrets.is_empty())?.half_life;
        let anger = Decaying { value: self.unbounded_mood(defs, now, defs.blinding), since: now };
        Some(if anger.value <= CALM { now } else { anger.falls_to(CALM, half_life) })
    }

    /// Feels the remorse that anger kept off, if they are calm by now. Says what it was for.
    pub fn reappraise(&mut self, cx: AffectContext<'_>) -> SmallVec<[(EventId, Appraisal); 2]> {
        if self.reappraisal_due(cx.defs, cx.now) != Some(cx.now) {
            return SmallVec::new();
        }
        let regrets = std::mem::take(&mut self.regrets).into_iter();
        let felt = regrets.map(|Regret { event, incident, unfelt, .. }| {
            let relevant = self.relevant(cx, incident);
            (event, self.react(cx, (event, incident), &relevant, 0.0, unfelt.at(cx.now, DISTANCE)))
        });
        felt.collect()
    }

    /// Importance, as far as coping has left it, times state utility times the appraised value.
    pub(crate) fn worth(
        &self,
        cx: AffectContext<'_>,
        relevant: &TouchedConcern,
        concern: &ConcernDef,
    ) -> f32 {
        relevant.role.importance
            * self.conviction(cx.defs, cx.now, relevant.role.id, relevant.number)
            * self.state_utility(cx, relevant.role, &concern.state)
            * relevant.value
    }

    fn react(
        &mut self,
        cx: AffectContext<'_>,
        cause: (EventId, Incident),
        relevant: &[TouchedConcern],
        force: f32,
        remorse: f32,
    ) -> Appraisal {
        // All the concerns are valued first, so that what one makes them feel cannot change the next one's value.
        let seen =
            relevant.iter().filter_map(|relevant| Some((relevant, relevant.concern(cx.defs)?)));
        let seen: SmallVec<[_; 4]> = seen
            .map(|(relevant, concern)| (relevant, concern, self.worth(cx, relevant, concern)))
            .collect();
        let (mut appraisal, doer) = (Appraisal::default(), cause.1.doer);
        for (relevant, concern, worth) in seen {
            let (emotions, force) = match worth {
                0.0.. => (&concern.pleased, force),
                _ if doer == Some(cx.me) => (&concern.remorse, remorse),
                _ => (&concern.upset, force),
            };
            let scale = worth.abs() * force;
            let felt = |&(emotion, amount): &(_, f32)| {
                Some((
                    emotion,
                    (amount * scale * self.temper.sensitivity * cx.defs.emotion(emotion)?.rise)
                        .min(1.0),
                ))
            };
            let emotions: Emotions = emotions.iter().filter_map(felt).collect();
            let offender = doer.filter(|doer| *doer != cx.me && worth < 0.0 && scale >= SLIGHT);
            let (role, target) = match concern.casts.zip(offender) {
                Some((cast, offender)) => {
                    self.cast(cx, cast, offender.into());
                    (cast, offender.into())
                }
                None => (relevant.role.id, relevant.role.target),
            };
            let intensity = emotions.iter().map(|(_, amount)| amount).sum::<f32>();
            if intensity < SLIGHT {
                continue;
            }
            // A role's own emotions mean nothing to the one that it casts.
            let (basic, own): (Emotions, Emotions) =
                emotions.iter().copied().partition(|(emotion, _)| {
                    cx.defs.emotion(*emotion).is_some_and(|def| def.role.is_none())
                });
            self.feel_towards(cx.defs, cx.now, role, target, &basic);
            self.feel_towards(cx.defs, cx.now, relevant.role.id, relevant.role.target, &own);
            let coping = if worth > 0.0 {
                Coping::None
            } else {
                concern.remedy.map_or(Coping::Emotion, Coping::Problem)
            };
            if coping == Coping::Emotion {
                self.concede(cx.defs, cx.now, (relevant.role.id, relevant.number), intensity);
            }
            let concern = Some((relevant.role.id, relevant.number));
            self.feel(
                cx.defs,
                ActiveFeeling { cause: Some(cause), concern, coping, since: cx.now, emotions },
            );
            appraisal.intensity = (appraisal.intensity + intensity).min(1.0);
            appraisal.valence = (appraisal.valence + intensity.copysign(worth)).clamp(-1.0, 1.0);
        }
        appraisal
    }
}

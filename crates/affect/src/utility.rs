//! How well a goal, a belief or an action suits a character just now.

use smallvec::SmallVec;

use crate::context::AffectContext;
use crate::defs::{Aspect, ConcernKind, IdealLevels, RoleActionDef};
use crate::ids::RoleId;
use crate::records::{HeldRole, Incident};
use crate::state::AffectState;
use crate::temper::ConsequenceRule;

/// What an action is worth, term by term.
#[derive(Clone, Debug)]
pub struct Utility {
    /// How well their state suits it.
    pub state: f32,
    /// How much they mind its consequences.
    pub care: f32,
    /// What it would be worth to each goal or belief, by role and number, before care is applied.
    pub consequences: SmallVec<[(RoleId, u8, f32); 4]>,
    /// All of that together.
    pub total: f32,
}

impl ConsequenceRule {
    /// An action's utility, given how well the `state` suits it and the `terms` of its consequences.
    #[doc(hidden)]
    pub fn utility(self, state: f32, care: f32, terms: impl IntoIterator<Item = f32>) -> f32 {
        terms.into_iter().fold(state, |sum, term| sum + self.counted(care, term))
    }

    /// How much of one `term` counts.
    #[doc(hidden)]
    pub fn counted(self, care: f32, term: f32) -> f32 {
        match self {
            Self::Gated if term >= -care => term,
            Self::Gated => 0.0,
            Self::Scaled => care * term,
        }
    }
}

impl AffectState {
    /// The level of `aspect` in one `role`.
    pub fn level(&self, cx: AffectContext<'_>, role: HeldRole, aspect: Aspect) -> f32 {
        match aspect {
            Aspect::Emotion(emotion) => {
                let own = self.sentiment(cx.defs, cx.now, role.id, role.target, emotion);
                let is_basic = cx.defs.emotion(emotion).is_some_and(|def| def.role.is_none());
                if is_basic { own.midpoint(self.mood(cx.defs, cx.now, emotion)) } else { own }
            }
            Aspect::Trait(id) => self.trait_pull(cx.defs, cx.now, id),
            Aspect::Need(need) => self.need(cx.defs, cx.now, need),
        }
    }

    /// How strong `aspect` is in one `role`, as a goal's `at_least` sees it. For a basic emotion, that is the
    /// greater of their mood and of what they feel towards the role's target.
    pub fn strength(&self, cx: AffectContext<'_>, role: HeldRole, aspect: Aspect) -> f32 {
        match aspect {
            Aspect::Emotion(emotion) => self
                .sentiment(cx.defs, cx.now, role.id, role.target, emotion)
                .max(self.mood(cx.defs, cx.now, emotion)),
            _ => self.level(cx, role, aspect),
        }
    }

    /// The mean of `1 - |actual - ideal|` over `terms`, from 0 to 1. With none, any state suits.
    pub fn state_utility(&self, cx: AffectContext<'_>, role: HeldRole, terms: &IdealLevels) -> f32 {
        let miss = |&(aspect, ideal): &(Aspect, f32)| {
            (self.level(cx, role, aspect) - ideal).abs().min(1.0)
        };
        1.0 - terms.iter().map(miss).sum::<f32>() / terms.len().max(1) as f32
    }

    /// What `action` of `role` is worth, all their roles considered.
    pub fn weigh(&self, cx: AffectContext<'_>, role: HeldRole, action: &RoleActionDef) -> Utility {
        let victim = role.target.npc().filter(|target| *target != cx.me);
        let incident = action.counts_as.map(|kind| Incident {
            kind,
            doer: Some(cx.me),
            victim,
            thing: role.target.thing(),
        });
        let consequences = self.consequences(cx, incident);
        let (state, care) =
            (self.state_utility(cx, role, &action.state), self.care(cx.defs, cx.now));
        let total =
            self.temper.rule.utility(state, care, consequences.iter().map(|(.., term)| *term));
        Utility { state, care, consequences, total }
    }

    /// What doing a deed is worth: how well `state` suits them, and what the `incident` that it would be means to
    /// their roles. A deed belongs to no role, so its emotions are those of their mood.
    pub fn weigh_deed(
        &self,
        cx: AffectContext<'_>,
        state: &IdealLevels,
        incident: Option<Incident>,
    ) -> f32 {
        let miss = |&(aspect, ideal): &(Aspect, f32)| {
            let level = match aspect {
                Aspect::Emotion(emotion) => self.mood(cx.defs, cx.now, emotion),
                Aspect::Trait(id) => self.trait_pull(cx.defs, cx.now, id),
                Aspect::Need(need) => self.need(cx.defs, cx.now, need),
            };
            (level - ideal).abs().min(1.0)
        };
        let suits = 1.0 - state.iter().map(miss).sum::<f32>() / state.len().max(1) as f32;
        let terms = self.consequences(cx, incident).into_iter().map(|(.., term)| term);
        self.temper.rule.utility(suits, self.care(cx.defs, cx.now), terms)
    }

    /// What an `incident` of their own doing would be worth to each goal or belief that bears on their choices.
    fn consequences(
        &self,
        cx: AffectContext<'_>,
        incident: Option<Incident>,
    ) -> SmallVec<[(RoleId, u8, f32); 4]> {
        let foreseen = incident.map(|incident| self.relevant(cx, incident));
        let heeded = foreseen.iter().flatten().filter_map(|relevant| {
            let concern = relevant
                .concern(cx.defs)
                .filter(|concern| concern.sort != ConcernKind::WorldView)?;
            Some((relevant.role.id, relevant.number, self.worth(cx, relevant, concern)))
        });
        heeded.collect()
    }
}

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, Looks, NpcId, ThingId, ThingSeen, VarId};

use crate::claim::ThingClaim;
use crate::{StageContext, Trace};

/// A thing, or a pile of like things. Its place or its carrier owns this record.
///
/// It decays in closed form, so it may be gone before anything has removed it: see
/// [`seen`](Self::seen). Stock that sells out keeps its record, and so its id when restocked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thing {
    pub(crate) id: ThingId,
    pub(crate) spec: ThingSpec,
    /// When the condition in `spec` held. `None` while a dormant owner is taken to keep it up.
    pub(crate) as_of: Option<GameTime>,
    pub(crate) claim: Option<ThingClaim>,
    /// Each of its variables that has been set. A part that is taken from a pile gets a copy.
    pub(crate) levels: Vec<(VarId, f32)>,
    /// The event that left it, if one did.
    pub(crate) trace: Option<Box<Trace>>,
}

/// Creates a [`Thing`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ThingSpec {
    /// What it is.
    pub kind: Concept,
    /// Whose it is.
    pub owner: Option<NpcId>,
    /// How many are in the pile.
    pub count: u16,
    /// The share of its life left, 0 to 1.
    pub condition: f32,
    /// Whether it is stock that must be bought.
    pub on_sale: bool,
}

impl Thing {
    /// Its handle.
    pub fn id(&self) -> ThingId {
        self.id
    }

    /// The level of its `var`, if that has been set.
    pub fn level(&self, var: VarId) -> Option<f32> {
        self.levels.iter().find(|(own, _)| *own == var).map(|(_, level)| *level)
    }

    /// Gives its `var` this `level`.
    pub fn set_level(&mut self, var: VarId, level: f32) {
        match self.levels.binary_search_by_key(&var, |(own, _)| *own) {
            Ok(position) => self.levels[position].1 = level,
            Err(position) => self.levels.insert(position, (var, level)),
        }
    }

    /// The same thing, as what an event has left behind.
    pub fn left_by(self, trace: Trace) -> Self {
        Self { trace: Some(Box::new(trace)), ..self }
    }

    /// The same thing, now `owner`'s.
    pub fn owned_by(mut self, owner: NpcId) -> Self {
        self.spec.owner = Some(owner);
        self
    }

    /// How it appears, or `None` if it has been used up, sold out or has rotted away.
    pub fn seen(&self, cx: &StageContext<'_>) -> Option<ThingSeen> {
        let ThingSpec { kind, owner, count, on_sale, .. } = self.spec;
        let condition = self.condition(cx);
        let owner = owner.filter(|owner| cx.roster.is_alive(*owner));
        let looks = Looks { kind, owner, condition: (condition * 100.0).ceil() as u8, on_sale };
        (count > 0 && condition > 0.0).then_some(ThingSeen { id: self.id, count, looks })
    }

    pub(crate) fn exists(&self, cx: &StageContext<'_>) -> bool {
        self.spec.count > 0 && self.condition(cx) > 0.0
    }

    pub(crate) fn is_a(&self, kind: Concept, cx: &StageContext<'_>) -> bool {
        cx.catalog.concepts.is_a(self.spec.kind, kind) && self.exists(cx)
    }

    pub(crate) fn condition(&self, cx: &StageContext<'_>) -> f32 {
        let ageing = cx.catalog.concepts.goods(self.spec.kind).lasts.zip(self.as_of);
        self.spec.condition - ageing.map_or(0.0, |(lasts, as_of)| (cx.now - as_of).ratio(lasts))
    }

    /// Stores its present condition, and sets whether it `ages` from now on.
    pub(crate) fn restate(&mut self, ages: bool, cx: &StageContext<'_>) {
        (self.spec.condition, self.as_of) = (self.condition(cx), ages.then_some(cx.now));
    }

    /// Adds `count` more in `condition`. A pile's condition is the mean of what went into it.
    pub(crate) fn pile_on(&mut self, count: u16, condition: f32, cx: &StageContext<'_>) {
        let old = if self.exists(cx) { self.spec.count } else { 0 };
        let total = f32::from(old) + f32::from(count);
        self.spec.condition =
            (self.condition(cx) * f32::from(old) + condition * f32::from(count)) / total.max(1.0);
        self.spec.count = old.saturating_add(count);
        self.as_of = self.as_of.and(Some(cx.now));
    }
}

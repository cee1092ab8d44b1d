use townsfolk_core::{
    Action, Catalog, Concept, Failure, GameTime, NpcId, Outcome, PlaceId, PublicLevels, Report,
    RosterView, Subject, ThingSeen, TravelTimes, View,
};
use townsfolk_memory::{Accounts, RecallNoise};
use townsfolk_social::{CommonKnowledge, TieContext};

use crate::rules::{Constants, Identity, MindRules, Resolved, TaskValue, Timetable};

/// All that a thinking mind is handed. None of it is anyone else's knowledge, or the stage.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// How characters behave.
    pub rules: &'a MindRules,
    /// What everyone knows.
    pub catalog: &'a Catalog,
    /// The variables that are known by all.
    pub public_levels: PublicLevels<'a>,
    /// What the keys in tasks and deeds stand for.
    pub constants: &'a Constants,
    /// The kinds of tie, and the ties of groups, of which they can read their own groups'.
    pub common_knowledge: &'a CommonKnowledge,
    /// How long it takes to get about.
    pub travel_times: &'a dyn TravelTimes,
    /// Which ids are stale, so that memories of them read as forgotten. It does not say who is dead.
    pub roster: RosterView<'a>,
    /// The accounts of events, of which they can read those that they hold.
    pub accounts: &'a Accounts,
    /// Whether faint memories can come back wrong in this world.
    pub false_recall: bool,
    /// The world's seed.
    pub seed: u64,
    /// The time.
    pub now: GameTime,
    /// How many times slower than usual news goes stale. It is 1 except in a long [`Stride`](crate::Stride).
    pub pace: f32,
    /// Whether this is a [`Stride`](crate::Stride), in which they can deal only with those in view.
    pub is_stride: bool,
    /// What their body senses.
    pub view: &'a View,
    /// The action that their body has just ended.
    pub report: Option<Report>,
}

impl<'a> Situation<'a> {
    /// What ties are read and changed with.
    pub(crate) fn tie_context(&self) -> TieContext<'a> {
        self.common_knowledge.at(self.now)
    }

    /// What makes `who`'s faint memories come back wrong, if they can in this world.
    pub(crate) fn recall_noise(&self, who: NpcId) -> Option<RecallNoise<'a>> {
        self.false_recall.then_some(RecallNoise {
            seed: self.seed,
            who,
            concepts: &self.catalog.concepts,
        })
    }

    /// `args` as they are for `me` just now. `None` if one is a constant that stands for nothing, or someone despawned.
    pub(crate) fn resolve(&self, me: Identity, args: &[TaskValue]) -> Option<Resolved> {
        let exists = |value: &TaskValue| !matches!(*value, TaskValue::Person(who) if !self.roster.contains(who));
        self.constants.resolve(me, self.view.here.id, args).filter(|args| args.iter().all(exists))
    }

    pub(crate) fn timetable(&self, me: Identity) -> Option<Timetable<'a>> {
        Timetable::new(self.rules, &self.catalog.calendar, self.seed, me)
    }

    /// False for a character who has been despawned or a group that has been removed, true for any other subject.
    pub(crate) fn admits(&self, subject: Subject) -> bool {
        self.roster.admits(subject)
            && subject.group().is_none_or(|group| self.common_knowledge.has_group(group))
    }

    /// Whether the action that has just ended failed because `who` is not here.
    pub(crate) fn has_just_missed(&self, who: NpcId) -> bool {
        self.report.is_some_and(|it| {
            it.outcome == Outcome::Failed(Failure::NotThere) && it.action.person() == Some(who)
        })
    }

    pub(crate) fn is_sleep(&self, action: Action) -> bool {
        let Some((deed, _)) = action.deed() else { return false };
        self.catalog.deed(deed).is_some_and(|deed| deed.sleep)
    }

    pub(crate) fn is_a(&self, thing: &ThingSeen, kind: Concept) -> bool {
        self.catalog.concepts.is_a(thing.looks.kind, kind)
    }

    /// Whether `place` is in the settlement that they are in.
    pub(crate) fn is_near(&self, place: PlaceId) -> bool {
        place.settlement() == self.view.here.id.settlement()
    }

    /// False if `place` has opening hours, and it is outside them.
    pub(crate) fn is_within_hours(&self, place: PlaceId) -> bool {
        self.travel_times.is_within_hours(place, self.now, &self.catalog.calendar) != Some(false)
    }

    /// The places one route away, within this settlement.
    pub(crate) fn local_exits(&self) -> impl Iterator<Item = PlaceId> {
        self.view.exits.iter().copied().filter(|exit| self.is_near(*exit))
    }

    pub(crate) fn carried(&self, kind: Concept) -> impl Iterator<Item = &ThingSeen> {
        self.view.carried.iter().filter(move |thing| self.is_a(thing, kind))
    }

    pub(crate) fn in_view(&self, kind: Concept) -> impl Iterator<Item = &ThingSeen> {
        self.view.things.iter().filter(move |thing| self.is_a(thing, kind))
    }
}

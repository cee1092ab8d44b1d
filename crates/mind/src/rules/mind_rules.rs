use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_affect::{AffectDefs, MeansId, RoleId};
use townsfolk_core::{Catalog, Concept, DeedId, NpcId, Part, Wakes, spelling};
use townsfolk_planner::{Call, Condition, Domain, TaskId};
use townsfolk_social::TieKind;

use super::{
    Archetype, ArchetypeId, ChronicleRules, ConstantDef, DeedScript, ExchangeScript, HistoryRules,
    Instinct, Judgement, LifeRules, Manners, Parties, PersonalRoutine, ValueType, Words,
};

/// How characters behave: the part of content that minds read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MindRules {
    /// Every task.
    pub domain: Domain<Words>,
    /// The tasks that take no parameters.
    pub plain_tasks: Vec<TaskId>,
    /// Indexed by [`ArchetypeId`].
    pub archetypes: Vec<Archetype>,
    /// How everyday dealings move ties.
    pub manners: Manners,
    /// How believing in each kind of event moves ties, for the kinds that do.
    pub judgements: BTreeMap<Concept, Judgement>,
    /// Emotions, traits, roles and needs.
    pub affect: AffectDefs,
    /// Indexed by [`MeansId`].
    pub means: Vec<MeansDef>,
    /// For each role that follows from ties, the kinds of tie that give it, each with a threshold. `None` stands
    /// for regard. A threshold of 0.5 needs a weight of 0.5 or more, and one of -0.4 needs -0.4 or less.
    pub tie_roles: BTreeMap<RoleId, Vec<(Option<TieKind>, f32)>>,
    /// The task of the first [`Instinct`].
    pub instincts: TaskId,
    /// The types of the parameters of each task that has any, by the task's number.
    pub parameters: BTreeMap<u16, Vec<ValueType>>,
    /// The script of each deed that has one.
    pub scripts: BTreeMap<DeedId, DeedScript>,
    /// For each deed that is an exchange, how it is answered.
    pub exchanges: BTreeMap<DeedId, ExchangeScript>,
    /// The people, places, things and groups that tasks and deeds name.
    pub constants: Vec<ConstantDef>,
    /// The names that deeds give to places.
    pub texts: Vec<String>,
    /// The slots that single people have, over those of their archetypes.
    pub personal_routines: Vec<PersonalRoutine>,
    /// How life goes at the history level.
    pub history: HistoryRules,
    /// The life cycle, if content has one.
    pub life: Option<LifeRules>,
    /// What the chronicle keeps.
    pub chronicle: ChronicleRules,
}

/// What a [`MeansId`] stands for: a task, and when it can be set about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeansDef {
    /// The task.
    pub call: Call<TaskId, Words>,
    /// What must hold first.
    pub when: Vec<Condition<Words>>,
}

/// An event that hurts this much is a mortal danger to everyone at the scene.
const MORTAL_PAIN: f32 = 0.5;

impl MindRules {
    /// Which sleepers an event of this `kind` wakes.
    pub fn wakes(&self, kind: Concept, catalog: &Catalog) -> Wakes {
        let pain = self.affect.pain(kind);
        if pain >= MORTAL_PAIN || self.is_fatal(kind) {
            Wakes::Everyone
        } else if pain > 0.0 || catalog.concepts.presence(kind).noticed >= 1.0 {
            Wakes::Victim
        } else {
            Wakes::NoOne
        }
    }

    /// Whether an event of this `kind` kills its victim.
    pub fn is_fatal(&self, kind: Concept) -> bool {
        self.judgements.get(&kind).is_some_and(|it| it.fatal)
    }

    /// The kind of thing that an event of this `kind` leaves at its scene.
    pub fn leaves(&self, kind: Concept) -> Option<Concept> {
        self.judgements.get(&kind)?.leaves
    }

    /// Those in `part` who would want it hidden.
    pub fn keepers(&self, part: &Part, catalog: &Catalog) -> impl Iterator<Item = NpcId> + use<> {
        let by_shame =
            || Parties { doer: catalog.concepts.presence(part.kind).opinion < 0.0, victim: false };
        let Parties { doer, victim } =
            self.judgements.get(&part.kind).and_then(|it| it.secret_to).unwrap_or_else(by_shame);
        [part.doer.filter(|_| doer), part.victim.filter(|_| victim)].into_iter().flatten()
    }

    /// The archetype with this id.
    pub fn archetype(&self, id: ArchetypeId) -> Option<&Archetype> {
        self.archetypes.get(usize::from(id.0))
    }

    /// The task with this name, which may be an instinct's.
    pub fn find_task(&self, name: &str) -> Option<TaskId> {
        spelling::position(name, self.domain.tasks.iter().map(|task| task.name.as_str()))
            .map(|position| TaskId(position as u16))
    }

    pub(crate) fn means_def(&self, means: MeansId) -> Option<&MeansDef> {
        self.means.get(usize::from(means.0))
    }

    pub(crate) fn instinct(&self, instinct: Instinct) -> TaskId {
        TaskId(self.instincts.0.saturating_add(instinct as u16))
    }

    /// The instinct that `task` stands for, if it does.
    pub(crate) fn instinct_of(&self, task: TaskId) -> Option<Instinct> {
        use Instinct::*;
        let all = [Flee, Freeze, Bolt, Explore, Approach, Hesitate, Avoid];
        all.into_iter().find(|instinct| self.instinct(*instinct) == task)
    }

    /// The types of the parameters of `task`. A world from an older format knows them only for a task that has none,
    /// until it is patched.
    pub fn parameters(&self, task: TaskId) -> Option<&[ValueType]> {
        let none = || self.plain_tasks.contains(&task).then_some(&[][..]);
        self.parameters.get(&task.0).map(Vec::as_slice).or_else(none)
    }

    /// The number of the personal routine that content gives the person with this `key`.
    pub fn find_personal_routine(&self, key: &str) -> Option<u16> {
        self.personal_routines.iter().position(|own| own.person == key).map(|number| number as u16)
    }

    /// The archetype that content calls `key`.
    pub fn find_archetype(&self, key: &str) -> Option<(ArchetypeId, &Archetype)> {
        let all = (0..=u16::MAX).map(ArchetypeId).zip(&self.archetypes);
        spelling::find(key, all.map(|found| (found, found.1.key.as_str())))
    }
}

use townsfolk_affect::{AffectState, Aspect, Coping, NeedId, RoleId};
use townsfolk_core::{Action, Concept, EventId, GameTime, Obstacle, PlaceId, Rng, Subject};
use townsfolk_memory::{Recollection, Source};
use townsfolk_planner::TaskId;
use townsfolk_social::Tie;

use super::Premise;
use crate::choose::{APPOINTMENT_GOAL, Candidate, GoalState, Motive, PANIC, Pursuit, TermLabel};
use crate::plan::PlanState;
use crate::rules::{Identity, TaskValue};
use crate::{MindView, Suspect};

/// Why a character is doing what they do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// What they are at, and then all else that they might do just now, the weightiest first.
    pub options: Vec<Weighed>,
    /// What another option must weigh more than, commitment included.
    pub bar: f32,
    /// The plan: each task that is under way with the name of its method, outermost first.
    pub plan: Vec<(String, String)>,
    /// The action that it has come to.
    pub action: Option<Action>,
    /// What they remember of the things, people, places and events in the plan, each with its source.
    pub beliefs: Vec<Recollection>,
    /// Their ties to the people in it, and those of their groups that they inherit.
    pub ties: Vec<Tie>,
    /// What their mood is made of, the strongest first.
    pub feelings: Vec<Felt>,
    /// What they have learnt to fear, and how much.
    pub dreads: Vec<(Subject, f32)>,
    /// The variables that their plan asks about, as they believe them.
    pub premises: Vec<Premise>,
    /// What they believe to be closed, destroyed or cut, with how they learnt of each and how long ago.
    pub obstacles: Vec<(Obstacle, Source, GameTime)>,
    /// The kinds of thing that they have lately been refused, and so do not try to buy. Each comes with
    /// its seller, or with the place if they know of no seller.
    pub refusals: Vec<(Subject, Concept)>,
    /// The events that their plan is about, each with those whom they suspect of it and why.
    pub suspects: Vec<(EventId, Vec<Suspect>)>,
}

/// One thing that a character does, or might.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weighed {
    /// The task.
    pub goal: String,
    /// What it comes from: `routine`, `pastime`, `order`, `commitment`, `need`, `fright`, `role`, `remedy` or `novelty`.
    pub motive: &'static str,
    /// Which need, or which role, goal and action.
    pub detail: String,
    /// Whom, what or which event it is about.
    pub subject: Option<Subject>,
    /// Its weight. That of the one that they are at is as it was when they chose it.
    pub weight: f32,
    /// What that is worked out from, as they are now. The names are for people to read.
    pub terms: Vec<(String, f32)>,
    /// Why it cannot be taken up, whatever it weighs.
    pub objection: Option<&'static str>,
    /// The memory that it comes from: of where a need can be met, or of the event that calls for a remedy.
    pub belief: Option<Recollection>,
}

/// One emotion of one active emotional memory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Felt {
    /// Which emotion.
    pub emotion: String,
    /// How much of it is left.
    pub amount: f32,
    /// What it is about, unless the game stirred it.
    pub event: Option<EventId>,
    /// How they came to know of that, if they still do.
    pub source: Option<Source>,
    /// The role, and its goal or belief, that minded.
    pub concern: Option<String>,
    /// `problem` if they mean to undo the harm, or `emotion` if they are coming to terms with it.
    pub coping: Option<&'static str>,
}

/// The parts of a mind that an [`Explanation`] is worked out from.
pub(crate) struct Explainer<'a> {
    pub(crate) mind: MindView<'a>,
    pub(crate) me: Identity,
    pub(crate) affect: &'a AffectState,
    pub(crate) plan: &'a PlanState,
    pub(crate) goals: &'a GoalState,
}

/// The `motive`, `detail` and `subject` of a [`Weighed`].
pub(super) type MotiveText = (&'static str, String, Option<Subject>);

impl Explainer<'_> {
    /// Why they are doing `action`. `rng` is a copy of the dice that their next thought will use.
    pub(crate) fn explain(&self, action: Option<Action>, mut rng: Rng) -> Explanation {
        let at = self.mind.at;
        let (options, bar) = self.options(&mut rng);
        let step = |(task, method): (_, u16)| {
            let task = at.rules.domain.task(task)?;
            Some((task.name.clone(), task.methods.get(usize::from(method))?.name.clone()))
        };
        let subjects = self.subjects(action);
        let events = self.events();
        let accounts = events.iter().filter_map(|event| self.chief_account(*event));
        let people = subjects.iter().filter(|subject| subject.npc().is_some());
        Explanation {
            options,
            bar,
            plan: self.plan.steps().methods().filter_map(step).collect(),
            action,
            beliefs: accounts.chain(self.grounds(&subjects)).collect(),
            suspects: events.iter().map(|event| (*event, self.mind.suspects_of(*event))).collect(),
            ties: people.flat_map(|who| self.mind.circle.stance(at.tie_context(), *who)).collect(),
            feelings: self.feelings(),
            premises: self.premises(),
            obstacles: self
                .mind
                .obstacles()
                .map(|(obstacle, it)| (obstacle, it.source, it.age))
                .collect(),
            dreads: self.affect.dreads(at.now).filter(|(cue, _)| at.roster.admits(*cue)).collect(),
            refusals: self
                .plan
                .search()
                .refusals()
                .list(at.now)
                .filter(|(seller, _)| at.roster.admits(*seller))
                .collect(),
        }
    }

    /// The goal in hand followed by every other option, and the weight that another must pass.
    fn options(&self, rng: &mut Rng) -> (Vec<Weighed>, f32) {
        let Self { mind, me, affect, plan, goals } = *self;
        let options = goals.options(plan, mind, me, affect, rng, true);
        let plain = |goal, (motive, detail, subject): MotiveText, weight| Weighed {
            goal,
            motive,
            detail,
            subject,
            weight,
            terms: Vec::new(),
            objection: None,
            belief: None,
        };
        let just = |motive| (motive, String::new(), None);

        let is_routine = goals.pursuit() == Pursuit::Routine;
        let source = match goals.motive() {
            Some(motive) => self.describe(motive),
            None if goals.is_aside() => just("order"),
            None => just(if is_routine { "routine" } else { "pastime" }),
        };
        let goal = plan.steps().goal().map(|task| self.task_name(task)).unwrap_or_default();
        let (mut current, mut others) = (plain(goal, source, options.incumbent), Vec::new());
        for candidate in &options.candidates {
            let weighed = self.weighed(candidate, options.nerve);
            if goals.motive() == Some(candidate.motive) {
                (current.terms, current.belief) = (weighed.terms, weighed.belief);
            } else {
                others.push(weighed);
            }
        }
        let mut bar = options.bar;
        if goals.is_keeping_appointment() {
            bar = 2.0 * PANIC;
            let appointment = plain(APPOINTMENT_GOAL.to_owned(), just(APPOINTMENT_GOAL), bar);
            others.extend(
                Some(std::mem::replace(&mut current, appointment)).filter(|it| !it.goal.is_empty()),
            );
        }
        if let Some(slot) = goals.slot(mind.at, me).filter(|_| goals.is_aside() && is_routine) {
            let weight = slot.weight.unwrap_or(affect.temper.duty) * options.nerve;
            others.push(plain(self.task_name(slot.goal.task), just("routine"), weight));
        }
        others.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        ([current].into_iter().chain(others).collect(), bar)
    }

    pub(super) fn weighed(&self, candidate: &Candidate, nerve: f32) -> Weighed {
        let (motive, detail, subject) = self.describe(candidate.motive);
        let place = candidate
            .about
            .or_else(|| candidate.goal.args.iter().find_map(|arg| self.me.place(*arg)));
        let terms = candidate.terms.iter().map(|(label, value)| (self.label(*label), *value));
        Weighed {
            goal: self.task_name(candidate.goal.task),
            motive,
            detail,
            subject: subject.or(place.map(Subject::from)),
            weight: candidate.weight,
            terms: terms.chain((nerve < 1.0).then(|| ("nerve".to_owned(), nerve))).collect(),
            objection: self.goals.restraints().objection(candidate, self.mind.at.now),
            belief: match candidate.motive {
                Motive::Need(need, _) => self.memory_of_incentive(need, place),
                Motive::Remedy(event) => self.chief_account(event),
                _ => None,
            },
        }
    }

    fn memory_of_incentive(&self, need: NeedId, place: Option<PlaceId>) -> Option<Recollection> {
        let kind = self.mind.at.rules.affect.need(need)?.seeks?;
        self.mind.memories_of(kind).find(|belief| place.is_some() && belief.to.place() == place)
    }

    pub(super) fn task_name(&self, task: TaskId) -> String {
        self.mind.at.rules.domain.task(task).map_or_else(String::new, |task| task.name.clone())
    }

    pub(super) fn describe(&self, motive: Motive) -> MotiveText {
        let defs = &self.mind.at.rules.affect;
        match motive {
            Motive::Need(need, _) => {
                ("need", defs.need(need).map(|def| def.key.clone()).unwrap_or_default(), None)
            }
            Motive::Panic(_) => {
                ("fright", String::new(), self.affect.threat().map(|threat| threat.cause))
            }
            Motive::Remedy(event) => ("remedy", String::new(), Some(event.into())),
            Motive::Novelty(place) => ("novelty", String::new(), Some(place.into())),
            Motive::Role(role, target, number) => {
                let action = defs.role(role).and_then(|def| def.actions.get(usize::from(number)));
                let detail = action
                    .map(|action| format!("{}: {}", self.concern(role, action.goal), action.key));
                ("role", detail.unwrap_or_default(), Some(target))
            }
        }
    }

    fn label(&self, label: TermLabel) -> String {
        match label {
            TermLabel::Plain(name) => name.to_owned(),
            TermLabel::Concern(role, number) => self.concern(role, number),
            TermLabel::Conviction(role, number) => {
                format!("conviction in {}", self.concern(role, number))
            }
            TermLabel::Strength(aspect) => self.aspect(aspect).to_owned(),
            TermLabel::AtLeast(aspect) => format!("{} must be", self.aspect(aspect)),
        }
    }

    fn aspect(&self, aspect: Aspect) -> &str {
        let defs = &self.mind.at.rules.affect;
        let key = match aspect {
            Aspect::Emotion(id) => defs.emotion(id).map(|def| &def.key),
            Aspect::Trait(id) => defs.traits.get(usize::from(id.0)).map(|def| &def.key),
            Aspect::Need(id) => defs.need(id).map(|def| &def.key),
        };
        key.map_or("", String::as_str)
    }

    pub(super) fn concern(&self, role: RoleId, number: u8) -> String {
        let def = self.mind.at.rules.affect.role(role);
        def.and_then(|def| {
            Some(format!("{}, {}", def.key, def.concerns.get(usize::from(number))?.key))
        })
        .unwrap_or_default()
    }

    /// The kinds, things, people and places that the plan and the `action` name.
    fn subjects(&self, action: Option<Action>) -> Vec<Subject> {
        let resolved = self.plan.steps().values().filter_map(|value| match value {
            TaskValue::Constant(_) => self.mind.at.resolve(self.me, &[*value])?.pop(),
            _ => Some(*value),
        });
        let named = resolved.filter_map(|value| match value {
            TaskValue::Kind(kind) => Some(kind.into()),
            TaskValue::Thing(thing, _) => Some(thing.into()),
            TaskValue::Person(who) => Some(who.into()),
            TaskValue::Place(place) => Some(place.into()),
            _ => None,
        });
        let searched_for =
            self.plan.steps().steps_ahead().flat_map(|(_, args)| args).filter_map(|value| {
                match *value {
                    TaskValue::Thing(thing, _) => Some(thing.into()),
                    TaskValue::Person(who) => Some(who.into()),
                    _ => None,
                }
            });
        let acted_on = action.into_iter().flat_map(|action| {
            [action.thing().map(|(thing, _)| thing.into()), action.person().map(Subject::from)]
        });
        let mut subjects = Vec::from_iter(
            named
                .chain(searched_for)
                .chain(acted_on.flatten())
                .chain(self.plan.in_hand().map(Subject::from))
                .filter(|subject| self.mind.at.roster.admits(*subject)),
        );
        subjects.sort_unstable();
        subjects.dedup();
        subjects
    }

    /// Where each thing is thought to be, and each memory that leads to one of the places.
    fn grounds(&self, subjects: &[Subject]) -> Vec<Recollection> {
        let (at, mut grounds) = (self.mind.at, Vec::new());
        let leads_there =
            |belief: &Recollection| belief.to.place().is_some() && subjects.contains(&belief.to);
        for &subject in subjects {
            let mut associations = self.mind.memory.associations(at.now, subject);
            match subject {
                Subject::Concept(kind) => {
                    grounds.extend(self.mind.memories_of(kind).filter(leads_there))
                }
                Subject::Thing(_) => {
                    let stored = associations.find(|belief| belief.to.holder().is_some());
                    grounds.extend(stored.and_then(|stored| self.mind.recall(stored)));
                }
                _ => grounds.extend(associations.filter(leads_there)),
            }
        }
        grounds
    }

    fn feelings(&self) -> Vec<Felt> {
        let (defs, now, mut felt) = (&self.mind.at.rules.affect, self.mind.at.now, Vec::new());
        for feeling in self.affect.feelings(defs, now) {
            let event = feeling.cause.map(|(event, _)| event);
            let source =
                event.and_then(|event| self.mind.belief(event)).map(|belief| belief.source);
            let coping = match feeling.coping {
                Coping::None => None,
                Coping::Problem(_) => Some("problem"),
                Coping::Emotion => Some("emotion"),
            };
            felt.extend(feeling.emotions(defs, now).filter_map(|(emotion, amount)| {
                let concern = feeling.concern.map(|(role, number)| self.concern(role, number));
                Some(Felt {
                    emotion: defs.emotion(emotion)?.key.clone(),
                    amount,
                    event,
                    source,
                    concern,
                    coping,
                })
            }));
        }
        felt.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        felt
    }
}

//! Why a character is doing what they do. All of it is worked out when asked for, and none is kept.

use townsfolk_affect::{Coping, RoleId};
use townsfolk_core::{Action, EventId, Purpose, Rng, Subject};
use townsfolk_memory::{Recollection, Source};
use townsfolk_social::{Circle, Tie};

use crate::beliefs::{Outlook, under};
use crate::choice::{Candidate, Label, Motive};
use crate::drives::PANIC;
use crate::engagement;
use crate::mind::Pursuit;
use crate::routine::Timetable;
use crate::{Mind, Situation, Value};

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
    /// What they remember of the things, people and places in the plan, each with its source.
    pub beliefs: Vec<Recollection>,
    /// Their ties to the people in it, and those of their groups that they inherit.
    pub ties: Vec<Tie>,
    /// What their mood is made of, the strongest first.
    pub feelings: Vec<Felt>,
    /// What they have learnt to fear, and how much.
    pub dreads: Vec<(Subject, f32)>,
}

/// One thing that a character does, or might.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weighed {
    /// The task.
    pub goal: String,
    /// What it comes from: `routine`, `pastime`, `order`, `commitment`, `need`, `fright`, `role` or `remedy`.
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

impl Mind {
    /// Why they are doing `action`. `circle` is their own.
    pub fn explain(
        &self,
        circle: &Circle,
        at: &Situation<'_>,
        action: Option<Action>,
    ) -> Explanation {
        let state = &self.state;
        let rng = &mut Rng::new(at.seed, state.me.id.to_bits(), Purpose::Whim, state.thoughts);
        let outlook = &mut Outlook { circle, memory: &self.memory, state, at, rng };
        let (options, bar) = outlook.options();
        let step = |(task, method): (_, u16)| {
            let task = at.rules.domain.task(task)?;
            Some((task.name.clone(), task.methods.get(usize::from(method))?.name.clone()))
        };
        let subjects = outlook.subjects(action);
        Explanation {
            options,
            bar,
            plan: state.plan.methods().filter_map(step).collect(),
            action,
            beliefs: outlook.grounds(&subjects),
            ties: subjects
                .iter()
                .filter(|subject| subject.npc().is_some())
                .flat_map(|who| circle.stance(at.moment(), *who))
                .collect(),
            feelings: outlook.feelings(),
            dreads: state.heart.dreads(at.now).filter(|(cue, _)| at.roster.admits(*cue)).collect(),
        }
    }
}

impl Outlook<'_> {
    fn options(&mut self) -> (Vec<Weighed>, f32) {
        let (state, at) = (self.state, self.at);
        let timetable = at.rules.archetype(state.me.archetype).map(|it| Timetable {
            routine: &it.routine,
            seed: at.seed,
            npc: state.me.id,
        });
        let slot = timetable.zip(state.slot).and_then(|(timetable, number)| timetable.slot(number));
        let slot_weight = slot.and_then(|slot| slot.weight);
        let mut field = self.field(slot_weight, true);
        let name =
            |task| at.rules.domain.task(task).map_or_else(String::new, |task| task.name.clone());
        let weighed = |candidate: &Candidate| {
            let (motive, detail, subject) = self.describe(candidate.motive);
            let place = candidate
                .about
                .or_else(|| candidate.goal.args.iter().find_map(|arg| state.me.place(*arg)))
                .map(Subject::from);
            let terms = candidate.terms.iter().map(|(label, value)| (self.label(*label), *value));
            let terms = terms
                .chain((field.nerve < 1.0).then(|| ("nerve".to_owned(), field.nerve)))
                .collect();
            let objection = state.will.objection(candidate, at.now);
            Weighed {
                goal: name(candidate.goal.task),
                motive,
                detail,
                subject: subject.or(place),
                weight: candidate.weight,
                terms,
                objection,
            }
        };
        let plain = |goal, (motive, detail, subject), weight| Weighed {
            goal,
            motive,
            detail,
            subject,
            weight,
            terms: Vec::new(),
            objection: None,
        };

        let base = if state.pursuit == Pursuit::Routine { "routine" } else { "pastime" };
        let source = state
            .will
            .urge
            .map_or((if state.aside { "order" } else { base }, String::new(), None), |urge| {
                self.describe(urge.motive)
            });
        let mut current = plain(
            state.plan.goal().map(name).unwrap_or_default(),
            source,
            self.incumbent(slot_weight),
        );
        for same in field
            .candidates
            .extract_if(.., |it| state.will.urge.is_some_and(|urge| urge.motive == it.motive))
        {
            current.terms = weighed(&same).terms;
        }
        let mut others = Vec::from_iter(field.candidates.iter().map(weighed));
        if state.is_held() {
            let held = plain(
                engagement::GOAL.to_owned(),
                (engagement::GOAL, String::new(), None),
                2.0 * PANIC,
            );
            field.bar = held.weight;
            others.extend(
                Some(std::mem::replace(&mut current, held)).filter(|it| !it.goal.is_empty()),
            );
        }
        if let Some(slot) = slot.filter(|_| state.aside && state.pursuit == Pursuit::Routine) {
            let weight = slot_weight.unwrap_or(state.heart.temper.duty) * field.nerve;
            others.push(plain(name(slot.goal.task), (base, String::new(), None), weight));
        }
        others.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        ([current].into_iter().chain(others).collect(), field.bar)
    }

    fn describe(&self, motive: Motive) -> (&'static str, String, Option<Subject>) {
        let nature = &self.at.rules.nature;
        match motive {
            Motive::Need(need, _) => {
                ("need", nature.need(need).map(|def| def.key.clone()).unwrap_or_default(), None)
            }
            Motive::Panic(_) => {
                ("fright", String::new(), self.state.heart.threat().map(|threat| threat.cause))
            }
            Motive::Remedy(event) => ("remedy", String::new(), Some(event.into())),
            Motive::Role(role, target, number) => {
                let action = nature.role(role).and_then(|def| def.actions.get(usize::from(number)));
                let detail = action
                    .map(|action| format!("{}: {}", self.concern(role, action.goal), action.key));
                ("role", detail.unwrap_or_default(), Some(target))
            }
        }
    }

    fn label(&self, label: Label) -> String {
        match label {
            Label::Plain(name) => name.to_owned(),
            Label::Concern(role, number) => self.concern(role, number),
        }
    }

    fn concern(&self, role: RoleId, number: u8) -> String {
        let def = self.at.rules.nature.role(role);
        def.and_then(|def| {
            Some(format!("{}, {}", def.key, def.concerns.get(usize::from(number))?.key))
        })
        .unwrap_or_default()
    }

    /// The kinds, things, people and places that the plan and the `action` name.
    fn subjects(&self, action: Option<Action>) -> Vec<Subject> {
        let named = self.state.plan.values().filter_map(|value| match *value {
            Value::Kind(kind) => Some(kind.into()),
            Value::Thing(thing, _) => Some(thing.into()),
            Value::Person(who) => Some(who.into()),
            Value::Place(place) => Some(place.into()),
            _ => None,
        });
        let searched_for = self.state.plan.steps_ahead().flat_map(|(_, args)| args).filter_map(
            |value| match *value {
                Value::Thing(thing, _) => Some(thing.into()),
                Value::Person(who) => Some(who.into()),
                _ => None,
            },
        );
        let acted_on = action.into_iter().flat_map(|action| {
            [action.thing().map(|(thing, _)| thing.into()), action.person().map(Subject::from)]
        });
        let mut subjects = Vec::from_iter(
            named
                .chain(searched_for)
                .chain(acted_on.flatten())
                .filter(|subject| self.at.roster.admits(*subject)),
        );
        subjects.sort_unstable();
        subjects.dedup();
        subjects
    }

    /// Where each thing is thought to be, and each memory that leads to one of the places.
    fn grounds(&self, subjects: &[Subject]) -> Vec<Recollection> {
        let (at, mut grounds) = (self.at, Vec::new());
        let leads_there =
            |belief: &Recollection| belief.to.place().is_some() && subjects.contains(&belief.to);
        for &subject in subjects {
            let mut associations = self.memory.associations(at.now, subject);
            match subject {
                Subject::Concept(kind) => {
                    grounds.extend(under(self.memory, at, kind).filter(leads_there))
                }
                Subject::Thing(_) => {
                    let stored = associations.find(|belief| belief.to.holder().is_some());
                    grounds.extend(stored.and_then(|stored| {
                        at.recall_noise(self.state.me.id).map_or(Some(stored), |recall_noise| {
                            self.memory.misremember(at.now, stored, recall_noise)
                        })
                    }));
                }
                _ => grounds.extend(associations.filter(leads_there)),
            }
        }
        grounds
    }

    fn feelings(&self) -> Vec<Felt> {
        let (nature, now, mut felt) = (&self.at.rules.nature, self.at.now, Vec::new());
        for feeling in self.state.heart.feelings(nature, now) {
            let event = feeling.cause.map(|(event, _)| event);
            let source =
                event.and_then(|event| self.witness().belief(event)).map(|belief| belief.source);
            let coping = match feeling.coping {
                Coping::None => None,
                Coping::Problem(_) => Some("problem"),
                Coping::Emotion => Some("emotion"),
            };
            felt.extend(feeling.emotions(nature, now).filter_map(|(emotion, amount)| {
                let concern = feeling.concern.map(|(role, number)| self.concern(role, number));
                Some(Felt {
                    emotion: nature.emotion(emotion)?.key.clone(),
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

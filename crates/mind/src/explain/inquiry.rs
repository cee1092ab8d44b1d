//! Finding the condition or the weight that rules out a task, a method or a deed.

use std::collections::VecDeque;

use smallvec::SmallVec;
use townsfolk_affect::{MeansId, NeedId, RoleId};
use townsfolk_core::{Days, DeedId, Rng, spelling};
use townsfolk_planner::{Beliefs, Condition, Ending, Method, Step, TaskId, Term};

use super::content_words::{self, ContentWords};
use super::{Explainer, Hindrance, WhyNot};
use crate::choose::{Motive, Pursuit, WeighedOptions};
use crate::plan::PlannerView;
use crate::rules::{Goal, Instinct, Measure, Query, TaskValue, Test, Words};

/// One asking of "why not?", which works its way up from the steps to the goals that they serve.
struct Inquiry<'a, 'k> {
    explainer: &'a Explainer<'a>,
    words: ContentWords<'a, 'k>,
    view: PlannerView<'a>,
    options: WeighedOptions,
    /// By task, whether anything in their life could lead to it.
    is_theirs: Vec<bool>,
    /// The tasks that have been reached, and those of them that have yet to be gone into.
    reached: Vec<TaskId>,
    waiting: VecDeque<TaskId>,
    found: Vec<WhyNot>,
}

/// No further task is gone into once there are this many reasons.
const MOST: usize = 16;

impl Explainer<'_> {
    /// `None` if no task, deed or method has this `name`. `rng` is a copy of the dice that their next thought will use.
    pub(crate) fn why_not(
        &self,
        name: &str,
        words: ContentWords<'_, '_>,
        mut rng: Rng,
    ) -> Option<Vec<WhyNot>> {
        let Self { mind, me, affect, plan, goals } = *self;
        let options = goals.options(plan, mind, me, affect, &mut rng, true);
        let mut inquiry = Inquiry {
            explainer: self,
            words,
            view: plan.planner_view(mind, me, affect, goals.horizon(plan), &mut rng),
            options,
            is_theirs: self.tasks_within_reach(),
            reached: Vec::new(),
            waiting: VecDeque::new(),
            found: Vec::new(),
        };
        let deed =
            spelling::position(name, mind.at.catalog.deeds.iter().map(|def| def.key.as_str()));
        match (mind.at.rules.find_task(name), deed) {
            (None, None) => inquiry.methods_called(name)?,
            (task, deed) => {
                deed.into_iter().for_each(|deed| inquiry.deed(DeedId(deed as u16)));
                task.into_iter().for_each(|task| inquiry.reach(task));
            }
        }
        while let Some(task) = inquiry.waiting.pop_front().filter(|_| inquiry.found.len() < MOST) {
            inquiry.task(task);
        }
        Some(inquiry.found)
    }

    /// The goals that their routine and their archetype give them.
    fn given_goals(&self) -> Vec<&Goal> {
        let (at, mut goals) = (self.mind.at, Vec::new());
        goals.extend(at.timetable(self.me).iter().flat_map(|it| it.slots()).map(|slot| &slot.goal));
        if let Some(archetype) = at.rules.archetype(self.me.archetype) {
            goals.extend(archetype.reactions.iter().map(|it| &it.goal).chain(&archetype.pastime));
        }
        goals
    }

    fn tasks_within_reach(&self) -> Vec<bool> {
        let rules = self.mind.at.rules;
        let mut open = Vec::from_iter(self.given_goals().iter().map(|goal| goal.task));
        open.extend(
            rules.means.iter().map(|means| means.call.word).chain(self.plan.steps().goal()),
        );
        let mut is_reached = vec![false; rules.domain.tasks.len()];
        while let Some(task) = open.pop() {
            if let Some(def) = rules.domain.task(task)
                && !std::mem::replace(&mut is_reached[usize::from(task.0)], true)
            {
                let steps = def.methods.iter().flat_map(|method| &method.steps);
                open.extend(steps.filter_map(|step| {
                    if let Step::Task(call) = step { Some(call.word) } else { None }
                }));
            }
        }
        is_reached
    }
}

/// Working up from a step to its motives.
impl<'a> Inquiry<'a, '_> {
    fn reach(&mut self, task: TaskId) {
        if !self.reached.contains(&task) {
            self.reached.push(task);
            self.waiting.push_back(task);
        }
    }

    fn add(&mut self, goal: &str, way: Option<String>, hindrance: Hindrance) {
        let reason = WhyNot { goal: goal.to_owned(), way, hindrance };
        if !self.found.contains(&reason) {
            self.found.push(reason);
        }
    }

    fn task(&mut self, task: TaskId) {
        let Explainer { mind, goals, .. } = *self.explainer;
        let (name, before) = (&self.explainer.task_name(task), self.found.len());
        if self.frame(task).is_some() {
            return self.add(name, None, Hindrance::UnderWay);
        } else if !goals.restraints().allows(task, mind.at.now) {
            return self.add(name, None, Hindrance::Vetoed);
        }
        self.weights(task, name);
        self.routine(task, name);
        self.missing_motives(task, name);
        self.callers(name, |step| matches!(step, Step::Task(call) if call.word == task));
        if self.found.len() == before {
            let hindrance = match mind.at.rules.instinct_of(task) {
                Some(Instinct::Flee | Instinct::Freeze | Instinct::Bolt) => Hindrance::NoPanic,
                Some(Instinct::Explore) => Hindrance::NotAtALoss,
                Some(Instinct::Approach | Instinct::Hesitate | Instinct::Avoid) => {
                    Hindrance::NotTorn
                }
                None => Hindrance::NoMotive,
            };
            self.add(name, None, hindrance);
        }
    }

    fn deed(&mut self, deed: DeedId) {
        let (explainer, at) = (self.explainer, self.explainer.mind.at);
        let name = at.catalog.deed(deed).map_or("", |def| &def.key);
        if at.view.doing.and_then(|action| action.deed()).is_some_and(|(doing, _)| doing == deed) {
            return self.add(name, None, Hindrance::UnderWay);
        }
        let conditions = at.rules.scripts.get(&deed).into_iter().flat_map(|script| &script.when);
        self.first_unmet(conditions, &[]).into_iter().for_each(|unmet| self.add(name, None, unmet));

        let before = self.found.len();
        self.callers(name, |step| {
            let args = match step {
                Step::Act(call) => &call.args[..],
                Step::Task(call) => &call.args[..],
                Step::Achieve(call) => &call.args[..],
                _ => &[],
            };
            args.iter().any(|arg| matches!(arg, Term::Constant(TaskValue::Deed(it)) if *it == deed))
        });
        for goal in explainer
            .given_goals()
            .into_iter()
            .filter(|goal| goal.args.contains(&TaskValue::Deed(deed)))
        {
            self.add(
                name,
                None,
                Hindrance::StepOf { task: explainer.task_name(goal.task), method: None },
            );
            self.reach(goal.task);
        }
        if at.rules.archetype(explainer.me.archetype).is_some_and(|it| it.knows.contains(&deed)) {
            self.add(name, None, Hindrance::NotSought);
        } else if self.found.len() == before && at.rules.find_task(name).is_none() {
            self.add(name, None, Hindrance::NoMotive);
        }
    }

    /// `None` if no method has this `name`.
    fn methods_called(&mut self, name: &str) -> Option<()> {
        let named = Vec::from_iter(
            self.methods().filter(|(.., it)| !name.is_empty() && spelling::same(&it.name, name)),
        );
        for &(task, number, method) in &named {
            if self.method(task, number, method, Hindrance::UnderWay) {
                self.add(
                    &self.explainer.task_name(task),
                    self.method_name(task, number),
                    Hindrance::NotBegun,
                );
            }
        }
        named.first().map(drop)
    }

    /// Goes into each method of theirs that has a step which `calls` for the task or the deed with this `name`.
    fn callers(&mut self, name: &str, calls: impl Fn(&Step<Words>) -> bool) {
        let is_caller = |(task, _, method): &(TaskId, u16, &Method<Words>)| {
            self.is_theirs[usize::from(task.0)]
                && method.steps.iter().any(&calls)
                && self.explainer.task_name(*task) != name
        };
        let mut callers = Vec::from_iter(self.methods().filter(is_caller));
        // What they are at says the most, and then the rest would be noise.
        if callers.iter().any(|(task, ..)| self.frame(*task).is_some()) {
            callers.retain(|(task, ..)| self.frame(*task).is_some());
        }
        for (task, number, method) in callers {
            let step_of = Hindrance::StepOf {
                task: self.explainer.task_name(task),
                method: self.method_name(task, number),
            };
            self.add(name, None, step_of);
            let running = self.frame(task).filter(|(running, _)| *running == number);
            let step = method.steps.iter().find(|step| calls(step));
            match running
                .zip(step)
                .and_then(|((_, variables), step)| self.already_so(step, variables))
            {
                Some(already) => self.add(name, None, already),
                None => _ = self.method(task, number, method, Hindrance::OtherStep),
            }
        }
    }

    /// Adds what keeps them from `method`, which is `if_running` if they are at it. True if that is only that they are not at
    /// its `task`, which is then gone into.
    fn method(
        &mut self,
        task: TaskId,
        number: u16,
        method: &Method<Words>,
        if_running: Hindrance,
    ) -> bool {
        let (frame, rules) = (self.frame(task), self.explainer.mind.at.rules);
        let count = rules.parameters(task).map(<[_]>::len);
        let given = frame.map_or(&[][..], |(_, variables)| variables);
        let hindrance = match frame {
            Some((running, _)) if running == number => Some(if_running),
            _ => self.hindrance_to(method, count.and_then(|count| given.get(..count))),
        };
        let by_order = frame.map(|(running, _)| {
            let method = self.method_name(task, running).unwrap_or_default();
            if running < number {
                Hindrance::NotFirst { method }
            } else {
                Hindrance::PassedOver { method }
            }
        });
        let Some(hindrance) = hindrance.or(by_order) else {
            self.reach(task);
            return true;
        };
        self.add(&self.explainer.task_name(task), self.method_name(task, number), hindrance);
        false
    }

    fn methods(&self) -> impl Iterator<Item = (TaskId, u16, &'a Method<Words>)> + use<'a> {
        let tasks = (0..=u16::MAX).map(TaskId).zip(&self.explainer.mind.at.rules.domain.tasks);
        tasks.flat_map(|(task, def)| {
            (0..=u16::MAX).zip(&def.methods).map(move |(number, method)| (task, number, method))
        })
    }

    /// The method of `task` that they are at, with its variables.
    fn frame(&self, task: TaskId) -> Option<(u16, &'a [TaskValue])> {
        let frames = self.explainer.plan.steps().frames().filter(|(own, ..)| *own == task);
        frames.last().map(|(_, method, variables)| (method, variables))
    }

    /// `None` for a task's only method, unless content names it.
    fn method_name(&self, task: TaskId, number: u16) -> Option<String> {
        let methods = &self.explainer.mind.at.rules.domain.task(task)?.methods;
        match methods.get(usize::from(number))?.name.as_str() {
            "" => (methods.len() > 1).then(|| format!("method {}", u32::from(number) + 1)),
            name => Some(name.to_owned()),
        }
    }
}

/// The motives that could make a task their goal.
impl Inquiry<'_, '_> {
    fn weights(&mut self, task: TaskId, name: &str) {
        let (explainer, WeighedOptions { candidates, ruled_out, nerve, bar, .. }) =
            (self.explainer, &self.options);
        let weighed = candidates.iter().filter(|it| it.goal.task == task);
        let weighed = weighed.map(|it| {
            (None, Hindrance::Weighed { option: explainer.weighed(it, *nerve), bar: *bar })
        });
        let mut reasons = Vec::from_iter(weighed);
        for it in ruled_out.iter().filter(|it| it.task == task) {
            let (motive, detail, _) = explainer.describe(it.motive);
            let way = format!("{motive} {detail}").trim_end().to_owned();
            reasons.extend(
                self.describe_unmet(&it.condition, &it.variables).map(|unmet| (Some(way), unmet)),
            );
        }
        reasons.into_iter().for_each(|(way, hindrance)| self.add(name, way, hindrance));
    }

    fn routine(&mut self, task: TaskId, name: &str) {
        let Explainer { mind, me, goals, .. } = *self.explainer;
        let Some((archetype, timetable)) =
            mind.at.rules.archetype(me.archetype).zip(mind.at.timetable(me))
        else {
            return;
        };
        if goals.slot(mind.at, me).is_some_and(|slot| slot.goal.task == task) {
            self.add(
                name,
                None,
                match goals.pursuit() {
                    Pursuit::Routine => Hindrance::SetAside,
                    Pursuit::Pastime { thwarted: true, .. } => Hindrance::Failed,
                    Pursuit::Pastime { .. } => Hindrance::Finished,
                },
            );
        } else {
            for slot in timetable.slots().iter().filter(|slot| slot.goal.task == task) {
                self.add(
                    name,
                    None,
                    Hindrance::OtherTime { at: slot.at, is_daily: slot.days == Days::ALL },
                );
            }
        }
        if archetype.pastime.as_ref().is_some_and(|goal| goal.task == task) {
            self.add(name, None, Hindrance::Pastime);
        }
        for reaction in archetype.reactions.iter().filter(|it| it.goal.task == task) {
            self.add(name, None, Hindrance::Reaction { kind: reaction.on });
        }
    }

    /// The needs, roles and feelings that would call for `task`, and that have not been weighed at all.
    fn missing_motives(&mut self, task: TaskId, name: &str) {
        let (explainer, rules) = (self.explainer, self.explainer.mind.at.rules);
        let is_means =
            |means: MeansId| rules.means_def(means).is_some_and(|it| it.call.word == task);
        let candidates = self.options.candidates.iter().map(|it| (it.goal.task, it.motive));
        let all = candidates.chain(self.options.ruled_out.iter().map(|it| (it.task, it.motive)));
        let weighed = Vec::from_iter(all.filter(|(own, _)| *own == task).map(|(_, motive)| motive));

        for (id, def) in (0..).map(NeedId).zip(&rules.affect.needs) {
            if is_means(def.means) && !weighed.contains(&Motive::Need(id, None)) {
                let (need, has_it) =
                    (def.key.clone(), explainer.affect.needs().any(|own| own == id));
                self.add(
                    name,
                    None,
                    if has_it {
                        Hindrance::NowhereKnown { need }
                    } else {
                        Hindrance::NoNeed { need }
                    },
                );
            }
        }
        let is_felt = weighed.iter().any(|it| matches!(it, Motive::Remedy(_)));
        for (id, def) in (0..).map(RoleId).zip(&rules.affect.roles) {
            let is_held =
                weighed.iter().any(|it| matches!(it, Motive::Role(own, ..) if *own == id));
            if !is_held && def.actions.iter().any(|action| is_means(action.means)) {
                self.add(name, None, Hindrance::NoRole { role: def.key.clone() });
            }
            for (number, _) in (0..=u8::MAX)
                .zip(&def.concerns)
                .filter(|(_, it)| !is_felt && it.remedy.is_some_and(is_means))
            {
                self.add(
                    name,
                    None,
                    Hindrance::NoFeeling { concern: explainer.concern(id, number) },
                );
            }
        }
    }
}

/// Testing conditions against their beliefs.
impl Inquiry<'_, '_> {
    /// What keeps them from beginning `method`. With no `parameters`, only what does not depend on those is tested.
    fn hindrance_to(
        &mut self,
        method: &Method<Words>,
        parameters: Option<&[TaskValue]>,
    ) -> Option<Hindrance> {
        let (conditions, given) =
            (|| method.conditions.iter().chain(&method.keep), parameters.unwrap_or_default());
        let pick =
            method.pick.as_ref().and_then(|pick| Some((pick.query.word, pick.query.bind(given)?)));
        let before_picking = self.first_unmet(conditions(), given);
        let Some((query, args)) =
            pick.filter(|_| !matches!(before_picking, Some(Hindrance::Unmet { .. })))
        else {
            return before_picking;
        };
        let mut answers = SmallVec::new();
        self.view.answers(query, &args, &mut answers);
        if answers.is_empty() {
            let word = match query {
                Query::Promised => "promised",
                Query::Owed => "owed",
                Query::Proposed => "proposed",
                _ => content_words::spelling(Query::ALL, query),
            };
            return Some(Hindrance::NothingToPick {
                query: format!("{word}({})", self.words.list(&args)),
            });
        }
        let Some(parameters) = parameters else { return before_picking };
        let each = answers
            .iter()
            .map(|answer| self.first_unmet(conditions(), &[parameters, answer].concat()));
        let each = each.collect::<Option<Vec<_>>>()?;
        each.into_iter().min_by_key(|it| matches!(it, Hindrance::Unmet { .. }))
    }

    /// The first of `conditions` that does not hold, or else one that is a matter of chance. Any that names a
    /// variable which is not among `variables` is left out.
    fn first_unmet<'c>(
        &mut self,
        conditions: impl Iterator<Item = &'c Condition<Words>>,
        variables: &[TaskValue],
    ) -> Option<Hindrance> {
        let mut by_chance = None;
        for condition @ Condition { test, expected } in conditions {
            let Some(args) = test.bind(variables) else { continue };
            if test.word == Test::Chance {
                by_chance = self
                    .words
                    .condition(test.word, &args, *expected)
                    .map(|condition| Hindrance::Chance { condition });
            } else if self.view.holds(test.word, &args) != *expected {
                return self.describe_unmet(condition, variables);
            }
        }
        by_chance
    }

    fn describe_unmet(
        &self,
        Condition { test, expected }: &Condition<Words>,
        variables: &[TaskValue],
    ) -> Option<Hindrance> {
        let args = test.bind(variables)?;
        let found = || {
            let Test::Compare(comparison) = test.word else { return None };
            let (left, _) =
                comparison.split(&args).filter(|_| comparison.left != Measure::Given)?;
            let level = self
                .view
                .measure(comparison.left, &self.view.mind.at.resolve(self.view.me, left)?)?;
            // A variable's level can stand for a word, and so must stay exact.
            let level = if comparison.left == Measure::Var {
                level
            } else {
                (level * 100.0).round() / 100.0
            };
            self.words.measure(Measure::Given, &[TaskValue::Number(level)], (comparison.left, left))
        };
        Some(Hindrance::Unmet {
            condition: self.words.condition(test.word, &args, *expected)?,
            found: found(),
        })
    }

    /// Whether `step` is a task whose aim holds already.
    fn already_so(&mut self, step: &Step<Words>, variables: &[TaskValue]) -> Option<Hindrance> {
        let Step::Task(call) = step else { return None };
        let Ending::Until(Condition { test, expected }) =
            &self.explainer.mind.at.rules.domain.task(call.word)?.ending
        else {
            return None;
        };
        let args = test.bind(&call.bind(variables)?)?;
        let condition = self.words.condition(test.word, &args, *expected)?;
        (self.view.holds(test.word, &args) == *expected)
            .then_some(Hindrance::AlreadySo { condition })
    }
}

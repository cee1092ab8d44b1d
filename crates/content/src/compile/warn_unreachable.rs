//! Warnings about content that loads but cannot work: a goal with no action, a tool that no one makes, or
//! a place with no route.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::spelling::same;
use townsfolk_core::{Concept, DeedId, PlaceId};
use townsfolk_mind::{Goal, TaskValue, Test, Verb, Words};
use townsfolk_planner::{Ending, Step, TaskId, Term};

use crate::CompiledContent;
use crate::compile::checker::Checker;
use crate::compile::places::Geography;
use crate::schema::Text;

/// Everything that pursuing a goal could lead to, by any of its methods.
#[derive(Default)]
struct GoalOutcomes {
    acts: bool,
    deeds: BTreeSet<DeedId>,
    /// The kinds that must be got, and the kinds of place that must be got to.
    things: BTreeSet<Concept>,
    places: BTreeSet<Concept>,
}

/// An argument that is known from the content alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ConstantArgument {
    Kind(Concept),
    Deed(DeedId),
}

/// The most tasks that are looked into for all the warnings together.
const MOST_TASKS: usize = 500_000;

struct ReachChecker<'a> {
    definitions: &'a CompiledContent,
    tasks_left: usize,
}

/// `peopled` are the archetypes that anyone has.
pub(crate) fn warn(
    check: &mut Checker<'_>,
    definitions: &CompiledContent,
    geography: &Geography<'_>,
    peopled: BTreeSet<usize>,
) {
    let mut checker = ReachChecker { definitions, tasks_left: MOST_TASKS };
    checker.archetypes(check, peopled);
    checker.needs_and_roles(check);
    checker.routes(check, geography);
}

impl ReachChecker<'_> {
    fn archetypes(&mut self, check: &mut Checker<'_>, peopled: BTreeSet<usize>) {
        let CompiledContent { catalog, rules, population_plan, layouts, .. } = self.definitions;
        let written = check.section("archetype", usize::MAX, |file| &file.archetype);
        let goals_by_archetype = Vec::from_iter(rules.archetypes.iter().map(|archetype| {
            let routine = archetype.routine.slots.iter().map(|slot| &slot.goal);
            let goals = routine
                .chain(&archetype.pastime)
                .chain(archetype.reactions.iter().map(|it| &it.goal));
            Vec::from_iter(goals.map(|goal| (goal, self.reach(goal))))
        }));
        let products = |number: usize| {
            let deeds = goals_by_archetype[number]
                .iter()
                .flat_map(|(_, reach)| &reach.deeds)
                .chain(&rules.archetypes[number].knows);
            deeds
                .filter_map(|deed| catalog.deed(*deed))
                .flat_map(|deed| &deed.makes)
                .map(|(kind, _)| *kind)
        };
        let stock = population_plan
            .things
            .iter()
            .map(|thing| thing.spec.kind)
            .chain(rules.judgements.values().filter_map(|it| it.leaves))
            .chain(peopled.into_iter().flat_map(products));
        let with_wider = |kinds: &mut dyn Iterator<Item = Concept>| {
            BTreeSet::from_iter(kinds.flat_map(|kind| catalog.concepts.lineage(kind)))
        };
        let stock = with_wider(&mut { stock });
        let places = with_wider(
            &mut layouts.iter().flat_map(|layout| layout.places()).map(|place| place.kind),
        );
        let key = |kind: Concept| catalog.concepts.get(kind).map_or("", |def| &def.key);

        for (number, entry) in written.entries.iter().enumerate() {
            let (def, own, mut reported) =
                (entry.def, with_wider(&mut products(number)), BTreeSet::new());
            if let Some((name, kind)) = def
                .works_at
                .as_ref()
                .zip(rules.archetypes[number].works_at)
                .filter(|(_, kind)| !places.contains(kind))
            {
                check.warn(
                    name,
                    format!("no place is of the kind `{}`, so they will work at home", key(kind)),
                );
            }
            for (goal, reach) in &goals_by_archetype[number] {
                let task = rules.domain.task(goal.task).map_or("", |task| &task.name);
                let mut texts = def
                    .routine
                    .iter()
                    .map(|slot| &slot.goal)
                    .chain(&def.pastime)
                    .chain(def.reactions.values());
                let text = texts
                    .find(|text| {
                        text.get_ref().split('(').next().is_some_and(|name| same(name, task))
                    })
                    .unwrap_or(entry.key);
                if !reach.acts && self.tasks_left > 0 {
                    check.warn(text, format!("the goal `{task}` leads to no action"));
                }
                let deeds = || reach.deeds.iter().filter_map(|deed| catalog.deed(*deed));
                let needed = deeds()
                    .flat_map(|deed| deed.needs())
                    .map(|(kind, _)| kind)
                    .chain(reach.things.iter().copied());
                for kind in needed
                    .filter(|kind| {
                        !stock.contains(kind) && !own.contains(kind) && reported.insert(*kind)
                    })
                    .collect::<Vec<_>>()
                {
                    check.warn(text, format!("the goal `{task}` needs a thing of the kind `{}`, and no one has one or makes one", key(kind)));
                }
                for kind in deeds()
                    .filter_map(|deed| deed.at)
                    .chain(reach.places.iter().copied())
                    .filter(|kind| !places.contains(kind) && reported.insert(*kind))
                {
                    check.warn(
                        text,
                        format!(
                            "the goal `{task}` needs a place of the kind `{}`, and there is none",
                            key(kind)
                        ),
                    );
                }
            }
        }
    }

    fn needs_and_roles(&mut self, check: &mut Checker<'_>) {
        let rules = &self.definitions.rules;
        let written = check.section("need", usize::MAX, |file| &file.need);
        for ((number, need), entry) in (0..).zip(&rules.affect.needs).zip(&written.entries) {
            let Some(conduct) = rules.means.get(usize::from(need.means.0)) else { continue };
            let reach = self.walk(conduct.call.word, constant_arguments(&conduct.call.args, &[]));
            let mut effects = reach
                .deeds
                .iter()
                .filter_map(|deed| rules.affect.satisfactions.get(deed))
                .flatten();
            if !effects.any(|(met, amount)| met.0 == number && *amount > 0.0) && self.tasks_left > 0
            {
                check.warn(
                    &entry.def.goal,
                    format!(
                        "the goal `{}` leads to no deed that `satisfies` the need `{}`",
                        entry.def.goal, need.key
                    ),
                );
            }
        }
        for role in check
            .section("role", usize::MAX, |file| &file.role)
            .entries
            .iter()
            .map(|entry| entry.def)
        {
            let is_served = |goal: &Text| {
                role.action.values().any(|action| same(action.goal.get_ref(), goal.get_ref()))
            };
            for (goal, _) in role.goal.iter().filter(|(goal, def)| {
                def.against.is_none() && def.favours.is_none() && !is_served(goal)
            }) {
                check.warn(goal, format!("no action is for the goal `{goal}`"));
            }
        }
    }

    /// Warns of each place that no route joins to its settlement's largest network of places.
    fn routes(&self, check: &mut Checker<'_>, geography: &Geography<'_>) {
        let mut links = BTreeMap::<PlaceId, Vec<PlaceId>>::new();
        for (place, _) in geography.written() {
            let routes = &geography.layouts[place.settlement().index()][place.index()].routes;
            links.insert(
                place,
                routes.iter().map(|(to, _)| PlaceId::new(place.settlement(), *to)).collect(),
            );
        }
        for (one, other) in
            geography.roads.iter().flat_map(|(one, other, _)| [(*one, *other), (*other, *one)])
        {
            links.entry(one).or_default().push(other);
        }
        let (mut networks, mut sizes) = (BTreeMap::new(), BTreeMap::new());
        for (first, _) in geography.written() {
            let mut frontier = vec![first];
            while let Some(place) = frontier.pop() {
                if let Some(next) = links.remove(&place) {
                    networks.insert(place, first);
                    *sizes.entry((place.settlement(), first)).or_insert(0) += 1;
                    frontier.extend(next);
                }
            }
        }
        let mut largest = BTreeMap::new();
        for ((settlement, network), size) in sizes {
            let best = largest.entry(settlement).or_insert((network, size));
            *best = if size > best.1 { (network, size) } else { *best };
        }
        for (place, key) in geography
            .written()
            .filter(|(place, _)| networks[place] != largest[&place.settlement()].0)
        {
            let network = largest[&place.settlement()].0;
            let from = &geography.layouts[network.settlement().index()][network.index()].key;
            check.warn(key, format!("no route reaches `{key}` from `{from}`"));
        }
    }

    fn reach(&mut self, goal: &Goal) -> GoalOutcomes {
        self.walk(goal.task, goal.args.iter().copied().map(constant).collect())
    }

    /// Follows every method, whatever its conditions.
    fn walk(&mut self, task: TaskId, args: Vec<Option<ConstantArgument>>) -> GoalOutcomes {
        let (mut reach, mut seen, mut frontier) =
            (GoalOutcomes::default(), BTreeSet::new(), vec![(task.0, args)]);
        while let Some((task, args)) = frontier.pop().filter(|_| self.tasks_left > 0) {
            self.tasks_left -= 1;
            let Some(task) = self
                .definitions
                .rules
                .domain
                .task(TaskId(task))
                .filter(|_| seen.insert((task, args.clone())))
            else {
                continue;
            };
            if let Ending::Until(condition) = &task.ending
                && condition.expected
                && let [Some(ConstantArgument::Kind(kind))] =
                    constant_arguments(&condition.test.args, &args)[..]
            {
                reach.things.extend((condition.test.word == Test::Holds).then_some(kind));
                reach.places.extend((condition.test.word == Test::AtA).then_some(kind));
            }
            for step in task.methods.iter().flat_map(|method| &method.steps) {
                reach.add_step(step, &args, &mut frontier);
            }
        }
        reach
    }
}

impl GoalOutcomes {
    fn add_step(
        &mut self,
        step: &Step<Words>,
        args: &[Option<ConstantArgument>],
        subtasks: &mut Vec<(u16, Vec<Option<ConstantArgument>>)>,
    ) {
        let (terms, is_sought) = match step {
            Step::Task(call) => {
                return subtasks.push((call.word.0, constant_arguments(&call.args, args)));
            }
            Step::Act(call) if call.word != Verb::GiveUp => (&call.args, false),
            Step::Achieve(call) => (&call.args, true),
            _ => return,
        };
        self.acts = true;
        for constant in constant_arguments(terms, args).into_iter().flatten() {
            match constant {
                ConstantArgument::Deed(deed) => _ = self.deeds.insert(deed),
                ConstantArgument::Kind(kind) => self.things.extend(is_sought.then_some(kind)),
            }
        }
    }
}

fn constant(value: TaskValue) -> Option<ConstantArgument> {
    match value {
        TaskValue::Kind(kind) => Some(ConstantArgument::Kind(kind)),
        TaskValue::Deed(deed) => Some(ConstantArgument::Deed(deed)),
        _ => None,
    }
}

fn constant_arguments(
    terms: &[Term<TaskValue>],
    variables: &[Option<ConstantArgument>],
) -> Vec<Option<ConstantArgument>> {
    let value = |term: &Term<TaskValue>| match term {
        Term::Constant(value) => constant(*value),
        Term::Variable(number) => *variables.get(usize::from(*number))?,
    };
    terms.iter().map(value).collect()
}

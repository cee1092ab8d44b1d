//! Warnings: content that loads, and cannot do what it sets out to.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::spelling::same;
use townsfolk_core::{Concept, DeedId, PlaceId};
use townsfolk_mind::{Goal, Test, Value, Verb, Words};
use townsfolk_planner::{Ending, Step, TaskId, Term};

use crate::Definitions;
use crate::checker::Checker;
use crate::geography::Geography;
use crate::schema::Text;

/// All that setting about some goals could come to.
#[derive(Default)]
struct Reach {
    acts: bool,
    deeds: BTreeSet<DeedId>,
    /// The kinds that must be got, and the kinds of place that must be got to.
    things: BTreeSet<Concept>,
    places: BTreeSet<Concept>,
}

/// An argument that is known from the content alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Kind(Concept),
    Deed(DeedId),
}

/// The most tasks that are looked into for all the warnings together.
const EFFORT: usize = 500_000;

struct Adviser<'a> {
    all: &'a Definitions,
    effort: usize,
}

/// `peopled` are the archetypes that anyone has.
pub(crate) fn advise(
    check: &mut Checker<'_>,
    all: &Definitions,
    geography: &Geography<'_>,
    peopled: BTreeSet<usize>,
) {
    let mut adviser = Adviser { all, effort: EFFORT };
    adviser.trades(check, peopled);
    adviser.needs_and_roles(check);
    adviser.routes(check, geography);
}

impl Adviser<'_> {
    fn trades(&mut self, check: &mut Checker<'_>, peopled: BTreeSet<usize>) {
        let Definitions { catalog, rules, founding, layouts, .. } = self.all;
        let written = check.section("archetype", usize::MAX, |file| &file.archetype);
        let lives = Vec::from_iter(rules.archetypes.iter().map(|archetype| {
            let routine = archetype.routine.slots.iter().map(|slot| &slot.goal);
            let goals = routine
                .chain(&archetype.pastime)
                .chain(archetype.reactions.iter().map(|it| &it.goal));
            Vec::from_iter(goals.map(|goal| (goal, self.reach(goal))))
        }));
        let products = |number: usize| {
            let deeds = lives[number]
                .iter()
                .flat_map(|(_, reach)| &reach.deeds)
                .chain(&rules.archetypes[number].knows);
            deeds
                .filter_map(|deed| catalog.deed(*deed))
                .flat_map(|deed| &deed.makes)
                .map(|(kind, _)| *kind)
        };
        let stock = founding
            .things
            .iter()
            .map(|thing| thing.spec.kind)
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
            let (def, own, mut said) =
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
            for (goal, reach) in &lives[number] {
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
                if !reach.acts && self.effort > 0 {
                    check.warn(text, format!("the goal `{task}` leads to no action"));
                }
                let deeds = || reach.deeds.iter().filter_map(|deed| catalog.deed(*deed));
                let needed = deeds()
                    .flat_map(|deed| deed.needs())
                    .map(|(kind, _)| kind)
                    .chain(reach.things.iter().copied());
                for kind in needed
                    .filter(|kind| {
                        !stock.contains(kind) && !own.contains(kind) && said.insert(*kind)
                    })
                    .collect::<Vec<_>>()
                {
                    check.warn(text, format!("the goal `{task}` needs a thing of the kind `{}`, and no one has one or makes one", key(kind)));
                }
                for kind in deeds()
                    .filter_map(|deed| deed.at)
                    .chain(reach.places.iter().copied())
                    .filter(|kind| !places.contains(kind) && said.insert(*kind))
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
        let rules = &self.all.rules;
        let written = check.section("need", usize::MAX, |file| &file.need);
        for ((number, need), entry) in (0..).zip(&rules.nature.needs).zip(&written.entries) {
            let Some(conduct) = rules.conducts.get(usize::from(need.means.0)) else { continue };
            let reach = self.walk(conduct.call.word, bound(&conduct.call.args, &[]));
            let mut effects = reach
                .deeds
                .iter()
                .filter_map(|deed| rules.nature.satisfactions.get(deed))
                .flatten();
            if !effects.any(|(met, amount)| met.0 == number && *amount > 0.0) && self.effort > 0 {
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

    /// Each settlement's largest network of routes is taken for the one that was meant.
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
        let mut chief = BTreeMap::new();
        for ((settlement, network), size) in sizes {
            let best = chief.entry(settlement).or_insert((network, size));
            *best = if size > best.1 { (network, size) } else { *best };
        }
        for (place, key) in
            geography.written().filter(|(place, _)| networks[place] != chief[&place.settlement()].0)
        {
            let network = chief[&place.settlement()].0;
            let from = &geography.layouts[network.settlement().index()][network.index()].key;
            check.warn(key, format!("no route reaches `{key}` from `{from}`"));
        }
    }

    fn reach(&mut self, goal: &Goal) -> Reach {
        self.walk(goal.task, goal.args.iter().copied().map(known).collect())
    }

    /// Follows every method, whatever its conditions.
    fn walk(&mut self, task: TaskId, args: Vec<Option<Known>>) -> Reach {
        let (mut reach, mut seen, mut frontier) =
            (Reach::default(), BTreeSet::new(), vec![(task.0, args)]);
        while let Some((task, args)) = frontier.pop().filter(|_| self.effort > 0) {
            self.effort -= 1;
            let Some(task) = self
                .all
                .rules
                .domain
                .task(TaskId(task))
                .filter(|_| seen.insert((task, args.clone())))
            else {
                continue;
            };
            if let Ending::Until(condition) = &task.ending
                && condition.expected
                && let [Some(Known::Kind(kind))] = bound(&condition.test.args, &args)[..]
            {
                reach.things.extend((condition.test.word == Test::Holds).then_some(kind));
                reach.places.extend((condition.test.word == Test::AtA).then_some(kind));
            }
            for step in task.methods.iter().flat_map(|method| &method.steps) {
                reach.take_in(step, &args, &mut frontier);
            }
        }
        reach
    }
}

impl Reach {
    fn take_in(
        &mut self,
        step: &Step<Words>,
        args: &[Option<Known>],
        subtasks: &mut Vec<(u16, Vec<Option<Known>>)>,
    ) {
        let (terms, is_sought) = match step {
            Step::Task(call) => return subtasks.push((call.word.0, bound(&call.args, args))),
            Step::Act(call) if call.word != Verb::GiveUp => (&call.args, false),
            Step::Achieve(call) => (&call.args, true),
            _ => return,
        };
        self.acts = true;
        for known in bound(terms, args).into_iter().flatten() {
            match known {
                Known::Deed(deed) => _ = self.deeds.insert(deed),
                Known::Kind(kind) => self.things.extend(is_sought.then_some(kind)),
            }
        }
    }
}

fn known(value: Value) -> Option<Known> {
    match value {
        Value::Kind(kind) => Some(Known::Kind(kind)),
        Value::Deed(deed) => Some(Known::Deed(deed)),
        _ => None,
    }
}

fn bound(terms: &[Term<Value>], variables: &[Option<Known>]) -> Vec<Option<Known>> {
    let value = |term: &Term<Value>| match term {
        Term::Constant(value) => known(*value),
        Term::Variable(number) => *variables.get(usize::from(*number))?,
    };
    terms.iter().map(value).collect()
}

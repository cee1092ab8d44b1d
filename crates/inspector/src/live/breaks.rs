//! What makes a run pause by itself.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use townsfolk::{Concept, EventId, Part, World};
use townsfolk_narrate::spaced;

/// People, kinds and goals are given by their keys, so a break also holds in a replay, or in a world that has been loaded.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "on", rename_all = "snake_case")]
pub(super) enum Break {
    /// An event happens: of this kind or of any, and with this person in it or anyone.
    Event { kind: Option<String>, person: Option<String> },
    /// A person turns to this task, as their goal or as a step towards it, or else to any other goal than they had.
    Goal { person: String, goal: Option<String> },
}

/// Some breaks, with how things stood when they were last checked.
#[derive(Debug)]
pub(super) struct Breaks {
    pub(super) list: Vec<Break>,
    next_event: EventId,
    /// For each break, the goal or the task of it that the person was last at.
    goals: Vec<Option<String>>,
}

impl Breaks {
    /// The most that can be set.
    const MOST: usize = 32;

    pub(super) fn none() -> Self {
        Self { list: Vec::new(), next_event: EventId(0), goals: Vec::new() }
    }

    /// Refuses a list that is too long, or that has a break which nothing could hit.
    pub(super) fn vet(list: &[Break], world: &World) -> Result<(), String> {
        if list.len() > Self::MOST {
            return Err(format!("there can be at most {} breaks", Self::MOST));
        }
        let is_event =
            |key| world.find_concept(key).is_some_and(|it| world.is_a(it, Concept::EVENT));
        list.iter().try_for_each(|it| match it {
            Break::Event { kind: Some(kind), .. } if !is_event(kind) => {
                Err(format!("there is no kind of event `{kind}`"))
            }
            Break::Goal { goal: Some(goal), .. } if world.tasks().all(|(task, _)| task != goal) => {
                Err(format!("there is no task `{goal}`"))
            }
            _ => Ok(()),
        })
    }

    /// Breaks that are hit by what happens in `world` from now on.
    pub(super) fn new(list: Vec<Break>, world: &World) -> Self {
        let goals = list.iter().map(|it| it.goal_in(world).flatten().map(str::to_owned)).collect();
        Self { list, next_event: world.next_event(), goals }
    }

    /// What has hit a break since the last check, if anything has.
    pub(super) fn check(&mut self, world: &World) -> Option<Value> {
        let events =
            std::mem::replace(&mut self.next_event, world.next_event()).0..world.next_event().0;
        let mut hits = Vec::new();
        for (it, last) in self.list.iter().zip(&mut self.goals) {
            match it {
                Break::Event { kind, person } => hits.extend(events.clone().find_map(|event| {
                    let parts = world.event(EventId(event)).ok()?;
                    let part = parts
                        .iter()
                        .find(|part| fits(world, part, kind.as_deref(), person.as_deref()))?;
                    let person = part.doer.or(part.victim).and_then(|npc| world.entity_key(npc));
                    Some(json!({ "text": world.say_part(part), "person": person, "rumour": event }))
                })),
                Break::Goal { person, .. } => {
                    let Some(goal) = it.goal_in(world).filter(|goal| last.as_deref() != *goal)
                    else {
                        continue;
                    };
                    *last = goal.map(str::to_owned);
                    let name = world
                        .find_npc(person)
                        .and_then(|npc| world.entity_name(npc))
                        .unwrap_or(person);
                    hits.extend(goal.map(|goal| json!({ "text": format!("{name} has turned to “{}”.", spaced(goal)), "person": person })));
                }
            }
        }
        hits.into_iter().next()
    }
}

impl Break {
    /// Their goal, or the task that this break names if they are at it. The outer `None` is for when they are between goals.
    fn goal_in<'a>(&self, world: &'a World) -> Option<Option<&'a str>> {
        let Self::Goal { person, goal: wanted } = self else { return None };
        let mut tasks = world.tasks_under_way(world.find_npc(person)?).peekable();
        tasks.peek()?;
        Some(tasks.find(|task| wanted.as_ref().is_none_or(|wanted| wanted == task)))
    }
}

fn fits(world: &World, part: &Part, kind: Option<&str>, person: Option<&str>) -> bool {
    let is_party = |key| {
        part.doer
            .into_iter()
            .chain(part.victim)
            .any(|npc| world.entity_key(npc).as_deref() == Some(key))
    };
    kind.is_none_or(|key| world.find_concept(key).is_some_and(|kind| world.is_a(part.kind, kind)))
        && person.is_none_or(is_party)
}

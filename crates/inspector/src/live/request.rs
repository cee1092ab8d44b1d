//! What the page can ask of a running game.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use townsfolk::{EventId, NpcId, SettlementId, World};
use townsfolk_narrate::{Narrator, WhyNotError};

use super::breaks::Break;
use super::edit::Edit;
use crate::draft::{Draft, Result, ViewError};
use crate::journal::Journal;
use crate::views::{self, choices, chronicle, family, map, memory, person, rumours, ties};

#[derive(Debug, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum Request {
    View(Query),
    /// The people of some settlements, from this one on.
    Directory {
        from: u16,
    },
    Pause,
    Resume,
    Step,
    RunFor {
        millis: u32,
    },
    SetBreaks {
        breaks: Vec<Break>,
    },
    Record,
    Edit {
        person: String,
        edit: Edit,
    },
}

/// A request, with where its answer goes. That is closed if the page has given up waiting.
pub(super) type Asked = (Request, oneshot::Sender<Value>);

/// One view of one person.
#[derive(Debug, Deserialize)]
pub(super) struct Query {
    /// Their key. By default it is the first person in the world.
    person: Option<String>,
    pub(super) tab: Tab,
    /// A time in the recording, in milliseconds. By default it is the present.
    pub(super) time: Option<u64>,
    /// If the recording is being played up to that time, from when. It stops at a break that is hit after that.
    pub(super) played_from: Option<u64>,
    rumour: Option<u32>,
    /// What to ask "why not?" of, and its arguments if it is an exchange.
    not: Option<String>,
    #[serde(default)]
    with: Vec<String>,
    /// Whether the chronicle is the whole settlement's.
    #[serde(default)]
    of_everyone: bool,
}

/// A tab of the page, or something that several tabs need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tab {
    Why,
    Day,
    Memory,
    Ties,
    Rumours,
    Family,
    Chronicle,
    Edit,
    Breaks,
    Speed,
    Map,
    Choices,
}

/// How many settlements one page of the directory has, and how many people one piece of it.
const SETTLEMENTS: usize = 100;
const ROWS: usize = 50;

impl Query {
    pub(super) fn person(&self, world: &World) -> Result<NpcId> {
        let first =
            || world.npcs().chain(world.players()).chain(world.animals()).next().map(|npc| npc.id);
        match &self.person {
            Some(key) => find(world, key),
            None => {
                first().ok_or_else(|| ViewError::Failed("no one lives in this world".to_owned()))
            }
        }
    }

    pub(super) fn needs_journal(&self) -> bool {
        self.tab == Tab::Day
    }

    /// Lists the work of answering. `journal` is that of `npc`, who is this query's person.
    pub(super) fn draft(self, world: &World, npc: NpcId, journal: Option<&Journal>) -> Draft {
        let settlement = views::settlement_of(world, npc);
        let (cast, mut draft) = (views::cast(world, settlement, npc), Draft::new());
        draft.json = json!({ "now": world.now().as_millis(), "settlement": settlement.0 });
        if !matches!(self.tab, Tab::Map | Tab::Choices) {
            draft.set("who", move |world| person::identity(world, npc));
            draft.set("doing", move |world| person::doing(world, npc));
            draft.list("dots", cast.clone(), |world, npc| person::dot(world, npc).map(Some));
        }
        match self.tab {
            Tab::Why => {
                draft.set("why", move |world| person::reasons(world, npc));
                if let Some(name) = self.not {
                    draft.set("why_not", move |world| why_not(world, npc, &name, &self.with));
                }
            }
            Tab::Day => draft.json["day"] = journal.map(Journal::view).into(),
            Tab::Memory => memory::add(&mut draft, npc),
            Tab::Ties => ties::add(&mut draft, npc, cast),
            Tab::Rumours => {
                add_rumours(&mut draft, npc, settlement, cast, self.rumour.map(EventId))
            }
            Tab::Family => draft.set("family", move |world| family::view(world, npc)),
            Tab::Chronicle => {
                chronicle::add(&mut draft, settlement, (!self.of_everyone).then_some(npc))
            }
            Tab::Map => map::add(&mut draft, settlement, cast),
            Tab::Choices => choices::add(&mut draft, npc, settlement, cast),
            Tab::Edit | Tab::Breaks | Tab::Speed => {}
        }
        draft
    }
}

/// The person or the animal with this `key`, living or dead.
pub(super) fn find(world: &World, key: &str) -> Result<NpcId> {
    world
        .find_anyone(key)
        .ok_or_else(|| ViewError::Gone(format!("there is no one called `{key}` at this time")))
}

pub(super) fn directory(world: &World, from: u16) -> Draft {
    let (mut draft, mut rest) = (Draft::new(), world.settlements().skip(from.into()));
    draft.json["people"] = json!([]);
    for settlement in rest.by_ref().take(SETTLEMENTS) {
        draft.then(move |world, draft| {
            let everyone = Vec::from_iter(world.everyone_in(settlement));
            let rows =
                move |world: &World, npcs: Vec<NpcId>| person::directory(world, settlement, &npcs);
            draft.list("people", everyone.chunks(ROWS).map(<[_]>::to_vec), rows);
            Ok(())
        });
    }
    draft.json["next"] = rest.next().map(|settlement| settlement.0).into();
    draft
}

/// Adds the list of rumours, and who has heard the `chosen` one. By default that is the newest that `npc` knows of.
fn add_rumours(
    draft: &mut Draft,
    npc: NpcId,
    settlement: SettlementId,
    cast: Vec<NpcId>,
    chosen: Option<EventId>,
) {
    draft.then(move |world, draft| {
        let everyone = world.everyone_in(settlement).count();
        draft.json["crowd"] = (everyone > views::PEOPLE).then_some(everyone).into();
        let mut listed = rumours::listed(world, settlement)?;
        let known = listed
            .iter()
            .rev()
            .find(|event| world.hearings(npc, **event).is_ok_and(|it| !it.is_empty()));
        let Some(event) = chosen.or(known.or(listed.last()).copied()) else { return Ok(()) };
        listed.insert(event);
        draft.json["rumour"] = event.0.into();
        draft.list(
            "rumours",
            listed.into_iter().map(|event| (event, cast.clone())),
            |world, (event, cast)| rumours::rumour(world, event, &cast),
        );
        draft.list("hearers", cast, move |world, npc| rumours::hearer(world, npc, event));
        draft.set("quote", move |world| rumours::quote(world, npc, event));
        Ok(())
    });
}

fn why_not(world: &World, npc: NpcId, name: &str, arguments: &[String]) -> Result<Value> {
    match Narrator::new(world, npc)?.why_not(
        npc,
        name,
        &Vec::from_iter(arguments.iter().map(String::as_str)),
    ) {
        Ok(objections) => Ok(json!({ "objections": objections })),
        Err(WhyNotError::Stale(error)) => Err(error.into()),
        Err(error) => Ok(json!({ "error": error.to_string() })),
    }
}

/// An answer that says only why there is no other.
pub(super) fn failure(why: impl std::fmt::Display) -> Value {
    json!({ "error": why.to_string() })
}

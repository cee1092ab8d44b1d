//! `[[event]]`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::spelling::fold;
use townsfolk_core::{Concept, GameTime, NpcId, Part, Subject};

use crate::EventPlan;
use crate::compile::checker::Checker;
use crate::compile::people::PeopleAndThings;
use crate::definitions::EventKey;
use crate::schema::{EventToml, Text};
use crate::suggest::unknown;

/// The events, oldest first, and the key of each.
pub(crate) fn compile(
    check: &mut Checker<'_>,
    cast: &PeopleAndThings<'_>,
) -> (Vec<EventPlan>, Vec<EventKey>) {
    let (files, mut ids, mut events) = (check.files, BTreeSet::new(), Vec::new());
    for def in files.iter().flat_map(|file| &file.event) {
        if let Some(id) = def.id.as_ref().filter(|id| !ids.insert(fold(id.get_ref()))) {
            check.report(id, format!("another event has the `id` `{id}`; give this one its own"));
        }
        events.extend(event(check, cast, def).map(|event| (def, event)));
    }
    events.sort_by_key(|(_, (plan, _))| Reverse(plan.ago));
    let mut deaths = BTreeMap::<NpcId, GameTime>::new();
    for (def, (plan, _)) in &events {
        for (name, who, dies) in
            [(&def.by, plan.part.doer, false), (&def.to, plan.part.victim, plan.fatal)]
        {
            let Some((name, death)) = name.as_ref().zip(who.and_then(|who| deaths.get(&who)))
            else {
                continue;
            };
            if dies {
                check.report(
                    name,
                    format!("another event has killed `{name}` already; keep one of the two"),
                );
            } else if *death > plan.ago {
                check.report(
                    name,
                    format!("`{name}` died {death} ago; give this event an `ago` of at least that"),
                );
            }
        }
        if let Some(victim) = plan.part.victim.filter(|_| plan.fatal) {
            deaths.entry(victim).or_insert(plan.ago);
        }
    }
    events.into_iter().map(|(_, event)| event).unzip()
}

fn event(
    check: &mut Checker<'_>,
    cast: &PeopleAndThings<'_>,
    def: &EventToml,
) -> Option<(EventPlan, EventKey)> {
    let (context, concepts) = (&cast.context, &cast.context.catalog.concepts);
    let (kind, ago) = (event_kind(check, cast, &def.kind), check.time(&def.ago));
    let [doer, victim] = [&def.by, &def.to].map(|name| cast.npc(check, name.as_ref()?));
    let place = def.at.as_ref().and_then(|name| context.geography.find(check, name));
    let thing = def.thing.as_ref().and_then(|name| cast.thing_plan(check, name));
    let object = def.object.as_ref().and_then(|name| context.catalog_keys.find(check, name));
    let known_to = def.known_to.iter().filter_map(|name| knower(check, cast, name)).collect();
    if let Some(object) = def.object.as_ref().filter(|_| def.thing.is_some()) {
        check.report(object, "a `thing` has its own kind; leave out `object`");
    }
    if def.by.is_none() && def.to.is_none() && def.known_to.is_empty() {
        check
            .report(&def.kind, "no one would know of this event; give it `by`, `to` or `known_to`");
    }
    let mut part = Part::new(kind?, GameTime::ZERO);
    (part.doer, part.victim, part.place, part.payload) = (doer, victim, place, def.payload);
    (part.thing, part.object) = (thing.map(|it| it.id), thing.map(|it| it.spec.kind).or(object));

    let person = |who: Option<NpcId>| Some(cast.people.entries[who?.slot()].key());
    let place =
        place.and_then(|it| context.geography.layouts[it.settlement().index()].get(it.index()));
    let key = EventKey {
        id: def.id.as_ref().map(|id| id.get_ref().clone()),
        names: [
            concepts.get(part.kind).map(|def| def.key.clone()),
            person(doer),
            person(victim),
            place.map(|def| def.key.clone()),
        ],
        ago: ago?,
    };
    let plan = EventPlan {
        name: key.name(),
        part,
        ago: key.ago,
        known_to,
        masked: def.masked,
        permanent: def.permanent,
        secret: def.secret,
        fatal: context.rules.is_fatal(part.kind),
    };
    Some((plan, key))
}

fn event_kind(check: &mut Checker<'_>, cast: &PeopleAndThings<'_>, name: &Text) -> Option<Concept> {
    let kind = cast.context.catalog_keys.find(check, name)?;
    let is_event = cast.context.catalog.concepts.is_a(kind, Concept::EVENT);
    let mistake = || format!("`{name}` is not a kind of event; give it `is_a = \"event\"`");
    check.accept(name, is_event.then_some(kind).ok_or_else(mistake))
}

/// The person or group that `name` refers to.
fn knower(check: &mut Checker<'_>, cast: &PeopleAndThings<'_>, name: &Text) -> Option<Subject> {
    match cast.find_group(name.get_ref()) {
        Some(group) if cast.people.position(name.get_ref()).is_none() => Some(group.into()),
        _ if cast.is_person(name.get_ref()) => cast.npc(check, name).map(Subject::from),
        _ => {
            let known = cast.people.keys().chain(cast.group_keys.iter().map(String::as_str));
            check.accept(name, Err(unknown("person or group", name.get_ref(), known)))
        }
    }
}

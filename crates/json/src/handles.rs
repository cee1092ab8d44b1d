//! Handles, keys and times: the values that are one number or one string.

use serde_json::{Value as Json, json};
use townsfolk::*;

use crate::convert::{Fields, FromJson, ToJson, unexpected, whole};
use crate::error::Result;
use crate::{CallError, Shape};

fn entity() -> Shape {
    Shape::named("Entity", || Shape::Integer)
}

/// An entity as an argument, which can also be its key.
fn entity_or_key() -> Shape {
    Shape::named("EntityOrKey", || entity().or(Shape::Text))
}

fn settlement_holder(settlement: Shape) -> Shape {
    Shape::Record(vec![("settlement", settlement)])
}

fn var_value() -> Shape {
    Shape::named("VarValue", || Shape::Either(vec![Shape::Bool, Shape::Number, Shape::Text]))
}

fn value() -> Shape {
    Shape::named("Value", || Shape::Number.or(Shape::Text))
}

written! { |it, world|
    Subject: entity() => it.to_bits();
    NpcId: entity() => Subject::from(*it).to_bits();
    PlaceId: entity() => Subject::from(*it).to_bits();
    ThingId: entity() => Subject::from(*it).to_bits();
    GroupId: entity() => Subject::from(*it).to_bits();
    EventId: entity() => Subject::from(*it).to_bits();
    Holder: entity() => Subject::from(*it).to_bits();
    Concept: Shape::Text => world.concept_key(*it).unwrap_or_default();
    DeedId: Shape::Text => world.deed_key(*it).unwrap_or_default();
    TieKind: Shape::Text => world.tie_kind_key(*it).unwrap_or_default();
    SettlementId: Shape::Integer => it.index();
    IntentId: Shape::Text => it.to_bits().to_string();
    CommitmentId: Shape::Text => it.to_bits().to_string();
    OrderId: Shape::Integer => it.to_bits();
    ExchangeId: Shape::Integer => it.to_bits();
    PromiseId: Shape::Integer => it.to_bits();
    QuestId: Shape::Integer => it.number();
    GameTime: Shape::named("Millis", || Shape::Integer) => it.as_millis();
    [f32; 2]: <(f32, f32) as ToJson>::shape() => it[..].to_json(world);
    VarHolder: Shape::Either(vec![entity(), settlement_holder(Shape::Integer), Shape::Null]) => match it {
        VarHolder::Settlement(settlement) => json!({ "settlement": settlement.index() }),
        _ => it.subject().to_json(world),
    };
    VarValue: var_value() => match it {
        VarValue::Bool(is) => Json::from(*is),
        VarValue::Number(number) => number.to_json(world),
        VarValue::Word(word) => word.to_json(world),
        _ => Json::Null,
    };
    Value: value() => match it {
        Value::Kind(kind) => kind.to_json(world),
        Value::Deed(deed) => deed.to_json(world),
        Value::Number(number) => number.to_json(world),
        Value::Time(time) => time.to_json(world),
        _ => it.subject().to_json(world),
    };
    Arguments: <[Value]>::shape() => Vec::from_iter(it.iter()).to_json(world);
}

read! { |json, world|
    Subject: entity_or_key().or(Shape::Record(vec![("kind", entity_or_key()), ("number", Shape::Integer)])) => match json {
        Json::Object(_) => {
            let mut fields = Fields::of(json)?;
            let notion = Notion { kind: fields.get("kind", world)?, number: fields.get("number", world)? };
            fields.finish().map(|()| notion.into())?
        }
        _ => handle("entity", json, Some, |key| world.find_entity(key))?,
    };
    // The dead are found only as entities.
    NpcId: entity_or_key() => handle("character", json, Subject::npc, |key| {
        world.find_npc(key).or_else(|| world.find_entity(key)?.npc())
    })?;
    PlaceId: entity_or_key() => handle("place", json, Subject::place, |key| world.find_place(key))?;
    ThingId: entity_or_key() => handle("thing", json, Subject::thing, |key| world.find_thing(key))?;
    GroupId: entity_or_key() => handle("group", json, Subject::group, |key| world.find_group(key))?;
    Concept: entity_or_key() => handle("kind", json, Subject::concept, |key| world.find_concept(key))?;
    Holder: entity_or_key() => handle("character or place", json, Subject::holder, |key| {
        world.find_npc(key).map(Holder::from).or_else(|| world.find_place(key).map(Holder::from))
    })?;
    EventId: entity() => handle("event", json, Subject::event, |_| None)?;
    Property: entity() => handle("property", json, Subject::property, |_| None)?;
    DeedId: Shape::Text => {
        let key = FromJson::from_json(json, world)?;
        world.find_deed(key).ok_or_else(|| CallError::not_found("deed", key))?
    };
    TieKind: Shape::Text => world.tie_kind(FromJson::from_json(json, world)?)?;
    SettlementId: Shape::Integer.or(Shape::Text) => match json.as_str() {
        Some(key) => {
            let place = world.places().find(|place| spelling::same(place.settlement_key, key));
            place.ok_or_else(|| CallError::not_found("settlement", key))?.id.settlement()
        }
        None => SettlementId(FromJson::from_json(json, world)?),
    };
    IntentId: Shape::Text => known("intent", json, IntentId::from_bits(FromJson::from_json(json, world)?))?;
    CommitmentId: Shape::Text => known("commitment", json, CommitmentId::from_bits(FromJson::from_json(json, world)?))?;
    OrderId: Shape::Integer => known("order", json, OrderId::from_bits(FromJson::from_json(json, world)?))?;
    ExchangeId: Shape::Integer => known("exchange", json, ExchangeId::from_bits(FromJson::from_json(json, world)?))?;
    QuestId: Shape::Integer => {
        let number = u64::from_json(json, world)?;
        known("open quest", json, world.quests().map(|quest| quest.id).find(|id| id.number() == number))?
    };
    GameTime: Shape::named("Time", || Shape::Integer.or(Shape::Text)) => match json.as_str() {
        Some(text) => text.parse()?,
        None => GameTime::millis(whole(json).ok_or_else(|| unexpected("a time such as `1h30m`, or whole milliseconds,", json))?),
    };
    Budget: Shape::Integer.or(Shape::Null) => Option::from_json(json, world)?.map_or(Budget::UNLIMITED, Budget::units);
    [f32; 2]: <(f32, f32) as FromJson>::shape() => <(f32, f32)>::from_json(json, world)?.into();
    VarHolder: Shape::Either(vec![entity_or_key(), settlement_holder(<SettlementId as FromJson>::shape()), Shape::Null]) => {
        var_holder(json, world)?
    };
    VarValue: var_value() => match json {
        Json::Bool(is) => VarValue::Bool(*is),
        Json::String(word) => VarValue::Word(word.clone()),
        _ => VarValue::Number(FromJson::from_json(json, world)?),
    };
    Untyped<'j>: value() => Untyped(json);
}

/// The `sort` of entity that `json` is the handle or the key of.
fn handle<T>(
    sort: &str,
    json: &Json,
    narrow: fn(Subject) -> Option<T>,
    find: impl FnOnce(&str) -> Option<T>,
) -> Result<T> {
    if let Some(key) = json.as_str() {
        return find(key).ok_or_else(|| CallError::not_found(sort, key));
    }
    let bits = whole(json).ok_or_else(|| unexpected("a handle or a key", json))?;
    let subject = known(sort, json, Subject::from_bits(bits))?;
    narrow(subject).ok_or_else(|| CallError::invalid(format!("{subject:?} is no {sort}")))
}

fn known<T>(sort: &str, json: &Json, found: Option<T>) -> Result<T> {
    found.ok_or_else(|| CallError::stale(format!("{json} is the handle of no {sort}")))
}

fn var_holder(json: &Json, world: &World) -> Result<VarHolder> {
    if json.is_object() {
        let mut fields = Fields::of(json)?;
        let settlement = fields.get("settlement", world)?;
        return fields.finish().map(|()| VarHolder::Settlement(settlement));
    }
    Ok(match Option::from_json(json, world)? {
        None => VarHolder::World,
        Some(Subject::Npc(npc)) => npc.into(),
        Some(Subject::Place(place)) => place.into(),
        Some(Subject::Thing(thing)) => thing.into(),
        Some(Subject::Event(event)) => event.into(),
        Some(other) => return Err(CallError::invalid(format!("{other:?} cannot have a variable"))),
    })
}

/// An argument of an order or an exchange. Only the type of its parameter says whether a number is a handle.
pub(crate) struct Untyped<'j>(&'j Json);

impl Untyped<'_> {
    /// `given` as values of these `types`, which are as content writes them.
    pub(crate) fn typed(
        given: Option<Vec<Self>>,
        types: &[&str],
        world: &World,
    ) -> Result<Vec<Value>> {
        let given = given.unwrap_or_default();
        if given.len() != types.len() {
            let (types, count) = (types.join(", "), given.len());
            return Err(CallError::invalid(format!("`args` must be ({types}), but has {count}")));
        }
        let typed = given.into_iter().zip(types).map(|(Self(json), sort)| {
            Ok(match *sort {
                "person" => Value::Person(FromJson::from_json(json, world)?),
                "place" => Value::Place(FromJson::from_json(json, world)?),
                "thing" => Value::Thing(FromJson::from_json(json, world)?),
                "kind" => Value::Kind(FromJson::from_json(json, world)?),
                "group" => Value::Group(FromJson::from_json(json, world)?),
                "deed" => Value::Deed(FromJson::from_json(json, world)?),
                "time" => Value::Time(FromJson::from_json(json, world)?),
                "event" => Value::Event(FromJson::from_json(json, world)?),
                _ => Value::Number(FromJson::from_json(json, world)?),
            })
        });
        typed.collect::<Result<_>>().map_err(|error| error.within("args"))
    }
}

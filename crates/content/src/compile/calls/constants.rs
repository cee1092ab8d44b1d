//! Arguments that are written out: keys, numbers, times and text.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use townsfolk_affect::{AffectDefs, NeedId};
use townsfolk_core::VarId;
use townsfolk_core::spelling::{self, fold};
use townsfolk_mind::{ArchetypeId, ConstantDef, TaskValue, ValueType};

use super::CallParser;
use super::syntax::unquote;
use crate::compile::affect::emotion_keys;
use crate::compile::calendar;
use crate::compile::checker::{Section, span};
use crate::compile::places::Geography;
use crate::read::sheets::PersonSource;
use crate::schema;
use crate::suggest::unknown;

/// The tables whose keys can be used as constants, beside those of the catalog.
pub(crate) struct ConstantKeys<'a> {
    pub(crate) geography: &'a Geography<'a>,
    pub(crate) people: &'a Section<'a, PersonSource>,
    pub(crate) things: &'a Section<'a, schema::ThingToml>,
    pub(crate) groups: &'a Section<'a, schema::GroupToml>,
    pub(crate) archetypes: &'a Section<'a, schema::ArchetypeToml>,
    pub(crate) needs: &'a Section<'a, schema::NeedToml>,
    /// The emotions and the traits, which are compiled before the first call is read.
    pub(crate) feelings: OnceCell<AffectDefs>,
}

/// What the calls that have been read so far refer to.
#[derive(Default)]
pub(crate) struct References {
    pub(crate) constants: RefCell<Vec<ConstantDef>>,
    pub(crate) texts: RefCell<Vec<String>>,
    /// The variables that some condition asks about.
    pub(crate) read: RefCell<BTreeSet<VarId>>,
}

impl CallParser<'_> {
    pub(super) fn constant(&self, text: &str, kind: ValueType) -> Result<TaskValue, String> {
        let (keys, feelings) = (self.keys, self.keys.feelings.get_or_init(AffectDefs::default));
        let named = |def| intern(&self.references.constants, def).map(TaskValue::Constant);
        match (kind, &*fold(text)) {
            (ValueType::Kind, _) => self.catalog_keys.concept(text).map(TaskValue::Kind),
            (ValueType::Deed, _) => match self.catalog_keys.deed(text)? {
                deed if self.deed_scopes[deed.index()].is_empty() => Ok(TaskValue::Deed(deed)),
                _ => Err(format!(
                    "the deed `{text}` has parameters, so call it with its arguments, as in `{text}(..)` or `plan_to({text}(..))`"
                )),
            },
            (ValueType::Event, _) if self.catalog_keys.known_concept(text).is_some() => {
                Err(format!(
                    "`{text}` is a kind, and an event is needed here; pick one with `events({text})`"
                ))
            }
            (ValueType::Event, _) => {
                Err(format!("`{text}` is not an event; pick one with `events(kind)`"))
            }
            (ValueType::Tie, _) => self.catalog_keys.tie_kind(text).map(TaskValue::Tie),
            (ValueType::Time, _) => span(text).map(TaskValue::Time),
            (ValueType::Clock, _) => calendar::end_of_hours(text).map(TaskValue::Time),
            (ValueType::Number, _) => number(text).map(TaskValue::Number),
            (ValueType::Text, _) => {
                let name = unquote(text).filter(|name| !name.trim().is_empty());
                let name = name.ok_or_else(|| {
                    format!("a name needs quotation marks, as in `'the New Inn'`, not `{text}`")
                })?;
                intern(&self.references.texts, name.to_owned()).map(TaskValue::Text)
            }
            (ValueType::Place, "home") => Ok(TaskValue::Home),
            (ValueType::Place, "work") => Ok(TaskValue::Work),
            (ValueType::Place, "here") => Ok(TaskValue::Here),
            (ValueType::Place, _) => match keys.geography.place(text) {
                Some(place) => named(ConstantDef::Place(place)),
                None if self.catalog_keys.known_concept(text).is_some() => Err(format!(
                    "`{text}` is a kind, and a place is needed here; pick one with `places({text})`"
                )),
                None => Err(unknown(
                    "place",
                    text,
                    ["home", "work", "here"].into_iter().chain(keys.geography.places.keys()),
                )),
            },
            (ValueType::Person, "me") => Ok(TaskValue::Me),
            (ValueType::Person, _) => {
                named(ConstantDef::Person(keys.people.entries[keys.people.find(text)?].key()))
            }
            (ValueType::Thing, _)
                if keys.things.position(text).is_none()
                    && self.catalog_keys.known_concept(text).is_some() =>
            {
                Err(format!(
                    "`{text}` is a kind, and a thing is needed here; pick one with `in_view({text})` or `carried({text})`"
                ))
            }
            (ValueType::Thing, _) => {
                let entry = &keys.things.entries[keys.things.find(text)?];
                let kind =
                    self.catalog_keys.known_concept(entry.def.kind.get_ref()).unwrap_or_default();
                named(ConstantDef::Thing(entry.key(), kind))
            }
            (ValueType::Group, _) => {
                // A settlement's people are a group too.
                let all = || keys.groups.keys().chain(keys.geography.settlements.keys());
                let found =
                    spelling::find(text, Vec::from_iter(all()).into_iter().map(|key| (key, key)));
                named(ConstantDef::Group(
                    found.ok_or_else(|| unknown("group", text, all()))?.to_owned(),
                ))
            }
            (ValueType::Archetype, _) => {
                keys.archetypes.find(text).map(|it| TaskValue::Archetype(ArchetypeId(it as u16)))
            }
            (ValueType::Need, _) => {
                keys.needs.find(text).map(|it| TaskValue::Need(NeedId(it as u16)))
            }
            (ValueType::Emotion, _) => {
                let found = feelings.find_emotion(text, None).map(TaskValue::Emotion);
                found.ok_or_else(|| unknown("emotion", text, emotion_keys(feelings, None)))
            }
            (ValueType::Trait, _) => {
                let found = feelings.find_trait(text).map(TaskValue::Trait);
                found.ok_or_else(|| {
                    unknown("trait", text, feelings.traits.iter().map(|def| def.key.as_str()))
                })
            }
        }
    }
}

pub(super) fn number(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number"))
}

/// The position of `item` in `list`, to which it is added if it is new.
fn intern<T: PartialEq>(list: &RefCell<Vec<T>>, item: T) -> Result<u16, String> {
    let mut list = list.borrow_mut();
    let position = list.iter().position(|known| *known == item).unwrap_or(list.len());
    let number = position
        .try_into()
        .map_err(|_| format!("calls can name at most {} different keys", u16::MAX))?;
    if position == list.len() {
        list.push(item);
    }
    Ok(number)
}

//! Godot's values as JSON, and back.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde_json::{Number, Value as Json, json};

/// How deep arrays and dictionaries can be nested. This also ends one that contains itself.
const DEPTH: usize = 16;

pub(crate) fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(is) => is.to_variant(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Json::String(text) => text.to_variant(),
        Json::Array(items) => VarArray::from_iter(items.iter().map(to_variant)).to_variant(),
        Json::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            fields
                .iter()
                .for_each(|(name, value)| dictionary.set(&name.to_variant(), &to_variant(value)));
            dictionary.to_variant()
        }
    }
}

pub(crate) fn to_json(value: &Variant) -> Result<Json, String> {
    within(DEPTH, value)
}

fn within(depth: usize, value: &Variant) -> Result<Json, String> {
    let depth = depth.checked_sub(1).ok_or("an argument is nested too deep, or contains itself")?;
    Ok(match value.get_type() {
        VariantType::NIL => Json::Null,
        VariantType::BOOL => value.to::<bool>().into(),
        VariantType::INT => value.to::<i64>().into(),
        VariantType::FLOAT => Number::from_f64(value.to())
            .ok_or_else(|| format!("{value} cannot be an argument"))?
            .into(),
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::VECTOR2 => json!(value.to::<Vector2>().to_array()),
        VariantType::PACKED_BYTE_ARRAY => value.to::<PackedByteArray>().as_slice().into(),
        VariantType::PACKED_INT64_ARRAY => value.to::<PackedInt64Array>().as_slice().into(),
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().as_slice().iter().map(GString::to_string).collect()
        }
        VariantType::ARRAY => value
            .to::<AnyArray>()
            .iter_shared()
            .map(|item| within(depth, &item))
            .collect::<Result<_, _>>()?,
        VariantType::DICTIONARY => {
            let field =
                |(name, value): (Variant, Variant)| Ok((name.to_string(), within(depth, &value)?));
            value.to::<AnyDictionary>().iter_shared().map(field).collect::<Result<_, String>>()?
        }
        // A `TownsfolkCharacter` stands for its character.
        VariantType::OBJECT => {
            let node = value
                .try_to::<Gd<Object>>()
                .map_err(|_| "a node that has been freed cannot be an argument")?;
            let id = node.get("npc_id").try_to::<i64>();
            id.map_err(|_| format!("a {} cannot be an argument", node.get_class()))?.into()
        }
        _ => return Err(format!("{value} cannot be an argument")),
    })
}

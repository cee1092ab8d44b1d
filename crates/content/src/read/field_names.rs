//! Reading the names of tables and fields in any letter case, so that `[Person.tam]` is `[person.tam]`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use townsfolk_core::spelling::fold;

use crate::key::clash;
use crate::read::source::Diagnostic;

/// Respells each field in `tree` as the schema of `T` has it. Returns a fault for each key that is only
/// another spelling of one before it in its table, and drops that key.
pub(crate) fn respell<T: JsonSchema>(tree: &mut DeTable<'_>) -> Vec<Diagnostic> {
    let mut clashes = Vec::new();
    // Making the schema takes longer than reading most files.
    if tree.iter().any(|(key, value)| has_odd_spelling(key.get_ref(), value.get_ref())) {
        let schema = schemars::schema_for!(T);
        let root = schema.as_value();
        respell_table(tree, &[root], root, &mut clashes);
    }
    clashes
}

fn has_odd_spelling(key: &str, value: &DeValue<'_>) -> bool {
    fold(key) != key
        || match value {
            DeValue::Table(table) => {
                table.iter().any(|(key, value)| has_odd_spelling(key.get_ref(), value.get_ref()))
            }
            DeValue::Array(items) => items.iter().any(|item| has_odd_spelling("", item.get_ref())),
            _ => false,
        }
}

/// `shapes` are the schemas that `table` may have to fit.
fn respell_table(
    table: &mut DeTable<'_>,
    shapes: &[&Json],
    root: &Json,
    clashes: &mut Vec<Diagnostic>,
) {
    let mut entries = Vec::from_iter(std::mem::take(table));
    entries.sort_by_key(|(key, _)| key.span().start);
    let mut spellings = BTreeMap::new();
    for (mut key, mut value) in entries {
        let folded = fold(key.get_ref()).into_owned();
        if let Some(other) = spellings.insert(folded.clone(), key.get_ref().clone()) {
            clashes.push(Diagnostic { span: key.span(), message: clash(key.get_ref(), &other) });
            continue;
        }
        let field = shapes.iter().find_map(|shape| shape["properties"].get(&folded));
        if field.is_some() {
            key = Spanned::new(key.span(), folded.into());
        }
        let entry = || shapes.iter().find_map(|shape| shape.get("additionalProperties"));
        respell_value(value.get_mut(), field.or_else(entry), root, clashes);
        table.insert(key, value);
    }
}

fn respell_value(
    value: &mut DeValue<'_>,
    schema: Option<&Json>,
    root: &Json,
    clashes: &mut Vec<Diagnostic>,
) {
    let (mut shapes, mut unopened) = (Vec::new(), Vec::from_iter(schema));
    while let Some(shape) = unopened.pop() {
        unopened.extend(shape["$ref"].as_str().and_then(|path| root.pointer(path.get(1..)?)));
        unopened.extend(["anyOf", "oneOf"].iter().filter_map(|it| shape[it].as_array()).flatten());
        shapes.push(shape);
    }
    match value {
        DeValue::Table(table) => respell_table(table, &shapes, root, clashes),
        DeValue::Array(items) => {
            let schema = shapes.iter().find_map(|shape| shape.get("items"));
            items.iter_mut().for_each(|item| respell_value(item.get_mut(), schema, root, clashes));
        }
        _ => {}
    }
}

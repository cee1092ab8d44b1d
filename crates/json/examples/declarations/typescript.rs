//! The calls as an interface of TypeScript.

use std::collections::BTreeMap;

use townsfolk_json::{Field, Shape};

use crate::docs::Documented;

/// The named types that have been met, with their definitions.
#[derive(Default)]
struct Types(BTreeMap<String, String>);

pub(crate) fn names(calls: &[Documented]) -> String {
    let names = String::from_iter(calls.iter().map(|(call, _)| format!("  \"{}\",\n", call.name)));
    format!("export const NAMES = [\n{names}];\n")
}

pub(crate) fn types(calls: &[Documented]) -> String {
    let (mut types, mut methods) = (Types::default(), String::new());
    for (call, docs) in calls {
        let parameters = (call.parameters)();
        let needed = crate::needed(&parameters);
        let parameters = parameters.iter().enumerate().map(|(number, (name, shape))| {
            format!("{name}{}: {}", if number < needed { "" } else { "?" }, types.of(shape, true))
        });
        let parameters = Vec::from_iter(parameters).join(", ");
        let answer = match (call.answer)() {
            Shape::Null => "void".to_owned(),
            shape => types.of(&shape, false),
        };
        methods += &format!(
            "  /** {} */\n  {}({parameters}): {answer};\n",
            docs.join("\n   *\n   * "),
            call.name
        );
    }
    let types = String::from_iter(
        types.0.iter().map(|(name, body)| format!("export type {name} ={body};\n")),
    );
    format!(
        "export const NAMES: readonly (keyof Calls)[];\n\nexport interface Calls {{\n{methods}}}\n\n{types}"
    )
}

impl Types {
    /// A field of what `is_given` as an argument can be left out if it can be null.
    fn of(&mut self, shape: &Shape, is_given: bool) -> String {
        match shape {
            Shape::Null => "null".to_owned(),
            Shape::Bool => "boolean".to_owned(),
            Shape::Integer | Shape::Number => "number".to_owned(),
            Shape::Text => "string".to_owned(),
            Shape::Word(word) => format!("\"{word}\""),
            Shape::List(item) => format!("Array<{}>", self.of(item, is_given)),
            Shape::Map(item) => format!("Record<string, {}>", self.of(item, is_given)),
            Shape::Tuple(items) => format!("[{}]", self.all(items, is_given).join(", ")),
            Shape::Either(shapes) => self.all(shapes, is_given).join(" | "),
            Shape::Record(fields) => format!("{{ {} }}", self.fields(fields, is_given).join("; ")),
            Shape::Named(name, shape) => {
                // The name is entered first, since its definition may use it.
                if !self.0.contains_key(name) {
                    self.0.insert(name.clone(), String::new());
                    let body = self.definition(&shape(), is_given);
                    self.0.insert(name.clone(), body);
                }
                name.clone()
            }
        }
    }

    fn definition(&mut self, shape: &Shape, is_given: bool) -> String {
        match shape {
            Shape::Record(fields) => {
                format!(" {{\n  {};\n}}", self.fields(fields, is_given).join(";\n  "))
            }
            Shape::Either(shapes) if shapes.len() > 2 => {
                format!("\n  | {}", self.all(shapes, is_given).join("\n  | "))
            }
            _ => format!(" {}", self.of(shape, is_given)),
        }
    }

    fn all(&mut self, shapes: &[Shape], is_given: bool) -> Vec<String> {
        shapes.iter().map(|shape| self.of(shape, is_given)).collect()
    }

    fn fields(&mut self, fields: &[Field], is_given: bool) -> Vec<String> {
        let field = |(name, shape): &Field| {
            format!(
                "{name}{}: {}",
                if is_given && shape.is_optional() { "?" } else { "" },
                self.of(shape, is_given)
            )
        };
        fields.iter().map(field).collect()
    }
}

//! The calls as a class of GDScript, whose comments Godot shows as its reference.

use townsfolk_json::{Field, Shape};

use crate::docs::Documented;

pub(crate) const UNLINTED: &str =
    "# gdlint: disable=max-line-length,max-public-methods,max-file-lines";

const OPENING: &str = "class_name TownsfolkCalls
extends Node
## Every call of a townsfolk world. Use a [TownsfolkWorld], which has them all.
##
## A character, a place, a thing or a group is given as its id or its key, and a character also as
## their [TownsfolkCharacter]. A time is in game milliseconds, and can be given as text such as
## [code]\"1h30m\"[/code]. A call that fails changes nothing, reports an error, and returns an empty value.


# A TownsfolkWorld makes the call.
func _call(_name: String, _arguments: Array, fallback: Variant = null) -> Variant:
\treturn fallback
";

pub(crate) fn class(calls: &[Documented]) -> String {
    calls.iter().map(method).fold(OPENING.to_owned(), |class, method| class + "\n\n" + &method)
}

fn method((call, docs): &Documented) -> String {
    let (parameters, answer) = ((call.parameters)(), (call.answer)());
    let given = parameters
        .iter()
        .filter_map(|(name, shape)| Some(format!("[param {name}] {}", described(shape)?)));
    let notes = given.chain(described(&answer).map(|fields| format!("The answer {fields}")));
    let docs = Vec::from_iter(docs.iter().cloned().chain(notes).map(|text| with_code_tags(&text)))
        .join("[br][br]\n## ");

    let needed = crate::needed(&parameters);
    let declared = parameters.iter().enumerate().map(|(number, (name, shape))| {
        format!("{name}: {}{}", type_of(shape).0, if number < needed { "" } else { " = null" })
    });
    let declared = Vec::from_iter(declared).join(", ");
    let arguments = format!(
        "\"{}\", [{}]",
        call.name,
        Vec::from_iter(parameters.iter().map(|it| it.0)).join(", ")
    );
    let (returns, body) = match (&answer, type_of(&answer)) {
        (Shape::Null, _) => ("void", format!("_call({arguments})")),
        (_, (returns, empty)) => (returns, format!("return _call({arguments}, {empty})")),
    };
    // That one is a keyword.
    let name = if call.name == "var" { "var_value" } else { call.name };
    format!("## {docs}\nfunc {name}({declared}) -> {returns}:\n\t{body}\n")
}

/// The type of `shape`, and its empty value.
fn type_of(shape: &Shape) -> (&'static str, &'static str) {
    const ANY: (&str, &str) = ("Variant", "null");
    match shape {
        Shape::Null => ANY,
        Shape::Bool => ("bool", "false"),
        Shape::Integer => ("int", "0"),
        Shape::Number => ("float", "0.0"),
        Shape::Text | Shape::Word(_) => ("String", "\"\""),
        Shape::List(_) | Shape::Tuple(_) => ("Array", "[]"),
        Shape::Record(_) | Shape::Map(_) => ("Dictionary", "{}"),
        Shape::Named(_, shape) => type_of(&shape()),
        Shape::Either(shapes) => {
            shapes.iter().map(type_of).reduce(|a, b| if a == b { a } else { ANY }).unwrap_or(ANY)
        }
    }
}

/// What the type of a dictionary or of a word does not say, as the end of a sentence.
fn described(shape: &Shape) -> Option<String> {
    match shape {
        Shape::Named(_, shape) => described(&shape()),
        Shape::List(item) => described(item).map(|item| format!("is a list, and each item {item}")),
        Shape::Record(fields) => Some(format!("has {}.", names(fields))),
        Shape::Either(shapes) => match &shapes[..] {
            [shape, Shape::Null] => described(shape),
            _ => {
                let choices = shapes.iter().map(|shape| match shape {
                    Shape::Word(word) => Some(format!("`\"{word}\"`")),
                    Shape::Record(fields) => match &fields[..] {
                        [(_, Shape::Word(word)), rest @ ..] => {
                            let rest =
                                String::from_iter(rest.iter().map(|(name, _)| format!(", {name}")));
                            Some(format!("`{{type = \"{word}\"{rest}}}`"))
                        }
                        _ => None,
                    },
                    _ => None,
                });
                Some(format!("is one of {}.", choices.collect::<Option<Vec<_>>>()?.join(", ")))
            }
        },
        _ => None,
    }
}

fn names(fields: &[Field]) -> String {
    Vec::from_iter(fields.iter().map(|(name, _)| format!("`{name}`"))).join(", ")
}

fn with_code_tags(text: &str) -> String {
    let tagged = |(number, part): (usize, &str)| {
        if number % 2 == 1 { format!("[code]{part}[/code]") } else { String::from(part) }
    };
    text.split('`').enumerate().map(tagged).collect()
}

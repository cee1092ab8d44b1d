//! A world whose every argument and answer is checked against its declared shape.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use townsfolk::World;
use townsfolk_json::{CALLS, CallError, Shape};

pub(crate) struct Game {
    pub(crate) world: World,
    /// The calls that have been made and have succeeded.
    pub(crate) made: BTreeSet<&'static str>,
}

impl Game {
    pub(crate) fn new() -> Result<Self, CallError> {
        Ok(Self { world: townsfolk_json::create(&json!({ "seed": 7 }))?, made: BTreeSet::new() })
    }

    pub(crate) fn call(&mut self, name: &str, arguments: &Value) -> Result<Value, CallError> {
        let arguments = arguments.as_array().expect("an array");
        let answer =
            townsfolk_json::call(&mut self.world, name, arguments).map_err(|mut error| {
                error.message = format!("{name}: {}", error.message);
                error
            })?;
        let call = CALLS.iter().find(|call| call.name == name).expect("it has just been made");
        for (number, (parameter, shape)) in (call.parameters)().iter().enumerate() {
            assert!(
                fits(arguments.get(number).unwrap_or(&Value::Null), shape),
                "`{parameter}` of `{name}`"
            );
        }
        assert!(fits(&answer, &(call.answer)()), "`{name}` answered {answer}");
        self.made.insert(call.name);
        Ok(answer)
    }
}

fn fits(value: &Value, shape: &Shape) -> bool {
    match (shape, value) {
        (Shape::Null, Value::Null) | (Shape::Bool, Value::Bool(_)) => true,
        (Shape::Number, Value::Number(_)) | (Shape::Text, Value::String(_)) => true,
        (Shape::Integer, _) => value.as_u64().is_some_and(|number| number < 1 << 53),
        (Shape::Word(word), _) => value == word,
        (Shape::List(item), Value::Array(items)) => items.iter().all(|it| fits(it, item)),
        (Shape::Map(item), Value::Object(items)) => items.values().all(|it| fits(it, item)),
        (Shape::Tuple(shapes), Value::Array(items)) => {
            shapes.len() == items.len()
                && items.iter().zip(shapes).all(|(it, shape)| fits(it, shape))
        }
        (Shape::Record(fields), Value::Object(given)) => {
            given.keys().all(|key| fields.iter().any(|(name, _)| name == key))
                && fields.iter().all(|(name, shape)| fits(&value[name], shape))
        }
        (Shape::Either(shapes), _) => shapes.iter().any(|shape| fits(value, shape)),
        (Shape::Named(_, shape), _) => fits(value, &shape()),
        _ => false,
    }
}

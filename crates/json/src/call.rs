//! One row of the table of calls.

use serde_json::Value as Json;
use townsfolk::World;

use crate::error::Result;
use crate::{CallError, Field, Shape};

/// A call that can be made by name.
#[derive(Debug)]
pub struct Call {
    /// Its name, which is that of the method of `World`.
    pub name: &'static str,
    /// What it does, where that is not just what the method of `World` does. Otherwise it is empty.
    pub docs: &'static str,
    /// Its parameters, in order.
    pub parameters: fn() -> Vec<Field>,
    /// What it answers.
    pub answer: fn() -> Shape,
    pub(crate) names: &'static [&'static str],
    pub(crate) run: fn(&mut World, &[Json]) -> Result<Json>,
}

impl Call {
    pub(crate) fn make(&self, world: &mut World, arguments: &[Json]) -> Result<Json> {
        if arguments.len() > self.names.len() {
            let (name, names, count) = (self.name, self.names.join(", "), arguments.len());
            return Err(CallError::invalid(format!(
                "`{name}` takes ({names}), but was given {count} arguments"
            )));
        }
        (self.run)(world, arguments)
    }
}

/// The table of calls: `name(parameter: Type) -> Answer = body;`. With no body, a row calls the method of that name, which can fail.
macro_rules! calls {
    (|$world:ident| $(
        $(#[doc = $doc:literal])*
        $name:ident($($parameter:ident: $type:ty),*) $(-> $answer:ty)? $(= $body:expr)?;
    )*) => {
        &[$(Call {
            name: stringify!($name),
            docs: concat!($($doc),*),
            parameters: || vec![$((stringify!($parameter), <$type as FromJson>::shape())),*],
            answer: || <calls!(@type $($answer)?) as ToJson>::shape(),
            names: &[$(stringify!($parameter)),*],
            run: |$world, arguments| {
                #[allow(unused)]
                let mut arguments = arguments.iter();
                $(
                    let $parameter = <$type>::from_json(arguments.next().unwrap_or(&Json::Null), $world)
                        .map_err(|error| error.within(stringify!($parameter)))?;
                )*
                let answer: calls!(@type $($answer)?) = calls!(@first $($body,)? $world.$name($($parameter),*)?);
                Ok(answer.to_json($world))
            },
        }),*]
    };
    (@type) => { () };
    (@type $answer:ty) => { $answer };
    (@first $body:expr $(, $otherwise:expr)?) => { $body };
}

pub(crate) use calls;

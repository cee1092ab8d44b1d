//! English for orders, and for the arguments of orders and deeds.

use townsfolk::{Order, OrderEnd, Value};

use crate::Narrator;

impl Narrator<'_> {
    /// The name of one argument of a deed or an order.
    pub fn argument(&self, value: Value) -> String {
        let name = match value {
            Value::Number(number) => return number.to_string(),
            Value::Time(time) => return time.to_string(),
            Value::Place(place) => return self.place(place),
            Value::Person(npc) => Some(self.name(npc)),
            Value::Deed(deed) => self.world.deed_key(deed),
            Value::Event(event) => {
                return self.subject(event.into()).unwrap_or_else(|_| "an event".to_owned());
            }
            other => other.subject().and_then(|subject| self.world.entity_name(subject)),
        };
        name.unwrap_or("something").to_owned()
    }

    /// The task with its arguments, such as `deliver(a sword, Tam)`.
    pub fn order(&self, order: &Order) -> String {
        match Vec::from_iter(order.args.iter().map(|value| self.argument(*value))).join(", ") {
            args if args.is_empty() => order.task.clone(),
            args => format!("{}({args})", order.task),
        }
    }

    /// How `order` ended.
    pub fn order_end(&self, order: &Order, end: OrderEnd) -> String {
        let end = match end {
            OrderEnd::Done => "is carried out".to_owned(),
            OrderEnd::Failed(action, failure) => {
                format!("has failed: {}, {}", self.attempt(action), self.failure(action, failure))
            }
            OrderEnd::Impossible => "has failed: they know of no way to do it".to_owned(),
            OrderEnd::TargetDead(who) => format!("has failed: {} is dead", self.name(who)),
            OrderEnd::TimedOut => "has run out of time".to_owned(),
            OrderEnd::Cancelled => "is called off".to_owned(),
            OrderEnd::Died => "dies with them".to_owned(),
            _ => "is dropped".to_owned(),
        };
        format!("the order {} {end}", self.order(order))
    }
}

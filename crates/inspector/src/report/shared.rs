//! JSON with each distinct value stored once. A day's views repeat themselves, so this makes a report several times smaller.
//!
//! It is a list, in which the whole value comes last. An array is the positions of its items in that list. An object is the
//! same for its values, after `-1 - k`, where `k` is the position of the array of its keys. `page/report_source.js` reads it.

use std::collections::BTreeMap;

use serde_json::Value;

#[derive(Default)]
struct Packer<'a> {
    list: Vec<Value>,
    positions: BTreeMap<Node<'a>, i64>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Node<'a> {
    Text(&'a str),
    /// A number, a truth value or null, as it is written.
    Literal(String),
    Positions(Vec<i64>),
}

pub(super) fn pack(value: &Value) -> Value {
    let mut packer = Packer::default();
    packer.add(value);
    packer.list.into()
}

impl<'a> Packer<'a> {
    fn add(&mut self, value: &'a Value) -> i64 {
        let positions = match value {
            Value::String(text) => return self.text(text),
            Value::Array(items) => items.iter().map(|item| self.add(item)).collect(),
            Value::Object(fields) => {
                let keys = fields.keys().map(|key| self.text(key)).collect();
                let keys = self.positions(keys);
                [-1 - keys]
                    .into_iter()
                    .chain(fields.values().map(|value| self.add(value)))
                    .collect()
            }
            literal => {
                return self.position_of(Node::Literal(literal.to_string()), || literal.clone());
            }
        };
        self.positions(positions)
    }

    fn text(&mut self, text: &'a str) -> i64 {
        self.position_of(Node::Text(text), || text.into())
    }

    fn positions(&mut self, positions: Vec<i64>) -> i64 {
        self.position_of(Node::Positions(positions.clone()), || positions.into())
    }

    fn position_of(&mut self, node: Node<'a>, entry: impl FnOnce() -> Value) -> i64 {
        *self.positions.entry(node).or_insert_with(|| {
            self.list.push(entry());
            self.list.len() as i64 - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_value_that_comes_twice_is_stored_once() {
        assert_eq!(
            super::pack(&json!([{ "a": 1 }, { "a": 1 }, "a", "1"])),
            json!(["a", [0], 1, [-2, 2], "1", [3, 3, 0, 4]])
        );
    }
}

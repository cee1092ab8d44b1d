//! Writes the text of a schema from Rust types, by asking their `Deserialize` what it reads.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::probe::{Asked, Probe, RustType, Stop};

/// A kind of record, and a way to probe its Rust type.
#[derive(Clone, Copy)]
pub(super) struct Record(&'static str, fn(Probe<'_>) -> Result<(), Stop>);

struct Tracer<'a> {
    /// By the name of a field of bytes, what those bytes hold.
    nested: &'a [Record],
    names: BTreeMap<RustType, String>,
    /// The text for each type, by its name.
    texts: BTreeMap<String, String>,
}

impl Record {
    pub(super) fn of<T: Deserialize<'static>>(name: &'static str) -> Self {
        Self(name, |probe| T::deserialize(probe).map(drop))
    }
}

/// The schema of `records`. Types are in the order of their names, with a line for each field or variant.
pub(super) fn schema(records: &[Record], nested: &[Record]) -> String {
    let mut tracer = Tracer { nested, names: BTreeMap::new(), texts: BTreeMap::new() };
    // The first pass finds the types, so that the second can give each its shortest name.
    tracer.text(records);
    let types = Vec::from_iter(tracer.names.keys().copied());
    tracer.names = types.iter().map(|own| (*own, shortest_name(*own, &types))).collect();
    tracer.text(records)
}

impl Tracer<'_> {
    fn text(&mut self, records: &[Record]) -> String {
        self.texts.clear();
        let line = |it: &Record| format!("record {} = {}\n", it.0, self.shape(*it, &[], it.0));
        let lines = String::from_iter(records.iter().map(line));
        self.texts.values().fold(lines, |text, next| text + "\n" + next)
    }

    /// The shape at `path` in `record`. `place` names the nearest field or variant.
    fn shape(&mut self, record: Record, path: &[usize], place: &str) -> String {
        let asked = match record.1(Probe(Some(path))) {
            Err(Stop::Found(asked)) => asked,
            Err(Stop::Refused(why)) => panic!(
                "cannot trace `{place}`: {why}\nTo reach an item of a tuple or the value of a map, tracing \
                 makes up what comes before it. If that is refused, use a struct with named fields."
            ),
            Ok(()) => panic!("cannot trace `{place}`: its `Deserialize` reads nothing"),
        };
        let items = |tracer: &mut Self, count| {
            let item = |at| tracer.shape(record, &[path, &[at]].concat(), place);
            Vec::from_iter((0..count).map(item)).join(", ")
        };
        let members = |tracer: &mut Self, kind, name: &str, members: &[&str]| {
            let mut text = format!("{kind} {name}\n");
            for (at, member) in members.iter().enumerate() {
                let place = format!("{name}{}{member}", if kind == "enum" { "::" } else { "." });
                let shape = tracer.shape(record, &[path, &[at]].concat(), &place);
                let nested = tracer.nested.iter().find(|nested| nested.0 == *member);
                text += &match (shape.as_str(), nested) {
                    ("()", _) => format!("    {member}\n"),
                    ("bytes", Some(nested)) => {
                        format!("    {member}: nested<{}>\n", tracer.shape(*nested, &[], &place))
                    }
                    _ => format!("    {member}: {shape}\n"),
                };
            }
            text
        };
        let name = match asked {
            Asked::Plain(name) => return name.to_owned(),
            Asked::Option => return format!("option<{}>", items(self, 1)),
            Asked::List => return format!("list<{}>", items(self, 1)).replace("list<u8>", "bytes"),
            Asked::PackedList => return format!("nested<list<{}>>", items(self, 1)),
            Asked::Map => return format!("map<{}>", items(self, 2)),
            Asked::Tuple(count) => return format!("({})", items(self, count)),
            Asked::VariantFields(_) => place.to_owned(),
            Asked::Newtype(rust)
            | Asked::TupleStruct(rust, _)
            | Asked::Struct(rust, _)
            | Asked::Enum(rust, _) => {
                self.names.entry(rust).or_insert_with(|| rust.path.to_owned()).clone()
            }
        };
        if !self.texts.contains_key(&name) {
            // A type may contain itself.
            self.texts.insert(name.clone(), String::new());
            let text = match asked {
                Asked::Struct(_, fields) | Asked::VariantFields(fields) => {
                    members(self, "struct", &name, fields)
                }
                Asked::Enum(_, variants) => members(self, "enum", &name, variants),
                Asked::TupleStruct(_, count) => format!("type {name} = ({})\n", items(self, count)),
                _ => format!("type {name} = {}\n", items(self, 1)),
            };
            self.texts.insert(name.clone(), text);
        }
        name
    }
}

/// The first of its [`spellings`] that no other of `types` has.
fn shortest_name(own: RustType, types: &[RustType]) -> String {
    let namesakes = types.iter().filter(|other| other.name == own.name && **other != own);
    let taken = Vec::from_iter(namesakes.flat_map(|other| spellings(*other)));
    let free = spellings(own).into_iter().find(|name| !taken.contains(name));
    free.unwrap_or_else(|| panic!("`{}` needs a name of its own", own.path))
}

/// Such as `Step`, `planner/Step`, `Step[Verb]` and `planner/plan/Step[Verb]`.
fn spellings(RustType { name, path }: RustType) -> [String; 4] {
    let (module, parameters) = path.split_once('<').unwrap_or((path, ""));
    let module = Vec::from_iter(module.trim_start_matches("townsfolk_").split("::"));
    let parameters = parameters.split(['<', '>', ',', ' ', '(', ')']);
    let parameters = parameters.filter_map(|it| it.rsplit("::").next().filter(|it| !it.is_empty()));
    let parameters = match Vec::from_iter(parameters).join("+") {
        none if none.is_empty() => none,
        some => format!("[{some}]"),
    };
    [
        name.to_owned(),
        format!("{}/{name}", module[0]),
        format!("{name}{parameters}"),
        format!("{}/{name}{parameters}", module[..module.len() - 1].join("/")),
    ]
}

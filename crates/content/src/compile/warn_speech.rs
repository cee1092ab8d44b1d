//! Warnings about Fluent text that parses, and would show a player braces, or would never be said.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{Attribute, Entry, Expression, InlineExpression, Pattern, PatternElement};
use townsfolk_core::spelling::same;
use townsfolk_speech::NEEDED;

use crate::CompiledContent;
use crate::compile::checker::Checker;
use crate::compile::speech::english_under;
use crate::read::source::SourceFiles;
use crate::suggest::{nearest, unknown};

/// The variables that name a person, and what can follow each after a `-`.
const PEOPLE: ([&str; 4], [&str; 6]) =
    (["who", "whom", "teller", "origin"], ["is", "as", "gender", "known", "dead", "name"]);
/// The other variables that have a name from content, and so any attribute that the language gives a name.
const NAMES: [&str; 7] = ["what", "object", "place", "beyond", "settlement", "kind", "topic"];
/// All the rest, those of `kin-` messages and of a brief's lines included.
const PLAIN: [&str; 24] = [
    "what-is",
    "object-is",
    "place-is",
    "speaker-gender",
    "key",
    "holds",
    "count",
    "source",
    "certainty",
    "attitude",
    "when",
    "part",
    "continues",
    "claim",
    "level",
    "variant",
    "style",
    "mood",
    "stance",
    "name",
    "gender",
    "again",
    "dead",
    "line",
];
/// The tables whose entries a language can rename.
const NAMED: [&str; 11] = [
    "concept",
    "place",
    "settlement",
    "group",
    "tie",
    "person",
    "thing",
    "archetype",
    "trait",
    "emotion",
    "need",
];

/// What some text refers to.
enum Reference<'a> {
    /// A message or a term, and perhaps one of its attributes.
    Entry(Name<'a>, Option<&'a str>),
    Variable(&'a str),
    Function(&'a str),
}

/// Whether an entry is a term, and what it is called.
type Name<'a> = (bool, &'a str);

/// A message or a term.
#[derive(Clone, Copy)]
struct Body<'a> {
    value: Option<&'a Pattern<&'a str>>,
    attributes: &'a [Attribute<&'a str>],
}

/// The entries that are in force.
struct Entries<'a>(BTreeMap<Name<'a>, Body<'a>>);

pub(crate) fn warn(check: &mut Checker<'_>, sources: &SourceFiles, definitions: &CompiledContent) {
    let texts = english_under(&definitions.speech)
        .into_iter()
        .chain(definitions.speech.iter().map(String::as_str));
    let parsed = Vec::from_iter(
        texts.filter_map(|text| Some((text, fluent_syntax::parser::parse_runtime(text).ok()?))),
    );
    let entries = Entries(parsed.iter().flat_map(|(_, it)| &it.body).filter_map(named).collect());
    let (tables, statement) =
        (NAMED.map(|table| (table, definitions.names().keys(table))), entries.variables());
    let circular = entries.circular();

    for (text, resource) in &parsed {
        let Some(source) = sources.0.iter().find(|it| it.is_speech() && it.text == *text) else {
            continue;
        };
        let mut warn = |word: &str, message: String| {
            // Every name is a slice of the text.
            let start = word.as_ptr().addr().saturating_sub(text.as_ptr().addr());
            check.warnings.push(source.fault(start..start + word.len(), message));
        };
        for (name @ (is_term, id), body) in resource.body.iter().filter_map(named) {
            let is_renamed = body.attributes.iter().any(|it| it.id.name == "id");
            if let Some(why) =
                misnamed(&id.to_ascii_lowercase(), &tables).filter(|_| !is_term && !is_renamed)
            {
                warn(id, why);
            }
            if circular.contains(&name) {
                warn(
                    id,
                    format!(
                        "`{id}` leads back to itself, or to a message that does, so it can never be said"
                    ),
                );
            }
            let roles = story_variables(id, definitions);
            let variables = roles.as_ref().unwrap_or(&statement);
            let mut visit = |reference| match reference {
                Reference::Entry(other, attribute) => {
                    entries.lack(other, attribute).into_iter().for_each(|it| warn(other.1, it))
                }
                // A term has only the variables that it is passed.
                Reference::Variable(name) if !is_term && !variables.contains(name) => {
                    warn(name, unknown("variable", name, variables.iter().map(String::as_str)))
                }
                Reference::Function(name) if name != "NUMBER" => {
                    warn(name, unknown("function", name, ["NUMBER"].into_iter()))
                }
                _ => {}
            };
            let patterns = body.value.into_iter().chain(body.attributes.iter().map(|it| &it.value));
            patterns.for_each(|pattern| in_pattern(pattern, &mut visit));
        }
    }
}

fn named<'a>(entry: &'a Entry<&'a str>) -> Option<(Name<'a>, Body<'a>)> {
    match entry {
        Entry::Message(it) => Some((
            (false, it.id.name),
            Body { value: it.value.as_ref(), attributes: &it.attributes },
        )),
        Entry::Term(it) => {
            Some(((true, it.id.name), Body { value: Some(&it.value), attributes: &it.attributes }))
        }
        _ => None,
    }
}

impl<'a> Entries<'a> {
    /// Every variable that a statement can have.
    fn variables(&self) -> BTreeSet<String> {
        let names =
            self.0.iter().filter(|((_, id), _)| id.to_ascii_lowercase().starts_with("name-"));
        let given = names.flat_map(|(_, body)| body.attributes).map(|it| it.id.name);
        let given = BTreeSet::from_iter(given.chain(["gender"]));
        let of_names = PEOPLE
            .0
            .iter()
            .chain(&NAMES)
            .flat_map(|role| given.iter().map(move |it| format!("{role}-{it}")));
        let of_people = PEOPLE.0.iter().flat_map(|role| PEOPLE.1.map(|it| format!("{role}-{it}")));
        let plain = PEOPLE.0.into_iter().chain(NAMES).chain(PLAIN).map(str::to_owned);
        plain.chain(of_names).chain(of_people).collect()
    }

    /// Why a reference to `name`, or to its `attribute`, would come out in braces.
    fn lack(&self, name @ (is_term, id): Name<'_>, attribute: Option<&str>) -> Option<String> {
        let Some(body) = self.0.get(&name) else {
            let others = self.0.keys().filter(|it| it.0 == is_term).map(|it| it.1);
            return Some(unknown(if is_term { "term" } else { "message" }, id, others));
        };
        let attributes = body.attributes.iter().map(|it| it.id.name);
        match attribute {
            None => body
                .value
                .is_none()
                .then(|| format!("`{id}` has only attributes; name one of them")),
            Some(wanted) => attributes
                .clone()
                .all(|it| it != wanted)
                .then(|| unknown("attribute", wanted, attributes)),
        }
    }

    /// The entries whose values lead into a circle. They are those that are left once all that lead nowhere are struck out.
    fn circular(&self) -> BTreeSet<Name<'a>> {
        let (mut waiting, mut users) =
            (BTreeMap::<Name<'a>, usize>::new(), BTreeMap::<_, Vec<_>>::new());
        for (name, body) in &self.0 {
            let count = waiting.entry(*name).or_default();
            let mut visit = |reference| match reference {
                Reference::Entry(other, None) if self.0.contains_key(&other) => {
                    *count += 1;
                    users.entry(other).or_default().push(*name);
                }
                _ => {}
            };
            body.value.into_iter().for_each(|pattern| in_pattern(pattern, &mut visit));
        }
        let mut settled = Vec::from_iter(waiting.iter().filter(|it| *it.1 == 0).map(|it| *it.0));
        while let Some(name) = settled.pop() {
            for user in users.remove(&name).unwrap_or_default() {
                let count = waiting.entry(user).or_default();
                *count -= 1;
                settled.extend((*count == 0).then_some(user));
            }
        }
        waiting.into_iter().filter(|it| it.1 > 0).map(|it| it.0).collect()
    }
}

/// The variables of the message `id`, if it is the gist of a story.
fn story_variables(id: &str, definitions: &CompiledContent) -> Option<BTreeSet<String>> {
    let key = id.strip_prefix("story-")?;
    let story = definitions.rules.chronicle.patterns.iter().find(|it| same(&it.key, key))?;
    Some(story.roles.iter().flat_map(|role| [role.clone(), format!("{role}-gender")]).collect())
}

/// A warning if the message `id` is one letter away from a message that the engine would ask for.
fn misnamed(id: &str, tables: &[(&str, Vec<&str>)]) -> Option<String> {
    let (table, key) = match id.strip_prefix("name-").and_then(|rest| rest.split_once('-')) {
        Some(named) => named,
        None if NEEDED.contains(&id) => return None,
        None => {
            let (statement, key) = NEEDED.iter().rev().find_map(|statement| {
                Some((statement, id.strip_prefix(statement)?.strip_prefix('-')?))
            })?;
            (if statement.starts_with("tie") { "tie" } else { "concept" }, key)
        }
    };
    let Some((_, keys)) = tables.iter().find(|(known, _)| *known == table) else {
        return nearest(table, NAMED.into_iter())
            .map(|_| unknown("table", table, NAMED.into_iter()));
    };
    let is_slip = !keys.iter().any(|own| same(own, key))
        && nearest(key, keys.iter().copied())
            .is_some_and(|meant| strsim::osa_distance(key, meant) == 1);
    is_slip.then(|| unknown(table, key, keys.iter().copied()))
}

/// Visits each reference in `pattern`. The recursion is safe, because loading has limited the nesting.
fn in_pattern<'a>(pattern: &Pattern<&'a str>, visit: &mut impl FnMut(Reference<'a>)) {
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            in_expression(expression, visit);
        }
    }
}

fn in_expression<'a>(expression: &Expression<&'a str>, visit: &mut impl FnMut(Reference<'a>)) {
    match expression {
        Expression::Inline(inline) => in_inline(inline, visit),
        Expression::Select { selector, variants } => {
            in_inline(selector, visit);
            variants.iter().for_each(|variant| in_pattern(&variant.value, visit));
        }
    }
}

fn in_inline<'a>(inline: &InlineExpression<&'a str>, visit: &mut impl FnMut(Reference<'a>)) {
    match inline {
        InlineExpression::MessageReference { id, attribute } => {
            visit(Reference::Entry((false, id.name), attribute.as_ref().map(|it| it.name)))
        }
        // A term that lacks an attribute takes the default variant, which shows no braces.
        InlineExpression::TermReference { id, .. } => {
            visit(Reference::Entry((true, id.name), None))
        }
        InlineExpression::VariableReference { id } => visit(Reference::Variable(id.name)),
        InlineExpression::FunctionReference { id, arguments } => {
            visit(Reference::Function(id.name));
            arguments.positional.iter().for_each(|it| in_inline(it, visit));
        }
        InlineExpression::Placeable { expression } => in_expression(expression, visit),
        _ => {}
    }
}

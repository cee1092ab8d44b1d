use townsfolk_core::spelling::same;
use townsfolk_mind::ValueType;
use townsfolk_planner::MAX_VARIABLES;

use crate::key::is_key;
use crate::suggest::unknown;

/// The `$variables` that a call can use, in the order of their numbers.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    variables: Vec<(String, ValueType)>,
    /// Whether it is a deed's. The world rules on those by the truth, so they can ask what no one knows.
    pub(super) is_of_deed: bool,
}

/// The types that a parameter can have.
const TYPES: [ValueType; 14] = {
    use ValueType::*;
    [
        Kind, Thing, Person, Place, Deed, Tie, Number, Time, Group, Archetype, Emotion, Trait,
        Need, Event,
    ]
};

impl Scope {
    /// The variables that the engine supplies.
    pub(crate) fn of(variables: &[(&str, ValueType)]) -> Self {
        Self {
            variables: variables.iter().map(|(name, kind)| ((*name).to_owned(), *kind)).collect(),
            is_of_deed: false,
        }
    }

    pub(crate) fn of_deed() -> Self {
        Self { variables: Vec::new(), is_of_deed: true }
    }

    /// The same variables, after a person with this `name`.
    pub(crate) fn after(&self, name: &str) -> Result<Self, String> {
        let mut scope = Self { variables: Vec::new(), ..*self };
        scope.declare(name.trim(), ValueType::Person)?;
        self.variables.iter().try_for_each(|(name, kind)| scope.declare(name, *kind))?;
        Ok(scope)
    }

    /// The same variables, for conditions that a mind answers.
    pub(crate) fn of_a_mind(self) -> Self {
        Self { is_of_deed: false, ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    pub(crate) fn types(&self) -> Vec<ValueType> {
        self.variables.iter().map(|(_, kind)| *kind).collect()
    }

    /// Adds a parameter, written `$what: kind`, and returns its type.
    pub(crate) fn declare_parameter(&mut self, text: &str) -> Result<ValueType, String> {
        let (name, kind) = text
            .split_once(':')
            .ok_or_else(|| format!("write a parameter like `$what: kind`, not `{text}`"))?;
        let known = TYPES.into_iter().find(|known| same(known.key(), kind));
        let kind = known
            .ok_or_else(|| unknown("type", kind.trim(), TYPES.into_iter().map(ValueType::key)))?;
        self.declare(name.trim(), kind).map(|()| kind)
    }

    pub(super) fn declare(&mut self, name: &str, kind: ValueType) -> Result<(), String> {
        if !name.strip_prefix('$').is_some_and(is_key) {
            Err(format!("a variable is `$` and a name, not `{name}`"))
        } else if self.variables.iter().any(|(known, _)| same(known, name)) {
            Err(format!("there is already a variable `{name}` here"))
        } else if self.variables.len() == MAX_VARIABLES {
            Err(format!("a method can have at most {MAX_VARIABLES} variables"))
        } else {
            self.variables.push((name.to_owned(), kind));
            Ok(())
        }
    }

    /// The number and the type of the variable with this `name`.
    pub(crate) fn find(&self, name: &str) -> Result<(u8, ValueType), String> {
        let found = (0..).zip(&self.variables).find(|(_, (known, _))| same(known, name));
        let missing = || {
            match same(name, "$built") {
 true => "there is no `$built` yet; it is the place that an earlier `build` in the deed's effects has built".to_owned(),
 false => unknown("variable", name, self.variables.iter().map(|(known, _)| known.as_str())),
}
        };
        found.map(|(number, (_, kind))| (number, *kind)).ok_or_else(missing)
    }
}

//! The kinds and the deeds that content defines.

use townsfolk_core::{Action, Concept, DeedId, Value, is_vacant, spelling};

use crate::World;

impl World {
    /// Every concept.
    pub fn concepts(&self) -> impl Iterator<Item = Concept> {
        (0..=u16::MAX)
            .map(Concept)
            .map_while(|concept| Some((concept, self.concept_key(concept)?)))
            .filter(|(_, key)| !is_vacant(key))
            .map(|(concept, _)| concept)
    }

    /// The concept that content calls `key`.
    pub fn find_concept(&self, key: &str) -> Option<Concept> {
        self.defs.catalog().concepts.find(key)
    }

    /// Whether `concept` is `wider`, or lies under it in the ontology.
    pub fn is_a(&self, concept: Concept, wider: Concept) -> bool {
        self.defs.catalog().concepts.is_a(concept, wider)
    }

    /// What content calls `concept`.
    pub fn concept_key(&self, concept: Concept) -> Option<&str> {
        self.defs.catalog().concepts.get(concept).map(|def| def.key.as_str())
    }

    /// What people call a thing of the kind `concept`.
    pub fn concept_name(&self, concept: Concept) -> Option<&str> {
        self.defs.catalog().concepts.get(concept).map(|def| def.name.as_str())
    }

    /// What content calls `deed`.
    pub fn deed_key(&self, deed: DeedId) -> Option<&str> {
        self.defs.catalog().deed(deed).map(|def| def.key.as_str())
    }

    /// The deed that content calls `key`.
    pub fn find_deed(&self, key: &str) -> Option<DeedId> {
        let deeds = (0..=u16::MAX).map(DeedId).zip(&self.defs.catalog().deeds);
        spelling::find(key, deeds.map(|(deed, def)| (deed, def.key.as_str())))
    }

    /// If `action` is a deed, what its doer is said to do, with its arguments named: `tends to Tam Ashby`.
    pub fn describe_deed(&self, action: Action) -> Option<String> {
        let (deed, args) = action.deed()?;
        let def = self.defs.catalog().deed(deed)?;
        let name = |value: Value| match value {
            Value::Number(number) => number.to_string(),
            Value::Time(time) => time.to_string(),
            Value::Deed(deed) => self.deed_key(deed).unwrap_or_default().to_owned(),
            Value::Person(who) => self.entity_name(who).unwrap_or("someone").to_owned(),
            Value::Event(event) => {
                let kind =
                    self.event(event).ok().and_then(|parts| self.concept_name(parts.first()?.kind));
                kind.unwrap_or("a story").to_owned()
            }
            other => other
                .subject()
                .and_then(|it| self.entity_name(it))
                .unwrap_or("something")
                .to_owned(),
        };
        // Each piece is filled in once, so that a name which looks like a parameter stays as it is.
        let piece = |piece: &str| {
            let (parameter, rest) = piece.split_once('}')?;
            Some(
                name(args.iter().nth(def.parameters.iter().position(|it| it == parameter)?)?)
                    + rest,
            )
        };
        let mut pieces = def.name.split("{$");
        let start = pieces.next().unwrap_or_default().to_owned();
        Some(
            pieces
                .fold(start, |words, it| words + &piece(it).unwrap_or_else(|| format!("{{${it}"))),
        )
    }

    /// What someone who does `deed` is said to do. A deed that has parameters may name them, as in `tends to {$who}`:
    /// see [`describe_deed`](Self::describe_deed).
    pub fn deed_name(&self, deed: DeedId) -> Option<&str> {
        self.defs.catalog().deed(deed).map(|def| def.name.as_str())
    }
}

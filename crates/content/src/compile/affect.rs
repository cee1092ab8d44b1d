//! `[emotion.*]`, `[trait.*]` and `[need.*]`, and how events and deeds move them.

use std::collections::BTreeMap;

use townsfolk_affect::{
    AffectDefs, ConsequenceId, Effects, EmotionDef, EmotionId, MeansId, Motivation, NeedDef,
    NeedId, RoleId, TraitDef, TraitId,
};
use townsfolk_core::spelling::same;
use townsfolk_core::{Concept, Concepts, GameTime};
use townsfolk_mind::{MeansDef, ValueType, Words};
use townsfolk_planner::Condition;
use townsfolk_social::TieKind;

use crate::compile::calls::{CallParser, Scope};
use crate::compile::checker::{Checker, in_order};
use crate::schema;
use crate::schema::{Number, Text, TomlMap};
use crate::suggest::unknown;

/// The most emotions, traits, needs or roles.
pub(crate) const MOST: usize = 4_096;

/// [`AffectDefs`], and the tasks that they refer to, as they are being gathered.
pub(crate) struct AffectBuilder<'a> {
    pub(crate) calls: &'a CallParser<'a>,
    pub(crate) concepts: &'a Concepts,
    pub(crate) nature: AffectDefs,
    pub(crate) conducts: Vec<MeansDef>,
    pub(crate) tie_roles: BTreeMap<RoleId, Vec<(Option<TieKind>, f32)>>,
    /// The key of each [`ConsequenceId`], by its number. A consequence is declared by the first event that has
    /// it.
    pub(crate) consequences: Vec<String>,
}

impl<'a> AffectBuilder<'a> {
    pub(crate) fn compile(
        check: &mut Checker<'_>,
        calls: &'a CallParser<'a>,
        concepts: &'a Concepts,
    ) -> Self {
        let (nature, conducts, tie_roles, consequences) = Default::default();
        let mut it = Self { calls, concepts, nature, conducts, tie_roles, consequences };
        for entry in &check.section("emotion", MOST, |file| &file.emotion).entries {
            let def = entry.def;
            it.define_emotion(check, entry.key, def, None);
        }
        it.traits(check);
        calls.keys.feelings.get_or_init(|| it.nature.clone());
        it.needs(check);
        it.effects(check);
        it.roles(check);
        if let Some(name) = check.peek(|file| &file.world).and_then(|world| world.blinding.as_ref())
        {
            it.nature.blinding =
                emotion(check, &it.nature, name, None).unwrap_or(it.nature.blinding);
        }
        it.nature.index(concepts);
        it
    }

    /// Adds an emotion, or changes the built-in one with this key.
    pub(crate) fn define_emotion(
        &mut self,
        check: &mut Checker<'_>,
        key: &Text,
        written: &schema::EmotionToml,
        role: Option<RoleId>,
    ) {
        self.check_distinct(check, key, "an emotion");
        let emotions = &mut self.nature.emotions;
        let known =
            emotions.iter().position(|def| same(&def.key, key.get_ref()) && def.role.is_none());
        if known.is_some() && role.is_some() || emotions.len() > usize::from(u16::MAX) {
            return check.report(
                key,
                format!(
                    "`{key}` cannot be this role's own emotion: it is a basic one, or one too many"
                ),
            );
        }
        let usual = known.map_or(GameTime::hours(4), |position| emotions[position].half_life);
        let half_life =
            written.half_life.as_ref().and_then(|time| check.time(time)).unwrap_or(usual);
        let mut def = EmotionDef { role, ..EmotionDef::new(key.get_ref(), half_life) };
        def.rise = written
            .rise
            .as_ref()
            .and_then(|rise| check.number(rise, "`rise`", 0.0..=10.0))
            .unwrap_or(def.rise);
        def.lingers =
            written.lingers.as_ref().and_then(|time| check.time(time)).unwrap_or(def.lingers);
        match known {
            Some(position) => {
                emotions[position] = EmotionDef { key: emotions[position].key.clone(), ..def }
            }
            None => emotions.push(def),
        }
    }

    /// Compiles a call of `task` and the conditions in `when`, which can use these `variables`. Returns the
    /// number by which a need or a role refers to them.
    pub(crate) fn conduct(
        &mut self,
        check: &mut Checker<'_>,
        task: &Text,
        when: &[Text],
        variables: &[(&str, ValueType)],
    ) -> Option<MeansId> {
        let (scope, when) = (Scope::of(variables), self.conditions(check, when, variables));
        let call = check.accept(task, self.calls.task(task.get_ref(), &scope))?;
        let means = check.accept(
            task,
            self.conducts.len().try_into().map_err(|_| "there are too many actions"),
        )?;
        self.conducts.push(MeansDef { call, when });
        Some(MeansId(means))
    }

    /// Compiles the conditions in `when`, which can use these `variables`.
    pub(crate) fn conditions(
        &self,
        check: &mut Checker<'_>,
        when: &[Text],
        variables: &[(&str, ValueType)],
    ) -> Vec<Condition<Words>> {
        let scope = Scope::of(variables);
        when.iter()
            .filter_map(|text| check.accept(text, self.calls.condition(text.get_ref(), &scope)))
            .collect()
    }

    /// A kind of thing or of place.
    pub(crate) fn tangible(&self, check: &mut Checker<'_>, name: &Text) -> Option<Concept> {
        match self.calls.catalog_keys.find(check, name)? {
            kind if self.concepts.is_a(kind, Concept::EVENT) => check
                .accept(name, Err(format!("`{name}` is a kind of event, not of thing or place"))),
            kind => Some(kind),
        }
    }

    /// A `state` names emotions, traits and needs alike, so no two of them can share a key.
    fn check_distinct(&self, check: &mut Checker<'_>, key: &Text, what: &str) {
        let (nature, name) = (&self.nature, key.get_ref());
        let uses = [
            ("an emotion", nature.find_emotion(name, None).is_some()),
            ("a trait", nature.find_trait(name).is_some()),
        ];
        if let Some((other, _)) =
            uses.into_iter().find(|(other, is_taken)| *is_taken && *other != what)
        {
            check.report(key, format!("`{key}` is {other}, and so cannot be {what} too"));
        }
    }

    fn traits(&mut self, check: &mut Checker<'_>) {
        for entry in &check.section("trait", MOST, |file| &file.traits).entries {
            let (written, key) = (entry.def, entry.key.get_ref());
            self.check_distinct(check, entry.key, "a trait");
            if self.nature.find_trait(key).is_none() {
                self.nature.traits.push(TraitDef::new(key, None));
            }
            let Some(def) = self.nature.traits.iter_mut().find(|def| same(&def.key, key)) else {
                continue;
            };
            def.usual = check.fraction(&written.usual, "`usual`", 0.0).unwrap_or(def.usual);
            if let Some(sinks) = written.sinks.as_ref().and_then(|time| check.time(time)) {
                def.motivation = Some(Motivation { sinks, averse: false });
            }
            match (written.averse, &mut def.motivation) {
                (Some(averse), Some(motivation)) => motivation.averse = averse,
                (Some(_), None) => check.report(
                    entry.key,
                    "`averse` is for a motivational trait, which is one that `sinks`",
                ),
                _ => {}
            }
        }
    }

    fn needs(&mut self, check: &mut Checker<'_>) {
        for entry in &self.calls.keys.needs.entries {
            let def = entry.def;
            self.check_distinct(check, entry.key, "a need");
            // A need with a mistake is still added, so that each use of its key is not reported as well.
            let need = NeedDef {
                key: entry.key(),
                rises: check.time(&def.rises).unwrap_or(GameTime::days(1)),
                means: self
                    .conduct(check, &def.goal, &def.when, &[("$place", ValueType::Place)])
                    .unwrap_or(MeansId(0)),
                seeks: def.seeks.as_ref().and_then(|kind| self.tangible(check, kind)),
                urgency: def
                    .urgency
                    .as_ref()
                    .and_then(|it| check.number(it, "`urgency`", 0.0..=10.0))
                    .unwrap_or(1.0),
                taste: check.fraction(&def.taste, "`taste`", 0.0).unwrap_or(0.02),
                curiosity: check.fraction(&def.curiosity, "`curiosity`", 0.0).unwrap_or(0.8),
                range: def
                    .range
                    .as_ref()
                    .and_then(|time| check.time(time))
                    .unwrap_or(GameTime::minutes(30)),
            };
            self.nature.needs.push(need);
        }
        for (deed, entry) in self.calls.catalog_keys.written_deeds() {
            let table = &entry.def.satisfies;
            let amounts =
                amounts(check, table, -1.0, |check, name| need(check, &self.nature, name));
            self.nature.satisfactions.extend((!amounts.is_empty()).then_some((deed, amounts)));
        }
    }

    /// `consequences`, `pain` and `quality`, each from the nearest concept that gives it.
    fn effects(&mut self, check: &mut Checker<'_>) {
        let mut written = BTreeMap::new();
        for (concept, entry) in self.calls.catalog_keys.written_concepts() {
            let def = entry.def;
            if (def.consequences.is_some() || def.pain.is_some())
                && !self.concepts.is_a(concept, Concept::EVENT)
            {
                check.report(
                    entry.key,
                    format!(
                        "`consequences` and `pain` are for kinds of event, and `{}` is not one",
                        entry.key
                    ),
                );
            }
            let mut declare = |_: &mut Checker<'_>, name: &Text| {
                self.consequences.extend(
                    (!self.consequences.iter().any(|known| same(known, name.get_ref())))
                        .then(|| name.get_ref().clone()),
                );
                Some(ConsequenceId(
                    self.consequences
                        .iter()
                        .position(|known| same(known, name.get_ref()))?
                        .try_into()
                        .ok()?,
                ))
            };
            let consequences =
                def.consequences.as_ref().map(|table| amounts(check, table, 0.0, &mut declare));
            let quality =
                def.quality.as_ref().and_then(|it| check.number(it, "`quality`", -2.0..=2.0));
            written
                .insert(concept, (consequences, check.fraction(&def.pain, "`pain`", 0.0), quality));
        }
        for &concept in written.keys() {
            let lineage = || self.concepts.lineage(concept).filter_map(|wider| written.get(&wider));
            let effects = Effects {
                consequences: lineage().find_map(|it| it.0.clone()).unwrap_or_default(),
                pain: lineage().find_map(|it| it.1).unwrap_or(0.0),
                quality: lineage().find_map(|it| it.2),
            };
            self.nature
                .effects
                .extend((effects != Effects::default()).then_some((concept, effects)));
        }
    }
}

/// A table of names that `find` knows, each with a number from `least` to 1.
pub(crate) fn amounts<T>(
    check: &mut Checker<'_>,
    table: &TomlMap<Number>,
    least: f32,
    mut find: impl FnMut(&mut Checker<'_>, &Text) -> Option<T>,
) -> Vec<(T, f32)> {
    let amount = |(name, number): (&Text, &Number)| {
        find(check, name).zip(check.number(number, &format!("`{name}`"), least..=1.0))
    };
    in_order(table).into_iter().filter_map(amount).collect()
}

pub(crate) fn emotion(
    check: &mut Checker<'_>,
    nature: &AffectDefs,
    name: &Text,
    role: Option<RoleId>,
) -> Option<EmotionId> {
    let missing = || unknown("emotion", name.get_ref(), emotion_keys(nature, role));
    check.accept(name, nature.find_emotion(name.get_ref(), role).ok_or_else(missing))
}

pub(crate) fn emotion_keys(
    nature: &AffectDefs,
    role: Option<RoleId>,
) -> impl Iterator<Item = &str> {
    nature
        .emotions
        .iter()
        .filter(move |def| def.role.is_none() || def.role == role)
        .map(|def| def.key.as_str())
}

pub(crate) fn character_trait(
    check: &mut Checker<'_>,
    nature: &AffectDefs,
    name: &Text,
) -> Option<TraitId> {
    let missing =
        || unknown("trait", name.get_ref(), nature.traits.iter().map(|def| def.key.as_str()));
    check.accept(name, nature.find_trait(name.get_ref()).ok_or_else(missing))
}

pub(crate) fn need(check: &mut Checker<'_>, nature: &AffectDefs, name: &Text) -> Option<NeedId> {
    let missing =
        || unknown("need", name.get_ref(), nature.needs.iter().map(|def| def.key.as_str()));
    check.accept(name, nature.find_need(name.get_ref()).ok_or_else(missing))
}

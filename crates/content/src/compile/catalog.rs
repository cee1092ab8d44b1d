//! `[concept.*]`, `[deed.*]` and `[tie.*]`.

use crate::compile::{calendar, deeds, variables};
use townsfolk_core::spelling::{fold, same};
use townsfolk_core::{
    Catalog, Concept, ConceptDef, Concepts, DeedDef, DeedId, Goods, Presence, VarId,
};

use townsfolk_social::{KindDef, Kinds, TieKind};

use crate::compile::checker::{Checker, Section, SectionEntry, in_order};
use crate::schema;
use crate::schema::{Number, Text, TomlMap};
use crate::suggest::unknown;

/// The keys and names of [`Concept::PERSON`] and [`Concept::EVENT`], which content need not define.
const BUILT_IN: [(&str, &str); 2] = [("person", "people"), ("event", "the news")];

/// The names that the rest of content can use for concepts, deeds and kinds of tie.
pub(crate) struct CatalogKeys<'a> {
    concepts: Section<'a, schema::ConceptToml>,
    deeds: Section<'a, schema::DeedToml>,
    vars: Section<'a, schema::VarToml>,
    pub(crate) kinds: Kinds,
}

impl<'a> CatalogKeys<'a> {
    pub(crate) fn compile(check: &mut Checker<'a>) -> Self {
        let limit = usize::from(u16::MAX) - BUILT_IN.len();
        let deeds = check.files.iter().flat_map(|file| [&file.deed, &file.exchange_deeds]);
        Self {
            concepts: check.section("concept", limit, |file| &file.concept),
            deeds: check.section_of("deed", limit, deeds.flat_map(in_order)),
            kinds: tie_kinds(check),
            vars: check.section("var", VarId::MOST.into(), |file| &file.var),
        }
    }

    pub(crate) fn concept(&self, key: &str) -> Result<Concept, String> {
        self.known_concept(key).ok_or_else(|| unknown("concept", key, self.concepts.keys()))
    }

    /// The concept with this key, without the cost of a suggestion if there is none.
    pub(crate) fn known_concept(&self, key: &str) -> Option<Concept> {
        let built_in = BUILT_IN.iter().position(|(built_in, _)| same(built_in, key));
        let position = built_in.or_else(|| Some(self.concepts.position(key)? + BUILT_IN.len()))?;
        Some(Concept(position as u16))
    }

    pub(crate) fn deed(&self, key: &str) -> Result<DeedId, String> {
        self.deeds.find(key).map(|position| DeedId(position as u16))
    }

    pub(crate) fn has_deed(&self, key: &str) -> bool {
        self.deeds.position(key).is_some()
    }

    /// Whether `key` is that of an exchange, which is a deed too.
    pub(crate) fn has_exchange(&self, key: &str) -> bool {
        self.exchange(key).is_ok()
    }

    pub(crate) fn exchange(&self, key: &str) -> Result<DeedId, String> {
        let is_exchange =
            |entry: &&SectionEntry<'_, schema::DeedToml>| entry.def.exchange.is_some();
        let found = self.deeds.position(key).filter(|it| is_exchange(&&self.deeds.entries[*it]));
        let known =
            self.deeds.entries.iter().filter(is_exchange).map(|it| it.key.get_ref().as_str());
        found.map(|position| DeedId(position as u16)).ok_or_else(|| unknown("exchange", key, known))
    }

    pub(crate) fn tie_kind(&self, key: &str) -> Result<TieKind, String> {
        tie_kind(&self.kinds, key)
    }

    pub(crate) fn written_concepts(
        &self,
    ) -> impl Iterator<Item = (Concept, &SectionEntry<'a, schema::ConceptToml>)> {
        (BUILT_IN.len() as u16..=u16::MAX).map(Concept).zip(&self.concepts.entries)
    }

    pub(crate) fn written_deeds(
        &self,
    ) -> impl Iterator<Item = (DeedId, &SectionEntry<'a, schema::DeedToml>)> {
        (0..=u16::MAX).map(DeedId).zip(&self.deeds.entries)
    }

    pub(crate) fn find(&self, check: &mut Checker<'_>, name: &Text) -> Option<Concept> {
        check.accept(name, self.concept(name.get_ref()))
    }

    pub(crate) fn catalog(&self, check: &mut Checker<'_>) -> Catalog {
        let (goods, presence) = Default::default();
        let built_in = BUILT_IN.map(|(key, name)| ConceptDef {
            key: key.to_owned(),
            name: name.to_owned(),
            parent: None,
            goods,
            presence,
        });
        let concepts = self.concepts.entries.iter().map(|entry| self.concept_def(check, entry));
        Catalog {
            concepts: Concepts::from(Vec::from_iter(built_in.into_iter().chain(concepts))),
            deeds: self.deeds.entries.iter().map(|entry| self.deed_def(check, entry)).collect(),
            vars: self.vars.entries.iter().map(|entry| variables::var_def(check, entry)).collect(),
            calendar: calendar::compile(check),
        }
    }

    fn concept_def(
        &self,
        check: &mut Checker<'_>,
        entry: &SectionEntry<'_, schema::ConceptToml>,
    ) -> ConceptDef {
        let def = entry.def;
        if BUILT_IN.iter().any(|(key, _)| same(key, entry.key.get_ref())) {
            check.report(entry.key, format!("the concept `{}` is built in", entry.key));
        }
        let parent = |def: &&schema::ConceptToml| {
            Some(self.concepts.entries[self.concepts.position(def.is_a.as_ref()?.get_ref())?].def)
        };
        let lineage: Vec<_> =
            std::iter::successors(Some(def), parent).take(Concepts::DEPTH).collect();
        if lineage.len() == Concepts::DEPTH {
            check.report(
                entry.key,
                format!(
                    "`is_a` goes round in a circle from `{}`, or is {} deep",
                    entry.key,
                    Concepts::DEPTH
                ),
            );
        }
        // An inherited field is checked only in the concept that writes it, so that its mistake is reported
        // once.
        def.lot.iter().for_each(|lot| _ = check.count(lot, "`lot`"));
        def.lasts.iter().chain(&def.reach).for_each(|time| _ = check.time(time));
        let numbers = [
            (&def.salience, "`salience`", 0.01..=100.0),
            (&def.striking, "`striking`", 0.0..=1.0),
            (&def.opinion, "`opinion`", -1.0..=1.0),
            (&def.least_favour, "`least_favour`", -1.0..=1.0),
            (&def.noticed, "`noticed`", 0.0..=1.0),
            (&def.recognised, "`recognised`", 0.0..=1.0),
        ];
        for (number, what, range) in numbers {
            number.as_ref().map(|number| check.number(number, what, range));
        }

        let plain = Goods::default();
        let goods = Goods {
            price: lineage.iter().find_map(|def| def.price).unwrap_or(plain.price),
            lot: lineage
                .iter()
                .find_map(|def| def.lot.as_ref())
                .map_or(plain.lot, |lot| *lot.get_ref()),
            stock: lineage.iter().find_map(|def| def.stock).unwrap_or(plain.stock),
            bulk: lineage.iter().find_map(|def| def.bulk).unwrap_or(plain.bulk),
            lasts: lineage.iter().find_map(|def| def.lasts.as_ref()?.get_ref().parse().ok()),
            least_favour: lineage
                .iter()
                .find_map(|def| Some(*def.least_favour.as_ref()?.get_ref())),
        };
        let parent = def.is_a.as_ref().and_then(|parent| self.find(check, parent));
        ConceptDef {
            key: entry.key(),
            name: entry.name_or_key(&def.name),
            parent,
            goods,
            presence: presence(&lineage),
        }
    }

    fn deed_def(
        &self,
        check: &mut Checker<'_>,
        entry: &SectionEntry<'_, schema::DeedToml>,
    ) -> DeedDef {
        let def = entry.def;
        if let (Some(wear), None) = (&def.wear, &def.tool) {
            check.report(wear, "`wear` needs a `tool` to wear out");
        }
        let name_of = |parameter: &Text| {
            let name = parameter.get_ref().split(':').next().unwrap_or_default();
            name.trim().trim_start_matches('$').to_owned()
        };
        let parameters = Vec::from_iter(def.takes.iter().map(name_of));
        let says = def.says.as_ref().map(|says| deeds::wording(check, says, &parameters));
        DeedDef {
            key: entry.key(),
            name: says.unwrap_or_else(|| entry.name_or_key(&def.name)),
            parameters,
            is_scripted: def.is_scripted(),
            follows: def.follows,
            lasts: def.lasts.as_ref().and_then(|lasts| check.time(lasts)),
            sleep: def.sleep,
            at: def.at.as_ref().and_then(|kind| self.find(check, kind)),
            tool: def.tool.as_ref().and_then(|tool| self.find(check, tool)),
            wear: def
                .wear
                .as_ref()
                .and_then(|wear| check.number(wear, "`wear`", 0.0..=1.0))
                .unwrap_or(0.0),
            uses: self.amounts(check, &def.uses),
            makes: self.amounts(check, &def.makes),
            for_sale: def.for_sale,
            earns: def.earns,
            fogs: def.fogs.as_ref().and_then(|fog| {
                check.number(&fog.times, "`times`", 0.01..=100.0).zip(check.time(&fog.lasts))
            }),
        }
    }

    fn amounts(
        &self,
        check: &mut Checker<'_>,
        table: &TomlMap<schema::Spanned<u16>>,
    ) -> Vec<(Concept, u16)> {
        let amount =
            |(kind, count)| Some((self.find(check, kind)?, check.count(count, "an amount")));
        in_order(table).into_iter().filter_map(amount).collect()
    }
}

fn tie_kind(kinds: &Kinds, key: &str) -> Result<TieKind, String> {
    kinds
        .find(key)
        .map_err(|_| unknown("kind of tie", key, kinds.iter().map(|(_, def)| def.key.as_str())))
}

/// Each field from the nearest concept of `lineage` that gives it.
fn presence(lineage: &[&schema::ConceptToml]) -> Presence {
    let plain = Presence::default();
    let number = |field: fn(&schema::ConceptToml) -> &Option<Number>, plain: f32| {
        lineage.iter().find_map(|def| field(def).as_ref()).map_or(plain, |number| *number.get_ref())
    };
    Presence {
        salience: number(|def| &def.salience, plain.salience),
        indoors: lineage.iter().find_map(|def| def.indoors).unwrap_or(plain.indoors),
        striking: number(|def| &def.striking, plain.striking),
        opinion: number(|def| &def.opinion, plain.opinion),
        reach: lineage
            .iter()
            .find_map(|def| def.reach.as_ref()?.get_ref().parse().ok())
            .unwrap_or(plain.reach),
        felt: lineage.iter().find_map(|def| def.felt).unwrap_or(plain.felt),
        noticed: number(|def| &def.noticed, plain.noticed),
        recognised: number(|def| &def.recognised, plain.recognised),
    }
}

/// The built-in kinds of tie, with what `[tie.*]` adds or changes.
fn tie_kinds(check: &mut Checker<'_>) -> Kinds {
    let (section, mut kinds) =
        (check.section("kind of tie", Kinds::MOST, |file| &file.tie), Kinds::default());
    for entry in &section.entries {
        let written = entry.def;
        let built_in = kinds.find(entry.key.get_ref()).and_then(|kind| kinds.get(kind)).cloned();
        let mut def = built_in.unwrap_or_else(|_| KindDef::new(entry.key()));
        def.half_life = match &written.half_life {
            Some(text) if fold(text.get_ref()) == "never" => None,
            Some(text) => check.time(text),
            None => def.half_life,
        };
        def.warmth = check.fraction(&written.warmth, "`warmth`", -1.0).unwrap_or(def.warmth);
        def.catching = check.fraction(&written.catching, "`catching`", 0.0).unwrap_or(def.catching);
        def.secret = written.secret.unwrap_or(def.secret);
        check.accept(entry.key, kinds.define(def));
    }
    for entry in &section.entries {
        for name in &entry.def.excludes {
            let rival = check.accept(name, tie_kind(&kinds, name.get_ref()));
            if let Some((kind, rival)) = kinds.find(entry.key.get_ref()).ok().zip(rival) {
                check.accept(name, kinds.exclude(kind, rival));
            }
        }
    }
    kinds
}

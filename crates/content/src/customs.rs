//! `[tie.*]`, `[social]`, `[manners]`, and what events do to ties.

use std::collections::BTreeMap;

use townsfolk_core::Concept;
use townsfolk_core::spelling::fold;
use townsfolk_mind::{Judgement, Manners, Move, Steps};
use townsfolk_social::{KindDef, Kinds, Policy, SocialParams, TieKind};

use crate::catalog::Lexicon;
use crate::checker::{Checker, in_order};
use crate::schema::{self, Number, Table, Text};

pub(crate) fn kinds(check: &mut Checker<'_>) -> Kinds {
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
            let rival = check.accept(name, crate::catalog::tie_kind(&kinds, name.get_ref()));
            if let Some((kind, rival)) = kinds.find(entry.key.get_ref()).ok().zip(rival) {
                check.accept(name, kinds.exclude(kind, rival));
            }
        }
    }
    kinds
}

/// `params` with what `table` overrides.
pub(crate) fn social_params(
    check: &mut Checker<'_>,
    mut params: SocialParams,
    table: Option<&schema::Social>,
) -> SocialParams {
    let Some(table) = table else { return params };
    let policy = table.policy.as_ref().and_then(|policy| match &*fold(policy.get_ref()) {
        "weighed" => Some(Policy::Weighed),
        "plain" => Some(Policy::Plain),
        _ => check.accept(policy, Err("a `policy` is `weighed` or `plain`")),
    });
    params.policy = policy.unwrap_or(params.policy);
    params.gullibility =
        check.fraction(&table.gullibility, "`gullibility`", 0.0).unwrap_or(params.gullibility);
    params.discount = check.fraction(&table.discount, "`discount`", 0.0).unwrap_or(params.discount);
    params.lie_cost = check.fraction(&table.lie_cost, "`lie_cost`", 0.0).unwrap_or(params.lie_cost);
    params.hearsay = table.hearsay.unwrap_or(params.hearsay);
    params
}

pub(crate) fn manners(check: &mut Checker<'_>, lexicon: &Lexicon<'_>) -> Manners {
    let usual = Manners::default();
    let Some(def) = check.single("manners", |file| &file.manners) else { return usual };
    let mut steps = |table: &Option<Table<Number>>, usual: Steps| {
        let step = |(kind, step): (&Text, &Number)| {
            movable(check, lexicon, kind).zip(check.number(step, "a step", -1.0..=1.0))
        };
        table.as_ref().map_or(usual, |table| in_order(table).into_iter().filter_map(step).collect())
    };
    Manners {
        greeting: steps(&def.greeting, usual.greeting),
        chat: steps(&def.chat, usual.chat),
        loan: steps(&def.loan, usual.loan),
        snub: steps(&def.snub, usual.snub),
        sale: steps(&def.sale, usual.sale),
        lie: steps(&def.lie, usual.lie),
        common_ground: check
            .fraction(&def.common_ground, "`common_ground`", 0.0)
            .unwrap_or(usual.common_ground),
        reciprocity: check
            .fraction(&def.reciprocity, "`reciprocity`", 0.0)
            .unwrap_or(usual.reciprocity),
    }
}

/// For each concept that has any, `moves` and `fatal`, each from the nearest concept that gives it.
pub(crate) fn judgements(
    check: &mut Checker<'_>,
    lexicon: &Lexicon<'_>,
    concepts: &townsfolk_core::Concepts,
) -> BTreeMap<Concept, Judgement> {
    let (mut moves, mut fatal) = (BTreeMap::new(), BTreeMap::new());
    for (concept, entry) in lexicon.written_concepts() {
        let def = entry.def;
        if (def.moves.is_some() || def.fatal.is_some()) && !concepts.is_a(concept, Concept::EVENT) {
            check.report(
                entry.key,
                format!(
                    "`moves` and `fatal` are for kinds of event, and `{}` is not one",
                    entry.key
                ),
            );
        }
        let step = |(kind, step): (&Text, &schema::Move)| {
            let anyone = check.fraction(&step.anyone, "`anyone`", -1.0).unwrap_or(0.0);
            let by_victim = check.fraction(&step.by_victim, "`by_victim`", -1.0).unwrap_or(0.0);
            Some(Move { kind: movable(check, lexicon, kind)?, anyone, by_victim })
        };
        moves.extend(
            def.moves.as_ref().map(|table| {
                (concept, Vec::from_iter(in_order(table).into_iter().filter_map(step)))
            }),
        );
        fatal.extend(def.fatal.map(|is_fatal| (concept, is_fatal)));
    }
    let judgement = |concept: Concept| {
        let moves = concepts
            .lineage(concept)
            .find_map(|wider| moves.get(&wider).cloned())
            .unwrap_or_default();
        let fatal =
            concepts.lineage(concept).find_map(|wider| fatal.get(&wider).copied()).unwrap_or(false);
        (fatal || !moves.is_empty()).then_some((concept, Judgement { moves, fatal }))
    };
    concepts.family(Concept::EVENT).iter().copied().filter_map(judgement).collect()
}

/// A kind of tie that can be moved by steps.
fn movable(check: &mut Checker<'_>, lexicon: &Lexicon<'_>, name: &Text) -> Option<TieKind> {
    match check.accept(name, lexicon.tie_kind(name.get_ref()))? {
        TieKind::MEMBER => check.accept(name, Err("`member` cannot be moved by steps")),
        kind => Some(kind),
    }
}

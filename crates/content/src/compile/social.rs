//! `[social]`, `[manners]`, and what events do to ties.

use std::collections::BTreeMap;

use townsfolk_core::Concept;
use townsfolk_core::spelling::fold;
use townsfolk_mind::{Judgement, Manners, Parties, TieShift, TieSteps};
use townsfolk_social::{Policy, SocialParams, TieKind};

use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::{Checker, in_order};
use crate::schema;
use crate::schema::{Number, Text, TomlMap};

/// `params` with what `table` overrides.
pub(crate) fn social_params(
    check: &mut Checker<'_>,
    mut params: SocialParams,
    table: Option<&schema::SocialToml>,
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

pub(crate) fn manners(check: &mut Checker<'_>, catalog_keys: &CatalogKeys<'_>) -> Manners {
    let usual = Manners::default();
    let Some(def) = check.single("manners", |file| &file.manners) else { return usual };
    let mut steps = |table: &Option<TomlMap<Number>>, usual: TieSteps| {
        let step = |(kind, step): (&Text, &Number)| {
            movable(check, catalog_keys, kind).zip(check.number(step, "a step", -1.0..=1.0))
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
        betrayal: steps(&def.betrayal, usual.betrayal),
        common_ground: check
            .fraction(&def.common_ground, "`common_ground`", 0.0)
            .unwrap_or(usual.common_ground),
        reciprocity: check
            .fraction(&def.reciprocity, "`reciprocity`", 0.0)
            .unwrap_or(usual.reciprocity),
    }
}

/// For each concept that has any, `moves`, `fatal`, `secret_to` and `leaves`, each from the nearest concept that gives it.
pub(crate) fn judgements(
    check: &mut Checker<'_>,
    catalog_keys: &CatalogKeys<'_>,
    concepts: &townsfolk_core::Concepts,
) -> BTreeMap<Concept, Judgement> {
    let (mut moves, mut fatal) = (BTreeMap::new(), BTreeMap::new());
    let (mut secret_to, mut leaves) = (BTreeMap::new(), BTreeMap::new());
    for (concept, entry) in catalog_keys.written_concepts() {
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
        if (def.secret_to.is_some() || def.leaves.is_some())
            && !concepts.is_a(concept, Concept::EVENT)
        {
            let key = entry.key;
            check.report(
                key,
                format!("`secret_to` and `leaves` are for kinds of event, and `{key}` is not one"),
            );
        }
        secret_to.extend(def.secret_to.as_ref().map(|names| (concept, parties(check, names))));
        let trace = def.leaves.as_ref().and_then(|name| {
            let kind = Some(catalog_keys.find(check, name)?)
                .filter(|it| !concepts.is_a(*it, Concept::EVENT));
            let mistake =
                || format!("`{name}` is a kind of event, and `leaves` takes a kind of thing");
            check.accept(name, kind.ok_or_else(mistake))
        });
        let is_for_victim = def.found_by.as_ref().and_then(|name| match &*fold(name.get_ref()) {
            _ if def.leaves.is_none() => check.accept(name, Err("`found_by` goes with `leaves`")),
            "anyone" => Some(false),
            "victim" => Some(true),
            _ => {
                check.accept(name, Err(format!("`found_by` is `anyone` or `victim`, not `{name}`")))
            }
        });
        leaves.extend(trace.map(|kind| (concept, (kind, is_for_victim == Some(true)))));
        let step = |(kind, step): (&Text, &schema::MoveToml)| {
            let anyone = check.fraction(&step.anyone, "`anyone`", -1.0).unwrap_or(0.0);
            let by_victim = check.fraction(&step.by_victim, "`by_victim`", -1.0).unwrap_or(0.0);
            Some(TieShift { kind: movable(check, catalog_keys, kind)?, anyone, by_victim })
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
        let secret_to = concepts.lineage(concept).find_map(|wider| secret_to.get(&wider).copied());
        let (leaves, for_victim) =
            concepts.lineage(concept).find_map(|wider| leaves.get(&wider).copied()).unzip();
        let is_found_by_victim = for_victim == Some(true);
        let has_any = fatal || !moves.is_empty() || secret_to.is_some() || leaves.is_some();
        has_any
            .then_some((concept, Judgement { moves, fatal, secret_to, leaves, is_found_by_victim }))
    };
    concepts.family(Concept::EVENT).iter().copied().filter_map(judgement).collect()
}

fn parties(check: &mut Checker<'_>, names: &[Text]) -> Parties {
    let mut parties = Parties::default();
    for name in names {
        match &*fold(name.get_ref()) {
            "doer" => parties.doer = true,
            "victim" => parties.victim = true,
            _ => check.report(name, format!("`secret_to` takes `doer` and `victim`, not `{name}`")),
        }
    }
    parties
}

/// A kind of tie that can be moved by steps.
fn movable(
    check: &mut Checker<'_>,
    catalog_keys: &CatalogKeys<'_>,
    name: &Text,
) -> Option<TieKind> {
    match check.accept(name, catalog_keys.tie_kind(name.get_ref()))? {
        TieKind::MEMBER => check.accept(name, Err("`member` cannot be moved by steps")),
        kind => Some(kind),
    }
}

//! `[growth]`.

use townsfolk_affect::TraitId;
use townsfolk_mind::MindRules;

use crate::compile::checker::{Checker, in_order};
use crate::compile::places::Geography;
use crate::definitions::Variety;
use crate::suggest::unknown;
use crate::{Growth, PopulationPlan};

impl Growth {
    pub(crate) fn compile(
        check: &mut Checker<'_>,
        geography: &Geography<'_>,
        written: &PopulationPlan,
        rules: &MindRules,
    ) -> Option<Self> {
        let def = check.single("growth", |file| &file.growth)?;
        let (gate, road) = (geography.find(check, &def.gate), check.time(&def.road));
        if gate.is_some_and(|gate| gate.settlement() != Self::MODEL) {
            check.report(
                &def.gate,
                "the gate must be in the first settlement, which is the one that is copied",
            );
        }
        if def.given_names.get_ref().is_empty() {
            check.report(&def.given_names, "there must be at least one name");
        }
        for parts in [&def.family_names, &def.settlement_names] {
            if parts.get_ref().is_empty() || parts.get_ref().iter().any(Vec::is_empty) {
                check.report(
                    parts,
                    "there must be at least one list of parts, and something in each",
                );
            }
        }
        let mut pattern = written.clone();
        pattern.people.retain(|person| person.identity.home.settlement() == Self::MODEL);
        let lodgers = def.lodgers.iter().filter_map(|name| {
            let missing = || {
                unknown(
                    "archetype",
                    name.get_ref(),
                    rules.archetypes.iter().map(|it| it.key.as_str()),
                )
            };
            check.accept(
                name,
                rules.find_archetype(name.get_ref()).map(|(id, _)| id).ok_or_else(missing),
            )
        });
        let lodgers = lodgers.collect();
        let place_names = in_order(&def.place_names).into_iter().filter_map(|(key, parts)| {
            let place = Some(geography.find(check, key)?).filter(|it| it.settlement() == Self::MODEL);
            let named = place.filter(|_| !parts.is_empty() && !parts.iter().any(Vec::is_empty)).map(|it| (it, parts.clone()));
            check.accept(key, named.ok_or("this must be a place of the first settlement, with lists of parts that are not empty"))
        });
        let variety = Variety {
            place_names: place_names.collect(),
            sizes: def
                .sizes_vary
                .as_ref()
                .and_then(|it| check.number(it, "`sizes_vary`", 0.0..=0.5))
                .unwrap_or(0.0),
            lodgers,
            keeps_quarrels: check
                .fraction(&def.keeps_quarrels, "`keeps_quarrels`", 0.0)
                .unwrap_or(1.0),
            new_quarrels: def.new_quarrels,
        };
        Some(Self {
            pattern,
            variety,
            general_traits: (0..=u16::MAX)
                .zip(&rules.affect.traits)
                .filter(|(_, def)| def.motivation.is_none())
                .map(|(id, def)| (TraitId(id), def.usual))
                .collect(),
            gate: gate?,
            road: road?,
            given_names: [def.given_names.get_ref(), &def.feminine_names, &def.masculine_names]
                .map(Vec::clone),
            family_names: def.family_names.get_ref().clone(),
            settlement_names: def.settlement_names.get_ref().clone(),
        })
    }
}

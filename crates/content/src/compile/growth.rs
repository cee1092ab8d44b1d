//! `[growth]`.

use townsfolk_affect::{AffectDefs, TraitId};

use crate::compile::checker::Checker;
use crate::compile::places::Geography;
use crate::{Growth, PopulationPlan};

impl Growth {
    pub(crate) fn compile(
        check: &mut Checker<'_>,
        geography: &Geography<'_>,
        written: &PopulationPlan,
        nature: &AffectDefs,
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
        Some(Self {
            pattern,
            general_traits: (0..=u16::MAX)
                .zip(&nature.traits)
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

//! `[growth]`: more settlements on the pattern of the first, under new names.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_affect::{Nature, TraitId};
use townsfolk_core::{GameTime, Gender, Holder, PlaceId, Purpose, Rng, SettlementId, Subject};
use townsfolk_stage::Site;

use crate::checker::Checker;
use crate::geography::Geography;
use crate::{Founding, GroupPlan, PersonPlan, ThingPlan};

/// Settlements lie on a grid this wide, each with a road to the one before and the one above.
const GRID: u16 = 8;
/// How many names are drawn before one that is taken gets a number.
const DRAWS: usize = 20;
/// The most that a copy differs from its model in a general trait.
const VARIETY: f32 = 0.3;
const FIRST: SettlementId = SettlementId(0);

/// How content makes more settlements.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growth {
    /// The first settlement, and those who live in it.
    pattern: Founding,
    gate: PlaceId,
    /// Each with its usual value.
    general_traits: Vec<(TraitId, f32)>,
    road: GameTime,
    /// For anyone, for the feminine, and for the masculine.
    given_names: [Vec<String>; 3],
    family_names: Vec<Vec<String>>,
    settlement_names: Vec<Vec<String>>,
}

impl Growth {
    pub(crate) fn gather(
        check: &mut Checker<'_>,
        geography: &Geography<'_>,
        written: &Founding,
        nature: &Nature,
    ) -> Option<Self> {
        let def = check.single("growth", |file| &file.growth)?;
        let (gate, road) = (geography.find(check, &def.gate), check.time(&def.road));
        if gate.is_some_and(|gate| gate.settlement() != FIRST) {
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
        pattern.people.retain(|person| person.identity.home.settlement() == FIRST);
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

    /// The most people that one settlement is given.
    pub fn capacity(&self) -> usize {
        self.pattern.population()
    }

    /// Whether `key` is one that a generated person with this `name` could have been given.
    pub fn is_generated_key(key: &str, name: &str) -> bool {
        let is_number =
            |rest: &str| rest.strip_prefix('_').is_some_and(|n| n.parse::<u64>().is_ok());
        name.contains(' ')
            && key
                .strip_prefix(&key_for(name))
                .is_some_and(|rest| rest.is_empty() || is_number(rest))
    }

    /// The same with its animals.
    pub fn size(&self) -> usize {
        self.pattern.people.len()
    }

    /// Settlement number `id`, with the first `people` of the pattern under new names.
    ///
    /// `copies` are the settlements that have the first one's layout so far, in order. `taken` are the
    /// folded keys of everyone, living or dead, and of every group, among which are the settlements.
    pub fn settlement(
        &self,
        seed: u64,
        id: SettlementId,
        people: usize,
        copies: &[SettlementId],
        taken: &mut BTreeSet<String>,
    ) -> Founding {
        let mut rng = Rng::new(seed, id.0.into(), Purpose::Founding, 0);
        let (key, name) = fresh(taken, || compound(&self.settlement_names, &mut rng));

        let (count, width) = (copies.len(), usize::from(GRID));
        let neighbours =
            [count.checked_sub(1).filter(|_| count % width != 0), count.checked_sub(width)];
        let road = |other: usize| {
            (
                self.gate.moved_to(id),
                self.gate.moved_to(copies[other]),
                self.road.scaled(0.75 + rng.random::<f32>() / 2.0),
            )
        };
        let roads = neighbours.into_iter().flatten().map(road).collect();

        let moved = |place: PlaceId| (place.settlement() == FIRST).then(|| place.moved_to(id));
        let rename = |subject: Subject| {
            subject.place().map_or(Some(subject), |place| moved(place).map(Subject::from))
        };
        let mut families = BTreeMap::new();
        let people = self.pattern.first(people).map(|model| {
            let (key, name) = if model.animal {
                (format!("{key}/{}", model.key), model.name.clone())
            } else {
                // Those who share a last name in the pattern share one here.
                let family = families
                    .entry(model.name.rsplit(' ').next())
                    .or_insert_with(|| compound(&self.family_names, &mut rng));
                let [plain, feminine, masculine] = &self.given_names;
                let given = match model.identity.gender {
                    Gender::Feminine if !feminine.is_empty() => feminine,
                    Gender::Masculine if !masculine.is_empty() => masculine,
                    _ => plain,
                };
                fresh(taken, || {
                    format!("{} {family}", rng.choose(given).map_or("", String::as_str))
                })
            };
            let mut disposition = model.disposition.clone();
            for &(id, usual) in &self.general_traits {
                let level = model
                    .disposition
                    .traits
                    .iter()
                    .rfind(|(each, _)| *each == id)
                    .map_or(usual, |(_, level)| *level);
                disposition.traits.push((
                    id,
                    (level + VARIETY * (rng.random::<f32>() - rng.random::<f32>())).clamp(0.0, 1.0),
                ));
            }
            let mut identity = model.identity;
            identity.home = identity.home.moved_to(id);
            identity.work = moved(identity.work).unwrap_or(identity.home);

            let priors = model.priors.iter().filter_map(|prior| prior.renamed(rename)).collect();
            let coins = (model.coins as f32 * (0.5 + rng.random::<f32>())) as u32;
            PersonPlan { key, name, identity, coins, priors, disposition, ..*model }
        });
        let people = people.collect();

        let things = self.pattern.things.iter().filter_map(|model| {
            let holder = Subject::from(model.holder)
                .place()
                .map_or(Some(model.holder), |place| moved(place).map(Holder::Place))?;
            let mut spec = model.spec;
            spec.condition *= 0.6 + 0.4 * rng.random::<f32>();
            Some(ThingPlan { key: None, spec, holder, ..*model })
        });
        let (site, groups) = (Site { key, name, layout: FIRST.0 }, &self.pattern.groups);
        // A group that is not copied has its ties already.
        let is_copied = |holder: Subject| match holder {
            Subject::Group(group) => groups.get(group.index()).is_some_and(GroupPlan::is_copied),
            _ => holder.concept().is_none(),
        };
        let ties = self
            .pattern
            .ties
            .iter()
            .filter(|plan| is_copied(plan.holder()))
            .filter_map(|plan| plan.renamed(rename));
        Founding {
            groups: groups.iter().map(|model| model.for_settlement(id, &site)).collect(),
            ties: ties.collect(),
            sites: vec![site],
            roads,
            people,
            things: things.collect(),
        }
    }
}

impl GroupPlan {
    fn is_copied(&self) -> bool {
        self.settlement == FIRST && !self.shared
    }

    /// The group as a generated settlement has it: a copy, or the same one.
    fn for_settlement(&self, id: SettlementId, site: &Site) -> Self {
        let mut plan = Self { settlement: id, ..self.clone() };
        plan.charter.homes.iter_mut().for_each(|home| *home = home.moved_to(id));
        if self.settlement != FIRST {
            plan.charter = Default::default();
        } else if self.charter.everyone {
            (plan.key, plan.name) = (site.key.clone(), site.name.clone());
        } else if !self.shared {
            plan.key = format!("{}/{}", site.key, self.key);
        }
        plan
    }
}

/// One part from each list, joined.
fn compound(parts: &[Vec<String>], rng: &mut Rng) -> String {
    parts.iter().filter_map(|choices| rng.choose(choices)).map(String::as_str).collect()
}

/// `name` in lower case, with `_` for all that a key cannot have.
pub(crate) fn key_for(name: &str) -> String {
    let is_kept = |letter: char| {
        letter.is_ascii_alphanumeric() || !(letter.is_ascii() || letter.is_whitespace())
    };
    name.to_lowercase().chars().map(|letter| if is_kept(letter) { letter } else { '_' }).collect()
}

/// A key that is not `taken`, and the name that it is made from.
fn fresh(taken: &mut BTreeSet<String>, mut draw: impl FnMut() -> String) -> (String, String) {
    let mut attempt = 0;
    loop {
        let name = draw();
        let mut key = key_for(&name);
        if attempt >= DRAWS {
            key = format!("{key}_{}", taken.len() + attempt - DRAWS);
        }
        if taken.insert(townsfolk_core::spelling::fold(&key).into_owned()) {
            return (key, name);
        }
        attempt += 1;
    }
}

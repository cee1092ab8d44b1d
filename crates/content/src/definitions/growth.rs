//! Generating more settlements as copies of the first, under new names.

use super::Variety;
use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_affect::TraitId;
use townsfolk_core::{GameTime, Gender, Holder, PlaceId, Purpose, Rng, SettlementId, Subject};
use townsfolk_stage::SettlementDef;

use crate::key::key_for;
use crate::{GroupPlan, PersonPlan, PopulationPlan, ThingPlan};

/// Generated settlements lie on a grid this wide. Each has a road to the settlement on its left and to the
/// one above it.
const GRID: u16 = 8;
/// How many names are drawn before one that is taken gets a number.
const DRAWS: usize = 20;
/// The most that a copy differs from its model in a general trait.
const VARIETY: f32 = 0.3;

/// How content makes more settlements.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growth {
    /// The first settlement, and those who live in it.
    pub(crate) pattern: PopulationPlan,
    pub(crate) gate: PlaceId,
    /// The traits that vary from copy to copy, each with its usual level.
    pub(crate) general_traits: Vec<(TraitId, f32)>,
    pub(crate) road: GameTime,
    /// Three lists of given names: for anyone, for feminine characters, and for masculine characters.
    pub(crate) given_names: [Vec<String>; 3],
    pub(crate) family_names: Vec<Vec<String>>,
    pub(crate) settlement_names: Vec<Vec<String>>,
    pub(crate) variety: Variety,
}

impl Growth {
    /// The settlement that is copied, which is the first.
    pub(crate) const MODEL: SettlementId = SettlementId(0);

    /// How many people a settlement usually has, at most.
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

    /// The most people and animals that one settlement is given.
    pub fn size(&self) -> usize {
        self.pattern.people.len()
    }

    /// The stand-in id and the key of each person and each thing that is copied.
    pub fn models(&self) -> impl Iterator<Item = (Subject, &str)> {
        let people = self.pattern.people.iter().map(|it| (it.identity.id.into(), it.key.as_str()));
        people.chain(
            self.pattern.things.iter().filter_map(|it| Some((it.id.into(), it.key.as_deref()?))),
        )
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
    ) -> PopulationPlan {
        let mut rng = Rng::new(seed, id.0.into(), Purpose::Founding, 0);
        let (key, name) = unused_key(taken, || draw_name(&self.settlement_names, &mut rng));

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

        let moved =
            |place: PlaceId| (place.settlement() == Growth::MODEL).then(|| place.moved_to(id));
        let rename = |subject: Subject| {
            subject.place().map_or(Some(subject), |place| moved(place).map(Subject::from))
        };
        let (mut families, mut names) = (BTreeMap::new(), BTreeSet::new());
        let lodgers = self.lodgers(people.saturating_sub(self.capacity()), &mut rng);
        let people = self.pattern.first(people).chain(&lodgers).map(|model| {
            let (key, name) = if model.animal {
                (format!("{key}/{}", model.key), model.name.clone())
            } else {
                // Those who share a last name in the pattern share one here.
                let family = families
                    .entry(model.name.rsplit(' ').next())
                    .or_insert_with(|| draw_name(&self.family_names, &mut rng));
                let [plain, feminine, masculine] = &self.given_names;
                let given = match model.identity.gender {
                    Gender::Feminine if !feminine.is_empty() => feminine,
                    Gender::Masculine if !masculine.is_empty() => masculine,
                    _ => plain,
                };
                let mut draw =
                    || format!("{} {family}", rng.choose(given).map_or("", String::as_str));
                // A namesake in another settlement only costs a number in the key.
                let unlike = || {
                    (1..DRAWS)
                        .map(|_| draw())
                        .find(|it| !names.contains(it))
                        .unwrap_or_else(&mut draw)
                };
                unused_key(taken, unlike)
            };
            names.insert(name.clone());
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
        let (site, groups) =
            (SettlementDef { key, name, layout: Growth::MODEL.0 }, &self.pattern.groups);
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
        let mut plan = PopulationPlan {
            groups: groups.iter().map(|model| model.for_settlement(id, &site)).collect(),
            ties: ties.collect(),
            levels: self.pattern.levels.iter().filter_map(|plan| plan.renamed(rename)).collect(),
            sites: vec![site],
            roads,
            people,
            things: things.collect(),
            events: self.pattern.events.iter().map(|model| model.for_settlement(id)).collect(),
        };
        self.variety.vary_quarrels(&mut plan, &mut rng);
        plan
    }
}

impl GroupPlan {
    fn is_copied(&self) -> bool {
        self.settlement == Growth::MODEL && !self.shared
    }

    /// The group as a generated settlement has it: a copy, or the same one.
    fn for_settlement(&self, id: SettlementId, site: &SettlementDef) -> Self {
        let mut plan = Self { settlement: id, ..self.clone() };
        plan.charter.homes.iter_mut().for_each(|home| *home = home.moved_to(id));
        if self.settlement != Growth::MODEL {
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
pub(super) fn draw_name(parts: &[Vec<String>], rng: &mut Rng) -> String {
    parts.iter().filter_map(|choices| rng.choose(choices)).map(String::as_str).collect()
}

/// A key that is not `taken`, and the name that it is made from.
fn unused_key(taken: &mut BTreeSet<String>, mut draw: impl FnMut() -> String) -> (String, String) {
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

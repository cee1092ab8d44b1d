//! How generated settlements differ from the first, and from one another.

use std::collections::BTreeMap;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_core::{NpcId, PlaceId, Purpose, Rng, SettlementId, Subject};
use townsfolk_mind::ArchetypeId;
use townsfolk_social::{Tie, TieKind};

use super::growth::draw_name;
use crate::{Growth, PersonPlan, PopulationPlan, TiePlan};

/// What content says of that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Variety {
    /// How far a settlement's size can be from the usual, as a share of it.
    pub(crate) sizes: f32,
    /// The archetypes of which a large settlement has more. If there are none, any will do.
    pub(crate) lodgers: Vec<ArchetypeId>,
    /// Places of the first settlement, each with the parts that its copies are named from.
    pub(crate) place_names: Vec<(PlaceId, Vec<Vec<String>>)>,
    /// The chance that each dislike and each event is copied.
    pub(crate) keeps_quarrels: f32,
    /// How many pairs start out at odds beside those.
    pub(crate) new_quarrels: u8,
}

/// How much two who start out at odds dislike each other.
const ILL_WILL: f32 = -0.7;

impl Growth {
    /// How many of the `people` who are left to place go to settlement `id`, when there are so many `settlements` left to make.
    ///
    /// They are dealt out nearly evenly, so that the last settlement is not too small to feed itself.
    pub fn share(&self, seed: u64, id: SettlementId, people: usize, settlements: usize) -> usize {
        let even = people.div_ceil(settlements);
        let swing = 2.0 * Rng::new(seed, id.0.into(), Purpose::Founding, 1).random::<f32>() - 1.0;
        let size = even as f32 * (1.0 + self.variety.sizes * swing);
        if settlements == 1 {
            people
        } else {
            (size.round() as usize).clamp(1, people + 1 - settlements)
        }
    }

    /// The names that settlement `id` gives to some of its places, in place of those of the first.
    pub fn place_names(
        &self,
        seed: u64,
        id: SettlementId,
    ) -> impl Iterator<Item = (PlaceId, String)> {
        let mut rng = Rng::new(seed, id.0.into(), Purpose::Founding, 2);
        self.variety
            .place_names
            .iter()
            .map(move |(place, parts)| (place.moved_to(id), draw_name(parts, &mut rng)))
    }

    /// So many more models, for a settlement that is larger than the first. Each has someone's trade, another's home, and no kin.
    pub(super) fn lodgers(&self, count: usize, rng: &mut Rng) -> Vec<PersonPlan> {
        let is_wanted = |it: &&PersonPlan| {
            self.variety.lodgers.is_empty() || self.variety.lodgers.contains(&it.identity.archetype)
        };
        let people = Vec::from_iter(self.pattern.people.iter().filter(|it| !it.animal));
        let wanted = Vec::from_iter(people.iter().copied().filter(is_wanted));
        let first_free =
            self.pattern.people.iter().map(|it| it.identity.id.slot() + 1).max().unwrap_or(0);
        let lodger = |number: usize| {
            let mut lodger = (*rng.choose(&wanted).or(people.first())?).clone();
            // A stand-in past all that content has, whichever settlement they are in.
            lodger.identity.id = NpcId::first_in(((1 << 20) + first_free + number) as u32);
            (lodger.identity.home, lodger.identity.routine) =
                (rng.choose(&people)?.identity.home, None);
            (lodger.name, lodger.age, lodger.essential) = (format!("lodger {number}"), None, false);
            lodger.disposition.roles.retain(|(_, target, _)| target.is_none());
            Some(lodger)
        };
        (0..count).filter_map(lodger).collect()
    }
}

impl Variety {
    /// Drops some of the quarrels that `plan` has from its model, and starts others.
    pub(super) fn vary_quarrels(&self, plan: &mut PopulationPlan, rng: &mut Rng) {
        let mut kept = BTreeMap::new();
        let mut is_kept = |one: Subject, other: Subject| {
            *kept
                .entry((one.min(other), one.max(other)))
                .or_insert_with(|| rng.random::<f32>() < self.keeps_quarrels)
        };
        plan.ties.retain(|it| !matches!(it, TiePlan::True(tie) if tie.weight < 0.0 && !is_kept(tie.from, tie.to)));
        // A death is always kept, since someone starts dead by it.
        plan.events.retain(|it| {
            let doer = it.part.doer.filter(|_| !it.fatal);
            doer.is_none_or(|doer| is_kept(doer.into(), it.part.victim.unwrap_or(doer).into()))
        });
        let people = Vec::from_iter(
            plan.people.iter().filter(|it| !it.animal && it.age.is_none_or(|age| age >= 16.0)),
        );
        for _ in 0..self.new_quarrels {
            let pair = rng
                .choose(&people)
                .zip(rng.choose(&people))
                .map(|(one, other)| (one.identity, other.identity));
            if let Some((one, other)) = pair.filter(|(one, other)| one.home != other.home) {
                let both = [(one.id, other.id), (other.id, one.id)];
                plan.ties.extend(
                    both.map(|(from, to)| {
                        TiePlan::True(Tie::new(from, TieKind::LIKES, to, ILL_WILL))
                    }),
                );
            }
        }
    }
}

//! Those whom the life cycle brings into the world: the newborn, and incomers from beyond the map.

use rand::RngExt;
use townsfolk_affect::TraitId;
use townsfolk_core::{Gender, NpcId, PlaceId, spelling};
use townsfolk_memory::Memory;
use townsfolk_mind::{ArchetypeId, Identity, LifeEvent};
use townsfolk_social::Tie;

use super::Review;
use super::trades::Job;
use crate::defs::populate::Newcomer;
use crate::lives::Day;
use crate::{Control, NewsKind, Stale, World};

/// How long after a birth a woman does not conceive, in years.
const NURSING: f32 = 0.5;
/// The share of the way from the usual level of a trait to their parents' mean that a child is expected to be.
const HEREDITY: f32 = 0.6;
/// The most that anyone differs from what is expected of them in a trait.
const VARIETY: f32 = 0.4;
/// How many names are drawn before one that someone has had gets a number in its key.
const DRAWS: usize = 12;

/// All that is settled about someone before they enter the world.
struct Person {
    gender: Gender,
    age: f32,
    family: String,
    job: Job,
    home: PlaceId,
    parents: Vec<NpcId>,
}

impl World {
    /// Has `npc` conceive by her `spouse`, or bear the child that is due.
    pub(super) fn have_children(
        &mut self,
        npc: NpcId,
        spouse: NpcId,
        age: f32,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        let me = self.npcs.state(npc)?.identity();
        let Some(life) = self.lives.get(npc).filter(|_| me.gender == Gender::Feminine) else {
            return Ok(());
        };
        let (births, pregnancy) = (review.rules.births_at(age), review.rules.pregnancy);
        match life.expecting {
            Some(due) if due <= review.today => return self.give_birth(me, spouse, review),
            None if births > 0.0
                && life.children.last().and_then(|it| self.lives.get(*it)?.born).is_none_or(
                    |born| (review.today - born) as f32 >= NURSING * self.defs.year() as f32,
                ) =>
            {
                // The wait to conceive is what is left of the usual time between births.
                let wait = (1.0 / births - pregnancy.ratio(self.year()) - NURSING).max(0.1);
                let is_at_home = matches!(
                    self.control(spouse),
                    Ok(Control::OffScreen | Control::History | Control::Driven)
                ) && self.npcs.settlement_of(spouse) == Ok(review.settlement);
                if is_at_home
                    && review.comes_about(1.0 / wait)
                    && review.rng.random::<f32>() < self.room_left(review.settlement, review)
                {
                    self.lives.change(npc, |life| {
                        life.expecting = Some(review.today + pregnancy.as_days() as Day)
                    });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn give_birth(
        &mut self,
        mother: Identity,
        father: NpcId,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        let Some(archetype) = review.rules.stages.first().and_then(|stage| stage.archetype) else {
            return Ok(());
        };
        let family = self.entity_name(father).and_then(family_name).map(str::to_owned);
        let family = family.unwrap_or_else(|| review.new_family_name());
        let gender = if review.rng.random() { Gender::Feminine } else { Gender::Masculine };
        let (job, parents) = (Job { archetype, work: None }, vec![mother.id, father]);
        self.lives.change(mother.id, |life| life.expecting = None);
        let Some(child) = self.add_person(
            Person { gender, age: 0.0, family, job, home: mother.home, parents },
            review,
        )?
        else {
            return Ok(());
        };
        self.lives.change(child, |life| {
            (life.born, life.mother, life.father) =
                (Some(review.today), Some(mother.id), Some(father))
        });
        let (kin, mut ties) = (review.rules.kin, Vec::new());
        for parent in [mother.id, father] {
            let Some(life) = self.lives.get_mut(parent) else { continue };
            ties.push((parent, kin.parent, kin.child));
            ties.extend(life.children.iter().map(|it| (*it, kin.sibling, kin.sibling)));
            ties.extend(life.parents().map(|it| (it, kin.relative, kin.relative)));
            life.children.push(child);
        }
        for (other, theirs, ours) in
            ties.into_iter().filter(|(other, ..)| self.npcs.is_awake(*other))
        {
            for tie in [Tie::new(child, theirs, other, 1.0), Tie::new(other, ours, child, 1.0)] {
                self.society.set(self.now, tie).map_err(Stale::of_ties(child))?;
            }
        }
        self.announce(
            review.rules.event(LifeEvent::Birth),
            Some(mother.id),
            Some(child),
            mother.home,
        )
    }

    /// Has someone come from beyond the map, for a `job` or else for whichever has most need of them.
    pub(super) fn bring_in(
        &mut self,
        gender: Gender,
        age: f32,
        job: Option<Job>,
        review: &mut Review<'_>,
    ) -> Result<Option<NpcId>, Stale> {
        let job = job.or_else(|| self.best_job(review.settlement, &[], review));
        let Some((job, home)) = job.zip(self.roomiest(review.settlement)) else { return Ok(None) };
        let family = review.new_family_name();
        let incomer = self
            .add_person(Person { gender, age, family, job, home, parents: Vec::new() }, review)?;
        if let Some(npc) = incomer {
            self.fit_out(npc, job.archetype, review)?;
            self.announce(review.rules.event(LifeEvent::Arrival), Some(npc), None, home)?;
        }
        Ok(incomer)
    }

    /// Adds `person` at the level that their neighbours live at, unless the world is full.
    fn add_person(
        &mut self,
        person: Person,
        review: &mut Review<'_>,
    ) -> Result<Option<NpcId>, Stale> {
        let (defs, settlement) = (std::sync::Arc::clone(&self.defs), person.home.settlement());
        let Some(archetype) = defs.rules().archetype(person.job.archetype) else { return Ok(None) };
        self.fetch_settlement(settlement)?;
        let in_history = self.is_at_history_level(settlement);
        let (key, name) = self.new_name(&person, review);
        let mut disposition = archetype.disposition.clone();
        disposition.traits.extend(self.inborn_traits(
            &person.parents,
            person.job.archetype,
            review,
        ));
        let Some(id) = self.npcs.new_id() else { return Ok(None) };
        let Person { gender, age, job, home, .. } = person;
        let identity = Identity {
            id,
            archetype: job.archetype,
            home,
            work: job.work.unwrap_or(home),
            gender,
            routine: None,
        };
        let (coins, social, memory) =
            (archetype.coins, archetype.social, Memory::new(archetype.memory).unwrap_or_default());
        let newcomer = Newcomer {
            key,
            name,
            identity,
            coins,
            memory,
            social,
            disposition,
            stranger: false,
            age: Some(age),
        };
        self.populator().move_in(newcomer, [])?;
        self.lives.change(id, |life| life.stage = Some(review.rules.stage_at(age) as u8));
        if in_history {
            self.set_in_history(id, true)?;
        }
        self.make_known(identity)?;
        self.emit(id, NewsKind::Arrived);
        Ok(Some(id))
    }

    /// A key that no one has, and a name that no one has had if one can be found, and that no neighbour has in any case.
    fn new_name(&self, person: &Person, review: &mut Review<'_>) -> (String, String) {
        let neighbours = self.residents(person.home.settlement());
        let is_neighbours =
            |name: &String| neighbours.iter().any(|it| self.entity_name(it.id) == Some(name));
        let is_taken = |key: &str| {
            self.npcs.find_exact(key).is_some()
                || self.npcs.find(key).is_some()
                || self.find_group(key).is_some()
        };
        let given = review.rules.names_for(person.gender);
        let drawn = (0..DRAWS).map(|_| {
            format!("{} {}", review.rng.choose(given).map_or("", String::as_str), person.family)
        });
        let name = drawn
            .min_by_key(|name| (is_neighbours(name), is_taken(&spelling::fold(name))))
            .unwrap_or_default();
        let plain = spelling::fold(&name).replace(|it: char| !it.is_alphanumeric(), "_");
        let numbered = (2..).map(|number| format!("{plain}_{number}"));
        (
            [plain.clone()]
                .into_iter()
                .chain(numbered)
                .find(|key| !is_taken(key))
                .unwrap_or_default(),
            name,
        )
    }

    /// Each general trait of someone with these `parents`, who lives as `archetype` does.
    fn inborn_traits(
        &self,
        parents: &[NpcId],
        archetype: ArchetypeId,
        review: &mut Review<'_>,
    ) -> Vec<(TraitId, f32)> {
        let rules = self.defs.rules();
        let general = (0..=u16::MAX)
            .map(TraitId)
            .zip(&rules.affect.traits)
            .filter(|(_, def)| def.motivation.is_none());
        let level = |(id, def): (TraitId, &townsfolk_affect::TraitDef)| {
            let own = rules
                .archetype(archetype)
                .and_then(|it| it.disposition.traits.iter().rfind(|(own, _)| *own == id));
            let usual = own.map_or(def.usual, |(_, level)| *level);
            let minds = parents.iter().filter_map(|npc| self.npcs.state(*npc).ok()?.awake());
            let pull: f32 =
                minds.map(|it| it.mind().affect().trait_level(&rules.affect, id) - usual).sum();
            let chance = VARIETY * (review.rng.random::<f32>() - review.rng.random::<f32>());
            (id, (usual + HEREDITY * pull / 2.0 + chance).clamp(0.0, 1.0))
        };
        general.map(level).collect()
    }
}

impl Review<'_> {
    fn new_family_name(&mut self) -> String {
        let parts = self.rules.family_names.iter().filter_map(|choices| self.rng.choose(choices));
        parts.map(String::as_str).collect()
    }
}

/// The last plain word of `name` after its first, so `Underhill` in `Rolf Underhill Jr.`
fn family_name(name: &str) -> Option<&str> {
    let is_plain = |word: &&str| word.chars().all(|it| it.is_alphabetic() || "-'’".contains(it));
    name.split_whitespace().skip(1).filter(is_plain).last()
}

//! Everyone who has ever lived, and how they are related.

use townsfolk_core::{GameTime, NpcId};

use crate::lives::{Day, Life, day_of};
use crate::{Kin, LifeInfo, Stale, World};

impl World {
    /// How long a year is, by the content's calendar.
    pub fn year(&self) -> GameTime {
        GameTime::days(self.defs.year())
    }

    /// Every person who has ever been in the world and has not been despawned, players too, in the order in which they came.
    pub fn census(&self) -> impl Iterator<Item = LifeInfo<'_>> {
        let everyone = self.npcs.roster().iter().chain(self.npcs.graves().keys().copied());
        let mut people = Vec::from_iter(everyone.filter(|npc| !self.npcs.is_animal(*npc)));
        people.sort_by_key(|npc| npc.slot());
        people.into_iter().filter_map(|npc| self.life(npc).ok())
    }

    /// One person's line in the census. They may be dead, or have left.
    pub fn life(&self, npc: NpcId) -> Result<LifeInfo<'_>, Stale> {
        let ((key, name), life) =
            (self.npcs.names(npc).ok_or(Stale::Npc(npc))?, self.lives.get(npc));
        let (rules, end) = (self.defs.rules(), life.and_then(|life| life.end.as_deref()));
        let years = |day: Day| f64::from(day) / self.defs.year() as f64;
        let living = self.npcs.state(npc).ok().map(|state| state.identity());
        let archetype =
            living.and_then(|it| rules.archetype(it.archetype)).map(|it| it.key.as_str());
        let stage = rules
            .life
            .as_ref()
            .zip(living.and(self.age(npc)))
            .and_then(|(it, age)| it.stages.get(it.stage_at(age)));
        let exists = |npc: &NpcId| self.npcs.roster().contains(*npc);
        let marriages =
            life.into_iter().flat_map(|life| &life.marriages).filter(|(spouse, _)| exists(spouse));
        Ok(LifeInfo {
            id: npc,
            key,
            name,
            gender: self.npcs.gender(npc)?,
            born: life.and_then(|life| life.born).map(years),
            died: end.filter(|end| !end.has_left).map(|end| years(end.day)),
            left: end.filter(|end| end.has_left).map(|end| years(end.day)),
            mother: life.and_then(|life| life.mother).filter(exists),
            father: life.and_then(|life| life.father).filter(exists),
            marriages: marriages.map(|(spouse, day)| (*spouse, years(*day))).collect(),
            children: life.map_or(&[], |life| &life.children),
            home: living.map(|it| it.home).or(end.map(|end| end.home)),
            archetype: archetype.or(end.map(|end| end.archetype.as_str())).unwrap_or_default(),
            stage: stage.map(|stage| stage.key.as_str()),
            is_expecting: end.is_none() && life.is_some_and(|life| life.expecting.is_some()),
            is_essential: life.is_some_and(|life| life.essential),
        })
    }

    /// How many years old `npc` is, or was when they died or left. `None` if no one knows when they were born.
    pub fn age(&self, npc: NpcId) -> Option<f32> {
        let life = self.lives.get(npc)?;
        let day = life.end.as_ref().map_or(day_of(self.now), |end| end.day);
        Some((day - life.born?) as f32 / self.defs.year() as f32)
    }

    /// What `other` is to `npc`, if they are kin. It follows from parents and spouses, whatever either believes.
    pub fn kin(&self, npc: NpcId, other: NpcId) -> Option<Kin> {
        self.lives.kin(npc, other)
    }

    /// Has the life cycle never make `npc` die, leave or change their way of life, or lets it again. They still age, a child still
    /// grows up, and they can still be killed.
    pub fn set_essential(&mut self, npc: NpcId, essential: bool) -> Result<(), Stale> {
        recorded!(self.set_essential(npc, essential));
        self.enter_in_census(npc)?;
        self.lives.change(npc, |life| life.essential = essential);
        Ok(())
    }

    /// Gives a living person a life on record, and an age, if the world had no life cycle when they entered it.
    pub(crate) fn enter_in_census(&mut self, npc: NpcId) -> Result<(), Stale> {
        let me = self.npcs.state(npc)?.identity();
        match self.lives.get_mut(npc) {
            Some(life) if life.born.is_some() => {}
            Some(life) => life.born = Life::begin(me, None, &self.defs, self.now).born,
            None => self.lives.insert(Life::begin(me, None, &self.defs, self.now)),
        }
        Ok(())
    }
}

//! Giving a character another home, workplace or archetype. They keep their memories, ties, feelings and belongings.

use townsfolk_core::{NpcId, Obstacle, PlaceId};
use townsfolk_memory::{Link, Opinion, Strength};
use townsfolk_mind::{ArchetypeId, Identity};

use crate::{ArchetypeError, Stale, World};

impl World {
    /// Has `npc` live at `place` from now on. They know the place, and go there when they next go home.
    ///
    /// They leave the groups that their old home put them in, and join those of the new one. No one else is told, so
    /// friends will look for them at the old house for a while.
    pub fn set_home(&mut self, npc: NpcId, place: PlaceId) -> Result<(), Stale> {
        recorded!(self.set_home(npc, place));
        self.change_life(Identity { home: place, ..self.npcs.state(npc)?.identity() })
    }

    /// Has `npc` work at `place` from now on, in the way that [`set_home`](Self::set_home) moves their home.
    pub fn set_work(&mut self, npc: NpcId, place: PlaceId) -> Result<(), Stale> {
        recorded!(self.set_work(npc, place));
        self.change_life(Identity { work: place, ..self.npcs.state(npc)?.identity() })
    }

    /// Has `npc` live as the content's `archetype` does, starting with the next step.
    ///
    /// They take on its routine, needs, roles and groups, and lose those of the old one. If it works at a kind of place
    /// that their workplace is not, they work at the first such place in their settlement, or else at home.
    pub fn set_archetype(&mut self, npc: NpcId, archetype: &str) -> Result<(), ArchetypeError> {
        recorded!(self.set_archetype(npc, archetype));
        let found = self
            .defs
            .rules()
            .find_archetype(archetype)
            .filter(|(_, def)| !townsfolk_core::is_vacant(&def.key));
        let (archetype, _) = found.ok_or_else(|| ArchetypeError::Unknown(archetype.to_owned()))?;
        let me = self.as_archetype(npc, archetype)?;
        Ok(self.change_life(me)?)
    }

    /// Who `npc` would be with another `archetype`.
    pub(super) fn as_archetype(
        &self,
        npc: NpcId,
        archetype: ArchetypeId,
    ) -> Result<Identity, ArchetypeError> {
        let was = self.npcs.state(npc)?.identity();
        let Some(def) = self.defs.rules().archetype(archetype) else { return Ok(was) };
        if def.animal != self.npcs.is_animal(npc) {
            return Err(ArchetypeError::Species(def.key.clone()));
        }
        let map = self.places.world_map();
        let suits = |place: &PlaceId| {
            let is_of_kind = def
                .works_at
                .is_none_or(|kind| map.place(*place).is_some_and(|it| self.is_a(it.kind, kind)));
            is_of_kind && !self.obstacles().contains(&Obstacle::Destroyed(*place))
        };
        let others = map
            .places(was.home.settlement())
            .map(|(place, _)| place)
            .filter(|_| def.works_at.is_some());
        let work = [was.work].into_iter().chain(others).find(suits).unwrap_or(was.home);
        Ok(Identity { archetype, work, ..was })
    }

    pub(crate) fn change_life(&mut self, me: Identity) -> Result<(), Stale> {
        if self.is_in_history(me.id) {
            // What is theirs at their old home and workplace ages again, and at the new ones does not.
            self.mind(me.id)?;
            self.set_in_history(me.id, false)?;
            let changed = self.change_life(me);
            return self.set_in_history(me.id, true).and(changed);
        }
        let (npc, now, defs) = (me.id, self.now, std::sync::Arc::clone(&self.defs));
        let was = self.npcs.state(npc)?.identity();
        let moves =
            [(was.home, me.home), (was.work, me.work)].into_iter().filter(|(old, new)| old != new);
        let new_places =
            moves.map(|(_, place)| Ok(Link::new(self.places.map().place(place)?.kind, place)));
        let new_places = new_places.collect::<Result<Vec<_>, Stale>>()?;
        self.change_memory(npc, |mind| {
            mind.change_life(me, defs.rules(), &defs.catalog().calendar, defs.seed(), now);
            for link in new_places {
                mind.memory_mut().implant(now, link.opinion(Opinion::AtFirst(0.5)), Strength::FULL);
            }
        })?;
        let [from, to] =
            [was, me].map(|who| defs.rules().archetype(who.archetype).map(|def| def.social));
        if let Some(to) =
            to.filter(|_| self.circle(npc).is_ok_and(|it| it.params() == from.unwrap_or_default()))
        {
            self.society.set_params(npc, to).map_err(Stale::of_ties(npc))?;
        }
        if !self.npcs.is_animal(npc) {
            self.membership_rules
                .transfer(was, me, &mut self.society, now)
                .map_err(Stale::of_ties(npc))?;
        }
        self.have_them_look(vec![npc])
    }
}

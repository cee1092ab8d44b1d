//! The game's own numbers for entities.

use townsfolk_core::Subject;

use crate::{GameIdError, Stale, World};

impl World {
    /// Gives `entity` the game's own `id`, or takes it away. It is saved with the world.
    ///
    /// No two entities have one id. An entity that is despawned or removed loses its id, and one that has
    /// been used up or forgotten gives it up to the next that is given it.
    pub fn set_game_id(
        &mut self,
        entity: impl Into<Subject>,
        id: Option<u64>,
    ) -> Result<(), GameIdError> {
        let entity = entity.into();
        recorded!(self.set_game_id(entity, id));
        let Some(id) = id else {
            self.game_ids.remove(entity);
            return Ok(());
        };
        self.check_entity(entity)?;
        if let Some(holder) = self.find_by_game_id(id).filter(|holder| *holder != entity) {
            match self.check_entity(holder) {
                Ok(()) => return Err(GameIdError::Taken { id, holder }),
                Err(error @ Stale::Paging(_)) => return Err(error.into()),
                // The holder is gone, and gives the id up.
                Err(_) => {}
            }
        }
        self.game_ids.insert(entity, id);
        Ok(())
    }

    /// The game's own id for `entity`, if it has given one.
    pub fn game_id(&self, entity: impl Into<Subject>) -> Option<u64> {
        self.game_ids.id_of(entity.into())
    }

    /// The entity that the game gave this `id`. A thing may have been used up since.
    pub fn find_by_game_id(&self, id: u64) -> Option<Subject> {
        self.game_ids.entity_with(id)
    }
}

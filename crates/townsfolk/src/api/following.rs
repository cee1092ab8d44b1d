//! Bringing along those who are following someone.

use townsfolk_core::{NpcId, PlaceId};

use crate::{Stale, World};

impl World {
    /// Moves each off-screen character who is following `leader` to where `leader` now is, and their own followers
    /// after them. A driven follower is for the game to move.
    pub(crate) fn bring_followers(&mut self, leader: NpcId) -> Result<(), Stale> {
        let (place, mut leaders) = (self.place_of(leader)?, vec![leader]);
        while let Some(leader) = leaders.pop() {
            let followers = Vec::from_iter(self.followers(leader)?);
            self.body_mut(leader)?.followers.clone_from(&followers);
            for follower in followers {
                if self.body(follower).is_ok_and(|body| !body.is_driven() && body.place() != place)
                {
                    self.carry(follower, place)?;
                    leaders.push(follower);
                }
            }
        }
        Ok(())
    }

    /// Those who are doing a deed that `follows` `leader`, in order of id.
    pub fn followers(&self, leader: NpcId) -> Result<impl Iterator<Item = NpcId>, Stale> {
        let is_following = move |npc: &NpcId| {
            let doing = self.npcs.is_awake(*npc).then(|| self.body(*npc).ok()?.doing()).flatten();
            doing.is_some_and(|doing| self.defs.catalog().leader_in(doing.action) == Some(leader))
        };
        Ok(self.body(leader)?.followers.iter().copied().filter(is_following))
    }

    /// Puts `npc` at `place` in the middle of a deed, which goes on. They look round.
    pub(super) fn carry(&mut self, npc: NpcId, place: PlaceId) -> Result<(), Stale> {
        self.fetch_mind(npc)?;
        if let Some(body) = self.stage_mut(self.npcs.settlement_of(npc)?)?.0.carry_off(npc, place) {
            self.arrive(npc, body)?;
        }
        self.commitments.review_by(npc, self.now);
        self.with_thinker(npc, |mind| mind.arrive())
    }
}

use townsfolk_core::{GameTime, GroupId, NpcId};

use crate::defs::AffectDefs;
use crate::ids::RoleId;

/// All that an [`AffectState`](crate::AffectState) needs beside itself, to appraise or to weigh.
#[derive(Clone, Copy)]
pub struct AffectContext<'a> {
    /// The definitions.
    pub defs: &'a AffectDefs,
    /// The time.
    pub now: GameTime,
    /// Whose state it is.
    pub me: NpcId,
    /// The importance of a role that follows from their ties to someone, or 0.
    pub tied: &'a dyn Fn(RoleId, NpcId) -> f32,
    /// Whether they believe that someone, who may be themselves, is in a group.
    pub is_member: &'a dyn Fn(NpcId, GroupId) -> bool,
}

impl std::fmt::Debug for AffectContext<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AffectContext")
            .field("now", &self.now)
            .field("me", &self.me)
            .finish_non_exhaustive()
    }
}

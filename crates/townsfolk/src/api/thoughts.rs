//! One short line for what a character is thinking. `docs/speech.md` has the rules.

use townsfolk_core::NpcId;
use townsfolk_mind::ThoughtBubble;

use crate::npcs::NpcState;
use crate::{Stale, World};

impl World {
    /// What is uppermost in `npc`'s mind, for a thought bubble. It is `None` for a player, who thinks for themselves.
    ///
    /// It goes by their plan, feelings and needs, so it can be mistaken, and can show what they would never say.
    /// It changes nothing, and pages nothing in. Someone dormant thinks only of their routine.
    pub fn thought(&self, npc: NpcId) -> Result<Option<ThoughtBubble<'_>>, Stale> {
        let state = self.npcs.state(npc)?;
        Ok(match state {
            _ if self.npcs.is_player(npc) => None,
            NpcState::Dormant(dormant) => {
                let goal = dormant.dormancy().span(&self.defs, self.now).goal();
                Some(ThoughtBubble::bare(npc, goal.map_or("idle", |_| "routine"), goal))
            }
            NpcState::Awake(character) => {
                let action = self.body(npc)?.doing().map(|doing| doing.action);
                let (defs, roster) = (&self.defs, self.npcs.roster().view());
                Some(character.mind().thought_bubble(
                    defs.rules(),
                    defs.catalog(),
                    roster,
                    self.now,
                    action,
                ))
            }
        })
    }
}

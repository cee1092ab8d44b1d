//! Passing the word to many characters at once.

use serde::{Deserialize, Serialize};
use townsfolk_core::{NpcId, Subject};

use townsfolk_social::{Audience, Claim, Tie, TieError};

use crate::{MessageError, NewsKind, World};

/// What is [sent](World::send).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Message {
    /// That there is this tie, true or not. Each listener weighs it at once, by what they make of the
    /// sender.
    Claim(Tie),
    /// The content's task to break off for, as by [`World::interrupt`].
    Order(String),
    /// Something of the game's own, which comes back in each recipient's [`News`](crate::News) after
    /// the next step.
    Payload(u64),
}

impl World {
    /// Sends `message` to the living characters in `audience` other than its sender, however far off
    /// they are, and returns them in order of id. The cost follows their number.
    ///
    /// A claim or an order wakes those who are dormant. With no sender, a claim is weighed as a stranger's would be.
    pub fn send(
        &mut self,
        from: Option<NpcId>,
        audience: Audience,
        message: Message,
    ) -> Result<Vec<NpcId>, MessageError> {
        recorded!(self.send(from, audience, message));
        from.map(|sender| self.npcs.state(sender)).transpose()?;
        let mut recipients = self.recipients(audience)?;
        recipients.retain(|npc| from != Some(*npc));
        if !matches!(message, Message::Payload(_)) {
            recipients.iter().try_for_each(|npc| self.mind(*npc).map(drop))?;
        }
        match message {
            Message::Claim(tie) => {
                self.admitting(&[tie.from, tie.to], |world| world.society.check(tie))?;
                let claim = from.into_iter().fold(Claim::new(tie), Claim::told_by);
                recipients
                    .iter()
                    .try_for_each(|npc| self.with_thinker(*npc, |mind| mind.hear(claim)))?;
            }
            Message::Order(task) => {
                let goal = self.goal(&task, &[])?;
                recipients.iter().try_for_each(|npc| {
                    self.give_order(*npc, goal.clone(), Vec::new(), None).map(drop)
                })?;
            }
            Message::Payload(payload) => recipients
                .iter()
                .for_each(|npc| self.emit(*npc, NewsKind::Message { from, payload })),
        }
        Ok(recipients)
    }

    /// The living characters in `audience`, in order of id.
    pub fn recipients(&self, audience: Audience) -> Result<Vec<NpcId>, TieError> {
        let recipients =
            self.asking([audience.subject()], || self.society.recipients(self.now, audience))?;
        Ok(recipients.into_iter().filter_map(Subject::npc).collect())
    }
}

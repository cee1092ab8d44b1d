//! Whom a message reaches, and telling a claim to them all.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, GroupId, Subject};

use crate::{Claim, Heard, Society, TieError, TieKind, TieQuery};

/// Whom a message is for. Where that is a group, it is for the group's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// One entity.
    One(Subject),
    /// The members of a group, and of the groups within it.
    Members(GroupId),
    /// All who have a tie of this kind to this entity, with a weight above 0. The members of a group
    /// that has one are included, unless a tie of their own says otherwise.
    TiedTo(TieKind, Subject),
    /// All to whom this entity has a tie of its own of this kind, with a weight above 0.
    TiesOf(Subject, TieKind),
}

impl Audience {
    /// The entity or the group that defines this audience.
    #[doc(hidden)]
    pub fn subject(self) -> Subject {
        match self {
            Self::Members(group) => group.into(),
            Self::One(entity) | Self::TiedTo(_, entity) | Self::TiesOf(entity, _) => entity,
        }
    }
}

impl Society {
    /// The living entities in `audience`, in order. The cost follows their number.
    ///
    /// A game that has a message of its own delivers it to these.
    pub fn recipients(&self, now: GameTime, audience: Audience) -> Result<Vec<Subject>, TieError> {
        let positive = |query| {
            self.ties(now, query).map(|ties| ties.into_iter().filter(|tie| tie.weight > 0.0))
        };
        let named = match audience {
            Audience::One(entity) if self.record(entity)?.dead => {
                return Err(TieError::Dead(entity));
            }
            Audience::One(entity) => vec![entity],
            Audience::Members(group) => return self.members(group),
            Audience::TiedTo(kind, to) => {
                positive(TieQuery::all().kind(kind).to(to))?.map(|tie| tie.from).collect()
            }
            Audience::TiesOf(from, kind) => {
                positive(TieQuery::all().kind(kind).from(from))?.map(|tie| tie.to).collect()
            }
        };
        let inherits = |member: Subject| match audience {
            Audience::TiedTo(kind, to) => self.circle_unless_lent(member).map(|circle| {
                circle.is_some_and(|circle| {
                    circle.weight(self.common_knowledge.at(now), kind, to) > 0.0
                })
            }),
            _ => Ok(true),
        };
        let mut recipients = Vec::with_capacity(named.len());
        for entity in named {
            let Some(group) = entity.group() else {
                recipients.extend(self.is_alive(entity).then_some(entity));
                continue;
            };
            for member in self.members(group)? {
                recipients.extend(inherits(member)?.then_some(member));
            }
        }
        recipients.sort_unstable();
        recipients.dedup();
        Ok(recipients)
    }

    /// Has everyone in `audience` but its teller [hear](crate::Circle::hear) `claim`, and says what
    /// each made of it.
    pub fn broadcast(
        &mut self,
        now: GameTime,
        audience: Audience,
        claim: Claim,
    ) -> Result<Vec<(Subject, Heard)>, TieError> {
        self.check_claim(claim)?;
        let mut listeners = self.recipients(now, audience)?;
        listeners.retain(|listener| claim.teller.map(Subject::from) != Some(*listener));
        // All are read before any hears it. A circle that is on loan hears nothing.
        let mut circle_unless_lent = Vec::with_capacity(listeners.len());
        for listener in listeners {
            circle_unless_lent.extend(self.circle_unless_lent(listener)?.map(|_| listener));
        }
        let hear = |listener| {
            Ok((listener, self.change(now, listener, |circle, at| circle.hear(at, claim))?))
        };
        circle_unless_lent.into_iter().map(hear).collect()
    }

    /// Whether `claim` passes [`check`](Self::check), its tellers are known, and the last is alive.
    pub fn check_claim(&self, claim: Claim) -> Result<(), TieError> {
        self.check(claim.tie)?;
        TieError::check("certainty", claim.certainty, 0.0)?;
        claim.origin.map(|origin| self.record(origin.into())).transpose()?;
        match claim.teller.map(|teller| self.record(teller.into())).transpose()? {
            Some(teller) if teller.dead => Err(TieError::Dead(teller.who)),
            _ => Ok(()),
        }
    }
}

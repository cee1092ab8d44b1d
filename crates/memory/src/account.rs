use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{EventId, GameTime, NpcId, Part, Parts};

/// One version of an event, as perceived or as told. Nothing that is told says whether it is true.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The event that it is a version of.
    pub event: EventId,
    /// What is said to have happened.
    pub parts: Parts,
    /// Whom it has passed through, from its first teller to its last. Empty for one's own.
    pub tellers: SmallVec<[NpcId; 4]>,
    /// When it was seen, made up or taken back.
    pub dated: GameTime,
    /// How long before the world's first midnight that was, if it was before. `dated` is then zero.
    pub earlier: GameTime,
    /// Whether it says that its first teller takes back all that they said before.
    pub retracts: bool,
    /// Whether it takes back what *anyone* has said of its parts, because their victim has been met alive. It also `retracts`.
    pub disproves: bool,
    /// Whether its last teller asked that it go no further.
    pub confided: bool,
    /// Keeps one's own lie apart from an equal account of what one saw. Telling it drops this.
    pub invented: bool,
}

impl Account {
    /// The longest chain that is kept. Past it, those just after the first teller drop out.
    pub const TELLERS: usize = 24;

    /// One's own account.
    pub fn own(event: EventId, parts: Parts, dated: GameTime) -> Self {
        let (tellers, earlier) = (SmallVec::new(), GameTime::ZERO);
        Self {
            event,
            parts,
            tellers,
            dated,
            earlier,
            retracts: false,
            disproves: false,
            confided: false,
            invented: false,
        }
    }

    /// One's own account, as if one had held it since the first of its `parts` happened.
    pub fn held_since_then(event: EventId, parts: Parts) -> Self {
        let (dated, earlier) =
            parts.first().map(|part| (part.time, part.earlier)).unwrap_or_default();
        Self { earlier, ..Self::own(event, parts, dated) }
    }

    /// How long before `now` it was seen, made up or taken back.
    #[inline]
    pub fn age(&self, now: GameTime) -> GameTime {
        now + self.earlier - self.dated
    }

    /// The account that a listener gets from `teller`.
    pub fn told_by(mut self, teller: NpcId) -> Self {
        if self.tellers.len() >= Self::TELLERS {
            self.tellers.remove(1);
        }
        self.tellers.push(teller);
        (self.invented, self.confided) = (false, false);
        self
    }

    /// The part with this `number`, if it has it.
    pub fn part(&self, number: u8) -> Option<&Part> {
        self.parts.iter().find(|part| part.number == number)
    }

    /// Who is said to have done the part with this `number`.
    pub fn doer(&self, number: u8) -> Option<NpcId> {
        self.part(number)?.doer
    }

    /// Whether `who` is said to have done any part of it.
    pub fn accuses(&self, who: NpcId) -> bool {
        self.parts.iter().any(|part| part.doer == Some(who))
    }
}

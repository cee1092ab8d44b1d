//! What moves a tie, as content has it.

use serde::{Deserialize, Serialize};
use townsfolk_social::TieKind;

/// A step for each of some kinds of tie.
pub type TieSteps = Vec<(TieKind, f32)>;

/// How everyday dealings move a character's ties to the other party.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manners {
    /// Greeting, or being greeted.
    pub greeting: TieSteps,
    /// A chat, for both.
    pub chat: TieSteps,
    /// Being lent a thing.
    pub loan: TieSteps,
    /// Being refused an answer.
    pub snub: TieSteps,
    /// Selling to someone.
    pub sale: TieSteps,
    /// Catching someone in a lie, beside the trust that it costs them.
    pub lie: TieSteps,
    /// The step in liking on learning that someone feels just as one does about a third party.
    pub common_ground: f32,
    /// The step in liking on coming to believe that someone is devoted to one.
    pub reciprocity: f32,
}

/// What believing in one kind of event does to a character's ties.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// The ties to its doer that it moves.
    pub moves: Vec<TieShift>,
    /// Whether its victim is taken for dead.
    pub fatal: bool,
}

/// A step of `certainty * (anyone + by_victim * regard for the victim)` in one kind of tie.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the formula covers them")]
pub struct TieShift {
    pub kind: TieKind,
    pub anyone: f32,
    pub by_victim: f32,
}

impl Default for Manners {
    fn default() -> Self {
        let liking = |step| vec![(TieKind::LIKES, step)];
        Self {
            greeting: liking(0.002),
            chat: liking(0.015),
            loan: liking(0.1),
            snub: liking(-0.08),
            sale: Vec::new(),
            lie: liking(-0.4),
            common_ground: 0.1,
            reciprocity: 0.2,
        }
    }
}

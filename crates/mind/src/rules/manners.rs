//! What moves a tie, as content has it.

use serde::{Deserialize, Serialize};
use townsfolk_core::Concept;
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
    /// Being lent or given a thing that is worth a great deal to them.
    pub loan: TieSteps,
    /// Being refused an answer.
    pub snub: TieSteps,
    /// Selling to someone.
    pub sale: TieSteps,
    /// Catching someone in a lie, beside the trust that it costs them.
    pub lie: TieSteps,
    /// Finding out that someone has given away one's secret.
    pub betrayal: TieSteps,
    /// The step in liking on learning that someone feels just as one does about a third party.
    pub common_ground: f32,
    /// The step in liking on coming to believe that someone is devoted to one.
    pub reciprocity: f32,
}

/// What one kind of event means to those who believe in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// The ties to its doer that it moves.
    pub moves: Vec<TieShift>,
    /// Whether its victim is taken for dead.
    pub fatal: bool,
    /// Who keeps it secret, if content says. Otherwise its doer does, if it is ill thought of.
    pub secret_to: Option<Parties>,
    /// The kind of thing that it leaves at its scene, for others to find.
    pub leaves: Option<Concept>,
    /// Whether only its victim can make anything of that, as only a thing's owner can tell that it has gone.
    pub is_found_by_victim: bool,
}

/// Some of the two who take part in an event.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each says whether that party is among them")]
pub struct Parties {
    pub doer: bool,
    pub victim: bool,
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
            betrayal: vec![(TieKind::LIKES, -0.4), (TieKind::TRUSTS, -0.5)],
            common_ground: 0.1,
            reciprocity: 0.2,
        }
    }
}

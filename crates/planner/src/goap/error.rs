use thiserror::Error;

/// The most facts, and the most actions, that a problem can have.
pub(super) const MAX_COUNT: usize = 1 << 24;
/// Far enough below the largest float that no sum or estimate can overflow.
const DEAREST: f64 = 1e100;
pub(super) const MAX_WEIGHT: f64 = 1000.0;

/// Why a problem cannot be posed.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// A cost is negative, not a number, or so large that a sum could overflow.
    #[error("a cost must be from 0 to {DEAREST:e}, and {0:?} is not")]
    Cost(f64),
    /// A weight is below 1 or above 1,000.
    #[error("a weight must be from 1 to {MAX_WEIGHT}, and {0:?} is not")]
    Weight(f64),
    /// A fact or an action belongs to another set of actions.
    #[error("a fact or an action was declared for another set of actions")]
    Foreign,
    /// An action has two effects on one fact.
    #[error("action number {0} changes one fact twice")]
    ChangedTwice(usize),
    /// An integer would leave the range of `i32`.
    #[error("an integer fact would overflow")]
    Overflow,
    /// There are over 2^24 facts, actions, requirements, effects, or links between the last two.
    #[error(
        "there are over {MAX_COUNT} facts, actions, requirements, effects or links between them"
    )]
    TooLarge,
    /// Two actions have one name.
    #[error("duplicate action name `{0}`")]
    DuplicateName(String),
    /// A fact or an action is spelt in two ways that differ only in letter case, Unicode form, spaces,
    /// or a full stop or comma at the end.
    #[error("`{0}` is another spelling of `{1}`; did you mean `{1}`?")]
    TwoSpellings(String, String),
    /// Something is wrong with the action of this name.
    #[error("action `{0}`: {1}")]
    Action(String, Box<ProblemError>),
}

pub(super) fn check_cost(cost: f64) -> Result<f64, ProblemError> {
    // Negative zero is in range, and would sort last by its bits.
    if (0.0..=DEAREST).contains(&cost) { Ok(cost.abs()) } else { Err(ProblemError::Cost(cost)) }
}

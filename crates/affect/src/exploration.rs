use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{PlaceId, Rng};

/// Bryant's way of exploring: three steps out, three back, and then on a heading well away from the last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exploration {
    /// In degrees.
    heading: f32,
    /// The places left behind on the way out, in order.
    trail: SmallVec<[PlaceId; Self::STEPS]>,
    returning: bool,
    /// Where the last step was to. If they are not there, they have been doing something else.
    bound_for: Option<PlaceId>,
}

impl Exploration {
    const STEPS: usize = 3;
    /// The least that a new heading differs from the last, in degrees.
    const TURN: f32 = 45.0;

    /// The heading of the way out, in degrees.
    pub fn heading(&self) -> f32 {
        self.heading
    }

    /// Which of `exits`, each with its bearing in degrees, to take from `here`.
    pub fn step(
        &mut self,
        here: PlaceId,
        exits: &[(PlaceId, f32)],
        rng: &mut Rng,
    ) -> Option<PlaceId> {
        if self.bound_for != Some(here) || self.trail.is_empty() {
            let heading =
                (self.heading + Self::TURN + rng.random::<f32>() * (360.0 - 2.0 * Self::TURN))
                    % 360.0;
            *self = Self { heading, ..Self::default() };
        }
        let alignment = |bearing: f32| ((bearing - self.heading).rem_euclid(360.0) - 180.0).abs();
        let onward = exits.iter().filter(|(exit, _)| !self.trail.contains(exit));
        let onward = onward.max_by(|a, b| alignment(a.1).total_cmp(&alignment(b.1)));
        self.bound_for = match onward.filter(|_| !self.returning && self.trail.len() < Self::STEPS)
        {
            Some((exit, _)) => {
                self.trail.push(here);
                Some(*exit)
            }
            None => {
                self.returning = true;
                self.trail.pop()
            }
        };
        self.bound_for
    }
}

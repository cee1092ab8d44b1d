//! Learning from what is claimed. A listener has their own circle to go by, and nothing else.

use townsfolk_core::{NpcId, Subject};

use crate::inherit::regard;
use crate::{Circle, Claim, Moment, Policy, Tie, TieKind};

/// What came of hearing a claim.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// What became of it.
    pub reception: Reception,
    /// How much it counted with the listener, from 0 to 1.
    pub force: f32,
    /// Whom the listener now takes for a liar, and trusts the less.
    pub liar: Option<NpcId>,
}

/// What a listener made of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reception {
    /// They knew nothing of it, and now believe it.
    Adopted,
    /// It agrees with what they believed, which it has strengthened.
    Reinforced,
    /// It has replaced what they believed.
    Overturned,
    /// They do not believe it.
    Rejected,
    /// It told them nothing: it is true of themselves, or is their own story come back.
    Known,
}

/// A claim with less force than this is not believed, even with nothing against it.
const DOUBTFUL: f32 = 0.2;
/// A claim that is wrong by this much is taken for a lie.
const STARK: f32 = 0.5;
/// The share of its weight that a matching claim adds, under the plain policy.
const REINFORCEMENT: f32 = 0.1;

impl Circle {
    /// How far they take `teller`'s word, from 0 to 1. `None` is someone unknown.
    pub fn credence(&self, at: Moment<'_>, teller: Option<NpcId>) -> f32 {
        let stance = teller.map(|teller| self.stance(at, teller.into())).unwrap_or_default();
        let trust =
            stance.iter().find(|tie| tie.kind == TieKind::TRUSTS).map_or(0.0, |tie| tie.weight);
        let earned = (0.65 + 0.3 * regard(at, &stance) + 0.5 * trust).clamp(0.0, 1.0);
        let bent = 2.0 * self.params.gullibility - 1.0;
        earned + bent * if bent < 0.0 { earned } else { 1.0 - earned }
    }

    /// Takes in `claim`, as their [`Policy`] has it.
    pub fn hear(&mut self, at: Moment<'_>, claim: Claim) -> Heard {
        let force = self.force(at, claim);
        let (reception, liar) = if claim.origin.map(Subject::from) == Some(self.owner) {
            (Reception::Known, None)
        } else if claim.tie.from == self.owner {
            self.hear_of_self(at, claim)
        } else {
            self.catch(at, claim, force);
            self.hear_of_another(at, claim, force)
        };
        liar.inspect(|liar| self.distrust(at, *liar));
        Heard { reception, force, liar }
    }

    /// They have caught `liar` out.
    pub fn distrust(&mut self, at: Moment<'_>, liar: NpcId) {
        self.nudge(at, TieKind::TRUSTS, liar.into(), -self.params.lie_cost);
    }

    /// A claim is as good as the less trusted of its two ends, and better from the horse's mouth.
    fn force(&self, at: Moment<'_>, claim: Claim) -> f32 {
        if self.params.policy == Policy::Plain {
            return 1.0;
        }
        let credence = self.credence(at, claim.teller).min(self.credence(at, claim.origin));
        claim.certainty * if claim.is_first_hand() { credence.sqrt() } else { credence }
    }

    fn hear_of_self(
        &self,
        at: Moment<'_>,
        Claim { tie, origin, .. }: Claim,
    ) -> (Reception, Option<NpcId>) {
        let own = self.bearing_on(at, tie.kind, tie.to).map_or(0.0, |own| own.weight_as(tie.kind));
        if agree(own, tie.weight) {
            return (Reception::Known, None);
        }
        let was_so =
            || self.history(at, tie.kind, tie.to).iter().any(|past| past.weight * tie.weight > 0.0);
        (Reception::Rejected, origin.filter(|_| (own - tie.weight).abs() >= STARK && !was_so()))
    }

    fn hear_of_another(
        &mut self,
        at: Moment<'_>,
        claim: Claim,
        force: f32,
    ) -> (Reception, Option<NpcId>) {
        let (told, is_plain) = (claim.tie.weight, self.params.policy == Policy::Plain);
        let heard = Claim { certainty: force, ..claim };
        let held = match self.belief_on(at, claim.tie) {
            _ if force < DOUBTFUL => return (Reception::Rejected, None),
            Some(held) => held,
            None => {
                self.hold(at, heard, true);
                return (Reception::Adopted, None);
            }
        };
        let believed = held.tie.weight_as(claim.tie.kind);
        let wins = if is_plain { told.abs() > believed.abs() } else { outweighs(heard, held) };
        if held.tie.kind != claim.tie.kind && told <= 0.0 && believed <= 0.0 {
            // That an enemy is no friend is no news.
            (Reception::Known, None)
        } else if agree(believed, told) && held.tie.kind == claim.tie.kind {
            self.hold(at, reinforced(held, heard, is_plain), held.teller.is_some());
            (Reception::Reinforced, None)
        } else if wins {
            self.hold(at, heard, true);
            let is_shown_up = claim.is_first_hand() && (believed - told).abs() >= STARK;
            (
                Reception::Overturned,
                held.origin.filter(|origin| is_shown_up && Some(*origin) != claim.origin),
            )
        } else {
            (Reception::Rejected, None)
        }
    }

    /// A teller's own tie of a catching kind draws the listener's after it, if that is the weaker.
    fn catch(&mut self, at: Moment<'_>, claim: Claim, force: f32) {
        let Tie { kind, to, weight, .. } = claim.tie;
        let caught = weight * at.kinds().get(kind).map_or(0.0, |def| def.catching);
        if caught != 0.0 && force >= DOUBTFUL && claim.is_first_hand() {
            self.reconsider(at, kind, to, |own| {
                (caught.abs() > own.abs()).then_some(own + force * (caught - own))
            });
        }
    }
}

fn agree(one: f32, other: f32) -> bool {
    one * other > 0.0 || one == other
}

/// Whoever started a story can change it, and anyone's word on their own ties beats hearsay.
fn outweighs(heard: Claim, held: Claim) -> bool {
    let is_hearsay = held.origin.is_some() && !held.is_first_hand();
    heard.certainty > held.certainty
        || heard.origin.is_some() && heard.teller == held.origin && heard.origin == held.origin
        || heard.is_first_hand() && is_hearsay && heard.certainty > held.certainty / 2.0
}

fn reinforced(held: Claim, heard: Claim, is_plain: bool) -> Claim {
    let (old, new) = (held.tie.weight, heard.tie.weight);
    let (weight, certainty) = if is_plain {
        let greater = if new.abs() > old.abs() { new } else { old };
        (greater + REINFORCEMENT * new, 1.0)
    } else {
        let share = heard.certainty / (heard.certainty + held.certainty);
        // Independent tellers add up. One rumour by two routes counts once.
        let is_one_rumour = heard.origin == held.origin || held.is_first_hand();
        let together = 1.0 - (1.0 - held.certainty) * (1.0 - heard.certainty);
        (
            old + share * (new - old),
            if is_one_rumour { held.certainty.max(heard.certainty) } else { together },
        )
    };
    // What was known on no one's word stays so. Otherwise it rests on the best or latest.
    let source = if held.teller.is_none() || held.is_first_hand() && !heard.is_first_hand() {
        held
    } else {
        heard
    };
    Claim { tie: Tie { weight, ..held.tie }, certainty, ..source }
}

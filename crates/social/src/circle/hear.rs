//! Learning from what is claimed. A listener has their own circle to go by, and nothing else.

use townsfolk_core::{NpcId, Subject};

use crate::circle::stance::regard;
use crate::{Circle, Claim, Policy, Tie, TieContext, TieKind};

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
const LEAST_FORCE: f32 = 0.2;
/// A claim that is wrong by this much is taken for a lie.
const LIE_THRESHOLD: f32 = 0.5;
/// The share of its weight that a matching claim adds, under the plain policy.
const REINFORCEMENT: f32 = 0.1;

impl Circle {
    /// How far they take `teller`'s word, from 0 to 1. `None` is someone unknown.
    pub fn credence(&self, at: TieContext<'_>, teller: Option<NpcId>) -> f32 {
        let stance = teller.map(|teller| self.stance(at, teller.into())).unwrap_or_default();
        let trust =
            stance.iter().find(|tie| tie.kind == TieKind::TRUSTS).map_or(0.0, |tie| tie.weight);
        let earned = (0.65 + 0.3 * regard(at, &stance) + 0.5 * trust).clamp(0.0, 1.0);
        let bent = 2.0 * self.params.gullibility - 1.0;
        earned + bent * if bent < 0.0 { earned } else { 1.0 - earned }
    }

    /// Takes in `claim`, as their [`Policy`] has it.
    pub fn hear(&mut self, at: TieContext<'_>, claim: Claim) -> Heard {
        let force = self.force(at, claim);
        let (reception, liar) = if claim.origin.map(Subject::from) == Some(self.owner) {
            (Reception::Known, None)
        } else if claim.tie.from == self.owner {
            self.hear_of_self(at, claim)
        } else {
            self.catch_feeling(at, claim, force);
            self.hear_of_another(at, claim, force)
        };
        liar.inspect(|liar| self.distrust(at, *liar));
        Heard { reception, force, liar }
    }

    /// Lowers their trust in `liar` by their `lie_cost`.
    pub fn distrust(&mut self, at: TieContext<'_>, liar: NpcId) {
        self.nudge(at, TieKind::TRUSTS, liar.into(), -self.params.lie_cost);
    }

    /// How much a claim counts with them, from 0 to 1: its certainty times their credence in its teller or
    /// its origin, whichever is less.
    ///
    /// When people speak of their own ties, the square root of the credence is used, so 0.64 counts as 0.8.
    fn force(&self, at: TieContext<'_>, claim: Claim) -> f32 {
        if self.params.policy == Policy::Plain {
            return 1.0;
        }
        let mut credence = self.credence(at, claim.teller);
        if claim.origin != claim.teller {
            credence = credence.min(self.credence(at, claim.origin));
        }
        claim.certainty * if claim.is_first_hand() { credence.sqrt() } else { credence }
    }

    fn hear_of_self(
        &self,
        at: TieContext<'_>,
        Claim { tie, origin, .. }: Claim,
    ) -> (Reception, Option<NpcId>) {
        let own =
            self.tie_in_stance(at, tie.kind, tie.to).map_or(0.0, |own| own.weight_as(tie.kind));
        if agree(own, tie.weight) {
            return (Reception::Known, None);
        }
        let was_so =
            || self.history(at, tie.kind, tie.to).iter().any(|past| past.weight * tie.weight > 0.0);
        (
            Reception::Rejected,
            origin.filter(|_| (own - tie.weight).abs() >= LIE_THRESHOLD && !was_so()),
        )
    }

    fn hear_of_another(
        &mut self,
        at: TieContext<'_>,
        claim: Claim,
        force: f32,
    ) -> (Reception, Option<NpcId>) {
        let (told, is_plain) = (claim.tie.weight, self.params.policy == Policy::Plain);
        let heard = Claim { certainty: force, ..claim };
        let held = match self.belief_on(at, claim.tie) {
            _ if force < LEAST_FORCE => return (Reception::Rejected, None),
            Some(held) => held,
            None => {
                self.hold(at, heard, true);
                return (Reception::Adopted, None);
            }
        };
        let believed = held.tie.weight_as(claim.tie.kind);
        let wins = if is_plain { told.abs() > believed.abs() } else { outweighs(heard, held) };
        if held.tie.kind != claim.tie.kind && told <= 0.0 && believed <= 0.0 {
            // They believed in no tie of one kind, and are told that there is none of its rival. The two
            // agree.
            (Reception::Known, None)
        } else if agree(believed, told) && held.tie.kind == claim.tie.kind {
            self.hold(at, reinforced(held, heard, is_plain), held.teller.is_some());
            (Reception::Reinforced, None)
        } else if wins {
            self.hold(at, heard, true);
            let is_shown_up = claim.is_first_hand() && (believed - told).abs() >= LIE_THRESHOLD;
            (
                Reception::Overturned,
                held.origin.filter(|origin| is_shown_up && Some(*origin) != claim.origin),
            )
        } else {
            (Reception::Rejected, None)
        }
    }

    /// Moves the listener's tie towards the teller's own, if its kind is `catching`.
    ///
    /// With `catching` at 0.5, a teller's 0.8 draws the listener towards 0.4, unless the listener's tie is
    /// already stronger than that.
    fn catch_feeling(&mut self, at: TieContext<'_>, claim: Claim, force: f32) {
        let Tie { kind, to, weight, .. } = claim.tie;
        let caught = weight * at.kinds().get(kind).map_or(0.0, |def| def.catching);
        if caught != 0.0 && force >= LEAST_FORCE && claim.is_first_hand() {
            self.change_weight(at, kind, to, |own| {
                (caught.abs() > own.abs()).then_some(own + force * (caught - own))
            });
        }
    }
}

fn agree(one: f32, other: f32) -> bool {
    one * other > 0.0 || one == other
}

/// Whether what is `heard` replaces a belief that it contradicts. It does if it is more certain, or if the
/// origin of the belief now says otherwise.
///
/// Someone's word on their own tie also replaces hearsay, if it is more than half as certain.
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
    // A belief that had no teller keeps none, and one that came first hand keeps that source against
    // hearsay. Otherwise the new teller becomes the source.
    let source = if held.teller.is_none() || held.is_first_hand() && !heard.is_first_hand() {
        held
    } else {
        heard
    };
    Claim { tie: Tie { weight, ..held.tie }, certainty, ..source }
}

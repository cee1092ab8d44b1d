//! The weights of needs and of fright. An animal has nothing else to choose among.

use rand::RngExt;
use smallvec::{SmallVec, smallvec};
use townsfolk_affect::{NeedDef, NeedId, Panic, Pull};
use townsfolk_core::{Concept, GameTime, PlaceId};

use crate::beliefs::{Outlook, under};
use crate::choice::{Candidate, Field, Label, Motive};
use crate::{Goal, Instinct, Value};

/// Somewhere that a need could be met.
#[derive(Clone, Copy)]
struct Incentive {
    place: PlaceId,
    quality: f32,
    /// How it has turned out before.
    experience: f32,
    dread: f32,
}

/// More than anything that is chosen can weigh.
pub(crate) const PANIC: f32 = 100.0;
/// What the best remembered opinion of a place adds to its weight.
const EXPERIENCE: f32 = 0.05;
/// The best that a thing's quality can be.
const FINEST: f32 = 2.0;
/// How long they stay at a stopping point before they think again.
const HESITATION: GameTime = GameTime::minutes(5);

impl Outlook<'_> {
    pub(crate) fn weigh_panic(&mut self, field: &mut Field) {
        let (now, here, heart) = (self.at.now, self.at.view.here.id, &self.state.heart);
        let Some(panic) = heart.panic(now, here) else { return };
        let exits: SmallVec<[PlaceId; 12]> = self.exits().collect();
        // The noise is to scatter a crowd, and is too small to send anyone towards what they dread.
        let safety = |exit: &PlaceId| {
            (0.02 * self.rng.random::<f32>() - heart.dread(now, (*exit).into()), *exit)
        };
        let (instinct, exit) = match panic {
            Panic::Flee(_) => (
                Instinct::Flee,
                exits.iter().map(safety).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, exit)| exit),
            ),
            Panic::Bolt => (Instinct::Bolt, self.rng.choose(&exits).copied()),
            Panic::Freeze(..) => (Instinct::Freeze, None),
        };
        let (instinct, arg) = match (exit, panic) {
            (Some(exit), _) => (instinct, Value::Place(exit)),
            (None, Panic::Freeze(_, until)) => (instinct, Value::Time(until - now)),
            (None, _) => (Instinct::Freeze, Value::Time(HESITATION)),
        };
        let terms = smallvec![
            (Label::Plain("fright"), heart.fright(now)),
            (Label::Plain("threshold"), heart.temper.panic)
        ];
        let goal = Goal { task: self.at.rules.instinct(instinct), args: vec![arg] };
        field.candidates.push(Candidate {
            motive: Motive::Panic(instinct),
            about: None,
            goal,
            weight: PANIC,
            terms,
        });
    }

    pub(crate) fn weigh_need(&mut self, id: NeedId, field: &mut Field) {
        let (nature, now, here, heart) =
            (&self.at.rules.nature, self.at.now, self.at.view.here.id, &self.state.heart);
        let Some(def) = nature.need(id) else { return };
        let (need, pleasure) = (heart.need(nature, now, id), heart.pleasure(now, id));
        let review = |field: &mut Field, pull: Pull| {
            let due = heart
                .outweighs_at(nature, now, id, pull, field.bar / field.nerve)
                .filter(|due| *due > now);
            field.review_at =
                field.review_at.into_iter().chain(due.map(|due| due + GameTime::seconds(1))).min();
        };
        let terms = |pull: Pull| {
            let terms = [
                ("need", need),
                ("gain", pull.gain),
                ("appeal", pull.appeal),
                ("avoidance", pull.avoidance),
                ("pleasure", pleasure),
            ];
            terms.into_iter().map(|(name, value)| (Label::Plain(name), value)).collect()
        };

        // Memory is not searched while the best that it could offer would not do.
        let ideal = def.pull(GameTime::ZERO, FINEST, EXPERIENCE, 0.0);
        let ideal = def.seeks.map_or(Pull::bare(def.urgency), |_| Pull {
            gain: ideal.gain.max(def.curiosity),
            ..ideal
        });
        if !field.in_full
            && ideal.weight(need) + pleasure <= field.bar
            && heart.dreads(now).next().is_none()
        {
            return review(field, ideal);
        }
        let Some(kind) = def.seeks else {
            review(field, ideal);
            return self.offer(
                field,
                Motive::Need(id, None),
                def.means,
                &[Value::Place(here)],
                (ideal.weight(need) + pleasure) * field.nerve,
                terms(ideal),
            );
        };

        let instinct =
            |field: &mut Field, instinct: Instinct, arg: Value, weight: f32, pull: Pull| {
                let goal = Goal { task: self.at.rules.instinct(instinct), args: vec![arg] };
                field.candidates.push(Candidate {
                    motive: Motive::Need(id, Some(instinct)),
                    about: None,
                    goal,
                    weight,
                    terms: terms(pull),
                });
            };
        let known = self.incentives(kind);
        let pulls = || {
            known
                .iter()
                .filter_map(|incentive| Some((*incentive, self.pull(def, *incentive, here)?)))
        };
        let by_weight = |a: &(Incentive, Pull), b: &(Incentive, Pull)| {
            a.1.weight(need).total_cmp(&b.1.weight(need))
        };
        if let Some((worst, pull)) =
            pulls().min_by(by_weight).filter(|(_, pull)| pull.weight(need) < 0.0)
            && let Some((distance, exit)) = self.exits_by_distance(worst.place).max()
            // At a dead end, the only way on is back towards it.
            && Some(distance) > self.at.ways.travel_time(here, worst.place)
        {
            instinct(
                field,
                Instinct::Avoid,
                Value::Place(exit),
                -pull.weight(need) * (2.0 - field.nerve),
                pull,
            );
            field
                .candidates
                .last_mut()
                .into_iter()
                .for_each(|avoiding| avoiding.about = Some(worst.place));
        }

        let draws_at = |incentive: Incentive, place| {
            self.pull(def, incentive, place).is_some_and(|pull| pull.weight(need) >= 0.0)
        };
        let attainable = pulls()
            .filter(|(incentive, _)| draws_at(*incentive, incentive.place))
            .max_by(by_weight);
        match (attainable, pulls().max_by(by_weight)) {
            (Some((best, pull)), _) => {
                review(field, pull);
                self.offer(
                    field,
                    Motive::Need(id, None),
                    def.means,
                    &[Value::Place(best.place)],
                    (pull.weight(need) + pleasure) * field.nerve,
                    terms(pull),
                );
            }
            // All that would do is dreaded more than it is wanted, once there.
            (None, Some((best, pull))) => {
                let wanting = Pull { avoidance: 0.0, ..pull };
                review(field, wanting);
                let next = self.exits_by_distance(best.place).min().map(|(_, exit)| exit);
                match next.filter(|next| draws_at(best, *next)) {
                    _ if pull.weight(need) < 0.0 => {}
                    Some(next) => instinct(
                        field,
                        Instinct::Approach,
                        Value::Place(next),
                        wanting.weight(need) * field.nerve,
                        pull,
                    ),
                    None => instinct(
                        field,
                        Instinct::Hesitate,
                        Value::Time(HESITATION),
                        wanting.weight(need) * field.nerve,
                        pull,
                    ),
                }
            }
            // Which way is settled if it is taken up.
            (None, None) => {
                let pull = Pull::bare(def.curiosity);
                review(field, pull);
                instinct(
                    field,
                    Instinct::Explore,
                    Value::Place(here),
                    pull.weight(need) * field.nerve,
                    pull,
                );
            }
        }
    }

    /// The ways on, within this settlement.
    pub(crate) fn exits(&self) -> impl Iterator<Item = PlaceId> {
        self.at.view.exits.iter().copied().filter(|exit| self.is_near(*exit))
    }

    fn exits_by_distance(&self, to: PlaceId) -> impl Iterator<Item = (GameTime, PlaceId)> {
        self.exits().filter_map(move |exit| Some((self.at.ways.travel_time(exit, to)?, exit)))
    }

    fn pull(
        &self,
        def: &NeedDef,
        Incentive { place, quality, experience, dread }: Incentive,
        from: PlaceId,
    ) -> Option<Pull> {
        Some(def.pull(self.at.ways.travel_time(from, place)?, quality, experience, dread))
    }

    /// Where there is a `kind` of thing or place, by what they carry, see and remember.
    fn incentives(&self, kind: Concept) -> SmallVec<[Incentive; 8]> {
        let (at, here) = (self.at, self.at.view.here);
        let incentive = |place: PlaceId, kind, opinion: f32| Incentive {
            place,
            quality: at.rules.nature.quality(kind),
            experience: EXPERIENCE * opinion,
            dread: self.dread(place),
        };
        let at_hand = at.carried(kind).chain(at.in_view(kind)).map(|thing| thing.looks.kind);
        let at_hand =
            at_hand.chain(Some(here.kind).filter(|here| at.catalog.concepts.is_a(*here, kind)));
        let remembered = under(self.memory, at, kind).filter_map(|belief| {
            let place = belief.to.place().filter(|place| self.is_near(*place))?;
            // An opinion under 0 that is not from dread is from having found none there.
            Some(incentive(place, belief.from.concept()?, belief.opinion.max(0.0)))
                .filter(|it| belief.opinion >= 0.0 || it.dread > 0.0)
        });
        at_hand.map(|kind| incentive(here.id, kind, 0.0)).chain(remembered).collect()
    }
}

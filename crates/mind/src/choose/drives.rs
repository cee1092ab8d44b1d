//! The weights of needs and of fright. An animal has nothing else to choose among.

use super::same_way;
use rand::RngExt;
use smallvec::{SmallVec, smallvec};
use townsfolk_affect::{Exploration, NeedDef, NeedId, Panic, Pull};
use townsfolk_core::{Concept, GameTime, PlaceId};

use super::options::{Candidate, Motive, TermLabel, WeighedOptions, WeightTerms};
use crate::Situation;
use crate::context::ThinkContext;
use crate::plan::PlannerView;
use crate::rules::{Goal, Instinct, TaskValue};

/// Somewhere that a need could be met.
#[derive(Clone, Copy)]
pub(super) struct Incentive {
    pub(super) place: PlaceId,
    quality: f32,
    /// How it has turned out before.
    experience: f32,
    dread: f32,
}

/// The weight of panic, which is more than anything that is chosen can weigh.
pub(crate) const PANIC: f32 = 100.0;
/// What the best remembered opinion of a place adds to its weight.
const EXPERIENCE: f32 = 0.05;
/// The best that a thing's quality can be.
const FINEST: f32 = 2.0;
/// How long they stay at a stopping point before they think again.
const HESITATION: GameTime = GameTime::minutes(5);

/// Adds fleeing, freezing or bolting, if their fright is past their threshold.
pub(super) fn weigh_panic(options: &mut WeighedOptions, view: &mut PlannerView<'_>) {
    let (at, affect) = (view.mind.at, view.affect);
    let Some(panic) = affect.panic(at.now, at.view.here.id) else { return };
    let exits: SmallVec<[PlaceId; 12]> =
        at.local_exits().filter(|exit| !view.mind.is_closed(*exit)).collect();
    // The noise is to scatter a crowd, and is too small to send anyone towards what they dread.
    let safety = |exit: &PlaceId| {
        (0.02 * view.rng.random::<f32>() - affect.dread(at.now, (*exit).into()), *exit)
    };
    let (instinct, exit) = match panic {
        Panic::Flee(_) => {
            let safest = exits.iter().map(safety).max_by(|a, b| a.0.total_cmp(&b.0));
            (Instinct::Flee, safest.map(|(_, exit)| exit))
        }
        Panic::Bolt => (Instinct::Bolt, view.rng.choose(&exits).copied()),
        Panic::Freeze(..) => (Instinct::Freeze, None),
    };
    let (instinct, arg) = match (exit, panic) {
        (Some(exit), _) => (instinct, TaskValue::Place(exit)),
        (None, Panic::Freeze(_, until)) => (instinct, TaskValue::Time(until - at.now)),
        (None, _) => (Instinct::Freeze, TaskValue::Time(HESITATION)),
    };
    let terms = smallvec![
        (TermLabel::Plain("fright"), affect.fright(at.now)),
        (TermLabel::Plain("threshold"), affect.temper.panic)
    ];
    let goal = Goal { task: at.rules.instinct(instinct), args: vec![arg] };
    options.candidates.push(Candidate {
        motive: Motive::Panic(instinct),
        about: None,
        goal,
        weight: PANIC,
        terms,
        is_too_weak: false,
    });
}

/// Adds meeting the need `id`, or else an instinctive step towards or away from what would meet it.
/// It also sets [`WeighedOptions::review_at`] for when the need will have risen enough to win.
pub(super) fn weigh_need(options: &mut WeighedOptions, view: &mut PlannerView<'_>, id: NeedId) {
    let (at, affect, nerve) = (view.mind.at, view.affect, options.nerve);
    let (defs, now, here) = (&at.rules.affect, at.now, at.view.here.id);
    let Some(def) = defs.need(id) else { return };
    let (need, pleasure) = (affect.need(defs, now, id), affect.pleasure(now, id));
    let set_timer = |options: &mut WeighedOptions, pull: Pull| {
        let due =
            affect.outweighs_at(defs, now, id, pull, options.bar / nerve).filter(|due| *due > now);
        let due = due.map(|due| due + GameTime::seconds(1));
        options.review_at = options.review_at.into_iter().chain(due).min();
    };
    let terms = |pull: Pull| -> WeightTerms {
        let terms = [
            ("need", need),
            ("gain", pull.gain),
            ("appeal", pull.appeal),
            ("avoidance", pull.avoidance),
            ("pleasure", pleasure),
        ];
        terms.into_iter().map(|(name, value)| (TermLabel::Plain(name), value)).collect()
    };
    let meet_it_at = |options: &mut WeighedOptions,
                      view: &mut PlannerView<'_>,
                      place: PlaceId,
                      pull: Pull,
                      same_way: Option<f32>| {
        set_timer(options, pull);
        let mut terms = terms(pull);
        terms.extend(same_way.map(|added| (TermLabel::Plain("the same way"), added)));
        let weight = (pull.weight(need) + pleasure) * nerve;
        options.offer(
            view,
            Motive::Need(id, None),
            def.means,
            &[TaskValue::Place(place)],
            weight,
            terms,
        );
    };
    let by_instinct = |instinct: Instinct, arg: TaskValue, weight: f32, pull: Pull| Candidate {
        motive: Motive::Need(id, Some(instinct)),
        about: None,
        goal: Goal { task: at.rules.instinct(instinct), args: vec![arg] },
        weight,
        terms: terms(pull),
        is_too_weak: false,
    };

    // Memory is not searched while the best that it could offer would not win.
    let ideal = def.pull(GameTime::ZERO, FINEST, EXPERIENCE, 0.0);
    let ideal = def
        .seeks
        .map_or(Pull::bare(def.urgency), |_| Pull { gain: ideal.gain.max(def.curiosity), ..ideal });
    if !options.in_full
        && ideal.weight(need) + pleasure <= options.bar
        && affect.dreads(now).next().is_none()
    {
        return set_timer(options, ideal);
    }
    let Some(kind) = def.seeks else { return meet_it_at(options, view, here, ideal, None) };

    let known = incentives(view, kind);
    let pulls =
        || known.iter().filter_map(|incentive| Some((*incentive, incentive.pull(at, def, here)?)));
    let by_weight = |a: &(Incentive, Pull), b: &(Incentive, Pull)| {
        a.1.weight(need).total_cmp(&b.1.weight(need))
    };
    if let Some((worst, pull)) = pulls().min_by(by_weight).filter(|(_, pull)| pull.weight(need) < 0.0)
        && let Some((distance, exit)) = exits_by_distance(at, worst.place).max()
        // At a dead end, the only way on leads back towards the dreaded place.
        && Some(distance) > at.travel_times.travel_time(here, worst.place)
    {
        let weight = -pull.weight(need) * (2.0 - nerve);
        let avoiding = by_instinct(Instinct::Avoid, TaskValue::Place(exit), weight, pull);
        options.candidates.push(Candidate { about: Some(worst.place), ..avoiding });
    }

    let draws_from = |incentive: Incentive, place| {
        incentive.pull(at, def, place).is_some_and(|pull| pull.weight(need) >= 0.0)
    };
    let attainable = || pulls().filter(|(incentive, _)| draws_from(*incentive, incentive.place));
    if let Some((best, pull, added)) = same_way::pick(view, id, attainable()) {
        return meet_it_at(options, view, best.place, pull, Some(added));
    }
    match (attainable().max_by(by_weight), pulls().max_by(by_weight)) {
        (Some((best, pull)), _) => meet_it_at(options, view, best.place, pull, None),
        // Every place that would meet the need is dreaded more than it is wanted, once they are there.
        (None, Some((best, pull))) => {
            let wanting = Pull { avoidance: 0.0, ..pull };
            set_timer(options, wanting);
            let next = exits_by_distance(at, best.place).min().map(|(_, exit)| exit);
            let (instinct, arg) = match next.filter(|next| draws_from(best, *next)) {
                _ if pull.weight(need) < 0.0 => return,
                Some(next) => (Instinct::Approach, TaskValue::Place(next)),
                None => (Instinct::Hesitate, TaskValue::Time(HESITATION)),
            };
            options.candidates.push(by_instinct(instinct, arg, wanting.weight(need) * nerve, pull));
        }
        // They know of nowhere. Which way to explore is settled only if this is chosen.
        (None, None) => {
            // Someone who has only found the usual places bare is not lost, and the need's goal may know what to do about that.
            if view
                .mind
                .memories_of(kind)
                .any(|belief| belief.to.place().is_some() && belief.opinion < 0.0)
            {
                meet_it_at(options, view, here, Pull::bare(def.urgency), None);
            }
            let pull = Pull::bare(def.curiosity);
            set_timer(options, pull);
            options.candidates.push(by_instinct(
                Instinct::Explore,
                TaskValue::Place(here),
                pull.weight(need) * nerve,
                pull,
            ));
        }
    }
}

/// The next place to go to, in exploring.
pub(super) fn explore(exploration: &mut Exploration, cx: &mut ThinkContext<'_>) -> Option<PlaceId> {
    let (here, map) = (cx.at.view.here.id, cx.at.travel_times);
    let mut exits: SmallVec<[PlaceId; 12]> = cx.at.local_exits().collect();
    exits.sort_unstable();
    // Without a map, the exits are taken to be spread evenly round the compass.
    let bearing = |(number, exit): (usize, &PlaceId)| {
        (*exit, map.bearing(here, *exit).unwrap_or(360.0 * number as f32 / exits.len() as f32))
    };
    let exits: SmallVec<[_; 12]> = exits.iter().enumerate().map(bearing).collect();
    exploration.step(here, &exits, &mut cx.rng)
}

/// Each exit, with how long it takes to get from there `to` a place.
fn exits_by_distance(at: &Situation<'_>, to: PlaceId) -> impl Iterator<Item = (GameTime, PlaceId)> {
    at.local_exits().filter_map(move |exit| Some((at.travel_times.travel_time(exit, to)?, exit)))
}

/// Where there is a `kind` of thing or place, by what they carry, see and remember.
pub(super) fn incentives(view: &PlannerView<'_>, kind: Concept) -> SmallVec<[Incentive; 8]> {
    let (at, here) = (view.mind.at, view.mind.at.view.here);
    let incentive = |place: PlaceId, kind, opinion: f32| Incentive {
        place,
        quality: at.rules.affect.quality(kind),
        experience: EXPERIENCE * opinion,
        dread: view.dread(place),
    };
    let refusals = view.refusals();
    let in_view = at.in_view(kind).filter(|thing| !refusals.covers(view.mind, thing.id));
    let at_hand = at.carried(kind).chain(in_view).map(|thing| thing.looks.kind);
    let at_hand =
        at_hand.chain(Some(here.kind).filter(|here| at.catalog.concepts.is_a(*here, kind)));
    let remembered = view.mind.memories_of(kind).filter_map(|belief| {
        let place = belief.to.place().filter(|place| view.is_open_to_them(*place))?;
        let kind = belief.from.concept().filter(|kind| !refusals.was_at(at.now, place, *kind))?;
        // An opinion under 0 comes either from dread or from having found none there. Only the first still draws.
        Some(incentive(place, kind, belief.opinion.max(0.0)))
            .filter(|it| belief.opinion >= 0.0 || it.dread > 0.0)
    });
    at_hand.map(|kind| incentive(here.id, kind, 0.0)).chain(remembered).collect()
}

impl Incentive {
    /// How it draws someone who has the need `def` and stands at `from`. `None` if there is no way there.
    pub(super) fn pull(self, at: &Situation<'_>, def: &NeedDef, from: PlaceId) -> Option<Pull> {
        Some(self.pull_over(def, at.travel_times.travel_time(from, self.place)?))
    }

    /// How it draws someone who has the need `def`, and is a `walk` away.
    pub(super) fn pull_over(self, def: &NeedDef, walk: GameTime) -> Pull {
        def.pull(walk, self.quality, self.experience, self.dread)
    }
}

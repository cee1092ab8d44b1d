//! Picking where to meet a need by what else lies the same way: what would meet other needs, and what is dreaded.

use smallvec::SmallVec;
use townsfolk_affect::{NeedDef, NeedId, Pull};
use townsfolk_core::{GameTime, PlaceId};

use super::drives::{Incentive, incentives};
use crate::Situation;
use crate::plan::PlannerView;

/// How many places are compared for each need, and how many other needs count. These bound the cost.
const PLACES: usize = 6;
const OTHER_NEEDS: usize = 3;

/// Another need: its definition, how pressing it is, and the best places to meet it.
type OtherNeed<'a> = (&'a NeedDef, f32, SmallVec<[(Incentive, Pull); 8]>);

/// The best of `choices` for the need `id`, once what lies the same way as each is added to its weight, and
/// how much was added. `None` if they give that no thought, or have only one place to choose.
pub(super) fn pick(
    view: &PlannerView<'_>,
    id: NeedId,
    choices: impl Iterator<Item = (Incentive, Pull)>,
) -> Option<(Incentive, Pull, f32)> {
    let (at, affect) = (view.mind.at, view.affect);
    let (defs, opportunism) = (&at.rules.affect, affect.temper.opportunism);
    if opportunism == 0.0 {
        return None;
    }
    let (def, need) = (defs.need(id)?, affect.need(defs, at.now, id));
    let choices = Some(best_few(choices, need)).filter(|choices| choices.len() > 1)?;
    let others = other_needs(view, id);
    let lying_towards = |place: PlaceId| {
        let wanted = others.iter().map(|(def, need, known)| {
            let pulls = known
                .iter()
                .filter_map(|(it, _)| Some(it.pull_over(def, detour(at, place, it.place)?)));
            pulls.map(|pull| pull.weight(*need)).fold(0.0, f32::max)
        });
        // Dread of the place itself is already in its weight.
        let dreaded = affect.dreads(at.now).filter_map(|(cue, dread)| {
            let other = cue.place().filter(|other| *other != place && at.is_near(*other))?;
            Some(def.pull(detour(at, place, other)?, 0.0, 0.0, dread).avoidance)
        });
        opportunism * (wanted.sum::<f32>() - dreaded.sum::<f32>())
    };
    let total = |(_, pull, added): &(Incentive, Pull, f32)| pull.weight(need) + added;
    let weighed = choices.into_iter().rev().map(|(it, pull)| (it, pull, lying_towards(it.place)));
    weighed.max_by(|a, b| total(a).total_cmp(&total(b)))
}

/// The most pressing of their needs other than `id`, among those that are met at some place.
fn other_needs<'a>(view: &PlannerView<'a>, id: NeedId) -> SmallVec<[OtherNeed<'a>; OTHER_NEEDS]> {
    let (at, affect) = (view.mind.at, view.affect);
    let needs = affect.needs().filter(|other| *other != id).filter_map(|other| {
        let def = at.rules.affect.need(other)?;
        Some((def, def.seeks?, affect.need(&at.rules.affect, at.now, other)))
    });
    let mut needs: SmallVec<[_; 4]> = needs.collect();
    needs.sort_by(|a, b| b.2.total_cmp(&a.2));
    let with_places = needs.into_iter().take(OTHER_NEEDS).map(|(def, kind, need)| {
        let known = incentives(view, kind).into_iter();
        (
            def,
            need,
            best_few(known.filter_map(|it| Some((it, it.pull(at, def, at.view.here.id)?))), need),
        )
    });
    with_places.collect()
}

/// The weightiest of `all`, in order, and one for each place.
fn best_few(
    all: impl Iterator<Item = (Incentive, Pull)>,
    need: f32,
) -> SmallVec<[(Incentive, Pull); 8]> {
    let mut all: SmallVec<[_; 8]> = all.collect();
    all.sort_by(|a, b| b.1.weight(need).total_cmp(&a.1.weight(need)));
    let mut best = SmallVec::<[(Incentive, Pull); 8]>::new();
    for (incentive, pull) in all {
        if best.len() < PLACES && best.iter().all(|(kept, _)| kept.place != incentive.place) {
            best.push((incentive, pull));
        }
    }
    best
}

/// How much longer a walk to `goal` is if it takes in `other`, either on the way or afterwards.
fn detour(at: &Situation<'_>, goal: PlaceId, other: PlaceId) -> Option<GameTime> {
    let (here, time) = (at.view.here.id, |from, to| at.travel_times.travel_time(from, to));
    let onward = time(goal, other)?;
    Some(onward.min(time(here, other)? + onward - time(here, goal)?))
}

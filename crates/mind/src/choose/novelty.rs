//! The pull of novelty: a place that is a little strange draws a character, and one that is very strange does not.

use smallvec::smallvec;
use townsfolk_core::GameTime;
use townsfolk_memory::Strength;

use super::options::{Candidate, Motive, TermLabel, WeighedOptions};
use crate::plan::PlannerView;
use crate::rules::{Goal, Instinct, TaskValue};

/// How long a place that they have been to look at holds no pull, however little of it they took in.
pub(super) const SATED: GameTime = GameTime::hours(12);

/// Adds going to look at each place that is one route away, and that they do not know by heart.
pub(super) fn weigh_novelty(options: &mut WeighedOptions, view: &PlannerView<'_>) {
    let (at, temper) = (view.mind.at, &view.affect.temper);
    // Memory is not read while the most that novelty could weigh would not win.
    if temper.novelty == 0.0 || !options.in_full && temper.novelty <= options.bar {
        return;
    }
    for place in at.local_exits() {
        let known = view.mind.memory.strength(at.now, place.into()).map_or(0.0, Strength::value);
        let strangeness = 1.0 - known / Strength::FULL.value();
        if strangeness <= 0.0 {
            continue;
        }
        let (pull, dread) = (temper.pull_of_novelty(strangeness), view.dread(place));
        options.candidates.push(Candidate {
            motive: Motive::Novelty(place),
            about: None,
            goal: Goal {
                task: at.rules.instinct(Instinct::Explore),
                args: vec![TaskValue::Place(place)],
            },
            weight: (pull - dread) * options.nerve,
            terms: smallvec![
                (TermLabel::Plain("strangeness"), strangeness),
                (TermLabel::Plain("pull"), pull),
                (TermLabel::Plain("dread"), dread)
            ],
            is_too_weak: false,
        });
    }
}

//! An aim becomes a search problem, whose actions are bound from what the character remembers:
//! which hammer, which stall, which door. Costs are in minutes.
//!
//! The builder works backwards from the aim. Each kind, fact and place that it meets may call for a deed or a source,
//! which may need more. Only when nothing new turns up are the actions written, since each must know every fact.

mod deeds;
mod facts;
mod sources;
mod walks;

use smallvec::{SmallVec, smallvec};
use townsfolk_core::{Concept, PlaceId};
use townsfolk_planner::{
    Act, ActionsDef, Integer, Limits, Problem, ProblemError, Requirement, Symbol,
};

use self::deeds::BoundDeed;
use self::facts::Fact;
use self::sources::Source;
use super::PlannerView;
use crate::rules::{Aim, Archetype, TaskValue, Words};

/// These keep a problem small enough to pose and solve in a turn or three.
const KINDS: usize = 6;
const PLACES: usize = 6;
const FACTS: usize = 8;
const DEEDS: usize = 16;
const LIMITS: Limits = Limits { expansions: 300, bytes: 1 << 18 };

/// A problem being put together.
struct ProblemBuilder<'a, 'v> {
    view: &'a mut PlannerView<'v>,
    archetype: &'v Archetype,
    def: ActionsDef<Act<Words>>,
    /// Where they are, as a position in `places`.
    at: Symbol,
    places: SmallVec<[PlaceId; PLACES]>,
    coins: Integer,
    /// How many they carry of each kind that matters, and the most that any step needs.
    counts: SmallVec<[(Concept, Integer, i32); KINDS]>,
    facts: SmallVec<[(Fact, Integer); FACTS]>,
    sources: SmallVec<[Source; 4]>,
    deeds: Vec<BoundDeed>,
}

/// The problem of reaching `aim`, whose `args` have been resolved. `None` if they know of no way to set about it.
pub(super) fn pose(
    view: &mut PlannerView<'_>,
    aim: Aim,
    args: &[TaskValue],
) -> Option<Problem<Act<Words>>> {
    let (at, mut def) = (view.mind.at, ActionsDef::new());
    let (position, coins, done) = (def.symbol(), def.integer(), def.flag());
    let archetype = at.rules.archetype(view.me.archetype)?;
    let (places, (counts, facts, sources, deeds)) =
        (smallvec![at.view.here.id], Default::default());
    let mut builder = ProblemBuilder {
        view,
        archetype,
        def,
        at: position,
        places,
        coins,
        counts,
        facts,
        sources,
        deeds,
    };

    let (goal, last) = match (aim, args) {
        (Aim::Have, &[TaskValue::Kind(kind)]) => (Some(builder.need(kind, 1)?.at_least(1)), None),
        (Aim::Do, &[TaskValue::Deed(deed), TaskValue::Place(place)]) => {
            (Some(done.is(true)), Some(builder.bind(deed, &[], Some(place), None)?))
        }
        (Aim::Perform, &[TaskValue::Deed(deed), ref args @ ..]) => {
            (Some(done.is(true)), Some(builder.bind(deed, args, None, None)?))
        }
        (Aim::Reach(test, expected), _) => match builder.place_for(test, args, expected) {
            Some(place) => (Some(position.is(builder.place(place?)?)), None),
            None => (builder.requirement(test, args, expected)?, None),
        },
        _ => return None,
    };
    builder.find_means(last.as_ref());
    builder.add_sources();
    builder.add_deeds(last, done);
    builder.add_walks();

    // Content has checked every number that goes into a problem, so a refusal is a bug in this folder.
    let problem = builder.finish(goal);
    debug_assert!(problem.is_ok(), "{:?}", problem.as_ref().err());
    problem.ok()
}

impl ProblemBuilder<'_, '_> {
    /// Finds every way that they know of coming by what is needed, and by what those ways need. The `last` deed
    /// is the aim itself, and so no means.
    fn find_means(&mut self, last: Option<&BoundDeed>) {
        let last = last.map(BoundDeed::id);
        let (mut made, mut sourced, mut changed, mut opened) = (0, 0, 0, 0);
        loop {
            if let Some(&(kind, ..)) = self.counts.get(made) {
                self.find_makers(kind, last);
                made += 1;
            } else if let Some(&(kind, _, most)) = self.counts.get(sourced) {
                self.find_sources(kind, most);
                sourced += 1;
            } else if let Some(&(fact, _)) = self.facts.get(changed) {
                self.find_source_of(fact);
                self.find_changers(fact);
                changed += 1;
            } else if let Some(&place) = self.places.get(opened) {
                self.find_doors(place);
                opened += 1;
            } else {
                return;
            }
        }
    }

    /// The problem of reaching `goal`, if anything is wanted, from what they believe now.
    fn finish(mut self, goal: Option<Requirement>) -> Result<Problem<Act<Words>>, ProblemError> {
        let def = std::mem::replace(&mut self.def, ActionsDef::new());
        let (at, mut problem) = (self.view.mind.at, Problem::new(def.build()?));
        for (kind, count, _) in &self.counts {
            problem.given(count.set(self.carried(*kind)))?;
        }
        for (fact, value) in &self.facts {
            problem.given(value.set(self.believed(*fact)))?;
        }
        problem.given(self.coins.set(purse(at.view.coins)))?.set_limits(LIMITS);
        goal.map(|goal| problem.want(goal)).transpose()?;
        Ok(problem)
    }

    fn carried(&self, kind: Concept) -> i32 {
        self.view.mind.at.carried(kind).map(|thing| i32::from(thing.count)).sum()
    }

    /// The count of `kind`, of which a step needs `amount`.
    fn need(&mut self, kind: Concept, amount: i32) -> Option<Integer> {
        if let Some((_, count, most)) = self.counts.iter_mut().find(|(known, ..)| *known == kind) {
            *most = amount.max(*most);
            return Some(*count);
        }
        let count = (self.counts.len() < KINDS).then(|| self.def.integer())?;
        self.counts.push((kind, count, amount));
        Some(count)
    }

    fn place(&mut self, place: PlaceId) -> Option<u32> {
        if !self.places.contains(&place) && self.places.len() < PLACES {
            self.places.push(place);
        }
        Some(self.places.iter().position(|known| *known == place)? as u32)
    }

    /// What `minutes` seem to cost, for something that is worth `utility` to them. It is never less than the minutes.
    fn cost(&self, minutes: f32, utility: f32) -> f64 {
        (minutes * (1.0 + self.archetype.fussiness * (1.0 - utility.clamp(0.0, 1.0)))).into()
    }
}

/// Coins as a fact. Far below the end of its range, so that earning more cannot overflow it.
fn purse(coins: u32) -> i32 {
    coins.min(1 << 24) as i32
}

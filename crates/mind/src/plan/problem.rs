//! An aim becomes a search problem, whose actions are bound from what the character remembers:
//! which hammer, which stall, which friend. Costs are in minutes.

use smallvec::{SmallVec, smallvec};
use townsfolk_core::{Concept, DeedDef, DeedId, GameTime, NpcId, PlaceId, Subject};
use townsfolk_planner::{
    Act, ActionDef, ActionsDef, Integer, Limits, Problem, ProblemError, Requirement, Symbol,
};

use super::PlannerView;
use crate::rules::{Aim, Archetype, TaskValue, Verb, Words};
use crate::view::{FRIEND, KnownThing, Version};

/// These keep a problem small enough to pose and solve in a turn or three.
const KINDS: usize = 6;
const PLACES: usize = 6;
const SOURCES: usize = 3;
const LIMITS: Limits = Limits { expansions: 300, bytes: 1 << 18 };

/// What handling a thing, and asking for one that may be refused, are reckoned to take.
const HANDLING: f32 = 2.0;
const ASKING: f32 = 15.0;

/// How far out of their way they would go, to keep from a place that they dread utterly.
const DETOUR: f32 = 180.0;

/// A problem being put together.
struct ProblemBuilder<'a> {
    view: &'a PlannerView<'a>,
    archetype: &'a Archetype,
    def: ActionsDef<Act<Words>>,
    /// Where they are, as a position in `places`.
    at: Symbol,
    places: SmallVec<[PlaceId; PLACES]>,
    coins: Integer,
    /// How many they carry of each kind that matters, and the most that any step needs.
    counts: SmallVec<[(Concept, Integer, i32); KINDS]>,
    /// What one of everything that is on offer would cost.
    outlay: i32,
}

/// The problem of reaching `aim`. `None` if they know of no way to set about it.
pub(super) fn pose(
    view: &PlannerView<'_>,
    aim: Aim,
    args: &[TaskValue],
) -> Option<Problem<Act<Words>>> {
    let (at, mut def) = (view.mind.at, ActionsDef::new());
    let (position, coins, done) = (def.symbol(), def.integer(), def.flag());
    let archetype = at.rules.archetype(view.me.archetype)?;
    let (places, counts) = (smallvec![at.view.here.id], SmallVec::new());
    let mut builder =
        ProblemBuilder { view, archetype, def, at: position, places, coins, counts, outlay: 0 };

    let goal = match (aim, args) {
        (Aim::Have, &[TaskValue::Kind(kind)]) => {
            let count = builder.need(kind, 1)?;
            builder.add_means(None);
            count.at_least(1)
        }
        (Aim::Do, &[TaskValue::Deed(deed), place]) => {
            let place = builder.place(view.me.place(place)?)?;
            builder.need_for(at.catalog.deed(deed)?)?;
            builder.add_means(Some(deed));
            builder.perform(deed, Some(place))?.does(done.set(true));
            done.is(true)
        }
        _ => return None,
    };
    builder.add_walks();

    // Content has checked every number that goes into a problem, so a refusal is a bug in this file.
    let problem = builder.finish(goal);
    debug_assert!(problem.is_ok(), "{:?}", problem.as_ref().err());
    problem.ok()
}

impl ProblemBuilder<'_> {
    /// The problem of reaching `goal` from what they carry now.
    fn finish(self, goal: Requirement) -> Result<Problem<Act<Words>>, ProblemError> {
        let (at, mut problem) = (self.view.mind.at, Problem::new(self.def.build()?));
        for (kind, count, _) in self.counts {
            problem.given(count.set(at.carried(kind).map(|thing| i32::from(thing.count)).sum()))?;
        }
        problem.given(self.coins.set(purse(at.view.coins)))?.want(goal)?;
        problem.set_limits(LIMITS);
        Ok(problem)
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

    fn need_for(&mut self, deed: &DeedDef) -> Option<()> {
        deed.needs().try_for_each(|(kind, amount)| self.need(kind, amount.into()).map(drop))
    }

    fn place(&mut self, place: PlaceId) -> Option<u32> {
        if !self.places.contains(&place) && self.places.len() < PLACES {
            self.places.push(place);
        }
        Some(self.places.iter().position(|known| *known == place)? as u32)
    }

    /// Adds every way that they know of coming by what is needed, and by what those ways need.
    fn add_means(&mut self, end: Option<DeedId>) {
        let (mind, at) = (self.view.mind, self.view.mind.at);
        let skills = self
            .archetype
            .knows
            .iter()
            .filter(|deed| Some(**deed) != end)
            .filter_map(|deed| Some((*deed, at.catalog.deed(*deed)?)));
        let mut useful = SmallVec::<[DeedId; 4]>::new();
        let mut next = 0;
        while let Some(&(kind, ..)) = self.counts.get(next) {
            for (id, deed) in skills.clone().filter(|(_, deed)| !deed.for_sale) {
                let makes_it =
                    deed.makes.iter().any(|(made, _)| at.catalog.concepts.is_a(*made, kind));
                if makes_it && !useful.contains(&id) && self.need_for(deed).is_some() {
                    useful.push(id);
                }
            }
            next += 1;
        }

        for (kind, _, most) in self.counts.clone() {
            if at.carried(kind).map(|thing| i32::from(thing.count)).sum::<i32>() < most {
                let mut known: SmallVec<[KnownThing; 8]> =
                    mind.things_of(kind, Version::Recalled).collect();
                known.sort_by(|a, b| b.opinion.total_cmp(&a.opinion));
                known.iter().filter_map(|known| self.add_source(known)).take(SOURCES).count();
            }
        }
        if purse(at.view.coins) < self.outlay {
            let paid = skills.filter(|(id, deed)| {
                deed.earns > 0 && !useful.contains(id) && deed.needs().next().is_none()
            });
            for (id, _) in paid {
                let (coins, outlay) = (self.coins, self.outlay);
                if let Some(mut action) = self.perform(id, None) {
                    action.needs(coins.at_most(outlay));
                }
            }
        }
        useful.into_iter().for_each(|deed| _ = self.perform(deed, None));
    }

    /// Adds taking, buying or borrowing `known`, if any of those is open to them.
    fn add_source(&mut self, known: &KnownThing) -> Option<()> {
        let (view, thing) = (self.view, TaskValue::Thing(known.thing, known.kind));
        let (looks, goods) =
            (view.looks(known.thing)?, view.mind.at.catalog.concepts.goods(known.kind));
        let (act, place, minutes, amount, price): (Act<Words>, _, _, _, u32) =
            match Subject::from(known.at) {
                Subject::Place(_) if view.refusals().covers(view.mind, known.thing) => return None,
                Subject::Place(place) if looks.on_sale => {
                    let each = if looks.owner == Some(view.me.id) { 0 } else { goods.price };
                    let amount = view
                        .mind
                        .at
                        .view
                        .coins
                        .checked_div(each)
                        .unwrap_or(u32::MAX)
                        .clamp(1, goods.lot.max(1).into());
                    let price = each.saturating_mul(amount);
                    (
                        (Verb::Buy, smallvec![thing]),
                        place,
                        HANDLING + price as f32 * self.archetype.thrift,
                        amount as i32,
                        price,
                    )
                }
                Subject::Place(place) if view.may_take(looks) => {
                    ((Verb::Take, smallvec![thing]), place, HANDLING, 1, 0)
                }
                Subject::Npc(who) if !goods.bulk && self.would_ask(who, known.kind) => {
                    let haunt = view
                        .mind
                        .memory
                        .associations(view.mind.at.now, who.into())
                        .find_map(|belief| belief.to.place())?;
                    (
                        (Verb::Ask, smallvec![TaskValue::Person(who), TaskValue::Kind(known.kind)]),
                        haunt,
                        ASKING,
                        1,
                        0,
                    )
                }
                _ => return None,
            };
        let place = self.place(Some(place).filter(|place| view.mind.at.is_near(*place))?)?;
        // What is worth less to them costs more, and never less than its base.
        let cost =
            minutes * (1.0 + self.archetype.fussiness * (1.0 - known.opinion.clamp(0.0, 1.0)));
        let (is_stock, used, price) = (act.0 == Verb::Buy, self.def.flag(), purse(price));
        self.outlay = self.outlay.saturating_add(price);

        let mut action = self.def.action(act, cost.into());
        action.needs(self.at.is(place));
        if !is_stock {
            action.needs(used.is(false)).does(used.set(true));
        }
        if price > 0 {
            action.needs(self.coins.at_least(price)).does(self.coins.plus(-price));
        }
        for (_, count, _) in self
            .counts
            .iter()
            .filter(|(kind, ..)| view.mind.at.catalog.concepts.is_a(known.kind, *kind))
        {
            action.does(count.plus(amount));
        }
        Some(())
    }

    fn would_ask(&self, who: NpcId, kind: Concept) -> bool {
        let view = self.view;
        who != view.me.id && view.mind.regard(who) >= FRIEND && !view.has_enquired(who.into(), kind)
    }

    /// Adds doing `id`: at `place`, or else at the best place that they know of the kind it needs.
    fn perform(&mut self, id: DeedId, place: Option<u32>) -> Option<ActionDef<'_>> {
        let (mind, at) = (self.view.mind, self.view.mind.at);
        let deed = at.catalog.deed(id)?;
        let place = match (place, deed.at) {
            (None, Some(kind)) => {
                let known = mind
                    .memories_of(kind)
                    .filter_map(|belief| belief.to.place())
                    .find(|place| self.view.mind.at.is_near(*place));
                Some(self.place(known?)?)
            }
            _ => place,
        };
        let minutes = deed.lasts.unwrap_or(GameTime::hours(1)).ratio(GameTime::minutes(1));
        let mut action =
            self.def.action((Verb::Perform, smallvec![TaskValue::Deed(id)]), minutes.into());
        if let Some(place) = place {
            action.needs(self.at.is(place));
        }
        if deed.earns > 0 {
            action.does(self.coins.plus(purse(deed.earns)));
        }
        for &(kind, count, _) in &self.counts {
            let amount = |list: &[(Concept, u16)]| -> i32 {
                list.iter()
                    .filter(|(each, _)| at.catalog.concepts.is_a(*each, kind))
                    .map(|(_, amount)| i32::from(*amount))
                    .sum()
            };
            if let Some((_, least)) =
                deed.needs().filter(|(needed, _)| *needed == kind).max_by_key(|(_, least)| *least)
            {
                action.needs(count.at_least(least.into()));
            }
            match if deed.for_sale { 0 } else { amount(&deed.makes) } - amount(&deed.uses) {
                0 => {}
                change => _ = action.does(count.plus(change)),
            }
        }
        Some(action)
    }

    fn add_walks(&mut self) {
        for (from, origin) in (0..).zip(&self.places) {
            for (to, goal) in (0..).zip(&self.places).filter(|(to, _)| *to != from) {
                if let Some(time) = self.view.mind.at.travel_times.travel_time(*origin, *goal) {
                    // A minute more for each walk, so that none is split for nothing.
                    let minutes =
                        time.ratio(GameTime::minutes(1)) + 1.0 + DETOUR * self.view.dread(*goal);
                    self.def
                        .action((Verb::Go, smallvec![TaskValue::Place(*goal)]), minutes.into())
                        .needs(self.at.is(from))
                        .does(self.at.set(to));
                }
            }
        }
    }
}

/// Coins as a fact. Far below the end of its range, so that earning more cannot overflow it.
fn purse(coins: u32) -> i32 {
    coins.min(1 << 24) as i32
}

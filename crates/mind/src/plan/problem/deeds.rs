//! The deeds that they know, bound to the arguments with which each would help.

use smallvec::{SmallVec, smallvec};
use townsfolk_affect::Incident;
use townsfolk_core::{Concept, DeedDef, DeedId, GameTime, PlaceId, VarOf};
use townsfolk_planner::{Call, Effect, Flag, Integer, Requirement, Term};

use super::facts::{Fact, scaled};
use super::{DEEDS, ProblemBuilder, purse};
use crate::feel::with_affect_context;
use crate::rules::{
    DeedEffect, DeedOutcome, DeedScript, Resolved, TaskValue, ValueType, Verb, Words,
};

/// A deed with its arguments, as one action of a search.
pub(super) struct BoundDeed {
    id: DeedId,
    args: Resolved,
    /// Where it must be done, as a position among the problem's places.
    place: Option<u32>,
    needs: SmallVec<[Requirement; 2]>,
    /// The outcome that they are hoping for. With none, they expect the likeliest.
    hope: Option<usize>,
}

/// What one action does to one fact.
#[derive(Clone, Copy)]
enum Change {
    To(i32),
    By(i32),
}

/// The most ways in which the rest of a deed's parameters are filled in.
const BINDINGS: usize = 8;
/// No outcome is reckoned to take more than a hundred tries.
const LEAST_CHANCE: f32 = 0.01;

impl BoundDeed {
    pub(super) fn id(&self) -> DeedId {
        self.id
    }
}

impl<'v> ProblemBuilder<'_, 'v> {
    /// Finds the deeds that make a thing of `kind`, other than the `last`.
    pub(super) fn find_makers(&mut self, kind: Concept, last: Option<DeedId>) {
        let concepts = &self.view.mind.at.catalog.concepts;
        for (id, deed) in self.skills().filter(|(id, deed)| Some(*id) != last && !deed.for_sale) {
            if deed.makes.iter().any(|(made, _)| concepts.is_a(*made, kind)) {
                self.find_bindings(id, smallvec![None; deed.parameters.len()], None, None);
            }
        }
    }

    /// Finds the deeds that have an effect on `fact`.
    pub(super) fn find_changers(&mut self, fact: Fact) {
        for (id, script) in self.scripts() {
            for (hope, outcome) in script.outcomes.iter().enumerate() {
                for (term, target) in outcome
                    .effects
                    .iter()
                    .filter_map(|effect| self.target(effect, fact))
                    .collect::<SmallVec<[_; 2]>>()
                {
                    let mut args: SmallVec<[_; 4]> = smallvec![None; script.takes.len()];
                    let place = match (term, target) {
                        (_, None) => None,
                        (Term::Variable(number), Some(_)) => {
                            if let Some(arg) = args.get_mut(usize::from(number)) {
                                *arg = target;
                            }
                            None
                        }
                        (Term::Constant(TaskValue::Here), Some(TaskValue::Place(place))) => {
                            Some(place)
                        }
                        (Term::Constant(named), Some(target)) => match self.resolve(None, &[named])
                        {
                            Some(named) if named[0].subject() == target.subject() => None,
                            _ => continue,
                        },
                    };
                    self.find_bindings(id, args, place, Some(hope));
                }
            }
        }
    }

    /// Whether they know any deed that unlocks a place.
    pub(super) fn can_unlock(&self) -> bool {
        let mut effects =
            self.scripts().flat_map(|(_, script)| &script.outcomes).flat_map(|it| &it.effects);
        effects.any(|effect| effect.word == DeedEffect::Open)
    }

    /// Deed `id` with these `args`, at `place` or wherever its conditions are met. `None` if they believe that it cannot be done.
    pub(super) fn bind(
        &mut self,
        id: DeedId,
        args: &[TaskValue],
        mut place: Option<PlaceId>,
        hope: Option<usize>,
    ) -> Option<BoundDeed> {
        let at = self.view.mind.at;
        let deed = at.catalog.deed(id).filter(|deed| deed.parameters.len() == args.len())?;
        if let (None, Some(kind)) = (place, deed.at) {
            place = Some(self.place_of_kind(kind)?);
        }
        let mut others = SmallVec::<[_; 4]>::new();
        for condition in at.rules.scripts.get(&id).iter().flat_map(|script| &script.when) {
            let written = condition.test.bind(args)?;
            match self.place_for(
                condition.test.word,
                &self.resolve(place, &written)?,
                condition.expected,
            ) {
                Some(needed) => place = place.or(Some(needed?)),
                None => others.push((condition, written)),
            }
        }
        let mut needs = SmallVec::new();
        for (condition, written) in others {
            if !self.view.is_left_to_ruling(condition, &written) {
                let args = self.resolve(place, &written)?;
                needs.extend(self.requirement(condition.test.word, &args, condition.expected)?);
            }
        }
        for (kind, amount) in deed.needs() {
            needs.push(self.need(kind, amount.into())?.at_least(amount.into()));
        }
        let place = place.map_or(Some(None), |place| self.place(place).map(Some))?;
        Some(BoundDeed { id, args: args.into(), place, needs, hope })
    }

    /// Adds every deed that was found, and the paid ones if they are short of coins. The `last` deed sets `done`.
    pub(super) fn add_deeds(&mut self, last: Option<BoundDeed>, done: Flag) {
        let (means, outlay) = (std::mem::take(&mut self.deeds), self.outlay());
        if purse(self.view.mind.at.view.coins) < outlay {
            let is_found = |id: DeedId| means.iter().chain(&last).any(|deed| deed.id == id);
            for (id, _) in self.skills().filter(|(id, deed)| {
                deed.earns > 0 && !is_found(*id) && deed.needs().next().is_none()
            }) {
                if let Some(mut paid) = self.bind(id, &[], None, None) {
                    paid.needs.push(self.coins.at_most(outlay));
                    self.add_deed(&paid, None);
                }
            }
        }
        means.iter().for_each(|deed| _ = self.add_deed(deed, None));
        last.and_then(|deed| self.add_deed(&deed, Some(done.set(true))));
    }

    fn add_deed(&mut self, bound: &BoundDeed, further: Option<Effect>) -> Option<()> {
        let at = self.view.mind.at;
        let (deed, script) = (at.catalog.deed(bound.id)?, at.rules.scripts.get(&bound.id));
        let outcome = script.and_then(|script| match bound.hope {
            Some(hope) => script.outcomes.get(hope),
            None => script.outcomes.iter().rev().max_by(|a, b| a.chance.total_cmp(&b.chance)),
        });
        let place = bound.place.map(|place| self.places[place as usize]);
        let effects = outcome.iter().flat_map(|outcome| &outcome.effects);
        let effects = effects.filter_map(|effect| {
            Some((effect.word, self.resolve(place, &effect.bind(&bound.args)?)?))
        });
        let effects = SmallVec::<[_; 2]>::from_iter(effects);

        // An outcome with a chance of a half takes two tries.
        let chance = outcome
            .filter(|_| bound.hope.is_some())
            .map_or(1.0, |it: &DeedOutcome| it.chance.max(LEAST_CHANCE));
        let minutes = deed.lasts.unwrap_or(GameTime::hours(1)).ratio(GameTime::minutes(1)) / chance;
        let cost = self.cost(
            minutes,
            script.map_or(1.0, |script| self.utility(script, &bound.args, &effects)),
        );

        let mut changes = SmallVec::<[_; 4]>::from_iter(
            effects.iter().filter_map(|(effect, args)| self.change(*effect, args)),
        );
        changes.extend((deed.earns > 0).then(|| (self.coins, Change::By(purse(deed.earns)))));
        for &(kind, count, _) in &self.counts {
            let amount = |list: &[(Concept, u16)]| -> i32 {
                let like = list.iter().filter(|(each, _)| at.catalog.concepts.is_a(*each, kind));
                like.map(|(_, amount)| i32::from(*amount)).sum()
            };
            let gain = if deed.for_sale { 0 } else { amount(&deed.makes) } - amount(&deed.uses);
            changes.extend((gain != 0).then_some((count, Change::By(gain))));
        }

        let args = [TaskValue::Deed(bound.id)].into_iter().chain(bound.args.iter().copied());
        let mut action = self.def.action((Verb::Perform, args.collect()), cost);
        let needs = bound
            .place
            .map(|place| self.at.is(place))
            .into_iter()
            .chain(bound.needs.iter().copied());
        needs.for_each(|need| _ = action.needs(need));
        combined(&changes).chain(further).for_each(|effect| _ = action.does(effect));
        Some(())
    }

    /// What `effect` does to the problem's facts, if anything.
    fn change(&self, effect: DeedEffect, args: &[TaskValue]) -> Option<(Integer, Change)> {
        let variable = || {
            self.view
                .mind
                .at
                .variable(args)
                .and_then(|(holder, var)| self.known_fact(Fact::Var(holder, var)))
        };
        Some(match (effect, args) {
            (DeedEffect::Set, &[.., TaskValue::Number(level)]) => {
                (variable()?, Change::To(scaled(level)))
            }
            (DeedEffect::Add, &[.., TaskValue::Number(amount)]) => {
                (variable()?, Change::By(scaled(amount)))
            }
            (DeedEffect::Open | DeedEffect::Close, &[TaskValue::Place(place)]) => (
                self.known_fact(Fact::Unlocked(place))?,
                Change::To((effect == DeedEffect::Open).into()),
            ),
            (DeedEffect::Take | DeedEffect::Give, &[TaskValue::Thing(thing, kind), ..]) => (
                self.known_fact(Fact::Holds(thing, kind))?,
                Change::To((effect == DeedEffect::Take).into()),
            ),
            (DeedEffect::Pay, &[_, TaskValue::Number(coins)]) => {
                (self.coins, Change::By(-purse(coins as u32)))
            }
            _ => return None,
        })
    }

    /// What a deed with these `effects` is worth to them just now.
    fn utility(
        &self,
        script: &DeedScript,
        args: &[TaskValue],
        effects: &[(DeedEffect, Resolved)],
    ) -> f32 {
        let thing = args.iter().find_map(|value| value.subject()?.thing());
        let incident = effects.iter().find_map(|(effect, args)| {
            let (DeedEffect::Cause | DeedEffect::CauseTo, &[TaskValue::Kind(kind), ref to @ ..]) =
                (effect, &args[..])
            else {
                return None;
            };
            let victim = to.first().and_then(|to| to.subject()?.npc());
            Some(Incident { kind, doer: Some(self.view.me.id), victim, thing })
        });
        with_affect_context(self.view.mind, |cx| {
            self.view.affect.weigh_deed(cx, &script.state, incident)
        })
    }

    /// If `effect` is of a sort that changes `fact`, the term that says whose, and what that term must come to.
    fn target(
        &self,
        effect: &Call<DeedEffect, Words>,
        fact: Fact,
    ) -> Option<(Term<TaskValue>, Option<TaskValue>)> {
        match (effect.word, &effect.args[..], fact) {
            (
                DeedEffect::Set | DeedEffect::Add,
                &[Term::Constant(TaskValue::Var(own)), term, _],
                Fact::Var(holder, var),
            ) if own == var => {
                let is_shared = matches!(holder.sort(), VarOf::World | VarOf::Settlement)
                    && matches!(term, Term::Constant(_));
                let target = holder.subject().filter(|_| !is_shared).and_then(|subject| {
                    let thing = subject.thing().map(|id| {
                        TaskValue::Thing(
                            id,
                            self.view.looks(id).map(|it| it.kind).unwrap_or_default(),
                        )
                    });
                    thing
                        .or(subject.npc().map(TaskValue::Person))
                        .or(subject.place().map(TaskValue::Place))
                });
                Some((term, target))
            }
            (DeedEffect::Open | DeedEffect::Close, &[term], Fact::Unlocked(place)) => {
                Some((term, Some(TaskValue::Place(place))))
            }
            (DeedEffect::Take | DeedEffect::Give, &[term, ..], Fact::Holds(id, kind)) => {
                Some((term, Some(TaskValue::Thing(id, kind))))
            }
            _ => None,
        }
    }

    /// Notes deed `id` with each way of filling in the `args` that are still open from what is at hand.
    fn find_bindings(
        &mut self,
        id: DeedId,
        args: SmallVec<[Option<TaskValue>; 4]>,
        place: Option<PlaceId>,
        hope: Option<usize>,
    ) {
        let takes =
            self.view.mind.at.rules.scripts.get(&id).map_or(&[][..], |script| &script.takes);
        let mut bindings: SmallVec<[Resolved; 1]> = smallvec![Resolved::new()];
        for (arg, kind) in args.into_iter().zip(takes) {
            let choices = arg.map_or_else(|| self.at_hand(*kind), |arg| vec![arg]);
            let extended = bindings.iter().flat_map(|start| {
                choices.iter().map(move |next| start.iter().chain([next]).copied().collect())
            });
            bindings = extended.take(BINDINGS).collect();
        }
        for args in bindings {
            let is_new = self.deeds.iter().all(|deed| {
                (deed.id, &deed.args, deed.hope) != (id, &args, hope) || place.is_some()
            });
            if is_new && self.deeds.len() < DEEDS {
                let bound = self.bind(id, &args, place, hope);
                self.deeds.extend(bound);
            }
        }
    }

    /// The people, things or places around them, for a parameter that nothing else settles.
    fn at_hand(&self, kind: ValueType) -> Vec<TaskValue> {
        let (view, me) = (self.view.mind.at.view, self.view.me);
        match kind {
            ValueType::Person => view.people.iter().copied().map(TaskValue::Person).collect(),
            ValueType::Thing => view
                .carried
                .iter()
                .chain(&view.things)
                .map(|it| TaskValue::Thing(it.id, it.looks.kind))
                .collect(),
            ValueType::Place => [view.here.id, me.home, me.work].map(TaskValue::Place).into(),
            _ => Vec::new(),
        }
    }

    /// `args` as they would be at `place`, or else here.
    fn resolve(&self, place: Option<PlaceId>, args: &[TaskValue]) -> Option<Resolved> {
        self.view.mind.at.constants.resolve(self.view.me, place.unwrap_or(self.places[0]), args)
    }

    fn skills(&self) -> impl Iterator<Item = (DeedId, &'v DeedDef)> + use<'v> {
        let catalog = self.view.mind.at.catalog;
        self.archetype.knows.iter().filter_map(|id| Some((*id, catalog.deed(*id)?)))
    }

    fn scripts(&self) -> impl Iterator<Item = (DeedId, &'v DeedScript)> + use<'v> {
        let rules = self.view.mind.at.rules;
        self.archetype.knows.iter().filter_map(|id| Some((*id, rules.scripts.get(id)?)))
    }
}

/// One effect for each fact among `changes`, which does all that they do to it in turn.
fn combined(changes: &[(Integer, Change)]) -> impl Iterator<Item = Effect> {
    let firsts = changes
        .iter()
        .enumerate()
        .filter(|(position, (fact, _))| changes[..*position].iter().all(|(it, _)| it != fact));
    firsts.map(|(_, (fact, _))| {
        let own = changes.iter().filter(|(it, _)| it == fact);
        let total = own.fold(Change::By(0), |so_far, (_, next)| match (so_far, *next) {
            (_, Change::To(value)) => Change::To(value),
            (Change::To(value), Change::By(more)) => Change::To(value.saturating_add(more)),
            (Change::By(amount), Change::By(more)) => Change::By(amount.saturating_add(more)),
        });
        match total {
            Change::To(value) => fact.set(value),
            Change::By(amount) => fact.plus(amount),
        }
    })
}

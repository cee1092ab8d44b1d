use serde::{Deserialize, Serialize};

use super::error::{MOST, check_cost};
use super::fact::{Change, Comparison, Fact};
use super::lists::Lists;
use super::{Effect, ProblemError, Requirement};

/// All that can be worked out about some actions before a start, a goal or a cost is known.
///
/// An *atom* is a distinct requirement that some action has.
#[derive(Debug)]
pub(super) struct Tables {
    pub(super) rules: Rules,
    /// The length of a state.
    pub(super) words: usize,
    /// The bits of a state that some action can set.
    pub(super) settable: Vec<u64>,
    pub(super) atoms: Vec<Requirement>,
    /// By action, the atoms that it needs.
    pub(super) needs: Lists<u32>,
    /// By action, the atoms that it helps towards.
    pub(super) gives: Lists<u32>,
    /// By atom, the actions that need it.
    pub(super) users: Lists<u32>,
    /// By atom, the actions that help towards it.
    pub(super) givers: Lists<u32>,
    /// By fact, the actions that change it, and how.
    pub(super) changes: Lists<(u32, Effect)>,
    /// By action.
    pub(super) shapes: Vec<Shape>,
}

/// Facts and actions as they were declared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rules {
    pub(super) facts: Vec<Fact>,
    pub(super) costs: Vec<f64>,
    pub(super) requirements: Lists<Requirement>,
    pub(super) effects: Lists<Effect>,
}

/// As much of an action as one comparison and one store can do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// Where this does not match, the action cannot be taken.
    pub(super) gate: Patch,
    pub(super) write: Patch,
    /// Whether those two are the whole action.
    pub(super) whole: bool,
}

/// Values for some of the bits of one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patch {
    pub(super) word: usize,
    pub(super) mask: u64,
    pub(super) bits: u64,
}

const NONE: u32 = u32::MAX;

impl Tables {
    pub(super) fn new(mut rules: Rules) -> Result<Self, ProblemError> {
        rules.check()?;
        let (facts, actions) = (rules.facts.len(), rules.costs.len());
        let effects = rules.effects.entries();
        let changes = Lists::grouped(
            facts,
            effects.map(|(action, effect)| (effect.fact.number, (action, effect))),
        );
        for fact in 0..facts as u32 {
            if let Some(pair) = changes.get(fact).windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(ProblemError::ChangedTwice(pair[0].0 as usize));
            }
        }

        let (atoms, needs) = rules.atoms();
        let mut givers = Lists::with_capacity(atoms.len(), rules.effects.items().len());
        for atom in &atoms {
            givers.open();
            helpers(&changes, atom).for_each(|action| givers.push(action));
            // Many thresholds on an integer that many actions change would multiply.
            if givers.items().len() > MOST {
                return Err(ProblemError::TooLarge);
            }
        }
        let words = rules.facts.last().map_or(0, |fact| fact.word()) + 1;
        let mut settable = vec![0; words];
        for Effect { fact, change, value } in rules.effects.items() {
            settable[fact.word()] |= fact.bits(if *change == Change::Set { *value } else { -1 });
        }
        Ok(Self {
            words,
            settable,
            users: needs.inverted(atoms.len()),
            gives: givers.inverted(actions),
            shapes: (0..actions as u32).map(|action| rules.shape(action)).collect(),
            rules,
            atoms,
            needs,
            givers,
            changes,
        })
    }

    /// The actions that help towards `requirement`, which need not be an atom.
    pub(super) fn helpers(&self, requirement: &Requirement) -> impl Iterator<Item = u32> {
        helpers(&self.changes, requirement)
    }

    /// The number of actions, requirements and effects.
    pub(super) fn size(&self) -> usize {
        self.shapes.len() + self.needs.items().len() + self.changes.items().len()
    }
}

fn helpers(changes: &Lists<(u32, Effect)>, requirement: &Requirement) -> impl Iterator<Item = u32> {
    let changes = changes.get(requirement.fact.number).iter();
    changes.filter(|(_, effect)| requirement.is_helped_by(effect)).map(|(action, _)| *action)
}

impl Rules {
    /// Room for this many actions saves a problem that is made on the fly from growing.
    pub(super) const USUAL: usize = 32;

    pub(super) fn new() -> Self {
        Self {
            facts: Vec::with_capacity(Self::USUAL),
            costs: Vec::with_capacity(Self::USUAL),
            requirements: Lists::with_capacity(Self::USUAL, Self::USUAL * 3 / 2),
            effects: Lists::with_capacity(Self::USUAL, Self::USUAL * 3 / 2),
        }
    }

    pub(super) fn check_fact(&self, fact: Fact) -> Result<(), ProblemError> {
        let declared = self.facts.get(fact.number as usize) == Some(&fact);
        if declared { Ok(()) } else { Err(ProblemError::Foreign) }
    }

    /// These may have come from a damaged save, so nothing is taken on trust.
    fn check(&mut self) -> Result<(), ProblemError> {
        let (requirements, effects) = (self.requirements.items(), self.effects.items());
        let counts = [self.facts.len(), self.costs.len(), requirements.len(), effects.len()];
        if counts.into_iter().any(|count| count > MOST) {
            return Err(ProblemError::TooLarge);
        }
        let mut last = None;
        let laid_out =
            self.facts.iter().all(|fact| *fact == Fact::after(last.replace(fact), fact.kind));
        let actions = self.costs.len();
        if !(laid_out && self.requirements.is_sound(actions) && self.effects.is_sound(actions)) {
            return Err(ProblemError::Foreign);
        }
        requirements.iter().try_for_each(|requirement| self.check_fact(requirement.fact))?;
        effects.iter().try_for_each(|effect| self.check_fact(effect.fact))?;
        self.costs.iter_mut().try_for_each(|cost| check_cost(*cost).map(|checked| *cost = checked))
    }

    /// The atoms, and those that each action needs.
    fn atoms(&self) -> (Vec<Requirement>, Lists<u32>) {
        let total = self.requirements.items().len();
        let mut needs = Lists::with_capacity(self.costs.len(), total);
        let mut atoms = Vec::with_capacity(total);
        // The atoms of each fact are chained from the latest back, and most chains are one or two.
        let (mut latest, mut earlier) = (vec![NONE; self.facts.len()], Vec::with_capacity(total));
        for action in 0..self.costs.len() as u32 {
            needs.open();
            for requirement in self.requirements.get(action) {
                let latest = &mut latest[requirement.fact.number as usize];
                let mut atom = *latest;
                while atom != NONE && atoms[atom as usize] != *requirement {
                    atom = earlier[atom as usize];
                }
                if atom == NONE {
                    atom = atoms.len() as u32;
                    atoms.push(*requirement);
                    earlier.push(std::mem::replace(latest, atom));
                }
                needs.push(atom);
            }
        }
        (atoms, needs)
    }

    fn shape(&self, action: u32) -> Shape {
        let mut shape = Shape { gate: Patch::default(), write: Patch::default(), whole: true };
        for need in self.requirements.get(action) {
            shape.whole &=
                need.comparison == Comparison::Is && shape.gate.include(need.fact, need.value);
        }
        for effect in self.effects.get(action) {
            shape.whole &=
                effect.change == Change::Set && shape.write.include(effect.fact, effect.value);
        }
        shape
    }
}

impl Patch {
    /// Adds a fact's value, unless it lies in another word or the fact has a value here already.
    #[inline]
    pub(super) fn include(&mut self, fact: Fact, value: i32) -> bool {
        let fits = self.mask == 0 || self.word == fact.word() && self.mask & fact.mask() == 0;
        if fits {
            self.word = fact.word();
            self.mask |= fact.mask();
            self.bits |= fact.bits(value);
        }
        fits
    }
}

use serde::{Deserialize, Serialize};

use super::error::{MAX_COUNT, check_cost};
use super::fact::{Comparison, EffectKind, Fact};
use super::lists::Lists;
use super::{Effect, ProblemError, Requirement};

/// All that can be worked out about some actions before a start, a goal or a cost is known.
///
/// An *atom* is a distinct requirement that some action has.
#[derive(Debug)]
pub(super) struct Tables {
    pub(super) declared: Declarations,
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
    pub(super) packed: Vec<PackedAction>,
}

/// Facts and actions as they were declared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Declarations {
    pub(super) facts: Vec<Fact>,
    pub(super) costs: Vec<f64>,
    pub(super) requirements: Lists<Requirement>,
    pub(super) effects: Lists<Effect>,
}

/// An action packed into one masked comparison and one masked store, as far as it fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct PackedAction {
    /// Where this does not match, the action cannot be taken.
    pub(super) precondition: MaskedBits,
    pub(super) write: MaskedBits,
    /// Whether `precondition` and `write` are the whole action. If not, its requirements and effects are also applied one
    /// by one.
    pub(super) whole: bool,
}

/// Values for some of the bits of one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MaskedBits {
    pub(super) word: usize,
    pub(super) mask: u64,
    pub(super) bits: u64,
}

const NONE: u32 = u32::MAX;

impl Tables {
    pub(super) fn new(mut declared: Declarations) -> Result<Self, ProblemError> {
        declared.check()?;
        let (facts, actions) = (declared.facts.len(), declared.costs.len());
        let effects = declared.effects.entries();
        let changes = Lists::grouped(
            facts,
            effects.map(|(action, effect)| (effect.fact.number, (action, effect))),
        );
        for fact in 0..facts as u32 {
            if let Some(pair) = changes.get(fact).windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(ProblemError::ChangedTwice(pair[0].0 as usize));
            }
        }

        let (atoms, needs) = declared.atoms();
        let mut givers = Lists::with_capacity(atoms.len(), declared.effects.items().len());
        for atom in &atoms {
            givers.open();
            helpers(&changes, atom).for_each(|action| givers.push(action));
            // With many thresholds on one integer and many actions that change it, this list would grow as their
            // product.
            if givers.items().len() > MAX_COUNT {
                return Err(ProblemError::TooLarge);
            }
        }
        let words = declared.facts.last().map_or(0, |fact| fact.word()) + 1;
        let mut settable = vec![0; words];
        for Effect { fact, change, value } in declared.effects.items() {
            settable[fact.word()] |=
                fact.bits(if *change == EffectKind::Set { *value } else { -1 });
        }
        Ok(Self {
            words,
            settable,
            users: needs.inverted(atoms.len()),
            gives: givers.inverted(actions),
            packed: (0..actions as u32).map(|action| declared.pack(action)).collect(),
            declared,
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
        self.packed.len() + self.needs.items().len() + self.changes.items().len()
    }
}

fn helpers(changes: &Lists<(u32, Effect)>, requirement: &Requirement) -> impl Iterator<Item = u32> {
    let changes = changes.get(requirement.fact.number).iter();
    changes.filter(|(_, effect)| requirement.is_helped_by(effect)).map(|(action, _)| *action)
}

impl Declarations {
    /// Room is reserved for this many actions, so that a typical problem is built without reallocating.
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
        if counts.into_iter().any(|count| count > MAX_COUNT) {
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

    fn pack(&self, action: u32) -> PackedAction {
        let mut packed = PackedAction {
            precondition: MaskedBits::default(),
            write: MaskedBits::default(),
            whole: true,
        };
        for need in self.requirements.get(action) {
            packed.whole &= need.comparison == Comparison::Is
                && packed.precondition.include(need.fact, need.value);
        }
        for effect in self.effects.get(action) {
            packed.whole &=
                effect.change == EffectKind::Set && packed.write.include(effect.fact, effect.value);
        }
        packed
    }
}

impl MaskedBits {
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

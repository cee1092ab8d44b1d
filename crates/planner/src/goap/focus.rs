use super::lists::Lists;
use super::problem::Instance;
use super::tables::Tables;

/// The part of a problem that bears on its goal, and that could be reached if nothing were undone.
#[derive(Clone, Debug, Default)]
pub(super) struct Focus {
    /// By action.
    pub(super) relevances: Vec<Relevance>,
    /// By atom: 0 if it holds at the start, and otherwise higher the later it can first hold.
    pub(super) depths: Vec<u32>,
    /// The actions that are left, in the order in which they can first be taken.
    pub(super) live: Vec<u32>,
    /// The bits of a state that the goal or one of those actions may read.
    pub(super) read: Vec<u64>,
    /// By part of the goal, the actions that help towards it.
    pub(super) helpers: Lists<u32>,
    wanted: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Relevance {
    pub(super) useful_for: UsefulFor,
    /// How many of the atoms that it needs are false at the start.
    pub(super) unmet: u32,
    /// How many of them can never hold.
    beyond_reach: u32,
}

/// What an action is good for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum UsefulFor {
    #[default]
    Nothing,
    /// The action helps only this atom, so it is pointless wherever the atom already holds.
    Atom(u32),
    /// The action helps only this part of the goal, so it is pointless wherever that part already holds.
    Goal(u32),
    Several,
}

const UNWANTED: u32 = u32::MAX;
const UNREACHED: u32 = u32::MAX - 1;

impl Focus {
    /// Narrows to one problem, in time linear in it. False if the goal is out of reach.
    pub(super) fn narrow(&mut self, tables: &Tables, instance: &Instance) -> bool {
        refill(&mut self.relevances, tables.packed.len(), Relevance::default());
        refill(&mut self.depths, tables.atoms.len(), UNWANTED);
        refill(&mut self.read, tables.words, 0);
        self.live.clear();
        self.helpers.clear();
        self.look_back(tables, instance);
        self.look_forward(tables);
        (0..).zip(&instance.goal).all(|(part, goal)| {
            goal.holds(&instance.start) || self.helpers.get(part).iter().any(|&it| self.is_live(it))
        })
    }

    #[inline]
    fn is_live(&self, action: u32) -> bool {
        let relevance = &self.relevances[action as usize];
        relevance.useful_for != UsefulFor::Nothing && relevance.beyond_reach == 0
    }

    /// Finds the actions that help the goal, those that help them, and so on. Taking any other out
    /// of a plan leaves a plan.
    fn look_back(&mut self, tables: &Tables, instance: &Instance) {
        let Self { relevances, depths, live, read, helpers, wanted } = self;
        let (relevances, depths, read) = (&mut relevances[..], &mut depths[..], &mut read[..]);
        for goal in &instance.goal {
            read[goal.fact.word()] |= goal.fact.mask();
            helpers.open();
            tables.helpers(goal).for_each(|action| helpers.push(action));
        }
        let mut parts = 0..instance.goal.len() as u32;
        loop {
            let (useful_for, actions) = match wanted.pop() {
                Some(atom) => (UsefulFor::Atom(atom), tables.givers.get(atom)),
                None => match parts.next() {
                    Some(part) => (UsefulFor::Goal(part), helpers.get(part)),
                    None => return,
                },
            };
            for &action in actions.iter().filter(|&&it| instance.costs[it as usize].is_some()) {
                let relevance = &mut relevances[action as usize];
                if relevance.useful_for != UsefulFor::Nothing {
                    relevance.useful_for = UsefulFor::Several;
                    continue;
                }
                let mut unmet = 0;
                for &atom in tables.needs.get(action) {
                    let depth = &mut depths[atom as usize];
                    if *depth == UNWANTED {
                        let need = &tables.atoms[atom as usize];
                        read[need.fact.word()] |= need.fact.mask();
                        *depth = if need.holds(&instance.start) { 0 } else { UNREACHED };
                        wanted.push(atom);
                    }
                    unmet += u32::from(*depth != 0);
                }
                *relevance = Relevance { useful_for, unmet, beyond_reach: unmet };
                if unmet == 0 {
                    live.push(action);
                }
            }
        }
    }

    /// Spreads from the start, breadth first, with `live` as the queue.
    fn look_forward(&mut self, tables: &Tables) {
        let (relevances, depths, mut taken) = (&mut self.relevances[..], &mut self.depths[..], 0);
        while let Some(&action) = self.live.get(taken) {
            taken += 1;
            for &atom in tables.gives.get(action) {
                if depths[atom as usize] != UNREACHED {
                    continue;
                }
                depths[atom as usize] = taken as u32;
                for &user in tables.users.get(atom) {
                    let relevance = &mut relevances[user as usize];
                    if relevance.beyond_reach == 1 {
                        self.live.push(user);
                    }
                    relevance.beyond_reach = relevance.beyond_reach.saturating_sub(1);
                }
            }
        }
    }
}

/// Fills `buffer` with `count` copies of `value`, reusing its allocation.
pub(super) fn refill<T: Copy>(buffer: &mut Vec<T>, count: usize, value: T) {
    buffer.clear();
    buffer.resize(count, value);
}

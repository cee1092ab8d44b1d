use super::lists::Lists;
use super::problem::Terms;
use super::tables::Tables;

/// The part of a problem that bears on its goal, and that could be reached if nothing were undone.
#[derive(Clone, Debug, Default)]
pub(super) struct Focus {
    /// By action.
    pub(super) roles: Vec<Role>,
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
pub(super) struct Role {
    pub(super) purpose: Purpose,
    /// How many of the atoms that it needs are false at the start.
    pub(super) unmet: u32,
    /// How many of them can never hold.
    beyond_reach: u32,
}

/// What an action is good for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Purpose {
    #[default]
    Nothing,
    /// This atom alone, so the action is pointless wherever that holds.
    Atom(u32),
    /// The same for this part of the goal.
    Goal(u32),
    Several,
}

const UNWANTED: u32 = u32::MAX;
const UNREACHED: u32 = u32::MAX - 1;

impl Focus {
    /// Narrows to one problem, in time linear in it. False if the goal is out of reach.
    pub(super) fn narrow(&mut self, tables: &Tables, terms: &Terms) -> bool {
        refill(&mut self.roles, tables.shapes.len(), Role::default());
        refill(&mut self.depths, tables.atoms.len(), UNWANTED);
        refill(&mut self.read, tables.words, 0);
        self.live.clear();
        self.helpers.clear();
        self.look_back(tables, terms);
        self.look_forward(tables);
        (0..).zip(&terms.goal).all(|(part, goal)| {
            goal.holds(&terms.start) || self.helpers.get(part).iter().any(|&it| self.is_live(it))
        })
    }

    #[inline]
    fn is_live(&self, action: u32) -> bool {
        let role = &self.roles[action as usize];
        role.purpose != Purpose::Nothing && role.beyond_reach == 0
    }

    /// Finds the actions that help the goal, those that help them, and so on. Taking any other out
    /// of a plan leaves a plan.
    fn look_back(&mut self, tables: &Tables, terms: &Terms) {
        let Self { roles, depths, live, read, helpers, wanted } = self;
        let (roles, depths, read) = (&mut roles[..], &mut depths[..], &mut read[..]);
        for goal in &terms.goal {
            read[goal.fact.word()] |= goal.fact.mask();
            helpers.open();
            tables.helpers(goal).for_each(|action| helpers.push(action));
        }
        let mut parts = 0..terms.goal.len() as u32;
        loop {
            let (purpose, actions) = match wanted.pop() {
                Some(atom) => (Purpose::Atom(atom), tables.givers.get(atom)),
                None => match parts.next() {
                    Some(part) => (Purpose::Goal(part), helpers.get(part)),
                    None => return,
                },
            };
            for &action in actions.iter().filter(|&&it| terms.costs[it as usize].is_some()) {
                let role = &mut roles[action as usize];
                if role.purpose != Purpose::Nothing {
                    role.purpose = Purpose::Several;
                    continue;
                }
                let mut unmet = 0;
                for &atom in tables.needs.get(action) {
                    let depth = &mut depths[atom as usize];
                    if *depth == UNWANTED {
                        let need = &tables.atoms[atom as usize];
                        read[need.fact.word()] |= need.fact.mask();
                        *depth = if need.holds(&terms.start) { 0 } else { UNREACHED };
                        wanted.push(atom);
                    }
                    unmet += u32::from(*depth != 0);
                }
                *role = Role { purpose, unmet, beyond_reach: unmet };
                if unmet == 0 {
                    live.push(action);
                }
            }
        }
    }

    /// Spreads from the start, breadth first, with `live` as the queue.
    fn look_forward(&mut self, tables: &Tables) {
        let (roles, depths, mut taken) = (&mut self.roles[..], &mut self.depths[..], 0);
        while let Some(&action) = self.live.get(taken) {
            taken += 1;
            for &atom in tables.gives.get(action) {
                if depths[atom as usize] != UNREACHED {
                    continue;
                }
                depths[atom as usize] = taken as u32;
                for &user in tables.users.get(atom) {
                    let role = &mut roles[user as usize];
                    if role.beyond_reach == 1 {
                        self.live.push(user);
                    }
                    role.beyond_reach = role.beyond_reach.saturating_sub(1);
                }
            }
        }
    }
}

/// Makes `buffer` into `count` of `value`, in the room that it has.
pub(super) fn refill<T: Copy>(buffer: &mut Vec<T>, count: usize, value: T) {
    buffer.clear();
    buffer.resize(count, value);
}

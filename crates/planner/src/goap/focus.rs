use super::Requirement;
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
        for (number, goal) in (0..).zip(&terms.goal) {
            self.will_read(goal);
            self.helpers.open();
            for action in tables.helpers(goal) {
                self.helpers.push(action);
                self.employ(action, Purpose::Goal(number), tables, terms);
            }
        }
        while let Some(atom) = self.wanted.pop() {
            for &action in tables.givers.get(atom) {
                self.employ(action, Purpose::Atom(atom), tables, terms);
            }
        }
    }

    #[inline(always)]
    fn employ(&mut self, action: u32, purpose: Purpose, tables: &Tables, terms: &Terms) {
        let role = &mut self.roles[action as usize];
        if role.purpose != Purpose::Nothing {
            role.purpose = Purpose::Several;
            return;
        }
        if terms.costs[action as usize].is_none() {
            return;
        }
        let mut unmet = 0;
        for &atom in tables.needs.get(action) {
            if self.depths[atom as usize] == UNWANTED {
                let need = &tables.atoms[atom as usize];
                self.will_read(need);
                self.depths[atom as usize] = if need.holds(&terms.start) { 0 } else { UNREACHED };
                self.wanted.push(atom);
            }
            unmet += u32::from(self.depths[atom as usize] != 0);
        }
        self.roles[action as usize] = Role { purpose, unmet, beyond_reach: unmet };
        if unmet == 0 {
            self.live.push(action);
        }
    }

    #[inline]
    fn will_read(&mut self, requirement: &Requirement) {
        self.read[requirement.fact.word()] |= requirement.fact.mask();
    }

    /// Spreads from the start, breadth first, with `live` as the queue.
    fn look_forward(&mut self, tables: &Tables) {
        let mut taken = 0;
        while let Some(&action) = self.live.get(taken) {
            taken += 1;
            for &atom in tables.gives.get(action) {
                if self.depths[atom as usize] != UNREACHED {
                    continue;
                }
                self.depths[atom as usize] = taken as u32;
                for &user in tables.users.get(atom) {
                    let role = &mut self.roles[user as usize];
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

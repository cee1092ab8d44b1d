use super::estimate::Estimate;
use super::problem::Instance;
use super::tables::{PackedAction, Tables};

/// Walks from the start with no table and no queue, by actions that cost exactly the landmarks that
/// they pass. A plan found so costs what the estimate said, and no plan costs less. Most easy
/// problems end here, after at most one step for each landmark.
///
/// Leaves the steps in `plan`, and returns whether they reach the goal.
pub(super) fn probe(
    tables: &Tables,
    instance: &Instance,
    estimate: &Estimate,
    live: &[u32],
    state: &mut [u64],
    plan: &mut Vec<u32>,
) -> bool {
    state.copy_from_slice(&instance.start);
    let mut ahead = estimate.all();
    while ahead != 0 {
        let mut exact = live.iter().filter(|&&action| estimate.is_exact(action, ahead));
        let Some(&action) = exact.find(|&&action| can_take(tables, action, state)) else {
            return false;
        };
        let PackedAction { write, whole, .. } = tables.packed[action as usize];
        if whole {
            state[write.word] = state[write.word] & !write.mask | write.bits;
        } else if tables.declared.effects.get(action).iter().any(|it| it.apply(state).is_none()) {
            return false;
        }
        ahead &= !estimate.landmark_use(action).passes;
        plan.push(action);
    }
    instance.goal.iter().all(|goal| goal.holds(state))
}

fn can_take(tables: &Tables, action: u32, state: &[u64]) -> bool {
    let PackedAction { precondition, whole, .. } = &tables.packed[action as usize];
    state[precondition.word] & precondition.mask == precondition.bits
        && (*whole || tables.declared.requirements.get(action).iter().all(|need| need.holds(state)))
}

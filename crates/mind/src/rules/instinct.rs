use serde::{Deserialize, Serialize};
use townsfolk_planner::{Call, Ending, Method, Step, Task, Term};

use super::{Verb, Words};

/// Something that is done in one action, with no planning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Instinct {
    /// Get away from a threat.
    Flee,
    /// Keep still.
    Freeze,
    /// Run anywhere.
    Bolt,
    /// Take a step in search of something that is needed.
    Explore,
    /// Take a step towards something that is both wanted and dreaded.
    Approach,
    /// Go no nearer to it.
    Hesitate,
    /// Take a step away from it.
    Avoid,
}

impl Instinct {
    /// A task for each instinct, in order, to be numbered after content's tasks. As a task, an instinct is
    /// interrupted, reported and vetoed like any other goal.
    pub fn tasks() -> impl Iterator<Item = Task<Words>> {
        let (go, wait) = (Verb::Go, Verb::Wait);
        let all = [
            ("flee", go),
            ("freeze", wait),
            ("bolt", go),
            ("cast_about", go),
            ("edge_closer", go),
            ("hesitate", wait),
            ("keep_away", go),
        ];
        all.into_iter().map(|(name, word)| {
            let steps = vec![Step::Act(Call { word, args: vec![Term::Variable(0)] })];
            let methods = vec![Method { steps, ..Method::default() }];
            Task { name: name.to_owned(), ending: Ending::Once, methods, look_ahead: false }
        })
    }
}

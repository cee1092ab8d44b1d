//! A mind, carried over to a new version of its [`Rules`].

use townsfolk_affect::{Origin, Renumbering, Role};
use townsfolk_core::{GameTime, Subject};
use townsfolk_planner::TaskId;

use crate::{Archetype, Identity, Mind, Rules};

/// What has changed, worked out once for every mind. Written tasks have kept their numbers.
#[derive(Debug)]
pub struct Revision<'a> {
    /// The rules as they were.
    pub old: &'a Rules,
    /// As they are.
    pub new: &'a Rules,
    /// What the parts of the old nature have become.
    pub nature: Renumbering,
    /// Whether every role and need is just as it was.
    pub is_same_nature: bool,
    /// For each old task, whether it is just as it was.
    pub same_tasks: Vec<bool>,
    /// For each old archetype, whether its routine and its pastime are.
    pub same_routines: Vec<bool>,
}

impl Mind {
    /// Has them live by new rules, as `me`, with no feeling about a subject that is not `kept`.
    /// `lose` is told the table and the key of all that is dropped.
    ///
    /// False if what they were doing no longer follows, so that they must [`start_afresh`](Self::start_afresh).
    pub fn revise(
        &mut self,
        revision: &Revision<'_>,
        me: Identity,
        now: GameTime,
        kept: impl Fn(Subject) -> bool,
        lose: impl FnMut(&'static str, &str),
    ) -> bool {
        let (Revision { old, new, .. }, state) = (revision, &mut self.state);
        let was = std::mem::replace(&mut state.me, me);
        if !revision.is_same_nature {
            state.heart.restate(&old.nature, now);
        }
        state.heart.renumber(&old.nature, &new.nature, &revision.nature, lose);
        state.heart.tidy(now, &kept);
        state.wanted.retain(|kind| kept((*kind).into()));
        for (task, _) in &mut state.will.vetoes {
            *task = task
                .0
                .checked_sub(old.instincts.0)
                .map_or(*task, |instinct| TaskId(new.instincts.0.saturating_add(instinct)));
        }
        if !revision.is_same_nature {
            state.will.shelved.clear();
            state.here = None;
        }
        if let Some((from, to)) = old.archetype(was.archetype).zip(new.archetype(me.archetype)) {
            self.follow(revision, from, to, now);
            self.memory.follow_params(now, from.memory, to.memory);
        }

        let is_same = |flags: &[bool], number: u16| flags.get(usize::from(number)) == Some(&true);
        (was.home, was.work) == (me.home, me.work)
            && is_same(&revision.same_routines, was.archetype.0)
            && (revision.is_same_nature || self.state.will.urge.is_none())
            && self.state.plan.survives(|task| is_same(&revision.same_tasks, task.0))
    }

    /// They gain and lose the needs and roles that their archetype has, and take its new temper
    /// unless they had their own.
    fn follow(&mut self, revision: &Revision<'_>, from: &Archetype, to: &Archetype, now: GameTime) {
        let (heart, me, map) = (&mut self.state.heart, self.state.me.id.into(), &revision.nature);
        let (had, has) = (
            Vec::from_iter(from.disposition.needs.iter().filter_map(|need| map.need(*need))),
            &to.disposition.needs,
        );
        had.iter().filter(|need| !has.contains(need)).for_each(|need| heart.drop_need(*need));
        for need in has.iter().filter(|need| !had.contains(need)) {
            if heart.needs().all(|held| held != *need) {
                heart.set_need(now, *need, 0.0);
            }
        }

        let (had, has) = (
            Vec::from_iter(from.disposition.roles.iter().filter_map(|(role, ..)| map.role(*role))),
            &to.disposition.roles,
        );
        had.iter()
            .filter(|role| has.iter().all(|(kept, ..)| kept != *role))
            .for_each(|role| _ = heart.drop_role(now, *role, me));
        for &(role, _, importance) in has.iter().filter(|(role, ..)| !had.contains(role)) {
            heart.take_role(Role::new(role, me, importance, Origin::Prescribed));
        }

        if heart.temper == from.disposition.temper {
            heart.temper = to.disposition.temper;
        }
    }
}

//! Carrying a mind over to another way of life, or to a new version of its [`MindRules`] when a world is patched.

use townsfolk_affect::{AffectState, HeldRole, Origin, Renumbering};
use townsfolk_core::{Calendar, GameTime, Subject};

use crate::Mind;
use crate::mind::MindState;
use crate::rules::{Disposition, Identity, MindRules, Timetable};

/// What has changed, worked out once for every mind. The tasks that content wrote have kept their numbers.
#[derive(Debug)]
pub struct Revision<'a> {
    /// The rules before the patch.
    pub old: &'a MindRules,
    /// The rules after the patch.
    pub new: &'a MindRules,
    /// The new number of each old emotion, trait, need and role.
    pub affect: Renumbering,
    /// Whether every role and need is just as it was.
    pub is_same_affect: bool,
    /// For each old task, whether it is just as it was.
    pub same_tasks: Vec<bool>,
    /// For each old archetype, whether its routine and its pastime are just as they were.
    pub same_routines: Vec<bool>,
    /// Whether the calendar, the constants and every personal routine are just as they were.
    pub is_same_setting: bool,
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
        let Revision { old, new, is_same_affect, .. } = *revision;
        let was = std::mem::replace(&mut self.state.me, me);
        let MindState { feelings, plan, goals, .. } = &mut self.state;
        if !is_same_affect {
            feelings.affect_mut().restate(&old.affect, now);
            feelings.forget_place();
            goals.restraints_mut().end_cooldowns();
        }
        let affect = feelings.affect_mut();
        affect.renumber(&old.affect, &new.affect, &revision.affect, lose);
        affect.tidy(now, &kept);
        plan.search_mut().retain_quests(|kind| kept(kind.into()));
        plan.search_mut().refusals_mut().retain(&kept);
        goals.restraints_mut().renumber_instincts(old, new);
        if let Some((from, to)) = old.archetype(was.archetype).zip(new.archetype(me.archetype)) {
            follow(affect, me, [&from.disposition, &to.disposition], Some(&revision.affect), now);
            self.memory.follow_params(now, from.memory, to.memory);
        }

        let is_same = |flags: &[bool], number: u16| flags.get(usize::from(number)) == Some(&true);
        (was.home, was.work) == (me.home, me.work)
            && revision.is_same_setting
            && is_same(&revision.same_routines, was.archetype.0)
            && (is_same_affect || goals.motive().is_none())
            && plan.steps().survives(|task| is_same(&revision.same_tasks, task.0))
    }

    /// Has them live as `me`, with another home, workplace or archetype. They keep all that they remember and feel.
    /// They finish what they are doing, unless the archetype is another.
    pub fn change_life(
        &mut self,
        me: Identity,
        rules: &MindRules,
        calendar: &Calendar,
        seed: u64,
        now: GameTime,
    ) {
        let was = std::mem::replace(&mut self.state.me, me).archetype;
        let new = rules.archetype(me.archetype).zip(Timetable::new(rules, calendar, seed, me));
        let Some((to, timetable)) = new.filter(|_| was != me.archetype) else { return };
        let (from, none) = (rules.archetype(was), Disposition::default());
        let dispositions = [from.map_or(&none, |from| &from.disposition), &to.disposition];
        follow(self.state.feelings.affect_mut(), me, dispositions, None, now);
        self.memory.follow_params(now, from.map(|from| from.memory).unwrap_or_default(), to.memory);
        self.state.goals.change_routine(&mut self.state.plan, &timetable, now);
    }
}

/// Gives and takes the needs and roles that their archetype has gained and lost. They take its new
/// temper too, unless they had one of their own. After a patch, `map` has the new numbers of what is in `from`.
fn follow(
    affect: &mut AffectState,
    me: Identity,
    [from, to]: [&Disposition; 2],
    map: Option<&Renumbering>,
    now: GameTime,
) {
    let had = Vec::from_iter(
        from.needs.iter().filter_map(|need| map.map_or(Some(*need), |map| map.need(*need))),
    );
    had.iter().filter(|need| !to.needs.contains(need)).for_each(|need| affect.drop_need(*need));
    for need in to.needs.iter().filter(|need| !had.contains(need)) {
        if affect.needs().all(|held| held != *need) {
            affect.set_need(now, *need, 0.0);
        }
    }

    let had = Vec::from_iter(
        from.roles.iter().filter_map(|(role, ..)| map.map_or(Some(*role), |map| map.role(*role))),
    );
    for role in had.iter().filter(|role| to.roles.iter().all(|(kept, ..)| kept != *role)) {
        affect.drop_role(now, *role, me.id.into());
    }
    for &(role, _, importance) in to.roles.iter().filter(|(role, ..)| !had.contains(role)) {
        affect.take_role(HeldRole::new(role, me.id.into(), importance, Origin::Prescribed));
    }

    if affect.temper == from.temper {
        affect.temper = to.temper;
    }
}

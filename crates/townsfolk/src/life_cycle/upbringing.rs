//! The family's stories, by which a child comes to share its grudges and its debts of gratitude.

use townsfolk_core::NpcId;
use townsfolk_memory::{Account, Cause};

use super::Review;
use crate::events::TruePart;
use crate::{Stale, World};

/// The age from which a child is told such stories.
const OLD_ENOUGH: f32 = 6.0;
/// How many times a year they are.
const TELLINGS: f32 = 0.4;
/// How far an event must have moved the teller to be worth telling.
const WORTH_TELLING: f32 = 0.2;
/// The most people whom one story is held against.
const HEIRS: usize = 3;

impl World {
    /// Has a parent or a grandparent tell `child` of the worst or the best that was ever done to the family.
    pub(super) fn bring_up(
        &mut self,
        child: NpcId,
        age: f32,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        if age < OLD_ENOUGH || !review.comes_about(TELLINGS) {
            return Ok(());
        }
        let parents = |npc| self.lives.get(npc).into_iter().flat_map(|life| life.parents());
        let elders = parents(child).flat_map(|parent| [parent].into_iter().chain(parents(parent)));
        let causes_of = |npc| {
            self.npcs
                .state(npc)
                .ok()
                .and_then(|it| it.awake())
                .map_or(&[][..], |it| it.mind().memory().causes())
        };
        let is_fit = |cause: &Cause| {
            cause.step.abs() >= WORTH_TELLING
                && cause.victim.is_some_and(|victim| self.lives.is_close_kin(child, victim))
                && !self.lives.is_close_kin(child, cause.doer)
                && causes_of(child).iter().all(|known| known.event != cause.event)
        };
        let stories = elders.flat_map(|teller| {
            causes_of(teller).iter().filter_map(move |cause| Some((teller, *cause, cause.gist()?)))
        });
        let best = stories
            .filter(|(_, cause, _)| is_fit(cause))
            .max_by(|a, b| a.1.step.abs().total_cmp(&b.1.step.abs()));
        let Some((teller, cause, gist)) = best else { return Ok(()) };

        self.mind(child)?;
        let is_heir = |it: &NpcId| {
            self.npcs.settlement_of(*it) == Ok(review.settlement)
                && !self.lives.is_close_kin(child, *it)
        };
        let mut heirs = Vec::from_iter(self.lives.line_of(cause.doer).into_iter().filter(is_heir));
        // It is held against the doer, and then against those of the child's own age.
        heirs.sort_by_key(|it| {
            (*it != cause.doer, self.age(*it).map(|theirs| (theirs - age).abs() as u32))
        });
        heirs.truncate(HEIRS);
        // What no one else remembers may still be in the chronicle. If it is not, the family's word is all that is left of it.
        let chronicled = self
            .events
            .chronicle_mut(review.settlement)?
            .entries()
            .iter()
            .find(|it| it.event == cause.event);
        let part = chronicled.map_or(gist, |entry| entry.part);
        let truth = self
            .events
            .truth(cause.event)
            .map_or_else(|_| [TruePart { part, masked: false }].into(), Clone::clone);
        let story = Account::held_since_then(cause.event, [gist].into()).told_by(teller);
        let account = self
            .events
            .change(review.settlement, |local| local.give(child, story, &truth, self.now))?;
        self.with_thinker(child, |mind| mind.hear_family_story(account, teller, cause, &heirs))
    }
}

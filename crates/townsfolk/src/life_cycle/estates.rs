//! The end of a life, and what is left of it.

use townsfolk_core::{NpcId, Subject};
use townsfolk_mind::{Identity, KinTies, LifeEvent};
use townsfolk_social::TieKind;

use super::Review;
use crate::lives::{Day, End, day_of};
use crate::{Stale, World};

/// For how many years after someone has gone their own ties are kept, and their neighbours' passing ties to them.
const REMEMBERED: Day = 2;
/// A purse of this many coins is worth talking about.
const FORTUNE: u32 = 25;

impl World {
    /// Puts on record that `npc`, who is about to be buried, has gone. If content has a life cycle, their estate waits for an heir.
    pub(crate) fn close_life(&mut self, npc: NpcId) -> Result<(), Stale> {
        if self.npcs.is_animal(npc) {
            return Ok(());
        }
        self.enter_in_census(npc)?;
        let (Identity { home, work, archetype, .. }, coins) =
            (self.npcs.state(npc)?.identity(), self.body(npc)?.coins);
        let archetype =
            self.defs.rules().archetype(archetype).map(|it| it.key.clone()).unwrap_or_default();
        let end = End { day: day_of(self.now), has_left: false, home, work, archetype };
        self.lives.change(npc, |life| (life.end, life.courting) = (Some(Box::new(end)), None));
        if self.defs.rules().life.is_some() {
            self.lives.parish_mut(home.settlement()).estates.push((npc, coins));
        }
        Ok(())
    }

    /// Shares out what the dead have left, and lets go of the ties of those who have been dead for some time.
    pub(super) fn settle_estates(&mut self, review: &Review<'_>) -> Result<(), Stale> {
        for (npc, coins) in std::mem::take(&mut self.lives.parish_mut(review.settlement).estates) {
            match self.heir_of(npc, review) {
                Some(heir) if !self.npcs.is_awake(heir) => {
                    self.lives.parish_mut(review.settlement).estates.push((npc, coins))
                }
                heir => {
                    self.lives.parish_mut(review.settlement).lately_dead.push(npc);
                    self.settle_estate(npc, coins, heir, review)?;
                }
            }
        }
        let cutoff = review.today - REMEMBERED * self.defs.year() as Day;
        let is_long_dead = |npc: &&NpcId| {
            self.lives.get(**npc).and_then(|it| it.end.as_ref()).is_none_or(|end| end.day < cutoff)
        };
        let count = self
            .lives
            .parish(review.settlement)
            .map_or(0, |it| it.lately_dead.iter().take_while(is_long_dead).count());
        for npc in
            Vec::from_iter(self.lives.parish_mut(review.settlement).lately_dead.drain(..count))
        {
            if self.society.contains(npc) {
                self.let_go_of(npc, review)?;
            }
        }
        Ok(())
    }

    /// Leaves of `npc` only kinship, bonds, and the knowledge of their death.
    fn let_go_of(&mut self, npc: NpcId, review: &Review<'_>) -> Result<(), Stale> {
        self.society.clear(npc).map_err(Stale::of_ties(npc))?;
        let KinTies { spouse, parent, child, sibling, relative } = review.rules.kin;
        let mut lasting = vec![spouse, parent, child, sibling, relative, TieKind::BOND];
        lasting.extend(self.life(npc)?.died.map(|_| TieKind::MOURNS));
        let holders = self.society.holders_of(npc.into()).map_err(Stale::of_ties(npc))?;
        for holder in holders.into_iter().filter_map(Subject::npc) {
            if self.npcs.is_awake(holder)
                && self.npcs.settlement_of(holder) == Ok(review.settlement)
            {
                self.society
                    .let_go(self.now, holder, npc, &lasting)
                    .map_err(Stale::of_ties(holder))?;
            }
        }
        Ok(())
    }

    /// The nearest living kin of `npc`, or failing that someone at their home. An estate waits for an heir who is dormant.
    fn heir_of(&self, npc: NpcId, review: &Review<'_>) -> Option<NpcId> {
        let life = self.lives.get(npc)?;
        let (home, residents) = (life.end.as_ref()?.home, self.residents(review.settlement));
        let siblings = life
            .parents()
            .filter_map(|it| self.lives.get(it))
            .flat_map(|it| it.children.iter().copied());
        let spouse = life.marriages.last().map(|(spouse, _)| *spouse);
        let kin = spouse
            .into_iter()
            .chain(life.children.iter().copied())
            .chain(life.parents())
            .chain(siblings);
        let housemates = residents.iter().filter(|it| it.home == home).map(|it| it.id);
        kin.chain(housemates).find(|it| self.npcs.roster().is_alive(*it))
    }

    /// Stock goes to someone who works where it is, and all else to the `heir`.
    fn settle_estate(
        &mut self,
        npc: NpcId,
        coins: u32,
        heir: Option<NpcId>,
        review: &Review<'_>,
    ) -> Result<(), Stale> {
        let Some(&End { home, work, .. }) =
            self.lives.get(npc).and_then(|life| life.end.as_deref())
        else {
            return Ok(());
        };
        let mut residents = self.residents(review.settlement);
        residents.retain(|it| self.npcs.is_awake(it.id));
        let colleague = |place| residents.iter().find(|it| it.work == place).map(|it| it.id);
        let keepers = Vec::from_iter(heir.into_iter().chain(colleague(work)));
        let (stage, stage_context) = self.stage_mut(review.settlement)?;
        stage.bequeath(
            |owner| owner == npc,
            |thing, place| if thing.on_sale { colleague(place) } else { heir },
            &stage_context,
        );
        keepers.into_iter().try_for_each(|it| self.look_after_belongings(it))?;
        let Some(heir) = heir else { return Ok(()) };
        let purse = &mut self.body_mut(heir)?.coins;
        *purse = purse.saturating_add(coins);
        self.announce(
            review.rules.event(LifeEvent::Inheritance).filter(|_| coins >= FORTUNE),
            Some(heir),
            Some(npc),
            home,
        )
    }

    /// If `npc` is at the history level, stops what they have newly come by from ageing, as all else of theirs has.
    pub(super) fn look_after_belongings(&mut self, npc: NpcId) -> Result<(), Stale> {
        if self.is_in_history(npc) { self.set_in_history(npc, true) } else { Ok(()) }
    }
}

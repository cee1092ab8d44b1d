//! Who lives where. The homes of a settlement are those that its first people had.

use townsfolk_core::{NpcId, Obstacle, PlaceId, SettlementId};
use townsfolk_mind::Identity;
use townsfolk_social::{Tie, TieKind};

use super::{ACQUAINTANCE, Review};
use crate::{Stale, World};

/// The last share of a settlement's room, over which it feels ever more crowded.
const CROWDED: f32 = 0.3;

impl World {
    /// Where a `couple` will live: in an empty house, or else in the least crowded that has no other young family, their own first.
    pub(super) fn home_for(
        &self,
        couple: [NpcId; 2],
        review: &Review<'_>,
    ) -> Result<PlaceId, Stale> {
        let own = [
            self.npcs.state(couple[0])?.identity().home,
            self.npcs.state(couple[1])?.identity().home,
        ];
        let residents = self.residents(review.settlement);
        let cost = |home: &PlaceId| {
            let others =
                || residents.iter().filter(|it| it.home == *home && !couple.contains(&it.id));
            let has_family = others().any(|it| self.can_have_children(*it, review));
            (
                has_family,
                others().count().saturating_sub(if own.contains(home) { 4 } else { 0 }),
                !own.contains(home),
            )
        };
        Ok(self.homes(review.settlement).min_by_key(cost).unwrap_or(own[0]))
    }

    /// The home in `settlement` that has fewest people.
    pub(super) fn roomiest(&self, settlement: SettlementId) -> Option<PlaceId> {
        let residents = self.residents(settlement);
        self.homes(settlement)
            .min_by_key(|home| residents.iter().filter(|it| it.home == *home).count())
    }

    /// Moves `npc` to `home`, with those of their children who live with them and are not grown.
    pub(super) fn move_with_children(
        &mut self,
        npc: NpcId,
        home: PlaceId,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        let old = self.npcs.state(npc)?.identity().home;
        let is_dependant = |child: &&NpcId| {
            self.is_free(**child)
                && self.npcs.state(**child).is_ok_and(|it| it.identity().home == old)
                && self.age(**child).is_some_and(|age| review.rules.is_child(age))
        };
        let children =
            self.lives.get(npc).into_iter().flat_map(|life| &life.children).filter(is_dependant);
        let movers = Vec::from_iter([npc].into_iter().chain(children.copied()));
        movers.into_iter().try_for_each(|who| self.move_house(who, home, review))
    }

    /// Has `npc` live at `home`. If that is in another settlement, they learn its lore and take up work there.
    pub(super) fn move_house(
        &mut self,
        npc: NpcId,
        home: PlaceId,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        let (was, now) = (self.npcs.state(npc)?.identity(), self.now);
        let mut me =
            Identity { home, work: if was.work == was.home { home } else { was.work }, ..was };
        if home.settlement() != was.home.settlement() {
            let lore = self.defs.lore_of(self.places.world_map(), home.settlement());
            self.change_memory(npc, |mind| {
                lore.into_iter().for_each(|it| mind.memory_mut().implant(now, it.link, it.strength))
            })?;
            let job = self
                .best_job(home.settlement(), &[was.archetype], review)
                .filter(|_| self.is_trade(was.archetype, review));
            (me.archetype, me.work) =
                job.map_or((was.archetype, home), |job| (job.archetype, job.work.unwrap_or(home)));
            // Anyone else walks there, when they next go home.
            if self.is_in_history(npc) {
                self.set_in_history(npc, false)?;
                self.move_to(npc, home)?;
                self.set_in_history(npc, true)?;
            }
        }
        if home != was.home {
            self.take_up(me, review)?;
        }
        Ok(())
    }

    /// Moves each child who has no grown-up at home to kin, or else to the smallest household.
    pub(super) fn take_in_orphans(&mut self, review: &mut Review<'_>) -> Result<(), Stale> {
        let is_child =
            |who: &Identity| self.age(who.id).is_some_and(|age| review.rules.is_child(age));
        let (children, grown): (Vec<_>, Vec<_>) =
            self.residents(review.settlement).into_iter().partition(is_child);
        let homes = std::collections::BTreeSet::from_iter(grown.iter().map(|it| it.home));
        for orphan in children.into_iter().filter(|it| !homes.contains(&it.home)) {
            let mut parents = self.lives.get(orphan.id).into_iter().flat_map(|life| life.parents());
            if parents
                .any(|it| self.npcs.state(it).is_ok_and(|it| it.identity().home == orphan.home))
            {
                continue;
            }
            let crowd = |it: &&Identity| grown.iter().filter(|other| other.home == it.home).count();
            let kin = grown
                .iter()
                .filter(|it| self.lives.is_close_kin(orphan.id, it.id))
                .min_by_key(crowd);
            let guardian = kin.or_else(|| grown.iter().take(ACQUAINTANCE).min_by_key(crowd));
            if let Some(home) = guardian.map(|it| it.home).filter(|_| self.is_free(orphan.id)) {
                self.move_house(orphan.id, home, review)?;
            }
        }
        Ok(())
    }

    /// Has `who` and their neighbours know which groups each other is in, as far as those are public or are their own.
    pub(super) fn make_known(&mut self, who: Identity) -> Result<(), Stale> {
        let (rules, now) = (self.membership_rules.clone(), self.now);
        let neighbours = self
            .residents(who.home.settlement())
            .into_iter()
            .filter(|it| it.id != who.id && self.npcs.is_awake(it.id));
        for other in Vec::from_iter(neighbours.take(ACQUAINTANCE)) {
            for (group, charter) in rules
                .of(who.home.settlement())
                .iter()
                .filter(|(it, charter)| !charter.everyone && self.society.contains(*it))
                .collect::<Vec<_>>()
            {
                for (member, knower) in [(who, other), (other, who)] {
                    let tie = Tie::new(member.id, TieKind::MEMBER, *group, 1.0);
                    if charter.admits(member) && (charter.is_public || charter.admits(knower)) {
                        self.society
                            .believe(now, knower.id, tie)
                            .map_err(Stale::of_ties(knower.id))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Has those who knew that `was` belonged to a group know that they no longer do, now that they are `me`.
    pub(super) fn make_leaving_known(&mut self, was: Identity, me: Identity) -> Result<(), Stale> {
        let (rules, now) = (self.membership_rules.clone(), self.now);
        let left = rules
            .of(was.home.settlement())
            .iter()
            .filter(|(_, it)| !it.everyone && it.admits(was) && !it.admits(me));
        for (group, charter) in
            left.filter(|(it, _)| self.society.contains(*it)).collect::<Vec<_>>()
        {
            let knowers = self
                .residents(was.home.settlement())
                .into_iter()
                .filter(|it| charter.is_public || charter.admits(*it));
            for knower in Vec::from_iter(
                knowers.filter(|it| it.id != me.id && self.npcs.is_awake(it.id)).take(ACQUAINTANCE),
            ) {
                let tie = Tie::new(me.id, TieKind::MEMBER, *group, 0.0);
                self.society.believe(now, knower.id, tie).map_err(Stale::of_ties(knower.id))?;
            }
        }
        Ok(())
    }

    /// The settlements that are one road from `settlement`, and in which someone is awake.
    pub(super) fn neighbouring(&self, settlement: SettlementId) -> Vec<SettlementId> {
        let map = self.places.world_map();
        let beyond = map
            .places(settlement)
            .flat_map(|(place, _)| map.exits(place))
            .map(|(exit, _)| exit.settlement());
        beyond.filter(|it| *it != settlement && !self.events.is_archived(*it)).collect()
    }

    /// Whether the people of `settlement` live at the level that `npc` does.
    pub(super) fn lives_like(&self, npc: NpcId, settlement: SettlementId) -> bool {
        self.is_at_history_level(settlement) == self.is_in_history(npc)
    }

    /// Whether anyone in `settlement` is at the history level.
    pub(super) fn is_at_history_level(&self, settlement: SettlementId) -> bool {
        self.npcs.people_in(settlement, None).any(|it| self.is_in_history(it.identity().id))
    }

    /// From 1 while `settlement` has room to spare, down to 0 when it is full. Births fall with it, which keeps a population level.
    pub(super) fn room_left(&self, settlement: SettlementId, review: &Review<'_>) -> f32 {
        let room =
            review.rules.room * self.lives.parish(settlement).map_or(0, |it| it.founders) as f32;
        let people = self.npcs.people_in(settlement, None).count() as f32;
        ((room - people) / (CROWDED * room).max(1.0)).clamp(0.0, 1.0)
    }

    fn homes(&self, settlement: SettlementId) -> impl Iterator<Item = PlaceId> {
        let homes = self
            .lives
            .parish(settlement)
            .into_iter()
            .flat_map(|parish| parish.homes.iter().copied());
        homes.filter(|home| {
            self.places.map().place(*home).is_ok()
                && !self.obstacles().contains(&Obstacle::Destroyed(*home))
        })
    }
}

//! Who does what. The trades of a settlement are those that its first people had, and none is left without someone.

use rand::RngExt;
use townsfolk_core::{Gender, NpcId, PlaceId, SettlementId};
use townsfolk_mind::{ArchetypeId, Identity, LifeEvent};

use super::{ACQUAINTANCE, Review};
use crate::{Stale, ThingDef, World};

/// A way of life, and where its work is done if not at home.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Job {
    pub(super) archetype: ArchetypeId,
    pub(super) work: Option<PlaceId>,
}

/// A job, with how many had it at first and how many have it now.
struct Staffing {
    job: Job,
    wanted: u32,
    held: u32,
}

/// How much a trade that is in the family counts for, beside the share of its places that are empty.
const IN_THE_FAMILY: f32 = 0.5;

impl World {
    /// Has `npc` live as people do in the `stage` that they have reached.
    pub(super) fn enter_stage(
        &mut self,
        npc: NpcId,
        stage: usize,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        let (was, stage) = (self.npcs.state(npc)?.identity(), &review.rules.stages[stage]);
        let job = match stage.archetype {
            Some(archetype) => Some(Job { archetype, work: None }),
            None if self.is_trade(was.archetype, review) => None,
            None => {
                let parents = self.lives.get(npc).into_iter().flat_map(|life| life.parents());
                let trades = Vec::from_iter(
                    parents.filter_map(|it| Some(self.npcs.state(it).ok()?.identity().archetype)),
                );
                self.best_job(was.home.settlement(), &trades, review)
            }
        };
        let Some(job) = job.filter(|job| job.archetype != was.archetype) else { return Ok(()) };
        let work = job.work.unwrap_or(was.home);
        self.take_up(Identity { archetype: job.archetype, work, ..was }, review)?;
        // Someone who retires does so from where they worked.
        self.announce(stage.event, Some(npc), None, job.work.unwrap_or(was.work))
    }

    /// Finds someone for each trade that no one is left in: from a trade that has too many, here or one road away, or else from
    /// beyond the map.
    pub(super) fn fill_vacancies(&mut self, review: &mut Review<'_>) -> Result<(), Stale> {
        loop {
            let staffing = self.staffing(review.settlement, review);
            let is_plied =
                |archetype| staffing.iter().any(|it| it.job.archetype == archetype && it.held > 0);
            let Some(job) = staffing.iter().map(|it| it.job).find(|job| !is_plied(job.archetype))
            else {
                return Ok(());
            };
            let successor = match self.spare_hand(review) {
                Some(spare) => {
                    let is_local = spare.home.settlement() == review.settlement;
                    if let Some(home) = self.roomiest(review.settlement).filter(|_| !is_local) {
                        self.move_with_children(spare.id, home, review)?;
                    }
                    let was = self.npcs.state(spare.id)?.identity();
                    self.take_up(
                        Identity {
                            archetype: job.archetype,
                            work: job.work.unwrap_or(was.home),
                            ..was
                        },
                        review,
                    )?;
                    Some(spare.id)
                }
                None => {
                    let side = usize::from(review.rng.random::<bool>());
                    let gender = [Gender::Feminine, Gender::Masculine][side];
                    self.bring_in(gender, review.rules.marriage.from[side], Some(job), review)?
                }
            };
            let Some(npc) =
                successor.filter(|it| self.npcs.settlement_of(*it) == Ok(review.settlement))
            else {
                return Ok(());
            };
            let work = self.npcs.state(npc)?.identity().work;
            self.announce(review.rules.event(LifeEvent::Succession), Some(npc), None, work)?;
        }
    }

    /// The job in `settlement` that has most need of someone, with a leaning to the trades that are in their `family`.
    pub(super) fn best_job(
        &self,
        settlement: SettlementId,
        family: &[ArchetypeId],
        review: &mut Review<'_>,
    ) -> Option<Job> {
        let scored =
            self.staffing(settlement, review).into_iter().map(|Staffing { job, wanted, held }| {
                let leaning = if family.contains(&job.archetype) { IN_THE_FAMILY } else { 0.0 };
                (
                    job,
                    1.0 - held as f32 / wanted as f32 + leaning + 0.2 * review.rng.random::<f32>(),
                )
            });
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(job, _)| job)
    }

    /// Whether `archetype` is a trade, and not a stage of life.
    pub(super) fn is_trade(&self, archetype: ArchetypeId, review: &Review<'_>) -> bool {
        review.rules.stages.iter().all(|stage| stage.archetype != Some(archetype))
    }

    /// Has someone live as `me` from now on, and lets that be known.
    pub(super) fn take_up(&mut self, me: Identity, review: &Review<'_>) -> Result<(), Stale> {
        let was = self.npcs.state(me.id)?.identity();
        self.change_life(me)?;
        self.make_leaving_known(was, me)?;
        self.make_known(me)?;
        if was.archetype == me.archetype {
            Ok(())
        } else {
            self.fit_out(me.id, me.archetype, review)
        }
    }

    /// Gives `npc` the tool of the trade that they have taken up, coins to begin with, and any stock at their workplace whose owner has died.
    pub(super) fn fit_out(
        &mut self,
        npc: NpcId,
        trade: ArchetypeId,
        review: &Review<'_>,
    ) -> Result<(), Stale> {
        let tool = review.rules.tools.iter().find(|(own, _)| *own == trade).map(|(_, kind)| *kind);
        let lacks =
            |kind: &_| self.carried_by(npc).is_ok_and(|mut all| all.all(|it| it.kind != *kind));
        if let Some(kind) = tool.filter(lacks).and_then(|kind| self.concept_key(kind)) {
            // Someone whose hands are full goes without.
            _ = self.add_thing(ThingDef::new(kind, npc).owner(npc));
        }
        self.set_up(npc, trade, review)?;
        let work = self.npcs.state(npc)?.identity().work;
        let (stage, stage_context) = self.stage_mut(work.settlement())?;
        let is_dead = |owner| !stage_context.roster.is_alive(owner);
        stage.bequeath(
            is_dead,
            |thing, place| (thing.on_sale && place == work).then_some(npc),
            &stage_context,
        );
        self.look_after_belongings(npc)
    }

    /// Makes up the purse of `npc` to what people of their `trade` begin with, since a baker with no coins can buy no flour.
    /// The richest neighbour pays, and keeps at least as much.
    fn set_up(&mut self, npc: NpcId, trade: ArchetypeId, review: &Review<'_>) -> Result<(), Stale> {
        let usual = self.defs.rules().archetype(trade).filter(|_| self.is_trade(trade, review));
        let lacking = usual.map_or(0, |it| it.coins).saturating_sub(self.body(npc)?.coins);
        let neighbours = self.residents(self.npcs.settlement_of(npc)?).into_iter().map(|it| it.id);
        let purses = neighbours.filter(|it| *it != npc && self.is_free(*it)).take(ACQUAINTANCE);
        let richest = purses.filter_map(|it| Some((self.body(it).ok()?.coins, it))).max();
        if let Some((purse, patron)) = richest {
            let stake = lacking.min(purse / 2);
            self.body_mut(patron)?.coins -= stake;
            self.body_mut(npc)?.coins += stake;
        }
        Ok(())
    }

    /// The youngest who can be spared from their trade. Someone from another settlement must be single, and at the history level.
    fn spare_hand(&self, review: &Review<'_>) -> Option<Identity> {
        let near = [review.settlement].into_iter().chain(self.neighbouring(review.settlement));
        near.into_iter().find_map(|settlement| {
            let staffing = self.staffing(settlement, review);
            let is_spare = |who: &Identity| {
                let of_trade = staffing.iter().filter(|it| it.job.archetype == who.archetype);
                let (wanted, held) =
                    of_trade.fold((0, 0), |sum, it| (sum.0 + it.wanted, sum.1 + it.held));
                let can_move = || {
                    self.is_in_history(who.id)
                        && self.lives.spouse(who.id).is_none()
                        && self.lives_like(who.id, review.settlement)
                };
                wanted > 0
                    && held >= wanted.max(2)
                    && self.is_free(who.id)
                    && (settlement == review.settlement || can_move())
            };
            self.residents(settlement)
                .into_iter()
                .filter(is_spare)
                .max_by_key(|it| self.lives.get(it.id).and_then(|it| it.born))
        })
    }

    /// Each job that `settlement` began with. Someone who works elsewhere than any of a trade's workplaces counts for its first.
    fn staffing(&self, settlement: SettlementId, review: &Review<'_>) -> Vec<Staffing> {
        let archetypes = || (0..=u16::MAX).map(ArchetypeId).zip(&self.defs.rules().archetypes);
        let posts = self.lives.parish(settlement).into_iter().flat_map(|parish| &parish.posts);
        let mut staffing = Vec::from_iter(posts.filter_map(|post| {
            let (archetype, _) = archetypes().find(|(_, it)| it.key == post.archetype)?;
            let job = Job {
                archetype,
                work: post.work.filter(|it| self.places.map().place(*it).is_ok()),
            };
            self.is_trade(archetype, review).then_some(Staffing {
                job,
                wanted: post.count,
                held: 0,
            })
        }));
        // A pedlar who is on the road still has his trade.
        let near = [settlement].into_iter().chain(self.neighbouring(settlement));
        let people = near.flat_map(|it| self.npcs.people_in(it, None)).map(|it| it.identity());
        for who in people.filter(|it| it.home.settlement() == settlement) {
            let of_trade = staffing.iter_mut().filter(|it| it.job.archetype == who.archetype);
            of_trade
                .min_by_key(|it| it.job.work != Some(who.work))
                .into_iter()
                .for_each(|it| it.held += 1);
        }
        staffing
    }
}

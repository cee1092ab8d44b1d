//! Courtship and marriage, and leaving for want of either.

use rand::RngExt;
use townsfolk_core::{Gender, NpcId, Purpose, Rng, SettlementId};
use townsfolk_mind::{Identity, LifeEvent};
use townsfolk_social::{Tie, TieKind};

use super::{ACQUAINTANCE, Review};
use crate::{NewsKind, Stale, World};

/// How many times a year someone who is single looks about them.
const LOOKS: f32 = 1.5;
/// How long a courtship lasts at least, in years.
const COURTSHIP: f32 = 0.9;
/// How many years older than his wife a husband can be, at least and at most.
const AGE_GAP: (f32, f32) = (-4.0, 12.0);
/// For how many years past the age of leaving someone who has been married may marry again.
const SECOND_CHANCE: f32 = 12.0;
/// For how many years past that age someone may still leave. Whoever is here after that is here to stay.
const RESTLESS: f32 = 3.0;
/// How much a couple like each other on their wedding day.
const NEWLY_WED: f32 = 0.8;

impl World {
    /// Has `npc`, who is single, court someone, marry them, or leave.
    pub(super) fn seek_spouse(
        &mut self,
        npc: NpcId,
        age: f32,
        review: &mut Review<'_>,
    ) -> Result<(), Stale> {
        let me = self.npcs.state(npc)?.identity();
        let Some((side, life)) = side_of(me.gender).zip(self.lives.get(npc)) else { return Ok(()) };
        let (courting, is_unwed) = (life.courting, life.marriages.is_empty());
        if !self.would_marry(me, review) || me.home.settlement() != review.settlement {
            return Ok(());
        }
        let ages = review.rules.marriage;
        match courting {
            Some((other, _)) if !self.is_match(me, other, review) => {
                self.lives.change(npc, |it| it.courting = None)
            }
            Some((other, since))
                if (review.today - since) as f32 >= COURTSHIP * self.defs.year() as f32 =>
            {
                return self.wed(npc, other, review);
            }
            None if review.comes_about(LOOKS) => match self.best_match(me, review) {
                Some(other) => self.court(me, other, review)?,
                None if 2.0 * age >= ages.from[side] + ages.leave_at[side]
                    && self.has_room_for_a_family(review.settlement, review) =>
                {
                    let (gender, age) =
                        [(Gender::Masculine, age + 2.0), (Gender::Feminine, age - 2.0)][side];
                    let age = age
                        .clamp(ages.from[1 - side], ages.leave_at[1 - side] + SECOND_CHANCE - 2.0);
                    let incomer = self.bring_in(gender, age, None, review)?;
                    return incomer.map_or(Ok(()), |other| self.wed(npc, other, review));
                }
                None => {}
            },
            _ => {}
        }
        if is_unwed
            && (0.0..RESTLESS).contains(&(age - ages.leave_at[side]))
            && self.lives.get(npc).is_some_and(|life| life.courting.is_none())
        {
            self.leave(me, review)?;
        }
        Ok(())
    }

    /// Whether `who` is free, single, of an age to marry, and of a mind to.
    fn would_marry(&self, who: Identity, review: &Review<'_>) -> bool {
        let (ages, side) = (review.rules.marriage, side_of(who.gender));
        let is_of_age = |(age, side): (f32, usize)| {
            (ages.from[side]..ages.leave_at[side] + SECOND_CHANCE).contains(&age)
        };
        self.age(who.id).zip(side).is_some_and(is_of_age)
            && self.lives.spouse(who.id).is_none()
            && Rng::new(self.seed(), who.id.to_bits(), Purpose::Life, u64::MAX).random::<f32>()
                >= ages.never
            && self.is_free(who.id)
    }

    /// Whether `me` could marry `other`. The two must live at one level, since one of them will move in with the other.
    fn is_match(&self, me: Identity, other: NpcId, review: &Review<'_>) -> bool {
        let Ok(other) = self.npcs.state(other).map(|it| it.identity()) else { return false };
        let (wife, husband) = if me.gender == Gender::Feminine { (me, other) } else { (other, me) };
        let gap = self.age(husband.id).zip(self.age(wife.id)).map(|(his, hers)| his - hers);
        (wife.gender, husband.gender) == (Gender::Feminine, Gender::Masculine)
            && gap.is_some_and(|gap| (AGE_GAP.0..=AGE_GAP.1).contains(&gap))
            && me.home != other.home
            && self.would_marry(other, review)
            && self.control(me.id) == self.control(other.id)
            && !self.lives.is_close_kin(me.id, other.id)
    }

    /// Whom `me` likes best of those whom they could marry, here or one road away. No one courts an enemy.
    fn best_match(&self, me: Identity, review: &mut Review<'_>) -> Option<NpcId> {
        let near = [review.settlement].into_iter().chain(self.neighbouring(review.settlement));
        let people = near.flat_map(|it| self.npcs.people_in(it, None)).map(|it| it.identity().id);
        let matches = Vec::from_iter(
            people.filter(|other| self.is_match(me, *other, review)).take(ACQUAINTANCE),
        );
        let regards =
            matches.into_iter().filter_map(|other| Some((other, self.regard(me.id, other).ok()?)));
        let scored = regards.filter(|(_, regard)| *regard > -0.25).map(|(other, regard)| {
            let suitor =
                self.lives.get(other).and_then(|life| life.courting).map(|(suitor, _)| suitor);
            let welcome = if suitor == Some(me.id) { 0.7 } else { 0.0 };
            (other, regard + welcome + review.rng.random::<f32>())
        });
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other)
    }

    fn court(&mut self, me: Identity, other: NpcId, review: &Review<'_>) -> Result<(), Stale> {
        self.lives.change(me.id, |life| life.courting = Some((other, review.today)));
        if self.lives.get(other).and_then(|life| life.courting).is_some_and(|(it, _)| it == me.id) {
            return Ok(());
        }
        let home = self.npcs.state(other)?.identity().home;
        self.announce(review.rules.event(LifeEvent::Courtship), Some(me.id), Some(other), home)
    }

    fn wed(&mut self, npc: NpcId, other: NpcId, review: &mut Review<'_>) -> Result<(), Stale> {
        let couple = [(npc, other), (other, npc)];
        self.mind(npc).and(self.mind(other))?;
        for (one, _) in couple {
            let is_jilted = |it: &Identity| {
                ![npc, other].contains(&it.id)
                    && self
                        .lives
                        .get(it.id)
                        .and_then(|it| it.courting)
                        .is_some_and(|it| it.0 == one)
            };
            let home = self.npcs.state(one)?.identity().home;
            for suitor in
                Vec::from_iter(self.residents(home.settlement()).into_iter().filter(is_jilted))
            {
                self.announce(
                    review.rules.event(LifeEvent::Jilting),
                    Some(one),
                    Some(suitor.id),
                    home,
                )?;
            }
        }
        let home = self.home_for([npc, other], review)?;
        for (one, spouse) in couple {
            self.lives.change(one, |life| {
                life.marriages.push((spouse, review.today));
                life.courting = None;
            });
            for (kind, weight) in [(review.rules.kin.spouse, 1.0), (TieKind::LIKES, NEWLY_WED)] {
                self.society
                    .set(self.now, Tie::new(one, kind, spouse, weight))
                    .map_err(Stale::of_ties(one))?;
            }
            self.move_with_children(one, home, review)?;
        }
        self.announce(review.rules.event(LifeEvent::Wedding), Some(npc), Some(other), home)
    }

    fn has_room_for_a_family(&self, settlement: SettlementId, review: &Review<'_>) -> bool {
        self.room_left(settlement, review) >= 0.5
    }

    /// Whether `who` is a wife, and of an age to have children.
    pub(super) fn can_have_children(&self, who: Identity, review: &Review<'_>) -> bool {
        who.gender == Gender::Feminine
            && self.lives.spouse(who.id).is_some()
            && self.age(who.id).is_some_and(|age| review.rules.births_at(age) > 0.0)
    }

    /// Has `me` move to a neighbouring settlement that has room for a family, or else leave for good.
    fn leave(&mut self, me: Identity, review: &mut Review<'_>) -> Result<(), Stale> {
        self.mind(me.id)?;
        let has_room = |it: &SettlementId| {
            self.lives_like(me.id, *it) && self.has_room_for_a_family(*it, review)
        };
        // Someone who has tried that for a year gives up.
        let is_hopeful = side_of(me.gender)
            .zip(self.age(me.id))
            .is_some_and(|(side, age)| age < review.rules.marriage.leave_at[side] + 1.0);
        if is_hopeful && self.has_room_for_a_family(review.settlement, review) {
            return Ok(());
        } else if let Some(home) = self
            .neighbouring(review.settlement)
            .into_iter()
            .find(has_room)
            .and_then(|it| self.roomiest(it))
            .filter(|_| is_hopeful)
        {
            self.move_house(me.id, home, review)?;
            return self.announce(review.rules.event(LifeEvent::Arrival), Some(me.id), None, home);
        }
        self.announce(review.rules.event(LifeEvent::Departure), Some(me.id), None, me.home)?;
        self.emit(me.id, NewsKind::Gone);
        self.body_mut(me.id)?.coins = 0;
        self.bury(me.id, true)?;
        self.lives.change(me.id, |life| life.end.iter_mut().for_each(|end| end.has_left = true));
        Ok(())
    }
}

/// Which of each pair of ages in the rules is for someone of this `gender`, if they marry at all.
fn side_of(gender: Gender) -> Option<usize> {
    [Gender::Feminine, Gender::Masculine].iter().position(|it| *it == gender)
}

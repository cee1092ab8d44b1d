//! The life cycle. Once a month each settlement is reviewed, a person at a time, at whatever level they live.
//!
//! A review goes by the truth, as a ruling on a deed does. Whatever it brings about is an event, of which people learn as
//! they do of any other. The dormant are passed over, and so only age.
//!
//! | file | answers |
//! |---|---|
//! | `marriage` | who courts whom, and who marries or leaves? |
//! | `newcomers` | who is born, and who comes from beyond the map? |
//! | `households` | who lives where? |
//! | `trades` | who does what? |
//! | `estates` | who gets what the dead have left? |
//! | `upbringing` | which of the family's stories does a child hear? |

mod estates;
mod households;
mod marriage;
mod newcomers;
mod trades;
mod upbringing;

use std::sync::Arc;

use rand::RngExt;
use townsfolk_core::{Concept, GameTime, NpcId, Part, PlaceId, Purpose, Rng, SettlementId};
use townsfolk_mind::{Identity, LifeEvent, LifeRules};

use crate::lives::{Day, LifeSet, day_of};
use crate::{Control, NewsKind, Stale, World};

/// One item of a settlement's review.
struct Review<'a> {
    rules: &'a LifeRules,
    settlement: SettlementId,
    today: Day,
    /// How long it is since the last review, in years.
    elapsed: f32,
    rng: Rng,
}

/// The most people who are told of a turn of life at once, or are looked through for some purpose. It bounds the cost in a city.
const ACQUAINTANCE: usize = 128;

impl Review<'_> {
    /// Whether something that comes about so many times `a_year` has done so since the last review.
    fn comes_about(&mut self, a_year: f32) -> bool {
        self.rng.random::<f32>() < a_year * self.elapsed
    }
}

impl World {
    /// Reviews the next person in `settlement`, or after the last, the settlement as a whole.
    pub(crate) fn review_next_in(&mut self, settlement: SettlementId) -> Result<(), Stale> {
        let (defs, now) = (Arc::clone(&self.defs), self.now);
        let Some(rules) = &defs.rules().life else {
            self.lives.unlist_first();
            return Ok(());
        };
        let parish = self.lives.parish_mut(settlement);
        let next = self.npcs.people_in(settlement, parish.cursor).next().map(|it| it.identity().id);
        let since = parish.reviewed.max(rules.begins_after).min(now - LifeSet::REVIEW);
        let who = next.map_or(settlement.0.into(), NpcId::to_bits);
        let review = &mut Review {
            rules,
            settlement,
            today: day_of(now),
            elapsed: (now - since).ratio(GameTime::days(defs.year())).min(1.0),
            rng: Rng::new(defs.seed(), who, Purpose::Life, 1 + now.as_days()),
        };
        parish.cursor = next;
        match next {
            Some(npc) if now >= rules.begins_after => self.review_life(npc, review),
            Some(_) => Ok(()),
            None => {
                parish.reviewed = now;
                self.lives.unlist_first();
                self.lives.schedule(settlement, now);
                self.review_settlement(review)
            }
        }
    }

    fn review_life(&mut self, npc: NpcId, review: &mut Review<'_>) -> Result<(), Stale> {
        let control = self.control(npc)?;
        if matches!(control, Control::Dormant | Control::Player) {
            return Ok(());
        }
        self.enter_in_census(npc)?;
        let (Some(age), year) = (self.age(npc), self.defs.year() as f32) else { return Ok(()) };
        let Some(life) = self.lives.get_mut(npc) else { return Ok(()) };
        // The draw goes by the age that they were last known to have reached.
        let left = |review: &mut Review<'_>| {
            review.rules.age_at_death((age - review.elapsed).max(0.0), review.rng.random()) - age
        };
        let fated = *life.fated.get_or_insert_with(|| review.today + (left(review) * year) as Day);
        let stage = review.rules.stage_at(age) as u8;
        let (is_due, is_essential) = (fated <= review.today && !life.essential, life.essential);
        // The essential grow up, and then keep their way of life.
        let was_child = life
            .stage
            .and_then(|last| review.rules.stages.get(usize::from(last)))
            .is_some_and(|it| review.rules.is_child(it.from));
        let moves_on = life.stage != Some(stage) && (!is_essential || was_child);
        if moves_on || life.stage.is_none() {
            life.stage = Some(stage);
        }
        match control {
            Control::Driven if is_due => self.emit(npc, NewsKind::TimeToDie),
            _ if is_due => return self.die(npc, review),
            _ if moves_on => self.enter_stage(npc, stage.into(), review)?,
            _ => {}
        }
        if review.rules.is_child(age) {
            self.bring_up(npc, age, review)
        } else if let Some(spouse) = self.lives.spouse(npc) {
            self.have_children(npc, spouse, age, review)
        } else {
            self.lives.change(npc, |life| life.expecting = None);
            self.seek_spouse(npc, age, review)
        }
    }

    /// Sees to the estates, the trades and the orphans, unless most of the settlement is dormant.
    fn review_settlement(&mut self, review: &mut Review<'_>) -> Result<(), Stale> {
        let people = || self.npcs.people_in(review.settlement, None);
        if 2 * people().filter(|it| it.awake().is_some()).count() < people().count() {
            return Ok(());
        }
        if self.lives.parish_mut(review.settlement).founders == 0 {
            for who in self.residents(review.settlement) {
                let archetype = self.defs.rules().archetype(who.archetype).map_or("", |it| &it.key);
                self.lives.parish_mut(review.settlement).add_founder(archetype, who.home, who.work);
            }
        }
        self.fill_vacancies(review)?;
        self.settle_estates(review)?;
        self.take_in_orphans(review)
    }

    /// Has `npc` die of age or illness, among their household.
    fn die(&mut self, npc: NpcId, review: &Review<'_>) -> Result<(), Stale> {
        self.mind(npc)?;
        self.emit(npc, NewsKind::Gone);
        let home = self.npcs.state(npc)?.identity().home;
        self.announce(review.rules.event(LifeEvent::Death), None, Some(npc), home)?;
        self.slay(npc, None)
    }

    /// Makes a turn of life an event of some `kind`, if content has one for it. The households of those in it are there.
    fn announce(
        &mut self,
        kind: Option<Concept>,
        doer: Option<NpcId>,
        victim: Option<NpcId>,
        place: PlaceId,
    ) -> Result<(), Stale> {
        let Some(kind) = kind else { return Ok(()) };
        let mut part = Part::new(kind, self.now);
        (part.doer, part.victim, part.place) = (doer, victim, Some(place));
        let parties = [doer, victim].into_iter().flatten();
        let homes = Vec::from_iter(
            parties.filter_map(|npc| Some(self.npcs.state(npc).ok()?.identity().home)),
        );
        let residents = self.residents(place.settlement()).into_iter();
        let onlookers =
            residents.filter(|it| homes.contains(&it.home)).map(|it| it.id).take(ACQUAINTANCE);
        self.enact(part, &Vec::from_iter(onlookers)).map(drop)
    }

    /// The people who live in `settlement` and are there now, but for the players.
    fn residents(&self, settlement: SettlementId) -> Vec<Identity> {
        let people = self.npcs.people_in(settlement, None).map(|it| it.identity());
        people
            .filter(|it| {
                it.home.settlement() == settlement
                    && self.defs.rules().archetype(it.archetype).is_some()
            })
            .collect()
    }

    /// Whether the life cycle may move `npc` about, or change their trade.
    fn is_free(&self, npc: NpcId) -> bool {
        matches!(self.control(npc), Ok(Control::OffScreen | Control::History))
            && self.lives.get(npc).is_some_and(|life| !life.essential)
    }
}

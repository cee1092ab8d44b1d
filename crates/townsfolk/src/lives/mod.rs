//! Everyone who has ever lived: when they were born, to whom, whom they married, and how they ended.
//!
//! This set reads no other. It also keeps what each settlement began with, and when its people are next to be reviewed.

mod kin;
mod life;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Chunked, GameTime, NpcId, PagingError, PlaceId, SettlementId};

pub use self::kin::Kin;
pub use self::life::LifeInfo;
pub(crate) use self::life::{Day, End, Life, day_of};

/// Every life, and every settlement's share of the life cycle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LifeSet {
    /// By the slot of their id.
    lives: Chunked<Option<Life>>,
    /// By settlement.
    parishes: Chunked<Parish, 4>,
    /// When each settlement is next to be reviewed. One in which no one is awake is left out.
    due: BTreeSet<(GameTime, SettlementId)>,
}

/// What the life cycle keeps for one settlement.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Parish {
    /// How many people it began with.
    pub(crate) founders: u32,
    /// Where they lived.
    pub(crate) homes: Vec<PlaceId>,
    /// How they lived.
    pub(crate) posts: Vec<Post>,
    /// When its last review ended.
    pub(crate) reviewed: GameTime,
    /// The last person whom the review that is under way has dealt with.
    pub(crate) cursor: Option<NpcId>,
    /// Whether it is in the list of those that are due.
    is_listed: bool,
    /// The dead whose belongings have yet to be shared out, each with their coins.
    pub(crate) estates: Vec<(NpcId, u32)>,
    /// The dead whose own ties are still kept, earliest first.
    pub(crate) lately_dead: Vec<NpcId>,
}

/// A way of life at a workplace, and how many had it at first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Post {
    /// The archetype's key, since a patch can change its number.
    pub(crate) archetype: String,
    /// `None` for those who worked at home.
    pub(crate) work: Option<PlaceId>,
    pub(crate) count: u32,
}

impl LifeSet {
    /// How often each settlement is reviewed.
    pub(crate) const REVIEW: GameTime = GameTime::days(30);

    pub(crate) fn get(&self, npc: NpcId) -> Option<&Life> {
        self.lives.get(npc.slot())?.as_ref().filter(|life| life.id == npc)
    }

    pub(crate) fn get_mut(&mut self, npc: NpcId) -> Option<&mut Life> {
        self.lives.get_mut(npc.slot())?.as_mut().filter(|life| life.id == npc)
    }

    /// Makes a `change` to `npc`'s life, if they have one.
    pub(crate) fn change(&mut self, npc: NpcId, change: impl FnOnce(&mut Life)) {
        self.get_mut(npc).map(change);
    }

    pub(crate) fn insert(&mut self, life: Life) {
        let slot = life.id.slot();
        *self.lives.slot(slot) = Some(life);
    }

    pub(crate) fn remove(&mut self, npc: NpcId) {
        self.lives.get_mut(npc.slot()).map(|slot| slot.take_if(|life| life.id == npc));
    }

    /// Has everyone's death drawn afresh at their next review.
    #[cfg(feature = "content")]
    pub(crate) fn forget_fates(&mut self) {
        self.lives.iter_mut().flatten().for_each(|life| life.fated = None);
    }

    /// Checks what loading has left packed.
    pub(crate) fn check_unread(&self) -> Result<(), PagingError> {
        self.lives.check().and(self.parishes.check())
    }

    /// Whom `npc` is married to, if both are still here.
    pub(crate) fn spouse(&self, npc: NpcId) -> Option<NpcId> {
        let (spouse, _) = *self.get(npc)?.marriages.last()?;
        self.get(spouse).filter(|life| life.end.is_none()).map(|_| spouse)
    }

    pub(crate) fn parish(&self, settlement: SettlementId) -> Option<&Parish> {
        self.parishes.get(settlement.index())
    }

    pub(crate) fn parish_mut(&mut self, settlement: SettlementId) -> &mut Parish {
        self.parishes.slot(settlement.index())
    }

    /// The first review that is due by `now`.
    pub(crate) fn due(&self, now: GameTime) -> Option<(GameTime, SettlementId)> {
        self.due.first().copied().filter(|(time, _)| *time <= now)
    }

    /// Has `settlement` reviewed when a month is up, or `now` if that is past, unless it is listed already.
    pub(crate) fn schedule(&mut self, settlement: SettlementId, now: GameTime) {
        let parish = self.parish_mut(settlement);
        if !std::mem::replace(&mut parish.is_listed, true) {
            // Settlements take turns, at times of day when people are up.
            let number = u64::from(settlement.0);
            let offset = GameTime::days(number % 7) + GameTime::hours(9 + number % 8);
            let month = GameTime::days(parish.reviewed.as_days()) + Self::REVIEW;
            let due = if parish.reviewed == GameTime::ZERO {
                month + offset
            } else {
                month + offset.time_of_day()
            };
            self.due.insert((due.max(now), settlement));
        }
    }

    /// Takes the first review off the list.
    pub(crate) fn unlist_first(&mut self) {
        if let Some((_, settlement)) = self.due.pop_first() {
            self.parish_mut(settlement).is_listed = false;
        }
    }
}

impl Parish {
    /// Counts someone who lives at `home` and works at `work` among those whom the settlement began with.
    pub(crate) fn add_founder(&mut self, archetype: &str, home: PlaceId, work: PlaceId) {
        self.founders += 1;
        if !self.homes.contains(&home) {
            self.homes.push(home);
        }
        let work = Some(work).filter(|work| *work != home);
        match self.posts.iter_mut().find(|it| it.archetype == archetype && it.work == work) {
            Some(post) => post.count += 1,
            None => self.posts.push(Post { archetype: archetype.to_owned(), work, count: 1 }),
        }
    }
}

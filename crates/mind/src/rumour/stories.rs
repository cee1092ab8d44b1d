//! The few stories that are worth telling, so that a chat need not go through all that a character remembers.

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, GameTime, NpcId};
use townsfolk_memory::Account;

use crate::MindView;

/// The freshest of a character's accounts.
///
/// Each account is offered to the list when it is taken in. Once a day the list is drawn up again from all that
/// comes to mind, so an old disaster comes back when the small talk that crowded it out has gone stale.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FreshStories {
    /// At most [`MOST`], in no order.
    stories: Vec<Story>,
    /// When the list is next to be drawn up.
    until: GameTime,
}

/// What it takes to weigh an account as news without reading it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Story {
    pub(super) id: AccountId,
    striking: f32,
    /// How much they care about the people in it, from 0 to 1.
    concern: f32,
    victim: Option<NpcId>,
    /// As in the [`Account`].
    dated: GameTime,
    earlier: GameTime,
}

/// How many stories are kept ready.
const MOST: usize = 24;
/// News that is worth less than this is not brought up.
pub(super) const STALE: f32 = 0.05;
/// Concern and whim together can make a story worth this many times its freshness.
const MOST_APPEAL: f32 = 3.0;

impl FreshStories {
    /// The stories, which are first drawn up again if that is due.
    pub(super) fn current(&mut self, mind: MindView<'_>) -> &[Story] {
        if self.until <= mind.at.now {
            let all = mind.at.accounts.in_mind().map(|(id, it)| (freshness(mind, it), id, it));
            let mut fresh = Vec::from_iter(all.filter(|it| MOST_APPEAL * it.0 > STALE));
            fresh.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            self.stories.clear();
            self.stories.extend(fresh.iter().take(MOST).map(|it| Story::of(mind, it.1, it.2)));
            self.until = mind.at.now + GameTime::days(1);
        }
        &self.stories
    }

    /// Adds the `account` that they have just taken in. If the list is full, the stalest story gives way.
    pub(super) fn offer(&mut self, mind: MindView<'_>, id: AccountId, account: &Account) {
        if self.until <= mind.at.now {
            return;
        }
        self.stories.retain(|story| story.id != id);
        if self.stories.len() >= MOST {
            let all = self.stories.iter().map(|story| story.freshness(mind)).enumerate();
            match all.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((stalest, least)) if least <= freshness(mind, account) => {
                    self.stories.swap_remove(stalest);
                }
                _ => return,
            }
        }
        // A world has many of these lists, so none is doubled.
        self.stories.reserve_exact(1);
        self.stories.push(Story::of(mind, id, account));
    }
}

impl Story {
    fn of(mind: MindView<'_>, id: AccountId, account: &Account) -> Self {
        let involved = account.parts.iter().flat_map(|part| [part.doer, part.victim]).flatten();
        Self {
            id,
            striking: striking(mind, account),
            concern: involved.map(|who| mind.sympathy(who).abs()).fold(0.0, f32::max),
            victim: account.parts.iter().find_map(|part| part.victim),
            dated: account.dated,
            earlier: account.earlier,
        }
    }

    /// How much it is worth telling. That is its freshness, and up to as much again for how far it concerns
    /// the `listener` or people whom the teller cares about.
    pub(super) fn worth(&self, mind: MindView<'_>, listener: NpcId) -> f32 {
        let concern = if self.victim == Some(listener) { 1.0 } else { self.concern };
        self.freshness(mind) * (1.0 + concern)
    }

    fn freshness(&self, mind: MindView<'_>) -> f32 {
        staled(mind, self.striking, mind.at.now + self.earlier - self.dated)
    }
}

/// How striking `account` still is, at its age.
pub(crate) fn freshness(mind: MindView<'_>, account: &Account) -> f32 {
    staled(mind, striking(mind, account), account.age(mind.at.now))
}

/// How striking the most striking part of `account` is.
pub(super) fn striking(mind: MindView<'_>, account: &Account) -> f32 {
    let concepts = &mind.at.catalog.concepts;
    account.parts.iter().map(|part| concepts.presence(part.kind).striking).fold(0.0, f32::max)
}

/// It falls as a hyperbola rather than by a half-life: small talk is stale in days, and a disaster in months.
fn staled(mind: MindView<'_>, striking: f32, age: GameTime) -> f32 {
    let lasts = mind.at.pace * (0.5 + 16.0 * striking * striking * striking);
    let age = age.ratio(GameTime::days(1)) / lasts;
    striking / (1.0 + age * age)
}

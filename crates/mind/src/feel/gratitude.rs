//! What a gift or a loan is worth to whoever gets it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Looks, NpcId, halved};

use crate::context::ThinkContext;

/// Those who have lately given them things, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gratitude(Vec<Giver>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Giver {
    who: NpcId,
    /// How many gifts were still fresh `as_of` the last. Each halves what the next counts for.
    gifts: f32,
    as_of: GameTime,
}

/// How long it takes for half of someone's gifts to stop being fresh.
const FRESH: GameTime = GameTime::days(7);
/// The most givers that are kept in mind.
const GIVERS: usize = 8;
/// To someone with an empty purse, a gift that costs this many coins has half the greatest worth.
const MODEST: f32 = 5.0;

impl Gratitude {
    /// Thinks the better of `giver`, by whom they have `gained` so many things of these `looks`.
    ///
    /// What they were looking for counts in full. Anything else counts by its price, and for less the richer they are.
    pub(crate) fn thank(
        &mut self,
        cx: &mut ThinkContext<'_>,
        giver: NpcId,
        looks: Looks,
        gained: u16,
        is_wanted: bool,
    ) {
        if gained == 0 {
            return;
        }
        let (now, price) = (cx.at.now, cx.at.catalog.concepts.goods(looks.kind).price);
        let value = price as f32 * f32::from(gained) * f32::from(looks.condition) / 100.0;
        let worth =
            if is_wanted { 1.0 } else { value / (value + MODEST + cx.at.view.coins as f32 / 10.0) };
        let last = self.0.extract_if(.., |it| it.who == giver).next();
        let gifts = last.map_or(0.0, |it| it.gifts * halved((now - it.as_of).ratio(FRESH)));
        cx.move_ties_partly(&cx.at.rules.manners.loan, giver, worth * halved(gifts));
        if self.0.len() >= GIVERS {
            self.0.remove(0);
        }
        self.0.push(Giver { who: giver, gifts: gifts + 1.0, as_of: now });
    }
}

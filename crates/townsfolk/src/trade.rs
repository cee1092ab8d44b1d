//! A sale is where two minds meet without talking: the seller's sets the price, and remembers the custom.

use townsfolk_core::{Action, Concept, NpcId, Payment};
use townsfolk_social::Tie;

use crate::shift::Turn;
use crate::{Stale, World};

impl World {
    /// What `seller` asks of `buyer` for one thing of `kind`: less for someone whom they like or
    /// believe to be their friends' friend, and more for an enemy.
    pub fn price(&self, seller: NpcId, buyer: NpcId, kind: Concept) -> Result<u32, Stale> {
        self.tenant(seller).and(self.tenant(buyer))?;
        let (at, usual) =
            (self.society.customs().at(self.now()), self.frozen.catalog.concepts.goods(kind).price);
        // The dormant are not there to haggle, and their stock sells at the usual price.
        let circle = self.is_awake(seller).then(|| self.society.circle(seller).ok()).flatten();
        Ok(circle.map_or(usual, |circle| circle.price(at, buyer.into(), usual)))
    }

    /// Counts a purchase that `buyer` has just made, and quotes for one that they have just begun.
    pub(crate) fn trade(&mut self, buyer: NpcId, turn: &Turn) {
        if let Some(Payment { seller, .. }) = turn.report.and_then(|report| report.paid)
            && self.is_awake(seller)
        {
            for &(kind, step) in &self.frozen.rules.manners.sale {
                // Content has checked the step, and the stage has just seen both of them.
                let _ = self.society.nudge(self.ledger.now, Tie::new(seller, kind, buyer, step));
            }
        }
        if let Some(price) = turn.began.and_then(|doing| self.quote(buyer, doing.action))
            && let Ok(body) = self.body_mut(buyer)
        {
            body.quote(price);
        }
    }

    fn quote(&self, buyer: NpcId, action: Action) -> Option<u32> {
        let Action::Buy { thing, .. } = action else { return None };
        let stock =
            self.things_at(self.body(buyer).ok()?.place()).ok()?.find(|stock| stock.id == thing)?;
        self.price(stock.owner?, buyer, stock.kind).ok()
    }
}

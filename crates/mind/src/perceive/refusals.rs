use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, Failure, GameTime, NpcId, PlaceId, Subject, ThingId};

use crate::MindView;

/// What sellers have lately refused to sell to a character, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Refusals(Vec<Refusal>);

/// One purchase that was refused.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Refusal {
    stock: ThingId,
    kind: Concept,
    /// Whose stock they took it to be.
    seller: Option<NpcId>,
    place: PlaceId,
    until: GameTime,
}

/// How many refusals are kept in mind.
const REFUSALS: usize = 16;
/// How long it is before they hope that the seller thinks better of them.
const LASTS: GameTime = GameTime::days(7);
/// How long it is before they try again for what was not sold at that hour.
const TOO_EARLY: GameTime = GameTime::minutes(30);

impl Refusals {
    /// Keeps in mind that they have just been refused `stock`, which is of this `kind`, if that is `why` a purchase failed.
    pub(crate) fn note(&mut self, mind: MindView<'_>, stock: ThingId, kind: Concept, why: Failure) {
        let lasts = match why {
            Failure::Refused => LASTS,
            Failure::OutOfHours => TOO_EARLY,
            _ => return,
        };
        let (now, place) = (mind.at.now, mind.at.view.here.id);
        self.0.retain(|refusal| now < refusal.until);
        if self.0.len() >= REFUSALS {
            self.0.remove(0);
        }
        let seller = mind.looks(stock).and_then(|looks| looks.owner);
        self.0.push(Refusal { stock, kind, seller, place, until: now + lasts });
    }

    /// Whether they have been refused `stock`, or the same kind of stock by the same seller.
    pub(crate) fn covers(&self, mind: MindView<'_>, stock: ThingId) -> bool {
        let mut current = self.current(mind.at.now).peekable();
        let looks = current.peek().and_then(|_| mind.looks(stock));
        looks.is_none_or(|looks| looks.on_sale)
            && current.any(|it| {
                it.stock == stock
                    || it.seller.is_some()
                        && looks
                            .is_some_and(|looks| (looks.owner, looks.kind) == (it.seller, it.kind))
            })
    }

    /// Whether they have been refused things of this very `kind` at `place`.
    pub(crate) fn was_at(&self, now: GameTime, place: PlaceId, kind: Concept) -> bool {
        self.current(now).any(|it| (it.place, it.kind) == (place, kind))
    }

    /// Each kind that they have been refused, with the seller, or the place if they know of no seller.
    pub(crate) fn list(&self, now: GameTime) -> impl Iterator<Item = (Subject, Concept)> {
        self.current(now).map(|it| (it.seller.map_or(it.place.into(), Subject::from), it.kind))
    }

    /// Drops the refusals whose kind or place a patch has not `kept`.
    pub(crate) fn retain(&mut self, kept: impl Fn(Subject) -> bool) {
        self.0.retain(|it| kept(it.kind.into()) && kept(it.place.into()));
    }

    fn current(&self, now: GameTime) -> impl Iterator<Item = &Refusal> {
        self.0.iter().filter(move |refusal| now < refusal.until)
    }
}

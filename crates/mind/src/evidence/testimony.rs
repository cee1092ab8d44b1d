//! What a character says of who was where, when they are questioned about an event.
//!
//! They tell what they recall, except where it would give away a secret. Then they lie.

use townsfolk_core::{EventId, GameTime, Holder, NpcId, Part, PlaceId};
use townsfolk_memory::{Flaw, Sighting, Telling};

use crate::MindView;
use crate::rumour::{self, HeldAccount};

/// How long before and after an event a testimony covers.
const AROUND: GameTime = GameTime::minutes(30);
/// The most sightings in one testimony.
const MOST_TOLD: usize = 24;

impl MindView<'_> {
    /// What they would say of who was where, around the time that something, perhaps an `event`, is said to have `happened`.
    ///
    /// Someone who was doing a secret deed just then says that they were somewhere else, and names no one who was with them.
    /// Someone who is shielding the event's doer says that the doer was with them.
    pub fn testimony(
        self,
        event: Option<EventId>,
        happened: GameTime,
        home: PlaceId,
    ) -> Vec<Sighting> {
        let (from, until) = (happened - AROUND, happened + AROUND);
        let hidden = Vec::from_iter(self.secret_deeds(from - AROUND, until + AROUND));
        let is_hidden = |it: &Sighting| hidden.iter().any(|deed| deed.place == Some(it.place));
        let seen = || self.sightings().filter(|it| it.teller.is_none());

        let mut told = Vec::new();
        for mut sighting in seen().filter(|it| it.overlap(from, until).is_some()) {
            if sighting.who == self.me && is_hidden(&sighting) {
                let is_cover = |it: &Sighting| {
                    it.who == self.me && it.from() < sighting.from() && !is_hidden(it)
                };
                let cover = seen().rfind(is_cover).map_or(home, |it| it.place);
                sighting.flaw = (cover != sighting.place).then_some(Flaw::Lie(self.me));
                sighting.place = cover;
            } else if is_hidden(&sighting) || !self.may_speak_of(sighting.who) {
                continue;
            }
            told.push(sighting);
        }
        if let Some((doer, scene)) = event.and_then(|it| self.shielded_doer(it)) {
            self.vouch_for(doer, scene, happened, &mut told);
        }
        told.sort_by_key(|it| {
            (it.who != self.me, (it.from() - happened).max(happened - it.until()))
        });
        told.truncate(MOST_TOLD);
        told
    }

    /// What they would say of someone whom they have seen carrying what was taken from them in `deed`.
    pub fn word_of_loot(self, deed: &Part) -> Option<Telling> {
        let (thing, carrier, belief) =
            self.loot_carriers(*deed).find(|_| deed.victim == Some(self.me))?;
        let seen = self.at.now - belief.map(|it| it.age).unwrap_or_default();
        let looks = self.looks(thing).filter(|_| self.may_speak_of(carrier))?;
        Some(Telling::of_sighting(seen, thing, looks, Holder::Npc(carrier)))
    }

    /// Whether they have made up that `who` did `event`.
    pub fn has_lied_about(self, event: EventId, who: NpcId) -> bool {
        HeldAccount::of_event(self, event)
            .any(|held| held.is_own_lie() && held.account.accuses(who))
    }

    /// The last sighting of `who` that they would tell of. They leave out where the two shared a secret.
    pub fn last_sighting_told(self, who: NpcId) -> Option<Sighting> {
        let is_open = |it: &Sighting| {
            let mut deeds = self.secret_deeds(it.from(), it.until() + AROUND);
            deeds.all(|deed| deed.place != Some(it.place))
        };
        let seen = self.sightings().filter(|it| it.who == who && self.may_speak_of(who));
        seen.filter(is_open).max_by_key(Sighting::until)
    }

    /// What they did or had done to them `from` one time `until` another, and keep to themselves.
    fn secret_deeds(self, from: GameTime, until: GameTime) -> impl Iterator<Item = Part> {
        let is_theirs = move |part: &Part| {
            (from..=until).contains(&part.time) && [part.doer, part.victim].contains(&Some(self.me))
        };
        let held = HeldAccount::telling_of(self, is_theirs);
        let secret = held.filter(|held| held.memory.secret && held.origin().is_none());
        secret.flat_map(|held| held.account.parts.iter().copied()).filter(is_theirs)
    }

    /// Whom they believe to have done `event`, if that is someone else whom they will not give away, and where.
    fn shielded_doer(self, event: EventId) -> Option<(NpcId, Option<PlaceId>)> {
        let withheld = rumour::findings(self, event).filter(|(_, held, _)| held.is_withheld(self));
        withheld
            .filter_map(|(part, ..)| Some((part.doer?, part.place)))
            .find(|(doer, _)| *doer != self.me)
    }

    /// Says nothing of `doer` but that the two were together when the event `happened`, unless that was at its `scene`.
    fn vouch_for(
        self,
        doer: NpcId,
        scene: Option<PlaceId>,
        happened: GameTime,
        told: &mut Vec<Sighting>,
    ) {
        let own = told.iter().find(|it| it.who == self.me && it.until() >= happened).copied();
        let alibi = own.filter(|own| Some(own.place) != scene).map(|mut alibi| {
            (alibi.who, alibi.flaw) = (doer, Some(Flaw::Lie(self.me)));
            alibi
        });
        told.retain(|it| it.who != doer);
        told.extend(alibi);
    }
}

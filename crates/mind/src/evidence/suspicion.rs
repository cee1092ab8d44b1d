//! Whom a character suspects of an event, and on what grounds.
//!
//! Suspicion is worked out afresh from what they believe. So it goes when its grounds are taken back or forgotten.

use std::collections::BTreeMap;
use std::mem::discriminant;

use townsfolk_core::{EventId, GameTime, NpcId, Part, Subject, ThingId};
use townsfolk_memory::{Flaw, Recollection, Sighting, Source};

use crate::MindView;
use crate::rumour::{self, HeldAccount};
use crate::view::{FRIEND, Version};

/// Someone of whom a character has a reason to think that they did a deed, or did not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suspect {
    /// Who.
    pub who: NpcId,
    /// The sum of the clues' weights. One trusted eyewitness is worth more than 1, and no other clue but the stolen thing and a
    /// story taken back is.
    pub suspicion: f32,
    /// The weightiest clue of each kind, and of those the weightiest first.
    pub clues: Vec<Clue>,
}

/// One reason to suspect someone, or to think them innocent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clue {
    /// What it is.
    pub kind: ClueKind,
    /// It is negative if it speaks for the suspect.
    pub weight: f32,
    /// Whom it passed through, from its first teller to its last. It is empty for what they know themselves.
    pub tellers: Vec<NpcId>,
    /// The lie or the false memory that it rests on, if it does. They do not know this.
    pub flaw: Option<Flaw>,
}

/// What a [`Clue`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClueKind {
    /// The suspect was seen to do it, or is said to have been.
    Named,
    /// The suspect blamed another, and then took that back.
    Recanted,
    /// The suspect has been seen carrying what was taken.
    HasThing(ThingId),
    /// The suspect was at the scene at about the time.
    AtScene(Sighting),
    /// Someone else puts the suspect elsewhere at the time.
    Alibi(Sighting),
    /// The suspect says that they were there, and someone else saw them elsewhere or was there without seeing them.
    FalseAlibi(Sighting),
    /// The suspect is believed to bear the victim ill will, perhaps over this event.
    Motive(Option<EventId>),
    /// They are so fond of the suspect, or so set against them, that it sways them.
    Bias,
}

// What each kind of clue weighs, if it is wholly believed.
const NAMED: f32 = 2.0;
const RECANTED: f32 = 1.25;
const HAS_THING: f32 = 1.25;
const AT_SCENE: f32 = 0.5;
const ALIBI: f32 = -1.0;
const FALSE_ALIBI: f32 = 0.75;
const MOTIVE: f32 = 0.3;
const BIAS: f32 = -0.5;

/// The time of an event is known to within this long.
const WINDOW: GameTime = GameTime::minutes(15);
/// How long a wrong is remembered as a motive.
const GRUDGE: GameTime = GameTime::days(60);

/// The clues to one event, as they are being gathered.
struct Inquiry<'a> {
    mind: MindView<'a>,
    event: EventId,
    /// The part that they most want the doer of.
    deed: Part,
    clues: BTreeMap<NpcId, Vec<Clue>>,
}

impl MindView<'_> {
    /// Everyone on whom any clue to `event` bears, the most suspected first. They leave out themselves and the victim.
    pub fn suspects_of(self, event: EventId) -> Vec<Suspect> {
        let opinion = |part: &Part| self.at.catalog.concepts.presence(part.kind).opinion;
        let findings = rumour::findings(self, event);
        let Some((deed, chief, certainty)) =
            findings.min_by(|a, b| opinion(&a.0).total_cmp(&opinion(&b.0)))
        else {
            return self.recanters(event);
        };
        let mut inquiry = Inquiry { mind: self, event, deed, clues: BTreeMap::new() };
        if let Some(doer) = deed.doer.filter(|_| !chief.is_withheld(self)) {
            inquiry.add(doer, ClueKind::Named, NAMED * certainty, &chief.account.tellers, None);
        }
        inquiry.add_recanters();
        inquiry.add_carriers();
        inquiry.add_whereabouts();
        inquiry.add_motives();
        inquiry.into_suspects()
    }

    /// Who is believed to carry the thing that was taken in `deed`, or for bulk goods, any of the victim's. Each comes with the
    /// memory that says so, unless that is a false one.
    pub(super) fn loot_carriers(
        self,
        deed: Part,
    ) -> impl Iterator<Item = (ThingId, NpcId, Option<Recollection>)> {
        let like =
            deed.object.into_iter().flat_map(move |kind| self.things_of(kind, Version::Recalled));
        like.filter_map(move |known| {
            let is_victims = deed.victim.is_some()
                && self.looks(known.thing).is_some_and(|it| it.owner == deed.victim);
            let is_nameless =
                deed.thing.is_none() || self.at.catalog.concepts.goods(known.kind).bulk;
            let is_loot = deed.thing == Some(known.thing) || is_victims && is_nameless;
            let carrier =
                Subject::from(known.at).npc().filter(|it| is_loot && Some(*it) != deed.victim)?;
            let belief = self.memory.belief(self.at.now, known.thing.into(), carrier.into());
            // Having had it before the deed says nothing.
            belief.is_none_or(|it| it.age <= deed.age(self.at.now)).then_some((
                known.thing,
                carrier,
                belief,
            ))
        })
    }

    /// Those who have taken back a story of `event`, when nothing else is left of it.
    fn recanters(self, event: EventId) -> Vec<Suspect> {
        let mut held = HeldAccount::of_event(self, event);
        let Some(deed) = held.find_map(|held| held.account.parts.first().copied()) else {
            return Vec::new();
        };
        let mut inquiry = Inquiry { mind: self, event, deed, clues: BTreeMap::new() };
        inquiry.add_recanters();
        inquiry.into_suspects()
    }
}

impl Inquiry<'_> {
    /// Adds a clue, unless there is a weightier one of its kind.
    fn add(
        &mut self,
        who: NpcId,
        kind: ClueKind,
        weight: f32,
        tellers: &[NpcId],
        flaw: Option<Flaw>,
    ) {
        let is_like = |other: &Clue| discriminant(&other.kind) == discriminant(&kind);
        let clues = self.clues.entry(who).or_default();
        if weight != 0.0 && clues.iter().all(|it| !is_like(it) || it.weight.abs() < weight.abs()) {
            clues.retain(|it| !is_like(it));
            clues.push(Clue { kind, weight, tellers: tellers.to_vec(), flaw });
        }
    }

    /// How far they take `teller`'s word, or with `None`, their own eyes.
    fn trust(&self, teller: Option<NpcId>) -> f32 {
        teller.map_or(1.0, |_| self.mind.circle.credence(self.mind.at.tie_context(), teller))
    }

    fn add_recanters(&mut self) {
        for held in HeldAccount::of_event(self.mind, self.event)
            .filter(|it| it.account.retracts && !it.account.disproves)
        {
            let named = held.account.doer(self.deed.number);
            if let Some(recanter) =
                held.origin().filter(|it| named.is_some_and(|named| named != *it))
            {
                self.add(recanter, ClueKind::Recanted, RECANTED, &held.account.tellers, None);
            }
        }
    }

    fn add_carriers(&mut self) {
        let mind = self.mind;
        for (thing, carrier, belief) in mind.loot_carriers(self.deed) {
            let teller = belief
                .and_then(|it| if let Source::Told(by) = it.source { Some(by) } else { None });
            let flaw = belief.is_none().then_some(Flaw::FalseMemory(mind.me));
            let weight = HAS_THING * self.trust(teller).sqrt();
            self.add(carrier, ClueKind::HasThing(thing), weight, teller.as_slice(), flaw);
        }
    }

    fn add_whereabouts(&mut self) {
        let Some(scene) = self.deed.place.filter(|_| self.deed.earlier == GameTime::ZERO) else {
            return;
        };
        let from =
            GameTime::millis(self.deed.time.as_millis() / WINDOW.as_millis() * WINDOW.as_millis());
        let until = from + WINDOW;
        let sightings =
            Vec::from_iter(self.mind.sightings().filter(|it| it.overlap(from, until).is_some()));
        for &seen in &sightings {
            let (is_own_word, teller) = (seen.teller == Some(seen.who), seen.teller.as_slice());
            let share = seen.overlap(from, until).unwrap_or_default().ratio(WINDOW);
            if seen.place == scene {
                let trust = if is_own_word { 1.0 } else { self.trust(seen.teller) };
                self.add(seen.who, ClueKind::AtScene(seen), AT_SCENE * trust, teller, seen.flaw);
            } else if !is_own_word {
                let weight = ALIBI * share * self.trust(seen.teller);
                self.add(seen.who, ClueKind::Alibi(seen), weight, teller, seen.flaw);
            } else {
                self.test_alibi(seen, (from.max(seen.from()), until.min(seen.until())), &sightings);
            }
        }
    }

    /// Sets someone's `claim` to have been somewhere for a `span` against what all the others say.
    fn test_alibi(
        &mut self,
        claim: Sighting,
        (from, until): (GameTime, GameTime),
        sightings: &[Sighting],
    ) {
        let others = || sightings.iter().filter(|it| it.teller != claim.teller);
        if others().any(|it| {
            (it.who, it.place) == (claim.who, claim.place) && it.from() < until && from < it.until()
        }) {
            return;
        }
        for other in others() {
            let witness = other.teller.unwrap_or(self.mind.me);
            let shared = other.overlap(from, until).unwrap_or_default();
            let is_at_odds = match (other.who == claim.who, other.place == claim.place) {
                (true, false) => other.from() < until && from < other.until(),
                // Someone who was there for long enough would have seen them.
                (false, true) => other.who == witness && shared >= WINDOW.scaled(1.0 / 3.0),
                _ => false,
            };
            if is_at_odds {
                let flaw = claim.flaw.or(other.flaw).unwrap_or(Flaw::FalseMemory(witness));
                let weight = FALSE_ALIBI * self.trust(other.teller);
                self.add(
                    claim.who,
                    ClueKind::FalseAlibi(claim),
                    weight,
                    other.teller.as_slice(),
                    Some(flaw),
                );
            }
        }
    }

    fn add_motives(&mut self) {
        let (mind, at) = (self.mind, self.mind.at.tie_context());
        let Some(victim) = self.deed.victim else { return };
        for claim in mind.circle.beliefs(at, None, None).filter(|it| it.tie.to == victim.into()) {
            let ill_will = -claim.tie.weight * at.kinds().warmth(claim.tie.kind);
            if let Some(who) = claim.tie.from.npc().filter(|_| ill_will >= FRIEND) {
                let weight = MOTIVE * ill_will.min(1.0) * claim.certainty;
                self.add(who, ClueKind::Motive(None), weight, claim.teller.as_slice(), None);
            }
        }
        let deed_age = self.deed.age(mind.at.now);
        let is_wrong_by_victim = |part: &Part| {
            part.doer == Some(victim)
                && (deed_age..deed_age + GRUDGE).contains(&part.age(mind.at.now))
                && mind.at.rules.judgements.get(&part.kind).is_some_and(|it| {
                    it.moves
                        .iter()
                        .any(|shift| shift.by_victim * at.kinds().warmth(shift.kind) < 0.0)
                })
        };
        for held in HeldAccount::in_mind(mind, is_wrong_by_victim) {
            for (part, chief, certainty) in rumour::findings(mind, held.id.event) {
                if let Some(wronged) = part.victim.filter(|_| is_wrong_by_victim(&part)) {
                    let kind = ClueKind::Motive(Some(held.id.event));
                    self.add(wronged, kind, MOTIVE * certainty, &chief.account.tellers, None);
                }
            }
        }
    }

    fn into_suspects(mut self) -> Vec<Suspect> {
        let (mind, victim) = (self.mind, self.deed.victim);
        self.clues
            .retain(|who, clues| *who != mind.me && Some(*who) != victim && !clues.is_empty());
        for who in Vec::from_iter(self.clues.keys().copied()) {
            let regard = Some(mind.regard(who)).filter(|regard| regard.abs() >= 2.0 * FRIEND);
            self.add(who, ClueKind::Bias, BIAS * regard.unwrap_or(0.0), &[], None);
        }
        let mut suspects = Vec::from_iter(self.clues.into_iter().map(|(who, mut clues)| {
            clues.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
            Suspect { who, suspicion: clues.iter().map(|it| it.weight).sum(), clues }
        }));
        suspects.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
        suspects
    }
}

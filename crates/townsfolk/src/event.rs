//! Things that happen, who sees them, and the stories that are told instead.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part, Parts, PlaceId, Purpose, Rng};
use townsfolk_memory::{Account, Source};
use townsfolk_stage::Happening;

use crate::chronicle::Delivery;
use crate::{EventError, NewsKind, Stale, World};

/// Creates an event or a sub-event, or tells a story of one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventDef {
    kind: String,
    place: PlaceId,
    doer: Option<NpcId>,
    victim: Option<NpcId>,
    object: Option<String>,
    count: u16,
    ago: GameTime,
    masked: bool,
    parts: Vec<EventDef>,
}

/// How much of an event someone made out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Glimpse {
    parts: Option<Vec<u8>>,
    recognised: Option<bool>,
    implanted: bool,
}

/// The most parts that an event has, itself included.
const PARTS: usize = 32;
/// The most bystanders who see an event that happens within a step, which bounds the commit. Its victim and the
/// players are not counted among them.
const ONLOOKERS: usize = 32;

impl EventDef {
    /// Something of the content's `kind` happens at `place`.
    pub fn new(kind: impl Into<String>, place: PlaceId) -> Self {
        Self {
            kind: kind.into(),
            place,
            doer: None,
            victim: None,
            object: None,
            count: 1,
            ago: GameTime::ZERO,
            masked: false,
            parts: Vec::new(),
        }
    }

    /// Who does it. They know that they did, and keep it secret if it is a shameful kind.
    pub fn by(self, doer: NpcId) -> Self {
        Self { doer: Some(doer), ..self }
    }

    /// Whom it is done to, or whose thing it is done to. If it [happens](World::happen) where they are, they
    /// always know of it. An event of a `fatal` kind kills them.
    pub fn to(self, victim: NpcId) -> Self {
        Self { victim: Some(victim), ..self }
    }

    /// The content's kind of thing that it concerns.
    pub fn object(self, kind: impl Into<String>) -> Self {
        Self { object: Some(kind.into()), ..self }
    }

    /// How many there are: of wolves, say. Default 1.
    pub fn count(self, count: u16) -> Self {
        Self { count, ..self }
    }

    /// How long ago it happened. By default it is happening now.
    pub fn ago(self, ago: GameTime) -> Self {
        Self { ago, ..self }
    }

    /// No onlooker can tell who does it.
    pub fn masked(self) -> Self {
        Self { masked: true, ..self }
    }

    /// Adds a sub-event, which is noticed or missed on its own. They are numbered from 1.
    pub fn part(mut self, part: Self) -> Self {
        self.parts.push(part);
        self
    }
}

impl Glimpse {
    /// Every part, and whoever did it unless they were masked.
    pub fn whole() -> Self {
        Self::default()
    }

    /// Only the parts with these numbers: 0 is the event itself.
    pub fn of_parts(parts: impl IntoIterator<Item = u8>) -> Self {
        Self { parts: Some(parts.into_iter().collect()), ..Self::default() }
    }

    /// Whether they saw who did it, masked or not.
    pub fn recognised(self, recognised: bool) -> Self {
        Self { recognised: Some(recognised), ..self }
    }

    /// Marks the memory as written by a designer rather than seen, and so as no fresher than the event.
    pub fn implanted(self) -> Self {
        Self { implanted: true, ..self }
    }
}

impl World {
    /// Records an event, and has the stage work out who sees how much of it.
    ///
    /// That goes by where people are, whether they are awake or indoors, and the reach that content
    /// gives each part's kind. It does not reach into other settlements, or those who are dormant,
    /// but it wakes a settlement in which all are, and a victim who is at the place.
    pub fn happen(&mut self, def: EventDef) -> Result<EventId, EventError> {
        recorded!(self.happen(def));
        let truth = self.happenings(&def)?;
        let mut dormant = Vec::new();
        for place in truth.iter().filter_map(|happening| happening.part.place) {
            if self.stage(place.settlement())?.is_dormant() {
                dormant.extend(self.present_in(place.settlement())?);
            }
        }
        let is_struck = |npc: &NpcId, part: &Part| {
            self.npc(*npc).is_ok_and(|victim| Some(victim.place) == part.place)
        };
        let parts = truth.iter().map(|happening| &happening.part);
        dormant.extend(parts.filter_map(|part| part.victim.filter(|npc| is_struck(npc, part))));
        // Everyone is read before anything changes, since reading can fail.
        let onlookers = self.onlookers(self.ledger.chronicle.next_event(), &truth).into_keys();
        self.open_minds(dormant.iter().copied().chain(onlookers))?;
        self.enter_for_game(truth, &dormant, true)
    }

    /// Records an event that so far only its doers know of, for the game to say who
    /// [witnessed](Self::witness) it. It lasts while anyone remembers it, or else to the next step.
    pub fn record(&mut self, def: EventDef) -> Result<EventId, EventError> {
        recorded!(self.record(def));
        let truth = self.happenings(&def)?;
        self.enter_for_game(truth, &[], false)
    }

    /// Wakes the `dormant`, records `truth`, has it seen if it `is_staged`, and kills those whom it kills.
    fn enter_for_game(
        &mut self,
        truth: Vec<Happening>,
        dormant: &[NpcId],
        is_staged: bool,
    ) -> Result<EventId, EventError> {
        let slain = Vec::from_iter(self.slain_by(&truth));
        let doers = truth.iter().filter_map(|happening| happening.part.doer);
        self.open_minds(doers.chain(slain.iter().map(|(victim, _)| *victim)))?;
        dormant.iter().try_for_each(|npc| self.rouse(*npc).map(drop))?;

        let event = self.enter(truth, Delivery::AtOnce).ok_or(EventError::Full)?;
        slain.into_iter().try_for_each(|(victim, by)| self.slay(victim, by))?;
        if is_staged {
            self.show_onlookers(event, usize::MAX, Delivery::AtOnce);
        }
        Ok(event)
    }

    /// The victim of each fatal part of `truth`, with its doer.
    fn slain_by(&self, truth: &[Happening]) -> impl Iterator<Item = (NpcId, Option<NpcId>)> {
        let fatal = truth.iter().filter(|happening| self.is_fatal(happening.part.kind));
        fatal.filter_map(|happening| Some((happening.part.victim?, happening.part.doer)))
    }

    /// Reads the mind of `npc`, who is to witness `event`. False if the event has killed them.
    fn open_witness(&self, event: EventId, npc: NpcId) -> Result<bool, Stale> {
        match self.character(npc) {
            Err(Stale::Dead(_)) if self.slain_by(self.truth(event)?).any(|it| it.0 == npc) => {
                Ok(false)
            }
            other => other.map(|_| true),
        }
    }

    /// Each of `witnesses` saw all of `event`, and knows it from now on. One whom it killed is passed over.
    pub fn witness(&mut self, event: EventId, witnesses: &[NpcId]) -> Result<(), EventError> {
        recorded!(self.witness(event, witnesses));
        witnesses.iter().try_for_each(|npc| self.open_witness(event, *npc).map(drop))?;
        witnesses.iter().try_for_each(|npc| self.glimpse(event, *npc, Glimpse::whole()))
    }

    /// `npc` made out this much of `event`, and knows it from now on.
    pub fn glimpse(
        &mut self,
        event: EventId,
        npc: NpcId,
        glimpse: Glimpse,
    ) -> Result<(), EventError> {
        recorded!(self.glimpse(event, npc, glimpse));
        if !self.open_witness(event, npc)? {
            return Ok(());
        }
        let truth = self.truth(event)?;
        if let Some(number) =
            glimpse.parts.iter().flatten().find(|number| usize::from(**number) >= truth.len())
        {
            return Err(EventError::NoSuchPart(*number));
        }
        let noticed = truth.iter().filter(|happening| {
            glimpse.parts.as_ref().is_none_or(|parts| parts.contains(&happening.part.number))
        });
        let parts = noticed.map(|&Happening { mut part, masked }| {
            part.doer = part.doer.filter(|_| glimpse.recognised.unwrap_or(!masked));
            part
        });
        let source = if glimpse.implanted { Source::Authored } else { Source::Seen };
        self.give_own(npc, event, parts.collect(), source, Delivery::AtOnce);
        Ok(())
    }

    /// `liar` makes up that `event` went as `story` says, and tells that in place of what they know.
    ///
    /// It spreads as other gossip does: when they meet someone, and talk.
    pub fn lie(&mut self, liar: NpcId, event: EventId, story: EventDef) -> Result<(), EventError> {
        recorded!(self.lie(liar, event, story));
        let time = self
            .event(event)?
            .first()
            .map(|part| part.time)
            .filter(|_| story.ago == GameTime::ZERO);
        let parts = self.happenings(&story)?.into_iter().map(|Happening { mut part, .. }| {
            part.time = time.unwrap_or(part.time);
            part
        });
        let parts = parts.collect();
        Ok(self.with_mind(liar, |mind| mind.lie(event, parts))?)
    }

    /// `liar` starts telling what they believe of `event`, but with `scapegoat` as the doer of their
    /// own parts in it, or else of its first. False if they believe nothing of it.
    pub fn frame(&mut self, liar: NpcId, event: EventId, scapegoat: NpcId) -> Result<bool, Stale> {
        recorded!(self.frame(liar, event, scapegoat));
        self.known(scapegoat)?;
        self.with_mind(liar, |mind| mind.frame(event, scapegoat))
    }

    /// `liar` makes up an event that never happened.
    pub fn invent(&mut self, liar: NpcId, story: EventDef) -> Result<EventId, EventError> {
        recorded!(self.invent(liar, story));
        self.character(liar)?;
        self.happenings(&story)?;
        let event =
            self.ledger.chronicle.record(Vec::new(), self.ledger.now).ok_or(EventError::Full)?;
        self.lie(liar, event, story).map(|()| event)
    }

    /// `npc` takes back what they have said of `event`, and says no more of it. The retraction spreads
    /// as gossip, and whoever hears it drops the accounts that began with `npc`.
    ///
    /// False if they know nothing of it, or have kept it all secret.
    pub fn retract(&mut self, npc: NpcId, event: EventId) -> Result<bool, Stale> {
        recorded!(self.retract(npc, event));
        self.with_mind(npc, |mind| mind.retract(event))
    }

    /// What really happened, part by part. It is empty for an event that was invented.
    pub fn event(&self, event: EventId) -> Result<Vec<Part>, Stale> {
        let truth = self.truth(event)?;
        Ok(truth.iter().map(|happening| happening.part).collect())
    }

    /// A character's own action was an event.
    pub(crate) fn caused(&mut self, part: Part, due: GameTime) {
        let Some(event) =
            self.enter(vec![Happening { part, masked: false }], Delivery::Posted(due))
        else {
            return;
        };
        self.show_onlookers(event, ONLOOKERS, Delivery::Posted(due));
        if let Some(doer) = part.doer {
            self.emit(doer, NewsKind::Caused { event, kind: part.kind });
        }
    }

    /// Records `truth`, and gives each doer the parts that they did.
    fn enter(&mut self, truth: Vec<Happening>, delivery: Delivery) -> Option<EventId> {
        let mut deeds = BTreeMap::<NpcId, Parts>::new();
        for Happening { part, .. } in &truth {
            part.doer.into_iter().for_each(|doer| deeds.entry(doer).or_default().push(*part));
        }
        let event = self.ledger.chronicle.record(truth, self.ledger.now)?;
        deeds
            .into_iter()
            .for_each(|(doer, parts)| self.give_own(doer, event, parts, Source::Seen, delivery));
        Some(event)
    }

    /// Reads the minds of those of `npcs` who are alive.
    fn open_minds(&self, npcs: impl Iterator<Item = NpcId>) -> Result<(), Stale> {
        npcs.filter(|npc| !self.is_dead(*npc)).try_for_each(|npc| self.character(npc).map(drop))
    }

    /// Who makes out what. The stages that it happens on are in RAM.
    fn onlookers(&self, event: EventId, truth: &[Happening]) -> BTreeMap<NpcId, Parts> {
        let mut seen = BTreeMap::new();
        for happening in truth {
            if let Some(stage) =
                happening.part.place.and_then(|place| self.stage(place.settlement()).ok())
            {
                let wakes = self.frozen.rules.wakes(happening.part.kind, &self.frozen.catalog);
                stage.witness(event, *happening, wakes, &self.setting(), &mut seen);
            }
        }
        seen
    }

    fn show_onlookers(&mut self, event: EventId, most: usize, delivery: Delivery) {
        let truth = self.truth(event).unwrap_or_default();
        let is_sure_to_see = |npc: NpcId| {
            self.players.contains(&npc) || truth.iter().any(|it| it.part.victim == Some(npc))
        };
        let (mut sure, mut bystanders): (Vec<_>, Vec<_>) =
            self.onlookers(event, truth).into_iter().partition(|(npc, _)| is_sure_to_see(*npc));
        let mut rng = Rng::new(self.seed(), 0, Purpose::Witness, event.0.into());
        for (npc, parts) in sure.iter_mut().chain(rng.draw(&mut bystanders, most, |_| 1.0)) {
            self.give_own(*npc, event, std::mem::take(parts), Source::Seen, delivery);
        }
    }

    fn give_own(
        &mut self,
        npc: NpcId,
        event: EventId,
        parts: Parts,
        source: Source,
        delivery: Delivery,
    ) {
        if let Some(first) = parts.first() {
            // What comes to light today is news, however long ago it happened.
            let dated = if source == Source::Authored { first.time } else { self.now() };
            self.give_account(npc, Account::own(event, parts, dated), source, delivery);
        }
    }

    pub(crate) fn check_event_kind(&self, kind: Concept) -> Result<(), EventError> {
        let key = self.concept_key(kind).ok_or(Stale::Concept(kind))?;
        if self.is_a(kind, Concept::EVENT) {
            Ok(())
        } else {
            Err(EventError::NotAnEvent(key.to_owned()))
        }
    }

    fn happenings(&self, def: &EventDef) -> Result<Vec<Happening>, EventError> {
        if def.parts.len() >= PARTS || def.parts.iter().any(|part| !part.parts.is_empty()) {
            return Err(EventError::TooManyParts);
        }
        let concept = |key: &String| {
            self.find_concept(key).ok_or_else(|| EventError::UnknownKind(key.clone()))
        };
        let happening = |(number, def): (u8, &EventDef)| {
            let mut part = Part::new(concept(&def.kind)?, self.now() - def.ago);
            self.check_event_kind(part.kind)?;
            self.place_def(def.place)?;
            def.doer.into_iter().chain(def.victim).try_for_each(|npc| self.known(npc))?;
            (part.number, part.place, part.doer, part.victim, part.count) =
                (number, Some(def.place), def.doer, def.victim, def.count);
            part.object = def.object.as_ref().map(concept).transpose()?;
            Ok(Happening { part, masked: def.masked })
        };
        (0..).zip([def].into_iter().chain(&def.parts)).map(happening).collect()
    }
}

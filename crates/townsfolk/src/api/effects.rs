//! The effects of a deed. Nearly every one is a call that a game could make.

use townsfolk_core::{
    Concept, Failure, GameTime, Holder, NpcId, Obstacle, PagingError, Part, PlaceId, Subject,
    ThingId, TravelTimes, VarHolder,
};
use townsfolk_memory::{Account, Source};
use townsfolk_mind::{DeedEffect, Identity, Observation, Percept, TaskCall, TaskValue};
use townsfolk_social::Tie;

use super::rulings::{Doing, Setting};
use super::variables::value_of;
use crate::events::{MOST_BYSTANDERS, TruePart, Truth, onlookers};
use crate::{
    ArchetypeError, CommitError, CommitmentDef, Control, NewsKind, PlaceDef, PlaceError, Remark,
    Stale, ThingError, TieError, World, WorldChange,
};

use TaskValue::{Archetype, Deed, Emotion, Event, Kind, Number, Person, Place, Text, Thing, Time};

pub(super) type EffectCall = TaskCall<DeedEffect>;

/// Why a call that an effect made has failed.
enum NoEffect {
    Paging(PagingError),
    /// An earlier effect of the same deed has left nothing for it to do, as by killing its target.
    Overtaken,
}

macro_rules! no_effect_from {
    ($($error:ty: $paging:pat => $cause:ident;)*) => {$(
        impl From<$error> for NoEffect {
            fn from(error: $error) -> Self {
                if let $paging = error { Self::Paging($cause) } else { Self::Overtaken }
            }
        }
    )*};
}

no_effect_from! {
    Stale: Stale::Paging(cause) => cause;
    TieError: TieError::Paging(cause) => cause;
    ThingError: ThingError::Stale(Stale::Paging(cause)) => cause;
    PlaceError: PlaceError::Stale(Stale::Paging(cause)) => cause;
    ArchetypeError: ArchetypeError::Stale(Stale::Paging(cause)) => cause;
    CommitError: CommitError::Stale(Stale::Paging(cause)) => cause;
}

impl World {
    /// Why one of `effects` cannot be had, if one cannot. Each effect implies conditions of its own: to pay takes the
    /// coins, and to give takes the thing and someone to take it.
    pub(super) fn hindrance<'a>(
        &self,
        effects: impl Iterator<Item = (&'a EffectCall, &'a Doing)>,
    ) -> Result<Option<Failure>, Stale> {
        let mut debts = Vec::new();
        for (effect, doing) in effects {
            let me = doing.doer.id;
            // An effect that names `$built` cannot be bound yet, and will find that place there.
            let Some(args) = effect.bind(&doing.args) else { continue };
            let Some(args) = self.resolve(doing, &args) else { return Ok(Some(Failure::NotThere)) };
            let people = args.iter().filter_map(|value| value.subject()?.npc());
            let living = match effect.word {
                DeedEffect::Set | DeedEffect::Add | DeedEffect::Frame | DeedEffect::Propose => 0,
                DeedEffect::TellOfPerson | DeedEffect::Promise => 1,
                _ => args.len(),
            };
            // The dormant are not met, unless the game says that they are.
            let is_met = |who| {
                self.npcs.is_awake(who) || doing.is_driven && self.npcs.roster().is_alive(who)
            };
            if !people.take(living).all(is_met) {
                return Ok(Some(Failure::NotThere));
            }
            let mut owes = |payer: NpcId, coins: f32| -> Result<bool, Stale> {
                debts.push((payer, coins as u64));
                let total = debts
                    .iter()
                    .filter(|(who, _)| *who == payer)
                    .fold(0u64, |sum, (_, coins)| sum.saturating_add(*coins));
                Ok(total > self.npc(payer)?.coins.into())
            };
            let failure = match (effect.word, &args[..]) {
                (DeedEffect::Pay | DeedEffect::Spend, &[.., Number(coins)]) => {
                    owes(me, coins)?.then_some(Failure::TooDear)
                }
                (DeedEffect::PayBetween, &[Person(payer), _, Number(coins)]) => {
                    owes(payer, coins)?.then_some(Failure::TooDear)
                }
                (DeedEffect::Give, &[Thing(thing, _), Person(to)]) => {
                    self.hindrance_to_handing(doing, thing, to)?
                }
                (DeedEffect::Take, &[Thing(thing, _)]) => {
                    self.hindrance_to_handing(doing, thing, me)?
                }
                (DeedEffect::Promise, _) => (!self.can_promise(me)).then_some(Failure::Unmet),
                (
                    DeedEffect::Tell
                    | DeedEffect::TellOfEvent
                    | DeedEffect::TellOfPerson
                    | DeedEffect::Testify
                    | DeedEffect::Confide
                    | DeedEffect::Reveal,
                    &[Person(who), _],
                ) => (!self.is_at_hand(doing, who)).then_some(Failure::NotThere),
                (DeedEffect::Cause | DeedEffect::CauseTo, args) => {
                    let forbids = |part: Part| {
                        self.places.map().directives().forbids(&part, self.defs.catalog())
                    };
                    (!doing.is_driven && self.part(doing, args).is_some_and(forbids))
                        .then_some(Failure::Banned)
                }
                (DeedEffect::Cut | DeedEffect::RestoreRoute, &[Place(one), Place(other)]) => {
                    (!self.places.world_map().are_neighbours(one, other))
                        .then_some(Failure::NoRoute)
                }
                (DeedEffect::SetArchetype, &[Person(who), Archetype(archetype)]) => {
                    self.as_archetype(who, archetype).err().map(|_| Failure::Unmet)
                }
                _ => None,
            };
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    /// Has one `effect` of a deed, and tells the game of any change to the world.
    pub(super) fn take_effect(
        &mut self,
        effect: &EffectCall,
        doing: &mut Doing,
    ) -> Result<(), Stale> {
        let Some(args) = self.bound(effect, doing) else { return Ok(()) };
        match self.have_effect(effect.word, &args, doing) {
            Ok(None) => {}
            Ok(Some(change)) => {
                self.emit(doing.doer.id, NewsKind::Changed(change.clone()));
                if let WorldChange::Obstacle { obstacle, is_there } = change {
                    self.with_thinker(doing.doer.id, |mind| {
                        mind.know_obstacle(obstacle, is_there)
                    })?;
                }
            }
            Err(NoEffect::Paging(error)) => return Err(error.into()),
            Err(NoEffect::Overtaken) => {}
        }
        Ok(())
    }

    fn have_effect(
        &mut self,
        effect: DeedEffect,
        args: &[TaskValue],
        doing: &mut Doing,
    ) -> Result<Option<WorldChange>, NoEffect> {
        let (me, defs) = (doing.doer.id, std::sync::Arc::clone(&self.defs));
        let text =
            |number: u16| defs.rules().texts.get(usize::from(number)).map_or("", String::as_str);
        let obstacle = |obstacle, is_there| Some(WorldChange::Obstacle { obstacle, is_there });
        match (effect, args) {
            (DeedEffect::Set | DeedEffect::Add, &[TaskValue::Var(var), holder, Number(given)]) => {
                let Some(def) = defs.catalog().var(var) else { return Ok(None) };
                let Some(holder) = holder.subject().and_then(|it| VarHolder::under(it, def.of))
                else {
                    return Ok(None);
                };
                let was = self.true_level(holder, var)?;
                let level =
                    def.nearest(if effect == DeedEffect::Add { was + given } else { given });
                // The doer goes by their own belief of what it was, which may be wrong.
                let change = |believed| {
                    def.nearest(if effect == DeedEffect::Add { believed + given } else { given })
                };
                self.with_thinker(me, |mind| mind.know_level(holder, var, change))?;
                self.set_level(holder, var, level)?;
                return Ok((level != was).then(|| WorldChange::Var {
                    holder,
                    var: def.key.clone(),
                    value: value_of(def, level),
                }));
            }
            (DeedEffect::Nudge, &[Person(from), TaskValue::Tie(kind), Number(step)])
                if from != me =>
            {
                self.nudge_tie(Tie::new(from, kind, me, step.clamp(-1.0, 1.0)))?;
            }
            (
                DeedEffect::NudgeBetween,
                &[Person(from), TaskValue::Tie(kind), Person(to), Number(step)],
            ) if from != to => {
                self.nudge_tie(Tie::new(from, kind, to, step.clamp(-1.0, 1.0)))?;
            }
            (DeedEffect::Stir, &[Person(who), Emotion(emotion), Number(amount)]) => {
                let (now, amount) = (self.now, amount.clamp(0.0, 1.0));
                self.with_thinker(who, |mind| {
                    mind.change_affect(|affect, defs| affect.stir(defs, now, emotion, amount))
                })?;
            }
            (DeedEffect::Cause | DeedEffect::CauseTo, _) => {
                self.part(doing, args).map(|part| self.cause(doing, part)).transpose()?;
            }
            (DeedEffect::Pay, &[Person(to), Number(coins)]) => self.pay(me, to, coins as u32)?,
            (DeedEffect::PayBetween, &[Person(from), Person(to), Number(coins)]) => {
                self.pay(from, to, coins as u32)?
            }
            (DeedEffect::Spend, &[Number(coins)]) => {
                let purse = &mut self.body_mut(me)?.coins;
                *purse = purse.saturating_sub(coins as u32);
            }
            (DeedEffect::Give, &[Thing(thing, _), Person(to)]) => {
                let given = self.give(me, to, thing)?;
                let sight = Observation::Thing(self.locate(given)?.seen, Holder::Npc(to));
                self.say_to(
                    me,
                    Percept::Saw { sight, attention: GameTime::seconds(20), opinion: None },
                    self.now,
                )?;
            }
            (DeedEffect::Take, &[Thing(thing, _)]) => _ = self.move_thing(thing, me)?,

            (DeedEffect::Open | DeedEffect::Close, &[Place(place)]) => {
                self.set_closed(place, effect == DeedEffect::Close)?;
                return Ok(obstacle(
                    Obstacle::Closed(place),
                    self.obstacles().contains(&Obstacle::Closed(place)),
                ));
            }
            (DeedEffect::Destroy | DeedEffect::RestorePlace, &[Place(place)]) => {
                self.set_destroyed(place, effect == DeedEffect::Destroy)?;
                return Ok(obstacle(Obstacle::Destroyed(place), effect == DeedEffect::Destroy));
            }
            (DeedEffect::Cut | DeedEffect::RestoreRoute, &[Place(one), Place(other)]) => {
                self.set_cut(one, other, effect == DeedEffect::Cut)?;
                return Ok(obstacle(Obstacle::cut(one, other), effect == DeedEffect::Cut));
            }
            (DeedEffect::Build, &[Kind(kind), Text(name), Time(walk)]) => {
                let kind = self.concept_key(kind).unwrap_or_default();
                let key = (self.places.world_map().places(doing.place.settlement()).count()..)
                    .map(|number| format!("{kind}_{number}"))
                    .find(|key| !self.has_place_key(doing.place, key));
                let built = self.add_place(
                    PlaceDef::new(key.unwrap_or_default(), kind, doing.place, walk)
                        .name(text(name)),
                )?;
                doing.args.push(Place(built));
                return Ok(Some(WorldChange::Built(built)));
            }
            (DeedEffect::Rename, &[Place(place), Text(name)]) => {
                self.rename_place(place, text(name))?;
                return Ok(Some(WorldChange::Renamed(place)));
            }
            (
                DeedEffect::SetHome | DeedEffect::SetWork | DeedEffect::SetArchetype,
                &[Person(who), to],
            ) => {
                let was = self.npcs.state(who)?.identity();
                self.change_life(match to {
                    Place(home) if effect == DeedEffect::SetHome => Identity { home, ..was },
                    Place(work) => Identity { work, ..was },
                    Archetype(archetype) => self.as_archetype(who, archetype)?,
                    _ => was,
                })?;
                return Ok(Some(WorldChange::Life(who)));
            }
            (DeedEffect::Promise, &[Deed(deed), ref args @ .., Time(within)]) => {
                self.make_promise(me, deed, args, within)?
            }
            // No one is anywhere in particular at the history level.
            (DeedEffect::Commit | DeedEffect::CommitAt, _) if self.is_in_history(me) => {}
            (DeedEffect::Commit, &[Place(place), Time(lasts)]) => {
                self.commit(
                    CommitmentDef::new(me, place, self.now + self.walk_to(me, place)?)
                        .lasting(lasts),
                )?;
            }
            (DeedEffect::CommitAt, &[Place(place), Time(clock), Time(lasts)]) => {
                let today = self.now - self.now.time_of_day() + clock;
                let at = if today > self.now { today } else { today + GameTime::days(1) };
                self.commit(CommitmentDef::new(me, place, at).lasting(lasts))?;
            }
            _ => self.have_spoken_effect(effect, args, me)?,
        }
        Ok(None)
    }

    /// The effects by which `me` says something, or decides what to say.
    fn have_spoken_effect(
        &mut self,
        effect: DeedEffect,
        args: &[TaskValue],
        me: NpcId,
    ) -> Result<(), Stale> {
        match (effect, args) {
            (DeedEffect::Tell, &[Person(who), Kind(kind)]) => {
                let news = self.question(me, |mind| mind.latest_news_of(kind))?.map(Remark::Event);
                let remark = if self.is_a(kind, Concept::EVENT) {
                    news
                } else {
                    Some(Remark::Knowledge(kind))
                };
                remark.map_or(Ok(()), |remark| self.tell(me, who, remark).map(drop))
            }
            (DeedEffect::TellOfEvent, &[Person(who), Event(event)]) => {
                self.tell(me, who, Remark::Event(event)).map(drop)
            }
            (DeedEffect::TellOfPerson, &[Person(who), Person(whom)]) => {
                self.tell_sightings(me, who, Vec::from_iter(self.last_seen(me, whom)?))
            }
            (DeedEffect::Testify, &[Person(who), Event(event)]) => self.testify(me, who, event),
            (DeedEffect::Confide, &[Person(who), Event(event)]) => {
                self.tell(me, who, Remark::Confidence(event)).map(drop)
            }
            (DeedEffect::Reveal, &[Person(who), Event(event)]) => {
                self.tell(me, who, Remark::Revelation(event)).map(drop)
            }
            (DeedEffect::Hush, &[Event(event)]) => self.with_thinker(me, |mind| mind.hush(event)),
            (DeedEffect::Frame, &[Person(who), Event(event)]) => {
                self.frame(me, event, who).map(drop)
            }
            (DeedEffect::Retract, &[Event(event)]) => self.retract(me, event).map(drop),
            _ => Ok(()),
        }
    }

    /// How long `npc` needs to get to `place`, with a minute to set out in.
    fn walk_to(&self, npc: NpcId, place: PlaceId) -> Result<GameTime, Stale> {
        let walk =
            self.places.world_map().time_around(self.place_of(npc)?, place, self.obstacles());
        Ok(walk.unwrap_or_default() + GameTime::minutes(2))
    }

    /// Why `thing` cannot pass `to` someone: from the doer, or if it is to the doer, from here.
    fn hindrance_to_handing(
        &self,
        doing: &Doing,
        thing: ThingId,
        to: NpcId,
    ) -> Result<Option<Failure>, Stale> {
        let me = doing.doer.id;
        let found = match self.locate(thing) {
            Err(Stale::Thing(_)) => {
                return Ok(Some(if to == me { Failure::NotThere } else { Failure::Lacking }));
            }
            found => found?,
        };
        let is_within_reach = match Subject::from(found.holder) {
            Subject::Npc(carrier) => carrier == me || self.is_at_hand(doing, carrier),
            place => place == doing.place.into(),
        };
        Ok(match found.holder {
            holder if to != me && holder != me.into() => Some(Failure::Lacking),
            _ if !is_within_reach || to != me && !self.is_at_hand(doing, to) => {
                Some(Failure::NotThere)
            }
            holder if holder == to.into() => None,
            _ if found.reserved_for.is_some_and(|other| other != to) => Some(Failure::Reserved),
            _ => (!self.body(to)?.has_room_for(
                found.seen.looks.kind,
                found.seen.count,
                &self.stage_context(),
            ))
            .then_some(Failure::HandsFull),
        })
    }

    pub(crate) fn pay(&mut self, from: NpcId, to: NpcId, coins: u32) -> Result<(), Stale> {
        self.activate(from).and_then(|()| self.activate(to))?;
        let purse = &mut self.body_mut(from)?.coins;
        let paid = coins.min(*purse);
        *purse -= paid;
        self.body_mut(to).map(|body| body.coins = body.coins.saturating_add(paid))
    }

    /// The event that a deed is, given the arguments of its `cause`. It concerns the first thing that the deed takes.
    fn part(&self, doing: &Doing, args: &[TaskValue]) -> Option<Part> {
        let &[Kind(kind), ref to @ ..] = args else { return None };
        let mut part = Part::new(kind, self.now);
        part.place = Some(doing.place).filter(|_| doing.setting != Setting::Apart);
        part.doer = Some(doing.doer.id);
        part.victim = to.first().and_then(|to| to.subject()?.npc());
        let thing = doing.args.iter().find_map(|value| match *value {
            Thing(thing, kind) => Some((thing, kind)),
            _ => None,
        });
        (part.thing, part.object) = thing.unzip();
        Some(part).filter(|_| self.is_a(kind, Concept::EVENT))
    }

    /// Records an event as a settlement's job does: the onlookers are few, and take it in at their next thought.
    fn cause(&mut self, doing: &Doing, part: Part) -> Result<(), Stale> {
        let (doer, setting) = (doing.doer.id, doing.setting);
        let (truth, settlement): (Truth, _) =
            ([TruePart { part, masked: false }].into(), self.npcs.settlement_of(doer)?);
        let Some(event) = self.events.record(truth.clone()) else { return Ok(()) };
        let stages = [self.places.stage(settlement)?];
        let seen = onlookers(
            event,
            &truth,
            &stages,
            &self.stage_context(),
            self.defs.rules(),
            MOST_BYSTANDERS,
        );
        // The other party to an exchange knows who they were dealing with, wherever they are by now.
        let victim = part
            .victim
            .filter(|it| setting != Setting::Deed && *it != doer && self.npcs.is_awake(*it));
        let parties = [doer].into_iter().chain(victim).map(|npc| (npc, [part].into()));
        for (npc, parts) in parties.chain(seen.into_iter().filter(|(npc, _)| Some(*npc) != victim))
        {
            let account = Account::own(event, parts, self.now);
            let account =
                self.events.give(npc, self.npcs.settlement_of(npc)?, account, self.now)?;
            self.say_to(npc, Percept::Account { account, source: Source::Seen }, self.now)?;
        }
        self.emit(doer, NewsKind::Caused { event, kind: part.kind });
        self.chronicle_part(event, part, doing.args.iter().find_map(|it| it.subject()?.event()))?;
        // Whether a driven or a dormant character dies is for the game to say.
        let is_slain = |victim: &NpcId| {
            self.defs.is_fatal(part.kind)
                && matches!(self.control(*victim), Ok(Control::OffScreen | Control::History))
        };

        part.victim.filter(is_slain).map_or(Ok(()), |victim| self.slay(victim, Some(doer)))?;
        self.leave_traces(event, &truth)
    }
}

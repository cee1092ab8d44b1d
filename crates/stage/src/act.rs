use townsfolk_core::{
    Action, Concept, Failure, GameTime, NpcId, Outcome, Part, Payment, Report, Subject, ThingId,
};

use crate::stage::Ground;
use crate::{Body, Doing, Setting, Stage, Thing, ThingSpec, work};

/// What came of [`Stage::finish`].
#[derive(Debug)]
pub enum Finish {
    /// No action was due to end.
    Nothing,
    /// One has ended.
    Ended(Report),
    /// The body has reached another settlement. It must [enter](Stage::enter) that one's stage,
    /// which finishes the journey.
    Left(Body),
}

impl Stage {
    /// Starts `npc` on `action`, in place of whatever they were doing.
    ///
    /// An action that plainly cannot be done is over at once. For a driven body the game knows
    /// better than the stage what can be reached, and who is at hand.
    pub fn begin(&mut self, npc: NpcId, action: Action, setting: &Setting<'_>) -> Option<Doing> {
        let claimed = self.claim(npc, action, setting);
        let body = self.bodies.get_mut(&npc)?;
        let lasts = match action {
            Action::Go { place } => {
                setting.atlas.travel_time(body.place, place).ok_or(Failure::NoRoute)
            }
            Action::Perform { deed, lasts } => work::check(body, deed, setting).map(|_| lasts),
            Action::Ask { who, .. }
            | Action::Greet { who }
            | Action::Chat { who, .. }
            | Action::Cause { to: Some(who), .. }
                if !self.ground.is_about(body.place, who) =>
            {
                Err(Failure::NotThere)
            }
            _ => claimed.map(|()| usual_time(action)),
        };
        let (lasts, verdict) = match lasts {
            Ok(lasts) => (lasts, None),
            Err(Failure::NoRoute | Failure::NotThere) if body.driven => (usual_time(action), None),
            Err(failure) => (GameTime::ZERO, Some(Outcome::Failed(failure))),
        };
        let out_of_sight = match action {
            Action::Go { .. } => true,
            Action::Perform { deed, .. } => {
                setting.catalog.deed(deed).is_some_and(|deed| deed.sleep)
            }
            _ => false,
        };
        self.ground.set_about(body.place, npc, verdict.is_some() || !out_of_sight);
        body.actions = body.actions.wrapping_add(1);
        let (serial, ends) = (body.actions, setting.now + lasts);
        let deadline = setting.direction.patience.map(|patience| ends + patience);
        body.doing = Some(Doing { action, serial, ends, verdict, deadline, price: None });
        body.doing
    }

    /// Ends `npc`'s action if it is due. This is when it takes effect, so of two who reach for one
    /// thing, the first to be finished gets it.
    pub fn finish(&mut self, npc: NpcId, setting: &Setting<'_>) -> Finish {
        let Some(body) = self
            .bodies
            .get_mut(&npc)
            .filter(|body| body.due().is_some_and(|due| due <= setting.now))
        else {
            return Finish::Nothing;
        };
        let Some(Doing { action, verdict, price, .. }) = body.doing else { return Finish::Nothing };
        let is_closed = |place| place != body.place && setting.direction.closed.contains(&place);
        let outcome = verdict.unwrap_or(match action {
            _ if body.driven => Outcome::Failed(Failure::TimedOut),
            Action::Go { place } if is_closed(place) => Outcome::Failed(Failure::Blocked),
            _ => Outcome::Done,
        });
        let mut report = Report {
            action,
            outcome,
            handled: None,
            broke: None,
            used: None,
            caused: None,
            paid: None,
        };

        if let (Action::Go { place }, Outcome::Done) = (action, report.outcome) {
            body.place = place;
            if place.settlement() != self.ground.settlement {
                body.conclude(Outcome::Done, setting.now);
                return self.bodies.remove(&npc).map_or(Finish::Nothing, Finish::Left);
            }
        }
        body.doing = None;
        self.ground.set_about(body.place, npc, true);

        let mut effect = Effect {
            npc,
            body,
            ground: &mut self.ground,
            setting,
            report: &mut report,
            price,
            vouched: verdict.is_some(),
        };
        let done = if effect.report.outcome == Outcome::Done { effect.apply() } else { Ok(()) };

        if let Err(failure) = done {
            report.outcome = Outcome::Failed(failure);
        }
        body.focus = match action.person() {
            Some(who) => Some(who.into()).filter(|_| report.outcome == Outcome::Done),
            None => report.searched_for().map(Subject::from),
        };
        if let Some(Payment { seller, count, price, .. }) = report.paid {
            self.pay(seller, price * u32::from(count));
        }
        Finish::Ended(report)
    }
}

/// How long the small actions take.
fn usual_time(action: Action) -> GameTime {
    match action {
        Action::Chat { .. } => GameTime::minutes(6),
        Action::Search { .. }
        | Action::Ask { .. }
        | Action::PostQuest { .. }
        | Action::Cause { .. } => GameTime::minutes(3),
        Action::Buy { .. } | Action::Offer { .. } => GameTime::minutes(2),
        Action::Wait { lasts } => lasts,
        _ => GameTime::seconds(20),
    }
}

/// One action taking effect.
struct Effect<'a> {
    npc: NpcId,
    body: &'a mut Body,
    ground: &'a mut Ground,
    setting: &'a Setting<'a>,
    report: &'a mut Report,
    /// What the seller asks for one, if it is a purchase.
    price: Option<u32>,
    /// Whether the game has said that the action was done.
    vouched: bool,
}

impl Effect<'_> {
    /// Changes nothing if it fails.
    fn apply(&mut self) -> Result<(), Failure> {
        let (place, setting) = (self.body.place, self.setting);
        if self
            .report
            .action
            .person()
            .is_some_and(|who| !self.vouched && !self.ground.is_about(place, who))
        {
            return Err(Failure::NotThere);
        }
        let handled = match self.report.action {
            Action::Perform { deed, .. } => {
                self.report.used = work::first_used(self.body, deed, setting);
                self.report.broke = work::perform(self.npc, self.body, self.ground, deed, setting)?;
                return Ok(());
            }
            Action::Take { thing, .. } => self.take(thing)?,
            Action::Steal { thing, event_kind: event, .. } => self.steal(thing, event)?,
            Action::Cause { event_kind: event, to } => {
                self.report.caused = Some(self.deed(event, to, None)?);
                return Ok(());
            }
            Action::Buy { thing, .. } => self.buy(thing)?,
            Action::Equip { thing, .. } => {
                self.body.carried[self.body.position(thing, setting).ok_or(Failure::Lacking)?]
            }
            Action::Put { thing, .. } | Action::Mislay { thing, .. } => {
                let thing = self.body.unstow(thing, setting).ok_or(Failure::Lacking)?;
                self.ground.lay(place, thing, setting);
                thing
            }
            Action::Offer { thing, .. } => self.offer(thing)?,
            _ => return Ok(()),
        };
        self.report.handled = handled.seen(setting);
        Ok(())
    }

    /// `thing`, if it lies here.
    fn find(&mut self, thing: ThingId) -> Result<&mut Thing, Failure> {
        let position =
            self.ground.position(self.body.place, thing, self.setting).ok_or(Failure::NotThere)?;
        Ok(&mut self.ground.spot_mut(self.body.place).things[position])
    }

    /// Picks up `count` from the pile `thing`, as `owner`'s. All of a pile keeps its id, unless it is
    /// stock, whose id stays with the shelf.
    fn pick_up(
        &mut self,
        thing: ThingId,
        count: u16,
        owner: Option<NpcId>,
    ) -> Result<Thing, Failure> {
        let pile = *self.find(thing)?;
        if pile.is_kept_from(self.npc, self.setting) {
            return Err(Failure::Reserved);
        }
        if !self.body.has_room_for(pile.spec.kind, count, self.setting) {
            return Err(Failure::HandsFull);
        }
        self.find(thing)?.spec.count -= count;
        let spec = ThingSpec { owner, count, condition: pile.condition(self.setting), ..pile.spec };
        let taken = if count == pile.spec.count && !pile.spec.on_sale {
            self.ground.spot_mut(self.body.place).things.retain(|other| other.id != thing);
            Thing { spec, as_of: Some(self.setting.now), ..pile }
        } else {
            self.ground.make(spec, self.setting.now)
        };
        Ok(self.body.stow(taken, self.setting))
    }

    fn take(&mut self, thing: ThingId) -> Result<Thing, Failure> {
        let spec = self.find(thing)?.spec;
        match spec {
            spec if spec.on_sale => Err(Failure::Blocked),
            spec if self.setting.catalog.concepts.goods(spec.kind).bulk => {
                self.pick_up(thing, spec.count, spec.owner)
            }
            spec => self.pick_up(thing, 1, spec.owner),
        }
    }

    fn steal(&mut self, thing: ThingId, event: Concept) -> Result<Thing, Failure> {
        let ThingSpec { kind, owner, .. } = self.find(thing)?.spec;
        let theft = self.deed(event, owner, Some(kind))?;
        let loot = self.pick_up(thing, 1, owner)?;
        self.report.caused = Some(theft);
        Ok(loot)
    }

    /// The event that the action is, if it may happen.
    fn deed(
        &self,
        event: Concept,
        victim: Option<NpcId>,
        object: Option<Concept>,
    ) -> Result<Part, Failure> {
        let mut part = Part::new(event, self.setting.now);
        (part.place, part.doer, part.victim, part.object) =
            (Some(self.body.place), Some(self.npc), victim, object);
        let is_banned =
            !self.vouched && self.setting.direction.forbids(&part, self.setting.catalog);
        if is_banned { Err(Failure::Banned) } else { Ok(part) }
    }

    fn buy(&mut self, thing: ThingId) -> Result<Thing, Failure> {
        let stock =
            Some(self.find(thing)?.spec).filter(|spec| spec.on_sale).ok_or(Failure::Blocked)?;
        let goods = self.setting.catalog.concepts.goods(stock.kind);
        let seller = stock.owner.filter(|owner| self.setting.roster.is_alive(*owner));
        let price = if seller == Some(self.npc) { 0 } else { self.price.unwrap_or(goods.price) };
        let affordable =
            self.body.coins.checked_div(price).and_then(|count| u16::try_from(count).ok());
        let count = goods.lot.min(stock.count).min(affordable.unwrap_or(u16::MAX));
        if count == 0 {
            return Err(Failure::TooDear);
        }
        let bought = self.pick_up(thing, count, Some(self.npc))?;
        self.body.coins -= price * u32::from(count);
        self.report.paid = seller
            .filter(|seller| *seller != self.npc)
            .map(|seller| Payment::new(seller, count, price, goods.price));
        Ok(bought)
    }

    fn offer(&mut self, thing: ThingId) -> Result<Thing, Failure> {
        let position = self.body.position(thing, self.setting).ok_or(Failure::Lacking)?;
        let carried = &mut self.body.carried[position];
        let spec = ThingSpec {
            owner: Some(self.npc),
            condition: carried.condition(self.setting),
            ..carried.spec
        };
        let (stock, shelved) = work::shelve(self.ground, self.body.place, spec, self.setting);
        if shelved == 0 {
            return Err(Failure::Blocked);
        }
        carried.spec.count -= shelved;
        Ok(stock)
    }
}

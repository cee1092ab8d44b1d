use townsfolk_core::{
    Action, Concept, Failure, GameTime, NpcId, Obstacle, Outcome, Part, Payment, PlaceId, Report,
    Subject, ThingId, ThingSeen, TravelTimes,
};

use crate::body::{Departure, WorkDone};
use crate::stage::Ground;
use crate::{Body, CurrentAction, Stage, StageContext, Thing, ThingSpec, work};

/// What came of [`Stage::finish`].
#[derive(Debug)]
pub enum ActionEnd {
    /// No action was due to end.
    Nothing,
    /// One has ended.
    Ended(Report),
    /// The body has reached another settlement. It must [enter](Stage::enter) that one's stage,
    /// which finishes the journey.
    Left(Body),
    /// A scripted deed has run its course, and waits for the world to rule on it.
    Unruled,
}

impl Stage {
    /// Starts `npc` on `action`, in place of whatever they were doing.
    ///
    /// An action that plainly cannot be done is over at once. For a driven body the game knows
    /// better than the stage what can be reached, and who is at hand. A walk keeps clear of the `believed` obstacles.
    pub fn begin(
        &mut self,
        npc: NpcId,
        action: Action,
        believed: &[Obstacle],
        cx: &StageContext<'_>,
    ) -> Option<CurrentAction> {
        let claimed = self.claim(npc, action, cx);
        let followed = self.start_following(npc, action, cx);
        let body = self.bodies.get_mut(&npc)?;
        believed.clone_into(&mut body.detours);
        let mut departure = None;
        let lasts = match action {
            Action::Go { place } => {
                let walk = cx.map.walk(body.place, place, believed, cx.now, cx.directives);
                departure = walk
                    .map(|walk| Departure { time: cx.now, is_hindered: walk.obstacle.is_some() });
                walk.map(|walk| walk.time).ok_or(Failure::NoRoute)
            }
            Action::Perform { deed, lasts } | Action::PerformWith { deed, lasts, .. } => {
                work::check(body, deed, cx).and(followed).map(|()| lasts)
            }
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
        let out_of_sight = matches!(action, Action::Go { .. }) || is_sleep(action, cx);
        self.ground.set_about(body.place, npc, verdict.is_some() || !out_of_sight);
        body.actions = body.actions.wrapping_add(1);
        let (serial, ends) = (body.actions, cx.now + lasts);
        let deadline = cx.directives.patience.map(|patience| ends + patience);
        body.doing = Some(CurrentAction {
            action,
            serial,
            ends,
            verdict,
            deadline,
            price: None,
            work: None,
            departure,
        });
        body.doing
    }

    /// Ends `npc`'s action if it is due. This is when it takes effect, so of two who reach for one
    /// thing, the first to be finished gets it.
    pub fn finish(&mut self, npc: NpcId, cx: &StageContext<'_>) -> ActionEnd {
        let is_due = |body: &&Body| body.due().is_some_and(|due| due <= cx.now);
        let Some((from, doing)) =
            self.body(npc).filter(is_due).and_then(|body| Some((body.place, body.doing?)))
        else {
            return ActionEnd::Nothing;
        };
        let CurrentAction { action, verdict, price, work, departure, .. } = doing;
        let leader_is_back = self.leader_is_back(from, action, cx);
        let is_out_of_hours = verdict.is_none() && self.is_out_of_hours(npc, from, action, cx);
        let Some(body) = self.bodies.get_mut(&npc) else { return ActionEnd::Nothing };
        let is_staged = verdict.is_none() && !body.driven;
        let departure = departure.filter(|_| is_staged);
        let set_out = departure.map_or(cx.now, |it| it.time);
        let walk = match action {
            Action::Go { place } => cx.map.walk(from, place, &body.detours, set_out, cx.directives),
            _ => None,
        };
        let arrival = walk
            .filter(|_| departure.is_some_and(|it| it.is_hindered))
            .map(|walk| set_out + walk.time);
        if let Some(ends) = arrival.or(leader_is_back).filter(|ends| is_staged && *ends > cx.now) {
            body.doing = Some(CurrentAction { ends, ..doing });
            return ActionEnd::Nothing;
        }
        let obstacle = walk.and_then(|walk| walk.obstacle);
        let outcome = verdict.unwrap_or(match action {
            _ if body.driven => Outcome::Failed(Failure::TimedOut),
            _ if obstacle.is_some() => Outcome::Failed(Failure::Blocked),
            _ if is_out_of_hours => Outcome::Failed(Failure::OutOfHours),
            _ => Outcome::Done,
        });
        let is_scripted = action
            .deed()
            .and_then(|(deed, _)| cx.catalog.deed(deed))
            .is_some_and(|deed| deed.is_scripted);
        if is_scripted && outcome == Outcome::Done && work.is_none() {
            return ActionEnd::Unruled;
        }
        let mut report = Report {
            action,
            outcome,
            handled: None,
            broke: None,
            used: None,
            caused: None,
            paid: None,
            obstacle: obstacle.filter(|_| {
                matches!(outcome, Outcome::Failed(Failure::Blocked | Failure::NoRoute))
            }),
        };
        let end = match (action, outcome) {
            (Action::Go { place }, Outcome::Done) => Some(place),
            // Where a driven walker has got to is for the game to say.
            _ => walk.filter(|_| is_staged).map(|walk| walk.end),
        };
        if let Some(place) = end {
            body.place = place;
            if place.settlement() != self.ground.settlement {
                body.conclude(outcome, cx.now);
                return self.bodies.remove(&npc).map_or(ActionEnd::Nothing, ActionEnd::Left);
            }
        }
        body.doing = None;
        self.ground.set_about(body.place, npc, true);

        let mut effect = ActionEffect {
            npc,
            body,
            ground: &mut self.ground,
            cx,
            report: &mut report,
            price,
            work,
            vouched: verdict.is_some(),
        };
        let done = if effect.report.outcome == Outcome::Done { effect.apply() } else { Ok(()) };

        if let Err(failure) = done {
            report.outcome = Outcome::Failed(failure);
        }
        body.focus = match action.person() {
            Some(who) => {
                let is_met = action.deed().is_none() || self.ground.is_about(body.place, who);
                Some(who.into()).filter(|_| report.outcome == Outcome::Done && is_met)
            }
            None => report.searched_for().map(Subject::from).or_else(|| {
                action
                    .deed()?
                    .1
                    .iter()
                    .find_map(|value| value.subject()?.thing())
                    .map(Subject::from)
            }),
        };
        if let Some(Payment { seller, count, price, .. }) = report.paid {
            self.pay(seller, price * u32::from(count));
        }
        ActionEnd::Ended(report)
    }

    /// Whether `npc` is asleep here. The dormant are taken to keep their shops open.
    pub fn is_sleeping(&self, npc: NpcId, cx: &StageContext<'_>) -> bool {
        let doing = self.body(npc).and_then(|body| body.doing);
        doing.is_some_and(|doing| doing.verdict.is_none() && is_sleep(doing.action, cx))
    }

    /// Whether `action` is a purchase that `buyer` cannot make at `place` just now. A place with opening hours goes
    /// by those. At any other, nothing is sold while its seller is asleep, unless it is free.
    fn is_out_of_hours(
        &self,
        buyer: NpcId,
        place: PlaceId,
        action: Action,
        cx: &StageContext<'_>,
    ) -> bool {
        let Action::Buy { thing, .. } = action else { return false };
        let Some(stock) = self.things_at(place).iter().find(|stock| stock.id == thing) else {
            return false;
        };
        let ThingSpec { kind, owner, .. } = stock.spec;
        let is_served = || {
            cx.catalog.concepts.goods(kind).price == 0
                || owner.is_none_or(|seller| !self.is_sleeping(seller, cx))
        };
        owner != Some(buyer)
            && !cx
                .map
                .is_within_hours(place, cx.now, &cx.catalog.calendar)
                .unwrap_or_else(is_served)
    }

    /// If `action` follows someone who is walking from `place` or asleep there, when they will be seen again. A
    /// follower keeps at it until then.
    fn leader_is_back(
        &self,
        place: PlaceId,
        action: Action,
        cx: &StageContext<'_>,
    ) -> Option<GameTime> {
        let leader = cx.catalog.leader_in(action).filter(|it| !self.ground.is_about(place, *it))?;
        let doing = self.body(leader).filter(|body| body.place == place)?.doing?;
        Some(doing.ends.max(cx.now) + GameTime::minutes(1))
    }

    /// If `action` is a deed that follows someone, who must be here, adds `npc` to their followers.
    fn start_following(
        &mut self,
        npc: NpcId,
        action: Action,
        cx: &StageContext<'_>,
    ) -> Result<(), Failure> {
        let Some(leader) = cx.catalog.leader_in(action) else { return Ok(()) };
        let is_here = self.body(npc).is_some_and(|body| self.ground.is_about(body.place, leader));
        let leader = self
            .bodies
            .get_mut(&leader)
            .filter(|_| is_here && leader != npc)
            .ok_or(Failure::NotThere)?;
        if let Err(position) = leader.followers.binary_search(&npc) {
            leader.followers.insert(position, npc);
        }
        Ok(())
    }
}

fn is_sleep(action: Action, cx: &StageContext<'_>) -> bool {
    action.deed().and_then(|(deed, _)| cx.catalog.deed(deed)).is_some_and(|deed| deed.sleep)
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
struct ActionEffect<'a> {
    npc: NpcId,
    body: &'a mut Body,
    ground: &'a mut Ground,
    cx: &'a StageContext<'a>,
    report: &'a mut Report,
    /// What the seller asks for one, if it is a purchase.
    price: Option<u32>,
    /// What the deed did, if it is a scripted one and so has taken effect already.
    work: Option<WorkDone>,
    /// Whether the game has said that the action was done.
    vouched: bool,
}

impl ActionEffect<'_> {
    /// Changes nothing if it fails.
    fn apply(&mut self) -> Result<(), Failure> {
        let (place, cx) = (self.body.place, self.cx);
        if let Some((deed, _)) = self.report.action.deed() {
            let perform = || work::perform(self.npc, self.body, self.ground, deed, cx);
            let WorkDone { used, broke } = self.work.map_or_else(perform, Ok)?;
            (self.report.used, self.report.broke) = (used, broke);
            return Ok(());
        }
        if self
            .report
            .action
            .person()
            .is_some_and(|who| !self.vouched && !self.ground.is_about(place, who))
        {
            return Err(Failure::NotThere);
        }
        self.report.handled = match self.report.action {
            Action::Take { thing, .. } => self.take(thing)?,
            Action::Steal { thing, event_kind: event, .. } => self.steal(thing, event)?,
            Action::Cause { event_kind: event, to } => {
                self.report.caused = Some(self.deed(event, to, None)?);
                return Ok(());
            }
            Action::Buy { thing, .. } => self.buy(thing)?,
            Action::Equip { thing, .. } => {
                self.body.carried[self.body.position(thing, cx).ok_or(Failure::Lacking)?].seen(cx)
            }
            Action::Put { thing, .. } | Action::Mislay { thing, .. } => {
                let thing = self.body.unstow(thing, cx).ok_or(Failure::Lacking)?;
                let seen = thing.seen(cx);
                self.ground.lay(place, thing, cx);
                seen
            }
            Action::Offer { thing, .. } => self.offer(thing)?,
            _ => return Ok(()),
        };

        Ok(())
    }

    /// `thing`, if it lies here.
    fn find(&mut self, thing: ThingId) -> Result<&mut Thing, Failure> {
        let position =
            self.ground.position(self.body.place, thing, self.cx).ok_or(Failure::NotThere)?;
        Ok(&mut self.ground.spot_mut(self.body.place).things[position])
    }

    /// Picks up `count` from the pile `thing`, as `owner`'s. All of a pile keeps its id, unless it is
    /// stock, whose id stays with the shelf.
    fn pick_up(
        &mut self,
        thing: ThingId,
        count: u16,
        owner: Option<NpcId>,
    ) -> Result<Option<ThingSeen>, Failure> {
        let pile = self.find(thing)?.clone();
        if pile.is_kept_from(self.npc, self.cx) {
            return Err(Failure::Reserved);
        }
        if !self.body.has_room_for(pile.spec.kind, count, self.cx) {
            return Err(Failure::HandsFull);
        }
        self.find(thing)?.spec.count -= count;
        let spec = ThingSpec { owner, count, condition: pile.condition(self.cx), ..pile.spec };
        let taken = if count == pile.spec.count && !pile.spec.on_sale {
            self.ground.spot_mut(self.body.place).things.retain(|other| other.id != thing);
            Thing { spec, as_of: Some(self.cx.now), ..pile }
        } else {
            Thing { levels: pile.levels, ..self.ground.make(spec, self.cx.now) }
        };
        Ok(self.body.stow(taken, self.cx).seen(self.cx))
    }

    fn take(&mut self, thing: ThingId) -> Result<Option<ThingSeen>, Failure> {
        let spec = self.find(thing)?.spec;
        match spec {
            spec if spec.on_sale => Err(Failure::Blocked),
            spec if self.cx.catalog.concepts.goods(spec.kind).bulk => {
                self.pick_up(thing, spec.count, spec.owner)
            }
            spec => self.pick_up(thing, 1, spec.owner),
        }
    }

    fn steal(&mut self, thing: ThingId, event: Concept) -> Result<Option<ThingSeen>, Failure> {
        let ThingSpec { kind, owner, .. } = self.find(thing)?.spec;
        let mut theft = self.deed(event, owner, Some(kind))?;
        theft.thing = Some(thing);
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
        let mut part = Part::new(event, self.cx.now);
        (part.place, part.doer, part.victim, part.object) =
            (Some(self.body.place), Some(self.npc), victim, object);
        let is_banned = !self.vouched && self.cx.directives.forbids(&part, self.cx.catalog);
        if is_banned { Err(Failure::Banned) } else { Ok(part) }
    }

    fn buy(&mut self, thing: ThingId) -> Result<Option<ThingSeen>, Failure> {
        let stock =
            Some(self.find(thing)?.spec).filter(|spec| spec.on_sale).ok_or(Failure::Blocked)?;
        let goods = self.cx.catalog.concepts.goods(stock.kind);
        let seller = stock.owner.filter(|owner| self.cx.roster.is_alive(*owner));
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

    fn offer(&mut self, thing: ThingId) -> Result<Option<ThingSeen>, Failure> {
        let position = self.body.position(thing, self.cx).ok_or(Failure::Lacking)?;
        let carried = &mut self.body.carried[position];
        let spec = ThingSpec {
            owner: Some(self.npc),
            condition: carried.condition(self.cx),
            ..carried.spec
        };
        let (stock, stocked) = work::restock(self.ground, self.body.place, spec, self.cx);
        if stocked == 0 {
            return Err(Failure::Blocked);
        }
        if stock.spec.count == stocked {
            stock.levels.clone_from(&carried.levels);
        }
        carried.spec.count -= stocked;
        Ok(stock.seen(self.cx))
    }
}

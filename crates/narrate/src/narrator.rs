//! English for what a character does, and the names of things.

use townsfolk::{
    AccountId, Action, ClosedBy, Concept, Failure, Holder, Lead, NewsKind, NpcId, Outcome, Payment,
    PlaceId, Property, Reception, Recollection, SettlementId, Source, Stale, Subject, ThingInfo,
    TieKind, Utterance, VarHolder, Voice, World,
};

/// `None` if the handle stands for something that is dead or gone. A failed read from disk stays an error.
pub fn unless_gone<T>(found: Result<T, Stale>) -> Result<Option<T>, Stale> {
    match found {
        Ok(found) => Ok(Some(found)),
        Err(error @ Stale::Paging(_)) => Err(error),
        Err(_) => Ok(None),
    }
}

/// All that `npc` remembers, without the nodes that only list where else to look in their memory.
pub fn memories(world: &World, npc: NpcId) -> Result<Vec<Subject>, Stale> {
    let mut subjects = world.memories(npc)?;
    subjects.retain(|it| !matches!(it.property(), Some(Property::HOLDERS | Property::OBSTRUCTED)));
    Ok(subjects)
}

/// Tells things from one character's side.
#[derive(Clone, Copy, Debug)]
pub struct Narrator<'a> {
    pub(crate) world: &'a World,
    pub(crate) npc: Option<NpcId>,
    home: SettlementId,
}

impl<'a> Narrator<'a> {
    /// A narrator for `npc`, who may be dead.
    pub fn new(world: &'a World, npc: NpcId) -> Result<Self, Stale> {
        let home = if world.is_dead(npc) {
            SettlementId::default()
        } else {
            world.npc(npc)?.home.settlement()
        };
        Ok(Self { world, npc: Some(npc), home })
    }

    /// A narrator who stands in the first settlement, and has no memories to name things by.
    pub fn of_world(world: &'a World) -> Self {
        Self { world, npc: None, home: SettlementId::default() }
    }

    /// What someone does in `action`, such as `walks to the mill`.
    pub fn action(&self, action: Action) -> String {
        match action {
            Action::Go { place } => format!("walks to {}", self.place(place)),
            Action::Search { kind } => format!("looks for {}", self.kind(kind)),
            Action::Seek { who } => format!("looks for {}", self.name(who)),
            Action::Greet { who } => format!("greets {}", self.name(who)),
            Action::Take { kind, .. } => format!("picks up {}", self.kind(kind)),
            Action::Buy { kind, .. } => format!("buys {}", self.kind(kind)),
            Action::Equip { kind, .. } => format!("readies {}", self.kind(kind)),
            Action::Put { kind, .. } => format!("puts down {}", self.kind(kind)),
            Action::Mislay { kind, .. } => {
                format!("leaves {} behind without noticing", self.kind(kind))
            }
            Action::Offer { kind, .. } => format!("puts {} on sale", self.kind(kind)),
            Action::Steal { kind, .. } => format!("steals {}", self.kind(kind)),
            Action::Cause { event_kind: event, to: Some(who) } => {
                format!("starts {} with {}", self.kind(event), self.name(who))
            }
            Action::Cause { event_kind: event, .. } => {
                format!("is at the heart of {}", self.kind(event))
            }
            Action::Perform { .. } | Action::PerformWith { .. } => {
                self.world.describe_deed(action).unwrap_or_else(|| "is busy".to_owned())
            }
            Action::Wait { .. } => "passes the time".to_owned(),
            Action::Ask { who, kind } => format!("asks {} for {}", self.name(who), self.kind(kind)),
            Action::Chat { who, topic } => {
                format!("talks with {} about {}", self.name(who), self.kind(topic))
            }
            Action::PostQuest { kind } => {
                format!("pins up a notice asking for {}", self.kind(kind))
            }
            other => format!("{other:?}"),
        }
    }

    /// Describes an action that failed, where the usual wording would suggest that it succeeded.
    pub fn attempt(&self, action: Action) -> String {
        match action {
            Action::Go { place } => format!("sets out for {}", self.place(place)),
            Action::Take { kind, .. } => format!("goes to pick up {}", self.kind(kind)),
            Action::Buy { kind, .. } => format!("goes to buy {}", self.kind(kind)),
            Action::Ask { who, .. } | Action::Greet { who } | Action::Chat { who, .. } => {
                format!("turns to {}", self.name(who))
            }
            other => self.action(other),
        }
    }

    /// What came of an action, or befell them during it, if that is worth telling.
    pub fn result(&self, item: &NewsKind) -> Option<String> {
        Some(match *item {
            NewsKind::Ended { action, outcome: Outcome::Failed(failure), .. } => {
                self.failure(action, failure)
            }
            NewsKind::Heard { from, lead: Some(lead), .. } => {
                format!("{}: \"{}\"", self.name(from), self.lead(from, lead))
            }
            NewsKind::Learnt { source: Source::Invented, ref said, .. } => {
                format!("decides to say: \"{}\"", self.world.say(said))
            }
            NewsKind::Learnt { ref said, .. } if said.iter().any(|said| said.event.is_some()) => {
                format!("can now tell: \"{}\"", self.world.say(said))
            }
            NewsKind::Told {
                claim, reception: Reception::Adopted | Reception::Overturned, ..
            } => {
                // Who is whose kin is no news to a reader.
                let is_kinship = claim
                    .tie
                    .from
                    .npc()
                    .zip(claim.tie.to.npc())
                    .is_some_and(|(one, other)| self.world.kin(one, other).is_some());
                let is_feeling = [TieKind::LIKES, TieKind::BOND].contains(&claim.tie.kind);
                let teller = claim.teller.filter(|_| is_feeling || !is_kinship)?;
                let (mut said, mut voice) =
                    (Utterance::of_tie(teller, claim.tie), Voice::default());
                voice.listener = self.npc;
                said.voice = Some(voice);
                format!("{}: \"{}\"", self.name(teller), self.world.say(&[said]))
            }
            NewsKind::Paid(Payment { seller, price, usual, .. }) if price != usual => {
                format!("{} asks {price} coins, and not {usual}", self.name(seller))
            }
            NewsKind::FoundOut { liar, .. } | NewsKind::CaughtOut { liar, .. } => {
                format!("so {} was lying", self.name(liar))
            }
            NewsKind::Slain { by, .. } => format!("is killed by {}", self.name(by)),
            NewsKind::Found { thing, .. } => {
                format!("comes upon {}", self.world.entity_name(thing).unwrap_or("something"))
            }
            NewsKind::Snubbed { by, .. } => format!("{} turns away", self.name(by)),
            NewsKind::Received { from: Some(from), kind, .. } => {
                format!("{} hands over {}", self.name(from), self.kind(kind))
            }
            NewsKind::WoreOut { kind, .. } => format!("the {} breaks", self.bare_kind(kind)),
            NewsKind::QuestPosted(quest) => format!("the reward is {} coins", quest.reward),
            NewsKind::QuestClosed { quest, by: ClosedBy::Giver, .. } => {
                format!("the notice for {} can come down", self.kind(quest.wants))
            }
            NewsKind::OrderEnded { ref order, end, .. } => self.order_end(order, end),
            NewsKind::Proposed(ref exchange) if exchange.turn == 0 => self.proposal(exchange),
            NewsKind::Exchanged { ref exchange, end, .. } => self.exchange_end(exchange, end),
            NewsKind::Promised(ref promise) => {
                format!("promises to {} by {}", self.promise(promise), crate::moment(promise.due))
            }
            NewsKind::PromiseEnded { ref promise, end, .. } => self.promise_end(promise, end),
            NewsKind::Changed(ref change) => self.change(change)?,
            NewsKind::Noticed { holder, ref var, ref value, source, .. } => {
                self.learning(source, &self.fact(holder, var, value))
            }
            NewsKind::FoundWay { obstacle, is_there, source, .. } => {
                self.learning(source, &format!("that {}", self.obstacle(obstacle, is_there)))
            }
            _ => return None,
        })
    }

    /// Why `action` failed, to follow the words for the attempt.
    pub(crate) fn failure(&self, action: Action, failure: Failure) -> String {
        let reason = match (failure, action) {
            (Failure::NotThere, _) => match action.person() {
                Some(who) => return format!("{} is not there", self.name(who)),
                None if action.deed().is_some() => "it is not there",
                None => "there is none",
            },
            (Failure::NoRoute, _) => "there is no way there",
            (Failure::Blocked, Action::Go { .. }) => "the way is barred",
            (Failure::TooDear, _) => "cannot pay",
            (Failure::Refused, _) => "is refused",
            (Failure::Lacking, _) => "lacks what that takes",
            (Failure::HandsFull, _) => "can carry no more",
            (Failure::Reserved, _) => "it is spoken for",
            (Failure::OutOfHours, _) => "nothing is sold at this hour",
            (Failure::TooSoon, _) => "has only just asked",
            (Failure::Unmet, _) => "nothing comes of it, as things are not as they seemed",
            _ => "cannot",
        };
        format!("but {reason}")
    }

    fn lead(&self, teller: NpcId, Lead { kind, at, .. }: Lead) -> String {
        match at {
            Holder::Npc(who) if who == teller => format!("I have {} myself.", self.kind(kind)),
            Holder::Npc(who) => format!("{} has {}.", self.name(who), self.kind(kind)),
            Holder::Place(place) => {
                format!("{} at {}.", there_was(self.kind(kind)), self.place(place))
            }
            _ => format!("{} somewhere.", there_was(self.kind(kind))),
        }
    }

    /// A short name for `subject`. A thing or an event has its number too, to tell it from others.
    pub fn subject(&self, subject: Subject) -> Result<String, Stale> {
        Ok(match subject {
            Subject::Concept(concept) => self.bare_kind(concept),
            Subject::Place(place) => self.place(place),
            Subject::Npc(npc) => self.name(npc).to_owned(),
            Subject::Thing(thing) => {
                let kind = self
                    .npc
                    .map(|npc| unless_gone(self.world.believed_kind(npc, thing)))
                    .transpose()?
                    .flatten()
                    .flatten();
                let number = format!("{thing:?}").replace("thing ", "#");
                format!(
                    "{} {number}",
                    kind.map_or_else(|| "thing".to_owned(), |kind| self.bare_kind(kind))
                )
            }
            Subject::Group(group) => self.world.entity_name(group).unwrap_or("a group").to_owned(),
            Subject::Event(event) | Subject::Account(AccountId { event, .. }) => {
                let belief = self
                    .npc
                    .map(|npc| unless_gone(self.world.belief(npc, event)))
                    .transpose()?
                    .flatten()
                    .flatten();
                let kind = belief
                    .and_then(|belief| belief.parts.first().map(|part| self.bare_kind(part.kind)));
                format!("{} #{}", kind.as_deref().unwrap_or("event"), event.0)
            }
            Subject::Property(property) => self.property(None, property),
            other => format!("{other:?}"),
        })
    }

    /// What a `belief` is about, and what that brings to mind.
    pub fn ends(&self, belief: &Recollection) -> Result<[String; 2], Stale> {
        let Some(property) = belief.to.property() else {
            return Ok([self.subject(belief.from)?, self.subject(belief.to)?]);
        };
        let var = self.world.property_value(property);
        let holder = match var.and_then(|(var, _)| VarHolder::under(belief.from, var.of)) {
            Some(settlement @ VarHolder::Settlement(_)) => self.holder(settlement),
            _ => self.subject(belief.from)?,
        };
        Ok([holder, self.property(belief.from.place(), property)])
    }

    /// How something was learnt, such as `told by Tam`.
    pub fn source(&self, source: Source) -> String {
        match source {
            Source::Told(teller) => format!("told by {}", self.name(teller)),
            Source::Authored => "authored".to_owned(),
            Source::Invented => "made up".to_owned(),
            _ => "seen".to_owned(),
        }
    }

    /// A thing, or a pile with its count.
    pub fn pile(&self, thing: &ThingInfo) -> String {
        match thing.count {
            1 => self.kind(thing.kind).to_owned(),
            count => format!("{} x{count}", self.bare_kind(thing.kind)),
        }
    }

    /// A place's name, with its settlement's if that is not home.
    pub fn place(&self, place: PlaceId) -> String {
        match self.world.place(place) {
            Ok(info) if place.settlement() == self.home => info.name.to_owned(),
            Ok(info) => format!("{} of {}", info.name, info.settlement_name),
            Err(_) => "somewhere".to_owned(),
        }
    }

    /// What `npc` is called.
    pub fn name(&self, npc: NpcId) -> &'a str {
        self.world.entity_name(npc).unwrap_or("someone")
    }

    /// What a thing of this `kind` is called.
    pub fn kind(&self, kind: Concept) -> &'a str {
        self.world.concept_name(kind).unwrap_or("something")
    }

    pub(crate) fn bare_kind(&self, kind: Concept) -> String {
        self.world.concept_key(kind).unwrap_or("thing").replace('_', " ")
    }
}

/// The opening of a lead to things that are called `what`.
fn there_was(what: &str) -> String {
    let has_article = what.starts_with("a ") || what.starts_with("an ");
    let is_plural = !has_article && what.ends_with('s') && !what.ends_with("ss");
    format!("There {} {what}", if is_plural { "were" } else { "was" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_lead_agrees_with_its_things() {
        assert_eq!(
            ["berries", "a pair of shears", "glass"].map(super::there_was),
            ["There were berries", "There was a pair of shears", "There was glass"]
        );
    }
}

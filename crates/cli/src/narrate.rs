//! English for what a character does. The nouns, and the names of deeds and methods, are content's.

use townsfolk::{
    AccountId, Action, ClosedBy, Concept, Failure, Holder, Lead, NewsKind, NpcId, Outcome, Payment,
    PlaceId, Reception, Recollection, SettlementId, Source, Stale, Subject, ThingInfo, Utterance,
    World,
};

/// `None` if the handle stands for something that is dead or gone. A failed read from disk stays an error.
pub(crate) fn unless_gone<T>(found: Result<T, Stale>) -> Result<Option<T>, Stale> {
    match found {
        Ok(found) => Ok(Some(found)),
        Err(error @ Stale::Paging(_)) => Err(error),
        Err(_) => Ok(None),
    }
}

/// Tells things from one character's side.
pub(crate) struct Narrator<'a> {
    world: &'a World,
    npc: NpcId,
    home: SettlementId,
}

impl<'a> Narrator<'a> {
    pub(crate) fn new(world: &'a World, npc: NpcId) -> Result<Self, Stale> {
        let home = if world.is_dead(npc) {
            SettlementId::default()
        } else {
            world.npc(npc)?.home.settlement()
        };
        Ok(Self { world, npc, home })
    }

    pub(crate) fn action(&self, action: Action) -> String {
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
            Action::Perform { deed, .. } => {
                self.world.deed_name(deed).unwrap_or("is busy").to_owned()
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
    pub(crate) fn attempt(&self, action: Action) -> String {
        match action {
            Action::Take { kind, .. } => format!("goes to pick up {}", self.kind(kind)),
            Action::Buy { kind, .. } => format!("goes to buy {}", self.kind(kind)),
            Action::Ask { who, .. } | Action::Greet { who } | Action::Chat { who, .. } => {
                format!("turns to {}", self.name(who))
            }
            other => self.action(other),
        }
    }

    /// What came of an action, or befell them during it, if that is worth telling.
    pub(crate) fn result(&self, item: &NewsKind) -> Option<String> {
        Some(match *item {
            NewsKind::Ended { action, outcome: Outcome::Failed(failure), .. } => {
                match (failure, action.person()) {
                    (Failure::NotThere, Some(who)) => format!("{} is not there", self.name(who)),
                    (Failure::NotThere, None) => "but there is none".to_owned(),
                    (Failure::NoRoute, _) => "but there is no way there".to_owned(),
                    (Failure::TooDear, _) => "but cannot pay".to_owned(),
                    (Failure::Refused, _) => "but is refused".to_owned(),
                    (Failure::Lacking, _) => "but lacks what that takes".to_owned(),
                    (Failure::HandsFull, _) => "but can carry no more".to_owned(),
                    _ => "but cannot".to_owned(),
                }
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
                let teller = claim.teller?;
                format!(
                    "{}: \"{}\"",
                    self.name(teller),
                    self.world.say(&[Utterance::of_tie(teller, claim.tie)])
                )
            }
            NewsKind::Paid(Payment { seller, price, usual, .. }) if price != usual => {
                format!("{} asks {price} coins, and not {usual}", self.name(seller))
            }
            NewsKind::FoundOut { liar, .. } | NewsKind::CaughtOut { liar, .. } => {
                format!("so {} was lying", self.name(liar))
            }
            NewsKind::Slain { by, .. } => format!("is killed by {}", self.name(by)),
            NewsKind::Snubbed { by, .. } => format!("{} turns away", self.name(by)),
            NewsKind::Received { from: Some(from), kind, .. } => {
                format!("{} hands over {}", self.name(from), self.kind(kind))
            }
            NewsKind::WoreOut { kind, .. } => format!("the {} breaks", self.bare_kind(kind)),
            NewsKind::QuestPosted(quest) => format!("the reward is {} coins", quest.reward),
            NewsKind::QuestClosed { quest, by: ClosedBy::Giver, .. } => {
                format!("the notice for {} can come down", self.kind(quest.wants))
            }
            _ => return None,
        })
    }

    fn lead(&self, teller: NpcId, Lead { kind, at, .. }: Lead) -> String {
        match at {
            Holder::Npc(who) if who == teller => format!("I have {} myself.", self.kind(kind)),
            Holder::Npc(who) => format!("{} has {}.", self.name(who), self.kind(kind)),
            Holder::Place(place) => {
                format!("There was {} at {}.", self.kind(kind), self.place(place))
            }
            _ => format!("There was {} somewhere.", self.kind(kind)),
        }
    }

    pub(crate) fn subject(&self, subject: Subject) -> Result<String, Stale> {
        Ok(match subject {
            Subject::Concept(concept) => self.bare_kind(concept),
            Subject::Place(place) => self.place(place),
            Subject::Npc(npc) => self.name(npc).to_owned(),
            Subject::Thing(thing) => {
                let kind = unless_gone(self.world.believed_kind(self.npc, thing))?.flatten();
                let number = format!("{thing:?}").replace("thing ", "#");
                format!(
                    "{} {number}",
                    kind.map_or_else(|| "thing".to_owned(), |kind| self.bare_kind(kind))
                )
            }
            Subject::Group(group) => self.world.entity_name(group).unwrap_or("a group").to_owned(),
            Subject::Event(event) | Subject::Account(AccountId { event, .. }) => {
                let belief = unless_gone(self.world.belief(self.npc, event))?.flatten();
                let kind = belief
                    .and_then(|belief| belief.parts.first().map(|part| self.bare_kind(part.kind)));
                format!("{} #{}", kind.as_deref().unwrap_or("event"), event.0)
            }
            other => format!("{other:?}"),
        })
    }

    /// What a `belief` is about, and what that brings to mind.
    pub(crate) fn ends(&self, belief: &Recollection) -> Result<[String; 2], Stale> {
        Ok([self.subject(belief.from)?, self.subject(belief.to)?])
    }

    pub(crate) fn pile(&self, thing: &ThingInfo) -> String {
        match thing.count {
            1 => self.kind(thing.kind).to_owned(),
            count => format!("{} x{count}", self.bare_kind(thing.kind)),
        }
    }

    /// A place's name, with its settlement's if that is not home.
    pub(crate) fn place(&self, place: PlaceId) -> String {
        match self.world.place(place) {
            Ok(info) if place.settlement() == self.home => info.name.to_owned(),
            Ok(info) => format!("{} of {}", info.name, info.settlement_name),
            Err(_) => "somewhere".to_owned(),
        }
    }

    pub(crate) fn name(&self, npc: NpcId) -> &'a str {
        self.world.entity_name(npc).unwrap_or("someone")
    }

    pub(crate) fn kind(&self, kind: Concept) -> &'a str {
        self.world.concept_name(kind).unwrap_or("something")
    }

    fn bare_kind(&self, kind: Concept) -> String {
        self.world.concept_key(kind).unwrap_or("thing").replace('_', " ")
    }
}

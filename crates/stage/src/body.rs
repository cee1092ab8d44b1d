use serde::{Deserialize, Serialize};
use townsfolk_core::{
    Action, Concept, GameTime, NpcId, Obstacle, Outcome, PlaceId, Subject, ThingId, ThingSeen, View,
};

use crate::{StageContext, Thing};

/// The part of a character that is in the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    /// Where they are, or where they set out from.
    pub(crate) place: PlaceId,
    /// The coins in their purse.
    pub coins: u32,
    /// Whether the game carries out their actions, rather than the stage.
    pub(crate) driven: bool,
    /// Whether a player decides what they do. They are then driven, and have no actions.
    pub player: bool,
    /// Whether they are out of play: they do nothing, and neither see nor are seen.
    pub(crate) dormant: bool,
    /// Whether they are at the history level. They too neither see nor are seen, but they take a turn in each stride.
    pub(crate) in_history: bool,
    /// Whether others see an animal, rather than a person.
    pub animal: bool,
    pub(crate) carried: Vec<Thing>,
    /// How many actions they have begun.
    pub(crate) actions: u32,
    pub(crate) doing: Option<CurrentAction>,
    /// What they have just been looking for, and so will not overlook.
    pub(crate) focus: Option<Subject>,
    /// The obstacles that their walk keeps clear of, because they believe in them.
    pub(crate) detours: Vec<Obstacle>,
    /// Those who have set out to follow them. Some may have stopped since.
    pub followers: Vec<NpcId>,
}

/// An action under way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CurrentAction {
    /// What is being done.
    pub action: Action,
    /// Tells it from the same body's other actions.
    pub serial: u32,
    /// When it ends if the stage carries it out.
    pub ends: GameTime,
    /// How it has ended, if the game has said so or it could not begin.
    pub verdict: Option<Outcome>,
    /// When to stop waiting for the game, if the body is driven.
    pub(crate) deadline: Option<GameTime>,
    /// For a purchase, what the seller asks of this buyer for one.
    pub(crate) price: Option<u32>,
    /// For a scripted deed that has been ruled on and has taken effect, what it did to the doer's things.
    pub(crate) work: Option<WorkDone>,
    /// For a walk, how it began.
    pub(crate) departure: Option<Departure>,
}

/// The start of a walk.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Departure {
    pub(crate) time: GameTime,
    /// Whether it was timed to end at an obstacle, and so goes on if that has been cleared.
    pub(crate) is_hindered: bool,
}

/// What a deed did to the things that its doer carried.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WorkDone {
    /// The kind of the first thing that it used up.
    pub(crate) used: Option<Concept>,
    /// The tool that it wore out.
    pub(crate) broke: Option<ThingSeen>,
}

impl Body {
    /// The most things or piles that a body can carry.
    pub const MOST_CARRIED: usize = View::MOST_CARRIED;

    /// An idle, empty-handed body.
    pub fn new(place: PlaceId, coins: u32) -> Self {
        Self {
            place,
            coins,
            driven: false,
            player: false,
            dormant: false,
            in_history: false,
            animal: false,
            carried: Vec::new(),
            actions: 0,
            doing: None,
            focus: None,
            detours: Vec::new(),
            followers: Vec::new(),
        }
    }

    /// Where they are, or where they set out from.
    pub fn place(&self) -> PlaceId {
        self.place
    }

    /// Whether they are out of play.
    pub fn is_dormant(&self) -> bool {
        self.dormant
    }

    /// Whether they are at the history level.
    pub fn is_in_history(&self) -> bool {
        self.in_history
    }

    /// What they carry, which may include things that have rotted away.
    pub fn carried(&self) -> &[Thing] {
        &self.carried
    }

    /// The obstacles that their walk keeps clear of.
    pub fn detours(&self) -> &[Obstacle] {
        &self.detours
    }

    /// The action under way.
    pub fn doing(&self) -> Option<CurrentAction> {
        self.doing
    }

    /// Whether the game carries out their actions, rather than the stage.
    pub fn is_driven(&self) -> bool {
        self.driven
    }

    /// Hands them to the game, or back. The game's time to answer starts afresh.
    pub fn set_driven(&mut self, driven: bool, cx: &StageContext<'_>) {
        self.driven = driven;
        if let Some(doing) = &mut self.doing {
            doing.deadline =
                cx.directives.patience.map(|patience| doing.ends.max(cx.now) + patience);
        }
    }

    /// When the action under way needs finishing. `None` if idle, or waiting for the game for ever.
    pub fn due(&self) -> Option<GameTime> {
        let doing = self.doing?;
        if self.driven && doing.verdict.is_none() { doing.deadline } else { Some(doing.ends) }
    }

    /// Takes the game's word for how the action under way ended.
    pub fn conclude(&mut self, outcome: Outcome, now: GameTime) {
        if let Some(doing) = &mut self.doing {
            *doing = CurrentAction { ends: now, verdict: Some(outcome), ..*doing };
        }
    }

    /// Has the purchase under way cost `price` for each, in place of the usual.
    pub fn quote(&mut self, price: u32) {
        if let Some(doing) = &mut self.doing {
            doing.price = Some(price);
        }
    }

    /// Whether `count` more of `kind` can be carried.
    pub fn has_room_for(&self, kind: Concept, count: u16, cx: &StageContext<'_>) -> bool {
        match self.pile_of(kind, cx) {
            Some(pile) => self.carried[pile].spec.count.checked_add(count).is_some(),
            None => {
                self.carried.iter().filter(|thing| thing.exists(cx)).count() < Self::MOST_CARRIED
            }
        }
    }

    /// Adds `thing` to what is carried, and returns the thing or the pile that it now is.
    pub(crate) fn stow(&mut self, mut thing: Thing, cx: &StageContext<'_>) -> &Thing {
        self.carried.retain(|thing| thing.exists(cx));
        thing.spec.on_sale = false;
        match self.pile_of(thing.spec.kind, cx) {
            Some(position) => {
                self.carried[position].pile_on(thing.spec.count, thing.condition(cx), cx);
                &self.carried[position]
            }
            None => {
                self.carried.push(thing);
                &self.carried[self.carried.len() - 1]
            }
        }
    }

    pub(crate) fn position(&self, id: ThingId, cx: &StageContext<'_>) -> Option<usize> {
        self.carried.iter().position(|thing| thing.id == id && thing.exists(cx))
    }

    pub(crate) fn unstow(&mut self, id: ThingId, cx: &StageContext<'_>) -> Option<Thing> {
        Some(self.carried.remove(self.position(id, cx)?))
    }

    fn pile_of(&self, kind: Concept, cx: &StageContext<'_>) -> Option<usize> {
        let pile =
            self.carried.iter().position(|thing| thing.spec.kind == kind && thing.exists(cx));
        pile.filter(|_| cx.catalog.concepts.goods(kind).bulk)
    }
}

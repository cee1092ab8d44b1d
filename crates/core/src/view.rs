use serde::{Deserialize, Serialize};

use crate::{
    Action, Concept, Failure, NpcId, Obstacle, Outcome, PlaceId, Property, Report, Subject, ThingId,
};

/// All that a character can sense at one moment. A mind gets this, and never the stage.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Where they stand, or where they set out from.
    pub here: PlaceSeen,
    /// What their body is in the middle of.
    pub doing: Option<Action>,
    /// Whether a player decides for them.
    pub is_player: bool,
    /// The coins in their purse.
    pub coins: u32,
    /// What they carry, in the order in which they came by it.
    pub carried: Vec<ThingSeen>,
    /// Those of the things that they carry that the game has reserved for someone.
    pub reserved: Vec<ThingId>,
    /// The things that they noticed here, which may not be all there are.
    pub things: Vec<ThingSeen>,
    /// Those of the things that were left by an event.
    pub traces: Vec<ThingId>,
    /// The people that they noticed here, which may not be all there are.
    pub people: Vec<NpcId>,
    /// The animals that they noticed here.
    pub animals: Vec<NpcId>,
    /// The things of their own that those in view are carrying, each with its carrier.
    pub recognised: Vec<(NpcId, ThingSeen)>,
    /// Places one route away, unless the route is cut or the place is destroyed.
    pub exits: Vec<PlaceId>,
    /// Whether they are up and about, and so see what is around them.
    pub is_about: bool,
    /// What stands in the way on each route from here, if they are up and about.
    pub obstacles: Vec<Obstacle>,
    /// Each variable that they can make out and that is not at its default, with the subject that has it.
    pub properties: Vec<(Subject, Property)>,
}

impl View {
    /// The most things or piles that a body can carry.
    pub const MOST_CARRIED: usize = 16;

    /// The most things that a search turns up. If it finds fewer, there are no others.
    pub const SOUGHT: usize = 8;

    /// Whether they have set out, and have yet to arrive.
    pub fn is_on_the_way(&self) -> bool {
        matches!(self.doing, Some(Action::Go { .. }))
    }

    /// The people and the animals in view.
    pub fn creatures(&self) -> impl Iterator<Item = NpcId> + Clone {
        self.people.iter().chain(&self.animals).copied()
    }

    /// Whether they can make out the variables of `holder` that are known on sight.
    pub fn shows(&self, holder: Subject) -> bool {
        match holder {
            Subject::Npc(who) => self.creatures().any(|seen| seen == who),
            Subject::Thing(id) => self.carried.iter().chain(&self.things).any(|seen| seen.id == id),
            Subject::Place(place) => self.is_about && place == self.here.id,
            _ => false,
        }
    }

    /// Removes from the view whatever `report` says is not here. Where the game and the stage disagree, the game is
    /// believed.
    pub fn agree_with(&mut self, report: &Report) {
        if report.outcome == Outcome::Failed(Failure::NotThere) {
            // Comparing whole options would let the optimiser branch on the bytes of a `None`, which valgrind reports.
            if let Some((thing, _)) = report.action.thing() {
                self.things.retain(|seen| seen.id != thing);
            }
            if let Some(person) = report.action.person() {
                self.people.retain(|who| *who != person);
            }
        }
    }
}

/// A place, as it appears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlaceSeen {
    /// Which place.
    pub id: PlaceId,
    /// What kind of place.
    pub kind: Concept,
}

/// A thing, as it appears.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThingSeen {
    /// Which thing.
    pub id: ThingId,
    /// How many are in the pile.
    pub count: u16,
    /// What may stay in the memory.
    pub looks: Looks,
}

/// What a memory keeps of a thing's appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Looks {
    /// What it is.
    pub kind: Concept,
    /// Whose it is.
    pub owner: Option<NpcId>,
    /// Per cent of its life left.
    pub condition: u8,
    /// Whether it is on sale.
    pub on_sale: bool,
}

use serde::{Deserialize, Serialize};
use townsfolk_affect::IdealLevels;
use townsfolk_core::{Catalog, Known};
use townsfolk_planner::{Call, Condition, Term};

use super::vocabulary::words;
use super::{TaskValue, ValueType, Words};

/// The parameters, conditions and effects of a deed. A mind plans on these by what it believes, and the world rules
/// on them by the truth.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeedScript {
    /// The type of each parameter.
    pub takes: Vec<ValueType>,
    /// All must hold when it begins, and again when it ends.
    pub when: Vec<Condition<Words>>,
    /// One of these happens when it ends. Their chances add up to 1.
    pub outcomes: Vec<DeedOutcome>,
    /// The emotions, traits and needs that it suits best. The worse it suits, the more it seems to cost.
    pub state: IdealLevels,
}

/// One way in which a deed can turn out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeedOutcome {
    /// How likely it is, 0 to 1.
    pub chance: f32,
    /// What happens, in order.
    pub effects: Vec<Call<DeedEffect, Words>>,
}

words! {
    /// Something that a deed does to the world.
    DeedEffect {
        /// This person's tie of this kind to the doer moves by this much.
        Nudge = "nudge"(Person, Tie, Number);
        /// The first person's tie of this kind to the second moves by this much.
        NudgeBetween = "nudge"(Person, Tie, Person, Number);
        /// This person feels this much of this emotion.
        Stir = "stir"(Person, Emotion, Number);
        /// The deed is an event of this kind.
        Cause = "cause"(Kind);
        /// The deed is an event of this kind, done to this person.
        CauseTo = "cause"(Kind, Person);
        /// The doer pays this person so many coins.
        Pay = "pay"(Person, Number);
        /// The first person pays the second so many coins.
        PayBetween = "pay"(Person, Person, Number);
        /// The doer makes a present of this carried thing to this person.
        Give = "give"(Thing, Person);
        /// The doer comes to carry this thing, which is here or carried by someone here.
        Take = "take"(Thing);
        /// The doer tells this person their latest news of this kind of event, or where things of this kind are.
        Tell = "tell"(Person, Kind);
        /// This place is unlocked.
        Open = "open"(Place);
        /// This place is locked.
        Close = "close"(Place);
        /// This place is destroyed.
        Destroy = "destroy"(Place);
        /// This place is no longer destroyed.
        RestorePlace = "restore"(Place);
        /// The route between these places is cut.
        Cut = "cut"(Place, Place);
        /// The route between these places is no longer cut.
        RestoreRoute = "restore"(Place, Place);
        /// A place of this kind and with this name is built, this far from the doer.
        Build = "build"(Kind, Text, Time) -> (Place);
        /// This place gets this name.
        Rename = "rename"(Place, Text);
        /// This person now lives at this place.
        SetHome = "set_home"(Person, Place);
        /// This person now works at this place.
        SetWork = "set_work"(Person, Place);
        /// This person now lives as this archetype does.
        SetArchetype = "set_archetype"(Person, Archetype);
        /// So many coins leave the doer's purse, and go to no one.
        Spend = "spend"(Number);
        /// The doer tells this person what they would tell anyone of this event.
        TellOfEvent = "tell"(Person, Event);
        /// The doer tells the first person where they last saw the second.
        TellOfPerson = "tell"(Person, Person);
        /// The doer tells this person of this event, and of who was where at the time.
        Testify = "testify"(Person, Event);
        /// The doer tells this person of this event even if it is a secret, and this person keeps it as one.
        Confide = "confide"(Person, Event);
        /// The doer tells this person of this event even if it is a secret, and stops keeping it.
        Reveal = "reveal"(Person, Event);
        /// The doer keeps this event secret from now on.
        Hush = "hush"(Event);
        /// The doer starts to say that this person brought this event about.
        Frame = "frame"(Person, Event);
        /// The doer takes back what they have said of this event.
        Retract = "retract"(Event);
        /// The doer goes to this place at once, and stays there for this long.
        Commit = "commit"(Place, Time);
        /// The doer is at this place when it is next this time of day, and stays for this long.
        CommitAt = "commit"(Place, Clock, Time);
    } also {
        /// A variable gets a level. The arguments are the variable, its holder and the level.
        Set,
        /// A number variable rises by an amount, within its range. The arguments are as for `Set`.
        Add,
        /// An exchange leads to another, which the doer proposes. The arguments are that exchange and its own.
        Propose,
        /// The doer promises to propose an exchange. The arguments are as for `Propose`, and then how soon.
        Promise,
    }
}

impl DeedScript {
    /// Whether any of its effects can read or change its doer's memory. Of variables, only one that is known on sight is remembered.
    pub fn uses_memory(&self, catalog: &Catalog) -> bool {
        use DeedEffect::{Add, Nudge, NudgeBetween, Pay, PayBetween, Set, Spend};
        let mut effects = self.outcomes.iter().flat_map(|outcome| &outcome.effects);
        effects.any(|effect| match (effect.word, effect.args.first()) {
            (Set | Add, Some(Term::Constant(TaskValue::Var(var)))) => {
                catalog.var(*var).is_some_and(|def| def.known == Known::OnSight)
            }
            (word, _) => !matches!(word, Pay | PayBetween | Spend | Nudge | NudgeBetween),
        })
    }

    /// The most effects that one outcome can have, which bounds the cost of a ruling.
    pub const EFFECTS: usize = 16;

    /// The outcome for a `draw` from 0 up to 1.
    pub fn outcome(&self, mut draw: f32) -> Option<&DeedOutcome> {
        let is_drawn = |outcome: &&DeedOutcome| {
            draw -= outcome.chance;
            draw < 0.0
        };
        self.outcomes.iter().find(is_drawn).or(self.outcomes.last())
    }
}

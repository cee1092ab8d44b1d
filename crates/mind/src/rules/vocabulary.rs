//! The words that content writes tasks in. `docs/content.md` lists them for designers.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, DeedId, GameTime, GroupId, NpcId, PlaceId, ThingId};
use townsfolk_planner::{TaskId, Vocabulary};
use townsfolk_social::TieKind;

/// The planner's [`Vocabulary`] for a mind.
#[derive(Clone, Debug, PartialEq)]
pub struct Words;

impl Vocabulary for Words {
    type Value = TaskValue;
    type Test = Test;
    type Query = Query;
    type Action = Verb;
    type Aim = Aim;
}

/// A task with its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The task.
    pub task: TaskId,
    /// Its arguments.
    pub args: Vec<TaskValue>,
}

/// What a task's variable can hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TaskValue {
    /// A concept.
    Kind(Concept),
    /// A thing, and what it is.
    Thing(ThingId, Concept),
    /// A character.
    Person(NpcId),
    /// A place.
    Place(PlaceId),
    /// The place where the character lives.
    Home,
    /// The place where the character works.
    Work,
    /// A deed.
    Deed(DeedId),
    /// A kind of tie.
    Tie(TieKind),
    /// A number.
    Number(f32),
    /// A span of time.
    Time(GameTime),
    /// A group.
    Group(GroupId),
}

/// The type of a [`TaskValue`], by which content is checked when it loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the variant of `TaskValue` with its name")]
pub enum ValueType {
    Kind,
    Thing,
    Person,
    Place,
    Deed,
    Tie,
    Number,
    Time,
    Group,
}

/// How a word is written.
#[derive(Clone, Copy, Debug)]
pub struct Signature<W> {
    /// The word.
    pub word: W,
    /// Its spelling.
    pub name: &'static str,
    /// The types of its arguments.
    pub takes: &'static [ValueType],
    /// The types of what each of its answers binds.
    pub gives: &'static [ValueType],
}

/// Declares a set of words together with their signatures, so that the two cannot drift apart.
macro_rules! words {
    ($(#[$doc:meta])* $set:ident { $($(#[$word_doc:meta])* $word:ident = $name:literal($($takes:ident),*) $(-> ($($gives:ident),*))?;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $set {
            $($(#[$word_doc])* $word,)*
        }

        impl $set {
            /// Every word of this set.
            pub const ALL: &[Signature<Self>] = &[$(Signature {
                word: Self::$word,
                name: $name,
                takes: &[$(ValueType::$takes),*],
                gives: &[$($(ValueType::$gives),*)?],
            },)*];
        }
    };
}

words! {
    /// A yes-or-no question that a mind can put to itself.
    Test {
        /// They carry a thing of this kind.
        Holds = "holds"(Kind);
        /// This thing is in their hand, ready for use.
        InHand = "in_hand"(Thing);
        /// They are at this place.
        At = "at"(Place);
        /// They are at a place of this kind.
        AtA = "at_a"(Kind);
        /// They are not in their own settlement.
        Abroad = "abroad"();
        /// They see this person.
        Sees = "sees"(Person);
        /// This person is a friend.
        Likes = "likes"(Person);
        /// This person is an enemy.
        Dislikes = "dislikes"(Person);
        /// They would sooner believe this person than not.
        Trusts = "trusts"(Person);
        /// They have a tie of this kind to this person, their own or inherited, of 0.25 or more.
        Tied = "tied"(Person, Tie);
        /// They believe that this thing is theirs.
        Owns = "owns"(Thing);
        /// As it comes back to them, this thing is at this place.
        ThinksAt = "thinks_at"(Thing, Place);
        /// They remember owning one of this kind, and have found it gone from where they left it.
        HasLost = "has_lost"(Kind);
        /// They believe that this thing is on sale.
        OnSale = "on_sale"(Thing);
        /// They believe that it is not on sale, and is theirs, no one's, or a close friend's.
        MayTake = "may_take"(Thing);
        /// They believe that it is on sale, and that they can pay for it.
        CanBuy = "can_buy"(Thing);
        /// They have at least this many coins.
        HasCoins = "has_coins"(Number);
        /// They see at least this many of this kind on sale.
        Stocked = "stocked"(Kind, Number);
        /// They have looked over this place for this kind, since the goal began or they last got something.
        Searched = "searched"(Place, Kind);
        /// They have asked this person for this kind, in that same time.
        Asked = "asked"(Person, Kind);
        /// They have a quest open for this kind.
        Wants = "wants"(Kind);
        /// The routine has moved on.
        TimeUp = "time_up"();
        /// True with this probability.
        Chance = "chance"(Number);
    }
}

words! {
    /// A question with any number of answers, which a method picks among.
    Query {
        /// The things of this kind that they carry.
        Carried = "carried"(Kind) -> (Thing);
        /// The things of this kind that they see, best first.
        InView = "in_view"(Kind) -> (Thing);
        /// The things of this kind that they remember in this settlement, and where, best first.
        Remembered = "remembered"(Kind) -> (Thing, Place);
        /// Those whom they believe to carry a thing of this kind.
        Carriers = "carriers"(Kind) -> (Person);
        /// The places of this kind in this settlement, or where it has been seen, best first.
        Places = "places"(Kind) -> (Place);
        /// The same places in a random order that leans to the best.
        AnyPlace = "any_place"(Kind) -> (Place);
        /// The same for the wider kind that this one belongs to.
        KinPlaces = "kin_places"(Kind) -> (Place);
        /// Their friends, best first.
        Friends = "friends"() -> (Person);
        /// Their enemies, worst first.
        Enemies = "enemies"() -> (Person);
        /// Those to whom they are `tied` in this way, strongest first.
        Ties = "ties"(Tie) -> (Person);
        /// Everyone in view, those whom they feel most strongly about first.
        InSight = "in_sight"() -> (Person);
        /// Those whom they believe to have lately brought about an event of this kind, surest first.
        Suspects = "suspects"(Kind) -> (Person);
        /// Those in view whom they do not dislike, in a random order.
        Company = "company"() -> (Person);
        /// Where in this settlement this person is to be found, likeliest first.
        Haunts = "haunts"(Person) -> (Place);
        /// The places one route away in this settlement, least familiar first.
        Exits = "exits"() -> (Place);
        /// The places one road away in other settlements, in a random order.
        Roads = "roads"() -> (Place);
    }
}

words! {
    /// A step that becomes an [`Action`](townsfolk_core::Action).
    Verb {
        /// Walk to a place, unless already there.
        Go = "go"(Place);
        /// Look here for things of a kind.
        Search = "search"(Kind);
        /// Look here for a person. Fails if they are not here.
        Seek = "seek"(Person);
        /// Pick a thing up.
        Take = "take"(Thing);
        /// Buy from some stock.
        Buy = "buy"(Thing);
        /// Take a carried thing in hand, unless it is already.
        Equip = "equip"(Thing);
        /// Put a carried thing down.
        Put = "put"(Thing);
        /// Leave a carried thing behind without noticing.
        Mislay = "mislay"(Thing);
        /// Put a carried thing on sale.
        Offer = "offer"(Thing);
        /// Do a deed.
        Perform = "perform"(Deed);
        /// Do nothing for this long, or until the routine moves on.
        Wait = "wait"(Time);
        /// Ask a person for a thing of a kind.
        Ask = "ask"(Person, Kind);
        /// Greet a person in passing.
        Greet = "greet"(Person);
        /// Talk with a person about a kind.
        Chat = "chat"(Person, Kind);
        /// Post a quest for a thing of a kind.
        PostQuest = "post_quest"(Kind);
        /// Make off with a thing, which is an event of a kind.
        Steal = "steal"(Thing, Kind);
        /// Bring about an event of a kind.
        Cause = "cause"(Kind);
        /// Bring about an event of a kind, to a person who is here.
        Confront = "confront"(Person, Kind);
        /// Make up a story that a person did their latest secret deed, to tell from now on.
        Blame = "blame"(Person);
        /// Put it about for ten days that one person cannot abide another.
        Slander = "slander"(Person, Person);
        /// Take back their latest lie about an event.
        Confess = "confess"();
        /// Fail the whole task, trying no other method.
        GiveUp = "give_up"();
    }
}

words! {
    /// A step that is reached by searching for the cheapest actions.
    Aim {
        /// Come to hold a thing of a kind.
        Have = "plan_to_have"(Kind);
        /// Get what a deed needs, and do it at a place.
        Do = "plan_to_do"(Deed, Place);
    }
}

//! The words that content writes tasks in. `docs/content.md` and `docs/conditions.md` list them for designers.

use serde::{Deserialize, Serialize};
use townsfolk_affect::{EmotionId, NeedId, TraitId};
use townsfolk_core::{
    Concept, DeedId, EventId, GameTime, GroupId, NpcId, PlaceId, Subject, ThingId, Value, VarId,
};
use townsfolk_planner::{TaskId, Vocabulary};
use townsfolk_social::TieKind;

use super::{ArchetypeId, Comparison};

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

/// A `W` with its arguments as they are written.
pub type TaskCall<W> = townsfolk_planner::Call<W, Words>;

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
    /// An archetype.
    Archetype(ArchetypeId),
    /// One of the game's variables.
    Var(VarId),
    /// A basic emotion.
    Emotion(EmotionId),
    /// A trait.
    Trait(TraitId),
    /// A need.
    Need(NeedId),
    /// One of the rules' [`texts`](super::MindRules::texts).
    Text(u16),
    /// The character themselves.
    Me,
    /// The place where the character is.
    Here,
    /// One of the rules' [`constants`](super::MindRules::constants), or the copy of it in the character's settlement.
    Constant(u16),
    /// An event that they have heard of.
    Event(EventId),
}

impl TaskValue {
    /// An argument that a game has given. If it is a thing, it is of this `kind`.
    pub fn of(value: Value, kind: Concept) -> Option<Self> {
        Some(match value {
            Value::Kind(kind) => Self::Kind(kind),
            Value::Thing(thing) => Self::Thing(thing, kind),
            Value::Person(npc) => Self::Person(npc),
            Value::Place(place) => Self::Place(place),
            Value::Deed(deed) => Self::Deed(deed),
            Value::Number(number) => Self::Number(number),
            Value::Time(time) => Self::Time(time),
            Value::Group(group) => Self::Group(group),
            Value::Event(event) => Self::Event(event),
            _ => return None,
        })
    }

    /// The person, place, thing, kind, group or event, if it is one of those.
    pub fn subject(self) -> Option<Subject> {
        self.argument()?.subject()
    }

    /// The value as a game is given it, if it is one that a deed can take.
    pub fn argument(self) -> Option<Value> {
        Some(match self {
            Self::Kind(kind) => kind.into(),
            Self::Thing(thing, _) => thing.into(),
            Self::Person(npc) => npc.into(),
            Self::Place(place) => place.into(),
            Self::Deed(deed) => deed.into(),
            Self::Number(number) => number.into(),
            Self::Time(time) => time.into(),
            Self::Group(group) => group.into(),
            Self::Event(event) => event.into(),
            _ => return None,
        })
    }
}

/// The type of a [`TaskValue`], by which content is checked when it loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    Archetype,
    Emotion,
    Trait,
    Need,
    Text,
    /// A time of day, which is held as a `TaskValue::Time`.
    Clock,
    Event,
}

impl ValueType {
    /// What content calls it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Kind => "kind",
            Self::Thing => "thing",
            Self::Person => "person",
            Self::Place => "place",
            Self::Deed => "deed",
            Self::Tie => "tie",
            Self::Number => "number",
            Self::Time => "time",
            Self::Group => "group",
            Self::Archetype => "archetype",
            Self::Emotion => "emotion",
            Self::Trait => "trait",
            Self::Need => "need",
            Self::Text => "text",
            Self::Clock => "time of day",
            Self::Event => "event",
        }
    }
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
///
/// Two words can have one name if their arguments differ. The words after `also` have forms of their own.
macro_rules! words {
    ($(#[$doc:meta])* $set:ident { $($(#[$word_doc:meta])* $word:ident = $name:literal($($takes:ident),*) $(-> ($($gives:ident),*))?;)*
    } $(also { $($other:tt)* })?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $set {
            $($(#[$word_doc])* $word,)*
            $($($other)*)?
        }

        impl $set {
            /// Every word of this set.
            pub const ALL: &[super::Signature<Self>] = &[$(super::Signature {
                word: Self::$word,
                name: $name,
                takes: &[$(super::ValueType::$takes),*],
                gives: &[$($(super::ValueType::$gives),*)?],
            },)*];
        }
    };
}

pub(super) use words;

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
        /// They have greeted this person in the last ten hours.
        Greeted = "greeted"(Person);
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
        /// They carry this very thing.
        HoldsThing = "holds"(Thing);
        /// They see this thing lying here.
        SeesThing = "sees"(Thing);
        /// They take this thing to be of this kind.
        IsA = "is_a"(Thing, Kind);
        /// This emotion is at least 0.25 of their mood.
        Feels = "feels"(Emotion);
        /// The time of day is from the first of these up to the second.
        Between = "between"(Clock, Clock);
        /// They see no other person.
        Alone = "alone"();
        /// They see this person, and no other.
        AloneWith = "alone_with"(Person);
        /// They believe that an event of this kind has happened.
        KnowsOf = "knows_of"(Kind);
        /// They believe that one has happened within this long.
        KnowsOfLately = "knows_of"(Kind, Time);
        /// They believe that this person has brought about an event of this kind.
        Blames = "blames"(Person, Kind);
        /// They believe that this person is dead.
        BelievesDead = "believes_dead"(Person);
        /// They believe that this person is in this group.
        MemberOf = "member_of"(Person, Group);
        /// They believe that this place is closed or destroyed.
        Closed = "closed"(Place);
        /// They do not, and it is within any opening hours that the place has.
        Open = "open"(Place);
        /// They know of a way to this place.
        CanReach = "can_reach"(Place);
        /// They are one route from this place.
        NextTo = "next_to"(Place);
        /// They believe that this very event happened.
        KnowsOfEvent = "knows_of"(Event);
        /// They take this event to be of this kind.
        IsEventOfKind = "is_a"(Event, Kind);
        /// They believe that this person brought this event about.
        BlamesFor = "blames"(Person, Event);
        /// They believe that this event was done to this person.
        VictimOf = "victim_of"(Person, Event);
        /// They saw for themselves who brought this event about.
        Witnessed = "witnessed"(Event);
        /// They keep this event to themselves, as a secret or out of loyalty.
        KeepsSecret = "keeps_secret"(Event);
        /// They know of something that this person would want hidden.
        KnowsSecretOf = "knows_secret_of"(Person);
        /// They have made this person a promise that is still open.
        Owes = "owes"(Person);
        /// This person has made them a promise that is still open.
        OwedBy = "owed_by"(Person);
        /// They saw this event, or found what it left, even if they do not know who brought it about.
        Saw = "saw"(Event);
        /// They believe that this event's victim struck the first blow.
        SelfDefence = "self_defence"(Event);
    } also {
        /// Two measures compare in some way, as in `wounds($who) > 0`.
        Compare(Comparison),
        /// Two values are the same person, place, thing, kind or group, as in `$who == tam`.
        Same,
        /// They remember proposing an exchange, as in `proposed(borrow, $who, 2d)`. The arguments after the exchange are
        /// what it must have involved, and perhaps how lately.
        Proposed,
        /// They remember being party to an exchange that was accepted. The arguments are as for `Proposed`.
        Agreed,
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
        /// The same as `suspects`, for an event within this long.
        SuspectsSince = "suspects"(Kind, Time) -> (Person);
        /// Those whom they believe to be in this group, best liked first.
        Members = "members"(Group) -> (Person);
        /// The things of this kind that they remember in this settlement, and where, most familiar first.
        Familiar = "familiar"(Kind) -> (Thing, Place);
        /// The places of this kind in this settlement, most familiar first.
        FamiliarPlaces = "familiar_places"(Kind) -> (Place);
        /// Everyone whom they know by sight and do not take for dead, most familiar first.
        FamiliarPeople = "familiar_people"() -> (Person);
        /// The place where they believe that this thing lies.
        Whereabouts = "whereabouts"(Thing) -> (Place);
        /// The place where they are.
        Here = "here"() -> (Place);
        /// The events of this kind that they believe in, latest first.
        Events = "events"(Kind) -> (Event);
        /// The same, for events within this long.
        EventsSince = "events"(Kind, Time) -> (Event);
        /// What they know of that this person would want hidden, latest first.
        SecretsOf = "secrets_of"(Person) -> (Event);
        /// Whom they believe to have brought this event about.
        Doer = "doer"(Event) -> (Person);
        /// Whom they believe this event to have been done to.
        Victim = "victim"(Event) -> (Person);
        /// Where they believe that this event happened.
        Scene = "scene"(Event) -> (Place);
        /// Those whom they have any reason to suspect of this event, likeliest first.
        SuspectsOf = "suspects"(Event) -> (Person);
        /// Those on whose word their accounts of this event rest: the first teller of each.
        Sources = "sources"(Event) -> (Person);
        /// Where they last saw this person, or were told that this person was.
        LastSeen = "last_seen"(Person) -> (Place);
    } also {
        /// The arguments of each exchange of some kind that they have promised, oldest first.
        Promised,
        /// The same for those that they have been promised, with the promiser in their own place.
        Owed,
        /// The arguments of each exchange of some kind that they remember proposing, latest first.
        Proposed,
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
        /// Do a deed. Its own arguments follow.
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
    } also {
        /// Make a test give an answer, as in `plan_to(not locked(chest))`. The arguments are the test's.
        Reach(Test, bool),
        /// Meet a deed's conditions and do it, as in `plan_to(heal($who))`. The deed's own arguments follow it.
        Perform,
    }
}

//! The one form in which content compares variables, feelings, ties, coins and the time.

use serde::{Deserialize, Serialize};

use super::TaskValue;
use super::vocabulary::words;

/// Two measures and how they must compare. Its arguments are those of `left`, and then those of `right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they read in order")]
pub struct Comparison {
    pub left: Measure,
    pub relation: Relation,
    pub right: Measure,
}

/// How one measure stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`ALL` has the sign for each")]
pub enum Relation {
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Under,
    Over,
}

words! {
    /// A question whose answer is a number.
    Measure {
        /// How much of this emotion is in their mood, 0 to 1.
        Mood = "mood"(Emotion);
        /// How pressing this need is, 0 to 1.
        Need = "need"(Need);
        /// Their level of this trait, 0 to 1.
        Trait = "trait"(Trait);
        /// The coins in their purse.
        Coins = "coins"();
        /// How many of this kind they carry.
        Count = "count"(Kind);
        /// How well they think of this person, -1 to 1.
        Regard = "regard"(Person);
        /// How much they have learnt to fear this person, 0 to 1.
        DreadOfPerson = "dread"(Person);
        /// How much they have learnt to fear this place, 0 to 1.
        DreadOfPlace = "dread"(Place);
        /// The weight of their own tie to this person, -1 to 1.
        Tie = "tie"(Person, Tie);
        /// The weight that they believe the first person's tie to the second has, or 0 if they know of none.
        BelievedTie = "tie"(Person, Tie, Person);
        /// The time of day, in minutes since midnight.
        Clock = "clock"();
        /// The position of today in the week.
        Weekday = "weekday"();
        /// The position of this season in the year.
        Season = "season"();
        /// The day, counted from 1 since the world began.
        Day = "day"();
        /// The year, counted from 1.
        Year = "year"();
        /// How strongly they suspect this person of this event. About 1 is enough to accuse.
        Suspicion = "suspicion"(Person, Event);
        /// The hours since they last saw this person, or since anyone did who has told them.
        HoursUnseen = "hours_unseen"(Person);
        /// How many of their own promises are open.
        Promises = "promises"();
    } also {
        /// The one argument, which is a number.
        Given,
        /// The level of a variable. The arguments are the variable and its holder.
        Var,
    }
}

impl Comparison {
    /// The arguments of the left measure, and those of the right.
    pub fn split<T>(self, args: &[T]) -> Option<(&[T], &[T])> {
        args.split_at_checked(self.left.arity())
    }

    /// Whether it holds, given the value of each measure. It does not if either has none.
    pub fn holds(
        self,
        args: &[TaskValue],
        mut value: impl FnMut(Measure, &[TaskValue]) -> Option<f32>,
    ) -> bool {
        let sides = self
            .split(args)
            .and_then(|(left, right)| value(self.left, left).zip(value(self.right, right)));
        sides.is_some_and(|(left, right)| match self.relation {
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
            Relation::AtMost => left <= right,
            Relation::AtLeast => left >= right,
            Relation::Under => left < right,
            Relation::Over => left > right,
        })
    }
}

impl Relation {
    /// Each with its sign. A sign comes before any other that it begins with.
    pub const ALL: [(&str, Self); 6] = [
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("<", Self::Under),
        (">", Self::Over),
    ];

    /// The relation that holds just when this one does not.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtMost => Self::Over,
            Self::AtLeast => Self::Under,
            Self::Under => Self::AtLeast,
            Self::Over => Self::AtMost,
        }
    }
}

impl Measure {
    fn arity(self) -> usize {
        match self {
            Self::Given => 1,
            Self::Var => 2,
            _ => Self::ALL.iter().find(|it| it.word == self).map_or(0, |it| it.takes.len()),
        }
    }
}

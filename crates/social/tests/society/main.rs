//! The crate used alone.

mod groups;
mod learning;
mod model;
mod ties;

use townsfolk_core::{GameTime, GroupId, NpcId, Subject};
use townsfolk_social::{KindDef, Kinds, Society, Tie, TieKind, TieQuery};

const START: GameTime = GameTime::ZERO;

struct Town {
    society: Society,
    people: [NpcId; 6],
    /// The first two exclude each other, and halve in ten days.
    friend: TieKind,
    enemy: TieKind,
    sibling: TieKind,
}

impl Town {
    fn new() -> Self {
        let mut kinds = Kinds::default();
        let defs = [("friend", 1.0, Some(10)), ("enemy", -1.0, Some(10)), ("sibling", 0.25, None)];
        let [friend, enemy, sibling] = defs.map(|(key, warmth, days)| {
            let mut def = KindDef::new(key);
            (def.warmth, def.half_life) = (warmth, days.map(GameTime::days));
            kinds.define(def).expect("it is in range")
        });
        kinds.exclude(friend, enemy).expect("both are defined");
        let (mut society, people) = (Society::new(kinds), [0, 1, 2, 3, 4, 5].map(NpcId::first_in));
        people.into_iter().for_each(|npc| society.add(npc).expect("the slot is free"));
        Self { society, people, friend, enemy, sibling }
    }

    fn set(
        &mut self,
        from: impl Into<Subject>,
        kind: TieKind,
        to: impl Into<Subject>,
        weight: f32,
    ) {
        self.society.set(START, Tie::new(from, kind, to, weight)).expect("the tie is sound");
    }

    fn group(&mut self, key: &str) -> GroupId {
        self.society.add_group(key, key).expect("the key is new")
    }

    fn ties(&self, now: GameTime, query: TieQuery) -> Vec<Tie> {
        self.society.ties(now, query).expect("the query is sound")
    }

    fn regard(&self, from: NpcId, to: NpcId) -> f32 {
        self.society.regard(START, from, to).expect("both are here")
    }

    fn bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.society).expect("it can be saved")
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 0.005, "{actual} is not {expected}");
}

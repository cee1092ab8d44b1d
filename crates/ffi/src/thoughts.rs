//! What a character is thinking, for a thought bubble.

use std::ffi::c_char;

use townsfolk::ThoughtBubble;

use crate::pointers::{sized, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfWorld};

/// What a thought is of, as `docs/speech.md` has it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TfThinking {
    /// There is none, since they are a player.
    #[default]
    Nothing = 0,
    /// Nothing much.
    Idle = 1,
    /// They sleep. The topic is the deed.
    Asleep = 2,
    /// Getting away, from `who` or `place` if they know the cause.
    Fright = 3,
    /// The emotion that is the topic, perhaps over an `event` of the kind `what`, by `who` to `whom`.
    Feeling = 4,
    /// The need that is the topic.
    Need = 5,
    /// Getting a `what`.
    Wants = 6,
    /// Finding `who`.
    Seeks = 7,
    /// Getting to `place`. The topic is `home` or `work`, if it is either.
    Going = 8,
    /// A word with `who`.
    Talking = 9,
    /// The deed that is the topic.
    Doing = 10,
    /// Their routine, since they are dormant. The topic is its goal.
    Routine = 11,
}

/// What is uppermost in a character's mind. What it does not use is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfThought {
    /// What it is of.
    pub thinking: TfThinking,
    /// How strong the emotion, the need or the fright is, from 0 to 1.
    pub level: f32,
    /// See its `TfThinking`.
    pub who: TfEntity,
    /// See its `TfThinking`.
    pub whom: TfEntity,
    /// See its `TfThinking`.
    pub what: TfEntity,
    /// See its `TfThinking`.
    pub place: TfEntity,
    /// See its `TfThinking`.
    pub event: TfEntity,
}

impl From<ThoughtBubble<'_>> for TfThought {
    fn from(thought: ThoughtBubble<'_>) -> Self {
        Self {
            thinking: match thought.key {
                "asleep" => TfThinking::Asleep,
                "fright" => TfThinking::Fright,
                "feeling" => TfThinking::Feeling,
                "need" => TfThinking::Need,
                "wants" => TfThinking::Wants,
                "seeks" => TfThinking::Seeks,
                "going" => TfThinking::Going,
                "talking" => TfThinking::Talking,
                "doing" => TfThinking::Doing,
                "routine" => TfThinking::Routine,
                _ => TfThinking::Idle,
            },
            level: thought.level,
            who: thought.who.into(),
            whom: thought.whom.into(),
            what: thought.what.into(),
            place: thought.place.into(),
            event: thought.event.into(),
        }
    }
}

/// What a character is thinking. It changes nothing, and pages nothing in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_thought(
    world: TfWorld,
    npc: TfEntity,
    thought: *mut TfThought,
    size: u32,
) -> TfStatus {
    on(world, |world| {
        sized("thought", thought, size)?
            .set(world.thought(npc.npc()?)?.map(TfThought::from).unwrap_or_default())
    })
}

/// What content calls the topic of that thought, such as `anger` or `hunger`. It is empty if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_thought_topic(
    world: TfWorld,
    npc: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        text_out(buffer, capacity, length)?
            .write(world.thought(npc.npc()?)?.and_then(|it| it.topic).unwrap_or_default())
    })
}

/// That thought in words. It is empty for a player, or if the language has no words for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_say_thought(
    world: TfWorld,
    npc: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        text_out(buffer, capacity, length)?
            .write(&world.thought(npc.npc()?)?.map(|it| world.say_thought(&it)).unwrap_or_default())
    })
}

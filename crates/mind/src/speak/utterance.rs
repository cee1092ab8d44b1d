use townsfolk_core::{Concept, EventId, NpcId, Obstacle, Part, PlaceId, ThingId};
use townsfolk_memory::Source;
use townsfolk_social::{Tie, TieKind};

use super::When;

/// One statement. Its `key` says which of the other fields it uses.
///
/// | key | says |
/// |---|---|
/// | `thing-at` | there is a `what` at `place` |
/// | `thing-with` | `who` has a `what` |
/// | `kind-at` | `place` is where to look for a `what` |
/// | `kind-next` | `what` is made into `object` |
/// | `person-opinion`, `place-opinion` | their `opinion` of `who`, or of `place` |
/// | `person-at` | `who` is usually at `place` |
/// | `person-seen` | `who` was last seen at `place` |
/// | `person-unseen` | `who` has not been seen for over a week |
/// | `person-mourned` | what their `opinion` was of `who`, whom they take for dead |
/// | `way-closed`, `way-destroyed` | `place` is locked, or is a ruin |
/// | `way-cut` | the route from `place` to the other end of the `obstacle` is cut |
/// | `happened` | an event of the kind `what`: `count` of them, by `who`, to `whom`, over an `object`, at `place` |
/// | `retracted` | `who` has taken back that `whom` did an event of the kind `what` at `place` |
/// | `disproved` | `whom` has been met alive, so the story of a `what` is false |
/// | `lied`, `betrayed` | `who` lied about an event of the kind `what`, or gave away a secret of the speaker's |
/// | `descends` | `who` is descended from `whom` |
/// | `tie-was` | there was a `tie` until one of the two died |
/// | `tie`, `tie-past` | there is a `tie`, or there used to be; a weight of 0 denies it |
/// | `person-dead`, `person-unknown` | `who` is dead, or is a stranger to them |
/// | `no-reason` | they cannot say why they have their `opinion` of `who` |
/// | `greeting` | good day to `who`, of whom they have this `opinion`; `-stranger`, `-again`, `-long` and `-risen` can follow |
/// | `was-at`, `was-with` | they were at `place`, or `who` and perhaps `whom` were there too |
/// | `suspects`, `no-suspect` | they think that `who` did the `event`, or have no idea who did |
/// | `at-scene`, `false-alibi`, `motive` | `who` was at `place` at the time, falsely claims to have been, or bore `whom` a grudge |
/// | `self-name`, `self-age`, `self-home`, `self-work` | they are `who`, are `count` years old, live at `place`, or work there |
/// | `self-trade`, `trait-high`, `trait-low`, `feels`, `needs` | their archetype, a trait, an emotion or a need is `topic`, at the level `opinion` |
/// | `wants` | they are after a `what` |
/// | `cant-remember`, `dont-know` | nothing |
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the table covers them")]
pub struct Utterance {
    pub key: &'static str,
    /// Who says it.
    pub speaker: NpcId,
    pub who: Option<NpcId>,
    pub whom: Option<NpcId>,
    pub what: Option<Concept>,
    pub object: Option<Concept>,
    /// The particular thing that the event concerned.
    pub thing: Option<ThingId>,
    /// The game's own number for the event, or 0.
    pub payload: u64,
    pub place: Option<PlaceId>,
    pub count: u16,
    /// The event spoken of.
    pub event: Option<EventId>,
    /// The tie spoken of. Those of its ends that are people are also `who` and `whom`.
    pub tie: Option<Tie>,
    /// What is said to be in the way.
    pub obstacle: Option<Obstacle>,
    /// What they think of it, from -1 to 1.
    pub opinion: f32,
    /// How sure they sound, from 0 to 1.
    pub certainty: f32,
    /// Where they say that they have it from. A liar says that they saw it.
    pub source: Source,
    /// Whom they say that it passed through, from its first teller to its last.
    pub tellers: Vec<NpcId>,
    /// When it happened, or when they learnt it.
    pub when: Option<When>,
    /// What content calls the archetype, the trait, the emotion or the need.
    pub topic: Option<String>,
    /// Whether they know it to be false.
    pub is_lie: bool,
    /// What makes it sound like them. Without this it is put as a narrator would, in one wording and with full names.
    pub voice: Option<Voice>,
}

/// What a language needs in order to make a statement sound like its speaker.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Voice {
    /// Who is "you".
    pub listener: Option<NpcId>,
    /// The regard that they profess for the listener, from -1 to 1.
    pub regard: f32,
    /// What content calls their strongest emotion, if that shows.
    pub mood: Option<String>,
    /// How they know each person whom it names.
    pub people: Vec<Mention>,
}

/// How a speaker knows someone whom they name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// Who.
    pub who: NpcId,
    /// What they are to the speaker, such as `parent`. It is one of content's kinds of tie that never fade.
    pub kin: Option<TieKind>,
    /// Whether the speaker calls them by their first name.
    pub is_familiar: bool,
    /// Whether the speaker takes them for dead.
    pub is_dead: bool,
}

impl Utterance {
    /// `speaker` stating `tie` as a fact, for putting a claim into words.
    pub fn of_tie(speaker: NpcId, tie: Tie) -> Self {
        Self {
            who: tie.from.npc(),
            whom: tie.to.npc(),
            tie: Some(tie),
            opinion: tie.weight,
            ..Self::bare(speaker, "tie")
        }
    }

    /// What happened in `part`, as a narrator who had no share in it would state it.
    #[doc(hidden)]
    pub fn of_part(part: &Part) -> Self {
        let Part { kind, place, doer, victim, object, thing, payload, count, .. } = *part;
        let narrator = NpcId::from_bits(u32::MAX).unwrap_or(NpcId::first_in(0));
        Self {
            who: doer,
            whom: victim,
            what: Some(kind),
            object,
            thing,
            payload,
            place,
            count,
            ..Self::bare(narrator, "happened")
        }
    }

    /// A statement with only its key filled in.
    pub(crate) fn bare(speaker: NpcId, key: &'static str) -> Self {
        Self {
            key,
            speaker,
            who: None,
            whom: None,
            what: None,
            object: None,
            thing: None,
            payload: 0,
            place: None,
            count: 1,
            event: None,
            tie: None,
            obstacle: None,
            opinion: 0.0,
            certainty: 1.0,
            source: Source::Seen,
            tellers: Vec::new(),
            when: None,
            topic: None,
            is_lie: false,
            voice: None,
        }
    }

    /// The same, as something that everyone knows and that needs no source.
    pub(crate) fn unsourced(self) -> Self {
        Self { source: Source::Seen, tellers: Vec::new(), certainty: 1.0, ..self }
    }
}

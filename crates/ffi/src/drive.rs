//! Intents out, outcomes in.

use townsfolk::{Action, Control, Failure, Intent, IntentId, Outcome};

use crate::time::limited;

use crate::error::{Fault, Result, decode};
use crate::pointers::{list, sized};
use crate::session::on;
use crate::values::deed_number;
use crate::{TfEntity, TfStatus, TfTime, TfWorld};

/// Who carries out a character's actions.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfControl {
    /// The game does, by their intents.
    Driven = 1,
    /// The world does.
    OffScreen = 2,
    /// No one does, and their routine is assumed.
    Dormant = 3,
    /// A player does, and decides them too.
    Player = 4,
    /// The world does, days at a time, with no actions.
    History = 5,
}

/// What an action is. Each says what its `target` and `kind` are.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfVerb {
    /// Nothing.
    None = 0,
    /// Walk to the place `target`.
    Go = 1,
    /// Look around here for things of a `kind`.
    Search = 2,
    /// Look around here for the character `target`.
    Seek = 3,
    /// Pick up the thing `target`, of a `kind`.
    Take = 4,
    /// Buy from it.
    Buy = 5,
    /// Take it in hand.
    Equip = 6,
    /// Put it down.
    Put = 7,
    /// Leave it here without noticing.
    Mislay = 8,
    /// Put it on sale.
    Offer = 9,
    /// Make off with it, which is an event of the kind `event`.
    Steal = 10,
    /// Bring about an event of the kind `event`, such as an attack, perhaps to the character `target`.
    Cause = 11,
    /// Do the `deed`, such as using a tool. `target` is the first person among its arguments: see `tf_deed_args`.
    Perform = 12,
    /// Do nothing.
    Wait = 13,
    /// Ask the character `target` for a thing of a `kind`.
    Ask = 14,
    /// Greet them.
    Greet = 15,
    /// Talk with them about a `kind`.
    Chat = 16,
    /// Put up a notice that asks for a thing of a `kind`.
    PostQuest = 17,
}

/// How an action ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfOutcome {
    /// It was carried out.
    Done = 1,
    /// It was cut short through no fault of its own. They will set about it again.
    Interrupted = 2,
    /// The thing or person is not here. They correct their memory.
    NotThere = 3,
    /// There is no way to the place.
    NoRoute = 4,
    /// They have too few coins.
    TooDear = 5,
    /// They do not carry what it needs.
    Lacking = 6,
    /// They can carry no more.
    HandsFull = 7,
    /// Something else stood in the way.
    Blocked = 8,
    /// The thing is kept for another.
    Reserved = 9,
    /// It may not happen off-screen.
    Banned = 10,
    /// The game never said.
    TimedOut = 11,
    /// The seller will not sell it to them.
    Refused = 12,
    /// It is outside the place's opening hours, or the seller is asleep.
    OutOfHours = 13,
    /// One of the deed's conditions turned out not to hold.
    Unmet = 14,
}

/// An action that a driven character wants of the game. It replaces any earlier one of theirs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfIntent {
    /// What to report it by. It survives saving and loading.
    pub id: u64,
    /// Who wants it.
    pub npc: TfEntity,
    /// What they want.
    pub verb: TfVerb,
    /// For `TF_VERB_PERFORM`, which deed: see `tf_deed_key`.
    pub deed: u32,
    /// The place, thing or character that it is done to, if any.
    pub target: TfEntity,
    /// The kind of thing that it concerns, if any.
    pub kind: TfEntity,
    /// The kind of event that it is, if any.
    pub event: TfEntity,
    /// When it would end off-screen. The game may take longer or less long.
    pub ends: TfTime,
}

const CONTROLS: [(TfControl, Control); 5] = [
    (TfControl::Driven, Control::Driven),
    (TfControl::OffScreen, Control::OffScreen),
    (TfControl::Dormant, Control::Dormant),
    (TfControl::Player, Control::Player),
    (TfControl::History, Control::History),
];

const OUTCOMES: [(TfOutcome, Outcome); 14] = [
    (TfOutcome::Done, Outcome::Done),
    (TfOutcome::Interrupted, Outcome::Interrupted),
    (TfOutcome::NotThere, Outcome::Failed(Failure::NotThere)),
    (TfOutcome::NoRoute, Outcome::Failed(Failure::NoRoute)),
    (TfOutcome::TooDear, Outcome::Failed(Failure::TooDear)),
    (TfOutcome::Lacking, Outcome::Failed(Failure::Lacking)),
    (TfOutcome::HandsFull, Outcome::Failed(Failure::HandsFull)),
    (TfOutcome::Blocked, Outcome::Failed(Failure::Blocked)),
    (TfOutcome::Reserved, Outcome::Failed(Failure::Reserved)),
    (TfOutcome::Banned, Outcome::Failed(Failure::Banned)),
    (TfOutcome::TimedOut, Outcome::Failed(Failure::TimedOut)),
    (TfOutcome::Refused, Outcome::Failed(Failure::Refused)),
    (TfOutcome::OutOfHours, Outcome::Failed(Failure::OutOfHours)),
    (TfOutcome::Unmet, Outcome::Failed(Failure::Unmet)),
];

impl From<Control> for TfControl {
    fn from(control: Control) -> Self {
        CONTROLS
            .into_iter()
            .find(|(_, it)| *it == control)
            .map_or(Self::OffScreen, |(code, _)| code)
    }
}

impl From<Outcome> for TfOutcome {
    fn from(outcome: Outcome) -> Self {
        OUTCOMES.into_iter().find(|(_, it)| *it == outcome).map_or(Self::Blocked, |(code, _)| code)
    }
}

impl TfIntent {
    const NONE: Self = {
        let none = TfEntity(0);
        Self {
            id: 0,
            npc: none,
            verb: TfVerb::None,
            deed: 0,
            target: none,
            kind: none,
            event: none,
            ends: 0,
        }
    };

    /// The fields that `action` decides.
    pub(crate) fn of_action(action: Action) -> Self {
        let (thing, kind) = action.thing().unzip();
        let target = action.person().map_or(thing.into(), TfEntity::from);
        let verb = |verb| Self { verb, target, kind: kind.into(), ..Self::NONE };
        match action {
            Action::Go { place } => Self { target: place.into(), ..verb(TfVerb::Go) },
            Action::Search { kind } => Self { kind: kind.into(), ..verb(TfVerb::Search) },
            Action::Seek { .. } => verb(TfVerb::Seek),
            Action::Take { .. } => verb(TfVerb::Take),
            Action::Buy { .. } => verb(TfVerb::Buy),
            Action::Equip { .. } => verb(TfVerb::Equip),
            Action::Put { .. } => verb(TfVerb::Put),
            Action::Mislay { .. } => verb(TfVerb::Mislay),
            Action::Offer { .. } => verb(TfVerb::Offer),
            Action::Wait { .. } => verb(TfVerb::Wait),
            Action::Greet { .. } => verb(TfVerb::Greet),

            Action::Steal { event_kind: event, .. } => {
                Self { event: event.into(), ..verb(TfVerb::Steal) }
            }
            Action::Cause { event_kind: event, .. } => {
                Self { event: event.into(), ..verb(TfVerb::Cause) }
            }
            Action::Perform { deed, .. } | Action::PerformWith { deed, .. } => {
                Self { deed: deed_number(deed), ..verb(TfVerb::Perform) }
            }
            Action::Ask { kind, .. } => Self { kind: kind.into(), ..verb(TfVerb::Ask) },
            Action::Chat { topic, .. } => Self { kind: topic.into(), ..verb(TfVerb::Chat) },
            Action::PostQuest { kind } => Self { kind: kind.into(), ..verb(TfVerb::PostQuest) },
            _ => Self::NONE,
        }
    }
}

impl From<Intent> for TfIntent {
    fn from(Intent { id, npc, action, ends, .. }: Intent) -> Self {
        Self {
            id: id.to_bits(),
            npc: npc.into(),
            ends: ends.as_millis(),
            ..Self::of_action(action)
        }
    }
}

fn control_of(control: u32) -> Result<Control> {
    decode("TfControl", control, CONTROLS.map(|(code, it)| (code as u32, it)))
}

/// Hands a character over by a `TfControl`, also in the middle of an action.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_control(world: TfWorld, npc: TfEntity, control: u32) -> TfStatus {
    on(world, |world| Ok(world.set_control(npc.npc()?, control_of(control)?)?))
}

/// The same, for all but players who are now in the settlement that `place` is in.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_settlement_control(
    world: TfWorld,
    place: TfEntity,
    control: u32,
) -> TfStatus {
    on(world, |world| {
        Ok(world.set_settlement_control(place.place()?.settlement(), control_of(control)?)?)
    })
}

/// What driven characters have newly set out to do, as of the last step. The first step of a loaded
/// world lists those that were open when it was saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_intents(
    world: TfWorld,
    items: *mut TfIntent,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| list(items, size, capacity, count)?.fill(world.intents().iter().copied()))
}

/// The intent of a character's that has yet to be answered. If there is none, its `id` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_open_intent(
    world: TfWorld,
    npc: TfEntity,
    intent: *mut TfIntent,
    size: u32,
) -> TfStatus {
    on(world, |world| {
        let npc = world.npc(npc.npc()?)?.id;
        sized("intent", intent, size)?
            .set(world.open_intent(npc).map_or(TfIntent::NONE, TfIntent::from))
    })
}

/// Says how an intent ended, by a `TfOutcome`. It takes effect in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tf_report(world: TfWorld, intent: u64, outcome: u32) -> TfStatus {
    on(world, |world| {
        let outcome = decode("TfOutcome", outcome, OUTCOMES.map(|(code, it)| (code as u32, it)))?;
        let intent = IntentId::from_bits(intent)
            .ok_or_else(|| Fault(TfStatus::Stale, format!("{intent:#x} is no intent")))?;
        Ok(world.report(intent, outcome)?)
    })
}

/// How long past its end an intent is waited for, or `TF_UNLIMITED`. An hour by default.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_patience(world: TfWorld, patience: TfTime) -> TfStatus {
    on(world, |world| {
        world.set_patience(limited(patience));
        Ok(())
    })
}

/// Puts a character at a place at once, which is how a player gets about.
#[unsafe(no_mangle)]
pub extern "C" fn tf_move_to(world: TfWorld, npc: TfEntity, place: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.move_to(npc.npc()?, place.place()?)?))
}

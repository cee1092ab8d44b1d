//! Every call that can change a world, as data. A recording is a list of these.

use std::error::Error;

use serde::{Deserialize, Serialize};

use crate::world::step::StepInput;
use crate::*;

/// The first line of a call that changes the world. While recording, it makes the call with the recorder out of
/// the way, so that the calls within it are not recorded too, and then notes it if it succeeded.
macro_rules! recorded {
    ($world:ident.$call:ident($($arg:ident),*)) => {
        if let Some(mut recorder) = $world.recorder.take() {
            let input = $crate::persist::Input::$call { $($arg: $arg.to_owned()),* };
            let result = $world.$call($($arg),*);
            if $crate::persist::CallResult::is_success(&result) {
                recorder.append(&input);
            }
            $world.recorder = Some(recorder);
            return result;
        }
    };
}

/// What a call returns.
pub(crate) trait CallResult {
    fn is_success(&self) -> bool;
    fn into_failure(self) -> Option<String>;
}

impl CallResult for () {
    fn is_success(&self) -> bool {
        true
    }

    fn into_failure(self) -> Option<String> {
        None
    }
}

impl<T, E: Error> CallResult for Result<T, E> {
    fn is_success(&self) -> bool {
        self.is_ok()
    }

    fn into_failure(self) -> Option<String> {
        self.err().map(|error| error.to_string())
    }
}

macro_rules! inputs {
    ($($call:ident($($arg:ident: $owned:ty $(as $lent:ty)?),*);)*) => {
        #[derive(Debug, Serialize, Deserialize)]
        #[expect(non_camel_case_types, reason = "each is named for its call")]
        pub(crate) enum Input {
            Step(StepInput),
            $($call { $($arg: $owned),* },)*
        }

        impl Input {
            /// Makes the call, and if it fails, says which it was and why.
            pub(crate) fn apply(self, world: &mut World) -> Result<(), String> {
                let (call, failure) = match self {
                    Self::Step(input) => {
                        let checked = world.check_step(input.to, Budget::units(input.units));
                        ("step", checked.and_then(|()| Ok(world.advance(input)?)).into_failure())
                    }
                    $(Self::$call { $($arg),* } => {
                        $($(let $arg: $lent = &$arg;)?)*
                        (stringify!($call), world.$call($($arg),*).into_failure())
                    })*
                };
                failure.map_or(Ok(()), |why| Err(format!("`{call}` failed: {why}")))
            }
        }
    };
}

// A recording holds positions in this list, so add to its end.
inputs! {
    commit(def: CommitmentDef);
    release(commitment: CommitmentId);
    pin(npc: NpcId, subject: Subject, pinned: bool);
    make_exact(npc: NpcId, subject: Subject, exact: bool);
    forbid_telling(npc: NpcId, subject: Subject, forbidden: bool);
    erase(npc: NpcId, subject: Subject);
    implant(npc: NpcId, from: Subject, to: Subject, opinion: f32);
    set_memory_params(npc: NpcId, params: MemoryParams);
    set_false_recall(on: bool);
    perceive(npc: NpcId, cue: Cue);
    enter_view(npc: NpcId, cues: Vec<Cue> as &[Cue]);
    leave_view(npc: NpcId, cue: Cue);
    set_banned(ban: Ban, banned: bool);
    set_closed(place: PlaceId, closed: bool);
    reserve(thing: ThingId, npc: Option<NpcId>);
    set_travel_time(from: PlaceId, to: PlaceId, time: Option<GameTime>);
    set_settlement_control(settlement: SettlementId, control: Control);
    set_control(npc: NpcId, control: Control);
    set_patience(patience: Option<GameTime>);
    move_to(npc: NpcId, place: PlaceId);
    report(intent: IntentId, outcome: Outcome);
    happen(def: EventDef);
    record(def: EventDef);
    witness(event: EventId, witnesses: Vec<NpcId> as &[NpcId]);
    glimpse(event: EventId, npc: NpcId, glimpse: Glimpse);
    lie(liar: NpcId, event: EventId, story: EventDef);
    frame(liar: NpcId, event: EventId, scapegoat: NpcId);
    invent(liar: NpcId, story: EventDef);
    retract(npc: NpcId, event: EventId);
    stir(npc: NpcId, emotion: String as &str, amount: f32);
    set_trait_level(npc: NpcId, key: String as &str, level: f32);
    set_need(npc: NpcId, key: String as &str, level: f32);
    give_role(npc: NpcId, role: String as &str, target: Subject, importance: f32);
    drop_role(npc: NpcId, role: String as &str, target: Subject);
    set_temper(npc: NpcId, temper: Temper);
    set_game_id(entity: Subject, id: Option<u64>);
    interrupt(npc: NpcId, task: String as &str);
    veto(npc: NpcId, task: String as &str, lasts: GameTime);
    add_group(key: String as &str, name: String as &str);
    remove_group(group: GroupId);
    send(from: Option<NpcId>, audience: Audience, message: Message);
    give_past(npc: NpcId, lived: GameTime);
    spawn(def: NpcDef);
    kill(npc: NpcId);
    despawn(npc: NpcId);
    fulfil_quest(quest: QuestId, thing: ThingId);
    tell(speaker: NpcId, listener: NpcId, remark: Remark);
    add_thing(def: ThingDef);
    move_thing(thing: ThingId, to: Holder);
    give(giver: NpcId, taker: NpcId, thing: ThingId);
    set_coins(npc: NpcId, coins: u32);
    remove_thing(thing: ThingId);
    set_tie(tie: Tie);
    nudge_tie(step: Tie);
    believe(npc: NpcId, tie: Tie);
    pretend(liar: NpcId, tie: Tie);
    stop_pretending(liar: NpcId, tie: Tie);
    set_social_params(npc: NpcId, params: SocialParams);
    move_some(pile: ThingId, count: u16, to: Holder);
    set_var(holder: VarHolder, key: String as &str, value: VarValue);
    add_place(def: PlaceDef);
    rename_place(place: PlaceId, name: String as &str);
    add_route(one: PlaceId, other: PlaceId, walk: GameTime);
    set_destroyed(place: PlaceId, destroyed: bool);
    set_cut(one: PlaceId, other: PlaceId, cut: bool);
    set_home(npc: NpcId, place: PlaceId);
    set_work(npc: NpcId, place: PlaceId);
    set_archetype(npc: NpcId, archetype: String as &str);
    order(def: OrderDef);
    cancel_order(order: OrderId);
    propose(def: ExchangeDef);
    answer(exchange: ExchangeId, npc: NpcId, accepts: bool);
    set_stride(stride: GameTime);
    set_essential(npc: NpcId, essential: bool);
    hand_over_to_history(to_history: bool, npcs: Vec<NpcId> as &[NpcId]);
}

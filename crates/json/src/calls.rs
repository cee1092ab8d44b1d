//! The table of calls. `cargo xtask tidy` checks that no method of `World` is left out without a reason.

use std::num::NonZeroUsize;

use serde_json::Value as Json;
use townsfolk::*;

use crate::answers::{Brief, Reply};
use crate::call::calls;
use crate::convert::{Changes, FromJson, ToJson};
use crate::error::Result;
use crate::{Call, CallError};

/// The most threads that are worth asking for.
const MOST_THREADS: usize = 1_024;

/// Every call.
pub static CALLS: &[Call] = calls! { |world|
    // Time.
    now() -> GameTime = world.now();
    date() -> Date<'_> = world.date();
    year() -> GameTime = world.year();
    step(elapsed: GameTime, budget: Budget) -> StepReport;
    step_to(time: GameTime, budget: Budget) -> StepReport;
    live(span: GameTime) -> StepReport;
    skip_towards(end: GameTime, budget: Budget) -> StepReport;
    pass_over(span: GameTime) -> StepReport;
    live_as_history(span: GameTime) -> StepReport;
    stride() -> GameTime = world.stride();
    set_stride(stride: GameTime);
    set_threads(threads: usize) = world.set_threads(thread_count(threads)?)?;
    news() -> &[News] = world.news();
    watch(npc: NpcId, watched: bool);

    // The world as a whole.
    seed() -> u64 = world.seed();
    summary() -> Summary;
    /// A hash of all that decides the world's future, as 16 hexadecimal digits. Equal hashes mean equal worlds. Keep it out of a frame.
    state_hash() -> String = format!("{:016x}", world.state_hash());
    save(path: &str);
    /// Checks every byte of the world file at `path`, which need not be this world's.
    verify(path: &str) = World::verify(path)?;
    start_recording() = world.start_recording();
    stop_recording() = world.stop_recording();
    /// Writes the recording so far to a file, for `townsfolk replay`.
    save_recording(path: &str) = world.recording().ok_or_else(|| CallError::invalid("the world is not being recorded"))?.save(path)?;
    grow(npcs: usize);
    is_made_from(content: Content) -> bool = world.is_made_from(&content);
    patch(content: Content, mode: Option<PatchMode>) -> PatchReport = world.patch(&content, mode.unwrap_or_default())?;
    set_speech(texts: Vec<&str>) = world.set_speech(&texts)?;

    // Paging.
    /// Keeps at most this many `bytes` of long-term memory and of the dormant in RAM, or with null, all of it. The rest is paged to a
    /// folder within `folder`, which at first is among the system's temporary files. The web has no disk, so there it is an error.
    set_memory_budget(bytes: Option<u64>, folder: Option<&str>) = set_memory_budget(world, bytes, folder)?;
    set_deferring(defers: bool) = world.set_deferring(defers);
    prefetch(settlement: SettlementId);
    settle_paging();
    paging_stats() -> PagingStats = world.paging_stats();

    // Keys and names.
    find_entity(key: &str) -> Option<Subject> = world.find_entity(key);
    entity_key(entity: Subject) -> Option<String> = world.entity_key(entity);
    entity_name(entity: Subject) -> Option<&str> = world.entity_name(entity);
    concepts() -> Vec<Concept> = world.concepts().collect();
    /// The handle of the concept that content calls `key`, for where a place or a person has the same key.
    find_concept(key: &str) -> Option<Subject> = world.find_concept(key).map(Subject::from);
    concept_key(kind: Concept) -> Option<&str> = world.concept_key(kind);
    concept_name(kind: Concept) -> Option<&str> = world.concept_name(kind);
    is_a(kind: Concept, wider: Concept) -> bool = world.is_a(kind, wider);
    deed_name(deed: DeedId) -> Option<&str> = world.deed_name(deed);
    set_game_id(entity: Subject, id: Option<u64>);
    game_id(entity: Subject) -> Option<u64> = world.game_id(entity);
    find_by_game_id(id: u64) -> Option<Subject> = world.find_by_game_id(id);

    // Characters.
    spawn(def: NpcDef) -> NpcId;
    kill(npc: NpcId);
    despawn(npc: NpcId);
    is_dead(npc: NpcId) -> bool = world.is_dead(npc);
    find_npc(key: &str) -> Option<NpcId> = world.find_npc(key);
    npc(npc: NpcId) -> NpcInfo<'_>;
    npcs() -> Vec<NpcInfo<'_>> = world.npcs().collect();
    animals() -> Vec<NpcInfo<'_>> = world.animals().collect();
    players() -> Vec<NpcInfo<'_>> = world.players().collect();
    gender(npc: NpcId) -> Gender;
    give_past(npc: NpcId, lived: GameTime) -> Vec<NpcId>;
    set_home(npc: NpcId, place: PlaceId);
    set_work(npc: NpcId, place: PlaceId);
    set_archetype(npc: NpcId, archetype: &str);

    // Driving and directing.
    set_control(npc: NpcId, control: Control);
    set_settlement_control(settlement: SettlementId, control: Control);
    control(npc: NpcId) -> Control;
    set_patience(patience: Option<GameTime>) = world.set_patience(patience);
    move_to(npc: NpcId, place: PlaceId);
    intents() -> &[Intent] = world.intents();
    open_intent(npc: NpcId) -> Option<Intent> = world.open_intent(npc);
    report(intent: IntentId, outcome: Outcome);
    followers(leader: NpcId) -> Vec<NpcId> = world.followers(leader)?.collect();
    perceive(npc: NpcId, cue: Cue);
    enter_view(npc: NpcId, cues: Vec<Cue>) = world.enter_view(npc, &cues)?;
    leave_view(npc: NpcId, cue: Cue);
    commit(def: CommitmentDef) -> Commitment;
    release(commitment: CommitmentId);
    commitments() -> Vec<Commitment> = world.commitments().collect();
    order(def: OrderDef) -> OrderId;
    interrupt(npc: NpcId, task: &str);
    cancel_order(order: OrderId);
    orders() -> Vec<&Order> = world.orders().collect();
    task_parameters(task: &str) -> Vec<&str>;
    veto(npc: NpcId, task: &str, lasts: GameTime) -> bool;
    set_banned(ban: Ban, banned: bool);
    bans() -> Vec<Ban> = world.bans().collect();
    reserve(thing: ThingId, npc: Option<NpcId>);

    // Places.
    find_place(key: &str) -> Option<PlaceId> = world.find_place(key);
    place(place: PlaceId) -> PlaceInfo<'_>;
    places() -> Vec<PlaceInfo<'_>> = world.places().collect();
    present_at(place: PlaceId) -> &[NpcId];
    exits(place: PlaceId) -> Vec<PlaceId> = world.exits(place)?.collect();
    travel_time(from: PlaceId, to: PlaceId) -> Option<GameTime>;
    set_travel_time(from: PlaceId, to: PlaceId, time: Option<GameTime>);
    add_place(def: PlaceDef) -> PlaceId;
    rename_place(place: PlaceId, name: &str);
    add_route(one: PlaceId, other: PlaceId, walk: GameTime);
    set_closed(place: PlaceId, closed: bool);
    set_destroyed(place: PlaceId, destroyed: bool);
    set_cut(one: PlaceId, other: PlaceId, cut: bool);
    obstacles() -> &[Obstacle] = world.obstacles();
    believed_obstacles(npc: NpcId) -> Vec<Obstacle>;
    route(npc: NpcId) -> Vec<PlaceId>;

    // Things and trade.
    find_thing(key: &str) -> Option<ThingId> = world.find_thing(key);
    thing(thing: ThingId) -> ThingInfo;
    things_at(place: PlaceId) -> Vec<ThingInfo> = world.things_at(place)?.collect();
    carried_by(npc: NpcId) -> Vec<ThingInfo> = world.carried_by(npc)?.collect();
    add_thing(def: ThingDef) -> ThingId;
    move_thing(thing: ThingId, to: Holder) -> ThingId;
    move_some(pile: ThingId, count: u16, to: Holder) -> ThingId;
    give(giver: NpcId, taker: NpcId, thing: ThingId) -> ThingId;
    remove_thing(thing: ThingId);
    set_coins(npc: NpcId, coins: u32);
    price(seller: NpcId, buyer: NpcId, kind: Concept) -> u32;
    will_sell(seller: NpcId, buyer: NpcId, kind: Concept) -> bool;
    quests() -> Vec<Quest> = world.quests().collect();
    fulfil_quest(quest: QuestId, thing: ThingId) -> u32;

    // Variables.
    vars() -> Vec<VarInfo<'_>> = world.vars().collect();
    var(holder: VarHolder, key: &str) -> VarValue;
    believed_var(npc: NpcId, holder: VarHolder, key: &str) -> VarValue;
    set_var(holder: VarHolder, key: &str, value: VarValue);
    property_value(property: Property) -> Option<(VarInfo<'_>, VarValue)> = world.property_value(property);

    // Events and evidence.
    happen(def: EventDef) -> EventId;
    record(def: EventDef) -> EventId;
    witness(event: EventId, witnesses: Vec<NpcId>) = world.witness(event, &witnesses)?;
    glimpse(event: EventId, npc: NpcId, glimpse: Glimpse);
    lie(liar: NpcId, event: EventId, story: EventDef);
    frame(liar: NpcId, event: EventId, scapegoat: NpcId) -> bool;
    invent(liar: NpcId, story: EventDef) -> EventId;
    retract(npc: NpcId, event: EventId) -> bool;
    event(event: EventId) -> Vec<Part>;
    events() -> Vec<EventId> = world.events().collect();
    who_knows(event: EventId) -> Vec<NpcId>;
    belief(npc: NpcId, event: EventId) -> Option<Belief>;
    hearings(npc: NpcId, event: EventId) -> Vec<Hearing>;
    sightings(npc: NpcId) -> Vec<Sighting>;
    last_seen(npc: NpcId, who: NpcId) -> Option<Sighting>;
    testimony(npc: NpcId, event: EventId, happened: GameTime) -> Vec<Sighting>;
    suspects(npc: NpcId, event: EventId) -> Vec<Suspect>;
    causes(npc: NpcId, who: NpcId) -> Vec<Cause>;

    // Memory.
    knows_of(npc: NpcId, subject: Subject) -> bool;
    recall(npc: NpcId, cue: Subject, prefer: Prefer, kind: Option<SubjectKind>) -> Option<Recollection>;
    associations(npc: NpcId, cue: Subject) -> Vec<Recollection> = world.associations(npc, cue)?.collect();
    memories(npc: NpcId) -> Vec<Subject>;
    believed_kind(npc: NpcId, thing: ThingId) -> Option<Concept>;
    reminded_of(npc: NpcId, cues: Vec<Subject>) -> Vec<Subject> = world.reminded_of(npc, &cues)?;
    pin(npc: NpcId, subject: Subject, pinned: bool) -> bool;
    make_exact(npc: NpcId, subject: Subject, exact: bool) -> bool;
    forbid_telling(npc: NpcId, subject: Subject, forbidden: bool) -> bool;
    erase(npc: NpcId, subject: Subject);
    implant(npc: NpcId, from: Subject, to: Subject, opinion: f32);
    memory_params(npc: NpcId) -> MemoryParams;
    /// Changes some of the parameters of `npc`'s memory from now on. What they have forgotten stays forgotten.
    set_memory_params(npc: NpcId, changes: Changes<MemoryParams>) =
        world.set_memory_params(npc, changes.applied_to(world.memory_params(npc)?, world)?)?;
    set_false_recall(on: bool) = world.set_false_recall(on);

    // Feelings and goals.
    emotions() -> Vec<&str> = world.emotions().collect();
    mood(npc: NpcId, emotion: &str) -> f32;
    stir(npc: NpcId, emotion: &str, amount: f32);
    trait_level(npc: NpcId, key: &str) -> f32;
    set_trait_level(npc: NpcId, key: &str, level: f32);
    needs(npc: NpcId) -> Vec<(&str, f32)>;
    need(npc: NpcId, key: &str) -> f32;
    set_need(npc: NpcId, key: &str, level: f32);
    dread(npc: NpcId, of: Subject) -> f32;
    roles(npc: NpcId) -> Vec<RoleInfo<'_>>;
    give_role(npc: NpcId, role: &str, target: Subject, importance: f32);
    drop_role(npc: NpcId, role: &str, target: Subject) -> bool;
    temper(npc: NpcId) -> Temper;
    /// Changes some of the numbers that say how `npc` feels and chooses.
    set_temper(npc: NpcId, changes: Changes<Temper>) = world.set_temper(npc, changes.applied_to(world.temper(npc)?, world)?)?;
    thought(npc: NpcId) -> Option<ThoughtBubble<'_>>;
    explain(npc: NpcId) -> Explanation;
    explain_plan(npc: NpcId) -> Vec<String>;
    why_not(npc: NpcId, name: &str) -> Vec<WhyNot>;

    // Ties and groups.
    tie_kinds() -> Vec<TieKind> = world.tie_kinds().collect();
    set_tie(tie: Tie);
    nudge_tie(step: Tie);
    ties(query: TieQuery) -> Vec<Tie>;
    tie_history(from: Subject, kind: TieKind, to: Subject) -> Vec<PastWeight>;
    stance(from: Subject, to: Subject) -> Vec<Tie>;
    regard(from: Subject, to: Subject) -> f32;
    believed_ties(believer: Subject, query: TieQuery) -> Vec<Claim>;
    believers(from: Subject, kind: TieKind, to: Subject) -> Vec<(Subject, Claim)>;
    believe(npc: NpcId, tie: Tie);
    pretend(liar: NpcId, tie: Tie);
    stop_pretending(liar: NpcId, tie: Tie) -> bool;
    social_params(npc: NpcId) -> SocialParams;
    /// Changes some of the parameters that say how `npc` deals with others.
    set_social_params(npc: NpcId, changes: Changes<SocialParams>) =
        world.set_social_params(npc, changes.applied_to(world.social_params(npc)?, world)?)?;
    add_group(key: &str, name: &str) -> GroupId;
    remove_group(group: GroupId);
    find_group(key: &str) -> Option<GroupId> = world.find_group(key);
    groups() -> Vec<GroupId> = world.groups().collect();
    groups_of(entity: Subject) -> Vec<GroupId>;
    members(group: GroupId) -> Vec<NpcId>;
    reputation(subject: Subject, among: GroupId) -> Reputation;
    send(from: Option<NpcId>, audience: Audience, message: Message) -> Vec<NpcId>;
    recipients(audience: Audience) -> Vec<NpcId>;

    // Talk and exchanges.
    ask(npc: NpcId, question: Question) -> Reply = reply(world, world.ask(npc, question)?);
    /// What `npc` would say to `listener`, who is "you". They leave out what they know that the listener knows.
    ask_by(npc: NpcId, question: Question, listener: NpcId) -> Reply = reply(world, world.ask_by(npc, question, listener)?);
    topics(npc: NpcId, listener: NpcId) -> Vec<Topic>;
    brief(npc: NpcId, def: Option<BriefDef>) -> Brief = {
        let lines = world.brief(npc, def.unwrap_or_default())?;
        Brief { text: world.say_brief(&lines), lines }
    };
    tell(speaker: NpcId, listener: NpcId, remark: Remark) -> bool;
    propose(def: ExchangeDef) -> ExchangeId;
    would_accept(def: ExchangeDef) -> Vec<Answer> = world.would_accept(&def)?;
    answer(exchange: ExchangeId, npc: NpcId, accepts: bool);
    exchanges() -> Vec<&Exchange> = world.exchanges().collect();
    exchange_kinds() -> Vec<ExchangeInfo<'_>> = world.exchange_kinds().collect();
    promises() -> Vec<&Promise> = world.promises().collect();

    // Generations.
    census() -> Vec<LifeInfo<'_>> = world.census().collect();
    life(npc: NpcId) -> LifeInfo<'_>;
    age(npc: NpcId) -> Option<f32> = world.age(npc);
    kin(npc: NpcId, other: NpcId) -> Option<Kin> = world.kin(npc, other);
    set_essential(npc: NpcId, essential: bool);
    chronicle(query: ChronicleQuery) -> Vec<Entry>;
    stories() -> Vec<Story>;
    story_hooks(settlement: SettlementId) -> Vec<Story>;
};

fn reply(world: &World, lines: Vec<Utterance>) -> Reply {
    Reply { text: world.say(&lines), lines }
}

fn thread_count(threads: usize) -> Result<NonZeroUsize> {
    let count = NonZeroUsize::new(threads).filter(|count| count.get() <= MOST_THREADS);
    count.ok_or_else(|| {
        CallError::invalid(format!("`threads` must be from 1 to {MOST_THREADS}, not {threads}"))
    })
}

#[cfg(not(target_family = "wasm"))]
fn set_memory_budget(world: &mut World, bytes: Option<u64>, folder: Option<&str>) -> Result<()> {
    if let Some(folder) = folder {
        world.set_page_store(SledStore::in_folder(folder));
    }
    world.set_memory_budget(bytes);
    Ok(())
}

/// Rust hears of the missing store from its next step, since it may still give one. No caller of ours can.
#[cfg(target_family = "wasm")]
fn set_memory_budget(_: &mut World, bytes: Option<u64>, _: Option<&str>) -> Result<()> {
    bytes.map_or(Ok(()), |_| Err(PagingError::NoStore.into()))
}

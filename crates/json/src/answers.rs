//! The structs and the enums that calls answer with. `cargo xtask tidy` checks that no field or variant is left out.

use serde_json::Value as Json;
use townsfolk::*;

use crate::Shape;
use crate::convert::{Adjustable, Count, Fields, FromJson, ToJson};
use crate::error::Result;

words! {
    Blame { Did, Lied, Betrayed, Descends };
    Candour { Open, Secret, Lie };
    ClosedBy { Player, Giver, Despawn, Patch };
    ConsequenceRule { Gated, Scaled };
    Control { Driven, OffScreen, Dormant, Player, History };
    DayPart { Morning, Afternoon, Evening, Night };
    Failure {
        NotThere, NoRoute, TooDear, Lacking, HandsFull, Blocked, Reserved, Banned, TimedOut, Refused, OutOfHours, Unmet, TooSoon
    };
    Gender { Unspecified, Feminine, Masculine, Neuter };
    Kin {
        Spouse, Parent, Child, Sibling, Grandparent, Grandchild, AuntOrUncle, NieceOrNephew, Cousin, Forebear, Descendant,
        Relative, InLaw
    };
    Known { ByAll, OnSight, ByHolder, ByNoOne };
    Origin { Prescribed, Place, Appraisal, Tie };
    PatchMode { Lenient, Strict };
    Policy { Weighed, Plain };
    Prefer { Best, Worst, Neutral };
    PromiseEnd { Kept, Broken, Void };
    Reception { Adopted, Reinforced, Overturned, Rejected, Known };
    Section { Character, Feelings, Wants, Listener, Topic, People, News };
    SubjectKind { Concept, Group, Place, Npc, Thing, Event, Account, Notion, Property };
    VarOf { World, Settlement, Place, Thing, Person, Event };
}

variants! {
    Action {
        Go { place }, Search { kind }, Seek { who },
        Take { thing, kind }, Buy { thing, kind }, Equip { thing, kind }, Put { thing, kind }, Mislay { thing, kind },
        Offer { thing, kind }, Steal { thing, kind, event_kind }, Cause { event_kind, to },
        Perform { deed, lasts }, PerformWith { deed, lasts, args }, Wait { lasts },
        Ask { who, kind }, Greet { who }, Chat { who, topic }, PostQuest { kind },
    };
    ClueKind { Named, Recanted, HasThing(thing), AtScene(sighting), Alibi(sighting), FalseAlibi(sighting), Motive(event), Bias };
    ExchangeEnd { Accepted, Refused, Unanswered, Unable(failure), Abandoned };
    Flaw { Lie(of), FalseMemory(of) };
    Hindrance {
        UnderWay, Vetoed, Weighed { option, bar }, Unmet { condition, found }, Chance { condition }, NothingToPick { query },
        AlreadySo { condition }, NotFirst { method }, PassedOver { method }, StepOf { task, method }, NotBegun, OtherStep,
        OtherTime { at, is_daily },
        SetAside, Finished, Failed, Pastime, Reaction { kind }, NoNeed { need }, NowhereKnown { need }, NoRole { role },
        NoFeeling { concern }, NotSought, NoPanic, NotAtALoss, NotTorn, NoMotive,
    };
    How { Added, Renamed { from }, Removed };
    NewsKind {
        QuestPosted(quest), QuestClosed { quest, by },
        Began { action, goal, reasons }, Ended { action, outcome }, TimedOut { action },
        Heard { from, topic, lead }, Asked { from, topic, need }, Snubbed { by }, Message { from, payload },
        Caused { event, kind }, Learnt { event, source, said }, FoundOut { liar, event }, Found { event, thing },
        Told { claim, reception }, CaughtOut { liar, tie },
        AtRisk(commitment), Kept(commitment), Missed(commitment), OrderEnded { order, end },
        Paid(payment), Received { from, thing, kind }, WoreOut { thing, kind },
        Changed(change), Noticed { holder, var, value, source }, FoundWay { obstacle, is_there, source },
        Proposed(exchange), Exchanged { exchange, end }, Promised(promise), PromiseEnded { promise, end },
        Slain { by }, Arrived, Gone, TimeToDie, Story(story),
    };
    Obstacle { Closed(place), Destroyed(place), Cut(place, beyond) };
    OrderEnd { Done, Failed(action, failure), Impossible, TargetDead(who), TimedOut, Dropped, Cancelled, Died };
    Outcome { Done, Failed(failure), Interrupted };
    Question { About(subject), Greeting, Why(who), LastSeen(who), Whereabouts(time), Suspect(event) };
    Risk { TooFar, NoRoute, Delayed, Outranked(by), Dead };
    Source { Seen, Authored, Told(teller), Invented };
    Strength { Fading(level), Permanent };
    VarKind { Bool, Number(least, most), Choice(words) };
    When { JustNow, Today(part), Yesterday(part), DaysAgo, LastWeek, WeeksAgo, MonthsAgo, YearsAgo };
    WorldChange { Var { holder, var, value }, Obstacle { obstacle, is_there }, Built(place), Renamed(place), Life(npc) };
}

parameters! {
    MemoryParams {
        half_life, forget_threshold, scale, influence_rate, sensory_capacity, attention_span, fuzzy_nodes, fuzzy_edges
    };
    SocialParams { policy, gullibility, discount, lie_cost, hearsay };
    Temper {
        sensitivity, rashness, rule, grudge, duty, leisure, commitment, pleasure, timidity, conditioning, extinction, panic,
        novelty, daring, savouring, absorption, opportunism
    };
}

/// A reply or a brief, in words and as data. Rust has a call for each.
pub(crate) struct Worded<T> {
    pub(crate) text: String,
    pub(crate) lines: Vec<T>,
}

pub(crate) type Reply = Worded<Utterance>;
pub(crate) type Brief = Worded<BriefLine>;

records! { |it, world|
    Answer { npc, accepts, reasons };
    Ban { kind, doer, victim, place };
    Belief { event, parts, certainty, source, tellers, opinion, secret, withheld } with { doer = it.doer() };
    Brief { text, lines };
    BriefLine { section, rank, candour, said } with { text = world.say(&it.said) };
    Cause { who, blame, step, event, kind, doer, victim, teller } with { age = it.age(world.now()), gist = it.gist() };
    Change { table, key, how } counts { dropped };
    Claim { tie, certainty, teller, origin };
    Clue { kind, weight, tellers, flaw };
    Commitment { id, npc, place, at, until, priority, risk };
    Date<'_> { day, weekday, season, day_of_season, year };
    Entry { event, part, about };
    Exchange { id, deed, asker, asked, args, answers, place, until, turn } with { text = world.describe_deed(it.action()) };
    ExchangeInfo<'_> { key, asked, parameters };
    Explanation { options, bar, plan, action, beliefs, ties, feelings, dreads, premises, obstacles, refusals, suspects };
    Felt { emotion, amount, event, source, concern, coping };
    Hearing { time, tellers, parts, is_own_lie, retracts };
    Intent { id, npc, action, ends } with { text = world.describe_deed(it.action) };
    Lead { thing, kind, at };
    LifeInfo<'_> {
        id, key, name, gender, born, died, left, mother, father, marriages, children, home, archetype, stage, is_expecting,
        is_essential
    };
    Mention { who, kin, is_familiar, is_dead };
    News { time, npc, place, kind };
    NpcInfo<'_> { id, key, name, archetype, home, work, place, coins, control, goal, action };
    Order { id, npc, task, args };
    PagingStats {} counts {
        hits, misses, waits, pages_read, bytes_read, pages_written, bytes_written, resident_bytes, stored_bytes
    };
    Part { number, kind, time, earlier, place, doer, victim, object, thing, payload, count } with { text = world.say_part(it) };
    PastWeight { weight, until };
    PatchReport {} with { changes = it.changes().to_vec(), replanned = Count(it.replanned()), text = it.to_string() };
    Payment { seller, count, price, usual };
    PlaceInfo<'_> { id, key, name, kind, position, settlement_key, settlement_name } with { settlement = it.id.settlement() };
    Premise { holder, var, value, learnt };
    Promise { id, by, to, deed, args, made, due } with { text = world.describe_deed(it.action()) };
    Quest { id, giver, wants, reward, place, posted };
    Reason { because, weight };
    Recollection { from, to, opinion, strength, age, source, exact, secret };
    Reply { text, lines };
    Reputation { regard, members, well, ill };
    RoleInfo<'_> { key, target, importance, origin };
    Sighting { who, place, teller, flaw } with { from = it.from(), until = it.until() };
    StepReport { backlog } counts { units, thoughts, decisions, deferred, unheard };
    Story { people, events, is_complete } with { pattern = it.pattern.to_string(), text = world.say_story(it) };
    Summary {} counts {
        npcs, animals, settlements, things, memories, ties, groups, events, accounts, pages, page_bytes, dormant
    };
    Suspect { who, suspicion, clues };
    ThingInfo { id, kind, holder, owner, count, condition, on_sale };
    ThoughtBubble<'_> { key, thinker, topic, level, who, whom, what, place, event } with { text = world.say_thought(it) };
    Tie { from, kind, to, weight };
    Topic { question, prompt };
    Utterance {
        key, speaker, who, whom, what, object, thing, payload, place, count, event, tie, obstacle, opinion, certainty, source,
        tellers, when, topic, is_lie, voice
    } with { text = world.say(std::slice::from_ref(it)) };
    VarInfo<'_> { key, of, kind, known };
    Voice { listener, regard, mood, people };
    Weighed { goal, motive, detail, subject, weight, terms, objection, belief };
    WhyNot { goal, way, hindrance };
}

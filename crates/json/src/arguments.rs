//! The structs and the enums that calls take.

use serde_json::Value as Json;
use townsfolk::*;

use crate::convert::{Fields, FromJson};
use crate::error::Result;
use crate::handles::Untyped;
use crate::{CallError, Shape};

choices! {
    Audience { One(who), Members(group), TiedTo(kind, to), TiesOf(from, kind) };
    Message { Claim(tie), Order(task), Payload(payload) };
    Outcome { Done, Failed(failure), Interrupted };
    Question { About(subject), Greeting, Why(who), LastSeen(who), Whereabouts(time), Suspect(event) };
    Remark { Greeting, Event(event), Knowledge(kind), Whereabouts(thing, at), Snub, Confidence(event), Revelation(event) };
}

definitions! { |world|
    Ban(kind: Concept) = Ban::on(kind), {
        doer: NpcId => Ban::by,
        victim: NpcId => Ban::to,
        place: PlaceId => Ban::at,
    };
    BriefDef() = BriefDef::default(), {
        about: Subject => BriefDef::about,
        to: NpcId => BriefDef::to,
        lines: usize => BriefDef::lines,
        secrets: bool => flag(BriefDef::with_secrets),
    };
    ChronicleQuery() = ChronicleQuery::default(), {
        within: GameTime => ChronicleQuery::within,
        older_than: GameTime => ChronicleQuery::older_than,
        kind: Concept => ChronicleQuery::kind,
        who: NpcId => ChronicleQuery::who,
        place: PlaceId => ChronicleQuery::place,
        settlement: SettlementId => ChronicleQuery::settlement,
        believer: NpcId => ChronicleQuery::believer,
    };
    CommitmentDef(npc: NpcId, place: PlaceId, at: GameTime) = CommitmentDef::new(npc, place, at), {
        lasting: GameTime => CommitmentDef::lasting,
        priority: u8 => CommitmentDef::priority,
    };
    Cue(subject: Subject, place: Option<PlaceId>, missing: Option<bool>) = cue(subject, place, missing == Some(true))?, {
        attention: GameTime => Cue::attention,
        opinion: f32 => Cue::opinion,
    };
    EventDef(kind: &str, place: PlaceId) = EventDef::new(kind, place), {
        doer: NpcId => EventDef::by,
        victim: NpcId => EventDef::to,
        object: &str => EventDef::object,
        thing: ThingId => EventDef::thing,
        payload: u64 => EventDef::payload,
        count: u16 => EventDef::count,
        ago: GameTime => EventDef::ago,
        masked: bool => flag(EventDef::masked),
        parts: Vec<EventDef> => |def, parts| parts.into_iter().fold(def, EventDef::part),
    };
    ExchangeDef(key: &str, asker: NpcId, other: NpcId, args: Option<Vec<Untyped>>) = {
        let kind = world.exchange_kinds().find(|it| spelling::same(it.key, key));
        let parameters = kind.ok_or_else(|| ExchangeError::Unknown(key.to_owned()))?.parameters;
        let types = Vec::from_iter(parameters.into_iter().skip(1).map(|(_, sort)| sort));
        Untyped::typed(args, &types, world)?.into_iter().fold(ExchangeDef::new(key, asker, other), ExchangeDef::with)
    }, {};
    Glimpse(parts: Option<Vec<u8>>) = parts.map_or_else(Glimpse::whole, Glimpse::of_parts), {
        recognised: bool => Glimpse::recognised,
        implanted: bool => flag(Glimpse::implanted),
    };
    NpcDef(key: &str, archetype: Option<&str>) = archetype.map_or_else(|| NpcDef::player(key), |it| NpcDef::new(key, it)), {
        name: &str => NpcDef::name,
        gender: Gender => NpcDef::gender,
        home: PlaceId => NpcDef::home,
        work: PlaceId => NpcDef::work,
        coins: u32 => NpcDef::coins,
        stranger: bool => flag(NpcDef::stranger),
    };
    OrderDef(npc: NpcId, task: &str, args: Option<Vec<Untyped>>) = {
        let args = Untyped::typed(args, &world.task_parameters(task)?, world)?;
        args.into_iter().fold(OrderDef::new(npc, task), OrderDef::with)
    }, {
        within: GameTime => OrderDef::within,
    };
    PlaceDef(key: &str, kind: &str, neighbour: PlaceId, walk: GameTime) = PlaceDef::new(key, kind, neighbour, walk), {
        name: &str => PlaceDef::name,
        position: [f32; 2] => PlaceDef::position,
        routes: Vec<(PlaceId, GameTime)> => |def, routes| routes.into_iter().fold(def, |def, (to, walk)| def.route(to, walk)),
    };
    ThingDef(kind: &str, holder: Holder) = ThingDef::new(kind, holder), {
        owner: NpcId => ThingDef::owner,
        count: u16 => ThingDef::count,
        condition: f32 => ThingDef::condition,
        on_sale: bool => flag(ThingDef::on_sale),
    };
    Tie(from: Subject, kind: TieKind, to: Subject, weight: f32) = Tie::new(from, kind, to, weight), {};
    TieQuery() = TieQuery::all(), {
        from: Subject => TieQuery::from,
        to: Subject => TieQuery::to,
        kind: TieKind => TieQuery::kind,
        ever: bool => flag(TieQuery::ever),
    };
}

/// The setter for a field that is true or false, from a builder's method that takes no value.
fn flag<D>(set: fn(D) -> D) -> impl FnOnce(D, bool) -> D {
    move |def, is_set| if is_set { set(def) } else { def }
}

fn cue(subject: Subject, place: Option<PlaceId>, is_missing: bool) -> Result<Cue> {
    match (subject, place, is_missing) {
        (Subject::Thing(thing), Some(place), true) => Ok(Cue::missing(thing, place)),
        (Subject::Thing(thing), Some(place), false) => Ok(Cue::thing(thing, place)),
        (Subject::Npc(who), Some(place), false) => Ok(Cue::person(who, place)),
        (Subject::Place(place), None, false) => Ok(Cue::place(place)),
        _ => Err(CallError::invalid(
            "a cue is a place, or a thing or a character with its `place`; only a thing can be `missing`",
        )),
    }
}

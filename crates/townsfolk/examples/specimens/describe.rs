//! All that the public interface can read of a world, as text.
//!
//! Structs are printed field by field, so that a field which a later release adds changes nothing here.

use std::fmt::Debug;

use townsfolk::{
    Audience, Belief, Concept, DeedId, NpcId, NpcInfo, Part, PlaceId, Prefer, Recollection,
    Subject, ThingInfo, Tie, TieQuery, Utterance, World,
};
use xxhash_rust::xxh3::xxh3_64;

/// Lists of items, each under a label such as `tam beliefs`, whose last word is its topic.
pub(crate) type Description = Vec<(String, Vec<String>)>;

macro_rules! fields {
    ($value:expr; $($field:ident)*) => {{
        let value = &$value;
        [$(format!("{}={:?}", stringify!($field), value.$field)),*].join(" ")
    }};
}

/// Lists that are longer than this many bytes are given by their digest in [`brief`].
const SHORT: usize = 160;

pub(crate) fn world(mut world: World) -> Description {
    let mut all = Description::new();
    let cast = Vec::from_iter(everyone(&world).map(|npc| (npc.id, npc.key.to_owned())));
    for (npc, key) in &cast {
        all.extend(answers(&world, *npc).map(|(topic, items)| (format!("{key} {topic}"), items)));
    }
    // The rest is what is really held, which false recall would blur.
    world.set_false_recall(false);
    all.extend(shared(&world).map(|(topic, items)| (format!("world {topic}"), items)));
    for (npc, key) in &cast {
        all.extend(character(&world, *npc).map(|(topic, items)| (format!("{key} {topic}"), items)));
    }
    all
}

/// One line for each list that is not empty, which is small enough to check in.
pub(crate) fn brief(description: &Description) -> String {
    let line = |(label, items): &(String, Vec<String>)| match items.join("; ") {
        text if text.is_empty() => text,
        text if text.len() <= SHORT => format!("{label}: {text}\n"),
        text => format!("{label}: {} items, {:016x}\n", items.len(), xxh3_64(text.as_bytes())),
    };
    description.iter().map(line).collect()
}

fn everyone(world: &World) -> impl Iterator<Item = NpcInfo<'_>> {
    world.npcs().chain(world.animals()).chain(world.players())
}

/// What `npc` makes of what they hold, when asked.
fn answers(world: &World, npc: NpcId) -> impl Iterator<Item = (&'static str, Vec<String>)> {
    let said = |topic| world.ask(npc, topic).map(|said| (world.say(&said), each(&said, utterance)));
    let topics = world.events().map(Subject::from).chain([Concept::EVENT.into(), npc.into()]);
    let recalled = |cue| world.recall(npc, cue, Prefer::Best, None).map(|it| it.map(recollection));
    let options = world.explain(npc).map(|it| {
        each(&it.options, |it| fields!(it; goal motive detail subject weight terms objection))
    });
    [
        ("ask", shown(topics.map(said))),
        ("options", shown([options])),
        ("recall", shown(world.memories(npc).into_iter().flatten().map(recalled))),
        ("recalled_beliefs", beliefs(world, npc)),
    ]
    .into_iter()
}

fn shared(world: &World) -> impl Iterator<Item = (&'static str, Vec<String>)> {
    let places = Vec::from_iter(world.places().map(|place| place.id));
    let summary = world.summary().map(|it| {
        fields!(it; npcs animals settlements things memories ties groups events accounts pages page_bytes dormant)
    });
    let concept = |id| {
        let wider = Vec::from_iter(world.concepts().filter(|wider| world.is_a(id, *wider)));
        (id, world.concept_key(id), world.concept_name(id), wider)
    };
    let deed = |id| Some((id, world.deed_key(id)?, world.deed_name(id)));
    let routes = |from: &PlaceId| {
        let exits = world.exits(*from).map(Vec::from_iter);
        (*from, exits, Vec::from_iter(places.iter().map(|to| world.travel_time(*from, *to))))
    };
    let event = |id| (id, world.event(id).map(|it| each(&it, part)), world.who_knows(id));
    let group = |id| {
        let members = (world.members(id), world.recipients(Audience::Members(id)));
        (entity(world, id.into()), members, world.groups_of(id))
    };
    // Every id that the first few slots' worth of characters can have had, so the dead and the gone too.
    let slots = everyone(world).map(|npc| npc.id.slot() as u32).max().unwrap_or(0) + 8;
    let first = NpcId::first_in(0).to_bits();
    let ids = (1..=3).flat_map(|turn| (0..slots).map(move |slot| turn * first + slot));
    let id = |npc: NpcId| {
        let standing = (world.is_dead(npc), world.gender(npc), world.control(npc));
        (npc.to_bits(), entity(world, npc.into()), standing)
    };
    let ties = world.ties(TieQuery::all().ever()).expect("the ties are read");
    let history = |it: &Tie| {
        let past = world.tie_history(it.from, it.kind, it.to);
        (tie(it), past.map(|past| each(&past, |it| fields!(it; weight until))))
    };
    let commitment = |it: townsfolk::Commitment| {
        (it.id.to_bits(), fields!(it; npc place at until priority risk))
    };
    let quest =
        |it: townsfolk::Quest| (it.id.number(), fields!(it; giver wants reward place posted));
    let place = |it: townsfolk::PlaceInfo<'_>| {
        (
            fields!(it; id key name kind position settlement_key settlement_name),
            entity(world, it.id.into()),
        )
    };
    let things_at = |at: &PlaceId| world.things_at(*at).expect("things are read");
    [
        ("time", shown([(world.now(), world.seed())])),
        ("summary", shown([summary])),
        ("concepts", shown(world.concepts().map(concept))),
        ("deeds", shown((0..=u16::MAX).map(DeedId).map_while(deed))),
        ("emotions", shown(world.emotions())),
        ("tie_kinds", shown(world.tie_kinds().map(|kind| (kind, world.tie_kind_key(kind))))),
        ("places", shown(world.places().map(place))),
        ("routes", shown(places.iter().map(routes))),
        ("present", shown(places.iter().map(|at| (at, world.present_at(*at))))),
        ("things", places.iter().flat_map(things_at).map(|it| thing(world, it)).collect()),
        ("ids", shown(ids.filter_map(NpcId::from_bits).map(id))),
        ("groups", shown(world.groups().map(group))),
        ("ties", shown(ties.iter().map(history))),
        ("events", shown(world.events().map(event))),
        ("bans", world.bans().map(|it| fields!(it; kind doer victim place)).collect()),
        ("commitments", shown(world.commitments().map(commitment))),
        ("quests", shown(world.quests().map(quest))),
    ]
    .into_iter()
}

fn character(world: &World, npc: NpcId) -> impl Iterator<Item = (&'static str, Vec<String>)> {
    const READ: &str = "a living character is read";
    let info = world.npc(npc).expect(READ);
    let memories = world.memories(npc).expect(READ);
    let explanation = world.explain(npc).expect(READ);
    let others = || everyone(world).map(|other| other.id);
    let links = memories.iter().flat_map(|cue| world.associations(npc, *cue).expect(READ));
    let kinds = memories.iter().filter_map(|it| Some(world.believed_kind(npc, it.thing()?)));
    let claims = world.believed_ties(npc, TieQuery::all()).expect(READ);
    let intent = |it: townsfolk::Intent| (it.id.to_bits(), fields!(it; npc action ends));
    let memory = fields!(world.memory_params(npc).expect(READ);
        half_life forget_threshold scale influence_rate sensory_capacity attention_span fuzzy_nodes fuzzy_edges);
    let social = fields!(world.social_params(npc).expect(READ); policy gullibility discount lie_cost hearsay);
    let temper = fields!(world.temper(npc).expect(READ);
        sensitivity rashness rule grudge duty leisure commitment pleasure timidity conditioning extinction panic);
    let traits = ["agreeableness", "conscientiousness", "extraversion", "neuroticism", "vengeance"]
        .map(|key| world.trait_level(npc, key).ok());
    let dreads = memories.iter().map(|of| (of, world.dread(npc, *of))).filter(|it| it.1 != Ok(0.0));
    let reputation =
        |among| world.reputation(npc, among).map(|it| fields!(it; regard members well ill));
    let food = world.find_concept("food").unwrap_or(Concept::EVENT);
    [
        ("is", vec![fields!(info; id name archetype home work place coins control)]),
        ("does", vec![fields!(info; goal action)]),
        ("intent", shown(world.open_intent(npc).map(intent))),
        ("plan", shown([(&explanation.plan, explanation.action, explanation.bar)])),
        ("carries", world.carried_by(npc).expect(READ).map(|it| thing(world, it)).collect()),
        ("settings", vec![memory, social, temper, format!("{traits:?}")]),
        ("moods", shown(world.emotions().map(|emotion| (emotion, world.mood(npc, emotion))))),
        (
            "feelings",
            each(
                &explanation.feelings,
                |it| fields!(it; emotion amount event source concern coping),
            ),
        ),
        ("needs", shown(world.needs(npc).expect(READ))),
        ("dreads", shown(dreads)),
        (
            "roles",
            each(&world.roles(npc).expect(READ), |it| fields!(it; key target importance origin)),
        ),
        ("memories", shown(&memories)),
        ("links", links.map(recollection).collect()),
        ("kinds", shown(kinds)),
        ("beliefs", beliefs(world, npc)),
        ("claims", each(&claims, |it| tie(&it.tie) + " " + &fields!(it; certainty teller origin))),
        (
            "regard",
            shown(others().map(|other| (world.regard(npc, other), world.price(npc, other, food)))),
        ),
        (
            "groups",
            shown(world.groups_of(npc).expect(READ).into_iter().map(|it| (it, reputation(it)))),
        ),
    ]
    .into_iter()
}

fn beliefs(world: &World, npc: NpcId) -> Vec<String> {
    let belief = |it: Belief| {
        format!(
            "{} {:?}",
            fields!(it; event certainty source tellers opinion secret),
            each(&it.parts, part)
        )
    };
    let held =
        world.events().filter_map(|event| world.belief(npc, event).expect("a belief is read"));
    held.map(belief).collect()
}

/// The ways to name `subject`, and whether each leads back to it.
fn entity(world: &World, subject: Subject) -> String {
    let (key, id) = (world.entity_key(subject), world.game_id(subject));
    let by_key = key.as_ref().map(|key| world.find_entity(key) == Some(subject));
    let by_id = id.map(|id| world.find_by_game_id(id) == Some(subject));
    format!("{:?}", (subject, key, world.entity_name(subject), id, by_key, by_id))
}

fn thing(world: &World, it: ThingInfo) -> String {
    entity(world, it.id.into()) + &fields!(it; kind holder owner count condition on_sale)
}

fn tie(it: &Tie) -> String {
    fields!(it; from kind to weight)
}

fn part(it: &Part) -> String {
    fields!(it; number kind time place doer victim object count)
}

fn recollection(it: Recollection) -> String {
    fields!(it; from to opinion strength age source exact secret)
}

fn utterance(it: &Utterance) -> String {
    fields!(it; key speaker who whom what object place count event tie opinion certainty source tellers when)
}

fn each<T>(items: &[T], text: impl Fn(&T) -> String) -> Vec<String> {
    items.iter().map(text).collect()
}

fn shown(items: impl IntoIterator<Item: Debug>) -> Vec<String> {
    items.into_iter().map(|item| format!("{item:?}")).collect()
}

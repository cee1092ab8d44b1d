//! Greetings, requests and chats between two characters.

use smallvec::SmallVec;
use townsfolk_core::{Concept, Holder, NpcId, Subject, ThingId};
use townsfolk_memory::Telling;

use super::claims::mention_a_tie;
use crate::context::ThinkContext;
use crate::perceive::{self, Attention, Percept, SearchLog, write_off_unseen};
use crate::rumour::Tellings;
use crate::view::FRIEND;
use crate::{Lead, ThoughtNote};

/// The credence that is given to someone of whom nothing is known.
const STRANGER: f32 = 0.65;

pub(crate) fn greet(cx: &mut ThinkContext<'_>, who: NpcId) {
    cx.move_ties(&cx.at.rules.manners.greeting, who);
    cx.thought.said.push((who, Percept::Greeting(cx.me.id)));
}

/// Asks `who` to lend a thing of `kind`, or to say where one is.
pub(crate) fn ask_for(
    search: &mut SearchLog,
    cx: &mut ThinkContext<'_>,
    who: NpcId,
    kind: Concept,
) {
    cx.thought.said.push((who, Percept::Question { from: cx.me.id, topic: kind, need: true }));
    search.note_enquiry(who.into(), kind);
}

/// Asks `who` about `topic` for the sake of talking, and passes on some news.
pub(crate) fn start_chat(
    tellings: &mut Tellings,
    cx: &mut ThinkContext<'_>,
    who: NpcId,
    topic: Concept,
) {
    cx.thought.said.push((who, Percept::Question { from: cx.me.id, topic, need: false }));
    small_talk(tellings, cx, who);
    let mut telling = Telling::default();
    perceive::add_latest_changes(cx.mind(), &mut telling);
    if telling.links().next().is_some() {
        cx.thought.said.push((who, Percept::Mention { from: cx.me.id, telling }));
    }
}

/// Takes in what `teller` has mentioned on starting a chat. True if a plan could depend on it.
pub(crate) fn hear_mention(cx: &mut ThinkContext<'_>, teller: NpcId, mut telling: Telling) -> bool {
    weigh(cx, teller, &mut telling);
    perceive::hear(cx, teller, &telling)
}

/// Takes `telling` for no more than `teller`'s word is worth, and leaves out what it says of themselves.
fn weigh(cx: &ThinkContext<'_>, teller: NpcId, telling: &mut Telling) {
    telling.omit(cx.me.id);
    telling.discount(cx.circle.credence(cx.at.tie_context(), Some(teller)) / STRANGER);
}

/// Answers someone who needs a thing of `kind`. A friend, or the thing's owner, is handed one that
/// is not `in_hand`.
pub(crate) fn answer_request(
    cx: &mut ThinkContext<'_>,
    asker: NpcId,
    kind: Concept,
    in_hand: Option<ThingId>,
) {
    let (at, regard) = (cx.at, cx.mind().regard(asker));
    let telling = reply(cx, asker, kind);
    let spare = at.carried(kind).find(|thing| {
        let is_promised = cx.thought.loans.iter().any(|(_, lent)| *lent == thing.id);
        let is_free = !is_promised
            && Some(thing.id) != in_hand
            && !at.catalog.concepts.goods(thing.looks.kind).bulk;
        is_free && (regard >= FRIEND || thing.looks.owner == Some(asker))
    });
    if let Some(thing) = spare.filter(|_| telling.is_some()) {
        cx.thought.loans.push((asker, thing.id));
    }
    cx.thought.said.push((asker, Percept::Answer { from: cx.me.id, topic: kind, telling }));
}

/// Answers someone who has started a chat, and passes on some news in return.
pub(crate) fn answer_chat(
    tellings: &mut Tellings,
    cx: &mut ThinkContext<'_>,
    asker: NpcId,
    topic: Concept,
) {
    let mut telling = reply(cx, asker, topic);
    if let Some(telling) = &mut telling {
        perceive::add_latest_changes(cx.mind(), telling);
        small_talk(tellings, cx, asker);
        cx.move_ties(&cx.at.rules.manners.chat, asker);
    }
    cx.thought.said.push((asker, Percept::Answer { from: cx.me.id, topic, telling }));
}

/// What they can tell of things of the kind `topic`, and where those are.
pub(crate) fn knowledge_of(cx: &mut ThinkContext<'_>, topic: Concept) -> Telling {
    let (me, at) = (cx.me.id, cx.at);
    // They check their pack first, so that they do not claim to have what they have mislaid.
    write_off_unseen(cx, topic, Holder::Npc(me), &at.view.carried);
    let family = at.catalog.concepts.family(topic);
    cx.memory.tell(at.now, family.iter().map(|kind| Subject::from(*kind)), at.recall_noise(me))
}

/// Takes in `teller`'s answer on `topic`. With no `telling`, it is a snub. True if they have heard of a
/// change that a plan could depend on.
pub(crate) fn listen(
    attention: &Attention,
    search: &mut SearchLog,
    cx: &mut ThinkContext<'_>,
    teller: NpcId,
    topic: Concept,
    telling: Option<Telling>,
) -> bool {
    let (at, me, now) = (cx.at, cx.me.id, cx.at.now);
    let Some(mut telling) = telling else {
        cx.move_ties(&at.rules.manners.snub, teller);
        cx.note(ThoughtNote::Snubbed(teller));
        return false;
    };

    weigh(cx, teller, &mut telling);
    let placed = telling.links().filter_map(|(from, to)| Some((from.thing()?, to.holder()?)));
    let unknown: SmallVec<[_; 8]> = placed
        .filter(|(thing, holder)| cx.memory.whereabouts(now, *thing) != Some(*holder))
        .collect();

    let has_changes = perceive::hear(cx, teller, &telling);
    if search.has_enquired_exactly(teller.into(), topic) {
        // They asked, so they are listening hard.
        let params = cx.memory.params();
        let gain = params.attention_span.as_seconds() as f32 * params.scale
            / 10.0
            / (2 * unknown.len()) as f32;
        for &(thing, holder) in &unknown {
            cx.memory.rehearse(now, thing.into(), holder.into(), gain);
        }
    } else {
        cx.move_ties(&at.rules.manners.chat, teller);
    }
    // They know what they carry, wherever the teller last saw it.
    at.carried(topic).for_each(|thing| attention.note_carried(search, cx, *thing));

    let believed = unknown.into_iter().filter(|&(thing, holder)| {
        cx.memory.whereabouts(now, thing) == Some(holder)
            && holder != Holder::Npc(me)
            && at.roster.admits(holder.into())
    });
    let leads = believed.filter_map(|(thing, at)| {
        Some(Lead { thing, kind: cx.memory.looks(now, thing)?.kind, at })
    });
    // The most useful lead is to a thing that they want, and that lies where it can be fetched.
    let lead = leads
        .min_by_key(|lead| (!search.is_wanted(at, lead.kind), matches!(lead.at, Holder::Npc(_))));
    if lead.is_some_and(|lead| search.is_wanted(at, lead.kind)) {
        search.note_lead();
    }
    cx.note(ThoughtNote::Heard { from: teller, topic, lead });
    has_changes
}

/// What they tell `asker` of `topic`. An enemy is told nothing.
fn reply(cx: &mut ThinkContext<'_>, asker: NpcId, topic: Concept) -> Option<Telling> {
    (cx.mind().regard(asker) > -FRIEND).then(|| knowledge_of(cx, topic))
}

/// Their side of a chat with `listener`: some news, and a word about someone's ties.
fn small_talk(tellings: &mut Tellings, cx: &mut ThinkContext<'_>, listener: NpcId) {
    tellings.gossip(cx, listener);
    mention_a_tie(cx, listener);
}

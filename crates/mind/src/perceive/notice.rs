//! The memories that a sighting writes, and the corrections that follow from finding a thing gone.

use smallvec::SmallVec;
use townsfolk_core::{
    Concept, GameTime, Holder, Looks, NpcId, PlaceId, Subject, ThingId, ThingSeen, View,
};
use townsfolk_memory::{Link, Opinion, Sighting, Source, Strength};

use townsfolk_social::TieKind;

use super::{Observation, SearchLog};
use crate::context::ThinkContext;
use crate::view::Version;

/// The least attention that anything noticed at all has had.
pub(super) const INSTANT: GameTime = GameTime::seconds(1);
/// The strength that a true memory gains when a false recall of it is proved wrong.
const JOG: f32 = 4.0;

/// The impact that makes a memory about as lasting as seeing the thing most days would.
const HABITUAL: f32 = 0.55;

/// How good a thing seems to `judge`, who is partial to their own.
pub(crate) fn worth(looks: Looks, judge: NpcId) -> f32 {
    f32::from(looks.condition) / 200.0 + if looks.owner == Some(judge) { 0.5 } else { 0.0 }
}

/// Takes in one of the game's cues. The cue may have waited, so a thing that they have since picked up
/// is remembered as carried.
pub(crate) fn glimpse(
    search: &mut SearchLog,
    cx: &mut ThinkContext<'_>,
    sight: Observation,
    attention: GameTime,
    opinion: Option<f32>,
) {
    let carried = cx.at.view.carried.iter().find(|thing| sight.subject() == thing.id.into());
    let sight = carried.map_or(sight, |thing| Observation::Thing(*thing, Holder::Npc(cx.me.id)));
    if let Observation::Person(who, place) = sight {
        cx.memory.note_sighting(cx.me.id, Sighting::new(who, place, cx.at.now, cx.at.now));
    }
    notice(search, cx, [sight], attention.max(INSTANT), opinion);
}

/// Remembers `sights` as things that they have seen day after day, which makes a memory last.
pub(crate) fn notice_daily(
    search: &mut SearchLog,
    cx: &mut ThinkContext<'_>,
    sights: &[Observation],
) {
    for few in sights.chunks(8) {
        for link in links_of(search, cx, few.iter().copied(), None) {
            cx.memory.impress(cx.at.now, link, Source::Seen, Strength::FULL, HABITUAL);
        }
    }
}

/// Remembers the place that they are at, with this `opinion` of it.
pub(crate) fn rate_this_place(cx: &mut ThinkContext<'_>, opinion: f32) {
    let (here, span) = (cx.at.view.here, cx.memory.params().attention_span);
    cx.memory.observe(
        cx.at.now,
        span,
        &[Link::new(here.kind, here.id).opinion(Opinion::Is(opinion))],
    );
}

/// Deepens, by `impact`, their memory that the `sought` kind is to be had here. They have just enjoyed either
/// this place, or a thing of the kind that they `used`.
pub(crate) fn savour(
    cx: &mut ThinkContext<'_>,
    sought: Concept,
    used: Option<Concept>,
    impact: f32,
) {
    let (now, here, concepts) = (cx.at.now, cx.at.view.here, &cx.at.catalog.concepts);
    let Some(kind) = used.into_iter().chain([here.kind]).find(|kind| concepts.is_a(*kind, sought))
    else {
        return;
    };
    let held = cx.memory.belief(now, kind.into(), here.id.into()).map(|belief| belief.opinion);
    let link = Link::new(kind, here.id);
    let link = match held {
        // Pleasure does not undo dread, or the knowledge that there is none left.
        Some(..0.0) => return,
        _ if kind == here.kind => {
            link.opinion(Opinion::Is(impact + (1.0 - impact) * held.unwrap_or(0.0)))
        }
        Some(_) => link,
        // They brought it with them, which says nothing about this place.
        None => return,
    };
    cx.memory.impress(
        now,
        link,
        Source::Seen,
        Strength::Fading(Strength::FULL.value() * impact),
        impact,
    );
}

/// Remembers `sights`, which shared `attention`. An `opinion` replaces their own opinion of each.
pub(super) fn notice(
    search: &mut SearchLog,
    cx: &mut ThinkContext<'_>,
    sights: impl IntoIterator<Item = Observation>,
    attention: GameTime,
    opinion: Option<f32>,
) {
    let links = links_of(search, cx, sights, opinion);
    cx.memory.observe(cx.at.now, attention, &links);
}

/// What there is to remember of `sights`. Whatever else follows from seeing them is done here.
fn links_of(
    search: &mut SearchLog,
    cx: &mut ThinkContext<'_>,
    sights: impl IntoIterator<Item = Observation>,
    opinion: Option<f32>,
) -> SmallVec<[Link; 48]> {
    let (at, me) = (cx.at, cx.me.id);
    let judged = |link: Link| opinion.map_or(link, |opinion| link.opinion(Opinion::Is(opinion)));
    let mut links = SmallVec::new();
    for sight in sights {
        match sight {
            Observation::Place(place) => links.push(judged(Link::new(place.kind, place.id))),
            Observation::Person(who, place) => {
                if let Some(opinion) = opinion.filter(|_| who != me) {
                    cx.circle.set(at.tie_context(), TieKind::LIKES, who.into(), opinion);
                }
                links.push(Link::new(Concept::PERSON, who));
                links.push(Link::new(who, place).opinion(Opinion::Towards(1.0)));
            }
            Observation::Thing(ThingSeen { id, looks, .. }, holder) => {
                if search.is_wanted(at, looks.kind)
                    && cx.memory.whereabouts(at.now, id) != Some(holder)
                {
                    search.note_lead();
                }
                let worth = Opinion::AtFirst(worth(looks, me));
                links.push(judged(Link::new(looks.kind, id).looks(looks).opinion(worth)));
                links.push(Link::new(id, holder));
                if let Holder::Place(place) = holder {
                    let likelihood = if looks.on_sale { 1.0 } else { 0.5 };
                    links.push(Link::new(looks.kind, place).opinion(Opinion::Towards(likelihood)));
                }
            }
            Observation::Missing(subject, place) => miss(cx, subject, place),
        }
    }
    links
}

/// Corrects their memory after a search of this place for `kind`. What they believed was here and
/// did not find, is gone.
pub(super) fn take_stock(cx: &mut ThinkContext<'_>, kind: Concept) {
    let (at, here) = (cx.at, cx.at.view.here.id);
    if at.in_view(kind).count() < View::SOUGHT {
        write_off_unseen(cx, kind, Holder::Place(here), &at.view.things);
    }
    for &each in at.catalog.concepts.family(kind) {
        if at.in_view(each).next().is_none() {
            cx.memory.reconsider(at.now, each.into(), here.into(), Opinion::Towards(-1.0));
        }
    }
}

/// Corrects the memory of each thing of `kind` that is believed to be with `holder`, and is not in `seen`.
pub(crate) fn write_off_unseen(
    cx: &mut ThinkContext<'_>,
    kind: Concept,
    holder: Holder,
    seen: &[ThingSeen],
) {
    let believed = cx.mind().things_of(kind, Version::Stored).filter(|known| known.at == holder);
    let gone: SmallVec<[ThingId; 8]> = believed
        .map(|known| known.thing)
        .filter(|id| seen.iter().all(|thing| thing.id != *id))
        .collect();
    gone.into_iter().for_each(|thing| write_off(cx, thing, holder));
}

/// Remembers that a thing or a person was not at `place`.
pub(super) fn miss(cx: &mut ThinkContext<'_>, subject: Subject, place: PlaceId) {
    if let Some(thing) = subject.thing() {
        write_off(cx, thing, Holder::Place(place));
    } else {
        cx.memory.reconsider(cx.at.now, subject, place.into(), Opinion::Towards(-1.0));
    }
}

/// Stops believing that `thing` is with `holder`.
pub(super) fn write_off(cx: &mut ThinkContext<'_>, thing: ThingId, holder: Holder) {
    let (now, memory) = (cx.at.now, &mut *cx.memory);
    memory.refute(now, thing.into(), holder.into());
    match (memory.whereabouts(now, thing), memory.looks(now, thing)) {
        // They had misremembered, and being wrong jogs the memory.
        (Some(elsewhere), _) => memory.rehearse(now, thing.into(), elsewhere.into(), JOG),
        // A thing that cannot be found should not crowd out those that can.
        (None, Some(looks)) => {
            memory.reconsider(now, looks.kind.into(), thing.into(), Opinion::AtMost(0.0));
        }
        (None, None) => {}
    }
}

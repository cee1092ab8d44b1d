//! Noting who is about, and what they carry.

use townsfolk_core::{Concept, GameTime, NpcId, Part, ThingSeen};
use townsfolk_memory::{Link, Sighting, Source};

use crate::MindView;
use crate::context::ThinkContext;
use crate::rumour;

/// Remembers who is in view, and anything stolen that one of them is carrying.
pub(crate) fn note_surroundings(cx: &mut ThinkContext<'_>) {
    let (now, view) = (cx.at.now, cx.at.view);
    if !view.is_about || cx.archetype().is_some_and(|archetype| archetype.animal) {
        return;
    }
    if cx.at.report.is_some_and(|report| cx.at.is_sleep(report.action)) {
        cx.memory.note_waking(now, cx.me.id, view.here.id);
    }
    cx.memory.note_company(now, cx.me.id, view.here.id, &view.people);
    for &(carrier, thing) in &view.recognised {
        // No one can tell their own ale from any other.
        if !cx.at.catalog.concepts.goods(thing.looks.kind).bulk && is_missed(cx.mind(), thing) {
            let what = Link::new(thing.looks.kind, thing.id).looks(thing.looks);
            let span = cx.memory.params().attention_span;
            cx.memory.observe(now, span, &[what, Link::new(thing.id, carrier)]);
        }
    }
}

/// Whether they believe that such a `thing` has been taken from them. Otherwise one hammer is like another.
fn is_missed(mind: MindView<'_>, thing: ThingSeen) -> bool {
    let is_loss = |part: &Part| {
        part.victim == Some(mind.me)
            && part.object == Some(thing.looks.kind)
            && mind.at.catalog.concepts.presence(part.kind).opinion < 0.0
    };
    rumour::HeldAccount::in_mind(mind, is_loss).next().is_some()
}

/// Takes in the `sightings` that `teller` has told of.
pub(crate) fn hear_sightings(cx: &mut ThinkContext<'_>, teller: NpcId, sightings: Vec<Sighting>) {
    for mut sighting in sightings {
        sighting.teller = Some(teller);
        cx.memory.note_sighting(cx.me.id, sighting);
    }
}

impl<'a> MindView<'a> {
    /// Who was where and when, as it comes back to them. Their own stays are among these.
    pub fn sightings(self) -> impl DoubleEndedIterator<Item = Sighting> + 'a {
        let recalled = self.memory.sightings(self.at.now, self.me, self.at.recall_noise(self.me));
        recalled.filter(move |it| self.at.roster.contains(it.who))
    }

    /// The latest that they have seen or been told of `who`.
    pub fn last_sighting(self, who: NpcId) -> Option<Sighting> {
        self.sightings().filter(|it| it.who == who).max_by_key(Sighting::until)
    }

    /// How long it is since `who` was last seen, as far as they know.
    pub(crate) fn unseen_for(self, who: NpcId) -> GameTime {
        let now = self.at.now;
        let known = || self.memory.belief(now, Concept::PERSON.into(), who.into());
        // Being told where someone is usually found is no news of them.
        let last_met = || known().filter(|it| it.source == Source::Seen).map(|it| it.age);
        // Dormancy keeps up whom they know by sight, and not their sightings.
        self.last_sighting(who)
            .map(|it| now - it.until())
            .into_iter()
            .chain(last_met())
            .min()
            .unwrap_or(now)
    }
}

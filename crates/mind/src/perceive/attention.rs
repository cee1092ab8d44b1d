use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{
    Action, DeedId, Failure, GameTime, Holder, Outcome, Report, Subject, ThingSeen, View,
};
use townsfolk_memory::Memory;

use super::notice::{INSTANT, glimpse, miss, notice, take_stock, write_off};
use super::{Observation, SearchLog};
use crate::context::ThinkContext;

/// What a character is looking at. It keeps working memory equal to what is in view, in hand or watched.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Attention {
    /// The game's cues that are in working memory, and since when.
    watching: Vec<(Observation, GameTime)>,
}

/// For this long, a sight that has not changed is not worth a second look.
const FRESH: GameTime = GameTime::hours(1);
/// The attention that is paid to a thing that one handles.
const HANDLING: GameTime = GameTime::seconds(20);

impl Attention {
    /// Learns from the action that has just ended, and from the view that it left.
    pub(crate) fn take_report(
        &mut self,
        search: &mut SearchLog,
        cx: &mut ThinkContext<'_>,
        report: &Report,
    ) {
        let here = cx.at.view.here.id;
        if let Some(mut tool) = report.broke {
            tool.looks.condition = 0;
            self.note_carried(search, cx, tool);
            write_off(cx, tool.id, Holder::Npc(cx.me.id));
        }
        match (report.action, report.action.deed(), report.outcome) {
            (_, Some((deed, _)), Outcome::Done) => practise(cx, deed),
            (Action::Go { .. }, _, Outcome::Done) => self.stop_watching_all(search, cx),
            (Action::Buy { thing, kind }, _, Outcome::Failed(why)) => {
                search.refusals_mut().note(cx.mind(), thing, kind, why)
            }
            _ => {}
        }
        if let Some(kind) = report.searched_for() {
            take_stock(cx, kind);
            search.note_enquiry(here.into(), kind);
        }
        if report.outcome == Outcome::Failed(Failure::NotThere) {
            let thing = report.action.thing().map(|(thing, _)| Subject::from(thing));
            let missed = || {
                report.action.deed()?.1.iter().find_map(|it| {
                    it.subject().filter(|it| it.thing().is_some() && !cx.at.view.shows(*it))
                })
            };
            if let Some(sought) =
                thing.or_else(missed).or(report.action.person().map(Subject::from))
            {
                miss(cx, sought, here);
            }
        }
        match (report.action, report.handled) {
            (Action::Take { thing, kind }, Some(pile))
                if thing != pile.id && cx.at.catalog.concepts.goods(kind).bulk =>
            {
                // It has all gone into a pile that they already carried.
                write_off(cx, thing, Holder::Place(here));
                search.forget_enquiries();
            }
            (Action::Take { .. } | Action::Buy { .. } | Action::Steal { .. }, Some(thing)) => {
                self.note_carried(search, cx, thing);
                search.forget_enquiries();
            }
            (Action::Equip { .. }, Some(thing)) => self.note_carried(search, cx, thing),
            (Action::Put { .. } | Action::Offer { .. }, Some(thing)) => {
                notice(
                    search,
                    cx,
                    [Observation::Thing(thing, Holder::Place(here))],
                    HANDLING,
                    None,
                );
            }
            (Action::Mislay { .. }, _) => {}
            _ => self.look_around(search, cx),
        }
    }

    /// Lets go of the last place's cues, and looks round the new place.
    pub(crate) fn arrive(&mut self, search: &mut SearchLog, cx: &mut ThinkContext<'_>) {
        self.stop_watching_all(search, cx);
        self.look_around(search, cx);
    }

    /// Empties working memory, with no last look at anything.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        memory.focus([]);
        self.watching.clear();
    }

    /// Sensory memory: as many of `sights` as there is room for, drawn by salience, enter working memory.
    pub(crate) fn begin_watching(
        &mut self,
        search: &mut SearchLog,
        cx: &mut ThinkContext<'_>,
        mut sights: Vec<Observation>,
    ) {
        let at = cx.at;
        self.watching.retain(|(sight, _)| at.roster.admits(sight.subject()));
        sights.retain(|sight| self.position_of(*sight).is_none());
        let room =
            usize::from(cx.memory.params().sensory_capacity).saturating_sub(self.watching.len());
        let salience = |sight: &Observation| match sight {
            Observation::Thing(thing, _) => at.catalog.concepts.presence(thing.looks.kind).salience,
            _ => 1.0,
        };
        for &mut sight in cx.rng.draw(&mut sights, room, salience) {
            self.watching.push((sight, at.now));
            glimpse(search, cx, sight, INSTANT, None);
        }
        self.refocus(cx);
    }

    /// Takes a last look at a cue. The look is worth the time that the cue has been watched, shared
    /// among all the cues: one of three that were watched for 30 seconds gets 10.
    pub(crate) fn stop_watching(
        &mut self,
        search: &mut SearchLog,
        cx: &mut ThinkContext<'_>,
        sight: Observation,
    ) {
        let Some(position) = self.position_of(sight) else { return };
        let share = 1.0 / self.watching.len() as f32;
        let linger =
            (cx.at.now - self.watching.remove(position).1).min(cx.memory.params().attention_span);
        glimpse(search, cx, sight, linger.scaled(share), None);
        self.refocus(cx);
    }

    /// Remembers having `thing`. One loaf is like another, so bulk goods are not remembered singly.
    pub(crate) fn note_carried(
        &self,
        search: &mut SearchLog,
        cx: &mut ThinkContext<'_>,
        thing: ThingSeen,
    ) {
        if !cx.at.catalog.concepts.goods(thing.looks.kind).bulk
            || cx.memory.whereabouts(cx.at.now, thing.id).is_some()
        {
            notice(search, cx, [Observation::Thing(thing, Holder::Npc(cx.me.id))], HANDLING, None);
            self.refocus(cx);
        }
    }

    fn position_of(&self, sight: Observation) -> Option<usize> {
        self.watching.iter().position(|(watched, _)| watched.subject() == sight.subject())
    }

    fn stop_watching_all(&mut self, search: &mut SearchLog, cx: &mut ThinkContext<'_>) {
        while let Some(&(sight, _)) = self.watching.last() {
            self.stop_watching(search, cx, sight);
        }
    }

    fn look_around(&self, search: &mut SearchLog, cx: &mut ThinkContext<'_>) {
        let (view, span) = (cx.at.view, cx.memory.params().attention_span);
        let (now, here, memory) = (cx.at.now, view.here.id, &*cx.memory);
        // What they have only just taken in, in full and as it still is, is not taken in again.
        let is_new =
            |from: Subject, looks| !memory.has_just_seen(now, FRESH, (from, here.into()), looks);
        let things = view.things.iter().filter(|it| is_new(it.id.into(), Some(it.looks)));
        let people = view.people.iter().filter(|who| is_new((**who).into(), None));

        let mut sights = SmallVec::<[_; 16]>::new();
        sights.extend(things.map(|thing| Observation::Thing(*thing, Holder::Place(here))));
        sights.extend(people.map(|who| Observation::Person(*who, here)));
        if is_new(view.here.kind.into(), None) {
            sights.insert(0, Observation::Place(view.here));
        }
        if !sights.is_empty() {
            notice(search, cx, sights, span, None);
        }
        self.refocus(cx);
    }

    fn refocus(&self, cx: &mut ThinkContext<'_>) {
        let View { things, carried, people, .. } = cx.at.view;
        let things = things.iter().chain(carried).map(|thing| thing.id.into());
        let people = people.iter().map(|who| (*who).into());
        cx.memory.focus(
            things.chain(people).chain(self.watching.iter().map(|(sight, _)| sight.subject())),
        );
    }
}

/// What doing a deed does to memory: its recipe sinks in, and drink fogs it.
fn practise(cx: &mut ThinkContext<'_>, deed: DeedId) {
    let Some(deed) = cx.at.catalog.deed(deed) else { return };
    if !deed.makes.is_empty() {
        let recipe: SmallVec<[Subject; 4]> =
            deed.uses.iter().chain(&deed.makes).map(|(kind, _)| (*kind).into()).collect();
        cx.memory.observe_in_order(cx.at.now, HANDLING, &recipe);
    }
    if let Some((factor, span)) = deed.fogs {
        cx.memory.fog(cx.at.now, factor, span);
        cx.note_all_expiries();
    }
}

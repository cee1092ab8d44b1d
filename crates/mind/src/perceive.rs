//! What is seen becomes memory. These are the edges that a mind keeps, and what their opinions mean:
//!
//! | from | to | opinion |
//! |---|---|---|
//! | a kind of thing | a thing | how good it is |
//! | a kind of thing | a place | how likely one is to be had there |
//! | a thing | a place, or its carrier | |
//! | a kind of place | a place | its appeal |
//! | `person` | a character | |
//! | a character | a place | how likely they are to be there |
//! | a kind of thing | the next in a recipe | |
//! | `event` | an account | what they think of it |

use smallvec::SmallVec;
use townsfolk_core::{
    Action, Concept, DeedId, Failure, GameTime, Holder, Looks, NpcId, Outcome, PlaceId, Report,
    Subject, ThingId, ThingSeen, View,
};
use townsfolk_memory::{Link, Opinion};

use townsfolk_social::TieKind;

use crate::Sight;
use crate::beliefs::things_of;
use crate::think::Thinker;

/// The least attention that anything noticed at all has had.
const INSTANT: GameTime = GameTime::seconds(1);
/// The attention paid to a thing that one handles.
const HANDLING: GameTime = GameTime::seconds(20);
/// The strength that a memory gains from having led its owner astray.
const JOG: f32 = 4.0;
/// How many fruitless enquiries are kept in mind.
const ENQUIRIES: usize = 32;

/// How good a thing seems to `judge`, who is partial to their own.
pub(crate) fn worth(looks: Looks, judge: NpcId) -> f32 {
    f32::from(looks.condition) / 200.0 + if looks.owner == Some(judge) { 0.5 } else { 0.0 }
}

impl Thinker<'_> {
    /// Learns from the action that has just ended, and from the view that it left.
    pub(crate) fn take_in(&mut self, report: &Report) {
        let view = self.at.view;
        let here = view.here.id;
        if let Some(mut tool) = report.broke {
            tool.looks.condition = 0;
            self.note_carried(tool);
            self.write_off(tool.id, Holder::Npc(self.state.me.id));
        }
        match (report.action, report.outcome) {
            (Action::Perform { deed, .. }, Outcome::Done) => {
                let nature = &self.at.rules.nature;
                self.state.heart.satisfy(
                    nature,
                    self.at.now,
                    deed,
                    nature.quality(report.used.unwrap_or(view.here.kind)),
                );
                self.practise(deed);
            }
            (Action::Go { .. }, Outcome::Done) => self.stop_watching_all(),
            _ => {}
        }
        if let Some(kind) = report.searched_for() {
            self.take_stock(kind);
        }
        if report.outcome == Outcome::Failed(Failure::NotThere) {
            let thing = report.action.thing().map(|(thing, _)| Subject::from(thing));
            if let Some(sought) = thing.or(report.action.person().map(Subject::from)) {
                self.miss(sought, here);
            }
        }
        match (report.action, report.handled) {
            (Action::Take { thing, kind }, Some(pile))
                if thing != pile.id && self.at.catalog.concepts.goods(kind).bulk =>
            {
                // It has all gone into a pile that they already carried.
                self.write_off(thing, Holder::Place(here));
                self.state.enquiries.clear();
            }
            (Action::Take { .. } | Action::Buy { .. } | Action::Steal { .. }, Some(thing)) => {
                self.note_carried(thing);
                self.state.enquiries.clear();
            }
            (Action::Equip { .. }, Some(thing)) => self.note_carried(thing),
            (Action::Put { .. } | Action::Offer { .. }, Some(thing)) => {
                self.notice([Sight::Thing(thing, Holder::Place(here))], HANDLING, None);
            }
            (Action::Mislay { .. }, _) => {}
            _ => self.look_around(),
        }
    }

    /// The game has put them somewhere else.
    pub fn arrive(&mut self) {
        self.stop_watching_all();
        self.look_around();
    }

    fn stop_watching_all(&mut self) {
        while let Some(&(sight, _)) = self.state.watching.last() {
            self.stop_watching(sight);
        }
    }

    fn look_around(&mut self) {
        let view = self.at.view;
        let things =
            view.things.iter().map(|thing| Sight::Thing(*thing, Holder::Place(view.here.id)));
        let people = view.people.iter().map(|who| Sight::Person(*who, view.here.id));
        self.notice(
            [Sight::Place(view.here)].into_iter().chain(things).chain(people),
            self.memory.params().attention_span,
            None,
        );
        self.refocus();
    }

    /// What doing a deed does to memory: its recipe sinks in, and drink fogs it.
    fn practise(&mut self, deed: DeedId) {
        let Some(deed) = self.at.catalog.deed(deed) else { return };
        if !deed.makes.is_empty() {
            let recipe: SmallVec<[Subject; 4]> =
                deed.uses.iter().chain(&deed.makes).map(|(kind, _)| (*kind).into()).collect();
            self.memory.observe_in_order(self.at.now, HANDLING, &recipe);
        }
        if let Some((factor, span)) = deed.fogs {
            self.memory.fog(self.at.now, factor, span);
            self.note_holdings();
        }
    }

    /// Takes in one of the game's cues, which may have waited while other things happened.
    pub(crate) fn glimpse(&mut self, sight: Sight, attention: GameTime, opinion: Option<f32>) {
        let carried = self.at.view.carried.iter().find(|thing| sight.subject() == thing.id.into());
        let sight =
            carried.map_or(sight, |thing| Sight::Thing(*thing, Holder::Npc(self.state.me.id)));
        self.notice([sight], attention.max(INSTANT), opinion);
    }

    /// Sensory memory: as many of `sights` as there is room for, by salience, enter working memory.
    pub(crate) fn begin_watching(&mut self, mut sights: Vec<Sight>) {
        let (at, watching) = (self.at, &mut self.state.watching);
        watching.retain(|(sight, _)| at.roster.admits(sight.subject()));
        sights.retain(|sight| {
            watching.iter().all(|(watched, _)| watched.subject() != sight.subject())
        });
        let room =
            usize::from(self.memory.params().sensory_capacity).saturating_sub(watching.len());
        let salience = |sight: &Sight| match sight {
            Sight::Thing(thing, _) => at.catalog.concepts.presence(thing.looks.kind).salience,
            _ => 1.0,
        };
        for &mut sight in self.rng.draw(&mut sights, room, salience) {
            self.state.watching.push((sight, at.now));
            self.glimpse(sight, INSTANT, None);
        }
        self.refocus();
    }

    /// A last look, worth this cue's share of the time that it has lingered in working memory.
    pub(crate) fn stop_watching(&mut self, sight: Sight) {
        let watching = &mut self.state.watching;
        let Some(position) =
            watching.iter().position(|(watched, _)| watched.subject() == sight.subject())
        else {
            return;
        };
        let share = 1.0 / watching.len() as f32;
        let linger =
            (self.at.now - watching.remove(position).1).min(self.memory.params().attention_span);
        self.glimpse(sight, linger.scaled(share), None);
        self.refocus();
    }

    /// Working memory is what is in view or in hand.
    fn refocus(&mut self) {
        let View { things, carried, people, .. } = self.at.view;
        let seen = things
            .iter()
            .chain(carried)
            .map(|thing| thing.id.into())
            .chain(people.iter().map(|who| (*who).into()));
        self.memory.focus(seen.chain(self.state.watching.iter().map(|(sight, _)| sight.subject())));
    }

    /// Remembers `sights`, which shared `attention`. `opinion` replaces their own of each.
    pub(crate) fn notice(
        &mut self,
        sights: impl IntoIterator<Item = Sight>,
        attention: GameTime,
        opinion: Option<f32>,
    ) {
        let judged =
            |link: Link| opinion.map_or(link, |opinion| link.opinion(Opinion::Is(opinion)));
        let mut links = SmallVec::<[Link; 48]>::new();
        for sight in sights {
            match sight {
                Sight::Place(place) => links.push(judged(Link::new(place.kind, place.id))),
                Sight::Person(who, place) => {
                    if let Some(opinion) = opinion.filter(|_| who != self.state.me.id) {
                        self.circle.set(self.at.moment(), TieKind::LIKES, who.into(), opinion);
                    }
                    links.push(Link::new(Concept::PERSON, who));
                    links.push(Link::new(who, place).opinion(Opinion::Towards(1.0)));
                }
                Sight::Thing(ThingSeen { id, looks, .. }, holder) => {
                    if self.is_wanted(looks.kind)
                        && self.memory.whereabouts(self.at.now, id) != Some(holder)
                    {
                        self.try_again();
                    }
                    let worth = Opinion::AtFirst(worth(looks, self.state.me.id));
                    links.push(judged(Link::new(looks.kind, id).looks(looks).opinion(worth)));
                    links.push(Link::new(id, holder));
                    if let Holder::Place(place) = holder {
                        let likelihood = if looks.on_sale { 1.0 } else { 0.5 };
                        links.push(
                            Link::new(looks.kind, place).opinion(Opinion::Towards(likelihood)),
                        );
                    }
                }
                Sight::Missing(subject, place) => self.miss(subject, place),
            }
        }
        self.memory.observe(self.at.now, attention, &links);
    }

    /// Remembers having `thing`. One loaf is like another, so bulk goods are not remembered singly.
    pub(crate) fn note_carried(&mut self, thing: ThingSeen) {
        if !self.at.catalog.concepts.goods(thing.looks.kind).bulk
            || self.memory.whereabouts(self.at.now, thing.id).is_some()
        {
            self.notice([Sight::Thing(thing, Holder::Npc(self.state.me.id))], HANDLING, None);
            self.refocus();
        }
    }

    pub(crate) fn is_wanted(&self, kind: Concept) -> bool {
        self.state.wanted.iter().any(|wanted| self.at.catalog.concepts.is_a(kind, *wanted))
    }

    /// This place has been looked over for `kind`, so what was believed here and is not, is gone.
    fn take_stock(&mut self, kind: Concept) {
        let (now, here) = (self.at.now, self.at.view.here.id);
        if self.at.in_view(kind).count() < View::SOUGHT {
            self.write_off_unseen(kind, Holder::Place(here), &self.at.view.things);
        }
        for &each in self.at.catalog.concepts.family(kind) {
            if self.at.in_view(each).next().is_none() {
                self.memory.reconsider(now, each.into(), here.into(), Opinion::Towards(-1.0));
            }
        }
        self.note_enquiry(here.into(), kind);
    }

    /// Keeps in mind that a place has been searched, or a person asked, for `kind`.
    pub(crate) fn note_enquiry(&mut self, of: Subject, kind: Concept) {
        if self.state.enquiries.len() >= ENQUIRIES {
            self.state.enquiries.remove(0);
        }
        self.state.enquiries.push((of, kind));
    }

    /// Corrects the memory of each thing of `kind` that is believed with `holder`, and not in `seen`.
    pub(crate) fn write_off_unseen(&mut self, kind: Concept, holder: Holder, seen: &[ThingSeen]) {
        let believed = things_of(self.memory, self.at, kind, None)
            .filter(|known| known.at == holder)
            .map(|known| known.thing);
        let gone: SmallVec<[ThingId; 8]> =
            believed.filter(|id| seen.iter().all(|thing| thing.id != *id)).collect();
        gone.into_iter().for_each(|thing| self.write_off(thing, holder));
    }

    fn miss(&mut self, subject: Subject, place: PlaceId) {
        match subject.thing() {
            Some(thing) => self.write_off(thing, Holder::Place(place)),
            None => {
                _ = self.memory.reconsider(
                    self.at.now,
                    subject,
                    place.into(),
                    Opinion::Towards(-1.0),
                )
            }
        }
    }

    fn write_off(&mut self, thing: ThingId, holder: Holder) {
        let now = self.at.now;
        self.memory.refute(now, thing.into(), holder.into());
        match (self.memory.whereabouts(now, thing), self.memory.looks(now, thing)) {
            // They had misremembered, and being wrong jogs the memory.
            (Some(elsewhere), _) => self.memory.rehearse(now, thing.into(), elsewhere.into(), JOG),
            // A thing that cannot be found should not crowd out those that can.
            (None, Some(looks)) => {
                _ = self.memory.reconsider(
                    now,
                    looks.kind.into(),
                    thing.into(),
                    Opinion::AtMost(0.0),
                )
            }
            (None, None) => {}
        }
    }
}

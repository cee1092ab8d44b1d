use rand::RngExt;
use townsfolk_affect::{AffectState, EmotionId};
use townsfolk_core::{Concept, EventId, GameTime, NpcId, PlaceId, Purpose, Rng, Subject};
use townsfolk_memory::{Recollection, Source};
use townsfolk_social::{Circle, Tie, TieKind};

use super::{Mention, Utterance, Voice, When};
use crate::mind::MindState;
use crate::view::clarity;
use crate::{Mind, MindView, Situation};

/// Something that a character can be asked. Any [`Subject`] converts to [`About`](Self::About).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// "What can you tell me of this?" It is a thing, a person, a group, a place, an event, or a kind of any.
    About(Subject),
    /// "Good day." The reply shows how the two stand.
    Greeting,
    /// "Why do you feel as you do about them?"
    Why(NpcId),
    /// "Where did you last see them?"
    LastSeen(NpcId),
    /// "Where were you then?"
    Whereabouts(GameTime),
    /// "Who do you think did it?"
    Suspect(EventId),
}

/// A character who is being asked.
#[derive(Clone, Copy, Debug)]
pub struct Speaker<'a> {
    pub(super) mind: MindView<'a>,
    pub(super) state: &'a MindState,
    pub(super) listener: Option<NpcId>,
}

/// Some statements that go together, with how much they are worth saying.
pub(super) type Point = (f32, Vec<Utterance>);

/// The most points in one answer.
pub(super) const POINTS: usize = 3;
/// A point that is worth less than this is made only if there is no other.
const WORTH_SAYING: f32 = 0.3;
/// An emotion this strong shows in how they speak.
pub(super) const SHOWS: f32 = 0.3;
/// Someone whose face is this vivid to them is more than a passer-by.
const FAMILIAR: f32 = 4.0;
/// The most people who are looked through for some purpose.
pub(super) const CIRCLE: usize = 64;

impl Question {
    /// "What news?"
    pub const NEWS: Self = Self::About(Subject::Concept(Concept::EVENT));
}

impl<T: Into<Subject>> From<T> for Question {
    fn from(topic: T) -> Self {
        Self::About(topic.into())
    }
}

impl Mind {
    /// This mind and `circle`, which is its own, speaking to `listener` or else to no one in particular.
    pub fn speaker<'a>(
        &'a self,
        circle: &'a Circle,
        at: &'a Situation<'a>,
        listener: Option<NpcId>,
    ) -> Speaker<'a> {
        let mind = self.view(circle, at);
        Speaker { mind, state: &self.state, listener: listener.filter(|it| *it != mind.me) }
    }
}

impl<'a> Speaker<'a> {
    /// Their reply to `question`, which has at least one statement. `kind_of` says what kind of place each place is.
    pub fn reply(
        self,
        question: Question,
        kind_of: impl Fn(PlaceId) -> Option<Concept>,
    ) -> Vec<Utterance> {
        let said = match question {
            Question::About(topic) => self.about(topic, POINTS, kind_of),
            Question::Greeting => self.greeting(),
            Question::Why(who) => self.why(who),
            Question::LastSeen(who) => self.last_seen(who),
            Question::Whereabouts(time) => self.whereabouts(time),
            Question::Suspect(event) => self.suspicion(event),
        };
        self.voiced(if said.is_empty() { vec![self.say("dont-know")] } else { said })
    }

    /// The people whose faces they know, as far as a bounded search finds them.
    pub fn known_people(self) -> impl Iterator<Item = NpcId> + 'a {
        let MindView { memory, at, me, .. } = self.mind;
        let faces = memory.leads(at.now, Concept::PERSON.into()).filter_map(Subject::npc);
        faces.filter(move |who| *who != me && at.roster.contains(*who)).take(CIRCLE)
    }

    /// The `most` points that are best worth making about `topic`.
    pub(super) fn about(
        self,
        topic: Subject,
        most: usize,
        kind_of: impl Fn(PlaceId) -> Option<Concept>,
    ) -> Vec<Utterance> {
        let concepts = &self.mind.at.catalog.concepts;
        let points = match topic {
            Subject::Event(event) => return self.of_event(event),
            Subject::Account(account) => return self.of_event(account.event),
            Subject::Concept(kind) if concepts.is_a(kind, Concept::EVENT) => {
                return self
                    .news(kind, most.div_ceil(POINTS))
                    .into_iter()
                    .flat_map(|it| it.1)
                    .collect();
            }
            Subject::Concept(Concept::PERSON) => self.of_dearest(),
            Subject::Concept(kind) => return self.of_kind(kind),
            Subject::Thing(thing) => {
                let events = self.anecdotes(|part| part.thing == Some(thing));
                self.of_thing(topic)
                    .map(|it| (f32::MAX, vec![it]))
                    .into_iter()
                    .chain(events)
                    .collect()
            }
            Subject::Npc(who) => self.of_person(who),
            Subject::Group(_) => self.of_ties(topic),
            Subject::Place(place) => self.of_place(place, kind_of(place)),
            _ => Vec::new(),
        };
        best_of(points, most)
    }

    /// Gives each statement what a language needs in order to make it sound like them.
    pub(super) fn voiced(self, mut said: Vec<Utterance>) -> Vec<Utterance> {
        let regard = self.listener.and_then(|it| self.professed_regard(it)).unwrap_or(0.0);
        let mood = self.moods().filter(|it| it.2 >= SHOWS).max_by(|a, b| a.2.total_cmp(&b.2));
        for utterance in &mut said {
            let people = [utterance.who, utterance.whom].into_iter().flatten();
            let tellers =
                [utterance.tellers.first(), utterance.tellers.last()].into_iter().flatten();
            let people = people.chain(tellers.copied()).map(|who| self.mention(who)).collect();
            let mood = mood.map(|(_, key, _)| key.to_owned());
            utterance.voice = Some(Voice { listener: self.listener, regard, mood, people });
        }
        said
    }

    /// Each emotion, with its key and how strongly they feel it.
    pub(super) fn moods(self) -> impl Iterator<Item = (EmotionId, &'a str, f32)> {
        let (at, affect) = (self.mind.at, self.affect());
        let emotions = (0..).map(EmotionId).zip(&at.rules.affect.emotions);
        emotions
            .map(move |(id, def)| (id, def.key.as_str(), affect.mood(&at.rules.affect, at.now, id)))
    }

    pub(super) fn affect(self) -> &'a AffectState {
        self.state.feelings.affect()
    }

    fn mention(self, who: NpcId) -> Mention {
        Mention {
            who,
            kin: self.kinship(who).map(|tie| tie.kind),
            is_familiar: self.is_familiar(who),
            is_dead: self.mind.speaks_of_as_dead(who),
        }
    }

    pub(super) fn is_familiar(self, who: NpcId) -> bool {
        let MindView { memory, circle, at, .. } = self.mind;
        let face = memory.belief(at.now, Concept::PERSON.into(), who.into());
        let mut own = circle.ties(at.tie_context(), None, Some(who.into()));
        face.is_some_and(|it| it.strength.value() >= FAMILIAR)
            || own.any(|tie| !at.tie_context().kinds().is_secret(tie.kind))
    }

    /// Their own tie to `who` of a kind that says what the two are to each other, if they would own to one.
    pub(super) fn kinship(self, who: NpcId) -> Option<Tie> {
        let mut ties = self.own_words(who.into()).into_iter();
        ties.find(|tie| self.is_kinship(*tie) && tie.from == self.mind.me.into())
    }

    /// Whether `tie` holds between two people, and is of one of content's kinds that never fade and have no
    /// rival, such as `spouse`.
    pub(super) fn is_kinship(self, tie: Tie) -> bool {
        let is_built_in = [TieKind::MEMBER, TieKind::MOURNS, TieKind::BOND].contains(&tie.kind);
        let kinds = self.mind.at.tie_context().kinds();
        let is_for_life = kinds.rivals(tie.kind).is_empty()
            && kinds.get(tie.kind).is_ok_and(|it| it.half_life.is_none());
        let is_personal = tie.from.npc().and(tie.to.npc()).is_some();
        is_personal && !is_built_in && tie.weight > 0.0 && is_for_life
    }

    /// A number from 0.5 up to 1.5 that is always the same for them and this `subject`.
    pub(super) fn whim(self, subject: impl Into<Subject>) -> f32 {
        let MindView { me, at, .. } = self.mind;
        0.5 + Rng::new(at.seed, me.to_bits(), Purpose::Recall, !subject.into().to_bits())
            .random::<f32>()
    }

    pub(super) fn is_open(self, belief: &Recollection) -> bool {
        !belief.secret && self.mind.at.roster.admits(belief.to)
    }

    pub(super) fn recall(self, belief: Recollection) -> Option<Recollection> {
        self.mind.recall(belief).filter(|recalled| self.mind.at.roster.admits(recalled.to))
    }

    /// A statement that rests on `belief`.
    pub(super) fn on(self, key: &'static str, belief: &Recollection) -> Utterance {
        let (tellers, trust) = if let Source::Told(teller) = belief.source {
            (vec![teller], 0.7)
        } else {
            (Vec::new(), 1.0)
        };
        let learnt = self.mind.at.now - belief.age;
        Utterance {
            opinion: belief.opinion,
            certainty: trust * clarity(belief.strength.value()),
            source: belief.source,
            tellers,
            when: (belief.source != Source::Authored).then(|| When::of(learnt, self.mind.at.now)),
            ..self.say(key)
        }
    }

    pub(super) fn say(self, key: &'static str) -> Utterance {
        Utterance::bare(self.mind.me, key)
    }

    pub(super) fn say_of(self, key: &'static str, who: NpcId) -> Utterance {
        Utterance { who: Some(who), ..self.say(key) }
    }
}

/// The statements of the `most` best `points`, in the order in which they were given.
pub(super) fn best_of(points: Vec<Point>, most: usize) -> Vec<Utterance> {
    let mut ranked = Vec::from_iter(points.into_iter().filter(|it| !it.1.is_empty()).enumerate());
    ranked.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    let worthy = ranked.iter().take_while(|(_, (worth, _))| *worth >= WORTH_SAYING).count();
    ranked.truncate(worthy.clamp(1, most.max(1)));
    ranked.sort_by_key(|(position, _)| *position);
    ranked.into_iter().flat_map(|(_, (_, said))| said).collect()
}

//! Mood, and what is felt towards a role's target.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{EventId, GameTime, Subject};

use crate::heart::{Level, admit};
use crate::{EmotionId, Heart, Incident, Means, Nature, RoleId};

/// An amount of each of some emotions.
pub type Emotions = SmallVec<[(EmotionId, f32); 2]>;

/// Creates an emotion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EmotionDef {
    /// What content calls it.
    pub key: String,
    /// What each appraisal of it is multiplied by.
    pub rise: f32,
    /// How long it takes to halve in mood.
    pub half_life: GameTime,
    /// How long it takes to halve towards a role's target.
    pub lingers: GameTime,
    /// The role whose own it is, if it is not basic. It then has no part in mood.
    pub role: Option<RoleId>,
}

/// An active emotional memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feeling {
    /// What brought it on, unless the game did.
    pub cause: Option<(EventId, Incident)>,
    /// The role, and the number of its goal or belief, that found this in it.
    pub concern: Option<(RoleId, u8)>,
    /// How it is being dealt with.
    pub coping: Coping,
    pub(crate) since: GameTime,
    pub(crate) emotions: Emotions,
}

/// How a feeling is being dealt with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Coping {
    /// It needs no dealing with.
    None,
    /// By undoing the harm, in this way.
    Problem(Means),
    /// By coming to terms with it: it fades twice as fast.
    Emotion,
}

/// One emotion towards one role's target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sentiment {
    pub(crate) role: RoleId,
    pub(crate) target: Subject,
    pub(crate) emotion: EmotionId,
    level: Level,
}

const SENTIMENTS: usize = 16;
/// A feeling that has faded under this is over.
const FAINT: f32 = 0.005;

impl EmotionDef {
    /// A basic emotion that lingers six times as long towards someone as it does in mood.
    pub fn new(key: &str, half_life: GameTime) -> Self {
        Self {
            key: key.to_owned(),
            rise: 1.0,
            half_life,
            lingers: half_life.scaled(6.0),
            role: None,
        }
    }
}

impl Feeling {
    /// What is left of each of its emotions.
    pub fn emotions(
        &self,
        nature: &Nature,
        now: GameTime,
    ) -> impl Iterator<Item = (EmotionId, f32)> {
        let pace = if self.coping == Coping::Emotion { 0.5 } else { 1.0 };
        self.emotions.iter().filter_map(move |&(emotion, value)| {
            let half_life = nature.emotion(emotion)?.half_life.scaled(pace);
            Some((emotion, Level { value, since: self.since }.at(now, half_life)))
        })
    }

    /// The sum of those, up to 1.
    pub fn intensity(&self, nature: &Nature, now: GameTime) -> f32 {
        self.emotions(nature, now).fold(0.0, |sum, (_, value)| sum + value).min(1.0)
    }
}

impl Heart {
    /// How many feelings make up a mood. One more, and the faintest goes.
    pub const FEELINGS: usize = 8;

    /// How much of a basic `emotion` is in their mood, from 0 to 1.
    pub fn mood(&self, nature: &Nature, now: GameTime, emotion: EmotionId) -> f32 {
        let fright = if emotion == EmotionId::FEAR { self.fright(now) } else { 0.0 };
        (self.unbounded_mood(nature, now, emotion) + fright).min(1.0)
    }

    /// How much of an `emotion` they feel towards the `target` of a `role`, from 0 to 1.
    pub fn sentiment(
        &self,
        nature: &Nature,
        now: GameTime,
        role: RoleId,
        target: Subject,
        emotion: EmotionId,
    ) -> f32 {
        let found = self
            .sentiments
            .iter()
            .find(|it| (it.role, it.target, it.emotion) == (role, target, emotion));
        found.map_or(0.0, |sentiment| sentiment.value(nature, now))
    }

    /// How much they mind what an action leads to, from 0 to 1.
    pub fn care(&self, nature: &Nature, now: GameTime) -> f32 {
        1.0 - self.temper.rashness * self.mood(nature, now, nature.blinding)
    }

    /// The feelings that make up their mood, oldest first.
    pub fn feelings(&self, nature: &Nature, now: GameTime) -> impl Iterator<Item = &Feeling> {
        self.feelings.iter().filter(move |feeling| feeling.intensity(nature, now) >= FAINT)
    }

    /// Has them feel an `amount` of an `emotion` for no reason that they know of.
    pub fn stir(&mut self, nature: &Nature, now: GameTime, emotion: EmotionId, amount: f32) {
        let emotions = [(emotion, amount)].into_iter().collect();
        self.feel(
            nature,
            Feeling { cause: None, concern: None, coping: Coping::None, since: now, emotions },
        );
    }

    /// They have tried to undo the harm of `event`. If that `worked`, its feelings are over. If not,
    /// they come to terms with them.
    pub fn settle(&mut self, nature: &Nature, now: GameTime, event: EventId, worked: bool) {
        let is_addressed = |feeling: &Feeling| {
            matches!(feeling.coping, Coping::Problem(_))
                && feeling.cause.is_some_and(|(cause, _)| cause == event)
        };
        self.feelings.retain(|feeling| !(worked && is_addressed(feeling)));
        for feeling in self.feelings.iter_mut().filter(|feeling| is_addressed(feeling)) {
            let emotions = feeling.emotions(nature, now).collect();
            *feeling = Feeling { coping: Coping::Emotion, since: now, emotions, ..*feeling };
        }
    }

    pub(crate) fn restate_feelings(&mut self, nature: &Nature, now: GameTime) {
        for feeling in &mut self.feelings {
            (feeling.emotions, feeling.since) = (feeling.emotions(nature, now).collect(), now);
        }
        for sentiment in &mut self.sentiments {
            sentiment.level = Level { value: sentiment.value(nature, now), since: now };
        }
    }

    pub(crate) fn unbounded_mood(&self, nature: &Nature, now: GameTime, emotion: EmotionId) -> f32 {
        let having = self
            .feelings
            .iter()
            .filter(|feeling| feeling.emotions.iter().any(|(each, _)| *each == emotion));
        let shares = having.flat_map(|feeling| feeling.emotions(nature, now));
        shares.filter(|(each, _)| *each == emotion).fold(0.0, |sum, (_, value)| sum + value)
    }

    pub(crate) fn feel(&mut self, nature: &Nature, feeling: Feeling) {
        let now = feeling.since;
        self.feelings.push(feeling);
        self.feelings.retain(|feeling| feeling.intensity(nature, now) >= FAINT);
        if let Some(latest) = self.feelings.pop() {
            admit(&mut self.feelings, latest, Self::FEELINGS, |feeling| {
                feeling.intensity(nature, now)
            });
        }
    }

    pub(crate) fn feel_towards(
        &mut self,
        nature: &Nature,
        now: GameTime,
        role: RoleId,
        target: Subject,
        emotions: &Emotions,
    ) {
        for &(emotion, amount) in emotions {
            let value = (self.sentiment(nature, now, role, target, emotion) + amount).min(1.0);
            self.sentiments
                .retain(|it| (it.role, it.target, it.emotion) != (role, target, emotion));
            let sentiment = Sentiment { role, target, emotion, level: Level { value, since: now } };
            admit(&mut self.sentiments, sentiment, SENTIMENTS, |it| it.value(nature, now));
        }
    }
}

impl Sentiment {
    fn value(&self, nature: &Nature, now: GameTime) -> f32 {
        nature.emotion(self.emotion).map_or(0.0, |def| self.level.at(now, def.lingers))
    }
}

//! Mood, and what is felt towards a role's target.

use smallvec::SmallVec;
use townsfolk_core::{EventId, GameTime, Subject};

use crate::bounded::admit;
use crate::decaying::Decaying;
use crate::defs::{AffectDefs, Emotions};
use crate::ids::{EmotionId, RoleId};
use crate::records::{ActiveFeeling, Coping, Sentiment};
use crate::state::AffectState;

const SENTIMENTS: usize = 16;
/// A feeling that has faded under this is over.
const FAINT: f32 = 0.005;

impl ActiveFeeling {
    /// What is left of each of its emotions.
    pub fn emotions(
        &self,
        defs: &AffectDefs,
        now: GameTime,
    ) -> impl Iterator<Item = (EmotionId, f32)> {
        let pace = if self.coping == Coping::Emotion { 0.5 } else { 1.0 };
        self.emotions.iter().filter_map(move |&(emotion, value)| {
            let half_life = defs.emotion(emotion)?.half_life.scaled(pace);
            Some((emotion, Decaying { value, since: self.since }.at(now, half_life)))
        })
    }

    /// The sum of what is left of its emotions, up to 1.
    pub fn intensity(&self, defs: &AffectDefs, now: GameTime) -> f32 {
        self.emotions(defs, now).fold(0.0, |sum, (_, value)| sum + value).min(1.0)
    }
}

impl AffectState {
    /// How many feelings make up a mood. A new one beyond that replaces the faintest.
    pub const FEELINGS: usize = 8;

    /// How much of a basic `emotion` is in their mood, from 0 to 1.
    pub fn mood(&self, defs: &AffectDefs, now: GameTime, emotion: EmotionId) -> f32 {
        let fright = if emotion == EmotionId::FEAR { self.fright(now) } else { 0.0 };
        (self.unbounded_mood(defs, now, emotion) + fright).min(1.0)
    }

    /// How much of an `emotion` they feel towards the `target` of a `role`, from 0 to 1.
    pub fn sentiment(
        &self,
        defs: &AffectDefs,
        now: GameTime,
        role: RoleId,
        target: Subject,
        emotion: EmotionId,
    ) -> f32 {
        let found = self
            .sentiments
            .iter()
            .find(|it| (it.role, it.target, it.emotion) == (role, target, emotion));
        found.map_or(0.0, |sentiment| sentiment.value(defs, now))
    }

    /// How much they mind what an action leads to, from 0 to 1.
    pub fn care(&self, defs: &AffectDefs, now: GameTime) -> f32 {
        1.0 - self.temper.rashness * self.mood(defs, now, defs.blinding)
    }

    /// The feelings that make up their mood, oldest first.
    pub fn feelings(
        &self,
        defs: &AffectDefs,
        now: GameTime,
    ) -> impl Iterator<Item = &ActiveFeeling> {
        self.feelings.iter().filter(move |feeling| feeling.intensity(defs, now) >= FAINT)
    }

    /// Has them feel an `amount` of an `emotion` for no reason that they know of.
    pub fn stir(&mut self, defs: &AffectDefs, now: GameTime, emotion: EmotionId, amount: f32) {
        let emotions = [(emotion, amount)].into_iter().collect();
        self.feel(
            defs,
            ActiveFeeling {
                cause: None,
                concern: None,
                coping: Coping::None,
                since: now,
                emotions,
            },
        );
    }

    /// They have tried to undo the harm of `event`. If that `worked`, its feelings are over. If not,
    /// they come to terms with them.
    pub fn settle(&mut self, defs: &AffectDefs, now: GameTime, event: EventId, worked: bool) {
        let is_addressed = |feeling: &ActiveFeeling| {
            matches!(feeling.coping, Coping::Problem(_))
                && feeling.cause.is_some_and(|(cause, _)| cause == event)
        };
        self.feelings.retain(|feeling| !(worked && is_addressed(feeling)));
        let unmended = self.feelings.iter().filter(|feeling| is_addressed(feeling));
        let unmended: SmallVec<[_; Self::FEELINGS]> = unmended
            .filter_map(|feeling| Some((feeling.concern?, feeling.intensity(defs, now))))
            .collect();
        unmended
            .into_iter()
            .for_each(|(concern, intensity)| self.concede(defs, now, concern, intensity));
        for feeling in self.feelings.iter_mut().filter(|feeling| is_addressed(feeling)) {
            let emotions = feeling.emotions(defs, now).collect();
            *feeling = ActiveFeeling { coping: Coping::Emotion, since: now, emotions, ..*feeling };
        }
    }

    pub(crate) fn restate_feelings(&mut self, defs: &AffectDefs, now: GameTime) {
        for feeling in &mut self.feelings {
            (feeling.emotions, feeling.since) = (feeling.emotions(defs, now).collect(), now);
        }
        for sentiment in &mut self.sentiments {
            sentiment.level = Decaying { value: sentiment.value(defs, now), since: now };
        }
    }

    pub(crate) fn unbounded_mood(
        &self,
        defs: &AffectDefs,
        now: GameTime,
        emotion: EmotionId,
    ) -> f32 {
        let having = self
            .feelings
            .iter()
            .filter(|feeling| feeling.emotions.iter().any(|(each, _)| *each == emotion));
        let shares = having.flat_map(|feeling| feeling.emotions(defs, now));
        shares.filter(|(each, _)| *each == emotion).fold(0.0, |sum, (_, value)| sum + value)
    }

    pub(crate) fn feel(&mut self, defs: &AffectDefs, feeling: ActiveFeeling) {
        let now = feeling.since;
        self.feelings.push(feeling);
        self.feelings.retain(|feeling| feeling.intensity(defs, now) >= FAINT);
        if let Some(latest) = self.feelings.pop() {
            admit(&mut self.feelings, latest, Self::FEELINGS, |feeling| {
                feeling.intensity(defs, now)
            });
        }
    }

    pub(crate) fn feel_towards(
        &mut self,
        defs: &AffectDefs,
        now: GameTime,
        role: RoleId,
        target: Subject,
        emotions: &Emotions,
    ) {
        for &(emotion, amount) in emotions {
            let value = (self.sentiment(defs, now, role, target, emotion) + amount).min(1.0);
            self.sentiments
                .retain(|it| (it.role, it.target, it.emotion) != (role, target, emotion));
            let sentiment =
                Sentiment { role, target, emotion, level: Decaying { value, since: now } };
            admit(&mut self.sentiments, sentiment, SENTIMENTS, |it| it.value(defs, now));
        }
    }
}

impl Sentiment {
    fn value(&self, defs: &AffectDefs, now: GameTime) -> f32 {
        defs.emotion(self.emotion).map_or(0.0, |def| self.level.at(now, def.lingers))
    }
}

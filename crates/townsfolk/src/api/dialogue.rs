//! Asking a character what they would say. None of it changes anything.

use townsfolk_core::{Concept, NpcId, PlaceId, Subject, View};
use townsfolk_mind::{BriefDef, BriefLine, Question, Speaker, Topic, Utterance};

use crate::{Stale, World};

impl World {
    /// What `npc` would say if asked about a thing, person, group, place, event, or a kind of any, or if asked any other [`Question`].
    ///
    /// They may be mistaken or lying, and they keep their secrets. Asking changes nothing, so they
    /// say the same until their memory does. [`Concept::EVENT`] asks for their best news.
    pub fn ask(&self, npc: NpcId, question: impl Into<Question>) -> Result<Vec<Utterance>, Stale> {
        self.reply(npc, question.into(), None)
    }

    /// The same, as they would say it to `listener`, who is "you". They leave out what they know that the listener knows.
    ///
    /// The listener learns nothing by this. Have them [`tell`](Self::tell) an event, and they go on to other news.
    pub fn ask_by(
        &self,
        npc: NpcId,
        question: impl Into<Question>,
        listener: NpcId,
    ) -> Result<Vec<Utterance>, Stale> {
        self.reply(npc, question.into(), Some(listener))
    }

    /// The few questions that are best worth `listener`'s putting to `npc`, for a menu.
    pub fn topics(&self, npc: NpcId, listener: NpcId) -> Result<Vec<Topic>, Stale> {
        self.with_speaker(npc, Some(listener), |speaker| {
            let mut topics = speaker.topics();
            for Topic { prompt, .. } in &mut topics {
                prompt.voice = Some(Default::default());
                prompt.voice.iter_mut().for_each(|voice| voice.listener = Some(npc));
            }
            topics
        })
    }

    /// Who `npc` is, and what they feel, want and would say, for a writer's tools or a language model. It has nothing that
    /// they do not know. The lines are in order of section, and then of rank.
    pub fn brief(&self, npc: NpcId, def: BriefDef) -> Result<Vec<BriefLine>, Stale> {
        def.about.map(|topic| self.check_topic(topic)).transpose()?;
        self.with_speaker(npc, def.to, |speaker| {
            let mut lines = speaker.brief(def, self.age(npc), |place| self.kind_of(place));
            self.tell_namesakes_apart(speaker, lines.iter_mut().flat_map(|line| &mut line.said));
            lines
        })
    }

    /// The first word of `npc`'s name, if that is their key or one of content's given names. "Lady Harrow" has none.
    #[cfg(feature = "speech")]
    pub(super) fn first_name(&self, npc: NpcId) -> Option<&str> {
        let (key, name) = self.npcs.names(npc)?;
        let (first, _) = name.split_once(' ')?;
        let mut given =
            self.defs.rules().life.iter().flat_map(|rules| rules.given_names.iter().flatten());
        (townsfolk_core::spelling::same(key, first) || given.any(|it| it == first)).then_some(first)
    }

    fn reply(
        &self,
        npc: NpcId,
        question: Question,
        listener: Option<NpcId>,
    ) -> Result<Vec<Utterance>, Stale> {
        match question {
            Question::About(topic) => self.check_topic(topic)?,
            Question::Why(who) | Question::LastSeen(who) => self.npcs.check_exists(who)?,
            _ => {}
        }
        self.with_speaker(npc, listener, |speaker| {
            let mut said = speaker.reply(question, |place| self.kind_of(place));
            self.tell_namesakes_apart(speaker, said.iter_mut());
            said
        })
    }

    fn with_speaker<T>(
        &self,
        npc: NpcId,
        listener: Option<NpcId>,
        work: impl FnOnce(Speaker<'_>) -> T,
    ) -> Result<T, Stale> {
        listener.map(|it| self.npcs.check_exists(it)).transpose()?;
        self.fetch_mind(npc)?;
        let view = View { is_player: self.npcs.is_player(npc), ..View::default() };
        let (circle, situation) = (self.circle(npc)?, self.situation(npc, &view)?);
        self.look_into(npc, |mind| work(mind.speaker(circle, &situation, listener)))
    }

    /// Someone who knows two Brams calls neither by that name alone. A mind has no names, so the world sees to this.
    fn tell_namesakes_apart<'a>(
        &self,
        speaker: Speaker<'_>,
        said: impl Iterator<Item = &'a mut Utterance>,
    ) {
        let first_word = |npc| self.entity_name(npc).and_then(|name| name.split(' ').next());
        let known = Vec::from_iter(speaker.known_people().map(|npc| (npc, first_word(npc))));
        for mention in said.flat_map(|it| &mut it.voice).flat_map(|voice| &mut voice.people) {
            let name = first_word(mention.who);
            mention.is_familiar &=
                mention.kin.is_some() || known.iter().all(|it| it.0 == mention.who || it.1 != name);
        }
    }

    fn check_topic(&self, topic: Subject) -> Result<(), Stale> {
        topic.npc().map(|who| self.npcs.check_exists(who)).transpose()?;
        topic.place().map(|place| self.places.map().place(place)).transpose().map(drop)
    }

    fn kind_of(&self, place: PlaceId) -> Option<Concept> {
        Some(self.places.map().place(place).ok()?.kind)
    }
}

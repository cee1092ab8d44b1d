//! A character in a page, for a writer or a language model.

use std::collections::BTreeSet;

use townsfolk_affect::TraitId;
use townsfolk_core::{Concept, NpcId, PlaceId, Subject};

use super::speaker::POINTS;
use super::{Speaker, Utterance};
use crate::rumour::HeldAccount;
use crate::view::FRIEND;

/// What a brief is to cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BriefDef {
    /// The topic in hand, on which it says more.
    pub about: Option<Subject>,
    /// Whom they are speaking to.
    pub to: Option<NpcId>,
    /// The most lines. The least important are left out.
    pub lines: usize,
    /// Whether it has their secrets and their lies.
    pub secrets: bool,
}

/// One thing to know about a character, in their own words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BriefLine {
    /// What it is about.
    pub section: Section,
    /// How much it matters, from 0 to 1.
    pub rank: f32,
    /// Whether they would say it, and whether they believe it.
    pub candour: Candour,
    /// The statements.
    pub said: Vec<Utterance>,
}

/// A part of a brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Section {
    /// Who they are, and what they are like.
    Character,
    /// What they feel.
    Feelings,
    /// What they need and want.
    Wants,
    /// How they stand with the listener.
    Listener,
    /// What they would say of the topic.
    Topic,
    /// Those who matter most to them.
    People,
    /// What they would tell.
    News,
}

/// How a [`BriefLine`] stands with its speaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Candour {
    /// They believe it, and would say it.
    Open,
    /// They believe it, and keep it to themselves.
    Secret,
    /// They would say it, and know that it is false.
    Lie,
}

/// A trait that is this far from the middle is worth knowing.
const MARKED: f32 = 0.2;
/// So is a feeling that is this strong, and a need that is this pressing.
const FELT: (f32, f32) = (0.1, 0.5);
/// How many friends, how many enemies and how many secrets of each sort are considered.
const FEW: usize = 4;

impl Default for BriefDef {
    fn default() -> Self {
        Self { about: None, to: None, lines: 24, secrets: false }
    }
}

impl BriefDef {
    /// Says more on this `topic`.
    pub fn about(self, topic: impl Into<Subject>) -> Self {
        Self { about: Some(topic.into()), ..self }
    }

    /// Has them speak to `listener`.
    pub fn to(self, listener: NpcId) -> Self {
        Self { to: Some(listener), ..self }
    }

    /// Keeps to so many `lines`, in place of 24.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Includes their secrets and their lies, each marked as such.
    pub fn with_secrets(self) -> Self {
        Self { secrets: true, ..self }
    }
}

impl Section {
    /// Its name in JSON and in Fluent files.
    pub fn key(self) -> &'static str {
        ["character", "feelings", "wants", "listener", "topic", "people", "news"][self as usize]
    }
}

impl Candour {
    /// Its name in JSON and in Fluent files.
    pub fn key(self) -> &'static str {
        ["open", "secret", "lie"][self as usize]
    }
}

fn line(section: Section, rank: f32, said: impl IntoIterator<Item = Utterance>) -> BriefLine {
    let said = Vec::from_iter(said);
    let candour = if said.iter().any(|it| it.is_lie) { Candour::Lie } else { Candour::Open };
    BriefLine { section, rank, candour, said }
}

impl Speaker<'_> {
    /// Their brief, by section and then by rank. They are `age` years old, if that is known.
    pub fn brief(
        self,
        def: BriefDef,
        age: Option<f32>,
        kind_of: impl Fn(PlaceId) -> Option<Concept>,
    ) -> Vec<BriefLine> {
        let mut lines =
            [self.character(age), self.feelings(), self.wants(), self.people()].concat();
        if let Some(who) = self.listener {
            let opinion = self.opinion_of(who).unwrap_or(self.say_of("person-unknown", who));
            let kin = self.kinship(who).map(|tie| self.stating_own(tie));
            lines.push(line(Section::Listener, 0.97, kin.into_iter().chain([opinion])));
            lines.extend(self.reasons(who).map(|it| line(Section::Listener, 0.85, it)));
        }
        if let Some(topic) = def.about {
            let said = self.about(topic, 2 * POINTS, kind_of);
            lines.extend(
                said.is_empty().then(|| line(Section::Topic, 0.95, [self.say("dont-know")])),
            );
            let points = (0..).zip(said.chunk_by(|a, b| a.event.is_some() && a.event == b.event));
            lines.extend(
                points.map(|(n, it)| line(Section::Topic, 0.95 - 0.03 * n as f32, it.to_vec())),
            );
        }
        let news = (0..).zip(self.news(Concept::EVENT, FEW));
        lines.extend(news.map(|(n, (_, it))| line(Section::News, 0.7 - 0.1 * n as f32, it)));
        if def.secrets {
            lines.extend(self.secrets());
        }
        lines.retain(|it| !it.said.is_empty() && (def.secrets || it.candour == Candour::Open));
        lines.sort_by(|a, b| b.rank.total_cmp(&a.rank));
        let mut told = Vec::new();
        lines.retain(|it| {
            !told.contains(&it.said) && {
                told.push(it.said.clone());
                true
            }
        });
        lines.truncate(def.lines);
        lines.sort_by_key(|it| it.section);
        lines.into_iter().map(|it| BriefLine { said: self.voiced(it.said), ..it }).collect()
    }

    fn of_topic(self, key: &'static str, topic: &str, level: f32) -> Utterance {
        Utterance { topic: Some(topic.to_owned()), opinion: level, ..self.say(key) }
    }

    fn character(self, age: Option<f32>) -> Vec<BriefLine> {
        let (me, rules) = (self.state.me, self.mind.at.rules);
        let trade =
            rules.archetype(me.archetype).map(|it| self.of_topic("self-trade", &it.key, 0.0));
        let age = age.map(|age| Utterance { count: age as u16, ..self.say("self-age") });
        let who = [self.say_of("self-name", me.id)].into_iter().chain(trade).chain(age);
        let mut lines =
            vec![line(Section::Character, 1.0, who), line(Section::Character, 0.8, self.of_self())];
        for (id, def) in
            (0..).map(TraitId).zip(&rules.affect.traits).filter(|it| it.1.motivation.is_none())
        {
            let lean = self.affect().trait_level(&rules.affect, id) - 0.5;
            let said = self.of_topic(
                if lean > 0.0 { "trait-high" } else { "trait-low" },
                &def.key,
                lean + 0.5,
            );
            lines.extend(
                (lean.abs() >= MARKED - f32::EPSILON)
                    .then(|| line(Section::Character, 0.45 + lean.abs(), [said])),
            );
        }
        lines
    }

    /// A feeling that comes mostly of a secret is a secret itself.
    fn feelings(self) -> Vec<BriefLine> {
        let (mind, defs, now) = (self.mind, &self.mind.at.rules.affect, self.mind.at.now);
        let felt =
            self.moods().filter(|(.., level)| *level >= FELT.0).map(|(emotion, key, level)| {
                let shares = self.affect().feelings(defs, now).filter_map(|feeling| {
                    Some((
                        feeling.emotions(defs, now).find(|it| it.0 == emotion)?.1,
                        feeling.cause?.0,
                    ))
                });
                let event = shares.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, event)| event);
                let is_secret = event.is_some_and(|it| {
                    HeldAccount::of_event(mind, it).any(|held| held.is_withheld(mind))
                });
                let cause = event.into_iter().flat_map(|it| self.believed(it, |_| true)).take(1);
                let felt = line(
                    Section::Feelings,
                    0.55 + 0.4 * level,
                    [self.of_topic("feels", key, level)].into_iter().chain(cause),
                );
                if is_secret { BriefLine { candour: Candour::Secret, ..felt } } else { felt }
            });
        felt.collect()
    }

    fn wants(self) -> Vec<BriefLine> {
        let (defs, now) = (&self.mind.at.rules.affect, self.mind.at.now);
        let needs = self.affect().needs().filter_map(|id| {
            let (level, key) = (self.affect().need(defs, now, id), &defs.need(id)?.key);
            (level >= FELT.1)
                .then(|| line(Section::Wants, 0.8 * level, [self.of_topic("needs", key, level)]))
        });
        let quests = self.state.plan.search().quests().iter();
        let quests = quests.map(|kind| {
            line(Section::Wants, 0.75, [Utterance { what: Some(*kind), ..self.say("wants") }])
        });
        needs.chain(quests).collect()
    }

    /// Their kin, their best friends and their worst enemies.
    fn people(self) -> Vec<BriefLine> {
        let mut people = self.by_regard();
        people.retain(|(who, _)| Some(*who) != self.listener);
        let (kin, others): (Vec<_>, Vec<_>) =
            people.into_iter().partition(|(who, _)| self.kinship(*who).is_some());
        let extremes = others
            .iter()
            .take(FEW)
            .filter(|it| it.1 >= FRIEND)
            .chain(others.iter().rev().take(FEW).filter(|it| it.1 <= -FRIEND));
        let lines = kin.iter().take(2 * FEW).chain(extremes).map(|&(who, regard)| {
            let kin = self.kin_statement(who);
            let rank =
                0.25 + 0.35 * regard.abs() + if kin.is_some() || regard < 0.0 { 0.2 } else { 0.0 };
            let reason = self.reasons(who).next().filter(|_| kin.is_none()).into_iter().flatten();
            line(Section::People, rank, kin.into_iter().chain(self.opinion_of(who)).chain(reason))
        });
        lines.collect()
    }

    /// The latest events that they keep to themselves or lie about, their strong secret ties, and their lies about ties.
    fn secrets(self) -> Vec<BriefLine> {
        let (mind, at) = (self.mind, self.mind.at.tie_context());
        let secret = |section, rank, said| BriefLine {
            candour: Candour::Secret,
            ..line(section, rank, said)
        };
        let marked = HeldAccount::all(mind)
            .filter(|it| it.memory.secret || it.is_own_lie())
            .map(|it| it.id.event);
        let shielded = HeldAccount::telling_of(mind, |part| mind.is_anyones_secret(part))
            .filter(|it| it.is_withheld(mind));
        let mut lines = Vec::new();
        for (rank, events) in
            [(0.9, BTreeSet::from_iter(marked)), (0.6, shielded.map(|it| it.id.event).collect())]
        {
            for event in events.into_iter().rev().take(FEW) {
                lines.push(secret(Section::News, rank, self.believed(event, |_| true)));
                lines.push(line(
                    Section::News,
                    rank,
                    self.of_event(event).into_iter().filter(|it| it.is_lie),
                ));
            }
        }
        let hidden = mind
            .circle
            .ties(at, None, None)
            .filter(|it| at.kinds().is_secret(it.kind) && it.weight.abs() >= 2.0 * FRIEND);
        lines.extend(hidden.take(FEW).map(|tie| {
            secret(Section::People, 0.5 + 0.3 * tie.weight.abs(), vec![self.stating_own(tie)])
        }));
        lines.extend(
            mind.circle.lies(at).map(|tie| line(Section::People, 0.8, [self.stating_own(tie)])),
        );
        lines
    }
}

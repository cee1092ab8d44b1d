//! One character's news, as a list of what they did and what came of it.

use std::collections::BTreeSet;

use townsfolk::{Action, Concept, GameTime, News, NewsKind, NpcId, Outcome, PlaceId, WorldChange};

use crate::Narrator;

/// A diary that is being written.
#[derive(Debug, Default)]
pub struct Diary {
    entries: Vec<DiaryEntry>,
    /// Whether the last entry asks for something.
    is_asking: bool,
    /// What the last entry's deed has changed.
    changes: Vec<WorldChange>,
    /// What they find out before their first action, which is told with it.
    early: Vec<String>,
    /// What they have learnt and heard said so far, so that nothing is told twice.
    stories: Vec<Gist>,
    quotes: BTreeSet<String>,
}

/// One action, and what came of it.
#[derive(Debug)]
pub struct DiaryEntry {
    /// When it began.
    pub time: GameTime,
    /// Whether it failed.
    pub failed: bool,
    /// The task that it was for.
    pub goal: String,
    /// What it was.
    pub action: String,
    /// Where it began.
    pub place: String,
    /// The name of the innermost method that led to it.
    pub reason: Option<String>,
    /// What came of it, or befell them during it.
    pub results: Vec<String>,
}

impl Diary {
    /// The entries for all of one character's `news`.
    pub fn of<'a>(
        narrator: &Narrator<'_>,
        news: impl Iterator<Item = &'a News>,
    ) -> Vec<DiaryEntry> {
        let mut diary = Self::default();
        news.for_each(|item| diary.note(narrator, item));
        diary.entries
    }

    /// The entries so far, oldest first.
    pub fn entries(&self) -> &[DiaryEntry] {
        &self.entries
    }

    /// Adds the next `item` of their news.
    pub fn note(&mut self, narrator: &Narrator<'_>, item: &News) {
        if let NewsKind::Began { action, goal, reasons, .. } = &item.kind {
            if let Some(unanswered) =
                self.entries.last_mut().filter(|entry| self.is_asking && entry.results.is_empty())
            {
                unanswered.results.push("and learns nothing new".to_owned());
            }
            self.is_asking = matches!(action, Action::Ask { .. });
            self.changes.clear();
            self.entries.push(DiaryEntry {
                time: item.time,
                failed: false,
                goal: goal.clone(),
                action: narrator.action(*action),
                place: narrator.place(item.place),
                reason: reasons.last().cloned(),
                results: std::mem::take(&mut self.early),
            });
        } else if let Some(entry) = self.entries.last_mut() {
            match &item.kind {
                &NewsKind::Ended { action, outcome: Outcome::Failed(_), .. } => {
                    (entry.action, entry.failed) = (narrator.attempt(action), true)
                }
                NewsKind::Changed(change) => self.changes.push(change.clone()),
                _ => {}
            }
            if !self.changes.iter().any(|change| is_sight_of(&item.kind, change))
                && is_news(&item.kind, &mut self.stories)
            {
                let is_fresh =
                    |result: &String| !result.ends_with('"') || self.quotes.insert(result.clone());
                entry.results.extend(narrator.result(&item.kind).filter(is_fresh));
            }
        } else if matches!(
            item.kind,
            NewsKind::Noticed { .. } | NewsKind::FoundWay { .. } | NewsKind::OrderEnded { .. }
        ) {
            self.early.extend(narrator.result(&item.kind));
        }
    }

    /// Drops the actions that were over by `time`. What was told in them may be told again.
    pub fn forget_before(&mut self, time: GameTime) {
        let over = self.entries.partition_point(|entry| entry.time <= time).saturating_sub(1);
        for entry in self.entries.drain(..over) {
            entry.results.iter().for_each(|result| _ = self.quotes.remove(result));
        }
        self.stories.drain(..self.stories.len().saturating_sub(self.quotes.len()));
    }
}

/// The gist of a statement, whoever it came from.
type Gist = (&'static str, Option<Concept>, [Option<NpcId>; 2], Option<PlaceId>);

/// False if `news` is only another teller's word for one of the `stories` that they have today. Otherwise it is added to those.
fn is_news(news: &NewsKind, stories: &mut Vec<Gist>) -> bool {
    let NewsKind::Learnt { said, .. } = news else { return true };
    let gists = said.iter().map(|it| (it.key, it.what, [it.who, it.whom], it.place));
    let fresh = Vec::from_iter(gists.filter(|it| !stories.contains(it)));
    stories.extend(&fresh);
    !fresh.is_empty()
}

/// Whether `news` is only that they have seen `change`.
fn is_sight_of(news: &NewsKind, change: &WorldChange) -> bool {
    match (news, change) {
        (
            NewsKind::Noticed { holder, var, value, .. },
            WorldChange::Var { holder: changed, var: set, value: to, .. },
        ) => (holder, var, value) == (changed, set, to),
        (
            NewsKind::FoundWay { obstacle, is_there, .. },
            WorldChange::Obstacle { obstacle: changed, is_there: to, .. },
        ) => (obstacle.place(), is_there) == (changed.place(), to),
        _ => false,
    }
}

//! Matching content's story patterns as events arrive.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use townsfolk_core::{Concepts, GameTime, NpcId};
use townsfolk_mind::{Beat, ChronicleRules, StoryPattern};

use super::{Chronicle, Entry, thin_out};
use crate::lives::LifeSet;

/// A run of events that matches one of content's story patterns, or the start of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Story {
    /// The pattern's key.
    pub pattern: SmolStr,
    /// The people in it so far, in the order in which the pattern first names their roles.
    pub people: Vec<NpcId>,
    /// What has happened, one entry for each beat.
    pub events: Vec<Entry>,
    /// Whether every beat has come.
    pub is_complete: bool,
}

/// The most stories that a settlement has begun at once, and the most complete ones that it keeps.
const MOST: usize = 256;

impl Story {
    /// The beat that it waits for, with its pattern, unless that has not come in time by `now`.
    fn next_beat<'r>(
        &self,
        rules: &'r ChronicleRules,
        now: GameTime,
    ) -> Option<(&'r StoryPattern, &'r Beat)> {
        let pattern = rules.patterns.iter().find(|it| it.key == self.pattern)?;
        let beat = pattern.beats.get(self.events.len())?;
        (self.events.last()?.part.age(now) <= beat.within).then_some((pattern, beat))
    }
}

impl Chronicle {
    /// The stories that are complete, in the order in which they ended.
    pub(crate) fn stories(&self) -> &[Story] {
        &self.stories
    }

    /// The stories that have reached their hook, and can still go on.
    pub(crate) fn hooks<'a>(
        &'a self,
        rules: &'a ChronicleRules,
        now: GameTime,
    ) -> impl Iterator<Item = &'a Story> {
        self.begun.iter().filter(move |story| {
            story
                .next_beat(rules, now)
                .is_some_and(|(it, _)| story.events.len() >= it.hook_after.into())
        })
    }

    /// Takes each story that `entry` fits a beat further, and begins each that it could be the start of.
    pub(super) fn advance_stories(
        &mut self,
        entry: Entry,
        rules: &ChronicleRules,
        concepts: &Concepts,
        lives: &LifeSet,
    ) -> Vec<Story> {
        let is_of_kind =
            |beat: &Beat| beat.kinds.iter().any(|it| concepts.is_a(entry.part.kind, *it));
        let mut notable = Vec::new();
        for pattern in rules.patterns.iter().filter(|it| it.beats.iter().any(is_of_kind)) {
            let (now, mut is_used) = (entry.part.time, false);
            self.begun.retain_mut(|story| {
                let Some(beat) =
                    pattern.beats.get(story.events.len()).filter(|_| story.pattern == pattern.key)
                else {
                    return true;
                };
                if story.events.last().is_some_and(|last| last.part.age(now) > beat.within) {
                    return false;
                }
                if is_of_kind(beat) && go_on(story, pattern, beat, entry, lives) {
                    is_used = true;
                    notable.extend(is_notable(story, pattern).then(|| story.clone()));
                }
                !story.is_complete
            });
            if let Some(first) = pattern.beats.first().filter(|it| is_of_kind(it) && !is_used) {
                let mut story = Story {
                    pattern: pattern.key.as_str().into(),
                    people: Vec::new(),
                    events: Vec::new(),
                    is_complete: false,
                };
                if go_on(&mut story, pattern, first, entry, lives) {
                    notable.extend(is_notable(&story, pattern).then(|| story.clone()));
                    // The same people starting again is the same story, unless a later beat must be about this very event.
                    if pattern.beats.iter().all(|beat| beat.about.is_none()) {
                        self.begun.retain(|it| {
                            it.events.len() > 1
                                || it.people != story.people
                                || it.pattern != story.pattern
                        });
                    }
                    self.begun.push(story);
                    thin_out(&mut self.begun, MOST, |it| (it.pattern.clone(), it.events.len()));
                }
            }
        }
        // One story of a sort is enough for the same two leading people.
        notable.retain(|story| {
            let is_retold = |old: &Story| {
                old.pattern == story.pattern
                    && story
                        .people
                        .iter()
                        .take(2)
                        .all(|it| old.people.iter().take(2).any(|old| old == it))
            };
            let is_new = !story.is_complete || !self.stories.iter().any(is_retold);
            self.stories.extend((story.is_complete && is_new).then(|| story.clone()));
            is_new
        });
        thin_out(&mut self.stories, MOST, |it| it.pattern.clone());
        notable
    }
}

fn is_notable(story: &Story, pattern: &StoryPattern) -> bool {
    story.is_complete || story.events.len() == usize::from(pattern.hook_after)
}

/// Adds `entry` to `story` as its next `beat`, if the people in it fit.
fn go_on(
    story: &mut Story,
    pattern: &StoryPattern,
    beat: &Beat,
    entry: Entry,
    lives: &LifeSet,
) -> bool {
    let about =
        beat.about.map(|position| story.events.get(usize::from(position)).map(|it| it.event));
    let (doer, victim) = (entry.part.doer, entry.part.victim);
    let ways = [[doer, victim], [victim, doer]].into_iter().take(1 + usize::from(beat.either_way));
    let is_child = |(who, role): (&Option<NpcId>, Option<u8>)| {
        let parents =
            || who.and_then(|it| lives.get(it)).into_iter().flat_map(|life| life.parents());
        role.is_none_or(|role| parents().any(|it| story.people.get(usize::from(role)) == Some(&it)))
    };
    let mut casts =
        ways.filter(|people| people.iter().zip(beat.parents).all(is_child)).filter_map(|people| {
            let roles = [beat.by, beat.to].into_iter().zip(people);
            roles.filter_map(|(role, who)| Some((role?, who))).try_fold(
                Vec::new(),
                |mut new, (role, who)| {
                    let (who, cast) = (who?, || story.people.iter().chain(&new));
                    match cast().nth(role.into()) {
                        Some(known) if *known == who => {}
                        None if cast().all(|it| *it != who) => new.push(who),
                        _ => return None,
                    }
                    Some(new)
                },
            )
        });
    let Some(new) = casts.next().filter(|_| about.is_none_or(|about| about == entry.about)) else {
        return false;
    };
    story.people.extend(new);
    story.events.push(entry);
    story.is_complete = story.events.len() == pattern.beats.len();
    true
}

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{
    Action, Concept, Control, GameTime, News, NewsKind, NpcId, Outcome, PlaceId, World, WorldChange,
};

use crate::narrate::Narrator;
use crate::output::{CommandOutput, clock, moment};
use crate::{inspect, unattended};

/// One action, and what came of it.
pub(crate) struct DiaryEntry {
    pub(crate) time: GameTime,
    pub(crate) failed: bool,
    goal: String,
    action: String,
    place: String,
    reason: Option<String>,
    results: Vec<String>,
}

pub(crate) fn run(mut world: World, name: &str) -> Result<CommandOutput> {
    let npc = inspect::find(&world, name)?;
    unattended(&mut world, None)?;
    if world.control(npc)? == Control::Dormant {
        world.set_settlement_control(world.npc(npc)?.place.settlement(), Control::OffScreen)?;
    }
    world.watch(npc, true)?;
    // The heading is made first, because the character may die during the day.
    let heading = world.npc(npc).map(|who| format!("{}, {}", who.name, who.archetype))?;
    let start = world.now();
    world.live(GameTime::days(1))?;

    let mut output = of(&world, npc, world.news())?;
    output.lines.insert(0, format!("{heading}, from {}", moment(start)));
    Ok(output)
}

/// `npc`'s part of `news`, as a diary.
pub(crate) fn of(world: &World, npc: NpcId, news: &[News]) -> Result<CommandOutput> {
    let entries = entries(&Narrator::new(world, npc)?, news.iter().filter(|item| item.npc == npc));
    let json = |entry: &DiaryEntry| {
        json!({
            "time": entry.time.as_seconds(), "clock": clock(entry.time), "goal": entry.goal, "action": entry.action,
            "place": entry.place, "reason": entry.reason, "results": entry.results,
        })
    };
    Ok(CommandOutput::new(lines(&entries), Value::from_iter(entries.iter().map(json))))
}

impl DiaryEntry {
    /// All of it on one line, as a scenario reads it.
    pub(crate) fn line(&self) -> String {
        format!("{}: {} {}", self.goal, self.action, self.results.join(" ")).trim_end().to_owned()
    }
}

pub(crate) fn entries<'a>(
    narrator: &Narrator<'_>,
    news: impl Iterator<Item = &'a News>,
) -> Vec<DiaryEntry> {
    let mut entries: Vec<DiaryEntry> = Vec::new();
    // Whether the last entry asks for something, and has yet to get anything worth telling.
    let mut asking = false;
    // What the last entry's deed has changed.
    let mut changes = Vec::new();
    // What they find out before their first action is told with it.
    let mut early = Vec::new();
    // What they have learnt and heard said so far, so that nothing is told twice.
    let (mut stories, mut quotes) = (Vec::new(), BTreeSet::new());
    for item in news {
        if let NewsKind::Began { action, goal, reasons, .. } = &item.kind {
            if let Some(unanswered) =
                entries.last_mut().filter(|entry| asking && entry.results.is_empty())
            {
                unanswered.results.push("and learns nothing new".to_owned());
            }
            asking = matches!(action, Action::Ask { .. });
            changes.clear();
            entries.push(DiaryEntry {
                time: item.time,
                failed: false,
                goal: goal.clone(),
                action: narrator.action(*action),
                place: narrator.place(item.place),
                reason: reasons.last().cloned(),
                results: std::mem::take(&mut early),
            });
        } else if let Some(entry) = entries.last_mut() {
            if let NewsKind::Ended { action, outcome: Outcome::Failed(_), .. } = item.kind {
                (entry.action, entry.failed) = (narrator.attempt(action), true);
            }
            if let NewsKind::Changed(change) = &item.kind {
                changes.push(change);
            }
            if !changes.iter().any(|change| is_sight_of(&item.kind, change))
                && is_news(&item.kind, &mut stories)
            {
                let is_fresh =
                    |result: &String| !result.ends_with('"') || quotes.insert(result.clone());
                entry.results.extend(narrator.result(&item.kind).filter(is_fresh));
            }
        } else if matches!(
            item.kind,
            NewsKind::Noticed { .. } | NewsKind::FoundWay { .. } | NewsKind::OrderEnded { .. }
        ) {
            early.extend(narrator.result(&item.kind));
        }
    }
    entries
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

/// Goals become headings, a reason is given when it changes, and a repeated action is told once.
pub(crate) fn lines(entries: &[DiaryEntry]) -> Vec<String> {
    let mut lines = Vec::new();
    for pursuit in entries.chunk_by(|a, b| a.goal == b.goal) {
        lines.extend([String::new(), pursuit[0].goal.replace('_', " ")]);
        let mut given = None;
        for run in pursuit.chunk_by(|a, b| a.action == b.action && a.results.is_empty()) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let times = if run.len() > 1 { format!(" (x{})", run.len()) } else { String::new() };
            let what = format!("{}{times}", first.action);
            let why = first.reason.as_deref().filter(|_| given != Some(&first.reason));
            lines.push(format!(
                "  {}  {what:44} {}",
                clock(first.time),
                why.map(|why| format!("[{why}]")).unwrap_or_default()
            ));
            lines.extend(last.results.iter().map(|result| format!("           {result}")));
            given = Some(&first.reason);
        }
    }
    lines
}

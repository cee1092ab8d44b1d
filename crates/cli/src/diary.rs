use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{Control, GameTime, News, NpcId, World};
use townsfolk_narrate::{Diary, DiaryEntry, Narrator, clock, moment};

use crate::output::CommandOutput;
use crate::{inspect, unattended};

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
    let entries =
        Diary::of(&Narrator::new(world, npc)?, news.iter().filter(|item| item.npc == npc));
    let json = |entry: &DiaryEntry| {
        json!({
            "time": entry.time.as_seconds(), "clock": clock(entry.time), "goal": entry.goal, "action": entry.action,
            "place": entry.place, "reason": entry.reason, "results": entry.results,
        })
    };
    Ok(CommandOutput::new(lines(&entries), Value::from_iter(entries.iter().map(json))))
}

/// All of `entry` on one line, as a scenario reads it.
pub(crate) fn line(entry: &DiaryEntry) -> String {
    format!("{}: {} {}", entry.goal, entry.action, entry.results.join(" ")).trim_end().to_owned()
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

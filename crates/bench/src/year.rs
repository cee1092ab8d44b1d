//! A year's bake, action by action, beside the same by the first release.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use cpu_time::ThreadTime;
use townsfolk::{Action, Content, GameTime, NewsKind, World, WorldDef};

use crate::measure::{ALLOCATIONS, MB, children_cpu_seconds};
use crate::sheet::Sheet;
use crate::{Options, bake, worlds};

/// The village as release 0.1.0 has it built in.
const FIRST_VILLAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/first-village");
/// The deeds of that village that are not work.
const LEISURE: [&str; 6] = ["eat", "sleep", "sit", "play", "drink", "keep_house"];
/// How a chat reads in a diary.
const CHAT: &str = "talks with";
/// How full a life is, is counted in a world of this many people, over this many days after its year.
const COUNTED: (usize, u64) = (42, 7);

struct Year {
    world: World,
    seconds: f64,
    /// Those of its first tenth.
    early: f64,
    allocations_a_thought: f64,
}

/// How many times each action was begun, as a diary words it.
type Tally = BTreeMap<String, f64>;

/// Whether an action, as a diary words it, is of some sort.
type Fits<'a> = &'a dyn Fn(&str) -> bool;

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let (people, days) = (options.people(1_000, 42), options.days(365, 2));
    let today = worlds::content(options)?;
    let Some(program) = &options.baseline else {
        return note_year(&live(&today, people, days)?, "", days, sheet);
    };

    // The baseline runs beside both of ours, so that all meet the same noise.
    let (scratch, first) = (worlds::scratch()?, Content::from_folders([FIRST_VILLAGE])?);
    let file = scratch.path().join("baseline");
    let (same, all_on) = std::thread::scope(|scope| {
        let baseline = scope.spawn(|| bake_with(program, people, days, &file));
        let ours = (live(&first, people, days)?, live(&today, people, days)?);
        baseline.join().map_err(|_| anyhow!("the baseline has panicked"))?.map(|()| ours)
    })?;
    let theirs = children_cpu_seconds();
    sheet.add("the first village, CPU s", same.seconds).beside("the baseline", theirs);
    sheet.add("today's village, CPU s", all_on.seconds).beside("the baseline", theirs);
    note_year(&same, "the first village: ", days, sheet)?;
    note_year(&all_on, "today's village: ", days, sheet)?;
    sheet
        .add("the first village: events", events(&same.world))
        .beside("the baseline", events(&World::load(&file)?));

    let mut small = live(&first, COUNTED.0, days)?.world;
    bake_with(program, COUNTED.0, days, &file)?;
    let tallies = [tally(&mut small)?, tally_with(program, &small, &file)?];
    let phrase = |key: &str| small.find_deed(key).and_then(|deed| small.deed_name(deed));
    let is_work = |text: &str| !LEISURE.iter().any(|key| phrase(key) == Some(text));
    let kinds: [(&str, Fits<'_>); 3] = [
        ("meals", &|text| Some(text) == phrase("eat")),
        ("chats", &|text| text == CHAT),
        // Our tally has only deeds and chats, and the diaries have walks and purchases too.
        ("spells of work", &|text| text != CHAT && tallies[0].contains_key(text) && is_work(text)),
    ];
    for (name, fits) in kinds {
        let [ours, theirs] = tallies.each_ref().map(|tally| {
            let count: f64 =
                tally.iter().filter(|(text, _)| fits(text)).map(|(_, count)| count).sum();
            count / (small.npcs().count() as u64 * COUNTED.1) as f64
        });
        sheet.add(format!("the first village: {name} a day"), ours).beside("the baseline", theirs);
    }
    Ok(())
}

fn live(content: &Content, people: usize, days: u64) -> Result<Year> {
    let (start, tenth) = (ThreadTime::try_now()?, GameTime::minutes(days * 144));
    let mut world = World::new(content, WorldDef::seeded(1).npcs(people))?;
    world.set_threads(NonZeroUsize::MIN)?;
    world.live(tenth)?;
    let (early, before) = (start.try_elapsed()?.as_secs_f64(), ALLOCATIONS.get());
    let thoughts = world.live(GameTime::days(days) - tenth)?.thoughts;
    let allocations_a_thought = (ALLOCATIONS.get() - before) as f64 / thoughts.max(1) as f64;
    Ok(Year { seconds: start.try_elapsed()?.as_secs_f64(), world, early, allocations_a_thought })
}

fn note_year(year: &Year, prefix: &str, days: u64, sheet: &mut Sheet) -> Result<()> {
    let people = year.world.npcs().count();
    sheet
        .add(format!("{prefix}{people} people for {days} days, CPU s"), year.seconds)
        .beside("the first tenth of those days", year.early);
    sheet.add(
        format!("{prefix}character-days a CPU second"),
        (people as u64 * days) as f64 / year.seconds,
    );
    sheet.add(format!("{prefix}allocations a thought"), year.allocations_a_thought);
    sheet.add(format!("{prefix}file, MB"), bake::file_size(&year.world)? / MB);
    Ok(())
}

/// How many events there have been.
fn events(world: &World) -> f64 {
    world.events().last().map_or(0.0, |event| f64::from(event.0) + 1.0)
}

/// The deeds and chats that everyone begins in the days that are counted.
fn tally(world: &mut World) -> Result<Tally> {
    let mut tally = Tally::new();
    Vec::from_iter(world.npcs().map(|npc| npc.id))
        .into_iter()
        .try_for_each(|npc| world.watch(npc, true))?;
    for _hour in 0..24 * COUNTED.1 {
        world.live(GameTime::hours(1))?;
        let texts = world.news().iter().filter_map(|item| match item.kind {
            NewsKind::Began { action: Action::Perform { deed, .. }, .. } => world.deed_name(deed),
            NewsKind::Began { action: Action::Chat { .. }, .. } => Some(CHAT),
            _ => None,
        });
        texts.for_each(|text| *tally.entry(text.to_owned()).or_default() += 1.0);
    }
    Ok(tally)
}

/// The same from the diaries that `program` writes of its world in `file`, which has the people of `ours`.
fn tally_with(program: &Path, ours: &World, file: &Path) -> Result<Tally> {
    let (mut tally, file) = (Tally::new(), file.as_os_str());
    for _day in 0..COUNTED.1 {
        for npc in ours.npcs() {
            let diary = output_of(program, &["diary", "--json"], &[file, npc.key.as_ref()])?;
            for entry in serde_json::from_slice::<Vec<serde_json::Value>>(&diary)? {
                let text = entry["action"].as_str().context("an entry has no action")?;
                *tally
                    .entry(if text.starts_with(CHAT) { CHAT } else { text }.to_owned())
                    .or_default() += 1.0;
            }
        }
        output_of(program, &["bake", "--days", "1", "--from"], &[file, "--out".as_ref(), file])?;
    }
    Ok(tally)
}

fn bake_with(program: &Path, people: usize, days: u64, file: &Path) -> Result<()> {
    let (people, days) = (people.to_string(), days.to_string());
    let words = ["bake", "--threads", "1", "--npcs", &people, "--days", &days, "--out"];
    output_of(program, &words, &[file.as_os_str()]).map(drop)
}

fn output_of(program: &Path, words: &[&str], more: &[&OsStr]) -> Result<Vec<u8>> {
    let output = Command::new(program).args(words).args(more).output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

//! A month of 200 people, whole and with each faculty switched off in turn.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk::{Action, Content, GameTime, NewsKind, NpcId, Outcome, World, WorldDef};

#[derive(Clone, Copy, PartialEq)]
enum Without {
    Nothing,
    Memory,
    Ties,
    Emotions,
    Needs,
}

/// How often some things were done in the last ten days.
#[derive(Debug, Default)]
struct Tally {
    meals: u32,
    searches: u32,
    chats: u32,
    /// Actions for the goals that only a feeling brings on.
    outbursts: u32,
}

fn village(without: Without) -> World {
    let change = |(name, text): (&'static str, &str)| {
        let text = match (without, name) {
            (Without::Needs, "feelings.toml") => text.replace(r#"needs = ["hunger", "rest"]"#, ""),
            // No kind of tie counts for anything.
            (Without::Ties, "ties.toml") => {
                text.replace("warmth = 0.", "warmth = 0, catching = 0.").replace(
                    "likes = { catching = 0.3 }",
                    "likes = { warmth = 0 }\nbond = { warmth = 0 }",
                )
            }
            _ => text.to_owned(),
        };
        (name, text)
    };
    let content = Content::from_files(Content::village_files().map(change)).expect("it loads");
    let mut world = World::new(&content, WorldDef::seeded(1).npcs(200)).expect("a world");
    for npc in people(&world) {
        let (mut temper, mut memory) =
            (world.temper(npc).expect("someone"), world.memory_params(npc).expect("someone"));
        match without {
            Without::Emotions => (temper.sensitivity, temper.timidity) = (0.0, 0.0),
            Without::Memory => memory.half_life = GameTime::minutes(10),
            _ => {}
        }
        world.set_temper(npc, temper).expect("it is in range");
        world.set_memory_params(npc, memory).expect("it is in range");
    }
    world
}

fn people(world: &World) -> Vec<NpcId> {
    world.npcs().map(|npc| npc.id).collect()
}

/// Lives 30 days, watching from `first_watched` on, and shows each of those to `each_day`.
fn month(world: &mut World, first_watched: u64, mut each_day: impl FnMut(&World)) -> Tally {
    world.live(GameTime::days(first_watched)).expect("time passes");
    people(world).into_iter().for_each(|npc| world.watch(npc, true).expect("someone"));
    let mut tally = Tally::default();
    for day in first_watched..30 {
        world.live(GameTime::days(1)).expect("time passes");
        each_day(world);
        for item in world.news().iter().filter(|_| day >= 20) {
            let NewsKind::Began { action, ref goal, .. } = item.kind else { continue };
            tally.meals += u32::from(
                matches!(action, Action::Perform { deed, .. } if world.deed_key(deed) == Some("eat")),
            );
            tally.searches += u32::from(matches!(action, Action::Search { .. }));
            tally.chats += u32::from(matches!(action, Action::Chat { .. }));
            tally.outbursts += u32::from(
                ["have_it_out", "look_in_on", "brooding", "flee", "freeze"]
                    .contains(&goal.as_str()),
            );
        }
    }
    tally
}

#[test]
fn two_hundred_people_live_a_month_and_every_faculty_shows_in_it() {
    let mut world = village(Without::Nothing);
    let everyone = people(&world);
    let standing = |world: &World| {
        let pairs = everyone.iter().flat_map(|a| everyone.iter().map(|b| (*a, *b)));
        Vec::from_iter(pairs.map(|(a, b)| world.regard(a, b).unwrap()))
    };
    let (written, mut diaries) = (standing(&world), BTreeMap::<NpcId, Vec<String>>::new());
    let whole = month(&mut world, 0, |world| {
        let mut days = BTreeMap::<NpcId, [u32; 3]>::new();
        diaries.clear();
        for item in world.news() {
            let NewsKind::Ended { action, outcome: Outcome::Done, .. } = item.kind else {
                continue;
            };
            let deed =
                if let Action::Perform { deed, .. } = action { world.deed_key(deed) } else { None };
            days.entry(item.npc).or_default()
                [[Some("eat"), Some("sleep")].iter().position(|it| *it == deed).unwrap_or(2)] +=
                u32::from(deed.is_some());
            // By the sort of action alone, and not by where or with whom.
            diaries.entry(item.npc).or_default().push(
                deed.map_or_else(
                    || format!("{:?}", std::mem::discriminant(&action)),
                    str::to_owned,
                ),
            );
        }
        for npc in &everyone {
            let day = days.get(npc).copied().unwrap_or_default();
            let news = || {
                Vec::from_iter(
                    world.news().iter().filter(|it| it.npc == *npc).map(|it| (it.time, &it.kind)),
                )
            };
            assert!(
                !day.contains(&0),
                "{:?} on day {}: {day:?}: {:?}",
                world.npc(*npc),
                world.now(),
                news()
            );
        }
    });
    let different = BTreeSet::from_iter(everyone[..40].iter().map(|npc| &diaries[npc])).len();
    let unwritten = Vec::from_iter(
        written
            .into_iter()
            .zip(standing(&world))
            .filter(|(written, _)| *written == 0.0)
            .map(|(_, now)| now),
    );
    let [friendships, grudges] =
        [1.0, -1.0].map(|sign| unwritten.iter().filter(|regard| **regard * sign >= 0.25).count());
    println!(
        "{different} of 40 diaries differ; {friendships} new friendships, {grudges} new grudges\nwhole: {whole:?}"
    );
    assert!(different >= 32 && friendships >= 20 && grudges >= 20);

    let [memory, ties, emotions, needs] =
        [Without::Memory, Without::Ties, Without::Emotions, Without::Needs]
            .map(|without| month(&mut village(without), 20, |_| {}));
    println!(
        "no memory: {memory:?}\nno ties: {ties:?}\nno emotions: {emotions:?}\nno needs: {needs:?}"
    );
    assert!(memory.searches > whole.searches * 2, "with no memory they must look for everything");
    assert!(ties.chats < whole.chats * 2 / 3, "with no ties no one stops to talk with a friend");
    assert!(
        emotions.outbursts == 0 && whole.outbursts >= 20,
        "with no emotions nothing is taken to heart"
    );
    assert!(needs.meals < whole.meals * 19 / 20, "with no needs they eat only by the clock");
}

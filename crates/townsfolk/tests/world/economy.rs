//! The built-in village's coins go round: docs/village.md says how.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk::{
    Action, Content, EventId, GameTime, News, NewsKind, NpcId, Outcome, PromiseEnd, VarHolder,
    VarValue, World, WorldDef,
};

/// Someone with fewer coins than this cannot pay for tomorrow's meals.
const SHORT: u32 = 3;

/// What was seen at each midnight of a run, and what was done in between.
#[derive(Debug, Default)]
struct Books {
    /// Purses and chests together, starting with the first midnight.
    totals: Vec<u32>,
    fullest_purse: u32,
    /// How many midnights each person was short of coins.
    days_short: BTreeMap<NpcId, u32>,
    longest_short: u32,
    longest_fast: GameTime,
    longest_quest: GameTime,
    thefts: BTreeMap<NpcId, u32>,
    deeds: BTreeMap<String, u32>,
    /// How many debts were repaid, and how many were defaulted on.
    debts: [u32; 2],
    /// Each theft's doer, and whom the Watch last charged with it.
    cases: BTreeMap<EventId, (NpcId, Option<NpcId>)>,
}

impl Books {
    fn keep(world: &mut World, days: u64) -> Self {
        let mut books = Self { totals: vec![coins_in(world)], ..Self::default() };
        let (mut last_meals, mut spells) = (BTreeMap::new(), BTreeMap::<NpcId, u32>::new());
        for _ in 0..days {
            // Infants are fed by others, and have no purse.
            let feed_themselves =
                world.npcs().filter(|npc| npc.archetype != "infant").map(|npc| npc.id);
            for npc in Vec::from_iter(feed_themselves) {
                last_meals.entry(npc).or_insert(world.now());
                world.watch(npc, true).expect("someone");
            }
            world.live(GameTime::days(1)).expect("time passes");
            for item in world.news() {
                books.note_law(world, item);
                let NewsKind::Ended { action, outcome: Outcome::Done, .. } = item.kind else {
                    continue;
                };
                if matches!(action, Action::Steal { .. }) {
                    *books.thefts.entry(item.npc).or_default() += 1;
                }
                let Some(deed) = action.deed().and_then(|(deed, _)| world.deed_key(deed)) else {
                    continue;
                };
                *books.deeds.entry(deed.to_owned()).or_default() += 1;
                if deed == "eat" {
                    let last = last_meals.insert(item.npc, item.time).expect("a villager");
                    books.longest_fast = books.longest_fast.max(item.time - last);
                }
            }
            books.totals.push(coins_in(world));
            for npc in world.npcs().filter(|npc| last_meals.contains_key(&npc.id)) {
                let (is_short, spell) = (npc.coins < SHORT, spells.entry(npc.id).or_default());
                *spell = if is_short { *spell + 1 } else { 0 };
                *books.days_short.entry(npc.id).or_default() += u32::from(is_short);
                books.longest_short = books.longest_short.max(*spell);
                books.fullest_purse = books.fullest_purse.max(npc.coins);
                books.longest_fast = books.longest_fast.max(world.now() - last_meals[&npc.id]);
            }
            let waits = world.quests().map(|quest| world.now() - quest.posted);
            books.longest_quest = waits.fold(books.longest_quest, GameTime::max);
        }
        books
    }

    fn note_law(&mut self, world: &World, item: &News) {
        match &item.kind {
            NewsKind::PromiseEnded { end: PromiseEnd::Kept, .. } => self.debts[0] += 1,
            NewsKind::PromiseEnded { end: PromiseEnd::Broken, .. } => self.debts[1] += 1,
            NewsKind::Caused { event, kind, .. } if world.concept_key(*kind) == Some("theft") => {
                self.cases.insert(*event, (item.npc, None));
            }
            NewsKind::Proposed(it) if world.deed_key(it.deed) == Some("charge") => {
                let crime = it.args.iter().find_map(|arg| arg.subject()?.event());
                if let Some((_, charged)) = crime.and_then(|crime| self.cases.get_mut(&crime)) {
                    *charged = Some(item.npc);
                }
            }
            _ => {}
        }
    }

    /// How many thefts ended with the thief charged, with someone else charged, and with no one.
    fn verdicts(&self) -> [usize; 3] {
        let outcomes =
            || self.cases.values().map(|(thief, charged)| charged.map(|it| it == *thief));
        [Some(true), Some(false), None]
            .map(|outcome| outcomes().filter(|it| *it == outcome).count())
    }

    fn least_and_most(&self) -> (u32, u32) {
        self.totals.iter().fold((u32::MAX, 0), |(least, most), it| (least.min(*it), most.max(*it)))
    }

    fn per_day(&self, count: u32) -> f32 {
        count as f32 / (self.totals.len() - 1) as f32
    }

    fn short_each_day(&self) -> f32 {
        self.per_day(self.days_short.values().sum())
    }

    fn thefts_a_year(&self) -> f32 {
        self.per_day(self.thefts.values().sum()) * 365.0
    }

    /// How many deeds a day were done whose key begins with `prefix`.
    fn done_each_day(&self, prefix: &str) -> f32 {
        let like = self.deeds.iter().filter(|(key, _)| key.starts_with(prefix));
        self.per_day(like.map(|(_, count)| count).sum())
    }

    /// The coins neither swell nor drain away, no one hoards them, and everyone eats.
    #[track_caller]
    fn assert_sound(&self) {
        let (start, (least, most)) = (self.totals[0], self.least_and_most());
        assert!(least * 2 > start && most < start * 2, "{start} became {least} to {most}");
        assert!(self.fullest_purse < 300, "someone had {}", self.fullest_purse);
        assert!(self.longest_fast < GameTime::hours(36), "a fast of {:?}", self.longest_fast);
    }

    /// Bread is baked and tools are replaced, a few are in want, and a few of those steal.
    #[track_caller]
    fn assert_lively(&self) {
        assert!(
            self.done_each_day("bake") > 8.0 && self.done_each_day("forge") > 0.5,
            "{:?}",
            self.deeds
        );
        assert!(self.longest_quest < GameTime::days(30), "{:?}", self.longest_quest);
        assert!(
            (0.5..8.0).contains(&self.short_each_day()) && self.longest_short < 60,
            "{} {}",
            self.short_each_day(),
            self.longest_short
        );
        assert!(
            (8.0..40.0).contains(&self.thefts_a_year()) && self.thefts.len() > 1,
            "{:?}",
            self.thefts
        );
        let [solved, _, unsolved] = self.verdicts();
        assert!(
            solved > 0 && unsolved > 0 && !self.debts.contains(&0),
            "{:?} {:?}",
            self.verdicts(),
            self.debts
        );
    }
}

fn village(seed: u64, npcs: usize) -> World {
    World::new(&Content::village(), WorldDef::seeded(seed).npcs(npcs)).expect("a world")
}

fn chests(world: &World) -> BTreeSet<VarHolder> {
    world.npcs().map(|npc| VarHolder::Settlement(npc.home.settlement())).collect()
}

fn coins_in(world: &World) -> u32 {
    let in_chests = chests(world).into_iter().map(|chest| match world.var(chest, "chest") {
        Ok(VarValue::Number(coins)) => coins as u32,
        other => panic!("the chest holds {other:?}"),
    });
    world.npcs().map(|npc| npc.coins).chain(in_chests).sum()
}

fn without(seed: u64, dead: &[&str]) -> World {
    let mut world = village(seed, 42);
    world.live(GameTime::days(5)).expect("time passes");
    for key in dead {
        world.kill(world.find_npc(key).expect("a villager")).expect("a death");
    }
    world
}

#[test]
fn coins_go_round_for_a_year_and_only_the_needy_steal() {
    let mut world = village(1, 42);
    let books = Books::keep(&mut world, 365);
    books.assert_sound();
    books.assert_lively();
    for thief in books.thefts.keys() {
        assert!(books.days_short[thief] > 0, "{:?}", world.npc(*thief));
    }
}

#[test]
fn an_empty_purse_tempts_the_unscrupulous_and_not_the_conscientious() {
    let thefts_by = |key: &str, coins: u32| -> usize {
        let stole = |seed: &u64| {
            let mut world = village(*seed, 42);
            let npc = world.find_npc(key).unwrap();
            world.live(GameTime::hours(5)).unwrap();
            world.set_coins(npc, coins).unwrap();
            world.set_need(npc, "hunger", 0.6).unwrap();
            Books::keep(&mut world, 1).thefts.contains_key(&npc)
        };
        (1..=8).filter(stole).count()
    };
    assert!(thefts_by("ketil", 0) >= 4);
    assert_eq!([thefts_by("ketil", 30), thefts_by("brynn", 0)], [0, 0]);
}

#[test]
fn the_village_outlives_both_its_bakers() {
    Books::keep(&mut without(2, &["hesper", "jory"]), 60).assert_sound();
}

#[test]
fn a_village_that_has_lost_every_coin_recovers() {
    let mut world = village(3, 42);
    for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
        world.set_coins(npc, 0).unwrap();
    }
    chests(&world).into_iter().for_each(|chest| world.set_var(chest, "chest", 0.0).unwrap());
    world.live(GameTime::days(30)).unwrap();
    let books = Books::keep(&mut world, 15);
    books.assert_sound();
    assert!(books.totals[0] > 500 && books.short_each_day() < 10.0, "{books:?}");
}

#[test]
fn generated_settlements_keep_their_coins_too() {
    Books::keep(&mut village(4, 100), 30).assert_sound();
}

#[test]
#[ignore = "takes most of an hour, and prints the table in docs/village.md"]
fn coins_go_round_for_five_years() {
    println!(
        "| run | coins at first | least | most | at last | fullest purse | short of coins | longest fast \
         | longest quest | batches a day | thefts a year | thieves | debts repaid, unpaid | thefts: thief, another, no one charged |\n|---|{}",
        "--:|".repeat(13)
    );
    let row = |name: &str, mut world: World, years: u64| {
        let books = Books::keep(&mut world, years * 365);
        let (least, most) = books.least_and_most();
        println!(
            "| {name} | {} | {least} | {most} | {} | {} | {:.1} | {}h | {}d | {:.0} | {:.0} | {} | {:?} | {:?} |",
            books.totals[0],
            coins_in(&world),
            books.fullest_purse,
            books.short_each_day(),
            books.longest_fast.as_seconds() / 3600,
            books.longest_quest.as_days(),
            books.done_each_day("bake"),
            books.thefts_a_year(),
            books.thefts.len(),
            books.debts,
            books.verdicts(),
        );
        books
    };
    let whole = [1, 2, 3].map(|seed| row(&format!("seed {seed}, 5 years"), village(seed, 42), 5));
    let others = [
        row("one baker dead, 1 year", without(4, &["hesper"]), 1),
        row("both bakers dead, 1 year", without(5, &["hesper", "jory"]), 1),
        row("both smiths dead, 1 year", without(6, &["tam", "brynn"]), 1),
        row("200 people, 1 year", village(7, 200), 1),
    ];
    whole.iter().chain(&others).for_each(Books::assert_sound);
    whole.iter().for_each(Books::assert_lively);
}

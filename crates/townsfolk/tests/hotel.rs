//! The whodunit in `packs/hotel`, lived on 50 seeds. Nothing here steers anyone: the test only watches.
//!
//! Run it with `--nocapture` to print the table in the pack's README.

#![cfg(feature = "content")]

use std::collections::BTreeMap;
use std::error::Error;

use townsfolk::{
    Clue, ClueKind, Content, EventId, ExchangeEnd, Flaw, GameTime, NewsKind, NpcId, Part, PlaceId,
    Sighting, Source, World, WorldDef,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SEEDS: u64 = 50;
const DAYS: u64 = 8;
/// Everyone but the detective and the victim.
const SUSPECTS: usize = 10;
const IN_ON_THE_AFFAIR: [&str; 3] = ["vera", "teddy", "elsie"];
const FILES: [(&str, &str); 5] = [
    ("days.toml", include_str!("../../../packs/hotel/days.toml")),
    ("hotel.toml", include_str!("../../../packs/hotel/hotel.toml")),
    ("inquiry.toml", include_str!("../../../packs/hotel/inquiry.toml")),
    ("motives.toml", include_str!("../../../packs/hotel/motives.toml")),
    ("speech.ftl", include_str!("../../../packs/hotel/speech.ftl")),
];

/// How someone who was not in on the affair first came to know of it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Leak {
    /// They were in the room.
    Seen,
    /// The maid took a tip, and then told them.
    Sold,
    /// It was neither of those, which must not happen.
    Unexplained,
}

/// What is behind a wrong accusation.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    /// Someone who knew better named the accused.
    Framed,
    /// Someone lied about who was where.
    Lie,
    /// Someone misremembered who was where, or who was with them.
    FalseMemory,
    /// No clue against the accused has a flaw that the true record bears out.
    Untraced,
}

/// What happened on one seed. Only the first murder is followed.
#[derive(Debug, Default)]
struct Story {
    leak: Option<Leak>,
    has_blackmail: bool,
    murder: Option<(EventId, Part)>,
    killer: Option<String>,
    was_alone: bool,
    is_found: bool,
    accused: Option<String>,
    mistake: Option<Mistake>,
}

/// A world, and the true record against which its people's beliefs are checked.
struct Observer {
    world: World,
    story: Story,
    /// Where everyone was at the end of each minute.
    places: Vec<BTreeMap<NpcId, PlaceId>>,
    is_maid_tipped: bool,
}

impl Observer {
    fn live(content: &Content, seed: u64, days: u64) -> Result<Story> {
        let mut world = World::new(content, WorldDef::seeded(seed))?;
        for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
            world.watch(npc, true)?;
        }
        let mut it =
            Self { world, story: Story::default(), places: Vec::new(), is_maid_tipped: false };
        while it.world.now() < GameTime::days(days) && it.story.accused.is_none() {
            it.note_places()?;
            it.world.live(GameTime::minutes(1))?;
            for news in it.world.news().to_vec() {
                it.note(news.npc, &news.kind)?;
            }
        }
        Ok(it.story)
    }

    fn key(&self, npc: NpcId) -> String {
        self.world.entity_key(npc).unwrap_or_default()
    }

    fn deed(&self, event: EventId, kind: &str) -> Result<Option<Part>> {
        let parts = self.world.event(event)?;
        Ok(parts.into_iter().find(|part| self.world.concept_key(part.kind) == Some(kind)))
    }

    fn note_places(&mut self) -> Result<()> {
        let mut places = BTreeMap::new();
        for place in self.world.places() {
            places.extend(self.world.present_at(place.id)?.iter().map(|npc| (*npc, place.id)));
        }
        self.places.push(places);
        Ok(())
    }

    /// Whether `who` truly was at `place`, at any minute `from` one time `until` another.
    fn was_at(&self, who: NpcId, place: PlaceId, from: GameTime, until: GameTime) -> bool {
        let [from, until] = [from, until].map(|time| (time.as_millis() / 60_000) as usize);
        self.places.iter().take(until + 1).skip(from).any(|it| it.get(&who) == Some(&place))
    }

    /// Whether `claim` is true within a quarter of an hour of `time`, and `witness` was there to see it.
    fn were_together(&self, claim: Sighting, witness: NpcId, time: GameTime) -> bool {
        (0..30).map(|minute| time + GameTime::minutes(minute) - GameTime::minutes(15)).any(|at| {
            [claim.who, witness].into_iter().all(|who| self.was_at(who, claim.place, at, at))
        })
    }

    fn note(&mut self, npc: NpcId, news: &NewsKind) -> Result<()> {
        match news {
            NewsKind::Caused { event, .. } if self.story.murder.is_none() => {
                if let Some(murder) = self.deed(*event, "murder")? {
                    self.story.was_alone = self.world.who_knows(*event)? == [npc];
                    self.story.killer = Some(self.key(npc));
                    self.story.murder = Some((*event, murder));
                }
            }
            NewsKind::Found { event, .. } => {
                let is_news = |(id, it): (EventId, Part)| id == *event && it.doer != Some(npc);
                self.story.is_found |= self.story.murder.is_some_and(is_news);
            }
            NewsKind::Learnt { event, source, .. } if self.story.leak.is_none() => {
                let is_outsider = !IN_ON_THE_AFFAIR.contains(&self.key(npc).as_str());
                if let Some(kiss) = self.deed(*event, "kiss")?.filter(|_| is_outsider) {
                    self.story.leak = Some(self.leak(npc, &kiss, *source)?);
                }
            }
            NewsKind::Exchanged { exchange, end: ExchangeEnd::Accepted, .. } => {
                self.is_maid_tipped |= self.world.deed_key(exchange.deed) == Some("tip");
            }
            NewsKind::Proposed(it) if self.world.deed_key(it.deed) == Some("blackmail") => {
                self.story.has_blackmail = true;
            }
            NewsKind::Proposed(it) if self.world.deed_key(it.deed) == Some("accuse") => {
                self.story.accused = Some(self.key(npc));
                if self.story.accused != self.story.killer {
                    self.story.mistake = Some(self.trace(it.asker, npc)?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn leak(&self, outsider: NpcId, kiss: &Part, source: Source) -> Result<Leak> {
        let is_there = self.world.present_at(kiss.place.ok_or("no place")?)?.contains(&outsider);
        Ok(match source {
            Source::Seen if is_there => Leak::Seen,
            Source::Told(by) if self.key(by) == "elsie" && self.is_maid_tipped => Leak::Sold,
            _ => Leak::Unexplained,
        })
    }

    /// Reads the clues against `accused` as `townsfolk why` gives them.
    fn trace(&self, detective: NpcId, accused: NpcId) -> Result<Mistake> {
        let (event, murder) = self.story.murder.ok_or("an accusation with no murder")?;
        let suspects = self.world.suspects(detective, event)?;
        let suspect = suspects.iter().find(|it| it.who == accused).ok_or("no suspect")?;
        let mut against = suspect.clues.iter().filter(|clue| clue.weight > 0.0);
        Ok(against.find_map(|clue| self.bear_out(clue, &murder)).unwrap_or(Mistake::Untraced))
    }

    /// What the flaw in `clue` is, if the true record shows that the person whom it names did say something false.
    fn bear_out(&self, clue: &Clue, murder: &Part) -> Option<Mistake> {
        let (author, mistake) = match clue.flaw? {
            Flaw::Lie(who) => (who, Mistake::Lie),
            Flaw::FalseMemory(who) => (who, Mistake::FalseMemory),
            _ => return None,
        };
        if clue.kind == ClueKind::Named {
            return (murder.doer == Some(author)).then_some(Mistake::Framed);
        }
        if let (ClueKind::FalseAlibi(claim), Mistake::FalseMemory) = (clue.kind, mistake)
            && self.were_together(claim, author, murder.time)
        {
            return Some(mistake);
        }
        let detective = self.world.find_npc("detective")?;
        let is_false = |it: &Sighting| {
            it.flaw == clue.flaw && !self.was_at(it.who, it.place, it.from(), it.until())
        };
        self.world.sightings(detective).ok()?.iter().any(is_false).then_some(mistake)
    }
}

fn stories(content: &Content, days: u64) -> Result<Vec<Story>> {
    (1..=SEEDS).map(|seed| Observer::live(content, seed, days)).collect()
}

#[test]
#[expect(clippy::print_stdout, reason = "it prints the table in the README")]
fn the_detective_usually_names_the_killer_and_each_mistake_can_be_traced() -> Result<()> {
    let stories = stories(&Content::from_files(FILES)?, DAYS)?;
    let count = |test: &dyn Fn(&Story) -> bool| stories.iter().filter(|it| test(it)).count();
    let leaks = |leak| count(&|it| it.leak == leak);
    let mistakes = |mistake| count(&|it| it.mistake == Some(mistake));
    let murders = count(&|it| it.murder.is_some());
    let found = count(&|it| it.is_found);
    let accusations = count(&|it| it.accused.is_some());
    let right = count(&|it| it.accused.is_some() && it.accused == it.killer);
    let mut killers = BTreeMap::new();
    for killer in stories.iter().filter_map(|it| it.killer.as_deref()) {
        *killers.entry(killer).or_insert(0) += 1;
    }

    let seeds = stories.len();
    let mut rows = vec![
        ("the affair stays among the three who are in on it".to_owned(), leaks(None), seeds),
        ("it first gets out because someone sees a kiss".into(), leaks(Some(Leak::Seen)), seeds),
        ("it first gets out because the maid sells it".into(), leaks(Some(Leak::Sold)), seeds),
        ("it first gets out in any other way".into(), leaks(Some(Leak::Unexplained)), seeds),
        ("a lover is blackmailed".into(), count(&|it| it.has_blackmail), seeds),
        ("there is a murder".into(), murders, seeds),
    ];
    rows.extend(killers.iter().map(|(who, n)| (format!("the killer is `{who}`"), *n, murders)));
    let wrong = accusations - right;
    rows.extend([
        ("the body is found".into(), found, murders),
        ("the detective accuses someone".into(), accusations, murders),
        ("she accuses the killer".into(), right, accusations),
        ("she is wrong, through the killer's frame".into(), mistakes(Mistake::Framed), wrong),
        ("she is wrong, through a lie about who was where".into(), mistakes(Mistake::Lie), wrong),
        ("she is wrong, through a false memory".into(), mistakes(Mistake::FalseMemory), wrong),
        ("she is wrong, with no flaw to show for it".into(), mistakes(Mistake::Untraced), wrong),
    ]);
    let table =
        String::from_iter(rows.iter().map(|(what, n, of)| format!("| {what} | {n} | {of} |\n")));
    println!("| outcome | seeds | out of |\n|---|--:|--:|\n{table}");
    for (seed, story) in (1..).zip(&stories) {
        if let (Some(mistake), Some(accused), Some(killer)) =
            (story.mistake, &story.accused, &story.killer)
        {
            println!("seed {seed}: {accused} is accused in place of {killer} ({mistake:?})");
        }
    }

    assert_eq!(leaks(Some(Leak::Unexplained)), 0, "the affair got out by itself");
    for leak in [None, Some(Leak::Seen), Some(Leak::Sold)] {
        assert!(leaks(leak) > 0, "no seed has {leak:?}");
    }
    assert!(count(&|it| it.has_blackmail) > 0, "someone is blackmailed");
    assert_eq!(count(&|it| it.has_blackmail && it.leak.is_none()), 0, "blackmail needs a leak");
    assert!(murders > seeds / 2 && murders < seeds, "a murder is usual, and not certain");
    assert_eq!(count(&|it| it.was_alone), murders, "no one sees a murder");
    assert!(killers.len() > 1, "more than one person can be the killer");
    assert_eq!(found, murders, "every body is found");
    assert!(right * SUSPECTS >= 5 * murders, "she is right five times as often as a guess");
    assert!(killers.values().all(|n| right > *n), "she beats always naming the likeliest killer");
    assert!(wrong > 0, "she is sometimes wrong");
    assert_eq!(mistakes(Mistake::Untraced), 0, "every mistake leads to a lie or a false memory");
    Ok(())
}

/// The pack with one passage replaced.
fn altered(from: &str, to: &str) -> Result<Content> {
    assert!(FILES.iter().any(|(_, text)| text.contains(from)), "the pack has no `{from}`");
    Ok(Content::from_files(FILES.map(|(name, text)| (name, text.replace(from, to))))?)
}

#[test]
fn an_affair_that_is_no_secret_gets_out_by_gossip() -> Result<()> {
    let content = altered(r#"striking = 0.7, secret_to = ["doer", "victim"]"#, "striking = 0.7")?;
    let mut leaks = Vec::new();
    for seed in 1..=5 {
        leaks.push(Observer::live(&content, seed, 2)?.leak);
    }
    assert!(leaks.contains(&Some(Leak::Unexplained)), "{leaks:?}");
    Ok(())
}

#[test]
fn no_one_kills_without_a_motive() -> Result<()> {
    let content = altered("upset = { desperation", "upset = { sadness")?;
    for seed in 1..=5 {
        assert_eq!(Observer::live(&content, seed, DAYS)?.killer, None, "seed {seed}");
    }
    Ok(())
}

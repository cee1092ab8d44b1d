//! A small world to set scenes in, and a terse way to tell what happened there.

use townsfolk::{
    Action, Content, GameTime, NewsKind, NpcId, Outcome, PlaceId, Replay, World, WorldDef,
};

pub(crate) struct Hamlet {
    pub(crate) world: World,
    pub(crate) flynn: NpcId,
}

/// `more` goes on from the end of `hamlet.toml`, and so begins inside Flynn's table.
pub(crate) fn content(more: &str) -> Content {
    let scene = format!("{}{more}", include_str!("hamlet.toml"));
    let shared = Content::village_files().filter(|(name, _)| {
        name.starts_with("events")
            || matches!(*name, "ailments.toml" | "concepts.toml" | "getting.toml")
    });
    let mut files: Vec<(&str, &str)> = shared.collect();
    files.push(("hamlet.toml", &scene));
    Content::from_files(files).unwrap_or_else(|error| panic!("{error}"))
}

impl Hamlet {
    /// The hamlet a minute before Flynn starts work.
    pub(crate) fn new(more: &str) -> Self {
        Self::seeded(more, 1)
    }

    pub(crate) fn seeded(more: &str, seed: u64) -> Self {
        let mut world = World::new(&content(more), WorldDef::seeded(seed)).expect("a world");
        let flynn = world.find_npc("flynn").expect("Flynn");
        world.live(GameTime::minutes(8 * 60 - 1)).expect("time passes");
        world.watch(flynn, true).expect("Flynn");
        Self { world, flynn }
    }

    pub(crate) fn place(&self, key: &str) -> PlaceId {
        self.world.find_place(key).expect("a place")
    }

    /// Lives on, and tells what Flynn did up to his first stroke of work.
    pub(crate) fn tell(&mut self, hours: u64) -> String {
        self.world.live(GameTime::hours(hours)).expect("time passes");
        let mut story = Vec::new();
        for item in self.world.news().iter().filter(|item| item.npc == self.flynn) {
            story.push(match &item.kind {
                NewsKind::Began { action: Action::Wait { .. }, .. } => continue,
                NewsKind::Began { action, .. } => self.word(*action),
                NewsKind::Ended { outcome: Outcome::Failed(failure), .. } => {
                    format!("{failure:?}")
                }
                NewsKind::Received { .. } => "received".to_owned(),
                NewsKind::Snubbed { .. } => "snubbed".to_owned(),
                NewsKind::QuestClosed { by, .. } => format!("closed by {by:?}"),
                _ => continue,
            });
            if story.last().is_some_and(|word| word == "forge") {
                break;
            }
        }
        story.join(", ")
    }

    pub(crate) fn word(&self, action: Action) -> String {
        let verb = format!("{action:?}").split(' ').next().unwrap_or_default().to_lowercase();
        match (action, action.person()) {
            (Action::Go { place }, _) => {
                format!("go {}", self.world.place(place).expect("a place").key)
            }
            (Action::Perform { deed, .. }, _) => {
                self.world.deed_key(deed).expect("a deed").to_owned()
            }
            (_, Some(who)) => format!("{verb} {}", self.world.npc(who).expect("someone").key),
            _ => verb,
        }
    }
}

/// What `npc` says, in a narrator's wording, which is the same for everyone.
pub(crate) fn said(world: &World, npc: NpcId, question: impl Into<townsfolk::Question>) -> String {
    let mut said = world.ask(npc, question).expect("someone");
    said.iter_mut().for_each(|it| it.voice = None);
    world.say(&said)
}

pub(crate) fn reloaded(world: &World) -> World {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).expect("saves");
    World::load_from(std::io::Cursor::new(bytes)).expect("loads")
}

/// The world that `world`'s recording leads to.
pub(crate) fn replayed(world: &World) -> World {
    let mut bytes = Vec::new();
    world.recording().expect("a recording").save_to(&mut bytes).expect("saves");
    let mut replay = Replay::open(std::io::Cursor::new(bytes)).expect("opens");
    while replay.step().expect("replays") {}
    replay.into_world()
}

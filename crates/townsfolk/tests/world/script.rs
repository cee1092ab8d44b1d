//! A game that makes every sort of call that can touch a page, and I/O that fails on cue.

use std::error::Error;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use townsfolk::{
    Audience, Budget, CommitmentDef, Concept, Content, Control, Cue, EventDef, GameTime, Message,
    NpcDef, NpcId, PageStore, RamStore, Remark, ThingDef, Tie, TieKind, TieQuery, World, WorldDef,
};

pub(crate) fn village(npcs: usize, age: GameTime) -> World {
    let mut world =
        World::new(&Content::village(), WorldDef::seeded(1).npcs(npcs)).expect("a world");
    world.live(age).expect("time passes");
    world
}

pub(crate) fn bytes_of(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).expect("it saves");
    bytes
}

pub(crate) fn opened(bytes: &[u8]) -> World {
    World::open(Cursor::new(bytes.to_vec())).expect("it opens")
}

/// How many sorts of call [`play`] makes.
pub(crate) const CALLS: usize = 31;

/// Makes the call that has this `number`, and gives what came of it.
pub(crate) fn play(world: &mut World, number: usize) -> Result<String, Box<dyn Error>> {
    let cast = Vec::from_iter(world.npcs().map(|npc| npc.id));
    let [one, other]: [NpcId; 2] =
        [7, 11].map(|stride| cast[(number * stride + stride) % cast.len()]);
    let (place, home) = world.npc(one).map(|npc| (npc.place, npc.home))?;
    let (likes, food) =
        (Tie::new(one, TieKind::LIKES, other, -0.5), world.find_concept("food").ok_or("no food")?);
    let townsfolk = world.find_group(world.place(home)?.settlement_key).ok_or("no group")?;
    let shown = |result: &dyn std::fmt::Debug| format!("{result:?}");
    Ok(match number % CALLS {
        0 | 7 | 14 => shown(&world.set_control(one, Control::Dormant)?),
        1 | 8 | 15 | 21 => shown(&world.step(GameTime::minutes(9), Budget::UNLIMITED)?),
        2 => shown(&world.set_settlement_control(place.settlement(), Control::Dormant)?),
        3 => shown(&(
            world.ask(one, Concept::EVENT)?,
            world.memories(other)?,
            world.explain(one)?,
            world.needs(other)?,
        )),
        4 => shown(&(
            world.ties(TieQuery::all().to(one))?,
            world.reputation(other, townsfolk)?,
            world.things_at(home)?.count(),
        )),
        5 => shown(&world.set_tie(likes)?),
        6 => shown(&world.happen(EventDef::new("theft", place).by(one).to(other))?),
        9 => shown(&world.add_thing(ThingDef::new("bread", one))?),
        10 => shown(&world.pin(one, food, true)?),
        11 => shown(&world.step(GameTime::minutes(30), Budget::units(200))?),
        12 => shown(&world.perceive(one, Cue::person(other, home))?),
        13 => shown(&world.summary()?),
        16 => shown(&world.despawn(one)?),
        17 => shown(&world.spawn(NpcDef::new(format!("new{number}"), "farmer").home(home))?),
        18 => shown(&world.stir(one, "anger", 0.5)?),
        19 => shown(&world.send(
            None,
            Audience::TiedTo(TieKind::LIKES, one.into()),
            Message::Claim(likes),
        )?),
        20 => shown(&world.erase(one, other)?),
        22 => shown(&world.set_settlement_control(place.settlement(), Control::OffScreen)?),
        23 | 24 => shown(&world.commit(CommitmentDef::new(
            one,
            world.npc(other)?.home,
            world.now() + GameTime::minutes(40),
        ))?),
        25 => shown(&world.give_past(one, GameTime::days(20))?),
        26 => shown(&world.tell(one, other, Remark::Knowledge(food))?),
        27 => shown(&world.move_to(other, home)?),
        28 => shown(&world.set_control(one, Control::Driven)?),
        29 => shown(&world.set_game_id(one, Some(number as u64))?),
        _ => shown(&world.set_travel_time(place, home, Some(GameTime::minutes(2)))?),
    })
}

/// Counts the calls made through any clone, and fails the one with a given number.
#[derive(Clone)]
pub(crate) struct Fuse {
    calls: Arc<AtomicU64>,
    blows_at: u64,
}

pub(crate) struct Flaky<T>(pub(crate) T, pub(crate) Fuse);

impl Fuse {
    pub(crate) fn at(call: u64) -> Self {
        Self { calls: Arc::default(), blows_at: call }
    }

    pub(crate) fn calls(&self) -> u64 {
        self.calls.load(Ordering::SeqCst)
    }

    pub(crate) fn has_blown(&self) -> bool {
        self.calls.load(Ordering::SeqCst) > self.blows_at
    }

    fn pass(&self) -> io::Result<()> {
        if self.calls.fetch_add(1, Ordering::SeqCst) == self.blows_at {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }
}

impl PageStore for Flaky<RamStore> {
    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()> {
        self.1.pass().and_then(|()| self.0.write(pages))
    }

    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()> {
        self.1.pass().and_then(|()| self.0.read(key, page))
    }

    fn remove(&self, keys: &[u64]) -> io::Result<()> {
        self.1.pass().and_then(|()| self.0.remove(keys))
    }
}

impl<T: Read> Read for Flaky<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.pass().and_then(|()| self.0.read(buffer))
    }
}

impl<T: Seek> Seek for Flaky<T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.1.pass().and_then(|()| self.0.seek(to))
    }
}

impl<T: Write> Write for Flaky<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.pass().and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.pass()
    }
}

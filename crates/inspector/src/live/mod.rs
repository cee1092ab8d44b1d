//! The inspector of a running game.
//!
//! `server` has a thread that talks to browsers, and `past` has one that replays. All else runs on the game's thread, within its calls.

mod breaks;
mod edit;
mod past;
mod request;
mod server;
mod timing;

use std::collections::VecDeque;
use std::time::{Duration, Instant};
use std::{fmt, io};

use serde_json::{Value, json};
use tokio::sync::oneshot;
use townsfolk::{GameTime, NpcId, StepError, StepReport, World};

use self::breaks::Breaks;
use self::past::{Past, Visit};
use self::request::{Asked, Query, Request, Tab, failure};
use self::server::Server;
use self::timing::Timing;
use crate::draft::{Draft, Result, ViewError, unless_gone};
use crate::journal::Journal;

/// Serves a page that shows a world, and lets it pause, edit and rewind that world.
///
/// In each frame, call [`serve`](Self::serve). Then, unless it [is paused](Self::is_paused), make the step through [`step`](Self::step).
/// Looking changes nothing in the world, and nothing in the news that the game gets.
pub struct Inspector {
    server: Server,
    past: Past,
    run: Run,
    /// What hit a break, if that is why it is paused.
    stop: Option<Value>,
    breaks: Breaks,
    /// Of those who have been looked at, the latest last.
    journals: VecDeque<Journal>,
    /// The answers that are being made, which take turns.
    drafts: VecDeque<(Draft, oneshot::Sender<Value>)>,
    timing: Timing,
    /// When a page was last there, unless all that it had set going has since been undone.
    last_visit: Option<Instant>,
    /// When the recording began, if the page began it.
    recorded_since: Option<GameTime>,
    /// The world's time when it was last seen.
    now: GameTime,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Run {
    Freely,
    Paused,
    /// Up to the first step that reaches this time.
    Until(GameTime),
}

/// The most people whose day is being noted.
const JOURNALS: usize = 8;

/// The most answers that are being made at once.
const DRAFTS: usize = 8;

/// When no page has been open for this long, the game is let go. It is long enough for a page to reload.
const ABSENCE: Duration = Duration::from_secs(5);

impl Inspector {
    /// Starts to listen on this `port` of the loopback address, or with 0, on any that is free.
    pub fn start(port: u16) -> io::Result<Self> {
        Ok(Self {
            server: Server::start(port)?,
            past: Past::start()?,
            run: Run::Freely,
            stop: None,
            breaks: Breaks::none(),
            journals: VecDeque::new(),
            drafts: VecDeque::new(),
            timing: Timing::default(),
            last_visit: None,
            recorded_since: None,
            now: GameTime::ZERO,
        })
    }

    /// The address to open. It holds a random token, without which every request is refused.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Answers the page for about this long, and leaves what does not fit for the next call. It never waits for a browser.
    ///
    /// If anything has been asked, it does at least one piece of work, which can take a millisecond. A rewind takes a
    /// [snapshot](World::recording).
    pub fn serve(&mut self, world: &mut World, budget: Duration) {
        let start = Instant::now();
        self.catch_up(world);
        if self.server.has_visitors() || !self.server.requests.is_empty() || !self.drafts.is_empty()
        {
            self.last_visit = Some(start);
        } else if self.last_visit.take_if(|time| time.elapsed() > ABSENCE).is_some() {
            self.let_go(world);
        }
        while self.work(world) && start.elapsed() < budget {}
        self.timing.note_answering(start.elapsed());
    }

    /// Whether the game should leave its step out. A pause ends by itself five seconds after the last page has closed.
    pub fn is_paused(&self) -> bool {
        self.run == Run::Paused
    }

    /// Pauses, as the page's button does. If no page is open yet, the pause waits for one.
    pub fn pause(&mut self) {
        self.run = Run::Paused;
    }

    /// Whether the page has asked to run on to some time and pause there. A game that is able to can go faster meanwhile.
    pub fn is_skipping(&self) -> bool {
        matches!(self.run, Run::Until(_))
    }

    /// Has `step` advance `world`, and returns what it does. The inspector times it, and pauses if it hits a break.
    pub fn step(
        &mut self,
        world: &mut World,
        step: impl FnOnce(&mut World) -> std::result::Result<StepReport, StepError>,
    ) -> std::result::Result<StepReport, StepError> {
        self.catch_up(world);
        let report = self.timing.step(|| step(world))?;
        self.note_step(world);
        Ok(report)
    }

    /// Stops the server, and whatever the page had set going in `world`. Dropping this does only the first.
    pub fn stop(mut self, world: &mut World) {
        self.let_go(world);
    }

    fn note_step(&mut self, world: &World) {
        self.now = world.now();
        // A journal that cannot be kept is begun again by the next look, which reports why if it fails too.
        self.journals.retain_mut(|journal| journal.note(world).is_ok());
        if let Some(stop) = self.breaks.check(world) {
            (self.run, self.stop) = (Run::Paused, Some(stop));
        } else if matches!(self.run, Run::Until(end) if world.now() >= end) {
            self.run = Run::Paused;
        }
    }

    /// Takes one request, or does one piece of an answer. False if there was nothing to do.
    fn work(&mut self, world: &mut World) -> bool {
        if self.drafts.len() < DRAFTS
            && let Ok(asked) = self.server.requests.try_recv()
        {
            self.take(world, asked);
        } else if let Some((mut draft, reply)) = self.drafts.pop_front() {
            match draft.advance(world) {
                Ok(true) if reply.is_closed() => {}
                Ok(true) => self.drafts.push_back((draft, reply)),
                Ok(false) => self.reply(world, reply, draft.json),
                Err(error) => self.reply(world, reply, failure(error)),
            }
        } else {
            return false;
        }
        true
    }

    fn take(&mut self, world: &mut World, (request, reply): Asked) {
        let draft = match request {
            // The page has been told that nothing came of it.
            _ if reply.is_closed() => return,
            Request::View(query) => {
                match query.time.map(GameTime::millis).filter(|time| *time < world.now()) {
                    Some(time) => return self.visit(world, query, time, reply),
                    None => self.look(world, query),
                }
            }
            Request::Directory { from } => Ok(request::directory(world, from)),
            command => self.obey(world, command).map(|()| Draft::new()),
        };
        match draft {
            Ok(draft) => self.drafts.push_back((draft, reply)),
            Err(error) => self.reply(world, reply, failure(error)),
        }
    }

    fn obey(&mut self, world: &mut World, command: Request) -> Result<()> {
        match command {
            Request::Pause => self.run = Run::Paused,
            Request::Resume => (self.run, self.stop) = (Run::Freely, None),
            Request::Step => (self.run, self.stop) = (Run::Until(world.now()), None),
            Request::RunFor { millis } => {
                (self.run, self.stop) =
                    (Run::Until(world.now() + GameTime::millis(millis.into())), None)
            }
            Request::SetBreaks { breaks } => {
                Breaks::vet(&breaks, world).map_err(ViewError::Failed)?;
                self.breaks = Breaks::new(breaks, world);
            }
            Request::Record if world.recorded_since().is_none() => {
                world.start_recording();
                self.recorded_since = world.recorded_since();
            }
            Request::Edit { person, edit } => {
                let npc = request::find(world, &person)?;
                edit.apply(world, npc).map_err(|error| ViewError::Failed(error.to_string()))?;
            }
            Request::Record | Request::View(_) | Request::Directory { .. } => {}
        }
        Ok(())
    }

    fn look(&mut self, world: &mut World, query: Query) -> Result<Draft> {
        let (npc, tab) = (query.person(world)?, query.tab);
        self.keep_journal(world, npc)?;
        let mut draft = query.draft(world, npc, self.journals.back().filter(|it| it.npc == npc));
        if tab == Tab::Speed {
            draft.json["speed"] = self.timing.view();
        }
        Ok(draft)
    }

    fn visit(
        &mut self,
        world: &World,
        query: Query,
        time: GameTime,
        reply: oneshot::Sender<Value>,
    ) {
        let Some(since) = world.recorded_since() else {
            return self.reply(
                world,
                reply,
                failure("the game is not being recorded, so there is no past to show"),
            );
        };
        let breaks =
            if query.played_from.is_some() { self.breaks.list.clone() } else { Vec::new() };
        let visit =
            Visit { query, time, breaks, status: self.status(world), reply, recording: None };
        self.past.send(world, since, visit);
    }

    /// Makes the journal of `npc` the latest, unless they are dead and have none.
    fn keep_journal(&mut self, world: &mut World, npc: NpcId) -> Result<()> {
        let kept = self
            .journals
            .iter()
            .position(|journal| journal.npc == npc)
            .and_then(|position| self.journals.remove(position));
        match kept.filter(|_| world.is_listening_to(npc)) {
            Some(journal) => self.journals.push_back(journal),
            None => self.journals.extend(unless_gone(Journal::begin(world, npc))?),
        }
        self.close_journals(world, JOURNALS);
        Ok(())
    }

    /// Closes all but the latest `kept`.
    fn close_journals(&mut self, world: &mut World, kept: usize) {
        for journal in self.journals.drain(..self.journals.len().saturating_sub(kept)) {
            // They may have died.
            let _ = world.listen_to(journal.npc, false);
        }
    }

    /// A game can advance time by itself. One that has gone back in time has loaded another world.
    fn catch_up(&mut self, world: &mut World) {
        if world.now() > self.now {
            self.note_step(world);
        } else if world.now() < std::mem::replace(&mut self.now, world.now()) {
            self.close_journals(world, 0);
            self.past.forget();
            self.breaks = Breaks::new(std::mem::take(&mut self.breaks.list), world);
        }
    }

    fn let_go(&mut self, world: &mut World) {
        (self.run, self.stop, self.breaks) = (Run::Freely, None, Breaks::none());
        self.close_journals(world, 0);
        self.past.forget();
        if self.recorded_since.take().is_some_and(|since| world.recorded_since() == Some(since)) {
            world.stop_recording();
        }
    }

    fn reply(&self, world: &World, reply: oneshot::Sender<Value>, mut answer: Value) {
        answer["status"] = self.status(world);
        // The page may have gone.
        let _ = reply.send(answer);
    }

    fn status(&self, world: &World) -> Value {
        json!({
            "present": world.now().as_millis(),
            "since": world.recorded_since().map(GameTime::as_millis),
            "is_paused": self.is_paused(),
            "stop": self.stop,
            "breaks": self.breaks.list,
        })
    }
}

/// It leaves out the address, which holds the token.
impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("is_paused", &self.is_paused()).finish_non_exhaustive()
    }
}

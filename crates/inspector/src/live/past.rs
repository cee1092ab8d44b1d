//! Rewinding. A thread of its own replays the game's recording on a copy, so the game's world is never touched.

use std::error::Error;
use std::fs::File;
use std::io::{self, Seek};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use townsfolk::{GameTime, Recording, Replay, World};

use super::breaks::{Break, Breaks};
use super::request::{Query, failure};
use crate::draft::unless_gone;
use crate::journal::Journal;

/// The game's end of that thread, which stops when this is dropped.
#[derive(Debug)]
pub(super) struct Past {
    /// `None` has it drop its copy of the world.
    visits: Sender<Option<Visit>>,
    /// When the recording that the thread has begins and ends.
    sent: Option<[GameTime; 2]>,
}

/// A request for a view at some earlier time.
pub(super) struct Visit {
    pub(super) query: Query,
    pub(super) time: GameTime,
    pub(super) breaks: Vec<Break>,
    /// How things stand with the game, which goes with every answer.
    pub(super) status: Value,
    pub(super) reply: oneshot::Sender<Value>,
    /// A later recording, if the thread's own does not reach that time.
    pub(super) recording: Option<Recording>,
}

/// The thread's end.
#[derive(Default)]
struct Replayer {
    file: Option<File>,
    cursor: Option<Cursor>,
}

/// A replay that is part of the way through.
struct Cursor {
    replay: Replay,
    /// The time before its last step, if it has made one.
    before: Option<GameTime>,
    /// Of whoever it is being played for, once they exist.
    journal: Option<Journal>,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// After replaying for this long, it tells the page how far it has got, and waits to be asked again.
const PATIENCE: Duration = Duration::from_millis(400);

const WAITING: usize = 16;

impl Past {
    pub(super) fn start() -> io::Result<Self> {
        let (visits, waiting) = crossbeam_channel::bounded(WAITING);
        std::thread::Builder::new().name("townsfolk rewind".to_owned()).spawn(move || {
            let mut replayer = Replayer::default();
            for visit in waiting {
                let Some(Visit { query, time, breaks, status, reply, recording }) = visit else {
                    replayer = Replayer::default();
                    continue;
                };
                let taken = recording.map_or(Ok(()), |recording| replayer.take(&recording));
                let mut answer = taken
                    .and_then(|()| replayer.answer(query, time, breaks))
                    .unwrap_or_else(failure);
                answer["status"] = status;
                // The page may have gone.
                let _ = reply.send(answer);
            }
        })?;
        Ok(Self { visits, sent: None })
    }

    /// Hands `visit` to the thread. The recording of `world` began at `since`.
    pub(super) fn send(&mut self, world: &World, since: GameTime, mut visit: Visit) {
        if self.visits.is_full() {
            // Dropping the visit tells the page that the game is busy.
            return;
        }
        if self.sent.is_none_or(|[start, end]| start != since || end < visit.time) {
            (visit.recording, self.sent) = (world.recording(), Some([since, world.now()]));
        }
        let _ = self.visits.try_send(Some(visit));
    }

    /// Drops what has been sent, which is of another run or is no longer wanted.
    pub(super) fn forget(&mut self) {
        self.sent = None;
        let _ = self.visits.try_send(None);
    }
}

impl Replayer {
    fn take(&mut self, recording: &Recording) -> Result<()> {
        *self = Self::default();
        let file = tempfile::tempfile()?;
        recording.save_to(&file)?;
        self.file = Some(file);
        Ok(())
    }

    /// The view at the first step that reaches `time`, or at an earlier one that hits one of the `breaks`.
    fn answer(&mut self, query: Query, time: GameTime, breaks: Vec<Break>) -> Result<Value> {
        // A world cannot be stepped back, and a journal cannot be written afterwards.
        let serves = |cursor: &Cursor| {
            let is_theirs =
                |journal: &Journal| query.person(cursor.replay.world()).ok() == Some(journal.npc);
            cursor.before.is_none_or(|before| before < time)
                && (!query.needs_journal() || cursor.journal.as_ref().is_none_or(is_theirs))
        };
        let cursor = match self.cursor.take().filter(serves) {
            Some(cursor) => self.cursor.insert(cursor),
            None => {
                let mut file = self
                    .file
                    .as_ref()
                    .ok_or("the recording could not be written to a temporary file")?
                    .try_clone()?;
                file.rewind()?;
                self.cursor.insert(Cursor {
                    replay: Replay::open(file)?,
                    before: None,
                    journal: None,
                })
            }
        };
        let (start, mut stop) = (Instant::now(), None);
        let mut breaks = Breaks::new(breaks, cursor.replay.world());
        while cursor.replay.world().now() < time && stop.is_none() {
            if start.elapsed() > PATIENCE {
                return Ok(json!({ "replayed_to": cursor.replay.world().now().as_millis() }));
            } else if !cursor.step(&query)? {
                break;
            }
            // On the way from the recording's start, it passes hits that are in the page's past.
            let now = cursor.replay.world().now().as_millis();
            stop = breaks
                .check(cursor.replay.world())
                .filter(|_| query.played_from.is_some_and(|from| now > from));
        }
        let world = cursor.replay.world();
        let npc = query.person(world)?;
        let mut answer = query
            .draft(world, npc, cursor.journal.as_ref().filter(|it| it.npc == npc))
            .finish(world)?;
        answer["stop"] = stop.into();
        Ok(answer)
    }
}

impl Cursor {
    /// False at the end of the recording.
    fn step(&mut self, query: &Query) -> Result<bool> {
        if self.journal.is_none()
            && let Ok(npc) = query.person(self.replay.world())
        {
            self.journal = unless_gone(Journal::begin(self.replay.world_mut(), npc))?;
        }
        self.before = Some(self.replay.world().now());
        let has_stepped = self.replay.step()?;
        if let Some(journal) = self.journal.as_mut().filter(|_| has_stepped) {
            unless_gone(journal.note(self.replay.world()))?;
        }
        Ok(has_stepped)
    }
}

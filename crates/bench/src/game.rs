//! A game around a world: 60 steps a second, a day of 24 minutes, and a player with driven characters near.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use townsfolk::{
    Action, Budget, Control, GameTime, Intent, NpcDef, NpcId, Outcome, Pace, PlaceId, SettlementId,
    StepReport, World,
};
use townsfolk_core::{Purpose, Rng};

use crate::Options;
use crate::measure::Spread;
use crate::sheet::Sheet;

pub(crate) const STEP: GameTime = GameTime::seconds(1);
const FRAME: Duration = Duration::from_micros(16_667);
const DRIVEN: usize = 200;
/// The steps between the player's moves, and between their journeys to another settlement.
const STROLL: usize = 300;
const JOURNEY: usize = 3 * 3_600;

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) frames: Vec<Frame>,
    /// For each answer that the game gave, the steps until that character's next intent.
    pub(crate) reactions: Vec<f64>,
    /// `None` for no budget.
    time: Option<Duration>,
    pace: Pace,
    is_paced: bool,
    player: NpcId,
    locals: BTreeMap<SettlementId, Vec<NpcId>>,
    bodies: BTreeMap<NpcId, DrivenBody>,
    rng: Rng,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) now: GameTime,
    pub(crate) millis: f64,
    pub(crate) report: StepReport,
}

#[derive(Default)]
struct DrivenBody {
    doing: Option<Intent>,
    /// The frame in which the game last answered, if nothing has come of that yet.
    answered: Option<usize>,
}

impl Game {
    pub(crate) fn new(mut world: World, options: &Options, time: Option<Duration>) -> Result<Self> {
        world.set_threads(options.threads)?;
        let mut locals = BTreeMap::<_, Vec<_>>::new();
        // Those who are awake come first. To list the dormant too would unpack them.
        let awake = world.npcs().take_while(|npc| npc.control != Control::Dormant);
        awake.for_each(|npc| locals.entry(npc.home.settlement()).or_default().push(npc.id));
        let player = world.spawn(NpcDef::player("the benchmark's player"))?;
        let (frames, reactions, pace, bodies) = Default::default();
        let (is_paced, rng) = (options.paced, Rng::new(1, 0, Purpose::Whim, 0));
        let mut game =
            Self { world, frames, reactions, time, pace, is_paced, player, locals, bodies, rng };
        game.drive_the_nearest().map(|()| game)
    }

    /// One frame, in which `elapsed` passes. Only the step is timed.
    pub(crate) fn frame(&mut self, elapsed: GameTime) -> Result<StepReport> {
        let budget = self.time.map_or(Budget::UNLIMITED, |time| self.pace.budget(time));
        let start = Instant::now();
        let report = self.world.step(elapsed, budget)?;
        let (took, now) = (start.elapsed(), self.world.now());
        self.pace.record(report.units, took);
        self.frames.push(Frame { now, millis: took.as_secs_f64() * 1e3, report });

        for intent in self.world.intents() {
            let Some(body) = self.bodies.get_mut(&intent.npc) else { continue };
            body.doing = Some(*intent);
            self.reactions
                .extend(body.answered.take().map(|then| (self.frames.len() - then) as f64));
        }
        // These bodies always manage, in just the usual time.
        self.answer(Outcome::Done, |intent| intent.ends <= now)?;
        if self.frames.len().is_multiple_of(STROLL) {
            self.walk(self.frames.len().is_multiple_of(JOURNEY))?;
        }
        if self.is_paced {
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        Ok(report)
    }

    /// Ends each open intent that `is_over`.
    pub(crate) fn answer(
        &mut self,
        outcome: Outcome,
        mut is_over: impl FnMut(&Intent) -> bool,
    ) -> Result<()> {
        for body in self.bodies.values_mut() {
            if let Some(intent) = body.doing.take_if(|intent| is_over(intent))
                && self.world.open_intent(intent.npc) == Some(intent)
            {
                self.world.report(intent.id, outcome)?;
                // After a question, it is the other party that they wait for.
                let has_asked = outcome == Outcome::Done
                    && matches!(intent.action, Action::Ask { .. } | Action::Chat { .. });
                body.answered = (!has_asked).then_some(self.frames.len());
            }
        }
        Ok(())
    }

    /// The steps' times, beside the budget's.
    pub(crate) fn note_steps(&self, sheet: &mut Sheet) {
        let steps = Spread::of(self.frames.iter().map(|frame| frame.millis));
        sheet.add("steps", self.frames.len() as f64);
        for (name, share) in [("p50", 0.5), ("p99", 0.99), ("p99.9", 0.999), ("worst", 1.0)] {
            let figure = sheet.add(format!("step, {name}, ms"), steps.at(share));
            self.time.inspect(|time| figure.beside("the budget", time.as_secs_f64() * 1e3));
        }
    }

    fn walk(&mut self, far: bool) -> Result<()> {
        let here = self.world.npc(self.player)?.place;
        let abroad = far.then(|| {
            self.nearest_places(here).find(|place| place.settlement() != here.settlement())
        });
        let exits = Vec::from_iter(self.world.exits(here)?);
        let next = abroad.flatten().or_else(|| self.rng.choose(&exits).copied()).unwrap_or(here);
        self.world.move_to(self.player, next)?;
        if next.settlement() == here.settlement() { Ok(()) } else { self.drive_the_nearest() }
    }

    fn drive_the_nearest(&mut self) -> Result<()> {
        let (here, mut seen) = (self.world.npc(self.player)?.place, BTreeSet::new());
        let settlements =
            self.nearest_places(here).map(PlaceId::settlement).filter(|it| seen.insert(*it));
        let people = settlements.filter_map(|it| self.locals.get(&it)).flatten().copied();
        let near = BTreeSet::from_iter(people.filter(|npc| !self.world.is_dead(*npc)).take(DRIVEN));
        near.first().context("no one lives within reach of the first place")?;
        for (npc, _) in self.bodies.extract_if(.., |npc, _| !near.contains(npc)) {
            if !self.world.is_dead(npc) {
                self.world.set_control(npc, Control::OffScreen)?;
            }
        }
        for npc in near {
            self.world.set_control(npc, Control::Driven)?;
            self.bodies.entry(npc).or_default();
        }
        Ok(())
    }

    /// Breadth first.
    fn nearest_places(&self, start: PlaceId) -> impl Iterator<Item = PlaceId> {
        let (mut queue, mut seen) = (VecDeque::from([start]), BTreeSet::from([start]));
        std::iter::from_fn(move || {
            let place = queue.pop_front()?;
            queue.extend(self.world.exits(place).ok()?.filter(|exit| seen.insert(*exit)));
            Some(place)
        })
    }
}

impl Frame {
    /// How long the first in the queue has waited, in game seconds, which are also steps.
    pub(crate) fn wait(&self) -> f64 {
        self.report.backlog.unwrap_or_default().as_millis() as f64 / 1e3
    }
}

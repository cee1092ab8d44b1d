//! Advancing the world.

use std::ffi::c_char;
use std::num::NonZeroUsize;
use std::time::Duration;

use townsfolk::{Budget, Date, GameTime, StepReport};

use crate::error::invalid;
use crate::pointers::{out, sized, text_out};
use crate::session::{on, within};
use crate::{TfStatus, TfWorld};

/// A span of game time, or a moment counted from the world's first midnight, in milliseconds.
pub type TfTime = u64;

/// For a budget or a time, none.
pub const TF_UNLIMITED: u64 = 0xffff_ffff_ffff_ffff;

/// The most threads that are worth asking for.
const THREADS: usize = 1_024;

/// What a step did.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfStepReport {
    /// The work done, which is never more than the budget.
    pub units: u64,
    /// How many characters thought.
    pub thoughts: u64,
    /// How many of them chose a new action.
    pub decisions: u64,
    /// How many thoughts were put off for want of a page.
    pub deferred: u64,
    /// How long the first of those who are still waiting has waited.
    pub backlog: TfTime,
}

/// One day, by the content's calendar. See also `tf_weekday` and `tf_season`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfDate {
    /// The day, counted from 1 since the world began.
    pub day: u32,
    /// The day within the season, counted from 1.
    pub day_of_season: u32,
    /// The year, counted from 1.
    pub year: u32,
}

impl From<StepReport> for TfStepReport {
    fn from(StepReport { units, thoughts, decisions, deferred, backlog, .. }: StepReport) -> Self {
        Self {
            units,
            thoughts,
            decisions,
            deferred,
            backlog: backlog.unwrap_or_default().as_millis(),
        }
    }
}

/// A time that may be `TF_UNLIMITED`.
pub(crate) fn limited(time: TfTime) -> Option<GameTime> {
    (time != TF_UNLIMITED).then_some(GameTime::millis(time))
}

/// The time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_now(world: TfWorld, now: *mut TfTime) -> TfStatus {
    on(world, |world| out("now", now)?.set(world.now().as_millis()))
}

/// Today's date.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_date(world: TfWorld, date: *mut TfDate, size: u32) -> TfStatus {
    on(world, |world| {
        let Date { day, day_of_season, year, .. } = world.date();
        sized("date", date, size)?.set(TfDate { day, day_of_season: day_of_season.into(), year })
    })
}

/// What content calls today's day of the week, such as `mon`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_weekday(
    world: TfWorld,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| text_out(buffer, capacity, length)?.write(world.date().weekday))
}

/// What content calls today's season, such as `spring`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_season(
    world: TfWorld,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| text_out(buffer, capacity, length)?.write(world.date().season))
}

/// Advances time by `elapsed`, and lets those who are due think, as far as a budget of `units` allows.
/// That is at least 64. Afterwards, poll `tf_intents` and `tf_news`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_step(
    world: TfWorld,
    elapsed: TfTime,
    units: u64,
    report: *mut TfStepReport,
    size: u32,
) -> TfStatus {
    within(world, |session| {
        sized("report", report, size)?.set(
            session.step(|world| world.step(GameTime::millis(elapsed), Budget::units(units)))?,
        )
    })
}

/// Lives towards the time `end` by whole minutes, as far as `units` go. Call it each frame until that
/// is the time, or once with `TF_UNLIMITED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_skip_towards(
    world: TfWorld,
    end: TfTime,
    units: u64,
    report: *mut TfStepReport,
    size: u32,
) -> TfStatus {
    within(world, |session| {
        sized("report", report, size)?.set(
            session
                .step(|world| world.skip_towards(GameTime::millis(end), Budget::units(units)))?,
        )
    })
}

/// The budget that should fill this many microseconds, by the steps that `tf_pace_record` has been told of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_pace_budget(
    world: TfWorld,
    microseconds: u64,
    units: *mut u64,
) -> TfStatus {
    within(world, |session| {
        out("units", units)?
            .set(session.pace.budget(Duration::from_micros(microseconds)).as_units())
    })
}

/// A step that did this many `units` took this many microseconds.
#[unsafe(no_mangle)]
pub extern "C" fn tf_pace_record(world: TfWorld, units: u64, microseconds: u64) -> TfStatus {
    within(world, |session| {
        session.pace.record(units, Duration::from_micros(microseconds));
        Ok(())
    })
}

/// Has steps use this many threads, the caller's among them. It changes nothing but speed.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_threads(world: TfWorld, threads: u32) -> TfStatus {
    on(world, |world| {
        let count = NonZeroUsize::new(threads as usize).filter(|count| count.get() <= THREADS);
        Ok(world.set_threads(count.ok_or_else(|| {
            invalid(format!("`threads` must be from 1 to {THREADS}, not {threads}"))
        })?)?)
    })
}

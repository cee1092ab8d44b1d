//! Time and bytes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::sheet::Sheet;

pub(crate) const MB: f64 = 1e6;

/// Counts each thread's allocations, and the bytes of them that it has not yet freed.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static LIVE: Cell<usize> = const { Cell::new(0) };
pub(crate) static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

fn count(gained: usize, lost: usize) {
    ALLOCATIONS.set(ALLOCATIONS.get() + u64::from(gained > 0));
    LIVE.set(LIVE.get().wrapping_add(gained).wrapping_sub(lost));
}

#[expect(unsafe_code, reason = "an allocator can be written no other way")]
// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        // SAFETY: the caller keeps `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        // SAFETY: the caller keeps `realloc`'s contract.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, layout.size());
        // SAFETY: the caller keeps `dealloc`'s contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `make` returns, and how many bytes that holds on to.
pub(crate) fn weighed<T>(make: impl FnOnce() -> T) -> (T, usize) {
    let before = LIVE.get();
    let made = make();
    (made, LIVE.get().wrapping_sub(before))
}

pub(crate) fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The seconds that `work` takes, unless it fails.
pub(crate) fn seconds<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, E> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64())
}

/// Samples, in order of size.
pub(crate) struct Spread(Vec<f64>);

impl Spread {
    pub(crate) fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut samples = Vec::from_iter(samples);
        samples.sort_by(f64::total_cmp);
        Self(samples)
    }

    /// The least sample that this `share` of them do not pass, or 0 if there are none.
    pub(crate) fn at(&self, share: f64) -> f64 {
        let rank = (share * self.0.len() as f64).ceil() as usize;
        self.0.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
    }
}

/// This process's RSS now and at its peak, in MB. Only Linux says; elsewhere they are 0.
pub(crate) fn rss() -> [f64; 2] {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    ["VmRSS:", "VmHWM:"].map(|field| {
        let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
        line.and_then(|size| size.trim().parse().ok()).unwrap_or(0.0) * 1_024.0 / MB
    })
}

/// The CPU time of this process's children that have ended. Only Linux says; elsewhere it is 0.
pub(crate) fn children_cpu_seconds() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    // `cutime` and `cstime` are the 14th and 15th fields after the program's name, in hundredths of a second.
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(13).take(2);
    fields.filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
}

/// Runs the benchmark `name` in a process of its own, with this one's options and some `more`.
pub(crate) fn in_child(name: &str, more: &[&OsStr]) -> Result<Sheet> {
    let given = std::env::args_os().skip(1);
    let mut child = Command::new(std::env::current_exe()?);
    let output =
        child.args(["--only", name]).args(given).args(more).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "its process ended with {}", output.status);
    let mut sheets: BTreeMap<String, Sheet> = serde_json::from_slice(&output.stdout)?;
    sheets.remove(name).context("its process reported nothing")
}

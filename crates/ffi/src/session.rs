//! Worlds, by handle. One that has been freed is an error rather than a crash.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use townsfolk::{LiveContent, Pace, SaveError, Saving, SightGrid, World};

use crate::TfStatus;
use crate::error::{Fault, Result, guard};
use crate::inspector::Inspector;

/// A world. It is never 0, and is never used again once freed.
pub type TfWorld = u64;

/// A world, and what a Rust game would keep beside it.
pub(crate) struct Session {
    pub(crate) world: World,
    pub(crate) pace: Pace,
    pub(crate) grid: Option<SightGrid>,
    pub(crate) inspector: Option<Inspector>,
    pub(crate) saving: Option<Saving<(), SaveError>>,
    pub(crate) patch_report: String,
    /// The folders that were last reloaded from.
    pub(crate) live: Option<(String, LiveContent)>,
}

static SESSIONS: RwLock<BTreeMap<TfWorld, Arc<Mutex<Session>>>> = RwLock::new(BTreeMap::new());
static OPENED: AtomicU64 = AtomicU64::new(0);

pub(crate) fn open(world: World) -> TfWorld {
    let handle = OPENED.fetch_add(1, Ordering::Relaxed) + 1;
    let session = Session {
        world,
        pace: Pace::default(),
        grid: None,
        inspector: None,
        saving: None,
        patch_report: String::new(),
        live: None,
    };
    SESSIONS
        .write()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(handle, Arc::new(Mutex::new(session)));
    handle
}

/// The body of a call on a session.
pub(crate) fn within(world: TfWorld, call: impl FnOnce(&mut Session) -> Result) -> TfStatus {
    guard(|| {
        let session = SESSIONS.read().unwrap_or_else(PoisonError::into_inner).get(&world).cloned();
        let broken = |_| {
            Fault(
                TfStatus::Panic,
                "an earlier call on this world met a bug, so it can only be freed".to_owned(),
            )
        };
        call(&mut *session.ok_or_else(|| stale(world))?.lock().map_err(broken)?)
    })
}

/// The body of a call on a world.
pub(crate) fn on(world: TfWorld, call: impl FnOnce(&mut World) -> Result) -> TfStatus {
    within(world, |session| call(&mut session.world))
}

fn stale(world: TfWorld) -> Fault {
    Fault(TfStatus::Stale, format!("world {world} has been freed, or never was one"))
}

/// Frees a world. It waits for a save that is under way, but only `tf_save_poll` says how that went.
#[unsafe(no_mangle)]
pub extern "C" fn tf_world_free(world: TfWorld) -> TfStatus {
    guard(|| {
        let mut sessions = SESSIONS.write().unwrap_or_else(PoisonError::into_inner);
        let session = sessions.remove(&world);
        if sessions.is_empty() {
            // An emptied map keeps a node, which a game's leak check would find.
            *sessions = BTreeMap::new();
        }
        // Dropping a world takes time, in which others must not be kept waiting.
        drop(sessions);
        session.map(drop).ok_or_else(|| stale(world))
    })
}

#[cfg(test)]
mod tests {
    use townsfolk::{Content, WorldDef};

    use super::*;

    #[test]
    fn a_panic_stops_at_the_boundary_and_spoils_only_its_own_world() {
        let new = || open(World::new(&Content::village(), WorldDef::default().npcs(1)).unwrap());
        let (spoilt, sound) = (new(), new());
        assert_eq!(on(spoilt, |_| panic!("oh dear")), TfStatus::Panic);
        // SAFETY: it is always text.
        let message = unsafe { std::ffi::CStr::from_ptr(crate::tf_last_error()) };
        assert_eq!(message, c"townsfolk has a bug: oh dear");
        assert_eq!(
            [spoilt, sound].map(|world| on(world, |_| Ok(()))),
            [TfStatus::Panic, TfStatus::Ok]
        );
        assert_eq!([spoilt, sound].map(|world| tf_world_free(world)), [TfStatus::Ok; 2]);
    }
}

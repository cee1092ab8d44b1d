//! The live inspector. Without the feature `inspector` these calls are still there, and starting it fails.

use std::ffi::c_char;
use std::time::Duration;

use townsfolk::{StepError, StepReport, World};
#[cfg(feature = "inspector")]
pub(crate) use townsfolk_inspector::Inspector;

#[cfg(not(feature = "inspector"))]
pub(crate) use self::absent::Inspector;
use crate::error::{Fault, invalid};
use crate::pointers::{out, text_out};
use crate::session::{Session, within};
use crate::{TfStatus, TfWorld};

/// Starts to serve the inspector on this `port` of the loopback address, or with 0, on any that is free. The library must
/// have been built with the feature `inspector`. See docs/inspector.md.
#[unsafe(no_mangle)]
pub extern "C" fn tf_inspector_start(world: TfWorld, port: u32) -> TfStatus {
    within(world, |session| {
        let port = port
            .try_into()
            .map_err(|_| invalid(format!("`port` must be under 65536, not {port}")))?;
        if session.inspector.is_some() {
            return Err(invalid("this world's inspector has been started already"));
        }
        let failed = |error| Fault(TfStatus::Io, format!("cannot start the inspector: {error}"));
        session.inspector = Some(Inspector::start(port).map_err(failed)?);
        Ok(())
    })
}

/// The address at which to open the inspector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_inspector_url(
    world: TfWorld,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    within(world, |session| {
        let inspector = session
            .inspector
            .as_ref()
            .ok_or_else(|| invalid("the inspector has not been started"))?;
        text_out(buffer, capacity, length)?.write(inspector.url())
    })
}

/// Answers the inspector's page for about this many microseconds. Call it in each frame, and leave the step out if the page
/// has `paused` the game. With no inspector it does nothing, and the game is not paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_inspector_serve(
    world: TfWorld,
    microseconds: u64,
    paused: *mut bool,
) -> TfStatus {
    within(world, |Session { world, inspector, .. }| {
        let paused = out("paused", paused)?;
        inspector.iter_mut().for_each(|it| it.serve(world, Duration::from_micros(microseconds)));
        paused.set(inspector.as_ref().is_some_and(Inspector::is_paused))
    })
}

/// Stops serving the inspector, if it has been started. Freeing the world does so too.
#[unsafe(no_mangle)]
pub extern "C" fn tf_inspector_stop(world: TfWorld) -> TfStatus {
    within(world, |Session { world, inspector, .. }| {
        inspector.take().into_iter().for_each(|it| it.stop(world));
        Ok(())
    })
}

impl Session {
    /// Makes a `step`, through the inspector if there is one.
    pub(crate) fn step(
        &mut self,
        step: impl FnOnce(&mut World) -> Result<StepReport, StepError>,
    ) -> Result<StepReport, StepError> {
        match &mut self.inspector {
            Some(inspector) => inspector.step(&mut self.world, step),
            None => step(&mut self.world),
        }
    }
}

#[cfg(not(feature = "inspector"))]
mod absent {
    use super::{Duration, World};

    /// There can never be one.
    pub(crate) enum Inspector {}

    impl Inspector {
        pub(crate) fn start(_port: u16) -> Result<Self, &'static str> {
            Err("this library was built without the feature `inspector`")
        }

        pub(crate) fn url(&self) -> &str {
            match *self {}
        }

        pub(crate) fn serve(&mut self, _: &mut World, _: Duration) {
            match *self {}
        }

        pub(crate) fn stop(self, _: &mut World) {
            match self {}
        }

        pub(crate) fn is_paused(&self) -> bool {
            match *self {}
        }

        pub(crate) fn step<T>(&mut self, _: &mut World, _: impl FnOnce(&mut World) -> T) -> T {
            match *self {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use townsfolk::{Content, WorldDef};

    use super::*;
    use crate::{TfStepReport, tf_step, tf_world_free};

    #[test]
    fn a_page_has_a_game_make_one_step_and_pause() {
        let world =
            crate::session::open(World::new(&Content::village(), WorldDef::default()).unwrap());
        let (mut url, mut length, mut paused) = ([0; 100], 0, false);
        let mut report = TfStepReport::from(StepReport::default());
        assert_eq!(
            [65_536, 0, 0].map(|port| tf_inspector_start(world, port)),
            [TfStatus::Invalid, TfStatus::Ok, TfStatus::Invalid]
        );
        // SAFETY: each pointer is to a local of the size given.
        unsafe {
            assert_eq!(
                tf_inspector_url(world, url.as_mut_ptr(), 100, &raw mut length),
                TfStatus::Ok
            );
            let (host, query) =
                CStr::from_ptr(url.as_ptr()).to_str().unwrap()[7..].split_once('/').unwrap();
            let mut stream = TcpStream::connect(host).unwrap();
            write!(stream, "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: 14\r\n\r\n{{\"ask\":\"step\"}}").unwrap();
            let page = std::thread::spawn(move || stream.read_to_end(&mut Vec::new()));
            while !page.is_finished() {
                assert!(tf_inspector_serve(world, 100, &raw mut paused) == TfStatus::Ok && !paused);
            }
            assert_eq!(
                tf_step(world, 1_000, 64, &raw mut report, size_of_val(&report) as u32),
                TfStatus::Ok
            );
            assert!(tf_inspector_serve(world, 100, &raw mut paused) == TfStatus::Ok && paused);
            assert_eq!(tf_inspector_stop(world), TfStatus::Ok);
            assert!(tf_inspector_serve(world, 100, &raw mut paused) == TfStatus::Ok && !paused);
        }
        assert_eq!(tf_world_free(world), TfStatus::Ok);
    }
}

//! The live inspector, as a resource.

use std::io;
use std::time::Duration;

use bevy_ecs::prelude::*;
use townsfolk_inspector::Inspector;

use crate::Town;

/// Insert one, and the plugin serves the inspector for the [`Town`]. While its page has paused the town, the plugin makes no step.
#[derive(Resource, Debug)]
pub struct TownInspector(pub(crate) Inspector);

/// About how long a frame spends on answering the page.
const BUDGET: Duration = Duration::from_micros(500);

impl TownInspector {
    /// Starts to listen on this `port` of the loopback address, or with 0, on any that is free.
    pub fn start(port: u16) -> io::Result<Self> {
        Inspector::start(port).map(Self)
    }

    /// The address to open.
    pub fn url(&self) -> &str {
        self.0.url()
    }

    /// Whether the page has paused the town. A game may want to stop its own clock too.
    pub fn is_paused(&self) -> bool {
        self.0.is_paused()
    }
}

pub(crate) fn serve(mut town: ResMut<Town>, inspector: Option<ResMut<TownInspector>>) {
    if let Some(mut inspector) = inspector {
        inspector.0.serve(&mut town, BUDGET);
    }
}

pub(crate) fn is_running(inspector: Option<Res<TownInspector>>) -> bool {
    inspector.is_none_or(|it| !it.is_paused())
}

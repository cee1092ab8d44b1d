//! Sight by distance, for a game that has positions but no sensors.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::{NpcId, PlaceId, Subject};

use crate::{Control, Cue, CueError, Stale, World};

/// Works out what enters and leaves the view of driven characters and players, from where things are.
///
/// It belongs to the game, and is not saved: [`put`](Self::put) everything again after loading. An update
/// costs each watcher the nine cells around them, however large the world.
#[derive(Clone, Debug)]
pub struct SightGrid {
    range: f32,
    marks: BTreeMap<Subject, Mark>,
    cells: BTreeSet<(Cell, Subject)>,
    /// What each watcher has in view, and where they last saw it.
    views: BTreeMap<NpcId, BTreeMap<Subject, PlaceId>>,
}

/// Why a [`SightGrid`] was not made or changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The range is NaN, infinite, or not above 0.
    #[error("the range of sight must be a number above 0, not {0}")]
    Range(f32),
    /// A coordinate is NaN or infinite.
    #[error("a position must be two finite numbers, not {0:?}")]
    Position([f32; 2]),
    /// It is neither a character nor a thing.
    #[error("only characters and things can be seen, not {0:?}")]
    Unseeable(Subject),
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    place: PlaceId,
    position: [f32; 2],
}

type Cell = [i32; 2];

impl SightGrid {
    /// An empty grid on which everyone sees as far as `range`, in the game's own units.
    pub fn new(range: f32) -> Result<Self, GridError> {
        let (marks, cells, views) = Default::default();
        (range.is_finite() && range > 0.0)
            .then_some(Self { range, marks, cells, views })
            .ok_or(GridError::Range(range))
    }

    /// A character, or a thing that lies about, is now at `position` on the ground, which is part of `place`.
    pub fn put(
        &mut self,
        entity: impl Into<Subject>,
        place: PlaceId,
        position: [f32; 2],
    ) -> Result<(), GridError> {
        let entity = entity.into();
        if !matches!(entity, Subject::Npc(_) | Subject::Thing(_)) {
            return Err(GridError::Unseeable(entity));
        } else if !position.iter().all(|coordinate| coordinate.is_finite()) {
            return Err(GridError::Position(position));
        }
        self.remove(entity);
        self.marks.insert(entity, Mark { place, position });
        self.cells.insert((self.cell(position), entity));
        Ok(())
    }

    /// It is no longer to be seen, as when a thing is picked up. Those who had it in view see it go.
    pub fn remove(&mut self, entity: impl Into<Subject>) {
        let entity = entity.into();
        if let Some(mark) = self.marks.remove(&entity) {
            self.cells.remove(&(self.cell(mark.position), entity));
        }
    }

    /// Tells `world` what has entered and left each view since the last update. `is_clear` says whether a
    /// watcher has a line of sight to something in range; `|_, _| true` will do where there are no walls.
    ///
    /// The dead are not seen, nor is what was put at a place that the world lacks. A thing that is used up stays
    /// in view until it is [removed](Self::remove). Someone with too many cues waiting is told at a later update.
    pub fn update(
        &mut self,
        world: &mut World,
        mut is_clear: impl FnMut(NpcId, Subject) -> bool,
    ) -> Result<(), CueError> {
        let is_watching =
            |npc: &NpcId| matches!(world.control(*npc), Ok(Control::Driven | Control::Player));
        let watchers = BTreeSet::from_iter(
            self.marks.keys().filter_map(|entity| entity.npc()).filter(is_watching),
        );
        self.views.retain(|npc, _| watchers.contains(npc));
        for npc in watchers {
            let seen = self
                .in_range(npc)
                .filter(|(entity, place)| {
                    is_seeable(world, *entity, *place) && is_clear(npc, *entity)
                })
                .collect();
            let mut view = self.views.remove(&npc).unwrap_or_default();
            let shown = self.show(world, npc, &mut view, seen);
            self.views.insert(npc, view);
            if let Err(error @ CueError::Stale(_)) = shown {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Brings `view` to be `seen`, as far as `npc` can be told of it.
    fn show(
        &mut self,
        world: &mut World,
        npc: NpcId,
        view: &mut BTreeMap<Subject, PlaceId>,
        seen: BTreeMap<Subject, PlaceId>,
    ) -> Result<(), CueError> {
        let left = Vec::from_iter(
            view.iter()
                .map(|(entity, place)| (*entity, *place))
                .filter(|(entity, _)| !seen.contains_key(entity)),
        );
        for (entity, place) in left {
            let cue = Cue::new(entity, place);
            let is_there = self.marks.contains_key(&entity) && exists(world, entity)?;
            if world.place(place).is_ok() {
                world.leave_view(npc, if is_there { cue } else { cue.gone() })?;
            }
            view.remove(&entity);
        }
        let mut entered = Vec::new();
        for (entity, place) in seen {
            match view.get_mut(&entity) {
                Some(last) => *last = place,
                None if exists(world, entity)? => entered.push((entity, place)),
                None => self.remove(entity),
            }
        }
        if !entered.is_empty() {
            world.enter_view(
                npc,
                &Vec::from_iter(entered.iter().map(|(entity, place)| Cue::new(*entity, *place))),
            )?;
        }
        view.extend(entered);
        Ok(())
    }

    fn in_range(&self, npc: NpcId) -> impl Iterator<Item = (Subject, PlaceId)> {
        let eye = self.marks.get(&npc.into()).map_or([0.0; 2], |mark| mark.position);
        let ([x, y], first) = (self.cell(eye), Subject::Concept(Default::default()));
        let near = [-1, 0, 1].into_iter().flat_map(move |step| {
            let (column, rows) =
                (x.saturating_add(step), y.saturating_sub(1)..=y.saturating_add(1));
            let onward = self.cells.range(([column, *rows.start()], first)..);
            onward.take_while(move |([x, y], _)| *x == column && rows.contains(y))
        });
        near.filter_map(move |(_, entity)| {
            let Mark { place, position } = *self.marks.get(entity)?;
            let [across, along] = [0, 1].map(|axis| (position[axis] - eye[axis]) / self.range);
            (*entity != npc.into() && across * across + along * along <= 1.0)
                .then_some((*entity, place))
        })
    }

    fn cell(&self, position: [f32; 2]) -> Cell {
        position.map(|coordinate| (coordinate / self.range).floor() as i32)
    }
}

/// The checks that are cheap enough for every update. Finding a thing is not.
fn is_seeable(world: &World, entity: Subject, place: PlaceId) -> bool {
    world.place(place).is_ok() && entity.npc().is_none_or(|npc| world.control(npc).is_ok())
}

fn exists(world: &World, entity: Subject) -> Result<bool, Stale> {
    match world.check_entity(entity) {
        Err(error @ Stale::Paging(_)) => Err(error),
        found => Ok(found.is_ok() && !entity.npc().is_some_and(|npc| world.is_dead(npc))),
    }
}

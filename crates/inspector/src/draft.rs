//! An answer that is made a piece at a time, so that a game can spread it over several frames.

use std::collections::VecDeque;

use serde_json::Value;
use townsfolk::{HeartError, Stale, TieError, World};

/// A JSON object, with the work that is left to fill it in.
pub(crate) struct Draft {
    pub(crate) json: Value,
    pieces: VecDeque<Piece>,
}

/// Work that takes about as long as a few thoughts do.
type Piece = Box<dyn FnOnce(&World, &mut Draft) -> Result<()> + Send + Sync>;

/// Why a piece was not made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ViewError {
    /// What it is about has died or been forgotten, perhaps since the piece before. The rest can do without it.
    #[error("{0}")]
    Gone(String),
    #[error("{0}")]
    Failed(String),
}

pub(crate) type Result<T> = std::result::Result<T, ViewError>;

impl Draft {
    pub(crate) fn new() -> Self {
        Self { json: Value::Object(Default::default()), pieces: VecDeque::new() }
    }

    /// Leaves `work` for later. It can leave more.
    pub(crate) fn then(
        &mut self,
        work: impl FnOnce(&World, &mut Self) -> Result<()> + Send + Sync + 'static,
    ) {
        self.pieces.push_back(Box::new(work));
    }

    /// Has `key` be what `make` gives.
    pub(crate) fn set(
        &mut self,
        key: &'static str,
        make: impl FnOnce(&World) -> Result<Value> + Send + Sync + 'static,
    ) {
        self.then(move |world, draft| make(world).map(|value| draft.json[key] = value));
    }

    /// Adds to the list under `key` the rows that `rows` gives for each of `items`, which are a piece each.
    pub(crate) fn list<T: Send + Sync + 'static, R: IntoIterator<Item = Value>>(
        &mut self,
        key: &'static str,
        items: impl IntoIterator<Item = T>,
        rows: impl Fn(&World, T) -> Result<R> + Copy + Send + Sync + 'static,
    ) {
        if !self.json[key].is_array() {
            self.json[key] = Value::Array(Vec::new());
        }
        for item in items {
            self.then(move |world, draft| {
                let rows = rows(world, item)?;
                if let Value::Array(list) = &mut draft.json[key] {
                    list.extend(rows);
                }
                Ok(())
            });
        }
    }

    /// Does the next piece. False if there was none.
    pub(crate) fn advance(&mut self, world: &World) -> Result<bool> {
        match self.pieces.pop_front().map(|piece| piece(world, self)) {
            None => Ok(false),
            Some(Ok(()) | Err(ViewError::Gone(_))) => Ok(true),
            Some(Err(failure)) => Err(failure),
        }
    }

    /// Does every piece.
    pub(crate) fn finish(mut self, world: &World) -> Result<Value> {
        while self.advance(world)? {}
        Ok(self.json)
    }
}

/// `None` in place of what is gone.
pub(crate) fn unless_gone<T>(made: Result<T>) -> Result<Option<T>> {
    match made {
        Err(ViewError::Gone(_)) => Ok(None),
        made => made.map(Some),
    }
}

impl From<Stale> for ViewError {
    fn from(error: Stale) -> Self {
        let message = error.to_string();
        if let Stale::Paging(_) = error { Self::Failed(message) } else { Self::Gone(message) }
    }
}

impl From<TieError> for ViewError {
    fn from(error: TieError) -> Self {
        let message = error.to_string();
        if let TieError::Paging(_) = error { Self::Failed(message) } else { Self::Gone(message) }
    }
}

impl From<HeartError> for ViewError {
    fn from(error: HeartError) -> Self {
        if let HeartError::Stale(stale) = error {
            stale.into()
        } else {
            Self::Failed(error.to_string())
        }
    }
}

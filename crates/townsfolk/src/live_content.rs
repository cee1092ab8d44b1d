//! Content that follows its files, for a designer with the game running.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use townsfolk_content::Content;

use crate::{PatchError, PatchMode, PatchReport, World};

/// Some folders of content, and how their files were when last looked at.
#[derive(Clone, Debug)]
pub struct LiveContent {
    folders: Vec<PathBuf>,
    seen: Option<Vec<Stamp>>,
}

type Stamp = (PathBuf, Option<(u64, Option<SystemTime>)>);

impl LiveContent {
    /// The base game's folder, and then each mod's, as for [`Content::from_folders`]. Nothing is read yet.
    pub fn new(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self {
            folders: folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect(),
            seen: None,
        }
    }

    /// If the files have changed since the last call, and now differ from the world's content,
    /// [patches](World::patch) it. Otherwise this only lists the folders, so it can be called every second or so.
    ///
    /// A bad edit is an error once, and leaves the old content running. [`PatchMode::Strict`] counts an edit that
    /// would drop anything as bad, so that a file caught half saved costs the world nothing.
    pub fn reload(
        &mut self,
        world: &mut World,
        mode: PatchMode,
    ) -> Result<Option<PatchReport>, PatchError> {
        let stamp = |path: PathBuf| {
            let state = fs::metadata(&path).ok().map(|file| (file.len(), file.modified().ok()));
            (path, state)
        };
        // A folder that cannot be listed is reported by reading it.
        let files =
            self.folders.iter().flat_map(|folder| Content::paths_in(folder).unwrap_or_default());
        let stamps = Some(files.map(stamp).collect());
        if std::mem::replace(&mut self.seen, stamps) == self.seen {
            return Ok(None);
        }
        let content = Content::from_folders(&self.folders)?;
        (!world.is_made_from(&content)).then(|| world.patch(&content, mode)).transpose()
    }
}

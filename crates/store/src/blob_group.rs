use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::depot::Depot;
use crate::format::unpack;
use crate::medium::Home;
use crate::reader::Index;
use crate::{Blob, BlockRun, WorldFile};

/// Some [`Blob`]s that belong together. While they are only in a world file they take no RAM of their own,
/// where each would take about 100 bytes.
#[derive(Clone)]
pub struct BlobGroup(Form);

#[derive(Clone)]
enum Form {
    Filed(Arc<FileBlocks>, BlockRun),
    Blobs(Box<[Blob]>),
}

/// A world file whose blocks a pager has taken charge of.
pub struct FileBlocks {
    pub(crate) depot: Arc<Depot>,
    pub(crate) file: WorldFile,
    pub(crate) index: Index,
}

impl BlobGroup {
    /// A `run` of a file's blocks, which are not read until they are wanted.
    pub fn in_file(filing: &Arc<FileBlocks>, run: BlockRun) -> Self {
        Self(Form::Filed(Arc::clone(filing), run))
    }

    /// The blobs. Unless it is [warm](Self::warm) they are new each time, and what they read goes with them.
    pub fn blobs(&self) -> Cow<'_, [Blob]> {
        match &self.0 {
            Form::Blobs(blobs) => Cow::Borrowed(blobs),
            Form::Filed(filing, run) => {
                let (FileBlocks { depot, file, index }, mut end) = (&**filing, run.offset);
                let entries = index.iter().skip(run.first as usize).take(run.count as usize);
                let blobs = entries.map(|entry| unpack(*entry)).map(|(digest, size)| {
                    let home = Home::File(file.clone(), end);
                    end += u64::from(size);
                    Blob::at_home(depot, digest, size, home)
                });
                blobs.collect()
            }
        }
    }

    /// The blobs, which it keeps from now on, so that they can be read ahead.
    pub fn keep_blobs(&mut self) -> Cow<'_, [Blob]> {
        if let Cow::Owned(blobs) = self.blobs() {
            *self = Self::from_iter(blobs);
        }
        self.blobs()
    }
}

impl FromIterator<Blob> for BlobGroup {
    fn from_iter<I: IntoIterator<Item = Blob>>(blobs: I) -> Self {
        Self(Form::Blobs(blobs.into_iter().collect()))
    }
}

impl fmt::Debug for BlobGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blobs().fmt(f)
    }
}

impl fmt::Debug for FileBlocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a filing of {} blocks", self.index.len())
    }
}

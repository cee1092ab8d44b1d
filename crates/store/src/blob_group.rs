use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::format::unpack;
use crate::location::Location;
use crate::pager_shared::PagerShared;
use crate::reader::BlockIndex;
use crate::{Blob, BlockRun, WorldFile};

/// Some [`Blob`]s that belong together, such as those of one dormant character. While they are only in a world
/// file, the group holds just their position in its index. Separate blobs would take about 100 bytes each.
#[derive(Clone)]
pub struct BlobGroup(GroupForm);

#[derive(Clone)]
enum GroupForm {
    InFile(Arc<FileBlocks>, BlockRun),
    Blobs(Box<[Blob]>),
}

/// A world file whose blocks can be read as a pager's blobs.
pub struct FileBlocks {
    pub(crate) shared: Arc<PagerShared>,
    pub(crate) file: WorldFile,
    pub(crate) index: BlockIndex,
}

impl BlobGroup {
    /// A `run` of a file's blocks, which are not read until they are wanted.
    pub fn in_file(blocks: &Arc<FileBlocks>, run: BlockRun) -> Self {
        Self(GroupForm::InFile(Arc::clone(blocks), run))
    }

    /// The group's blobs. Until [`keep_blobs`](Self::keep_blobs) is called they are made anew on each call, so any
    /// bytes that they read are dropped with them.
    pub fn blobs(&self) -> Cow<'_, [Blob]> {
        match &self.0 {
            GroupForm::Blobs(blobs) => Cow::Borrowed(blobs),
            GroupForm::InFile(blocks, run) => {
                let (FileBlocks { shared, file, index }, mut end) = (&**blocks, run.offset);
                let entries = index.iter().skip(run.first as usize).take(run.count as usize);
                let blobs = entries.map(|entry| unpack(*entry)).map(|(digest, size)| {
                    let location = Location::File(file.clone(), end);
                    end += u64::from(size);
                    Blob::stored_at(shared, digest, size, location)
                });
                blobs.collect()
            }
        }
    }

    /// Divides the group: each call gives the next `count` blobs, or as many as are left.
    pub fn splitter(&self) -> impl FnMut(usize) -> Self {
        let (mut taken, mut bytes) = (0, 0);
        move |count| {
            let part = taken..taken + count.min(self.count() - taken);
            taken = part.end;
            match &self.0 {
                GroupForm::Blobs(blobs) => blobs[part].iter().cloned().collect(),
                GroupForm::InFile(blocks, run) => {
                    let (offset, first) = (run.offset + bytes, run.first + part.start as u32);
                    let entries = blocks.index.iter().skip(first as usize).take(part.len());
                    bytes += entries.map(|entry| u64::from(unpack(*entry).1)).sum::<u64>();
                    Self::in_file(blocks, BlockRun { offset, first, count: part.len() as u32 })
                }
            }
        }
    }

    /// How many blobs it has.
    pub fn count(&self) -> usize {
        match &self.0 {
            GroupForm::Blobs(blobs) => blobs.len(),
            GroupForm::InFile(_, run) => run.count as usize,
        }
    }

    /// The group's blobs, which the group holds from now on, so that bytes that are read ahead stay in RAM.
    pub fn keep_blobs(&mut self) -> Cow<'_, [Blob]> {
        if let Cow::Owned(blobs) = self.blobs() {
            *self = Self::from_iter(blobs);
        }
        self.blobs()
    }
}

impl FromIterator<Blob> for BlobGroup {
    fn from_iter<I: IntoIterator<Item = Blob>>(blobs: I) -> Self {
        Self(GroupForm::Blobs(blobs.into_iter().collect()))
    }
}

impl fmt::Debug for BlobGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blobs().fmt(f)
    }
}

impl fmt::Debug for FileBlocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a file of {} blocks", self.index.len())
    }
}

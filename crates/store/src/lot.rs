use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::depot::Depot;
use crate::format::unpack;
use crate::medium::Home;
use crate::reader::Index;
use crate::{Parcel, Run, WorldFile};

/// Some [`Parcel`]s that belong together. While they are only in a world file they take no RAM of their own,
/// where each would take about 100 bytes.
#[derive(Clone)]
pub struct Lot(Form);

#[derive(Clone)]
enum Form {
    Filed(Arc<Filing>, Run),
    Parcels(Box<[Parcel]>),
}

/// A world file whose blocks a pager has taken charge of.
pub struct Filing {
    pub(crate) depot: Arc<Depot>,
    pub(crate) file: WorldFile,
    pub(crate) index: Index,
}

impl Lot {
    /// A `run` of a file's blocks, which are not read until they are wanted.
    pub fn filed(filing: &Arc<Filing>, run: Run) -> Self {
        Self(Form::Filed(Arc::clone(filing), run))
    }

    /// The parcels. Unless it is [warm](Self::warm) they are new each time, and what they read goes with them.
    pub fn parcels(&self) -> Cow<'_, [Parcel]> {
        match &self.0 {
            Form::Parcels(parcels) => Cow::Borrowed(parcels),
            Form::Filed(filing, run) => {
                let (Filing { depot, file, index }, mut end) = (&**filing, run.offset);
                let entries = index.iter().skip(run.first as usize).take(run.count as usize);
                let parcels = entries.map(|entry| unpack(*entry)).map(|(digest, size)| {
                    let home = Home::File(file.clone(), end);
                    end += u64::from(size);
                    Parcel::at_home(depot, digest, size, home)
                });
                parcels.collect()
            }
        }
    }

    /// The parcels, which it keeps from now on, so that they can be read ahead.
    pub fn warm(&mut self) -> Cow<'_, [Parcel]> {
        if let Cow::Owned(parcels) = self.parcels() {
            *self = Self::from_iter(parcels);
        }
        self.parcels()
    }
}

impl FromIterator<Parcel> for Lot {
    fn from_iter<I: IntoIterator<Item = Parcel>>(parcels: I) -> Self {
        Self(Form::Parcels(parcels.into_iter().collect()))
    }
}

impl fmt::Debug for Lot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parcels().fmt(f)
    }
}

impl fmt::Debug for Filing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a filing of {} blocks", self.index.len())
    }
}

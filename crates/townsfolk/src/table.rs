/// A list of a world's characters or settlements, by number.
///
/// No step may visit everyone. Each look at an entry is counted, so that a test can check that.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Table<T>(Vec<T>);

#[cfg(test)]
thread_local! {
    pub(crate) static VISITS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Counts one look at a character or a settlement.
pub(crate) fn visit() {
    #[cfg(test)]
    VISITS.set(VISITS.get() + 1);
}

impl<T: Default> Table<T> {
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        visit();
        self.0.get(index)
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        visit();
        self.0.get_mut(index)
    }

    /// The entry at `index`, which the table grows to have.
    pub(crate) fn slot(&mut self, index: usize) -> &mut T {
        visit();
        if self.0.len() <= index {
            self.0.resize_with(index + 1, T::default);
        }
        &mut self.0[index]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().inspect(|_| visit())
    }
}

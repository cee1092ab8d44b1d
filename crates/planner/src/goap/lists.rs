use serde::{Deserialize, Serialize};

/// Numbered lists, end to end in one allocation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lists<T> {
    spans: Vec<(u32, u32)>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub(super) fn with_capacity(lists: usize, items: usize) -> Self {
        Self { spans: Vec::with_capacity(lists), items: Vec::with_capacity(items) }
    }

    /// Sorts `entries` into `count` lists by their numbers, keeping their order.
    pub(super) fn grouped(count: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut spans = vec![(0, 0); count];
        entries.clone().for_each(|(list, _)| spans[list as usize].1 += 1);
        let mut total = 0;
        for span in &mut spans {
            (*span, total) = ((total, total), total + span.1);
        }
        let filler = entries.clone().next();
        let mut items = filler.map_or(Vec::new(), |(_, item)| vec![item; total as usize]);
        entries.for_each(|(list, item)| {
            let end = &mut spans[list as usize].1;
            items[*end as usize] = item;
            *end += 1;
        });
        Self { spans, items }
    }

    pub(super) fn clear(&mut self) {
        self.spans.clear();
        self.items.clear();
    }

    /// Begins another list.
    pub(super) fn open(&mut self) {
        let end = self.items.len() as u32;
        self.spans.push((end, end));
    }

    /// Adds to the last list.
    pub(super) fn push(&mut self, item: T) {
        self.items.push(item);
        if let Some((_, end)) = self.spans.last_mut() {
            *end = self.items.len() as u32;
        }
    }

    #[inline]
    pub(super) fn get(&self, list: u32) -> &[T] {
        let (start, end) = self.spans[list as usize];
        &self.items[start as usize..end as usize]
    }

    /// Every item, with the number of its list.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        (0..self.spans.len() as u32)
            .flat_map(|list| self.get(list).iter().map(move |item| (list, *item)))
    }

    /// Whether there are `count` lists, end to end. Those from a damaged save may not be.
    pub(super) fn is_sound(&self, count: usize) -> bool {
        let follow = |at, &(start, end): &(u32, u32)| (at == start && start <= end).then_some(end);
        self.spans.len() == count
            && self.spans.iter().try_fold(0, follow) == self.items.len().try_into().ok()
    }

    pub(super) fn items(&self) -> &[T] {
        &self.items
    }
}

impl Lists<u32> {
    /// For each number below `count`, the lists that it is in.
    pub(super) fn inverted(&self, count: usize) -> Self {
        Self::grouped(count, self.entries().map(|(list, item)| (item, list)))
    }
}

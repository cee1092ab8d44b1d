//! Lists that keep only their best few.

/// Adds `item` to a list that holds at `most` so many, dropping whichever has the least `worth`.
pub(crate) fn admit<T>(list: &mut Vec<T>, item: T, most: usize, worth: impl Fn(&T) -> f32) {
    list.push(item);
    if list.len() > most {
        let least = (0..list.len()).min_by(|a, b| worth(&list[*a]).total_cmp(&worth(&list[*b])));
        least.map(|position| list.remove(position));
    }
}

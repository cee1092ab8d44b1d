/// SplitMix64, keyed by the world's seed, who is drawing, what for, and a counter.
///
/// Streams with different keys do not affect one another, so no draw depends on the order in which
/// characters think.
#[derive(Clone, Debug)]
pub struct Rng(u64);

/// What a stream of draws is for. The numbers are part of every world's history: never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// How early or late a character is today.
    Routine = 1,
    /// How early or late a character is as a rule.
    Habit = 2,
    /// Choices made while thinking.
    Whim = 3,
    /// What catches the eye.
    Glance = 4,
    /// How much a tool wears.
    Wear = 5,
    /// The making of a generated settlement.
    Founding = 6,
    /// Whether a faint memory comes back wrong, and as what.
    Recall = 7,
    /// Who notices how much of an event.
    Witness = 8,
    /// Whom a newcomer is made to have known.
    Past = 9,
}

impl Rng {
    /// The stream for one key.
    pub fn new(seed: u64, who: u32, purpose: Purpose, counter: u64) -> Self {
        let stream = u64::from(who) << 32 | purpose as u64;
        let keyed = Self(seed).next_u64() ^ stream;
        Self(Self(Self(keyed).next_u64() ^ counter).next_u64())
    }

    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A number from 0 up to but not including 1.
    pub fn unit(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// True with probability `p`.
    pub fn chance(&mut self, p: f32) -> bool {
        self.unit() < p
    }

    /// A number below `bound`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// One of `items`, if there are any.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Moves `count` of `items` to the front and returns them, each drawn from those left with a
    /// chance in proportion to its `weight`.
    pub fn draw<'a, T>(
        &mut self,
        items: &'a mut [T],
        count: usize,
        weight: impl Fn(&T) -> f32,
    ) -> &'a mut [T] {
        if count >= items.len() {
            return items;
        }
        for drawn in 0..count {
            let rest = &mut items[drawn..];
            let mut mark = self.unit() * rest.iter().map(&weight).sum::<f32>();
            let passes = |item: &T| {
                mark -= weight(item);
                mark < 0.0
            };
            let chosen = rest.iter().position(passes).unwrap_or(0);
            rest.swap(0, chosen);
        }
        &mut items[..count]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_splitmix64() {
        let mut rng = Rng(1_234_567);
        let published = [6457827717110365317, 3203168211198807973, 9817491932198370423];
        assert_eq!([(); 3].map(|()| rng.next_u64()), published);
    }

    #[test]
    fn keyed_streams_are_pinned() {
        let first = |seed, who, purpose, counter| Rng::new(seed, who, purpose, counter).next_u64();
        assert_eq!(first(1, 2, Purpose::Whim, 4), 7145124451967309505);
        assert_eq!(first(2, 1, Purpose::Whim, 4), 4324025306052279555);
        assert_eq!(first(1, 2, Purpose::Glance, 3), 9813719337593546122);
    }

    #[test]
    fn draws_follow_their_weights() {
        let mut firsts = [0; 3];
        for counter in 0..8_000 {
            let mut items = [(0, 1.0), (1, 1.0), (2, 6.0)];
            firsts[Rng::new(0, 0, Purpose::Glance, counter).draw(&mut items, 1, |item| item.1)
                [0]
            .0] += 1;
        }
        assert!(
            firsts
                .iter()
                .zip([1_000, 1_000, 6_000i32])
                .all(|(count, expected)| (count - expected).abs() < 120),
            "{firsts:?}"
        );
    }

    #[test]
    fn first_draws_of_neighbouring_counters_are_even() {
        let mut bins = [0; 10];
        for counter in 0..10_000 {
            bins[Rng::new(0, 0, Purpose::Whim, counter).below(10)] += 1;
        }
        assert!(bins.iter().all(|count| (900..1100).contains(count)), "{bins:?}");
    }
}

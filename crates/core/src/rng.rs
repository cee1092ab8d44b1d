use std::convert::Infallible;

use rand::rand_core::utils::fill_bytes_via_next_word;
use rand::{Rng as _, RngExt, TryRng};

/// SplitMix64, keyed by the world's seed, who is drawing, what for, and a counter.
///
/// Streams with different keys do not affect one another, so no draw depends on the order in which
/// characters think.
///
/// Sample it through [`rand::RngExt`]. Saved worlds depend on the values: a faint memory is redrawn
/// whenever it is read, and a patch redraws the generated settlements. So the engine keeps to the
/// forms that this file's tests pin.
///
/// | for | write |
/// |---|---|
/// | a number from 0 up to 1 | `rng.random::<f32>()` |
/// | a chance, even one outside 0 to 1 | `rng.random::<f32>() < chance` |
/// | 32 bits | `rng.random::<u32>()` |
/// | a whole number | `rng.random_range(0..=last)`, over `u64` |
/// | some of a slice | [`Rng::choose`] or [`Rng::draw`] |
///
/// A range must not be empty. It is over `u64` because rand samples narrower types, `usize` among
/// them, from 32 bits, and then sometimes takes a second number, which shifts the rest of the stream.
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
    /// Which of its outcomes a deed has.
    Outcome = 12,
    /// Whom someone runs into at the history level, and where things happen.
    History = 13,
    /// Births, marriages, deaths and the like.
    Life = 14,
}

impl Rng {
    /// The stream for one key.
    pub fn new(seed: u64, who: u32, purpose: Purpose, counter: u64) -> Self {
        let stream = u64::from(who) << 32 | purpose as u64;
        let keyed = Self(seed).next_u64() ^ stream;
        Self(Self(Self(keyed).next_u64() ^ counter).next_u64())
    }

    /// One of `items`, if there are any. Unlike rand's `choose`, this samples 64 bits and moves the
    /// stream on even when there are no items.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.random_range(0..items.len().max(1) as u64) as usize)
    }

    /// Moves `count` of `items` to the front and returns them, each drawn from those left with a
    /// chance in proportion to its `weight`. If those left weigh nothing, they are taken in order.
    ///
    /// rand's `sample_weighted` cannot do this job: it allocates, and it uses the standard library's
    /// `ln` and `exp`, which differ between platforms.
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
            let mut mark = self.random::<f32>() * rest.iter().map(&weight).sum::<f32>();
            let passes = |item: &T| {
                mark -= weight(item);
                mark < 0.0
            };
            let chosen = rest.iter().position(passes).unwrap_or(0);
            rest.swap(0, chosen);
        }
        &mut items[..count]
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    /// The top half of the next 64 bits.
    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next_u64() >> 32) as u32)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Ok(z ^ (z >> 31))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        fill_bytes_via_next_word(bytes, || self.try_next_u64())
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

    /// The first four samples of one stream. The values that the tests expect are the first release's.
    fn samples<T>(mut sample: impl FnMut(&mut Rng) -> T) -> [T; 4] {
        let mut rng = Rng::new(1, 2, Purpose::Whim, 4);
        [(); 4].map(|()| sample(&mut rng))
    }

    #[test]
    fn every_form_of_sampling_is_pinned() {
        assert_eq!(
            samples(|rng| rng.random::<f32>()),
            [0.38733792, 0.27196735, 0.82841414, 0.32736075]
        );
        assert_eq!(
            samples(|rng| rng.random::<u32>() >> 1),
            [831801962, 584045558, 1779005861, 703001907]
        );
        assert_eq!(samples(|rng| rng.random_range(0..1_000_u64)), [387, 271, 828, 327]);
        assert_eq!(samples(|rng| rng.random_range(1..=65_535_u64)), [25385, 17824, 54291, 21454]);
        assert_eq!(samples(|rng| *rng.choose(&[0, 1, 2, 3, 4, 5, 6]).unwrap()), [2, 1, 5, 2]);
        assert_eq!(
            samples(|rng| rng.draw(&mut [1, 2, 3, 4, 5], 2, |item| *item as f32).to_vec()),
            [[3, 4], [5, 3], [5, 4], [5, 3]]
        );
    }

    /// A sampler that starts from 32 bits agrees on short runs, but not on this one.
    #[test]
    fn a_long_run_of_choices_is_pinned() {
        let (mut rng, items) = (Rng::new(1, 2, Purpose::Whim, 4), Vec::from_iter(0..999_983_u64));
        assert_eq!((0..100_000).map(|_| rng.choose(&items).unwrap()).sum::<u64>(), 49893655128);
    }

    #[test]
    fn a_choice_among_one_or_none_moves_the_stream_on() {
        let [_, second, ..] = samples(Rng::next_u64);
        for items in [&[][..], &[7]] {
            let [first, ..] = samples(|rng| (rng.choose(items), rng.next_u64()));
            assert_eq!(first, (items.first(), second));
        }
    }

    #[test]
    fn items_without_a_usable_weight_are_drawn_in_order() {
        for weight in [0.0, f32::NAN, f32::INFINITY] {
            assert_eq!(Rng(1).draw(&mut [1, 2, 3], 2, |_| weight), [1, 2]);
        }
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
            bins[Rng::new(0, 0, Purpose::Whim, counter).random_range(0..10_u64) as usize] += 1;
        }
        assert!(bins.iter().all(|count| (900..1100).contains(count)), "{bins:?}");
    }
}

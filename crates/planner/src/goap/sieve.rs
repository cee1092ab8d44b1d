use super::focus::refill;
use super::tables::Patch;

/// Finds the gates that a state opens, 64 gates and four bits of the state at a time.
///
/// A batch of gates has a row only for the nibbles that it reads, so the sieve is linear in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Sieve {
    batches: Vec<Batch>,
    rows: Vec<Row>,
    /// By nibble of a state, one more than the number of its latest row.
    latest: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Batch {
    rows: (usize, usize),
    /// A bit for each of its gates.
    gates: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Row {
    word: u32,
    shift: u32,
    /// By the value of the nibble, the gates that it shuts. Until the sieve is sealed, the first
    /// eight are by bit and then by the value of that bit.
    shuts: [u64; 16],
}

pub(super) const BATCH: usize = u64::BITS as usize;

impl Sieve {
    pub(super) fn clear(&mut self, words: usize) {
        self.batches.clear();
        self.rows.clear();
        refill(&mut self.latest, words * 16, 0);
    }

    /// Gates are added in order, from number 0.
    #[inline]
    pub(super) fn add(&mut self, number: usize, Patch { word, mut mask, bits }: Patch) {
        if number.is_multiple_of(BATCH) {
            self.batches.push(Batch { rows: (self.rows.len(), 0), gates: 0 });
        }
        let (batch, gate) = (&mut self.batches[number / BATCH], 1 << (number % BATCH));
        while mask != 0 {
            let bit = mask.trailing_zeros();
            mask &= mask - 1;
            let latest = &mut self.latest[word * 16 + bit as usize / 4];
            if *latest as usize <= batch.rows.0 {
                self.rows.push(Row { word: word as u32, shift: bit & !3, ..Row::default() });
                *latest = self.rows.len() as u32;
            }
            let wrong = !bits >> bit & 1;
            self.rows[*latest as usize - 1].shuts[bit as usize % 4 * 2 + wrong as usize] |= gate;
        }
        batch.gates |= gate;
        batch.rows.1 = self.rows.len();
    }

    /// Makes it ready for use, once the last gate is in.
    pub(super) fn seal(&mut self) {
        for Row { shuts, .. } in &mut self.rows {
            let by_bit = *shuts;
            for (value, gates) in shuts.iter_mut().enumerate() {
                *gates = (0..4).fold(0, |gates, bit| gates | by_bit[2 * bit + (value >> bit & 1)]);
            }
        }
    }

    pub(super) fn batches(&self) -> usize {
        self.batches.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows.len()
    }

    /// A bit for each gate of `batch` that `state` opens.
    #[inline(always)]
    pub(super) fn open(&self, batch: usize, state: &[u64]) -> u64 {
        let Batch { rows: (start, end), gates } = self.batches[batch];
        self.rows[start..end].iter().fold(gates, |open, row| {
            let word = if let [only] = state { *only } else { state[row.word as usize] };
            open & !row.shuts[(word >> row.shift) as usize % 16]
        })
    }
}

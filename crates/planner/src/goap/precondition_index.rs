use super::focus::refill;
use super::tables::MaskedBits;

/// Finds the operators whose preconditions a state meets. It tests 64 operators against four bits of the state, a
/// nibble, in one lookup.
///
/// A batch of 64 operators has a row only for the nibbles that it reads, so the size of the index is linear in the
/// preconditions.
#[derive(Clone, Debug, Default)]
pub(super) struct PreconditionIndex {
    batches: Vec<Batch>,
    rows: Vec<NibbleRow>,
    /// By nibble of a state, one more than the number of its latest row.
    latest: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Batch {
    rows: (usize, usize),
    /// A bit for each operator in the batch.
    operators: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct NibbleRow {
    word: u32,
    shift: u32,
    /// For each value of the nibble, the operators that the value rules out. Until the index is sealed, the first
    /// eight entries are indexed by bit and then by the value of that bit.
    blocked: [u64; 16],
}

pub(super) const BATCH: usize = u64::BITS as usize;

impl PreconditionIndex {
    pub(super) fn clear(&mut self, words: usize) {
        self.batches.clear();
        self.rows.clear();
        refill(&mut self.latest, words * 16, 0);
    }

    /// Adds the precondition of one operator. Operators must be added in order, from number 0.
    #[inline]
    pub(super) fn add(&mut self, number: usize, MaskedBits { word, mut mask, bits }: MaskedBits) {
        if number.is_multiple_of(BATCH) {
            self.batches.push(Batch { rows: (self.rows.len(), 0), operators: 0 });
        }
        let (batch, operator) = (&mut self.batches[number / BATCH], 1 << (number % BATCH));
        while mask != 0 {
            let bit = mask.trailing_zeros();
            mask &= mask - 1;
            let latest = &mut self.latest[word * 16 + bit as usize / 4];
            if *latest as usize <= batch.rows.0 {
                self.rows.push(NibbleRow {
                    word: word as u32,
                    shift: bit & !3,
                    ..NibbleRow::default()
                });
                *latest = self.rows.len() as u32;
            }
            let wrong = !bits >> bit & 1;
            self.rows[*latest as usize - 1].blocked[bit as usize % 4 * 2 + wrong as usize] |=
                operator;
        }
        batch.operators |= operator;
        batch.rows.1 = self.rows.len();
    }

    /// Makes the index ready for use, once the last operator has been added.
    pub(super) fn seal(&mut self) {
        for NibbleRow { blocked, .. } in &mut self.rows {
            let by_bit = *blocked;
            for (value, operators) in blocked.iter_mut().enumerate() {
                *operators = (0..4)
                    .fold(0, |operators, bit| operators | by_bit[2 * bit + (value >> bit & 1)]);
            }
        }
    }

    pub(super) fn batches(&self) -> usize {
        self.batches.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows.len()
    }

    /// A bit for each operator of `batch` whose precondition `state` meets.
    #[inline(always)]
    pub(super) fn applicable(&self, batch: usize, state: &[u64]) -> u64 {
        let Batch { rows: (start, end), operators } = self.batches[batch];
        self.rows[start..end].iter().fold(operators, |applicable, row| {
            let word = if let [only] = state { *only } else { state[row.word as usize] };
            applicable & !row.blocked[(word >> row.shift) as usize % 16]
        })
    }
}

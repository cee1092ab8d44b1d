/// Counts work units against an allowance that was fixed before the work began.
///
/// Work is paid for before it is done, so an allowance is never overrun.
#[derive(Clone, Debug)]
pub struct Meter {
    allowance: u32,
    spent: u32,
}

impl Meter {
    /// A meter with `allowance` units to spend.
    pub fn new(allowance: u32) -> Self {
        Self { allowance, spent: 0 }
    }

    /// Pays `units` if that many are left. If not, it pays nothing and the work must wait.
    #[must_use]
    #[inline]
    pub fn pay(&mut self, units: u32) -> bool {
        let affordable = units <= self.left();
        if affordable {
            self.spent += units;
        }
        affordable
    }

    /// Units still to spend.
    #[inline]
    pub fn left(&self) -> u32 {
        self.allowance - self.spent
    }

    /// Units paid so far.
    pub fn spent(&self) -> u32 {
        self.spent
    }
}

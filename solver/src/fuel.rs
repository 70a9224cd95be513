//! The limit on a query's work. It counts steps and not time, so verdicts repeat.

/// What is left of a budget.
#[derive(Debug)]
pub struct Fuel(u64);

/// The budget ran out before there was an answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct OutOfFuel;

impl Fuel {
    pub fn new(units: u64) -> Fuel {
        Fuel(units)
    }

    pub fn left(&self) -> u64 {
        self.0
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<(), OutOfFuel> {
        let left = self.0.checked_sub(units as u64);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OutOfFuel)
    }

    /// Runs a task on at most this many units, and charges what it takes.
    pub(crate) fn lend<T>(&mut self, units: u64, task: impl FnOnce(&mut Fuel) -> T) -> T {
        let mut loan = Fuel(units.min(self.0));
        self.0 -= loan.0;
        let result = task(&mut loan);
        self.0 += loan.0;
        result
    }
}

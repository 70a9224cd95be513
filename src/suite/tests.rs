//! The tests of one entry, in order.

use super::Test;

#[derive(Default)]
pub struct Tests(Vec<Test>);

impl Tests {
    pub fn push(&mut self, test: Test) {
        self.0.push(test);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// There may be more than fit in memory, so take them one at a time.
    pub fn iter(&self) -> impl Iterator<Item = Test> + Send {
        self.0.iter().cloned()
    }
}

impl FromIterator<Test> for Tests {
    fn from_iter<I: IntoIterator<Item = Test>>(tests: I) -> Tests {
        Tests(tests.into_iter().collect())
    }
}

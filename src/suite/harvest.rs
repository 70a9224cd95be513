//! What the suite keeps of the paths of one leg of a walk.

use std::sync::Arc;

use clpconc_term::Term;
use rustc_hash::FxHashSet;

use super::pool::{Candidate, Pool};
use super::{Keep, Purpose, Test, Tests};
use crate::explore::{Harvest, Path, Run, Subject};
use crate::machine::PathCondition;
use crate::program::ProbeId;

pub struct Crop<'a> {
    entry: usize,
    subject: &'a Subject,
    keep: Keep,
    pub probes: FxHashSet<ProbeId>,
    /// Under [`Keep::Paths`].
    pub tests: Tests,
    /// Under [`Keep::Cover`].
    pub pool: Pool,
}

impl<'a> Crop<'a> {
    pub fn new(entry: usize, subject: &'a Subject, keep: Keep) -> Crop<'a> {
        let (probes, tests, pool) = Default::default();
        Crop { entry, subject, keep, probes, tests, pool }
    }
}

impl Harvest for Crop<'_> {
    fn take(&mut self, values: &Arc<[Term]>, run: Run, condition: &PathCondition) {
        for probe in run.tested_probes() {
            self.probes.insert(*probe);
        }
        match self.keep {
            Keep::Paths => {
                let goal = self.subject.goal_for(values);
                self.tests.push(Test::new(goal, values.clone(), run, Purpose::Path));
            }
            Keep::Cover if self.pool.wants(&run) => {
                let path = Arc::new(Path { values: values.clone(), condition: condition.clone() });
                self.pool.add(Candidate::new(self.entry, values.clone(), run, Some(path)));
            }
            Keep::Cover => {}
        }
    }
}

//! The full interpolants, by the shape of the point that they were found at.

use rustc_hash::FxHashMap;

use super::course::State;
use super::interpolant::Interpolant;
use super::prover::Prover;
use crate::machine::Shape;

/// How many interpolants are kept for one shape.
const MOST_LESSONS: usize = 8;

/// Names a shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site(usize);

/// What exploring all the ways from a point has shown.
#[derive(Clone)]
pub struct Lesson {
    pub interpolant: Interpolant,
    /// How many paths that covered.
    pub paths: u64,
}

#[derive(Default)]
pub struct Table {
    sites: FxHashMap<Shape, Site>,
    /// For each site, oldest first, each lesson with the time at which it was learnt.
    lessons: Vec<Vec<(u64, Lesson)>>,
    time: u64,
}

impl Table {
    pub fn site(&mut self, shape: Shape) -> Site {
        *self.sites.entry(shape).or_insert_with(|| {
            self.lessons.push(Vec::new());
            Site(self.lessons.len() - 1)
        })
    }

    /// Stores a lesson, joined with the earlier ones that are like it, and gives it as stored.
    pub fn learn(&mut self, site: Site, mut lesson: Lesson) -> Lesson {
        if lesson.interpolant.is_never() {
            return lesson;
        }
        let lessons = &mut self.lessons[site.0];
        lessons.retain(|(_, earlier)| {
            let Some(joined) = lesson.interpolant.or(&earlier.interpolant) else { return true };
            lesson.interpolant = joined;
            false
        });
        if lessons.len() == MOST_LESSONS {
            lessons.remove(0);
        }
        self.time += 1;
        lessons.push((self.time, lesson.clone()));
        lesson
    }

    /// A lesson that subsumes the state, among those learnt since it was last `asked` about.
    pub fn subsuming(
        &self,
        site: Site,
        state: &State,
        asked: &mut u64,
        prover: &mut Prover,
    ) -> Option<Lesson> {
        let since = std::mem::replace(asked, self.time);
        let newer = self.lessons[site.0].iter().rev().take_while(|(time, _)| *time > since);
        let mut lessons = newer.map(|(_, lesson)| lesson);
        lessons.find(|lesson| prover.implies(state, lesson.interpolant.clauses())).cloned()
    }
}

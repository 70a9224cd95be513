//! Counts where an exploration's queries and time go. No result depends on it.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use clpconc_solver::{Answered, Statistics, Watcher};

#[derive(Default)]
pub struct Meter {
    readings: Mutex<Readings>,
    /// Where the queries go as SMT-LIB, until writing fails.
    dump: Option<Mutex<io::Result<Box<dyn Write + Send>>>>,
}

/// Times are summed over the threads.
#[derive(Clone, Copy, Default)]
pub struct Readings {
    pub solver: Statistics,
    pub solving: Duration,
    pub runs: u64,
    pub steps: u64,
    /// The steps that runs took over from earlier ones.
    pub shared_steps: u64,
    pub running: Duration,
    /// As budgets count it.
    pub work: u64,
}

impl Meter {
    pub fn dumping_to(out: impl Write + Send + 'static) -> Meter {
        Meter { readings: Mutex::default(), dump: Some(Mutex::new(Ok(Box::new(out)))) }
    }

    pub fn readings(&self) -> Readings {
        *locked(&self.readings)
    }

    pub fn add_work(&self, work: u64) {
        locked(&self.readings).work += work;
    }

    /// Tells whether every query was written.
    pub fn finish_dump(&self) -> io::Result<()> {
        let Some(dump) = &self.dump else { return Ok(()) };
        std::mem::replace(&mut *locked(dump), Ok(Box::new(io::sink())))?.flush()
    }

    /// Times a run, which gives its steps and how many of them were shared.
    pub(super) fn run<T>(
        meter: Option<&Meter>,
        run: impl FnOnce() -> T,
        steps: impl FnOnce(&T) -> (u64, u64),
    ) -> T {
        let Some(meter) = meter else { return run() };
        let (start, result) = (Instant::now(), run());
        let (time, (steps, shared)) = (start.elapsed(), steps(&result));
        let mut readings = locked(&meter.readings);
        readings.runs += 1;
        readings.steps += steps;
        readings.shared_steps += shared;
        readings.running += time;
        result
    }
}

impl Watcher for Meter {
    fn answered(&self, Answered { query, verdict, statistics, time }: Answered) {
        let mut readings = locked(&self.readings);
        readings.solver += statistics;
        readings.solving += time;
        drop(readings);
        if let Some(mut dump) = self.dump.as_ref().map(locked)
            && let Ok(out) = &mut *dump
            && let Err(error) =
                writeln!(out, "; {}\n(push)\n{}(pop)", verdict.smt_name(), query.to_smt_lib())
        {
            *dump = Err(error);
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

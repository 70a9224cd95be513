//! Quicksort at depth 9: its peak memory, and how evenly eight shards share it.

use crate::case::QUICKSORT;
use crate::process::{Scratch, best_of_three};

const SHARDS: usize = 8;

pub fn print() {
    let scratch = Scratch::new();
    for jobs in [1, 2] {
        let whole = scratch.run(&mut QUICKSORT.command(9, jobs));
        println!("Peak memory with --jobs {jobs}: {} MiB", whole.peak_mib);
    }
    let seconds = |shard| {
        let mut command = QUICKSORT.command(9, 1);
        command.args(["--shard", &format!("{shard}/{SHARDS}")]);
        best_of_three(|| scratch.run(&mut command).cpu_seconds)
    };
    let times: Vec<_> = (0..SHARDS).map(seconds).collect();
    let mean = times.iter().sum::<f64>() / SHARDS as f64;
    let largest = times.iter().copied().fold(0.0, f64::max);
    println!(
        "Seconds of each shard: {times:.2?}; the largest is {:.2} of the mean",
        largest / mean
    );
}

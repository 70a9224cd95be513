//! How many times less work `check` takes on the chains of `chains.pl` with pruning, and with it
//! but without greedy confirmation.

use crate::case::Case;
use crate::process::{Scratch, clpconc};

/// Each chain, and the ways through one of its links.
const CHAINS: [(&str, f64); 6] = [
    ("bounded_sum", 2.0),
    ("conveyor", 5.0),
    ("valve", 3.0),
    ("two_accounts", 4.0),
    ("lock_flags", 2.0),
    ("signs", 2.0),
];

/// Each strategy gets chains of about 2^bits paths.
const SEARCHES: [(&str, f64); 4] =
    [("dfs", 14.0), ("bfs", 12.0), ("random", 12.0), ("guided", 12.0)];

pub fn print() {
    let headings = SEARCHES.map(|(search, bits)| format!("{search}, {bits} bits"));
    println!("| Chain | {} |\n|---|---|---|---|---|", headings.join(" | "));
    for (chain, ways) in CHAINS {
        let gains = SEARCHES.map(|(search, bits)| {
            let size = (bits / ways.log2()).round() as u32;
            let [plain, pruned, unconfirmed] =
                [&["--no-prune"][..], &[], &["--without", "confirmation"]]
                    .map(|options| work_to_prove(chain, size, search, options));
            format!("{:.2} ({:.2})", plain / pruned, plain / unconfirmed)
        });
        println!("| `{chain}` | {} |", gains.join(" | "));
    }
}

fn work_to_prove(chain: &str, size: u32, search: &str, options: &[&str]) -> f64 {
    let scratch = Scratch::new();
    scratch.write("chains.pl", &format!("{}\nsize({size}).\nslack(0).\n", Case("chains").text()));
    let mut command = clpconc(&["check", "chains.pl", &format!("{chain}(+Links:list(integer))")]);
    command.args(["--depth", &size.to_string(), "--assume", &format!("length(Links, {size})")]);
    command.args(["--search", search, "--time", "600", "--stats", "--format", "json"]);
    let finished = scratch.run(command.args(options));
    assert_eq!(finished.entry()["verdict"], "proved", "{chain}");
    finished.stat("work")
}

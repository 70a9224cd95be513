//! Times `check` on the chains of `chains.pl`: without pruning, with it, and with it but without
//! greedy confirmation, under each strategy.
//!
//! `cargo bench --bench pruning -- [BITS] [SEARCH]` gives each chain about 2^BITS paths.

use std::time::Instant;

use clpconc::check::{self, Expectation, Verdict};
use clpconc::explore::{Pruning, Search};
use clpconc::load::{self, Disk, Loaded, Request};
use clpconc::suite::{Keep, Plan};
use clpconc::syntax::{Syntax, read_term};

const DEFAULT_BITS: f64 = 16.0;

/// Each chain, and the ways through one of its links.
const CHAINS: [(&str, f64); 6] = [
    ("bounded_sum", 2.0),
    ("conveyor", 5.0),
    ("lock_flags", 2.0),
    ("valve", 3.0),
    ("two_accounts", 4.0),
    ("signs", 2.0),
];

const SEARCHES: [(&str, Search); 4] = [
    ("dfs", Search::DepthFirst),
    ("bfs", Search::BreadthFirst),
    ("random", Search::Random(1)),
    ("guided", Search::Guided),
];

struct Cost {
    seconds: f64,
    work: u64,
    paths: u64,
}

fn main() {
    let bits = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(DEFAULT_BITS);
    let chosen = SEARCHES.into_iter().find(|(name, _)| std::env::args().any(|word| word == *name));
    println!("| Chain | Search | Unpruned | Pruned | Pruned, without confirmation |");
    println!("|---|---|---|---|---|");
    for (chain, ways) in CHAINS {
        let size = (bits / ways.log2()).round() as u32;
        let loaded = load_chains(size);
        for (name, search) in
            chosen.as_ref().map_or(&SEARCHES[..], std::slice::from_ref).iter().copied()
        {
            let [plain, pruned, unconfirmed] =
                [Pruning::Off, Pruning::On, Pruning::WithoutConfirmation]
                    .map(|pruning| prove(&loaded, chain, plan(size, search, pruning)));
            let Cost { seconds, work, paths } = plain;
            println!(
                "| {chain} {size} | {name} | {paths} paths, {seconds:.2} s, {work} steps | {} | {} |",
                gain(&plain, &pruned),
                gain(&plain, &unconfirmed),
            );
        }
    }
}

fn gain(plain: &Cost, pruned: &Cost) -> String {
    let (time, work) = (plain.seconds / pruned.seconds, plain.work as f64 / pruned.work as f64);
    format!("{} paths, {time:.2}x in time, {work:.2}x in work", pruned.paths)
}

fn load_chains(size: u32) -> Loaded {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("chains.pl");
    let text = format!("{}\nsize({size}).\nslack(0).\n", include_str!("chains.pl"));
    std::fs::write(&file, text).expect("a new file");
    load::load(&Request { file, ..Request::default() }, &Disk).expect("the chains load")
}

fn plan(size: u32, search: Search, pruning: Pruning) -> Plan {
    let length = |list| read_term(&format!("length({list}, {size})"), &Syntax::default());
    Plan {
        keep: Keep::Cover,
        depth: Some(size),
        answers: 10,
        steps: None,
        decisions: None,
        previous: Default::default(),
        assumptions: length("Links").into_iter().collect(),
        choices: false,
        supplies: Vec::new(),
        from: Vec::new(),
        search: Some(search),
        pruning,
        effort: 1.0,
        has_deadline: true,
        cancel: Default::default(),
        shard: None,
        shortcuts: Default::default(),
        meter: None,
    }
}

fn prove(loaded: &Loaded, chain: &str, plan: Plan) -> Cost {
    let request = (Expectation::Behaves, format!("{chain}(+Links:list(integer))"));
    let targets = check::targets(loaded, &[request]).expect("the chain exists");
    let start = Instant::now();
    let entries = check::check(loaded, &targets, &plan, &|_| {}).expect("the plan is sound");
    let entry = &entries[0];
    assert_eq!(entry.verdict, Verdict::Proved, "{chain}");
    let seconds = start.elapsed().as_secs_f64();
    Cost { seconds, work: entry.summary.work, paths: entry.summary.paths }
}

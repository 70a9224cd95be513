//! Names that say what each test is for. They outlive edits of the program, so they have no line numbers.

use clpconc_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::Loaded;
use crate::program::{Clause, Key, Place, ProbeKind, is_control};
use crate::report::Report;
use crate::suite::{Change, Outcome, Purpose, Test};
use crate::syntax::{WriteOptions, write_term};

const VERBS: [&str; 4] = ["fails", "raises", "is cut short", "succeeds"];
/// A goal with more characters is not quoted in a name.
const MAX_QUOTED: usize = 32;

pub struct Names<'r> {
    report: &'r Report<'r>,
    /// The uses of each name, to number the repeats.
    uses: FxHashMap<String, usize>,
    /// The names of the kept tests, and whether each has been given out.
    old: FxHashMap<&'r str, bool>,
}

impl<'r> Names<'r> {
    pub fn new(report: &'r Report) -> Names<'r> {
        let old: FxHashSet<_> = report.suite.kept.values().flatten().collect();
        let old = old.into_iter().map(|name| (name.as_str(), false)).collect();
        Names { report, uses: FxHashMap::default(), old }
    }

    /// The name of the test at a position of an entry. A kept test keeps its name, unless that tells
    /// of an outcome that it no longer has.
    pub fn for_test(&mut self, (entry, position): (usize, usize), test: &Test) -> String {
        let suite = self.report.suite;
        let opening = |verb| format!("{} {verb}", suite.entries[entry].mode.indicator());
        let own = opening(verb(test));
        if let Some(Some(name)) = suite.kept.get(&(entry, position))
            && (name.starts_with(&own) || !VERBS.iter().any(|it| name.starts_with(&opening(it))))
            && self.old.insert(name, true) == Some(false)
        {
            return name.clone();
        }
        let name = own + &purpose(self.report.loaded, test.purpose);
        let uses = self.uses.entry(name.clone()).or_default();
        loop {
            *uses += 1;
            let numbered = if *uses == 1 { name.clone() } else { format!("{name} ({uses})") };
            if !self.old.contains_key(numbered.as_str()) {
                return numbered;
            }
        }
    }
}

fn verb(test: &Test) -> &'static str {
    let [fails, raises, is_cut_short, succeeds] = VERBS;
    match Outcome::of(&test.observation) {
        Outcome::Failure => fails,
        Outcome::Error => raises,
        _ if test.observation.answers.is_empty() => is_cut_short,
        _ => succeeds,
    }
}

fn purpose(loaded: &Loaded, purpose: Purpose) -> String {
    match purpose {
        Purpose::Path | Purpose::Example => String::new(),
        Purpose::Guards(place, Change::MoveBoundary) => {
            format!(" on the boundary {}", site(loaded, place))
        }
        Purpose::Guards(place, change) => {
            format!(", and would notice {} {}", change.description(), site(loaded, place))
        }
        Purpose::Reaches(probe) => {
            let probe = loaded.program.probe(probe);
            let site = site(loaded, probe.place);
            match probe.kind {
                ProbeKind::Clause => {
                    format!(" after clause {} of {}", probe.clause + 1, probe.predicate)
                }
                ProbeKind::Arm => format!(" after the alternative {site}"),
                ProbeKind::Holds => format!(" when the test {site} holds"),
                ProbeKind::Fails => format!(" when the test {site} does not hold"),
            }
        }
    }
}

/// `at X<0` for a place in a short goal, else `in clause 2 of p/1`.
fn site(loaded: &Loaded, place: Place) -> String {
    let Some((key, index, clause)) = clause_at(loaded, place) else { return "in a library".into() };
    let goal = goal_at(&clause.term, place.offset).map(|goal| {
        let (names, mut text) = (loaded.variable_names(clause), String::new());
        let operators = loaded.program.syntax(key.module).operators;
        write_term(&mut text, goal, &operators, &WriteOptions::WRITEQ, &mut |text, number| {
            text.push_str(names.get(number as usize).map_or("_", |name| name.as_str()));
        });
        text
    });
    match goal.filter(|text| text.chars().count() <= MAX_QUOTED) {
        Some(goal) => format!("at {goal}"),
        None => format!("in clause {} of {key}", index + 1),
    }
}

/// The last clause to start at a place or before it, with its predicate and its position there.
fn clause_at(loaded: &Loaded, place: Place) -> Option<(Key, usize, &Clause)> {
    let predicates = loaded.program.predicates().filter(|it| !it.key.is_hidden());
    let clauses = predicates.flat_map(|predicate| {
        predicate
            .written_clauses()
            .iter()
            .enumerate()
            .map(|(index, it)| (predicate.key, index, &**it))
    });
    let before = clauses.filter(|(.., it)| it.place.source == place.source && it.place <= place);
    before.max_by_key(|(.., clause)| clause.place)
}

/// The goal of a clause's body that an offset falls in.
fn goal_at(clause: &Term, offset: u32) -> Option<&Term> {
    let starts_before = |term: &Term, index| term.offset(index).is_some_and(|it| it <= offset);
    let (":-" | "=>", [_, body]) = clause.parts() else { return None };
    let mut goal = starts_before(clause, 1).then_some(body)?;
    while let (name, parts @ [_, ..]) = goal.parts()
        && is_control(name, parts.len())
    {
        match (0..parts.len()).rfind(|&index| starts_before(goal, index)) {
            Some(index) => goal = &parts[index],
            None => break,
        }
    }
    Some(goal).filter(|goal| !goal.args().is_empty())
}

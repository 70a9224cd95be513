//! The machine as discovered, in the language of Graphviz or of Mermaid.
//!
//! A transition that was never taken is a dashed arrow to `?`, from each state in which its head
//! matched, or else from `?`. A state that breaks a property is red.

use std::io::{self, Write};

use crate::report::Report;
use crate::sequence::{Edge, Survey};

const START: &str = "start";
const UNKNOWN: &str = "unknown";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Notation {
    Graphviz,
    Mermaid,
}

pub fn write(report: &Report<Survey>, notation: Notation, out: &mut dyn Write) -> io::Result<()> {
    let (graph, operators) = (&report.suite.graph, report.operators());
    let name = |location: usize| format!("s{location}");
    let label = |transition: usize| {
        let transition = &graph.transitions[transition];
        let line = report.line(transition.place).unwrap_or(0);
        format!("{}, line {line}", report.shape(&transition.trigger, &operators))
    };
    let mut lines = vec![notation.node(START, START, false)];
    for (number, location) in graph.locations.iter().enumerate() {
        let shape = report.shape(&location.shape, &operators);
        lines.push(notation.node(&name(number), &shape, location.is_faulty));
        lines.extend(
            (location.distance == 0).then(|| notation.arrow(START, &name(number), "init", true)),
        );
    }
    for &Edge { from, to, transition } in &graph.edges {
        let label = transition.map_or_else(|| "otherwise".to_owned(), label);
        lines.push(notation.arrow(&name(from), &name(to), &label, true));
    }
    lines.extend(graph.untaken().next().map(|_| notation.node(UNKNOWN, "?", false)));
    for (transition, _) in graph.untaken() {
        let attempts = graph.attempts.range((transition, 0)..(transition + 1, 0));
        let mut sources: Vec<_> = attempts.map(|&(_, location)| name(location)).collect();
        sources.extend(sources.is_empty().then(|| UNKNOWN.to_owned()));
        let label = format!("never: {}", label(transition));
        lines.extend(sources.iter().map(|from| notation.arrow(from, UNKNOWN, &label, false)));
    }
    let lines = lines.join("\n    ");
    match notation {
        Notation::Graphviz => writeln!(out, "digraph machine {{\n    {lines}\n}}"),
        Notation::Mermaid => {
            writeln!(out, "flowchart LR\n    classDef faulty stroke:red\n    {lines}")
        }
    }
}

impl Notation {
    fn node(self, name: &str, label: &str, is_faulty: bool) -> String {
        let label = self.quoted(label);
        match (self, is_faulty) {
            (Notation::Graphviz, false) => format!("{name} [label={label}];"),
            (Notation::Graphviz, true) => format!("{name} [label={label}, color=red];"),
            (Notation::Mermaid, false) => format!("{name}([{label}])"),
            (Notation::Mermaid, true) => format!("{name}([{label}]):::faulty"),
        }
    }

    fn arrow(self, from: &str, to: &str, label: &str, is_taken: bool) -> String {
        let label = self.quoted(label);
        match (self, is_taken) {
            (Notation::Graphviz, true) => format!("{from} -> {to} [label={label}];"),
            (Notation::Graphviz, false) => format!("{from} -> {to} [label={label}, style=dashed];"),
            (Notation::Mermaid, true) => format!("{from} -->|{label}| {to}"),
            (Notation::Mermaid, false) => format!("{from} -.->|{label}| {to}"),
        }
    }

    /// The user's text, such that it stays text.
    fn quoted(self, text: &str) -> String {
        let escaped = |letter: char| match (self, letter) {
            (Notation::Graphviz, '"' | '\\') => format!("\\{letter}"),
            (Notation::Graphviz, '&') => "&amp;".to_owned(),
            (Notation::Mermaid, '"' | '#' | '&' | '<' | '>' | '|' | '`' | '%') => {
                format!("#{};", u32::from(letter))
            }
            _ => letter.to_string(),
        };
        format!("\"{}\"", text.chars().map(escaped).collect::<String>())
    }
}

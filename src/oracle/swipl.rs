//! What SWI-Prolog does with the goals of a file.

use std::path::Path;
use std::process::Command;

use crate::syntax::{Reader, Syntax};
use clpconc_term::Term;

use super::behaviour::{Behaviour, End};

/// Each solution of the file's `goal/1`, with its behaviour. One process runs them all in order.
pub fn observe(file: &Path) -> Vec<(Term, Behaviour)> {
    let driver = concat!(env!("CARGO_MANIFEST_DIR"), "/src/oracle/oracle.pl");
    let run = Command::new("swipl").args([driver, "--"]).arg(file).output().expect("swipl runs");
    let text = String::from_utf8(run.stdout).expect("swipl writes UTF-8");
    let (mut reader, syntax) = (Reader::new(&text), Syntax::default());
    let (mut cases, mut finished) = (Vec::<(Term, Behaviour)>::new(), 0);
    while let Some(sentence) = reader.read(&syntax) {
        let term = sentence.expect("swipl writes terms").term.renumbered().0;
        match (term.parts(), cases.last_mut()) {
            (("goal", [goal]), _) => cases.push((goal.clone(), Behaviour::default())),
            (("answer", [answer]), Some((_, seen))) => seen.answers.push(answer.clone()),
            (("done", []), _) => {}
            (("limit", []), Some((_, seen))) => seen.end = End::Limit,
            (("error", [formal]), Some((_, seen))) => seen.end = End::Error(formal.clone()),
            (("ball", [ball]), Some((_, seen))) => seen.end = End::Ball(ball.clone()),
            (("output", [Term::String(text)]), Some((_, seen))) => {
                seen.output = text.to_string();
                finished += 1;
            }
            (unknown, _) => panic!("swipl wrote {}", unknown.0),
        }
    }
    let complaints = String::from_utf8_lossy(&run.stderr);
    assert!(finished > 0 && finished == cases.len(), "swipl stopped early: {complaints}");
    cases
}

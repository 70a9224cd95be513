//! Assumptions that a program states in its comments.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, printed};

const SHARE: &str = "\
%!  share(+Total:integer, +People:integer, -Each) is det.
%
%   Rounds towards zero.
%   clpconc: assume(People > 0)
share(Total, People, Each) :- Each is Total // People.
";

/// The mode of each entry, with the goals that it assumes.
fn assumed(program: &str) -> Vec<String> {
    let suite = Folder::with(&[("p.pl", program)]).json(&["run", "p.pl", "--effort", "0.01"]);
    let entry = |entry: &Value| {
        let remarks = entry["assumptions"].as_array().into_iter().flatten();
        let texts = [&entry["mode"]].into_iter().chain(remarks.map(|remark| &remark["message"]));
        texts.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    suite["entries"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn run_check_and_diff_keep_to_an_assumption_and_say_where_it_is_from() {
    let guarded = "share(T, P, E) :- ( P =< 0 -> E = 0 ; E is T // P ).\n";
    let folder = Folder::with(&[("old.pl", SHARE), ("new.pl", guarded)]);
    let commands: [&[&str]; 3] =
        [&["run", "old.pl"], &["check", "old.pl"], &["diff", "old.pl", "new.pl", "share/3"]];
    for command in commands {
        let command = [command, &["--effort", "0.05", "--assume", "Total >= 0"]].concat();
        let text = folder.stdout(&command);
        assert!(text.contains("assuming People>0    as declared at line 4\n"), "{text}");
        assert!(text.contains("assuming Total>=0    as given\n"), "{text}");
        assert!(!text.contains("zero_divisor"), "{text}");
        let result = folder.json(&command);
        let entry = result.pointer("/entries/0").unwrap_or(&result);
        assert_eq!(
            entry["assumptions"],
            json!([
                {"kind": "assumption", "file": "old.pl", "line": 4, "message": "People>0"},
                {"kind": "assumption", "message": "Total>=0"},
            ])
        );
    }
}

#[test]
fn a_mode_on_the_command_line_replaces_the_comment() {
    let folder = Folder::with(&[("p.pl", SHARE)]);
    let audit = folder.json(&["check", "p.pl", "share(+integer,+integer,-)"]);
    assert_eq!(audit["entries"][0]["findings"][0]["kind"], "error");
}

#[test]
fn an_assumption_holds_for_the_modes_whose_inputs_it_is_about() {
    let program = "%! next(+A:integer, -B) is det.\n%! next(-A, +B:integer) is det.\n\
                   %  clpconc: assume(A >= 0)\n%  clpconc: assume(B > 0).\n\
                   next(A, B) :- succ(A, B).\n%! other(+A:integer).\nother(_).\n";
    assert_eq!(
        assumed(program),
        ["next(+integer,-) A>=0", "next(-,+integer) B>0", "other(+integer)"]
    );
}

#[test]
fn a_block_comment_may_assume_with_libraries_and_variables_of_its_own() {
    let program = "/** p(+Xs:list(integer))\n *\n * clpconc: a tester\n\
                   * clpconc: assume(is_ordset(Xs), length(Xs, N), N > 1)\n */\np([_|_]).\n";
    assert_eq!(assumed(program), ["p(+list(integer)) is_ordset(Xs),length(Xs,N),N>1"]);
}

#[test]
fn a_faulty_assumption_is_refused_with_its_line() {
    let cases = [
        ("assume(People >)", "cannot be read"),
        ("assume People > 0", "cannot be read"),
        ("asume(People > 0)", "cannot be read"),
        ("assume(Peple > 0)", "mentions Peple, which is no argument"),
        ("assume(Each > People)", "must be about the inputs"),
        ("assume(true)", "must be about the inputs"),
        ("assume(\\+ few(People))", "calls few/1, which is not defined"),
        ("assume(People > 0, 7)", "has 7 where a goal should be"),
        ("allow(loop)\nother.\n% clpconc: assume(People > 0)", "needs a PlDoc mode above it"),
    ];
    for (text, reason) in cases {
        let folder = Folder::with(&[("p.pl", &SHARE.replace("assume(People > 0)", text))]);
        let output = folder.command(&["run", "p.pl"]).output().unwrap();
        let expected = format!("p.pl:{}: the assumption {reason}", 3 + text.lines().count());
        assert!(printed(&output).contains(&expected), "{text}: {}", printed(&output));
        assert_eq!(output.status.code(), Some(2));
    }
}

#[test]
fn pldoc_takes_an_assumption_for_text() {
    let folder = Folder::with(&[("p.pl", SHARE)]);
    let goal = "use_module(library(pldoc)), use_module(library(doc_latex)), doc_collect(true), \
                consult(p), doc_latex('p.pl', 'p.tex', [public_only(false)])";
    let mut swipl = Command::new("swipl");
    swipl.args(["--on-error=status", "--on-warning=status", "-g", goal, "-t", "halt"]);
    let output = swipl.current_dir(folder.path("")).output().expect("swipl is installed");
    assert!(output.status.success(), "{}", printed(&output));
    assert!(folder.read("p.tex").contains("assume(People"), "{}", folder.read("p.tex"));
}

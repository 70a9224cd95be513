//! The program's text stays text in a terminal, in JSON and in a plunit suite.

use crate::support::{Folder, printed};

/// As they are written between quotes.
const TEXTS: [&str; 14] = [
    "</script>",
    "a. :- halt(3). b",
    "\\'). :- halt(3). %",
    "\\\"). :- halt(3). %",
    "\\n:- halt(3).\\n",
    "\\r:- halt(3).",
    "*/ :- halt(3). /*",
    "~w~@~",
    "\\\\",
    "\\e[2J\\e]0;title\\a",
    "\\0\\\\b\\x7f\\",
    "\\x85\\\\x9b\\2J",
    "\\x2028\\\\x202e\\",
    "\\x10ffff\\\\xfeff\\",
];

/// Uses a text as the name of a module, a predicate and a functor, and as an input, an answer,
/// output and an exception.
fn program(text: &str) -> String {
    format!(
        ":- module('m{text}', ['{text}'/2]).\n\
         '{text}'('{text}', \"{text}\").\n\
         '{text}'(\"{text}\", '{text}'(_)) :- write('{text}').\n\
         '{text}'(1, _) :- throw('{text}').\n\
         '{text}'(2, _) :- 'un{text}'.\n"
    )
}

fn assert_is_inert(text: &str) {
    let is_active = |it: char| it.is_control() && it != '\n' || "\u{2028}\u{202e}".contains(it);
    assert!(!text.contains(is_active), "{text:?}");
}

#[test]
fn atoms_and_strings_stay_text() {
    for text in TEXTS {
        let folder = Folder::with(&[("p.pl", &program(text))]);
        let run = ["run", "p.pl", &format!("'{text}'(+,-)"), "--effort", "0.01"];
        assert_is_inert(&folder.stdout(&run));
        for suite in ["s.plt", "s.json"] {
            folder.stdout(&[&run[..], &["-o", suite]].concat());
        }
        assert_is_inert(&folder.read("s.plt"));
        folder.assert_suite_passes("s.plt");
        let replayed = folder.stdout(&["replay", "s.json"]);
        assert!(replayed.contains("5 tests"), "{replayed}{}", folder.read("s.json"));

        let commands: [&[&str]; 3] = [
            &["replay", "s.json"],
            &["check", "p.pl", "--effort", "0.01"],
            &["run", "p.pl", "none/0"],
        ];
        folder.write("p.pl", &program(text).replace("throw", "write"));
        for command in commands {
            assert_is_inert(&printed(&folder.command(command).output().unwrap()));
        }
    }
}

#[test]
fn the_name_of_a_file_stays_text() {
    for name in ["a'). :- halt(3). %.pl", "a\n:- halt(3).\n.pl", "\u{1b}[2J \\ $HOME ~w.pl"] {
        let folder = Folder::with(&[(name, "p(a).\np(b) :- fail, p(a).\n")]);
        assert_is_inert(&printed(&folder.command(&["run", name, "-o", "s.plt"]).output().unwrap()));
        assert_is_inert(&folder.read("s.plt"));
        folder.assert_suite_passes("s.plt");
    }
}

#[test]
fn a_line_that_a_message_quotes_stays_text() {
    for line in ["p(a b). % \u{1b}[2J \u{9b}2J \u{202e}", "p(\u{1b}).", ":- include('\\e[2J')."] {
        let output = Folder::with(&[("p.pl", line)]).command(&["run", "p.pl"]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_is_inert(&printed(&output));
    }
}

#[test]
fn text_that_the_program_cannot_read_gets_true_tests() {
    let program =
        "p(Text, Term) :- member(Text, ['`', 'a,', 'a{', '(-']), term_to_atom(Term, Text).\n";
    let folder = Folder::with(&[("p.pl", program)]);
    folder.stdout(&["run", "p.pl", "p(+atom,-)", "--keep", "paths", "-o", "s.plt"]);
    assert_eq!(folder.read("s.plt").matches("syntax_error(").count(), 4);
    folder.assert_suite_passes("s.plt");
}

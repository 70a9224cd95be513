//! `clpconc soundness`.

use insta_cmd::assert_cmd_snapshot;

use crate::support::{Folder, clpconc, printed};

#[test]
fn each_program_of_a_folder_has_a_row() {
    assert_cmd_snapshot!(clpconc(&["soundness", "programs/paper", "--goals", "20"]));
}

#[test]
fn threads_do_not_change_the_result() {
    let [one, four] = ["1", "4"].map(|jobs| {
        let arguments = ["soundness", "programs/pure", "--goals", "20", "--format", "json"];
        clpconc(&arguments).args(["--jobs", jobs]).output().unwrap()
    });
    assert!(one.status.success(), "{}", printed(&one));
    assert_eq!(printed(&one), printed(&four));
}

#[test]
fn open_goals_follow_their_paths() {
    let examples = [1, 3, 4, 5].map(|number| format!("programs/paper/example{number}.pl"));
    let mut command = clpconc(&["soundness", "--entry", "p(?)", "--goals", "60"]);
    let output = command.args(examples).output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
}

#[test]
fn an_atom_that_is_assumed_unevaluable_is_never_a_constant_of_arithmetic() {
    let folder = Folder::with(&[("p.pl", "p(X) :- catch(X > 0, _, fail).\np(e).\np(pi).\n")]);
    let result = folder.json(&["soundness", "p.pl", "--entry", "p(+)"]);
    assert!(result["misses"] == 0 && result["goals"].as_u64() > Some(20), "{result}");
}

#[test]
fn a_folder_with_no_program_is_refused() {
    let folder = Folder::with(&[("empty/notes.txt", "")]);
    assert_cmd_snapshot!(folder.command(&["soundness", "empty"]));
}

#[test]
fn example_5_is_sound_in_the_notation_of_the_paper() {
    let program = "p(X) :- {X =< 10}, q(X).
        q(Y) :- {Y =< 2}.  q(Z) :- {8 =< Z, Z =< 10}.  q(T) :- {T < 5}.";
    let arguments =
        ["p.pl", "--domain", "nat", "--entry", "p(+)", "--entry", "p(?)", "--goals", "40"];
    let result =
        Folder::with(&[("p.pl", program)]).json(&[&["soundness"], &arguments[..]].concat());
    assert!(result["misses"] == 0 && result["goals"].as_u64() > Some(20), "{result}");
}

#[test]
fn a_compound_with_no_arguments_has_a_path_of_its_own() {
    let program =
        "p(T) :- compound(T), functor(T, _, N), N < 1.\nq(T) :- compound(T), T =.. [_|A], A = [].";
    let arguments = ["soundness", "p.pl", "--entry", "p(+)", "--entry", "q(+)", "--goals", "40"];
    let result = Folder::with(&[("p.pl", program)]).json(&arguments);
    assert!(result["misses"] == 0 && result["goals"].as_u64() > Some(40), "{result}");
}

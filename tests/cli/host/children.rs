//! A goal that misbehaves costs that goal alone, and no child outlives the tool.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::fake_swipl;
use crate::support::Folder;

/// The first answer, or else the outcome, of each test of `p(+integer,-)`.
fn results(program: &str, options: &[&str]) -> Vec<String> {
    let command = ["run", "p.pl", "p(+integer,-)", "--host", "swipl", "--keep", "paths"];
    let result = Folder::with(&[("p.pl", program)]).json(&[&command, options].concat());
    let tests = result["entries"][0]["tests"].as_array().unwrap();
    let shown = |test: &serde_json::Value| match test["answers"][0].as_str() {
        Some(answer) => answer.to_owned(),
        None => test["outcome"].as_str().unwrap().to_owned(),
    };
    tests.iter().map(shown).collect()
}

#[test]
fn the_search_goes_on_after_a_loop_a_halt_and_a_crash() {
    let program = "p(1, _) :- !, repeat, fail.\np(2, _) :- !, halt(3).\n\
        p(3, _) :- !, current_prolog_flag(pid, Pid), process_kill(Pid, kill), sleep(5).\n\
        p(4, alive).\n";
    let results = results(program, &["--allow-effects", "--steps", "20000"]);
    assert!(results.iter().any(|it| it == "p(4,alive)"), "{results:?}");
}

#[test]
fn the_programs_output_and_input_do_not_disturb_the_pipes() {
    let program = "p(X, Term) :- X > 7, format(user_output, '1~nend.~n', []), \
        format(user_error, '2~n', []), read(Term).\n";
    assert_eq!(results(program, &[]), ["failure", "p(8,end_of_file)"]);
}

#[test]
fn each_goal_starts_with_the_database_as_it_was_loaded() {
    let program = ":- dynamic count/1.\ncount(0).\n\
        p(X, N) :- retract(count(M)), N is M + 1, assertz(count(N)), member(X, [1, 2, 3]), !.\n";
    let mut results = results(program, &["--jobs", "1"]);
    results.sort();
    assert_eq!(results, ["failure", "p(1,1)", "p(2,1)", "p(3,1)"]);
}

#[test]
fn a_busy_child_ends_when_the_tool_is_killed() {
    let folder = Folder::with(&[]);
    let (started, pid) = (folder.path("started"), folder.path("pid"));
    folder.write("p.pl", &format!("p :- tell('{}'), told, sleep(1000).\n", started.display()));
    let swipl = fake_swipl(&folder, &format!("echo $$ > {pid:?}\nexec swipl \"$@\""));
    let arguments = ["run", "p.pl", "p/0", "--host", "swipl", "--allow-effects", "--jobs", "1"];
    let mut command = folder.command(&arguments);
    let mut tool = command.args(["--swipl", &swipl]).stderr(Stdio::null()).spawn().unwrap();
    eventually("the goal starts", || started.exists());
    tool.kill().unwrap();
    tool.wait().unwrap();
    eventually("the child ends", || {
        let state =
            Command::new("ps").args(["-o", "stat=", "-p", folder.read("pid").trim()]).output();
        state.unwrap().stdout.first().is_none_or(|letter| *letter == b'Z')
    });
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(Duration::from_millis(20));
    assert!(
        (0..3000).any(|_| holds() || {
            pause();
            false
        }),
        "waited a minute until {what}"
    );
}

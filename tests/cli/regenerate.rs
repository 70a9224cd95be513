//! Writing a suite over an older one keeps its tests.

use crate::support::{Folder, printed};

const SIZE: &str = "%! size(+N:integer, -Size).\n\
                    size(N, S) :- ( N < 10 -> S = small ; S = large ).\n";

/// Runs `p.pl` into a file, and gives the messages.
fn generate(folder: &Folder, suite: &str, options: &[&str]) -> String {
    let arguments = [&["run", "p.pl", "--effort", "0.02", "-o", suite], options].concat();
    let output = folder.command(&arguments).output().unwrap();
    assert!(output.status.success(), "{}", printed(&output));
    printed(&output)
}

fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.read(file);
    assert!(text.contains(old), "{old} is not in {text}");
    folder.write(file, &text.replace(old, new));
}

fn assert_is_stable(folder: &Folder, suite: &str, options: &[&str]) {
    let before = folder.read(suite);
    let messages = generate(folder, suite, options);
    assert!(messages.contains("added: 0, dropped: 0"), "{messages}\n{before}");
    assert_eq!(folder.read(suite), before);
}

#[test]
fn every_shape_of_test_is_found_again_and_no_byte_changes() {
    let programs: [(&str, &[&str]); 8] = [
        (":- module(m, []).\n:- op(700, xfx, =>>).\np(a =>> \"b\", [_|T], T).\n", &["p(+,-,-)"]),
        (
            ":- dynamic s/1.\np(N) :- assertz(s(N)), write(N), ( N > 3 -> throw(big) ; true ).\n",
            &[],
        ),
        (
            "p(a, N) :- between(1, inf, N).\np(b, _) :- halt.\np(c, N) :- random_between(1, 9, N).\n",
            &[],
        ),
        (":- use_module(library(clpfd)).\np(X, Y) :- X #> 2, Y #< X.\np(a, b).\n", &["p(?,?)"]),
        ("g(N) --> [D], { D > 48, N is D - 48 }.\n", &[]),
        ("p(C) :- C = count(N), M is N + 1, setarg(1, C, M).\n", &["p(+)"]),
        (
            ":- dynamic f/1.\np(R) :- read(X), ( f(X) -> R = a ; R = b ).\n",
            &["--input=read/1", "--input=f/1"],
        ),
        (
            "limit(a, N) :- between(1, inf, N).\ngiven(b, R) :- random(R).\n",
            &["limit(+,-)", "given(+,-)"],
        ),
    ];
    for (program, options) in programs {
        let folder = Folder::with(&[("p.pl", program)]);
        for suite in ["p.plt", "p.json"] {
            generate(&folder, suite, options);
            assert_is_stable(&folder, suite, options);
        }
        folder.assert_suite_passes("p.plt");
    }
}

#[test]
fn goals_and_names_outlive_an_edit_and_only_what_is_missing_is_added() {
    let folder = Folder::with(&[("p.pl", SIZE)]);
    generate(&folder, "p.plt", &[]);
    let own = "test('my own name', all(Size == [small])) :-\n    size(-7, Size).";
    edit(&folder, "p.plt", "-Size)\n", &format!("-Size)\n\n{own}\n"));
    let before = folder.read("p.plt");
    folder.write(
        "p.pl",
        &format!("\n\n{}", SIZE.replace("; S = large", "; N > 99 -> S = huge ; S = large")),
    );

    generate(&folder, "p.plt", &[]);
    let after = folder.read("p.plt");
    let (old, new) =
        after.split_once("\ntest('size/2 succeeds on the boundary at N>99").expect(&after);
    assert_eq!(format!("{old}\n:- end_tests(p_generated).\n"), before);
    assert!(new.contains("size(100, Size)"), "{after}");
    folder.assert_suite_passes("p.plt");
    assert_is_stable(&folder, "p.plt", &[]);

    generate(&folder, "p.plt", &["--fresh"]);
    assert!(!folder.read("p.plt").contains("my own name") && !folder.read("p.plt").contains("-7"));
}

#[test]
fn a_test_whose_result_changed_keeps_its_goal_and_loses_a_false_name() {
    let folder = Folder::with(&[("p.pl", SIZE)]);
    generate(&folder, "p.plt", &[]);
    edit(&folder, "p.pl", "S = large", "throw(large)");
    assert!(generate(&folder, "p.plt", &[]).contains("dropped: 0"));
    let suite = folder.read("p.plt");
    let test = suite.split("\n\n").find(|test| test.contains("size(10,")).expect(&suite);
    assert!(test.starts_with("test('size/2 raises"), "{test}");
    folder.assert_suite_passes("p.plt");
}

#[test]
fn a_test_that_an_assumption_now_rules_out_is_dropped() {
    let folder = Folder::with(&[("p.pl", SIZE)]);
    generate(&folder, "p.json", &[]);
    edit(&folder, "p.json", "size(9,", "size(-7,");
    assert!(generate(&folder, "p.json", &["--assume", "N >= 0"]).contains("dropped: 1"));
    assert!(!folder.read("p.json").contains("-7"));
}

#[test]
fn a_path_keeps_its_goal_and_paths_do_not_swell_a_short_suite() {
    let folder = Folder::with(&[("p.pl", SIZE)]);
    for suite in ["p.plt", "p.json"] {
        generate(&folder, suite, &["--keep=paths"]);
        edit(&folder, suite, "size(10,", "size(77,");
        assert_is_stable(&folder, suite, &["--keep=paths"]);
        generate(&folder, suite, &[]);
        assert!(!folder.read(suite).contains("77"));
    }
}

#[test]
fn the_marks_of_a_merge_cost_only_the_clauses_that_they_touch() {
    let folder = Folder::with(&[("p.pl", SIZE)]);
    generate(&folder, "p.plt", &[]);
    edit(&folder, "p.plt", "size(9,", "size(-7,");
    edit(&folder, "p.plt", "    size(10,", "<<<<<<< HEAD\n    size(10,");
    assert!(generate(&folder, "p.plt", &[]).contains("parts of p.plt are damaged"));
    assert!(folder.read("p.plt").contains("size(-7,"));
    folder.assert_suite_passes("p.plt");
}

#[test]
fn what_clpconc_could_not_write_again_is_replaced_only_on_request() {
    let own = ":- begin_tests(own).\ntest(small) :- size(1, small).\n:- end_tests(own).\n";
    for (suite, text) in [("p.plt", own), ("p.json", r#"{"format": 2}"#)] {
        let folder = Folder::with(&[("p.pl", SIZE), (suite, text)]);
        let output = folder.command(&["run", "p.pl", "-o", suite]).output().unwrap();
        assert!(printed(&output).contains("--fresh replaces it"), "{}", printed(&output));
        assert_eq!((output.status.code(), folder.read(suite).as_str()), (Some(2), text));
        generate(&folder, suite, &["--fresh"]);
        assert!(folder.read(suite).contains("size(10,"));
    }
}

#[test]
fn junk_and_the_suite_of_another_program_are_replaced_with_a_warning() {
    let folder = Folder::with(&[("p.pl", SIZE), ("q.pl", &SIZE.replace("10", "77"))]);
    for suite in ["p.plt", "p.json"] {
        folder.write(suite, "junk");
        assert!(generate(&folder, suite, &[]).contains("none of it is kept"));
        let fresh = folder.read(suite);
        folder.stdout(&["run", "q.pl", "--effort", "0.02", "-o", suite]);
        assert!(generate(&folder, suite, &[]).contains("tests another program"));
        assert_eq!(folder.read(suite), fresh);
    }
}

#[test]
fn the_suites_of_a_folder_keep_their_tests_and_replay() {
    let folder = Folder::with(&[("src/p.pl", SIZE), ("src/q.pl", &SIZE.replace("10", "20"))]);
    for (output, suite) in [("all.json", "all.json"), ("suites", "suites/p.plt")] {
        let format = if output == suite { "json" } else { "plunit" };
        let arguments = ["run", "src", "--effort", "0.02", "--format", format, "-o", output];
        folder.stdout(&arguments);
        edit(&folder, suite, "size(9,", "size(-7,");
        folder.stdout(&arguments);
        let kept = folder.read(suite);
        assert!(kept.contains("size(-7,") && kept.contains("size(9,"), "{kept}");
        folder.stdout(&arguments);
        assert_eq!(folder.read(suite), kept);
    }
    edit(&folder, "src/q.pl", "20", "21");
    let changes = printed(&folder.command(&["replay", "all.json"]).output().unwrap());
    assert!(changes.starts_with("size(20,A)") && !changes.contains("size(10,"), "{changes}");
}

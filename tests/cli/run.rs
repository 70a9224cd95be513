//! `clpconc run`: what it prints.

use insta_cmd::assert_cmd_snapshot;

use crate::support::{Folder, clpconc};

#[test]
fn text_reads_like_a_session() {
    assert_cmd_snapshot!(clpconc(&["run", "programs/grade.pl"]));
}

#[test]
fn every_path_within_the_depth_is_taken_once() {
    let folder = Folder::with(&[("p.pl", "has(X, [X|_]).\nhas(X, [_|Xs]) :- has(X, Xs).\n")]);
    let arguments =
        ["run", "p.pl", "has(+,+)", "--depth", "3", "--keep", "paths", "--answers", "all"];
    let entry = &folder.json(&arguments)["entries"][0];
    assert_eq!(
        (&entry["paths"], &entry["stop"], &entry["exact"]),
        (&15.into(), &"exhausted".into(), &true.into())
    );
    folder.stdout(&[&arguments[..], &["-o", "p.plt"]].concat());
    folder.assert_suite_passes("p.plt");
}

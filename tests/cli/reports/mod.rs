//! Whole projects, the terminal, and the reports for people and for CI. `tests/browser` has the page.

mod baseline;
mod ci;
mod project;
mod terminal;
mod text;

use crate::support::{Folder, printed};

/// No input reaches the last clause.
const FEE: &str = "\
%!  fee(+Age:nonneg, -Fee).
fee(Age, Fee) :- Age < 4, !, Fee = 0.
fee(Age, Fee) :-
    (   Age >= 65
    ->  Fee = 6
    ;   Fee = 12
    ).
fee(2, 1).
";

/// It divides by zero.
const SHARE: &str = "\
%!  share(+Total:nonneg, +Heads:nonneg, -Each) is det.
share(Total, Heads, Each) :- divide(Total, Heads, Each).
divide(Total, Parts, Each) :- Each is Total // Parts.
";

/// Runs a command whose words are parted by spaces and which must end with this status, and gives
/// what it printed.
#[track_caller]
fn run(folder: &Folder, command: &str, status: i32) -> String {
    folder.printed_with_status(status, &command.split(' ').collect::<Vec<_>>())
}

fn json(folder: &Folder, name: &str) -> serde_json::Value {
    serde_json::from_str(&folder.read(name)).expect("JSON")
}

/// Each case of a JUnit file, as its name and how it did not pass. The totals must agree with them.
fn cases(folder: &Folder, name: &str) -> Vec<String> {
    let text = folder.read(name);
    let document = roxmltree::Document::parse(&text).expect("XML");
    let all = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    for (tag, total) in [("testcase", "tests"), ("failure", "failures"), ("error", "errors")] {
        let count = all(tag).count().to_string();
        assert_eq!(document.root_element().attribute(total), Some(&*count));
    }
    let case = |case: roxmltree::Node| {
        let mut tags = case.children().map(|child| child.tag_name().name());
        let status = tags.find(|tag| ["failure", "error", "skipped"].contains(tag));
        format!("{}: {}", case.attribute("name").unwrap(), status.unwrap_or("passed"))
    };
    all("testcase").map(case).collect()
}

/// What `genhtml` says of a tracefile, which it must take with no complaint.
fn genhtml(folder: &Folder, name: &str) -> String {
    let mut genhtml = std::process::Command::new("genhtml");
    genhtml.args(["--branch-coverage", "-o", "coverage", name]).current_dir(folder.path(""));
    let output = genhtml.output().expect("lcov is installed");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", printed(&output));
    printed(&output)
}

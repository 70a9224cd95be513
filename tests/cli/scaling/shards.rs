//! `--shard` and `merge`.

use super::{every_path, with};
use crate::support::{Folder, assert_mentions};

const SIGN: &str =
    "%! sign(+N:integer, -Sign).\nsign(N, S) :- ( N < 0 -> S = minus ; S = plus ).\n";

/// Runs all the shards of a command, and gives the names of their files.
fn shards(folder: &Folder, command: &[&str], count: usize) -> Vec<String> {
    let run = |index| {
        let (shard, file) = (format!("{index}/{count}"), format!("{index}of{count}.json"));
        folder.stdout(&[command, &["--shard", &shard, "-o", &file]].concat());
        file
    };
    (0..count).map(run).collect()
}

fn assert_merges_to_the_whole(folder: &Folder, command: &[&str], count: usize, formats: &[&str]) {
    let mut files = shards(folder, command, count);
    files.reverse();
    files.insert(0, "merge".to_owned());
    for format in formats {
        let whole = folder.stdout(&[command, &["--format", format]].concat());
        let merged = folder.stdout(&with(&files, &["--format", format]));
        assert!(merged == whole, "{command:?} in {count} shards, as {format}");
    }
}

#[test]
fn the_shards_of_one_predicate_merge_to_the_unsharded_bytes() {
    let folder = Folder::with(&[]);
    for (name, depth, count) in [("quicksort", "6", 3), ("peano", "30", 2), ("occurs", "2", 9)] {
        let command = every_path(name, depth);
        assert_merges_to_the_whole(
            &folder,
            &with(&command, &[]),
            count,
            &["json", "text", "plunit"],
        );
    }
}

#[test]
fn the_shards_of_a_folder_merge_to_the_unsharded_bytes() {
    let folder = Folder::with(&[("src/a.pl", SIGN), ("src/b.pl", SIGN), ("src/more/c.pl", SIGN)]);
    for count in [2, 5] {
        assert_merges_to_the_whole(&folder, &["run", "src"], count, &["json", "text", "lcov"]);
    }
}

#[test]
fn merge_refuses_what_is_not_all_the_shards_of_one_run() {
    let folder = Folder::with(&[("p.pl", SIGN)]);
    let command = ["run", "p.pl", "--keep", "paths", "--depth", "2"];
    shards(&folder, &command, 2);
    shards(&folder, &command, 3);
    folder.stdout(&[&command[..], &["-o", "whole.json"]].concat());
    folder.stdout(&[&command[..5], &["3", "--shard", "1/2", "-o", "deeper.json"]].concat());
    let second = folder.read("1of2.json");
    folder.write("cut.json", &second[..second.len() / 2]);
    folder.write("out.json", "old");
    let refuses = |files: &[&str], cause| {
        let said = folder.printed_with_status(2, &[&["merge", "-o", "out.json"], files].concat());
        assert_mentions(&said, &[cause]);
        assert_eq!(folder.read("out.json"), "old");
    };
    refuses(&["0of2.json"], "shard 1/2 is missing");
    refuses(&["0of2.json", "1of2.json", "1of2.json"], "are both shard 1/2");
    refuses(&["0of2.json", "1of3.json"], "is one of 3 shards");
    refuses(&["0of2.json", "deeper.json"], "its depth is 3, not 2");
    refuses(&["0of2.json", "whole.json"], "is no shard");
    refuses(&["0of2.json", "cut.json"], "is damaged");
    folder.write("p.pl", &SIGN.replace('0', "1"));
    refuses(&["0of2.json", "1of2.json"], "p.pl, which has changed");
}

//! Shell completions and man pages.

use std::process::Command;

use crate::support::{Folder, printed};

#[test]
fn bash_completes_commands_options_and_values() {
    let folder = Folder::with(&[]);
    folder.write("script", &folder.stdout(&["completions", "bash"]));
    let complete = r#"source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                      _clpconc clpconc "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
    for (line, expected) in [("rep", "replay"), ("run --dep", "--depth"), ("run --keep p", "paths")]
    {
        let mut bash = Command::new("bash");
        bash.args(["-c", complete, "bash", "clpconc"]).args(line.split(' '));
        let output = bash.current_dir(folder.path("")).output().unwrap();
        assert_eq!(printed(&output).trim(), expected);
    }
}

#[test]
fn the_other_shells_have_scripts_too() {
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(Folder::with(&[]).stdout(&["completions", shell]).contains("assume"), "{shell}");
    }
}

#[test]
fn each_command_that_the_main_page_cites_has_a_page() {
    let folder = Folder::with(&[]);
    folder.stdout(&["manual", "--into", "."]);
    let main = folder.stdout(&["manual"]);
    assert_eq!(main, folder.read("clpconc.1"));
    let cited =
        main.lines().filter_map(|line| line.strip_prefix("clpconc\\-")?.strip_suffix("(1)"));
    let cited: Vec<_> = cited.collect();
    assert!(cited.contains(&"run"), "{main}");
    for command in cited {
        assert_eq!(
            folder.stdout(&["manual", command]),
            folder.read(&format!("clpconc-{command}.1"))
        );
    }
    assert!(folder.read("clpconc-run.1").contains(r"\-\-depth"));
    assert_eq!(folder.command(&["manual", "walk"]).output().unwrap().status.code(), Some(2));
}

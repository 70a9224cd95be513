//! `--host swipl`, `--verify` and `instrument`.

mod children;
mod instrument;
mod refusals;
mod suites;

use std::os::unix::fs::PermissionsExt;

use crate::support::Folder;

/// Writes a shell script that can be given to `--swipl`, and gives its path.
fn fake_swipl(folder: &Folder, script: &str) -> String {
    folder.write("fake", &format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path("fake"), PermissionsExt::from_mode(0o755)).unwrap();
    folder.path("fake").display().to_string()
}

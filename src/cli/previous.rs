//! The suite that an output file already holds.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use clap::Args;

use super::output::OutputArguments;
use super::{Refusal, terminal};
use crate::load::Loaded;
use crate::report::Format;
use crate::suite::{Previous, Suite, Unreadable, Unusable};

/// Nobody reads the diff of a larger suite, and keeping its tests takes longer than making them.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct PreviousArguments {
    /// Replace the output file whole, and keep none of its tests.
    #[arg(long)]
    fresh: bool,
}

impl PreviousArguments {
    /// The tests of `file` that the output holds. One that clpconc could not write again is refused.
    pub fn read(
        &self,
        output: &OutputArguments,
        file: &Path,
        loaded: &Loaded,
    ) -> Result<Arc<Previous>, Refusal> {
        let path = output.output.as_deref().filter(|path| path.is_file() && !self.fresh);
        let (Some(path), format @ (Format::Json | Format::Plunit)) = (path, output.format()) else {
            return Ok(Arc::default());
        };
        let name = path.display();
        let refusal = |why| Err(Refusal::new(format_args!("{name} {why}; --fresh replaces it")));
        let afresh = |why| {
            terminal::warn(format_args!("warning: {name} {why}; none of it is kept"));
            Ok(Arc::default())
        };
        if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
            return afresh(format!("has more than {} MiB", MAX_BYTES >> 20));
        }
        let (bytes, tested) = (std::fs::read(path), output.relative(file));
        let previous = match (bytes, format) {
            (Err(error), _) => return refusal(format!("cannot be read: {error}")),
            (Ok(bytes), _) if bytes.is_empty() => Ok(Previous::default()),
            (Ok(bytes), Format::Json) => Previous::of_json(&bytes, &tested),
            (Ok(bytes), _) => {
                Previous::of_plunit(&String::from_utf8_lossy(&bytes), &tested, &loaded.program)
            }
        };
        match previous {
            Ok(previous) => {
                if previous.damaged > 0 {
                    terminal::warn(format_args!(
                        "warning: parts of {name} are damaged, and are not kept"
                    ));
                }
                Ok(Arc::new(previous))
            }
            Err(Unusable::Foreign) => refusal("has tests that clpconc did not write".into()),
            Err(Unusable::Unreadable(why @ Unreadable::OtherFormat(_))) => refusal(why.to_string()),
            Err(Unusable::Unreadable(why)) => afresh(why.to_string()),
            Err(Unusable::OtherProgram) => afresh("tests another program".into()),
        }
    }
}

/// Says how the new suite differs from the old, if there was one.
pub fn tell_changes(previous: &Previous, suite: &Suite) {
    if previous.count() > 0 {
        let (kept, all) = (suite.kept.len(), suite.entries.iter().map(|it| it.tests.len()));
        let (added, dropped) = (all.sum::<usize>() - kept, previous.count() - kept);
        terminal::remark(|out| {
            writeln!(out, "Tests kept: {kept}, added: {added}, dropped: {dropped}.")
        });
    }
}

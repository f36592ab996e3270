//! Partitions, volumes, file systems and mounts.

mod filesystem;
mod lvg;
mod lvm;
mod lvol;
mod mount;
mod parted;
mod signatures;
mod zfs;

use converge_host::Command;
use converge_lang::shell;

pub(crate) use self::mount::fstab::unescape;
use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<filesystem::Filesystem>(),
        declare::<lvg::Lvg>(),
        declare::<lvol::Lvol>(),
        declare::<mount::Mount>(),
        declare::<parted::Parted>(),
        declare::<zfs::Zfs>(),
    ]
}

/// The words of a parameter that holds a program's options.
fn option_words(parameter: &str, line: &str) -> Result<Vec<String>> {
    shell::split(line)
        .map_err(|problem| Failure::new(format!("cannot read `{parameter}`: {problem}")))
}

/// Plans a command whose failure is told as `complaint`, with the program's own words in `err`.
fn run(plan: &mut Plan, effect: impl Into<Option<Effect>>, command: Command, complaint: String) {
    plan.predicted.changed = true;
    let run = Run::new(command.untranslated(), move |output, outcome| {
        if output.succeeded() {
            return Ok(outcome);
        }
        Err(Failure::new(complaint).with("rc", output.status).with("err", &*output.stderr_text()))
    });
    plan.add(effect.into(), run);
}

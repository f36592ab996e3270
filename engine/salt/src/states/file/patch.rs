//! `file.patch`, by the host's `patch`.

use converge_contract::{Effect, Result};
use converge_host::Command;
use converge_host::read::{Content, Probe, StatOf};
use converge_lang::{Value, map, shell};

use super::path;
use super::source::{self, Source};
use crate::states::{Verdict, Work};

pub fn patch(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, path(work)?);
    let patch = source::rendered(work, &Source::require(work, &step.texts("source"))?, path)?;
    let Some(stat) = work.read(StatOf::target(path))? else {
        return Ok(super::missing(work, format!("{path} does not exist")));
    };
    let mut words = shell::split(&step.text("options").unwrap_or_default())
        .map_err(|_| step.wrong("options", "words as a shell takes them"))?;
    words.extend(step.text("strip").map(|count| format!("-p{count}")));
    words.extend(stat.is_directory().then(|| "-d".into()).into_iter().chain([path.into()]));
    let command = |flags: &[&str]| {
        let start =
            Command::new(["patch", "--force", "--reject-file=-", "--no-backup-if-mismatch"]);
        start.args(flags.iter().copied()).args(&words).stdin(patch.clone())
    };
    let trials = (Probe(command(&["--dry-run"])), Probe(command(&["--dry-run", "--reverse"])));
    let (forward, backward) = work.read(trials)?;
    if backward.succeeded() {
        return Ok(Verdict::unchanged("Patch was already applied"));
    }
    if !forward.succeeded() {
        let said = forward.complaint();
        return Ok(Verdict::failed(format!(
            "Patch would not apply cleanly, no changes made\n{said}"
        )));
    }
    if stat.is_directory() {
        work.run_command(Effect::unknown(format!("patches files in {path}")), command(&[]))?;
    } else {
        let (old, new) = work.read((Content(path.into()), Probe(command(&["--output=-"]))))?;
        let new = new.require(format_args!("patch `{path}`"))?.stdout.clone();
        work.rewrite(path, &old.unwrap_or_default(), Some(new))?;
    }
    let printed = forward.stdout_text();
    let changes = map! { "pid" => Value::Null, "retcode" => 0, "stdout" => printed.trim_end(), "stderr" => "" };
    Ok(work.changed(changes, "Patch successfully applied", "The patch would be applied"))
}

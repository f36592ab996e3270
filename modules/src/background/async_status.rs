use converge_host::HostError;
use converge_host::read::{Content, StatOf};
use converge_host::write::{FileAction, FileChange};
use converge_lang::utf8;

use crate::prelude::*;
use converge_contract::Update;
use converge_contract::background::{NEVER_STARTED, results_file, state};
use converge_python::{find_json, warning_texts};

/// Looks at a job that was started with `async` and `poll: 0`, and returns its result if it has one.
#[derive(Params)]
#[module(
    name = "ansible.builtin.async_status",
    returns("ansible_job_id", "results_file", "started", "finished", "erased", "stdout", "stderr")
)]
pub struct AsyncStatus {
    /// The job's `ansible_job_id`.
    jid: String,
    /// `cleanup` removes the job's results file; it does not stop the job.
    #[param(default = "status")]
    mode: Mode,
}

#[derive(Choice, PartialEq)]
enum Mode {
    Status,
    Cleanup,
}

impl Module for AsyncStatus {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let file = results_file(task, &self.jid).await?;
        let mut outcome =
            Outcome::new(state(&self.jid, &file, true)).with("stdout", "").with("stderr", "");
        if self.jid == NEVER_STARTED {
            return Ok(outcome
                .with("rc", 0)
                .with("msg", "a dry run starts no jobs")
                .skipped()
                .into());
        }
        let (before, content) =
            task.host.read((StatOf::path(&file), Content(file.clone()))).await?;
        let Some(content) = content.filter(|_| !self.jid.contains('/')) else {
            return Err(Failure::new("could not find job").with_outcome(outcome));
        };
        if self.mode == Mode::Cleanup {
            outcome.values.take("results_file");
            let mut plan = Plan::new(
                outcome.with("erased", &file).with("started", false).with("finished", false),
            );
            plan.change_file(FileChange::new(file, before, FileAction::Remove));
            plan.predicted.changed = false;
            return Ok(plan);
        }
        let Some(mut record) = find_json(&utf8::decode(&content)) else {
            return Err(Failure::new(format!("`{file}` does not hold a job's result"))
                .with_outcome(outcome));
        };
        for warning in warning_texts(&mut record) {
            task.warn(warning);
        }
        let [changed, failed] =
            ["changed", "failed"].map(|key| record.take(key).is_some_and(|v| v.is_truthy()));
        let message = record.get("msg").map(Value::to_string).unwrap_or_default();
        outcome.updates.extend(
            record.get("ansible_facts").and_then(Value::as_map).cloned().map(Update::Facts),
        );
        outcome.values.extend(record);
        let outcome = outcome.changed(changed);
        if !failed {
            return Ok(outcome.into());
        }
        let is_overdue = message == HostError::Overdue.to_string();
        let failure = if is_overdue { HostError::Overdue.into() } else { Failure::new(message) };
        Err(failure.with_outcome(outcome))
    }
}

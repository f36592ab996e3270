//! What `command` and `shell` share: their options, their plan and their result.

use converge_host::{Command, Output, StartFailure};
use converge_lang::utf8;

use super::guards::{Guards, Verdict, in_directory};
use crate::prelude::*;
use converge_contract::background::Launch;
use converge_contract::timing::{Stopwatch, delta_text};

const NO_DIRECTORY: &str = "Unable to change directory before execution.";

#[derive(Params)]
pub struct Options {
    /// The folder to run in.
    chdir: Option<HostPath>,
    /// Do not run if something matches this path or pattern.
    creates: Option<HostPath>,
    /// Run only if something matches this path or pattern.
    removes: Option<HostPath>,
    /// The command's standard input.
    stdin: Option<String>,
    /// End `stdin` with a line break.
    #[param(default = "true")]
    stdin_add_newline: bool,
    /// Drop the line breaks at the end of `stdout` and `stderr`.
    #[param(default = "true")]
    strip_empty_ends: bool,
    /// Remove it: commands give no such warnings.
    #[param(legacy)]
    _warn: Option<Value>,
}

/// A command, and how its result is to be written.
struct Execution {
    command: Command,
    /// The result's `cmd`.
    written: Value,
    strip_empty_ends: bool,
}

impl Options {
    pub async fn plan(self, command: Command, written: Value, task: &Task) -> Result<Plan> {
        let guards = Guards::new(self.creates.as_ref(), self.removes.as_ref());
        let verdict = match guards {
            Some(guards) => guards.check(&task.host, self.chdir.as_deref()).await?,
            None => Verdict::Run,
        };
        let idle = not_run(&written);
        Ok(match verdict {
            Verdict::Created(path) => held_back(idle, &path, "exists"),
            Verdict::Removed(path) => held_back(idle, &path, "does not exist"),
            Verdict::Run | Verdict::NoDirectory => {
                let is_guarded = guards.is_some();
                let idle = idle.with("msg", "Command would have run if not in check mode");
                let predicted = Outcome { changed: is_guarded, skipped: !is_guarded, ..idle };
                self.execution(command, written).plan(predicted)
            }
        })
    }

    fn execution(self, command: Command, written: Value) -> Execution {
        let mut command = in_directory(command, self.chdir.as_deref());
        if let Some(input) = self.stdin.filter(|input| !input.is_empty()) {
            command = command.stdin_text(&(input + if self.stdin_add_newline { "\n" } else { "" }));
        }
        Execution { command, written, strip_empty_ends: self.strip_empty_ends }
    }
}

fn not_run(written: &Value) -> Outcome {
    Outcome::new(map! {
        "cmd" => written.clone(),
        "rc" => 0,
        "stdout" => "",
        "stderr" => "",
        "start" => Value::Null,
        "end" => Value::Null,
        "delta" => Value::Null,
    })
}

/// The plan of a command that a guard holds back. Only the tense of `msg` depends on applying it.
fn held_back(idle: Outcome, path: &str, state: &str) -> Plan {
    let [would, did] =
        ["Would", "Did"].map(|verb| format!("{verb} not run command since '{path}' {state}"));
    let idle = idle.with("stdout", format!("skipped, since {path} {state}"));
    let mut plan = Plan::new(idle.with("msg", would));
    plan.amend(|outcome| outcome.with("msg", did));
    plan
}

impl Execution {
    fn plan(self, predicted: Outcome) -> Plan {
        let text = self.written.as_str().map_or_else(|| self.command.to_string(), str::to_owned);
        let mut plan = Plan::new(predicted);
        plan.launch = Some(Launch::Command {
            command: self.command.clone(),
            written: self.written.clone(),
            strip_empty_ends: self.strip_empty_ends,
        });
        let run =
            Run::new(self.command.clone(), move |ran, _| self.result(&ran.output, &ran.watch));
        plan.add([runs(&text)], run);
        plan
    }

    fn result(&self, output: &Output, watch: &Stopwatch) -> Result<Outcome> {
        if let Some(failure) = output.start_failure {
            return Err(self.not_started(failure, output));
        }
        let text = |bytes| {
            let text = utf8::decode(bytes);
            let ends: &[char] = if self.strip_empty_ends { &['\r', '\n'] } else { &[] };
            Value::from(text.trim_end_matches(ends))
        };
        let (start, end) = watch.moments();
        let outcome = Outcome::new(map! {
            "cmd" => self.written.clone(),
            "rc" => output.status,
            "stdout" => text(&output.stdout),
            "stderr" => text(&output.stderr),
            "start" => start,
            "end" => end,
            "delta" => delta_text(watch.elapsed()),
        })
        .changed(true);
        if output.succeeded() {
            return Ok(outcome.with("msg", ""));
        }
        Err(Failure::new("The command exited with a non-zero return code.").with_outcome(outcome))
    }

    /// `rc` is the system's error number here, and `msg` says no more, so the cause goes beside it.
    fn not_started(&self, failure: StartFailure, output: &Output) -> Failure {
        const NOT_FOUND: i32 = 2;
        const PERMISSION_DENIED: i32 = 13;
        let (message, values) = match failure {
            StartFailure::Directory => {
                let mut values = not_run(&self.written).values;
                values.take("rc");
                (NO_DIRECTORY, values)
            }
            StartFailure::Program => {
                let rc = if output.status == 126 { PERMISSION_DENIED } else { NOT_FOUND };
                let cmd = self.command.to_string();
                let values = map! { "cmd" => cmd, "rc" => rc, "stdout" => "", "stderr" => "" };
                ("Error executing command.", values)
            }
        };
        Failure::new(format!("{message} {}", output.complaint()))
            .with_outcome(Outcome::new(values).with("msg", message))
    }
}

/// The effect of any command: nobody knows.
pub fn runs(command_line: &str) -> Effect {
    let mut lines = command_line.trim().lines();
    let first = lines.next().unwrap_or_default();
    Effect::unknown(format!("runs `{first}{}`", if lines.next().is_some() { " ..." } else { "" }))
}

/// The result of `raw` and `script`, whose output is left as it is.
pub fn untrimmed_result(output: &Output) -> Result<Outcome> {
    let outcome = Outcome::new(map! {
        "rc" => output.status,
        "stdout" => &*output.stdout_text(),
        "stderr" => &*output.stderr_text(),
    })
    .changed(true);
    if output.succeeded() {
        return Ok(outcome);
    }
    Err(Failure::new("non-zero return code").with_outcome(outcome))
}

//! Talking to `serve.py`.

use std::sync::Arc;

use converge_host::{Answer, Command, HostError, Output, Reader};
use converge_lang::{Diagnostic, json};

use super::{Interpreter, PythonModule, result};
use converge_contract::{Failure, Outcome, Result, Task};
use converge_lang::{Map, map};

/// Variables that Python reads only as it starts, by how their names begin.
const READ_AT_START: [&str; 4] = ["PYTHON", "LD_", "LANG", "LC_"];

/// A restart, then the code, then the answer; one more for a restart in between.
const MOST_ATTEMPTS: usize = 4;

/// One module with its arguments.
pub(super) struct Call {
    module: Arc<PythonModule>,
    arguments: Map,
    task: Task,
    interpreter: Interpreter,
}

impl Call {
    pub fn new(module: Arc<PythonModule>, arguments: Map, task: &Task) -> Result<Self> {
        Ok(Self { module, arguments, task: task.clone(), interpreter: Interpreter::of(task)? })
    }

    pub async fn run(&self, host: &Reader, checks: bool) -> Result<Outcome> {
        let mut request = self.module.request(&self.arguments, &self.task, checks)?;
        // Not for a job, whose output is kept on the host.
        request.set("tells_secrets", true);
        self.conclude(&self.ask(host, request, false).await?)
    }

    /// A command that runs the module by itself, for a job.
    pub async fn as_command(&self, host: &Reader) -> Result<Command> {
        let request = self.module.request(&self.arguments, &self.task, false)?;
        let copied = self.ask(host, request.clone(), true).await?;
        Ok(Command::new(copied.stdout_text().lines()).stdin(line(request)))
    }

    pub fn conclude(&self, output: &Output) -> Result<Outcome> {
        result::read(output, &self.task)
    }

    async fn ask(&self, host: &Reader, mut request: Map, copies: bool) -> Result<Output> {
        request.extend(map! { "copies" => copies, "bundles" => Map::new() });
        let launch = self.launch(host);
        for _ in 0..MOST_ATTEMPTS {
            let mut sections = match host.converse(&launch, &line(request.clone())).await? {
                Answer::Sections(sections) => sections.into_iter(),
                Answer::NotStarted(refusal) => return Err(self.not_started(&refusal)),
            };
            let verdict = sections.next().unwrap_or_default();
            if let Some(output) = sections.next() {
                return Ok(output);
            }
            let missing = verdict.stdout_text();
            let bundles =
                self.module.bundles.iter().filter(|bundle| missing.contains(&bundle.name));
            tracing::debug!("{}: Python says `{missing}`", self.task.host_name);
            request.set(
                "bundles",
                bundles.map(|bundle| (&bundle.name, &bundle.packed)).collect::<Map>(),
            );
        }
        Err(HostError::garbled("a Python module").into())
    }

    fn launch(&self, host: &Reader) -> Command {
        let command = self.interpreter.launch(include_str!("serve.py"));
        let is_early = |(name, _): &&(String, String)| {
            READ_AT_START.iter().any(|start| name.starts_with(start))
        };
        host.environment()
            .iter()
            .filter(is_early)
            .fold(command, |command, (name, value)| command.env(name, value))
    }

    fn not_started(&self, refusal: &Output) -> Failure {
        let host = self.task.delegate.as_ref().unwrap_or(&self.task.host_name);
        let needs = format!("`{}` needs Python 3 on {host}", self.module.name);
        let error = match &self.interpreter.named {
            _ if !Interpreter::is_missing(refusal) => Diagnostic::invalid(format!(
                "{needs}, which did not start: {}",
                refusal.complaint()
            )),
            Some(named) => Diagnostic::invalid(format!("{needs}, and `{named}` is none"))
                .hint("correct `ansible_python_interpreter`, or leave it out"),
            None => Diagnostic::invalid(format!("{needs}, which has none")),
        };
        error.hint(result::installing("python3", &self.task)).into()
    }
}

fn line(request: Map) -> String {
    json::dump(&request.into(), &json::Style::default())
}

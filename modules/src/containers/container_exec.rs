use converge_host::Writer;
use converge_lang::{shell, utf8};

use super::engine::{ApiConnection, Docker, Json, Object, Request};
use crate::prelude::*;

/// Runs a command in a Docker container that is running.
#[derive(Params)]
#[module(name = "community.docker.docker_container_exec", group = "community.docker.docker")]
#[module(returns("exec_id", "rc", "stderr", "stdout"))]
#[module(no_check_mode, boundless)]
#[params(exclusive("argv", "command"), one_of("argv", "command"))]
#[module(domain = &domains::CONTAINERS)]
pub struct ContainerExec {
    /// The container's name, or its long or short id.
    container: String,
    /// The command as a list of words.
    argv: Vec<String>,
    /// The command as one line. Quotes hold a word together, and no shell reads it.
    command: Option<String>,
    /// The folder to run in.
    chdir: Option<String>,
    /// The account to run as.
    user: Option<String>,
    /// More environment variables. Their values must be text.
    env: Map,
    /// Start the command and go on. The result then has only `exec_id`.
    detach: bool,
    /// The command's standard input.
    stdin: Option<String>,
    /// End `stdin` with a line break.
    #[param(default = "true")]
    stdin_add_newline: bool,
    /// Drop the line breaks at the end of `stdout` and `stderr`.
    #[param(default = "true")]
    strip_empty_ends: bool,
    /// The command never gets a terminal. It gets none from Ansible either.
    #[param(ignored)]
    _tty: bool,
    #[param(flatten)]
    connection: ApiConnection,
}

impl Module for ContainerExec {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (mut plan, docker) = (Plan::new(Outcome::default()), self.connection.open(task).await?);
        let settings = match self.settings() {
            Ok(settings) => settings,
            // Check mode skips the task, whatever it says.
            Err(failure) => return Ok(plan.with(Step::Fail(failure))),
        };
        let effect = format!("runs a command in the container {}", self.container);
        let run = Step::opaque(|host, _| async move {
            let id = self.create(&docker, &host, settings).await?;
            self.start(&docker, &host, id).await
        });
        plan.add([Effect::unknown(effect)], run);
        Ok(plan)
    }
}

impl ContainerExec {
    fn words(&self) -> Result<Vec<String>> {
        let unreadable = |problem| Failure::new(format!("cannot read `command`: {problem}"));
        let words = match &self.command {
            Some(line) => shell::split(line).map_err(unreadable)?,
            None => self.argv.clone(),
        };
        if words.is_empty() { Err(Failure::new("no command given")) } else { Ok(words) }
    }

    fn settings(&self) -> Result<Map> {
        if self.detach && self.stdin.is_some() {
            return Err(Failure::new("If detach=true, stdin cannot be provided."));
        }
        let assignment = |(name, value): (&Value, &Value)| match value.as_str() {
            Some(text) => Ok(format!("{name}={text}")),
            None => Err(Failure::new(format!(
                "the variable {name} is {}, and must be text; put its value in quotes",
                value.describe()
            ))),
        };
        Ok(map! {
            "Cmd" => self.words()?,
            "Env" => self.env.iter().map(assignment).collect::<Result<Vec<_>>>()?,
            "User" => self.user.clone().unwrap_or_default(),
            "WorkingDir" => self.chdir.clone().unwrap_or_default(),
            "AttachStdin" => self.stdin.is_some(),
            "AttachStdout" => !self.detach,
            "AttachStderr" => !self.detach,
        })
    }

    fn action(&self) -> String {
        format!("run the command in {}", self.container)
    }

    /// Looks the container up first, since the engine would take a name for the start of another's id.
    async fn create(&self, docker: &Docker, host: &Writer, settings: Map) -> Result<String> {
        let missing = || Failure::new(format!("Could not find container \"{}\"", self.container));
        let found = docker.find(host, Object::Container(self.container.clone())).await?;
        let path = format!("/containers/{}/exec", found.ok_or_else(missing)?.text("Id"));
        let made = docker.call(host, Request::post(path).body(settings), &self.action()).await?;
        Ok(made.text("Id").into())
    }

    async fn start(&self, docker: &Docker, host: &Writer, id: String) -> Result<Outcome> {
        let start = Request::post(format!("/exec/{id}/start"));
        let start = start.body(map! { "Detach" => self.detach, "Tty" => false });
        if self.detach {
            docker.call(host, start, &self.action()).await?;
            return Ok(Outcome::default().changed(true).with("exec_id", id));
        }
        let end = if self.stdin_add_newline { "\n" } else { "" };
        let input = self.stdin.as_ref().map(|text| format!("{text}{end}")).unwrap_or_default();
        let streams = docker.attach(host, &start, &input, &self.action()).await?;
        let ended = docker.find(host, Object::Exec(id)).await?;
        let ended = ended.filter(|exec| !exec.at("Running").is_truthy());
        self.result(&streams, ended.and_then(|exec| exec.at("ExitCode").as_int()))
    }

    fn result(&self, [stdout, stderr]: &[Vec<u8>; 2], status: Option<i128>) -> Result<Outcome> {
        let ends: &[char] = if self.strip_empty_ends { &['\r', '\n'] } else { &[] };
        let text = |bytes| Value::from(utf8::decode(bytes).trim_end_matches(ends));
        let values = map! { "rc" => status, "stdout" => text(stdout), "stderr" => text(stderr) };
        let outcome = Outcome::new(values).changed(true);
        match status {
            Some(0) => Ok(outcome),
            Some(_) => Err(Failure::new("non-zero return code").with_outcome(outcome)),
            None => {
                Err(Failure::new("Docker does not say how the command ended").with_outcome(outcome))
            }
        }
    }
}

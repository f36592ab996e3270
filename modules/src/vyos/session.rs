//! One script for a router's `vbash`, and what it reports.

use converge_host::read::Probe;
use converge_host::{Command, Output, Reader, Writer};
use converge_lang::shell;

use crate::prelude::*;

/// Sourcing the template opens a session, also for a script that only reads. One of another group
/// than `vyattacfg` makes all later ones fail until a reboot. root may take any group.
const START: &str = r#"[ -x /bin/vbash ] && [ -r /opt/vyatta/etc/functions/script-template ] ||
    { echo 'this host is not VyOS: it lacks vbash or its script template' >&2; exit 1; }
case "$1:$(id -u): $(id -Gn) " in
    *' vyattacfg '* | :0:*) exec sg vyattacfg -c '/bin/vbash -s; exit' ;;
    *) echo "$(id -un) is not in the group vyattacfg: log in as one of the router's own users" >&2; exit 1 ;;
esac"#;

/// Calls of the functions in `session.sh`. They travel as input, so no argument holds a secret.
#[derive(Clone, Default)]
pub struct Script {
    calls: Vec<String>,
    configures: bool,
}

impl Script {
    pub fn configuring() -> Self {
        let mut script = Self { configures: true, ..Self::default() };
        script.call("configure", [""; 0]);
        script
    }

    pub fn call<S: AsRef<str>>(&mut self, function: &str, arguments: impl IntoIterator<Item = S>) {
        self.calls.push(format!("_cv_{function} {}\n", shell::join(arguments)));
    }

    /// For a script that leaves the active and the saved configuration as they are.
    pub async fn ask(&self, host: &Reader) -> Result<Report> {
        Report::read(&host.read(Probe(self.command(host).await?.in_its_turn())).await?)
    }

    pub async fn run(&self, host: &Writer) -> Result<Report> {
        Report::read(&host.run(self.command(host).await?).await?)
    }

    pub async fn command(&self, host: &Reader) -> Result<Command> {
        if self.configures && host.login().await?.is_escalated {
            return Err(Failure::new(
                "VyOS must not be configured through `become`, after which it refuses changes until a reboot: set `become: false`",
            ));
        }
        // As one compound command, the calls run only if all of them have arrived.
        let calls = self.calls.concat();
        let script =
            format!("{}{{\n{calls}_cv_say end ''\n}} </dev/null\n", include_str!("session.sh"));
        Ok(Command::script(START).flag("configures", self.configures).stdin_text(&script))
    }
}

/// The records of a script, each a kind and a text.
pub struct Report(Vec<(String, String)>);

impl Report {
    pub fn read(output: &Output) -> Result<Self> {
        let text = output.stdout_text();
        // A banner may come first.
        let fields: Vec<_> = text.split('\0').skip(1).collect();
        let records =
            fields.chunks_exact(2).map(|pair| (pair[0].to_owned(), pair[1].trim().to_owned()));
        let report = Self(records.collect());
        match report.0.last().map(|(kind, _)| kind.as_str()) {
            Some("end" | "failed" | "uncommitted") => Ok(report),
            Some(_) => Err(Failure::new(format!(
                "the script on the router broke off: {}",
                output.stderr_text().trim()
            ))),
            None => Err(Failure::new(output.complaint())),
        }
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |record| record.0 == kind).map(|record| record.1.as_str())
    }

    pub fn get<'a>(&'a self, kind: &'a str) -> Option<&'a str> {
        self.all(kind).next()
    }
}

/// Operational commands, with what to answer when they ask.
#[derive(Clone)]
pub struct Operations {
    script: Script,
    commands: Vec<String>,
    seconds: String,
}

impl Operations {
    pub fn new(task: &Task) -> Result<Self> {
        let written = task.templar.variable("ansible_command_timeout")?.unwrap_or(30.into());
        let seconds = written.to_whole_number().filter(|seconds| (1..1_000_000).contains(seconds));
        let wrong = || Failure::new("`ansible_command_timeout` must be a number of seconds");
        let seconds = seconds.ok_or_else(wrong)?.to_string();
        Ok(Self { script: Script::default(), commands: Vec::new(), seconds })
    }

    /// `line` is shell text, as at the router's prompt. `dialogue` has prompts and answers in turn.
    pub fn add(&mut self, line: &str, dialogue: &[String]) {
        let start = [self.seconds.clone(), line.trim().to_owned()];
        self.script.call("operate", start.iter().chain(dialogue));
        self.commands.push(line.to_owned());
    }

    pub async fn ask(&self, host: &Reader) -> Result<Vec<String>> {
        self.outputs(&self.script.ask(host).await?)
    }

    pub async fn run(&self, host: &Writer) -> Result<Vec<String>> {
        self.outputs(&self.script.run(host).await?)
    }

    fn outputs(&self, report: &Report) -> Result<Vec<String>> {
        let outputs: Vec<_> = report.all("output").map(str::to_owned).collect();
        match (report.get("failed"), self.commands.iter().take(outputs.len()).next_back()) {
            (Some(why), Some(command)) => Err(Failure::new(format!("`{command}` failed: {why}"))),
            (None, _) if outputs.len() == self.commands.len() => Ok(outputs),
            _ => Err(Failure::new("the router's answer is garbled")),
        }
    }
}

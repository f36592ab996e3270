//! Asks new hosts again and again, until each has finished its first boot or never will.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use converge_contract::Prompt;
use converge_lang::{Diagnostic, Node, Value, map};
use converge_project::playbook::{Playbook, Project};
use converge_project::{HostName, Inventory};
use converge_report::Console;
use converge_run::{Event, Observer, Options, Runner, TaskResult};
use parking_lot::Mutex;

const PAUSE: Duration = Duration::from_secs(1);
const QUESTION_SECONDS: u32 = 60;
/// Not `--wait`, which a reboot or a restart of sshd would cut off.
const QUESTION: &str = "if command -v cloud-init >/dev/null; then cloud-init status --long; else echo status: absent; fi";
/// In the words of our own client and of `ssh`.
const KEY_REFUSALS: [&str; 2] = ["the host key of", "Host key verification failed"];

#[derive(Clone, PartialEq)]
pub enum State {
    Ready,
    /// With what is still in the way.
    Waiting(String),
    KeyRefused(String),
    BootFailed(String),
}

pub type States = BTreeMap<HostName, State>;

pub struct Probe<'a> {
    pub project: Arc<Project>,
    pub inventory: Inventory,
    /// The playbook's, whose `group_vars` may say how to log in.
    pub folder: PathBuf,
    pub options: Options,
    pub console: &'a Console,
}

#[derive(Default)]
struct Answers(Mutex<States>);

impl Observer for Answers {
    fn notify(&self, event: Event<'_>) {
        if let Event::HostFinished { host, result, .. } = event {
            self.0.lock().insert(host.clone(), judge(result));
        }
    }

    fn is_attended(&self) -> bool {
        false
    }

    fn ask(&self, _: &Prompt) -> Option<String> {
        None
    }
}

fn judge(result: &TaskResult) -> State {
    let text =
        |name| result.values.get(name).map(Value::to_string).unwrap_or_default().trim().to_owned();
    let (printed, message) = (text("stdout"), text("msg"));
    match printed.lines().find_map(|line| line.strip_prefix("status:")).map(str::trim) {
        Some("done" | "degraded done" | "disabled" | "absent") => State::Ready,
        Some(status) if status.starts_with("error") => {
            State::BootFailed(printed.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        Some(status) => State::Waiting(format!("cloud-init's status is `{status}`")),
        None if result.diagnostic.is_some() => State::BootFailed(message),
        None if KEY_REFUSALS.iter().any(|words| message.contains(words)) => {
            State::KeyRefused(message)
        }
        // A refused login too, since it is cloud-init that adds the accounts and keys.
        None => State::Waiting(format!("{message} {}", text("stderr")).trim().to_owned()),
    }
}

impl Probe<'_> {
    pub async fn wait(
        &self,
        hosts: &[HostName],
        limit: Duration,
    ) -> Result<States, Vec<Diagnostic>> {
        let mut states: States =
            hosts.iter().map(|host| (host.clone(), State::Waiting(String::new()))).collect();
        let started = Instant::now();
        loop {
            let answers = self.ask(waiting(&states)).await?;
            for (host, state) in answers {
                if states.insert(host.clone(), state.clone()).as_ref() != Some(&state) {
                    self.tell(&host, &state, started);
                }
            }
            if waiting(&states).is_empty() || started.elapsed() >= limit {
                return Ok(states);
            }
            tokio::time::sleep(PAUSE).await;
        }
    }

    fn tell(&self, host: &str, state: &State, started: Instant) {
        match state {
            State::Ready => self
                .console
                .remark(&format!("{host} is ready after {} s.", started.elapsed().as_secs())),
            State::Waiting(reason) => self.console.remark(&format!("Waiting for {host}: {reason}")),
            State::KeyRefused(_) | State::BootFailed(_) => {}
        }
    }

    /// Each round has a runner, and so connections, of its own.
    async fn ask(&self, hosts: Vec<HostName>) -> Result<States, Vec<Diagnostic>> {
        let task = map! { "ansible.builtin.raw" => QUESTION, "timeout" => QUESTION_SECONDS };
        let play =
            map! { "hosts" => "all", "gather_facts" => false, "tasks" => vec![Value::from(task)] };
        let play = Arc::new(self.project.load_play(&Node::data(play), &self.folder)?);
        let (answers, mut options) = (Arc::new(Answers::default()), self.options.clone());
        (options.limits, options.target) = (vec![hosts.join(",")], None);
        let runner =
            Runner::new(self.project.clone(), self.inventory.clone(), options, answers.clone())?;
        runner.run(&[Playbook { name: String::new(), plays: vec![play] }]).await?;
        Ok(std::mem::take(&mut *answers.0.lock()))
    }
}

fn waiting(states: &States) -> Vec<HostName> {
    let waiting = states.iter().filter(|(_, state)| matches!(state, State::Waiting(_)));
    waiting.map(|(host, _)| host.clone()).collect()
}

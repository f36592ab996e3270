use converge_host::read::{Attempt, StatOf};
use converge_host::{Command, Endpoint, HostError, Writer};

use crate::files::{as_operand, paths};
use crate::prelude::*;

/// The statuses of a command that the shutdown has ended itself, with SIGHUP, SIGKILL or SIGTERM.
const ENDED: [i32; 3] = [129, 137, 143];

/// Powers the host off. The task ends as soon as the host has taken the order.
#[derive(Params)]
#[module(name = "community.general.shutdown", returns("shutdown", "shutdown_command"))]
#[module(boundless)]
#[module(domain = &domains::NETWORK)]
pub struct Shutdown {
    /// What logged-in users are told.
    #[param(default = "Shut down initiated by Ansible")]
    msg: String,
    /// Seconds until the shutdown, rounded down to whole minutes.
    #[param(default = "0")]
    delay: i32,
    /// The folders in which `shutdown` is looked for. Without it `systemctl` or `poweroff` is run, and a `delay` of a minute or more is refused.
    #[param(default = "/sbin,/usr/sbin,/usr/local/sbin")]
    search_paths: Vec<HostPath>,
}

impl Module for Shutdown {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if matches!(task.host.endpoint(), Endpoint::Local(_)) {
            return Err(failure(
                "shutdown with the local connection would power off the controller",
            ));
        }
        let (command, shown) = self.order(&self.program(task).await?)?;
        let values = map! { "shutdown" => true, "shutdown_command" => shown };
        let mut plan = Plan::new(Outcome::new(values).changed(true));
        let give = |host, outcome| async move { give(&host, command).await.map(|()| outcome) };
        plan.add([Effect::unknown("shuts down")], Step::opaque(give));
        Ok(plan)
    }
}

impl Shutdown {
    async fn program(&self, task: &Task) -> Result<String> {
        let places = |name| self.search_paths.iter().map(move |folder| paths::join(folder, name));
        let systemctl = ["/bin/systemctl", "/usr/bin/systemctl"].map(String::from);
        let all: Vec<_> = places("shutdown").chain(systemctl).chain(places("poweroff")).collect();
        let looks = Vec::from_iter(all.iter().map(|path| Attempt(StatOf::target(path))));
        let stats = task.host.read(looks).await?;
        let found = all.into_iter().zip(stats).find(|(_, stat)| matches!(stat, Ok(Some(_))));
        let lack = || {
            failure("found neither `shutdown` nor `poweroff` in `search_paths`, nor `systemctl`")
        };
        Ok(as_operand(&found.ok_or_else(lack)?.0))
    }

    /// The command, and how the result spells it.
    fn order(&self, program: &str) -> Result<(Command, String)> {
        let (command, minutes) = (Command::new([program]), self.delay.max(0) / 60);
        if paths::name(program) == "shutdown" {
            // `--` would not do: molly-guard keeps what follows it.
            let message =
                format!("{}{}", if self.msg.starts_with('-') { " " } else { "" }, self.msg);
            let shown = format!("{program} -h {minutes} \"{message}\"");
            return Ok((command.args(["-h", &minutes.to_string(), &message]), shown));
        }
        if minutes > 0 {
            return Err(failure(&format!(
                "there is no `shutdown` in `search_paths`, and {program} would power off at once: leave out `delay`"
            )));
        }
        let command = command.flag("poweroff", paths::name(program) == "systemctl");
        let shown = command.to_string();
        Ok((command, shown))
    }
}

async fn give(host: &Writer, command: Command) -> Result<()> {
    match host.run(command).await {
        Ok(output) if output.succeeded() || ENDED.contains(&output.status) => Ok(()),
        Ok(output) => {
            Err(failure(&format!("Shutdown command failed. Error was {}", output.complaint())))
        }
        // A host that goes down may never answer.
        Err(HostError::Lost(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn failure(message: &str) -> Failure {
    Failure::new(message).with("shutdown", false)
}

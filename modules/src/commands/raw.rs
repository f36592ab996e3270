use converge_host::{Command, Endpoint};

use super::execution::{runs, untrimmed_result};
use super::shell::configured_shell;
use crate::prelude::*;

/// Runs a command line as `ssh HOST COMMAND` would, and leaves its output untrimmed.
#[derive(Params)]
#[module(
    name = "ansible.builtin.raw",
    command_line = "free_form",
    no_check_mode,
    returns("rc", "stdout", "stderr")
)]
#[module(one_command)]
#[module(repeatable)]
pub struct Raw {
    /// The command line.
    free_form: String,
    /// The shell to run it with.
    executable: Option<String>,
}

impl Module for Raw {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if !task.host.environment().is_empty() {
            task.warn("`raw` does not pass on the `environment` keyword");
        }
        let chosen = self.executable.filter(|path| !path.is_empty()).or(configured_shell(task)?);
        let (mut plan, effect) = (Plan::new(Outcome::default()), runs(&self.free_form));
        // A dry run does not log in for it.
        let run = Step::deferred(|host, outcome| async move {
            let login = host.login().await?;
            // sshd starts the account's own shell; sudo and the local connection start `sh`.
            let is_ssh_login = matches!(host.endpoint(), Endpoint::Ssh(_)) && !login.is_escalated;
            let own = login.env.get("SHELL").filter(|_| is_ssh_login);
            let shell = chosen.as_ref().or(own).map_or("/bin/sh", String::as_str);
            let command = Command::new([shell, "-c", &self.free_form]).without_task_environment();
            Ok(Plan::new(outcome).with(Run::new(command, |output, _| untrimmed_result(output))))
        });
        plan.add([effect], run);
        Ok(plan)
    }
}

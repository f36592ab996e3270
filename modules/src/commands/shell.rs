use converge_host::Command;
use converge_lang::shell;

use super::execution::Options;
use crate::prelude::*;

/// Runs a command line or a script through a shell.
#[derive(Params)]
#[module(
    name = "ansible.builtin.shell",
    command_line = "cmd",
    returns("cmd", "rc", "stdout", "stderr", "start", "end", "delta", "msg")
)]
#[module(one_command)]
#[params(exclusive("cmd", "argv"), one_of("cmd", "argv"))]
#[module(repeatable)]
pub struct Shell {
    /// What the shell is to run.
    cmd: Option<String>,
    /// A list of words instead, each of which is quoted for the shell.
    argv: Vec<String>,
    /// The shell to use instead of `ansible_shell_executable`, or of `/bin/sh`.
    executable: Option<HostPath>,
    #[param(flatten)]
    options: Options,
}

impl Module for Shell {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (source, written) = match self.cmd {
            Some(source) => (source.clone(), source.into()),
            None => (shell::join(&self.argv), self.argv.into()),
        };
        if source.is_empty() {
            return Err(Failure::at("no command given", &task.span).with("rc", 257));
        }
        let shell = match self.executable.filter(|path| !path.is_empty()) {
            Some(path) => path.0,
            None => configured_shell(task)?.unwrap_or_else(|| "/bin/sh".to_owned()),
        };
        self.options.plan(Command::new([shell, "-c".into(), source]), written, task).await
    }
}

pub(super) fn configured_shell(task: &Task) -> Result<Option<String>> {
    Ok(task.templar.variable("ansible_shell_executable")?.map(|shell| shell.to_string()))
}

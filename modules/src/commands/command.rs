use converge_host::Command;
use converge_lang::shell;

use super::execution::Options;
use crate::prelude::*;

/// Runs a program, without a shell: `|`, `>` and `*` are ordinary characters.
#[derive(Params)]
#[module(
    name = "ansible.builtin.command",
    command_line = "cmd",
    returns("cmd", "rc", "stdout", "stderr", "start", "end", "delta", "msg")
)]
#[module(one_command)]
#[params(exclusive("cmd", "argv"), one_of("cmd", "argv"))]
#[module(repeatable)]
pub struct RunCommand {
    /// The command line. Quotes and backslashes hold a word together.
    cmd: Option<String>,
    /// The command as a list of words.
    argv: Vec<String>,
    /// Replace `$NAME` and a leading `~` in each word, where the host knows the name.
    #[param(default = "true")]
    expand_argument_vars: bool,
    /// Gives a warning and has no effect: only `shell` starts a shell that could be chosen.
    executable: Option<String>,
    #[param(flatten)]
    options: Options,
}

impl Module for RunCommand {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let unsplittable = |error| Failure::at(format!("in the command, {error}"), &task.span);
        let written = match &self.cmd {
            Some(line) => shell::split(line).map_err(unsplittable)?,
            None => self.argv,
        };
        if written.is_empty() {
            return Err(Failure::at("no command given", &task.span).with("rc", 257));
        }
        let mut words = written.clone();
        for word in words.iter_mut().filter(|_| self.expand_argument_vars) {
            *word = HostPath::expand(&task.host, word).await?.0;
        }
        let plan = self.options.plan(Command::new(words), written.into(), task).await?;
        if self.executable.is_some_and(|path| !path.is_empty()) {
            task.warn("`executable` is no longer supported by `command`; use `shell`");
        }
        Ok(plan)
    }
}

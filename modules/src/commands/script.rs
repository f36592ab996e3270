use converge_host::Command;
use converge_lang::arguments::{self, unquote};

use super::execution::{runs, untrimmed_result};
use super::guards::{Guards, Verdict, in_directory};
use crate::prelude::*;

/// Saves its input as `$1` and has `sh` run `$2 FILE $3`.
const SAVE_AND_RUN: &str = r#"_cv_folder=$(_cv_scratch -x) || exit
trap 'rm -rf "$_cv_folder"' EXIT
cat >"$_cv_folder/$1" && chmod 700 "$_cv_folder/$1" || exit
/bin/sh -c "$2 \"\$0\" $3" "$_cv_folder/$1" </dev/null"#;

/// Sends a script from the controller to the host, runs it and removes it.
#[derive(Params)]
#[module(name = "ansible.builtin.script", command_line = "cmd", returns("rc", "stdout", "stderr"))]
#[module(one_command)]
pub struct Script {
    /// The script's name, looked for in `files/`, then its arguments as a shell reads them.
    cmd: String,
    /// The folder to run in, as an absolute path.
    chdir: Option<String>,
    /// Do not run if this exists.
    creates: Option<HostPath>,
    /// Run only if this exists.
    removes: Option<HostPath>,
    /// The interpreter to run it with.
    executable: Option<String>,
}

impl Module for Script {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let guards = Guards::new(self.creates.as_ref(), self.removes.as_ref());
        let verdict = match guards {
            Some(guards) => guards.check(&task.host, None).await?,
            None => Verdict::Run,
        };
        let skip = |reason: String| Ok(Outcome::default().with("msg", reason).skipped().into());
        match verdict {
            Verdict::Created(path) => {
                return skip(format!("{path} exists, matching creates option"));
            }
            Verdict::Removed(path) => {
                return skip(format!("{path} does not exist, matching removes option"));
            }
            Verdict::Run | Verdict::NoDirectory => {}
        }
        let command = self.command(task)?;
        let mut plan = Plan::new(match guards {
            Some(_) => Outcome::default().changed(true),
            None => Outcome::default()
                .with("msg", "Check mode is not supported for this task.")
                .skipped(),
        });
        plan.add([runs(&self.cmd)], Run::new(command, |output, _| untrimmed_result(output)));
        Ok(plan)
    }
}

impl Script {
    fn command(&self, task: &Task) -> Result<Command> {
        if let Some(path) = self.chdir.as_ref().filter(|p| !p.is_empty() && !p.starts_with('/')) {
            return Err(Failure::at(format!("chdir {path} must be an absolute path"), &task.span));
        }
        let words = arguments::split(self.cmd.trim()).map_err(|error| error.at(&task.span))?;
        let mut words = words.iter().map(|word| word.trim());
        let name = unquote(words.next().unwrap_or_default());
        let path = task.controller.find("files", name).map_err(|error| error.at(&task.span))?;
        let command = Command::script(SAVE_AND_RUN)
            .arg(path.file_name().unwrap_or_default().to_string_lossy())
            .arg(self.executable.as_deref().unwrap_or_default())
            .arg(words.collect::<Vec<_>>().join(" "))
            .stdin(&*task.controller.read(&path)?);
        Ok(in_directory(command, self.chdir.as_deref()))
    }
}

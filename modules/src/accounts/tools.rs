//! The programs that change accounts.

use converge_host::read::Program;
use converge_host::{Command, Output, Reader};

use crate::files::{FileContent, ManagedFile};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tools {
    /// `useradd` and its kin.
    Shadow,
    /// `luseradd` and its kin, which touch only the local files.
    Libuser,
    /// `adduser` and its kin, which cannot change an account.
    BusyBox,
}

impl Tools {
    pub async fn find(host: &Reader, local: bool) -> Result<Self> {
        if local {
            return Ok(Self::Libuser);
        }
        let programs = (Program("useradd".into()), Program("busybox".into()));
        Ok(match host.read(programs).await? {
            (None, Some(_)) => Self::BusyBox,
            _ => Self::Shadow,
        })
    }

    /// One of shadow's programs, or libuser's of the same name.
    pub fn command(self, program: &str) -> Command {
        let prefix = if self == Self::Libuser { "l" } else { "" };
        sbin(&format!("{prefix}{program}"))
    }
}

/// A program that may be in a folder that `PATH` leaves out.
pub fn sbin(program: &str) -> Command {
    Command::script(r#"PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin; exec "$@""#).arg(program)
}

/// A setting of `login.defs` for one command, as the value of `-K`.
pub fn setting(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("{name}={value}"))
}

/// Runs a command for the account `name`, and keeps in the outcome whatever it says.
pub fn run(name: &str, command: Command) -> Step {
    let name = name.to_owned();
    Step::from(Run::new(command, move |output, mut outcome| {
        require(&name, output)?;
        for (key, text) in [("stdout", output.stdout_text()), ("stderr", output.stderr_text())] {
            if !text.is_empty() {
                outcome.values.set(key, &*text);
            }
        }
        Ok(outcome)
    }))
}

pub fn require(name: &str, output: &Output) -> Result<()> {
    if output.succeeded() {
        return Ok(());
    }
    Err(Failure::new(output.stderr_text()).with("name", name).with("rc", output.status))
}

/// Sets fields, by their number from 0, in an account's line of a file such as `/etc/passwd`.
pub fn edit_record(
    task: &Task,
    path: &'static str,
    name: &str,
    changes: impl IntoIterator<Item = (usize, Option<String>)>,
) -> Result<Option<Step>> {
    let changes: Vec<_> = changes.into_iter().filter_map(|(n, value)| Some((n, value?))).collect();
    if changes.is_empty() {
        return Ok(None);
    }
    if changes.iter().any(|(_, value)| value.contains([':', '\n'])) {
        return Err(Failure::new(format!("a field of {path} cannot hold a colon or a line break")));
    }
    let (task, name) = (task.clone(), name.to_owned());
    Ok(Some(Step::edit(move || plan_record(task.clone(), path, name.clone(), changes.clone()))))
}

async fn plan_record(
    task: Task,
    path: &str,
    name: String,
    changes: Vec<(usize, String)>,
) -> Result<Plan> {
    let found = task.host.read(ManagedFile::new(path).read()).await?;
    let text = with_fields(&found.text().unwrap_or_default(), &name, &changes)
        .ok_or_else(|| Failure::new(format!("{path} has no complete line for `{name}`")))?;
    let mut plan = Plan::new(Outcome::default());
    found.write(&task, &mut plan, FileContent::text(&text)).await?;
    Ok(plan)
}

fn with_fields(text: &str, name: &str, changes: &[(usize, impl AsRef<str>)]) -> Option<String> {
    let mut lines: Vec<Vec<_>> = text.split('\n').map(|line| line.split(':').collect()).collect();
    let fields = lines.iter_mut().find(|fields| fields.first() == Some(&name))?;
    for (number, value) in changes {
        *fields.get_mut(*number)? = value.as_ref();
    }
    Some(lines.iter().map(|fields| fields.join(":")).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_only_the_named_line() {
        let text = "webs:x:1:\nweb:x:2:a\n";
        assert_eq!(with_fields(text, "web", &[(2, "7")]).unwrap(), "webs:x:1:\nweb:x:7:a\n");
        assert_eq!(with_fields(text, "we", &[(2, "7")]), None);
        assert_eq!(with_fields(text, "web", &[(4, "7")]), None);
    }
}

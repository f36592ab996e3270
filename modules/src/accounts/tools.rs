//! The programs that change accounts.

use converge_host::read::Program;
use converge_host::{Command, Writer};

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
    pub async fn find(host: &Writer, local: bool) -> Result<Self> {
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
pub async fn run(host: &Writer, name: &str, command: Command, outcome: &mut Outcome) -> Result<()> {
    let output = host.run(command).await?;
    if !output.succeeded() {
        return Err(Failure::new(output.stderr_text())
            .with("name", name)
            .with("rc", output.status));
    }
    for (key, text) in [("stdout", output.stdout_text()), ("stderr", output.stderr_text())] {
        if !text.is_empty() {
            outcome.values.set(key, &*text);
        }
    }
    Ok(())
}

/// Sets fields, by their number from 0, in an account's line of a file such as `/etc/passwd`.
pub async fn edit_record(
    host: &Writer,
    task: &Task,
    path: &str,
    name: &str,
    changes: &[(usize, Option<String>)],
) -> Result<()> {
    let changes: Vec<_> =
        changes.iter().filter_map(|(n, value)| Some((*n, value.as_deref()?))).collect();
    if changes.is_empty() {
        return Ok(());
    }
    if changes.iter().any(|(_, value)| value.contains([':', '\n'])) {
        return Err(Failure::new(format!("a field of {path} cannot hold a colon or a line break")));
    }
    let found = host.read(ManagedFile::new(path).read()).await?;
    let text = with_fields(&found.text().unwrap_or_default(), name, &changes)
        .ok_or_else(|| Failure::new(format!("{path} has no complete line for `{name}`")))?;
    let mut plan = Plan::new(Outcome::default());
    found.write(task, &mut plan, FileContent::text(&text)).await?;
    plan.apply(host).await.map(drop)
}

fn with_fields(text: &str, name: &str, changes: &[(usize, &str)]) -> Option<String> {
    let mut lines: Vec<Vec<_>> = text.split('\n').map(|line| line.split(':').collect()).collect();
    let fields = lines.iter_mut().find(|fields| fields.first() == Some(&name))?;
    for (number, value) in changes {
        *fields.get_mut(*number)? = value;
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

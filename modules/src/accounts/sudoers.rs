use converge_host::Output;
use converge_host::read::{Probe, Program};

use super::{State, sbin};
use crate::files::{FileContent, Found, ManagedFile, paths, refuse_all_but_files};
use crate::prelude::*;

/// Keeps one rule of sudo in a file of its own.
#[derive(Params)]
#[module(name = "community.general.sudoers")]
#[params(exclusive("user", "group"))]
#[module(domain = &domains::FILES)]
#[module(prefetchable)]
pub struct Sudoers {
    /// The file's name. sudo passes over one that has a dot or ends in `~`.
    name: String,
    /// Whether the file should exist.
    #[param(default = "present")]
    state: State,
    /// The user whom the rule is for.
    user: Option<String>,
    /// The group that it is for.
    group: Option<String>,
    /// What they may run, or `ALL`.
    commands: Vec<String>,
    /// The hosts on which it holds.
    #[param(default = "ALL")]
    host: String,
    /// Whom they may run the commands as.
    runas: Option<String>,
    /// Ask for no password.
    #[param(default = "true")]
    nopassword: bool,
    /// Keep the commands from starting other programs.
    noexec: bool,
    /// Let them keep their environment.
    setenv: bool,
    /// Settings for this user or group, each on a `Defaults` line above the rule.
    defaults: Vec<String>,
    /// The file's folder.
    #[param(default = "/etc/sudoers.d")]
    sudoers_path: String,
    /// Whether `visudo` must accept the rule. With `detect`, it must if it is installed.
    #[param(default = "detect")]
    validation: Validation,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Validation {
    Absent,
    Detect,
    Required,
}

impl Module for Sudoers {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.name.is_empty() || self.name.contains('/') {
            return Err(Failure::new(format!("`name` must be a file's name, not {:?}", self.name)));
        }
        let text = (self.state == State::Present).then(|| self.text()).transpose()?;
        let path = paths::join(&self.sudoers_path, &self.name);
        let file = ManagedFile::new(&path).mode(0o440);
        let checked = text.as_deref().filter(|_| self.validation != Validation::Absent);
        let (found, verdict) = task.host.read((file.compare(), checked.map(visudo))).await?;
        refuse_all_but_files(&path, found.stat())?;
        let mut plan = Plan::new(Outcome::default());
        let Some(text) = text else {
            found.remove(&mut plan);
            return Ok(plan);
        };
        if let Some((program, output)) = verdict {
            self.judge(program.is_some(), &output)?;
        }
        self.warn_if_unread(task, &found);
        found.write(task, &mut plan, FileContent::text(&text)).await?;
        Ok(plan)
    }
}

impl Sudoers {
    fn text(&self) -> Result<String> {
        if self.commands.is_empty() {
            return Err(Failure::new(
                "state is present but all of the following are missing: commands",
            ));
        }
        let owner = self.owner()?;
        let runas = given(self.runas.as_deref()).map(|runas| format!("({runas})"));
        let tags =
            [(self.noexec, "NOEXEC:"), (self.nopassword, "NOPASSWD:"), (self.setenv, "SETENV:")];
        let tags: String = tags.iter().filter_map(|(is_set, tag)| is_set.then_some(*tag)).collect();
        let (runas, commands) = (runas.unwrap_or_default(), self.commands.join(", "));
        let rule = format!("{owner} {}={runas}{tags} {commands}", self.host);
        let settings = self.defaults.iter().map(|setting| format!("Defaults:{owner} {setting}"));
        settings.chain([rule]).map(one_line).collect()
    }

    fn owner(&self) -> Result<String> {
        let group = given(self.group.as_deref()).map(|group| format!("%{group}"));
        let owner = given(self.user.as_deref()).map(String::from).or(group);
        owner.ok_or_else(|| Failure::new("one of the following is required: user, group"))
    }

    fn warn_if_unread(&self, task: &Task, found: &Found) {
        let path = found.path();
        if self.name.contains('.') || self.name.ends_with('~') {
            task.warn(format!("sudo passes over {path}: its name has a dot or ends in `~`"));
        } else if found.stat().is_some_and(|stat| stat.uid != 0) {
            task.warn(format!("sudo passes over {path}: it does not belong to root"));
        }
    }

    fn judge(&self, has_visudo: bool, output: &Output) -> Result<()> {
        if !has_visudo && self.validation == Validation::Required {
            return Err(Failure::new("Failed to find required executable \"visudo\""));
        }
        if !has_visudo || output.succeeded() {
            return Ok(());
        }
        let failure =
            Failure::new(format!("Failed to validate sudoers rule:\n{}", output.complaint()));
        Err(failure.with("stdout", &*output.stdout_text()).with("stderr", &*output.stderr_text()))
    }
}

/// Asked while planning, so that a dry run finds a bad rule too.
fn visudo(text: &str) -> (Program, Probe) {
    (Program("visudo".into()), Probe(sbin("visudo").args(["-c", "-f", "-"]).stdin_text(text)))
}

fn given(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.is_empty())
}

/// A line break in a value would start a rule of its own. A final one, or one behind `\`, does not.
fn one_line(line: String) -> Result<String> {
    if line.trim_end().replace("\\\\", "").replace("\\\n", "").contains('\n') {
        return Err(Failure::new(format!("a rule cannot hold a line break: {line:?}")));
    }
    Ok(line + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_start_another_rule() {
        let is_accepted = |line: &str| one_line(line.into()).is_ok();
        assert_eq!(
            ["a\n", "a \\\n b", "a\nb", "a\\\\\nb"].map(is_accepted),
            [true, true, false, false]
        );
    }
}

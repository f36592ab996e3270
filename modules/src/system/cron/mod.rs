pub mod store;
mod table;

use self::store::Stored;
use self::table::{Place, Table};
use crate::files::{Presence, paths};
use crate::prelude::*;
use converge_contract::Subject;

const LINE_BREAKS: [char; 2] = ['\r', '\n'];

/// Manages a job or a variable in a user's crontab, or in a file of `/etc/cron.d`.
///
/// A job is known by a comment above it, `#Ansible: NAME`. A file goes with its last job.
#[derive(Params)]
#[module(name = "ansible.builtin.cron", returns("backup_file", "cron_file", "envs", "jobs"))]
#[module(prefetchable)]
#[params(exclusive("insertafter", "insertbefore"))]
pub struct Cron {
    /// The job's name, or with `env` the variable's.
    name: String,
    /// Whether it should be there.
    #[param(default = "present")]
    state: Presence,
    /// The command, in which cron reads `%` as a line break; or with `env` the variable's value.
    #[param(alias = "value")]
    job: Option<String>,
    /// Whose crontab it is, or with `cron_file` who runs the job.
    user: Option<String>,
    /// A file to use in place of a crontab: a name in `/etc/cron.d`, or an absolute path.
    cron_file: Option<HostPath>,
    /// The minutes at which it runs.
    #[param(default = "*")]
    minute: String,
    /// The hours at which it runs.
    #[param(default = "*")]
    hour: String,
    /// The days of the month on which it runs.
    #[param(default = "*", alias = "dom")]
    day: String,
    /// The months in which it runs.
    #[param(default = "*")]
    month: String,
    /// The days of the week on which it runs.
    #[param(default = "*", alias = "dow")]
    weekday: String,
    /// A schedule by name, in place of the five fields.
    special_time: Option<SpecialTime>,
    /// Write the job as a comment, so that it does not run.
    disabled: bool,
    /// Manage a variable instead of a job. A new one goes at the top.
    env: bool,
    /// Put a new variable after this one.
    insertafter: Option<String>,
    /// Put a new variable before this one.
    insertbefore: Option<String>,
    /// Keep the old table in `/tmp`.
    backup: bool,
}

#[derive(Choice, Clone, Copy)]
enum SpecialTime {
    Annually,
    Daily,
    Hourly,
    Monthly,
    Reboot,
    Weekly,
    Yearly,
}

impl Module for Cron {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.objection().map_or(Ok(()), |problem| Err(Failure::new(problem)))?;
        self.warn(task);
        let stored = match self.file() {
            Some(name) => Stored::in_file(task, name).await?,
            None => Stored::of_user(task, self.user()).await?,
        };
        let mut plan = Plan::new(Outcome::default());
        if !stored.has_cron {
            plan.lacks(Failure::new(
                "Failed to find required executable \"crontab\"; install cron",
            ));
        }
        let new = self.edited(stored.table.clone())?;
        if let Some(name) = self.file() {
            plan.predicted.values.set("cron_file", name);
        }
        if new != stored.table || stored.is_unended {
            if self.backup {
                stored.back_up(&mut plan);
            }
            if !self.env && new.text().trim().is_empty() && stored.remove_file(&mut plan) {
                plan.predicted.values.set("state", "absent");
                return Ok(plan);
            }
            stored.save(task, &mut plan, &new, self.effect(&stored.table, &new)).await?;
        }
        for (key, names) in [("jobs", new.job_names()), ("envs", new.variable_names())] {
            plan.predicted.values.set(key, names.into_iter().collect::<Value>());
        }
        Ok(plan)
    }
}

impl Cron {
    fn file(&self) -> Option<&str> {
        self.cron_file.as_deref().filter(|name| !name.is_empty())
    }

    fn user(&self) -> Option<&str> {
        self.user.as_deref().filter(|name| !name.is_empty())
    }

    fn fields(&self) -> [&str; 5] {
        [&self.minute, &self.hour, &self.day, &self.month, &self.weekday].map(String::as_str)
    }

    fn place(&self) -> Place<'_> {
        let [before, after] = [&self.insertbefore, &self.insertafter]
            .map(|name| name.as_deref().filter(|name| !name.is_empty()));
        before.map(Place::Before).or(after.map(Place::After)).unwrap_or(Place::Top)
    }

    fn objection(&self) -> Option<&'static str> {
        let is_wanted = self.state == Presence::Present;
        let value = self.job.as_deref().filter(|_| self.env);
        let mut words =
            self.fields().into_iter().chain([&*self.name]).chain(self.user()).chain(value);
        Some(if self.file() == Some("/etc/crontab") {
            "`cron_file` must not be /etc/crontab; name a file of its own in /etc/cron.d"
        } else if self.special_time.is_some() && self.fields() != ["*"; 5] {
            "`special_time` cannot be combined with `minute`, `hour`, `day`, `month` or `weekday`"
        } else if is_wanted && self.file().is_some() && self.user().is_none() {
            "`cron_file` needs `user`, to say who runs the job"
        } else if is_wanted && self.job.is_none() {
            "`job` is needed, to say what to run or what value the variable has"
        } else if is_wanted && !self.env && !matches!(self.place(), Place::Top) {
            "`insertafter` and `insertbefore` place variables, and need `env: true`"
        } else if self.env && (self.name.is_empty() || self.name.contains(' ')) {
            "a variable's `name` cannot be empty or hold a space"
        } else if words.any(|word| word.contains(LINE_BREAKS)) {
            "a name, a user, a time or a variable's value cannot hold a line break"
        } else {
            return None;
        })
    }

    fn warn(&self, task: &Task) {
        let is_odd = |c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c);
        if let Some(name) = self.file().map(paths::name).filter(|name| name.contains(is_odd)) {
            task.warn(format!("cron may skip `{name}`; use only letters, digits, `_` and `-`"));
        }
        if self.command().contains(LINE_BREAKS) {
            task.warn("`job` has a line break, after which cron expects another job");
        }
    }

    fn command(&self) -> &str {
        self.job.as_deref().unwrap_or_default().trim_matches(LINE_BREAKS)
    }

    fn job_line(&self) -> String {
        let mark = if self.disabled { "#" } else { "" };
        let time = self.special_time.map_or(self.fields().join(" "), |name| format!("@{name}"));
        let runner = self.file().and(self.user()).map(|user| format!("{user} "));
        format!("{mark}{time} {}{}", runner.unwrap_or_default(), self.command())
    }

    fn edited(&self, mut table: Table) -> Result<Table> {
        let name = &self.name;
        match (self.state, self.env) {
            (Presence::Present, false) => table.set_job(name, &self.job_line()),
            (Presence::Absent, false) => table.remove_job(name),
            (Presence::Present, true) => table
                .set_variable(name, &format!("{name}=\"{}\"", self.command()), self.place())
                .map_err(|other| Failure::new(format!("Variable named '{other}' not found.")))?,
            (Presence::Absent, true) => table.remove_variable(name),
        }
        Ok(table)
    }

    fn effect(&self, before: &Table, after: &Table) -> Effect {
        let [before, after] = [(before, "(old)"), (after, "(new)")].map(|(table, stand_in)| {
            let line = if self.env { table.variable(&self.name) } else { table.job(&self.name) };
            // Only its owner may read an account's table.
            let is_shown = converge_lang::secrets::shows_private_files();
            line.map(|line| map! { "line" => if is_shown { line } else { stand_in } })
        });
        let noun = if self.env { "cron variable" } else { "cron job" };
        let owner = self.user().map(|user| format!(" of {user}")).unwrap_or_default();
        Effect::state(Subject::Other(noun), format!("{}{owner}", self.name), before, after)
    }
}

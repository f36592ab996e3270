mod entry;
mod forecast;

use converge_host::read::{Probe, Stat, StatOf};
use converge_host::write::{Attributes, FileAction, FileChange};
use converge_host::{Command, Output};

use self::entry::{Entry, Kind};
use self::forecast::{Forecast, NOUN, below_key};
use super::as_operand;
use crate::prelude::*;

/// Sets or removes one entry of a path's POSIX ACL, or lists them. The host needs `setfacl` and `getfacl`.
#[derive(Params)]
#[module(name = "ansible.posix.acl", returns("acl", "msg"))]
#[module(domain = &domains::FILES)]
#[module(prefetchable)]
pub struct Acl {
    /// The file or folder.
    #[param(alias = "name")]
    path: HostPath,
    /// Whether the entry should be there. `query` only lists them.
    #[param(default = "query")]
    state: State,
    /// The kind of entry.
    etype: Option<Kind>,
    /// Its user or group. Empty means the path's own.
    #[param(default = "")]
    entity: String,
    /// Any of `rwx`, and `X` for `x` on folders and on files that someone may run.
    permissions: Option<String>,
    /// The three in one, as in `user:joe:rw-` or `default:group:web:r`.
    entry: Option<String>,
    /// Work on the default ACL, which a folder hands down to what is made in it.
    default: bool,
    /// Follow a link at the path. Otherwise nothing is done to one, since links have no ACL.
    #[param(default = "true")]
    follow: bool,
    /// Do the same to all that the folder holds, apart from links.
    #[param(alias = "recurse")]
    recursive: bool,
    /// Whether the mask is worked out anew. By default it is, unless the entry is the mask.
    #[param(default = "default")]
    recalculate_mask: Mask,
    /// Only POSIX ACLs are native. Run the task with `--python-modules acl`.
    #[param(refused)]
    _use_nfsv4_acls: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
    Query,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Mask {
    Default,
    #[choice("mask")]
    Always,
    #[choice("no_mask")]
    Never,
}

impl Module for Acl {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let entry = self.wanted()?;
        let list = self.lister(entry.as_ref().map_or(self.default, |entry| entry.is_default));
        let test = entry.as_ref().map(|entry| Probe(self.setter(entry, true)));
        let looks = (StatOf::target(&*self.path), Probe(list.clone()), test);
        let (stat, listed, tested) = task.host.read(looks).await?;
        let stat = stat.ok_or_else(|| Failure::new("Path not found or not accessible."))?;
        let mut plan = Plan::new(Outcome::default().with("acl", lines(&listed)?));
        let Some((entry, tested)) = entry.zip(tested) else {
            plan.predicted.values.set("msg", "current acl");
            self.doubt(task, &mut plan, |_| true);
            return Ok(plan);
        };
        plan.predicted.values.set("msg", format!("{entry} is {}", self.state));
        let text = require(&tested, "setfacl")?;
        if text.is_empty() && !self.follow {
            task.warn(format!("{} is a link and `follow` is off, so nothing is done", self.path));
        }
        let Some(forecast) = Forecast::parse(&text) else {
            self.doubt(task, &mut plan, |key| key == entry.key() || key == below_key(&entry));
            return Ok(plan);
        };
        let effect = forecast.effect(&self.path, &entry, &listed.stdout_text());
        plan.run([effect], self.setter(&entry, false));
        self.foresee(&mut plan, &entry, &forecast, stat);
        plan.report(|host, outcome| async move {
            Ok(outcome.with("acl", lines(&host.read(Probe(list)).await?)?))
        });
        Ok(plan)
    }
}

impl Acl {
    /// `None` for a query.
    fn wanted(&self) -> Result<Option<Entry>> {
        let is_query = self.state == State::Query;
        let conflicts = [
            ("recursive", is_query && self.recursive),
            ("recalculate_mask", is_query && self.recalculate_mask != Mask::Default),
            ("entry", is_query && self.entry.is_some()),
            ("permissions", self.state == State::Absent && self.permissions.is_some()),
        ];
        if let Some((name, _)) = conflicts.iter().find(|(_, is_given)| *is_given) {
            return Err(Failure::new(format!("`{name}` does not go with `state: {}`", self.state)));
        }
        match self.entry.as_deref().filter(|text| !text.is_empty()) {
            _ if is_query => Ok(None),
            Some(text) => self.parsed(text)?.checked().map(Some),
            None => self.assembled()?.checked().map(Some),
        }
    }

    fn parsed(&self, text: &str) -> Result<Entry> {
        if self.etype.is_some() || !self.entity.is_empty() || self.permissions.is_some() {
            return Err(Failure::new(
                "`entry` does not go with `etype`, `entity` or `permissions`",
            ));
        }
        let is_present = self.state == State::Present;
        let entry = Entry::parse(text).filter(|entry| !is_present || entry.permissions.is_some());
        let malformed =
            || format!("`entry` must be [default:]TYPE:ENTITY:PERMISSIONS, not {text:?}");
        let entry = entry.ok_or_else(|| Failure::new(malformed()))?;
        let permissions = entry.permissions.filter(|_| is_present);
        Ok(Entry { is_default: entry.is_default || self.default, permissions, ..entry })
    }

    fn assembled(&self) -> Result<Entry> {
        let lack = |name| Failure::new(format!("`state: {}` needs `{name}`", self.state));
        let kind = self.etype.ok_or_else(|| lack("etype"))?;
        let (entity, permissions) = (self.entity.clone(), self.permissions.clone());
        match self.state {
            State::Absent if entity.is_empty() => Err(lack("entity")),
            State::Present if permissions.is_none() => Err(lack("permissions")),
            _ => Ok(Entry { is_default: self.default, kind, entity, permissions }),
        }
    }

    /// The options that both programs have.
    fn command(&self, program: &str, is_default: bool) -> Command {
        let command = Command::new([program]).flag("--default", is_default);
        command.flag("--recursive", self.recursive).flag("--physical", !self.follow)
    }

    fn lister(&self, is_default: bool) -> Command {
        let command = self.command("getfacl", is_default);
        command.args(["--absolute-names", "--omit-header"]).arg(as_operand(&self.path))
    }

    fn setter(&self, entry: &Entry, is_test: bool) -> Command {
        self.command("setfacl", entry.is_default)
            .flag("--test", is_test)
            .flag("--mask", self.recalculate_mask == Mask::Always)
            .flag("--no-mask", self.recalculate_mask == Mask::Never)
            .arg(if self.state == State::Present { "--modify" } else { "--remove" })
            .args([entry.to_string(), as_operand(&self.path)])
    }

    /// What the change leads to, and `setfacl --test` does not say.
    fn foresee(&self, plan: &mut Plan, entry: &Entry, forecast: &Forecast, stat: Stat) {
        if entry.is_default && !stat.is_directory() {
            plan.lacks(Failure::new(format!(
                "{} is no folder, so it has no default ACL",
                self.path
            )));
        }
        if let Some(bits) = forecast.mode() {
            let attributes =
                Attributes { mode: Some(stat.mode & !0o777 | bits), ..Attributes::default() };
            plan.implies(FileChange::new(
                self.path.to_string(),
                Some(stat),
                FileAction::SetAttributes(attributes),
            ));
        }
    }

    /// The programs do not see the entries that `verify` has planned.
    fn doubt(&self, task: &Task, plan: &mut Plan, matters: impl Fn(&str) -> bool) {
        let planned = task.host.overlay().and_then(|it| it.things.properties(NOUN, &self.path));
        if planned.is_some_and(|entries| entries.keys().filter_map(Value::as_str).any(matters)) {
            plan.add_unknown(task, format!("depends on the planned ACL of {}", self.path));
        }
    }
}

fn require(output: &Output, program: &str) -> Result<String> {
    if output.start_failure.is_some() {
        return Err(Failure::new(format!("cannot run `{program}`; install the package `acl`")));
    }
    if !output.succeeded() {
        return Err(Failure::new(output.complaint()).with_output(output));
    }
    Ok(output.stdout_text().into_owned())
}

/// The result's `acl`. An empty line parts one path's entries from the next one's.
fn lines(listed: &Output) -> Result<Value> {
    Ok(require(listed, "getfacl")?.trim_end().lines().collect())
}

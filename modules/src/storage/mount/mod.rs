pub mod fstab;
mod live;
mod point;

use converge_host::write::{Attributes, FileAction, FileChange};

use self::fstab::Entry;
use self::point::{Point, PointOf};
use crate::files::{FileContent, Found, ManagedFile, describe, folders, refuse_all_but_files};
use crate::prelude::*;
use converge_contract::Subject;

const HIDDEN: &str = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER";

/// Manages an entry of `/etc/fstab`, and mounts or unmounts it.
#[derive(Params, Clone)]
#[module(
    name = "ansible.posix.mount",
    returns("backup_file", "boot", "dump", "fstab", "fstype", "name", "opts", "passno", "src")
)]
#[module(prefetchable)]
#[module(domain = &domains::STORAGE, repeatable)]
pub struct Mount {
    /// The mount point, or `none` for swap.
    #[param(alias = "name")]
    path: HostPath,
    /// `mounted` keeps the entry and mounts it. `absent` removes the entry and, if there was one,
    /// unmounts it and removes the empty mount point. `present` and `absent_from_fstab` touch only
    /// the entry; `unmounted`, `remounted` and `ephemeral` only the mount.
    state: State,
    /// What to mount: a device, `UUID=...`, a share or a folder.
    src: Option<HostPath>,
    /// The file system's type.
    fstype: Option<String>,
    /// The mount options, joined by commas.
    opts: Option<String>,
    /// Keep `opts` out of results and diffs.
    opts_no_log: bool,
    /// With `false`, `noauto` is added to the options.
    #[param(default = "true")]
    boot: bool,
    /// The entry's fifth field.
    #[param(default = "0")]
    dump: String,
    /// The entry's sixth field: its turn to be checked at boot.
    #[param(default = "0")]
    passno: String,
    /// A file to use in place of `/etc/fstab`.
    fstab: Option<String>,
    /// Keep the old file beside it, under a name with the time in it.
    backup: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    AbsentFromFstab,
    Mounted,
    Present,
    Unmounted,
    Remounted,
    Ephemeral,
}

impl Module for Mount {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.check_required()?;
        let uses_table =
            !matches!(self.state, State::Unmounted | State::Remounted | State::Ephemeral);
        let uses_point = !matches!(self.state, State::Present | State::AbsentFromFstab);
        let file = ManagedFile::new(self.table_path()).parents().backup(self.backup);
        let point = uses_point.then(|| PointOf::new(&self.path, self.src.as_deref()));
        let (table, point) = task.host.read((uses_table.then(|| file.read()), point)).await?;

        let mut plan = Plan::new(Outcome::new(self.values()));
        if let Some(table) = &table {
            self.plan_table(task, &mut plan, table).await?;
        }
        if let Some(point) = point {
            let old_table = table.map(|table| table.text().unwrap_or_default());
            self.plan_point(task, &mut plan, &point, old_table).await?;
        }
        Ok(plan)
    }
}

impl Mount {
    fn check_required(&self) -> Result<()> {
        let needs_source = matches!(self.state, State::Mounted | State::Present | State::Ephemeral);
        let given = [("src", self.src.as_deref()), ("fstype", self.fstype.as_deref())];
        let missing = given.iter().filter(|(_, value)| value.is_none_or(str::is_empty));
        let missing: Vec<_> = missing.map(|(name, _)| *name).collect();
        if needs_source && !missing.is_empty() {
            let (state, missing) = (self.state, missing.join(", "));
            let message =
                format!("state is {state} but all of the following are missing: {missing}");
            return Err(Failure::new(message));
        }
        // An empty field would shift the others, and could stop the next boot.
        let fields = [("path", &*self.path), ("dump", &self.dump), ("passno", &self.passno)];
        match fields.iter().find(|(_, value)| value.is_empty()) {
            Some((name, _)) => Err(Failure::new(format!("`{name}` cannot be empty"))),
            None => Ok(()),
        }
    }

    fn table_path(&self) -> &str {
        self.fstab.as_deref().unwrap_or("/etc/fstab")
    }

    fn given_options(&self) -> &str {
        self.opts.as_deref().filter(|opts| !opts.is_empty()).unwrap_or("defaults")
    }

    fn options(&self) -> String {
        [self.given_options(), if self.boot { "" } else { ",noauto" }].concat()
    }

    fn hiding_options(&self, text: &str) -> String {
        match &self.opts {
            Some(opts) if self.opts_no_log && text == opts => HIDDEN.into(),
            Some(opts) if self.opts_no_log && !opts.is_empty() => text.replace(opts, "********"),
            _ => text.into(),
        }
    }

    fn values(&self) -> Map {
        let mut values = map! {
            "name" => &*self.path,
            "opts" => self.hiding_options(&self.options()),
            "dump" => &self.dump,
            "passno" => &self.passno,
            "fstab" => self.table_path(),
            "boot" => if self.boot { "yes" } else { "no" },
            "backup_file" => "",
        };
        let given = [("src", self.src.as_deref()), ("fstype", self.fstype.as_deref())];
        for (key, value) in given.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            values.set(key, value);
        }
        values
    }

    fn entry(&self) -> Entry {
        let source = self.src.as_deref().unwrap_or_default();
        let kind = self.fstype.as_deref().unwrap_or_default();
        let fields = [source, &self.path, kind, &self.options(), &self.dump, &self.passno];
        Entry(fields.map(fstab::escape))
    }

    async fn plan_table(&self, task: &Task, plan: &mut Plan, table: &Found) -> Result<()> {
        refuse_all_but_files(self.table_path(), table.stat())?;
        let old = table.text().unwrap_or_default();
        let new = match self.state {
            State::Mounted | State::Present => fstab::set(&old, &self.entry()),
            _ => fstab::unset(&old, &self.path, self.src.as_deref()),
        };
        if new == old {
            return Ok(());
        }
        let mut edit = Plan::new(Outcome::default());
        let changes = table.write(task, &mut edit, FileContent::text(&new)).await?;
        if self.opts_no_log {
            let entry = |options: &str| Some(map! { "opts" => options });
            let subject = Subject::Other("fstab entry");
            let effect = Effect::state(subject, &*self.path, entry("(old)"), entry("(new)"));
            plan.predicted.changed = true;
            plan.add([effect], edit);
        } else {
            plan.append(edit);
        }
        describe::once_applied(plan, "backup_file", changes.backup);
        Ok(())
    }

    async fn plan_point(
        &self,
        task: &Task,
        plan: &mut Plan,
        point: &Point,
        old_table: Option<String>,
    ) -> Result<()> {
        let has_new_entry = plan.predicted.changed;
        match self.state {
            State::Absent if has_new_entry => {
                self.plan_unmount(plan, point);
                self.plan_removal(plan, point);
            }
            State::Unmounted => self.plan_unmount(plan, point),
            State::Remounted => self.plan_remount(task, plan, None),
            State::Ephemeral if point.is_mounted && !point.has_source_by_name => {
                return Err(Failure::new(format!(
                    "Ephemeral mount point is already mounted with a different source than the \
                     specified one. Unmount {} first, or choose another path.",
                    self.path
                )));
            }
            State::Ephemeral if point.is_mounted => self.plan_remount(task, plan, None),
            State::Mounted | State::Ephemeral if !point.is_mounted => {
                let made = make_folders(task, plan, &self.path, point).await?;
                self.plan_mount(task, plan, old_table.filter(|_| has_new_entry), made);
            }
            State::Mounted if has_new_entry => self.plan_update(task, plan, point, old_table),
            _ => {}
        }
        Ok(())
    }

    /// For a mount whose entry changes.
    fn plan_update(&self, task: &Task, plan: &mut Plan, point: &Point, old_table: Option<String>) {
        let is_bind = self.options().split(',').any(|option| ["bind", "rbind"].contains(&option));
        if is_bind && !point.has_source {
            return self.plan_mount(task, plan, old_table, Vec::new());
        }
        let old = old_table.as_deref().and_then(|text| fstab::find(text, &self.path));
        let entry = self.entry();
        let is_replaced =
            old.is_some_and(|old| !old.has_source_of(&entry)) && entry.names_storage();
        if is_replaced && !point.has_source {
            return self.plan_replacement(task, plan, old_table);
        }
        self.plan_remount(task, plan, old_table);
    }
}

/// Plans the folders down to a missing mount point, and returns them, outermost first.
async fn make_folders(
    task: &Task,
    plan: &mut Plan,
    path: &str,
    point: &Point,
) -> Result<Vec<String>> {
    let missing = if point.exists { Vec::new() } else { folders::missing(task, path).await? };
    for path in missing.iter().cloned() {
        let action = FileAction::MakeDirectory(Attributes::default());
        plan.change_file(FileChange::new(path, None, action));
    }
    Ok(missing)
}

//! The `user` module: its parameters, and the order of its steps.

mod apply;
mod busybox;
mod edits;
mod ssh_key;

use converge_host::Reader;
use converge_host::read::{self, AllGroups, Attempt, Group};

use self::edits::Edits;
use self::ssh_key::KeyOptions;
use super::home::{self, Home, HomeExists};
use super::records::{IsLocal, ShadowOf};
use super::{State, refuse_with_local};
use crate::prelude::*;
use converge_contract::Subject;
use converge_host::write::{Attributes, FileAction, FileChange};

/// Adds, changes or removes a user.
#[derive(Params, Clone)]
#[module(
    name = "ansible.builtin.user",
    returns(
        "append",
        "comment",
        "create_home",
        "force",
        "group",
        "groups",
        "home",
        "move_home",
        "name",
        "password",
        "remove",
        "shell",
        "ssh_fingerprint",
        "ssh_key_file",
        "ssh_public_key",
        "state",
        "stderr",
        "stdout",
        "system",
        "uid"
    )
)]
#[module(prefetchable)]
#[module(domain = &domains::FILES)]
pub struct User {
    /// The user's name.
    #[param(alias = "user")]
    name: String,
    /// Whether the account should exist.
    #[param(default = "present")]
    state: State,
    /// Its number.
    uid: Option<u32>,
    /// The lowest number that a new user may be given.
    uid_min: Option<u32>,
    /// The highest number that a new user may be given.
    uid_max: Option<u32>,
    /// Let another user have the same `uid`.
    non_unique: bool,
    /// Make a new account a system account.
    system: bool,
    /// The primary group's name or number.
    group: Option<String>,
    /// The other groups that the user is in. An empty list or text means none.
    groups: Option<Vec<String>>,
    /// Keep the user in groups that `groups` does not name.
    append: bool,
    /// The description, usually a full name.
    comment: Option<String>,
    /// The login shell.
    shell: Option<HostPath>,
    /// The home folder.
    home: Option<HostPath>,
    /// Make the home folder if it is missing.
    #[param(alias = "createhome", default = "true")]
    create_home: bool,
    /// When `home` changes, move the old folder there.
    move_home: bool,
    /// The folder that a new home is a copy of.
    skeleton: Option<String>,
    /// The umask for a new user's home folder.
    umask: Option<String>,
    /// The password's hash, as the filter `password_hash` makes it.
    #[param(secret)]
    password: Option<String>,
    /// `on_create` leaves an existing user's password alone.
    #[param(default = "always")]
    update_password: UpdatePassword,
    /// Whether the password is locked. Keys still work.
    password_lock: Option<bool>,
    /// The fewest days between two changes of the password.
    password_expire_min: Option<i64>,
    /// The most days between two changes of the password.
    password_expire_max: Option<i64>,
    /// How many days before the password expires the user is warned.
    password_expire_warn: Option<i64>,
    /// How many days after the password expires the account is disabled.
    password_expire_account_disable: Option<i64>,
    /// When the account expires, in seconds since the epoch. A negative number means never.
    expires: Option<f64>,
    /// The SELinux user of a new account.
    seuser: Option<String>,
    /// Remove the home folder and mail along with the account.
    remove: bool,
    /// Remove the account even while it is in use, or replace an existing SSH key.
    force: bool,
    /// Look only at `/etc/passwd`, and change it with libuser's programs.
    local: bool,
    #[param(flatten)]
    key: KeyOptions,
    /// Only for Solaris.
    #[param(ignored)]
    _authorization: Option<String>,
    /// Only for Solaris.
    #[param(ignored)]
    _profile: Option<String>,
    /// Only for Solaris.
    #[param(ignored)]
    _role: Option<String>,
    /// Only for macOS.
    #[param(ignored)]
    _hidden: bool,
    /// Only for the BSDs.
    #[param(ignored)]
    _login_class: Option<String>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum UpdatePassword {
    Always,
    OnCreate,
}

impl Module for User {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.check(task)?;
        let wants = self.state == State::Present;
        let home =
            Home { user: self.name.clone(), given: self.home.as_ref().map(|home| home.0.clone()) };
        let query = (
            read::UserNamed(self.name.clone()),
            self.local.then(|| IsLocal("passwd", self.name.clone())),
            wants.then_some(AllGroups),
            (wants && self.minds_shadow()).then(|| Attempt(ShadowOf(self.name.clone()))),
            (wants && self.create_home).then(|| HomeExists(home.clone())),
            self.key.query(home).filter(|_| wants),
        );
        let (found, is_local, groups, shadow, has_home, key) = task.host.read(query).await?;
        let found = found.filter(|user| user.name == self.name && is_local != Some(false));
        let groups = self.with_named_groups(&task.host, groups.unwrap_or_default()).await?;
        let mut plan = match found {
            None if !wants => self.outcome().into(),
            Some(user) if !wants => self.plan_removal(task, &user).await?,
            None => self.plan_creation(task, &groups).await?,
            Some(user) => {
                let edits = Edits::between(&self, &user, &groups, shadow.transpose()?)?;
                self.plan_changes(task, &user, &groups, edits, has_home == Some(false)).await?
            }
        };
        if let Some(key) = key {
            self.key.plan(&mut plan, key, &self.name, self.force);
        }
        Ok(plan)
    }
}

impl User {
    fn check(&self, task: &Task) -> Result<()> {
        if self.append && self.groups.is_none() {
            return Err(Failure::new(
                "append is True but all of the following are missing: groups",
            ));
        }
        let limits = [
            ("umask", self.umask.is_some()),
            ("uid_min", self.uid_min.is_some()),
            ("uid_max", self.uid_max.is_some()),
        ];
        refuse_with_local(self.local, &limits)?;
        let Some(password) = &self.password else { return Ok(()) };
        if password.contains([':', '\n']) {
            return Err(Failure::new("`password` is no hash: it holds a colon or a line break"));
        }
        let hash = password.trim_start_matches(['!', '*']);
        if !hash.is_empty() && !hash.starts_with('$') {
            task.warn(
                "`password` does not look like a hash; make one with the filter `password_hash`",
            );
        }
        Ok(())
    }

    fn minds_shadow(&self) -> bool {
        let ages = [
            self.password_expire_min,
            self.password_expire_max,
            self.password_expire_warn,
            self.password_expire_account_disable,
        ];
        (self.password.is_some() && self.update_password == UpdatePassword::Always)
            || self.password_lock.is_some()
            || self.expires.is_some()
            || ages.iter().any(Option::is_some)
    }

    /// Items may hold commas themselves.
    fn named_groups(&self) -> Option<impl Iterator<Item = &str>> {
        let names = self.groups.as_ref()?.iter().flat_map(|item| item.split(','));
        Some(names.map(str::trim).filter(|name| !name.is_empty()))
    }

    /// A directory service may know groups that it does not list.
    async fn with_named_groups(&self, host: &Reader, mut groups: Vec<Group>) -> Result<Vec<Group>> {
        let named = self.named_groups().into_iter().flatten().chain(self.group.as_deref());
        let unlisted = named.filter(|name| edits::find_group(&groups, name).is_err());
        let wanted = unlisted.filter(|_| self.state == State::Present);
        let queries: Vec<_> = wanted.map(|name| read::FindGroup(name.into())).collect();
        groups.extend(host.read(queries).await?.into_iter().flatten());
        Ok(groups)
    }

    fn outcome(&self) -> Outcome {
        Outcome::new(map! { "name" => &self.name, "state" => self.state.to_string() })
    }

    fn describe(&self, mut outcome: Outcome, user: &read::User, groups: &[Group]) -> Outcome {
        let others = edits::memberships(groups, &user.name).filter(|group| group.gid != user.gid);
        outcome.values.extend(self.outcome().values);
        outcome.values.extend(map! {
            "comment" => &user.comment,
            "group" => user.gid,
            "groups" => others.map(|group| &*group.name).collect::<Vec<_>>().join(","),
            "home" => &user.home,
            "shell" => &user.shell,
            "uid" => user.uid,
        });
        outcome.values.extend(
            self.password.as_ref().map(|_| ("password".into(), "NOT_LOGGING_PASSWORD".into())),
        );
        outcome
    }

    fn describe_afresh(&self, plan: &mut Plan) {
        let this = self.clone();
        plan.report(|host, outcome| async move {
            let name = &this.name;
            let (user, groups) =
                host.read_after_change((read::UserNamed(name.clone()), AllGroups)).await?;
            let gone =
                || Failure::new(format!("the user `{name}` cannot be found after the change"));
            Ok(this.describe(outcome, &user.ok_or_else(gone)?, &groups))
        });
    }

    async fn plan_removal(&self, task: &Task, user: &read::User) -> Result<Plan> {
        let mut before = map! { "uid" => user.uid, "shell" => &user.shell };
        before.set(if self.remove { "home (deleted)" } else { "home" }, &user.home);
        let effect = Effect::state(Subject::User, &self.name, Some(before), None);
        let mut plan = Plan::new(Outcome::default().changed(true));
        let done = self.outcome().with("force", self.force).with("remove", self.remove);
        plan.amend(|_| done.changed(true));
        plan.add([effect], self.delete(task).await?);
        Ok(plan)
    }

    async fn plan_creation(&self, task: &Task, groups: &[Group]) -> Result<Plan> {
        let mut plan = Plan::new(Outcome::default().changed(true));
        let mut named =
            self.group.as_deref().into_iter().chain(self.named_groups().into_iter().flatten());
        if let Some(failure) = named.find_map(|name| edits::find_group(groups, name).err()) {
            plan.lacks(failure);
        }
        let edits = Edits::for_new(self);
        let effect = Effect::state(Subject::User, &self.name, None, Some(edits.after.clone()));
        if self.create_home {
            let path = edits.home.clone().unwrap_or(format!("/home/{}", self.name));
            let group = self.group.clone().or(Some(self.name.clone()));
            let action = FileAction::MakeDirectory(Attributes {
                owner: Some(self.name.clone()),
                group,
                mode: None,
            });
            plan.implies(FileChange::new(path, None, action));
        }
        let (create_home, system) = (self.create_home, self.system);
        plan.amend(move |outcome| outcome.with("create_home", create_home).with("system", system));
        plan.add([effect], self.create(task, &edits).await?);
        self.describe_afresh(&mut plan);
        Ok(plan)
    }

    async fn plan_changes(
        &self,
        task: &Task,
        user: &read::User,
        groups: &[Group],
        edits: Edits,
        lacks_home: bool,
    ) -> Result<Plan> {
        let outcome = Outcome::new(map! { "append" => self.append, "move_home" => self.move_home });
        let mut plan = Plan::new(self.describe(outcome, user, groups));
        let home = edits.home.clone().unwrap_or(user.home.clone());
        if !edits.after.is_empty() {
            let (before, after) = (Some(edits.before.clone()), Some(edits.after.clone()));
            plan.predicted.changed = true;
            let effect = Effect::state(Subject::User, &self.name, before, after);
            plan.add([effect], self.modify(task, user, &edits).await?);
            self.describe_afresh(&mut plan);
        }
        if lacks_home {
            home::plan(&mut plan, &self.name, &home, self.skeleton.as_deref());
        }
        Ok(plan)
    }
}

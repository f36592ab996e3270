//! The steps that make the changes, with shadow's programs or libuser's.

use converge_host::Command;
use converge_host::read::{self, Access, FindGroup};

use super::edits::{Edits, date};
use super::{User, busybox};
use crate::accounts::tools::{self, Tools, sbin, setting};
use crate::files::paths;
use crate::prelude::*;

impl User {
    pub(super) async fn delete(&self, task: &Task) -> Result<Step> {
        let command = match Tools::find(&task.host, self.local).await? {
            Tools::BusyBox => sbin("deluser").flag("--remove-home", self.remove),
            tools => tools
                .command("userdel")
                .flag("-f", self.force && !self.local)
                .flag("-r", self.remove),
        };
        Ok(self.run(command))
    }

    pub(super) async fn create(&self, task: &Task, edits: &Edits) -> Result<Vec<Step>> {
        let tools = Tools::find(&task.host, self.local).await?;
        let mut steps = Vec::new();
        if let Some(home) = edits.home.as_deref().filter(|_| self.create_home) {
            let parent = paths::parent(paths::without_final_slash(home));
            steps.push(tools::run(&self.name, Command::new(["mkdir", "-p", "--", parent])));
        }
        let selinux = self.seuser.as_ref().map(|_| Access("/sys/fs/selinux/enforce".into()));
        let (namesake, selinux) = task.host.read((FindGroup(self.name.clone()), selinux)).await?;
        let seuser = self.seuser.as_ref().filter(|_| selinux.is_some_and(|file| file.readable));
        if self.seuser.is_some() && seuser.is_none() {
            task.warn("`seuser` has no effect, since SELinux is not enabled");
        }
        if tools == Tools::BusyBox {
            steps.extend(busybox::create(self, task, edits, namesake.is_some())?);
            return Ok(steps);
        }
        let command = self
            .with_fields(tools, "useradd", edits)
            .flag(if self.local { "-n" } else { "-N" }, edits.group.is_none() && namesake.is_some())
            .option("-G", (!self.local && !edits.join.is_empty()).then(|| edits.join.join(",")))
            .flag("-m", self.create_home && !self.local)
            .flag("-M", !self.create_home)
            .option("-k", self.skeleton.as_ref().filter(|_| self.create_home))
            .flag("-r", self.system)
            .option("-Z", seuser)
            .option("-K", setting("UMASK", self.umask.as_ref()))
            .option("-K", setting("UID_MIN", self.uid_min))
            .option("-K", setting("UID_MAX", self.uid_max));
        steps.push(self.run(command));
        steps.extend(self.finish(tools, edits));
        Ok(steps)
    }

    pub(super) async fn modify(
        &self,
        task: &Task,
        now: &read::User,
        edits: &Edits,
    ) -> Result<Vec<Step>> {
        let tools = Tools::find(&task.host, self.local).await?;
        if tools == Tools::BusyBox {
            return busybox::modify(self, task, now, edits).await;
        }
        let mut command = self
            .with_fields(tools, "usermod", edits)
            .flag("-m", self.move_home && edits.home.is_some())
            .args(edits.lock.as_ref().map(|(lock, _)| if *lock { "-L" } else { "-U" }));
        if let Some(groups) = edits.only_groups.as_ref().filter(|_| !self.local) {
            command = command.args(["-G", &groups.join(",")]);
        } else if !edits.join.is_empty() && !self.local {
            command = command.args(["-a", "-G", &edits.join.join(",")]);
        }
        let has_options = command != tools.command("usermod");
        let usermod = has_options.then(|| self.run(command));
        Ok(usermod.into_iter().chain(self.finish(tools, edits)).collect())
    }

    /// The options that adding and modifying share.
    fn with_fields(&self, tools: Tools, program: &str, edits: &Edits) -> Command {
        (tools.command(program).option("-u", edits.uid))
            .flag("-o", self.non_unique && edits.uid.is_some() && !self.local)
            .option("-g", edits.group.as_ref())
            .option("-c", edits.comment.as_ref())
            .option("-d", edits.home.as_ref())
            .option("-s", edits.shell.as_ref())
            .option("-e", edits.expires.filter(|_| !self.local).map(date))
    }

    /// What takes programs of its own.
    fn finish(&self, tools: Tools, edits: &Edits) -> Vec<Step> {
        let mut steps = Vec::from_iter(self.set_hash(edits));
        let chage = (tools.command("chage").option("-m", edits.min).option("-M", edits.max))
            .option("-W", edits.warn)
            .option("-I", edits.inactive)
            .option("-E", edits.expires.filter(|_| self.local));
        if chage != tools.command("chage") {
            steps.push(self.run(chage));
        }
        let joined = edits.join.iter().map(|group| ("-M", group));
        let left = edits.leave.iter().map(|group| ("-m", group));
        for (flag, group) in joined.chain(left).filter(|_| self.local) {
            let command = tools.command("groupmod").args([flag, &self.name, "--", group]);
            steps.push(tools::run(&self.name, command));
        }
        steps
    }

    /// Every user can read a process's arguments, so the hash goes through its input.
    pub(super) fn set_hash(&self, edits: &Edits) -> Option<Step> {
        let (name, hash) = (self.name.clone(), edits.hash.as_ref()?);
        let command = sbin("chpasswd").arg("-e").stdin(format!("{name}:{hash}\n"));
        let judge = move |output: &Ran, outcome| tools::require(&name, output).map(|()| outcome);
        Some(Run::new(command, judge).into())
    }

    pub(super) fn run(&self, command: Command) -> Step {
        tools::run(&self.name, command.args(["--", &self.name]))
    }
}

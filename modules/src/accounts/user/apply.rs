//! Making the changes, with shadow's programs or libuser's.

use converge_host::read::{self, Access, FindGroup};
use converge_host::{Command, Writer};

use super::edits::{Edits, date};
use super::{User, busybox};
use crate::accounts::tools::{self, Tools, sbin, setting};
use crate::files::paths;
use crate::prelude::*;

impl User {
    pub(super) async fn delete(&self, host: &Writer, outcome: &mut Outcome) -> Result<()> {
        let command = match Tools::find(host, self.local).await? {
            Tools::BusyBox => sbin("deluser").flag("--remove-home", self.remove),
            tools => tools
                .command("userdel")
                .flag("-f", self.force && !self.local)
                .flag("-r", self.remove),
        };
        self.run(host, command, outcome).await
    }

    pub(super) async fn create(
        &self,
        host: &Writer,
        task: &Task,
        edits: &Edits,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let tools = Tools::find(host, self.local).await?;
        if let Some(home) = edits.home.as_deref().filter(|_| self.create_home) {
            let parent = paths::parent(paths::without_final_slash(home));
            tools::run(host, &self.name, Command::new(["mkdir", "-p", "--", parent]), outcome)
                .await?;
        }
        let selinux = self.seuser.as_ref().map(|_| Access("/sys/fs/selinux/enforce".into()));
        let (namesake, selinux) = host.read((FindGroup(self.name.clone()), selinux)).await?;
        let seuser = self.seuser.as_ref().filter(|_| selinux.is_some_and(|file| file.readable));
        if self.seuser.is_some() && seuser.is_none() {
            task.warn("`seuser` has no effect, since SELinux is not enabled");
        }
        if tools == Tools::BusyBox {
            return busybox::create(self, host, task, edits, namesake.is_some(), outcome).await;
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
        self.run(host, command, outcome).await?;
        self.finish(host, tools, edits, outcome).await
    }

    pub(super) async fn modify(
        &self,
        host: &Writer,
        task: &Task,
        now: &read::User,
        edits: &Edits,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let tools = Tools::find(host, self.local).await?;
        if tools == Tools::BusyBox {
            return busybox::modify(self, host, task, now, edits, outcome).await;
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
        if command != tools.command("usermod") {
            self.run(host, command, outcome).await?;
        }
        self.finish(host, tools, edits, outcome).await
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
    async fn finish(
        &self,
        host: &Writer,
        tools: Tools,
        edits: &Edits,
        outcome: &mut Outcome,
    ) -> Result<()> {
        self.set_hash(host, edits).await?;
        let chage = (tools.command("chage").option("-m", edits.min).option("-M", edits.max))
            .option("-W", edits.warn)
            .option("-I", edits.inactive)
            .option("-E", edits.expires.filter(|_| self.local));
        if chage != tools.command("chage") {
            self.run(host, chage, outcome).await?;
        }
        let joined = edits.join.iter().map(|group| ("-M", group));
        let left = edits.leave.iter().map(|group| ("-m", group));
        for (flag, group) in joined.chain(left).filter(|_| self.local) {
            let command = tools.command("groupmod").args([flag, &self.name, "--", group]);
            tools::run(host, &self.name, command, outcome).await?;
        }
        Ok(())
    }

    /// Every user can read a process's arguments, so the hash goes through its input.
    pub(super) async fn set_hash(&self, host: &Writer, edits: &Edits) -> Result<()> {
        let Some(hash) = &edits.hash else { return Ok(()) };
        let command = sbin("chpasswd").arg("-e").stdin(format!("{}:{hash}\n", self.name));
        tools::run(host, &self.name, command, &mut Outcome::default()).await
    }

    pub(super) async fn run(
        &self,
        host: &Writer,
        command: Command,
        outcome: &mut Outcome,
    ) -> Result<()> {
        tools::run(host, &self.name, command.args(["--", &self.name]), outcome).await
    }
}

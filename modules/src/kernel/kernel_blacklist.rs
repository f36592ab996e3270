use super::check_module_name;
use crate::files::{FileContent, ManagedFile, Presence, refuse_all_but_files};
use crate::prelude::*;

/// Keeps a kernel module from being loaded automatically.
///
/// A module that is loaded stays so; `modprobe` unloads it.
#[derive(Params)]
#[module(
    name = "community.general.kernel_blacklist",
    returns("filename", "is_blacklisted", "lines", "name", "state")
)]
#[module(domain = &domains::KERNEL)]
#[module(prefetchable)]
pub struct KernelBlacklist {
    /// The module's name.
    name: String,
    /// Whether it should be on the blacklist.
    #[param(default = "present")]
    state: Presence,
    /// The file that holds the list. It is made if it is missing.
    #[param(default = "/etc/modprobe.d/blacklist-ansible.conf")]
    blacklist_file: String,
}

impl Module for KernelBlacklist {
    async fn plan(self, task: &Task) -> Result<Plan> {
        check_module_name(&self.name)?;
        let found = task.host.read(ManagedFile::new(&self.blacklist_file).read()).await?;
        refuse_all_but_files(&self.blacklist_file, found.stat())?;
        let old = found.text().unwrap_or_default();
        let edited = self.edit(&old);
        let lines = edited.as_ref().unwrap_or(&old).lines().map(str::trim_end);
        let mut plan = Plan::new(Outcome::new(map! {
            "filename" => &self.blacklist_file,
            "is_blacklisted" => self.state == Presence::Present,
            "lines" => lines.collect::<Value>(),
            "name" => &self.name,
            "state" => self.state.to_string(),
        }));
        if edited.is_some() || !found.exists() {
            found.write(task, &mut plan, FileContent::text(&edited.unwrap_or_default())).await?;
        }
        Ok(plan)
    }
}

impl KernelBlacklist {
    /// The new text, if it must change.
    fn edit(&self, text: &str) -> Option<String> {
        let is_entry = |line: &str| line.split_whitespace().eq(["blacklist", &self.name]);
        let is_wanted = self.state == Presence::Present;
        if text.lines().any(is_entry) == is_wanted {
            return None;
        }
        let entry = format!("blacklist {}", self.name);
        let others = text.lines().map(str::trim_end).filter(|line| !is_entry(line));
        Some(others.chain(is_wanted.then_some(&*entry)).flat_map(|line| [line, "\n"]).collect())
    }
}

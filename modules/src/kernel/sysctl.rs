use std::collections::HashMap;

use converge_host::read::Probe;
use converge_host::{Command, Output};

use crate::accounts::sbin;
use crate::files::{FileContent, ManagedFile, Presence, refuse_all_but_files};
use crate::prelude::*;
use converge_contract::Subject;

/// Keeps a kernel setting in a file such as `/etc/sysctl.conf`, and applies it.
#[derive(Params)]
#[module(name = "ansible.posix.sysctl")]
#[module(prefetchable)]
#[module(domain = &domains::KERNEL, repeatable)]
pub struct Sysctl {
    /// The setting, such as `net.ipv4.ip_forward`.
    #[param(alias = "key")]
    name: String,
    /// Its value. Words such as `true` and `off` become 1 and 0.
    #[param(alias = "val")]
    value: Option<String>,
    /// Whether the file should have it. Removing it leaves the kernel's value as it is.
    #[param(default = "present")]
    state: Presence,
    /// Load the whole file if it changes, or if the kernel has another value.
    #[param(default = "true")]
    reload: bool,
    /// Set the kernel's value directly if it differs, before the file is written.
    sysctl_set: bool,
    /// The file to keep it in.
    #[param(default = "/etc/sysctl.conf")]
    sysctl_file: HostPath,
    /// Put up with settings that the kernel does not know.
    ignoreerrors: bool,
}

impl Module for Sysctl {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (name, wanted) = (self.name.trim(), self.wanted()?);
        let is_applied = wanted.is_some() && (self.reload || self.sysctl_set);
        let ask = is_applied.then(|| Probe(sbin("sysctl").args(["-e", "-n", "--", name])));
        let file = ManagedFile::new(&*self.sysctl_file);
        let (found, answer) = task.host.read((file.read(), ask)).await?;
        refuse_all_but_files(&self.sysctl_file, found.stat())?;

        let mut plan = Plan::new(Outcome::default());
        let mut drift = answer.zip(wanted.as_deref()).and_then(|(now, new)| drift(name, &now, new));
        let has_drifted = drift.is_some();
        if let Some(value) = wanted.as_ref().filter(|_| self.sysctl_set && has_drifted) {
            let command = self.command().args(["-w", "--", &format!("{name}={value}")]);
            run(&mut plan, drift.take(), command, format!("setting {name} failed"));
        }
        if let Some(text) = edit(&found.text().unwrap_or_default(), name, wanted.as_deref()) {
            found.write(task, &mut plan, FileContent::text(&text)).await?;
        }
        if self.reload && (plan.predicted.changed || has_drifted) {
            let command = self.command().args(["-p", "--", &self.sysctl_file]);
            run(&mut plan, drift, command, "Failed to reload sysctl".into());
        }
        Ok(plan)
    }
}

impl Sysctl {
    /// The value as it is to be written, or `None` if the setting is to go.
    fn wanted(&self) -> Result<Option<String>> {
        if self.name.trim().is_empty() {
            return Err(Failure::new("name cannot be blank"));
        }
        if self.name.trim().contains(['=', '\n']) {
            return Err(Failure::new("`name` takes one setting's name; give its value as `value`"));
        }
        if self.state == Presence::Absent {
            return Ok(None);
        }
        let missing = "state is present but all of the following are missing: value";
        let value = self.value.as_deref().ok_or_else(|| Failure::new(missing))?;
        let value = match value.to_lowercase().as_str() {
            "" => return Err(Failure::new("value cannot be blank")),
            "y" | "yes" | "on" | "true" | "t" => "1",
            "n" | "no" | "off" | "false" | "f" => "0",
            _ => value.trim(),
        };
        if value.contains('\n') {
            return Err(Failure::new("`value` must be one line"));
        }
        Ok(Some(value.into()))
    }

    fn command(&self) -> Command {
        sbin("sysctl").flag("-e", self.ignoreerrors).untranslated()
    }
}

/// The change to the running kernel, if it does not have the value.
fn drift(name: &str, answer: &Output, wanted: &str) -> Option<Effect> {
    let now = answer.stdout_text();
    if answer.succeeded() && same_words(&now, wanted) {
        return None;
    }
    let before = (!now.is_empty()).then(|| map! { "value" => now.trim() });
    let after = Some(map! { "value" => wanted });
    Some(Effect::state(Subject::Other("kernel setting"), name, before, after))
}

fn same_words(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}

fn run(plan: &mut Plan, effect: Option<Effect>, command: Command, complaint: String) {
    plan.predicted.changed = true;
    let run = Run::new(command, move |output, outcome| {
        let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
        // `sysctl` exits with 0 after some values that the kernel refused.
        let is_refusal = |line: &str| {
            line.starts_with("sysctl: setting key ")
                && (line.ends_with("Invalid argument") || line.ends_with("Read-only file system"))
        };
        if output.succeeded() && !stderr.lines().any(is_refusal) {
            return Ok(outcome);
        }
        Err(Failure::new(format!("{complaint}: {stdout}{stderr}")))
    });
    plan.add(effect, run);
}

fn setting(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=').filter(|_| !line.starts_with(['#', ';']))?;
    Some((name.trim(), value.trim()))
}

/// The new text, if it must change. As in Ansible, every line is then tidied and repeats go.
fn edit(text: &str, name: &str, wanted: Option<&str>) -> Option<String> {
    let lines = || text.lines().map(str::trim);
    let now = lines().filter_map(setting).rfind(|(key, _)| *key == name).map(|(_, value)| value);
    if now == wanted {
        return None;
    }
    let (mut written, mut new) = (HashMap::new(), String::new());
    for line in lines() {
        let Some((key, value)) = setting(line) else {
            new.extend([line, "\n"]);
            continue;
        };
        let value = if key == name { wanted } else { Some(value) };
        // A repeat with another value stays, since it is the one that counts.
        if let Some(value) = value.filter(|value| written.insert(key, *value) != Some(value)) {
            new.extend([key, "=", value, "\n"]);
        }
    }
    if let Some(value) = wanted.filter(|_| now.is_none()) {
        new.extend([name, "=", value, "\n"]);
    }
    Some(new)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn in_effect(text: &str) -> HashMap<&str, &str> {
        text.lines().map(str::trim).filter_map(setting).collect()
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(512))]

        #[test]
        fn an_edit_changes_one_setting(text in "([ #;]?[abc]? ?=? ?[12]?\r?\n){0,8}", wanted in proptest::option::of("[12]")) {
            let new = edit(&text, "a", wanted.as_deref()).unwrap_or(text.clone());
            let (mut before, mut after) = (in_effect(&text), in_effect(&new));
            before.remove("a");
            prop_assert_eq!(after.remove("a"), wanted.as_deref());
            prop_assert_eq!(before, after);
        }
    }
}

//! Lab hosts for tests, through the `tests/lab/lab` tool.

use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::{env, fs};

use libtest_mimic::Trial;
use serde_json::json;

use crate::compare::differences;
use crate::{Result, repository_path};

/// A running lab. It is removed when dropped, or soon after this process is killed.
pub struct Lab {
    name: String,
    inventory: PathBuf,
}

impl Lab {
    pub fn up(image: &str, hosts: &[&str]) -> Result<Self> {
        Self::start(&["--image", image], hosts)
    }

    /// Like [`Lab::up`], but each host is a virtual machine.
    pub fn up_vms(image: &str, hosts: &[&str]) -> Result<Self> {
        Self::start(&["--vm", "--image", image], hosts)
    }

    /// Like [`Lab::up`], but on the file system of this machine, whatever Docker's storage is.
    pub fn up_for_timing(image: &str, hosts: &[&str]) -> Result<Self> {
        Self::start(&["--volumes", "--image", image], hosts)
    }

    /// Like [`Lab::up`], but `folder` is one and the same on every host.
    pub fn up_sharing(folder: &str, image: &str, hosts: &[&str]) -> Result<Self> {
        Self::start(&["--share", folder, "--image", image], hosts)
    }

    fn start(options: &[&str], hosts: &[&str]) -> Result<Self> {
        let owner = process::id().to_string();
        let name = tool(&[&["up", "--owner", &owner], options, hosts].concat())?;
        let name = name.trim().to_owned();
        let inventory = tool(&["inventory", &name])?.trim().into();
        Ok(Self { name, inventory })
    }

    pub fn inventory(&self) -> PathBuf {
        self.inventory.clone()
    }

    /// One of the lab's own files: `key`, `key.pub`, `known_hosts` or `HOST.ecdsa.pub`.
    pub fn file(&self, name: &str) -> PathBuf {
        self.inventory.with_file_name(name)
    }

    pub fn address(&self, host: &str) -> Result<String> {
        let (inventory, start) =
            (fs::read_to_string(&self.inventory)?, format!("{host} ansible_host="));
        let address = inventory.lines().find_map(|line| line.strip_prefix(&start));
        Ok(address.ok_or(format!("the lab has no host {host}"))?.to_owned())
    }

    /// The start that the lab's addresses share, such as `198.19.7.`.
    pub fn network(&self) -> Result<String> {
        let known_hosts = fs::read_to_string(self.file("known_hosts"))?;
        Ok(known_hosts.split_inclusive('.').take(3).collect())
    }

    /// Docker's name for the host.
    pub fn container(&self, host: &str) -> String {
        format!("converge-{}-{host}", self.name)
    }

    /// Runs a script as root under `sh -eu`, and returns what it printed.
    pub fn sh(&self, host: &str, script: &str) -> Result<String> {
        tool(&["exec", &self.name, host, "sh", "-euc", script])
    }

    /// What a script prints. A command that fails, as on a file that is not there yet, is part of that.
    pub(crate) fn observe(&self, host: &str, script: &str) -> Result<String> {
        let text = self.sh(host, &format!("set +eu\n(\n{script}\n)\nprintf END"))?;
        Ok(text.strip_suffix("END").ok_or("the output of observe.sh was cut short")?.to_owned())
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        if let Err(error) = tool(&["down", &self.name]) {
            eprintln!("warning: {}", error.message().unwrap_or_default());
        }
    }
}

/// A test says by its name that it needs a virtual machine.
pub(crate) fn needs_vm(test: &str) -> bool {
    test.starts_with("vm-") || test.starts_with("vm_")
}

/// Whether `make test` runs it.
pub fn is_quick(test: &str) -> bool {
    !needs_vm(test) && !test.starts_with("slow")
}

/// A test that needs the lab, and so is left out unless `CONVERGE_LAB=1`, or for a virtual
/// machine `CONVERGE_VM=1`, or if its name says that it is slow `CONVERGE_SLOW=1`.
pub fn trial(name: &str, test: impl FnOnce() -> Result + Send + 'static) -> Trial {
    let (kind, switch) = match name {
        _ if needs_vm(name) => ("vm", "CONVERGE_VM"),
        _ if is_quick(name) => ("lab", "CONVERGE_LAB"),
        _ => ("slow", "CONVERGE_SLOW"),
    };
    let is_enabled = env::var_os(switch).is_some_and(|value| value == "1");
    Trial::test(name, test).with_kind(kind).with_ignored_flag(!is_enabled)
}

/// Fails with `complaint` and the lines that differ, if any do.
pub fn expect_same(complaint: &str, before: &[String], after: &[String]) -> Result {
    match differences(&json!({complaint: before}), &json!({complaint: after})) {
        lines if lines.is_empty() => Ok(()),
        lines => Err(lines.join("\n").into()),
    }
}

fn tool(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(repository_path("tests/lab/lab"));
    let result = command.args(arguments).stdin(Stdio::null()).output()?;
    let printed = String::from_utf8_lossy(&result.stdout).into_owned();
    if result.status.success() {
        return Ok(printed);
    }
    let (asked, complaint) = (arguments.join(" "), String::from_utf8_lossy(&result.stderr));
    Err(format!("`lab {asked:.200}` failed ({}):\n{printed}{complaint}", result.status).into())
}

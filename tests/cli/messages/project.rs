//! A scratch repository to run the binary in.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const INVENTORY: &str = "\
all:
  vars: {ansible_connection: local}
  children:
    proxmox_sp: {hosts: {pve1: , pve2: }}
    routers: {hosts: {edge: }}
";

pub struct Project(TempDir);

pub struct Ran {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// With an inventory of local hosts, and `site` as the usual playbook.
    pub fn new(site: &str) -> Self {
        Self(TempDir::new().unwrap())
            .with("inventory/hosts.yaml", INVENTORY)
            .with("site.yaml", site)
    }

    pub fn with(self, name: &str, text: &str) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    /// One host at a time, so that the order of lines is fixed.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        let folder = self.0.path().canonicalize().unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_converge"))
            .args(arguments)
            .current_dir(&folder)
            .env_clear()
            .envs([("PATH", Path::new("/usr/bin:/bin")), ("HOME", &folder)])
            .env("ANSIBLE_FORKS", "1")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace(folder.to_str().unwrap(), ".");
        let exit = output.status.code().unwrap();
        Ran { exit, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n--- stdout\n{}--- stderr\n{}", self.exit, self.stdout, self.stderr)
    }
}

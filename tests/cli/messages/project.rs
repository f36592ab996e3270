//! A scratch repository to run the binary in.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const CONVERGE: &str = env!("CARGO_BIN_EXE_converge");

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

    /// With one play of these tasks, which are written in flow style.
    pub fn of_tasks(hosts: &str, tasks: &str) -> Self {
        Self::new(&format!("- {{hosts: {hosts}, gather_facts: false, tasks: [{tasks}]}}"))
    }

    /// Puts a script on the `PATH` of [`Self::run_with_programs`].
    pub fn add_program(&self, name: &str, script: &str) {
        let path = self.path("bin").join(name);
        std::fs::create_dir_all(self.path("bin")).unwrap();
        std::fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn run_with_programs(&self, arguments: &[&str]) -> Ran {
        let mut command = self.command(CONVERGE);
        self.ran(command.args(arguments).env("PATH", self.search_path()).output().unwrap())
    }

    pub fn search_path(&self) -> String {
        format!("{}:/usr/bin:/bin", self.path("bin").display())
    }

    /// Adds a `program` that does something before the real one starts, unless only its version is asked.
    pub fn precede(&self, program: &str, script: &str) {
        let real = format!("PATH=${{PATH#*:}} exec {program} \"$@\"");
        self.add_program(program, &format!("[ \"$*\" != --version ] || {real}\n{script}\n{real}"));
    }

    pub fn run_before(&self, program: &str, script: &str, arguments: &[&str]) -> Ran {
        self.precede(program, script);
        self.run_with_programs(arguments)
    }

    pub fn with(self, name: &str, text: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.ran(self.command(CONVERGE).args(arguments).output().unwrap())
    }

    /// One host at a time, so that the order of lines is fixed.
    pub fn command(&self, program: &str) -> Command {
        let (mut command, folder) = (Command::new(program), self.0.path().canonicalize().unwrap());
        command.current_dir(&folder).env_clear().env("ANSIBLE_FORKS", "1");
        command.envs([("PATH", Path::new("/usr/bin:/bin")), ("HOME", &folder)]);
        command.env("CONVERGE_LOCK_FOLDER", &folder);
        command.env("CONVERGE_ROOT_STATE", folder.join(".local/state/converge"));
        command.envs(std::env::vars().filter(|(name, _)| name == "CONVERGE_HELPER"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A signal gives the exit code that a shell would show.
    pub fn ran(&self, Output { status, stdout, stderr }: Output) -> Ran {
        let folder = self.0.path().canonicalize().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace(folder.to_str().unwrap(), ".");
        let exit = status.code().unwrap_or_else(|| 128 + status.signal().unwrap());
        Ran { exit, stdout: text(&stdout), stderr: text(&stderr) }
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n--- stdout\n{}--- stderr\n{}", self.exit, self.stdout, self.stderr)
    }
}

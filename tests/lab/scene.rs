//! A lab, a sandbox holding the playbooks in `plays`, and checks on what converge prints.

use std::fs;
use std::process::Command;

use converge_test_support::lab::Lab;
use converge_test_support::{Engine, Output, Result, Sandbox, repository_path};

pub struct Scene {
    pub lab: Lab,
    pub sandbox: Sandbox,
}

impl Scene {
    pub fn new(hosts: &[&str]) -> Result<Self> {
        Self::on("plain", hosts)
    }

    pub fn on(image: &str, hosts: &[&str]) -> Result<Self> {
        Self::around(Lab::up(image, hosts)?)
    }

    pub fn around(lab: Lab) -> Result<Self> {
        let engine = Engine::converge(env!("CARGO_BIN_EXE_converge"));
        let sandbox = Sandbox::new(&engine, &repository_path("tests/lab/plays"))?;
        Ok(Self { lab, sandbox })
    }

    /// `converge ARGUMENTS -i INVENTORY`, with the lab's inventory.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command();
        command.args(arguments).arg("-i").arg(self.lab.inventory());
        command
    }

    pub fn converge(&self, arguments: &[&str]) -> Result<Output> {
        self.sandbox.run(&mut self.command(arguments))
    }

    /// Writes a file in the sandbox's home, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> Result<String> {
        let path = self.sandbox.home().join(name);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        fs::write(&path, text)?;
        Ok(path.display().to_string())
    }

    /// Every file on a host with its attributes and checksum, apart from logs and other mounts.
    pub fn every_file(&self, host: &str) -> Result<Vec<String>> {
        Ok(self.lab.sh(host, include_str!("every-file.sh"))?.lines().map(str::to_owned).collect())
    }
}

pub fn path_of(file: &str) -> String {
    repository_path(file).display().to_string()
}

/// Checks that panic with the whole output, and can be chained.
pub trait Expect {
    fn exits(&self, code: i32) -> &Self;
    fn says(&self, text: &str) -> &Self;
    fn never_says(&self, text: &str) -> &Self;
    /// Counters of a host's recap, such as `ok=2 failed=0`.
    fn counts(&self, host: &str, counters: &str) -> &Self;
}

impl Expect for Output {
    #[track_caller]
    fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.exit, code, "wrong exit code:\n{}", self.text);
        self
    }

    #[track_caller]
    fn says(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "`{text}` is missing from:\n{}", self.text);
        self
    }

    #[track_caller]
    fn never_says(&self, text: &str) -> &Self {
        assert!(!self.text.contains(text), "`{text}` must not be in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn counts(&self, host: &str, counters: &str) -> &Self {
        let recap = self.recap();
        let names = counters.split(' ').filter_map(|pair| pair.split('=').next());
        let found: Vec<_> = names.map(|name| format!("{name}={}", recap[host][name])).collect();
        assert_eq!(found.join(" "), counters, "wrong recap for {host}:\n{}", self.text);
        self
    }
}

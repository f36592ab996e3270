//! A lab, a sandbox holding the playbooks in `plays`, and checks on what converge prints.

use std::fs;
use std::process::Command;
use std::time::Duration;

pub use converge_test_support::Dice;
use converge_test_support::lab::Lab;
use converge_test_support::relay::Relay;
use converge_test_support::{
    Engine, Output, Result, Running, Sandbox, eventually, repository_path,
};

pub const HOST_FAILED: i32 = 2;
pub const UNREACHABLE: i32 = 4;
pub const DRIFT: i32 = 6;
pub const UNKNOWN: i32 = 7;
pub const INTERRUPTED: i32 = 99;

pub const NO_KEY: &str = "ansible_ssh_private_key_file=/no/key";
/// The image for whatever the usual host lacks.
pub const UNUSUAL: &str = "busybox+dropbear-bin+opendoas+tcsh+strace";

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

    /// Like [`Scene::converge`], without waiting. The arguments may end with `--` and a command.
    pub fn start(&self, arguments: &[&str]) -> Result<Running<'_>> {
        let (options, command) = arguments
            .split_at(arguments.iter().position(|word| *word == "--").unwrap_or(arguments.len()));
        self.sandbox.start(self.command(options).args(command))
    }

    /// A play on `web1` that prints `I am USER`, with these extra variables.
    pub fn whoami_command(&self, variables: &[&str]) -> Command {
        let mut command = self.command(&["whoami.yaml", "--limit", "web1"]);
        command.args(variables.iter().flat_map(|variable| ["-e", variable]));
        command
    }

    pub fn whoami(&self, variables: &[&str]) -> Result<Output> {
        self.sandbox.run(&mut self.whoami_command(variables))
    }

    pub fn out_variable(&self) -> String {
        format!("out={}", self.sandbox.out().display())
    }

    /// Waits until the script succeeds on the host.
    pub fn await_on(&self, host: &str, script: &str) -> Result {
        eventually(|| self.lab.sh(host, script))
    }

    /// Replaces the lines that were given before.
    pub fn configure_sshd(&self, host: &str, lines: &str) -> Result {
        self.lab
            .sh(
                host,
                &format!("echo '{lines}' >/etc/ssh/sshd_config.d/1.conf; systemctl restart ssh"),
            )
            .map(drop)
    }

    pub fn relay(&self, host: &str) -> Result<Relay> {
        Ok(Relay::to(&format!("{}:22", self.lab.address(host)?), Duration::ZERO)?)
    }

    /// The variables that lead to the host through its relay.
    pub fn through(&self, relay: &Relay, host: &str) -> Result<String> {
        let alias = format!("ansible_ssh_extra_args=-oHostKeyAlias={}", self.lab.address(host)?);
        Ok(format!("ansible_host=127.0.0.1 ansible_port={} {alias}", relay.port))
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

/// Replaces the SSH options in the lab's inventory.
pub fn ssh_arguments(arguments: &str) -> String {
    serde_json::json!({"ansible_ssh_common_args": arguments}).to_string()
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

//! The example fleet's roles, run as an operator runs them: through `make`.

mod compose;
mod kernels;
mod linstor;
mod readiness;
mod template;
mod tofu;
mod upgrade;

use std::fs;
use std::process::Command;

use converge_test_support::lab::Lab;
use converge_test_support::{Engine, Output, Result};

use crate::scene::{Expect, Scene, path_of};

pub fn tests() -> Vec<crate::Test> {
    [
        upgrade::TESTS,
        readiness::TESTS,
        template::TESTS,
        linstor::TESTS,
        kernels::TESTS,
        compose::TESTS,
        tofu::TESTS,
    ]
    .concat()
}

/// Where the stand-ins keep their state.
const OWN: &str = "/var/lib/stand-in";

/// Where their scripts are.
const VENDORS: &str = "/usr/local/lib/lab-vendors";

const FAST_AND_LOCAL: &str = "
pve_poll_interval=1
pve_recovery_timeout=15
pve_dns_fallback=127.0.0.54
pve_minimum_free_mib={'/': 100, '/boot': 100}
linstor_repository=file:/srv/vendor/linbit
linstor_keyring_package=/srv/vendor/linbit/linbit-keyring.deb
";

pub struct Fleet {
    pub scene: Scene,
    /// Real Ansible, if `COMPARE_WITH` names it to run the roles.
    ansible: Option<Engine>,
    inventory: String,
}

impl Fleet {
    /// `up` is given the name of the image to start.
    pub fn start(packages: &str, up: impl FnOnce(&str) -> Result<Lab>) -> Result<Self> {
        let ansible = Engine::reference()?;
        let base =
            if ansible.is_some() { "reference+python3-requests+python3-yaml" } else { "plain" };
        let scene = Scene::around(up(&format!("{base}+{packages}"))?)?;
        let groups = include_str!("../fleet.ini");
        let hosts = fs::read_to_string(scene.lab.inventory())?;
        let inventory = scene.write("fleet", &format!("{hosts}\n{groups}{FAST_AND_LOCAL}"))?;
        Ok(Self { scene, ansible, inventory })
    }

    /// Proxmox 8 nodes, which are a cluster if there are several.
    pub fn proxmox(nodes: &[&str]) -> Result<Self> {
        Self::proxmox_on(|image| Lab::up_sharing("/etc/pve", image, nodes))
    }

    pub fn proxmox_on(up: impl FnOnce(&str) -> Result<Lab>) -> Result<Self> {
        let fleet = Self::start("vendors", up)?;
        fleet.scene.converge(&[&path_of("tests/lab/roles/cluster.yaml")])?.exits(0);
        Ok(fleet)
    }

    pub fn join(&self, group: &str, host: &str) -> Result {
        let inventory = fs::read_to_string(&self.inventory)?;
        Ok(fs::write(&self.inventory, format!("{inventory}\n[{group}]\n{host}\n"))?)
    }

    /// Replaces a host's variables.
    pub fn set(&self, host: &str, yaml: &str) -> Result {
        self.scene.write(&format!("host_vars/{host}.yaml"), yaml).map(drop)
    }

    /// `make ARGUMENTS` in the repository, for this fleet.
    pub fn make(&self, arguments: &str) -> Result<Output> {
        let inventory = format!("INVENTORY={}", self.inventory);
        self.run_make(self.make_command().args(arguments.split(' ')).arg(inventory))
    }

    pub fn make_command(&self) -> Command {
        let mut command = self.scene.sandbox.isolated("make".as_ref());
        command.args(["--no-print-directory", "-C", &path_of("")]).env_remove("MAKEFLAGS");
        let program = match &self.ansible {
            Some(ansible) => {
                command.env("REFERENCE_PLAYBOOK", ansible.program());
                path_of("tests/lab/roles/as-ansible.sh")
            }
            None => env!("CARGO_BIN_EXE_converge").to_owned(),
        };
        command.arg(format!("CONVERGE={program}"));
        command
    }

    /// The exit code is converge's. make's own is 2 for any failure, but it prints the other.
    pub fn run_make(&self, command: &mut Command) -> Result<Output> {
        let mut output = self.scene.sandbox.run(command)?;
        let code = output.text.rsplit_once("] Error ").map(|(_, code)| code.trim().parse());
        output.exit = code.unwrap_or(Ok(output.exit))?;
        Ok(output)
    }

    pub fn sh(&self, host: &str, script: &str) -> Result<String> {
        Ok(self.scene.lab.sh(host, script)?.trim_end().to_owned())
    }

    pub fn version(&self, node: &str) -> Result<String> {
        self.sh(node, "pveversion | cut -d / -f 2")
    }

    /// Every file on a host, apart from what apt, corosync and converge note for themselves.
    pub fn files(&self, host: &str) -> Result<Vec<String>> {
        let mut files = self.scene.every_file(host)?;
        let notes = ["/var/cache/apt/", "/var/lib/corosync/", "/var/lib/converge"];
        files.retain(|line| !notes.iter().any(|folder| line.contains(folder)));
        Ok(files)
    }

    /// What the stand-ins have seen since this was last asked: reboots, maintenance and `noout`.
    pub fn events(&self, node: &str) -> Result<String> {
        self.sh(node, "cd /etc/pve/stand-in; cat events; : >events")
    }

    /// A run that must succeed and change nothing.
    pub fn is_quiet(&self, arguments: &str) -> Result {
        let run = self.make(arguments)?;
        let recap = run.exits(0).recap();
        let hosts = recap.as_object().filter(|hosts| !hosts.is_empty()).ok_or("no recap")?;
        for host in hosts.keys() {
            run.counts(host, "changed=0");
        }
        Ok(())
    }
}

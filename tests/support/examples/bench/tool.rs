//! The tools that run a playbook, each in its fastest configuration.

use std::fs;
use std::process::Command;

use converge_test_support::Result;

use crate::Bench;
use crate::target::Target;

pub const INVENTORY: &str = "hosts.ini";

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Converge,
    NoHelper,
    Volant,
    Mitogen,
    Pipelining,
    Ansible,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Converge => "converge",
            Self::NoHelper => "converge --no-helper",
            Self::Volant => "Volant",
            Self::Mitogen => "Ansible with Mitogen",
            Self::Pipelining => "Ansible with pipelining",
            Self::Ansible => "Ansible",
        }
    }

    /// Whether a run is short enough to be repeated, and for chance to matter.
    pub fn is_quick(self) -> bool {
        matches!(self, Self::Converge | Self::NoHelper | Self::Volant)
    }

    pub fn play(self, bench: &Bench, playbook: &str, targets: &[Target]) -> Result<Command> {
        write_inventory(bench, targets)?;
        let mut command = bench.command(match self {
            Self::Converge | Self::NoHelper => bench.converge.clone(),
            Self::Volant => bench.volant.join("bin/volant"),
            _ => bench.peers.join("ansible-playbook"),
        });
        command.args((self == Self::Volant).then_some("playbook"));
        command.args([playbook, "-i", INVENTORY, "--forks", "10"]);
        self.configure(bench, &mut command)?;
        Ok(command)
    }

    pub fn configure(self, bench: &Bench, command: &mut Command) -> Result {
        command.env("ANSIBLE_PIPELINING", (self != Self::Ansible).to_string());
        match self {
            Self::Converge | Self::NoHelper => command
                .env("CONVERGE_HELPER", (self == Self::Converge).to_string())
                .env("CONVERGE_PYTHON", bench.peers.join("python3")),
            Self::Volant => command
                .env("VOLANT_AGENT_DIR", bench.volant.join("agents"))
                .env("VOLANT_PYTHON", bench.volant.join("python/bin/python3"))
                .envs([("VOLANT_RUNTIME", "system"), ("VOLANT_BATCHING", "1")]),
            Self::Mitogen => command
                .env("ANSIBLE_STRATEGY", "mitogen_linear")
                .env("ANSIBLE_STRATEGY_PLUGINS", mitogen_strategies(bench)?),
            Self::Pipelining | Self::Ansible => command,
        };
        Ok(())
    }
}

pub fn write_inventory(bench: &Bench, targets: &[Target]) -> Result {
    let lines: String = targets.iter().map(Target::inventory_line).collect();
    Ok(fs::write(bench.sandbox.case().join(INVENTORY), lines)?)
}

fn mitogen_strategies(bench: &Bench) -> Result<String> {
    let find = "import ansible_mitogen as m; print(m.__path__[0] + '/plugins/strategy', end='')";
    let found = Command::new(bench.peers.join("python3")).args(["-c", find]).output()?;
    Ok(String::from_utf8(found.stdout)?)
}

//! The workload, under each tool.

use std::fs;
use std::process::Command;
use std::time::Duration;

use converge_test_support::lab::Lab;
use converge_test_support::relay::Relay;
use converge_test_support::{Output, Result};

use crate::Bench;
use crate::measure::{Cost, expect_recap, median};

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Converge,
    Mitogen,
    Pyinfra,
    Pipelining,
    Ansible,
}

/// Only these can be the fastest, and each has a host of its own.
const FAST: [Tool; 3] = [Tool::Converge, Tool::Mitogen, Tool::Pyinfra];

/// For converge's further first runs.
const SPARE_HOSTS: [&str; 4] = ["spare-a", "spare-b", "spare-c", "spare-d"];

/// A host's name, address and port.
type Target<'a> = (&'a str, String, u16);

pub fn one_host(bench: &mut Bench) -> Result {
    let lab = Lab::up("reference", &[&FAST.map(Tool::host)[..], &SPARE_HOSTS].concat())?;
    let direct = |tool: Tool| -> Result<_> { Ok([(tool.host(), lab.address(tool.host())?, 22)]) };
    let observe = |tool: Tool| lab.sh(tool.host(), include_str!("../../../workload/observe.sh"));
    for tool in FAST {
        let mut fresh = [tool.host()].into_iter().chain(SPARE_HOSTS);
        let cost = median(tool.rounds(), || {
            tool.first(bench, &lab, fresh.next().ok_or("no fresh host is left")?)
        })?;
        if without_ids(&observe(tool)?) != without_ids(&observe(Tool::Converge)?) {
            return Err(format!("{} left another result:\n{}", tool.name(), observe(tool)?).into());
        }
        bench.report.add("First run, 1 host", tool.name(), cost);
    }
    for tool in FAST.into_iter().chain([Tool::Pipelining, Tool::Ansible]) {
        let cost = median(tool.rounds(), || tool.converged(bench, &lab, &direct(tool)?))?;
        bench.report.add("Converged, 1 host", tool.name(), cost);
    }
    for tool in FAST {
        let cost = median(tool.rounds(), || {
            let address = lab.address(tool.host())?;
            let relay = Relay::to(&format!("{address}:22"), Duration::from_millis(50))?;
            let known = fs::read_to_string(lab.file("known_hosts"))?;
            let line =
                known.lines().find_map(|line| line.strip_prefix(&address)).unwrap_or_default();
            fs::write(
                lab.file("known_hosts"),
                format!("{known}[127.0.0.1]:{}{line}\n", relay.port),
            )?;
            let cost =
                tool.converged(bench, &lab, &[(tool.host(), "127.0.0.1".into(), relay.port)])?;
            Ok(Cost { round_trips: Some(relay.round_trips()), ..cost })
        })?;
        bench.report.add("Converged, 50 ms round trip", tool.name(), cost);
    }
    Ok(())
}

pub fn ten_hosts(bench: &mut Bench) -> Result {
    let names: Vec<_> = (1..=10).map(|number| format!("host{number}")).collect();
    let lab = Lab::up("reference", &names.iter().map(String::as_str).collect::<Vec<_>>())?;
    let targets = names
        .iter()
        .map(|name| Ok((&**name, lab.address(name)?, 22)))
        .collect::<Result<Vec<_>>>()?;
    bench.measure(&mut Tool::Converge.command(bench, &lab, &targets)?)?;
    for tool in FAST {
        let cost = median(tool.rounds(), || tool.converged(bench, &lab, &targets))?;
        bench.report.add("Converged, 10 hosts", tool.name(), cost);
    }
    Ok(())
}

/// Without the accounts, since pyinfra gives them other numbers.
fn without_ids(observed: &str) -> Vec<&str> {
    observed.lines().filter(|line| line.starts_with('/')).collect()
}

impl Tool {
    fn name(self) -> &'static str {
        match self {
            Self::Converge => "converge",
            Self::Mitogen => "Ansible with Mitogen",
            Self::Pyinfra => "pyinfra",
            Self::Pipelining => "Ansible with pipelining",
            Self::Ansible => "Ansible",
        }
    }

    fn host(self) -> &'static str {
        match self {
            Self::Converge => "twin-a",
            Self::Pyinfra => "twin-b",
            _ => "twin-c",
        }
    }

    fn rounds(self) -> usize {
        if self == Self::Converge { 5 } else { 1 }
    }

    fn first(self, bench: &Bench, lab: &Lab, host: &str) -> Result<Cost> {
        let mut command = self.command(bench, lab, &[(host, lab.address(host)?, 22)])?;
        let (cost, output) = bench.measure_on(lab, host, &mut command)?;
        if self == Self::Pyinfra {
            Ok(cost)
        } else {
            expect_recap(&output, 1, 102, 70).map(|()| cost)
        }
    }

    fn converged(self, bench: &Bench, lab: &Lab, targets: &[Target]) -> Result<Cost> {
        let (cost, output) =
            bench.measure_on(lab, targets[0].0, &mut self.command(bench, lab, targets)?)?;
        self.expect_no_change(&output, targets.len()).map(|()| cost)
    }

    fn expect_no_change(self, output: &Output, hosts: usize) -> Result {
        if self != Self::Pyinfra {
            return expect_recap(output, hosts, 101, 0);
        }
        // Operations, then those that ran, failed and had nothing to do. Its commands count as run.
        let total =
            output.text.lines().rfind(|line| line.contains("Grand total")).unwrap_or_default();
        let expected = [100 * hosts, 10 * hosts, 90 * hosts];
        let found: Vec<usize> =
            total.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        if found == expected { Ok(()) } else { Err(format!("pyinfra ended with `{total}`").into()) }
    }

    fn command(self, bench: &Bench, lab: &Lab, targets: &[Target]) -> Result<Command> {
        let [key, known] = ["key", "known_hosts"].map(|name| lab.file(name).display().to_string());
        let line = |(name, address, port): &Target| match self {
            Self::Pyinfra => format!(
                "('{name}', dict(ssh_hostname='{address}', ssh_port={port}, ssh_user='root', \
                 ssh_key='{key}', ssh_known_hosts_file='{known}')),\n"
            ),
            _ => format!(
                "{name} ansible_host={address} ansible_port={port} ansible_user=root \
                 ansible_ssh_private_key_file={key} ansible_ssh_common_args=-oUserKnownHostsFile={known}\n"
            ),
        };
        let (lines, folder): (String, _) =
            (targets.iter().map(line).collect(), bench.sandbox.case());
        if self == Self::Pyinfra {
            fs::write(folder.join("hosts.py"), format!("hosts = [{lines}]"))?;
            let mut command = bench.command(bench.peers.join("pyinfra"));
            command.args(["-y", "hosts.py", "pyinfra_deploy.py"]);
            return Ok(command);
        }
        fs::write(folder.join("hosts.ini"), lines)?;
        let program = if self == Self::Converge {
            bench.converge.clone()
        } else {
            bench.peers.join("ansible-playbook")
        };
        let mut command = bench.command(program);
        command.args(["site.yml", "-i", "hosts.ini", "--forks", "10"]);
        command.env("ANSIBLE_PIPELINING", (self != Self::Ansible).to_string());
        if self == Self::Mitogen {
            let find =
                "import ansible_mitogen as m; print(m.__path__[0] + '/plugins/strategy', end='')";
            let found = Command::new(bench.peers.join("python3")).args(["-c", find]).output()?;
            command.env("ANSIBLE_STRATEGY", "mitogen_linear");
            command.env("ANSIBLE_STRATEGY_PLUGINS", String::from_utf8(found.stdout)?);
        }
        Ok(command)
    }
}

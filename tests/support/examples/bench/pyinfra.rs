//! The workload as a deploy of pyinfra.

use std::fs;

use converge_test_support::{Output, Result};

use crate::Bench;
use crate::measure::Cost;
use crate::target::Target;

pub const NAME: &str = "pyinfra";

pub fn deploy(bench: &Bench, targets: &[Target]) -> Result<(Cost, Output)> {
    let line = |target: &Target| {
        let Target { host, address, port, .. } = target;
        format!(
            "('{host}', dict(ssh_hostname='{address}', ssh_port={port}, ssh_user='root', \
             ssh_key='{}', ssh_known_hosts_file='{}')),\n",
            target.key(),
            target.known_hosts()
        )
    };
    let lines: String = targets.iter().map(line).collect();
    fs::write(bench.sandbox.case().join("hosts.py"), format!("hosts = [{lines}]"))?;
    let mut command = bench.command(bench.peers.join("pyinfra"));
    bench.measure_on(&targets[0], command.args(["-y", "hosts.py", "pyinfra_deploy.py"]))
}

pub fn converged(bench: &Bench, targets: &[Target]) -> Result<Cost> {
    let (cost, output) = deploy(bench, targets)?;
    // Operations, then those that ran and had nothing to do. Its commands count as run.
    let total = output.text.lines().rfind(|line| line.contains("Grand total")).unwrap_or_default();
    let expected = [100, 10, 90].map(|count| count * targets.len());
    let found: Vec<usize> = total.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    if found == expected { Ok(cost) } else { Err(format!("pyinfra ended with `{total}`").into()) }
}

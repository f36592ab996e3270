//! The workload, under each tool.

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use crate::measure::{Cost, expect_recap};
use crate::target::{Distance, Target};
use crate::tool::Tool;
use crate::{Bench, pyinfra};

const PLAYBOOK: &str = "site.yml";
const ROUNDS: usize = 7;
const FIRST_ROUNDS: usize = 3;
/// Only these can be the fastest.
const FAST: [Tool; 3] = [Tool::Converge, Tool::Volant, Tool::Mitogen];

/// Every run has a fresh host, which must end as all the others do.
pub fn first_run(bench: &mut Bench) -> Result {
    const WORK: &str = "First run, 1 host";
    let mut expected = None;
    let mut on_fresh_host = |run: &dyn Fn(&[Target]) -> Result<Cost>| {
        let lab = Lab::up_for_timing("reference", &["target"])?;
        let cost = run(&[Target::new(&lab, "target", Distance::Near)?])?;
        let observed = lab.sh("target", include_str!("../../../workload/observe.sh"))?;
        if files(&observed) != files(expected.get_or_insert(observed.clone())) {
            return Err(format!("a tool left another result:\n{observed}").into());
        }
        Ok(cost)
    };
    bench.race(WORK, &FAST, FIRST_ROUNDS, |bench, tool| {
        on_fresh_host(&|targets| play(bench, tool, targets, (102, 70)))
    })?;
    let cost = on_fresh_host(&|targets| Ok(pyinfra::deploy(bench, targets)?.0))?;
    bench.report.add(WORK, pyinfra::NAME, cost);
    Ok(())
}

pub fn one_host(bench: &mut Bench) -> Result {
    let lab = Lab::up_for_timing("reference", &["target"])?;
    let at = |distance| Target::new(&lab, "target", distance).map(|target| [target]);
    prepare(bench, &at(Distance::Near)?)?;
    let others = [Tool::NoHelper, Tool::Pipelining, Tool::Ansible];
    for (work, distance, tools) in [
        ("Converged, 1 host", Distance::Near, [&FAST[..], &others].concat()),
        ("Converged, 50 ms round trip", Distance::Far, [&FAST[..], &others[..1]].concat()),
    ] {
        bench.race(work, &tools, ROUNDS, |bench, tool| converged(bench, tool, &at(distance)?))?;
        let cost = pyinfra::converged(bench, &at(distance)?)?;
        bench.report.add(work, pyinfra::NAME, cost);
    }
    bench.race("The same, with the helper to upload", &[Tool::Converge], ROUNDS, |bench, tool| {
        lab.sh("target", "rm -r /dev/shm/converge-helper-*")?;
        converged(bench, tool, &at(Distance::Far)?)
    })
}

pub fn ten_hosts(bench: &mut Bench) -> Result {
    const WORK: &str = "Converged, 10 hosts";
    let names: Vec<_> = (1..=10).map(|number| format!("host{number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let lab = Lab::up_for_timing("reference", &names)?;
    let targets = names.iter().map(|name| Target::new(&lab, name, Distance::Near));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    prepare(bench, &targets)?;
    bench.race(WORK, &FAST, ROUNDS, |bench, tool| converged(bench, tool, &targets))?;
    let cost = pyinfra::converged(bench, &targets)?;
    bench.report.add(WORK, pyinfra::NAME, cost);
    Ok(())
}

/// Converges the hosts, and lets Volant upload its agent.
fn prepare(bench: &Bench, targets: &[Target]) -> Result {
    play(bench, Tool::Converge, targets, (102, 70))?;
    converged(bench, Tool::Volant, targets).map(drop)
}

fn converged(bench: &Bench, tool: Tool, targets: &[Target]) -> Result<Cost> {
    play(bench, tool, targets, (101, 0))
}

fn play(bench: &Bench, tool: Tool, targets: &[Target], (ok, changed): (u64, u64)) -> Result<Cost> {
    let (cost, output) =
        bench.measure_on(&targets[0], &mut tool.play(bench, PLAYBOOK, targets)?)?;
    expect_recap(&output, targets.len(), ok, changed).map(|()| cost)
}

/// Without the accounts, since pyinfra gives them other numbers.
fn files(observed: &str) -> Vec<&str> {
    observed.lines().filter(|line| line.starts_with('/')).collect()
}

//! A module that is not native, beside Ansible with pipelining.

use std::fs;

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use crate::Bench;
use crate::measure::{expect_recap, median};

const HOST: &str = "target";
const TASKS: u64 = 30;

pub fn modules(bench: &mut Bench) -> Result {
    let lab = Lab::up("reference", &[HOST])?;
    let task = "    - community.general.read_csv: {path: /etc/group, delimiter: ':', fieldnames: [name, x, id, users], key: name}
      register: read
      failed_when: read.dict.root.id != '0'\n";
    let play =
        format!("- hosts: all\n  gather_facts: false\n  tasks:\n{}", task.repeat(TASKS as usize));
    fs::write(bench.sandbox.case().join("python.yml"), play)?;
    let ansible = bench.peers.join("ansible-playbook");
    for (tool, program) in
        [("converge", bench.converge.clone()), ("Ansible with pipelining", ansible)]
    {
        let mut command = bench.command(program);
        command.args(["python.yml", "-i"]).arg(lab.inventory());
        command
            .env("ANSIBLE_PIPELINING", "true")
            .env("CONVERGE_PYTHON", bench.peers.join("python3"));
        let cost = median(3, || {
            let (cost, output) = bench.measure_on(&lab, HOST, &mut command)?;
            expect_recap(&output, 1, TASKS, 0).map(|()| cost)
        })?;
        bench.report.add("30 tasks of a Python module", tool, cost);
    }
    Ok(())
}

//! A module that is not native, beside Ansible with pipelining.

use std::fs;

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use crate::Bench;
use crate::measure::expect_recap;
use crate::target::{Distance, Target};
use crate::tool::Tool;

const TASKS: u64 = 30;
const TOOLS: [Tool; 3] = [Tool::Converge, Tool::Mitogen, Tool::Pipelining];

pub fn modules(bench: &mut Bench) -> Result {
    let lab = Lab::up_for_timing("reference", &["target"])?;
    let targets = [Target::new(&lab, "target", Distance::Near)?];
    let task = "    - community.general.read_csv: {path: /etc/group, delimiter: ':', fieldnames: [name, x, id, users], key: name}
      register: read
      failed_when: read.dict.root.id != '0'\n";
    let play =
        format!("- hosts: all\n  gather_facts: false\n  tasks:\n{}", task.repeat(TASKS as usize));
    fs::write(bench.sandbox.case().join("python.yml"), play)?;
    bench.race("30 tasks of a Python module", &TOOLS, 3, |bench, tool| {
        let mut command = tool.play(bench, "python.yml", &targets)?;
        let (cost, output) = bench.measure_on(&targets[0], &mut command)?;
        expect_recap(&output, 1, TASKS, 0).map(|()| cost)
    })
}

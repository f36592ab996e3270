//! One case at one size and distance.

use std::process::Command;
use std::{env, fs};

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use super::case::{Case, Work};
use crate::measure::Cost;
use crate::target::{Distance, Target};
use crate::tool::{self, Tool};
use crate::{Bench, salt};

/// The case's own files lie here, below the working folder.
const FOLDER: &str = "wide";

#[derive(Clone, Copy, PartialEq)]
pub enum Runner {
    Converge,
    /// Ansible with Mitogen, or salt-ssh.
    Peer,
    /// The case's bare programs, after one login.
    Programs,
}

pub struct Trial<'a> {
    pub bench: &'a Bench,
    pub lab: &'a Lab,
    pub case: &'a Case,
    pub size: u64,
    pub distance: Distance,
}

pub struct Timed {
    pub cost: Cost,
    /// What the run says that it did, which must be the same for the peer.
    pub summary: String,
}

impl Trial<'_> {
    /// The first run, and then the converged one.
    pub fn run(&self, runner: Runner, host: &str) -> Result<[Timed; 2]> {
        self.lab.sh(host, &self.with_size(&self.case.reset))?;
        self.prepare(host)?;
        let once = |round: usize| {
            let target = Target::new(self.lab, host, self.distance)?;
            match (runner, &self.case.programs) {
                (Runner::Programs, Some(programs)) => self.run_programs(&programs[round], &target),
                _ => self.run_work(runner == Runner::Converge, target),
            }
        };
        Ok([once(0)?, once(1)?])
    }

    fn prepare(&self, host: &str) -> Result {
        let folder = self.bench.sandbox.case().join(FOLDER);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(folder)?;
        let target = Target::new(self.lab, host, Distance::Near)?;
        self.bench.measure(&mut self.script(&self.case.prepare, target)?).map(drop)
    }

    fn run_work(&self, is_ours: bool, target: Target) -> Result<Timed> {
        let (bench, size) = (self.bench, self.size);
        let tool = if is_ours { Tool::Converge } else { Tool::Mitogen };
        let folder = bench.sandbox.case().join(FOLDER);
        match &self.case.work {
            Work::Tasks(tasks) => {
                let head = format!("hosts: all\n  gather_facts: false\n  vars: {{size: {size}}}");
                let tasks: String = tasks.lines().map(|line| format!("    {line}\n")).collect();
                fs::write(folder.join("play.yml"), format!("- {head}\n  tasks:\n{tasks}"))?;
                let targets = [target];
                let mut command = tool.play(bench, &format!("{FOLDER}/play.yml"), &targets)?;
                let (cost, output) = bench.measure_on(&targets[0], &mut command)?;
                let summary = output.recap()[targets[0].host].to_string();
                Ok(Timed { cost, summary })
            }
            Work::States(states) => {
                fs::create_dir_all(folder.join("salt"))?;
                fs::write(folder.join("salt/top.sls"), "base: {'*': [case]}\n")?;
                let states = format!("{{% set size = {size} %}}\n{states}");
                fs::write(folder.join("salt/case.sls"), states)?;
                let (cost, counts) = salt::apply(bench, &folder, is_ours, &target)?;
                Ok(Timed { cost, summary: format!("{counts:?}") })
            }
            Work::Commands { converge, peer } => {
                let mut command =
                    self.script(if is_ours { converge } else { peer }, target.clone())?;
                tool.configure(bench, &mut command)?;
                Ok(Timed {
                    cost: bench.measure_on(&target, &mut command)?.0,
                    summary: String::new(),
                })
            }
        }
    }

    fn run_programs(&self, script: &str, target: &Target) -> Result<Timed> {
        let mut command = self.bench.command("ssh");
        command.args(target.ssh_options()).arg(target.login());
        command.arg(format!("set -eu\n{}", self.with_size(script)));
        Ok(Timed { cost: self.bench.measure_on(target, &mut command)?.0, summary: String::new() })
    }

    /// A script for the controller, with converge and its peers at hand.
    fn script(&self, script: &str, target: Target) -> Result<Command> {
        let bench = self.bench;
        tool::write_inventory(bench, &[target])?;
        let (shared, inventory) = (bench.sandbox.case(), tool::INVENTORY);
        fs::copy(shared.join(inventory), shared.join(FOLDER).join(inventory))?;
        let ours = bench.converge.parent().ok_or("converge lies in no folder")?.display();
        let mut command = bench.command("sh");
        command.args(["-euc", &self.with_size(script)]).current_dir(shared.join(FOLDER));
        command.env("PATH", format!("{ours}:{}:{}", bench.peers.display(), env::var("PATH")?));
        Ok(command)
    }

    fn with_size(&self, script: &str) -> String {
        format!("export SIZE={}\n{script}", self.size)
    }
}

//! What one run of a command costs.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::time::Instant;

use converge_test_support::{Output, Result};

use crate::Bench;
use crate::target::Target;
use crate::tool::Tool;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// On the controller, with the children that it waited for.
    pub cpu_seconds: f64,
    /// Of its largest process.
    pub mebibytes: f64,
    pub processes: Option<u64>,
    pub round_trips: Option<u64>,
}

impl Bench {
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.sandbox.isolated("time".as_ref());
        command.args(["-f", "%U %S %M", "-o"]).arg(self.sandbox.out().join("cost")).arg(program);
        command.env_remove("ANSIBLE_PIPELINING").env("ANSIBLE_TIMEOUT", "120");
        command
    }

    /// Runs a [`Bench::command`], which must succeed.
    pub fn measure(&self, command: &mut Command) -> Result<(Cost, Output)> {
        // Or whichever tool syncs a file first would pay for what was written before it.
        rustix::fs::sync();
        let started = Instant::now();
        let output = self.sandbox.run(command)?;
        let seconds = started.elapsed().as_secs_f64();
        if output.exit != 0 {
            return Err(format!("{command:?} failed:\n{}", output.tail().join("\n")).into());
        }
        let figures = fs::read_to_string(self.sandbox.out().join("cost"))?;
        let figures: Vec<f64> =
            figures.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
        let [user, system, kibibytes] = figures[..] else {
            return Err("GNU time is needed".into());
        };
        Ok((
            Cost {
                seconds,
                cpu_seconds: user + system,
                mebibytes: kibibytes / 1024.0,
                ..Cost::default()
            },
            output,
        ))
    }

    /// Also counts round trips, and by its process ids what the host starts meanwhile.
    pub fn measure_on(&self, target: &Target, command: &mut Command) -> Result<(Cost, Output)> {
        let next_id =
            || -> Result<u64> { Ok(target.lab.sh(target.host, "echo $$")?.trim().parse()?) };
        let (earlier, before) = (next_id()?, next_id()?);
        let (cost, output) = self.measure(command)?;
        let processes = (next_id()? + earlier).checked_sub(2 * before);
        Ok((Cost { processes, round_trips: target.round_trips(), ..cost }, output))
    }

    /// The quick tools take turns, so that a slow minute costs them alike. The others run once.
    pub fn race(
        &mut self,
        work: &'static str,
        tools: &[Tool],
        rounds: usize,
        mut run: impl FnMut(&Self, Tool) -> Result<Cost>,
    ) -> Result {
        let mut costs = vec![Vec::new(); tools.len()];
        for round in 0..rounds {
            for (&tool, costs) in tools.iter().zip(&mut costs) {
                if tool.is_quick() || round + 1 == rounds {
                    costs.push(run(self, tool)?);
                }
            }
        }
        for (tool, costs) in tools.iter().zip(costs) {
            self.report.add(work, tool.name(), middle(costs));
        }
        Ok(())
    }
}

pub fn median(rounds: usize, mut run: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    Ok(middle((0..rounds).map(|_| run()).collect::<Result<_>>()?))
}

fn middle(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    costs[costs.len() / 2]
}

/// Fails unless so many hosts ended with these counters.
pub fn expect_recap(output: &Output, hosts: usize, ok: u64, changed: u64) -> Result {
    let recap = output.recap();
    let rows = recap.as_object().into_iter().flat_map(|rows| rows.values());
    if rows.filter(|row| row["ok"] == ok && row["changed"] == changed).count() == hosts {
        return Ok(());
    }
    Err(format!(
        "expected ok={ok} changed={changed} on {hosts} hosts:\n{}",
        output.tail().join("\n")
    )
    .into())
}

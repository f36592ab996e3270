//! A converged highstate, beside salt-ssh.

use std::fs;

use converge_test_support::lab::Lab;
use converge_test_support::{Result, repository_path};
use serde_json::Value;

use crate::Bench;
use crate::measure::{Cost, median};

const STATES: usize = 100;

/// Each tool with its host.
const TOOLS: [(&str, &str); 2] = [("converge", "twin-a"), ("salt-ssh", "twin-b")];

pub fn highstate(bench: &mut Bench) -> Result {
    let lab = Lab::up("reference", &TOOLS.map(|(_, host)| host))?;
    configure(bench, &lab)?;
    for (tool, host) in TOOLS {
        apply(bench, &lab, tool, host)?;
        let cost = median(3, || match apply(bench, &lab, tool, host)? {
            (cost, 0) => Ok(cost),
            (_, changed) => Err(format!("{tool} changed {changed} states again").into()),
        })?;
        bench.report.add("Converged highstate, 1 host", tool, cost);
    }
    let [ours, theirs] = TOOLS.map(|(_, host)| {
        lab.sh(host, "find /srv/app -printf '%p %m %u\\n' | sort; cat /srv/app/*/*")
    });
    if ours? == theirs? { Ok(()) } else { Err("the two left different files".into()) }
}

/// Both tools read the same `master` and `roster`.
fn configure(bench: &Bench, lab: &Lab) -> Result {
    let folder = bench.sandbox.case().join("salt");
    let [tree, root, key, known] = [
        repository_path("tests/salt/workload"),
        folder.clone(),
        lab.file("key"),
        lab.file("known_hosts"),
    ]
    .map(|path| path.display().to_string());
    let mut roster = String::new();
    for (_, host) in TOOLS {
        let address = lab.address(host)?;
        roster += &format!(
            "{host}: {{host: {address}, user: root, priv: {key}, ssh_options: [UserKnownHostsFile={known}]}}\n"
        );
    }
    let roots =
        format!("file_roots: {{base: [{tree}/salt]}}\npillar_roots: {{base: [{tree}/pillar]}}");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("master"), format!("root_dir: {root}\n{roots}\n"))?;
    Ok(fs::write(folder.join("roster"), roster)?)
}

/// Also gives how many states changed something.
fn apply(bench: &Bench, lab: &Lab, tool: &str, host: &str) -> Result<(Cost, usize)> {
    let is_ours = tool == "converge";
    let mut command =
        bench.command(if is_ours { bench.converge.clone() } else { bench.peers.join(tool) });
    command.args(is_ours.then_some("salt")).args(["-c", "salt", host, "state.apply", "--out=json"]);
    let (cost, output) = bench.measure_on(lab, host, &mut command)?;
    // Warnings may stand around it.
    let start = output.text.find("{\n").unwrap_or_default();
    let all: Value = serde_json::Deserializer::from_str(&output.text[start..])
        .into_iter()
        .next()
        .ok_or("no output")??;
    let states: Vec<_> =
        all[host].as_object().into_iter().flat_map(|states| states.values()).collect();
    if states.iter().filter(|state| state["result"] == true).count() != STATES {
        return Err(
            format!("{tool} did not apply {STATES} states:\n{}", output.tail().join("\n")).into()
        );
    }
    Ok((
        cost,
        states
            .iter()
            .filter(|state| state["changes"].as_object().is_some_and(|changes| !changes.is_empty()))
            .count(),
    ))
}

//! A converged highstate, beside salt-ssh.

use std::fs;
use std::path::Path;

use converge_test_support::lab::Lab;
use converge_test_support::{Result, repository_path};
use serde_json::Value;

use crate::Bench;
use crate::measure::{Cost, median};
use crate::target::{Distance, Target};

/// Each tool with its host.
const TOOLS: [(&str, &str); 2] = [("converge", "twin-a"), ("salt-ssh", "twin-b")];

#[derive(Debug, PartialEq)]
pub struct Counts {
    succeeded: usize,
    changed: usize,
}

pub fn highstate(bench: &mut Bench) -> Result {
    let lab = Lab::up_for_timing("reference", &TOOLS.map(|(_, host)| host))?;
    let tree = repository_path("tests/salt/workload");
    for (tool, host) in TOOLS {
        let target = Target::new(&lab, host, Distance::Near)?;
        let apply = || apply(bench, &tree, tool == "converge", &target);
        apply()?;
        let cost = median(3, || match apply()? {
            (cost, Counts { succeeded: 100, changed: 0 }) => Ok(cost),
            (_, counts) => Err(format!("{tool} ended with {counts:?}").into()),
        })?;
        bench.report.add("Converged highstate, 1 host", tool, cost);
    }
    let [ours, theirs] = TOOLS.map(|(_, host)| {
        lab.sh(host, "find /srv/app -printf '%p %m %u\\n' | sort; cat /srv/app/*/*")
    });
    if ours? == theirs? { Ok(()) } else { Err("the two left different files".into()) }
}

/// Applies the highstate of a folder that has `salt` and `pillar` in it.
pub fn apply(bench: &Bench, tree: &Path, is_ours: bool, target: &Target) -> Result<(Cost, Counts)> {
    configure(bench, tree, target)?;
    let mut command =
        bench.command(if is_ours { bench.converge.clone() } else { bench.peers.join("salt-ssh") });
    command.args(is_ours.then_some("salt"));
    command.args(["-c", "salt", target.host, "state.apply", "--out=json"]);
    let (cost, output) = bench.measure_on(target, &mut command)?;
    // Warnings may stand around it.
    let start = output.text.find("{\n").unwrap_or_default();
    let all: Value = serde_json::Deserializer::from_str(&output.text[start..])
        .into_iter()
        .next()
        .ok_or("no output")??;
    let states = || all[target.host].as_object().into_iter().flat_map(|states| states.values());
    let has_changes =
        |state: &&Value| state["changes"].as_object().is_some_and(|changes| !changes.is_empty());
    let succeeded = states().filter(|state| state["result"] == true).count();
    Ok((cost, Counts { succeeded, changed: states().filter(has_changes).count() }))
}

/// Both tools read the same `master` and `roster`.
fn configure(bench: &Bench, tree: &Path, target: &Target) -> Result {
    let folder = bench.sandbox.case().join("salt");
    let (root, tree) = (folder.display(), tree.display());
    let roots =
        format!("file_roots: {{base: [{tree}/salt]}}\npillar_roots: {{base: [{tree}/pillar]}}");
    let Target { host, address, port, .. } = target;
    let roster = format!(
        "{host}: {{host: {address}, port: {port}, user: root, priv: {}, \
         ssh_options: [UserKnownHostsFile={}]}}\n",
        target.key(),
        target.known_hosts()
    );
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("master"), format!("root_dir: {root}\n{roots}\n"))?;
    Ok(fs::write(folder.join("roster"), roster)?)
}

//! Public roles, as their authors wrote them.

use std::fs;
use std::path::Path;
use std::process::Command;

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use crate::Bench;
use crate::target::{Distance, Target};
use crate::tool::Tool;

const LIST: &str = include_str!("../../../workload/public-roles.tsv");
const PLAYBOOK: &str = "public-roles.yml";
const TOOLS: [Tool; 3] = [Tool::Converge, Tool::Volant, Tool::Mitogen];

pub fn converged(bench: &mut Bench) -> Result {
    write_project(&bench.sandbox.case())?;
    let lab = Lab::up_for_timing("reference", &["target"])?;
    // The lab leaves out what a package only recommends, and fail2ban needs this to read the journal.
    lab.sh("target", "apt-get update && apt-get install --yes python3-systemd")?;
    let targets = [Target::new(&lab, "target", Distance::Near)?];
    let play = |bench: &Bench, tool: Tool| {
        bench.measure_on(&targets[0], &mut tool.play(bench, PLAYBOOK, &targets)?)
    };
    play(bench, Tool::Converge)?;
    let expected = play(bench, Tool::Volant)?.1.recap();
    bench.race("Four public roles, converged", &TOOLS, 7, |bench, tool| {
        let (cost, output) = play(bench, tool)?;
        match output.recap() {
            recap if recap == expected && recap["target"]["changed"] == 0 => Ok(cost),
            recap => Err(format!("{} ended with {recap}, not {expected}", tool.name()).into()),
        }
    })
}

fn write_project(folder: &Path) -> Result {
    let mut playbook = String::from("- hosts: all\n  become: true\n  roles:\n");
    for line in LIST.lines().skip(1) {
        let [repository, commit, variables] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("a role needs three columns: {line}").into());
        };
        let role = repository.replace('/', ".");
        let url = format!("https://github.com/{repository}");
        git(&folder.join("roles"), &["clone", "--quiet", "--no-checkout", &url, &role])?;
        git(&folder.join("roles").join(&role), &["checkout", "--quiet", commit])?;
        playbook += &format!("    - {{role: {role}, vars: {variables}}}\n");
    }
    Ok(fs::write(folder.join(PLAYBOOK), playbook)?)
}

fn git(folder: &Path, arguments: &[&str]) -> Result {
    match Command::new("git").args(arguments).current_dir(folder).status()?.success() {
        true => Ok(()),
        false => Err(format!("`git {}` failed", arguments.join(" ")).into()),
    }
}

//! Reports of runs that are stopped from outside.

use std::fs::{Permissions, set_permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use crate::project::{CONVERGE, Project, Ran};
use crate::reports::{REPORTS, marks, outcome};

/// Says that it has begun, and lasts until that file is removed.
const WAIT: &str = "touch begun; while [ -e begun ]; do sleep 0.05; done";

fn project() -> Project {
    let tasks = format!("[{{name: Wait, shell: '{WAIT}'}}, command: touch later]");
    Project::new(&format!("- {{hosts: edge, gather_facts: false, tasks: {tasks}}}"))
}

fn begin(project: &Project, arguments: &[&str]) -> Child {
    let mut child = project.command(CONVERGE).args(REPORTS).args(arguments).spawn().unwrap();
    while !project.has("begun") {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(20));
    }
    child
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Returns once the signal has been noticed.
fn interrupt(child: &mut Child) {
    signal(child, "TERM");
    let remark = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(remark.starts_with("Stopping"), "{remark}");
}

fn finish(project: &Project, child: Child) -> Ran {
    std::fs::remove_file(project.path("begun")).unwrap();
    project.ran(child.wait_with_output().unwrap())
}

#[test]
fn one_signal_lets_the_task_end() {
    let project = project();
    let mut child = begin(&project, &[]);
    interrupt(&mut child);
    let ran = finish(&project, child);
    assert_eq!((ran.exit, outcome(&ran)), (99, "interrupted".into()));
    assert_eq!(marks(&project), ["converge: converge: error run"]);
    assert!(project.read("out/summary.md").contains("| `edge` | 1 | 1 |") && !project.has("later"));
}

#[test]
fn a_second_kills_it() {
    let project = project();
    let mut child = begin(&project, &[]);
    interrupt(&mut child);
    signal(&child, "TERM");
    child.wait().unwrap();
    let ran = finish(&project, child);
    assert_eq!((ran.exit, outcome(&ran)), (99, "interrupted".into()));
    assert_eq!(marks(&project)[1..], ["edge: Wait: failure failed"]);
    assert!(ran.stdout.contains("outcome unknown"), "{ran}");
}

#[test]
fn a_loop_that_is_cut_short_is_not_called_done() {
    let site = format!(
        "- {{hosts: edge, gather_facts: false, tasks: [{{shell: '{WAIT}', loop: [1, 2]}}]}}"
    );
    let project = Project::new(&site);
    let mut child = begin(&project, &[]);
    interrupt(&mut child);
    let ran = finish(&project, child);
    assert!(ran.exit == 99 && ran.stdout.contains("interrupted after 1 of 2 items"), "{ran}");
}

#[test]
fn a_signal_while_loading_is_reported() {
    let project = project().with("slow", format!("#!/bin/sh\n{WAIT}\n"));
    set_permissions(project.path("slow"), Permissions::from_mode(0o755)).unwrap();
    let mut child = begin(&project, &["-i", "slow"]);
    signal(&child, "TERM");
    child.wait().unwrap();
    let ran = finish(&project, child);
    assert_eq!((ran.exit, outcome(&ran)), (143, "interrupted".into()));
    assert!(project.read("out/summary.md").contains("## converge: interrupted"));
}

#[test]
fn a_killed_run_leaves_no_passing_report() {
    let project = project().with("out/junit.xml", "<testsuites/>");
    let mut child = begin(&project, &[]);
    child.kill().unwrap();
    assert_eq!(finish(&project, child).exit, 137);
    assert_eq!(marks(&project), ["converge: converge: error run"]);
}

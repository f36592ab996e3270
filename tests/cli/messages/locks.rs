//! Local runs and the machine's lock. Each project has a lock of its own.

use std::process::Child;
use std::time::{Duration, Instant};

use crate::project::{CONVERGE, Project};

const HOLD: &str = "shell: touch begun; until test -e released; do sleep 0.05; done";

fn play(hosts: &str, task: &str) -> String {
    format!("- {{hosts: {hosts}, gather_facts: false, tasks: [{{{task}}}]}}\n")
}

/// A run that goes on until this is dropped.
struct Holder<'a>(&'a Project, Child);

impl<'a> Holder<'a> {
    fn start(project: &'a Project) -> Self {
        let holder = Self(project, project.command(CONVERGE).arg("site.yaml").spawn().unwrap());
        let started = Instant::now();
        while !project.has("begun") {
            assert!(started.elapsed() < Duration::from_secs(60), "the holder never began");
            std::thread::sleep(Duration::from_millis(20));
        }
        holder
    }
}

impl Drop for Holder<'_> {
    fn drop(&mut self) {
        std::fs::write(self.0.path("released"), "").unwrap();
        self.1.wait().unwrap();
    }
}

fn assert_goes_ahead(project: &Project, arguments: &[&str]) {
    let ran = project.run(arguments);
    assert!(ran.exit == 0 && !ran.to_string().contains("locked"), "{arguments:?}: {ran}");
}

#[test]
fn a_local_run_waits_for_another() {
    let project = Project::new(&play("edge", HOLD));
    let project = project.with("second.yaml", play("localhost", "command: touch ran"));
    let holder = Holder::start(&project);
    let mut waiter = project.command(CONVERGE).arg("second.yaml").spawn().unwrap();
    let mut said = std::io::BufRead::lines(std::io::BufReader::new(waiter.stderr.take().unwrap()));
    let naming = format!("(process {},", holder.1.id());
    assert!(said.any(|line| line.unwrap().contains(&naming)) && !project.has("ran"));
    drop(holder);
    assert!(waiter.wait().unwrap().success() && project.has("ran"));
}

#[test]
fn errands_for_other_hosts_and_dry_runs_take_no_lock() {
    let project = Project::new(&play("edge", HOLD))
        .with("delegated.yaml", play("pve1", "command: 'true', delegate_to: localhost"))
        .with("action.yaml", play("pve1", "local_action: command true"))
        .with("guard.yaml", play("localhost", "assert: {that: true}"))
        .with("own.yaml", play("localhost", "ping: "));
    let _holder = Holder::start(&project);
    for playbook in ["delegated.yaml", "action.yaml", "guard.yaml"] {
        assert_goes_ahead(&project, &[playbook]);
    }
    for flag in ["--check", "--no-lock"] {
        assert_goes_ahead(&project, &["own.yaml", flag]);
    }
}

#[test]
fn a_run_that_a_run_starts_shares_its_lock() {
    let inner = format!("{CONVERGE} inner.yaml");
    let ways = [
        format!("command: {inner}"),
        format!("shell: env -u CONVERGE_STARTED_BY {inner} && true"),
        format!("command: {inner}, async: 50, poll: 1"),
    ];
    for way in ways {
        let project = Project::new(&play("localhost", &way));
        let project = project.with("inner.yaml", play("localhost", "command: touch ran"));
        assert_goes_ahead(&project, &["site.yaml"]);
        assert!(project.has("ran"), "{way}");
    }
}

#[test]
fn a_guard_play_lets_go_when_the_run_turns_to_other_machines() {
    let rollout = format!(
        "- {{hosts: far, gather_facts: false, ignore_unreachable: true, tasks: [ping: , {{{HOLD}, delegate_to: localhost}}]}}"
    );
    let project = Project::new(&(play("localhost", "ping: ") + &rollout))
        .with("inventory/hosts.yaml", "all: {hosts: {far: {ansible_ssh_executable: 'false'}}}")
        .with("own.yaml", play("localhost", "ping: "));
    let _holder = Holder::start(&project);
    assert_goes_ahead(&project, &["own.yaml"]);
}

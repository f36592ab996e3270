//! What a run starts on a host, as `strace` on its sshd sees it.

use std::process::Command;

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use crate::scene::{Expect, Scene, path_of};

crate::tests![
    the_converged_workload_starts_few_processes,
    local_file_tasks_start_no_process,
    verbosity_changes_nothing_on_the_host,
    units_are_the_same_without_systemctl,
];

const HOST: &str = "web1";
const IMAGE: &str = "plain+strace";
const STRACE: &str = "strace -f -qq -s 200 -e trace=execve,fork,vfork,clone,clone3 -e signal=none";

fn traced_scene() -> Result<Scene> {
    let scene = Scene::on(IMAGE, &[HOST])?;
    // The workload wants the unit `ssh` to be running, so that moves to another port.
    scene.configure_sshd(HOST, "Port 2222")?;
    let start = format!("systemd-run {STRACE} -A -o /run/trace /usr/sbin/sshd -D -p 22");
    scene.lab.sh(HOST, &start)?;
    scene.await_on(HOST, "ss -ltn | grep -q ':22 '")?;
    Ok(scene)
}

/// A run's trace, and what it printed.
fn trace(scene: &Scene, arguments: &[&str], helper: &str) -> Result<(String, String)> {
    scene.lab.sh(HOST, ": >/run/trace")?;
    let run = scene.sandbox.run(scene.command(arguments).env("CONVERGE_HELPER", helper))?;
    run.exits(0);
    Ok((scene.lab.sh(HOST, "cat /run/trace")?, run.text))
}

fn processes(trace: &str) -> usize {
    let starts =
        |line: &&str| ["fork(", "clone(", "clone3("].iter().any(|call| line.contains(call));
    trace.lines().filter(starts).filter(|line| !line.contains("CLONE_THREAD")).count()
}

/// The names of the programs that were tried, sorted.
fn programs(trace: &str) -> Vec<String> {
    let name = |line: &str| {
        let path = line.split_once("execve(\"")?.1.split('"').next()?;
        path.rsplit('/').next().map(String::from)
    };
    let mut names = Vec::from_iter(trace.lines().filter_map(name));
    names.sort();
    names
}

fn the_converged_workload_starts_few_processes() -> Result {
    let (scene, workload) = (traced_scene()?, path_of("tests/workload/site.yml"));
    trace(&scene, &[&workload], "true")?;
    let (started, said) = trace(&scene, &[&workload], "true")?;
    assert!(said.contains("changed=0"), "{said}");
    let count = processes(&started);
    // Ten are the workload's own commands.
    assert!((11..40).contains(&count), "{count} processes: {:?}", programs(&started));
    Ok(())
}

fn local_file_tasks_start_no_process() -> Result {
    let scene = Scene::on(IMAGE, &[HOST])?;
    let folder = scene.sandbox.case().display().to_string();
    for (from, to) in
        [(env!("CARGO_BIN_EXE_converge"), "/usr/bin/converge"), (&folder, "/root/plays")]
    {
        let to = format!("{}:{to}", scene.lab.container(HOST));
        assert!(Command::new("docker").args(["cp", from, &to]).output()?.status.success());
    }
    let converge = "converge local-files.yaml -i localhost, -c local";
    let run = format!("cd /root/plays && {STRACE} -o /run/trace {converge}");
    for is_first in [true, false] {
        let said = scene.lab.sh(HOST, &run)?;
        assert_eq!(said.contains("changed=0"), !is_first, "{said}");
        let started = scene.lab.sh(HOST, "cat /run/trace")?;
        assert_eq!((processes(&started), programs(&started)), (0, vec!["converge".into()]));
    }
    Ok(())
}

fn verbosity_changes_nothing_on_the_host() -> Result {
    let scene = traced_scene()?;
    let reset = "! id shown || userdel shown; rm -rf /srv/shown";
    for helper in ["true", "false"] {
        // Prefetch and the lock's heartbeat depend on the time that things take.
        let quiet = ["shown.yaml", "--no-lookahead", "--no-lock"];
        let mut traces = Vec::new();
        // The first run also uploads the helper.
        for arguments in [&quiet[..], &quiet, &[&quiet[..], &["-vvvv"]].concat()] {
            scene.lab.sh(HOST, reset)?;
            traces.push(trace(&scene, arguments, helper)?);
        }
        expect_same("-v made a difference", &programs(&traces[1].0), &programs(&traces[2].0))?;
        let values = [r#""owner": "shown""#, r#""groups": "adm""#, r#""ActiveState": "active""#];
        assert!(values.iter().all(|value| traces[2].1.contains(value)), "{}", traces[2].1);
    }
    Ok(())
}

/// As root the helper asks systemd itself, and as another account through the bus.
fn units_are_the_same_without_systemctl() -> Result {
    let scene = traced_scene()?;
    scene.lab.sh(HOST, "systemctl start dbus")?;
    for user in ["ansible_user=root", "ansible_user=lab-user"] {
        let arguments = ["unit-states.yaml", "--check", "-v", "-e", user];
        let (started, told) = trace(&scene, &arguments, "true")?;
        assert!(!started.contains("systemctl"), "{started}");
        let (started, printed) = trace(&scene, &arguments, "false")?;
        assert!(started.contains("systemctl"), "{started}");
        let results = |said: &str| {
            let mut lines = Vec::from_iter(said.lines().map(|line| line.replace(',', "")));
            // systemctl has an order of its own.
            lines.sort();
            lines
        };
        assert!(told.contains("changed=2"), "{told}");
        expect_same("the units differ", &results(&printed), &results(&told))?;
    }
    Ok(())
}

//! The callbacks that need no Python, the log, and custom statistics.

use crate::project::Project;

const TASKS: &str = "{name: Count, set_stats: {data: {runs: 1}}, loop: [a, b]}, {command: echo hi}";

fn run_with(settings: &str) -> (Project, crate::project::Ran) {
    let project =
        Project::of_tasks("edge", TASKS).with("ansible.cfg", format!("[defaults]\n{settings}\n"));
    let ran = project.run(&["--native-only"]);
    assert!(ran.exit == 0 && ran.stderr.is_empty(), "{ran}");
    (project, ran)
}

#[test]
fn times_follow_the_recap() {
    let (_, ran) =
        run_with("callbacks_enabled = profile_tasks, ansible.posix.profile_roles, timer");
    let (_, end) = ran.stdout.split_once("PLAY RECAP").unwrap();
    for words in [
        "TASKS RECAP",
        "Count ----",
        "ROLES RECAP",
        "set_stats ----",
        "total ----",
        "Playbook run took 0 days",
    ] {
        assert!(end.contains(words), "{words}: {ran}");
    }
}

#[test]
fn json_is_one_document() {
    let (_, ran) = run_with("stdout_callback = json\nshow_custom_stats = true");
    let document: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(document["plays"][0]["tasks"][1]["hosts"]["edge"]["stdout"], "hi");
    assert_eq!(document["stats"]["edge"]["changed"], 1);
    assert_eq!(document["global_custom_stats"]["runs"], 2);
}

#[test]
fn oneline_prints_a_line_for_each_result() {
    let (_, ran) = run_with("stdout_callback = oneline");
    assert_eq!(ran.stdout.lines().last(), Some("edge | CHANGED | rc=0 | (stdout) hi"), "{ran}");
}

#[test]
fn the_log_has_the_plain_lines_whatever_is_printed() {
    let (project, _) =
        run_with("log_path = run.log\nstdout_callback = json\nshow_custom_stats = true");
    let log = project.read("run.log");
    for words in ["n=ansible INFO| TASK [Count]", "changed: [edge]", "RUN: { \"runs\": 2}"] {
        assert!(log.contains(words), "{words}: {log}");
    }
}

#[test]
fn a_plugin_that_cannot_run_is_named_and_the_run_is_still_shown() {
    let project = Project::of_tasks("edge", TASKS)
        .with("ansible.cfg", "[defaults]\nstdout_callback = dense\n");
    let ran = project.run(&["--native-only"]);
    assert!(
        ran.stderr.contains("the callback plugin `dense`") && ran.stdout.contains("PLAY RECAP"),
        "{ran}"
    );
}

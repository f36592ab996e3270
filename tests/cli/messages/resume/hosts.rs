//! Hosts that have got to different places.

use super::{assert_refused, assert_succeeded, failed, recap};
use crate::project::Project;

const WRITE: &str = "copy: {dest: './{{ inventory_hostname }}', content: '{{ port }}'}";

/// `pve1` stops at the first task, and `pve2` gets to the end.
fn behind_and_ahead(keywords: &str, tasks: &str) -> Project {
    let gate = "test -e mended -o {{ inventory_hostname }} = pve2";
    let site = format!(
        "- hosts: proxmox_sp\n  gather_facts: false\n  {keywords}\n  tasks:
    - shell: {gate} && echo {{{{ inventory_hostname }}}} >>log\n{tasks}"
    );
    let project = Project::new(&site).with("inner.yaml", format!("- {WRITE}"));
    failed(project.with("group_vars/all.yaml", "port: 80"), &[])
}

#[test]
fn none_is_changed_before_all_are_checked() {
    let places = [
        ("", format!("    - {WRITE}\n")),
        ("strategy: free", format!("    - {WRITE}\n")),
        ("", "    - include_tasks: inner.yaml\n".into()),
        ("", format!("- {{hosts: all, serial: 2, tasks: [{WRITE}]}}\n")),
    ];
    for (keywords, tasks) in places {
        let project = behind_and_ahead(keywords, &tasks).with("pve2", "by hand");
        assert_refused(&project.run(&["resume"]), "on pve2 is no longer as");
        let project = project.with("group_vars/all.yaml", "port: 81");
        assert_refused(&project.run(&["resume"]), "the variable `port`");
        assert_eq!(project.read("log"), "pve2\n", "{tasks}");
    }
}

#[test]
fn a_result_that_another_host_has_missed_is_foreseen() {
    let tasks = "    - {command: hostname, register: own}
    - command: echo {{ hostvars.pve1.own.stdout | default('') }}\n";
    let project = behind_and_ahead("", tasks);
    assert_refused(&project.run(&["resume"]), "the variable `own` of pve1");
    assert_eq!(project.read("log"), "pve2\n");
}

#[test]
fn a_refusal_that_comes_late_has_a_recap() {
    let tasks =
        "    - set_fact: {own: 1}\n    - command: echo {{ hostvars.pve1.own | default('') }}\n";
    let ran = behind_and_ahead("", tasks).run(&["resume"]);
    assert_refused(&ran, "the variable `own` of pve1");
    let line = recap(&ran.stdout).lines().find(|line| line.starts_with("pve1"));
    assert!(line.is_some_and(|line| line.contains("changed=1")), "{ran}");
}

#[test]
fn the_check_leaves_no_trace() {
    let tasks = "    - {group_by: {key: seen}, register: grouped}
    - set_fact: {count: \"{{ lookup('pipe', 'echo >>' ~ inventory_hostname) }}\"}
    - shell: echo {{ grouped.changed }} >>log\n";
    let project = behind_and_ahead("", tasks);
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!([project.read("log"), project.read("pve1")], ["pve2\nTrue\npve1\nTrue\n", "\n"]);
}

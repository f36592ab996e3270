//! Tasks that found something out, and would find something else now.

use super::{GATE, assert_refused, assert_succeeded, failed, play};
use crate::project::Project;

const PROBE: &str =
    "    - {name: Probe, command: cat version, register: found, changed_when: false}\n";
const CHANGE: &str = "    - shell: echo changed >>log\n";
const ANOTHER_ANSWER: &str = "gives another answer on edge";

fn with_new_version(before: &str, after: &str) -> Project {
    let project = Project::new(&play(&format!("{PROBE}{before}{GATE}{CHANGE}{after}")))
        .with("version", "1")
        .with("conf.j2", "{{ found.stdout }}")
        .with("log", "");
    failed(project, &[]).with("version", "2")
}

#[test]
fn the_new_answer_counts_if_the_run_has_changed_nothing_since() {
    let tasks = "    - set_fact: {version: '{{ found.stdout }}'}
    - assert: {that: version != '1'}
    - shell: test -e mended && echo {{ version }} >>log\n";
    let project = Project::new(&play(&format!("{CHANGE}{PROBE}{tasks}"))).with("version", "1");
    assert_eq!(project.run(&[]).exit, 2);
    let project = project.with("version", "2");
    assert_eq!(project.run(&["resume"]).exit, 2);
    let project = project.with("mended", "");
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("log"), "changed\n2\n");
}

#[test]
fn a_task_that_would_do_something_else_is_refused_beforehand() {
    let derived = "    - set_fact: {version: '{{ found.stdout }}'}\n";
    let cases = [
        ("", "copy: {dest: ./last, content: '{{ found.stdout }}'}"),
        ("", "template: {src: conf.j2, dest: ./last}"),
        ("", "{command: touch last, when: found.stdout == '1'}"),
        ("", "{command: touch last, when: found.stdout == '2'}"),
        ("", "{command: 'touch {{ item }}', loop: '{{ found.stdout_lines }}'}"),
        ("", "command: touch {{ hostvars.edge.found.stdout }}"),
        ("", "assert: {that: found.stdout == '1'}"),
        ("", "{meta: end_host, when: found.stdout == '2'}"),
        ("", "include_tasks: '{{ found.stdout }}.yaml'"),
        (derived, "command: touch {{ version }}"),
        ("    - {command: touch first, when: found.stdout == '2'}\n", "debug:"),
        ("    - template: {src: conf.j2, dest: ./first}\n", "debug:"),
    ];
    for (before, task) in cases {
        let project = with_new_version(before, &format!("    - {task}\n"));
        assert_refused(&project.run(&["resume"]), ANOTHER_ANSWER);
        assert_eq!(project.read("log"), "", "{task}");
    }
}

#[test]
fn so_is_one_that_is_known_only_when_its_turn_comes() {
    let project = with_new_version("", "    - include_tasks: inner.yaml\n")
        .with("inner.yaml", "- shell: echo {{ found.stdout }} >>log");
    assert_refused(&project.run(&["resume"]), ANOTHER_ANSWER);
    assert_refused(&project.run(&["resume"]), ANOTHER_ANSWER);
    assert_succeeded(&project.run(&["resume", "--force"]));
    assert_eq!(project.read("log"), "changed\n1\n");
}

#[test]
fn a_task_that_does_the_same_with_both_answers_goes_on() {
    let tasks = "    - {shell: echo same >>log, when: found.rc == 0}
    - debug: {var: found.stdout}
    - {command: echo again, register: found}
    - shell: echo {{ found.stdout }} >>log\n";
    let project = with_new_version("", tasks);
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("log"), "changed\nsame\nagain\n");
}

#[test]
fn work_that_the_old_answer_called_for_explains_the_new_one() {
    let tasks = "    - {command: test -e installed, register: found, changed_when: false, failed_when: false}
    - set_fact: {is_missing: '{{ found.rc != 0 }}'}
    - when: is_missing
      block: [command: touch installed, command: test -e mended, command: touch configured]
    - {command: touch upgraded, when: found.rc == 0}\n";
    let project = failed(Project::new(&play(tasks)), &[]);
    assert_succeeded(&project.run(&["resume"]));
    assert!(project.has("configured") && !project.has("upgraded"));
}

#[test]
fn facts_are_held_against_the_host_too() {
    for (fact, is_refused) in [("ansible_local.app.size", true), ("system", false)] {
        let tasks = format!(
            "    - setup: {{fact_path: '{{{{ playbook_dir }}}}/facts'}}\n{GATE}\
             \x20   - command: echo {{{{ ansible_facts.{fact} }}}} {{{{ ansible_date_time.iso8601_micro }}}}\n"
        );
        let project = Project::new(&play(&tasks)).with("facts/app.fact", r#"{"size": 1}"#);
        let ran = failed(project, &[]).with("facts/app.fact", r#"{"size": 2}"#).run(&["resume"]);
        match is_refused {
            true => assert_refused(&ran, ANOTHER_ANSWER),
            false => assert_succeeded(&ran),
        }
    }
}

#[test]
fn a_command_that_a_new_run_might_pass_over_is_not_run_again() {
    let command = "shell: echo once >>log, register: found, changed_when: false";
    let guards = [
        format!("{{{command}, when: not done.stat.exists}}"),
        "{include_tasks: inner.yaml, when: not done.stat.exists}".into(),
        format!("{{block: [fail: ], rescue: [{{{command}}}]}}"),
    ];
    for guarded in guards {
        for (last, exit) in [("debug: {var: found.stdout}", 0), ("command: echo {{ found.rc }}", 1)]
        {
            let tasks = format!(
                "    - {{stat: {{path: ./log}}, register: done}}\n    - {guarded}\n{GATE}    - {last}\n"
            );
            let project =
                Project::new(&play(&tasks)).with("inner.yaml", format!("- {{{command}}}"));
            let project = failed(project, &[]);
            let ran = project.run(&["resume"]);
            assert_eq!((ran.exit, &*project.read("log")), (exit, "once\n"), "{ran}");
            assert_eq!(ran.stderr.contains("may give another answer"), exit == 1, "{ran}");
        }
    }
}

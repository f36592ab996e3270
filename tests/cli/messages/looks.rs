//! The commands that `verify` runs unasked.

use crate::project::Project;

const MEND: &str = "{name: Mend, copy: {content: right, dest: conf}, when: found.rc != 0}";

fn ask(how: &str) -> String {
    format!("{{name: Ask, {how}, register: found, changed_when: false, failed_when: false}}")
}

fn project(tasks: &[&str]) -> Project {
    Project::of_tasks("edge", &tasks.join(", "))
        .with("conf", "right")
        .with("cat", "#!/bin/sh\ntouch written")
}

#[track_caller]
fn expect(project: &Project, exit: i32, is_run: bool) {
    let ran = project.run(&["verify"]);
    let found = (ran.exit, ran.stdout.contains("! task Ask"), project.has("written"));
    assert_eq!(found, (exit, is_run, false), "{}\n{ran}", project.read("site.yaml"));
}

#[test]
fn a_look_decides_what_depends_on_it() {
    for how in [
        "command: grep -q right conf",
        "command: 'grep -q right {{ file }}', vars: {file: conf}",
        "shell: cat conf 2>/dev/null | grep -q right",
        "raw: grep -q right conf",
    ] {
        let project = project(&[&ask(how), MEND]);
        expect(&project, 0, true);
        let project = project.with("conf", "wrong");
        expect(&project, 6, true);
        assert_eq!(project.read("conf"), "wrong");
    }
}

#[test]
fn nothing_else_is_run() {
    for how in [
        "shell: cat conf >written",
        "shell: 'cat {{ file }}', vars: {file: 'conf; touch written'}",
        "shell: \"{{ 'cat conf' if ansible_check_mode else 'touch written' }}\"",
        "shell: {cmd: cat conf, executable: ./cat}",
        "script: cat",
        "command: cat conf, environment: {PATH: '.:/usr/bin:/bin'}",
        "command: cat conf, check_mode: true",
        "command: date",
    ] {
        expect(&project(&[&ask(how), MEND]), 7, false);
    }
}

#[test]
fn a_look_is_unknown_after_what_could_change_its_answer() {
    for (earlier, exit) in [
        ("copy: {content: wrong, dest: conf}", 6),
        ("{copy: {content: wrong, dest: conf}, changed_when: false}", 7),
        ("{shell: echo wrong >conf, changed_when: false}", 7),
        ("{shell: echo wrong >conf, changed_when: false, when: not ansible_check_mode}", 7),
    ] {
        expect(&project(&[earlier, &ask("command: grep -q right conf"), MEND]), exit, false);
    }
    let clock = "{command: date, changed_when: false}";
    expect(&project(&[clock, &ask("command: grep -q right conf"), MEND]), 0, true);
}

#[test]
fn each_item_is_judged_by_itself() {
    let each = ask("command: '{{ item }}', loop: [cat conf, touch written, cat written]");
    let project = project(&[&each]);
    let ran = project.run(&["verify"]);
    assert!(ran.exit == 0 && !project.has("written"), "{ran}");
}

#[test]
fn a_plan_is_held_to_what_a_look_found() {
    let project = project(&[&ask("command: grep -q right conf"), MEND]);
    assert_eq!(project.run(&["plan", "--out", "site.plan"]).exit, 0);
    let project = project.with("conf", "wrong");
    assert_eq!(
        (project.run(&["apply", "site.plan"]).exit, project.read("conf")),
        (1, "wrong".into())
    );
}

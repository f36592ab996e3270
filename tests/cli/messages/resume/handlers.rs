//! Handlers that a failed run has left.

use super::{GATE, assert_succeeded, failed, play};
use crate::project::Project;

const CONFIGURE: &str =
    "    - {copy: {dest: ./conf, content: new}, register: conf, notify: Restart}\n";

fn site(handlers: &str) -> String {
    play(&format!("{CONFIGURE}{GATE}  handlers: {handlers}\n"))
}

#[test]
fn one_outlasts_a_second_failed_run() {
    let project = Project::new(&site("[{name: Restart, shell: echo restart >>log}]"));
    assert_eq!(project.run(&[]).exit, 2);
    let project = failed(project, &[]);
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("log"), "restart\n");
}

#[test]
fn its_namesake_in_another_playbook_or_inventory_does_not_stand_for_it() {
    let site = site("[{name: Restart, shell: 'echo {{ inventory_file | basename }} >>log'}]");
    let project = failed(Project::new(&site), &[])
        .with("other.yaml", site.replace("./conf", "./other"))
        .with("stage", "edge ansible_connection=local");
    for arguments in [&["other.yaml"][..], &["-i", "stage"], &[], &[]] {
        assert_succeeded(&project.run(arguments));
    }
    assert_eq!(project.read("log"), "hosts.yaml\nhosts.yaml\n");
}

#[test]
fn one_that_a_handler_has_notified_runs_too() {
    let handlers = "[{name: Restart, command: 'true', notify: Then}, {name: Then, shell: test -e up && touch ran}]";
    let project = failed(Project::new(&site(handlers)).with("mended", ""), &[]).with("up", "");
    assert_succeeded(&project.run(&[]));
    assert!(project.has("ran"));
}

#[test]
fn one_that_a_new_run_skips_is_still_pending() {
    let handlers = "[{name: Restart, command: 'true', when: conf is changed}]";
    let ran = failed(Project::new(&site(handlers)), &[]).run(&[]);
    assert!(ran.stderr.contains("`Restart`, which never ran on edge"), "{ran}");
}

#[test]
fn a_change_that_was_rejected_owes_no_handler() {
    let task = "    - {copy: {dest: ./conf, content: '{{ text }}', validate: 'grep -q old %s'}, notify: Restart}
  handlers: [{name: Restart, command: touch restarted}]";
    let project = Project::new(&play(task)).with("conf", "old");
    assert_eq!(project.run(&["-e", "text=new"]).exit, 2);
    let ran = project.run(&["-e", "text=old"]);
    assert!(ran.exit == 0 && ran.stderr.is_empty() && !project.has("restarted"), "{ran}");
}

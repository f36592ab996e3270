//! Runs that are killed outright.

use std::time::Duration;

use super::{assert_refused, assert_succeeded, play};
use crate::meddling::{BACKENDS, Moment};
use crate::project::{CONVERGE, Project};

const TASKS: &str = "    - {name: Configure, copy: {dest: ./conf, content: new}, notify: Restart}
    - {shell: echo first >>log}
    - {name: Migrate, shell: 'echo migrate >>log; if mkdir once; then touch begun; sleep 5; fi'}
    - {shell: echo last >>log}
  handlers:
    - {name: Restart, shell: echo restart >>log}
";

fn killed() -> Project {
    let project = Project::new(&play(TASKS));
    let mut child = project.command(CONVERGE).spawn().unwrap();
    while !project.has("begun") {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_refused(&project.run(&["resume"]), "is still going");
    child.kill().unwrap();
    child.wait().unwrap();
    project
}

#[test]
fn a_command_of_unknown_outcome_is_repeated_or_skipped_only_when_asked() {
    for (flag, rest) in [("--repeat-unknown", "migrate\n"), ("--skip-unknown", "")] {
        let project = killed();
        assert_refused(&project.run(&["resume"]), "the outcome of `Migrate` on edge is unknown");
        assert_eq!(project.read("log"), "first\nmigrate\n");
        assert_succeeded(&project.run(&["resume", flag]));
        assert_eq!(project.read("log"), format!("first\nmigrate\n{rest}last\nrestart\n"));
        assert_succeeded(&project.run(&[]));
        assert!(project.read("log").ends_with("last\n"), "the handler ran twice");
    }
}

#[test]
fn a_command_that_timed_out_is_of_unknown_outcome_too() {
    for limit in ["timeout: 1", "async: 1, poll: 1"] {
        let site = play(&format!("    - {{shell: echo ran >>log; sleep 9, {limit}}}\n"));
        let project = Project::new(&site);
        assert_eq!(project.run(&[]).exit, 2);
        assert_refused(&project.run(&["resume"]), "the outcome of `shell` on edge is unknown");
        let project = project.with("site.yaml", site.replace("sleep 9", "true"));
        assert_refused(&project.run(&["resume", "--skip-unknown"]), "was to be taken as done");
        let project = project.with("site.yaml", site.replace(": 1", ": 60"));
        assert_succeeded(&project.run(&["resume", "--skip-unknown"]));
        assert_eq!(project.read("log"), "ran\n");
    }
}

#[test]
fn the_next_run_has_the_pending_handler() {
    let project = killed().with("other.yaml", play("    - debug:\n"));
    let warns =
        || project.run(&["other.yaml"]).stderr.contains("`Restart`, which never ran on edge");
    assert!(warns() && warns());
    let verified = project.run(&["verify"]);
    assert!(verified.exit == 7 && verified.stdout.contains("handler Restart"), "{verified}");
    assert_succeeded(&project.run(&[]));
    assert!(project.read("log").ends_with("last\nrestart\n"));
    assert!(!warns());
}

#[test]
fn discard_forgets_the_handler() {
    let project = killed();
    assert_succeeded(&project.run(&["resume", "--discard"]));
    assert_refused(&project.run(&["resume"]), "there is no run to resume");
    assert_succeeded(&project.run(&[]));
    assert!(!project.read("log").contains("restart"));
}

#[test]
fn an_edit_that_was_made_as_the_run_died_is_not_made_again() {
    for backend in BACKENDS {
        let task = "    - {replace: {path: ./conf, regexp: x, replace: xx}, notify: Restart}
  handlers: [{name: Restart, command: touch restarted}]";
        let project = Project::new(&play(task)).with("conf", "x");
        let ran = project.run_meddled((backend, Moment::Replaced), "kill -9 $(cat pid)", &[]);
        assert_eq!((ran.exit, &*project.read("conf")), (137, "xx"), "{ran}");
        assert_succeeded(&project.run(&["resume"]));
        assert!(project.read("conf") == "xx" && project.has("restarted"));
    }
}

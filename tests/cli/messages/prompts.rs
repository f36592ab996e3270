//! Without a terminal nothing waits. The lab's tests cover keys, host keys and sudo.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::project::{CONVERGE, Project, Ran};

const SITE: &str = "\
- hosts: edge
  gather_facts: false
  vars_prompt: [{name: colour, default: green, private: false}]
  tasks:
    - pause: {prompt: Go on?}
    - debug: {msg: 'it is {{ colour }}'}
";

/// Its input stays open after `typed`, as a CI job's may.
fn with_open_input(project: &Project, command: &mut Command, typed: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(typed.as_bytes()).unwrap();
    project.ran(child.wait_with_output().unwrap())
}

fn without_terminal(arguments: &[&str], typed: &str) -> Ran {
    let project = Project::new(SITE);
    let mut command = project.command("timeout");
    with_open_input(&project, command.args(["60", "setsid", "-w", CONVERGE]).args(arguments), typed)
}

fn on_terminal(rest: &str, typed: &str) -> Ran {
    project_on_terminal(&Project::new(SITE), rest, typed)
}

pub fn project_on_terminal(project: &Project, rest: &str, typed: &str) -> Ran {
    let line = format!("\"$CONVERGE\" {rest}");
    let mut command = project.command("timeout");
    command.args(["60", "script", "-qec", &line, "/dev/null"]).env("CONVERGE", CONVERGE);
    with_open_input(project, &mut command, typed)
}

#[test]
fn a_password_is_not_waited_for() {
    let asking = [
        &["-J"][..],
        &["--vault-id", "a@prompt"],
        &["-K"],
        &["ping", "-k"],
        &["vault", "encrypt", "site.yaml"],
    ];
    std::thread::scope(|scope| {
        for arguments in asking {
            scope.spawn(|| {
                let ran = without_terminal(arguments, "");
                assert!(ran.exit == 1 && ran.stderr.contains("there is no terminal"), "{ran}");
            });
        }
    });
}

#[test]
fn a_password_may_be_piped_in() {
    assert_eq!(without_terminal(&["ping", "-K"], "secret\n").exit, 0);
}

#[test]
fn a_playbook_goes_on_without_its_answers() {
    for ran in [without_terminal(&[], ""), on_terminal("</dev/null", "")] {
        let said = ran.to_string();
        assert!(ran.exit == 0 && said.contains("it is green"), "{ran}");
        assert_eq!(said.matches("there is no terminal").count(), 2, "{ran}");
    }
}

#[test]
fn step_is_refused_rather_than_passing_over_every_task() {
    for ran in [without_terminal(&["--step"], ""), on_terminal("--step </dev/null", "")] {
        assert!(ran.exit == 1 && ran.to_string().contains("`--step` needs a terminal"), "{ran}");
    }
}

#[test]
fn a_terminal_is_still_asked() {
    let ran = on_terminal("--step", "blue\nc\n\n");
    assert!(ran.exit == 0 && ran.stdout.contains("it is blue"), "{ran}");
}

#[test]
fn a_bare_command_asks_before_it_works_on_every_host() {
    let site = "- {hosts: all, gather_facts: false, tasks: [command: touch touched]}";
    let question = "This applies site.yaml to 3 hosts: edge, pve1, pve2.";
    for (rest, typed, asks, applies) in [
        ("", "y\n", true, true),
        ("", "\n", true, false),
        ("--diff | cat", "no\n", true, false),
        ("site.yaml", "", false, true),
        ("-t routers", "", false, true),
        ("--limit edge", "", false, true),
        ("</dev/null", "", false, true),
        ("--check", "", false, false),
    ] {
        let project = Project::new(site);
        let ran = project_on_terminal(&project, rest, typed);
        assert_eq!(
            (ran.stdout.contains(question), project.has("touched")),
            (asks, applies),
            "{ran}"
        );
        assert_eq!(ran.stdout.contains("nothing was applied"), asks && !applies, "{ran}");
    }
    assert_eq!(project_on_terminal(&Project::new(site), "", "n\n").exit, 1);
}

#[test]
fn resume_asks_each_question_once() {
    let site = "- hosts: edge
  gather_facts: false
  vars_prompt: [{name: word, prompt: Which word, private: false}]
  tasks: [command: 'true', command: test -e mended, shell: 'echo {{ word }} >said']";
    let project = Project::new(site);
    assert_eq!(project.run(&[]).exit, 2);
    assert_eq!(project.run(&["exec", "edge", "--", "touch", "mended"]).exit, 0);
    let ran = project_on_terminal(&project, "resume", "y\nhello\n");
    assert!(ran.exit == 0 && ran.stdout.contains("a single command has changed edge"), "{ran}");
    assert_eq!((ran.stdout.matches("Which word").count(), &*project.read("said")), (1, "hello\n"));
}

#[test]
fn resume_asks_before_it_repeats_a_command() {
    let task = "{name: Slow, shell: 'mkdir once && sleep 9 || touch again', timeout: 1}";
    let project = Project::new(&format!("- {{hosts: edge, gather_facts: false, tasks: [{task}]}}"));
    assert_eq!(project.run(&[]).exit, 2);
    let declined = project_on_terminal(&project, "resume", "n\n");
    assert!(declined.stdout.contains("Run it again?") && declined.exit == 1, "{declined}");
    assert!(!project.has("again"));
    assert_eq!(project_on_terminal(&project, "resume", "y\n").exit, 0);
    assert!(project.has("again"));
}

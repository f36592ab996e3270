//! What `verify` cannot know, `--twice`, and live output.

use insta::assert_snapshot;

use crate::project::Project;

const COMMANDS: &str = "
- hosts: edge
  gather_facts: false
  tasks:
    - {name: Ask, command: env echo yes, register: answer, changed_when: false}
    - {name: Keep it, set_fact: {word: '{{ answer.stdout }}'}}
    - {name: Insist, assert: {that: word | default('') == 'yes'}}
    - {name: Write it, copy: {dest: word, content: '{{ word }}'}, notify: Greet}
    - {name: Read it, slurp: {src: word}}
    - {name: Each, debug: , loop: '{{ answer.stdout_lines }}'}
    - {name: Perhaps stop, meta: end_host, when: answer.rc != 0}
    - {name: Only for real, command: 'true', when: not ansible_check_mode}
    - {name: Sure, debug: {msg: sure}}
  handlers:
    - {name: Greet, debug: }
";

#[test]
fn what_depends_on_a_command_is_unknown() {
    let project = Project::new(COMMANDS);
    assert_snapshot!(project.run(&["verify"]));
    assert_eq!(project.run(&["verify", "--fail-on-unknown"]).exit, 6);
    assert!(project.run(&["--check"]).stdout.contains("fatal: [edge]"));
}

#[test]
fn a_mistake_is_not_excused_by_a_command() {
    let site = "- {hosts: edge, gather_facts: false, tasks: [{command: 'true'}, {debug: {msg: '{{ misspelt }}'}}]}";
    assert_eq!(Project::new(site).run(&["verify"]).exit, 2);
}

#[test]
fn twice_names_what_changes_again() {
    let site = "
- hosts: proxmox_sp
  gather_facts: false
  tasks:
    - {name: Once, copy: {dest: '{{ inventory_hostname }}', content: a}}
    - {name: Always, command: 'true', tags: restless}
";
    let project = Project::new(site);
    assert_snapshot!(project.run(&["--twice"]).stderr);
    assert_eq!(project.run(&["--twice"]).exit, 1);
    assert_eq!(project.run(&["--twice", "--skip-tags", "restless"]).exit, 0);
}

#[test]
fn output_is_streamed_while_a_command_runs() {
    // The command ends only once its first line has been seen outside.
    let site = "
- hosts: edge
  gather_facts: false
  vars: {ansible_password: hunter22}
  tasks:
    - shell: echo first {{ ansible_password }}; until grep -q 'edge | first' log; do sleep 0.1; done; printf last >&2
      timeout: 60
    - {shell: echo hidden words, no_log: true}
    - {shell: echo from a job, async: 60, poll: 1}
";
    let project = Project::new(site);
    let mut command = project.command(crate::project::CONVERGE);
    let status = command
        .arg("--stream")
        .stdout(std::fs::File::create(project.path("log")).unwrap())
        .status()
        .unwrap();
    let log = project.read("log");
    let lines: Vec<_> = log.lines().filter(|line| line.starts_with("edge |")).collect();
    assert_eq!(
        (status.success(), lines),
        (true, vec!["edge | first ********", "edge | last", "edge | from a job"])
    );
}

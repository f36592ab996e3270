//! Secrets are masked by value, wherever they turn up.

use crate::project::Project;

const SITE: &str = r#"
- name: Play {{ from_file }}
  hosts: edge
  gather_facts: false
  vars_files: [vault.yaml]
  vars: {ansible_become_password: SECRET-become}
  tasks:
    - {shell: echo SECRET-$((6*7))read, register: read, no_log: true}
    - {set_fact: {made: "SECRET-{{ 'made' }}"}, no_log: true}
    - set_fact:
        all:
          - "{{ from_file }}"
          - "{{ awkward }}"
          - "{{ pin }}"
          - "{{ read.stdout }}"
          - "{{ made }}"
          - "{{ ansible_become_password }}"
          - "{{ lookup('file', 'key.pem') }}"
          - "{{ lookup('password', 'stored') }}"
    - {name: "Task {{ all | join }}", debug: {var: all}}
    - debug: {msg: "{{ all | to_json }} {{ all | to_nice_yaml }} {{ all | map('string') | map('quote') }}"}
    - debug: {var: "hostvars.edge"}
    - {debug: {msg: item}, loop: "{{ all }}"}
    - copy: {content: "{{ all | join('\n') | indent }}\nvisible\n", dest: ./written}
    - copy: {src: key.pem, dest: ./key}
    - {command: "false {{ from_file }}", ignore_errors: true}
    - file: {path: ./written, state: "{{ from_file }}"}
      vars: {on_the_line: SECRET-become}
"#;

const VAULT: &str =
    r#"{from_file: SECRET-vault, awkward: "SECRET-\"it's\\ é<&>SECRET-", pin: 80551}"#;

fn project() -> Project {
    let project = Project::new(SITE)
        .with("password", "SECRET-password")
        .with("stored", "SECRET-stored\n")
        .with("vault.yaml", VAULT)
        .with("key.pem", "SECRET-first line\nSECRET-second line\n")
        .with("ansible.cfg", "[defaults]\nvault_password_file = password\n");
    assert_eq!(project.run(&["vault", "encrypt", "vault.yaml", "key.pem"]).exit, 0);
    project
}

#[test]
fn no_output_has_a_secret() {
    for output in ["text", "json"] {
        let project = project();
        let ran =
            project.run(&["-vvvv", "--diff", "--output", output, "--junit", "j", "--summary", "s"]);
        assert!(ran.exit == 2 && ran.stdout.contains("visible"), "{ran}");
        for text in [ran.to_string(), project.read("j"), project.read("s")] {
            assert!(text.contains('*'), "{text}");
            let leak =
                text.lines().find(|line| line.contains("SECRET") || line.contains("80551\""));
            assert_eq!(leak, None);
        }
        assert!(project.read("written").starts_with("SECRET-vault\n"));
    }
}

#[test]
fn ad_hoc_output_is_masked_unless_secrets_are_asked_for() {
    let echo = ["exec", "edge", "-e", "@vault.yaml", "-a", "echo {{ from_file }} {{ pin }}"];
    let project = project();
    assert!(project.run(&echo).stdout.ends_with("\n******** ********\n"));
    let shown = project.run(&[&echo[..], &["--show-secrets"]].concat());
    assert!(shown.stdout.ends_with("\nSECRET-vault 80551\n"), "{shown}");
}

//! What a run, `verify`, `ping` and `exec` print when piped.

use insta::assert_snapshot;

use crate::project::Project;

const SITE: &str = "\
- name: Site
  hosts: edge
  gather_facts: false
  tasks:
    - name: Write the banner
      copy: {dest: motd, content: \"one\\ntwo\\n\", mode: '0644'}
      notify: Announce
    - name: Write a secret
      copy: {dest: secret, content: hunter2, mode: '0600'}
      no_log: true
    - name: Tidy up
      command: 'true'
      changed_when: false
    - name: Look around
      command: 'true'
      changed_when: false
      check_mode: false
  handlers:
    - name: Announce
      debug: {msg: The banner changed}
";

#[test]
fn a_run_with_diffs() {
    assert_snapshot!(Project::new(SITE).run(&["--diff"]));
}

#[test]
fn verify_exits_with_6_on_drift_only() {
    let project = Project::new(SITE);
    assert_eq!(project.run(&["verify"]).exit, 6);
    assert!(!project.has("motd"));
    assert_eq!(project.run(&[]).exit, 0);
    assert_eq!(project.run(&["-t", "edge", "verify"]).exit, 0);
    assert_snapshot!(project.with("motd", "one\nedited\n").run(&["verify"]));
}

#[test]
fn no_log_hides_values_at_any_verbosity() {
    let site =
        "- hosts: edge\n  gather_facts: false\n  no_log: true\n  ignore_errors: true\n  tasks:
    - {debug: {msg: hunter2}, loop: [hunter2]}
    - shell: echo hunter2; false
    - debug: {msg: \"{{ 'hunter2' | nonsense }}\"}
    - copy: {dest: secret, content: hunter2}\n";
    let ran = Project::new(site).run(&["-vvvv", "--diff"]);
    assert!(ran.exit == 0 && !ran.to_string().contains("hunter2"), "{ran}");
}

#[test]
fn text_from_a_host_cannot_steer_the_terminal() {
    let ran = Project::new("").run(&["exec", "edge", "--", "printf", "a\\033[2Jb"]);
    assert_eq!(ran.stdout, "edge | CHANGED | rc=0 >>\na\\u{1b}[2Jb\n");
}

#[test]
fn ping_reports_every_host() {
    let project = Project::new("").with(
        "inventory/host_vars/pve2.yaml",
        "{ansible_connection: ssh, ansible_host: 127.0.0.1, ansible_port: 1}",
    );
    let ran = project.run(&["ping", "-t", "proxmox_sp"]);
    let verdicts: Vec<_> =
        ran.stdout.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert_eq!((ran.exit, verdicts), (4, vec!["ok", "unreachable:"]));
}

#[test]
fn hosts_that_include_a_task_each_for_itself_share_its_throttle() {
    let hold = "{name: Hold, shell: mkdir held && sleep 0.2 && rmdir held, throttle: 1";
    for strategy in ["free", "host_pinned"] {
        let site = format!(
            "- {{hosts: all, gather_facts: false, strategy: {strategy}, tasks: [include_tasks: hold.yaml]}}
- {{hosts: all, gather_facts: false, strategy: {strategy}, tasks: [{{command: 'true', notify: Hold}}], handlers: [{hold}}}]}}"
        );
        let ran = Project::new(&site).with("hold.yaml", format!("- {hold}}}")).run(&["--forks=3"]);
        assert_eq!(ran.exit, 0, "{ran}");
    }
}

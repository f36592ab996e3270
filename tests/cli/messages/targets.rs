//! `--target`.

use insta::assert_snapshot;

use crate::project::Project;

const SITE: &str = "\
- hosts: proxmox_sp
  gather_facts: false
  tasks:
    - {command: 'touch {{ inventory_hostname }}', tags: packages}
";

#[test]
fn limits_the_run_together_with_limit() {
    let project = Project::new(SITE);
    assert_eq!(project.run(&["-t", "proxmox_sp", "--limit", "pve2,edge"]).exit, 0);
    assert!(project.has("pve2") && !project.has("pve1") && !project.has("edge"));
}

#[test]
fn is_the_variable_target_at_the_lowest_precedence() {
    let project = Project::new(&SITE.replace("proxmox_sp", "'{{ target }}'"));
    assert_eq!(project.run(&["-t", "pve1"]).exit, 0);
    assert!(project.has("pve1") && !project.has("pve2"));
    assert_eq!(project.run(&["-t", "all", "-e", "target=routers"]).exit, 0);
    assert!(project.has("edge") && !project.has("pve2"));
    assert_snapshot!(project.run(&[]));
}

#[test]
fn that_is_misspelt() {
    assert_snapshot!(Project::new(SITE).run(&["-t", "proxmox-sp"]));
}

#[test]
fn that_no_play_covers() {
    assert_snapshot!(Project::new(SITE).run(&["-t", "routers"]));
}

#[test]
fn that_shares_no_host_with_the_limit() {
    assert_eq!(Project::new(SITE).run(&["-t", "pve1", "-l", "pve2"]).exit, 1);
}

#[test]
fn that_is_a_tag() {
    assert_snapshot!(Project::new(SITE).run(&["-t", "packages"]));
}

const GUARD: &str = "\
- hosts: localhost
  gather_facts: false
  tasks: [{fail: {msg: change freeze}, when: frozen | default(true) | bool}]
";

#[test]
fn spares_a_play_for_localhost_if_the_hosts_use_it() {
    for hosts in [
        "'{{ target }}'",
        "\"{{ target | default('all') }}\"",
        "'{{ nodes }}'\n  vars: {nodes: '{{ target }}'}",
    ] {
        let project = Project::new(&format!("{GUARD}{}", SITE.replace("proxmox_sp", hosts)));
        let ran = project.run(&["-t", "pve1"]);
        assert!(
            ran.exit == 2 && ran.stdout.contains("change freeze") && !project.has("pve1"),
            "{ran}"
        );
        assert_eq!(project.run(&["-t", "pve1", "-e", "frozen=no"]).exit, 0);
        assert!(project.has("pve1") && !project.has("pve2"));
    }
    // Here it is only a limit.
    assert_eq!(Project::new(&format!("{GUARD}{SITE}")).run(&["-t", "pve1"]).exit, 0);
}

#[test]
fn spares_no_other_play_and_a_guard_covers_nothing() {
    let narrow = SITE.replace("proxmox_sp", "'{{ target }}:&proxmox_sp'");
    let ran = Project::new(&format!("{GUARD}{narrow}")).run(&["-t", "routers", "-e", "frozen=no"]);
    assert!(ran.exit == 1 && ran.stderr.contains("no play covers `routers`"), "{ran}");
    let project = Project::new(&format!("{narrow}{}", SITE.replace("proxmox_sp", "all")));
    let project = project.with("more.ini", "localhost ansible_connection=local");
    assert_eq!(
        project.run(&["-t", "pve1", "-i", "inventory/hosts.yaml", "-i", "more.ini"]).exit,
        0
    );
    assert!(project.has("pve1") && !project.has("localhost") && !project.has("edge"));
}

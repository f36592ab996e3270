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

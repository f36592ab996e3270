//! `converge explain`.

use crate::project::Project;

#[test]
fn each_definition_is_shown_with_its_place() {
    let site = "
- name: Sites
  hosts: proxmox_sp
  roles: [first, second]
  tasks:
    - {name: Special, debug: , vars: {port: '{{ 4000 + 1 }}'}}
    - {name: Later, set_fact: {port: 5}}
";
    let project = Project::new(site)
        .with("roles/first/defaults/main.yaml", "port: 1")
        .with("roles/second/defaults/main.yaml", "\nport: 2")
        .with("inventory/group_vars/all.yaml", "port: 80\nansible_password: hunter22")
        .with("inventory/host_vars/pve1.yaml", "port: [8080]");
    let runs =
        [["pve1", "port"], ["edge", "ansible_password"], ["pve1", "absent"], ["pve", "port"]];
    insta::assert_snapshot!(
        runs.map(|[host, name]| project.run(&["explain", host, name]).to_string()).join("\n")
    );
}

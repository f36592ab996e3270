//! A host's facts choose no connection and outrank nothing, and do not depend on whose programs it has.

use crate::project::Project;

/// A job's result may hold facts as a Python module's does, and needs no Python.
const JOB: &str = r#"{"ansible_facts": {"port": "fact", "own": "fact", "item": "fact", "hostvars": "fact",
  "ansible_connection": "no_such_kind", "ansible_ssh_host_key_checking": false,
  "ansible_hashi_vault_addr": "elsewhere", "ansible_ssh_host_key_rsa_public": "AAAA"}}
"#;

const SITE: &str = "
- hosts: edge
  gather_facts: false
  vars:
    ansible_async_dir: jobs
    is_sound: >-
      {{ port == 'extra' and hostvars is mapping and own == 'fact' and ansible_connection == 'local'
         and ansible_ssh_host_key_checking is undefined and ansible_hashi_vault_addr is undefined
         and ansible_ssh_host_key_rsa_public == 'AAAA' }}
  tasks:
    - async_status: jid=done
      loop: [1, 2]
      when: item == 1 or is_sound
      failed_when: not is_sound or item is string
      register: given
    - assert: {that: [is_sound, given.results.1 is not skipped]}
    - meta: clear_facts
    - {async_status: jid=done, until: is_sound, retries: 1, delay: 0}
";

#[test]
fn in_a_loop_and_in_the_conditions_of_their_own_task() {
    let ran = Project::new(SITE).with("jobs/done", JOB).run(&["-e", "port=extra"]);
    assert_eq!(ran.exit, 0, "{ran}");
}

#[test]
fn a_file_that_cannot_be_read_spoils_no_other_fact() {
    // Like that of uutils, it gives up at the first error, whatever files follow.
    let head = r#"case "$* $(readlink /proc/$$/fd/0)" in
        */etc/machine-id* | */proc/cmdline*) touch ~/failed; echo 'head: Input/output error' >&2; exit 1 ;;
    esac"#;
    let shown = "[ansible_distribution, ansible_memtotal_mb, ansible_processor_vcpus, ansible_dns]";
    let tasks = format!(
        "{{setup: {{}}}}, {{copy: {{dest: ./facts, content: '{{{{ {shown} | to_json }}}}'}}}}"
    );
    let project = Project::of_tasks("pve1", &tasks);
    assert_eq!(project.run(&["site.yaml", "--no-helper"]).exit, 0);
    let sound = project.read("facts");
    let ran = project.run_before("head", head, &["site.yaml", "--no-helper"]);
    assert!(ran.exit == 0 && project.has("failed"), "{ran}");
    assert_eq!(project.read("facts"), sound);
}

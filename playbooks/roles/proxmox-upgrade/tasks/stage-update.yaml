- name: Fetch the package lists
  ansible.builtin.command: apt-get update --quiet --error-on=any
  changed_when: false

- name: Drain the node
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: drain.yaml

- name: Begin the upgrade
  ansible.builtin.import_tasks: note-stage.yaml
  vars:
    pve_next_stage: update

- name: Ask apt which releases it would install from
  ansible.builtin.command: apt-cache policy
  register: pve_policy
  changed_when: false

# Someone who has switched the repositories by hand is past this point.
- name: Update within {{ pve_current_suite }}
  ansible.builtin.include_tasks: full-upgrade.yaml
  when: pve_policy.stdout is not search('[ ,]n=' ~ pve_target_suite ~ '[-,]')

- name: End the stage
  ansible.builtin.import_tasks: note-stage.yaml
  vars:
    pve_next_stage: switch

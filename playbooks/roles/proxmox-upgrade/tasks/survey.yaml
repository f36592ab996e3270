# Only reads. Sets pve_stage (not-started, the stage of an unfinished upgrade, or done) and pve_drained.
- name: Check the suites
  ansible.builtin.assert:
    that:
      - pve_current_suite in pve_majors and pve_target_suite in pve_majors
      - pve_target_major | int == pve_current_major | int + 1
    fail_msg: pve_current_suite and pve_target_suite must follow each other in {{ pve_majors | list | join(', ') }}.
    quiet: true

- name: See whether the node is drained
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: survey.yaml

- name: Look for an unfinished upgrade
  ansible.builtin.shell: "[ ! -e {{ pve_stage_file }} ] || cat {{ pve_stage_file }}"
  register: pve_noted_stage
  changed_when: false
  check_mode: false
  failed_when: pve_noted_stage.rc != 0 or pve_noted_stage.stdout not in ['', 'update', 'switch', 'upgrade', 'reboot']

- name: Note the stage
  ansible.builtin.set_fact:
    pve_stage: "{{ pve_noted_stage.stdout or 'not-started' }}"

# From the stage `upgrade` on, Proxmox's own programs may not work.
- name: Compare the stage with the versions
  when: pve_noted_stage.stdout in ['', 'update', 'switch']
  block:
    - name: Read the versions
      ansible.builtin.import_tasks: versions.yaml

    - name: Skip what has been done already
      ansible.builtin.set_fact:
        pve_stage: "{{ 'upgrade' if pve_noted_stage.stdout else 'done' }}"
      when: pve_version.split('.')[0] == pve_target_major | string

- name: Check that the node's upgrade is whole
  ansible.builtin.include_tasks: upgraded.yaml
  when: pve_stage == 'done'

- name: Work out the new sources
  ansible.builtin.import_tasks: source-edits.yaml

- name: Preview the new repositories
  ansible.builtin.import_role:
    name: apt-sources
    tasks_from: edit.yaml
  vars:
    apt_edits: "{{ pve_source_edits }}"

- name: Say what a real run would do
  ansible.builtin.debug:
    msg: >-
      A real run {{ 'starts' if pve_stage == 'not-started' else 'continues, at the stage `' ~ pve_stage ~ '`,' }}
      the upgrade from {{ pve_current_suite }} to {{ pve_target_suite }}: it drains the node, upgrades every package and reboots.
  changed_when: true

- name: Check the version
  ansible.builtin.assert:
    that:
      - pve_suite == pve_current_suite
      - pve_version.split('.')[0] == pve_current_major | string
      - pve_version is version(pve_minimum_version, '>=')
    fail_msg: >-
      The upgrade starts from Proxmox VE {{ pve_minimum_version }} or a later {{ pve_current_major }} on
      {{ pve_current_suite }}, and the node has {{ pve_version }} on {{ pve_suite }}. Update it within its release first.
    quiet: true

- name: Check that the node may go down
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: ready.yaml

- name: Measure the free space
  ansible.builtin.command:
    argv: "{{ ['df', '--block-size=1M', '--output=avail', '--'] + pve_minimum_free_mib | list }}"
  register: pve_free
  changed_when: false
  check_mode: false

- name: Check the free space
  ansible.builtin.assert:
    that: item[1] | int >= pve_minimum_free_mib[item[0]] | int
    fail_msg: "{{ item[0] }} has {{ item[1] | trim }} MiB free, and the upgrade needs {{ pve_minimum_free_mib[item[0]] }}."
    quiet: true
  loop: "{{ pve_minimum_free_mib | list | zip(pve_free.stdout_lines[1:]) | list }}"
  loop_control:
    label: "{{ item[0] }}"

- name: Run Proxmox's checker
  ansible.builtin.import_tasks: checker.yaml

# An enterprise repository without a subscription fails here, while the node is still in service.
- name: Check that every repository answers
  ansible.builtin.command: apt-get update --quiet --error-on=any
  changed_when: false
  when: pve_stage == 'not-started' and not ansible_check_mode

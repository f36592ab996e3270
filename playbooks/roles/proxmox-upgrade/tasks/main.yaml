- name: Find out how far the node is
  ansible.builtin.import_tasks: survey.yaml

- name: Check that the upgrade may start
  ansible.builtin.include_tasks: preflight.yaml
  when: pve_stage in ['not-started', 'update']

- name: Add the fallback name server
  ansible.builtin.include_role:
    name: common
    tasks_from: dns.yaml
  vars:
    common_dns_fallback: "{{ pve_dns_fallback }}"
  when: pve_stage != 'done' and pve_dns_fallback | length > 0

- name: Show what an upgrade would do
  ansible.builtin.include_tasks: preview.yaml
  when: pve_stage != 'done' and ansible_check_mode

# Each stage ends by noting the next one on the node, so a run that was cut off continues where it was.
- name: Upgrade
  when: not ansible_check_mode
  block:
    - name: Update within the current release
      ansible.builtin.include_tasks: stage-update.yaml
      when: pve_stage in ['not-started', 'update']

    - name: Switch the repositories
      ansible.builtin.include_tasks: stage-switch.yaml
      when: pve_stage == 'switch'

    - name: Upgrade the packages
      ansible.builtin.include_tasks: stage-upgrade.yaml
      when: pve_stage == 'upgrade'

    - name: Reboot and verify
      ansible.builtin.include_tasks: stage-reboot.yaml
      when: pve_stage == 'reboot'

- name: Return the node to service
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: return.yaml
  when: pve_drained and not pve_stay_drained | default(false) | bool

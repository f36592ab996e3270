- name: Find out how far the node is
  ansible.builtin.import_tasks: survey.yaml

# upgrade.yaml has done this for all its nodes at once.
- name: Check that the upgrade may start
  when: pve_stage == 'not-started' and pve_findings is undefined
  block:
    - name: Look at the node
      ansible.builtin.include_tasks: preflight.yaml

    - name: Stop for what blocks the upgrade
      ansible.builtin.assert:
        that: pve_findings | select('match', 'blocks') | list == []
        success_msg: "{{ pve_findings }}"
        fail_msg: "{{ pve_findings }}"

- name: Work out what the node needs
  ansible.builtin.include_tasks: plan.yaml
  when: pve_stage != 'done'

# Other nodes may have taken hours since the preflight.
- name: Check that the node may go down now
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: ready.yaml
  when: pve_stage in ['not-started', 'update'] and not ansible_check_mode

- name: Make room for the new kernel
  ansible.builtin.include_role:
    name: proxmox-cleanup-boot
  when: pve_stage == 'not-started' and pve_makes_room | default(false)

- name: Add the fallback name server
  ansible.builtin.include_role:
    name: common
    tasks_from: dns.yaml
  vars:
    common_dns_fallback: "{{ pve_dns_fallback }}"
  when: pve_stage != 'done' and pve_dns_fallback | length > 0

- name: Keep LINSTOR at the cluster's version
  ansible.builtin.include_role:
    name: linstor
    tasks_from: pin.yaml
  vars:
    linstor_pinned_version: "{{ pve_linstor_version }}"
  when: pve_stage != 'done' and pve_linstor_version | length > 0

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

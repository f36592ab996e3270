- name: See whether the reboot is still owed
  ansible.builtin.stat:
    path: "{{ pve_reboot_owed_file }}"
  register: pve_reboot_owed

- name: Reboot into the new release
  when: pve_reboot_owed.stat.exists
  block:
    # The upgrade has restarted corosync and the storage daemons.
    - name: Let the node settle
      ansible.builtin.include_role:
        name: proxmox-node
        tasks_from: recovered.yaml

    - name: Get the next kernel ready
      ansible.builtin.include_tasks: next-kernel.yaml

    - name: Run Proxmox's checker before the reboot
      ansible.builtin.include_tasks: checker-passes.yaml

    - name: Reboot the node
      ansible.builtin.include_role:
        name: proxmox-node
        tasks_from: reboot.yaml

- name: Read the versions
  ansible.builtin.import_tasks: versions.yaml

- name: Check the versions
  ansible.builtin.import_tasks: upgraded.yaml

- name: Check the quorum, the storage and the network
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: recovered.yaml

- name: Run Proxmox's checker on the new release
  ansible.builtin.import_tasks: checker-passes.yaml

- name: Gather the new release's facts
  ansible.builtin.setup:

- name: End the upgrade
  ansible.builtin.import_tasks: note-stage.yaml
  vars:
    pve_next_stage: done

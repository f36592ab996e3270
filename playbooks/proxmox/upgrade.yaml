# Takes Proxmox nodes to the next release, one at a time, and halts at the first that fails. Run it again to continue.
- name: Upgrade Proxmox
  hosts: "{{ target }}"
  become: true
  serial: 1
  any_errors_fatal: true
  vars:
    # The driver may need a second reboot, which the guests should not notice.
    pve_stay_drained: true
    # For Ansible, which would hold on to a python3.11 that the upgrade removes.
    ansible_python_interpreter: /usr/bin/python3
  tasks:
    - name: Find out how far the node is
      ansible.builtin.include_role:
        name: proxmox-upgrade
        tasks_from: survey.yaml

    - name: Make room for the new kernel
      ansible.builtin.include_role:
        name: proxmox-cleanup-boot
      when: pve_stage == 'not-started'

    - name: Upgrade the node
      ansible.builtin.include_role:
        name: proxmox-upgrade
      when: pve_stage != 'done'

    - name: Get NVIDIA's driver working on the new kernel
      ansible.builtin.include_role:
        name: nvidia-driver
      when: pve_drained and pve_stage == 'done'

    - name: Return the node to service
      ansible.builtin.include_role:
        name: proxmox-node
        tasks_from: return.yaml
      when: pve_drained

# A node's whole turn in upgrade.yaml.
- name: Upgrade the node
  ansible.builtin.include_tasks: main.yaml
  when: pve_stage != 'done'

- name: Get NVIDIA's driver working on the new kernel
  when: pve_drained and pve_stage == 'done'
  block:
    - name: See to the driver
      ansible.builtin.include_role:
        name: nvidia-driver

  rescue:
    - name: Stop, unless the node may go without the driver
      ansible.builtin.assert:
        that: pve_nvidia_modules | select('search', pve_optional_dkms_modules or '^$') | list != []
        fail_msg: The node stays drained. Mend the driver, or set pve_optional_dkms_modules to ^nvidia, and run the playbook again.
        quiet: true

- name: Return the node to service
  ansible.builtin.include_role:
    name: proxmox-node
    tasks_from: return.yaml
  when: pve_drained

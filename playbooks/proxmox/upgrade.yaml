# Takes Proxmox nodes to the next release, one at a time, and halts at the first that fails. Run it again to continue.
- name: Find out how far each node is
  hosts: "{{ target }}"
  become: true
  vars: &settings
    # The driver may need a second reboot, which the guests should not notice.
    pve_stay_drained: true
    # Old kernels are purged first.
    pve_makes_room: true
    # For Ansible, which would hold on to a python3.11 that the upgrade removes.
    ansible_python_interpreter: /usr/bin/python3
  tasks:
    - name: Find out how far the node is
      ansible.builtin.include_role:
        name: proxmox-upgrade
        tasks_from: survey.yaml

# The cluster is not whole until then, so the others cannot be judged.
- name: Finish what an earlier run began
  hosts: "{{ target }}"
  become: true
  gather_facts: false
  serial: 1
  any_errors_fatal: true
  vars: *settings
  tasks:
    - name: Finish the node's turn
      ansible.builtin.include_role:
        name: proxmox-upgrade
        tasks_from: turn.yaml
      when: (pve_drained or pve_stage not in ['not-started', 'done']) and not ansible_check_mode

- name: Check every node before the first is drained
  hosts: "{{ target }}"
  become: true
  gather_facts: false
  any_errors_fatal: true
  vars: *settings
  tasks:
    - name: Check that the upgrade may start
      ansible.builtin.include_role:
        name: proxmox-upgrade
        tasks_from: readiness.yaml

- name: Upgrade Proxmox
  hosts: "{{ target }}"
  become: true
  gather_facts: false
  serial: 1
  any_errors_fatal: true
  vars: *settings
  tasks:
    - name: Give the node its turn
      ansible.builtin.include_role:
        name: proxmox-upgrade
        tasks_from: turn.yaml

- name: Find the kernels
  ansible.builtin.include_role:
    name: kernel-facts

- name: Check the inventory
  ansible.builtin.assert:
    that: item.holds
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop:
    - holds: "{{ linstor_role in ['satellite', 'controller', 'combined', 'controller_primary'] }}"
      otherwise: linstor_role must be satellite, controller, combined or controller_primary.
    - holds: "{{ inventory_hostname in linstor_members | map(attribute='host') and linstor_members | rejectattr('ip') | list == [] }}"
      otherwise: Each host of the group {{ linstor_cluster_group }} needs linstor_role and linstor_ip in the inventory.
    - holds: "{{ linstor_candidates | length == 1 }}"
      otherwise: Exactly one host of the group {{ linstor_cluster_group }} must have the linstor_role controller_primary.
    - holds: "{{ not kernel_is_proxmox or linstor_node_name == ansible_facts['hostname'] }}"
      otherwise: "Proxmox knows this node as {{ ansible_facts['hostname'] }}: set linstor_node_name to that."
    - holds: "{{ linstor_is_satellite or not linstor_backing_pool }}"
      otherwise: A host that is only a controller has no storage. Make it combined or controller_primary.
  loop_control:
    label: "{{ item.holds }}"

- name: Check that the host has linstor_ip
  ansible.builtin.command:
    argv: "{{ ['ip', '-brief', 'address', 'show', 'to', linstor_ip] + (['dev', linstor_interface] if linstor_interface else []) }}"
  register: linstor_address
  changed_when: false
  check_mode: false
  failed_when: linstor_ip not in linstor_address.stdout

- name: Check that each disk is empty, or in the pool already
  ansible.builtin.script: check-disk.sh {{ item | quote }} {{ linstor_volume_group | quote }}
  loop: "{{ linstor_nvme_devices }}"
  changed_when: false
  check_mode: false

- name: See whether a controller runs here
  ansible.builtin.command: systemctl is-active linstor-controller
  register: linstor_controller_state
  changed_when: false
  check_mode: false
  failed_when: false

# A second controller has an empty database, and would tell the satellites so.
- name: Refuse to start a second controller
  ansible.builtin.assert:
    that: linstor_runs_controller or linstor_controller_state.stdout != 'active'
    fail_msg: >-
      A controller runs here, and the inventory puts it on {{ linstor_candidates[0].host }}. Correct the inventory, or stop
      this one and move its database. If drbd-reactor moves it, set linstor_manage_controller to false.
    quiet: true
  when: linstor_manage_controller | bool

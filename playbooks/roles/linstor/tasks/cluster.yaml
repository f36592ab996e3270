# With -m the client exits with 0 after an error of the API. A list is an array inside an array; an error is not.
- name: Wait for the controller
  ansible.builtin.command:
    argv: "{{ linstor_client + ['-m', '--output-version', 'v1', 'node', 'list'] }}"
  register: linstor_nodes
  until: linstor_nodes.stdout is match('\s*\[\s*\[')
  retries: "{{ linstor_timeout | int // 2 }}"
  delay: 2
  changed_when: false
  check_mode: false
  when: not linstor_is_waiting
  vars:
    # A dry run has not really started it.
    linstor_is_waiting: >-
      {{ ansible_check_mode and (hostvars[linstor_candidates[0].host].linstor_controller_service | default({}) is changed
         or hostvars[linstor_candidates[0].host].linstor_is_pending | default(false)) }}

- name: Bring the cluster into line
  when: linstor_nodes is not skipped
  block:
    - name: Register the node and its interface
      ansible.builtin.include_tasks: apply.yaml
      vars:
        linstor_plan: node.j2

    - name: Wait for the satellite
      ansible.builtin.import_tasks: online.yaml
      when: linstor_is_satellite and not ansible_check_mode

    - name: Read the pools and the resource groups
      ansible.builtin.command:
        argv: "{{ linstor_client + ['-m', '--output-version', 'v1', item, 'list'] }}"
      loop: [storage-pool, resource-group]
      register: linstor_lists
      failed_when: linstor_lists.stdout is not match('\s*\[\s*\[')
      changed_when: false
      check_mode: false

    - name: Check the storage pool that LINSTOR has
      ansible.builtin.assert:
        that:
          - item.provider_kind == 'LVM_THIN'
          - item.props['StorDriver/StorPoolName'] | default(linstor_backing_pool) == linstor_backing_pool
          - item.reports | default([]) | selectattr('ret_code', '<', 0) | list == [] or linstor_is_offline
        fail_msg: >-
          LINSTOR's pool {{ linstor_storage_pool }} is not a working thin pool on {{ linstor_backing_pool }}. It may hold
          volumes, so it is left alone: see `linstor storage-pool list`.
        quiet: true
      loop: "{{ linstor_own_pools if linstor_backing_pool else [] }}"
      loop_control:
        label: "{{ item.storage_pool_name }}"
      vars:
        linstor_is_offline: "{{ ansible_check_mode and linstor_satellite_service is changed }}"

    - name: Register the storage pool
      ansible.builtin.include_tasks: apply.yaml
      vars:
        linstor_plan: pool.j2

    - name: Set up what the whole cluster shares
      ansible.builtin.include_tasks: shared.yaml
      when: linstor_is_leader

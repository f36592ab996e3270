- name: Return the node to service
  when: pve_drained and not ansible_check_mode
  block:
    - name: Check that the node has recovered
      ansible.builtin.import_tasks: recovered.yaml

    - name: Let Ceph rebalance again
      ansible.builtin.shell:
        cmd: CEPH_CONF=/etc/pve/ceph.conf ceph osd unset noout && rm {{ pve_state }}/ceph-noout
        removes: "{{ pve_state }}/ceph-noout"

    - name: End the maintenance
      ansible.builtin.shell:
        cmd: ha-manager crm-command node-maintenance disable {{ pve_node | quote }} && rm {{ pve_state }}/ha-maintenance
        removes: "{{ pve_state }}/ha-maintenance"
      register: pve_maintenance_ended

    # The next node's guests need somewhere to go.
    - name: Wait until HA uses the node again
      ansible.builtin.script: "{{ pve_guard }} in-service"
      register: pve_ha
      until: pve_ha.rc == 0
      retries: "{{ pve_drain_timeout | int // pve_poll_interval | int }}"
      delay: "{{ pve_poll_interval }}"
      changed_when: false
      when: pve_maintenance_ended is changed

    - name: Forget that the node was drained
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: ["{{ pve_drained_file }}", "{{ pve_state }}/before"]

    - name: Note that the node is in service
      ansible.builtin.set_fact:
        pve_drained: false

- name: Say that the node would return to service
  ansible.builtin.debug:
    msg: An earlier run left this node drained. A real run checks it and returns it to service.
  changed_when: true
  when: pve_drained and ansible_check_mode

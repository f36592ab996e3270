# Each step is noted before it is taken, so that return.yaml undoes exactly what runs have done, and leaves alone
# a maintenance mode or a noout flag that an operator set.
- name: Make the folder for the node's state
  ansible.builtin.file:
    path: "{{ pve_state }}"
    state: directory
    mode: "0755"

- name: Describe the storage, the network, HA and Ceph
  ansible.builtin.script: "{{ pve_guard }} describe"
  register: pve_description
  changed_when: false

- name: Keep that description, to compare with afterwards
  ansible.builtin.copy:
    content: "{{ pve_description.stdout_lines | select('match', 'has: ') | map('replace', 'has: ', '') | join('\n') }}\n"
    dest: "{{ pve_state }}/before"
    force: false
    mode: "0644"

- name: Note that the node is drained
  ansible.builtin.set_fact:
    pve_drained: true

# Not with `copy`: Ansible's sets modes on the way that /etc/pve refuses.
- name: Tell the other nodes that this one is drained
  ansible.builtin.shell:
    cmd: echo {{ pve_node | quote }} >{{ pve_drained_file }}
    creates: "{{ pve_drained_file }}"

- name: Move the HA guests away
  when: "'uses: ha' in pve_description.stdout_lines"
  block:
    - name: Put the node into maintenance
      ansible.builtin.shell: >-
        touch {{ pve_state }}/ha-maintenance &&
        ha-manager crm-command node-maintenance enable {{ pve_node | quote }}
      when: "'set: maintenance' not in pve_description.stdout_lines"

    # The status says "maintenance" before they have left.
    - name: Wait until the HA guests have left
      ansible.builtin.script: "{{ pve_guard }} empty"
      register: pve_empty
      until: pve_empty.rc == 0
      retries: "{{ pve_drain_timeout | int // pve_poll_interval | int }}"
      delay: "{{ pve_poll_interval }}"
      changed_when: false

- name: Keep Ceph from rebalancing
  ansible.builtin.shell: touch {{ pve_state }}/ceph-noout && CEPH_CONF=/etc/pve/ceph.conf ceph osd set noout
  when:
    - "'uses: ceph' in pve_description.stdout_lines"
    - "'set: noout' not in pve_description.stdout_lines"

# Moves every host of the cluster to one version. LINSTOR has no rolling upgrade, but DRBD goes on meanwhile, and so do the guests.
- name: Fetch the package lists
  ansible.builtin.command: apt-get update --quiet --error-on=any
  changed_when: false
  when: not ansible_check_mode

- name: See what the host has and is offered
  ansible.builtin.import_tasks: offers.yaml

# A controller that is down may be the very reason for this run.
- name: Ask the controller for its nodes
  ansible.builtin.command:
    argv: "{{ linstor_client + ['-m', '--output-version', 'v1', 'node', 'list'] }}"
  register: linstor_nodes
  changed_when: false
  failed_when: false
  check_mode: false

- name: Choose the version
  ansible.builtin.set_fact:
    linstor_cluster_version: "{{ linstor_version | string or linstor_common_offers | first | default('') }}"

# A host that has no LINSTOR yet gets the cluster's version from `make pve-linstor`.
- name: Move the host to that version
  when: linstor_installed | length > 0
  block:
    - name: Check that the whole cluster can move together
      ansible.builtin.assert:
        that: item.holds
        fail_msg: "{{ item.otherwise }}"
        quiet: true
      loop:
        - holds: "{{ linstor_left_out == [] }}"
          otherwise: The target lacks {{ linstor_left_out | join(', ') }}, which would be cut off. Name the whole cluster.
        - holds: "{{ linstor_cluster_version in linstor_common_offers }}"
          otherwise: >-
            Not every host is offered LINSTOR {{ linstor_cluster_version or 'in one version' }}.
            This one is offered {{ linstor_offered | join(', ') }}.
        - holds: "{{ not (linstor_has_controller and linstor_cluster_version) or linstor_cluster_version is version(linstor_installed, '>=') }}"
          otherwise: This controller has {{ linstor_installed }}, and its database cannot go back to {{ linstor_cluster_version }}.
      loop_control:
        label: "{{ item.holds }}"

    - name: Say what a real run does
      ansible.builtin.debug:
        msg: LINSTOR goes from {{ linstor_installed }} to {{ linstor_cluster_version }}.
      changed_when: true
      when: ansible_check_mode and linstor_installed != linstor_cluster_version

    - name: Install that version
      ansible.builtin.include_tasks: move.yaml
      when: not ansible_check_mode or linstor_installed == linstor_cluster_version

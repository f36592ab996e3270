# Pins the host to the cluster's version: the controller's, or for a new cluster the one that its host is about to get.
- name: See what the host has and is offered
  ansible.builtin.import_tasks: offers.yaml

- name: Ask the controller, whose host is not in this run
  when: linstor_candidates[0].host not in ansible_play_hosts
  block:
    - name: Install the client
      ansible.builtin.apt:
        name: linstor-client

    - name: Ask the controller for its version
      ansible.builtin.command:
        argv: "{{ linstor_client + ['-m', '--output-version', 'v1', 'controller', 'version'] }}"
      register: linstor_controller_version
      changed_when: false
      failed_when: false
      check_mode: false

- name: Note the cluster's version
  ansible.builtin.set_fact:
    linstor_cluster_version: >-
      {{ linstor_controller_version.stdout | default('') | regex_findall('"version": *"([^"]+)"') | join
         if linstor_candidates[0].host not in ansible_play_hosts
         else linstor_first.linstor_installed | default('') or linstor_version | string or linstor_first.linstor_candidate | default('') }}
  vars:
    linstor_first: "{{ hostvars[linstor_candidates[0].host] }}"

# A dry run may lack the client or the lists to find that out.
- name: Keep to that version
  when: linstor_cluster_version | length > 0 or not ansible_check_mode
  block:
    - name: Check that the host can have the cluster's version
      ansible.builtin.assert:
        that: item.holds
        fail_msg: "{{ item.otherwise }}"
        quiet: true
      loop:
        - holds: "{{ linstor_cluster_version | length > 0 }}"
          otherwise: The controller's version is unknown. Set up {{ linstor_candidates[0].host }} first, or name it in TARGET too.
        - holds: "{{ not linstor_cluster_version or linstor_installed in ['', linstor_cluster_version] }}"
          otherwise: >-
            This host has LINSTOR {{ linstor_installed }}, and the controller {{ linstor_cluster_version }}.
            `make pve-linstor-upgrade` brings the whole cluster to one version.
        - holds: "{{ not linstor_cluster_version or linstor_installed | length > 0 or linstor_cluster_version in linstor_offered }}"
          otherwise: >-
            The cluster has LINSTOR {{ linstor_cluster_version }}, and this host is offered only {{ linstor_offered | join(', ') }}.
            Move the other hosts on with `make pve-linstor-upgrade` first, or set linstor_version for a new cluster.
      loop_control:
        label: "{{ item.holds }}"

    - name: Keep apt to that version
      ansible.builtin.import_tasks: pin.yaml
      vars:
        linstor_pinned_version: "{{ linstor_cluster_version }}"

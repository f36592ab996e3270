- name: Install MicroK8s
  community.general.snap:
    name: microk8s
    channel: "{{ cluster_microk8s_channel }}"
    classic: true
  environment: "{{ cluster_environment }}"
  register: cluster_snap

- name: Note that MicroK8s is missing
  ansible.builtin.set_fact:
    cluster_is_up: "{{ not (ansible_check_mode and cluster_snap is changed) }}"
    cluster_must_restart: false

- name: Set up MicroK8s
  when: cluster_is_up
  environment: "{{ cluster_environment }}"
  block:
    - name: Give its kubectl the usual name
      ansible.builtin.command:
        cmd: snap alias microk8s.kubectl kubectl
        creates: /snap/bin/kubectl

    - name: See to the node's files
      ansible.builtin.import_tasks: node-files.yaml
      vars:
        cluster_own_files: []

    - name: Stop MicroK8s, so that it reads them
      ansible.builtin.command: microk8s stop
      changed_when: true
      when: cluster_must_restart

    # It also counts as stopped while it is still coming up, when starting it does no harm.
    - name: Ask whether MicroK8s runs
      ansible.builtin.command: microk8s status
      register: cluster_microk8s
      changed_when: "'microk8s is running' not in cluster_microk8s.stdout"
      failed_when: false
      check_mode: false

    - name: Start MicroK8s
      ansible.builtin.command: microk8s start
      changed_when: true
      when: cluster_microk8s is changed

    - name: Note that MicroK8s is stopped
      ansible.builtin.set_fact:
        cluster_is_up: false
      when: ansible_check_mode and cluster_microk8s is changed

    - name: Wait for MicroK8s
      ansible.builtin.command: microk8s status --wait-ready --timeout {{ cluster_timeout | int }}
      register: cluster_microk8s_ready
      changed_when: false
      failed_when: "'microk8s is running' not in cluster_microk8s_ready.stdout"
      when: not ansible_check_mode

    - name: Ask which add-ons are off
      ansible.builtin.command:
        argv: [microk8s, status, --addon, "{{ item.split(':')[0] }}"]
      loop: "{{ cluster_microk8s_addons }}"
      register: cluster_addons
      changed_when: cluster_addons.stdout | trim != 'enabled'
      check_mode: false

    - name: Turn them on
      ansible.builtin.command:
        argv: [microk8s, enable, "{{ item }}"]
      loop: "{{ cluster_addons.results | default([]) | select('changed') | map(attribute='item') | list }}"
      changed_when: true

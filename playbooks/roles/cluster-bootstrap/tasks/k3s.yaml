- name: Look for k3s
  ansible.builtin.stat:
    path: "{{ item }}"
    get_checksum: false
  loop:
    - /usr/local/bin/k3s
    - /etc/systemd/system/{{ cluster_k3s_unit }}.service
    - /etc/systemd/system/{{ 'k3s-agent' if cluster_is_server else 'k3s' }}.service
  register: cluster_k3s_parts

- name: Refuse to turn a server into an agent, or back
  ansible.builtin.assert:
    that: not cluster_k3s_parts.results[2].stat.exists
    fail_msg: This host has {{ cluster_k3s_parts.results[2].item }}. Put it back in its group, or uninstall k3s there first.
    quiet: true

- name: Ask for its version
  ansible.builtin.command: /usr/local/bin/k3s --version
  register: cluster_k3s_installed
  changed_when: false
  check_mode: false
  when: cluster_k3s_parts.results[0].stat.exists and cluster_k3s_version | length > 0

- name: Install k3s
  when: cluster_k3s_is_missing or cluster_k3s_version | length > 0 and cluster_k3s_version not in cluster_k3s_installed.stdout.split()
  vars:
    cluster_k3s_is_missing: "{{ not (cluster_k3s_parts.results[0].stat.exists and cluster_k3s_parts.results[1].stat.exists) }}"
  block:
    - name: Fetch the install script
      ansible.builtin.get_url:
        url: "{{ cluster_k3s_installer }}"
        checksum: "{{ cluster_k3s_installer_checksum or omit }}"
        dest: "{{ cluster_state }}/install-k3s.sh"
        force: true
        mode: "0700"
      when: not ansible_check_mode

    - name: Run the install script
      ansible.builtin.command: sh {{ cluster_state }}/install-k3s.sh
      environment:
        INSTALL_K3S_EXEC: "{{ 'server' if cluster_is_server else 'agent' }}"
        INSTALL_K3S_VERSION: "{{ cluster_k3s_version }}"
        INSTALL_K3S_CHANNEL: "{{ cluster_k3s_channel }}"
        INSTALL_K3S_SKIP_START: "true"
      changed_when: true
      when: not ansible_check_mode

    - name: Say that k3s would be installed
      ansible.builtin.set_fact:
        cluster_is_up: "{{ not cluster_k3s_is_missing }}"
      changed_when: true
      when: ansible_check_mode

- name: Make k3s's folder
  ansible.builtin.file:
    path: /etc/rancher/k3s
    state: directory
    mode: "0755"

- name: Hand over the token
  when: inventory_hostname != cluster_first and cluster_is_up
  no_log: true
  block:
    - name: Read the first server's token
      ansible.builtin.slurp:
        src: /var/lib/rancher/k3s/server/{{ 'token' if cluster_is_server else 'agent-token' }}
      delegate_to: "{{ cluster_first }}"
      register: cluster_k3s_token

    - name: Write the token
      ansible.builtin.copy:
        content: "{{ cluster_k3s_token.content | b64decode }}"
        dest: "{{ cluster_k3s_token_file }}"
        mode: "0600"
      diff: false

- name: Write config.yaml
  ansible.builtin.copy:
    content: "{{ cluster_k3s_joining | combine(cluster_k3s_config) | to_nice_yaml(indent=2) }}"
    dest: /etc/rancher/k3s/config.yaml
    mode: "0600"
  register: cluster_k3s_configured

- name: See to the node's files
  ansible.builtin.import_tasks: node-files.yaml
  vars:
    cluster_own_files: [/usr/local/bin/k3s, /etc/rancher/k3s/config.yaml, "{{ cluster_k3s_token_file }}"]
    cluster_own_files_changed: "{{ cluster_k3s_configured is changed }}"

- name: Start k3s, or restart it
  when: cluster_is_up
  block:
    - name: Keep k3s running
      ansible.builtin.systemd_service:
        name: "{{ cluster_k3s_unit }}"
        state: "{{ 'restarted' if cluster_must_restart else 'started' }}"
        enabled: true
        daemon_reload: "{{ cluster_must_restart }}"
      register: cluster_k3s_service

    - name: Note that k3s is stopped
      ansible.builtin.set_fact:
        cluster_is_up: false
      when: ansible_check_mode and cluster_k3s_service.status.ActiveState != 'active'

    - name: Wait for the kubeconfig
      ansible.builtin.wait_for:
        path: "{{ cluster_config_path }}"
        timeout: "{{ cluster_timeout }}"
      when: inventory_hostname == cluster_first and not ansible_check_mode

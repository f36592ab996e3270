- import_playbook: stand-in/install.yaml

- hosts: all
  gather_facts: true
  become: true
  vars:
    ansible_connection: ansible.netcommon.network_cli
    ansible_network_os: vyos.vyos.vyos
    ansible_user: lab-admin
    # Ansible's SSH library does not take the lab's known_hosts.
    ansible_host_key_checking: false
    second_address: 198.51.100.1/24
    name_server: 192.0.2.54
  tasks:
    - name: Keep the gathered facts
      set_fact: {gathered: "{{ [ansible_facts.net_hostname, ansible_facts.net_version, ansible_facts.net_config is defined] }}"}
    - name: Set lines, some of which are there
      vyos.vyos.vyos_config:
        lines:
          - set system host-name edge
          - set service ssh port '22'
          - set interfaces ethernet eth0 description 'To the provider'
          - set interfaces ethernet eth1 description office
        comment: First change
      register: lines
    - name: Delete a path that is there and one that is not
      vyos_config:
        lines: [delete interfaces loopback, delete interfaces ethernet eth7]
      register: deleted
    - name: Load braces
      vyos.vyos.vyos_config: {src: braces.j2}
      register: braces
    - name: Load commands
      vyos.vyos.vyos_config: {src: commands.j2}
      register: commands
    - name: Compare with a given configuration
      vyos.vyos.vyos_config:
        lines: [set system host-name other]
        config: set system host-name 'other'
      register: given
    - name: Leave an encrypted password alone
      vyos.vyos.vyos_config:
        lines: [set system login user vyos authentication encrypted-password another]
      register: password
    - name: Fail on a wrong path
      vyos.vyos.vyos_config:
        lines: [set system host-name never, set system no-such-thing 1]
      ignore_errors: true
    - name: Fail on a line that is no command
      vyos.vyos.vyos_config: {lines: [set system host-name never, reboot now]}
      ignore_errors: true
    - name: Save
      vyos.vyos.vyos_config: {save: true}
    - name: Back up
      vyos.vyos.vyos_config:
        backup: true
        backup_options: {dir_path: "{{ playbook_dir }}/kept", filename: edge.cfg}
      register: backup
    - name: Show
      vyos.vyos.vyos_command:
        commands: [show host name, show configuration commands | grep name-server]
        wait_for: ["result[0] contains edge", "result[1] not contains 203.0.113", "result[0] eq edge"]
      register: shown
    - name: Wait for any
      vyos.vyos.vyos_command:
        commands: show version
        wait_for: ["result[0] contains Juniper", "result[0] matches '^Release train: +sag'"]
        match: any
    - name: Wait in vain
      vyos.vyos.vyos_command:
        commands: show host name
        wait_for: ["result[0] contains core", "result[0] contains edge"]
        retries: 1
      register: late
      ignore_errors: true
    - name: Fail on an unknown command
      vyos.vyos.vyos_command: {commands: show nothing}
      ignore_errors: true
    - name: Answer a question
      vyos.vyos.vyos_command:
        commands:
          - {command: reset conntrack, prompt: 'Continue\? \[y/N\]', answer: y}
      register: answered
    - name: Gather all
      vyos.vyos.vyos_facts: {gather_subset: all}
      register: all
    - name: Gather some
      vyos.vyos.vyos_facts: {gather_subset: "!config"}
      register: some
    - name: Write the results, which a module for files does on the controller
      copy:
        dest: "{{ out }}/results"
        mode: "644"
        content: |
          gathered {{ gathered }}
          {% for result in [lines, deleted, braces, commands, given, password] %}
          {{ result.commands }} {{ result.filtered }}
          {% endfor %}
          backup {{ backup.backup_path | default('none') }} {{ '' if ansible_check_mode else lookup('file', 'kept/edge.cfg') }}
          shown {{ shown.stdout }} {{ shown.stdout_lines }}
          late {{ late.msg }} {{ late.failed_conditions }}
          answered {{ answered.stdout | select('search', 'emptied') | length }}
          {% for name, value in all.ansible_facts | dictsort if 'python' not in name and 'commits' not in name %}
          {{ name }} {{ value | sort if 'subset' in name else value }}
          {% endfor %}
          {# Ansible leaves out the last commit. #}
          commit {{ all.ansible_facts.ansible_net_commits | selectattr('revision', 'eq', '1') }}
          some {{ some.ansible_facts.ansible_net_gather_subset | sort }}
      check_mode: false

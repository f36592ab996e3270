- hosts: localhost
  gather_facts: false
  tasks:
    - set_fact:
        found: "{{ query('config', 'port', 'remote_user', plugin_type='connection', plugin_name='ssh', show_origin=true) }}"
      vars: {ansible_port: "2200", ansible_user: low, ansible_ssh_user: high}
    - copy: {dest: "{{ out }}/result", content: "{{ found | to_json }}\n"}

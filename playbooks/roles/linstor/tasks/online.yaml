- name: Wait for the satellite to connect
  ansible.builtin.command:
    argv: "{{ linstor_client + ['-m', '--output-version', 'v1', 'node', 'list', '--nodes', linstor_node_name] }}"
  register: linstor_connection
  until: linstor_connection.stdout is search('"connection_status":\s*"ONLINE"')
  retries: "{{ linstor_timeout | int // 2 }}"
  delay: 2
  changed_when: false

- name: of role
  shell: echo "handler {{ size }} {{ colour }} {{ role_name }}" >> {{ out }}/{{ inventory_hostname }}

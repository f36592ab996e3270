- name: of role
  shell: echo "handler {{ word | default('-') }} $MARK" >> {{ out }}/{{ inventory_hostname }}

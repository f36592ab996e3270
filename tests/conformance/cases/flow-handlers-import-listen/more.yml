- name: imported
  shell: echo "imported {{ wanted }}" >> {{ out }}/{{ inventory_hostname }}

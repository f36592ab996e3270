- name: extra
  shell: echo "extra" >> {{ out }}/{{ inventory_hostname }}

- name: only roles
  shell: echo "two only" >> {{ out }}/{{ inventory_hostname }}
  listen: topic

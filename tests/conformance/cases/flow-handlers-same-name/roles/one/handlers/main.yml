- name: shared
  shell: echo "one shared" >> {{ out }}/{{ inventory_hostname }}
- name: only roles
  shell: echo "one only" >> {{ out }}/{{ inventory_hostname }}
  listen: topic

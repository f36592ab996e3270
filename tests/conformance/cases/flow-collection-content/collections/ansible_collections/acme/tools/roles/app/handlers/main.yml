- name: done
  shell: echo "done" >> {{ out }}/{{ inventory_hostname }}

- shell: echo "{{ position }} {{ ansible_loop.last }} {{ derived }} {{ ansible_loop_var }}" >> {{ out }}/{{ inventory_hostname }}
- shell: echo "{{ item }}" >> {{ out }}/{{ inventory_hostname }}
  loop: "{{ item }}"

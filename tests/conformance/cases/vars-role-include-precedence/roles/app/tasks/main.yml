- shell: echo "{{ var }} {{ task }} {{ fact }}" >> {{ out }}/{{ inventory_hostname }}
  vars: {task: task}

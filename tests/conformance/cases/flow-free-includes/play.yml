# The free and host_pinned strategies with blocks, includes and handlers.
- hosts: all
  gather_facts: false
  strategy: free
  tasks: &work
    - block:
        - include_tasks: more.yml
      rescue:
        - shell: echo "rescued" >> {{ out }}/{{ inventory_hostname }}
          notify: handler
  handlers: &handlers
    - name: handler
      shell: echo "handler" >> {{ out }}/{{ inventory_hostname }}

- hosts: all
  gather_facts: false
  strategy: host_pinned
  tasks: *work
  handlers: *handlers

# In an `always` section, clear_host_errors lets a failed host go on behind the block.
- hosts: all
  gather_facts: false
  tasks:
    - block:
        - {fail: , when: inventory_hostname == 'bad'}
        - shell: echo "rest of the block" >> {{ out }}/{{ inventory_hostname }}
      always:
        - meta: clear_host_errors
    - shell: echo "behind the block" >> {{ out }}/{{ inventory_hostname }}
    - block:
        - block:
            - fail:
          always:
            - meta: clear_host_errors
        - shell: echo "outer block" >> {{ out }}/{{ inventory_hostname }}
      rescue:
        - shell: echo "rescue" >> {{ out }}/{{ inventory_hostname }}
    - block:
        - {fail: , any_errors_fatal: true}
      always:
        - meta: clear_host_errors
    - shell: echo "behind a fatal error" >> {{ out }}/{{ inventory_hostname }}

- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "next play" >> {{ out }}/{{ inventory_hostname }}

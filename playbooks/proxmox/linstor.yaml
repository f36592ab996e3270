- name: Set up replicated storage
  hosts: "{{ target }}"
  become: true
  # The hosts depend on each other, and a refused disk should stop all of them.
  any_errors_fatal: true
  roles:
    - linstor

# What an included file sees of the include's loop, and a nested loop over the same name.
- hosts: localhost
  gather_facts: false
  tasks:
    - set_fact: {position: fact}
    - include_tasks: inner.yml
      loop: [[1, 2]]
      loop_control: {index_var: position, extended: true}
      vars: {derived: "{{ item | length }}"}

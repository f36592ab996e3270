# check_mode and diff on plays and blocks, without the flag.
- hosts: localhost
  gather_facts: false
  check_mode: true
  tasks:
    - {copy: {dest: "{{ out }}/never", content: x}, register: predicted}
    - check_mode: false
      block:
        - shell: echo "{{ predicted.changed }} {{ ansible_check_mode }} {{ ansible_diff_mode }}" >> {{ out }}/{{ inventory_hostname }}
          diff: true

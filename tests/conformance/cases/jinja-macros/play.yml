# Macros with defaults, call blocks, and imports with and without context.
- hosts: localhost
  gather_facts: false
  vars: {site: demo}
  tasks:
    - template: {src: page.j2, dest: "{{ out }}/result"}
